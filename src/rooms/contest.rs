//! Decides which of the rooms that heard one wake word is nearest: the one that heard it loudest.

use std::time::Duration;

use tokio::time::Instant;

use crate::store::Id;

/// How long after the first claim a louder one still wins.
const OPEN: Duration = Duration::from_millis(300);
/// A claim within this time is for the same word, from a slower machine.
const SAME_WORD: Duration = Duration::from_millis(1500);

pub struct Contest {
    opened: Instant,
    pub leader: Id,
    power: f32,
}

impl Contest {
    /// Enters the `current` one or opens the next. Returns when its leader has won.
    pub fn enter(current: &mut Option<Self>, room: Id, power: f32, now: Instant) -> Instant {
        current.take_if(|contest| now - contest.opened > SAME_WORD);
        let contest = current.get_or_insert(Self { opened: now, leader: room, power });
        if now - contest.opened < OPEN && power > contest.power {
            (contest.leader, contest.power) = (room, power);
        }
        contest.opened + OPEN
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_loudest_of_those_in_time_wins_and_the_next_word_starts_afresh(
            mut claims in prop::collection::vec((0..1400_u64, 0.0..1.0_f32), 1..8),
        ) {
            claims.sort_by_key(|(millis, _)| *millis);
            let (start, mut contest) = (Instant::now(), None);
            let at = |millis| start + Duration::from_millis(millis);
            for (room, (millis, power)) in (0..).zip(&claims) {
                Contest::enter(&mut contest, room, *power, at(*millis));
            }
            let in_time = claims.iter().filter(|(millis, _)| at(*millis) < at(claims[0].0) + OPEN);
            let loudest = in_time.map(|(_, power)| *power).fold(0.0, f32::max);
            prop_assert_eq!(claims[contest.as_ref().unwrap().leader as usize].1, loudest);
            Contest::enter(&mut contest, 99, 0.0, at(3000));
            prop_assert_eq!(contest.unwrap().leader, 99);
        }
    }
}
