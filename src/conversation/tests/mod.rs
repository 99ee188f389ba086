//! Scenes played on a simulated clock.

mod chat;
mod ringing;
mod turns;

use std::time::Duration;

use chrono::{DateTime, TimeDelta, Utc};

use super::*;

struct Scene {
    conversation: Conversation,
    now: DateTime<Utc>,
    turns: TurnId,
}

fn read(text: &str) -> Reading {
    crate::commands::Interpreter::default().read(text)
}

fn at(seconds: i64) -> DateTime<Utc> {
    DateTime::from_timestamp(1_800_000_000 + seconds, 0).unwrap()
}

impl Scene {
    fn new() -> Self {
        Self {
            conversation: Conversation { follow_up: Duration::from_secs(5), ..Default::default() },
            now: at(0),
            turns: 0,
        }
    }

    fn on(&mut self, event: Event) -> Vec<Effect> {
        self.conversation.handle(event, self.now)
    }

    fn request(&mut self, channel: Channel, text: &str) -> Vec<Effect> {
        self.turns += 1;
        self.on(Event::Request(self.turns, channel, read(text)))
    }

    fn call(&mut self, text: &str) -> Vec<Effect> {
        self.on(Event::Woke);
        self.request(Channel::Voice, text)
    }

    fn answer(&mut self, status: Status) -> Vec<Effect> {
        self.on(Event::Answered(self.turns, status.saying("Reply.")))
    }

    /// Lets time pass, with speech that takes none. Returns each effect and its time in seconds.
    fn wait(&mut self, seconds: i64) -> Vec<(f32, Effect)> {
        let (end, mut log) = (self.now + TimeDelta::seconds(seconds), vec![]);
        while let Some(tick) = self.conversation.next_tick().filter(|&tick| tick <= end) {
            self.now = tick;
            let mut effects = self.on(Event::Tick);
            while let Some(&Effect::Speak(speech, ..)) = effects.last() {
                log.extend(
                    effects.into_iter().map(|effect| ((tick - at(0)).as_seconds_f32(), effect)),
                );
                effects = self.on(Event::Spoke(speech));
            }
            log.extend(effects.into_iter().map(|effect| ((tick - at(0)).as_seconds_f32(), effect)));
        }
        self.now = end;
        log
    }

    fn state(&self) -> State {
        self.conversation.state()
    }
}

fn spoken(effects: &[Effect]) -> Option<&str> {
    effects.iter().find_map(|effect| {
        if let Effect::Speak(_, _, text) = effect { Some(text.as_str()) } else { None }
    })
}
