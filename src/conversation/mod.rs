//! The state machine: an event and the time go in, and effects come out. It has no I/O or clock.

mod floor;
mod questions;
mod ringer;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::HashMap;
use std::time::Duration;

use chrono::{DateTime, Utc};

use self::floor::Floor;
use self::questions::Questions;
use self::ringer::Ringer;
pub use self::vocabulary::{Channel, Effect, Event, SpeechId, State, TurnId};
use crate::commands::Command;
use crate::hearing::PATIENCE;
use crate::tools::{Call, Outcome, Status};

const NOT_A_COMMAND: &str = "I can't do that yet without a chat model.";

/// Everything that Jarvis is in the middle of.
#[derive(Default)]
pub struct Conversation {
    /// How long after a reply a request needs no wake word.
    pub follow_up: Duration,
    floor: Floor,
    ringer: Ringer,
    questions: Questions,
    running: HashMap<TurnId, (Channel, Call)>,
    now: DateTime<Utc>,
    effects: Vec<Effect>,
}

impl Conversation {
    /// Takes what happened at `now`, and returns what to do about it, in order.
    pub fn handle(&mut self, event: Event, now: DateTime<Utc>) -> Vec<Effect> {
        self.now = now;
        let effects = &mut self.effects;
        match event {
            Event::Woke => self.floor.give_to_user(effects),
            Event::Waiting => effects.push(Effect::Chime),
            Event::GaveUp => self.floor.user_left(),
            Event::Request(turn, channel, text) => self.request(turn, channel, &text),
            Event::Answered(turn, outcome) => self.answered(turn, outcome),
            Event::Spoke(speech) => self.floor.spoke(speech, effects),
            Event::Say(text) => self.floor.announce(text),
            Event::Listen => {
                self.floor.give_to_user(effects);
                effects.extend([Effect::Listen(PATIENCE), Effect::Chime]);
            }
            Event::Stop => self.stop(),
            Event::Timers(timers) => self.ringer.set_timers(timers, effects),
            Event::Tick => {}
        }
        self.ringer.advance(now, &mut self.floor, &mut self.effects);
        self.floor.use_if_free(&mut self.effects);
        std::mem::take(&mut self.effects)
    }

    /// When to send [`Event::Tick`], unless something else happens first.
    pub fn next_tick(&self) -> Option<DateTime<Utc>> {
        self.ringer.next_tick(self.now)
    }

    /// What Jarvis is doing.
    pub fn state(&self) -> State {
        match self.floor.state() {
            State::Idle if self.ringer.is_ringing() => State::Ringing,
            state => state,
        }
    }

    /// How many texts are waiting to be said.
    pub fn announcements(&self) -> usize {
        self.floor.announcements()
    }

    fn request(&mut self, turn: TurnId, channel: Channel, text: &str) {
        if channel == Channel::Voice {
            self.floor.give_to_tool(turn, &mut self.effects);
        }
        let command = self.questions.understand(channel, text, self.now);
        let name = command.as_ref().map(|command| command.name().to_owned());
        match command {
            None => self.reply(turn, None, Status::Failed.saying(NOT_A_COMMAND)),
            Some(Command::Call(call)) => {
                self.running.insert(turn, (channel, call.clone()));
                self.effects.push(Effect::Run(turn, call));
            }
            Some(Command::Stop) => {
                self.stop();
                self.reply(turn, name, Status::Done.saying("Stopped."));
            }
            Some(Command::Dismiss) => {
                // "Thank you" to a ringing timer means that it was heard.
                self.ringer.stop(&mut self.effects);
                if channel == Channel::Voice {
                    self.floor.release(&mut self.effects);
                }
                self.reply(turn, name, Status::Done.saying("Very well."));
            }
        }
    }

    fn answered(&mut self, turn: TurnId, outcome: Outcome) {
        let Some((channel, call)) = self.running.remove(&turn) else { return };
        let name = call.tool.clone();
        if let Status::Ask(detail) = outcome.status {
            self.questions.open(channel, call, detail, self.now);
        }
        self.reply(turn, Some(name), outcome);
    }

    /// Ends a turn. Its reply is spoken only if it still has the floor.
    fn reply(&mut self, turn: TurnId, command: Option<String>, outcome: Outcome) {
        if let Some(called) = self.floor.held_by(turn) {
            let then_listen = match outcome.status {
                Status::Ask(_) => self.follow_up.max(PATIENCE),
                // Or a television could keep Jarvis answering for ever.
                _ if command.is_none() && !called => Duration::ZERO,
                _ if self.floor.announcements() > 0 => Duration::ZERO,
                _ => self.follow_up,
            };
            self.floor.speak(Some(turn), outcome.reply.clone(), then_listen, &mut self.effects);
        }
        self.effects.push(Effect::Reply(turn, command, outcome));
    }

    fn stop(&mut self) {
        self.floor.clear(&mut self.effects);
        self.ringer.stop(&mut self.effects);
        self.questions.close_all();
    }
}
