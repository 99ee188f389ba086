//! One request to the ladder, in a task that ends when nobody is listening any more.

use std::sync::Arc;

use tokio::sync::mpsc::{self, UnboundedReceiver};
use tokio::task::JoinHandle;

use crate::config::chat::{ModelSettings, Work};
use crate::llm::{Answer, Failure, Progress, Prompt};
use crate::tools::World;

pub struct Asking {
    pub prompt: Prompt,
    progress: UnboundedReceiver<Progress>,
    task: JoinHandle<Result<Answer, Failure>>,
}

pub enum Next {
    Progress(Progress),
    End(Result<Answer, Failure>),
}

impl Asking {
    pub fn begin(
        prompt: Prompt,
        models: Vec<ModelSettings>,
        work: Work,
        world: Arc<World>,
    ) -> Self {
        let ((sender, progress), sent) = (mpsc::unbounded_channel(), prompt.clone());
        let task = tokio::spawn(async move {
            world
                .ladder
                .answer(&models, work, &sent, &mut |progress| drop(sender.send(progress)))
                .await
        });
        Self { prompt, progress, task }
    }

    /// It can be cancelled without loss, and is not called again after the end.
    pub async fn next(&mut self) -> Next {
        match self.progress.recv().await {
            Some(progress) => Next::Progress(progress),
            None => Next::End((&mut self.task).await.expect("a turn that panics is reported")),
        }
    }
}

impl Drop for Asking {
    fn drop(&mut self) {
        self.task.abort();
    }
}
