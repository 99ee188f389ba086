//! Finds which of a set of sentences fits the audio best, following only words that can still win.

use rten_text::TokenId;

use super::decoding::Decoding;
use super::vocabulary::{COMMA, END, STOPS};

use crate::language::wording::capitalised;

/// Each is a pass of the decoder, and all must fit within the pause after a request.
const MOST_STEPS: usize = 20;

pub struct Search<'s, 'a> {
    decoding: &'s mut Decoding<'a>,
    /// The score to beat.
    floor: f32,
    /// The tokens that have been read, and those of the best sentence so far.
    path: Vec<TokenId>,
    best: Option<Vec<TokenId>>,
    steps: usize,
}

impl<'s, 'a> Search<'s, 'a> {
    /// The tokens of the best of the sorted `sentences`. `scores` are those of the next token.
    pub fn run(
        decoding: &'s mut Decoding<'a>,
        mut scores: Vec<f32>,
        sentences: &[Vec<&str>],
        floor: f32,
    ) -> Option<Vec<TokenId>> {
        // A name is usually followed by a comma.
        let (mut total, mut path) = (0.0, vec![]);
        if let Some(stop) =
            [COMMA].into_iter().chain(STOPS).find(|&stop| scores[stop as usize] > -1.5)
        {
            (total, scores, path) = (scores[stop as usize], decoding.after(&[stop]), vec![stop]);
        }
        let mut search = Self { decoding, floor, path, best: None, steps: 0 };
        search.extend(sentences, 0, total, &scores);
        search.best
    }

    /// Goes on from the first `depth` words, which all the `sentences` share.
    fn extend(&mut self, sentences: &[Vec<&str>], depth: usize, total: f32, scores: &[f32]) {
        let mut branches = Vec::new();
        for group in sentences.chunk_by(|one, other| one.get(depth) == other.get(depth)) {
            let Some(word) = group[0].get(depth) else {
                self.finish(total, scores);
                continue;
            };
            for spelling in [capitalised(word), (*word).into()] {
                let tokens = self.decoding.vocabulary.encode(&spelling);
                branches.push((total + scores[tokens[0] as usize], tokens, group));
            }
        }
        branches.sort_by(|one, other| other.0.total_cmp(&one.0));
        let position = self.decoding.position();
        for (total, tokens, group) in branches {
            if let Some((total, scores)) = self.follow(&tokens, total) {
                self.path.extend(&tokens);
                self.extend(group, depth + 1, total, &scores);
                self.path.truncate(self.path.len() - tokens.len());
            }
            self.decoding.go_back_to(position);
        }
    }

    /// Reads a word whose first token is already counted in `total`, unless it cannot win.
    fn follow(&mut self, tokens: &[TokenId], mut total: f32) -> Option<(f32, Vec<f32>)> {
        let mut scores = Vec::new();
        for (index, &token) in tokens.iter().enumerate() {
            total += if index == 0 { 0.0 } else { scores[token as usize] };
            if total <= self.floor || self.steps == MOST_STEPS {
                return None;
            }
            self.steps += 1;
            scores = self.decoding.after(&[token]);
        }
        Some((total, scores))
    }

    /// Ends the sentence here, in any way, and keeps it if it is the best so far.
    fn finish(&mut self, total: f32, scores: &[f32]) {
        let score = |token: &TokenId| scores[*token as usize];
        let total =
            total + STOPS.iter().chain([&END]).map(|end| score(end).exp()).sum::<f32>().ln();
        if total > self.floor {
            let stop = STOPS.into_iter().max_by(|one, other| score(one).total_cmp(&score(other)));
            (self.floor, self.best) =
                (total, Some(self.path.iter().copied().chain(stop).collect()));
        }
    }
}
