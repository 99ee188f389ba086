//! Plain questions on standard input and output, which work as well from a pipe.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Write};

use anyhow::{Result, anyhow};

use crate::cli::key;

/// The input ended before the questions did.
#[derive(Debug, thiserror::Error)]
#[error("the input has ended")]
pub struct Ended;

pub fn say(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout(), "{text}")
}

/// Prints `options` with their numbers.
pub fn list(title: &str, options: &[impl Display]) -> io::Result<()> {
    say(format!("\n{title}"))?;
    (1..).zip(options).try_for_each(|(number, option)| say(format!("  {number:2}  {option}")))
}

/// Asks until `accept` takes the answer. Enter gives `None`, and the question shows it as `usual`.
pub fn until<T>(
    question: &str,
    usual: &str,
    accept: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    repeat(|| line(&format!("{question} [{usual}]")), accept)
}

/// Like [`until`], but a terminal does not show what is typed.
pub fn secret<T>(
    question: &str,
    usual: &str,
    accept: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    let read = if io::stdin().is_terminal() { key::hidden } else { line };
    repeat(|| read(&format!("{question} [{usual}]")), accept)
}

/// Has one of `options` chosen, and returns its index. Enter chooses the one at `usual`.
pub fn choice(title: &str, options: &[impl AsRef<str> + Display], usual: usize) -> Result<usize> {
    list(title, options)?;
    let chosen = until("Number", options[usual].as_ref(), |answer| {
        pick(answer, options)?.ok_or_else(|| out_of_range(options.len()))
    })?;
    Ok(chosen.unwrap_or(usual))
}

/// The index of the option that `answer` names, by its number or by a start that no other has.
pub fn pick(answer: &str, options: &[impl AsRef<str>]) -> Result<Option<usize>> {
    if let Ok(number) = answer.trim_end_matches(['.', ')']).parse::<usize>() {
        let index = number.checked_sub(1).filter(|index| *index < options.len());
        return index.map(Some).ok_or_else(|| out_of_range(options.len()));
    }
    let start = answer.to_lowercase();
    let mut named = (0..options.len())
        .filter(|&index| options[index].as_ref().to_lowercase().starts_with(&start));
    Ok(named.next().filter(|_| named.next().is_none()))
}

fn out_of_range(count: usize) -> anyhow::Error {
    anyhow!("expected a number from 1 to {count}")
}

fn repeat<T>(
    read: impl Fn() -> Result<String>,
    accept: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    loop {
        let answer = read()?;
        match Some(answer.trim()).filter(|answer| !answer.is_empty()).map(&accept).transpose() {
            Ok(value) => return Ok(value),
            Err(mistake) => say(format!("That will not do: {mistake:#}."))?,
        }
    }
}

fn line(question: &str) -> Result<String> {
    write!(io::stdout(), "{question}: ")?;
    io::stdout().flush()?;
    let mut bytes = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut bytes)? == 0 {
        return Err(Ended.into());
    }
    // Only a terminal echoes the Enter.
    if !io::stdin().is_terminal() {
        say("")?;
    }
    Ok(String::from_utf8_lossy_owned(bytes))
}
