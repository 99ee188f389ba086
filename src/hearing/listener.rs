//! Moves between asleep, awake and taking a request, one frame of audio at a time.

use std::time::{Duration, Instant};

use super::activity::{Activity, Burst, FRAME, LEAD_IN, PAUSE};
use super::keyword::Keyword;
use super::own_voice::Mask;
use super::recogniser::Recogniser;
use super::spotter::{self, Spotter};
use super::tape::{self, Samples, Tape, millis};
use super::turn::{Draft, Step, Turn};
use super::{Ending, Event, Expectations, Request};
use crate::config::settings::HearingSettings;

/// How long a request may take to begin after the wake word alone.
pub const PATIENCE: Duration = Duration::from_secs(6);
/// More audio than this waiting means that recognition is not keeping up.
const BEHIND: Samples = millis(250);

/// Everything between the microphone's samples and a request's words.
pub struct Listener {
    recogniser: Box<dyn Recogniser>,
    expectations: Expectations,
    usual_pause: Samples,
    name: (Keyword, Mask),
    stop: (Keyword, Mask),
    stop_allowed: bool,
    always_awake: bool,

    tape: Tape,
    /// How much of the tape has been listened to.
    now: Samples,
    activity: Activity,
    spotter: Spotter,
    in_utterance: bool,
    /// Until when speech begins a turn with no wake word.
    awake_until: Option<Samples>,
    turn: Option<Turn>,
    events: Vec<(Duration, Event)>,
}

impl Listener {
    /// Starts asleep.
    pub fn new(
        recogniser: Box<dyn Recogniser>,
        settings: &HearingSettings,
        expectations: Expectations,
    ) -> Self {
        Self {
            name: (Keyword::name(&settings.wake_word, &*recogniser), Mask::default()),
            stop: (Keyword::word("Stop", &*recogniser), Mask::default()),
            usual_pause: tape::samples(Duration::from_secs_f64(settings.pause_seconds)),
            recogniser,
            expectations,
            stop_allowed: false,
            always_awake: false,
            tape: Tape::default(),
            now: 0,
            activity: Activity::new(),
            spotter: Spotter::default(),
            in_utterance: false,
            awake_until: None,
            turn: None,
            events: Vec::new(),
        }
    }

    /// Takes 16 kHz mono audio, and returns each event with its time since the start.
    pub fn hear(&mut self, samples: &[f32]) -> Vec<(Duration, Event)> {
        self.tape.record(samples);
        while self.now + FRAME <= self.tape.end() {
            self.now += FRAME;
            self.activity.hear(self.tape.between(self.now - FRAME, self.now), self.now);
            self.advance();
        }
        let needed =
            self.turn.as_ref().map_or(self.now.saturating_sub(spotter::REACH), |turn| turn.start);
        self.tape.erase_before(needed);
        std::mem::take(&mut self.events)
    }

    /// Ends a recording: takes silence until what was being said is over.
    pub fn hear_end(&mut self) -> Vec<(Duration, Event)> {
        let (end, mut events) = (tape::duration(self.tape.end()), Vec::new());
        while self.in_utterance || self.turn.is_some() {
            events.extend(self.hear(&[0.0; FRAME as usize]));
        }
        events.into_iter().map(|(time, event)| (time.min(end), event)).collect()
    }

    /// Starts again as if nothing had been heard.
    pub fn rewind(&mut self) {
        self.sleep();
        self.events.clear();
        (self.tape, self.now, self.activity, self.spotter) =
            (Tape::default(), 0, Activity::new(), Spotter::default());
    }

    /// Forgets all that was said so far, and waits for the wake word.
    pub fn sleep(&mut self) {
        // A `Wake` may have crossed with this order, and whoever gets it must not wait for ever.
        if self.awake_until.take().is_some() || self.turn.is_some() {
            self.emit(Event::GaveUp);
        }
        self.forget_speech();
        self.in_utterance = false;
    }

    /// Forgets all that was said so far, and takes a request that begins within `window`.
    pub fn listen(&mut self, window: Duration) {
        self.forget_speech();
        self.awake_until = Some(self.now + tape::samples(window));
    }

    /// Sets whether all speech is a request, with no wake word.
    pub fn stay_awake(&mut self, always: bool) {
        self.always_awake = always;
    }

    /// Sets whether "stop" is heard with no wake word.
    pub fn allow_stop(&mut self, allowed: bool) {
        self.stop_allowed = allowed;
    }

    /// Takes the sentence that the speaker has begun to play, which is empty when it falls silent.
    pub fn own_speech(&mut self, sentence: &str) {
        for (keyword, mask) in [&mut self.name, &mut self.stop] {
            mask.update(keyword.is_in(sentence), self.now);
        }
    }

    fn forget_speech(&mut self) {
        self.tape.erase_before(self.now);
        (self.turn, self.activity.burst) = (None, None);
    }

    fn emit(&mut self, event: Event) {
        self.events.push((tape::duration(self.now), event));
    }

    fn advance(&mut self) {
        if let Some(burst) = self.activity.burst {
            let speaking = burst.end == self.now;
            self.in_utterance |= speaking;
            match (&self.turn, self.always_awake || self.awake_until.is_some()) {
                (None, true) if speaking => {
                    self.turn = Some(Turn::new(burst.start.saturating_sub(LEAD_IN), None))
                }
                (None, false) => self.search(burst),
                _ => {}
            }
            self.follow_turn(burst);
            if self.turn.is_none() && self.now - burst.end >= self.usual_pause {
                self.end_utterance();
            }
        } else {
            self.end_utterance();
        }
        if self.turn.is_none() && self.awake_until.take_if(|until| *until <= self.now).is_some() {
            self.emit(Event::GaveUp);
        }
    }

    fn end_utterance(&mut self) {
        if std::mem::take(&mut self.in_utterance) {
            self.emit(Event::Speech);
        }
    }

    /// Looks for the wake word, and for "stop" while that is allowed.
    fn search(&mut self, burst: Burst) {
        // A machine that cannot keep up skips old audio rather than answer ever later.
        let stale = self.tape.end() - self.now > spotter::REACH;
        let Some(window) = self.spotter.window(burst, self.now).filter(|_| !stale) else { return };
        let mut audio = self.recogniser.analyse(self.tape.between(window.start, window.end));
        let mut find = |(keyword, mask): &(Keyword, Mask)| {
            if mask.covers(window.start + LEAD_IN) { None } else { keyword.opening(&mut *audio) }
        };
        let (opening, stop) = (find(&self.name), self.stop_allowed && find(&self.stop).is_some());
        drop(audio);
        if opening.is_some() {
            self.turn = Some(Turn::new(window.start, opening));
            self.emit(Event::Wake);
        } else if stop {
            self.emit(Event::Stop);
        }
    }

    fn follow_turn(&mut self, burst: Burst) {
        let behind = self.tape.end() - self.now > BEHIND;
        while let Some(mut turn) = self.turn.take() {
            match turn.step(self.now, burst.end, self.usual_pause, behind) {
                Step::Wait => {
                    self.turn = Some(turn);
                    return;
                }
                Step::Recognise => {
                    self.recognise(&mut turn, burst);
                    self.turn = Some(turn);
                }
                Step::Finish => self.finish(turn, burst),
            }
        }
    }

    fn recognise(&mut self, turn: &mut Turn, burst: Burst) {
        let (began, paused, (name, _)) =
            (Instant::now(), self.now - burst.end >= PAUSE, &self.name);
        let mut audio = self
            .recogniser
            .analyse(self.tape.between(turn.start, self.now.min(burst.end + 2 * PAUSE)));
        let opening = turn.opening.take().or_else(|| name.opening(&mut *audio));
        let text = self.expectations.read(
            &mut *audio,
            opening.as_deref().unwrap_or_default(),
            name,
            paused,
        );
        drop(audio);
        if opening.is_some() && !std::mem::replace(&mut turn.called, true) {
            self.emit(Event::Wake);
        }
        if opening.is_some() && paused && text.is_empty() {
            // The name stood alone, and the request is heard better without it.
            turn.start = burst.end + PAUSE / 2;
        } else {
            turn.opening = opening;
        }
        if !text.is_empty() && turn.draft.as_ref().is_none_or(|draft| draft.text != text) {
            self.emit(Event::Draft(text.clone()));
        }
        let ending = (self.expectations.ending)(&text);
        if paused && !text.is_empty() && ending != Ending::Unfinished {
            self.emit(Event::Paused(text.clone()));
        }
        turn.revise(Draft { ending, text, until: self.now, took: began.elapsed() });
    }

    fn finish(&mut self, turn: Turn, burst: Burst) {
        self.forget_speech();
        self.end_utterance();
        if let Some(draft) = turn.draft.filter(|draft| !draft.text.is_empty()) {
            self.awake_until = None;
            let pause = tape::duration(self.now - burst.end);
            self.emit(Event::Heard(Request { text: draft.text, pause, recognition: draft.took }));
        } else if turn.called {
            self.listen(PATIENCE);
            self.emit(Event::Waiting);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hearing::whisper::Whisper;
    use crate::speaking::piper::Voice;

    #[test]
    fn every_wake_is_closed_even_if_told_to_sleep() {
        let (models, settings) = (crate::test_models(), crate::config::Settings::default());
        let whisper = Box::new(Whisper::load(&models).unwrap());
        let mut listener =
            Listener::new(whisper, &settings.hearing, crate::commands::expectations());
        let speech = Voice::load(&models, &settings.speaking.voice)
            .unwrap()
            .steady()
            .dictate("Hey Jarvis, what day is it?")
            .unwrap();
        let mut events = Vec::new();
        for block in speech.chunks(256) {
            events.extend(listener.hear(block).into_iter().map(|(_, event)| event));
            if events == [Event::Wake] {
                listener.sleep();
            }
        }
        assert_eq!(events, [Event::Wake, Event::GaveUp]);
    }
}
