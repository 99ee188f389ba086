//! Splits text into pieces that the voice can say in one go.

use unicode_segmentation::UnicodeSegmentation;

/// The most characters in a piece. Synthesis takes time and memory in proportion.
pub const LONGEST: usize = 200;

/// What leads up to a list this long, in bytes, is said while the list is made.
const LONG_LIST: usize = 60;

pub fn split(text: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    for mut sentence in text.split_sentence_bounds().map(str::trim) {
        if let Some((lead, list)) = sentence.split_once(": ")
            && lead.len() < LONG_LIST
            && list.len() > LONG_LIST
        {
            pieces.push(&sentence[..=lead.len()]);
            sentence = list.trim_start();
        }
        while let Some((limit, _)) = sentence.char_indices().nth(LONGEST) {
            let fits = &sentence[..limit];
            let clause = fits
                .rmatch_indices(' ')
                .map(|(at, _)| at)
                .find(|&at| fits[..at].ends_with([',', ';', ':']));
            let (piece, rest) = sentence.split_at(clause.or(fits.rfind(' ')).unwrap_or(limit));
            pieces.push(piece);
            sentence = rest.trim_start();
        }
        pieces.push(sentence);
    }
    pieces
        .into_iter()
        .filter(|piece| piece.contains(char::is_alphanumeric))
        .map(str::to_owned)
        .collect()
}
