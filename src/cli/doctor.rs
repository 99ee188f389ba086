//! `doctor`: checks everything that Jarvis depends on. Each problem comes with its remedy.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, anyhow, bail, ensure};
use indicatif::HumanBytes;
use serde_json::json;

use super::client;
use super::exit::Exit;
use super::output::Output;
use crate::audio::{Direction, devices};
use crate::bus;
use crate::commands::Phrases;
use crate::config::{file, paths::Paths};
use crate::desktop::{Session, abilities};
use crate::embedding::Embedder;
use crate::hearing::whisper::Whisper;
use crate::speaking::piper::Voice;

/// Less than this, and the database may soon be unable to grow.
const LEAST_FREE_BYTES: u64 = 10 << 20;

pub async fn run(paths: &Paths, output: Output) -> Result<Exit> {
    let loaded =
        file::load(&paths.settings).and_then(|settings| Phrases::check(settings, &paths.settings));
    let settings = loaded.as_ref().cloned().unwrap_or_default();
    let service = client::running().await;
    let mut reported = BTreeMap::new();
    if let Ok(client) = &service {
        reported.extend(
            client.parts().await?.into_iter().map(|(part, ok, detail)| {
                (part, if ok { Ok(detail) } else { Err(anyhow!(detail)) })
            }),
        );
    }
    // The service may hold a card that cannot be opened twice, and muted must stay muted.
    let mut device = |part: &str, name: &str, direction| {
        reported.remove(part).unwrap_or_else(|| {
            super::devices::open(name, direction)
                .map(|pcm| format!("\"{name}\" at {}", pcm.describe()))
        })
    };
    let (microphone, speaker) = (
        device("microphone", &settings.audio.input, Direction::Capture),
        device("speaker", &settings.audio.output, Direction::Playback),
    );
    // Files that load here may still be unloaded there.
    let mut model = |part: &str, here: Result<String>| match (here, reported.remove(part)) {
        (Ok(_), Some(Err(_))) => Err(anyhow!(
            "the files are good, but Jarvis has not loaded them; run `jarvisctl reload`"
        )),
        (here, _) => here,
    };
    let (voice, size) = (&settings.speaking.voice, settings.hearing.model);
    let required = [
        ("service", service.map(|_| "running".into())),
        (
            "settings",
            loaded
                .map(|_| paths.settings.display().to_string())
                .map_err(|mistake| anyhow!("{mistake:#}; correct the file")),
        ),
        (
            "recogniser",
            model(
                "recogniser",
                Whisper::load(&paths.models, size).map(|_| format!("Whisper {size}")),
            ),
        ),
        ("router", model("router", Embedder::load(&paths.models).map(|_| "MiniLM".into()))),
        ("voice", model("voice", Voice::load(&paths.models, voice).map(|_| voice.clone()))),
        ("sound server", sound_server()),
        ("microphone", microphone),
        ("speaker", speaker),
        ("storage", storage(&paths.data)),
    ];
    let mut required = Vec::from(required.map(|(check, finding)| (check.to_owned(), finding)));
    // What only the service can know of.
    reported.remove("settings");
    required.extend(reported);
    let mut optional =
        vec![("autostart".into(), autostart()), ("notifications".into(), notifications().await)];
    if let Ok(bus) = bus::connect().await {
        let found = abilities::survey(&Session::find(bus).await, &settings).await;
        optional.extend(found.into_iter().map(|(ability, finding)| (ability.name(), finding)));
    }

    let failed = required.iter().any(|(_, finding)| finding.is_err());
    for ((check, finding), if_wrong) in required
        .into_iter()
        .map(|check| (check, "problem"))
        .chain(optional.into_iter().map(|check| (check, "note")))
    {
        let (verdict, detail) =
            finding.map_or_else(|error| (if_wrong, format!("{error:#}")), |detail| ("ok", detail));
        output.line(
            json!({"check": check, "verdict": verdict, "detail": detail}),
            format!("{verdict:8} {check:14} {detail}"),
        )?;
    }
    Ok(Exit::failed_if(failed))
}

fn sound_server() -> Result<String> {
    match devices::list(Direction::Playback).0 {
        None => Ok("none, so Jarvis opens cards itself".into()),
        Some(server) if server.has_plugin() => Ok(server.name.into()),
        Some(server) => bail!(
            "ALSA programs cannot reach {}; install the {} package",
            server.name,
            server.package
        ),
    }
}

fn storage(data: &Path) -> Result<String> {
    let folder = data.ancestors().find(|folder| folder.exists()).unwrap_or(data);
    ensure!(
        rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok(),
        "{} cannot be written; check its owner and how it is mounted",
        folder.display()
    );
    let disk = rustix::fs::statvfs(folder)?;
    let free = disk.f_bavail * disk.f_frsize;
    ensure!(
        free >= LEAST_FREE_BYTES,
        "only {} is free for {}, so timers may not be saved; free some space",
        HumanBytes(free),
        data.display()
    );
    Ok(format!("{} free for {}", HumanBytes(free), data.display()))
}

fn autostart() -> Result<String> {
    let asked = Command::new("systemctl").args(["--user", "is-enabled", "jarvis"]).output();
    ensure!(
        asked.is_ok_and(|answer| answer.status.success()),
        "Jarvis does not start at login; run `systemctl --user enable jarvis`"
    );
    Ok("enabled".into())
}

async fn notifications() -> Result<String> {
    let running =
        async { bus::is_running(&bus::connect().await?, "org.freedesktop.Notifications").await };
    ensure!(
        running.await.unwrap_or(false),
        "no server is running, so timers only ring; on a desktop, start one such as dunst"
    );
    Ok("a server is running".into())
}
