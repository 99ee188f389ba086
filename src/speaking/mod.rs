//! Turns text into samples: sentences, their spoken forms, and the voice.

mod cache;
pub mod clauses;
mod espeak;
mod forms;
mod markup;
mod phonemes;
pub mod piper;
mod sentences;
pub mod thread;
mod vocoder;
pub mod voices;

use crate::config::language::Language;

/// The sentences of `text`, as they should be read aloud.
pub fn spoken(text: &str) -> Vec<String> {
    spoken_in(text, Language::ENGLISH)
}

/// The same, for a text in any language.
pub fn spoken_in(text: &str, language: Language) -> Vec<String> {
    markup::paragraphs(text)
        .iter()
        .flat_map(|paragraph| sentences::split(&forms::spell_out(paragraph, language)))
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[track_caller]
    fn reads(text: &str, expected: &[&str]) {
        assert_eq!(spoken(text), expected);
    }

    #[test]
    fn a_long_list_does_not_hold_up_the_words_before_it() {
        let list = "milk, rye bread, olive oil, tinned tomatoes, lentils, butter and jam.";
        reads(&format!("Your list has these: {list}"), &["Your list has these:", list]);
        reads("Your list has these: milk and jam.", &["Your list has these: milk and jam."]);
    }

    #[test]
    fn markup_and_emoji_are_not_read_out() {
        reads(
            "# Plan 🎉\n\n- **Boil** the `pasta`\n- See [the recipe](https://example.org/a)",
            &["Plan", "Boil the pasta", "See the recipe"],
        );
        reads("<p>Hello <b>there</b></p>", &["Hello there"]);
        reads("3. Drain\n4. Serve", &["3, Drain", "4, Serve"]);
        reads("👍🏽 --- ***", &[]);
    }

    #[test]
    fn an_address_is_read_as_its_site() {
        reads(
            "It is at https://www.example.org/a/b?c=1. Enjoy!",
            &["It is at example dot org.", "Enjoy!"],
        );
    }

    #[test]
    fn times_are_read_as_people_say_them() {
        reads("It's 4:05 PM.", &["It's 4 oh 5 pee em."]);
        reads("12:00 am, 9:00, 16:00 or 07:30", &["12 eigh em, 9 o'clock, 16 hundred or 7 30"]);
        reads(
            "Come at 4 p.m. Monday, not at 5 p.m. Bring tea.",
            &["Come at 4 pee em Monday, not at 5 pee em.", "Bring tea."],
        );
    }

    #[test]
    fn numbers_keep_their_meaning() {
        reads(
            "It is 72.5°F, or -3 °C at 1,200 m.",
            &["It is 72.5 degrees Fahrenheit, or -3 degrees Celsius at 1,200 m."],
        );
        reads(
            "$1, £3.50 or €2.5 million for 10-15 km",
            &["1 dollar, 3 pounds 50 or 2.5 million euros for 10 to 15 kilometres"],
        );
        reads("On 2027-01-02, as in 1984", &["On January 2nd 20 27, as in 19 84"]);
    }

    #[test]
    fn sentences_end_only_where_they_really_do() {
        reads(
            "Ask Dr. Lee, e.g. about J. R. Smith. Is she in? Yes.",
            &["Ask Doctor Lee, for example about J R Smith.", "Is she in?", "Yes."],
        );
        reads("你好。再见。", &["你好。", "再见。"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_word_is_lost_and_no_sentence_is_too_long(text in "([b-dж語]{1,300}[,.?]? ){1,9}") {
            let (said, letters) = (spoken(&text), |text: &str| text.replace(|c: char| !c.is_alphabetic(), ""));
            prop_assert_eq!(letters(&said.concat()), letters(&text));
            prop_assert!(said.iter().all(|sentence| sentence.chars().count() <= sentences::LONGEST));
        }

        #[test]
        fn any_text_gives_only_speakable_sentences(text in r"([0-9:$°.,\- ]|am|\PC|\n){0,60}") {
            prop_assert!(spoken(&text).iter().all(|sentence| sentence.contains(char::is_alphanumeric)));
        }
    }
}
