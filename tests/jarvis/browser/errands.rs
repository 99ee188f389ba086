//! Tasks that go as they should.

use serde_json::json;

use super::{QUIET, Session, Site, assert_has, click, go};
use crate::rig::{Process, Rig, eventually};

fn airline() -> Site {
    Site::start("127.0.0.1", |path| {
        match path {
        "/" => "<title>Flights</title><nav><a href=/about>About us</a></nav><form action=/results>\
            <label>To <input name=to></label><label>When <input type=date name=day></label>\
            <label>Class <select name=class><option>Business<option>Economy</select></label>\
            <label><input type=checkbox name=direct hidden> Direct only</label>\
            <button>Search flights</button></form>"
            .into(),
        "/results" => format!(
            "<title>Results</title><div id=list></div>{}<p>Night owl, 41 euros <a href=/owl target=_blank>Details</a>\
            <script>fetch('/fares').then(r => r.text()).then(t => list.innerHTML = t)</script>",
            "<p>A dearer flight, of which there are a great many to read past.".repeat(60)
        ),
        "/fares" => "<table><tr><td>Early bird<td>89 euros</table>".into(),
        "/owl" => "<title>Owl</title><fare-card></fare-card><script>document.querySelector('fare-card')\
            .attachShadow({mode: 'open'}).innerHTML = '<p>No bag. <a href=/rules.txt>Fare rules</a>'</script>"
            .into(),
        "/rules.txt" => "200 OK\nContent-Disposition: attachment\n\nNo refunds.".into(),
        _ => String::new(),
    }
    })
}

#[test]
fn it_searches_compares_and_downloads_with_no_pause() {
    let site = airline();
    let session = Session::start(&[&site], "");
    session.errand(
        &format!("find the cheapest flight to Lisbon on {}", site.address),
        [
            json!([["click", {"control": 99}], ["click", {"control": "About us"}]]),
            json!([
                ["type", {"control": "When", "text": "2027-02-03"}],
                ["select", {"control": "Class", "option": "economy"}],
                ["click", {"control": "Direct only"}],
                ["type", {"control": "\"To\"", "text": "Lisbon", "enter": true}],
                ["click", {"control": "About us"}],
            ]),
            json!([["note", {"text": "Early bird is 89"}], ["scroll", {"words": "night owl"}]]),
            click("Details"),
            click("Fare rules"),
            json!([["tab", {"number": 1}]]),
            json!([["back", {}]]),
            json!("Night owl is cheapest, at 41 euros."),
        ],
    );
    let (report, prompts) = (session.report(), session.prompts());
    assert_has(
        &report,
        &["Night owl is cheapest", "Downloaded rules.txt", "Noted: Early bird is 89"],
    );
    assert_has(
        &prompts[1],
        &["Failed: There is no number 99.", "[1] field \"To\"", "[6] link \"About us\""],
    );
    assert_has(&prompts[2], &["Early bird | 89 euros", "Part 1 of 3."]);
    assert!(!prompts[2].contains("41 euros") && prompts[3].contains("41 euros"));
    assert_has(&prompts[4], &["Tab 2: Owl (shown)", "No bag.", "Before: Page: Results"]);
    assert_has(&prompts[7], &["\nPage: Flights"]);
    let download = report.lines().find(|line| line.ends_with("downloads/rules.txt")).unwrap();
    assert_eq!(std::fs::read_to_string(&download[2..]).unwrap(), "No refunds.");
    let requests = site.requests();
    assert!(
        requests.contains(&"GET /results?to=Lisbon&day=2027-02-03&class=Economy&direct=on".into())
    );
    assert!(!requests.contains(&"GET /about".into()), "{requests:?}");

    // Chromium writes its history as it quits.
    let link = session.rig.path(".config/google-chrome");
    std::os::unix::fs::symlink(session.rig.path(".local/share/jarvis/browser"), link).unwrap();
    let found = || jarvis::browser::history::find_in(&session.rig.path(""), "Flights");
    eventually("the site is in the history", || found() == Some(format!("{}/", site.address)));
}

#[test]
fn it_fills_in_a_form_of_two_pages_from_the_profile_and_asks_for_the_rest() {
    let site = Site::start("127.0.0.1", |path| {
        match path {
            "/apply" => "<form method=post action=/two><label>Full name <input name=name required></label>\
                <label>Email <input type=email name=email></label><label>Phone <input type=tel name=phone></label>\
                <select name=country aria-label=Country><option>Peru<option value=pt>Portugal</select>\
                <button>Next</button></form>",
            "/two" => "<p>Thank you, Ada Lovelace.<form method=post action=/end enctype=multipart/form-data>\
                <label>Your CV <input type=file name=cv hidden></label><textarea name=why aria-label=Why></textarea>\
                <label><input type=checkbox name=terms> I agree to the terms</label><button>Submit</button></form>",
            _ => "<p>Received.",
        }
        .into()
    });
    let session = Session::start(&[&site], "");
    let fill = |control, saved| json!(["fill", {"control": control, "saved": saved}]);
    let phone = |text| json!(["type", {"control": "Phone", "text": text}]);
    session.errand(
        &format!("fill in {}/apply with my CV", site.address),
        [
            json!([fill("Full name", "name"), fill("Email", "email"), fill("Country", "country"), phone("555 0199")]),
            json!([["ask", {"question": "What is your phone number?"}]]),
            json!([phone("555 0100"), ["click", {"control": "Next"}]]),
            json!([fill("Your CV", "cv"), ["type", {"control": "Why", "text": "I like engines."}], ["click", {"control": "I agree"}]]),
            click("Submit"),
        ],
    );
    assert_has(&session.until("paused"), &["What is your phone number?"]);
    assert_has(&session.rig.ask("in the browser, find a hat"), &["The browser is busy"]);
    session.rig.ask("tell the browser that my number is 555 0100");

    assert_has(
        &session.question(),
        &["click \"Next\"", "\"Email\": \"ada@mail.test\"", "\"Phone\": \"555 0100\""],
    );
    assert_eq!(site.sent(), [""; 0]);
    session.confirm("That sends something.");
    session.question();
    assert_has(
        &session.rig.ask("carry on browsing"),
        &["That looks like an agreement.", "Shall I go ahead?"],
    );
    assert_has(&session.rig.ask("yes"), &["I'll carry on"]);
    assert_has(&session.question(), &["click \"Submit\"", "\"Your CV\": \"cv.txt\""]);
    assert_eq!(
        site.sent(),
        ["POST /two name=Ada+Lovelace&email=ada%40mail.test&phone=555+0100&country=pt"]
    );
    session.confirm("/end");

    assert_has(
        &session.report(),
        &["Failed: The user did not give that.", "Confirmed by the user"],
    );
    assert_has(
        &site.sent()[1],
        &["filename=\"cv.txt\"", "Wrote the first program.", "I like engines."],
    );
    let prompts = session.prompts().concat();
    assert_has(&prompts, &["Thank you, {name}.", "= \"{email}\"", "Received."]);
    assert!(
        !prompts.contains("Lovelace") && !prompts.contains("mail.test") && site.sent().len() == 2
    );
}

#[test]
fn the_users_own_browser_is_used_only_on_confirmation_and_their_tabs_are_left_alone() {
    let private = Site::start("127.0.0.1", |_| {
        "<script>setInterval(() => fetch('/tick'), 100)</script>".into()
    });
    let forbidden = Site::start("127.0.0.1", |_| String::new());
    let page = format!(
        "<a href=/next target=_blank>Onwards</a> <a href={} target=_blank>Away</a>",
        forbidden.address
    );
    let (site, rig) = (Site::start("127.0.0.1", move |_| page.clone()), Rig::new());
    let mut chromium = rig.command("chromium");
    chromium.args(QUIET).args([
        "--headless",
        "--no-first-run",
        "--remote-debugging-port=0",
        "--user-data-dir=mine",
    ]);
    chromium
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(&private.address);
    let theirs = Process::spawn(chromium.stderr(std::process::Stdio::null()));
    eventually("their tab is open", || private.requests().len() > 2);
    let session = Session::within(rig, &[&site], "attach = '~/mine'");

    session.plan([click("Onwards"), click("Away"), go(&site.address)]);
    assert_has(
        &session.rig.ask(&format!("in my own browser, look round {}", site.address)),
        &["needs your confirmation"],
    );
    assert_eq!(site.requests(), [""; 0]);
    session.rig.ctl(&["confirm"]).ok();
    assert_has(&session.report(), &["private_hosts"]);
    assert!(site.requests().contains(&"GET /next".into()) && forbidden.requests().is_empty());
    assert_has(&session.rig.ask("in my own browser, look again"), &["needs your confirmation"]);

    session.service.terminate();
    let ticks = private.requests().len();
    eventually("their tab lives on", || private.requests().len() > ticks + 2);
    theirs.terminate();
}
