//! `mcp`: serves Jarvis's tools to another program.

use anyhow::{Context, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    JsonObject, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde::Deserialize;
use serde_json::{Value, json};

use super::client::{self, Client};
use crate::bus;

const INSTRUCTIONS: &str = "Jarvis is a voice assistant on the user's computer. A result starts \
    with its outcome: \"done\" was checked, \"unverified\" was attempted but cannot be checked, and \
    \"started\" is still going on. Only the user can confirm an action, and not through this server.";

/// Answers on standard input and output until the input ends.
pub async fn serve() -> Result<()> {
    let bridge = Bridge(client::connect().await?);
    let session = bridge.serve(rmcp::transport::stdio()).await;
    session
        .context("no MCP client spoke; this command is for other programs to run")?
        .waiting()
        .await?;
    Ok(())
}

/// Passes calls to the service, whose gate judges them like any others.
struct Bridge(Client);

/// An entry of `DescribeTools`.
#[derive(Deserialize)]
struct Described {
    name: String,
    purpose: String,
    effect: String,
    schema: JsonObject,
}

impl Described {
    /// Many clients pass names on to models that allow no dot in one.
    fn served_name(&self) -> String {
        self.name.replace('.', "_")
    }

    fn into_tool(mut self) -> Tool {
        let hints = ToolAnnotations::new()
            .read_only(self.effect == "reads")
            .destructive(self.effect == "irreversible");
        // Some clients insist on it, even with no arguments.
        self.schema.entry("properties").or_insert(json!({}));
        Tool::new(self.served_name(), self.purpose, self.schema).with_annotations(hints)
    }
}

impl Bridge {
    /// Not those of other programs: the user allowed them to Jarvis, and two bridges could loop.
    async fn own_tools(&self) -> Result<Vec<Described>, ErrorData> {
        let described = match self.0.describe_tools().await {
            Ok(described) => described,
            Err(error) => return Err(self.unanswered(error).await),
        };
        let mut tools: Vec<Described> = serde_json::from_str(&described)
            .map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        tools.retain(|tool| tool.effect != "unknown");
        Ok(tools)
    }

    async fn unanswered(&self, error: zbus::Error) -> ErrorData {
        match bus::is_running(self.0.inner().connection(), bus::NAME).await {
            Ok(true) => ErrorData::internal_error(error.to_string(), None),
            _ => ErrorData::internal_error(client::NOT_RUNNING, None),
        }
    }
}

impl ServerHandler for Bridge {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("jarvis", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = self.own_tools().await?.into_iter().map(Described::into_tool);
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tools = self.own_tools().await?;
        let tool =
            tools.iter().find(|tool| tool.served_name() == request.name).ok_or_else(|| {
                ErrorData::invalid_params(
                    format!("there is no tool named {:?}", request.name),
                    None,
                )
            })?;
        let arguments = Value::from(request.arguments.unwrap_or_default()).to_string();
        let (reply, outcome) = match self.0.call_tool(&tool.name, &arguments).await {
            Ok(answer) => answer,
            Err(error) => return Err(self.unanswered(error).await),
        };
        Ok(CallToolResponse::Complete(match outcome.as_str() {
            "failed" | "ask" => CallToolResult::error(vec![ContentBlock::text(reply)]),
            _ => CallToolResult::success(vec![ContentBlock::text(format!("{outcome}: {reply}"))]),
        }))
    }
}
