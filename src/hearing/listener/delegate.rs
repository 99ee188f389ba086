//! Has the engine that the user chose transcribe a turn, and Whisper stand in when that fails.

use std::time::Instant;

use super::{Listener, speech};
use crate::hearing::activity::Burst;
use crate::hearing::turn::{Draft, Origin, Turn};
use crate::hearing::{Event, bare};

impl Listener {
    /// Why the chosen engine is not being used, if it is not.
    pub fn trouble(&self) -> Option<String> {
        self.engine.as_ref()?.health.trouble()
    }

    /// Talk that only breaks in may not be meant for Jarvis, so it does not leave this machine.
    pub(super) fn is_delegated(&self, turn: &Turn) -> bool {
        let is_for_jarvis = turn.origin != Origin::Interruption || turn.called;
        is_for_jarvis && self.engine.as_ref().is_some_and(|engine| !engine.health.is_resting())
    }

    /// An engine that streams decodes while the user is still speaking.
    pub(super) fn keep_engine_up(&mut self, turn: &Turn, burst: Burst) {
        let words =
            self.engine.as_mut().and_then(|engine| engine.follow(speech(&self.ear, turn, burst)));
        if let Some(text) =
            words.map(|words| self.waker.name.strip(&words)).filter(|text| !text.is_empty())
        {
            self.emit(Event::Draft(text));
        }
    }

    pub(super) fn delegate(&mut self, turn: &mut Turn, burst: Burst) {
        let (began, length) = (Instant::now(), burst.end.saturating_sub(turn.start));
        self.aim(turn);
        self.ear.refine(turn.start);
        let speech = speech(&self.ear, turn, burst);
        turn.language = match self.tongue.may_change(length) {
            true => self.tongue.of(&*self.recogniser.analyse(speech), length),
            false => self.tongue.current,
        };
        let engine = self.engine.as_mut().expect("the turn is delegated");
        let heard = match engine.transcribe(speech, turn.language) {
            Ok(heard) => heard,
            Err(error) => return self.stand_in(turn, burst, format!("{error:#}")),
        };
        engine.health.note(None);
        let name = &self.waker.name;
        let text = match turn.opening {
            Some(_) => name.strip_misheard(&heard),
            None => name.strip(&heard),
        };
        if text.is_empty() && !bare(&heard).is_empty() {
            turn.opening.get_or_insert(heard);
        }
        let text = if bare(&text).is_empty() { String::new() } else { text };
        let (ending, took) = ((self.expectations.ending)(&text, turn.language), began.elapsed());
        let until = self.ear.now();
        self.revise(turn, Draft { text, path: vec![], ending, careful: true, until, took });
    }

    fn stand_in(&mut self, turn: &mut Turn, burst: Burst, reason: String) {
        self.recognise(turn, burst, true);
        // Some servers answer noise with silence, which is no failure.
        if let Some(engine) =
            self.engine.as_mut().filter(|_| turn.called || !turn.text().is_empty())
        {
            engine.health.note(Some(reason));
        }
    }
}
