//! Serves the front ends' requests.

use std::sync::Arc;
use std::time::Duration;

use super::hub::Hub;
use crate::config::{Settings, file};
use crate::conversation::{Channel, Event};
use crate::frontend::{Part, Refusal, Request, check_text};
use crate::store;
use crate::worker::Condition;

/// The keys of what is remembered across a restart.
pub const MUTED: &str = "muted";
const GOOD_SETTINGS: &str = "last_good_settings";

const MOST_ANNOUNCEMENTS: usize = 100;

impl Hub {
    pub(super) async fn serve(&mut self, request: Request) {
        let (answer, outcome) = match request {
            Request::Ask(text, answer) => match check_text(&text) {
                Err(refusal) => return drop(answer.send(Err(refusal))),
                Ok(()) => {
                    let turn = self.turns.begin_typed(&text, answer);
                    return self.handle(Event::Request(turn, Channel::Typed, text));
                }
            },
            Request::Say(text, answer) => (answer, self.say(text)),
            Request::Listen(answer) => {
                (answer, self.check_hearing().map(|()| self.handle(Event::Listen)))
            }
            Request::Stop(answer) => {
                self.handle(Event::Stop);
                (answer, Ok(()))
            }
            Request::Mute(muted, answer) => (answer, self.mute(muted).await),
            Request::Reload(answer) => (answer, self.reload().await),
            Request::Ping(answer) => (answer, Ok(())),
        };
        // The caller may have stopped waiting.
        answer.send(outcome).ok();
    }

    pub(super) fn check_hearing(&self) -> Result<(), Refusal> {
        if self.snapshot.borrow().muted {
            return Err(Refusal::Unavailable(
                "the microphone is muted; run `jarvisctl unmute`".into(),
            ));
        }
        self.check([Part::Microphone, Part::Recogniser])
    }

    fn check(&self, parts: [Part; 2]) -> Result<(), Refusal> {
        let snapshot = self.snapshot.borrow();
        parts.iter().try_for_each(|part| match snapshot.parts.get(part) {
            Some(Condition::Broken(problem)) => {
                Err(Refusal::Unavailable(format!("{}: {problem}", part.name())))
            }
            _ => Ok(()),
        })
    }

    fn say(&mut self, text: String) -> Result<(), Refusal> {
        check_text(&text)?;
        self.check([Part::Speaker, Part::Voice])?;
        if self.conversation.announcements() >= MOST_ANNOUNCEMENTS {
            return Err(Refusal::Unavailable(format!(
                "{MOST_ANNOUNCEMENTS} texts are already waiting to be said"
            )));
        }
        self.handle(Event::Say(text));
        Ok(())
    }

    /// Takes effect first, so that a full disk cannot keep the microphone open.
    async fn mute(&mut self, muted: bool) -> Result<(), Refusal> {
        self.snapshot.send_modify(|snapshot| snapshot.muted = muted);
        self.parts.choose_microphone(&self.snapshot.borrow());
        if muted {
            self.stop_listening();
        }
        self.store.remember(MUTED, muted.to_string()).await.map_err(|error| {
            Refusal::Unavailable(format!(
                "done for now, but a restart will undo it, because {}",
                store::reason(&error)
            ))
        })
    }

    async fn reload(&mut self) -> Result<(), Refusal> {
        let path = self.paths.settings.clone();
        let first = !self.snapshot.borrow().parts.contains_key(&Part::Settings);
        let read = file::read(&path)
            .map(Option::unwrap_or_default)
            .and_then(|text| Ok((file::parse(&text, &path)?, text)));
        let (settings, condition) = match read {
            Ok((settings, text)) => {
                if let Err(error) = self.store.remember(GOOD_SETTINGS, text).await {
                    tracing::warn!("cannot keep a copy of the settings: {error}");
                }
                (Arc::new(settings), Condition::Working(path.display().to_string()))
            }
            Err(mistake) => {
                let settings = if first {
                    Arc::new(self.saved_settings().await.unwrap_or_default())
                } else {
                    self.snapshot.borrow().settings.clone()
                };
                (
                    settings,
                    Condition::Impaired(format!(
                        "{mistake:#}; the last good settings are in force"
                    )),
                )
            }
        };
        self.conversation.follow_up = Duration::from_secs_f64(settings.hearing.follow_up_seconds);
        self.turns.transcripts = settings.journal.transcripts;
        self.snapshot.send_modify(|snapshot| snapshot.settings = settings);
        self.parts.configure(&self.snapshot.borrow());
        self.set_condition(Part::Settings, condition.clone());
        if let Condition::Impaired(mistake) = condition {
            Err(Refusal::Invalid(mistake))
        } else {
            Ok(())
        }
    }

    async fn saved_settings(&self) -> Option<Settings> {
        file::parse(&self.store.recall(GOOD_SETTINGS).await.ok()??, &self.paths.settings).ok()
    }
}
