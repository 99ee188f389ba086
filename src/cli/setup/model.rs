//! Has a chat model chosen, tries it, and only then adds it to the settings.

use anyhow::{Result, ensure};

use super::ask::{self, say};
use super::servers::{self, Offer};
use crate::config::chat::{ModelSettings, Work};
use crate::config::edit::{self, Rung};
use crate::config::paths::Paths;
use crate::llm::{self, Ladder, Message, Prompt};
use crate::secrets::{self, Key, Name};

/// Some services have hundreds of models.
const MOST_LISTED: usize = 30;
const TRIAL: &str = "Greet me in one short sentence.";

/// `known` are the models in the settings, and `addresses` replace the usual local ones.
pub async fn choose(paths: &Paths, known: &[ModelSettings], addresses: &[String]) -> Result<()> {
    say("\nA chat model takes whatever is not a command that Jarvis knows.")?;
    for model in known {
        say(format!("You have {} at {}.", model.name, model.url))?;
    }
    let mut has_failed = false;
    let model = loop {
        let offers = servers::offers(addresses, known).await;
        let Some((url, answered)) = choose_server(&offers, known.is_empty())? else {
            return Ok(());
        };
        if let Some(host) = servers::other_machine(&url) {
            say(format!(
                "With this server your requests leave this machine: their words, and what tools \
                 return, go to {host}. The sound of your voice does not."
            ))?;
        }
        let mut server = servers::at(&url, known);
        // Some servers list their models to anybody, and want a key only for an answer.
        let replaced =
            if answered && !has_failed { None } else { ask_for_key(&mut server).await? };
        let tried = try_a_model(server).await;
        if let (Ok(None) | Err(_), Some((name, key))) = (&tried, replaced) {
            let place = secrets::keep(&name, &key).await?;
            say(format!("The key that you had before is back in {place}."))?;
        }
        match tried? {
            Some(model) => break model,
            None => has_failed = true,
        }
    };
    add(paths, &model, known)
}

/// The server's address and whether it has answered, unless the user wants none.
fn choose_server(offers: &[Offer], is_first: bool) -> Result<Option<(String, bool)>> {
    if !offers.iter().any(|offer| offer.answered) {
        say("No local server answered. To use one, start it and run this again.")?;
    }
    let mut labels: Vec<&str> = offers.iter().map(|offer| &*offer.label).collect();
    labels.extend(["Another address", if is_first { "None" } else { "No change" }]);
    let chosen = ask::choice("Chat servers:", &labels, labels.len() - 1)?;
    if chosen == offers.len() {
        return Ok(ask::until("Address", "none", servers::address)?.map(|url| (url, false)));
    }
    Ok(offers.get(chosen).map(|offer| (offer.url.clone(), offer.answered)))
}

/// Keeps the key that is typed, and returns the one that it replaced.
async fn ask_for_key(server: &mut ModelSettings) -> Result<Option<(Name, Key)>> {
    let name = servers::key_name(server);
    let (earlier, name) = (secrets::find(&name).await, Name::new(&name)?);
    let usual = if earlier.is_some() { "the one that is kept" } else { "none" };
    let typed = ask::secret(&format!("Key for {name}"), usual, |key| Key::new(key.as_bytes()))?;
    if typed.is_some() || earlier.is_some() {
        // A local server is sent a key only if its settings name one.
        server.key_name = Some(name.to_string());
    }
    let Some(key) = typed else { return Ok(None) };
    say(format!("The key is kept in {}.", secrets::keep(&name, &key).await?))?;
    earlier.map(|earlier| Ok((name, Key::new(earlier.as_bytes())?))).transpose()
}

/// Has one of the server's models chosen, and returns it if it answers.
async fn try_a_model(server: ModelSettings) -> Result<Option<ModelSettings>> {
    match llm::list_models(&server).await {
        Ok(names) if names.is_empty() => say("That server has no models; load one first.")?,
        Ok(names) => {
            let model = ModelSettings { name: choose_name(&names)?, ..server };
            return Ok(answers(&model).await?.then_some(model));
        }
        Err(failure) => say(failure.describe())?,
    }
    Ok(None)
}

/// Part of a name narrows the list, until one model is left or is picked by its number.
fn choose_name(all: &[String]) -> Result<String> {
    let mut left: Vec<&String> = all.iter().collect();
    loop {
        let shown = &left[..left.len().min(MOST_LISTED)];
        ask::list("Models:", shown)?;
        if left.len() > shown.len() {
            say(format!("Type part of a name to find the other {}.", left.len() - shown.len()))?;
        }
        let named = ask::until("Model", left[0], |answer| {
            if let Some(exact) = all.iter().find(|name| *name == answer) {
                return Ok(vec![exact]);
            }
            if answer.parse::<usize>().is_ok() {
                return Ok(Vec::from_iter(ask::pick(answer, shown)?.map(|index| shown[index])));
            }
            let part = answer.to_lowercase();
            let like: Vec<_> =
                all.iter().filter(|name| name.to_lowercase().contains(&part)).collect();
            ensure!(!like.is_empty(), "no model has that in its name");
            Ok(like)
        })?;
        match named {
            Some(several) if several.len() > 1 => left = several,
            one => return Ok(one.unwrap_or(left)[0].clone()),
        }
    }
}

async fn answers(model: &ModelSettings) -> Result<bool> {
    say(format!("Asking {}: \"{TRIAL}\"", model.name))?;
    let prompt = Prompt { messages: vec![Message::User(TRIAL.into())], ..Prompt::default() };
    let (ladder, models) = (Ladder::default(), std::slice::from_ref(model));
    let answer = ladder.answer(models, Work::Conversation, &prompt, &mut |_| ()).await;
    match &answer {
        Ok(answer) => {
            say(format!("It says: {}", answer.text.trim().replace(char::is_control, " ")))?
        }
        Err(failure) => say(format!("{} It was not added.", failure.describe()))?,
    }
    Ok(answer.is_ok())
}

fn add(paths: &Paths, model: &ModelSettings, known: &[ModelSettings]) -> Result<()> {
    if known.iter().any(|old| servers::is_at(old, &model.url) && old.name == model.name) {
        return Ok(say(format!("{} is in your settings already.", model.name))?);
    }
    let places = ["First", "Fallback, for when the others fail"];
    let rung = if known.is_empty() || ask::choice("When is it to be tried?", &places, 1)? == 1 {
        Rung::Last
    } else {
        Rung::First
    };
    edit::save(&paths.settings, &edit::with_model(&paths.settings, model, rung)?)?;
    Ok(say(format!("{} is added.", model.name))?)
}
