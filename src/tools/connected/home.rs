//! Works the things in the home. A call is done only once their states show it.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::home_status::describe;
use super::{Back, connected, given};
use crate::connections::home::{House, Link, Miss, Order, PIN, State, Thing, Wish};
use crate::connections::{Service, Trouble};
use crate::language::wording::{all_of, one_of};
use crate::language::{self, Sentence, household};
use crate::say;
use crate::tools::{
    Assent, Attempt, Caller, Context, Detail, Effect, Outcome, Status, Tool, ask, done, fail,
};

/// How long a state may take to follow an action.
const PATIENCE: Duration = Duration::from_secs(4);
/// More things than this are counted rather than named.
const MOST_NAMED: usize = 2;
const MOVING: [&str; 5] = ["opening", "closing", "locking", "unlocking", "arming"];

/// Which things are meant.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    /// A device's name, or a kind such as "lights", "blinds" or "thermostat".
    pub name: Option<String>,
    /// The room. For a kind, the default is this one.
    pub room: Option<String>,
    /// Whether the whole home is meant.
    pub everywhere: bool,
}

/// A [`Target`]'s fields, and some more. `serde(flatten)` would let unknown ones through.
macro_rules! arguments {
    ($name:ident { $($(#[$about:meta])* $field:ident: $kind:ty),* $(,)? }) => {
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        struct $name {
            /// A device's name, or a kind such as "lights", "blinds" or "thermostat".
            name: Option<String>,
            /// The room. For a kind, the default is this one.
            room: Option<String>,
            /// Whether the whole home is meant.
            #[serde(default)]
            everywhere: bool,
            $($(#[$about])* $field: $kind,)*
        }

        impl $name {
            fn target(&self) -> Target {
                Target { name: self.name.clone(), room: self.room.clone(), everywhere: self.everywhere }
            }
        }
    };
}

arguments!(Switch { on: bool });

arguments!(Level {
    /// A brightness, a position, a speed or a volume, from 0 to 100.
    percent: Option<f64>,
    /// A thermostat's temperature.
    degrees: Option<f64>,
    /// Such as "green" or "warm white".
    colour: Option<String>,
    /// One step up if true, or down if false.
    up: Option<bool>,
    #[schemars(skip)]
    number: Option<f64>,
});

arguments!(Passage {
    action: Access,
    /// Only the user's own command can give one.
    #[schemars(skip)]
    pin: Option<String>,
});

arguments!(Playing { action: Playback });

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Access {
    Open,
    Close,
    Lock,
    Unlock,
    Arm,
    Disarm,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Playback {
    Play,
    Pause,
    Next,
    Previous,
}

pub fn tools() -> Vec<Tool> {
    let effect = Effect::Reversible;
    vec![
        Tool::new(
            "home.switch",
            effect,
            "Turns lights, switches, fans, heating or a TV on or off.",
            switch,
        ),
        Tool::new(
            "home.set",
            effect,
            "Dims or colours lights, or sets a thermostat, a fan or blinds.",
            set,
        ),
        Tool::new(
            "home.access",
            effect,
            "Opens, closes, locks or unlocks doors, garages and blinds, or arms the alarm system.",
            access,
        ),
        Tool::new(
            "home.activate",
            effect,
            "Activates a scene or runs a script in the home.",
            activate,
        ),
        Tool::new(
            "home.media",
            effect,
            "Plays, pauses or skips on a TV or a speaker in the home.",
            media,
        ),
    ]
}

async fn switch(switch: Switch, context: Context) -> Attempt {
    act(switch.target(), Wish::Power(switch.on), None, &context).await
}

async fn activate(target: Target, context: Context) -> Attempt {
    act(target, Wish::Activate, None, &context).await
}

async fn set(level: Level, context: Context) -> Attempt {
    let colour = given(&level.colour).map(|name| match household::colour(name) {
        Some(_) => Ok(Wish::Colour(name.into())),
        None => Err(fail(say!("home-no-colour", colour = name))),
    });
    let wishes = [
        colour.transpose()?,
        level.percent.map(Wish::Percent),
        level.degrees.map(Wish::Degrees),
        level.number.map(Wish::Number),
        level.up.map(Wish::Step),
    ];
    if level.percent.or(level.number).is_some_and(|percent| !(0.0..=100.0).contains(&percent)) {
        return Err(fail(say!("home-percent-range")));
    }
    let mut outcome = fail(say!("home-set-to-what"));
    for wish in wishes.into_iter().flatten() {
        // The first has the states from before them all.
        let (first, next) = (outcome.reversal, act(level.target(), wish, None, &context).await?);
        outcome = Outcome { reversal: first.or(next.reversal.clone()), ..next };
    }
    Ok(outcome)
}

async fn access(passage: Passage, context: Context) -> Attempt {
    let wish = match passage.action {
        Access::Open => Wish::Open(true),
        Access::Close => Wish::Open(false),
        Access::Lock => Wish::Lock(true),
        Access::Unlock => Wish::Lock(false),
        Access::Arm => Wish::Arm(true),
        Access::Disarm => Wish::Arm(false),
    };
    act(passage.target(), wish, given(&passage.pin), &context).await
}

async fn media(playing: Playing, context: Context) -> Attempt {
    let wish = match playing.action {
        Playback::Play => Wish::Play(true),
        Playback::Pause => Wish::Play(false),
        Playback::Next => Wish::Skip(true),
        Playback::Previous => Wish::Skip(false),
    };
    act(playing.target(), wish, None, &context).await.map(super::quoted)
}

pub async fn link(context: &Context) -> Result<Arc<Link>, Outcome> {
    let settings = connected(Service::Home, &context.settings.connections.home)?;
    let link = context.world.connections.home.link(context.access(), settings);
    Ok(Service::Home.attempt(link).await?)
}

impl Target {
    /// The things that it means, of those that `suit`.
    pub fn among(
        &self,
        house: &House,
        suit: impl Fn(&State) -> bool,
        context: &Context,
    ) -> Result<Vec<Thing>, Outcome> {
        let name = given(&self.name).ok_or_else(|| ask(Detail::Name, say!("home-ask-which")))?;
        let here = &connected(Service::Home, &context.settings.connections.home)?.room;
        let (room, place) = (given(&self.room), (here.as_str(), self.everywhere));
        match house.find(name, room, place, suit) {
            Ok((things, are_all_meant)) if are_all_meant || things.len() == 1 => Ok(things),
            Ok((things, _)) if things.iter().all(|one| one.names[0] == things[0].names[0]) => {
                Err(ask(Detail::Room, say!("home-ask-room")))
            }
            Ok((things, _)) => {
                let names: Vec<String> = things.iter().take(5).map(|one| one.now.name()).collect();
                Err(ask(Detail::Name, say!("ask-which", options = one_of(&names))))
            }
            Err(Miss::WhichRoom) => Err(ask(Detail::Room, say!("home-ask-room"))),
            Err(Miss::NoSuchRoom(room)) => Err(fail(say!("home-no-room", room = room))),
            Err(Miss::NoSuchThing(_)) if house.find(name, room, place, |_| true).is_ok() => {
                Err(fail(say!("home-cannot", name = name)))
            }
            Err(Miss::NoSuchThing(None)) => Err(fail(say!("home-no-thing", name = name))),
            Err(Miss::NoSuchThing(Some(room))) => {
                Err(fail(say!("home-no-thing-in", name = name, room = room)))
            }
        }
    }

    /// `outcome`, after which "it" means these things.
    pub fn named_in(self, outcome: Outcome) -> Outcome {
        outcome
            .about("name", self.name)
            .about("room", self.room)
            .about("everywhere", self.everywhere)
    }
}

async fn act(target: Target, wish: Wish, pin: Option<&str>, context: &Context) -> Attempt {
    let link = link(context).await?;
    let things =
        target.among(&link.house.borrow(), |state| wish.order(state).is_some(), context)?;
    let states: Vec<State> = things.into_iter().map(|thing| thing.now).collect();
    // Anyone may switch a lamp, but a script can do anything.
    let is_a_program = |state: &State| ["scene", "script"].contains(&state.domain());
    if wish == Wish::Power(true) && states.iter().any(is_a_program) && context.is_locked_out().await
    {
        return Err(fail(say!("screen-locked")));
    }
    let are_ways_in = Service::Home.attempt(link.reaches_a_way_in(&states)).await?;
    let mut code = None;
    if are_ways_in {
        code = context.access().key(PIN).await.ok();
        if wish.may_open() {
            admit(&wish, &states, pin, code.as_deref(), context)?;
        }
    }
    let order = |state: &State| {
        let mut order = wish.order(state).expect("only those that suit were chosen");
        if let (Some(code), Some(_)) = (&code, state.text("code_format")) {
            order.data["code"] = code.clone().into();
        }
        order
    };
    let ends = join_all(states.iter().map(|state| carry_out(&link, state, order(state)))).await;
    let outcome = target.named_in(report(ends, context));
    // "Undo" must never be a way round the button.
    let can_be_undone = |state: &&State| {
        !are_ways_in
            && state.is_known()
            && !["scene", "script", "media_player"].contains(&state.domain())
    };
    let before = states.iter().filter(can_be_undone);
    let before: Map<_, _> =
        before.map(|state| (state.entity_id.clone(), state.snapshot())).collect();
    match outcome {
        outcome if outcome.is_failure() => Err(outcome),
        outcome if before.is_empty() => Ok(outcome),
        outcome => Ok(outcome.undone_by(Back::Home(before).into())),
    }
}

/// Lets a way in be opened only by a button, or by the PIN in the user's own command.
fn admit(
    wish: &Wish,
    states: &[State],
    pin: Option<&str>,
    right: Option<&str>,
    context: &Context,
) -> Result<(), Outcome> {
    if let Some(pin) = pin.filter(|_| context.caller == Caller::User && !context.unprompted) {
        let right = right.ok_or_else(|| fail(say!("home-no-pin")))?;
        return match context.world.connections.pin.judge(&digits(pin), right) {
            Some(true) => Ok(()),
            Some(false) => Err(fail(say!("home-wrong-pin"))),
            None => Err(fail(say!("home-pin-blocked"))),
        };
    }
    let action = match wish {
        Wish::Lock(_) => "unlock",
        Wish::Arm(_) => "disarm",
        Wish::Activate | Wish::Power(true) => "activate",
        Wish::Power(false) => "off",
        _ => "open",
    };
    let names = all_of(&states.iter().map(State::name).collect::<Vec<_>>());
    context.confirm(say!("home-proposal", action = action, names = names), Assent::Button)
}

/// "Four, 2 seventeen" is "4217".
fn digits(spoken: &str) -> String {
    let digits = |word: &String| match language::read::<u32>("number", word) {
        Some(number) if word.starts_with(char::is_alphabetic) => number.to_string(),
        _ if word == "oh" => "0".into(),
        _ => word.replace(|sign: char| !sign.is_ascii_digit(), ""),
    };
    Sentence::new(spoken).words.iter().map(digits).collect()
}

/// How it ended for one entity: its state if that shows the action, and otherwise why not.
async fn carry_out(link: &Link, before: &State, order: Order) -> Result<State, Outcome> {
    let (id, name) = (&before.entity_id, before.name());
    if before.is("unavailable") {
        return Err(fail(describe(before)));
    }
    link.call(&order.action, order.data).await.map_err(|trouble| (Service::Home, trouble))?;
    let (mut house, is_met) = (link.house.subscribe(), order.is_met);
    let shows = house.wait_for(|house| house.states.get(id).is_some_and(&is_met));
    if let Ok(Ok(house)) = tokio::time::timeout(PATIENCE, shows).await {
        return Ok(house.states[id].clone());
    }
    match link.house.borrow().states.get(id) {
        Some(now) if MOVING.contains(&&*now.state) => Err(Status::Unverified.saying(describe(now))),
        Some(now) if now.is("jammed") => Err(fail(describe(now))),
        _ => Err(Status::Unverified.saying(say!("home-unchanged", name = name))),
    }
}

fn report(ends: Vec<Result<State, Outcome>>, context: &Context) -> Outcome {
    let changed: Vec<&State> = ends.iter().flatten().collect();
    let success = match &changed[..] {
        // A light that a routine turns on at night needs no announcement.
        _ if context.unprompted => String::new(),
        few if few.len() <= MOST_NAMED => {
            few.iter().map(|state| success(state)).collect::<Vec<_>>().join(" ")
        }
        many => say!("home-many-done", count = many.len()),
    };
    let mut others: Vec<Outcome> =
        ends.iter().filter_map(|end| end.as_ref().err().cloned()).collect();
    others.dedup();
    let is_mixed = !changed.is_empty() && !others.is_empty();
    let all = Outcome::together([vec![done(success)], others].concat());
    if is_mixed { Outcome { status: Status::Unverified, ..all } } else { all }
}

fn success(state: &State) -> String {
    match state.domain() {
        "scene" => say!("home-activated", name = state.name()),
        "script" => say!("home-started", name = state.name()),
        _ => describe(state),
    }
}

/// Brings entities back to the `states` that they had.
pub async fn restore(states: Map<String, Value>, context: &Context) -> Attempt {
    let link = link(context).await?;
    Service::Home.attempt(link.call("scene.apply", json!({"entities": states}))).await?;
    let is_back = |house: &House| {
        let same = |now: Value, old: &Value| {
            let compared = ["state", "brightness", "current_position", "percentage", "temperature"];
            compared.iter().all(|name| old[name].is_null() || old[name] == now[name])
        };
        states
            .iter()
            .all(|(id, old)| house.states.get(id).is_some_and(|now| same(now.snapshot(), old)))
    };
    let mut house = link.house.subscribe();
    let seen = tokio::time::timeout(PATIENCE, house.wait_for(is_back)).await;
    seen.map(|_| done(String::new())).map_err(|_| (Service::Home, Trouble::Unanswered).into())
}
