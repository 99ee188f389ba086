//! Serves the front ends' requests.

use std::sync::Arc;
use std::time::Duration;

use super::hub::Hub;
use crate::agent;
use crate::commands::Phrases;
use crate::config::{Settings, file};
use crate::conversation::{Channel, Event, Ticket, TurnId};
use crate::hearing::thread::Order;

use crate::frontend::{Answer, Notice, Part, Refusal, Reply, Request, check_text};
use crate::store;
use crate::worker::Condition;

/// The keys of what is remembered across a restart.
pub const MUTED: &str = "muted";
const GOOD_SETTINGS: &str = "last_good_settings";

const MOST_ANNOUNCEMENTS: usize = 100;
/// The ticket of a text from outside whose sender does not wait to hear of it.
const UNAWAITED: Ticket = 0;

impl Hub {
    pub(super) async fn serve(&mut self, request: Request) {
        let (answer, outcome) = match request {
            Request::Ask(text, answer) => return self.begin_turn(Channel::Typed, text, answer),
            Request::Step(text, answer) => return self.begin_turn(Channel::Routine, text, answer),
            Request::Begin(channel, text, answer) => {
                let begun = check_text(&text).map(|()| self.start_turn(channel, text, None));
                return drop(answer.send(begun));
            }
            Request::Hold(down, answer) => (answer, self.hold(down)),
            Request::Say(text, answer) => {
                let allowed = check_text(&text).and_then(|()| self.check_speaking());
                (answer, allowed.map(|()| self.handle(Event::Say(text, Some(UNAWAITED)))))
            }
            Request::Announce(text, answer) => return self.announce(text, answer),
            Request::Listen(answer) => {
                (answer, self.check_hearing().map(|()| self.handle(Event::Listen)))
            }
            Request::Stop(answer) => {
                self.handle(Event::Stop);
                (answer, Ok(()))
            }
            Request::Mute(muted, answer) => (answer, self.mute(muted).await),
            Request::Reload(answer) => {
                let (outcome, loading) = (self.reload().await, self.load_the_rest());
                return drop(tokio::spawn(async move {
                    loading.await;
                    answer.send(outcome)
                }));
            }
            Request::Restore(backup, answer) => return self.restore(backup, answer),
            Request::Stats(answer) => return drop(answer.send(Ok(self.turns.stats.summary()))),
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

    fn restore(&self, backup: std::path::PathBuf, answer: Answer<()>) {
        let (data, notices) = (self.paths.data.clone(), self.assistant.notices.clone());
        tokio::task::spawn_blocking(move || {
            let staged = store::stage(&backup, &data)
                .map_err(|error| Refusal::Invalid(format!("{error:#}")));
            let is_ready = staged.is_ok();
            answer.send(staged).ok();
            is_ready.then(|| notices.send(Notice::Restored).ok());
        });
    }

    fn begin_turn(&mut self, channel: Channel, text: String, answer: Answer<Reply>) {
        match check_text(&text) {
            Err(refusal) => drop(answer.send(Err(refusal))),
            Ok(()) => _ = self.start_turn(channel, text, Some(answer)),
        }
    }

    fn start_turn(
        &mut self,
        channel: Channel,
        text: String,
        answer: Option<Answer<Reply>>,
    ) -> TurnId {
        let turn = self.turns.begin_typed(channel, &text, answer);
        self.interpret(turn, channel, text, self.assistant.settings().hearing.languages[0], None);
        turn
    }

    fn hold(&mut self, down: bool) -> Result<(), Refusal> {
        if down {
            self.check_hearing()?;
            self.handle(Event::Listen);
        }
        self.parts.hearing.send(Order::Hold(down));
        Ok(())
    }

    fn announce(&mut self, text: String, answer: Answer<bool>) {
        if let Err(refusal) = self.check_speaking() {
            return drop(answer.send(Err(refusal)));
        }
        self.tickets.1 += 1;
        self.tickets.0.insert(self.tickets.1, answer);
        self.handle(Event::Say(text, Some(self.tickets.1)));
    }

    fn check_speaking(&self) -> Result<(), Refusal> {
        if self.conversation.announcements() >= MOST_ANNOUNCEMENTS {
            return Err(Refusal::Unavailable(format!(
                "{MOST_ANNOUNCEMENTS} texts are already waiting to be said"
            )));
        }
        self.check([Part::Speaker, Part::Voice])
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
            .and_then(|text| Ok((Phrases::check(file::parse(&text, &path)?, &path)?, text)));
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
        let has_a_model = |channel: &Channel| {
            settings.models.iter().any(|model| model.does(agent::work(*channel)))
                || (settings.live.enabled && *channel == Channel::Voice)
                || (!settings.room.hub.is_empty() && *channel != Channel::Routine)
        };
        self.conversation.chatting = [Channel::Voice, Channel::Typed, Channel::Routine]
            .into_iter()
            .filter(has_a_model)
            .collect();
        let phrases = Arc::new(Phrases::compile(&settings.phrases).unwrap_or_default());
        self.interpreter.send_modify(|interpreter| {
            (interpreter.phrases, interpreter.has_a_model) =
                (phrases, has_a_model(&Channel::Voice));
            interpreter.languages = settings.hearing.languages.clone();
        });
        if settings.hearing.languages != self.snapshot.borrow().settings.hearing.languages {
            self.language = settings.hearing.languages[0];
        }
        self.snapshot.send_modify(|snapshot| snapshot.settings = settings);
        self.turns.publish(Notice::Reloaded);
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
