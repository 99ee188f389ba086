//! A home in memory, in which tests talk to the tools in sentences.

use std::sync::Arc;

use chrono::{DateTime, Local, TimeDelta, TimeZone, Utc};

use super::{Context, Gate, World, built_in};
use crate::commands::Interpreter;
use crate::conversation::{Channel, Conversation, Effect, Event};
use crate::store::Store;

pub struct Home {
    pub context: Context,
    pub store: Store,
    gate: Gate,
    conversation: Conversation,
}

impl Home {
    /// It is noon on Monday the 4th of January 2027.
    pub async fn new() -> Self {
        Self::open(
            Store::in_memory().unwrap(),
            Local.with_ymd_and_hms(2027, 1, 4, 12, 0, 0).unwrap(),
        )
        .await
    }

    async fn open(store: Store, now: DateTime<Local>) -> Self {
        let (world, _) = World::load(store.clone(), None).await.unwrap();
        let context = Context::new(now, Arc::default(), world);
        Self { context, store, gate: built_in(), conversation: Conversation::default() }
    }

    pub async fn restart(&mut self) {
        *self = Self::open(self.store.clone(), self.context.now).await;
    }

    pub fn wait(&mut self, seconds: i64) {
        self.context.now += TimeDelta::seconds(seconds);
    }

    /// The reply, after its status unless that is "done".
    pub async fn say(&mut self, text: &str) -> String {
        let now: DateTime<Utc> = self.context.now.into();
        let memory = Some(self.context.world.memory.clone());
        let interpreter = Interpreter { memory, ..Default::default() };
        let mut event = Event::Request(1, Channel::Typed, interpreter.read(text));
        loop {
            match self.conversation.handle(event, now).pop().unwrap() {
                Effect::Run(turn, _, call) => {
                    event = Event::Answered(turn, self.gate.run(&call, &self.context).await)
                }
                Effect::Reply(_, _, outcome) => {
                    let shown = format!("{}: {}", outcome.status.name(), outcome.reply);
                    return shown.trim_start_matches("done: ").into();
                }
                other => panic!("{other:?}"),
            }
        }
    }

    /// Holds each line of a script, "request -> reply", to be true.
    pub async fn play(&mut self, script: &str) {
        let mut wrong = Vec::new();
        for (request, expected) in script.lines().filter_map(|line| line.trim().split_once(" -> "))
        {
            let reply = self.say(request).await;
            if reply != expected {
                wrong.push(format!("{request} -> {reply}\n  and not: {expected}"));
            }
        }
        assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    }
}
