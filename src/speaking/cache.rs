//! Keeps the sound of short sentences, since the same few are said again and again.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::audio::MIXING_RATE;

const LONGEST: usize = 4 * MIXING_RATE as usize;
/// Forty seconds, which is 3.5 MB.
const MOST_SAMPLES: usize = 10 * LONGEST;

/// The most recently used is first.
#[derive(Default)]
pub struct Cache(VecDeque<(String, Arc<[f32]>)>);

impl Cache {
    pub fn get(&mut self, sentence: &str) -> Option<Arc<[f32]>> {
        let found = self.0.remove(self.0.iter().position(|(own, _)| own == sentence)?)?;
        self.0.push_front(found);
        Some(self.0[0].1.clone())
    }

    pub fn put(&mut self, sentence: String, samples: Vec<f32>) {
        if samples.len() <= LONGEST {
            self.0.push_front((sentence, samples.into()));
        }
        while self.0.iter().map(|(_, samples)| samples.len()).sum::<usize>() > MOST_SAMPLES {
            self.0.pop_back();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_used_stays_and_the_rest_makes_room() {
        let mut cache = Cache::default();
        for number in 0..20 {
            cache.put(number.to_string(), vec![0.0; LONGEST]);
            assert!(cache.get("0").is_some());
        }
        assert!(cache.get("10").is_none() && cache.get("11").is_some());
    }
}
