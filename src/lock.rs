//! Whether the screen is locked. GNOME and KDE tell logind, and other lockers say so themselves.

use std::time::Duration;

use tokio::sync::OnceCell;
use zbus::proxy::CacheProperties;
use zbus::{Connection, Result};

/// A desktop that takes longer to answer is taken to be locked.
const PATIENCE: Duration = Duration::from_secs(2);
/// Each is a name on the bus, and the name of its interface.
const LOCKERS: [&str; 4] = [
    "org.freedesktop.ScreenSaver",
    "org.xfce.ScreenSaver",
    "org.mate.ScreenSaver",
    "org.cinnamon.ScreenSaver",
];

/// For a caller that is in no session, as a user service is, "auto" is the user's graphical one.
#[zbus::proxy(
    interface = "org.freedesktop.login1.Session",
    default_service = "org.freedesktop.login1",
    default_path = "/org/freedesktop/login1/session/auto"
)]
trait Session {
    #[zbus(property)]
    fn locked_hint(&self) -> Result<bool>;
}

/// The ways to ask.
pub struct Screen {
    session_bus: Option<Connection>,
    system_bus: OnceCell<Option<Connection>>,
}

impl Screen {
    /// With no bus there is no desktop.
    pub fn new(session_bus: Option<Connection>) -> Self {
        Self { session_bus, system_bus: OnceCell::new() }
    }

    /// Asks now. A machine with no screen is not locked.
    pub async fn is_locked(&self) -> bool {
        let Some(session_bus) = &self.session_bus else { return false };
        let lockers =
            futures_util::future::join_all(LOCKERS.map(|name| is_active(session_bus, name)));
        let ask = async {
            let (hint, lockers) = tokio::join!(self.hint(), lockers);
            hint == Some(true) || lockers.contains(&Some(true))
        };
        tokio::time::timeout(PATIENCE, ask).await.unwrap_or(true)
    }

    async fn hint(&self) -> Option<bool> {
        let bus = self.system_bus.get_or_init(async || Connection::system().await.ok()).await;
        let session = SessionProxy::builder(bus.as_ref()?).cache_properties(CacheProperties::No);
        session.build().await.ok()?.locked_hint().await.ok()
    }
}

async fn is_active(bus: &Connection, name: &'static str) -> Option<bool> {
    // A call would start one that is installed and not in use.
    let daemon = zbus::fdo::DBusProxy::new(bus).await.ok()?;
    daemon.name_has_owner(name.try_into().ok()?).await.ok().filter(|running| *running)?;
    let path = format!("/{}", name.replace('.', "/"));
    let reply = bus.call_method(Some(name), path, Some(name), "GetActive", &()).await.ok()?;
    reply.body().deserialize().ok()
}
