//! Whose turn it is to talk.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Effect, SpeechId, State, Ticket, TurnId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Holder {
    #[default]
    Nobody,
    /// `called` is whether the user asked for attention, rather than being offered a follow-up.
    User {
        called: bool,
    },
    Tool {
        turn: TurnId,
        called: bool,
    },
    Jarvis {
        speech: SpeechId,
        then_listen: Duration,
    },
}

#[derive(Default)]
pub struct Floor {
    holder: Holder,
    /// What is to be said once the floor is free.
    announcements: VecDeque<(String, Option<Ticket>)>,
    speeches: SpeechId,
    /// Whether the user's last call cut Jarvis short.
    interrupted: bool,
    pub last_said: Option<String>,
}

impl Floor {
    pub fn state(&self) -> State {
        match self.holder {
            Holder::Nobody => State::Idle,
            Holder::User { .. } => State::Listening,
            Holder::Tool { .. } => State::Thinking,
            Holder::Jarvis { .. } => State::Speaking,
        }
    }

    /// Whether a ring now would drown somebody out.
    pub fn is_busy(&self) -> bool {
        !matches!(self.holder, Holder::Nobody | Holder::User { called: false })
    }

    pub fn was_called_in_silence(&self) -> bool {
        self.holder == Holder::User { called: true } && !self.interrupted
    }

    pub fn announcements(&self) -> usize {
        self.announcements.len()
    }

    /// The user called, which interrupts anything.
    pub fn give_to_user(&mut self, effects: &mut Vec<Effect>) {
        self.interrupted = matches!(self.holder, Holder::Jarvis { .. } | Holder::Tool { .. });
        self.take(Holder::User { called: true }, effects);
    }

    pub fn give_to_tool(&mut self, turn: TurnId, effects: &mut Vec<Effect>) {
        self.take(
            Holder::Tool { turn, called: self.holder == Holder::User { called: true } },
            effects,
        );
    }

    /// If `turn` still has the floor, whether the user called to begin it.
    pub fn held_by(&self, turn: TurnId) -> Option<bool> {
        match self.holder {
            Holder::Tool { turn: current, called } if current == turn => Some(called),
            _ => None,
        }
    }

    pub fn speak(
        &mut self,
        turn: Option<TurnId>,
        text: String,
        then_listen: Duration,
        effects: &mut Vec<Effect>,
    ) {
        self.speeches += 1;
        self.last_said = Some(text.clone());
        self.holder = Holder::Jarvis { speech: self.speeches, then_listen };
        effects.push(Effect::Speak(self.speeches, turn, text));
    }

    pub fn announce(&mut self, text: String, ticket: Option<Ticket>) {
        self.announcements.push_back((text, ticket));
    }

    /// Makes the next announcement, if there is one and nobody has the floor.
    pub fn use_if_free(&mut self, effects: &mut Vec<Effect>) {
        if self.holder == Holder::Nobody
            && let Some((text, ticket)) = self.announcements.pop_front()
        {
            effects.extend(ticket.map(|ticket| Effect::Announced(ticket, true)));
            self.speak(None, text, Duration::ZERO, effects);
        }
    }

    pub fn spoke(&mut self, finished: SpeechId, effects: &mut Vec<Effect>) {
        match self.holder {
            Holder::Jarvis { speech, .. } if speech != finished => {}
            Holder::Jarvis { then_listen, .. } if !then_listen.is_zero() => {
                self.holder = Holder::User { called: false };
                effects.push(Effect::Listen(then_listen));
            }
            Holder::Jarvis { .. } => self.holder = Holder::Nobody,
            _ => {}
        }
    }

    /// Frees the floor if the user has it.
    pub fn user_left(&mut self) {
        if matches!(self.holder, Holder::User { .. }) {
            self.holder = Holder::Nobody;
        }
    }

    pub fn release(&mut self, effects: &mut Vec<Effect>) {
        self.take(Holder::Nobody, effects);
    }

    /// Frees the floor, and drops what was waiting for it.
    pub fn clear(&mut self, effects: &mut Vec<Effect>) {
        let dropped = self.announcements.drain(..).filter_map(|(_, ticket)| ticket);
        effects.extend(dropped.map(|ticket| Effect::Announced(ticket, false)));
        self.release(effects);
        effects.push(Effect::Sleep);
    }

    fn take(&mut self, holder: Holder, effects: &mut Vec<Effect>) {
        if matches!(std::mem::replace(&mut self.holder, holder), Holder::Jarvis { .. }) {
            effects.push(Effect::Hush);
        }
    }
}
