//! Turns media players down while Jarvis listens, speaks or rings, and back up afterwards.

use tokio::sync::watch;
use zbus::Connection;

use crate::conversation::State;
use crate::frontend::Snapshot;
use crate::media::{self, promptly};
use crate::store::Store;

/// Saved, so that a crash in mid-sentence does not leave the music quiet.
const DUCKED: &str = "ducked_players";
const SHARE: f64 = 0.4;
/// Players round their volume.
const SAME: f64 = 0.02;

pub struct Ducker {
    bus: Connection,
    store: Store,
    /// Each player that was turned down, with its volume before.
    ducked: Vec<(String, f64)>,
}

impl Ducker {
    pub async fn new(bus: Connection, store: Store) -> Self {
        let saved = store.recall(DUCKED).await.ok().flatten();
        Self {
            bus,
            store,
            ducked: saved.and_then(|saved| serde_json::from_str(&saved).ok()).unwrap_or_default(),
        }
    }

    /// Ends only if the service does.
    pub async fn follow(&mut self, mut snapshot: watch::Receiver<Snapshot>) -> anyhow::Result<()> {
        loop {
            self.restore().await;
            snapshot.wait_for(|now| now.state != State::Idle).await?;
            self.duck().await;
            snapshot.wait_for(|now| now.state == State::Idle).await?;
        }
    }

    async fn duck(&mut self) {
        for player in
            media::players(&self.bus).await.into_iter().filter(|player| player.is_playing())
        {
            if let Some(volume) = promptly(player.proxy.volume()).await {
                self.ducked.push((player.name, volume));
                self.save().await;
                promptly(player.proxy.set_volume(volume * SHARE)).await;
            }
        }
    }

    /// A volume that the user has changed meanwhile is left as it is.
    pub async fn restore(&mut self) {
        if self.ducked.is_empty() {
            return;
        }
        for player in media::players(&self.bus).await {
            if let Some((_, before)) = self.ducked.iter().find(|(name, _)| *name == player.name)
                && promptly(player.proxy.volume())
                    .await
                    .is_some_and(|now| (now - before * SHARE).abs() < SAME)
            {
                promptly(player.proxy.set_volume(*before)).await;
            }
        }
        self.ducked.clear();
        self.save().await;
    }

    async fn save(&self) {
        let saved = serde_json::to_string(&self.ducked).expect("it is plain data");
        // On a full disk the music is still turned down.
        self.store.remember(DUCKED, saved).await.ok();
    }
}
