//! Reads a PDF in a child process, since a hostile one can make the parser panic, loop or swell.

use std::io::{self, Read, Write};
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, setrlimit};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::{Failure, MOST_BYTES, Problem};

/// Given as the only argument, it makes either program the reader.
const ARGUMENT: &str = "--pdf-to-text";
const SECONDS: u64 = 7;
const MOST_MEMORY: u64 = 512 << 20;

/// The text of the PDF in `bytes`, as UTF-8.
pub(super) async fn text(bytes: Vec<u8>) -> Result<Vec<u8>, Problem> {
    // This path still works once an upgrade has replaced the program's file.
    let mut command = Command::new("/proc/self/exe");
    command.arg(ARGUMENT).env_clear().kill_on_drop(true);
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
        Ok(if child.wait().await?.success() { Ok(text) } else { Err(Problem::BadPdf) })
    };
    let outcome = tokio::time::timeout(Duration::from_secs(SECONDS), converse).await;
    outcome.map_err(|_| Problem::Tangled)?.map_err(|_| Problem::BadPdf)?
}

/// If this process was started as the reader, does that work and returns how it went.
pub fn serve_if_asked() -> Option<ExitCode> {
    let asked = std::env::args_os().skip(1).eq([ARGUMENT]);
    asked.then(|| if convert().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn convert() -> anyhow::Result<()> {
    crate::background::stand_back();
    // The limit on processor time ends it even if its parent has gone.
    for (resource, most) in
        [(Resource::Data, MOST_MEMORY), (Resource::Cpu, SECONDS), (Resource::Core, 0)]
    {
        setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) })?;
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let mut output = io::stdout();
    output.write_all(pdf_extract::extract_text_from_mem(&bytes)?.trim().as_bytes())?;
    Ok(output.flush()?)
}
