//! The clipboard, through wl-clipboard or xclip, which stay to serve what was copied.

use std::process::Stdio;

use anyhow::{Result, ensure};
use tokio::io::AsyncWriteExt;

use super::Session;

/// The most that is read or written.
pub const MOST_BYTES: usize = 100_000;
/// Password managers offer this type beside what they copy.
const SECRET: &str = "x-kde-passwordManagerHint";

pub(super) fn reader(session: &Session) -> Result<&'static str> {
    session.need_a_screen()?;
    Ok(if session.is_wayland() { "wl-paste" } else { "xclip" })
}

/// Its text, which is empty if it holds none.
pub async fn read(session: &Session) -> Result<String> {
    let program = reader(session)?;
    session.program(program)?;
    let (types, text): (&[&str], &[&str]) = match session.is_wayland() {
        true => (&["--list-types"], &["--no-newline", "--type", "text"]),
        false => (
            &["-selection", "clipboard", "-o", "-t", "TARGETS"],
            &["-selection", "clipboard", "-o"],
        ),
    };
    // Both fail if nothing has been copied.
    let types = session.text(program, types).await.unwrap_or_default();
    ensure!(!types.contains(SECRET), "the clipboard holds a password");
    if !types.contains("STRING") && !types.contains("text/plain") {
        return Ok(String::new());
    }
    let text = session.output(program, text).await?;
    ensure!(text.len() <= MOST_BYTES, "the clipboard holds more than {MOST_BYTES} bytes");
    Ok(String::from_utf8_lossy_owned(text))
}

/// Replaces what it holds.
pub async fn write(session: &Session, text: &str) -> Result<()> {
    session.need_a_screen()?;
    ensure!(text.len() <= MOST_BYTES, "the text is longer than {MOST_BYTES} bytes");
    let (program, arguments) = match session.is_wayland() {
        true => ("wl-copy", ["--type", "text/plain;charset=utf-8"]),
        false => ("xclip", ["-selection", "clipboard"]),
    };
    let mut child = session
        .command(program)?
        .args(arguments)
        .stdin(Stdio::piped())
        .kill_on_drop(true)
        .spawn()?;
    child.stdin.take().expect("it is piped").write_all(text.as_bytes()).await?;
    ensure!(child.wait().await?.success(), "{program} failed");
    Ok(())
}
