//! Chat models: a streaming client for each protocol, and the ladder that chooses among them.

mod address;
mod draft;
mod exchange;
mod failure;
mod fault;
mod frames;
mod ladder;
mod message;
mod prompted;
mod protocol;
mod rests;
mod server;
mod styles;
mod tags;
#[cfg(test)]
mod tests;
mod wire;

pub use self::address::{is_hosted, is_outside};
pub use self::failure::Failure;
use self::fault::Fault;
pub use self::ladder::Ladder;
pub use self::message::{Answer, Message, Prompt, ToolCall, ToolSpec, marked};
use self::server::{Clients, Server};
use crate::config::chat::ModelSettings;

/// A local model with no more context than this is taken to be a small one.
const SMALL_CONTEXT: usize = 16_384;

/// Something that happens while an answer is on its way.
#[derive(Clone, Debug, PartialEq)]
pub enum Progress {
    /// The request is about to go to this model.
    Trying {
        /// Its name in the settings.
        model: String,
        /// Whether it is outside this machine and its network.
        hosted: bool,
    },
    /// More of the answer's words. Never reasoning, and never a call.
    Text(String),
}

/// The names of the models that the server of `model` offers. Its `name` is not looked at.
pub async fn list_models(model: &ModelSettings) -> Result<Vec<String>, Failure> {
    let list = async {
        let server = Server::reach(model, &Clients::default(), server::key(model).await)?;
        let listing = server.get(&server.protocol.listing_path(server.path())).await?;
        server.protocol.listed(&listing).ok_or(Fault::Unreadable)
    };
    list.await.map_err(|fault| {
        // No model was named, so it is the address that is wrong.
        Failure::of(model, if fault == Fault::UnknownModel { Fault::Rejected(404) } else { fault })
    })
}

/// The name under which the key of `model` is kept.
pub fn key_name(model: &ModelSettings) -> String {
    model.key_name.clone().unwrap_or_else(|| address::host(model))
}

/// Whether `model` is likely to be slow, and to do best with short prompts and few choices.
pub fn is_small(model: &ModelSettings) -> bool {
    !is_hosted(model) && model.context <= SMALL_CONTEXT
}
