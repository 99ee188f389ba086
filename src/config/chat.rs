//! The settings for chat models, and for what they may use.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::checks::*;

/// One `[[models]]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct ModelSettings {
    /// The server's base address, such as `http://localhost:8080/v1`.
    #[serde(deserialize_with = "address")]
    pub url: String,
    /// What the server calls the model.
    pub name: String,
    /// Which protocol the server speaks. By default its address tells.
    pub api: Option<Api>,
    /// The name under which its key is kept, never the key itself. By default, the server's host.
    pub key_name: Option<String>,
    /// How it is told of tools. By default the server is asked.
    pub tools: Option<ToolStyle>,
    /// The most tokens that it is sent and may answer with, together.
    #[serde(default = "usual_context", deserialize_with = "context")]
    pub context: usize,
    /// The only work that it is used for. By default, any.
    pub only: Option<Work>,
    /// Whether it may be shown the screen or the camera.
    #[serde(default)]
    pub sees: bool,
}

/// A chat protocol.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Api {
    OpenAi,
    Ollama,
    Gemini,
    Anthropic,
}

/// How a model learns of its tools.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToolStyle {
    /// Through the protocol.
    Native,
    /// In the text of its prompt.
    Prompt,
}

/// What a model is called for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    /// Somebody is waiting.
    Conversation,
    /// Routines and summaries.
    Background,
}

impl ModelSettings {
    /// Whether it may be used for this `work`.
    pub fn does(&self, work: Work) -> bool {
        self.only.is_none_or(|only| only == work)
    }

    /// A model with every default.
    pub fn new(url: String, name: String) -> Self {
        Self {
            url,
            name,
            api: None,
            key_name: None,
            tools: None,
            context: usual_context(),
            only: None,
            sees: false,
        }
    }
}

fn usual_context() -> usize {
    8192
}

/// How the web is reached.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct WebSettings {
    /// "duckduckgo", or the address of a SearXNG server.
    #[serde(deserialize_with = "search_engine")]
    pub search: String,
    /// Hosts that may be read although their addresses are private, each as `host` or `host:port`.
    #[serde(deserialize_with = "one_or_more")]
    pub private_hosts: Vec<String>,
}

impl Default for WebSettings {
    fn default() -> Self {
        Self { search: "duckduckgo".into(), private_hosts: vec![] }
    }
}

/// One `[[mcp]]` table. It has either a `command` or a `url`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table")]
pub struct McpSettings {
    /// The area of its tools' names.
    pub name: String,
    /// The program and its arguments.
    #[serde(default)]
    pub command: Vec<String>,
    /// Variables for that program.
    #[serde(default)]
    pub env: BTreeMap<String, String>,
    /// The address of a server that speaks streamable HTTP.
    pub url: Option<String>,
    /// The name under which a bearer token for that server is kept.
    pub key_name: Option<String>,
}

/// What the user allows of a tool.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Policy {
    /// It runs with no question, unless outside text may have prompted the call.
    Allow,
    /// Each call waits for a person.
    Ask,
    /// It never runs, and no model hears of it.
    Deny,
}

impl Policy {
    /// The one among `policies` for a tool: its own, or else its area's.
    pub fn of(tool: &str, policies: &BTreeMap<String, Self>) -> Option<Self> {
        Self::keys(tool).iter().find_map(|key| policies.get(key)).copied()
    }

    /// The keys under which a tool's policy may stand, the first that counts first.
    pub fn keys(tool: &str) -> [String; 3] {
        let area = tool.split('.').next().unwrap_or(tool);
        [tool.into(), area.into(), format!("{area}.*")]
    }

    /// Whether `policies` leave a tool that only reads free to run with nobody there.
    pub fn runs_unasked(tool: &str, policies: &BTreeMap<String, Self>) -> bool {
        matches!(Self::of(tool, policies), None | Some(Self::Allow))
    }
}
