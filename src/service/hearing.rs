//! What the hub makes of each sound: a turn, its language, and whether another room is nearer.

use super::hub::{Hub, Input};
use crate::config::engines::Synthesiser;
use crate::config::language::Language;
use crate::conversation::{Channel, Event};
use crate::frontend::Part;
use crate::hearing::thread::{Order, Report};
use crate::hearing::{Busy, Event as Sound};
use crate::rooms::HERE;
use crate::{language, models, say};

impl Hub {
    pub(super) fn take_from_hearing(&mut self, report: Report) {
        match report {
            Report::Condition(condition) => self.set_condition(Part::Recogniser, condition),
            Report::StandingIn => {
                let notice = language::with(self.language, || say!("hearing-stands-in"));
                self.handle(Event::Say(notice, None));
            }
            Report::Called(power) => self.claim(power),
            Report::Event(event) => match &mut self.held {
                Some(held) if event != Sound::Resume => held.push(event),
                _ => self.hear(event),
            },
        }
    }

    /// Among several rooms, what is heard waits until it is known which is to answer.
    fn claim(&mut self, power: f32) {
        let (world, inputs) = (self.assistant.world.clone(), self.inputs.clone());
        if self.held.is_some() || !world.rooms.has_company() {
            return;
        }
        // Whoever calls while this room rings or speaks most likely means this one.
        let power = if self.conversation.busy() == Busy::No { power } else { 1.0 + power };
        self.held = Some(vec![]);
        tokio::spawn(async move {
            inputs
                .send(Input::Nearest(match world.rooms.hub() {
                    Some(hub) => hub.claim(power).await,
                    None => world.rooms.claim(HERE, power).await,
                }))
                .ok();
        });
    }

    pub(super) fn settle_claim(&mut self, is_nearest: bool) {
        match self.held.take().filter(|_| is_nearest) {
            Some(held) => held.into_iter().for_each(|event| self.hear(event)),
            None => self.parts.hearing.send(Order::Sleep),
        }
    }

    /// Has spoken replies follow the user into `language`, if there is a voice for it.
    pub(super) fn follow_language(&mut self, language: Language) {
        let settings = self.assistant.settings();
        let has_a_voice = || {
            // espeak-ng will do for the usual language, and for replies that only English has.
            [settings.hearing.languages[0], Language::ENGLISH].contains(&language)
                || settings.speaking.engine != Synthesiser::Piper
                || models::voice_for(&self.paths.models, language).is_some()
        };
        if language != self.language && has_a_voice() {
            self.language = language;
        }
    }

    fn hear(&mut self, event: Sound) {
        // Anything else was on its way when the microphone was muted.
        if self.snapshot.borrow().muted && event != Sound::Resume {
            return;
        }
        match event {
            Sound::Speech => {}
            Sound::Direction(degrees) => {
                self.snapshot.send_modify(|snapshot| snapshot.direction = Some(degrees))
            }
            Sound::Interrupting => self.parts.speaker.hold(true),
            Sound::Resume => self.parts.speaker.hold(false),
            Sound::Draft(text) => {
                self.agent.abandon();
                self.turns.draft(text);
            }
            Sound::Paused(text) => drop(tokio::spawn(self.agent.clone().anticipate(text))),
            Sound::Wake => {
                self.handle(Event::Woke);
                tokio::spawn(self.agent.clone().warm_up());
            }
            Sound::Waiting => self.handle(Event::Waiting),
            Sound::GaveUp => self.handle(Event::GaveUp),
            Sound::Stop => {
                tracing::info!("heard \"stop\"");
                self.handle(Event::Stop);
            }
            Sound::Heard(request) => {
                let mistaken = self.turns.last_spoken.take().filter(|_| request.amends);
                if request.amends {
                    self.handle(Event::Amended);
                }
                let turn = self.turns.begin_spoken(&request);
                self.sound =
                    self.assistant.settings().live.enabled.then_some((turn, request.sound));
                self.interpret(turn, Channel::Voice, request.text, request.language, mistaken);
            }
        }
    }
}
