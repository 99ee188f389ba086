//! Makes the server known over mDNS, which is how Home Assistant finds it.

use std::collections::HashMap;
use std::net::SocketAddr;

use anyhow::Result;
use mdns_sd::{IfKind, ServiceDaemon, ServiceInfo};

const SERVICE: &str = "_wyoming._tcp.local.";

/// Dropping it withdraws the name.
pub struct Advertisement {
    daemon: ServiceDaemon,
    name: String,
}

impl Advertisement {
    /// Only on the networks where `address` can be reached.
    pub fn new(address: SocketAddr) -> Result<Self> {
        let machine = sysinfo::System::host_name().unwrap_or_default();
        let machine = machine.split('.').next().unwrap_or_default();
        // A name of its own, so that it cannot clash with what Avahi says of the machine's.
        let (name, ip) = (format!("jarvis-{machine}"), address.ip());
        let (host, properties) = (format!("{name}.local."), HashMap::<String, String>::new());
        let service = ServiceInfo::new(SERVICE, &name, &host, (), address.port(), properties)?;
        let own = Self { name: service.get_fullname().into(), daemon: ServiceDaemon::new()? };
        if !ip.is_unspecified() {
            own.daemon.disable_interface(IfKind::All)?;
            own.daemon.enable_interface(ip)?;
        }
        if ip.is_ipv4() {
            own.daemon.disable_interface(IfKind::IPv6)?;
        }
        own.daemon.register(service.enable_addr_auto())?;
        Ok(own)
    }
}

impl Drop for Advertisement {
    fn drop(&mut self) {
        self.daemon.unregister(&self.name).ok();
        self.daemon.shutdown().ok();
    }
}
