//! Takes one task from step to step, and saves each, until it ends or must wait.

use std::io;
use std::panic::AssertUnwindSafe;
use std::path::Path;
use std::time::Instant;

use futures_util::FutureExt;

use super::means::Granted;
use crate::frontend::Assistant;
use crate::say;
use crate::store::{Id, Table, changed};
use crate::tasks::{Ending, Folder, Halt, Means, State, Task, Told, Work};

/// Of those that have ended. The folders of older ones stay on the disk.
const MOST_LISTED: usize = 200;

struct Worker<'a> {
    assistant: &'a Assistant,
    table: &'a Table<Task>,
    data: &'a Path,
    id: Id,
}

/// Returns the task's number once it is no longer running.
pub async fn run(assistant: &Assistant, data: &Path, id: Id) -> Id {
    let worker = Worker { assistant, table: &assistant.world.tasks, data, id };
    let reason = match AssertUnwindSafe(worker.work()).catch_unwind().await {
        Ok(Ok(())) => return id,
        Ok(Err(Halt::NoModel(reason))) => reason,
        Ok(Err(Halt::Disk(error))) => say!("task-paused-disk", error = error.to_string()),
        Err(_panic) => {
            worker.fail(say!("task-crashed")).await;
            return id;
        }
    };
    worker.edit(|task| (task.state, task.activity) = (State::Paused, reason)).await;
    id
}

impl Worker<'_> {
    async fn work(&self) -> Result<(), Halt> {
        let Some(task) = self.task() else { return Ok(()) };
        let folder = Folder::of(&task, self.data);
        let mut work = match self.saved_or_new(&task, &folder).await {
            Ok(work) => work,
            Err(reason) => {
                self.fail(reason).await;
                return Ok(());
            }
        };
        // Once set, there is no more asking of models.
        let mut alone = false;
        while let Some(task) = self.task() {
            let means = Granted::new(self.assistant, work.agent.clone());
            let next = work.next(&task, means.model()).filter(|_| !alone);
            let Some(task) = self.begin(&work, &task, next.clone()).await else { break };
            if next.is_none() || task.is_stuck() {
                self.conclude(work.clone(), task, &folder).await?;
                continue;
            }
            let began = Instant::now();
            let taken = tokio::select! {
                taken = work.step(&task, &folder, &means) => Some(taken),
                () = self.until_called_off(&task) => None,
            };
            let spent = task.spent + began.elapsed();
            let mut awaited = None;
            match taken {
                Some(Ok(next)) => {
                    work = folder.with(move |folder| folder.save(&next).map(|()| next)).await?;
                    awaited = work.awaits();
                }
                Some(Err(Halt::NoModel(reason)))
                    if task.finish_now || task.time_left().is_zero() =>
                {
                    work.note(&say!("note-no-model", reason = reason));
                    alone = true;
                }
                Some(Err(halt)) => {
                    self.edit(|task| task.spent = spent).await;
                    return Err(halt);
                }
                None => {}
            }
            let recorded = self.edit(|now| {
                record(now, &work, spent);
                // What the user has added meanwhile may be the answer.
                if let Some((awaited, question)) = awaited.filter(|_| now.steering == task.steering)
                {
                    (now.state, now.awaits, now.activity) =
                        (State::Paused, Some(awaited), question);
                }
            });
            if recorded.await.is_some_and(|task| task.is_waiting()) {
                break;
            }
        }
        Ok(())
    }

    /// The task, unless it has ended or been cancelled.
    fn task(&self) -> Option<Task> {
        self.table.get(self.id).filter(|task| task.state.is_open())
    }

    /// Changes it, on the same condition. A task goes on even if the change cannot be saved.
    async fn edit(&self, edit: impl FnOnce(&mut Task)) -> Option<Task> {
        let mut draft = self.table.draft().await;
        let (old, mut task) = self.task().map(|task| (task.clone(), task))?;
        edit(&mut task);
        if task != old {
            draft.put(task.clone());
        }
        draft.insist().await;
        Some(task)
    }

    async fn saved_or_new(&self, task: &Task, folder: &Folder) -> Result<Work, String> {
        let saved = folder.with(Folder::load).await;
        if let Some(work) =
            saved.map_err(|error| say!("task-damaged", error = error.to_string()))?
        {
            return Ok(work);
        }
        let agents = self.assistant.world.agents.borrow().clone();
        let agent =
            agents.into_iter().find(|agent| agent.name == task.agent && agent.works_apart());
        let agent = agent.ok_or_else(|| say!("task-agent-gone", name = &task.agent))?;
        let earlier = self.forerunners(task).into_iter().rfind(|other| other.report.is_some());
        Ok(Work::new(task, agent, earlier.map(|other| Folder::of(&other, self.data))))
    }

    /// The ended tasks that had the same agent and request, oldest first.
    fn forerunners(&self, task: &Task) -> Vec<Task> {
        self.table.select(|other| {
            (&other.agent, &other.request) == (&task.agent, &task.request)
                && other.id < task.id
                && !other.state.is_open()
        })
    }

    /// Marks the step as under way, so that a crash in it is counted. Returns the task as the step
    /// is to see it, which is as it was `seen` when the step was chosen.
    async fn begin(&self, work: &Work, seen: &Task, activity: Option<String>) -> Option<Task> {
        let begun = self.edit(|task| {
            record(task, work, task.spent);
            // A confirmation is spent before its step begins, so that no crash repeats that step.
            (task.state, task.awaits, task.confirmed) = (State::Running, None, false);
            task.activity = activity.unwrap_or_else(|| say!("doing-check"));
        });
        let Task { steering, finish_now, confirmed, .. } = seen.clone();
        begun.await.map(|task| Task { steering, finish_now, confirmed, ..task })
    }

    /// Ends if the step is no longer wanted. The write-up is never cut short for time.
    async fn until_called_off(&self, begun: &Task) {
        let mut changes = self.table.watch();
        let countermanded = async {
            let stands = |task: Task| {
                task.state == State::Running && (begun.must_hurry() || !task.finish_now)
            };
            while self.task().is_some_and(stands) {
                changed(&mut changes).await;
            }
        };
        tokio::select! {
            () = countermanded => {}
            () = tokio::time::sleep(begun.time_left()), if !begun.must_hurry() => {}
        }
    }

    async fn conclude(&self, mut work: Work, seen: Task, folder: &Folder) -> io::Result<()> {
        if seen.is_past_saving() {
            self.fail(say!("task-stuck")).await;
            return Ok(());
        } else if seen.is_stuck() {
            work.note(&say!("task-stuck"));
        } else if seen.finish_now {
            work.note(&say!("note-finished-early"));
        } else if seen.must_hurry() {
            work.note(&say!("note-out-of-time"));
        }
        let (task, notes, offer) = (seen.clone(), work.notes.clone(), work.offer());
        let mut ending = folder.with(move |folder| work.conclude(&task, folder)).await?;
        if seen.is_stuck() {
            ending = Ending { summary: say!("task-stuck"), failed: true, is_news: true };
        }
        let ended = self.edit(|task| {
            // What the user added meanwhile was accepted, so the task goes on.
            if task.steering == seen.steering {
                (task.report, task.notes, task.offers) = (Some(folder.report()), notes, offer);
                end(task, ending);
            }
        });
        if let Some(task) = ended.await.filter(|task| !task.state.is_open()) {
            self.tidy(&task).await;
        }
        Ok(())
    }

    async fn fail(&self, summary: String) {
        self.edit(|task| end(task, Ending { summary, failed: true, is_news: true })).await;
    }

    /// Drops the earlier looks at a page that found nothing, and the oldest records.
    async fn tidy(&self, task: &Task) {
        let mut needless = self.forerunners(task);
        needless.retain(|other| other.told == Told::NoNews);
        let ended = self.table.select(|other| !other.state.is_open());
        let mut draft = self.table.draft().await;
        needless
            .iter()
            .chain(ended.iter().rev().skip(MOST_LISTED))
            .for_each(|old| draft.remove(old.id));
        draft.insist().await;
        for old in needless {
            Folder::of(&old, self.data)
                .with(|folder| std::fs::remove_dir_all(&folder.0))
                .await
                .ok();
        }
    }
}

/// The saved work is the truth, which the record follows, perhaps only after a crash.
fn record(task: &mut Task, work: &Work, spent: std::time::Duration) {
    if task.steps != work.steps {
        task.interruptions = 0;
    }
    (task.steps, task.notes, task.spent) = (work.steps, work.notes.clone(), spent);
}

fn end(task: &mut Task, Ending { summary, failed, is_news }: Ending) {
    task.state = if failed { State::Failed } else { State::Done };
    task.told = if is_news { Told::Nothing } else { Told::NoNews };
    task.activity = summary;
}
