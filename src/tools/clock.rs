//! The time and the date.

use chrono::Datelike;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Context, Effect, Outcome, Status, Tool};
use crate::english;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}

pub struct Time;

impl Tool for Time {
    const NAME: &'static str = "clock.time";
    const PURPOSE: &'static str = "Tells the local time.";
    const EFFECT: Effect = Effect::Reads;
    type Arguments = Nothing;

    async fn run(&self, _: Nothing, context: &Context) -> Outcome {
        Status::Done
            .saying(format!("It's {}.", context.now.format(context.settings.clock.time_format())))
    }
}

pub struct Date;

impl Tool for Date {
    const NAME: &'static str = "clock.date";
    const PURPOSE: &'static str = "Tells today's date.";
    const EFFECT: Effect = Effect::Reads;
    type Arguments = Nothing;

    async fn run(&self, _: Nothing, Context { now, .. }: &Context) -> Outcome {
        Status::Done.saying(format!(
            "It's {} the {} of {}.",
            now.format("%A"),
            english::ordinal(now.day()),
            now.format("%B")
        ))
    }
}
