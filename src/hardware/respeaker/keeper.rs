//! Keeps whichever ReSpeaker is plugged in as the assistant wishes, sending only what has changed.

use std::collections::BTreeMap;

use super::{Chip, Pattern, Plugged, UsbError};
use crate::config::hardware::RespeakerSettings;
use crate::hardware::Light;
use crate::worker::Condition;

/// How the ReSpeaker should be.
#[derive(Clone, PartialEq)]
pub struct Wish {
    muted: bool,
    ring: (Pattern, u8),
    tuning: BTreeMap<String, f64>,
}

impl Wish {
    /// `direction` is as for [`Pattern::of`].
    pub fn new(light: Light, direction: Option<u16>, settings: &RespeakerSettings) -> Self {
        Self {
            muted: light == Light::Muted,
            ring: (Pattern::of(light, direction, settings), settings.brightness),
            tuning: settings.tuning.clone(),
        }
    }
}

/// Holds the ReSpeaker open between wishes.
#[derive(Default)]
pub struct Keeper {
    open: Option<Open>,
    /// Jarvis undoes only its own muting, and never that of the board's button.
    has_muted: bool,
}

struct Open {
    plugged: Plugged,
    chip: Box<dyn Chip>,
    granted: Option<Wish>,
    /// What is wrong with the tuning in the settings.
    mistakes: Vec<String>,
}

impl Keeper {
    /// Grants the wish, and says how the ReSpeaker is, if there is one.
    pub fn grant(&mut self, wish: Wish) -> Option<Condition> {
        let (plugged, open) = (Plugged::find(), self.open.take());
        let name = plugged?.model.name();
        Some(match self.send(plugged?, open, wish) {
            Ok(Open { chip, mistakes, .. }) if mistakes.is_empty() => {
                Condition::Working(format!("{name}, firmware {}", chip.firmware()))
            }
            Ok(Open { mistakes, .. }) => Condition::Impaired(format!(
                "{name}: {}; correct [respeaker.tuning], with the help of `jarvisctl array`",
                mistakes.join("; ")
            )),
            Err(error) => Condition::Broken(format!("{name}: {error}")),
        })
    }

    /// Has the next wish sent in full, as to a ReSpeaker that may have lost its power.
    pub fn forget(&mut self) {
        if let Some(open) = &mut self.open {
            open.granted = None;
        }
    }

    /// After an error nothing stays open, so the next wish starts afresh.
    fn send(
        &mut self,
        plugged: Plugged,
        open: Option<Open>,
        wish: Wish,
    ) -> Result<&Open, UsbError> {
        let mut open = match open.filter(|open| open.plugged == plugged) {
            Some(open) => open,
            None => Open { plugged, chip: plugged.open()?, granted: None, mistakes: vec![] },
        };
        let old = open.granted.take();
        let old = old.as_ref();
        if wish.muted != self.has_muted || (wish.muted && old.is_none()) {
            open.chip.mute(wish.muted)?;
            self.has_muted = wish.muted;
        }
        if old.is_none_or(|old| old.tuning != wish.tuning) {
            open.mistakes = open.tune(&wish.tuning)?;
        }
        if old.is_none_or(|old| old.ring != wish.ring) {
            open.chip.show(&wish.ring.0, wish.ring.1)?;
        }
        open.granted = Some(wish);
        Ok(self.open.insert(open))
    }
}

impl Open {
    /// Returns the mistakes. One wrong value does not hold up the others.
    fn tune(&self, tuning: &BTreeMap<String, f64>) -> Result<Vec<String>, UsbError> {
        let mut mistakes = Vec::new();
        for (name, &value) in tuning {
            let parameter = self.plugged.model.parameter(name);
            let checked = parameter
                .ok_or_else(|| format!("it has no {name}"))
                .and_then(|parameter| parameter.check(value).map(|()| parameter));
            match checked.map(|parameter| self.chip.write(parameter, value)) {
                Err(mistake) => mistakes.push(mistake),
                Ok(Err(UsbError::Refused)) => mistakes.push(format!("it refused {name}")),
                Ok(written) => written?,
            }
        }
        Ok(mistakes)
    }
}

/// A ring that stayed lit would speak for an assistant that has stopped.
impl Drop for Keeper {
    fn drop(&mut self) {
        if let Some(Open { chip, granted: Some(Wish { ring: (pattern, _), .. }), .. }) = &self.open
            && *pattern != Pattern::Dark
        {
            chip.show(&Pattern::Dark, 0).ok();
        }
    }
}
