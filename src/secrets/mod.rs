//! Keys, which are never in the settings, the journal or a child's environment.

mod files;
mod keyring;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use self::keyring::{Keyring, Unlock};

/// Room for the longest bearer tokens.
pub const MOST_BYTES: usize = 8192;

/// How the name of each connection's key begins. Such a key may be any password.
pub const CONNECTION: &str = "connection-";

/// What a key is kept under. It is safe as the name of a file.
#[derive(Clone)]
pub struct Name(String);

impl Name {
    /// Accepts any host's name or address.
    pub fn new(name: &str) -> Result<Self> {
        let allowed = |letter: char| letter.is_ascii_alphanumeric() || "._-:[]".contains(letter);
        ensure!(
            (1..=255).contains(&name.len()) && name.chars().all(allowed) && !name.starts_with('.'),
            "a key's name is a host such as api.openai.com, or up to 255 letters, digits, \
             hyphens and underscores"
        );
        Ok(Self(name.into()))
    }

    /// `bytes` as a key to keep under this name. The error never quotes them.
    pub fn key(&self, bytes: &[u8]) -> Result<Key> {
        if !self.0.starts_with(CONNECTION) {
            return Key::new(bytes);
        }
        let password = str::from_utf8(bytes).unwrap_or_default().trim_matches(['\r', '\n']);
        ensure!(
            (1..=MOST_BYTES).contains(&password.len()) && !password.contains(char::is_control),
            "a password is one line of up to {MOST_BYTES} bytes"
        );
        Ok(Key(password.into()))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// A key that fits in an HTTP header, or a password. It has no `Debug` or `Display`, so it cannot be logged.
pub struct Key(String);

impl Key {
    /// Trims the space around it. The error never quotes it.
    pub fn new(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() <= MOST_BYTES, "the key is longer than {MOST_BYTES} bytes");
        let text = String::from_utf8_lossy(bytes);
        let key = text.trim_start_matches('\u{feff}').trim();
        ensure!(!key.is_empty(), "the key is empty");
        ensure!(
            key.chars().all(|letter| letter.is_ascii_graphic()),
            "a key is one word of plain letters, digits and punctuation"
        );
        Ok(Self(key.into()))
    }
}

/// Where a key is kept.
pub enum Place {
    /// In the desktop's keyring.
    SecretService,
    /// In a file that only its owner can read.
    File(PathBuf),
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SecretService => out.write_str("the Secret Service"),
            Self::File(path) => path.display().fmt(out),
        }
    }
}

/// The key that is kept under `name`. It is looked up afresh, so a corrected one works at once.
pub async fn find(name: &str) -> Option<String> {
    let name = logged(Name::new(name).map(Some))?;
    let on_disk = logged(files::credential(&name)).or_else(|| logged(files::read(&name)));
    let key = match on_disk {
        Some(key) => key,
        None => logged(keyring::find(&name).await)?,
    };
    Some(key.0)
}

/// A place that fails must not hide a key in the next one.
fn logged<T>(outcome: Result<Option<T>>) -> Option<T> {
    outcome.inspect_err(|reason| tracing::warn!("a key was passed over: {reason:#}")).ok()?
}

/// Keeps `key` in the Secret Service if that can be unlocked, and otherwise in a file.
pub async fn keep(name: &Name, key: &Key) -> Result<Place> {
    let in_keyring = async { Keyring::open().await?.context("none")?.keep(name, key).await };
    if in_keyring.await.is_err() {
        return keep_in_file(name, key).await;
    }
    files::remove(name).context("the key is kept, but an older one hides it")?;
    Ok(Place::SecretService)
}

/// Keeps `key` where the last one was, so that a machine with nobody logged in still has it.
pub async fn replace(name: &Name, key: &Key) -> Result<Place> {
    if files::read(name)?.is_some() { keep_in_file(name, key).await } else { keep(name, key).await }
}

/// Keeps `key` in a file, which can be read with nobody logged in.
pub async fn keep_in_file(name: &Name, key: &Key) -> Result<Place> {
    let path = files::write(name, key)?;
    if let Ok(Some(keyring)) = Keyring::open().await {
        // The file is read first, so a copy that stays locked away does no harm.
        keyring.remove(name, Unlock::Never).await.ok();
    }
    Ok(Place::File(path))
}

/// Removes the key from every place that Jarvis writes to, and returns those that had it.
pub async fn remove(name: &Name) -> Result<Vec<Place>> {
    let mut places = Vec::from_iter(files::remove(name)?.map(Place::File));
    let in_keyring = async {
        let Some(keyring) = Keyring::open().await? else { return Ok(false) };
        keyring.remove(name, Unlock::Ask).await
    };
    if in_keyring.await.context("a copy may remain in the Secret Service")? {
        places.push(Place::SecretService);
    }
    Ok(places)
}
