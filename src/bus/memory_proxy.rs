//! A client of `org.jarvis.Memory1`.
#![allow(missing_docs, reason = "the XML in dbus/ documents each member")]

#[zbus::proxy(
    interface = "org.jarvis.Memory1",
    default_service = "org.jarvis.Assistant",
    default_path = "/org/jarvis/Assistant"
)]
pub trait Memory {
    fn list(&self, kind: &str, limit: u32) -> zbus::Result<String>;
    fn search(&self, text: &str, kind: &str, limit: u32) -> zbus::Result<String>;
    fn show(&self, id: i64) -> zbus::Result<String>;
    fn forget(&self, ids: &[i64]) -> zbus::Result<String>;
    fn erase(&self, about: &str, when: &str, all: bool) -> zbus::Result<u64>;
    fn import(&self, path: &str) -> zbus::Result<(u32, u32)>;
    fn export(&self, path: &str) -> zbus::Result<u32>;
    fn stats(&self) -> zbus::Result<String>;
    fn back_up(&self, path: &str) -> zbus::Result<()>;
    fn restore(&self, path: &str) -> zbus::Result<()>;

    #[zbus(property(emits_changed_signal = "false"))]
    fn off_the_record(&self) -> zbus::Result<bool>;
}
