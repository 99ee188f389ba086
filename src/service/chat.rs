//! Carries out the turns that involve a model or a confirmation.

use std::sync::Arc;

use notify_rust::Timeout;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;

use super::hub::{Hub, Input};
use super::notifications;
use crate::agent::Spoken;
use crate::agent::{self, Agent, Request, Words};
use crate::conversation::{Channel, Event, TurnId};
use crate::frontend::{self, Assistant};
use crate::say;
use crate::tools::{Outcome, Status};

impl Hub {
    /// `confirmation` is the number of a call that these words confirm.
    pub(super) fn chat(
        &mut self,
        turn: TurnId,
        channel: Channel,
        text: String,
        confirmation: Option<u64>,
    ) {
        let (agent, assistant, inputs) =
            (self.agent.clone(), self.assistant.clone(), self.inputs.clone());
        let send = move |event| drop(inputs.send(Input::Event(event)));
        let (words, (stop, stopped)) = (send.clone(), oneshot::channel());
        self.chats.insert(turn, stop);
        let words: Words = Box::new(move |piece| words(Event::Words(turn, piece)));
        let request = Request { turn, channel, text, confirmed: None };
        let play = send.clone();
        let spoken = (channel == Channel::Voice).then(|| Spoken {
            language: self.language,
            sound: self.sound.take().filter(|(own, _)| *own == turn).map(|(_, sound)| sound),
            sounds: Box::new(move |sound, words| play(Event::Sound(turn, sound.into(), words))),
        });
        let hub = assistant
            .world
            .rooms
            .hub()
            .filter(|_| channel != Channel::Routine && confirmation.is_none());
        let inputs = self.inputs.clone();
        let was_relayed = move || drop(inputs.send(Input::Relayed(turn)));
        let language = self.turns.language(turn);
        let answering = async move {
            let mut stopped = stopped;
            if let Some(hub) = hub {
                let relaying = crate::language::during(
                    language,
                    super::room::relay(&hub, &assistant, &request, &words, &was_relayed),
                );
                let relayed = tokio::select! {
                    outcome = relaying => outcome,
                    _ = &mut stopped => {
                        was_relayed();
                        Some(Status::Unverified.saying(say!("stopped")))
                    }
                };
                if let Some(outcome) = relayed {
                    return outcome;
                }
            }
            answer(agent, assistant, request, confirmation, words, spoken, stopped).await
        };
        // In a task within a task, so that the turn ends even if that one panics.
        let answering = tokio::spawn(answering);
        tokio::spawn(async move {
            let outcome = answering.await.unwrap_or_else(|_| {
                send(Event::Words(turn, say!("tool-crashed")));
                Status::Unverified.saying(say!("tool-crashed"))
            });
            send(Event::Answered(turn, outcome));
        });
    }
}

async fn answer(
    agent: Arc<Agent>,
    assistant: Assistant,
    mut request: Request,
    confirmation: Option<u64>,
    words: Words,
    spoken: Option<Spoken>,
    stopped: oneshot::Receiver<()>,
) -> Outcome {
    if let Some(id) = confirmation {
        let context =
            assistant.context().of_request(&request.text, request.channel == Channel::Voice);
        let (call, outcome) = assistant
            .gate
            .confirm(id, crate::tools::Context { turn: Some(request.turn), ..context })
            .await;
        let has_a_model = assistant
            .settings()
            .models
            .iter()
            .any(|model| model.does(agent::work(request.channel)));
        // A result that is more than a sentence needs a model to put it into words.
        match call.filter(|_| outcome.data.is_some() && has_a_model) {
            Some(call) => request.confirmed = Some((call, outcome)),
            None => {
                words(outcome.reply.clone());
                agent.overhear(request, outcome.clone()).await;
                return outcome;
            }
        }
    }
    agent.answer(request, words, spoken, stopped).await
}

/// Tells the user how each call ended that had been answered as started.
pub async fn report_late(assistant: Assistant, mut outcomes: UnboundedReceiver<Outcome>) {
    while let Some(outcome) = outcomes.recv().await {
        tell(&assistant, outcome).await;
    }
}

/// Shows an outcome that no turn is waiting for, and says it unless these are quiet hours.
pub async fn tell(assistant: &Assistant, outcome: Outcome) {
    let timeout = if outcome.is_failure() { Timeout::Never } else { Timeout::Default };
    notifications::tell(&outcome.reply, "", timeout).await;
    if outcome.is_failure()
        || assistant.settings().routines.quiet_until(chrono::Local::now().time()).is_none()
    {
        assistant.request(|answer| frontend::Request::Say(outcome.reply, answer)).await.ok();
    }
}
