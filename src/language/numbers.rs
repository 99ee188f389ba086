//! Reads numbers, in figures or in words.

use text2num::{Language, text2digits};

/// "25", "twenty five", "1,200", "two point five", "1.5 million", "3/4".
pub fn number(words: &[&str]) -> Option<f64> {
    let is_figures = |word: &str| word.starts_with(|first: char| "-.0123456789".contains(first));
    match words {
        [] | ["and", ..] | [.., "and"] | ["o" | "oh"] => None,
        [digits] if is_figures(digits) => {
            digits.split('/').map(figures).reduce(|above, below| Some(above? / below?))?
        }
        [digits, scale] if is_figures(digits) => {
            Some(figures(digits)? * number(&["one", scale]).filter(|&scale| scale >= 100.0)?)
        }
        ["a", rest @ ..] => number(&[&["one"], rest].concat()).filter(|&large| large >= 100.0),
        _ => match words.iter().position(|&word| word == "point") {
            Some(point) => {
                let digit = |word: &&str| in_words(&[word]).or_else(|| Some((*word).into()));
                let decimals: String =
                    words[point + 1..].iter().map(digit).collect::<Option<_>>()?;
                let whole = if point == 0 { 0.0 } else { number(&words[..point])? };
                let digits = !decimals.is_empty() && decimals.bytes().all(|d| d.is_ascii_digit());
                digits.then(|| format!("{whole}.{decimals}").parse().ok())?
            }
            None => in_words(words)?.parse().ok(),
        },
    }
    .filter(|number: &f64| number.is_finite())
}

/// How many of a unit: "an", "twenty five", "half an", "two and a half".
pub fn amount(words: &[&str]) -> Option<f64> {
    match words {
        ["a" | "an"] => Some(1.0),
        ["a", "couple"] | ["a", "couple", "of"] => Some(2.0),
        [part @ .., "of", "a" | "an"] | [part @ .., "a" | "an"] => fraction(part),
        _ => number(words).or_else(|| fraction(words)).or_else(|| {
            (1..words.len()).find_map(|split| {
                Some(number(&words[..split])? + fraction(without_and(&words[split..]))?)
            })
        }),
    }
}

/// "Half", "three quarters", "2/3".
pub fn fraction(words: &[&str]) -> Option<f64> {
    let part = |word: &str| match word {
        "half" | "halves" => Some(2.0),
        "quarter" | "quarters" => Some(4.0),
        _ => ordinal(&[word.trim_end_matches('s')]).filter(|&part| part > 2).map(f64::from),
    };
    match words {
        ["½" | "half"] => Some(0.5),
        ["¼" | "quarter"] => Some(0.25),
        ["¾"] => Some(0.75),
        [figures] if figures.contains('/') => number(words).filter(|&part| part < 1.0),
        ["a", below] => Some(1.0 / part(below)?),
        [above, below] => Some(number(&[above])? / part(below)?).filter(|&part| part < 1.0),
        _ => None,
    }
}

/// "24th", "twenty fourth".
pub fn ordinal(words: &[&str]) -> Option<u32> {
    let written = match words {
        [digits, suffix @ ("st" | "nd" | "rd" | "th")] => format!("{digits}{suffix}"),
        _ => in_words(words)?,
    };
    ["st", "nd", "rd", "th"].iter().find_map(|suffix| written.strip_suffix(suffix))?.parse().ok()
}

pub fn without_and<'a>(words: &'a [&'a str]) -> &'a [&'a str] {
    words.trim_prefix(&["and"])
}

fn in_words(words: &[&str]) -> Option<String> {
    text2digits(&words.join(" "), &Language::english()).ok()
}

/// A comma before three digits groups thousands; any other is a decimal comma.
fn figures(digits: &str) -> Option<f64> {
    let whole = digits.split('.').next()?;
    let grouped = whole.split(',').skip(1).all(|group| group.len() == 3);
    digits.replace(',', if grouped { "" } else { "." }).parse().ok()
}
