//! Keys in the freedesktop Secret Service: GNOME Keyring, KWallet or KeePassXC.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::StreamExt;
use tokio::time::timeout;
use zbus::{Connection, DBusError, OwnedObjectPath, Variant};

use self::proxy::{CollectionProxy, ItemProxy, PromptProxy, ServiceProxy};
use super::{Key, Name};

/// Somebody is waiting for a spoken answer.
const LOOKUP: Duration = Duration::from_millis(1500);
/// Enough for the bus to start the service.
const CALL: Duration = Duration::from_secs(10);
/// Enough to type a password. Over SSH the dialogue may be on a screen that nobody sees.
const PERSON: Duration = Duration::from_secs(60);
/// The path that stands for no object.
const NONE: &str = "/";

#[allow(missing_docs, reason = "the Secret Service specification documents each member")]
mod proxy {
    use std::collections::HashMap;

    use zbus::{OwnedObjectPath as Path, OwnedVariant, Result, Variant};

    /// The session, the cipher's parameters, the value and its media type.
    pub type Secret = (Path, Vec<u8>, Vec<u8>, String);

    #[zbus::proxy(
        interface = "org.freedesktop.Secret.Service",
        default_service = "org.freedesktop.secrets",
        default_path = "/org/freedesktop/secrets"
    )]
    pub trait Service {
        fn open_session(&self, algorithm: &str, input: Variant<'_>)
        -> Result<(OwnedVariant, Path)>;
        fn search_items(&self, attributes: HashMap<&str, &str>) -> Result<(Vec<Path>, Vec<Path>)>;
        fn read_alias(&self, name: &str) -> Result<Path>;
        fn unlock(&self, objects: &[Path]) -> Result<(Vec<Path>, Path)>;
    }

    #[zbus::proxy(
        interface = "org.freedesktop.Secret.Collection",
        default_service = "org.freedesktop.secrets"
    )]
    pub trait Collection {
        fn create_item(
            &self,
            properties: HashMap<&str, Variant<'_>>,
            secret: Secret,
            replace: bool,
        ) -> Result<(Path, Path)>;
    }

    #[zbus::proxy(
        interface = "org.freedesktop.Secret.Item",
        default_service = "org.freedesktop.secrets"
    )]
    pub trait Item {
        fn get_secret(&self, session: &Path) -> Result<(Secret,)>;
        fn delete(&self) -> Result<Path>;
    }

    #[zbus::proxy(
        interface = "org.freedesktop.Secret.Prompt",
        default_service = "org.freedesktop.secrets"
    )]
    pub trait Prompt {
        fn prompt(&self, window: &str) -> Result<()>;

        #[zbus(signal)]
        fn completed(&self, dismissed: bool, result: OwnedVariant) -> Result<()>;
    }
}

/// What to do about a key that is locked away.
#[derive(PartialEq)]
pub enum Unlock {
    /// Have the desktop ask for the password.
    Ask,
    /// Leave it.
    Never,
}

/// A session with the Secret Service. It has a connection of its own, and ends with it.
pub struct Keyring {
    bus: Connection,
    service: ServiceProxy<'static>,
    session: OwnedObjectPath,
}

/// The key, if it can be had at once and with no question.
pub async fn find(name: &Name) -> Result<Option<Key>> {
    let lookup = async {
        let Some(keyring) = Keyring::open().await? else { return Ok(None) };
        keyring.read(name).await
    };
    let found = timeout(LOOKUP, lookup).await.context("it did not answer in time").flatten();
    found.with_context(|| format!("{name} in the Secret Service"))
}

impl Keyring {
    /// Absent if there is no session bus, or no Secret Service on it.
    pub async fn open() -> Result<Option<Self>> {
        let connect = async { zbus::conn::Builder::session().method_timeout(CALL).build().await };
        let Ok(bus) = connect.await else { return Ok(None) };
        let service = ServiceProxy::new(&bus).await?;
        // Whoever can watch this user's bus can also ask for the key, so a cipher adds nothing.
        match service.open_session("plain", "".into()).await {
            Ok((_, session)) => Ok(Some(Self { bus, service, session })),
            Err(error) if is_absent(&error) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    async fn read(&self, name: &Name) -> Result<Option<Key>> {
        let (unlocked, locked) = self.service.search_items(attributes(name)).await?;
        let Some(path) = unlocked.into_iter().next() else {
            ensure!(locked.is_empty(), "the keyring is locked");
            return Ok(None);
        };
        let item = ItemProxy::new(&self.bus, path).await?;
        let ((_, _, value, _),) = item.get_secret(&self.session).await?;
        name.key(&value).map(Some)
    }

    /// Puts the key in the default collection, asking for that to be unlocked if need be.
    pub async fn keep(&self, name: &Name, key: &Key) -> Result<()> {
        let path = self.service.read_alias("default").await?;
        ensure!(path.as_str() != NONE, "there is no default keyring");
        self.unlock(std::slice::from_ref(&path)).await?;
        let properties = HashMap::from([
            ("org.freedesktop.Secret.Item.Label", Variant::from(format!("Jarvis: {name}"))),
            ("org.freedesktop.Secret.Item.Attributes", attributes(name).into()),
        ]);
        let secret = (self.session.clone(), vec![], key.0.clone().into(), "text/plain".into());
        let collection = CollectionProxy::new(&self.bus, path).await?;
        let (_, prompt) = collection.create_item(properties, secret, true).await?;
        self.complete(prompt).await?;
        // A copy in another collection could be found first.
        let found = self.read(name).await?;
        ensure!(found.is_some_and(|found| found.0 == key.0), "it gives back another key");
        Ok(())
    }

    /// Returns whether there was such a key.
    pub async fn remove(&self, name: &Name, unlock: Unlock) -> Result<bool> {
        let (mut items, locked) = self.service.search_items(attributes(name)).await?;
        if unlock == Unlock::Ask && !locked.is_empty() {
            self.unlock(&locked).await?;
            // An item's path may change when it is unlocked.
            (items, _) = self.service.search_items(attributes(name)).await?;
        }
        for path in &items {
            let prompt = ItemProxy::new(&self.bus, path.clone()).await?.delete().await?;
            self.complete(prompt).await?;
        }
        Ok(!items.is_empty())
    }

    async fn unlock(&self, objects: &[OwnedObjectPath]) -> Result<()> {
        let (_, prompt) = self.service.unlock(objects).await?;
        self.complete(prompt).await.context("the keyring is locked")
    }

    /// Shows the dialogue that a call asked for, if any, and waits for the user to agree.
    async fn complete(&self, path: OwnedObjectPath) -> Result<()> {
        if path.as_str() == NONE {
            return Ok(());
        }
        let prompt = PromptProxy::new(&self.bus, path).await?;
        let mut endings = prompt.receive_completed().await?;
        prompt.prompt("").await?;
        let ending = timeout(PERSON, endings.next()).await.ok().flatten();
        ensure!(!ending.context("nobody answered")?.args()?.dismissed, "the dialogue was closed");
        Ok(())
    }
}

fn attributes(name: &Name) -> HashMap<&str, &str> {
    HashMap::from([("application", "jarvis"), ("name", &*name.0)])
}

fn is_absent(error: &zbus::Error) -> bool {
    zbus::fdo::Error::from(error.clone()).name() == "org.freedesktop.DBus.Error.ServiceUnknown"
}
