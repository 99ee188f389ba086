//! `connect`: sets up a service, tests it, and only then saves anything.

mod accounts;
mod browser;
mod chats;
mod devices;
mod trial;

use anyhow::{Result, bail};
use clap::ValueEnum;
use serde_json::json;

use super::exit::Exit;
use super::output::Output;
use super::setup::ask;
use crate::config::connections::{Connected, with_connection};
use crate::config::paths::Paths;
use crate::config::{edit, file};
use crate::connections::{Access, Service, Trouble, home, login};
use crate::secrets::{self, Name};

#[derive(clap::Args)]
pub struct Options {
    /// The service to set up; with none, test those that are connected
    service: Option<Service>,
    /// Turn it off, and remove its keys
    #[arg(long, requires = "service")]
    remove: bool,
    /// Keep its keys in private files even if there is a keyring
    #[arg(long, requires = "service")]
    file: bool,
    /// The address of Telegram's, Slack's or Spotify's API, if not the usual one
    #[arg(long, value_name = "URL", requires = "service")]
    server: Option<String>,
    /// For OAuth with a provider other than Google or Spotify: its page for consent
    #[arg(long, value_name = "URL", requires = "token_url")]
    authorize_url: Option<String>,
    /// That provider's address for tokens
    #[arg(long, value_name = "URL", requires = "authorize_url")]
    token_url: Option<String>,
    /// The scopes to ask it for
    #[arg(long, requires = "authorize_url")]
    scope: Option<String>,
}

/// One run of the questions. The keys that it is given stay on trial in `access`.
struct Setup<'a> {
    service: Service,
    options: &'a Options,
    access: &'a Access,
    connected: Connected,
}

pub async fn run(options: Options, paths: &Paths, output: Output) -> Result<Exit> {
    let connected = file::load(&paths.settings)?.connections;
    let access = Access::new(zbus::Connection::session().await.ok());
    let Some(service) = options.service else { return list(&access, &connected, output).await };
    let name = service.name();
    if options.remove {
        edit::save(
            &paths.settings,
            &with_connection(&paths.settings, &name, &Connected::default())?,
        )?;
        let pin = (service == Service::Home).then(|| home::PIN.into());
        for key in [service.key(), login::client_key(service)].into_iter().chain(pin) {
            secrets::remove(&Name::new(&key)?).await?;
        }
        output
            .line(json!({"service": name, "connected": false}), format!("Disconnected {name}."))?;
    } else {
        let mut setup = Setup { service, options: &options, access: &access, connected };
        setup.ask().await?;
        // Before the trial, so that no password goes to an address that the settings refuse.
        let checked = with_connection(&paths.settings, &name, &setup.connected);
        checked.map_err(|mistake| Exit::Invalid.because(mistake))?;
        let finding = setup.reached(trial::test(service, &access, &setup.connected).await)?;
        setup.keep_keys().await?;
        edit::save(&paths.settings, &with_connection(&paths.settings, &name, &setup.connected)?)?;
        let line = json!({"service": name, "connected": true, "finding": finding});
        output.line(line, format!("Connected {name}: {finding}."))?;
    }
    super::client::reload_if_running().await.ok();
    Ok(Exit::Done)
}

async fn list(access: &Access, connected: &Connected, output: Output) -> Result<Exit> {
    let mut has_failed = false;
    for &service in Service::value_variants() {
        let (name, is_on) = (service.name(), service.is_in(connected));
        let (works, finding) = match trial::test(service, access, connected).await {
            Ok(finding) => (true, finding),
            Err(_) if !is_on => (false, "off".into()),
            Err(trouble) => (false, trouble.describe(service)),
        };
        has_failed |= is_on && !works;
        let line = json!({"service": name, "connected": is_on, "works": works, "finding": finding});
        output.line(line, format!("{name:9} {finding}"))?;
    }
    Ok(Exit::failed_if(has_failed))
}

/// Asks for a line. Enter gives `usual`, which may be empty.
fn text(question: &str, usual: &str) -> Result<String> {
    let shown = if usual.is_empty() { "none" } else { usual };
    Ok(ask::until(question, shown, |answer| Ok(answer.to_owned()))?.unwrap_or(usual.into()))
}

impl Setup<'_> {
    async fn ask(&mut self) -> Result<()> {
        match self.service {
            Service::Home => self.home().await,
            Service::Mqtt => self.mqtt(),
            Service::Mail => self.mail().await,
            Service::Contacts => self.contacts().await,
            Service::Calendar => self.calendar().await,
            Service::Spotify => self.spotify().await,
            Service::Telegram => self.telegram().await,
            Service::Slack => self.slack(),
            Service::Ntfy => self.ntfy(),
        }
    }

    /// Asks for a key to try under `name`. Enter leaves the one that is kept, if there is one.
    fn key(&self, question: &str, name: String) -> Result<()> {
        let kept = Name::new(&name)?;
        let usual = if self.service.is_in(&self.connected) { "as before" } else { "none" };
        let check = |answer: &str| kept.key(answer.as_bytes()).map(|_| answer.to_owned());
        if let Some(key) = ask::secret(question, usual, check)? {
            self.access.try_key(name, key);
        }
        Ok(())
    }

    fn server(&self, before: Option<&str>, usual: &str) -> String {
        self.options.server.as_deref().or(before).unwrap_or(usual).into()
    }

    fn reached<T>(&self, result: Result<T, Trouble>) -> Result<T> {
        match result {
            Ok(value) => Ok(value),
            Err(Trouble::Denied) => bail!("the login was refused; nothing was changed"),
            Err(Trouble::NoKey) => bail!("it needs a password or a token; nothing was changed"),
            Err(trouble) => bail!("{} Nothing was changed.", trouble.describe(self.service)),
        }
    }

    async fn keep_keys(&self) -> Result<()> {
        for (name, key) in self.access.keys_on_trial() {
            let name = Name::new(&name)?;
            let key = name.key(key.as_bytes())?;
            match self.options.file {
                true => secrets::keep_in_file(&name, &key).await?,
                false => secrets::keep(&name, &key).await?,
            };
        }
        Ok(())
    }
}
