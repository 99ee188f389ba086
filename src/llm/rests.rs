//! Which models are being left alone after a failure, and until when.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use super::{Fault, address};
use crate::config::chat::ModelSettings;

const QUOTA: Duration = Duration::from_secs(5 * 60);
const LONGEST_QUOTA: Duration = Duration::from_secs(24 * 3600);
const HOSTED_OUTAGE: Duration = Duration::from_secs(30 * 60);
const LOCAL_OUTAGE: Duration = Duration::from_secs(10);
const UNKNOWN_MODEL: Duration = Duration::from_secs(6 * 3600);

/// Times are by the wall clock, so that a rest goes on while the machine is suspended.
#[derive(Default)]
pub struct Rests(HashMap<String, SystemTime>);

impl Rests {
    /// Those of `models` that are not resting, then as a last resort the one that is soonest back.
    pub fn order<'a>(
        &self,
        models: impl Iterator<Item = &'a ModelSettings>,
        now: SystemTime,
    ) -> Vec<&'a ModelSettings> {
        let back = |model: &&ModelSettings| {
            self.0.get(&address::identity(model)).copied().filter(|back| *back > now)
        };
        let (mut ready, resting): (Vec<_>, Vec<_>) =
            models.partition(|model| back(model).is_none());
        ready.extend(resting.into_iter().min_by_key(back));
        ready
    }

    /// Notes how a request to `model` ended.
    pub fn record(&mut self, model: &ModelSettings, fault: Option<Fault>, now: SystemTime) {
        let rest =
            match fault {
                Some(Fault::Quota(delay)) => delay.unwrap_or(QUOTA).min(LONGEST_QUOTA),
                Some(Fault::UnknownModel) => UNKNOWN_MODEL,
                Some(Fault::Unreachable | Fault::Slow | Fault::Outage) => {
                    if address::is_hosted(model) { HOSTED_OUTAGE } else { LOCAL_OUTAGE }
                }
                // The rest come of one request, or of something that the user can correct at once.
                _ => Duration::ZERO,
            };
        self.0.insert(address::identity(model), now + rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(seconds: u64) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(seconds)
    }

    fn models() -> [ModelSettings; 3] {
        ["https://a.example/v1", "http://localhost/v1", "https://c.example/v1"]
            .map(|url| ModelSettings::new(url.into(), "m".into()))
    }

    #[test]
    fn a_rest_is_as_long_as_its_cause_calls_for() {
        let [hosted, local, spare] = models();
        for (model, fault, seconds) in [
            (&hosted, Fault::Quota(Some(Duration::from_secs(34))), 34),
            (&hosted, Fault::Quota(Some(Duration::MAX)), 86_400),
            (&hosted, Fault::Quota(None), 300),
            (&hosted, Fault::Outage, 1800),
            (&local, Fault::Unreachable, 10),
            (&local, Fault::UnknownModel, 21_600),
            (&hosted, Fault::KeyRefused, 0),
        ] {
            let mut rests = Rests::default();
            rests.record(model, Some(fault), at(1));
            let first = |now| rests.order([model, &spare].into_iter(), at(now))[0];
            assert_eq!((first(seconds), first(seconds + 1)), (&spare, model), "{fault:?}");
        }
    }

    #[test]
    fn when_all_rest_the_soonest_back_is_tried_and_an_answer_ends_its_rest() {
        let (models, mut rests) = (models(), Rests::default());
        models.iter().for_each(|model| rests.record(model, Some(Fault::Outage), at(0)));
        assert_eq!(rests.order(models.iter(), at(1)), [&models[1]]);
        rests.record(&models[2], None, at(1));
        assert_eq!(rests.order(models.iter(), at(1)), [&models[2], &models[1]]);
    }
}
