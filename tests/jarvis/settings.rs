//! Changing the settings, well and badly.

use crate::rig::{Rig, eventually};

const FILE: &str = ".config/jarvis/config.toml";

fn uses_24_hours(rig: &Rig) -> bool {
    !rig.ask("what time is it").ends_with("M.")
}

#[test]
fn a_mistake_is_named_and_the_last_good_settings_outlive_a_restart() {
    let rig = Rig::new();
    let service = rig.start();
    assert!(!uses_24_hours(&rig));
    rig.configure("[clock]\nhours = 24\n");
    eventually("the file is read", || uses_24_hours(&rig));

    rig.configure("[clock]\nhours = 12\n[speaking]\nsped = 2\n");
    rig.await_status("/parts/settings/ok", false);
    let mistake = format!("{}:4: speaking.sped: unknown setting", rig.path(FILE).display());
    assert!(rig.ctl(&["status"]).ok().contains(&mistake) && uses_24_hours(&rig));
    rig.ctl(&["config", "check"]).fails(1, &mistake);

    service.terminate();
    let _service = rig.start();
    assert!(uses_24_hours(&rig));
    std::fs::remove_file(rig.path(FILE)).unwrap();
    eventually("the defaults are back", || !uses_24_hours(&rig));
}

#[test]
fn set_keeps_comments_and_links_and_refuses_a_bad_value() {
    let rig = Rig::new();
    rig.write("dotfiles/jarvis.toml", "# Mine\n[clock]\nhours = 12 # or 24\n");
    std::fs::create_dir_all(rig.path(".config/jarvis")).unwrap();
    std::os::unix::fs::symlink(rig.path("dotfiles/jarvis.toml"), rig.path(FILE)).unwrap();
    let _service = rig.start();

    rig.ctl(&["config", "set", "clock.hours", "24"]).ok();
    rig.ctl(&["config", "set", "clock.hours", "13"]).fails(2, "expected 12 or 24");
    rig.ctl(&["config", "set", "clock.hour", "12"]).fails(2, "clock.hours");
    assert_eq!(
        std::fs::read_to_string(rig.path("dotfiles/jarvis.toml")).unwrap(),
        "# Mine\n[clock]\nhours = 24 # or 24\n"
    );
    eventually("the link's target is read", || uses_24_hours(&rig));

    let awkward = "My \"USB\" mic\\ # [2]";
    rig.ctl(&["config", "set", "audio.input", awkward]).ok();
    assert_eq!(rig.ctl(&["config", "get", "audio.input"]).ok().trim_end(), awkward);
}

#[test]
fn the_first_set_makes_the_documented_file_with_one_line_changed() {
    let rig = Rig::new();
    rig.ctl(&["config", "set", "speaking.speed", "1.5"]).ok();
    let expected = include_str!("../../config/config.toml").replace("#speed = 1.0", "speed = 1.5");
    assert_eq!(std::fs::read_to_string(rig.path(FILE)).unwrap(), expected);
}

#[test]
fn words_reach_the_log_only_when_asked_for() {
    let rig = Rig::new();
    let _service = rig.start();
    rig.ask("set a secret timer for 5 minutes");
    rig.configure("journal.transcripts = true");
    eventually("a transcript is logged", || {
        !rig.ask("what time is it").is_empty() && rig.log().contains("what time is it")
    });
    assert!(!rig.log().to_lowercase().contains("secret"));
}

#[test]
fn a_voice_that_cannot_be_loaded_leaves_the_old_one_speaking() {
    let rig = Rig::new();
    let (card, _service) = (crate::rig::Card::plug_in(&rig), rig.start());
    rig.ctl(&["config", "set", "speaking.voice", "nobody"]).ok();
    eventually("it is reported", || rig.ctl(&["status"]).out.contains("still using steady"));
    let watch = crate::rig::Watch::new(&rig);
    let said = card.overhear(|| {
        rig.ctl(&["say", "Good morning, everybody."]).ok();
        watch.await_state("idle");
    });
    assert!(said.starts_with("good morning"), "the first word is whole: {said}");
}

#[test]
fn a_policy_for_no_tool_is_a_problem() {
    let rig = Rig::without_models();
    rig.configure(
        "[tools]\n'mail.sned' = 'deny'\n'mail.send' = 'deny'\nweb = 'ask'\n'list.*' = 'ask'",
    );
    let _service = rig.start();
    let problem = "[tools] has \"mail.sned\", which is no tool or area; see `jarvisctl tools`.";
    rig.await_status("/parts/extensions/detail", problem);
}
