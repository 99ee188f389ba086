//! Measures the agent on a folder of saved pages. `tests/system/pages` runs this.

use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::{Session, Site, go, told, turn};

/// A saved page would otherwise ask other hosts for its scripts and pictures.
const HEAD: &str = "200 OK\nContent-Type: text/html; charset=utf-8\n\
    Content-Security-Policy: default-src 'none'; style-src 'unsafe-inline'; script-src 'nonce-own'; connect-src 'self'\n\n";
/// Tells how long Chromium took to load it, which it would with no agent too.
const TAIL: &str = "<script nonce=own>addEventListener('DOMContentLoaded',\
    () => navigator.sendBeacon('/loaded', location.pathname + ' ' + performance.now()))</script>";
/// Two steps for each fit in a task.
const AT_ONCE: usize = 30;

fn summary(what: &str, mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    let at = |share: f64| values[((values.len() - 1) as f64 * share) as usize];
    let (median, most) = (at(0.5), at(1.0));
    println!(
        "{what} ({}): median {median:.1}, 90th percentile {:.1}, most {most:.1}",
        values.len(),
        at(0.9)
    );
    most
}

#[test]
#[ignore = "needs JARVIS_PAGES, a folder of HTML files"]
fn the_size_and_the_time_of_a_step() {
    let files = std::fs::read_dir(std::env::var_os("JARVIS_PAGES").unwrap())
        .unwrap()
        .map(|file| file.unwrap().path());
    let mut files: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|end| end == "html")).collect();
    files.sort();
    let pages: Vec<String> = files
        .iter()
        .map(|path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into())
        .collect();
    let sizes: Vec<usize> = pages.iter().map(String::len).collect();
    let site = Site::start("127.0.0.1", move |path| {
        HEAD.to_owned()
            + path[1..].parse().ok().and_then(|page: usize| pages.get(page)).map_or("", |html| html)
            + TAIL
    });
    let (session, seen) = (Session::start(&[&site], ""), Arc::new(Mutex::new(vec![])));
    let (script, own) = (session.script.clone(), seen.clone());
    session.model.follows(move |request, _| {
        own.lock().unwrap().push((Instant::now(), told(request)));
        Some(turn(script.lock().unwrap().pop_front()?, ""))
    });
    let (mut shares, mut parts, mut opening, mut scrolling) = (vec![], vec![], vec![], vec![]);
    for batch in (0..sizes.len()).collect::<Vec<_>>().chunks(AT_ONCE) {
        let visit =
            |page| [go(&format!("{}/{page}", site.address)), serde_json::json!([["scroll", {}]])];
        session.errand(&format!("read {}", site.address), batch.iter().flat_map(visit));
        // Asking after the task would take processor time from it.
        crate::rig::eventually("half is read", || seen.lock().unwrap().len() > batch.len());
        crate::rig::eventually("all is read", || seen.lock().unwrap().len() > batch.len() * 2);
        session.until("done");
        let seen = std::mem::take(&mut *seen.lock().unwrap());
        for (page, turns) in batch.iter().zip(seen.windows(3).step_by(2)) {
            let shown = |turn: usize| {
                turns[turn].1.rsplit_once("\nPage: ").unwrap().1.rsplit_once('\n').unwrap().0
            };
            assert!(shown(1).contains(&format!("/{page})")), "{}", turns[1].1);
            shares.push(
                (shown(1).len().max(shown(2).len()) + "Page: ".len()) as f64 * 100.0
                    / sizes[*page] as f64,
            );
            parts.push(shown(1).rsplit(' ').next().unwrap().trim_end_matches('.').parse().unwrap());
            opening.push((turns[1].0 - turns[0].0).as_secs_f64() * 1000.0);
            scrolling.push((turns[2].0 - turns[1].0).as_secs_f64() * 1000.0);
        }
    }
    let loads = site.sent();
    let beyond_loading = opening.iter().enumerate().filter_map(|(page, whole)| {
        let load =
            loads.iter().find_map(|load| load.strip_prefix(&format!("POST /loaded /{page} ")))?;
        Some(whole - load.parse::<f64>().ok()?)
    });
    summary("Milliseconds beyond Chromium's loading of the page", beyond_loading.collect());
    summary("Parts to a page", parts);
    summary("Milliseconds for a step that loads the page", opening);
    summary("Milliseconds for a step within it", scrolling);
    assert!(summary("Description as a percentage of the HTML", shares) <= 10.0);
}
