//! Alarms, reminders and routines. They differ only in their [`Kind`].

mod choice;
mod create;
mod manage;
mod report;
#[cfg(test)]
mod tests;

use tokio::sync::oneshot;

use self::choice::Choice;
use self::create::{NewAlarm, NewReminder, NewRoutine, plan};
pub use self::create::{add_one, plan_one, remind_again, resolve};
use super::Effect::{Reads, Reversible};
use super::{Attempt, Context, Tool, fail};
use crate::routines::Kind;
use crate::say;

pub fn tools() -> Vec<Tool> {
    let mut tools = vec![
        Tool::new("alarm.set", Reversible, "Sets an alarm, which may repeat.", create::alarm)
            .planned_by(|new: NewAlarm, context| plan(new.when, Kind::Alarm, context)),
        Tool::new(
            "reminder.set",
            Reversible,
            "Sets a reminder, which may repeat.",
            create::reminder,
        )
        .planned_by(|new: NewReminder, context| plan(new.when, Kind::Reminder, context)),
        Tool::new(
            "routine.add",
            Reversible,
            "Runs requests later, regularly or on an event.",
            create::routine,
        )
        .planned_by(|new: NewRoutine, context| plan(new.when, Kind::Routine, context)),
        Tool::new("routine.run", Reversible, "Runs a routine now, such as the briefing.", run),
        Tool::new("reminder.due", Reads, "Tells what is still due today.", report::due),
        Tool::new(
            "reminder.missed",
            Reads,
            "Tells which timers, alarms and reminders were missed.",
            report::missed,
        ),
    ];
    for kind in [Kind::Alarm, Kind::Reminder, Kind::Routine] {
        let name = |verb| format!("{}.{verb}", kind.name());
        let purpose = |does| format!("{does} the user's {}s.", kind.name());
        tools.extend([
            Tool::new(name("list"), Reads, purpose("Lists"), move |choice, context| {
                report::list(kind, choice, context)
            }),
            Tool::new(
                name("change"),
                Reversible,
                purpose("Moves or edits one of"),
                move |edit, context| manage::change(kind, edit, context),
            ),
            Tool::new(
                name("pause"),
                Reversible,
                purpose("Turns off one of"),
                move |choice, context| manage::pause(kind, choice, context),
            ),
            Tool::new(
                name("resume"),
                Reversible,
                purpose("Turns on one of"),
                move |choice, context| manage::resume(kind, choice, context),
            ),
            Tool::new(
                name("cancel"),
                Reversible,
                purpose("Deletes one of"),
                move |choice, context| manage::cancel(kind, choice, context),
            ),
        ]);
    }
    tools
}

async fn run(choice: Choice, context: Context) -> Attempt {
    // It could otherwise run itself for ever.
    if context.unprompted {
        return Err(fail(say!("no-nested-routines")));
    }
    let (routine, (answer, answered)) =
        (choice.settle(Kind::Routine, |_| true, &context)?.remove(0), oneshot::channel());
    context.world.run_now.send((routine, answer)).ok();
    answered.await.map_err(|_| fail(say!("stopping")))
}
