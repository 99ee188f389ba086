//! A tool: a function, with a name, a schema and a declared effect.

use chrono::{DateTime, Local};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Arguments, Attempt, Context, fail};
use crate::config::Settings;
use crate::say;

/// What a tool does to the world, which decides what the gate asks of a call.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// It changes nothing.
    Reads,
    /// What it changes can be put back.
    Reversible,
    /// What it changes cannot be put back.
    Irreversible,
    /// It sends the user's data off this machine.
    SendsData,
    /// Another program does it, and Jarvis has only that program's word on what.
    Unknown,
}

/// How a tool reaches beyond this machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    /// It does not.
    Home,
    /// Its arguments go to a service that the user chose.
    Service,
    /// It fetches the address in its `url` argument.
    Address,
}

type Run = dyn Fn(&Arguments, Context) -> BoxFuture<'static, Attempt> + Send + Sync;
type Plan = dyn Fn(&Arguments, &Context) -> Vec<DateTime<Local>> + Send + Sync;

/// One thing that Jarvis can do.
pub struct Tool {
    pub(super) name: String,
    pub(super) purpose: String,
    pub(super) effect: Effect,
    pub(super) reach: Reach,
    /// Whether its outcome may hold words that neither Jarvis nor the user wrote.
    pub(super) quotes: bool,
    /// Whether it calls [`Context::confirm`] before any act, so that the gate need not ask too.
    pub(super) asks: bool,
    pub(super) is_on_offer: Box<dyn Fn(&Settings) -> bool + Send + Sync>,
    pub(super) schema: Box<dyn Fn() -> Value + Send + Sync>,
    pub(super) check: fn(&Arguments) -> serde_json::Result<()>,
    pub(super) run: Box<Run>,
    pub(super) plan: Box<Plan>,
}

impl Tool {
    /// `name` is `area.verb`, `purpose` is one sentence, and the schema is that of `run`'s argument.
    pub fn new<Typed, Running>(
        name: impl Into<String>,
        effect: Effect,
        purpose: impl Into<String>,
        run: impl Fn(Typed, Context) -> Running + Send + Sync + 'static,
    ) -> Self
    where
        Typed: DeserializeOwned + JsonSchema + 'static,
        Running: Future<Output = Attempt> + Send + 'static,
    {
        let run = move |arguments: &Arguments, context| match typed(arguments) {
            Ok(arguments) => run(arguments, context).boxed(),
            Err(error) => {
                std::future::ready(Err(fail(say!("malformed", error = error.to_string())))).boxed()
            }
        };
        Self {
            name: name.into(),
            purpose: purpose.into(),
            effect,
            reach: Reach::Home,
            quotes: false,
            asks: false,
            is_on_offer: Box::new(|_| true),
            schema: Box::new(schema::<Typed>),
            check: |arguments| typed::<Typed>(arguments).map(drop),
            run: Box::new(run),
            plan: Box::new(|_, _| vec![]),
        }
    }

    /// A tool of another program's, which checks its own arguments against its own `schema`.
    pub fn foreign<Running: Future<Output = Attempt> + Send + 'static>(
        name: String,
        purpose: String,
        schema: Value,
        run: impl Fn(Arguments, Context) -> Running + Send + Sync + 'static,
    ) -> Self {
        Self {
            schema: Box::new(move || schema.clone()),
            ..Self::new(name, Effect::Unknown, purpose, run).quoting()
        }
    }

    /// Declares how it reaches beyond this machine.
    pub fn reaching(self, reach: Reach) -> Self {
        Self { reach, ..self }
    }

    /// Declares that its outcome may hold text from outside.
    pub fn quoting(self) -> Self {
        Self { quotes: true, ..self }
    }

    /// Declares that it always calls [`Context::confirm`] before it acts.
    pub fn asking_first(self) -> Self {
        Self { asks: true, ..self }
    }

    /// Keeps it from models and from the list of tools while it cannot work. A call still reaches
    /// it, so that it can say what is missing.
    pub fn offered_if(self, works: impl Fn(&Settings) -> bool + Send + Sync + 'static) -> Self {
        Self { is_on_offer: Box::new(works), ..self }
    }

    /// Adds the way to tell when what a call would schedule would fire.
    pub fn planned_by<Typed: DeserializeOwned>(
        self,
        plan: impl Fn(Typed, &Context) -> Option<Vec<DateTime<Local>>> + Send + Sync + 'static,
    ) -> Self {
        let plan = move |arguments: &Arguments, context: &Context| {
            typed(arguments).ok().and_then(|arguments| plan(arguments, context)).unwrap_or_default()
        };
        Self { plan: Box::new(plan), ..self }
    }
}

fn typed<Typed: DeserializeOwned>(arguments: &Arguments) -> serde_json::Result<Typed> {
    serde_json::from_value(arguments.clone().into())
}

/// With no references, which some models' servers cannot follow.
pub fn schema<Typed: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    settings.into_generator().into_root_schema_for::<Typed>().to_value()
}
