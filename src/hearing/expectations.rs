//! Uses what the user is likely to say, to hear it better and to tell when it is over.

use super::Ending;
use super::keyword::Keyword;
use super::recogniser::Analysis;

/// How much less likely, in log-probability, a command may be than the words first heard.
const BENEFIT_OF_THE_DOUBT: f32 = 4.0;
/// A longer sentence gives the recogniser context enough.
const MOST_WORDS_TO_DOUBT: usize = 12;

/// What hearing is told of the commands.
#[derive(Clone, Copy)]
pub struct Expectations {
    /// How finished a text looks.
    pub ending: fn(&str) -> Ending,
    /// Whether a text is a command.
    pub is_command: fn(&str) -> bool,
    /// A few sentences with the commands' words in them.
    pub examples: &'static str,
}

impl Expectations {
    /// The words after `opening`, without `name`.
    ///
    /// Short commands are often misheard, as "pause time". If the user has `paused`, a command
    /// that fits the audio nearly as well is taken instead.
    pub(super) fn read(
        &self,
        audio: &mut dyn Analysis,
        opening: &str,
        name: &Keyword,
        paused: bool,
    ) -> String {
        let first = audio.transcribe(opening);
        let text = name.strip(&first.text);
        let short = (1..=MOST_WORDS_TO_DOUBT).contains(&text.split_whitespace().count());
        if !paused
            || !short
            || (self.is_command)(&text)
            || (self.ending)(&text) == Ending::Unfinished
        {
            return text;
        }
        let second = audio
            .transcribe_like(opening, self.examples, &|text| (self.is_command)(&name.strip(text)));
        second
            .filter(|second| second.score > first.score - BENEFIT_OF_THE_DOUBT)
            .map_or(text, |second| name.strip(&second.text))
    }
}
