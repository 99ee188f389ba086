//! Hears a Telegram voice note, which is Opus in Ogg.

use std::process::Stdio;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use crate::audio::HEARING_RATE;
use crate::connections::Service;
use crate::connections::telegram::{Bot, Voice};
use crate::frontend::Assistant;
use crate::language::wording::sentence;
use crate::say;
use crate::studio::LONGEST_RECORDING;

const PATIENCE: Duration = Duration::from_secs(20);

/// Its words, or what to tell the user instead.
pub async fn transcribe(
    assistant: &Assistant,
    bot: Bot<'_>,
    voice: Voice,
) -> Result<String, String> {
    if voice.duration > LONGEST_RECORDING.as_secs() {
        return Err(too_long());
    }
    let ogg = bot
        .download(&voice.file_id)
        .await
        .map_err(|trouble| trouble.describe(Service::Telegram))?;
    let samples = tokio::time::timeout(PATIENCE, decode(ogg))
        .await
        .map_err(|_| say!("voice-note-damaged"))??;
    match assistant.studio.transcribe(samples, &assistant.settings()).await {
        Ok(text) if text.trim().is_empty() => Err(say!("voice-note-silent")),
        heard => heard.map_err(|refusal| sentence(&refusal.to_string())),
    }
}

fn too_long() -> String {
    say!("voice-note-too-long", seconds = LONGEST_RECORDING.as_secs())
}

/// In a process of its own, so that a damaged file can crash only that.
async fn decode(ogg: Vec<u8>) -> Result<Vec<f32>, String> {
    let mut command = Command::new("opusdec");
    command.args(["--quiet", "--force-stereo", "--rate", &HEARING_RATE.to_string(), "-", "-"]);
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true);
    let mut child = command.spawn().map_err(|_| say!("voice-note-no-decoder"))?;
    let (mut input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    tokio::spawn(async move { input.write_all(&ogg).await });
    // Two channels of two bytes.
    let (most, mut bytes) =
        ((LONGEST_RECORDING.as_secs() + 1) * u64::from(HEARING_RATE) * 4, Vec::new());
    output.take(most).read_to_end(&mut bytes).await.ok();
    match bytes.len() as u64 {
        0 => Err(say!("voice-note-damaged")),
        length if length == most => Err(too_long()),
        _ => {
            let left =
                |&[low, high, ..]: &[u8; 4]| f32::from(i16::from_le_bytes([low, high])) / 32_768.0;
            Ok(bytes.as_chunks().0.iter().map(left).collect())
        }
    }
}
