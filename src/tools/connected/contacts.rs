//! Finds whom the user means. A name that is unknown, or that fits several, gets a question.

use lettre::message::Mailbox;
use schemars::JsonSchema;
use serde::Deserialize;

use super::given;
use crate::connections::Service;
use crate::connections::contacts::{self, Contact};
use crate::language::wording::{one_of, series};
use crate::language::{ENGLISH, fold};
use crate::say;
use crate::tools::{Attempt, Context, Detail, Effect, Outcome, Tool, ask, done, names};

const MOST_OFFERED: usize = 5;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("contacts.find", Effect::Reads, "Looks up a person's email address.", find)
            .quoting(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Person {
    name: String,
}

async fn find(Person { name }: Person, context: Context) -> Attempt {
    Ok(done(match &called(&name, &context).await?[..] {
        [] => say!("contact-none", name = name),
        found => {
            say!("contacts-found", contacts = series(found.iter().map(describe), MOST_OFFERED))
        }
    }))
}

fn describe(contact: &Contact) -> String {
    say!("contact", name = &contact.name, address = &contact.address)
}

/// By the whole name or a nickname, or else by a part of the name, or of the address too.
async fn called(name: &str, context: &Context) -> Result<Vec<Contact>, Outcome> {
    let Some(settings) = &context.settings.connections.contacts else { return Ok(vec![]) };
    let all = Service::Contacts.attempt(contacts::all(context.access(), settings)).await?;
    let wanted = fold(name);
    let has_words = |text: &str| {
        let own = crate::language::plain_words(text);
        let mut words = wanted.split(' ').filter(|word| *word != "at");
        words.all(|word| own.iter().any(|own| own == word))
    };
    let tests: [&dyn Fn(&Contact) -> bool; 3] = [
        &|one| one.nicknames.iter().any(|own| fold(own) == wanted) || has_words(&one.name),
        &|one| has_words(&format!("{} {}", one.name, one.address)),
        &|one| {
            one.name.split(' ').chain([&*one.name]).any(|own| names::distance(name, own).is_some())
        },
    ];
    let passing = |test: &&dyn Fn(&Contact) -> bool| {
        all.iter().filter(|one| test(one)).cloned().collect::<Vec<_>>()
    };
    Ok(tests.iter().map(passing).find(|found| !found.is_empty()).unwrap_or_default())
}

/// An address as it is typed, or as it is said: "ada at example dot org".
fn address(text: &str) -> Option<Mailbox> {
    let spelt =
        |word| if word == "at" { "@" } else { ENGLISH.value("in_address", word).unwrap_or(word) };
    let lower = text.to_lowercase();
    let spoken = || lower.split(' ').map(spelt).collect::<String>().parse().ok();
    text.parse().ok().or_else(spoken).filter(|found: &Mailbox| found.email.domain().contains('.'))
}

pub async fn recipient(to: &Option<String>, context: &Context) -> Result<Mailbox, Outcome> {
    let to = given(to).ok_or_else(|| ask(Detail::Recipient, say!("ask-recipient")))?;
    if let Some(mailbox) = address(to) {
        return Ok(mailbox);
    }
    let unknown = || ask(Detail::Recipient, say!("ask-recipient-address", name = to));
    match &called(to, context).await?[..] {
        [] => Err(unknown()),
        [only] => {
            Ok(Mailbox::new(Some(only.name.clone()), only.address.parse().map_err(|_| unknown())?))
        }
        several => {
            let is_twin =
                |one: &Contact| several.iter().filter(|other| other.name == one.name).count() > 1;
            let option =
                |one: &Contact| if is_twin(one) { describe(one) } else { one.name.clone() };
            let options: Vec<String> = several.iter().take(MOST_OFFERED).map(option).collect();
            Err(super::quoted(ask(
                Detail::Recipient,
                say!("ask-which", options = one_of(&options)),
            )))
        }
    }
}
