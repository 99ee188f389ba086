//! Research and monitors, on a web that misbehaves.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use super::*;
use crate::pages::pdf;
use crate::rig::Model;

#[test]
fn each_bad_page_or_search_gets_a_note_and_the_rest_make_a_digest() {
    let turned_away = AtomicBool::new(false);
    let server = Server::raw(move |path, mut client| match path {
        "/paper" => {
            Server::send(client, "200 OK", &pdf(&format!("BT /F 10 Tf 20 700 Td ({FARE}) Tj ET")))
        }
        "/old" => {
            Server::send(client, "200 OK", b"<p>The island ferry has a caf\xe9 that sells soup.")
        }
        "/loop" => Server::send(client, "302 Found\r\nLocation: /loop", b""),
        "/binary" => Server::send(client, "200 OK", &Vec::from_iter(0..=255)),
        "/endless" => {
            Server::send(client, "200 OK", b"");
            while client.write_all(&[b'a'; 65_536]).is_ok() {}
        }
        _ if !turned_away.swap(true, SeqCst) => Server::send(client, "429 Slow down", b""),
        _ => results(&["/paper", "/old", "/loop", "/binary", "/endless"], client),
    });
    let rig = Rig::without_models();
    rig.configure(&web(&server));
    let service = rig.start();
    let progress = rig.ctl(&["task", "start", "--follow", "the island ferry"]).ok();
    assert!(
        progress.contains("Searching: The island ferry") && progress.ends_with("report.md\n"),
        "{progress}"
    );
    let report = report(&rig, 1);
    for words in
        [FARE, "a café that", "redirects too many times", "data, not text", "more than I can read"]
    {
        assert!(report.contains(words), "{words}: {report}");
    }
    assert!(!report.contains("snippet"), "{report}");
    assert!(rig.ctl(&["log"]).ok().contains("task"));
    assert!(
        rig.ctl(&["task", "verify", "1"])
            .ok()
            .starts_with("Quotes checked: 2. Cited sentences checked: 2.")
    );

    let path = std::path::PathBuf::from(task(&rig, 1)["report"].as_str().unwrap());
    drop(service);
    let problems = |text: String| {
        std::fs::write(&path, text).unwrap();
        let ran = rig.ctl(&["task", "verify", path.parent().unwrap().to_str().unwrap()]);
        assert_eq!(ran.code, 1, "{ran:?}");
        ran.out
    };
    assert!(problems(report.replacen("9 euros", "8 euros", 1)).contains("its number 8 is not in"));
    assert!(
        problems(report.replace("soup", "stew")).contains("the quote is not on its saved page")
    );
    for page in path.with_file_name("pages").read_dir().unwrap() {
        std::fs::write(page.unwrap().path(), format!("{FARE} More.")).unwrap();
    }
    assert!(problems(report).contains("has changed since it was saved"));
}

#[test]
fn a_model_that_fabricates_gets_none_of_it_into_the_report() {
    let (rig, model, (_library, web)) = (Rig::without_models(), Model::start(), library());
    model.follows(|request, _| {
        let lies = "Children travel \"free of charge\" on the ferry [1]. A ferry ticket costs 19 euros [1]. \
            The island ferry is free, says this snippet [9]. Children travel for half [1].";
        Some(if last_message(request).contains("numbered facts") { says(lies) } else { researcher(request) })
    });
    rig.configure(&(web + &model.settings()));
    let _service = rig.start();
    assert!(rig.ask("research ferry tickets for two minutes").contains("for up to 2 minutes"));
    let report = report(&rig, 1);
    assert!(report.contains("Children travel for half. [1]"), "{report}");
    assert!(!report.contains("free of charge") && !report.contains("19 euros"), "{report}");
    assert!(!report.contains("snippet") && report.contains("was removed"), "{report}");
    rig.ctl(&["task", "verify"]).ok();
    assert!(rig.ask("what did the research find").ends_with("ready. Children travel for half."));
}

#[test]
fn a_monitor_tells_of_a_change_and_of_trouble_once_and_otherwise_keeps_quiet() {
    let page = Arc::new(Mutex::new((200, format!("<p>{FARE}<p>{DOGS}").into_bytes())));
    let served = page.clone();
    let (rig, server) =
        (Rig::without_models(), Server::start(move |_| served.lock().unwrap().clone()));
    rig.configure(&web(&server));
    let _service = rig.start();
    assert!(
        rig.ask(&format!("tell me when {}/fares changes", server.address)).contains("every hour")
    );
    await_state(&rig, 1, "done");
    let look = |id, state| {
        rig.ctl(&["routine", "run", "5"]).ok();
        await_state(&rig, id, state)["activity"].as_str().unwrap().to_owned()
    };
    assert_eq!(look(2, "done"), "The page at 127.0.0.1 has not changed.");
    page.lock().unwrap().0 = 404;
    assert!(look(3, "failed").contains("404") && look(4, "failed").contains("404"));
    let dearer = FARE.replace('9', "11");
    *page.lock().unwrap() = (200, format!("<p>{dearer}<p>{DOGS}").into());
    assert_eq!(look(5, "done"), format!("The page at 127.0.0.1 has changed. {dearer}"));
    assert!(report(&rig, 5).contains(&format!("## Gone from the page\n\n- {FARE} [2]")));
    rig.ctl(&["task", "verify"]).ok();

    eventually("only the news is kept", || {
        rig.path(".local/share/jarvis/reports").read_dir().unwrap().count() == 2
    });
    eventually("the change is told", || rig.log().contains("task 5 is done"));
    assert_eq!(
        [1, 2, 3, 4].map(|id| rig.log().contains(&format!("task {id} is"))),
        [false, false, true, false]
    );
}
