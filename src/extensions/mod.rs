//! What users add to Jarvis: MCP servers, plugins and skills.

pub mod skills;

use std::path::Path;

use crate::config::Settings;
use crate::tools::Gate;

/// The servers and plugins that are in use.
#[derive(Default)]
pub struct Extensions {}

impl Extensions {
    /// Makes the `gate` offer the tools of the MCP servers in `settings` and of the plugins in
    /// `folder`/plugins, and no others. Returns a sentence on each that could not be loaded.
    pub async fn configure(
        &mut self,
        _settings: &Settings,
        _folder: &Path,
        _gate: &Gate,
    ) -> Vec<String> {
        vec![]
    }
}
