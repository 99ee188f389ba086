//! A conversation with Gemini Live, which hears each request and answers in its own voice.
//!
//! Hearing decides here what a request is, so Google gets no other sound.

mod line;
mod messages;

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::prelude::*;
use serde_json::Value;
use tokio::time::Instant;

use self::line::Line;
use crate::audio::MIXING_RATE;
use crate::audio::raw::{Decoder, Format};
use crate::config::engines::LiveSettings;
use crate::llm::{Answer, Message, Prompt, ToolCall, ToolSpec};

/// The rate of its voice, if a message does not say.
const USUAL_RATE: u32 = 24_000;
/// Five minutes. Only a server that has gone wrong sends more for one answer.
const MOST_SAMPLES: usize = 300 * MIXING_RATE as usize;
const LONGEST_TRANSCRIPT: usize = 20_000;

/// What the user gives it in one turn.
pub struct Input<'a> {
    /// Text to go with the sound, such as the time and what is remembered.
    pub text: &'a str,
    /// The request, at 16 kHz.
    pub sound: &'a [f32],
    /// A JPEG.
    pub picture: Option<&'a [u8]>,
}

/// The next part of an answer.
pub enum Piece {
    /// Sound at [`MIXING_RATE`] and more of its transcript, either of which may be empty.
    Voice(Vec<f32>, String),
    /// The end, or calls whose results it waits for.
    End(Answer),
}

/// One session, which may span several connections.
pub struct Session {
    settings: LiveSettings,
    system: String,
    tools: Vec<ToolSpec>,
    /// The conversation as Google has it, and the handle that resumes it from just there.
    known: Vec<Message>,
    handle: Option<String>,
    line: Option<Line>,
    /// Google's transcript of the request.
    pub heard: String,
    /// Whether it has finished its answer, and waits for nothing.
    pub is_settled: bool,
    answer: Answer,
    decoder: Option<Decoder>,
    samples: usize,
    /// The first message of the answer, which shows that the connection is alive.
    first: Option<Value>,
}

impl Session {
    /// Goes on with the `last` one, if what Google has of it is still a true start of `prompt`.
    ///
    /// It is not once an answer was cut off, text from outside was taken out, or anything was
    /// forgotten. A new session then gets the conversation as it now stands.
    pub fn of(
        settings: &LiveSettings,
        prompt: &Prompt,
        tools: Vec<ToolSpec>,
        last: Option<Self>,
    ) -> Self {
        let fits = |last: &Self| {
            (&last.settings, &last.system, &last.tools) == (settings, &prompt.system, &tools)
                && prompt.messages.starts_with(&last.known)
        };
        last.filter(fits).unwrap_or_else(|| Self {
            settings: settings.clone(),
            system: prompt.system.clone(),
            tools,
            known: vec![],
            handle: None,
            line: None,
            heard: String::new(),
            is_settled: false,
            answer: Answer::default(),
            decoder: None,
            samples: 0,
            first: None,
        })
    }

    /// Notes that Google has exactly these `messages`.
    pub fn keep(self, messages: Vec<Message>) -> Self {
        Self { known: messages, ..self }
    }

    /// Sends a request that follows the `earlier` messages: on the open connection, or else by
    /// resuming the session, or else in a new one.
    pub async fn ask(&mut self, earlier: &[Message], input: &Input<'_>) -> Result<()> {
        while let Some(message) = self.line.as_mut().and_then(Line::waiting) {
            self.take_note(&message);
        }
        let (line, handle) = (self.line.take().filter(Line::is_usable), self.handle.take());
        let request = messages::request(earlier.get(self.known.len()..).unwrap_or_default(), input);
        if let Some(line) = line
            && self.begin(line, request.clone()).await.is_ok()
        {
            return Ok(());
        }
        if let Some(handle) = handle
            && let Ok(line) = self.connect(Some(&handle), false).await
            && self.begin(line, request).await.is_ok()
        {
            return Ok(());
        }
        let history = messages::history(earlier);
        let line = self.connect(None, history.is_some()).await?;
        self.begin(line, history.into_iter().chain(messages::request(&[], input)).collect()).await
    }

    /// Sends the results that the last of `messages` are.
    pub fn respond(&mut self, messages: &[Message]) -> Result<()> {
        let line = self.line.as_ref().context("it hung up")?;
        line.send(messages::results(messages, &self.tools));
        Ok(())
    }

    async fn connect(&mut self, handle: Option<&str>, has_history: bool) -> Result<Line> {
        let mut line = Line::open(&self.settings.server).await?;
        line.send(messages::setup(&self.settings, &self.system, &self.tools, handle, has_history));
        while line.receive().await?.get("setupComplete").is_none() {}
        Ok(line)
    }

    async fn begin(&mut self, mut line: Line, request: Vec<Value>) -> Result<()> {
        request.into_iter().for_each(|message| line.send(message));
        let is_answer = |message: &Value| {
            ["serverContent", "toolCall"].iter().any(|kind| message.get(kind).is_some())
        };
        self.first = loop {
            if let first @ Some(_) = Some(line.receive().await?).filter(is_answer) {
                break first;
            }
        };
        (self.line, self.heard, self.samples, self.is_settled) =
            (Some(line), String::new(), 0, false);
        Ok(())
    }

    fn take_note(&mut self, message: &Value) {
        if let Some(update) = message.get("sessionResumptionUpdate") {
            let handle = update["newHandle"].as_str().filter(|_| update["resumable"] == true);
            self.handle = handle.map(String::from);
        }
        if let Some(line) = self.line.as_mut().filter(|_| message.get("goAway").is_some()) {
            line.is_ending = true;
        }
    }

    /// It can be cancelled without loss.
    pub async fn next(&mut self) -> Result<Piece> {
        if self.is_settled {
            return Ok(Piece::End(std::mem::take(&mut self.answer)));
        }
        let message = match self.first.take() {
            Some(first) => first,
            None => self.line.as_mut().context("it hung up")?.receive().await?,
        };
        self.take_note(&message);
        if let Some(calls) =
            message["toolCall"]["functionCalls"].as_array().filter(|calls| !calls.is_empty())
        {
            let calls: Vec<ToolCall> =
                calls.iter().map(|call| messages::call(call, &self.tools)).collect();
            self.handle = None;
            return Ok(Piece::End(Answer { calls, ..std::mem::take(&mut self.answer) }));
        }
        let content = &message["serverContent"];
        let text =
            |field: &str| content[field]["text"].as_str().unwrap_or_default().replace('\0', "");
        let (words, mut sound) = (text("outputTranscription"), Vec::new());
        self.heard.push_str(&text("inputTranscription"));
        self.answer.text.push_str(&words);
        for part in content["modelTurn"]["parts"].as_array().into_iter().flatten() {
            sound.extend(self.decode(&part["inlineData"])?);
        }
        self.samples += sound.len();
        let longest = self.heard.len().max(self.answer.text.len());
        ensure!(
            self.samples <= MOST_SAMPLES && longest <= LONGEST_TRANSCRIPT,
            "its answer has no end"
        );
        ensure!(content["interrupted"] != true, "it broke its answer off");
        // A model that reasons in the background may end a turn before it has answered.
        self.is_settled =
            content["turnComplete"] == true && content["interactionStatus"] != "IN_PROGRESS";
        if let Some(line) = self.line.as_mut().filter(|_| !sound.is_empty()) {
            let length = Duration::from_secs(sound.len() as u64) / MIXING_RATE;
            line.busy_until = line.busy_until.max(Instant::now()) + length;
            // One from before this sound would resume without it.
            self.handle = None;
        }
        Ok(Piece::Voice(sound, words))
    }

    fn decode(&mut self, blob: &Value) -> Result<Vec<f32>> {
        let kind = blob["mimeType"].as_str().and_then(|kind| kind.strip_prefix("audio/pcm"));
        let (Some(parameters), Some(data)) = (kind, blob["data"].as_str()) else {
            return Ok(vec![]);
        };
        let rate = parameters.split_once("rate=").map_or(Ok(USUAL_RATE), |(_, rate)| rate.parse());
        let format = Format::mono(rate.context("its sample rate is not a number")?);
        let decoder = match self.decoder.take().filter(|decoder| decoder.format == format) {
            Some(decoder) => decoder,
            None => Decoder::new(format, MIXING_RATE)?,
        };
        // Protocol buffers allow either alphabet.
        let bytes = BASE64_STANDARD.decode(data).or_else(|_| BASE64_URL_SAFE.decode(data));
        Ok(self.decoder.insert(decoder).push(&bytes.context("its sound is damaged")?))
    }
}

/// Puts a typed `question` to it, and returns the transcript of its answer.
pub async fn try_out(settings: &LiveSettings, question: &str) -> Result<String> {
    let mut session = Session::of(settings, &Prompt::default(), vec![], None);
    session.ask(&[], &Input { text: question, sound: &[], picture: None }).await?;
    loop {
        if let Piece::End(answer) = session.next().await? {
            ensure!(session.samples > 0, "it made no sound");
            return Ok(answer.text);
        }
    }
}
