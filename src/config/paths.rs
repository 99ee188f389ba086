//! Where Jarvis keeps its files, by the XDG conventions.

use std::path::PathBuf;

use anyhow::{Context, Result};

/// The files and folders of one user.
#[derive(Clone)]
pub struct Paths {
    /// The settings file.
    pub settings: PathBuf,
    /// The folder for the database.
    pub data: PathBuf,
    /// The folder for model files.
    pub models: PathBuf,
}

impl Paths {
    /// The folder with the settings, the persona, plugins and skills.
    pub fn config(&self) -> &std::path::Path {
        self.settings.parent().expect("a file is in a folder")
    }
    /// Reads `XDG_CONFIG_HOME`, `XDG_DATA_HOME` and `JARVIS_MODELS`.
    pub fn from_environment() -> Result<Self> {
        let (config, data) = dirs::config_dir()
            .zip(dirs::data_dir())
            .context("there is no home folder; set HOME")?;
        let data = data.join("jarvis");
        let chosen = std::env::var_os("JARVIS_MODELS").filter(|folder| !folder.is_empty());
        let models = chosen.map_or_else(|| data.join("models"), PathBuf::from);
        Ok(Self { settings: config.join("jarvis/config.toml"), data, models })
    }
}
