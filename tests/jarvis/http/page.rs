//! The command centre in Chromium. `page.js` does the clicking.

use super::*;
use crate::rig::{Card, JARVISCTL, Model, calls, dictate, says, write_wav};
use crate::tasks::{library, report, researcher};

fn browse(rig: &Rig, scenario: &str) {
    let mut node = rig.command("node");
    node.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/jarvis/http/page.js"), scenario]);
    node.env("JARVISCTL", JARVISCTL)
        .envs(std::env::var_os("SCREENSHOTS").map(|to| ("SCREENSHOTS", to)));
    Ran::of(&mut node, b"").ok();
}

#[test]
fn the_page_works_at_a_desktops_size() {
    let (rig, model, (_web, web)) = (Rig::new(), Model::start(), library());
    model.follows(|request, _| {
        let last = request["messages"].as_array()?.last()?;
        Some(match last["content"].as_str()? {
            _ if last["role"] == "tool" => {
                says("A ticket costs 9 euros, and dogs are welcome on deck.")
            }
            text if text.contains("what the ferry costs") => {
                calls(&[("web.search", json!({"query": "ferry"}))])
            }
            text if text.contains("markup") => says("<img src=x onerror=alert(1)> <b>bold</b>"),
            text if text.contains("one word") => says("ready"),
            _ => researcher(request),
        })
    });
    rig.configure(&format!("{}{web}{ON}[tools]\n'list.clear' = 'ask'", model.settings()));
    let (_card, _service) = (Card::plug_in(&rig), rig.start());
    rig.ctl(&["task", "start", "the island ferry"]).ok();
    report(&rig, 1);
    write_wav(&rig.path("request.wav"), &dictate("Set a timer for one second."), "-b 16");
    rig.write("Videos/.keep", "");
    let clip =
        "av://lavfi:testsrc2=duration=9:size=160x90:rate=5 --ovc=libvpx --o=Videos/Harbour.webm";
    Ran::of(rig.command("mpv").args(clip.split(' ')), b"").ok();
    browse(&rig, "desktop");
}

#[test]
fn a_phone_pairs_over_tls_and_talks_through_its_own_microphone() {
    let rig = Rig::new();
    rig.configure(&format!("{ON}network = '127.0.0.1:0'"));
    let _service = rig.start();
    let request =
        [vec![0.0; 8000], dictate("Set a timer for five minutes."), vec![0.0; 160_000]].concat();
    write_wav(&rig.path("request.wav"), &request, "-b 16 -r 48000");
    browse(&rig, "phone");
}
