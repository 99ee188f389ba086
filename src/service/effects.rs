//! Carries out what the conversation decided. Nothing here waits.

use chrono::Local;

use super::hub::{Hub, Input};
use crate::audio::sounds;
use crate::conversation::{Effect, Event};
use crate::frontend::Reply;
use crate::hearing::thread::Order;
use crate::timers::TimerId;
use crate::tools::Context;

impl Hub {
    pub(super) fn perform(&mut self, effect: Effect) {
        let (settings, inputs) = (self.snapshot.borrow().settings.clone(), self.inputs.clone());
        let report = move |input| drop(inputs.send(input));
        match effect {
            Effect::Run(turn, call) => {
                let (gate, context) = (self.gate.clone(), Context { now: Local::now(), settings });
                tokio::spawn(async move {
                    report(Input::Event(Event::Answered(turn, gate.run(&call, &context).await)))
                });
            }
            Effect::Reply(turn, command, outcome) => {
                self.turns.replied(Reply { turn, command, outcome })
            }
            Effect::Speak(speech, turn, text) => {
                turn.inspect(|&turn| self.turns.speaking(turn, speech));
                self.parts.speaker.say(speech, text);
            }
            Effect::Hush => self.parts.speaker.stop(),
            Effect::Listen(_) if self.check_hearing().is_err() => {
                report(Input::Event(Event::GaveUp))
            }
            Effect::Listen(window) => self.parts.hearing.send(Order::Listen(window)),
            Effect::Sleep => self.parts.hearing.send(Order::Sleep),
            Effect::Chime if settings.speaking.chime => self.parts.alert(&sounds::chime()),
            Effect::Chime => {}
            Effect::Ring => self.parts.alert(&sounds::ring()),
            Effect::Notify(timer) => {
                tracing::info!(timer_id = timer.id, "timer {} is ringing", timer.id);
                self.notifications.ringing(&timer, move || report(Input::Dismissed(timer.id)));
            }
            Effect::Withdraw(timer) => self.notifications.withdraw(timer),
            Effect::Missed(timer) => {
                tracing::warn!(timer_id = timer.id, "timer {} was missed", timer.id);
                self.notifications.missed(&timer, &settings);
            }
            Effect::Remove(timer) => self.remove_timer(timer),
        }
    }

    pub(super) fn remove_timer(&self, id: TimerId) {
        self.timers.forget(&[id]);
        let timers = self.timers.clone();
        tokio::spawn(async move {
            if let Err(error) = timers.cancel(vec![id]).await {
                tracing::warn!(timer_id = id, "timer {id} may ring again after a restart: {error}");
            }
        });
    }
}
