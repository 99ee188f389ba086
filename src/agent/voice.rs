//! Passes a turn's words on as soon as they can be spoken, and keeps them for its reply.

use std::time::Duration;

use tokio::time::Instant;

use crate::say;
use crate::speaking::clauses::Clauses;

/// A silence that is longer than this wants explaining.
const LONG_SILENCE: Duration = Duration::from_secs(3);

/// Takes each piece of an answer.
pub type Words = Box<dyn Fn(String) + Send + Sync>;

/// Takes each piece of an answer that a model speaks itself: its sound, and more of its transcript.
pub type Sounds = Box<dyn Fn(Vec<f32>, String) + Send + Sync>;

pub struct Voice {
    words: Words,
    /// Absent unless the turn is spoken.
    pub sounds: Option<Sounds>,
    clauses: Clauses,
    /// Everything but acknowledgements.
    pub said: String,
    /// Since when there has been nothing to say, until that has been acknowledged.
    silent_since: Option<Instant>,
}

impl Voice {
    pub fn new(words: Words) -> Self {
        Self {
            words,
            sounds: None,
            clauses: Clauses::default(),
            said: String::new(),
            silent_since: Some(Instant::now()),
        }
    }

    /// Takes more of a model's text.
    pub fn push(&mut self, fragment: &str) {
        // D-Bus cannot carry a zero byte.
        self.clauses
            .push(&fragment.replace('\0', ""))
            .into_iter()
            .for_each(|piece| self.emit(piece));
    }

    /// Says the rest of that text.
    pub fn flush(&mut self) {
        self.clauses.finish().into_iter().for_each(|piece| self.emit(piece + " "));
    }

    /// Takes more of a model's own speech.
    pub fn play(&mut self, sound: Vec<f32>, words: String) {
        if let Some(sounds) =
            self.sounds.as_ref().filter(|_| !sound.is_empty() || !words.is_empty())
        {
            self.said.push_str(&words);
            self.silent_since = None;
            sounds(sound, words);
        }
    }

    /// Says a sentence of Jarvis's own.
    pub fn say(&mut self, sentence: &str) {
        self.flush();
        self.emit(format!("{sentence} "));
    }

    /// Waits for `work`, with one short acknowledgement in a turn if that takes long.
    pub async fn during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        if let Some(since) = self.silent_since {
            match tokio::time::timeout_at(since + LONG_SILENCE, &mut work).await {
                Ok(done) => return done,
                Err(_) => (self.words)(say!("one-moment") + " "),
            }
            self.silent_since = None;
        }
        work.await
    }

    fn emit(&mut self, piece: String) {
        self.said.push_str(&piece);
        self.silent_since = None;
        (self.words)(piece);
    }
}
