//! The volume, on a real PipeWire, and a real media player, mpv.

use std::process::Stdio;

use crate::rig::{Card, Process, Ran, Rig, eventually, write_wav};

#[test]
fn volume_is_set_on_the_chosen_speaker_and_read_back() {
    let rig = Rig::new();
    let service = rig.start();
    assert_eq!(rig.ask("louder"), "I can't find a volume control for the speaker.");
    let _card = Card::plug_in(&rig);
    rig.ctl(&["config", "set", "audio.output", "Test Speaker"]).ok();
    rig.ctl(&["reload"]).ok();
    for (request, reply) in [
        ("set the volume", "To what level?"),
        ("three", "The volume is 30 percent."),
        ("turn it up by 50", "The volume is 80 percent."),
        ("turn it up to 100", "The volume is 100 percent."),
        ("volume 150", "The volume goes from 0 to 100 percent."),
        ("unmute", "The volume is 100 percent."),
        ("that's much too loud", "The volume is 90 percent."),
        ("is the sound muted", "The volume is 90 percent."),
        ("mute", "The sound is muted. The volume is 90 percent."),
    ] {
        assert_eq!(rig.ask(request), reply, "{request}");
    }
    // PipeWire keeps the cube of the level that people see.
    let properties =
        |node| Ran::of(rig.command("pw-cli").args(["enum-params", node, "Props"]), b"").ok();
    assert!(
        properties("speaker").contains("Float 0.72") && !properties("room").contains("Float 0.72")
    );

    drop(service);
    let _service = rig.start();
    assert_eq!(rig.ask("undo"), "The volume is 90 percent.");
    assert!(rig.ask("mute for 2 seconds").starts_with("The sound is muted."));
    eventually("the sound is back", || rig.ask("what's the volume") == "The volume is 90 percent.");
}

#[test]
fn a_player_obeys_and_ducks_and_is_not_left_quiet_by_a_crash() {
    let rig = Rig::new();
    let (_card, service) = (Card::plug_in(&rig), rig.start());
    assert_eq!(rig.ask("pause"), "No media player is running.");
    for track in ["one.wav", "two.wav"] {
        write_wav(&rig.path(track), &vec![0.0; 16_000 * 120], "-b 8");
    }
    let arguments =
        ["--ao=null", "--vo=null", "--no-terminal", "--volume=80", "one.wav", "two.wav"];
    let _mpv = Process::spawn(rig.command("mpv").args(arguments).stdin(Stdio::null()));
    eventually("mpv plays", || rig.ask("what's playing") == "This is one.wav.");
    for (request, reply) in [
        ("previous song", "I asked the player, but nothing has changed."),
        ("skip this one", "Now two.wav."),
        ("undo", "Now one.wav."),
        ("pause the music", "Paused."),
        ("pause the music", "Nothing is playing."),
        ("what song is this", "The player is paused on one.wav."),
        ("resume", "Playing."),
    ] {
        assert_eq!(rig.ask(request), reply, "{request}");
    }

    let await_volume = |volume: f64| {
        let get = "call --session --dest org.mpris.MediaPlayer2.mpv --object-path /org/mpris/MediaPlayer2 \
                   --method org.freedesktop.DBus.Properties.Get org.mpris.MediaPlayer2.Player Volume";
        eventually(&format!("mpv's volume is {volume}"), || {
            let shown = Ran::of(rig.command("gdbus").args(get.split_whitespace()), b"").ok();
            (shown.split(['<', '>']).nth(1).unwrap().parse::<f64>().unwrap() - volume).abs() < 0.01
        });
    };
    rig.ctl(&["listen"]).ok();
    await_volume(0.32);
    rig.ctl(&["stop"]).ok();
    await_volume(0.8);
    // Until hearing has gone to sleep, which would end the next turn too.
    std::thread::sleep(std::time::Duration::from_secs(1));
    rig.ctl(&["listen"]).ok();
    await_volume(0.32);
    drop(service);
    let _service = rig.start();
    await_volume(0.8);
}
