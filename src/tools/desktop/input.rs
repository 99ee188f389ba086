//! Typing, keys, the pointer and named buttons. Only the user's own need no confirmation.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{PATIENCE, apps, cannot, session};
use crate::desktop::abilities::Ability;
use crate::desktop::accessibility::Page;
use crate::desktop::input::{self, Stroke};
use crate::desktop::keys::Chord;
use crate::desktop::{Session, eventually, windows};
use crate::language::wording;
use crate::say;
use crate::tools::outcome::{ask, done, fail};
use crate::tools::{
    Assent, Attempt, Caller, Context, Detail, Effect, Outcome, Status, Tool, names,
};

const LONGEST_TEXT: usize = 2000;
const MOST_REPEATS: usize = 100;

pub fn tools() -> Vec<Tool> {
    let lasting = Effect::Irreversible;
    let hand = [
        Tool::new("input.type", lasting, "Types a text into the focused window.", write),
        Tool::new(
            "input.keys",
            lasting,
            "Presses a key or a shortcut in the focused window.",
            keys,
        ),
        Tool::new(
            "input.click",
            lasting,
            "Clicks the mouse, where it is or at a place on the screen.",
            click,
        ),
        Tool::new("input.drag", lasting, "Drags with the mouse.", drag),
        Tool::new("input.scroll", lasting, "Scrolls what is under the pointer.", scroll),
    ];
    let others = [
        Tool::new(
            "input.press",
            lasting,
            "Presses a named button, link or menu item in the focused window.",
            press,
        )
        .needing(Ability::Accessibility),
        Tool::new("input.dictate", lasting, "Types all that the user says next.", dictate)
            .offered_if(|_| false),
    ];
    hand.map(|tool| tool.needing(Ability::Input))
        .into_iter()
        .chain(others)
        .map(Tool::asking_first)
        .collect()
}

/// Any other caller's keys could reach a terminal. The window is a part of what is confirmed.
async fn allow(action: String, session: &Session, context: &Context) -> Result<(), Outcome> {
    session.need_a_screen().map_err(cannot)?;
    if context.caller == Caller::User {
        return Ok(());
    }
    let focused = windows::list(session).await.into_iter().flatten().find(|window| window.focused);
    let window = focused.map_or_else(
        || say!("the-focused-window"),
        |window| wording::short_line(&window.application, 40),
    );
    context.confirm(say!("confirm-input", action = action, window = window), Assent::Word)
}

async fn send(action: String, strokes: Vec<Stroke>, context: &Context) -> Result<Session, Outcome> {
    let session = session(context).await?;
    allow(action, &session, context).await?;
    input::send(&session, &context.world.store, strokes).await.map_err(cannot)?;
    Ok(session)
}

/// For what leaves nothing that could be read back.
async fn send_blindly(action: String, strokes: Vec<Stroke>, context: Context) -> Attempt {
    send(action, strokes, &context).await.map(|_| Status::Unverified.saying(say!("input-sent")))
}

fn counted(times: Option<usize>, usual: usize) -> Result<usize, Outcome> {
    Some(times.unwrap_or(usual))
        .filter(|times| (1..=MOST_REPEATS).contains(times))
        .ok_or_else(|| fail(say!("input-repeats", most = MOST_REPEATS)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Text {
    text: Option<String>,
}

async fn type_out(text: &str, context: &Context) -> Result<Session, Outcome> {
    if text.chars().count() > LONGEST_TEXT
        || text.contains(|sign: char| sign.is_control() && !"\n\t".contains(sign))
    {
        return Err(fail(say!("input-untypable", most = LONGEST_TEXT)));
    }
    send(say!("action-type", text = json!(text).to_string()), input::typing(text), context).await
}

async fn write(Text { text }: Text, context: Context) -> Attempt {
    let text = text.ok_or_else(|| ask(Detail::Text, say!("ask-typing")))?;
    let session = type_out(&text, &context).await?;
    let look = || async {
        let Ok(page) = Page::read(&session).await else { return Some(false) };
        page.elements.iter().any(|element| element.text.contains(text.trim())).then_some(true)
    };
    Ok(match eventually(PATIENCE, look).await {
        Some(true) => done(say!("typed")),
        _ => Status::Unverified.saying(say!("input-sent")),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Dictation {
    text: Option<String>,
    #[serde(default)]
    end: bool,
}

/// It asks for more each time, and so the conversation brings it the next words too.
async fn dictate(Dictation { text, end }: Dictation, context: Context) -> Attempt {
    match text {
        _ if end => Ok(done(say!("stopped"))),
        None => send(say!("action-dictate"), vec![], &context)
            .await
            .map(|_| ask(Detail::Dictation, say!("dictation-begun"))),
        Some(text) => type_out(&format!("{} ", wording::one_line(&text)), &context)
            .await
            .map(|_| ask(Detail::Dictation, String::new())),
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Keys {
    /// Such as "enter" or "ctrl+s".
    keys: String,
    times: Option<usize>,
}

async fn keys(Keys { keys, times }: Keys, context: Context) -> Attempt {
    let (chord, times) = (
        Chord::parse(&keys).ok_or_else(|| fail(say!("no-key", name = &keys)))?,
        counted(times, 1)?,
    );
    send_blindly(
        say!("action-keys", keys = chord.trigger(), times = times),
        input::pressing(&chord, times),
        context,
    )
    .await
}

/// In percent of the screen's width and of its height.
type Place = [f64; 2];

fn go_to(place: Place) -> Result<Stroke, Outcome> {
    let is_on_the_screen = place.iter().all(|percent| (0.0..=100.0).contains(percent));
    is_on_the_screen
        .then(|| Stroke::Move(place.map(|percent| percent / 100.0)))
        .ok_or_else(|| fail(say!("input-off-screen")))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Click {
    /// From the left and from the top, in percent of the screen.
    at: Option<Place>,
    /// Whether it is the right button.
    #[serde(default)]
    right: bool,
    /// 2 for a double click.
    times: Option<usize>,
}

async fn click(Click { at, right, times }: Click, context: Context) -> Attempt {
    let times = counted(times, 1)?;
    let clicks = [true, false].map(|down| Stroke::Button { right, down }).repeat(times);
    let strokes = at.map(go_to).transpose()?.into_iter().chain(clicks).collect();
    let place = at.map_or_else(|| say!("the-pointer"), |at| format!("{at:?}"));
    send_blindly(
        say!("action-click", right = right.to_string(), times = times, place = place),
        strokes,
        context,
    )
    .await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Drag {
    /// From the left and from the top, in percent of the screen.
    from: Place,
    to: Place,
}

async fn drag(Drag { from, to }: Drag, context: Context) -> Attempt {
    // Programs begin a drag only once the pointer has moved a little.
    let along = |share: f64| go_to([0, 1].map(|axis| from[axis] + share * (to[axis] - from[axis])));
    let button = |down| Stroke::Button { right: false, down };
    let strokes =
        vec![go_to(from)?, button(true), along(0.1)?, along(0.5)?, go_to(to)?, button(false)];
    send_blindly(
        say!("action-drag", from = format!("{from:?}"), to = format!("{to:?}")),
        strokes,
        context,
    )
    .await
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Direction {
    Up,
    Down,
    Left,
    Right,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Scroll {
    direction: Direction,
    /// Notches of the wheel. The default is 5.
    times: Option<usize>,
}

async fn scroll(Scroll { direction, times }: Scroll, context: Context) -> Attempt {
    use Direction::{Down, Left, Right};
    let notch = Stroke::Scroll {
        sideways: matches!(direction, Left | Right),
        forwards: matches!(direction, Down | Right),
    };
    send_blindly(say!("action-scroll"), vec![notch; counted(times, 5)?], context).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Control {
    /// Its label.
    name: String,
}

async fn press(Control { name }: Control, context: Context) -> Attempt {
    let session = session(&context).await?;
    let page = Page::read(&session).await.map_err(cannot)?;
    let controls = page.elements.iter().filter(|element| element.is_control).collect();
    let control = match &names::called(controls, &name, |control| control.name.clone())[..] {
        [] => return Err(fail(say!("no-control", name = name))),
        [only] => *only,
        several => {
            return Err(Outcome {
                quotes: true,
                ..apps::which(several.iter().map(|it| it.name.clone()))
            });
        }
    };
    let action = say!("action-press", name = json!(control.name).to_string());
    allow(action, &session, &context)
        .await
        .map_err(|question| Outcome { quotes: true, ..question })?;
    page.press(control).await.map_err(cannot)?;
    let look = || async {
        Page::read(&session).await.map_or(true, |now| now.text() != page.text()).then_some(())
    };
    Ok(match eventually(PATIENCE, look).await {
        Some(()) => done(say!("pressed", name = name)),
        None => Status::Unverified.saying(say!("pressed-unseen", name = name)),
    })
}
