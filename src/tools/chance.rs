//! Coins, dice and random numbers.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Nothing, Tool, done, fail};
use crate::language::wording;
use crate::say;

const MOST_DICE: u32 = 20;
const MOST_SIDES: u32 = 1000;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("chance.coin", Effect::Reads, "Flips a coin.", coin),
        Tool::new("chance.dice", Effect::Reads, "Rolls dice.", dice),
        Tool::new("chance.number", Effect::Reads, "Picks a whole number at random.", number),
    ]
}

async fn coin(_: Nothing, _: Context) -> Attempt {
    Ok(done(if fastrand::bool() { say!("heads") } else { say!("tails") }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Dice {
    /// How many. The default is 1.
    count: Option<u32>,
    /// The sides of each. The default is 6.
    sides: Option<u32>,
}

async fn dice(dice: Dice, _: Context) -> Attempt {
    let (count, sides) = (dice.count.unwrap_or(1), dice.sides.unwrap_or(6));
    if !(1..=MOST_DICE).contains(&count) || !(2..=MOST_SIDES).contains(&sides) {
        return Err(fail(say!("dice-limits", dice = MOST_DICE, sides = MOST_SIDES)));
    }
    let rolls: Vec<u32> = (0..count).map(|_| fastrand::u32(1..=sides)).collect();
    let said = wording::all_of(&rolls.iter().map(u32::to_string).collect::<Vec<_>>());
    let reply = say!("rolled", count = count, rolls = said, total = rolls.iter().sum::<u32>());
    Ok(done(reply).about("count", count).about("sides", sides))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Range {
    /// The default is 1.
    from: Option<i32>,
    /// The default is 100.
    to: Option<i32>,
}

async fn number(range: Range, _: Context) -> Attempt {
    let (from, to) = (range.from.unwrap_or(1), range.to.unwrap_or(100));
    let picked = fastrand::i32(from.min(to)..=from.max(to));
    Ok(done(say!("picked", number = picked)).about("from", from).about("to", to))
}
