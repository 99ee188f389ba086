//! Arithmetic, and converting between units.

mod sum;
mod units;

use schemars::JsonSchema;
use serde::Deserialize;

use self::sum::Sum;
use super::{Attempt, Context, Detail, Effect, Outcome, Tool, ask, done, fail};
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
    /// The 2 of "6 foot 2".
    #[schemars(skip)]
    remainder: Option<f64>,
    #[schemars(skip)]
    remainder_unit: Option<String>,
    /// The unit that is wanted.
    to: String,
    /// The inches of "in feet and inches".
    #[schemars(skip)]
    rest_in: Option<String>,
}

async fn convert(conversion: Conversion, _: Context) -> Attempt {
    let ((amount, from), to) = (conversion.given()?, unit(&conversion.to)?);
    // Beside a measure of volume, an ounce is a fluid one.
    let readings = [
        [&*from, &*to],
        [&*from, &*to].map(|unit| if unit == "ounce" { "fluid_ounce" } else { unit }),
    ];
    let found = readings
        .into_iter()
        .find_map(|[from, to]| Some((from, to, units::convert(amount, from, to)?)));
    let (from, to, result) = found.ok_or_else(|| unlike(&from, &to))?;
    if !result.is_finite() {
        return Err(fail(say!("sum-too-large")));
    }
    let (precision, answer) = match conversion.rest_in.as_deref().map(unit).transpose()? {
        Some(smaller) if result >= 1.0 => in_two_units(result, to, &smaller)?,
        _ => measure(result, to, 2),
    };
    let given = measure(amount, from, 6).1;
    let reply = say!("converted", given = given, precision = precision, answer = answer);
    Ok(done(reply).about("amount", amount).about("from", from).about("to", to))
}

impl Conversion {
    /// What is to be converted, in one unit.
    fn given(&self) -> Result<(f64, String), Outcome> {
        let (amount, from) = (self.amount.unwrap_or(1.0), unit(&self.from)?);
        let Some(remainder) = self.remainder else { return Ok((amount, from)) };
        let smaller = match &self.remainder_unit {
            Some(name) => unit(name)?,
            // "A cup and a half".
            None if remainder < 1.0 => from.clone(),
            None => units::part_of(&from).ok_or_else(|| fail(say!("sum-unreadable")))?.into(),
        };
        let whole = units::convert(amount.abs(), &from, &smaller);
        Ok(((whole.ok_or_else(|| unlike(&from, &smaller))? + remainder).copysign(amount), smaller))
    }
}

fn unit(name: &str) -> Result<String, Outcome> {
    language::read::<String>("unit", name)
        .or_else(|| ENGLISH.forms("unit", name).next().map(|_| name.into()))
        .ok_or_else(|| fail(say!("unknown-unit", unit = name)))
}

fn unit_name(unit: &str, plural: bool) -> &str {
    ENGLISH.forms("unit", unit).nth(plural.into()).unwrap_or_default()
}

fn unlike(from: &str, to: &str) -> Outcome {
    fail(say!("unlike-units", from = unit_name(from, true), to = unit_name(to, true)))
}

/// Like [`spoken`], with the unit after it.
fn measure(amount: f64, unit: &str, decimals: i32) -> (&'static str, String) {
    let (precision, number) = spoken(amount, decimals);
    (precision, format!("{number} {}", unit_name(unit, number != "1")))
}

fn in_two_units(amount: f64, unit: &str, smaller: &str) -> Result<(&'static str, String), Outcome> {
    let parts = units::convert(1.0, unit, smaller).ok_or_else(|| unlike(unit, smaller))?;
    if parts < 2.0 || (parts - parts.round()).abs() > 1e-9 {
        return Ok(measure(amount, unit, 2));
    }
    // Rounded first, or 182.87 centimetres would be 5 feet and 12 inches.
    let tenths = (amount * parts * 10.0).round();
    let (whole, rest) =
        (tenths.div_euclid((parts * 10.0).round()), tenths % (parts * 10.0).round());
    let said = [measure(whole, unit, 0).1, measure(rest / 10.0, smaller, 1).1];
    let is_exact = (tenths - amount * parts * 10.0).abs() < 1e-9;
    Ok((if is_exact { "exact" } else { "rounded" }, language::wording::all_of(&said)))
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
