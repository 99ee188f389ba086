//! The values that can be tuned on a chip.

use std::ops::RangeInclusive;

/// One value, under its maker's name for it.
#[derive(Debug)]
pub struct Parameter {
    /// Its key in `[respeaker.tuning]`.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// The part of the chip that has it, and its number there.
    pub(super) address: (u16, u16),
    /// Whether it is a whole number.
    pub(super) whole: bool,
    range: RangeInclusive<f64>,
}

impl Parameter {
    /// One of the modes from 0 to `last`.
    pub(super) const fn modes(
        name: &'static str,
        address: (u16, u16),
        last: u8,
        about: &'static str,
    ) -> Self {
        Self { name, about, address, whole: true, range: 0.0..=last as f64 }
    }

    pub(super) const fn amount(
        name: &'static str,
        address: (u16, u16),
        range: RangeInclusive<f64>,
        about: &'static str,
    ) -> Self {
        Self { name, about, address, whole: false, range }
    }

    /// The values that it takes, in words.
    pub fn allowed(&self) -> String {
        match (self.whole, *self.range.start(), *self.range.end()) {
            (true, _, 1.0) => "0 or 1".into(),
            (true, least, most) => format!("a whole number from {least} to {most}"),
            (false, least, most) => format!("a number from {least} to {most}"),
        }
    }

    /// Refuses a value that its maker does not allow.
    pub fn check(&self, value: f64) -> Result<(), String> {
        if self.range.contains(&value) && (!self.whole || value.fract() == 0.0) {
            Ok(())
        } else {
            Err(format!("{} takes {}", self.name, self.allowed()))
        }
    }

    /// Both chips take an `i32` or an `f32`.
    pub(super) fn encode(&self, value: f64) -> [u8; 4] {
        if self.whole { (value as i32).to_le_bytes() } else { (value as f32).to_le_bytes() }
    }
}

#[cfg(test)]
mod tests {
    use crate::hardware::respeaker::Model;

    #[test]
    fn only_values_in_the_makers_range_pass() {
        let check = |name, value| Model::Xvf3000.parameter(name).unwrap().check(value);
        assert_eq!([check("hpfonoff", 3.0), check("AGCMAXGAIN", 31.6)], [Ok(()), Ok(())]);
        assert_eq!(check("AGCONOFF", 0.5), Err("AGCONOFF takes 0 or 1".into()));
        for value in [0.9, 1000.1, f64::NAN, f64::INFINITY] {
            assert!(check("AGCMAXGAIN", value).is_err(), "{value}");
        }
    }

    #[test]
    fn the_docs_list_every_parameter() {
        let docs = include_str!("../../../docs/hardware.md");
        for parameter in Model::ALL.into_iter().flat_map(Model::parameters) {
            assert!(docs.contains(&format!("`{}`", parameter.name)), "{}", parameter.name);
        }
    }
}
