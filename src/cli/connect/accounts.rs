//! The questions for mail, contacts, calendars and Spotify.

use anyhow::{Context, Result, ensure};
use lettre::message::Mailbox;

use super::browser::{GOOGLE, SPOTIFY};
use super::{Setup, ask, text};
use crate::config::connections::{Account, CalendarSettings, ContactSettings, Login, MailSettings};
use crate::connections::calendar::Calendars;
use crate::connections::dav::Dav;
use crate::connections::gnome::{self, Offer};
use crate::connections::{Service, spotify};

/// How the user chose to log in.
enum Way {
    Password,
    OAuth,
    Gnome(Offer),
    /// With no account: files or subscriptions.
    Without,
}

impl Setup<'_> {
    async fn way(&self, without: Option<&str>) -> Result<Way> {
        let mut ways = vec![
            ("password, or an app password".to_owned(), Way::Password),
            ("OAuth in a browser (Google)".to_owned(), Way::OAuth),
        ];
        if let Some(bus) = &self.access.bus {
            let offers = gnome::offers(bus, self.service).await.into_iter();
            ways.extend(offers.map(|offer| {
                (format!("GNOME Online Accounts: {}", offer.label), Way::Gnome(offer))
            }));
        }
        ways.extend(without.map(|label| (label.into(), Way::Without)));
        let labels: Vec<&String> = ways.iter().map(|(label, _)| label).collect();
        let chosen = ask::choice("How do you log in?", &labels, 0)?;
        Ok(ways.swap_remove(chosen).1)
    }

    pub(super) async fn mail(&mut self) -> Result<()> {
        let (way, before) = (self.way(None).await?, self.connected.mail.clone());
        if let Way::Gnome(Offer { id, user, addresses, .. }) = way {
            let [address, imap, smtp] = addresses.try_into().expect("a mail account has all three");
            let login = Login::Gnome { account: id };
            self.connected.mail = Some(MailSettings { address, user, imap, smtp, login });
            return Ok(());
        }
        let address = text("Your address", before.as_ref().map_or("", |old| &old.address))?;
        let own = address.parse::<Mailbox>().ok().context("that is not a mail address")?.email;
        let domain = if matches!(way, Way::OAuth) { "gmail.com" } else { own.domain() };
        let (imap, smtp, user) = match before.filter(|old| old.address == address) {
            Some(old) => (old.imap, old.smtp, old.user),
            None => (
                format!("imaps://imap.{domain}"),
                format!("smtps://smtp.{domain}"),
                own.to_string(),
            ),
        };
        let imap = text("IMAP server (imap:// for STARTTLS)", &imap)?;
        let smtp = text("SMTP server (smtp:// for STARTTLS)", &smtp)?;
        let user = text("User name", &user)?;
        let login = match way {
            Way::OAuth => self.authorize(&GOOGLE, "https://mail.google.com/").await?,
            _ => self.key("Password", Service::Mail.key()).map(|()| Login::Key)?,
        };
        self.connected.mail = Some(MailSettings { address, user, imap, smtp, login });
        Ok(())
    }

    /// A CalDAV or CardDAV account, with the address of the collection that holds the user's own.
    async fn dav(&self, without: &str, before: Option<&Account>) -> Result<Option<Account>> {
        let (url, user) = before.map_or(("", ""), |old| (&old.url, &old.user));
        let mut account = match self.way(Some(without)).await? {
            Way::Without => return Ok(None),
            Way::Gnome(Offer { id, user, mut addresses, .. }) => {
                // GNOME puts the user's name in it, which would be sent as a second login.
                let mut url: reqwest::Url = addresses.remove(0).parse()?;
                url.set_username("").ok();
                Account { url: url.into(), user, login: Login::Gnome { account: id } }
            }
            Way::Password => {
                let (url, user) = (text("The server's address", url)?, text("User name", user)?);
                self.key("Password", self.service.key())?;
                Account { url, user, login: Login::Key }
            }
            Way::OAuth => {
                let user = text("Your address", user)?;
                let (usual, scope) = match self.service {
                    Service::Calendar => (
                        format!("https://apidata.googleusercontent.com/caldav/v2/{user}/user"),
                        "calendar",
                    ),
                    _ => ("https://www.googleapis.com/.well-known/carddav".into(), "carddav"),
                };
                let url = text("The server's address", &usual)?;
                let scope = format!("https://www.googleapis.com/auth/{scope}");
                Account { url, user, login: self.authorize(&GOOGLE, &scope).await? }
            }
        };
        ensure!(account.url.starts_with("http"), "the address must start with https:// or http://");
        let dav = Dav { access: self.access, service: self.service, account: &account };
        account.url = self.reached(dav.discover().await)?.into();
        Ok(Some(account))
    }

    pub(super) async fn contacts(&mut self) -> Result<()> {
        let old = self.connected.contacts.clone().unwrap_or_default();
        let carddav = self.dav("no account, only vCard files", old.carddav.as_ref()).await?;
        let path = text(
            "A vCard file, or a folder of them",
            &old.cards.unwrap_or_default().to_string_lossy(),
        )?;
        let in_home = path.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        let cards = (!path.is_empty())
            .then(|| std::fs::canonicalize(in_home.unwrap_or(path.clone().into())));
        let cards = cards.transpose().with_context(|| format!("cannot read {path}"))?;
        ensure!(cards.is_some() || carddav.is_some(), "there is nothing to connect");
        self.connected.contacts = Some(ContactSettings { cards, carddav });
        Ok(())
    }

    pub(super) async fn calendar(&mut self) -> Result<()> {
        let old = self.connected.calendar.clone().unwrap_or_default();
        let caldav = self.dav("no account, only subscriptions", old.caldav.as_ref()).await?;
        let mut settings = CalendarSettings { caldav, ..old };
        if let Ok(dav) = Calendars(self.access, &settings).dav() {
            let all = self.reached(dav.collections().await)?;
            let taking = |component| {
                all.iter().filter(move |one| one.takes(component)).map(|one| one.name.clone())
            };
            let calendars: Vec<String> = taking("VEVENT").collect();
            if !calendars.is_empty() {
                let usual = calendars.iter().position(|name| *name == settings.add_to).unwrap_or(0);
                settings.add_to =
                    calendars[ask::choice("Where do new events go?", &calendars, usual)?].clone();
            }
            let lists: Vec<String> =
                ["on this machine".into()].into_iter().chain(taking("VTODO")).collect();
            let usual = lists
                .iter()
                .position(|name| Some(name) == settings.lists.get("to-do"))
                .unwrap_or(0);
            match ask::choice("Where does the to-do list live?", &lists, usual)? {
                0 => settings.lists.remove("to-do"),
                chosen => settings.lists.insert("to-do".into(), lists[chosen].clone()),
            };
        } else {
            settings.lists.clear();
        }
        loop {
            let address = text("The address of an ICS subscription to add", "")?.replacen(
                "webcal://",
                "https://",
                1,
            );
            if address.is_empty() {
                break;
            }
            // By itself, since the other calendars would hide its failure.
            let alone =
                CalendarSettings { subscriptions: vec![address.clone()], ..Default::default() };
            self.reached(
                Calendars(self.access, &alone).agenda(chrono::Utc::now()..chrono::Utc::now()).await,
            )?;
            settings.subscriptions.retain(|old| *old != address);
            settings.subscriptions.push(address);
        }
        ensure!(
            settings.caldav.is_some() || !settings.subscriptions.is_empty(),
            "there is nothing to connect"
        );
        self.connected.calendar = Some(settings);
        Ok(())
    }

    pub(super) async fn spotify(&mut self) -> Result<()> {
        let scope = "user-read-playback-state user-modify-playback-state playlist-read-private";
        let url = self.server(self.connected.spotify.as_ref().map(|old| &*old.url), spotify::URL);
        let login = self.authorize(&SPOTIFY, scope).await?;
        self.connected.spotify = Some(Account { url, user: String::new(), login });
        Ok(())
    }
}
