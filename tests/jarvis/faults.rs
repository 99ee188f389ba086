//! Long use, sudden ends, crowds, and data from an earlier version.

use std::io::Write;
use std::net::TcpStream;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::rig::{Card, JARVISCTL, Process, Rig, Watch, dictate, eventually};

/// A request that stores something with `number` in it, and the one that shows it.
fn write(number: usize) -> (String, &'static str) {
    match number % 4 {
        0 => (format!("set a timer for {} seconds", 50_000 + number), "timer"),
        1 => (format!("add bolt{number} to my shopping list"), "list"),
        2 => (format!("remind me to call desk{number} in 30 hours"), "routine"),
        _ => (format!("remember that my box{number} is blue"), "fact"),
    }
}

#[test]
#[ignore = "tests/system/faults runs it"]
fn five_hundred_kills_during_writes_lose_nothing_that_was_acknowledged() {
    let (rig, mut chance, mut acknowledged) =
        (Rig::without_models(), fastrand::Rng::with_seed(1), 0);
    let (mut numbers, mut kept) = (0.., Vec::<(usize, String)>::new());
    for round in 0..=500 {
        let service = rig.start();
        if !kept.is_empty() {
            let timers = rig.status()["timers"].to_string();
            let list = rig.ctl(&["ask", "read my shopping list"]).out;
            let [routines, facts] = ["routine", "memory"].map(|what| rig.ctl(&[what]).ok());
            for (number, reply) in kept.drain(..) {
                let is_there = match write(number).1 {
                    "timer" => timers.contains(&label(&reply)),
                    "list" => list.contains(&format!("bolt{number}")),
                    "routine" => routines.contains(&format!("desk{number}")),
                    _ => facts.contains(&format!("box{number}")),
                };
                assert!(is_there, "round {round} lost {reply}: {timers} {list}");
                acknowledged += 1;
            }
        }
        // Or the limits would be reached.
        for request in ["cancel all timers", "clear my shopping list", "cancel all reminders"] {
            rig.ask(request);
        }
        let delay = Duration::from_millis(chance.u64(20..150));
        std::thread::scope(|threads| {
            threads.spawn(move || {
                std::thread::sleep(delay);
                drop(service);
            });
            let attempt = |number| {
                Some((number, rig.ctl(&["ask", &write(number).0]))).filter(|(_, ran)| ran.code == 0)
            };
            kept.extend(
                numbers.by_ref().take(30).map_while(attempt).map(|(number, ran)| (number, ran.out)),
            );
        });
    }
    println!("{acknowledged} acknowledged writes were all there");
    assert!(acknowledged > 500);
}

/// The label of the timer that `reply` has set.
fn label(reply: &str) -> String {
    reply
        .trim()
        .trim_start_matches("Timer set for ")
        .replace(" and", "")
        .replace(['s', ',', '.'], "")
        .replace("econd", "second")
}

/// Its private memory in kilobytes, its threads, and its descriptors.
fn holdings(service: &Process) -> [usize; 3] {
    let status = std::fs::read_to_string(format!("/proc/{}/status", service.0.id())).unwrap();
    let field = |name| {
        status.split(name).nth(1).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    };
    [
        field("RssAnon:"),
        field("Threads:"),
        std::fs::read_dir(format!("/proc/{}/fd", service.0.id())).unwrap().count(),
    ]
}

#[test]
#[ignore = "tests/system/faults runs it"]
fn five_thousand_turns_leave_memory_threads_and_descriptors_flat() {
    let rig = Rig::new();
    let service = rig.start();
    let round = "set a tea timer for 9 minutes\nhow long is left\ncancel the timer\nadd milk to my shopping list\nundo\n\
                 what is 17 times 23\nremind me to stretch tomorrow at 9am\ncancel all reminders\nwhat is playing\n\
                 could you give me an idea of the hour\n";
    let after = |turns: usize| {
        crate::rig::Ran::of(
            rig.command(JARVISCTL).arg("chat").stdout(Stdio::null()),
            round.repeat(turns / 10).as_bytes(),
        );
        let stats = || rig.ctl(&["memory", "stats", "--json"]).json().remove(0);
        eventually("the turns are embedded", || stats()["unembedded"] == 0);
        // Idle threads end after ten seconds.
        std::thread::sleep(Duration::from_secs(15));
        holdings(&service)
    };
    let rounds: Vec<_> = (0..10).map(|_| after(500)).collect();
    let (warm, end) = (rounds[0], rounds[9]);
    println!("after each 500 turns: {rounds:?}");
    assert_eq!(rig.log().matches("typed turn").count(), 5000);
    assert!(end[0] < warm[0] + 8000 && end[1] <= warm[1] + 1 && end[2] <= warm[2]);
}

#[test]
#[ignore = "tests/system/faults runs it"]
fn an_hour_of_sound_is_all_heard_and_leaves_memory_threads_and_descriptors_flat() {
    let rig = Rig::new();
    let (card, service) = (Card::plug_in(&rig), rig.start());
    let (watch, began, mut chance) =
        (Watch::new(&rig), Instant::now(), fastrand::Rng::with_seed(1));
    let talk = dictate(
        "The harvest was late that year, and the jars of plums stood in rows along the wall. \
         Nobody could say when the service would run again, so we walked into town.",
    );
    let hiss = Vec::from_iter((0..16_000 * 25).map(|_| (chance.f32() - 0.5) / 50.0));
    let mut rounds = Vec::new();
    while began.elapsed() < Duration::from_hours(1) {
        card.play(&[&talk[..], &hiss[..16_000], &talk, &hiss[..16_000]].concat());
        let (request, reply) = [
            ("set a timer for five minutes", "Timer set for 5 minutes."),
            ("cancel the timer", "5 minute timer cancelled."),
        ][rounds.len() % 2];
        card.speak(&format!("Hey Jarvis, {request}."));
        assert_eq!(watch.reply(), reply, "round {}", rounds.len());
        card.play(&hiss);
        rounds.push(holdings(&service));
    }
    println!(
        "after every fifth of {} turns: {:?}",
        rounds.len(),
        Vec::from_iter(rounds.iter().step_by(5))
    );
    // A round may end while work is under way, so each end of the hour is the least of ten.
    let least =
        |rounds: &[[usize; 3]]| [0, 1, 2].map(|at| rounds.iter().map(|all| all[at]).min().unwrap());
    let (warm, end) = (least(&rounds[2..12]), least(&rounds[rounds.len() - 10..]));
    assert!(end[0] < warm[0] + 8000 && end[1] <= warm[1] && end[2] <= warm[2]);
    assert!(!rig.log().contains("lost sound"));
}

#[test]
fn sound_that_is_lost_is_reported() {
    let rig = Rig::new();
    let (card, service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    service.signal(rustix::process::Signal::STOP);
    card.speak("This is said while the machine is too busy to listen.");
    service.signal(rustix::process::Signal::CONT);
    eventually("the gap is in the log", || rig.log().contains("lost sound"));
    card.speak("Hey Jarvis, set a timer for five minutes.");
    assert_eq!(watch.reply(), "Timer set for 5 minutes.");
}

#[test]
fn clients_that_never_read_hold_up_no_spoken_turn() {
    let rig = Rig::new();
    rig.configure("[http]\nenabled = true\nport = 0");
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let token = rig.ctl(&["dashboard", "token", "crowd"]).ok();
    let host = rig.status()["parts"]["http"]["detail"].as_str().unwrap().replace("http://", "");
    let deaf_to_http = |_| {
        let mut stream = TcpStream::connect(&host).unwrap();
        write!(
            stream,
            "GET /api/events HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {}\r\n\r\n",
            token.trim()
        )
        .unwrap();
        stream
    };
    let deaf_to_the_bus = |_| {
        let mut watcher =
            Process::spawn(rig.command(JARVISCTL).args(["watch", "--json"]).stdout(Stdio::piped()));
        std::io::Read::read_exact(watcher.0.stdout.as_mut().unwrap(), &mut [0]).unwrap();
        watcher.signal(rustix::process::Signal::STOP);
        watcher
    };
    let _crowd =
        (Vec::from_iter((0..25).map(deaf_to_http)), Vec::from_iter((0..25).map(deaf_to_the_bus)));
    // Enough to fill their sockets.
    (0..30).for_each(|_| drop(rig.ask(&"words ".repeat(1500))));
    let watch = Watch::new(&rig);
    card.speak("Hey Jarvis, set a timer for five minutes.");
    assert_eq!(watch.reply(), "Timer set for 5 minutes.");
}

/// The fixture is a backup that was made with that format, and never changes.
#[test]
fn a_database_of_format_6_opens_whole() {
    let rig = Rig::without_models();
    rig.write(".local/share/jarvis/jarvis.db", include_bytes!("fixtures/format-6.db"));
    let _service = rig.start();
    for (command, expected) in [
        ("status", "bread timer: "),
        ("ask read my shopping list", "milk and crème fraîche"),
        ("ask read my notes", "The gate squeaks"),
        ("routine", "every weekday at 6:45 AM"),
        ("routine", "water the plants"),
        ("task", "Plan a week of dinners"),
        ("memory", "locker is number 12"),
        ("memory search gate", "note that the gate squeaks"),
        ("log", "timer.pause"),
    ] {
        let shown = rig.ctl(&Vec::from_iter(command.split(' '))).ok();
        assert!(shown.contains(expected), "{command}: {shown}");
    }
    assert!(!rig.log().contains("damaged"), "{}", rig.log());
}
