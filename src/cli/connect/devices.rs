//! The questions for Home Assistant and MQTT.

use anyhow::{Result, ensure};

use super::{Setup, ask, text};
use crate::config::connections::{HomeSettings, MqttSettings};
use crate::connections::Service;
use crate::connections::home::{Home, PIN};

impl Setup<'_> {
    pub(super) async fn home(&mut self) -> Result<()> {
        let before = self.connected.home.clone();
        let usual = before.as_ref().map_or("http://homeassistant.local:8123", |old| &old.url);
        let mut settings =
            HomeSettings { url: text("Home Assistant's address", usual)?, room: String::new() };
        self.key(
            "A long-lived access token, from your profile's Security tab",
            Service::Home.key(),
        )?;
        let link = self.reached(Home::default().link(self.access, &settings).await)?;

        let rooms = [vec!["none".to_owned()], link.house.borrow().room_names()].concat();
        let usual =
            rooms.iter().position(|room| before.as_ref().is_some_and(|old| old.room == *room));
        let chosen = ask::choice("Which room is Jarvis in?", &rooms, usual.unwrap_or(0))?;
        settings.room = if chosen == 0 { String::new() } else { rooms[chosen].clone() };

        let digits = |pin: &str| {
            ensure!(
                pin.len() >= 4 && pin.bytes().all(|byte| byte.is_ascii_digit()),
                "expected 4 digits or more"
            );
            Ok(pin.to_owned())
        };
        let question = "A PIN to unlock, open a garage or disarm with no button (your alarm's code, if it has one)";
        if let Some(pin) = ask::secret(question, "no change", digits)? {
            self.access.try_key(PIN.into(), pin);
        }
        self.connected.home = Some(settings);
        Ok(())
    }

    pub(super) fn mqtt(&mut self) -> Result<()> {
        let machine = sysinfo::System::host_name().unwrap_or_else(|_| "jarvis".into());
        let name = machine
            .replace(|sign: char| !sign.is_ascii_alphanumeric(), "_")
            .chars()
            .take(40)
            .collect();
        let url = "mqtt://homeassistant.local".into();
        let usual = MqttSettings { url, user: String::new(), name, tools: vec![] };
        let old = self.connected.mqtt.clone().unwrap_or(usual);
        let (url, user) = (text("The broker's address", &old.url)?, text("User name", &old.user)?);
        if !user.is_empty() {
            self.key("Password", Service::Mqtt.key())?;
        }
        let name = text("This Jarvis's name in topics", &old.name)?;
        self.connected.mqtt = Some(MqttSettings { url, user, name, ..old });
        Ok(())
    }
}
