//! Clients of `org.jarvis.Tasks1` and `org.jarvis.Task1`.
#![allow(missing_docs, reason = "the XML in dbus/ documents each member")]

#[zbus::proxy(
    interface = "org.jarvis.Tasks1",
    default_service = "org.jarvis.Assistant",
    default_path = "/org/jarvis/Assistant"
)]
pub trait Tasks {
    fn start(
        &self,
        agent: &str,
        request: &str,
        minutes: u32,
        steps: u32,
    ) -> zbus::Result<zbus::OwnedObjectPath>;
    fn list_agents(&self) -> zbus::Result<Vec<(String, String)>>;
}

/// Properties are read all at once, so that they belong together.
#[zbus::proxy(interface = "org.jarvis.Task1", default_service = "org.jarvis.Assistant")]
pub trait Task {
    fn steer(&self, text: &str) -> zbus::Result<String>;
    fn finish(&self) -> zbus::Result<String>;
    fn cancel(&self) -> zbus::Result<String>;
    fn resume(&self) -> zbus::Result<String>;
}
