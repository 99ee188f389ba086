//! Clients of `org.jarvis.Assistant1`, `Routine1` and `Http1`.
#![allow(missing_docs, reason = "the XML in dbus/ documents each member")]

use std::collections::BTreeMap;

#[zbus::proxy(
    interface = "org.jarvis.Assistant1",
    default_service = "org.jarvis.Assistant",
    default_path = "/org/jarvis/Assistant"
)]
pub trait Assistant {
    fn turn(&self, text: &str) -> zbus::Result<(String, String, String)>;
    fn say(&self, text: &str) -> zbus::Result<()>;
    fn listen(&self) -> zbus::Result<()>;
    fn hold(&self, down: bool) -> zbus::Result<()>;
    #[zbus(no_autostart)]
    fn follow(&self, revision: u32) -> zbus::Result<String>;
    fn test(&self, part: &str) -> zbus::Result<String>;
    fn press(&self, button: &str, id: i64) -> zbus::Result<String>;
    fn stop(&self) -> zbus::Result<()>;
    fn reload(&self) -> zbus::Result<()>;
    fn explain(&self, text: &str, now: &str) -> zbus::Result<String>;
    fn add_routine(
        &self,
        name: &str,
        when: &str,
        steps: Vec<(String, String)>,
    ) -> zbus::Result<zbus::OwnedObjectPath>;
    fn call_tool(&self, name: &str, arguments: &str) -> zbus::Result<(String, String)>;
    fn confirm(&self, id: u64) -> zbus::Result<(String, String)>;
    fn deny(&self, id: u64) -> zbus::Result<()>;
    fn log(&self, count: u32) -> zbus::Result<String>;
    fn stats(&self) -> zbus::Result<Vec<crate::frontend::Timing>>;
    fn signal(&self, name: &str) -> zbus::Result<()>;
    fn describe_tools(&self) -> zbus::Result<String>;

    #[zbus(property)]
    fn state(&self) -> zbus::Result<String>;
    #[zbus(property)]
    fn muted(&self) -> zbus::Result<bool>;
    #[zbus(property)]
    fn set_muted(&self, muted: bool) -> zbus::Result<()>;
    #[zbus(property(emits_changed_signal = "false"))]
    fn level(&self) -> zbus::Result<f64>;
    #[zbus(property)]
    fn parts(&self) -> zbus::Result<Vec<(String, bool, String)>>;
    #[zbus(property)]
    fn timers(&self) -> zbus::Result<Vec<(String, bool, i64)>>;
    #[zbus(property)]
    fn waiting(&self) -> zbus::Result<Vec<(u64, String)>>;
    #[zbus(property)]
    fn missed(&self) -> zbus::Result<Vec<(String, i64)>>;

    #[zbus(signal)]
    fn draft(&self, text: String) -> zbus::Result<()>;
    #[zbus(signal)]
    fn heard(&self, turn: u64, text: String, channel: String) -> zbus::Result<()>;
    #[zbus(signal)]
    fn reply(&self, turn: u64, text: String, outcome: String) -> zbus::Result<()>;
    #[zbus(signal)]
    fn turn_timings(&self, turn: u64, milliseconds: BTreeMap<String, f64>) -> zbus::Result<()>;
}

/// Nothing is cached, so that a property read after a change is the new one.
#[zbus::proxy(interface = "org.jarvis.Routine1", default_service = "org.jarvis.Assistant")]
pub trait Routine {
    fn change(&self, name: &str, when: &str, steps: Vec<(String, String)>) -> zbus::Result<String>;
    fn run(&self) -> zbus::Result<String>;
    fn remove(&self) -> zbus::Result<()>;

    #[zbus(property(emits_changed_signal = "false"))]
    fn kind(&self) -> zbus::Result<String>;
    #[zbus(property(emits_changed_signal = "false"))]
    fn name(&self) -> zbus::Result<String>;
    #[zbus(property(emits_changed_signal = "false"))]
    fn when(&self) -> zbus::Result<String>;
    #[zbus(property(emits_changed_signal = "false"))]
    fn steps(&self) -> zbus::Result<Vec<(String, String)>>;
    #[zbus(property(emits_changed_signal = "false"))]
    fn enabled(&self) -> zbus::Result<bool>;
    #[zbus(property)]
    fn set_enabled(&self, enabled: bool) -> zbus::Result<()>;
    #[zbus(property(emits_changed_signal = "false"))]
    fn next(&self) -> zbus::Result<i64>;
}

#[zbus::proxy(
    interface = "org.jarvis.Http1",
    default_service = "org.jarvis.Assistant",
    default_path = "/org/jarvis/Assistant"
)]
pub trait Http {
    fn invite(&self, remote: bool) -> zbus::Result<(String, String)>;
    fn issue(&self, name: &str) -> zbus::Result<String>;
    fn list_devices(&self) -> zbus::Result<String>;
    fn revoke(&self, device: i64) -> zbus::Result<()>;
}
