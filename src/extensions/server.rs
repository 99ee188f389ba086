//! An MCP server's tools. Its session opens when it is needed, and again after any mishap.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::ServiceError;
use rmcp::model::{CallToolRequestParams, CallToolResult, ContentBlock, ResourceContents};
use tokio::sync::Mutex;

use super::connection::{self, Connection};
use super::provider::{Answer, Listing, Provider};
use crate::config::chat::McpSettings;
use crate::tools::Arguments;

const MOST_PAGES: usize = 32;
const NOT_TEXT: &str = "[something other than text]";

/// One `[[mcp]]` table, and its session if there is one.
pub struct Server {
    settings: McpSettings,
    /// Held while a session opens, so that calls at the same time start only one process.
    opening: Mutex<()>,
    current: std::sync::Mutex<Option<Arc<Connection>>>,
}

/// One use of a session. Unless the server answers, the session is given up, however the use ends.
struct Exchange<'a> {
    server: &'a Server,
    connection: Arc<Connection>,
    answered: bool,
}

impl Drop for Exchange<'_> {
    fn drop(&mut self) {
        if !self.answered {
            self.server.current().take_if(|current| Arc::ptr_eq(current, &self.connection));
        }
    }
}

impl Server {
    /// Nothing is started yet.
    pub fn new(settings: McpSettings) -> Self {
        Self { settings, opening: Mutex::default(), current: Default::default() }
    }

    /// What it was made from.
    pub fn settings(&self) -> &McpSettings {
        &self.settings
    }

    fn current(&self) -> std::sync::MutexGuard<'_, Option<Arc<Connection>>> {
        self.current.lock().expect("nothing panics with it")
    }

    async fn exchange(&self) -> Result<Exchange<'_>> {
        let _opening = self.opening.lock().await;
        let open = self.current().take().filter(|open| !open.session.is_transport_closed());
        let connection = match open {
            Some(open) => open,
            None => Arc::new(Connection::open(&self.settings).await?),
        };
        *self.current() = Some(connection.clone());
        Ok(Exchange { server: self, connection, answered: false })
    }
}

impl Provider for Server {
    fn kind(&self) -> &'static str {
        "MCP server"
    }

    fn area(&self) -> &str {
        &self.settings.name
    }

    fn list(&self) -> BoxFuture<'_, Result<Vec<Listing>>> {
        async move {
            let mut exchange = self.exchange().await?;
            let listed =
                exchange.connection.session.list_all_tools_with_max_pages(MOST_PAGES).await;
            let listed = listed.map_err(|error| anyhow!(explained(error)))?;
            exchange.answered = true;
            // Its hints, such as "read-only", are only its own word, so they are dropped here.
            let listings = listed.items.into_iter().map(|tool| Listing {
                schema: tool.input_schema.as_ref().clone().into(),
                name: tool.name.into(),
                description: tool.description.unwrap_or_default().into(),
            });
            Ok(listings.collect())
        }
        .boxed()
    }

    fn call<'a>(&'a self, tool: &'a str, arguments: Arguments) -> BoxFuture<'a, Answer> {
        async move {
            let mut exchange = match self.exchange().await {
                Ok(exchange) => exchange,
                Err(error) => return Answer::Unreached(format!("{error:#}")),
            };
            let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
            let answer = match exchange.connection.session.call_tool(request).await {
                Ok(result) if result.is_error == Some(true) => Answer::Refused(text_of(&result)),
                Ok(result) => Answer::Given(text_of(&result)),
                Err(ServiceError::McpError(error)) => Answer::Refused(error.message.into()),
                // Never sent again, since it may have acted already.
                Err(error) => return Answer::Lost(explained(error)),
            };
            exchange.answered = true;
            answer
        }
        .boxed()
    }
}

fn explained(error: ServiceError) -> String {
    match error {
        ServiceError::TransportSend(error) => connection::cause(error),
        ServiceError::TransportClosed => "it ended before it answered".into(),
        other => other.to_string(),
    }
}

fn text_of(result: &CallToolResult) -> String {
    let text = |block: &ContentBlock| match (block.as_text(), block.as_resource()) {
        (Some(block), _) => block.text.clone(),
        (_, Some(embedded)) => match &embedded.resource {
            ResourceContents::TextResourceContents { text, .. } => text.clone(),
            _ => NOT_TEXT.into(),
        },
        _ => block.as_resource_link().map_or(NOT_TEXT, |link| &link.uri).into(),
    };
    match &result.structured_content {
        Some(value) if result.content.is_empty() => value.to_string(),
        _ => result.content.iter().map(text).collect::<Vec<_>>().join("\n"),
    }
}
