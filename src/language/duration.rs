//! Reads a length of time: "90 seconds", "an hour and a half", "1h30m".

use super::numbers::{amount, fraction, number, without_and};

/// The length in seconds, if the whole of `words` is one.
pub fn seconds(words: &[&str]) -> Option<u64> {
    let (mut rest, mut total, mut last_unit) = (words, 0.0, None);
    while let Some((index, unit)) =
        rest.iter().enumerate().find_map(|(index, word)| Some((index, unit(word)?)))
    {
        if last_unit.is_some_and(|last| unit >= last) {
            return None;
        }
        let count = if last_unit.is_some() { without_and(&rest[..index]) } else { &rest[..index] };
        total += amount(count).filter(|&count| count >= 0.0)? * unit;
        (rest, last_unit) = (&rest[index + 1..], Some(unit));
    }
    let unit = last_unit?;
    total += match (rest, without_and(rest)) {
        ([], _) => 0.0,
        (["and", ..], part) if fraction(part).is_some() => fraction(part)? * unit,
        // "1 hour 30" goes on in the next unit down.
        (_, more) => {
            number(more)
                .filter(|more| (0.0..60.0).contains(more) && [60.0, 3600.0].contains(&unit))?
                * unit
                / 60.0
        }
    };
    Some(total.round() as u64)
}

fn unit(word: &str) -> Option<f64> {
    Some(match word {
        "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
        "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
        "h" | "hr" | "hrs" | "hour" | "hours" => 3600.0,
        "day" | "days" => 86_400.0,
        "week" | "weeks" => 604_800.0,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use crate::language::wording;

    fn seconds(text: &str) -> Option<u64> {
        crate::language::read("seconds", text)
    }

    #[test]
    fn lengths_as_people_say_them() {
        for (text, expected) in [
            ("an hour and a half", 5400),
            ("one and a half hours", 5400),
            ("1 1/2 hours", 5400),
            ("1½ hours", 5400),
            ("1,5 hours", 5400),
            ("one point five hours", 5400),
            ("1h30", 5400),
            ("three quarters of an hour", 2700),
            ("a quarter of an hour", 900),
            ("half an hour", 1800),
            ("a half hour", 1800),
            ("ninety seconds", 90),
            ("thirty second", 30),
            ("twenty-five minutes", 1500),
            ("a hundred and twenty seconds", 120),
            ("1,200 seconds", 1200),
            ("a couple of minutes", 120),
            ("3 hours and 10 minutes", 11_400),
            ("two minutes thirty", 150),
        ] {
            assert_eq!(seconds(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn what_is_not_plainly_a_length_is_refused() {
        for text in [
            "",
            "5",
            "minutes",
            "-5 minutes",
            "5 minutes and",
            "5 minutes 2 hours",
            "5 10 minutes",
            "five ten minutes",
            "1:30 hours",
            "the second",
            "inf hours",
        ] {
            assert_eq!(seconds(text), None, "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn every_length_that_jarvis_says_is_read_back(length in 0..700_000_u64) {
            for said in [wording::duration(length), wording::duration_adjective(length)] {
                prop_assert_eq!(seconds(&said), Some(length));
            }
        }
    }
}
