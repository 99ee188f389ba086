//! The part of the vocabulary that is the user's own: what is connected, and the names in the home.
//!
//! Like the lexicon, it is one for the whole process, since hearing, commands and routines all read
//! sentences. With nothing connected it is empty, and takes no sentence from a chat model.

use std::collections::BTreeSet;
use std::sync::RwLock;

use super::{ENGLISH, fold};

/// A name may have one slip for each so many letters, up to [`MOST_SLIPS`].
const LETTERS_TO_A_SLIP: usize = 6;
const MOST_SLIPS: usize = 2;

static KNOWN: RwLock<Known> =
    RwLock::new(Known { connected: BTreeSet::new(), things: Vec::new(), rooms: Vec::new() });

struct Known {
    connected: BTreeSet<String>,
    /// Each name, and the domain of its entity.
    things: Vec<(Name, String)>,
    rooms: Vec<Name>,
}

/// A folded name. Every sentence is compared with thousands, so most are ruled out by two numbers.
struct Name {
    text: String,
    length: usize,
    /// A bit for each letter that it has. One slip changes at most two.
    letters: u64,
}

impl Name {
    fn new(text: String) -> Self {
        let own = || text.chars().filter(|&letter| letter != ' ');
        let letters = own().fold(0, |bits, letter| bits | 1 << (u32::from(letter) % 64));
        Self { length: own().count(), letters, text }
    }

    fn slips_from(&self, said: &Self) -> Option<usize> {
        let allowed = (self.length / LETTERS_TO_A_SLIP).min(MOST_SLIPS);
        let unshared = (self.letters ^ said.letters).count_ones() as usize;
        if said.length.abs_diff(self.length) > allowed || unshared > 2 * allowed {
            return None;
        }
        let (said, name) = (&said.text, &self.text);
        // "Lamp 2" is no slip for "lamp 3", nor "the lamp" or "lamp on" for a name.
        let digits = |text: &str| text.replace(|sign: char| !sign.is_ascii_digit(), "");
        let slips = strsim::levenshtein(&said.replace(' ', ""), &name.replace(' ', ""));
        let is_own =
            |word| !ENGLISH.is("not_names", word) || name.split(' ').any(|own| own == word);
        let is_slip =
            || slips <= allowed && digits(said) == digits(name) && said.split(' ').all(is_own);
        (slips == 0 || is_slip()).then_some(slips)
    }
}

fn known<T>(read: impl FnOnce(&Known) -> T) -> T {
    read(&KNOWN.read().expect("nothing panics with it"))
}

/// Turns on or off the sentences that need this.
pub fn provide(need: &str, is_there: bool) {
    let connected = &mut KNOWN.write().expect("nothing panics with it").connected;
    if is_there {
        connected.insert(need.into())
    } else {
        connected.remove(need)
    };
}

/// Whether the sentences that need this are on.
pub fn has(need: &str) -> bool {
    known(|known| known.connected.contains(need))
}

/// Replaces the names of the things in the home, each with its domain, and those of the rooms.
pub fn learn(things: &[(String, String)], rooms: &[String]) {
    let mut things: Vec<_> =
        things.iter().map(|(name, domain)| (Name::new(fold(name)), domain.clone())).collect();
    // A switch that is called "Alarm" must not take "turn off the alarm".
    things.retain(|(name, _)| name.text.split(' ').any(|word| !ENGLISH.is("not_names", word)));
    let rooms = rooms.iter().map(|room| Name::new(fold(room))).collect();
    let mut known = KNOWN.write().expect("nothing panics with it");
    (known.things, known.rooms) = (things, rooms);
}

/// How many slips lie between two folded names, unless they are too far apart to be one.
pub fn distance(said: &str, name: &str) -> Option<usize> {
    Name::new(name.into()).slips_from(&Name::new(said.into()))
}

/// The few usual commands for the things in the home that are spelt most like `heard`. None opens a
/// way in, and a question stays one.
pub fn commands_like(heard: &str) -> Vec<String> {
    const ALIKE: f64 = 0.6;
    const MOST: usize = 4;
    let (is_a_question, heard) = (heard.ends_with('?'), fold(heard));
    let mut found = Vec::new();
    let plain = |(name, domain): &(Name, String)| (name.text.clone(), domain.clone());
    for (name, domain) in known(|known| Vec::from_iter(known.things.iter().map(plain))) {
        let titled = name.split(' ').map(super::wording::capitalised).collect::<Vec<_>>().join(" ");
        for command in crate::say!("home-usual-commands", domain = domain, name = &name).lines() {
            let likeness = strsim::normalized_levenshtein(&heard, &fold(command));
            if likeness >= ALIKE && (command.ends_with('?') || !is_a_question) {
                found.extend(
                    [command.into(), command.replace(&name, &titled)]
                        .map(|spelt: String| (likeness, spelt)),
                );
            }
        }
    }
    found.sort_by(|one, other| other.0.total_cmp(&one.0));
    found.into_iter().take(MOST).map(|(_, command)| command).collect()
}

/// The kind of thing that folded words such as "lights" name.
pub fn kind(words: &str) -> Option<&'static str> {
    ENGLISH.value("appliance", words)
}

/// The hue and saturation of a colour.
pub fn colour(name: &str) -> Option<(f64, f64)> {
    Some(match ENGLISH.value("colour", &fold(name))? {
        "red" => (0.0, 100.0),
        "orange" => (30.0, 100.0),
        "yellow" => (55.0, 100.0),
        "green" => (120.0, 100.0),
        "cyan" => (180.0, 100.0),
        "blue" => (240.0, 100.0),
        "purple" => (275.0, 100.0),
        "pink" => (330.0, 60.0),
        "warm" => (30.0, 55.0),
        _ => (0.0, 0.0),
    })
}

/// Whether `words` fill a slot of this `kind`: a `room`, any `thing`, an `opening` or a `scene`.
pub(super) fn fills(kind: &str, words: &[&str]) -> bool {
    match kind {
        "room" => is_room(words),
        // "Open Spotify" and "start Firefox" are not for a thing that happens to have that name.
        "opening" => is_thing(words, &["cover", "lock"]),
        "scene" => is_named(words, &["scene", "script"]),
        _ => is_thing(words, &[]),
    }
}

fn is_room(words: &[&str]) -> bool {
    let said = Name::new(words.join(" "));
    known(|known| known.rooms.iter().any(|room| room.slips_from(&said).is_some()))
}

/// Among the things of these `domains`, or of any if there are none.
fn is_named(words: &[&str], domains: &[&str]) -> bool {
    let said = Name::new(words.join(" "));
    let fits = |(name, domain): &(Name, String)| {
        (domains.is_empty() || domains.contains(&&**domain)) && name.slips_from(&said).is_some()
    };
    known(|known| known.things.iter().any(fits))
}

/// A name in the home or a kind of thing, perhaps after a room, or what can only be meant as one.
fn is_thing(words: &[&str], domains: &[&str]) -> bool {
    let is_kind = |words: &[&str]| kind(&words.join(" ")).is_some();
    let is_in_a_room =
        |at| is_room(&words[..at]) && (is_named(&words[at..], domains) || is_kind(&words[at..]));
    let is_unknown_fixture = || {
        words.last().is_some_and(|last| ENGLISH.is("fixtures", last))
            && words.len() <= 3
            && !words.iter().any(|word| ENGLISH.is("not_names", word))
    };
    has("home")
        && !ENGLISH.is("taken", &words.join(" "))
        && (is_named(words, domains)
            || is_kind(words)
            || (1..words.len()).any(is_in_a_room)
            || is_unknown_fixture())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn only_a_long_name_may_be_misheard() {
        assert_eq!(distance("eco bee", "ecobee"), Some(0));
        assert_eq!(distance("standing lights", "standing light"), Some(1));
        assert_eq!(distance("fun", "fan"), None);
        assert_eq!(distance("bedroom lamp 2", "bedroom lamp 3"), None);
        assert_eq!(distance("standing light on", "standing light"), None);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_name_is_itself_and_never_another_number(name in "[a-z]{1,12}( [a-z]{1,8})?", number in 0..99) {
            let numbered = format!("{name} {number}");
            prop_assert_eq!(distance(&numbered, &numbered), Some(0));
            prop_assert_eq!(distance(&numbered, &format!("{name} {}", number + 1)), None);
        }

        #[test]
        fn a_long_name_survives_any_two_slips(name in "[a-z]{12,20}", slips in "[a-z]{2}") {
            let said = format!("{slips}{}", &name[2..]);
            prop_assert_eq!(distance(&said, &name), Some(strsim::levenshtein(&said, &name)));
        }
    }
}
