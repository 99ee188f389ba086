//! Steps from one model to the next until one answers.

use std::mem::DropGuard;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use tokio::sync::watch;

use super::exchange::{self, Deadlines};
use super::rests::Rests;
use super::styles::Styles;
use super::{Answer, Clients, Failure, Fault, Progress, Prompt, Server, address, server};
use crate::config::chat::{ModelSettings, ToolStyle, Work};

/// Tries the user's models in order, and remembers which are resting.
#[derive(Default)]
pub struct Ladder {
    clients: Clients,
    rests: Mutex<Rests>,
    styles: Styles,
    conversing: watch::Sender<usize>,
}

/// Counts as one request for as long as it lives.
fn counted(count: &watch::Sender<usize>) -> impl Drop {
    count.send_modify(|count| *count += 1);
    DropGuard::new(count, |count| count.send_modify(|count| *count -= 1))
}

impl Ladder {
    /// How many requests that somebody is waiting for are under way.
    pub fn conversing(&self) -> watch::Receiver<usize> {
        self.conversing.subscribe()
    }

    /// The first answer from those of `models` that may do this `work`. It is empty only if the
    /// last message is a result. Dropping the future cancels the request.
    pub async fn answer(
        &self,
        models: &[ModelSettings],
        work: Work,
        prompt: &Prompt,
        progress: &mut (dyn FnMut(Progress) + Send),
    ) -> Result<Answer, Failure> {
        let _counted = (work == Work::Conversation).then(|| counted(&self.conversing));
        let allowed = models.iter().filter(|model| model.does(work));
        let order = self.rests().order(allowed, SystemTime::now());
        let mut faults = Vec::new();
        for model in order {
            let hosted = address::is_hosted(model);
            progress(Progress::Trying { model: model.name.clone(), hosted });
            let mut spoke = false;
            let mut speak = |words| {
                spoke = true;
                progress(Progress::Text(words));
            };
            let outcome = self.attempt(model, prompt, &mut speak).await;
            self.rests().record(model, outcome.as_ref().err().copied(), SystemTime::now());
            let fault = match outcome {
                Ok(answer) => return Ok(answer),
                Err(fault) => fault,
            };
            self.styles.doubt(model, fault);
            let failure = Failure::of(model, fault);
            tracing::warn!("{} failed: {}", model.name, failure.describe());
            // Another model would start again from the beginning.
            if spoke {
                return Err(failure);
            }
            faults.push((fault, failure));
        }
        // A key matters most, since only the user can put it right.
        faults.sort_by_key(|(fault, _)| !matches!(fault, Fault::KeyRefused | Fault::KeyMissing));
        Err(faults.into_iter().next().map_or_else(Failure::no_model, |(_, failure)| failure))
    }

    async fn attempt(
        &self,
        model: &ModelSettings,
        prompt: &Prompt,
        speak: &mut (dyn FnMut(String) + Send),
    ) -> Result<Answer, Fault> {
        let server = Server::reach(model, &self.clients, server::key(model).await)?;
        let deadlines = Deadlines::usual(address::is_hosted(model));
        let mut style = self.styles.choose(&server, prompt).await;
        let mut outcome = exchange::ask(&server, prompt, style, deadlines, speak).await;
        if outcome == Err(Fault::NoTools) && model.tools.is_none() && style == ToolStyle::Native {
            style = ToolStyle::Prompt;
            self.styles.learn(model, style);
            outcome = exchange::ask(&server, prompt, style, deadlines, speak).await;
        }
        // Small models are taught to answer with an empty list of calls when no tool fits.
        if outcome == Err(Fault::Empty) && style == ToolStyle::Prompt && !prompt.tools.is_empty() {
            let plain = Prompt { tools: vec![], ..prompt.clone() };
            outcome = exchange::ask(&server, &plain, style, deadlines, speak).await;
        }
        outcome
    }

    fn rests(&self) -> MutexGuard<'_, Rests> {
        self.rests.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
