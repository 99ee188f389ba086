//! One thing done in the browser: judged by the guard, and then done or put to a person.

use reqwest::Url;
use serde::{Deserialize, Serialize};

use crate::browser::guard::{self, Verdict};
use crate::browser::page::{Acted, Control, Facts, Gesture, Handle};
use crate::browser::{Actor, Browser, Held, places};
use crate::language::wording::short_line;
use crate::say;
use crate::tasks::Awaited;

const LONGEST_NAME: usize = 100;
const LONGEST_VALUE: usize = 2000;

#[derive(Clone, Serialize, Deserialize)]
pub enum Deed {
    Go {
        tab: String,
        address: String,
    },
    Touch {
        handle: Handle,
        gesture: Gesture,
    },
    /// Letting go a request that the page made by itself.
    Release {
        request: String,
    },
}

/// Why the agent cannot simply go on.
pub enum Stop {
    /// It is to look again.
    Failed(String),
    /// A person is needed, perhaps to confirm a deed.
    Waits(Awaited, String, Option<Box<Deed>>),
}

impl From<String> for Stop {
    fn from(reason: String) -> Self {
        Self::Failed(reason)
    }
}

impl From<Held> for Stop {
    fn from(Held { id, summary, body, .. }: Held) -> Self {
        let question = say!(
            "browser-confirm-request",
            request = short_line(&summary, LONGEST_VALUE),
            fields = field_names(&body)
        );
        Deed::Release { request: id }.waits("unknown", question)
    }
}

/// Only the names, since the user may have typed a password into that form.
fn field_names(body: &str) -> String {
    let names: Vec<String> = match serde_json::from_str::<crate::tools::Arguments>(body) {
        Ok(object) => object.into_iter().map(|(name, _)| name).collect(),
        Err(_) if body.starts_with("--") => {
            let parts = body.split("form-data; name=\"").skip(1);
            parts.filter_map(|part| Some(part.split_once('"')?.0.into())).collect()
        }
        Err(_) => body.split('&').filter_map(|pair| Some(pair.split_once('=')?.0.into())).collect(),
    };
    format!("{:?}", short_line(&names.join(", "), LONGEST_NAME * 3))
}

impl Deed {
    /// A television can say "yes", so money and security need a button.
    fn waits(self, reason: &str, question: String) -> Stop {
        let awaited = if ["buy", "security", "unknown"].contains(&reason) {
            Awaited::Button
        } else {
            Awaited::Word
        };
        Stop::Waits(awaited, question, Some(self.into()))
    }

    /// Does it unless the guard wants a person. A `caution` adds a pause, and nothing takes one away.
    pub async fn attempt(
        self,
        browser: &Browser,
        caution: Option<&'static str>,
    ) -> Result<(), Stop> {
        let (verdict, facts) = match &self {
            Self::Go { address, .. } => (guard::of_address(&parsed(address)?), Facts::default()),
            Self::Touch { handle, gesture } => {
                let facts = browser.inspect(handle).await?;
                (guard::of_gesture(gesture, &facts), facts)
            }
            Self::Release { .. } => return Err(say!("browser-control-gone").into()),
        };
        let actor = match (verdict, caution) {
            (Verdict::Theirs, _) => {
                let request =
                    say!("browser-theirs", name = short_line(&facts.control.name, LONGEST_NAME));
                return Err(Stop::Waits(Awaited::Help, request, None));
            }
            (Verdict::Guarded(reason), _) | (_, Some(reason)) => {
                if let Self::Touch { handle, .. } = &self {
                    browser.seal(handle).await?;
                }
                let question = self.describe(reason, &facts);
                return Err(self.waits(reason, question));
            }
            (Verdict::Search, None) => Actor::Searcher,
            (Verdict::Free, None) => Actor::Agent,
        };
        browser.take_declined();
        match (self.carry_out(browser, actor, false).await?, browser.take_declined()) {
            // The page itself thought it worth asking about.
            (_, Some(_)) => Box::pin(self.attempt(browser, Some("unknown"))).await,
            (Acted::Done, _) => Ok(()),
            (Acted::Changed, _) => Err(say!("browser-control-gone").into()),
            (Acted::Refused, _) => Err(say!("browser-control-refused").into()),
        }
    }

    /// Does what a person has confirmed, or asks again if the page is no longer what they saw.
    pub async fn confirmed(self, browser: &Browser) -> Result<(), Stop> {
        match self.carry_out(browser, Actor::Sender, true).await? {
            Acted::Done => Ok(()),
            Acted::Refused => Err(say!("browser-control-refused").into()),
            Acted::Changed => {
                self.attempt(browser, Some("unknown")).await.map_err(|stop| match stop {
                    Stop::Waits(awaited, question, deed) => {
                        Stop::Waits(awaited, say!("browser-changed", question = question), deed)
                    }
                    failed => failed,
                })
            }
        }
    }

    async fn carry_out(
        &self,
        browser: &Browser,
        actor: Actor,
        confirmed: bool,
    ) -> Result<Acted, String> {
        browser.act_as(actor);
        let acted = match self {
            Self::Go { tab, address } => {
                browser.go(tab, &parsed(address)?).await.map(|()| Acted::Done)
            }
            Self::Touch { handle, gesture } => browser.act(handle, gesture, confirmed).await,
            Self::Release { request } if browser.pass_held(request) => Ok(Acted::Done),
            Self::Release { .. } => Ok(Acted::Changed),
        };
        if acted == Ok(Acted::Done) {
            browser.settle().await;
        }
        browser.act_as(Actor::Agent);
        acted
    }

    /// The first line is for saying aloud. The page's words are quoted, so none can pass for Jarvis's.
    fn describe(&self, reason: &str, facts: &Facts) -> String {
        let quoted = |text: &str, longest| format!("{:?}", short_line(text, longest));
        let name = quoted(&facts.control.name, LONGEST_NAME);
        let (step, address) = match self {
            Self::Go { address, .. } => (say!("browser-step-go"), address),
            Self::Touch { gesture: Gesture::Enter, .. } => {
                (say!("browser-step-enter", name = name), &facts.address)
            }
            Self::Touch { gesture: Gesture::Type(text) | Gesture::Select(text), .. } => {
                (say!("browser-step-put", text = format!("{text:?}"), name = name), &facts.address)
            }
            _ if facts.control.name.is_empty() => (
                say!("browser-step-icon", hints = quoted(&facts.hints, LONGEST_NAME)),
                &facts.address,
            ),
            _ => (say!("browser-step-click", name = name), &facts.address),
        };
        let site = Url::parse(address).map_or_default(|url| places::site(&url).to_owned());
        let mut lines =
            vec![say!("browser-confirm", step = step, site = site, reason = reason), bare(address)];
        lines.extend(facts.link.iter().map(|link| say!("browser-leads-to", address = bare(link))));
        if !facts.nearby.is_empty() {
            lines.push(say!("browser-nearby", text = quoted(&facts.nearby, LONGEST_VALUE)));
        }
        let submits = facts.submits || matches!(self, Self::Touch { gesture: Gesture::Enter, .. });
        if let Some(form) = facts.form.as_ref().filter(|_| submits) {
            let field = |field: &Control| {
                let value = if guard::is_secret(field) { "…" } else { &field.value };
                format!("{}: {}", quoted(&field.name, LONGEST_NAME), quoted(value, LONGEST_VALUE))
            };
            lines.push(say!("browser-form", address = bare(&form.action)));
            lines.extend(form.fields.iter().filter(|field| !field.value.is_empty()).map(field));
        }
        lines.join("\n")
    }
}

pub fn parsed(address: &str) -> Result<Url, String> {
    places::parse(address).ok_or_else(|| say!("browser-not-web"))
}

/// As it would be said, since the gate takes a "yes" only for a question that it can read out in full.
fn bare(address: &str) -> String {
    let rest = ["https://", "http://"].iter().find_map(|scheme| address.strip_prefix(scheme));
    rest.map_or(address, |rest| rest.trim_prefix("www.")).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_request_shows_its_fields_names_and_none_of_their_values() {
        let part = |name| {
            format!("--x\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\nhun&ter=2\r\n")
        };
        let multipart = part("key") + &part("user");
        for body in [&multipart, "key=hunter2&user=ada", r#"{"key": "hunter2", "user": "ada"}"#] {
            assert_eq!(field_names(body), "\"key, user\"");
        }
    }
}
