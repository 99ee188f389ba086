//! Arithmetic, and converting between units.

mod sum;
mod units;

use schemars::JsonSchema;
use serde::Deserialize;

use self::sum::Sum;
use super::{Attempt, Context, Detail, Effect, Tool, ask, done, fail};
use crate::language::{self, ENGLISH};
use crate::say;

/// A double holds 15 digits for certain.
const LARGEST_IN_FULL: f64 = 1e15;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("calculate.sum", Effect::Reads, "Does arithmetic.", work_out),
        Tool::new(
            "calculate.convert",
            Effect::Reads,
            "Converts an amount to another unit.",
            convert,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Question {
    /// In figures or words, such as "(2 + 3) * 4" or "15 percent of 80".
    sum: Option<String>,
}

async fn work_out(Question { sum }: Question, _: Context) -> Attempt {
    let text = sum.ok_or_else(|| ask(Detail::Sum, say!("ask-sum")))?;
    // "3/4" is otherwise one number, which would bind more tightly than a power.
    let text = if text.contains('^') { text.replace('/', " / ") } else { text };
    let sum: Sum =
        language::read("arithmetic", &text).ok_or_else(|| fail(say!("sum-unreadable")))?;
    let (precision, answer) = spoken(sum.value().map_err(fail)?, 4);
    Ok(done(say!("sum", precision = precision, answer = answer)))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Conversion {
    /// The default is 1.
    amount: Option<f64>,
    /// The unit that it is in, such as "miles".
    from: String,
    /// The unit that is wanted.
    to: String,
}

async fn convert(Conversion { amount, from, to }: Conversion, _: Context) -> Attempt {
    let unit = |name: &str| {
        language::read::<String>("unit", name)
            .or_else(|| ENGLISH.forms("unit", name).next().map(|_| name.into()))
            .ok_or_else(|| fail(say!("unknown-unit", unit = name)))
    };
    let (amount, from, to) = (amount.unwrap_or(1.0), unit(&from)?, unit(&to)?);
    // Beside a measure of volume, an ounce is a fluid one.
    let readings = [
        [&*from, &*to],
        [&*from, &*to].map(|unit| if unit == "ounce" { "fluid_ounce" } else { unit }),
    ];
    let found = readings
        .into_iter()
        .find_map(|[from, to]| Some((from, to, units::convert(amount, from, to)?)));
    let name =
        |unit, plural: bool| ENGLISH.forms("unit", unit).nth(plural.into()).unwrap_or_default();
    let (from, to, result) = found.ok_or_else(|| {
        fail(say!("unlike-units", from = name(&from, true), to = name(&to, true)))
    })?;
    if !result.is_finite() {
        return Err(fail(say!("sum-too-large")));
    }
    let ((precision, answer), (_, given)) = (spoken(result, 2), spoken(amount, 6));
    let [given, answer] = [(given, from), (answer, to)]
        .map(|(number, unit)| format!("{number} {}", name(unit, number != "1")));
    let reply = say!("converted", given = given, precision = precision, answer = answer);
    Ok(done(reply).about("amount", amount).about("from", from).about("to", to))
}

/// Whether `number` is given "exact" or "rounded", and its figures. A small one gets more `decimals`.
fn spoken(number: f64, decimals: i32) -> (&'static str, String) {
    let size = number.abs();
    if size >= LARGEST_IN_FULL || (size < 1e-9 && size > 0.0) {
        let written = format!("{number:.4e}");
        let (digits, power) = written.split_once('e').expect("it was written with one");
        let digits = digits.trim_end_matches('0').trim_end_matches('.');
        return ("rounded", say!("power-of-ten", digits = digits, power = power));
    }
    let zeros = if size > 0.0 { (-size.log10()).ceil().max(0.0) as i32 } else { 0 };
    let fixed = format!("{size:.*}", (decimals + zeros) as usize);
    let (whole, fraction) = fixed.split_once('.').unwrap_or((&fixed, ""));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    let written = format!("{}.{}", groups.join(","), fraction.trim_end_matches('0'));
    let exact = fixed.parse().is_ok_and(|said: f64| (said - size).abs() <= size * 1e-14);
    let written = written.trim_end_matches('.');
    (
        if exact { "exact" } else { "rounded" },
        if number < 0.0 { say!("negative", number = written) } else { written.into() },
    )
}
