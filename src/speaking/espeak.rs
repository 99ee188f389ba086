//! Runs `espeak-ng`. As a child process, its GPL code stays out of ours.

use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::audio::resample::resample;
use crate::audio::{HEARING_RATE, MIXING_RATE, file};
use crate::config::language::Language;

const WORDS_A_MINUTE: f32 = 165.0;
/// To match Piper's voices.
const GAIN: f32 = 0.6;

/// `sentence` in espeak-ng's own voice, at [`MIXING_RATE`].
pub fn say(sentence: &str, language: Language, speed: f32) -> Result<Vec<f32>> {
    let pace = format!("{:.0}", WORDS_A_MINUTE * speed);
    let wav = run(&["--stdout", "-s", &pace], sentence, language.code())?;
    let samples = file::from_bytes(wav, Duration::from_mins(2))?;
    Ok(resample(&samples, HEARING_RATE, MIXING_RATE)?.iter().map(|sample| sample * GAIN).collect())
}

/// What it writes for `text` with these `options`.
pub fn run(options: &[&str], text: &str, language: &str) -> Result<Vec<u8>> {
    let passed_on =
        ["PATH", "ESPEAK_DATA_PATH"].map(|name| std::env::var_os(name).map(|value| (name, value)));
    let mut child = Command::new("espeak-ng")
        .args(options)
        .args(["-b", "1", "--stdin", "-v", language])
        .env_clear()
        .envs(passed_on.into_iter().flatten())
        // It looks for a sound server even when it will make no sound.
        .env("PULSE_SERVER", "")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot run espeak-ng; install the espeak-ng package")?;
    // Square brackets would open a phoneme code.
    let written =
        writeln!(child.stdin.take().expect("stdin is piped"), "{}", text.replace(['[', ']'], " "));
    let output = child.wait_with_output()?;
    ensure!(
        output.status.success(),
        "espeak-ng failed: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    written?;
    Ok(output.stdout)
}
