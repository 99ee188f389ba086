//! What users add to Jarvis: MCP servers, plugins and skills.

mod connection;
pub(crate) mod jobs;
mod plugin;
mod provider;
mod sandbox;
mod server;
pub mod skills;
mod system_calls;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use futures_util::stream::{FuturesUnordered, StreamExt};

use self::plugin::Plugin;
pub(crate) use self::provider::clipped;
use self::provider::{Listing, Provider};
use self::server::Server;
use crate::config::Settings;
use crate::config::chat::McpSettings;
use crate::tools::{Effect, Gate};
use crate::user_files;

const MOST_PLUGINS: usize = 32;
const LONGEST_AREA: usize = 32;

/// The servers and plugins that are in use.
#[derive(Default)]
pub struct Extensions {
    servers: Vec<Arc<Server>>,
    /// By area. Each list stays on offer until its program has answered again.
    listed: BTreeMap<String, Vec<Listing>>,
}

impl Extensions {
    /// Makes the `gate` offer the tools of the MCP servers in `settings` and of the plugins and
    /// skills in `folder`, and no others. Returns a sentence on each that could not be loaded.
    pub async fn configure(
        &mut self,
        settings: &Settings,
        folder: &Path,
        gate: &Gate,
    ) -> Vec<String> {
        let (plugins, mut problems) = user_files::list(&folder.join("plugins"), MOST_PLUGINS);
        self.servers = settings.mcp.iter().map(|wanted| self.kept_or_new(wanted)).collect();
        let servers = self.servers.iter().map(|server| server.clone() as Arc<dyn Provider>);
        let plugins = (plugins.into_iter().filter(|path| !path.is_dir()))
            .map(|path| Arc::new(Plugin::new(path)) as Arc<dyn Provider>);

        let skills = (skills::Program::all(folder, &settings.web).into_iter())
            .map(|program| Arc::new(program) as Arc<dyn Provider>);
        let (mut areas, mut providers) = (Areas::of(gate), Vec::new());
        for provider in servers.chain(plugins).chain(skills) {
            match areas.claim(provider.area()) {
                Ok(()) => providers.push(provider),
                Err(mistake) => problems.push(provider::report(&*provider, &mistake.to_string())),
            }
        }
        problems.extend(self.load(&providers, gate).await);
        problems
    }

    /// Offers each one's tools as they arrive, so that none waits for another that hangs.
    async fn load(&mut self, providers: &[Arc<dyn Provider>], gate: &Gate) -> Vec<String> {
        self.listed.retain(|area, _| providers.iter().any(|provider| provider.area() == area));
        self.offer(providers, gate);
        let mut loading = FuturesUnordered::new();
        for provider in providers {
            loading.push(async move { (provider, provider::load(&**provider).await) });
        }
        let mut problems = Vec::new();
        while let Some((provider, loaded)) = loading.next().await {
            let (listings, found) =
                loaded.unwrap_or_else(|error| (vec![], vec![format!("{error:#}")]));
            problems.extend(found.iter().map(|problem| provider::report(&**provider, problem)));
            self.listed.insert(provider.area().into(), listings);
            self.offer(providers, gate);
        }
        problems.sort();
        problems
    }

    fn offer(&self, providers: &[Arc<dyn Provider>], gate: &Gate) {
        let tools = providers.iter().flat_map(|provider| {
            let listings = self.listed.get(provider.area()).into_iter().flatten();
            listings.map(|listing| listing.clone().into_tool(provider.clone()))
        });
        gate.offer(tools.collect());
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

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use futures_util::future::{BoxFuture, pending, ready};
    use serde_json::json;

    use super::provider::Answer;
    use super::*;
    use crate::tools::Arguments;

    /// An area, and its one tool unless it hangs.
    struct Scripted(&'static str, Option<&'static str>);

    impl Provider for Scripted {
        fn kind(&self) -> &'static str {
            "script"
        }

        fn area(&self) -> &str {
            self.0
        }

        fn list(&self) -> BoxFuture<'_, Result<Vec<Listing>>> {
            let Some(name) = self.1 else { return pending().boxed() };
            let listings = serde_json::from_value(json!([{"name": name, "description": ""}]));
            ready(Ok(listings.unwrap())).boxed()
        }

        fn call<'a>(&'a self, _: &'a str, _: Arguments) -> BoxFuture<'a, Answer> {
            pending().boxed()
        }
    }

    #[tokio::test]
    async fn a_program_that_hangs_holds_up_no_change_to_the_others() {
        let (mut extensions, gate) = (Extensions::default(), Gate::from_iter([]));
        let mut offered_at_once = |scripts: [Scripted; 2]| {
            let providers = scripts.map(|script| Arc::new(script) as Arc<dyn Provider>);
            extensions.load(&providers, &gate).now_or_never();
            gate.describe().into_iter().map(|tool| tool.name).collect::<Vec<_>>()
        };
        assert_eq!(offered_at_once([Scripted("a", None), Scripted("b", Some("x"))]), ["b.x"]);
        let offered = offered_at_once([Scripted("b", None), Scripted("c", Some("y"))]);
        assert_eq!(offered, ["b.x", "c.y"]);
        assert_eq!(offered_at_once([Scripted("a", None), Scripted("c", Some("z"))]), ["c.z"]);
    }
}
