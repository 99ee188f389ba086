//! Brightness, the wallpaper and switches. Each reply gives what was read back.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{PATIENCE, cannot, session};
use crate::desktop::abilities::Ability;
use crate::desktop::settings::{self, Setting};
use crate::desktop::{Session, eventually};
use crate::files::{self, tidy};
use crate::say;
use crate::tools::outcome::{ask, done, fail};
use crate::tools::undo::Reversal;
use crate::tools::{Assent, Attempt, Context, Detail, Effect, Tool, file};

const STEP: i32 = 10;
/// Some backlights have only eight levels.
const TOLERANCE: f64 = 8.0;

pub fn tools() -> Vec<Tool> {
    let switch = |name, purpose, setting| {
        let run = move |Switch { on }: Switch, context| switch(setting, on, context);
        Tool::new(name, Effect::Reversible, purpose, run).needing(Ability::Set(setting))
    };
    vec![
        Tool::new(
            "desktop.brightness",
            Effect::Reversible,
            "Sets the screen's brightness, or changes it by a step.",
            brightness,
        )
        .needing(Ability::Set(Setting::Brightness)),
        Tool::new(
            "desktop.wallpaper",
            Effect::Reversible,
            "Sets the wallpaper to a picture.",
            wallpaper,
        )
        .needing(Ability::Set(Setting::Wallpaper)),
        switch("desktop.dark", "Turns dark mode on or off.", Setting::DarkMode),
        switch("desktop.quiet", "Turns do not disturb on or off.", Setting::DoNotDisturb),
        switch("desktop.wifi", "Turns Wi-Fi on or off.", Setting::WiFi),
        switch("desktop.bluetooth", "Turns Bluetooth on or off.", Setting::Bluetooth),
        Tool::new(
            "desktop.status",
            Effect::Reads,
            "Tells the brightness, or whether Wi-Fi, Bluetooth, dark mode or do not disturb is on.",
            status,
        )
        .offered_if(|_| Ability::Applications.is_there() || Ability::Set(Setting::WiFi).is_there()),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Switch {
    on: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Brightness {
    /// The level to set, from 0 to 100.
    percent: Option<i32>,
    /// True to go up by `step`, and false to go down.
    brighter: Option<bool>,
    /// In percent. The default is 10.
    step: Option<u8>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    setting: Setting,
}

async fn status(Which { setting }: Which, context: Context) -> Attempt {
    let session = session(&context).await?;
    Ok(done(describe(setting, &session, &setting.read(&session).await.map_err(cannot)?)))
}

async fn switch(setting: Setting, on: bool, context: Context) -> Attempt {
    let session = session(&context).await?;
    let now = setting.read(&session).await.map_err(cannot)?;
    if setting.is_on(&session, &now) == on {
        return Ok(done(describe(setting, &session, &now)));
    }
    if setting == Setting::WiFi && !on {
        context.confirm(say!("confirm-wifi-off"), Assent::Word)?;
    }
    let outcome = change(setting, &session, setting.switched(&session, on)).await?;
    // Undo would turn Wi-Fi off with no question.
    Ok(if setting == Setting::WiFi && on {
        outcome
    } else {
        outcome.undone_by(Reversal::Setting(setting, now))
    })
}

async fn brightness(
    Brightness { percent, brighter, step }: Brightness,
    context: Context,
) -> Attempt {
    let session = session(&context).await?;
    let old = Setting::Brightness.read(&session).await.map_err(cannot)?;
    let wanted = match (percent, brighter) {
        (Some(percent @ 0..=100), _) => percent,
        (Some(_), _) => return Err(fail(say!("brightness-range"))),
        (None, Some(up)) => {
            old.parse().unwrap_or(0) + step.map_or(STEP, i32::from) * if up { 1 } else { -1 }
        }
        (None, None) => return Err(ask(Detail::Percent, say!("ask-brightness"))),
    };
    let outcome = change(Setting::Brightness, &session, wanted.clamp(1, 100).to_string()).await?;
    Ok(outcome.undone_by(Reversal::Setting(Setting::Brightness, old)))
}

async fn wallpaper(file::File { file }: file::File, context: Context) -> Attempt {
    let session = session(&context).await?;
    let old = Setting::Wallpaper.read(&session).await.map_err(cannot)?;
    let path = file::find(file, &context).await?;
    if tidy::kind(&path) != Some("Pictures") {
        return Err(fail(say!("not-a-picture", name = files::name(&path))));
    }
    change(Setting::Wallpaper, &session, settings::wallpaper(&session, &path)).await?;
    Ok(done(say!("wallpaper-set", name = files::name(&path)))
        .undone_by(Reversal::Setting(Setting::Wallpaper, old)))
}

async fn change(setting: Setting, session: &Session, wanted: String) -> Attempt {
    setting.write(session, &wanted).await.map_err(cannot)?;
    let is_as_wanted = |now: &String| match now.parse::<f64>().ok().zip(wanted.parse::<f64>().ok())
    {
        Some((now, wanted)) => (now - wanted).abs() <= TOLERANCE,
        None => *now == wanted,
    };
    let now =
        eventually(PATIENCE, || async { setting.read(session).await.ok().filter(is_as_wanted) })
            .await;
    Ok(done(describe(
        setting,
        session,
        &now.ok_or_else(|| fail(say!("setting-stuck", name = setting.name())))?,
    )))
}

pub async fn put_back(setting: Setting, value: String, context: &Context) -> Attempt {
    let outcome = change(setting, &session(context).await?, value).await?;
    Ok(if setting == Setting::Wallpaper { done(String::new()) } else { outcome })
}

fn describe(setting: Setting, session: &Session, value: &str) -> String {
    match setting {
        Setting::Brightness => say!("brightness-is", percent = value),
        Setting::Wallpaper => say!(
            "wallpaper-set",
            name = value.trim_end_matches('\'').rsplit('/').next().unwrap_or_default()
        ),
        _ if setting.is_on(session, value) => say!("setting-on", name = setting.name()),
        _ => say!("setting-off", name = setting.name()),
    }
}
