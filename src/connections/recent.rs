//! Remembers for an hour that something was done, but not what it was.

use std::collections::HashMap;
use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::Mutex;
use std::time::{Duration, Instant};

const KEPT: Duration = Duration::from_hours(1);

#[derive(Default)]
pub struct Recent {
    hasher: RandomState,
    seen: Mutex<HashMap<u64, Instant>>,
}

impl Recent {
    pub fn has(&self, what: impl Hash) -> bool {
        let seen = self.seen.lock().expect("nothing panics with it");
        seen.get(&self.hasher.hash_one(what)).is_some_and(|when| when.elapsed() < KEPT)
    }

    pub fn add(&self, what: impl Hash) {
        let mut seen = self.seen.lock().expect("nothing panics with it");
        seen.retain(|_, when| when.elapsed() < KEPT);
        seen.insert(self.hasher.hash_one(what), Instant::now());
    }

    pub fn remove(&self, what: impl Hash) {
        self.seen.lock().expect("nothing panics with it").remove(&self.hasher.hash_one(what));
    }
}
