//! Tries a service for real, and says what it found there.

use chrono::{TimeDelta, Utc};

use crate::config::connections::Connected;
use crate::connections::calendar::Calendars;
use crate::connections::home::Home;
use crate::connections::mail::{Inbox, Postbox};
use crate::connections::slack::Slack;
use crate::connections::spotify::Spotify;
use crate::connections::telegram::Bot;
use crate::connections::{Access, Result, Service, Trouble, contacts, mqtt, ntfy};

fn on<T>(settings: &Option<T>) -> Result<&T> {
    settings.as_ref().ok_or(Trouble::Off)
}

pub async fn test(service: Service, access: &Access, all: &Connected) -> Result<String> {
    service.attempt(finding(service, access, all)).await.map_err(|(_, trouble)| trouble)
}

async fn finding(service: Service, access: &Access, all: &Connected) -> Result<String> {
    Ok(match service {
        Service::Home => {
            let link = Home::default().link(access, on(&all.home)?).await?;
            format!("devices, scenes and sensors: {}", link.house.borrow().things().len())
        }
        Service::Mqtt => {
            let settings = on(&all.mqtt)?;
            let topic = mqtt::topic(settings, "test");
            mqtt::publish(mqtt::options(access, settings).await?, &topic, "test").await?;
            format!("the broker took a message on {topic}")
        }
        Service::Mail => {
            let settings = on(&all.mail)?;
            let (inbox, _) =
                tokio::try_join!(Inbox::open(access, settings), Postbox::open(access, settings))?;
            format!("both servers took the login; messages in the inbox: {}", inbox.count)
        }
        Service::Contacts => {
            format!("mail addresses: {}", contacts::all(access, on(&all.contacts)?).await?.len())
        }
        Service::Calendar => {
            let week = Utc::now()..Utc::now() + TimeDelta::weeks(1);
            let agenda = Calendars(access, on(&all.calendar)?).agenda(week).await?;
            let count = format!("events in the next seven days: {}", agenda.events.len());
            [vec![count], agenda.gaps].concat().join(". ").trim_end_matches('.').into()
        }
        Service::Spotify => {
            format!("playlists: {}", Spotify(access, on(&all.spotify)?).playlists().await?.len())
        }
        Service::Telegram => {
            let settings = on(&all.telegram)?;
            let name = Bot(access, &settings.url).name().await?;
            format!("the bot is @{name}; paired chats: {}", settings.chats.len())
        }
        Service::Slack => {
            format!("the workspace is {}", Slack(access, on(&all.slack)?).team().await?)
        }
        Service::Ntfy => {
            ntfy::send(access, on(&all.ntfy)?, &crate::say!("ntfy-test")).await?;
            "a test notification was sent".into()
        }
    })
}
