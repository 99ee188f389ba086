//! A spoken answer that arrives in pieces, and how much of it has been heard.

use std::collections::VecDeque;
use std::time::Duration;

use super::TurnId;

pub struct Stream {
    pub turn: TurnId,
    /// Whether the user called to begin its turn.
    pub called: bool,
    pub waiting: VecDeque<String>,
    /// The piece that is being spoken, and all that has been.
    pub speaking: String,
    pub said: String,
    /// Once no more will come: how long to listen afterwards.
    pub then_listen: Option<Duration>,
}

impl Stream {
    pub fn new(turn: TurnId, called: bool) -> Self {
        Self {
            turn,
            called,
            waiting: VecDeque::new(),
            speaking: String::new(),
            said: String::new(),
            then_listen: None,
        }
    }
}
