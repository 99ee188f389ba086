//! Decides whether audio opens with a given word. Any word works, with no training.

use super::bare;
use super::recogniser::{Analysis, Recogniser};
use crate::audio::HEARING_RATE;

/// How far above its log-probability in silence a keyword must score. Measuring from silence lets
/// one margin serve both rare names and common words.
const MARGIN: f32 = 5.5;
const GREETINGS: [&str; 4] = ["hey", "hi", "ok", "okay"];

pub struct Keyword {
    /// The ways it may be said.
    phrases: Vec<String>,
    /// The log-probability that one of them must pass.
    floor: f32,
    /// Its letters alone, for finding it in text.
    spelling: String,
}

impl Keyword {
    pub fn word(word: &str, recogniser: &dyn Recogniser) -> Self {
        Self::new(word, &[""], recogniser)
    }

    /// A name, which is also heard after "Hey".
    pub fn name(name: &str, recogniser: &dyn Recogniser) -> Self {
        let words: Vec<&str> = name.split_whitespace().collect();
        let name = match &words[..] {
            [first, rest @ ..] if bare(first) == "hey" && !rest.is_empty() => rest,
            all => all,
        };
        let capitalised: Vec<String> =
            name.iter().map(|word| crate::language::wording::capitalised(word)).collect();
        Self::new(&capitalised.join(" "), &["", "Hey ", "Hey, "], recogniser)
    }

    fn new(word: &str, openings: &[&str], recogniser: &dyn Recogniser) -> Self {
        let floor = recogniser.analyse(&room_tone()).opens_with(word, f32::MIN) + MARGIN;
        Self {
            phrases: openings.iter().map(|opening| format!("{opening}{word}")).collect(),
            floor,
            spelling: bare(word),
        }
    }

    /// The form of the keyword that the audio opens with, if any.
    pub fn opening(&self, audio: &mut dyn Analysis) -> Option<String> {
        let scores =
            self.phrases.iter().map(|phrase| (phrase, audio.opens_with(phrase, self.floor)));
        let (phrase, score) = scores.max_by(|a, b| a.1.total_cmp(&b.1))?;
        (score > self.floor).then(|| phrase.clone())
    }

    /// Whether a word of `text` begins with the keyword, as "stopped" does with "stop".
    pub fn is_in(&self, text: &str) -> bool {
        let words: Vec<String> = text.split([' ', '-']).map(bare).collect();
        (0..words.len()).any(|first| words[first..].concat().starts_with(&self.spelling))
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
    fn the_name_is_stripped_from_either_end_only() {
        let name = Keyword { phrases: vec![], floor: 0.0, spelling: "jarvis".into() };
        assert_eq!(name.strip("Hey, Jarvis. Jarvis, what time is it?"), "what time is it?");
        assert_eq!(name.strip("What time is it, Jarvis?"), "What time is it");
        assert_eq!(name.strip("Who is Jarvis named after?"), "Who is Jarvis named after?");
        assert_eq!(name.strip("Okay Jarvis"), "");
    }
}
