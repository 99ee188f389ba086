//! Catches the ways Whisper goes wrong: it loops, says everything twice, or finds words in noise.

use crate::hearing::bare;

/// Whether a transcript is more likely a guess at noise than something that was said.
///
/// `confidence` is the mean log-probability of its tokens. The surer Whisper is that nobody
/// spoke, the more of it is needed.
pub fn is_invented(no_speech: f32, confidence: f32) -> bool {
    confidence < -2.0 + 2.5 * no_speech
}

/// If `text` has begun to go round in a loop, the text up to the end of the first lap.
///
/// People repeat a word or two, so only a long run may be cut on its second lap.
pub fn before_loop(text: &str) -> Option<String> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let plain: Vec<String> = words.iter().map(|word| bare(word)).collect();
    (1..=words.len() / 2).find_map(|lap| {
        let laps = if lap < 5 { 4 } else { 2 };
        let tail = &plain[plain.len().checked_sub(laps * lap)?..];
        let loops = tail.chunks(lap).all(|run| run == &tail[..lap]);
        loops.then(|| words[..words.len() - (laps - 1) * lap].join(" "))
    })
}

/// The words alone: without descriptions of sounds, and once if they came twice over.
pub fn tidy(text: &str) -> String {
    let text = without_annotations(text);
    let words: Vec<&str> = text.split_whitespace().filter(|word| !bare(word).is_empty()).collect();
    let repeats_after =
        |lap: &usize| words.iter().zip(&words[*lap..]).all(|(a, b)| bare(a) == bare(b));
    let length = (1..=words.len() / 2).find(repeats_after).unwrap_or(words.len());
    words[..length].join(" ")
}

/// Removes "[Music]", "(wind blowing)" and the like, closed or not.
fn without_annotations(text: &str) -> String {
    let mut closer = None;
    let outside = |letter: &char| {
        let was_inside = closer.is_some();
        closer = match (closer, *letter) {
            (Some(awaited), letter) => (awaited != letter).then_some(awaited),
            (None, '[') => Some(']'),
            (None, '(') => Some(')'),
            (None, letter @ ('*' | '♪')) => Some(letter),
            (None, _) => None,
        };
        !was_inside && closer.is_none()
    };
    text.chars().filter(outside).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_is_cut_after_its_first_lap() {
        assert_eq!(before_loop(" Play the next next next next").as_deref(), Some("Play the next"));
        let twice = " Set a timer for tea. Set a timer for tea";
        assert_eq!(before_loop(twice).as_deref(), Some("Set a timer for tea."));
    }

    #[test]
    fn a_person_may_repeat_a_word() {
        for text in ["It is very, very, very hot", "Call 5 5 5", "bye bye for now"] {
            assert_eq!((before_loop(text), tidy(text).as_str()), (None, text));
        }
    }

    #[test]
    fn a_transcript_that_starts_over_is_kept_once() {
        assert_eq!(tidy(" Pause it. Pause it. Pause"), "Pause it.");
    }

    #[test]
    fn descriptions_of_sounds_are_not_words() {
        for noise in [" [Music]", " (water running", " *beep* ...", " ♪ la la ♪"] {
            assert_eq!(tidy(noise), "");
        }
        assert_eq!(tidy(" [chime] What time is it?"), "What time is it?");
    }
}
