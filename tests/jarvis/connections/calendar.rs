//! Calendars and tasks, with Radicale and a subscription.

use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use chrono::{Days, TimeDelta, Utc};

use super::api::{Api, Request};
use super::servers::Radicale;
use crate::rig::{JARVISCTL, Ran, Rig, Server, eventually};

pub fn event(uid: &str, lines: &str) -> String {
    format!("BEGIN:VEVENT\nUID:{uid}\nDTSTAMP:20260101T000000Z\n{lines}\nEND:VEVENT\n")
}

pub fn file(events: &[String]) -> String {
    format!("BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:test\n{}END:VCALENDAR\n", events.concat())
}

/// The date so many days from now.
fn day(days: u64) -> String {
    (Utc::now() + Days::new(days)).format("%Y%m%d").to_string()
}

#[test]
fn the_agenda_free_time_adding_moving_and_undoing() {
    let (rig, radicale, status) = (Rig::new(), Radicale::start(), Arc::new(AtomicU16::new(200)));
    let (one, two, three) = (day(1), day(2), day(3));
    let put = |path: &str, lines: String| {
        radicale.request("PUT", &format!("{path}.ics"), &file(&[event(path, &lines)]))
    };
    put(
        "Work/standup",
        format!(
            "SUMMARY:Standup\nDTSTART:{one}T090000Z\nDURATION:PT30M\nRRULE:FREQ=DAILY\nEXDATE:{three}T090000Z"
        ),
    );
    put(
        "Home/dentist",
        format!(
            "SUMMARY:Dentist\nLOCATION:Mill Lane\nDTSTART;TZID=Asia/Tokyo:{one}T230000\nDURATION:PT1H"
        ),
    );
    put(
        "Work/board",
        format!(
            "SUMMARY:Board\nDTSTART:{two}T160000Z\nDURATION:PT1H\nATTENDEE:mailto:b@example.net"
        ),
    );
    let holiday = file(&[event(
        "h",
        &format!("SUMMARY:Holiday\nDTSTART;VALUE=DATE:{one}\nTRANSP:TRANSPARENT"),
    )]);
    let served = status.clone();
    let feed = Server::start(move |_| match served.load(Ordering::Relaxed) {
        0 => (200, "<html>Sign in</html>".into()),
        1 => (200, holiday.replace("DTSTART;VALUE=DATE:", "DTSTART:x").into()),
        status => (status, holiday.clone().into()),
    });
    rig.connect(&["calendar"], &["password", &radicale.address, "ada", "wrong"])
        .fails(1, "refused");
    radicale.connect(&rig, &[&format!("{}/private.ics", feed.address)]);

    let _service = rig.start();
    rig.play(
        "what's on my calendar tomorrow -> In your calendar tomorrow: Holiday all day; Standup at 9:00 AM; Dentist at 2:00 PM.
        what about in 3 days -> Your calendar has nothing in 3 days.
        do I have anything tomorrow afternoon -> In your calendar tomorrow afternoon: Holiday all day; Dentist at 2:00 PM.
        when am I free tomorrow -> You are free tomorrow from 9:30 AM to 2:00 PM; tomorrow from 3:00 PM to 6:00 PM.
        am I free tomorrow at 2 -> You aren't free then. You have Dentist tomorrow at 2:00 PM.
        when is my dentist appointment -> Dentist tomorrow at 2:00 PM, at Mill Lane.
        what's due today -> Your calendar has nothing today. Nothing more is due today.
        add lunch with Bob, Jr; END:VEVENT to my calendar tomorrow at noon for 45 minutes -> Added Lunch with Bob, Jr; END:VEVENT tomorrow at 12:00 PM to your calendar.
        when am I free tomorrow afternoon -> You are free tomorrow from 12:45 PM to 2:00 PM; …
        undo -> Undone…
        move my dentist appointment to 4 -> Moved. It is now Dentist tomorrow at 4:00 PM.
        move the standup meeting to 10 am -> Moved. It is now Standup tomorrow at 10:00 AM.
        move tomorrow standup meeting to 11 am -> Moved. It is now Standup tomorrow at 11:00 AM.
        what do I have tomorrow -> In your calendar tomorrow: Holiday all day; Standup at 11:00 AM; Dentist at 4:00 PM.
        undo -> Undone…
        what do I have tomorrow morning -> …Holiday all day; Standup at 10:00 AM.
        move the board meeting to 5 pm -> …which its guests may be told of. Shall I go ahead?
        no -> Very well, I won't.
        what do I have the day after tomorrow -> …: Standup at 9:00 AM; Board at 4:00 PM.
        move holiday in my calendar to Friday -> I can only read that calendar.
        move my meeting tomorrow to 6 pm -> Which one: …
        put hiking in my calendar in 3 days -> Added Hiking on … to your calendar.
        add choir every day at 8 pm to my calendar -> Added Choir every day at 8:00 PM to your calendar.
        what do I have in 3 days -> …: Hiking all day; Choir at 8:00 PM.
        schedule a meeting with Cleo tomorrow at 1 pm -> Added Meeting with Cleo tomorrow at 1:00 PM to your calendar.
        move my dentist appointment to 5 -> Moved.…",
    );
    put("Home/dentist", format!("SUMMARY:Dentist\nDTSTART:{one}T180000Z\nDURATION:PT1H"));
    rig.play("undo -> …changed…\nwhen is my dentist appointment -> Dentist tomorrow at 6:00 PM.");

    rig.play(
        "add mend the gate and buy stamps to my to-do list -> Added mend the gate and buy stamps to your to-do list.
        remove stamps from my to-do list -> …buy stamps…
        what's on my to-do list -> Your to-do list has 1 thing: mend the gate.
        delete my to-do list -> That list lives on your calendar's server.…",
    );
    let tasks = radicale.request("GET", "Tasks/", "");
    assert_eq!(
        [tasks.matches("BEGIN:VTODO").count(), tasks.matches("STATUS:COMPLETED").count()],
        [2, 1]
    );
    rig.play("undo -> Undone…\nwhat's on my to-do list -> Your to-do list has 2 things: buy stamps and mend the gate.");

    for (answer, reason) in [
        (0, "That may not be all. Your calendar sent something that I can't read."),
        (1, "One entry is damaged, and I left it out."),
        (
            429,
            "That may not be all. Your calendar has had too many requests. Try again in a little while.",
        ),
    ] {
        status.store(answer, Ordering::Relaxed);
        rig.play(&format!("what do I have tomorrow morning -> In your calendar tomorrow morning: Standup at 10:00 AM. {reason}"));
    }
    drop(radicale);
    rig.play("what do I have tomorrow -> I can't reach your calendar. The network may be down.");
}

#[test]
fn a_routine_fires_before_a_meeting_and_nothing_is_read_until_one_waits() {
    let feed = Server::start(|_| {
        let start = (Utc::now() + TimeDelta::seconds(602)).format("%Y%m%dT%H%M%SZ");
        (200, file(&[event("soon", &format!("SUMMARY:Review\nDTSTART:{start}"))]).into())
    });
    let rig = Rig::new();
    let _service = rig.start();
    let request = "10 minutes before each meeting add agenda to my shopping list";
    rig.play(&format!(
        "{request} -> Your calendar isn't connected. Run jarvisctl connect calendar."
    ));
    rig.connect(&["calendar"], &["no account", &feed.address, ""]).ok();
    assert_eq!(feed.asked().len(), 2, "only the trials");
    rig.play(&format!("{request} -> …10 minutes before each meeting…"));
    eventually("it has fired", || rig.ask("what's on my shopping list").contains("agenda"));
    assert_eq!(feed.asked().len(), 1);
}

/// Radicale has no broken or shared calendars, and no web server in front of it.
#[test]
fn a_broken_calendar_hides_no_other_and_a_shared_one_refuses_changes() {
    let (rig, saved) = (Rig::new(), std::sync::Mutex::new(String::new()));
    let server = Api::start(move |Request { path, body, headers, .. }| {
        let listing = |entries: &[(&str, String)]| {
            let entry =
                |(href, all): &(_, _)| format!("<response><href>{href}</href>{all}</response>");
            format!("<multistatus>{}</multistatus>", entries.iter().map(entry).collect::<String>())
        };
        let calendar = || "<resourcetype><calendar/></resourcetype>".to_owned();
        let lunch = file(&[event("a", &format!("SUMMARY:Lunch\nDTSTART:{}T120000Z", day(1)))]);
        let (status, text) = match &**path {
            "/" => (207, listing(&[("/a/", calendar()), ("/broken/", calendar())])),
            "/broken/" => (500, String::new()),
            "/a/" => {
                (207, listing(&[("/a/shared", format!("<calendar-data>{lunch}</calendar-data>"))]))
            }
            "/a/shared" => (403, String::new()),
            _ if body.is_empty() && headers["accept-encoding"] != "identity" => return None,
            _ if body.is_empty() => (200, saved.lock().unwrap().clone()),
            _ => (201, std::mem::replace(&mut *saved.lock().unwrap(), body.clone())),
        };
        Some((status, text.into_bytes().into()))
    });
    rig.configure(&format!("[connections.calendar.caldav]\nurl = '{}'", server.address));
    Ran::of(rig.command(JARVISCTL).args(["key", "set", "connection-calendar"]), b"secret").ok();
    let _service = rig.start();
    rig.play(
        "what's on my calendar tomorrow -> …Lunch at 12:00 PM.…error 500.
        move my lunch appointment to 4 -> Your calendar refused: I may not make that change there.
        add tea to my calendar tomorrow at 5 pm -> Added Tea…",
    );
}

#[test]
fn a_server_is_found_behind_a_forbidden_root_and_is_sent_only_whole_line_endings() {
    let lunch = file(&[event("a", &format!("SUMMARY:Lunch\nDTSTART:{}T120000Z", day(1)))]);
    let (rig, saved) = (Rig::new(), std::sync::Mutex::new(lunch));
    let server = Api::start(move |Request { path, body, .. }| {
        let mut saved = saved.lock().unwrap();
        let (href, properties) = match &**path {
            "/" => return Some((403, ().into())),
            "/dav/a/lunch" if body.is_empty() => return Some((200, saved.as_bytes().into())),
            "/dav/a/lunch" if body.replace("\r\n", "").contains('\n') => {
                return Some((415, ().into()));
            }
            "/dav/a/lunch" => {
                saved.clone_from(body);
                return Some((204, ().into()));
            }
            "/dav/a/" => ("lunch", format!("<calendar-data>{saved}</calendar-data>")),
            _ => {
                let links = ["current-user-principal", "calendar-home-set"]
                    .map(|name| format!("<{name}><href>/dav/</href></{name}>"));
                ("/dav/a/", links.concat() + "<resourcetype><calendar/></resourcetype>")
            }
        };
        let response = format!("<response><href>{href}</href>{properties}</response>");
        Some((207, format!("<multistatus>{response}</multistatus>").into_bytes().into()))
    });
    rig.connect(&["calendar"], &["password", &server.address, "ada", "secret", "", "", ""]).ok();
    let _service = rig.start();
    rig.play(
        "move my lunch appointment to 4 -> Moved.…
        undo -> Undone…
        when is my lunch appointment -> Lunch tomorrow at 12:00 PM.",
    );
}
