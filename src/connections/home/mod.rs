//! Home Assistant, over its WebSocket API.

mod house;
mod link;
mod plan;
mod script;
mod ways_in;

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, broadcast};

pub use self::house::{House, Miss, State, Thing};
pub use self::link::Link;
pub use self::plan::{Order, Wish};
use super::{Access, Result, Service};
use crate::config::connections::HomeSettings;

/// What the PIN for locks, garages and alarms is kept under.
pub const PIN: &str = "connection-home-pin";
const MOST_WRONG_PINS: usize = 3;
const WRONG_PINS_COUNT_FOR: Duration = Duration::from_mins(15);

/// The one link that tools and routines share.
pub struct Home {
    link: Mutex<Option<(String, Arc<Link>)>>,
    /// Each state that differs from the one before in more than its attributes.
    pub changes: broadcast::Sender<State>,
}

impl Default for Home {
    fn default() -> Self {
        Self { link: Mutex::default(), changes: broadcast::Sender::new(64) }
    }
}

impl Home {
    /// The open link, or else a new one.
    pub async fn link(&self, access: &Access, settings: &HomeSettings) -> Result<Arc<Link>> {
        let mut kept = self.link.lock().await;
        let is_good = |(url, link): &&(String, Arc<Link>)| *url == settings.url && link.is_open();
        if let Some((_, link)) = kept.as_ref().filter(is_good) {
            return Ok(link.clone());
        }
        let token = access.key(&Service::Home.key()).await?;
        let link = Link::open(&settings.url, &token, self.changes.clone()).await?;
        Ok(kept.insert((settings.url.clone(), Arc::new(link))).1.clone())
    }

    pub async fn close(&self) {
        self.link.lock().await.take();
    }
}

/// When each of the latest wrong PINs was given.
#[derive(Default)]
pub struct Attempts(std::sync::Mutex<Vec<Instant>>);

impl Attempts {
    /// Whether `given` is `right`. There is no answer after too many that were not.
    pub fn judge(&self, given: &str, right: &str) -> Option<bool> {
        let mut wrong = self.0.lock().expect("nothing panics with it");
        wrong.retain(|when| when.elapsed() < WRONG_PINS_COUNT_FOR);
        if wrong.len() >= MOST_WRONG_PINS {
            return None;
        }
        wrong.extend((given != right).then(Instant::now));
        Some(given == right)
    }
}
