//! The services, and why one did not do as it was asked.

use std::error::Error;
use std::time::Duration;

use crate::config::connections::Connected;
use crate::language::wording;
use crate::say;
use crate::web::Failure;

/// Within a tool's deadline, so that the user hears which service was slow.
const PATIENCE: Duration = Duration::from_secs(15);
const LONGEST_REASON: usize = 160;

pub type Result<T, E = Trouble> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Service {
    Home,
    Mqtt,
    Mail,
    Contacts,
    Calendar,
    Spotify,
    Telegram,
    Slack,
    Ntfy,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// What may befall any request.
    Failure(Failure),
    /// It is not in the settings.
    Off,
    /// Its password or token is not kept, or the keyring is locked.
    NoKey,
    /// It no longer takes the password or the token.
    Denied,
    /// It wants fewer requests, and may have said how long to wait.
    Busy(Option<Duration>),
    /// It offers no encryption, or its certificate is not trusted.
    Insecure,
    /// What was to be changed has changed there since it was read.
    Conflict,
    /// It refused in these words, which are text from outside.
    Said(String),
    /// The request went out and no answer came, so it may have been carried out.
    Unanswered,
}

impl Trouble {
    pub const UNREACHABLE: Self = Self::Failure(Failure::Unreachable);
    pub const UNREADABLE: Self = Self::Failure(Failure::Unreadable);
    pub const SLOW: Self = Self::Failure(Failure::Slow);

    /// The reason, as a sentence.
    pub fn describe(&self, service: Service) -> String {
        let (name, source) = (service.name(), say!("service", name = service.name()));
        wording::sentence(&match self {
            Self::Failure(failure) => failure.describe(&source),
            Self::Off => say!("service-off", source = source, name = name),
            Self::NoKey => say!("service-no-key", source = source, name = name),
            Self::Denied => say!("service-denied", source = source, name = name),
            Self::Busy(_) => say!("service-busy", source = source),
            Self::Insecure => say!("service-insecure", source = source),
            Self::Conflict => say!("service-conflict", source = source),
            Self::Unanswered => say!("service-unanswered", source = source),
            Self::Said(reason) => {
                let reason = wording::short_line(reason, LONGEST_REASON);
                say!("service-said", source = source, reason = reason)
            }
        })
    }
}

impl Service {
    /// The word for it in the settings and on the command line.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// What its password or token is kept under.
    pub fn key(self) -> String {
        format!("{}{}", crate::secrets::CONNECTION, self.name())
    }

    pub fn is_in(self, connected: &Connected) -> bool {
        match self {
            Self::Home => connected.home.is_some(),
            Self::Mqtt => connected.mqtt.is_some(),
            Self::Mail => connected.mail.is_some(),
            Self::Contacts => connected.contacts.is_some(),
            Self::Calendar => connected.calendar.is_some(),
            Self::Spotify => connected.spotify.is_some(),
            Self::Telegram => connected.telegram.is_some(),
            Self::Slack => connected.slack.is_some(),
            Self::Ntfy => connected.ntfy.is_some(),
        }
    }

    /// The result of `work` with it, unless that takes too long.
    pub async fn attempt<T>(
        self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T, (Self, Trouble)> {
        let result = tokio::time::timeout(PATIENCE, work).await.unwrap_or(Err(Trouble::SLOW));
        result.map_err(|trouble| (self, trouble))
    }
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

/// The error itself is dropped, since its address may hold a token.
impl From<reqwest::Error> for Trouble {
    fn from(error: reqwest::Error) -> Self {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        let is_untrusted = causes.any(|cause| cause.to_string().contains("certificate"));
        if is_untrusted { Self::Insecure } else { Self::Failure(error.into()) }
    }
}

impl From<serde_json::Error> for Trouble {
    fn from(_: serde_json::Error) -> Self {
        Self::UNREADABLE
    }
}

impl From<tokio::time::error::Elapsed> for Trouble {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::SLOW
    }
}
