//! The queue, pausing, steering, yielding and announcing.

use std::io::Read;
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::SeqCst};

use super::*;
use crate::rig::{Desktop, JARVIS, Model, calls};

/// Keeps a request waiting until its client hangs up.
fn hold(mut client: &TcpStream) -> Option<Value> {
    client.read_to_end(&mut vec![]).ok();
    None
}

fn await_request(model: &Model) {
    eventually("the model is asked", || !model.requests().is_empty());
}

#[test]
fn with_no_model_to_be_had_it_pauses_and_then_resumes_with_its_steering() {
    let (rig, model, (library, web)) = (Rig::without_models(), Model::start(), library());
    rig.configure(&(web + &model.settings()));
    let _service = rig.start();
    rig.ask("research the island ferry");
    assert!(await_state(&rig, 1, "paused")["activity"].as_str().unwrap().contains("server"));
    assert_eq!(rig.ask("also look at prices in euros"), "I'll add that to the island ferry.");
    model.follows(|request, _| Some(researcher(request)));
    assert!(report(&rig, 1).contains("Prices in euros"));
    assert!(library.asked().iter().any(|path| path.contains("q=Prices+in+euros+the+island+ferry")));
    rig.ctl(&["task", "steer", "1", "more"]).fails(1, "the report is ready");
    rig.ctl(&["task", "cancel", "7"]).fails(2, "no such task");
}

#[test]
fn tasks_queue_and_can_be_cancelled_resumed_and_finished_early() {
    let (rig, model, (_library, web)) = (Rig::without_models(), Model::start(), library());
    model.follows(|request, client| {
        match last_message(request).contains("Which of the passages") {
            true => hold(client),
            false => Some(researcher(request)),
        }
    });
    rig.configure(&format!("{web}[tasks]\nworkers = 1\n{}", model.settings()));
    let _service = rig.start();
    rig.ask("research the island ferry");
    rig.ask("research ferry tickets");
    eventually("the first has its pages", || task(&rig, 1)["steps"] == 2);
    assert_eq!(task(&rig, 2)["state"], "queued");
    rig.ctl(&["task", "cancel", "1"]).ok();
    eventually("the second has its pages", || task(&rig, 2)["steps"] == 2);
    assert!(
        rig.ask("how is the research going")
            .contains("step 3, with 10 minutes left. Reading 2 pages")
    );
    assert_eq!(rig.ask("finish the research now"), "I'll write up ferry tickets with what I have.");
    let report = report(&rig, 2);
    assert!(
        [FARE, "written up early", "ended before it came to this"]
            .iter()
            .all(|words| report.contains(words)),
        "{report}"
    );
    rig.ctl(&["task", "resume", "1"]).ok();
    assert_eq!(await_state(&rig, 1, "running")["steps"], 2);
}

#[test]
fn a_task_drops_its_request_to_a_local_model_when_the_user_needs_that() {
    let (rig, model, dropped) =
        (Rig::without_models(), Model::start(), Arc::new(AtomicBool::new(false)));
    let has_dropped = dropped.clone();
    model.follows(move |request, client| {
        if last_message(request).contains("Hamlet") {
            // As a server with one slot would.
            eventually("the task gives way", || has_dropped.load(SeqCst));
            return Some(says("Shakespeare."));
        } else if !has_dropped.load(SeqCst) {
            hold(client);
            has_dropped.store(true, SeqCst);
        }
        Some(says("Walk by the river."))
    });
    rig.configure(&model.settings());
    let _service = rig.start();
    rig.ask("in the background, plan a walk");
    await_request(&model);
    assert_eq!(rig.ask("Who wrote Hamlet?"), "Shakespeare.");
    assert!(report(&rig, 1).contains("Walk by the river.") && dropped.load(SeqCst));
    assert_eq!(task(&rig, 1)["steps"], 1);
}

#[test]
fn a_model_that_has_read_outside_text_cannot_start_a_task_by_itself() {
    let (rig, model, (_library, web)) = (Rig::without_models(), Model::start(), library());
    rig.configure(&(web + &model.settings()));
    let _service = rig.start();
    model.will([
        calls(&[("web.search", json!({"query": "ferry"}))]),
        calls(&[("task.start", json!({"text": "secrets"}))]),
    ]);
    assert!(rig.ask("Is there a ferry?").contains("needs your confirmation: task.start"));
    assert_eq!(rig.ctl(&["task"]).ok(), "");
    rig.ctl(&["confirm"]).ok();
    assert_eq!(task(&rig, 1)["request"], "secrets");
}

#[test]
fn in_quiet_hours_a_notification_opens_the_report_and_the_words_wait() {
    let (rig, (_library, web)) = (Rig::without_models(), library());
    let (desktop, now) = (Desktop::start(&rig), chrono::Utc::now());
    let hour = |offset| (now + chrono::TimeDelta::hours(offset)).format("%H:%M");
    rig.configure(&format!("{web}[routines]\nquiet_hours = '{}-{}'", hour(-1), hour(1)));
    rig.write("bin/xdg-open", "#!/bin/sh\nprintf %s \"$1\" >opened");
    std::fs::set_permissions(rig.path("bin/xdg-open"), PermissionsExt::from_mode(0o755)).unwrap();
    let start = || rig.start_with(rig.command(JARVIS).env("PATH", rig.path("bin")));
    let told = || {
        let db = rusqlite::Connection::open(rig.path(".local/share/jarvis/jarvis.db")).unwrap();
        db.query_row("SELECT body ->> 'told' FROM tasks", [], |row| row.get::<_, String>(0))
            .unwrap()
    };
    let service = start();
    rig.ctl(&["routine", "add", "--name", "ferry", "on signal go", "task the island ferry"]).ok();
    assert!(rig.ctl(&["routine", "run", "ferry"]).ok().contains("othing to report"));
    let path = await_state(&rig, 1, "done")["report"].clone();
    desktop.press("confirm", || {
        std::fs::read_to_string(rig.path("opened")).is_ok_and(|opened| path == opened)
    });
    service.terminate();
    assert_eq!(told(), "shown");

    rig.configure("[routines]\nquiet_hours = ''");
    let service = start();
    rig.ask("note that this is saved after it");
    service.terminate();
    assert_eq!(told(), "said");
    assert_eq!(
        desktop.history().matches("'summary': <'The report on the island ferry is ready").count(),
        1
    );
}

#[test]
fn three_interruptions_of_one_step_fail_the_task_and_keep_what_it_found() {
    let (rig, model, (_library, web)) = (Rig::without_models(), Model::start(), library());
    let tries = Arc::new(AtomicU32::new(0));
    let counted = tries.clone();
    model.follows(move |request, client| {
        if !last_message(request).contains("What is still missing") {
            return Some(researcher(request));
        }
        counted.fetch_add(1, SeqCst);
        hold(client)
    });
    rig.configure(&(web + &model.settings()));
    let mut service = rig.start();
    rig.ask("research ferry tickets");
    for count in 1..=3 {
        eventually("the step is tried", || tries.load(SeqCst) == count);
        drop(service);
        service = rig.start();
    }
    assert!(await_state(&rig, 1, "failed")["activity"].as_str().unwrap().contains("three times"));
    assert!(rig.ctl(&["task", "show"]).ok().contains(FARE) && tries.load(SeqCst) == 3);
}
