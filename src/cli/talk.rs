//! `ask`, `chat` and `explain`: typed sentences.

use std::io::{self, BufRead, IsTerminal, Read};

use anyhow::Result;
use chrono::{DateTime, FixedOffset};
use serde_json::{Value, json};

use super::client::{self, Client};
use super::exit::{self, Exit};
use super::output::Output;
use crate::frontend::{Explanation, LONGEST_TEXT, check_length};

/// The words as one text, or standard input for "-".
pub fn text(words: &[String]) -> Result<String> {
    if words != ["-"] {
        return checked(words.join(" ").as_bytes());
    }
    let mut bytes = Vec::new();
    io::stdin().take(LONGEST_TEXT as u64 + 1).read_to_end(&mut bytes)?;
    checked(&bytes)
}

fn checked(bytes: &[u8]) -> Result<String> {
    check_length(bytes)?;
    // D-Bus cannot carry a zero byte.
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    Ok(text.ok_or_else(|| Exit::Invalid.because("the text is not in UTF-8"))?.to_owned())
}

/// The next line of standard input. No more of a long one is kept than shows that it is too long.
fn next_line() -> Option<Result<String>> {
    let (mut input, mut line) = (io::stdin().lock(), Vec::new());
    let mut read = || {
        let count = input.by_ref().take(LONGEST_TEXT as u64 + 2).read_until(b'\n', &mut line)?;
        if count > LONGEST_TEXT && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            check_length(&line)?;
        }
        (count > 0).then(|| checked(line.trim_ascii_end())).transpose()
    };
    read().transpose()
}

pub async fn ask(text: &str, output: Output) -> Result<Exit> {
    turn(&client::connect().await?, text, output).await
}

async fn turn(client: &Client, text: &str, output: Output) -> Result<Exit> {
    let (reply, outcome, command) = client.turn(text).await?;
    let command = Some(command).filter(|command| !command.is_empty());
    output.line(json!({"reply": reply, "outcome": outcome, "command": command}), &reply)?;
    Ok(if outcome == "ask" { Exit::Question } else { Exit::failed_if(outcome == "failed") })
}

pub async fn chat(output: Output) -> Result<()> {
    let (client, interactive) = (client::connect().await?, io::stdin().is_terminal());
    if interactive {
        eprintln!("Type a request, such as \"set a timer for five minutes\". Ctrl-D leaves.");
    }
    loop {
        if interactive {
            eprint!("> ");
        }
        match next_line() {
            None => return Ok(()),
            Some(Ok(line)) if line.is_empty() => {}
            Some(Ok(line)) => drop(turn(&client, &line, output).await?),
            Some(Err(error)) if error.is::<io::Error>() => return Err(error),
            Some(Err(bad_line)) => drop(exit::report("jarvisctl", &bad_line)),
        }
    }
}

pub async fn explain(
    words: &[String],
    now: Option<DateTime<FixedOffset>>,
    output: Output,
) -> Result<()> {
    let (client, now) = (client::connect().await?, now.map_or_default(|now| now.to_rfc3339()));
    let sentences: Box<dyn Iterator<Item = _>> = if words == ["-"] {
        Box::new(std::iter::from_fn(next_line))
    } else {
        Box::new([text(words)].into_iter())
    };
    for sentence in sentences {
        let explanation: Explanation =
            serde_json::from_str(&client.explain(&sentence?, &now).await?)?;
        output.line(json!(explanation), describe(&explanation))?;
    }
    Ok(())
}

fn describe(Explanation { command, arguments, next, then }: &Explanation) -> String {
    let Some(command) = command else { return "not a command".into() };
    let argument = |(name, value): (&String, &Value)| format!(" {name}={value}");
    let parts =
        arguments.iter().map(argument).chain(next.iter().map(|time| format!(", due {time}")));
    let joined = then.iter().map(|next| format!("; then {}", describe(next)));
    format!("{command}{}", parts.chain(joined).collect::<String>())
}
