//! Puts an answer together from what a stream brings.

use serde_json::{Value, json};

use super::tags::{Piece, Tags};
use super::wire::Wire;
use super::{Answer, ToolCall, prompted};

/// Of words and calls together. It is about an hour of speech.
const MOST_BYTES: usize = 64 << 10;
const MOST_CALLS: usize = 32;

/// A call, or the next part of one. Whatever the server left out is empty.
#[derive(Default)]
pub struct Fragment {
    pub index: Option<u64>,
    pub id: String,
    pub name: String,
    /// JSON text.
    pub arguments: String,
    /// Fields that the server wants back.
    pub extra: Value,
}

impl Fragment {
    /// Reads one from a server's fields, in which `arguments` may be text or an object.
    pub fn new(index: &Value, id: &Value, name: &Value, arguments: &Value) -> Self {
        let text = |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let (id, name, arguments) = (text(id), text(name), text(arguments));
        Self { index: index.as_u64(), id, name, arguments, extra: Value::Null }
    }

    /// Whether `next` is more of this call, given that their indices and ids do not differ.
    fn goes_on_with(&self, next: &Self) -> bool {
        let whole = || serde_json::from_str::<Value>(&self.arguments).is_ok();
        next.name.is_empty()
            || self.name.is_empty()
            // Some servers repeat the name in every part.
            || (self.name == next.name && (next.arguments.is_empty() && !next.id.is_empty() || !whole()))
    }
}

/// An answer on its way.
pub struct Draft<'a> {
    /// Whether the server has said that there is no more.
    pub complete: bool,
    /// Whether the server stopped the model at a limit of tokens.
    pub hit_limit: bool,
    /// Whether the model is reasoning, of which the server may send nothing.
    pub is_thinking: bool,
    wire: &'a Wire<'a>,
    speak: &'a mut (dyn FnMut(String) + Send),
    tags: Tags,
    /// The first words, for as long as they may be a call with no tags round it.
    opening: String,
    text: String,
    calls: Vec<Fragment>,
    wrote_call: bool,
    tokens: usize,
    bytes: usize,
}

impl<'a> Draft<'a> {
    /// One that passes its words to `speak`.
    pub fn new(wire: &'a Wire<'a>, speak: &'a mut (dyn FnMut(String) + Send)) -> Self {
        let (tags, opening, text, calls) = Default::default();
        Self {
            complete: false,
            hit_limit: false,
            is_thinking: false,
            wire,
            speak,
            tags,
            opening,
            text,
            calls,
            wrote_call: false,
            tokens: 0,
            bytes: 0,
        }
    }

    /// Adds to the text, if `chunk` is a string.
    pub fn text(&mut self, chunk: &Value) {
        let chunk = chunk.as_str().unwrap_or_default();
        self.tokens += usize::from(!chunk.is_empty());
        self.bytes += chunk.len();
        self.tags.push(chunk).into_iter().for_each(|piece| self.take(piece));
    }

    /// Reasoning is dropped, but shows that the model is at work.
    pub fn reasoning(&mut self, chunk: &Value) {
        self.tokens += usize::from(!chunk.is_null() && chunk != "");
    }

    /// Adds `next` to the call that it is part of, or starts another.
    pub fn fragment(&mut self, next: Fragment) {
        let same = |call: &&mut Fragment| {
            let anonymous = next.id.is_empty() || call.id.is_empty();
            (next.index.is_none() || call.index == next.index) && (anonymous || call.id == next.id)
        };
        match self.calls.iter_mut().rfind(same).filter(|call| call.goes_on_with(&next)) {
            Some(call) => {
                self.tokens += 1;
                self.bytes += next.arguments.len();
                call.arguments.push_str(&next.arguments);
                if call.name.is_empty() {
                    call.name = next.name;
                }
                if call.extra.is_null() {
                    call.extra = next.extra;
                }
            }
            None => self.call(next),
        }
    }

    /// Starts a call.
    pub fn call(&mut self, call: Fragment) {
        self.tokens += 1;
        self.bytes += call.arguments.len();
        self.calls.push(call);
    }

    /// A count that grows whenever the model produces anything.
    pub fn tokens(&self) -> usize {
        self.tokens
    }

    /// Whether the model has run away.
    pub fn is_too_long(&self) -> bool {
        self.hit_limit || self.bytes > MOST_BYTES || self.calls.len() > MOST_CALLS
    }

    /// Passes on whatever was held back.
    pub fn finish(mut self) -> Answer {
        if let Some(piece) = self.tags.finish() {
            self.take(piece);
        }
        let opening = std::mem::take(&mut self.opening);
        match prompted::bare_calls(&opening) {
            Some(calls) if calls.iter().all(|call| self.wire.offers(&call.name)) => {
                self.calls.extend(calls);
            }
            _ => self.pass_on(opening),
        }
        let calls = self.calls.into_iter().filter(|call| !call.name.is_empty());
        let calls =
            calls.take(MOST_CALLS).map(|Fragment { id, name, arguments, extra, .. }| ToolCall {
                id,
                name,
                arguments: parse_arguments(arguments),
                extra,
            });
        Answer { text: self.text, calls: self.wire.incoming(calls) }
    }

    fn take(&mut self, piece: Piece) {
        match piece {
            Piece::Call(text) if self.wire.has_tools() => {
                let calls = prompted::tagged_calls(&text);
                self.wrote_call |= !calls.is_empty();
                self.calls.extend(calls);
            }
            Piece::Call(_) => {}
            // What follows a call can only be a guess at its result.
            Piece::Words(_) if self.wrote_call => {}
            Piece::Words(words) if self.text.is_empty() => {
                self.opening.push_str(&words);
                let opening = self.opening.trim_start();
                if !(self.wire.has_tools() && prompted::may_be_bare_call(opening)) {
                    self.pass_on(opening.to_owned());
                    self.opening.clear();
                }
            }
            Piece::Words(words) => self.pass_on(words),
        }
    }

    fn pass_on(&mut self, words: String) {
        let words = if self.text.is_empty() { words.trim_start() } else { &words };
        if !words.is_empty() {
            self.text.push_str(words);
            (self.speak)(words.into());
        }
    }
}

fn parse_arguments(text: String) -> Value {
    match serde_json::from_str(&text) {
        Ok(object @ Value::Object(_)) => object,
        // Encoded twice.
        Ok(Value::String(inner)) => parse_arguments(inner),
        Ok(Value::Null) => json!({}),
        _ if text.trim().is_empty() => json!({}),
        _ => Value::String(text),
    }
}
