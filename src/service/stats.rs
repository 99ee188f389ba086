//! Remembers how long each stage of the recent spoken turns took.

use std::collections::VecDeque;
use std::time::Duration;

use crate::frontend::Timing;

const KEPT: usize = 100;

#[derive(Default)]
pub struct Stats(Vec<(&'static str, VecDeque<Duration>)>);

impl Stats {
    pub fn record(&mut self, stages: &[(&'static str, Duration)]) {
        for &(stage, time) in stages {
            match self.0.iter_mut().find(|(known, _)| *known == stage) {
                Some((_, times)) => {
                    times.truncate(KEPT - 1);
                    times.push_front(time);
                }
                None => self.0.push((stage, [time].into())),
            }
        }
    }

    /// In the order that the stages happen.
    pub fn summary(&self) -> Vec<Timing> {
        let sum_up = |(stage, times): &(&str, VecDeque<Duration>)| {
            let mut millis: Vec<f64> =
                times.iter().map(|time| time.as_micros() as f64 / 1000.0).collect();
            millis.sort_by(f64::total_cmp);
            let last = millis.len() - 1;
            let median = millis[last / 2].midpoint(millis[last.div_ceil(2)]);
            ((*stage).into(), millis.len() as u32, median, millis[last])
        };
        self.0.iter().map(sum_up).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_turns_count() {
        let mut stats = Stats::default();
        [9000]
            .into_iter()
            .chain(1..=100)
            .for_each(|time| stats.record(&[("act", Duration::from_millis(time))]));
        assert_eq!(stats.summary(), [("act".into(), 100, 50.5, 100.0)]);
    }
}
