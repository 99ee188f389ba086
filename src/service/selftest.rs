//! Proves the voice loop with no sound card, bus or saved state.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use chrono::Local;

use crate::commands::{self, Command, Interpreter};
use crate::config::Settings;
use crate::embedding::Embedder;
use crate::hearing::whisper::Whisper;
use crate::hearing::{Event, Listener};
use crate::speaking::piper::Voice;
use crate::store::Store;
use crate::tools::{self, Context, World};

/// What happened to a spoken request.
pub struct Proof {
    /// What the voice said.
    pub said: String,
    /// What hearing made of it.
    pub heard: String,
    /// Jarvis's answer.
    pub reply: String,
    /// The time to recognise the request, act on it, and make the reply's audio.
    pub took: Duration,
}

/// Speaks a request in Jarvis's own voice, hears it, and acts on it in a database of its own.
pub async fn run(models: &Path, settings: Settings) -> Result<Proof> {
    let voice = Voice::load(models, &settings.speaking.voice)?.steady();
    let mut listener = Listener::new(
        Box::new(Whisper::load(models, settings.hearing.model)?),
        &settings.hearing,
        commands::expectations(),
    );
    let (world, _) = World::load(Store::in_memory()?, None).await?;
    let interpreter =
        Interpreter { embedder: Some(Embedder::load(models)?.into()), ..Default::default() };
    let paraphrase = "please make the sound a good deal softer";
    ensure!(
        !interpreter.read(paraphrase).commands.is_empty(),
        "\"{paraphrase}\" was not understood"
    );

    let said = format!("Hey {}, set a timer for five minutes.", settings.hearing.wake_word);
    let request = listener
        .hear_clip(&voice.dictate(&said)?)
        .into_iter()
        .rev()
        .find_map(|event| if let Event::Heard(request) = event { Some(request) } else { None });
    let request = request.with_context(|| format!("nothing was heard in \"{said}\""))?;

    let began = Instant::now();
    let Some(Command::Call(call)) = interpreter.read(&request.text).commands.pop() else {
        anyhow::bail!("\"{said}\" was heard as \"{}\", which is not a command", request.text);
    };
    let context = Context::new(Local::now(), Arc::new(settings), world);
    let outcome = tools::built_in().run(&call, &context).await;
    ensure!(
        context.world.timers.all().iter().any(|timer| timer.seconds == 300),
        "\"{}\" set no five-minute timer: {}",
        request.text,
        outcome.reply
    );
    voice.dictate(&outcome.reply)?;
    Ok(Proof {
        said,
        heard: request.text,
        reply: outcome.reply,
        took: request.recognition + began.elapsed(),
    })
}
