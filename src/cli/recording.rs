//! Plays recordings to a [`Listener`], as the microphone would.

use std::path::Path;

use anyhow::{Context, Result};

use crate::audio::arrays::{Array, Layout};
use crate::audio::file;
use crate::commands;
use crate::config::hearing::HearingSettings;
use crate::hearing::Listener;

pub fn listener(models: &Path, settings: &HearingSettings) -> Result<Listener> {
    Listener::load(models, settings, commands::expectations())
}

/// Reads a file that was recorded with `array`, if any. A file that ends too soon gets a warning.
pub fn read(path: &Path, array: Option<&Array>, take: impl FnMut(&Layout, &[f32])) -> Result<()> {
    let layout = |channels| array.map_or(Ok(Layout::Mixed), |array| array.layout(channels));
    let missing = file::read_channels(
        path,
        |channels| {
            let fallback = |misfit| {
                eprintln!("{}: {misfit}", path.display());
                Layout::Mixed
            };
            layout(channels).unwrap_or_else(fallback)
        },
        take,
    );
    if let Some(missing) = missing.with_context(|| path.display().to_string())? {
        eprintln!("{}: it ends {missing:.1?} sooner than its header says", path.display());
    }
    Ok(())
}

/// Puts a sample of what was `played` before each frame, as [`Listener::hear`] takes them.
pub fn paired(block: &[f32], layout: &Layout, played: &mut impl Iterator<Item = f32>) -> Vec<f32> {
    let pair = |frame: &[f32]| [&[played.next().unwrap_or(0.0)], frame].concat();
    block.chunks(layout.width()).flat_map(pair).collect()
}
