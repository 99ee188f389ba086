//! Whose turn it is to talk.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::stream::Stream;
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
        /// Whether it is a reply, rather than an announcement.
        answering: bool,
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
    /// The answer in pieces that has the floor, even between two of them.
    stream: Option<Stream>,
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

    /// Whether Jarvis is working on or giving an answer to a spoken request.
    pub fn is_answering(&self) -> bool {
        matches!(self.holder, Holder::Tool { .. } | Holder::Jarvis { answering: true, .. })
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
        match (self.holder, &self.stream) {
            (Holder::Tool { turn: current, called }, _) if current == turn => Some(called),
            (_, Some(stream)) if stream.turn == turn => Some(stream.called),
            _ => None,
        }
    }

    /// Lets `turn`, if it has the floor, keep it for an answer that comes in pieces.
    pub fn open_stream(&mut self, turn: TurnId) {
        if let Some(called) = self.held_by(turn) {
            self.stream = Some(Stream::new(turn, called));
        }
    }

    /// Each piece goes to the speaker at once, so that it is ready when the one before it ends.
    pub fn add_to_stream(
        &mut self,
        turn: TurnId,
        piece: String,
        sound: Option<Arc<[f32]>>,
        effects: &mut Vec<Effect>,
    ) {
        if let Some(stream) = self.stream.as_mut().filter(|stream| stream.turn == turn) {
            let first = (stream.said.is_empty() && stream.speaking.is_empty()).then_some(turn);
            self.speeches += 1;
            stream.speaking.push_back((self.speeches, piece.clone()));
            self.holder = Holder::Jarvis {
                speech: self.speeches,
                then_listen: Duration::ZERO,
                answering: true,
            };
            effects.push(match sound {
                Some(sound) => Effect::Play(self.speeches, first, sound, stream.last_words()),
                None => Effect::Speak(self.speeches, first, piece),
            });
        }
    }

    /// Says the reply of the turn that has the floor, unless that has come in pieces already.
    pub fn reply(
        &mut self,
        turn: TurnId,
        text: String,
        then_listen: Duration,
        effects: &mut Vec<Effect>,
    ) {
        match &mut self.stream {
            None => self.speak(Some(turn), text, then_listen, effects),
            Some(stream) => {
                stream.then_listen = Some(then_listen);
                self.end_stream_if_over(effects);
                self.last_said = Some(text);
            }
        }
    }

    fn end_stream_if_over(&mut self, effects: &mut Vec<Effect>) {
        let Some(stream) = self.stream.as_ref().filter(|stream| stream.speaking.is_empty()) else {
            return;
        };
        self.holder = Holder::Tool { turn: stream.turn, called: stream.called };
        if let Some(then_listen) = stream.then_listen {
            self.stream = None;
            self.offer(then_listen, effects);
        }
    }

    fn offer(&mut self, then_listen: Duration, effects: &mut Vec<Effect>) {
        self.holder =
            if then_listen.is_zero() { Holder::Nobody } else { Holder::User { called: false } };
        effects.extend((!then_listen.is_zero()).then_some(Effect::Listen(then_listen)));
    }

    fn speak(
        &mut self,
        turn: Option<TurnId>,
        text: String,
        then_listen: Duration,
        effects: &mut Vec<Effect>,
    ) {
        self.speeches += 1;
        self.last_said = Some(text.clone());
        self.holder =
            Holder::Jarvis { speech: self.speeches, then_listen, answering: turn.is_some() };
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
        match (self.holder, &mut self.stream) {
            (_, Some(stream)) => {
                let piece = stream.speaking.pop_front_if(|(speech, _)| *speech == finished);
                stream.said.extend(piece.map(|(_, piece)| piece));
                self.end_stream_if_over(effects);
            }
            (Holder::Jarvis { speech, then_listen, .. }, None) if speech == finished => {
                self.offer(then_listen, effects)
            }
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
        effects
            .extend(self.stream.take().map(|stream| Effect::Interrupted(stream.turn, stream.said)));
    }
}
