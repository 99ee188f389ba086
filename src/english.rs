//! Wording that several replies share.

/// `text` with a capital at its start.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "a", "a and b", "a, b and c", with any `conjunction`.
pub fn list(items: &[String], conjunction: &str) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => {
            format!("{} {conjunction} {last}", most.join(", "))
        }
        _ => items.concat(),
    }
}

/// "1 timer", "2 timers".
pub fn count(number: u64, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "1 hour and 30 minutes".
pub fn duration(seconds: u64) -> String {
    list(&units(seconds).map(|(number, unit)| count(number, unit)).collect::<Vec<_>>(), "and")
}

/// "1 hour 30 minute", as it stands before a noun.
pub fn duration_adjective(seconds: u64) -> String {
    units(seconds).map(|(number, unit)| format!("{number} {unit}")).collect::<Vec<_>>().join(" ")
}

/// "1st", "2nd", "11th".
pub fn ordinal(number: u32) -> String {
    let suffix = match (number % 100, number % 10) {
        (11..=13, _) => "th",
        (_, 1) => "st",
        (_, 2) => "nd",
        (_, 3) => "rd",
        _ => "th",
    };
    format!("{number}{suffix}")
}

fn units(seconds: u64) -> impl Iterator<Item = (u64, &'static str)> {
    let parts = [
        (seconds / 86_400, "day"),
        (seconds / 3600 % 24, "hour"),
        (seconds / 60 % 60, "minute"),
        (seconds % 60, "second"),
    ];
    parts
        .into_iter()
        .filter(move |&(number, unit)| number > 0 || (seconds == 0 && unit == "second"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_name_only_the_units_in_them() {
        let said = [0, 1, 90, 3600, 90_061].map(duration);
        let long = "1 day, 1 hour, 1 minute and 1 second";
        assert_eq!(said, ["0 seconds", "1 second", "1 minute and 30 seconds", "1 hour", long]);
    }

    #[test]
    fn the_teens_are_all_th() {
        assert_eq!(
            [1, 2, 3, 11, 12, 13, 21, 22, 30].map(ordinal).join(" "),
            "1st 2nd 3rd 11th 12th 13th 21st 22nd 30th"
        );
    }
}
