//! What `benches/services` times of the connections.

use chrono::{Days, Utc};

use super::calendar::{event, file};
use super::home::home_assistant_in;
use super::mail::{card, connect, letter};
use super::servers::{MailServers, Mosquitto, Radicale, free_port};
use crate::rig::{Card, JARVIS, Rig, SIZES, Server, Stopwatch, eventually};

const PASSWORD: &str = "secret";

/// Four a day up to next month, of which one in fifty comes back each week.
fn events(name: &str, count: usize) -> Vec<String> {
    let one = |number: usize| {
        let day = (Utc::now() + Days::new(30) - Days::new(number as u64 / 4)).format("%Y%m%d");
        let start = format!("DTSTART;TZID=Europe/Berlin:{day}T{}0000", 10 + number % 4 * 2);
        let rule = if number.is_multiple_of(50) { "\nRRULE:FREQ=WEEKLY" } else { "" };
        let name = format!("{name} {number}");
        event(&name, &format!("SUMMARY:{name}\n{start}\nDURATION:PT30M{rule}"))
    };
    (0..count).map(one).collect()
}

#[test]
#[ignore = "a benchmark; run benches/services"]
fn mail() {
    for size in SIZES {
        let (rig, radicale) = (Rig::new(), Radicale::start());
        let message = |number: usize| {
            let seen = if number.is_multiple_of(40) { "" } else { "Status: RO\n" };
            let body =
                format!("{seen}\n{}", "The parcel left our depot this morning.\n".repeat(100));
            letter(&format!("Shop {number} <{number}@example.net>"), "Your order", &body)
        };
        let last = letter("Helen Carter <helen@example.net>", "Holiday", "\nThe tickets are here.");
        let inbox = String::from_iter((0..2000 * size).map(message).chain([last]));
        let servers = MailServers::start(&rig, PASSWORD, inbox.as_bytes());
        servers.index(PASSWORD);
        let [_, imaps, _, smtps] = servers.addresses();
        connect(&rig, &imaps, &smtps, PASSWORD).ok();
        let people =
            (0..300 * size).map(|number| card(&format!("Client {number}"), &["a@example.net"]));
        let people = String::from_iter(people.chain([card("Peter", &["peter@example.net"])]));
        radicale.request("PUT", "People/", &people);
        rig.connect(&["contacts"], &["password", &radicale.address, "ada", "secret", ""]).ok();
        let (card, _service) = (Card::plug_in(&rig), rig.start_with(&mut rig.trusting(JARVIS)));
        Stopwatch::new(&rig, &card, &format!("{} mails, {} contacts", 2000 * size, 300 * size))
            .time(
                "Do I have any new mail?
            Read the mail from Helen.
            Search my mail for tickets.
            Draft an email to Peter saying thank you.",
            );
    }
}

#[test]
#[ignore = "a benchmark; run benches/services"]
fn calendar() {
    for size in SIZES {
        let (rig, radicale) = (Rig::new(), Radicale::start());
        let day = (Utc::now() + Days::new(9)).format("%Y%m%d");
        let mut own = events("Review", 500 * size);
        own.push(event("d", &format!("SUMMARY:Dentist\nDTSTART:{day}T080000Z\nDURATION:PT1H")));
        radicale.request("PUT", "Home/", &file(&own));
        let shared = file(&events("Lesson", 1000 * size));
        let feed = Server::start(move |_| (200, shared.clone().into()));
        radicale.connect(&rig, &[&format!("{}/school.ics", feed.address)]);
        let (card, _service) = (Card::plug_in(&rig), rig.start());
        let title = format!("{} events, {} subscribed", 500 * size, 1000 * size);
        Stopwatch::new(&rig, &card, &title).time(
            "What is on my calendar tomorrow?
            When am I free tomorrow?
            When is my dentist appointment?
            Add lunch to my calendar tomorrow at noon.; undo
            Add stamps to my to do list.; undo",
        );
    }
}

#[test]
#[ignore = "a benchmark; run benches/services"]
fn home() {
    for size in SIZES {
        let (rig, broker, port) = (Rig::new(), Mosquitto::start(), free_port());
        rig.write("assistant/sensors", (500 * size).to_string());
        let (_server, token) = home_assistant_in(&rig.path("assistant"), port, &broker);
        rig.connect(&["home"], &[&format!("http://127.0.0.1:{port}"), &token, "Office", ""]).ok();
        let (card, _service) = (Card::plug_in(&rig), rig.start());
        eventually("the names are known", || {
            rig.ctl(&["explain", "what is the outdoor humidity"]).out.contains("home.status")
        });
        Stopwatch::new(&rig, &card, &format!("{} entities", 500 * size)).time(
            "Turn off the kitchen lights.; turn on the kitchen lights
            Which lights are on?
            What is the outside temperature?
            Activate mood lighting.
            What time is it?",
        );
    }
}
