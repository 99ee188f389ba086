use chrono::{Datelike, NaiveDateTime, Timelike, Weekday};
use chrono_tz::Tz;
use proptest::prelude::*;

use super::*;

/// Between them: both hemispheres, a half-hour change, a change at midnight, and none.
const ZONES: [Tz; 6] = [
    Tz::Europe__London,
    Tz::America__New_York,
    Tz::Australia__Lord_Howe,
    Tz::America__Santiago,
    Tz::Pacific__Chatham,
    Tz::Asia__Kathmandu,
];

fn at(zone: Tz, time: &str) -> DateTime<Tz> {
    local_instant(NaiveDateTime::parse_from_str(time, "%F %R").unwrap(), &zone).with_timezone(&zone)
}

fn routine(kind: Kind, when: &str, now: &DateTime<Tz>) -> Routine {
    let lean = if kind == Kind::Alarm { Lean::Waking } else { Lean::Daytime };
    let steps = match kind {
        Kind::Alarm => vec![],
        Kind::Reminder => vec![Step::Say("stretch".into())],
        Kind::Routine => vec![Step::Request("read the news".into())],
    };
    Routine::new(
        1,
        kind,
        resolve(when, lean, now).unwrap_or_else(|problem| panic!("{when}: {problem:?}")),
        steps,
        now,
    )
}

fn firings(kind: Kind, when: &str, now: &DateTime<Tz>, count: usize) -> String {
    let upcoming = routine(kind, when, now).upcoming(now.timezone()).take(count);
    upcoming.map(|time| time.format("%m-%d %R").to_string()).collect::<Vec<_>>().join(", ")
}

#[test]
fn times_as_people_say_them() {
    let monday_noon = at(Tz::UTC, "2027-01-04 12:00");
    for line in "
        at 4 -> 01-04 16:00
        at 9 -> 01-04 21:00
        at 09:00 -> 01-05 09:00
        tomorrow at 9 -> 01-05 09:00
        at a quarter to one -> 01-04 12:45
        Friday at twenty five past 7 p.m. -> 01-08 19:25
        monday 11am -> 01-11 11:00
        next Tuesday morning -> 01-12 09:00
        tonight at 2 -> 01-05 02:00
        today at midnight -> 01-05 00:00
        on the 31st at seven oh five in the evening -> 01-31 19:05
        25/12 at noon -> 12-25 12:00
        2027-03-01 at 1830 -> 03-01 18:30
        2027-03-01T18:30:00+01:00 -> 03-01 17:30
        in an hour and a half -> 01-04 13:30
        in 2 weeks at 5pm -> 01-18 17:00
        every 90 minutes -> 01-04 13:30, 01-04 15:00, 01-04 16:30
        every 3 hours between 9 and 5 -> 01-04 15:00, 01-05 09:00, 01-05 12:00
        every 2 hours from 10pm to 1am on Fridays -> 01-08 22:00, 01-09 00:00, 01-15 22:00
        Mondays and Thursdays at 8 -> 01-07 08:00, 01-11 08:00, 01-14 08:00
        every other Tuesday at 6 pm -> 01-05 18:00, 01-19 18:00, 02-02 18:00
        every 3 days at 1pm -> 01-04 13:00, 01-07 13:00, 01-10 13:00
        on the 30th of every month at 9 -> 01-30 09:00, 02-28 09:00, 03-30 09:00
        the last day of every month at noon -> 01-31 12:00, 02-28 12:00, 03-31 12:00
        every year on May 3rd at 9 -> 05-03 09:00, 05-03 09:00, 05-03 09:00
        the first Monday of each month at 9 -> 02-01 09:00, 03-01 09:00, 04-05 09:00
        every second Tuesday of the month at 7 pm -> 01-12 19:00, 02-09 19:00, 03-09 19:00
        at noon on the last Friday of every month -> 01-29 12:00, 02-26 12:00, 03-26 12:00
        on the second Tuesday at 9 -> 01-12 09:00
        on the first Monday of April at 9 -> 04-05 09:00
        on the 15th Friday at 9 -> 01-15 09:00
        a week on Friday at 3 -> 01-15 15:00
        two weeks from Monday at 3 -> 01-18 15:00
        in 2 months at 9 -> 03-04 09:00
        at the end of the month at 9 -> 01-31 09:00
        every day at 8 starting Friday -> 01-08 08:00, 01-09 08:00, 01-10 08:00
        every day starting at 9 -> 01-05 09:00, 01-06 09:00, 01-07 09:00
        every weekday starting Thursday at 8 -> 01-07 08:00, 01-08 08:00, 01-11 08:00
        starting next week every Tuesday at 8 -> 01-12 08:00, 01-19 08:00, 01-26 08:00
        every month starting March 3rd at 9 -> 03-03 09:00, 04-03 09:00, 05-03 09:00
        every 2 weeks at 9 starting on Friday -> 01-08 09:00, 01-22 09:00, 02-05 09:00
        every 8 hours starting tomorrow -> 01-05 00:00, 01-05 08:00, 01-05 16:00
        starting tomorrow at 3 -> 01-05 15:00
        30 6 * * 0 -> 01-10 06:30, 01-17 06:30, 01-24 06:30
        30 6 * * 5-7 -> 01-08 06:30, 01-09 06:30, 01-10 06:30
        0 9 13 * MON -> 01-11 09:00, 01-13 09:00, 01-18 09:00
        */20 12-13 * jan 1-5 -> 01-04 12:20, 01-04 12:40, 01-04 13:00
        @monthly -> 02-01 00:00, 03-01 00:00, 04-01 00:00"
        .lines()
        .skip(1)
    {
        let (when, expected) = line.trim().split_once(" -> ").unwrap();
        assert_eq!(firings(Kind::Reminder, when, &monday_noon, 3), expected, "{when}");
    }
    assert_eq!(firings(Kind::Alarm, "at 7", &monday_noon, 1), "01-05 07:00");
}

#[test]
fn a_new_time_of_day_keeps_the_day_however_that_was_given() {
    let now = at(Tz::Europe__London, "2027-01-04 12:00");
    for first in ["in a week", "next Monday at noon"] {
        let old = routine(Kind::Reminder, first, &now);
        let new = resolve("5 pm", Lean::Changing(old.schedule().unwrap()), &now);
        assert_eq!(new, resolve("11 January at 5 pm", Lean::Daytime, &now), "{first}");
    }
}

#[test]
fn a_time_has_a_limit_on_its_length() {
    let now = at(Tz::UTC, "2027-01-04 12:00");
    for long in
        [format!("{}0 * * * *", "0,".repeat(500)), format!("on signal {}", "a".repeat(1000))]
    {
        assert_eq!(resolve(&long, Lean::Daytime, &now), Err(Problem::Unreadable));
    }
}

#[test]
fn a_wrong_crontab_line_is_refused() {
    let problem =
        |line| resolve(line, Lean::Daytime, &at(Tz::UTC, "2027-01-04 12:00")).unwrap_err();
    for line in [
        "* * * *",
        "0 0 0 * * *",
        "61 * * * *",
        "*/0 * * * *",
        "0 0 * * 8",
        "0 0 * * */0",
        "@often",
    ] {
        assert_eq!(problem(line), Problem::BadCrontab, "{line}");
    }
    assert_eq!(problem("0 0 30 2 *"), Problem::NoSuchDate);
}

#[test]
fn a_skipped_time_fires_when_the_gap_ends_and_a_repeated_one_the_first_time() {
    let offsets = |when, now| {
        let upcoming =
            routine(Kind::Alarm, when, &at(Tz::Europe__London, now)).upcoming(Tz::Europe__London);
        upcoming
            .take(3)
            .map(|time| time.format("%d %R%z").to_string())
            .collect::<Vec<_>>()
            .join(", ")
    };
    assert_eq!(
        offsets("daily at 1:30 am", "2027-03-27 00:00"),
        "27 01:30+0000, 28 02:00+0100, 29 01:30+0100"
    );
    assert_eq!(
        offsets("daily at 1:30 am", "2027-10-30 00:00"),
        "30 01:30+0100, 31 01:30+0100, 01 01:30+0000"
    );
    assert_eq!(
        offsets("*/30 * * * *", "2027-03-28 00:10"),
        "28 00:30+0000, 28 02:00+0100, 28 02:30+0100"
    );
}

#[test]
fn each_kind_has_its_own_patience() {
    let set = at(Tz::UTC, "2027-01-04 08:00");
    let due = Some(at(Tz::UTC, "2027-01-04 09:00").to_utc());
    for (kind, minutes) in [(Kind::Alarm, 15), (Kind::Routine, 45), (Kind::Reminder, 120)] {
        let after = |seconds: i64| {
            routine(kind, "at 9 am", &set).catch_up(&(set + TimeDelta::seconds(3600 + seconds)))
        };
        assert_eq!(after(minutes * 60 - 1), Due { fire: due, missed: None });
        assert_eq!(after(minutes * 60), Due { fire: None, missed: due });
    }
}

#[test]
fn an_alarm_follows_its_owner_to_another_zone_and_rings_once_a_day() {
    let (london, new_york) = (Tz::Europe__London, Tz::America__New_York);
    let mut alarm = routine(Kind::Alarm, "every weekday at 7", &at(london, "2027-01-04 06:00"));
    assert!(alarm.catch_up(&at(london, "2027-01-04 07:00")).fire.is_some());
    assert_eq!(alarm.catch_up(&at(new_york, "2027-01-04 07:00")), Due::default());
    assert_eq!(alarm.next(&new_york), Some(at(new_york, "2027-01-05 07:00").to_utc()));
}

#[test]
fn a_clock_that_was_far_ahead_costs_no_firing_and_one_that_falls_behind_repeats_none() {
    let time = |time| at(Tz::UTC, time);
    for when in ["every day at 7 am", "tomorrow at 7 am"] {
        let mut alarm = routine(Kind::Alarm, when, &time("2027-01-04 12:00"));
        assert!(alarm.catch_up(&time("2035-06-01 12:00")).missed.is_some());
        assert_eq!(alarm.catch_up(&time("2027-01-04 12:05")), Due::default());
        assert!(alarm.catch_up(&time("2027-01-05 07:00")).fire.is_some(), "{when}");
    }
    // A Pi is off for a week, rings, loses power, and boots with the time that it last saved.
    let mut alarm = routine(Kind::Alarm, "every day at 7 am", &time("2027-01-04 12:00"));
    let times = [
        "2027-01-11 07:00",
        "1970-01-01 07:00",
        "2027-01-04 12:01",
        "2027-01-11 07:05",
        "2027-01-12 07:00",
    ];
    assert_eq!(
        times.map(|now| alarm.catch_up(&time(now)).fire.is_some()),
        [true, false, false, false, true]
    );
}

#[test]
fn the_stored_form_still_opens() {
    let stored = r#"{"id":7,"kind":"reminder","name":null,"steps":[{"say":"stretch"}],"enabled":true,"unfinished":null,
        "trigger":{"schedule":{"repeating":{"days":{"weekly":{"step":1,"from":"2027-01-08","weekdays":["Fri"]}},"times":{"at":"17:00:00"}}}},
        "progress":{"handled":"2027-01-04T12:00:00","skipped":null,"furthest":"1970-01-01T00:00:00"}}"#;
    let made = routine(Kind::Reminder, "every Friday at five", &at(Tz::UTC, "2027-01-04 12:00"));
    assert_eq!(serde_json::from_str::<Routine>(stored).unwrap(), Routine { id: 7, ..made });
}

/// A phrase, and which readings of a wall clock it means.
type Plan = (String, Box<dyn Fn(NaiveDateTime) -> bool>);

fn plan(form: usize, hour: u32, minute: u32, day: u32) -> Plan {
    let time = format!("{hour:02}:{minute:02} {}", if hour < 12 { "am" } else { "pm" })
        .replace("00:", "12:");
    let is_time = move |clock: NaiveDateTime| (clock.hour(), clock.minute()) == (hour, minute);
    match form {
        0 => (format!("every day at {time}"), Box::new(is_time)),
        1 => (
            format!("every Sunday at {time}"),
            Box::new(move |clock| is_time(clock) && clock.weekday() == Weekday::Sun),
        ),
        2 => (
            format!("every month on the {} at {time}", crate::language::wording::ordinal(day)),
            Box::new(move |clock| {
                is_time(clock) && clock.day() == day.min(clock.num_days_in_month().into())
            }),
        ),
        3 => (
            "every 45 minutes from 11 pm to 4 am".into(),
            Box::new(|clock| {
                let since = (clock.hour() * 60 + clock.minute() + 60) % 1440;
                since <= 300 && since % 45 == 0
            }),
        ),
        _ => (
            format!("{minute} 0-3 * * 6,0"),
            Box::new(move |clock| {
                clock.minute() == minute
                    && clock.hour() <= 3
                    && clock.weekday().number_from_monday() >= 6
            }),
        ),
    }
}

/// What a person who watched the wall clock all year would count, with no arithmetic on zones.
fn watched(
    start: DateTime<Tz>,
    end: DateTime<Tz>,
    is_meant: &dyn Fn(NaiveDateTime) -> bool,
) -> Vec<DateTime<Tz>> {
    let (step, mut latest, mut now, mut seen) =
        (TimeDelta::minutes(15), start.naive_local(), start, vec![]);
    while now < end {
        now += step;
        let mut due = false;
        while latest < now.naive_local() {
            latest += step;
            due |= is_meant(latest);
        }
        seen.extend(due.then_some(now));
    }
    seen
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 120, ..crate::seeded() })]
    #[test]
    fn over_a_year_with_restarts_no_firing_is_lost_or_doubled(
        zone in prop::sample::select(&ZONES[..]),
        kind in prop::sample::select(&[Kind::Alarm, Kind::Reminder, Kind::Routine][..]),
        (form, hour, quarter, day) in (0..5_usize, prop_oneof![0..4_u32, 0..24_u32], 0..4_u32, 1..32_u32),
        seed: u64,
    ) {
        let (when, is_meant) = plan(form, hour, quarter * 15, day);
        let start = at(zone, "2027-01-01 12:00");
        let end = start.with_year(2028).unwrap();
        let expected = watched(start, end + TimeDelta::days(10), &is_meant);
        let (mut routine, mut random) = (routine(kind, &when, &start), fastrand::Rng::with_seed(seed));
        let (mut now, mut dealt_with) = (start, 0);
        while now < end {
            let before = now;
let next = routine.next(&zone).unwrap().with_timezone(&zone).min(end);
            now = match random.u8(..10) {
                0 => now + TimeDelta::minutes(random.i64(1..5 * 1440)),
                1 => next + TimeDelta::minutes(random.i64(0..180)),
                _ => next,
            };
            if random.bool() {
                routine = serde_json::from_str(&serde_json::to_string(&routine).unwrap()).unwrap();
            }
            // It boots with the time that it last saved, or with none.
            if random.u8(..10) == 0 {
                let wrong = [before - TimeDelta::minutes(random.i64(0..600)), at(zone, "1970-01-01 12:00")];
                prop_assert_eq!(routine.catch_up(&wrong[random.usize(..2)]), Due::default());
            }
            let due: Vec<_> = expected[dealt_with..].iter().take_while(|&&time| time <= now).map(DateTime::to_utc).collect();
            dealt_with += due.len();
            let fire = due.last().copied().filter(|&last| now.to_utc() - last < routine.too_late());
            let missed = due.first().copied().filter(|&first| Some(first) != fire);
            prop_assert_eq!(routine.catch_up(&now), Due { fire, missed }, "{} at {}", when, now);
        }
        prop_assert!(dealt_with >= 12);
    }
}
