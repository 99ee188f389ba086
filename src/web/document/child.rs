//! Reads packed formats in a child process, since a bad file can make a parser panic, loop or swell.

use std::io::{self, Read, Write};
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, setrlimit};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::{Packed, table, word};
use crate::web::{Failure, MOST_BYTES, Problem};

const SECONDS: u64 = 7;
const MOST_MEMORY: u64 = 512 << 20;

/// Given as the only argument, it makes either program the reader.
fn argument(format: Packed) -> String {
    format!("--{format:?}-to-text").to_lowercase()
}

/// The text of the file in `bytes`, as UTF-8.
pub(super) async fn text(bytes: Vec<u8>, format: Packed) -> Result<Vec<u8>, Problem> {
    // This path still works once an upgrade has replaced the program's file.
    let mut command = Command::new("/proc/self/exe");
    command.arg(argument(format)).env_clear().kill_on_drop(true);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let converse = async {
        let mut child = command.spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("piped");
        // It reads all of its input before it writes anything.
        input.write_all(&bytes).await?;
        drop(input);
        let mut text = Vec::new();
        if output.take(MOST_BYTES as u64 + 1).read_to_end(&mut text).await? > MOST_BYTES {
            return io::Result::Ok(Err(Problem::from(Failure::TooLarge)));
        }
        Ok(if child.wait().await?.success() { Ok(text) } else { Err(Problem::Damaged) })
    };
    let outcome = tokio::time::timeout(Duration::from_secs(SECONDS), converse).await;
    outcome.map_err(|_| Problem::Tangled)?.map_err(|_| Problem::Damaged)?
}

/// If this process was started as the reader, does that work and returns how it went.
pub fn serve_if_asked() -> Option<ExitCode> {
    let asked = |format: &Packed| std::env::args_os().skip(1).eq([&*argument(*format)]);
    let format = [Packed::Pdf, Packed::Word, Packed::Sheet].into_iter().find(asked)?;
    Some(if convert(format).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn convert(format: Packed) -> anyhow::Result<()> {
    crate::background::stand_back();
    // The limit on processor time ends it even if its parent has gone.
    for (resource, most) in
        [(Resource::Data, MOST_MEMORY), (Resource::Cpu, SECONDS), (Resource::Core, 0)]
    {
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let text = match format {
        Packed::Pdf => pdf_extract::extract_text_from_mem(&bytes)?,
        Packed::Word => word::text(&bytes)?,
        Packed::Sheet => table::of_workbook(&bytes)?,
    };
    let mut output = io::stdout();
    output.write_all(text.trim().as_bytes())?;
    Ok(output.flush()?)
}
