//! Parses a stranger's RSS, Atom or JSON feed.

use std::io::{self, Read};

use feed_rs::model::Entry;

use super::Failure;

/// Far more than any real feed needs, and far less than a background thread has.
const MOST_STACK_BYTES: usize = 1 << 20;

/// Its entries. The parser panics on some numbers, which on a thread of its own costs only this feed.
pub async fn entries(body: Vec<u8>) -> Result<Vec<Entry>, Failure> {
    let parse = move || feed_rs::parser::parse(Shallow { rest: &body, top: stack_position() }).ok();
    Ok(crate::background::run(parse).await.flatten().ok_or(Failure::Unreadable)?.entries)
}

/// Bytes that run out if their reader has gone too deep. The parser recurses into nested media with
/// no limit, and a stack that overflows ends the whole program.
struct Shallow<'a> {
    rest: &'a [u8],
    top: usize,
}

impl Read for Shallow<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.top.abs_diff(stack_position()) > MOST_STACK_BYTES {
            return Err(io::Error::other("it is nested too deeply"));
        }
        self.rest.read(buffer)
    }
}

fn stack_position() -> usize {
    let local = 0_u8;
    (&raw const local).addr()
}
