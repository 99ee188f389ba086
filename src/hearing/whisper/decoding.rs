//! Scores phrases and picks words, for one stretch of encoded audio.

use std::collections::VecDeque;

use rten_text::TokenId;

use super::guards;
use super::network::{Context, Decoder, Encoded};
use super::search::Search;
use super::vocabulary::LANGUAGE;
use super::vocabulary::{END, NO_SPEECH, PREVIOUS, PROMPT, Vocabulary};
use crate::config::language::Language;
use crate::hearing::bare;
use crate::hearing::recogniser::{Analysis, Hints, Transcript};
use crate::neural;

/// Ten tokens a second is twice as fast as anyone talks.
const FRAMES_PER_TOKEN: usize = 10;
/// How much less likely than no words at all, in log-probability, words after a name may be.
const DROPPED_WORDS_MARGIN: f32 = 5.0;
/// How much less likely than the best guess a sentence from a list may be.
const NEAR_ENOUGH: f32 = 2.0;
/// How much of an earlier transcript is checked in one pass. The rest is wasted if a token differs.
const TOKENS_AT_ONCE: usize = 8;

pub struct Decoding<'a> {
    decoder: &'a Decoder,
    pub(super) vocabulary: &'a Vocabulary,
    context: Context,
    /// The probability that nobody spoke.
    no_speech: f32,
    /// The log-probability of each language, and the prompt that names the one in use.
    languages: Vec<f32>,
    prompt: [TokenId; PROMPT.len()],
    /// The log-probability of each token being the first.
    first: Vec<f32>,
    most_tokens: usize,
}

impl<'a> Decoding<'a> {
    pub fn start(
        decoder: &'a Decoder,
        vocabulary: &'a Vocabulary,
        audio: &Encoded,
        frames: usize,
    ) -> Self {
        let mut context = decoder.start(audio);
        let rows = decoder.read(&mut context, &PROMPT);
        let opening = predict(decoder, &rows[..decoder.width()]);
        Self {
            no_speech: opening[NO_SPEECH as usize].exp(),
            languages: opening[PROMPT[LANGUAGE] as usize..][..Language::all().count()].into(),
            prompt: PROMPT,
            first: predict(decoder, &rows),
            most_tokens: 8 + frames / FRAMES_PER_TOKEN,
            decoder,
            vocabulary,
            context,
        }
    }

    /// Reads `tokens`, and returns the log-probability of each token being the next.
    pub(super) fn after(&mut self, tokens: &[TokenId]) -> Vec<f32> {
        predict(self.decoder, &self.decoder.read(&mut self.context, tokens))
    }

    /// How many tokens have been read, for [`Self::go_back_to`].
    pub(super) fn position(&self) -> usize {
        self.context.tokens
    }

    pub(super) fn go_back_to(&mut self, position: usize) {
        self.decoder.rewind(&mut self.context, position);
    }

    fn score(&mut self, tokens: &[TokenId], floor: f32) -> f32 {
        let mut total = tokens.first().map_or(0.0, |&token| self.first[token as usize]);
        for &[token, next] in tokens.array_windows() {
            if total < floor {
                break;
            }
            total += self.after(&[token])[next as usize];
        }
        total
    }

    /// Takes the likeliest token each time, starting from `scores`. `insist` rules out ending at once.
    ///
    /// While the tokens are those of an `earlier` guess, they are read several at a time.
    fn follow(&mut self, mut scores: Vec<f32>, insist: bool, earlier: &[TokenId]) -> Guess {
        let (mut guess, mut ahead, start) = (Guess::default(), VecDeque::new(), self.position());
        loop {
            let must_go_on = insist && guess.tokens.len() < 2 && bare(&guess.text).is_empty();
            let choices = &scores[..END as usize + usize::from(!must_go_on)];
            let (best, place) = neural::best(choices);
            guess.score += best;
            let Some(token) = place.map(|place| place as TokenId).filter(|token| *token < END)
            else {
                return guess;
            };
            guess.tokens.push(token);
            guess.text = self.vocabulary.decode(&guess.tokens);
            if let Some(text) = guards::before_loop(&guess.text) {
                return Guess { text, ..guess };
            } else if guess.tokens.len() == self.most_tokens {
                return guess;
            }
            let (read, as_before) = (guess.tokens.len() - 1, earlier.starts_with(&guess.tokens));
            if !as_before || ahead.is_empty() {
                let run = if as_before { &earlier[read..] } else { &guess.tokens[read..] };
                self.go_back_to(start + read);
                let rows =
                    self.decoder.read(&mut self.context, &run[..run.len().min(TOKENS_AT_ONCE)]);
                ahead = predict_each(self.decoder, &rows);
            }
            scores = ahead.pop_front().expect("a token was read");
        }
    }

    /// Whisper is apt to take a name for the whole utterance and drop the request after it. Made
    /// to go on, it finds that request; if there was none, it finds something far less likely.
    fn best_guess(&mut self, opening: &[TokenId], earlier: &[TokenId]) -> Guess {
        let scores = self.open(opening);
        let guess = self.follow(scores, false, earlier);
        if opening.is_empty() || !bare(&guess.text).is_empty() {
            return guess;
        }
        let scores = self.open(opening);
        Some(self.follow(scores, true, &[]))
            .filter(|more| more.score > guess.score - DROPPED_WORDS_MARGIN)
            .unwrap_or(guess)
    }

    /// Starts again as if `examples` had just been said, and returns the scores after `opening`.
    fn prime(&mut self, opening: &[TokenId], examples: &str) -> Vec<f32> {
        self.go_back_to(0);
        self.after(
            &[&[PREVIOUS], &self.vocabulary.encode(examples)[..], &self.prompt, opening].concat(),
        )
    }

    fn forget_examples(&mut self) {
        self.go_back_to(0);
        self.decoder.read(&mut self.context, &self.prompt);
    }

    /// Goes back to just after `opening`, and returns the log-probability of each token being next.
    fn open(&mut self, opening: &[TokenId]) -> Vec<f32> {
        self.decoder.rewind(&mut self.context, PROMPT.len());
        if opening.is_empty() { self.first.clone() } else { self.after(opening) }
    }

    /// The log-probability that `tokens`, and nothing more, follow `opening`.
    fn fit(&mut self, opening: &[TokenId], tokens: &[TokenId]) -> f32 {
        let first = self.open(opening)[tokens[0] as usize];
        let rows = self.decoder.read(&mut self.context, tokens);
        let next = tokens[1..].iter().chain([&END]);
        let each = predict_each(self.decoder, &rows).into_iter().zip(next);
        first + each.map(|(scores, &token)| scores[token as usize]).sum::<f32>()
    }
}

/// One reading of the audio.
#[derive(Default)]
struct Guess {
    tokens: Vec<TokenId>,
    text: String,
    /// The log-probability of the tokens and of ending there.
    score: f32,
}

impl Analysis for Decoding<'_> {
    fn is_in(&self, language: Language) -> f32 {
        let any: f32 = self.languages.iter().map(|score| score.exp()).sum();
        self.languages[language.index()].exp() / any
    }

    fn read_in(&mut self, language: Language) {
        let token = PROMPT[LANGUAGE] + language.index() as TokenId;
        if std::mem::replace(&mut self.prompt[LANGUAGE], token) != token {
            let prompt = self.prompt;
            self.go_back_to(LANGUAGE);
            self.first = rten::thread_pool().run(|| self.after(&prompt[LANGUAGE..]));
        }
    }

    fn opens_with(&mut self, phrase: &str, floor: f32) -> f32 {
        self.decoder.rewind(&mut self.context, PROMPT.len());
        let tokens = self.vocabulary.encode(phrase);
        rten::thread_pool().run(|| self.score(&tokens, floor))
    }

    fn transcribe(&mut self, opening: &str, earlier: &[u32]) -> Transcript {
        let opening = self.vocabulary.encode(opening);
        let guess = rten::thread_pool().run(|| self.best_guess(&opening, earlier));
        let confidence = guess.score / (guess.tokens.len() + 1) as f32;
        let invented = guards::is_invented(self.no_speech, confidence);
        Transcript {
            text: if invented { String::new() } else { guards::tidy(&guess.text) },
            score: guess.score,
            path: guess.tokens,
        }
    }

    fn transcribe_like(&mut self, opening: &str, hints: &Hints) -> Option<Transcript> {
        let (opening, examples, near) =
            (self.vocabulary.encode(opening), hints.examples, hints.near);
        let pool = rten::thread_pool();
        let scores = pool.run(|| self.prime(&opening, examples));
        let start = self.position();
        let guess = pool.run(|| self.follow(scores.clone(), false, &[]));
        let wanted = (hints.wanted)(&guards::tidy(&guess.text));
        pool.run(|| {
            self.go_back_to(start);
            let floor = guess.score - NEAR_ENOUGH;
            let tokens =
                if wanted { Some(guess.tokens) } else { Search::run(self, scores, near, floor) };
            self.forget_examples();
            let tokens = tokens?;
            let text =
                guards::tidy(&if wanted { guess.text } else { self.vocabulary.decode(&tokens) });
            Some(Transcript { text, score: self.fit(&opening, &tokens), path: tokens })
        })
    }
}

/// The log-probability of each token following the last of `rows`.
fn predict(decoder: &Decoder, rows: &[f32]) -> Vec<f32> {
    predict_each(decoder, &rows[rows.len() - decoder.width()..])
        .pop_front()
        .expect("there is a row")
}

/// The same for each of `rows`.
fn predict_each(decoder: &Decoder, rows: &[f32]) -> VecDeque<Vec<f32>> {
    let logits = decoder.logits(rows);
    logits.chunks(logits.len() * decoder.width() / rows.len()).map(neural::log_softmax).collect()
}
