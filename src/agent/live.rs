//! Lets Gemini Live give a turn's answers, in the place of the ladder.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::Agent;
use super::turn::Turn;
use super::voice::Voice;
use crate::engines::live::{Input, Piece, Session};
use crate::llm::{Answer, Message, Prompt};
use crate::tools;

/// How long a picture waits for a request to go with.
const PICTURE_LASTS: Duration = Duration::from_mins(2);

/// A turn's part in a session.
pub struct Live {
    session: Session,
    /// What Whisper heard, and the sound that Google gets instead.
    text: String,
    sound: Arc<[f32]>,
    picture: Option<Vec<u8>>,
}

impl Agent {
    /// Gives `turn` to Gemini Live, unless a specialist has a model of its own for it.
    pub(super) fn go_live(&self, turn: &mut Turn, text: String, sound: Arc<[f32]>) {
        let context = &mut turn.calls.context;
        if !context.settings.live.enabled || turn.has_own_model {
            return;
        }
        let picture = self.assistant.studio.picture.lock().expect("nothing panics with it").take();
        let picture =
            picture.filter(|(came, _)| came.elapsed() < PICTURE_LASTS).map(|(_, jpeg)| jpeg);
        // Anybody may have written what it shows.
        context.exposure.outside_text |= picture.is_some();
        let tools = self.assistant.gate.allowed(&context.settings).into_iter().map(tools::brief);
        let last = self.session.lock().expect("nothing panics with it").take();
        let session = Session::of(&context.settings.live, &turn.prompt, tools.collect(), last);
        turn.live = Some(Live { session, text, sound, picture });
    }

    /// Puts Google's transcript in the message at `start`, and keeps a session that can go on.
    pub(super) fn leave_live(&self, turn: &mut Turn, start: usize) {
        let Some(Live { session, text, picture, .. }) = turn.live.take() else { return };
        if let Message::User(request) = &mut turn.prompt.messages[start]
            && !session.heard.trim().is_empty()
        {
            *request = with_words(request, &text, session.heard.trim());
        }
        if session.is_settled && picture.is_none() && !turn.was_overruled {
            let session = session.keep(turn.prompt.messages.clone());
            *self.session.lock().expect("nothing panics with it") = Some(session);
        }
    }
}

impl Live {
    /// Answers the end of `prompt`. What it says is heard only if it `may_speak`.
    pub async fn answer(
        &mut self,
        prompt: &Prompt,
        voice: &mut Voice,
        may_speak: bool,
    ) -> Result<Answer> {
        match prompt.messages.split_last() {
            Some((Message::User(request), earlier)) => {
                let text = with_words(request, &self.text, "");
                let input =
                    Input { text: &text, sound: &self.sound, picture: self.picture.as_deref() };
                voice.during(self.session.ask(earlier, &input)).await?
            }
            _ => self.session.respond(&prompt.messages)?,
        }
        loop {
            match voice.during(self.session.next()).await? {
                Piece::Voice(sound, words) if may_speak => voice.play(sound, words),
                Piece::Voice(..) => {}
                Piece::End(answer) => return Ok(answer),
            }
        }
    }
}

/// `request` with `new` in the place of the user's `old` words, which come after all else but notes.
fn with_words(request: &str, old: &str, new: &str) -> String {
    let parts = request.rsplit_once(&format!("\n{old}"));
    parts.map_or(request.into(), |(before, after)| format!("{before}\n{new}{after}"))
}
