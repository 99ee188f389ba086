//! `org.jarvis.Http1`: who may use the HTTP API.

use std::sync::Arc;

use super::error::Error;
use super::interface::json;
use crate::frontend::Assistant;
use crate::http::Door;
use crate::store::Id;

pub struct Interface(pub Assistant, pub Arc<Door>);

#[zbus::interface(name = "org.jarvis.Http1", introspection_docs = false)]
impl Interface {
    #[zbus(out_args("link", "fingerprint"))]
    async fn invite(&self, remote: bool) -> Result<(String, String), Error> {
        Ok(self.1.invite(remote).await?)
    }

    #[zbus(out_args("token"))]
    async fn issue(&self, name: &str) -> Result<String, Error> {
        Ok(self.1.devices.add(name, self.0.settings().http.lifetime()).await?)
    }

    #[zbus(out_args("json"))]
    fn list_devices(&self) -> String {
        json(&self.1.devices.list())
    }

    async fn revoke(&self, device: Id) -> Result<(), Error> {
        let revoked = self.1.devices.revoke(device).await;
        // Or each announcement would miss it. The hub's own room is no device.
        if self.0.world.rooms.is_remote(device) {
            self.0.world.rooms.remove(device);
        }
        Ok(revoked?)
    }
}
