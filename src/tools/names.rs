//! Compares what the user calls something with what it is called.

use crate::language::{ENGLISH, fold};

/// Words this long may be misheard by a letter. Shorter ones could then be another word.
const FORGIVING_LENGTH: usize = 5;

/// How far `wanted` is from `name`, unless it is too far to be meant.
pub fn distance(wanted: &str, name: &str) -> Option<usize> {
    let (wanted, name) = (fold(wanted), fold(name));
    let distance = strsim::levenshtein(&wanted, &name);
    let slip = distance == 1
        && name.len() >= FORGIVING_LENGTH
        && !name.contains(|sign: char| sign.is_ascii_digit());
    (slip || stem(&wanted) == stem(&name)).then_some(distance)
}

/// Whether two names differ only in case, accents or number.
pub fn same(one: &str, other: &str) -> bool {
    stem(&fold(one)) == stem(&fold(other))
}

/// Those of `things` whose names are closest to `wanted`, if any are close.
pub fn closest<T>(things: Vec<T>, wanted: &str, name: impl Fn(&T) -> Option<String>) -> Vec<T> {
    let measure = |thing: &T| distance(wanted, &name(thing)?);
    let least = things.iter().filter_map(measure).min();
    things.into_iter().filter(|thing| least.is_some() && measure(thing) == least).collect()
}

/// Whether `text` holds every word of `wanted` that carries meaning.
pub fn mentions(text: &str, wanted: &str) -> bool {
    let (text, wanted) = (fold(text), fold(wanted));
    let mut words = wanted.split(' ').filter(|word| !ENGLISH.is("small_words", word)).peekable();
    words.peek().is_some() && words.all(|word| text.split(' ').any(|own| stem(own) == stem(word)))
}

/// Those of `things` that are called `wanted`, or else those that mention it.
pub fn called<T>(things: Vec<T>, wanted: &str, name: impl Fn(&T) -> String) -> Vec<T> {
    let (exact, others): (Vec<T>, _) =
        things.into_iter().partition(|thing| same(&name(thing), wanted));
    let mentioning = others.into_iter().filter(|thing| mentions(&name(thing), wanted));
    if exact.is_empty() { mentioning.collect() } else { exact }
}

/// A word without what makes it plural.
fn stem(word: &str) -> &str {
    let endings = ["ies", "es", "s", "e", "y"];
    let stem = endings.iter().find_map(|ending| word.strip_suffix(ending));
    stem.filter(|stem| stem.len() >= 3).unwrap_or(word)
}
