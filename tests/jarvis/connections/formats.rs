//! Calendars and mail, held to what Python's readers find. `JARVIS_SAMPLES` may name a folder whose
//! `ics/` and `eml/` hold more files to compare.

use std::process::Command;

use chrono::{TimeZone, Utc};
use jarvis::connections::{Letter, events_between};
use jarvis::language::wording::one_line;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::calendar::{event, file};
use super::servers::script;
use crate::rig::{Ran, python};

/// An occurrence's start and end, whether it is all day, and its title.
type Row = (i64, i64, bool, String);

const OUTLOOK_ZONE: &str = "BEGIN:VTIMEZONE\nTZID:Customized Time Zone\nBEGIN:STANDARD\nDTSTART:16010101T030000
TZOFFSETFROM:+0200\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10\nEND:STANDARD\nBEGIN:DAYLIGHT
DTSTART:16010101T020000\nTZOFFSETFROM:+0100\nTZOFFSETTO:+0200\nRRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT\nEND:VTIMEZONE\n";

fn calendar() -> String {
    let events = [
        ("never", "DTSTART;VALUE=DATE:20260202\nRRULE:FREQ=WEEKLY;UNTIL=20260201"),
        ("uncounted", "DTSTART;VALUE=DATE:20260202\nRRULE:FREQ=WEEKLY;COUNT=-1;UNTIL=20260301"),
        ("hours", "DTSTART;VALUE=DATE:20260202\nDURATION:PT5H"),
        (
            "weekly",
            "DTSTART;TZID=America/New_York:20260302T090000\nDURATION:PT1H\nRRULE:FREQ=WEEKLY;BYDAY=MO,WE;UNTIL=20260401T130000Z\nEXDATE:20260311T130000Z",
        ),
        (
            "weekly",
            "RECURRENCE-ID:20260316T130000Z\nSEQUENCE:2\nDTSTART;TZID=Europe/London:20260317T080000\nDTEND;TZID=Europe/Paris:20260317T113000",
        ),
        (
            "east",
            "DTSTART;TZID=Asia/Tokyo:20260105T080000\nRRULE:FREQ=DAILY;UNTIL=20260107T230000Z",
        ),
        ("leap", "DTSTART;VALUE=DATE:20240229\nRRULE:FREQ=YEARLY;COUNT=2"),
        ("trip", "DTSTART;VALUE=DATE:20260327\nDTEND;VALUE=DATE:20260331"),
        (
            "last",
            "DTSTART:20260130T170000\nDTEND:20260130T180000\nRRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;COUNT=5\nRDATE:20260704T100000",
        ),
        ("rest", "DTSTART:20260601T100000Z\nDURATION:PT1H\nRRULE:FREQ=DAILY;COUNT=6"),
        (
            "rest",
            "RECURRENCE-ID;RANGE=THISANDFUTURE:20260604T100000Z\nDTSTART:20260604T150000Z\nDURATION:PT2H",
        ),
        (
            "outlook",
            "DTSTART;TZID=Customized Time Zone:20260115T120000\nDURATION:PT1H\nRRULE:FREQ=MONTHLY;COUNT=12",
        ),
    ];
    let events = events.map(|(uid, lines)| event(uid, &format!("SUMMARY:{uid}\n{lines}")));
    file(&[&[OUTLOOK_ZONE.into()], &events[..]].concat())
}

const LETTER: &str =
    "From: =?iso-8859-1?Q?Ren=E9e?= <renee@example.net>\nSubject: =?utf-8?B?5Lya6K2w?= notes
Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain; charset=iso-8859-1
Content-Transfer-Encoding: quoted-printable\n\nCaf=E9 at=\n ten.\n--b\nContent-Type: application/pdf
Content-Disposition: attachment; filename*=utf-8''men%C3%BC.pdf\n\n%PDF\n--b
Content-Type: image/jpeg\nContent-Disposition: inline; filename=view.jpg\n\nJFIF\n--b--\n";

/// The test's `own` sample, and any of this `kind` in `JARVIS_SAMPLES`.
fn samples(kind: &str, own: &str) -> Vec<(String, Vec<u8>)> {
    let folder = std::env::var("JARVIS_SAMPLES")
        .map(|folder| std::fs::read_dir(format!("{folder}/{kind}")).unwrap());
    let files = folder.into_iter().flatten().map(|file| file.unwrap().path());
    let files = files.map(|path| (path.display().to_string(), std::fs::read(path).unwrap()));
    [("own".into(), own.into())].into_iter().chain(files).collect()
}

fn in_python(name: &str, arguments: &[&str], input: &[u8]) -> Value {
    let ran = Ran::of(Command::new(python()).arg(script(name)).args(arguments), input);
    serde_json::from_str(&ran.out).unwrap_or(ran.err.lines().last().into())
}

fn years(first: i32, last: i32) -> std::ops::Range<chrono::DateTime<Utc>> {
    let [first, last] =
        [first, last].map(|year| Utc.with_ymd_and_hms(year, 1, 1, 0, 0, 0).unwrap());
    first..last
}

#[test]
fn calendars_have_the_occurrences_that_recurring_ical_events_finds() {
    let (mut wrong, mut compared) = (Vec::new(), 0);
    for (name, bytes) in samples("ics", &calendar()) {
        let expected = in_python("occurrences.py", &["1990", "2035"], &bytes);
        let Ok(mut expected) = serde_json::from_value::<Vec<Row>>(expected.clone()) else {
            wrong.push(format!("{name}: Python says {expected}"));
            continue;
        };
        let (events, damaged) =
            events_between(&String::from_utf8_lossy(&bytes), &years(1990, 2035)).unwrap();
        let mut found: Vec<_> = events
            .into_iter()
            .map(|one| (one.start.timestamp(), one.end.timestamp(), one.is_all_day, one.title))
            .collect();
        found.sort();
        expected.sort();
        compared += expected.len();
        if found != expected || damaged > 0 {
            let only = |one: &[Row], other: &[Row]| {
                one.iter().filter(|row| !other.contains(row)).take(4).cloned().collect::<Vec<_>>()
            };
            let (extra, lacking) = (only(&found, &expected), only(&expected, &found));
            wrong.push(format!(
                "{name}: {} for {}, {damaged} damaged, extra {extra:?}, lacking {lacking:?}",
                found.len(),
                expected.len()
            ));
        }
    }
    println!("{compared} occurrences compared");
    assert!(wrong.is_empty() && compared > 0, "{}", wrong.join("\n"));
}

#[test]
fn mail_reads_as_it_does_in_python() {
    let mut wrong = Vec::new();
    for (name, bytes) in samples("eml", LETTER) {
        let (expected, letter) = (in_python("letter.py", &[], &bytes), Letter::read(1, &bytes));
        let mut files = expected["attachments"].as_array().into_iter().flatten();
        // Python ends a name that has no quotes at its first space.
        let is_called =
            |own: &String, file: &Value| file == own || file == own.split(' ').next().unwrap();
        let is_right = expected["address"] == letter.address
            && expected["subject"] == letter.subject
            && one_line(&letter.text).contains(expected["text"].as_str().unwrap())
            && files.all(|file| letter.attachments.iter().any(|own| is_called(own, file)));
        wrong.extend((!is_right).then(|| format!("{name}: {expected}\n{letter:?}")));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_rule_without_end_is_reported_and_hides_nothing_else() {
    let endless = event("a", "DTSTART:19900101T000000Z\nRRULE:FREQ=SECONDLY");
    let text = file(&[endless, event("b", "DTSTART:20260105T100000Z")]);
    let (events, damaged) = events_between(&text, &years(2026, 2027)).unwrap();
    assert_eq!((events.len(), damaged), (1, 1));
}

/// `text` with each of `edits` in the place of one byte.
fn damaged(text: &str, edits: Vec<(prop::sample::Index, String)>) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for (place, new) in edits {
        let at = place.index(bytes.len());
        bytes.splice(at..=at, new.bytes());
    }
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
    #[test]
    fn damage_never_gives_an_event_outside_the_span_or_a_header_of_two_lines(
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[0-9]|[-:;=\\n9Zé]{0,3}"), 1..12),
    ) {
        let (text, span) = (damaged(&calendar(), edits.clone()), years(2026, 2027));
        for event in events_between(&String::from_utf8_lossy(&text), &span).unwrap_or_default().0 {
            prop_assert!(event.start < span.end && event.end.max(event.start) >= span.start);
        }
        let letter = Letter::read(1, &damaged(LETTER, edits));
        prop_assert!(![letter.subject, letter.sender, letter.reply_to].concat().contains(char::is_control));
    }
}
