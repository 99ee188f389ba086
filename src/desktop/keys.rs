//! Keys by name, as the keysyms that X11 and the portals share.

use serde::{Deserialize, Serialize};

/// The code of a key's symbol, from X11's `keysymdef.h`.
pub type Keysym = u32;

/// The left Shift key.
pub const SHIFT: Keysym = 0xffe1;
const F1: Keysym = 0xffbe;

/// Each modifier's names, its name for the portals, its key, and its usual bit in X11.
const MODIFIERS: [(&str, &str, Keysym, u16); 4] = [
    ("ctrl control", "CTRL", 0xffe3, 4),
    ("alt", "ALT", 0xffe9, 8),
    ("shift", "SHIFT", SHIFT, 1),
    ("super meta logo windows", "LOGO", 0xffeb, 64),
];

/// The first name of each is XKB's.
const NAMED: [(&str, Keysym); 19] = [
    ("space spacebar", 0x20),
    ("plus", 0x2b),
    ("minus", 0x2d),
    ("BackSpace", 0xff08),
    ("Tab", 0xff09),
    ("Return enter", 0xff0d),
    ("Pause", 0xff13),
    ("Escape esc", 0xff1b),
    ("Home", 0xff50),
    ("Left leftarrow", 0xff51),
    ("Up uparrow", 0xff52),
    ("Right rightarrow", 0xff53),
    ("Down downarrow", 0xff54),
    ("Prior pageup", 0xff55),
    ("Next pagedown", 0xff56),
    ("End", 0xff57),
    ("Insert", 0xff63),
    ("Menu", 0xff67),
    ("Delete del", 0xffff),
];

/// One key, with the modifiers that are held for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chord {
    /// In the order that they go down.
    pub modifiers: Vec<Keysym>,
    /// The key.
    pub key: Keysym,
}

impl Chord {
    /// Reads "Ctrl+Alt+J", or "control page down".
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase();
        let words: Vec<&str> =
            text.split(['+', '-', ' ', ',']).filter(|word| !word.is_empty()).collect();
        let has =
            |names: &str, word: &str| names.split(' ').any(|name| name.eq_ignore_ascii_case(word));
        let modifier = |word: &&str| Some(MODIFIERS.iter().find(|(names, ..)| has(names, word))?.2);
        let mut modifiers: Vec<Keysym> = words.iter().map_while(modifier).collect();
        let name = words[modifiers.len()..].concat();
        let function = name.strip_prefix('f').and_then(|number| number.parse::<u32>().ok());
        let key = match (function, name.chars().count()) {
            (Some(number @ 1..=24), _) => F1 + number - 1,
            (_, 0) => modifiers.pop()?,
            (_, 1) => keysym(name.chars().next()?),
            _ => NAMED.iter().find(|(names, _)| has(names, &name))?.1,
        };
        Some(Self { modifiers, key })
    }

    /// Its modifiers as X11 counts them.
    pub fn mask(&self) -> u16 {
        self.held().map(|(.., bit)| bit).sum()
    }

    /// As the freedesktop.org shortcuts specification writes it: "CTRL+ALT+j".
    pub fn trigger(&self) -> String {
        let key = match NAMED.iter().find(|(_, key)| *key == self.key) {
            Some((names, _)) => names.split(' ').take(1).collect(),
            None if (F1..F1 + 24).contains(&self.key) => format!("F{}", self.key - F1 + 1),
            None => char::from_u32(self.key & 0xff_ffff).into_iter().collect(),
        };
        self.held().map(|(_, name, ..)| format!("{name}+")).chain([key]).collect()
    }

    fn held(&self) -> impl Iterator<Item = (&'static str, &'static str, Keysym, u16)> {
        MODIFIERS.into_iter().filter(|(_, _, key, _)| self.modifiers.contains(key))
    }
}

/// The keysym that types `sign`.
pub fn keysym(sign: char) -> Keysym {
    match sign {
        '\n' => 0xff0d,
        '\t' => 0xff09,
        ' '..='~' | '\u{a0}'..='\u{ff}' => sign.into(),
        _ => 0x0100_0000 + u32::from(sign),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_as_they_are_written_or_said() {
        let trigger = |text| Chord::parse(text).map(|chord| chord.trigger());
        assert_eq!(trigger("Alt + Ctrl + J").unwrap(), "CTRL+ALT+j");
        assert_eq!(trigger("control page down").unwrap(), "CTRL+Next");
        assert_eq!(trigger("super-F12").unwrap(), "LOGO+F12");
        assert_eq!([trigger(""), trigger("ctrl+banana"), trigger("f25")], [None, None, None]);
    }
}
