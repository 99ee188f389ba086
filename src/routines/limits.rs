//! Limits on the machine's gauges, and when passing one is news.

use serde::{Deserialize, Serialize};

use crate::machine::Gauge;
use crate::say;

/// How far a gauge must come back before it can pass the same limit again.
const RECOVERY: f64 = 5.0;

/// "The disk is above 90 percent."
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// What is measured.
    pub gauge: Gauge,
    /// Whether the trouble lies above the value, rather than below.
    pub above: bool,
    /// In percent, or in degrees Celsius.
    pub value: f64,
}

impl Limit {
    /// Whether the gauge counts as past this limit, given whether it `was`.
    pub fn is_passed(self, reading: f64, was: bool) -> bool {
        let beyond = if self.above { reading - self.value } else { self.value - reading };
        beyond > if was { -RECOVERY } else { 0.0 }
    }

    pub(super) fn describe(self) -> String {
        let side = if self.above { "above" } else { "below" };
        say!("limit", gauge = self.gauge.name(), side = side, value = self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_gauge_that_hovers_at_its_limit_passes_it_once() {
        let (limit, mut passed) =
            (Limit { gauge: Gauge::Battery, above: false, value: 15.0 }, false);
        let states = [16.0, 14.0, 16.0, 14.0, 21.0, 16.0].map(|reading| {
            passed = limit.is_passed(reading, passed);
            passed
        });
        assert_eq!(states, [false, true, true, true, false, false]);
    }
}
