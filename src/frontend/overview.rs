//! All that a panel shows, in one value. `applets/overview.d.ts` documents it as JSON.

use chrono::{Local, Utc};
use serde::{Deserialize, Serialize};

use super::board::Shown;
use super::{Assistant, Part};
use crate::language::wording::capitalised;
use crate::routines::Routine;
use crate::say;
use crate::store::Id;
use crate::tasks::Task;
use crate::timers::Timer;
use crate::worker::Condition;

const MOST_ROUTINES: usize = 50;
const MOST_ENDED_TASKS: usize = 5;

/// The service as a panel shows it.
#[derive(Serialize, Deserialize)]
#[allow(missing_docs, reason = "applets/overview.d.ts documents each field")]
pub struct Overview {
    #[serde(flatten)]
    pub shown: Shown,
    pub state: String,
    pub headline: String,
    pub muted: bool,
    pub direction: Option<u16>,
    pub now: i64,
    pub accent: String,
    pub wants_focus: bool,
    problems: Vec<String>,
    waiting: Vec<WaitingRow>,
    timers: Vec<TimerRow>,
    tasks: Vec<TaskRow>,
    routines: Vec<RoutineRow>,
}

#[derive(Serialize, Deserialize)]
struct WaitingRow {
    id: u64,
    description: String,
}

#[derive(Serialize, Deserialize)]
struct TimerRow {
    id: Id,
    label: String,
    seconds: u32,
    paused: bool,
    left: i64,
}

#[derive(Serialize, Deserialize)]
struct TaskRow {
    id: Id,
    title: String,
    state: String,
    open: bool,
    activity: String,
    progress: f64,
    has_report: bool,
}

#[derive(Serialize, Deserialize)]
struct RoutineRow {
    id: Id,
    title: String,
    when: String,
    enabled: bool,
}

impl Assistant {
    /// How things are now.
    pub fn overview(&self) -> Overview {
        let (snapshot, world, now) = (self.snapshot.borrow().clone(), &self.world, Utc::now());
        let settings = &snapshot.settings;
        let is_broken = |part| matches!(snapshot.parts.get(&part), Some(Condition::Broken(_)));
        let look = match snapshot.state.name() {
            "idle" if snapshot.muted => "muted",
            "idle" if is_broken(Part::Microphone) || is_broken(Part::Recogniser) => "deaf",
            state => state,
        };
        let problems = snapshot.parts.iter().filter(|(_, condition)| !condition.is_working());
        let problems = problems.map(|(part, condition)| {
            format!("{}: {}", capitalised(&part.name()), condition.detail())
        });
        let waiting = self.gate.waiting().borrow().clone().into_iter();
        let timer = |timer: &Timer| TimerRow {
            id: timer.id,
            label: capitalised(&timer.label()),
            seconds: timer.seconds,
            paused: timer.due().is_none(),
            left: timer.left(now).num_milliseconds(),
        };
        let routine = |routine: &Routine| RoutineRow {
            id: routine.id,
            title: capitalised(&routine.title()),
            when: capitalised(
                &routine.trigger.describe(now.with_timezone(&Local), &settings.clock),
            ),
            enabled: routine.enabled,
        };
        let (open, ended): (Vec<_>, Vec<_>) =
            world.tasks.all().into_iter().rev().partition(|task| task.state.is_open());
        Overview {
            shown: self.board.shown(),
            state: snapshot.state.name().into(),
            headline: say!("headline", look = look, name = &settings.hearing.wake_word),
            muted: snapshot.muted,
            direction: snapshot.direction,
            now: now.timestamp_millis(),
            accent: settings.dashboard.accent.clone(),
            wants_focus: settings.activity.enabled,
            problems: problems.collect(),
            waiting: waiting
                .map(|call| WaitingRow { id: call.id, description: call.description })
                .collect(),
            timers: world.timers.all().iter().map(timer).collect(),
            tasks: open.iter().chain(ended.iter().take(MOST_ENDED_TASKS)).map(task).collect(),
            routines: world.routines.all().iter().rev().take(MOST_ROUTINES).map(routine).collect(),
        }
    }
}

fn task(task: &Task) -> TaskRow {
    let steps = f64::from(task.steps) / f64::from(task.budget.steps.max(1));
    let time = task.spent.as_secs_f64() / f64::from(task.budget.minutes.max(1) * 60);
    TaskRow {
        id: task.id,
        title: capitalised(&task.title()),
        state: task.state.name(),
        open: task.state.is_open(),
        activity: task.activity.clone(),
        progress: steps.max(time).min(1.0),
        has_report: task.report.is_some(),
    }
}
