//! Decides whether audio opens with a given word. Any word works, with no training.

use crate::audio::HEARING_RATE;
use crate::hearing::bare;
use crate::hearing::recogniser::{Analysis, Recogniser};

/// How far above its log-probability in silence a keyword must score. Measuring from silence lets
/// one margin serve both rare names and common words.
const MARGIN: f32 = 5.5;
/// Above this log-probability, nothing can have come before it.
const PLAIN: f32 = -3.0;
/// Above this, one word before it is a misheard greeting, as in "Paige Jarvis".
const GREETED: f32 = -5.5;
const MOST_WORDS_IN_A_CALL: usize = 3;
/// The share of its letters that a misheard keyword keeps, as "Travis" does of "Jarvis".
const ALIKE: f64 = 0.5;
/// What may come before a name in a call.
const GREETINGS: [&str; 12] =
    ["hey", "hi", "ok", "okay", "hello", "oh", "um", "uh", "so", "now", "and", "yo"];

pub enum Verdict {
    /// It opens a sentence, and ends these words.
    Call(String),
    /// It is in the middle of one, and so is said about someone rather than to them.
    Mention,
    Absent,
}

pub struct Keyword {
    /// The ways it may be said.
    phrases: Vec<String>,
    /// The log-probability that one of them must pass.
    floor: f32,
    /// Its letters alone, for finding it in text.
    pub spelling: String,
}

impl Keyword {
    /// A word, which may score lower by `leniency`.
    pub fn word(word: &str, leniency: f32, recogniser: &dyn Recogniser) -> Self {
        Self::new(word, &[""], leniency, recogniser)
    }

    /// A name, which is also heard after "Hey". It may score lower by `leniency`.
    pub fn name(name: &str, leniency: f32, recogniser: &dyn Recogniser) -> Self {
        let words: Vec<&str> = name.split_whitespace().collect();
        let name = match &words[..] {
            [first, rest @ ..] if bare(first) == "hey" && !rest.is_empty() => rest,
            all => all,
        };
        let capitalised: Vec<String> =
            name.iter().map(|word| crate::language::wording::capitalised(word)).collect();
        Self::new(&capitalised.join(" "), &["", "Hey ", "Hey, "], leniency, recogniser)
    }

    fn new(word: &str, openings: &[&str], leniency: f32, recogniser: &dyn Recogniser) -> Self {
        let floor = recogniser.analyse(&room_tone()).opens_with(word, f32::MIN) + MARGIN - leniency;
        Self {
            phrases: openings.iter().map(|opening| format!("{opening}{word}")).collect(),
            floor,
            spelling: bare(word),
        }
    }

    /// The form of the keyword that the audio opens with, if any.
    pub fn opening(&self, audio: &mut dyn Analysis) -> Option<String> {
        self.best_form(audio, self.floor).map(|(phrase, _)| phrase)
    }

    /// Whether the keyword opens a sentence in the audio. It may score lower by `leniency`.
    pub fn judge(&self, audio: &mut dyn Analysis, leniency: f32) -> Verdict {
        let form = self.best_form(audio, self.floor - leniency);
        let call_above = |bar: f32| match &form {
            Some((phrase, score)) if *score > bar => Verdict::Call(phrase.clone()),
            _ => Verdict::Absent,
        };
        if let plain @ Verdict::Call(_) = call_above(PLAIN) {
            return plain;
        }
        let text = audio.transcribe("", &[]).text;
        match self.find(&text) {
            Some((words, true)) => Verdict::Call(words),
            Some((words, false)) => match call_above(GREETED) {
                Verdict::Call(phrase) if words.split(' ').count() == phrase.split(' ').count() => {
                    Verdict::Call(phrase)
                }
                _ => Verdict::Mention,
            },
            // Whisper heard a whole sentence without it, so the first stage's word is not enough.
            None if text.split_whitespace().count() > MOST_WORDS_IN_A_CALL => {
                call_above(self.floor)
            }
            None => call_above(f32::MIN),
        }
    }

    fn best_form(&self, audio: &mut dyn Analysis, floor: f32) -> Option<(String, f32)> {
        let scores =
            self.phrases.iter().map(|phrase| (phrase.clone(), audio.opens_with(phrase, floor)));
        scores.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, score)| *score > floor)
    }

    /// `text` up to the keyword, and whether that opens a sentence.
    fn find(&self, text: &str) -> Option<(String, bool)> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let runs =
            (0..words.len()).flat_map(|first| (first + 1..=words.len()).map(move |end| first..end));
        let run =
            runs.into_iter().find(|run| bare(&words[run.clone()].concat()) == self.spelling)?;
        let mut before =
            words[..run.start].iter().rev().take_while(|word| !word.ends_with(['.', '?', '!']));
        let called = words[..run.end]
            .join(" ")
            .trim_end_matches(|sign: char| !sign.is_alphanumeric())
            .into();
        Some((called, before.all(|word| GREETINGS.contains(&&*bare(word)))))
    }

    /// Whether a word of `text` begins with the keyword, as "stopped" does with "stop".
    pub fn is_in(&self, text: &str) -> bool {
        let words: Vec<String> = text.split([' ', '-']).map(bare).collect();
        (0..words.len()).any(|first| words[first..].concat().starts_with(&self.spelling))
    }

    /// The same for a `text` that is known to open with the keyword, however that was spelt.
    pub fn strip_misheard(&self, text: &str) -> String {
        let words: Vec<&str> = text.split_whitespace().collect();
        let greeted =
            usize::from(words.first().is_some_and(|word| GREETINGS.contains(&&*bare(word))));
        let likeness = |end: usize| {
            strsim::normalized_levenshtein(&bare(&words[greeted..end].concat()), &self.spelling)
        };
        let ends = (greeted + 1..=words.len().min(greeted + MOST_WORDS_IN_A_CALL))
            .map(|end| (end, likeness(end)));
        let best = ends
            .rev()
            .filter(|(_, likeness)| *likeness >= ALIKE)
            .max_by(|a, b| a.1.total_cmp(&b.1));
        self.strip(&words[best.map_or(0, |(end, _)| end)..].join(" "))
    }

    /// `text` without the keyword at its start or end, however often it was said there.
    pub fn strip(&self, text: &str) -> String {
        let words: Vec<&str> = text.split_whitespace().collect();
        let is_keyword = |run: &[&str]| {
            let greeted = run.len() > 1 && GREETINGS.contains(&bare(run[0]).as_str());
            bare(&run[usize::from(greeted)..].concat()) == self.spelling
        };
        let mut rest = &words[..];
        while let Some(count) = (1..=rest.len().min(5)).find(|&count| is_keyword(&rest[..count])) {
            rest = &rest[count..];
        }
        while let Some(count) =
            (1..=rest.len().min(5)).rfind(|&count| is_keyword(&rest[rest.len() - count..]))
        {
            rest = &rest[..rest.len() - count];
        }
        rest.join(" ").trim_end_matches(',').to_owned()
    }
}

/// A second of faint hiss, the same each time. No microphone gives true silence.
fn room_tone() -> Vec<f32> {
    let mut random = fastrand::Rng::with_seed(0);
    (0..HEARING_RATE).map(|_| (random.f32() - 0.5) * 0.0035).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyword_is_not_found_across_the_middle_of_other_words() {
        let stop = Keyword { phrases: vec![], floor: 0.0, spelling: "stop".into() };
        assert!(stop.is_in("The non-stop timer stopped.") && !stop.is_in("It is to Christopher."));
    }

    #[test]
    fn only_a_name_that_opens_a_sentence_is_a_call() {
        let name = Keyword { phrases: vec![], floor: 0.0, spelling: "jarvis".into() };
        assert_eq!(name.find("Fine. Okay, Jarvis, go"), Some(("Fine. Okay, Jarvis".into(), true)));
        assert_eq!(name.find("I asked Jarvis."), Some(("I asked Jarvis".into(), false)));
        assert_eq!(name.find("Travis"), None);
    }

    #[test]
    fn the_name_is_stripped_from_either_end_only() {
        let name = Keyword { phrases: vec![], floor: 0.0, spelling: "jarvis".into() };
        assert_eq!(name.strip("Hey, Jarvis. Jarvis, what time is it?"), "what time is it?");
        assert_eq!(name.strip("What time is it, Jarvis?"), "What time is it");
        assert_eq!(name.strip("Who is Jarvis named after?"), "Who is Jarvis named after?");
        assert_eq!(name.strip("Okay Jarvis"), "");
    }
}
