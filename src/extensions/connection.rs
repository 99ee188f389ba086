//! Opens a session with an MCP server, on a child's pipes or over HTTP.

use anyhow::{Context, Result, anyhow, bail};
use reqwest::Url;
use rmcp::model::{ClientCapabilities, ClientConfig, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, RunningService};
use rmcp::transport::streamable_http_client::StreamableHttpClientTransportConfig;
use rmcp::transport::{DynamicTransportError, IntoTransport, StreamableHttpClientTransport};
use rmcp::{ClientLifecycleMode as Lifecycle, ClientServiceExt, RoleClient};
use tokio::process::Child;

use crate::config::chat::McpSettings;
use crate::desktop::child::{self, Group};
use crate::secrets;
use crate::web::Web;

/// A session. Dropping it ends the session, and the server if Jarvis started it.
pub struct Connection {
    pub session: RunningService<RoleClient, ClientConfig>,
    /// The child is not waited for until its group is killed, so its id cannot be reused.
    _process: Option<(Group, Child)>,
}

impl Connection {
    /// Starts or reaches the server, and greets it. This has no deadline of its own.
    pub async fn open(settings: &McpSettings) -> Result<Self> {
        // The protocol dropped its handshake in 2026, and a server may speak only one of the two
        // forms. The library's own choice asks the new way first, at which old servers crash.
        let modern = Lifecycle::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
        match Self::open_with(settings, Lifecycle::Initialize).await {
            Err(first) => Self::open_with(settings, modern).await.or(Err(first)),
            opened => opened,
        }
    }

    async fn open_with(settings: &McpSettings, lifecycle: Lifecycle) -> Result<Self> {
        match (settings.command.split_first(), &settings.url) {
            (Some((program, arguments)), None) => {
                Self::start(program, arguments, settings, lifecycle).await
            }
            (None, Some(address)) => {
                Self::reach(address, settings.key_name.as_deref(), lifecycle).await
            }
            (Some(_), Some(_)) => bail!("it has both a command and a url; keep one"),
            (None, None) => bail!("it needs a command or a url"),
        }
    }

    async fn start(
        program: &str,
        arguments: &[String],
        settings: &McpSettings,
        lifecycle: Lifecycle,
    ) -> Result<Self> {
        let (group, mut child) =
            Group::spawn(child::command(program).args(arguments).envs(&settings.env))
                .with_context(|| format!("cannot start {program}"))?;
        let pipes = child.stdout.take().zip(child.stdin.take()).expect("both are piped");
        Ok(Self { session: greet(pipes, lifecycle).await?, _process: Some((group, child)) })
    }

    async fn reach(address: &str, key_name: Option<&str>, lifecycle: Lifecycle) -> Result<Self> {
        let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.context("its url must be an http:// or https:// address")?;
        let client = Web::default().client(&url).ok().context("cannot set up HTTP")?.clone();
        let mut config = StreamableHttpClientTransportConfig::with_uri(url.as_str());
        if let Some(name) = key_name {
            let key = secrets::find(name).await;
            config = config.auth_header(key.with_context(|| format!("no key is named {name:?}"))?);
        }
        let transport = StreamableHttpClientTransport::with_client(client, config);
        Ok(Self { session: greet(transport, lifecycle).await?, _process: None })
    }
}

/// It offers no capabilities, so a server can ask nothing of the user or of a model.
async fn greet<E: std::error::Error + Send + Sync + 'static, A>(
    transport: impl IntoTransport<RoleClient, E, A>,
    lifecycle: Lifecycle,
) -> Result<RunningService<RoleClient, ClientConfig>> {
    let jarvis = Implementation::new("jarvis", env!("CARGO_PKG_VERSION"));
    let mut client = ClientConfig::new(ClientCapabilities::default(), jarvis);
    client.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
    client.serve_with_lifecycle(transport, lifecycle).await.map_err(ungreeted)
}

fn ungreeted(error: ClientInitializeError) -> anyhow::Error {
    match error {
        _ if error.is_authorization_required() => anyhow!("it wants a key, or refused this one"),
        ClientInitializeError::ConnectionClosed(_) => anyhow!("it ended before it answered"),
        ClientInitializeError::TransportError { error, .. } => anyhow!(cause(error)),
        other => anyhow!("it does not answer as an MCP server does: {other}"),
    }
}

/// Only the innermost cause, since the outer ones name Rust types and an address that may be secret.
pub fn cause(error: DynamicTransportError) -> String {
    use rmcp::transport::streamable_http_client::StreamableHttpError as Http;
    let error = match error.error.downcast::<Http<reqwest::Error>>().map(|error| *error) {
        Ok(Http::Client(error)) => anyhow::Error::new(error.without_url()),
        Ok(other) => anyhow::Error::new(other),
        Err(other) => anyhow::Error::from_boxed(other),
    };
    format!("cannot talk to it: {}", error.root_cause())
}
