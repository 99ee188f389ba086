//! What the conversation is told, and what it asks for.

use std::sync::Arc;
use std::time::Duration;

use crate::commands::Reading;
use crate::store::Id;
use crate::timers::Timer;
use crate::tools::{Call, Outcome};

/// The number of a request and its reply.
pub type TurnId = u64;
/// The number of one text being spoken.
pub type SpeechId = u64;
/// The number of an announcement whose sender wants to know what became of it.
pub type Ticket = u64;

/// How a request came, which is how its reply goes back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// Through the microphone. The reply is spoken.
    Voice,
    /// Over D-Bus. The reply is only returned.
    Typed,
    /// From the paired device with this number, which has a conversation of its own.
    Remote(Id),
    /// From a routine, which decides what to do with the reply.
    Routine,
}

/// Something that happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// The wake word was heard.
    Woke,
    /// Nothing followed the wake word yet.
    Waiting,
    /// Hearing went back to sleep with no request, or can no longer hear.
    GaveUp,
    /// The last spoken request was not over after all, and is about to come again in full.
    Amended,
    /// A whole request came.
    Request(TurnId, Channel, Reading),
    /// A model has this much more of a turn's answer.
    Words(TurnId, String),
    /// A model that has its own voice has this much more sound, and this much more transcript.
    Sound(TurnId, Arc<[f32]>, String),
    /// A turn's call, or its model's answer, ended.
    Answered(TurnId, Outcome),
    /// A speech ended, one way or another.
    Spoke(SpeechId),
    /// A program wants this said.
    Say(String, Option<Ticket>),
    /// Push-to-talk was pressed.
    Listen,
    /// The user wants silence.
    Stop,
    /// These are now the timers.
    Timers(Vec<Timer>),
    /// The time of [`super::Conversation::next_tick`] has come.
    Tick,
}

/// Something to be done.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Pass this call to the gate, and come back with [`Event::Answered`].
    Run(TurnId, Channel, Call),
    /// Have a model answer these words, after confirming the call with this number, if there is one.
    /// Come back with all of the reply as [`Event::Words`], and then with [`Event::Answered`].
    Chat(TurnId, Channel, String, Option<u64>),
    /// Drop the call with this number, which was waiting for a person.
    Deny(u64),
    /// The user cut a model's answer off after this much of it.
    Interrupted(TurnId, String),
    /// The turn is over, with this outcome. The command is absent if none was understood.
    Reply(TurnId, Option<String>, Outcome),
    /// Say this after whatever is being said, for a turn or as an announcement, and come back with [`Event::Spoke`].
    Speak(SpeechId, Option<TurnId>, String),
    /// The same for sound that is already made, with the last words of its answer so far.
    Play(SpeechId, Option<TurnId>, Arc<[f32]>, String),
    /// This announcement has begun or, if false, has been dropped.
    Announced(Ticket, bool),
    /// Pause whatever is playing, and say nothing of it.
    PauseMedia,
    /// Cut the speech off.
    Hush,
    /// Take a request that begins within this time, with no wake word.
    Listen(Duration),
    /// Drop any request in progress, and wait for the wake word.
    Sleep,
    /// Play the listening chime.
    Chime,
    /// Play one round of the ring.
    Ring,
    /// Show that this timer is ringing.
    Notify(Timer),
    /// Take a timer's notification down.
    Withdraw(Id),
    /// Show that this timer ended with nobody there to hear it.
    Missed(Timer),
    /// Delete this timer, which has done its work.
    Remove(Id),
    /// Go on to this part of a pomodoro.
    Continue(Timer),
}

/// What Jarvis is doing, as users see it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum State {
    /// Waiting for the wake word.
    #[default]
    Idle,
    /// Taking a request.
    Listening,
    /// Working on a spoken request.
    Thinking,
    /// Talking.
    Speaking,
    /// A timer or an alarm is ringing.
    Ringing,
}

impl State {
    /// The word for it on D-Bus.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Listening => "listening",
            Self::Thinking => "thinking",
            Self::Speaking => "speaking",
            Self::Ringing => "ringing",
        }
    }
}

impl Channel {
    /// The number of its paired device, if it has one.
    pub fn device(self) -> Option<Id> {
        if let Self::Remote(device) = self { Some(device) } else { None }
    }

    /// The word for it on D-Bus and in the journal.
    pub fn name(self) -> &'static str {
        match self {
            Self::Voice => "voice",
            Self::Typed => "typed",
            Self::Remote(_) => "remote",
            Self::Routine => "routine",
        }
    }
}
