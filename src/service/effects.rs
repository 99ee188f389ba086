//! Carries out what the conversation decided. Nothing here waits.

use std::sync::atomic::Ordering::SeqCst;

use serde_json::json;

use super::hub::{Hub, Input};
use super::memory::history::forgets;
use super::notifications::{Pressed, Subject};
use super::scheduler::report_missed;
use crate::agent;
use crate::audio::sounds;
use crate::config::language::Language;
use crate::conversation::{CHAT, Channel, Effect, Event};
use crate::frontend::Reply;
use crate::hearing::thread::Order;
use crate::language;
use crate::say;
use crate::speaking::thread::Speech;
use crate::timers::Timer;
use crate::tools::{Call, Caller, Context};

impl Hub {
    /// Speech is in the language of `voice`, or else in that of the voice in the settings.
    pub(super) fn perform(&mut self, effect: Effect, voice: Option<Language>) {
        let (assistant, inputs) = (self.assistant.clone(), self.inputs.clone());
        let (settings, timers) = (assistant.settings(), &self.assistant.world.timers);
        let report = move |input| drop(inputs.send(input));
        match effect {
            Effect::Run(turn, channel, call) => {
                let context = match channel {
                    Channel::Routine => {
                        Context { caller: Caller::Routine, unprompted: true, ..assistant.context() }
                    }
                    _ => {
                        let (_, text) =
                            self.turns.request(turn).unwrap_or((channel, String::new()));
                        assistant.context().of_request(&text, channel == Channel::Voice)
                    }
                };
                let context = Context { turn: Some(turn), ..context };
                if let Some(hub) =
                    assistant.world.rooms.hub().filter(|_| channel != Channel::Routine)
                {
                    hub.acted_last.store(false, SeqCst);
                }
                tokio::spawn(language::during(self.turns.language(turn), async move {
                    let outcome = assistant.gate.run_for(channel.device(), &call, &context).await;
                    report(Input::Event(Event::Answered(turn, outcome)))
                }));
            }
            Effect::Chat(turn, channel, text, confirmation) => {
                self.chat(turn, channel, text, confirmation)
            }
            Effect::Deny(id) => drop(assistant.gate.deny(id, &assistant.context())),
            Effect::Interrupted(turn, said) => {
                assistant.world.rooms.hub().inspect(|hub| hub.was_cut_off.store(true, SeqCst));
                self.chats.remove(&turn);
                tokio::spawn(self.agent.clone().cut(turn, said));
            }
            Effect::PauseMedia => {
                tokio::spawn(
                    async move { assistant.call(&Call::new("media.pause", json!({}))).await },
                );
            }
            Effect::Announced(ticket, begun) => {
                self.tickets.0.remove(&ticket).map(|waiting| waiting.send(Ok(begun)));
            }
            Effect::Reply(turn, command, outcome) => {
                let by_itself = self.chats.remove(&turn).is_none()
                    && command.as_deref().is_some_and(|name| name != CHAT && !forgets(name));
                if let Some((channel, text)) = self
                    .turns
                    .request(turn)
                    .filter(|_| by_itself && (!settings.models.is_empty() || settings.live.enabled))
                {
                    let request = agent::Request { turn, channel, text, confirmed: None };
                    tokio::spawn(self.agent.clone().overhear(request, outcome.clone()));
                }
                self.turns.replied(Reply { turn, command, outcome })
            }
            Effect::Speak(speech, turn, text) => {
                turn.inspect(|&turn| self.turns.speaking(turn, speech));
                self.parts.speaker.say(speech, Speech::Text(text, voice));
            }
            Effect::Play(speech, turn, sound, words) => {
                turn.inspect(|&turn| self.turns.speaking(turn, speech));
                self.parts.speaker.say(speech, Speech::Sound(sound, words));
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
            Effect::Notify(timer) => self.notify(&timer),
            Effect::Withdraw(timer) => self.notifications.withdraw(Subject::Ringing(timer)),
            Effect::Missed(timer) => {
                tracing::warn!(timer_id = timer.id, "timer {} was missed", timer.id);
                let missed = Vec::from_iter(timer.due().map(|due| (timer.label(), due)));
                tokio::spawn(async move { report_missed(&assistant, missed).await });
            }
            Effect::Remove(timer) => drop(timers.force(vec![(timer, None)])),
            Effect::Continue(timer) => drop(timers.force(vec![(timer.id, Some(timer))])),
        }
    }

    fn notify(&self, timer: &Timer) {
        let (assistant, id) = (self.assistant.clone(), timer.id);
        tracing::info!(timer_id = id, "timer {id} is ringing");
        let summary =
            if timer.is_alarm() { timer.label() } else { say!("is-done", label = timer.label()) };
        let pressed = move |button| match button {
            Pressed::Done | Pressed::Confirm => {
                drop(assistant.world.timers.force(vec![(id, None)]))
            }
            Pressed::Snooze => {
                tokio::spawn(async move {
                    assistant.call(&Call::new("alarm.snooze", json!({"id": id}))).await
                });
            }
        };
        self.notifications.ask(Subject::Ringing(id), &summary, "", pressed);
    }
}
