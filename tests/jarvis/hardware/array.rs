//! `jarvisctl array`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use super::usb::{Usb, V2_VERSION, XVF3800_VERSION};
use crate::rig::{JARVISCTL, Process, Rig};

/// Tells the mock each reply, and returns the transfers that ask for them.
fn will_read(usb: &mut Usb, length: usize, reads: &[(&str, &str)]) -> Vec<String> {
    let read = |(request, reply): &(&str, &str)| {
        usb.order(&format!("reply c0 00 {request} = {reply}"));
        format!("c0 00 {request} <{length}")
    };
    reads.iter().map(read).collect()
}

#[test]
fn it_shows_a_v2_and_follows_the_talker() {
    let rig = Rig::new();
    let mut usb = Usb::new(&rig);
    usb.ctl("array").fails(1, "no ReSpeaker v2.0 or XVF3800 is plugged in");
    usb.plug_v2();
    let (off, on) = ("00000000 00000000", "01000000 00000000");
    let replies = [
        ("00c0 0015", "87000000 00000000"),
        ("00c0 0013", on),
        ("0081 0013", "3f000000 ffffffff"),
        ("0082 0013", "0ad7a300 e1ffffff"),
        ("0083 0013", "01000000 03000000"),
        ("00db 0012", "03000000 00000000"),
        ("00ce 0013", on),
        ("00c7 0012", off),
        ("00c6 0013", off),
        ("00e1 0013", on),
        ("00e2 0013", off),
        ("00a7 0013", "03000000 ffffffff"),
    ];
    let reads = will_read(&mut usb, 8, &replies);
    let tuning = json!({
        "AGCONOFF": 1, "AGCMAXGAIN": 31.5, "AGCDESIREDLEVEL": 0.005, "AGCGAIN": 8, "HPFONOFF": 3,
        "ECHOONOFF": 1, "AECFREEZEONOFF": 0, "FREEZEONOFF": 0, "STATNOISEONOFF_SR": 1,
        "NONSTATNOISEONOFF_SR": 0, "GAMMAVAD_SR": 1.5,
    });
    assert_eq!(
        usb.ctl("array --json").json(),
        [
            json!({"model": "ReSpeaker v2.0", "firmware": "16", "direction": 135, "muted": null, "tuning": tuning})
        ]
    );
    assert_eq!(usb.transfers(0), [vec![V2_VERSION.into()], reads].concat());
    assert!(usb.ctl("array").ok().contains("direction  135 degrees\n"));

    usb.order("reply c0 00 00c0 0015 = 0a000000 00000000, 0a000000 00000000, 67010000 00000000");
    let mut follow =
        Process::spawn(usb.command(JARVISCTL).args(["array", "follow"]).stdout(Stdio::piped()));
    let mut lines = BufReader::new(follow.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.by_ref().take(2).collect::<Vec<_>>(), ["10 degrees", "359 degrees"]);
    usb.order("reply c0 00 00c0 0015 = fault");
    assert_eq!(follow.exit_code(), Some(1));
}

#[test]
fn it_shows_an_xvf3800() {
    let rig = Rig::new();
    let mut usb = Usb::new(&rig);
    usb.plug_xvf3800("02 01 00");
    // The fourth beam is at minus a quarter turn.
    let beams = will_read(&mut usb, 17, &[("00cb 0021", "00 0000803f 00000000 00000040 db0fc9bf")]);
    let pins = will_read(&mut usb, 6, &[("0080 0014", "00 0001000100")]);
    let replies = [
        ("00a4 0021", "00 0000803f"),
        ("0081 0021", "00 02000000"),
        ("008a 0011", "00 01000000"),
        ("008b 0011", "00 00008042"),
        ("008c 0011", "00 0ad7a33b"),
        ("008d 0011", "00 00000040"),
        ("0097 0011", "00 00000000"),
        ("0095 0011", "00 0000803e"),
        ("0096 0011", "00 0000003f"),
    ];
    let reads = will_read(&mut usb, 5, &replies);
    let tuning = json!({
        "AEC_ASROUTGAIN": 1, "AEC_HPFONOFF": 2, "PP_AGCONOFF": 1, "PP_AGCMAXGAIN": 64,
        "PP_AGCDESIREDLEVEL": 0.005, "PP_AGCGAIN": 2, "PP_ECHOONOFF": 0, "PP_MIN_NS": 0.25, "PP_MIN_NN": 0.5,
    });
    assert_eq!(
        usb.ctl("array --json").json(),
        [
            json!({"model": "ReSpeaker XVF3800", "firmware": "2.1.0", "direction": 270, "muted": true, "tuning": tuning})
        ]
    );
    assert_eq!(usb.transfers(0), [vec![XVF3800_VERSION.into()], beams, pins, reads].concat());

    usb.order("reply c0 00 00cb 0021 = 00 00000000 00000000 00000000 0000c07f");
    assert!(usb.ctl("array").ok().contains("direction  unknown\nmuted      yes\n"));
    usb.order("reply c0 00 008a 0011 = 41 00000000");
    usb.ctl("array get PP_AGCONOFF").fails(1, "it refused a command");
    usb.order("reply c0 00 008a 0011 = 40 00000000");
    usb.ctl("array get PP_AGCONOFF").fails(1, "it does not answer");
}

#[test]
fn a_value_is_kept_unless_it_is_wrong_or_refused() {
    let rig = Rig::new();
    let mut usb = Usb::new(&rig);
    let kept = || {
        let settings = jarvis::config::file::load(&rig.path(".config/jarvis/config.toml"));
        json!(settings.unwrap().respeaker.tuning)
    };
    assert!(usb.ctl("array set agconoff 0").ok().contains("when a ReSpeaker is plugged in"));

    usb.plug_v2();
    usb.order("reply c0 00 0081 0013 = 05000000 ffffffff");
    assert_eq!(
        usb.ctl("array set AGCMAXGAIN 2.5").ok(),
        "AGCMAXGAIN = 2.5; the chip now has 2.5.\n"
    );
    usb.expect(&[V2_VERSION, "40 00 0000 0013 01000000 00002040 00000000", "c0 00 0081 0013 <8"]);
    usb.ctl("array set AGCMAXGAIN -1").fails(2, "from 1 to 1000; nothing was changed");
    usb.ctl("array set SAVE_CONFIGURATION 1").fails(2, "these can: AGCONOFF");
    usb.expect(&[]);
    usb.order("reply 40 00 0000 0012 = stall");
    usb.ctl("array set HPFONOFF 1").fails(1, "it refused");
    assert_eq!(kept(), json!({"AGCONOFF": 0.0, "AGCMAXGAIN": 2.5}));

    assert_eq!(usb.ctl("array get agcmaxgain").ok(), "2.5\n");
    usb.ctl("array unset agconoff").ok();
    usb.ctl("array unset agconoff").fails(2, "has no");
    assert_eq!(kept(), json!({"AGCMAXGAIN": 2.5}));
}
