//! What users add to Jarvis: MCP servers, plugins and skills.

mod child;
mod connection;
mod files;
mod plugin;
mod provider;
mod sandbox;
mod server;
pub mod skills;
mod system_calls;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::future::join_all;

use self::plugin::Plugin;
use self::provider::Provider;
use self::server::Server;
use crate::config::Settings;
use crate::config::chat::McpSettings;
use crate::tools::{Effect, Gate};

const MOST_PLUGINS: usize = 32;
const LONGEST_AREA: usize = 32;

/// The servers and plugins that are in use.
#[derive(Default)]
pub struct Extensions {
    servers: Vec<Arc<Server>>,
}

impl Extensions {
    /// Makes the `gate` offer the tools of the MCP servers in `settings` and of the plugins in
    /// `folder`/plugins, and no others. Returns a sentence on each that could not be loaded.
    pub async fn configure(
        &mut self,
        settings: &Settings,
        folder: &Path,
        gate: &Gate,
    ) -> Vec<String> {
        let (plugins, mut problems) = files::list(&folder.join("plugins"), MOST_PLUGINS);
        self.servers = settings.mcp.iter().map(|wanted| self.kept_or_new(wanted)).collect();
        let servers = self.servers.iter().map(|server| server.clone() as Arc<dyn Provider>);
        let plugins = (plugins.into_iter().filter(|path| !path.is_dir()))
            .map(|path| Arc::new(Plugin::new(path)) as Arc<dyn Provider>);

        let mut areas = Areas::of(gate);
        let loading = servers.chain(plugins).map(|provider| {
            let claimed = areas.claim(provider.area());
            async move {
                let loaded = match claimed {
                    Ok(()) => provider::load(&provider).await,
                    Err(mistake) => Err(mistake),
                };
                let (tools, problems) =
                    loaded.unwrap_or_else(|error| (vec![], vec![format!("{error:#}")]));
                (provider, tools, problems)
            }
        });
        let mut offered = Vec::new();
        for (provider, tools, found) in join_all(loading.collect::<Vec<_>>()).await {
            offered.extend(tools);
            problems.extend(found.iter().map(|problem| provider::report(&*provider, problem)));
        }
        gate.offer(offered);
        problems
    }

    fn kept_or_new(&self, wanted: &McpSettings) -> Arc<Server> {
        let kept = self.servers.iter().find(|server| server.settings() == wanted);
        kept.cloned().unwrap_or_else(|| Arc::new(Server::new(wanted.clone())))
    }
}

/// The first halves of tools' names. A policy can cover a whole area, so none may be shared.
struct Areas {
    own: BTreeSet<String>,
    claimed: BTreeSet<String>,
}

impl Areas {
    fn of(gate: &Gate) -> Self {
        let own = gate.describe().into_iter().filter(|tool| tool.effect != Effect::Unknown);
        let own = own.filter_map(|tool| Some(tool.name.split_once('.')?.0.to_owned()));
        Self { own: own.collect(), claimed: BTreeSet::new() }
    }

    fn claim(&mut self, area: &str) -> Result<()> {
        ensure!(
            provider::is_plain(area, "_-", LONGEST_AREA),
            "its name must be 1 to {LONGEST_AREA} letters, digits, _ or -"
        );
        let area = area.to_ascii_lowercase();
        ensure!(!self.own.contains(&area), "Jarvis's own tools have that name");
        ensure!(self.claimed.insert(area), "another server or plugin has that name");
        Ok(())
    }
}
