//! Moves between asleep, awake and taking a request, one frame of audio at a time.

mod delegate;

use std::path::Path;
use std::time::{Duration, Instant};

use super::activity::{Burst, LEAD_IN, PAUSE};
use super::barge::{Barge, Busy};
use super::ear::Ear;
use super::recogniser::Recogniser;
use super::tape::{self, FRAME, Samples, millis};
use super::tongue::Tongue;
use super::turn::{Draft, Origin, Step, Turn};
use super::wake::{self, Call, STOP, Waker};
use super::whisper::Whisper;
use super::{Ending, Event, Expectations, Request};
use crate::config::hearing::{HearingSettings, Microphone};
use crate::engines::recognisers::Engine;

/// How long a request may take to begin after the wake word alone.
pub const PATIENCE: Duration = Duration::from_secs(6);
/// More audio than this waiting means that recognition is not keeping up.
const BEHIND: Samples = millis(300);
/// Any later, and the beam would take the start of the turn for noise.
const AIM_BY: Samples = millis(1300);
/// How long the beam stays on the user once there is nothing more to hear or say.
const BEAM_LINGERS: Samples = millis(1000);

/// A shorter press is push-to-talk.
const TAP: Samples = millis(400);
/// The last word may still be on its way through the sound card.
const AFTER_THE_KEY: Samples = millis(260);
const LONGEST_HOLD: Duration = Duration::from_secs(30);

/// The hold-to-talk key.
#[derive(Clone, Copy, PartialEq)]
enum Key {
    Unused,
    Down(Samples),
    Released,
}

/// Everything between the microphone's samples and a request's words.
pub struct Listener {
    recogniser: Box<dyn Recogniser>,
    /// What transcribes requests instead, if the user has chosen something.
    engine: Option<Engine>,
    tongue: Tongue,
    /// The power of the loudest syllable of the last wake word.
    pub call_power: f32,
    expectations: Expectations,
    usual_pause: Samples,
    always_awake: bool,
    dictating: bool,
    key: Key,
    /// The samples in one instant: what was played, and each channel.
    width: usize,
    /// What has come in, but is less than a frame.
    pending: Vec<f32>,

    ear: Ear,
    waker: Waker,
    barge: Barge,
    in_utterance: bool,
    /// Until when speech begins a turn with no wake word.
    awake_until: Option<Samples>,
    last_engaged: Samples,
    /// Whether the beam was locked on so little of a turn that it may have been only a noise.
    roughly_aimed: bool,
    turn: Option<Turn>,
    /// Whether the turn's draft has been given out as [`Event::Paused`].
    told_of_pause: bool,
    events: Vec<(Duration, Event)>,
}

impl Listener {
    /// Loads Whisper from among the `models`, and any other engine that the settings name.
    pub fn load(
        models: &Path,
        settings: &HearingSettings,
        expectations: Expectations,
    ) -> anyhow::Result<Self> {
        let listener =
            Self::new(Box::new(Whisper::load(models, settings.model)?), settings, expectations);
        Ok(Self { engine: Engine::chosen(models, settings), ..listener })
    }

    /// Starts asleep, with one channel.
    pub fn new(
        recogniser: Box<dyn Recogniser>,
        settings: &HearingSettings,
        expectations: Expectations,
    ) -> Self {
        let mut barge = Barge::default();
        barge.allowed = settings.barge_in;
        Self {
            waker: Waker::new(settings, &*recogniser),
            usual_pause: tape::samples(Duration::from_secs_f64(settings.pause_seconds)),
            recogniser,
            expectations,
            engine: None,
            tongue: Tongue::new(&settings.languages),
            call_power: 0.0,
            always_awake: false,
            dictating: false,
            key: Key::Unused,
            width: 2,
            pending: Vec::new(),
            ear: Ear::new(&[]),
            barge,
            in_utterance: false,
            awake_until: None,
            last_engaged: 0,
            roughly_aimed: false,
            turn: None,
            told_of_pause: false,
            events: Vec::new(),
        }
    }

    /// Starts again as if nothing had been heard, with an array of `microphones` if there are any.
    pub fn connect(&mut self, microphones: &[Microphone]) {
        self.sleep();
        self.waker.rewind();
        self.tongue.rewind();
        self.pending.clear();
        (self.ear, self.width, self.last_engaged) =
            (Ear::new(microphones), 1 + microphones.len().max(1), 0);
    }

    /// Takes interleaved frames at 16 kHz, each of what was played and then every channel.
    ///
    /// Returns each event with its time since the start.
    pub fn hear(&mut self, frames: &[f32]) -> Vec<(Duration, Event)> {
        let mut pending = std::mem::take(&mut self.pending);
        pending.extend(frames);
        let mut frames = pending.chunks_exact(FRAME as usize * self.width);
        while let Some(frame) = frames.next() {
            self.advance(frame, frames.len() as Samples * FRAME);
        }
        self.pending = frames.remainder().into();
        let early = self.barge.early.as_ref().map(|(turn, _)| turn);
        let needed = self.turn.as_ref().or(early).map(|turn| turn.start);
        self.ear.tape.erase_before(needed.unwrap_or(self.ear.now().saturating_sub(wake::REACH)));
        std::mem::take(&mut self.events)
    }

    /// Hears a whole recording of one channel, in which nothing was played, from a fresh state.
    pub fn hear_clip(&mut self, samples: &[f32]) -> Vec<Event> {
        self.connect(&[]);
        let frames: Vec<f32> = samples.iter().flat_map(|&sample| [0.0, sample]).collect();
        self.events.clear();
        let heard: Vec<_> =
            frames.chunks(FRAME as usize).flat_map(|block| self.hear(block)).collect();
        heard.into_iter().chain(self.hear_end()).map(|(_, event)| event).collect()
    }

    /// The same, with no drafts on the way, which is sooner.
    pub fn hear_at_once(&mut self, samples: &[f32]) -> Vec<Event> {
        self.connect(&[]);
        self.events.clear();
        let padded = samples.iter().copied().chain([0.0; 2 * BEHIND as usize]);
        let heard = self.hear(&padded.flat_map(|sample| [0.0, sample]).collect::<Vec<f32>>());
        heard.into_iter().chain(self.hear_end()).map(|(_, event)| event).collect()
    }

    /// Ends a recording: takes silence until what was being said is over.
    pub fn hear_end(&mut self) -> Vec<(Duration, Event)> {
        let (end, mut events) = (self.ear.now(), Vec::new());
        while self.in_utterance || self.turn.is_some() || self.ear.now() < end + LEAD_IN {
            events.extend(self.hear(&vec![0.0; FRAME as usize * self.width]));
        }
        events.into_iter().map(|(time, event)| (time.min(tape::duration(end)), event)).collect()
    }

    /// Keeps all that the recogniser is given from now on, and returns what was kept before.
    pub fn keep_audio(&mut self) -> Vec<f32> {
        self.ear.forget();
        self.ear.tape.archive.replace(Vec::new()).unwrap_or_default()
    }

    /// Forgets all that was said so far, and waits for the wake word.
    pub fn sleep(&mut self) {
        if self.turn.as_ref().is_some_and(|turn| turn.origin != Origin::Invited) {
            self.emit(Event::Resume);
        }
        // A `Wake` may have crossed with this order, and whoever gets it must not wait for ever.
        if self.awake_until.take().is_some() || self.turn.is_some() {
            self.emit(Event::GaveUp);
        }
        self.ear.forget();
        self.key = Key::Unused;
        (self.turn, self.barge.early, self.in_utterance) = (None, None, false);
    }

    /// Takes a request that begins within `window`, or has just broken in.
    pub fn listen(&mut self, window: Duration) {
        if self.turn.as_ref().is_none_or(|turn| turn.origin == Origin::Invited)
            && self.barge.early.is_none()
        {
            self.ear.forget();
            self.turn = None;
        }
        self.awake_until = Some(self.ear.now() + tape::samples(window));
    }

    /// While a key is held, no pause ends the turn. Letting go ends it, unless that was only a tap.
    pub fn hold(&mut self, down: bool) {
        let now = self.ear.now();
        self.key = match self.key {
            _ if down => Key::Down(now),
            Key::Down(since) if now - since >= TAP => {
                self.awake_until.iter_mut().for_each(|until| *until = now + AFTER_THE_KEY);
                Key::Released
            }
            _ => Key::Unused,
        };
        if down {
            self.listen(LONGEST_HOLD);
        } else if self.key == Key::Unused && self.awake_until.is_some() {
            self.awake_until = Some(now + tape::samples(PATIENCE));
        }
    }

    /// The pause that ends a turn whose words give no hint.
    fn ending_pause(&self) -> Samples {
        match self.key {
            Key::Down(_) => 5 * tape::samples(LONGEST_HOLD),
            Key::Released => AFTER_THE_KEY,
            Key::Unused => self.usual_pause,
        }
    }

    /// Sets whether all speech is a request, with no wake word.
    pub fn stay_awake(&mut self, always: bool) {
        self.always_awake = always;
    }

    /// Sets whether the words are typed. That cannot be taken back, so no turn then ends early.
    pub fn take_dictation(&mut self, on: bool) {
        self.dictating = on;
    }

    /// Takes what Jarvis has begun to do.
    pub fn set_busy(&mut self, busy: Busy) {
        self.barge.set_busy(busy);
    }

    /// Takes the sentence that the speaker has begun to play, which is empty when it falls silent.
    pub fn own_speech(&mut self, sentence: String) {
        self.waker.own_speech(&sentence, self.ear.now());
        self.barge.own_words = sentence;
    }

    fn emit(&mut self, event: Event) {
        self.events.push((tape::duration(self.ear.now()), event));
    }

    fn advance(&mut self, interleaved: &[f32], backlog: Samples) {
        let awake = self.always_awake || self.awake_until.is_some();
        let engaged =
            self.turn.is_some() || self.awake_until.is_some() || self.barge.busy == Busy::Answering;
        let sound = self.ear.hear(interleaved, !awake && !engaged);
        let now = self.ear.now();
        if engaged {
            self.last_engaged = now;
        } else if now - self.last_engaged > BEAM_LINGERS {
            self.ear.release();
        }

        // A machine that cannot keep up skips old audio rather than answer ever later.
        let searching = !awake && self.turn.is_none() && backlog <= wake::REACH;
        let (recogniser, stop_allowed) =
            (searching.then_some(&*self.recogniser), self.barge.busy != Busy::No);
        if let Some(call) =
            sound.and_then(|sound| self.waker.hear(&sound, &mut self.ear, recogniser, stop_allowed))
        {
            self.answer(call);
        }
        let burst = self.ear.person.burst;
        self.barge.early.take_if(|(_, until)| {
            now > *until
                && burst.is_none_or(|burst| burst.end + PAUSE < now || burst.start > *until)
        });
        if let Some(burst) = burst {
            if burst.end == now && self.turn.is_none() {
                self.begin(burst, awake);
            }
            self.in_utterance |= burst.end == now;
            self.follow_turn(burst, backlog > BEHIND);
        }
        if self.turn.is_none() {
            if burst.is_none_or(|burst| now - burst.end >= self.usual_pause) {
                self.end_utterance();
            }
            if self.awake_until.take_if(|until| *until <= now).is_some() {
                self.key = Key::Unused;
                self.emit(Event::GaveUp);
            }
        }
    }

    fn end_utterance(&mut self) {
        if std::mem::take(&mut self.in_utterance) {
            self.emit(Event::Speech);
        }
    }

    fn answer(&mut self, call: Call) {
        match call {
            Call::Name { start, opening, direction } => {
                self.call_power = self.ear.tape.loudest(start, self.ear.now());
                self.roughly_aimed = false;
                (self.turn, self.barge.early) =
                    (Some(Turn::new(start, Origin::Invited, Some(opening))), None);
                direction.into_iter().for_each(|degrees| self.emit(Event::Direction(degrees)));
                self.emit(Event::Wake);
            }
            Call::Claps => {
                self.call_power = self.ear.tape.loudest(0, self.ear.now());
                self.listen(PATIENCE);
                [Event::Wake, Event::Waiting].into_iter().for_each(|event| self.emit(event));
            }
            Call::Stop => self.emit(Event::Stop),
        }
    }

    /// Someone is speaking, and no turn is open.
    fn begin(&mut self, burst: Burst, awake: bool) {
        let start = burst.start.saturating_sub(LEAD_IN);
        if awake && self.barge.early.is_none() {
            self.turn = Some(Turn::new(start, Origin::Invited, None));
        } else if let Some(turn) = self.barge.break_in(burst, start, &self.ear.tape) {
            self.turn = Some(turn);
            self.emit(Event::Interrupting);
        }
    }

    fn follow_turn(&mut self, burst: Burst, behind: bool) {
        while let Some(mut turn) = self.turn.take() {
            let delegated = self.is_delegated(&turn);
            match turn.step(self.ear.now(), burst.end, self.ending_pause(), behind) {
                Step::Recognise { careful } if !delegated => {
                    self.recognise(&mut turn, burst, careful)
                }
                Step::Recognise { careful: true } => self.delegate(&mut turn, burst),
                Step::Finish => return self.finish(turn, burst),
                Step::Wait | Step::Recognise { .. } => {
                    if delegated {
                        self.keep_engine_up(&turn, burst);
                    }
                    if self.ear.now() - turn.start >= AIM_BY {
                        self.aim(&turn);
                    }
                    if turn.is_current(burst.end) && self.ear.now() - burst.end >= PAUSE {
                        self.pause(&mut turn, burst);
                    }
                    self.turn = Some(turn);
                    return;
                }
            }
            self.turn = Some(turn);
        }
    }

    /// The user has paused, and the draft has all that they said.
    fn pause(&mut self, turn: &mut Turn, burst: Burst) {
        if turn.text().is_empty() {
            // The name stood alone, and the request is heard better without it.
            if turn.opening.take().is_some() {
                turn.start = burst.end + PAUSE / 2;
                turn.draft.iter_mut().for_each(|draft| draft.careful = true);
            }
        } else if turn.origin == Origin::Invited
            && turn.draft.as_ref().is_some_and(|draft| draft.ending != Ending::Unfinished)
            && !std::mem::replace(&mut self.told_of_pause, true)
        {
            self.emit(Event::Paused(turn.text().into()));
        }
    }

    /// With no wake word to lock the beam on, the first words of the turn serve.
    fn aim(&mut self, turn: &Turn) {
        if (self.roughly_aimed || !self.ear.is_locked())
            && let Some(degrees) = self.ear.focus(turn.start).and_then(|focus| self.ear.lock(focus))
        {
            self.roughly_aimed = self.ear.now() - turn.start < AIM_BY;
            self.emit(Event::Direction(degrees));
        }
    }

    fn recognise(&mut self, turn: &mut Turn, burst: Burst, careful: bool) {
        let (began, now) = (Instant::now(), self.ear.now());
        self.aim(turn);
        self.ear.refine(turn.start);
        let name = &self.waker.name;
        let speech = speech(&self.ear, turn, burst);
        let mut audio = self.recogniser.analyse(speech);
        turn.opening = turn.opening.take().or_else(|| name.opening(&mut *audio));
        let language = self.tongue.of(&*audio, burst.end.saturating_sub(turn.start));
        audio.read_in(language);
        turn.language = language;
        let opening = turn.opening.as_deref().unwrap_or_default();
        let first = audio.transcribe(opening, turn.draft.as_ref().map_or(&[], |draft| &draft.path));
        let mut text = name.strip(&first.text);
        let (words, is_command) =
            (text.split_whitespace().count(), (self.expectations.is_command)(&text, language));
        let broke_in = turn.origin == Origin::Interruption && turn.opening.is_none();
        let is_unclear = words <= 2 && (!is_command || self.barge.is_echo(&text));
        if broke_in && is_unclear && self.waker.hears_stop(&mut *audio, burst.start) {
            text = STOP.into();
        } else if careful && !(broke_in && words <= 1) {
            // A cough could be bent into any command of one word.
            text = self.expectations.correct(&mut *audio, opening, name, &first, language);
        }
        drop(audio);
        let (ending, took) = ((self.expectations.ending)(&text, language), began.elapsed());
        self.revise(turn, Draft { text, path: first.path, ending, careful, until: now, took });
    }

    fn revise(&mut self, turn: &mut Turn, mut draft: Draft) {
        if self.dictating && draft.ending.is_early() {
            draft.ending = Ending::Unknown;
        }
        if turn.opening.is_some() && !std::mem::replace(&mut turn.called, true) {
            self.emit(Event::Wake);
        }
        if turn.revise(draft) && !turn.text().is_empty() {
            self.told_of_pause = false;
            self.emit(Event::Draft(turn.text().into()));
        }
    }

    fn finish(&mut self, turn: Turn, burst: Burst) {
        self.end_utterance();
        let is_request = self
            .barge
            .is_request(&turn, (self.expectations.is_command)(turn.text(), turn.language));
        let Some(draft) = turn.draft.as_ref().filter(|_| is_request) else {
            self.ear.forget();
            if turn.called && !matches!(turn.origin, Origin::Reopened(_)) {
                self.listen(PATIENCE);
                self.emit(Event::Waiting);
            }
            if turn.origin != Origin::Invited {
                self.emit(Event::Resume);
            }
            return;
        };
        (self.awake_until, self.key) = (None, Key::Unused);
        self.barge.user_level = self.ear.tape.loudest(turn.start, burst.end);
        self.tongue.current = turn.language;
        self.emit(Event::Heard(Request {
            text: draft.text.clone(),
            amends: matches!(turn.origin, Origin::Reopened(_)),
            pause: tape::duration(self.ear.now() - burst.end),
            recognition: draft.took,
            language: turn.language,
            sound: speech(&self.ear, &turn, burst).into(),
        }));
        if draft.ending.is_early() {
            (self.ear.person.burst, self.ear.anyone.burst) = (None, None);
            self.barge.early = Some((turn, burst.end + self.usual_pause * 3 / 2));
        } else {
            self.ear.forget();
        }
    }
}

/// The sound of a turn so far, whose last speech is `burst`.
fn speech<'a>(ear: &'a Ear, turn: &Turn, burst: Burst) -> &'a [f32] {
    ear.tape.between(turn.start, burst.end + 2 * PAUSE)
}
