//! Listing and arranging windows.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{PATIENCE, apps, cannot, session};
use crate::desktop::abilities::Ability;
use crate::desktop::applications::{self, Application};
use crate::desktop::windows::{self, Act, Window};
use crate::desktop::{Session, eventually};
use crate::language::wording;
use crate::say;
use crate::tools::outcome::{done, fail};
use crate::tools::undo::Reversal;
use crate::tools::{Attempt, Context, Effect, Nothing, Outcome, Status, Tool, names};

/// A terminal keeps to whole characters, and so falls short of its place by a few pixels.
const SLACK: i32 = 24;

pub fn tools() -> Vec<Tool> {
    let tool = |name, purpose, act| {
        Tool::new(name, Effect::Reversible, purpose, move |Named { name }: Named, context| {
            change(name, move |_| act, context)
        })
    };
    let all = [
        Tool::new("window.list", Effect::Reads, "Lists the open windows by title.", list).quoting(),
        tool("window.focus", "Brings a window to the front.", Act::Focus),
        tool("window.minimise", "Minimises a window.", Act::Minimise),
        tool("window.maximise", "Maximises a window.", Act::Maximise),
        tool("window.restore", "Gives a window its ordinary size again.", Act::Restore),
        Tool::new(
            "window.tile",
            Effect::Reversible,
            "Puts a window on one half of the screen.",
            tile,
        ),
    ];
    all.map(|tool| tool.needing(Ability::Windows)).into()
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Named {
    /// Its application, or words of its title. The default is the focused window.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Tiling {
    /// Its application, or words of its title. The default is the focused window.
    name: Option<String>,
    side: Side,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

/// The name of a window's application.
pub(super) fn owner(window: &Window, all: &[Application]) -> String {
    all.iter()
        .find(|it| it.owns(window))
        .map_or_else(|| wording::short_line(&window.application, 40), |it| it.name.clone())
}

/// One application's name, and those of its windows that are `wanted`, the topmost last.
pub(super) async fn named(
    session: &Session,
    wanted: Option<String>,
) -> Result<(String, Vec<Window>), Outcome> {
    let (open, mut all) =
        (windows::list(session).await.map_err(cannot)?, applications::installed(session).await);
    all.retain(|application| open.iter().any(|window| application.owns(window)));
    let those = |fits: &dyn Fn(&Window) -> bool| {
        Some(Vec::from_iter(open.iter().filter(|it| fits(it)).cloned())).filter(|it| !it.is_empty())
    };
    let found = match &wanted {
        None => those(&|window| window.focused).ok_or_else(|| fail(say!("no-focus")))?,
        Some(wanted) => match apps::choose(&all, wanted)? {
            Some(application) => those(&|window| application.owns(window)),
            None => those(&|window| names::same(&window.application, wanted))
                .or_else(|| those(&|window| names::mentions(&window.title, wanted))),
        }
        .ok_or_else(|| fail(say!("no-window", name = wanted)))?,
    };
    let mut owners =
        std::collections::BTreeSet::from_iter(found.iter().map(|window| owner(window, &all)));
    if owners.len() > 1 {
        Err(apps::which(owners.into_iter()))
    } else {
        Ok((owners.pop_first().unwrap_or_default(), found))
    }
}

async fn list(_: Nothing, context: Context) -> Attempt {
    let open = windows::list(&session(&context).await?).await.map_err(cannot)?;
    let titles = open.iter().rev().map(|window| wording::short_line(&window.title, 80));
    Ok(done(say!("windows-open", count = open.len(), titles = wording::series(titles, 12))))
}

async fn tile(Tiling { name, side }: Tiling, context: Context) -> Attempt {
    let half = move |window: &Window| {
        let [x, y, width, height] = window.room;
        let area = match side {
            Side::Left => [x, y, width / 2, height],
            Side::Right => [x + width / 2, y, width - width / 2, height],
            Side::Top => [x, y, width, height / 2],
            Side::Bottom => [x, y + height / 2, width, height - height / 2],
        };
        Act::Place { area }
    };
    change(name, half, context).await
}

async fn change(
    name: Option<String>,
    act: impl FnOnce(&Window) -> Act,
    context: Context,
) -> Attempt {
    let session = session(&context).await?;
    let (name, found) = named(&session, name).await?;
    let window = found.last().expect("there is at least one");
    let back = match window {
        Window { minimised: true, .. } => Act::Minimise,
        Window { maximised: true, .. } => Act::Maximise,
        Window { area, .. } => Act::Place { area: *area },
    };
    let act = act(window);
    let outcome = arrange(&session, window, &name, act).await?;
    Ok(if act == Act::Focus {
        outcome
    } else {
        outcome.undone_by(Reversal::Window(window.id.clone(), back))
    })
}

pub(super) async fn arrange(session: &Session, window: &Window, name: &str, act: Act) -> Attempt {
    let has_obeyed = |now: &Window| match act {
        Act::Focus => now.focused && !now.minimised,
        Act::Minimise => now.minimised,
        Act::Maximise => now.maximised && !now.minimised,
        Act::Place { area } => {
            !now.minimised
                && area.iter().zip(now.area).all(|(wanted, it)| (wanted - it).abs() <= SLACK)
        }
        _ => !now.maximised && !now.minimised,
    };
    // Asked until it holds, since a window that is leaving one state may ignore the next.
    let look = || async {
        windows::ask(session, act, &window.id)
            .await
            .ok()?
            .into_iter()
            .find(|now| now.id == window.id && has_obeyed(now))
    };
    eventually(PATIENCE, look)
        .await
        .ok_or_else(|| Status::Unverified.saying(say!("window-unchanged", name = name)))?;
    let act = serde_json::json!(act)["act"].as_str().unwrap_or_default().to_owned();
    Ok(done(say!("window-arranged", name = name, act = act)))
}

/// Absent if the window has gone.
pub async fn put_back(id: String, act: Act, context: &Context) -> Option<Attempt> {
    let session = session(context).await.ok()?;
    let window = windows::list(&session).await.ok()?.into_iter().find(|window| window.id == id)?;
    Some(arrange(&session, &window, &owner(&window, &[]), act).await.map(|_| done(String::new())))
}
