//! Sends a message through Telegram, Slack or ntfy, and the rule that all sending follows.

use futures_util::TryFutureExt;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{connected, given, quoted};
use crate::config::connections::Connected;
use crate::connections::slack::Slack;
use crate::connections::telegram::{self, Bot};
use crate::connections::{Service, Trouble, ntfy};
use crate::language::wording::one_of;
use crate::say;
use crate::tools::{
    Assent, Attempt, Context, Detail, Effect, Outcome, Tool, ask, done, fail, names,
};

const MOST_OFFERED: usize = 5;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Via {
    Telegram,
    Slack,
    Ntfy,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Message {
    /// It may be left out if only one is connected.
    via: Option<Via>,
    /// A paired Telegram chat, or a Slack channel or person.
    to: Option<String>,
    text: Option<String>,
}

pub fn tools() -> Vec<Tool> {
    let purpose = "Sends a chat message or a phone notification, once the user has confirmed it.";
    let tool = Tool::new("message.send", Effect::SendsData, purpose, send).asking_first();
    vec![tool.offered_if(|settings| !ways(&settings.connections).is_empty())]
}

impl Via {
    fn service(self) -> Service {
        match self {
            Self::Telegram => Service::Telegram,
            Self::Slack => Service::Slack,
            Self::Ntfy => Service::Ntfy,
        }
    }
}

fn ways(connected: &Connected) -> Vec<Via> {
    [Via::Telegram, Via::Slack, Via::Ntfy]
        .into_iter()
        .filter(|via| via.service().is_in(connected))
        .collect()
}

/// The text to send, or else the question or the refusal.
pub fn words(text: &Option<String>, most_bytes: usize) -> Result<&str, Outcome> {
    let text = given(text).ok_or_else(|| ask(Detail::Text, say!("ask-message")))?;
    if text.len() > most_bytes {
        Err(fail(say!("message-too-long", bytes = most_bytes)))
    } else {
        Ok(text)
    }
}

/// Runs `send` once a person has confirmed `description`, and never again by itself. If the same
/// message may have gone out already, the question says so.
pub async fn once(
    description: String,
    send: impl Future<Output = Result<(), (Service, Trouble)>>,
    context: &Context,
) -> Result<(), Outcome> {
    let (sent, again) =
        (&context.world.connections.sent, say!("message-again", call = &description));
    let is_repeat = sent.has(&description);
    context.confirm(if is_repeat { again } else { description.clone() }, Assent::Word)?;
    // Before it goes, since the call may be cut off at any moment.
    sent.add(&description);
    let result = send.await;
    if !is_repeat && result.as_ref().is_err_and(|(_, trouble)| *trouble != Trouble::Unanswered) {
        sent.remove(&description);
    }
    Ok(result?)
}

/// The one of `all` that is called `wanted`.
fn addressee<T>(
    all: Vec<T>,
    wanted: Option<&str>,
    name: impl Fn(&T) -> String,
) -> Result<T, Outcome> {
    let mut found = match wanted {
        Some(wanted) => names::called(all, wanted, &name),
        None if all.len() > MOST_OFFERED => {
            return Err(ask(Detail::Recipient, say!("ask-recipient")));
        }
        None => all,
    };
    match found.len() {
        0 => Err(ask(
            Detail::Recipient,
            say!("ask-recipient-again", name = wanted.unwrap_or_default()),
        )),
        1 => Ok(found.remove(0)),
        _ => {
            let options: Vec<String> = found.iter().take(MOST_OFFERED).map(name).collect();
            Err(quoted(ask(Detail::Recipient, say!("ask-which", options = one_of(&options)))))
        }
    }
}

async fn send(Message { via, to, text }: Message, context: Context) -> Attempt {
    let (all, access, to) = (&context.settings.connections, context.access(), given(&to));
    let via = match (via, &ways(all)[..]) {
        (Some(via), _) | (None, &[via]) => via,
        (None, []) => return Err(fail(say!("message-no-way"))),
        (None, _) => return Err(ask(Detail::Messenger, say!("ask-messenger"))),
    };
    let (service, text) = (via.service(), words(&text, telegram::MOST_BYTES.min(ntfy::MOST_BYTES)));
    let source = say!("service", name = service.name());
    let proposal =
        |to: &str, text| say!("message-proposal", to = to, source = &source, text = text);
    let blame = |trouble| (service, trouble);
    let to = match via {
        Via::Telegram => {
            let settings = connected(service, &all.telegram)?;
            let (name, chat) =
                addressee(settings.chats.iter().collect(), to, |(name, _)| name.to_string())?;
            let (bot, text) = (Bot(access, &settings.url), text?);
            once(proposal(name, text), bot.send(*chat, text, &[]).map_err(blame), &context).await?;
            name.clone()
        }
        Via::Slack => {
            let slack = Slack(access, connected(service, &all.slack)?);
            let to =
                addressee(service.attempt(slack.addressees()).await?, to, |one| one.name.clone())?;
            let text = text?;
            once(proposal(&to.name, text), slack.send(&to, text).map_err(blame), &context).await?;
            to.name
        }
        Via::Ntfy => {
            let (account, text, to) =
                (connected(service, &all.ntfy)?, text?, say!("message-own-topic"));
            once(proposal(&to, text), ntfy::send(access, account, text).map_err(blame), &context)
                .await?;
            to
        }
    };
    Ok(done(say!("message-sent", to = to, source = source)))
}
