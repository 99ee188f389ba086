//! The devices that hold a token. Only a token's hash is stored.

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tokio::sync::watch;

use crate::frontend::Refusal;
use crate::language::wording::short_line;
use crate::store::{self, Id, Record, Store, Table};

const MOST_DEVICES: usize = 100;
const LONGEST_NAME: usize = 60;
/// A token's life is renewed no more often, to spare the disk.
const RENEWAL: TimeDelta = TimeDelta::hours(12);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Device {
    #[serde(flatten)]
    listed: Listed,
    hash: String,
}

/// What is shown of a device.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Listed {
    /// Its number.
    pub id: Id,
    /// What it called itself.
    pub name: String,
    /// When it got its token.
    pub paired: DateTime<Utc>,
    /// When the token lapses, unless it is used before.
    pub expires: DateTime<Utc>,
}

impl Record for Device {
    const TABLE: &'static str = "devices";

    fn id(&self) -> Id {
        self.listed.id
    }
}

pub struct Devices {
    table: Table<Device>,
    revocations: watch::Sender<()>,
}

/// 256 bits that nobody can guess, in hex.
pub fn secret() -> String {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes).expect("Linux has had getrandom since 3.17");
    hex::encode(bytes)
}

/// Secrets are compared by this, so that the time a comparison takes tells nothing of them.
pub fn hash(secret: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(secret))
}

fn unsaved(error: rusqlite::Error) -> Refusal {
    Refusal::Unavailable(format!("it cannot be saved, because {}", store::reason(&error)))
}

impl Devices {
    pub async fn load(store: Store) -> rusqlite::Result<Self> {
        Ok(Self { table: Table::load(store).await?, revocations: watch::Sender::default() })
    }

    /// Returns the new device's token.
    pub async fn add(&self, name: &str, lifetime: TimeDelta) -> Result<String, Refusal> {
        let (mut draft, now, token) = (self.table.draft().await, Utc::now(), secret());
        if self.list().len() >= MOST_DEVICES {
            return Err(Refusal::Unavailable(format!(
                "{MOST_DEVICES} devices are paired; revoke one"
            )));
        }
        for lapsed in self.table.select(|device| device.listed.expires <= now) {
            draft.remove(lapsed.id());
        }
        let name = short_line(name, LONGEST_NAME);
        let listed = Listed { id: draft.new_id(), name, paired: now, expires: now + lifetime };
        draft.put(Device { listed, hash: hash(&token) });
        draft.commit().await.map(|_| token).map_err(unsaved)
    }

    pub fn list(&self) -> Vec<Listed> {
        let (all, now) = (self.table.all().into_iter(), Utc::now());
        all.map(|device| device.listed).filter(|device| device.expires > now).collect()
    }

    pub fn is_paired(&self, id: Id) -> bool {
        self.table.get(id).is_some_and(|device| device.listed.expires > Utc::now())
    }

    /// The device that has `token`, which then lasts for `lifetime` more.
    pub fn admit(&self, token: &str, lifetime: TimeDelta, now: DateTime<Utc>) -> Option<Id> {
        let hash = hash(token);
        let mut device =
            self.table.select(|it| it.hash == hash && it.listed.expires > now).pop()?;
        let (id, expires) = (device.id(), now + lifetime);
        if (expires - std::mem::replace(&mut device.listed.expires, expires)).abs() > RENEWAL {
            self.table.force(vec![(id, Some(device))]);
        }
        Some(id)
    }

    /// It takes effect even if it cannot be saved.
    pub async fn revoke(&self, id: Id) -> Result<(), Refusal> {
        let mut draft = self.table.draft().await;
        self.table.get(id).ok_or_else(|| Refusal::Invalid(format!("there is no device {id}")))?;
        draft.remove(id);
        let saved = draft.commit().await;
        self.table.force(vec![(id, None)]);
        self.revocations.send_replace(());
        saved.map(drop).map_err(unsaved)
    }

    /// Waits until one of the devices that are `used` is revoked, or has lapsed.
    pub async fn until_one_ends(&self, used: watch::Receiver<Vec<Id>>) {
        let mut revocations = self.revocations.subscribe();
        while used.borrow().iter().all(|id| self.is_paired(*id)) {
            tokio::time::timeout(Duration::from_mins(10), revocations.changed()).await.ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_token_lapses_unless_it_is_used() {
        let devices = Devices::load(Store::in_memory().unwrap()).await.unwrap();
        let (month, now) = (TimeDelta::days(30), Utc::now());
        let token = devices.add("phone", month).await.unwrap();
        let after = |days| devices.admit(&token, month, now + TimeDelta::days(days));
        assert_eq!([after(31), after(29), after(58), after(89)], [None, Some(1), Some(1), None]);
        assert_eq!(devices.admit(&hash(&token), month, now), None);
    }
}
