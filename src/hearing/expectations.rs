//! Uses what the user is likely to say, to hear it better and to tell when it is over.

use super::Ending;
use super::recogniser::{Analysis, Hints, Transcript};
use super::wake::Keyword;
use crate::config::language::Language;

/// How much less likely, in log-probability, a command may be than the words first heard.
const BENEFIT_OF_THE_DOUBT: f32 = 4.0;
/// The same for a few words, which the recogniser bends towards whatever is commonest in English.
const BENEFIT_IF_BRIEF: f32 = 10.0;
/// How likely a command must be where no words were heard at all. In noise the best is about -10.
const CLEAR_ENOUGH: f32 = -5.5;
const MOST_WORDS_IF_BRIEF: usize = 4;
/// A longer sentence gives the recogniser context enough.
const MOST_WORDS_TO_DOUBT: usize = 12;

/// What hearing is told of the commands.
#[derive(Clone, Copy)]
pub struct Expectations {
    /// How finished a text looks.
    pub ending: fn(&str, Language) -> Ending,
    /// Whether a text is a command that does something.
    pub is_command: fn(&str, Language) -> bool,
    /// The same, if it may be misspelt.
    pub will_do: fn(&str, Language) -> bool,
    /// A few sentences with the commands' words in them.
    pub examples: fn(Language) -> &'static str,
    /// Every command of a few words, sorted.
    pub short_commands: fn(Language) -> &'static [Vec<&'static str>],
    /// A few commands with the user's own names in them, that are spelt somewhat like a text.
    pub alike: fn(&str) -> Vec<String>,
}

impl Expectations {
    /// The words of `first`, a transcript of what follows `opening`, without `name`.
    ///
    /// Short commands are often misheard, as "horse time". A command that fits the audio nearly
    /// as well is taken instead.
    pub(super) fn correct(
        &self,
        audio: &mut dyn Analysis,
        opening: &str,
        name: &Keyword,
        first: &Transcript,
        language: Language,
    ) -> String {
        let text = name.strip(&first.text);
        let words = text.split_whitespace().count();
        let only_the_name = words == 0 && !(opening.is_empty() && first.text.is_empty());
        if only_the_name
            || words > MOST_WORDS_TO_DOUBT
            || (self.is_command)(&text, language)
            || (self.ending)(&text, language) == Ending::Unfinished
        {
            return text;
        }
        if let Some(command) = self.with_a_known_name(audio, opening, &text) {
            return command;
        }
        let brief = words <= MOST_WORDS_IF_BRIEF;
        let hints = Hints {
            examples: (self.examples)(language),
            wanted: &|text| (self.will_do)(&name.strip(text), language),
            near: if brief { (self.short_commands)(language) } else { &[] },
        };
        let Some(second) = audio.transcribe_like(opening, &hints) else { return text };
        let better = name.strip(&second.text);
        let floor = match words {
            0 => CLEAR_ENOUGH,
            _ if brief && better.split_whitespace().count() <= MOST_WORDS_IF_BRIEF => {
                first.score - BENEFIT_IF_BRIEF
            }
            _ => first.score - BENEFIT_OF_THE_DOUBT,
        };
        if second.score > floor { better } else { text }
    }

    /// A name is as easily misheard as a short command, however long its sentence is.
    fn with_a_known_name(
        &self,
        audio: &mut dyn Analysis,
        opening: &str,
        text: &str,
    ) -> Option<String> {
        let commands = Some((self.alike)(text)).filter(|commands| !commands.is_empty())?;
        let mut score = |words: &str, floor| {
            audio.opens_with(
                format!("{opening} {}", words.trim_end_matches(['.', '?', '!'])).trim(),
                floor,
            )
        };
        let floor = score(text, f32::MIN) - BENEFIT_IF_BRIEF;
        let scored = commands.into_iter().map(|command| (score(&command, floor), command));
        let best = scored
            .filter(|(score, _)| *score > floor)
            .max_by(|one, other| one.0.total_cmp(&other.0));
        best.map(|(_, command)| command)
    }
}
