//! `array`: shows and tunes a ReSpeaker. It talks to the chip itself, so it needs no service.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};

use super::client;
use super::exit::Exit;
use super::output::Output;
use crate::config::hardware::with_tuning;
use crate::config::{edit, file, paths::Paths};
use crate::hardware::respeaker::{Chip, Model, Parameter, Plugged};

const NONE_PLUGGED: &str = "no ReSpeaker v2.0 or XVF3800 is plugged in";
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the direction that the chip hears a talker from, whenever it changes
    Follow,
    /// Print one tuning value, as the chip has it now
    Get { name: String },
    /// Change a tuning value, and keep it in the settings
    Set {
        name: String,
        #[arg(allow_hyphen_values = true)]
        value: f64,
    },
    /// Take a tuning value out of the settings
    Unset { name: String },
}

pub async fn run(command: Option<Command>, paths: &Paths, output: Output) -> Result<Exit> {
    match command {
        None => show(output).await?,
        Some(Command::Follow) => follow(output).await?,
        Some(Command::Get { name }) => {
            let plugged = Plugged::find().context(NONE_PLUGGED)?;
            let parameter = parameter(&[plugged.model], &name)?;
            let value = number(open(plugged)?.read(parameter)?);
            output.line(json!({"name": parameter.name, "value": value}), &value)?;
        }
        Some(Command::Set { name, value }) => set(&name, value, paths, output)?,
        Some(Command::Unset { name }) => unset(&name, paths, output)?,
    }
    Ok(Exit::Done)
}

fn open(plugged: Plugged) -> Result<Box<dyn Chip>> {
    plugged.open().context(plugged.model.name())
}

fn parameter(models: &[Model], name: &str) -> Result<&'static Parameter> {
    models.iter().find_map(|model| model.parameter(name)).ok_or_else(|| {
        let all = models.iter().flat_map(|model| model.parameters());
        let names: Vec<&str> = all.map(|parameter| parameter.name).collect();
        Exit::Invalid.because(format!("{name:?} cannot be tuned; these can: {}", names.join(", ")))
    })
}

/// Through its shortest text, so that 0.005 does not become 0.004999999888.
fn number(value: f32) -> Value {
    value.to_string().parse().unwrap_or_default()
}

fn in_words(direction: Option<u16>) -> String {
    direction.map_or("unknown".into(), |degrees| format!("{degrees} degrees"))
}

/// What the service says of its own beamforming.
async fn beamforming() -> Option<(bool, String)> {
    let parts = client::running().await.ok()?.parts().await.ok()?;
    parts.into_iter().find(|(part, ..)| part == "array").map(|(_, ok, detail)| (ok, detail))
}

async fn show(output: Output) -> Result<()> {
    let (plugged, beamforming) = (Plugged::find(), beamforming().await);
    ensure!(plugged.is_some() || beamforming.is_some(), NONE_PLUGGED);
    let (mut object, mut lines) = (json!({"model": null}), Vec::new());
    if let Some((ok, detail)) = beamforming {
        lines.push(format!("array      {}{detail}", if ok { "" } else { "PROBLEM: " }));
        object["array"] = json!({"ok": ok, "detail": detail});
    }
    let Some(plugged) = plugged else {
        lines.push(format!("controls   {NONE_PLUGGED}"));
        return Ok(output.line(object, lines.join("\n"))?);
    };
    let (model, chip) = (plugged.model, open(plugged)?);
    let (direction, muted) = (chip.direction()?, chip.is_muted()?);
    lines.push(format!("model      {}\nfirmware   {}", model.name(), chip.firmware()));
    lines.push(format!("direction  {}", in_words(direction)));
    lines.extend(muted.map(|muted| format!("muted      {}", if muted { "yes" } else { "no" })));
    lines.push(String::new());
    (object["model"], object["firmware"]) = (model.name().into(), chip.firmware().into());
    (object["direction"], object["muted"]) = (direction.into(), muted.into());
    for parameter @ Parameter { name, about, .. } in model.parameters() {
        let value = number(chip.read(parameter).with_context(|| format!("cannot read {name}"))?);
        lines.push(format!("{name:21} {:10} {about} ({})", value.to_string(), parameter.allowed()));
        object["tuning"][*name] = value;
    }
    Ok(output.line(object, lines.join("\n"))?)
}

async fn follow(output: Output) -> Result<()> {
    let (chip, mut shown) = (open(Plugged::find().context(NONE_PLUGGED)?)?, None);
    loop {
        let direction = chip.direction()?;
        if shown.replace(direction) != shown {
            output.line(json!({"direction": direction}), in_words(direction))?;
        }
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
}

/// If the chip refuses the value, it is not kept.
fn set(name: &str, value: f64, paths: &Paths, output: Output) -> Result<()> {
    let plugged = Plugged::find();
    let models = plugged.map_or(Model::ALL.into(), |plugged| vec![plugged.model]);
    let parameter = parameter(&models, name)?;
    let text = (parameter.check(value).map_err(|mistake| anyhow!(mistake)))
        .and_then(|()| with_tuning(&paths.settings, parameter.name, Some(value)))
        .map_err(unchanged)?;
    let mut held = None;
    if let Some(plugged) = plugged {
        let chip = open(plugged)?;
        chip.write(parameter, value)?;
        held = Some(number(chip.read(parameter)?));
    }
    edit::save(&paths.settings, &text)?;
    let chip = match &held {
        Some(held) => format!("the chip now has {held}"),
        None => "Jarvis will send it when a ReSpeaker is plugged in".into(),
    };
    Ok(output.line(
        json!({"name": parameter.name, "value": value, "chip": held}),
        format!("{} = {value}; {chip}.", parameter.name),
    )?)
}

fn unset(name: &str, paths: &Paths, output: Output) -> Result<()> {
    let tuning = file::load(&paths.settings).map_err(unchanged)?.respeaker.tuning;
    if !tuning.keys().any(|key| key.eq_ignore_ascii_case(name)) {
        return Err(Exit::Invalid.because(format!("[respeaker.tuning] has no {name:?}")));
    }
    edit::save(&paths.settings, &with_tuning(&paths.settings, name, None)?)?;
    Ok(output.line(
        json!({"name": name, "value": null}),
        format!("{name} is out of the settings. The chip keeps its value until it is unplugged."),
    )?)
}

fn unchanged(mistake: anyhow::Error) -> anyhow::Error {
    Exit::Invalid.because(format!("{mistake:#}; nothing was changed"))
}
