//! Finds out, once for each model, how it has to be told of tools.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;

use super::{Fault, Prompt, Server, address, wire};
use crate::config::chat::{Api, ModelSettings, ToolStyle};

/// What has been found out so far.
#[derive(Default)]
pub struct Styles(Mutex<HashMap<String, ToolStyle>>);

impl Styles {
    /// The style in which to send `prompt`. Only a local llama.cpp can be asked in advance.
    pub async fn choose(&self, server: &Server<'_>, prompt: &Prompt) -> ToolStyle {
        let model = server.model;
        let known = model.tools.or_else(|| self.known().get(&address::identity(model)).copied());
        let matters = !prompt.tools.is_empty() || wire::calls(prompt).next().is_some();
        if known.is_some() || !matters || server.api != Api::OpenAi || address::is_hosted(model) {
            return known.unwrap_or(ToolStyle::Native);
        }
        let path = format!("{}/props", server.path().trim_end_matches("/v1"));
        let style = match server.get(&path).await {
            Ok(properties) if drops_tools(&properties) => ToolStyle::Prompt,
            _ => ToolStyle::Native,
        };
        self.learn(model, style);
        style
    }

    /// Keeps `style` for later requests.
    pub fn learn(&self, model: &ModelSettings, style: ToolStyle) {
        self.known().insert(address::identity(model), style);
    }

    /// A server that was down, loading or locked could not tell, and may come back with another
    /// model under the same name.
    pub fn doubt(&self, model: &ModelSettings, fault: Fault) {
        use Fault::{KeyMissing, KeyRefused, Outage, Slow, Unreachable};
        if matches!(fault, Unreachable | Outage | Slow | KeyMissing | KeyRefused) {
            self.known().remove(&address::identity(model));
        }
    }

    fn known(&self) -> MutexGuard<'_, HashMap<String, ToolStyle>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn drops_tools(properties: &Value) -> bool {
    let template = properties["chat_template"].as_str().filter(|template| !template.is_empty());
    properties["chat_template_tool_use"].is_null()
        && (properties["chat_template_caps"]["supports_tools"] == false
            || template.is_some_and(|template| !template.contains("tools")))
}
