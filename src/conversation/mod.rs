//! The state machine: an event and the time go in, and effects come out. It has no I/O or clock.

mod context;
mod floor;
mod ringer;
mod stream;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::HashMap;
use std::time::Duration;

use chrono::{DateTime, Utc};

use self::context::{Context, Meaning};
use self::floor::Floor;
use self::ringer::Ringer;
pub use self::vocabulary::{Channel, Effect, Event, SpeechId, State, Ticket, TurnId};
use crate::commands::{Command, Reading};
use crate::hearing::{Busy, PATIENCE};
use crate::say;
use crate::tools::{Call, Outcome, Status};

/// What a turn is called if a model takes it.
pub const CHAT: &str = "assistant.chat";
const CONSENT: &str = "assistant.confirm";
/// Or a television could keep a model talking for ever.
const MOST_TURNS_UNCALLED: u32 = 8;

/// A turn whose calls are being run, one after another.
struct Running {
    channel: Channel,
    /// The first is under way. There are none if a model has the turn.
    calls: Vec<Call>,
    /// The name of the turn's first command, and what has come of its calls so far.
    name: String,
    outcomes: Vec<Outcome>,
}

/// Everything that Jarvis is in the middle of.
#[derive(Default)]
pub struct Conversation {
    /// How long after a reply a request needs no wake word.
    pub follow_up: Duration,
    /// The channels whose other requests a model takes.
    pub chatting: Vec<Channel>,
    /// How many spoken turns there have been since the user last called.
    uncalled: u32,
    floor: Floor,
    ringer: Ringer,
    context: Context,
    running: HashMap<TurnId, Running>,
    /// The last reply on each channel. The floor knows what was last spoken.
    last_replies: HashMap<Channel, String>,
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
            Event::GaveUp => {
                self.floor.user_left();
                // Or the next request would be typed.
                if self.context.is_dictating() {
                    self.context.forget(Channel::Voice);
                }
            }
            Event::Amended => {
                self.floor.give_to_user(effects);
                effects.extend(self.context.forget(Channel::Voice).map(Effect::Deny));
            }
            Event::Request(turn, channel, reading) => self.request(turn, channel, reading),
            Event::Words(turn, piece) => self.floor.add_to_stream(turn, piece, None, effects),
            Event::Sound(turn, sound, words) => {
                self.floor.add_to_stream(turn, words, Some(sound), effects)
            }
            Event::Answered(turn, outcome) => self.answered(turn, outcome),
            Event::Spoke(speech) => self.floor.spoke(speech, effects),
            Event::Say(text, ticket) => self.floor.announce(text, ticket),
            Event::Listen => {
                self.floor.give_to_user(effects);
                effects.extend([Effect::Listen(PATIENCE), Effect::Chime]);
            }
            Event::Stop => self.stop(),
            Event::Timers(timers) => self.ringer.set_timers(timers, effects),
            Event::Tick => {}
        }

        self.withdraw_what_was_cut_off();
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

    /// What that means for hearing.
    pub fn busy(&self) -> Busy {
        match self.state() {
            _ if self.floor.is_answering() => Busy::Answering,
            State::Speaking => Busy::Announcing,
            State::Ringing => Busy::Ringing,
            _ => Busy::No,
        }
    }

    /// Whether the next words are to be typed.
    pub fn is_dictating(&self) -> bool {
        self.context.is_dictating()
    }

    /// How many texts are waiting to be said.
    pub fn announcements(&self) -> usize {
        self.floor.announcements()
    }

    fn withdraw_what_was_cut_off(&mut self) {
        let cuts_off = |effect: &Effect| matches!(effect, Effect::Interrupted(..) | Effect::Hush);
        if self.effects.iter().any(cuts_off) {
            self.context.withdraw_confirmation(Channel::Voice);
        }
    }

    fn request(&mut self, turn: TurnId, channel: Channel, reading: Reading) {
        let undisturbed = self.floor.was_called_in_silence() && !self.ringer.is_ringing();
        if channel == Channel::Voice {
            self.floor.give_to_tool(turn, &mut self.effects);
            self.withdraw_what_was_cut_off();
            self.uncalled =
                if self.floor.held_by(turn) == Some(true) { 0 } else { self.uncalled + 1 };
        }
        let commands = match self.context.understand(channel, &reading, self.now) {
            Meaning::Commands(commands) => commands,
            Meaning::Consent(id, true) => return self.chat(turn, channel, reading.text, Some(id)),
            Meaning::Consent(id, false) => {
                self.effects.push(Effect::Deny(id));
                return self.reply(
                    turn,
                    channel,
                    Some(CONSENT.into()),
                    Status::Done.saying(say!("denied")),
                );
            }
        };
        let name = commands.first().map(|command| command.name().to_owned());
        let outcome = match commands.first() {
            None if self.has_a_model(channel) => {
                return self.chat(turn, channel, reading.text, None);
            }
            None => crate::commands::without_a_model(&reading),
            Some(Command::Stop) => {
                self.stop();
                // With nothing of Jarvis's to stop, it is the music that is meant.
                self.effects.extend(
                    (undisturbed && channel == Channel::Voice).then_some(Effect::PauseMedia),
                );
                Status::Done.saying(say!("stopped"))
            }
            Some(Command::Dismiss) => {
                // "Thank you" to a ringing timer means that it was heard.
                self.ringer.stop(&mut self.effects);
                if channel == Channel::Voice {
                    self.floor.release(&mut self.effects);
                }
                Status::Done.saying(say!("dismissed"))
            }
            Some(Command::Repeat) => {
                let last = match channel {
                    Channel::Voice => self.floor.last_said.as_ref(),
                    _ => self.last_replies.get(&channel),
                };
                Status::Done.saying(last.cloned().unwrap_or_else(|| say!("nothing-to-repeat")))
            }
            Some(Command::Call(first)) => {
                self.effects.push(Effect::Run(turn, channel, first.clone()));
                let (name, calls) =
                    (first.tool.clone(), commands.into_iter().filter_map(Command::into_call));
                self.running.insert(
                    turn,
                    Running { channel, calls: calls.collect(), name, outcomes: vec![] },
                );
                return;
            }
        };
        self.reply(turn, channel, name, outcome);
    }

    fn has_a_model(&self, channel: Channel) -> bool {
        self.chatting.contains(&if let Channel::Remote(_) = channel {
            Channel::Typed
        } else {
            channel
        })
    }

    fn chat(&mut self, turn: TurnId, channel: Channel, text: String, confirmation: Option<u64>) {
        let name = if confirmation.is_some() { CONSENT } else { CHAT }.into();
        self.floor.open_stream(turn);
        self.running.insert(turn, Running { channel, calls: vec![], name, outcomes: vec![] });
        self.effects.push(Effect::Chat(turn, channel, text, confirmation));
    }

    fn answered(&mut self, turn: TurnId, outcome: Outcome) {
        let Some(mut running) = self.running.remove(&turn) else { return };
        let (call, channel) =
            ((!running.calls.is_empty()).then(|| running.calls.remove(0)), running.channel);
        running.outcomes.push(outcome.clone());
        match running.calls.first().filter(|_| !matches!(outcome.status, Status::Ask(_))) {
            Some(next) => {
                self.effects.push(Effect::Run(turn, channel, next.clone()));
                self.running.insert(turn, running);
            }
            None => {
                if channel != Channel::Voice || self.floor.held_by(turn).is_some() {
                    self.context.keep(channel, call, outcome, running.calls, self.now);
                }
                self.reply(turn, channel, Some(running.name), Outcome::together(running.outcomes));
            }
        }
    }

    /// Ends a turn. Its reply is spoken only if it still has the floor.
    fn reply(&mut self, turn: TurnId, channel: Channel, command: Option<String>, outcome: Outcome) {
        self.last_replies.insert(channel, outcome.reply.clone());
        if let Some(called) = self.floor.held_by(turn) {
            let then_listen = match outcome.status {
                _ if self.uncalled >= MOST_TURNS_UNCALLED && command.as_deref() == Some(CHAT) => {
                    Duration::ZERO
                }
                Status::Ask(_) => self.follow_up.max(PATIENCE),
                // It was probably not meant for Jarvis.
                _ if command.is_none() && !called => Duration::ZERO,
                _ if outcome.reply.ends_with('?') => self.follow_up.max(PATIENCE),
                _ if self.floor.announcements() > 0 => Duration::ZERO,
                _ => self.follow_up,
            };
            self.floor.reply(turn, outcome.reply.clone(), then_listen, &mut self.effects);
        }
        self.effects.push(Effect::Reply(turn, command, outcome));
    }

    fn stop(&mut self) {
        self.floor.clear(&mut self.effects);
        self.ringer.stop(&mut self.effects);
        self.context.close_questions();
    }
}
