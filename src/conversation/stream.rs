//! A spoken answer that arrives in pieces, and how much of it has been heard.

use std::collections::VecDeque;
use std::time::Duration;

use super::{SpeechId, TurnId};

/// About a sentence.
const LAST_BYTES: usize = 200;

pub struct Stream {
    pub turn: TurnId,
    /// Whether the user called to begin its turn.
    pub called: bool,
    /// The pieces that the speaker has and has not finished, and all that it has.
    pub speaking: VecDeque<(SpeechId, String)>,
    pub said: String,
    /// Once no more will come: how long to listen afterwards.
    pub then_listen: Option<Duration>,
}

impl Stream {
    pub fn new(turn: TurnId, called: bool) -> Self {
        Self { turn, called, speaking: VecDeque::new(), said: String::new(), then_listen: None }
    }

    /// The end of the answer so far.
    pub fn last_words(&self) -> String {
        let pieces = self.speaking.iter().map(|(_, piece)| piece.as_str());
        let all: String = [self.said.as_str()].into_iter().chain(pieces).collect();
        all[all.floor_char_boundary(all.len().saturating_sub(LAST_BYTES))..].into()
    }
}
