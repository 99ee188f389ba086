//! What is said to Jarvis, and what it says.

use jarvis::commands::{Interpreter, Phrases};
use jarvis::config::language::Language;
use jarvis::desktop::keys::Chord;
use jarvis::hearing::whisper::guards;
use jarvis::language::{self, Pattern, Reader, Sentence, passages, wording};
use jarvis::speaking::clauses::Clauses;
use jarvis::tasks::Order;

pub fn other_languages(text: &str) {
    for code in ["de", "es", "fr"] {
        let book = language::phrasebook(Language::of(code).unwrap()).unwrap();
        if let Some(english) = book.translate_loosely(text) {
            Interpreter::default().read(&english);
        }
    }
}

/// A user's pattern, and on the next line a sentence.
pub fn patterns(text: &str) {
    let (source, said) = text.split_once('\n').unwrap_or((text, "set a timer for five minutes"));
    let Ok(pattern) = Pattern::parse(source, &language::ENGLISH.rules) else { return };
    let phrase = serde_json::json!({"say": source, "tool": "note.add"});
    if let Ok(phrases) = Phrases::compile(&Vec::from_iter(serde_json::from_value(phrase))) {
        Interpreter { phrases: phrases.into(), ..Default::default() }.read(said);
    }
    let sentence = Sentence::new(said);
    if !sentence.words.is_empty() {
        sentence.written(sentence.all());
        let reader = Reader::new(&sentence);
        reader.matches(&pattern, 0..sentence.words.len().min(20));
    }
}

/// A length reads back as Jarvis words it.
pub fn numbers(text: &str) {
    for kind in ["number", "amount", "ordinal"] {
        assert!(language::read::<f64>(kind, text).is_none_or(f64::is_finite));
    }
    // Beyond this, a double does not hold every whole number.
    let exact = |seconds: &u64| *seconds < 1 << 50;
    if let Some(seconds) = language::read("seconds", text).filter(exact) {
        let worded = wording::duration(seconds);
        assert_eq!(language::read("seconds", &worded), Some(seconds), "{worded}");
    }
}

/// Each piece suits the voice, and cutting a text loses and invents nothing.
pub fn speech(text: &str) {
    for piece in jarvis::speaking::spoken(text) {
        assert!(piece.chars().count() <= 200 && !piece.contains(char::is_control), "{piece:?}");
    }
    let mut clauses = Clauses::default();
    let mut pieces: Vec<_> =
        text.split_inclusive([' ', '.']).flat_map(|token| clauses.push(token)).collect();
    pieces.extend(clauses.finish());
    assert_eq!(pieces.concat(), text);

    let line = wording::one_line(text);
    assert!(passages::split(text).iter().all(|passage| line.contains(passage)));
    passages::main_sentences(text, 3);
}

/// Whisper's guards only ever take words away. An order reads back as it is written.
pub fn transcripts(text: &str) {
    assert!(guards::tidy(text).len() <= text.len());
    assert!(guards::before_loop(text).is_none_or(|start| start.len() < text.len()));
    if let Some(chord) = Chord::parse(text) {
        chord.trigger();
    }
    let written = Order::parse(text).to_string();
    assert_eq!(Order::parse(&written).to_string(), written);
}
