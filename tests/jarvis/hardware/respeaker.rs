//! What the service sends to each ReSpeaker, byte for byte.

use jarvis::config::hardware::RespeakerSettings;
use jarvis::hardware::Light;
use jarvis::hardware::respeaker::{Keeper, Wish};

use super::usb::{Usb, V2_DARK, V2_VERSION, XVF3800_DARK, XVF3800_VERSION};
use super::{await_no_part, await_part, diagnosis};
use crate::rig::{Ran, Rig};

/// 40% is 13 of 31.
const V2_BRIGHTNESS: &str = "40 00 0020 001c 0d";
const V2_RED: &str = "40 00 0001 001c ff000000";

#[test]
fn a_v2_gets_its_settings_at_each_connection_and_nothing_while_asleep() {
    let rig = Rig::new();
    rig.configure("[respeaker.tuning]\nAGCMAXGAIN = 31.5\nHPFONOFF = 2");
    let mut usb = Usb::new(&rig);
    let service = usb.start_service();
    await_no_part(&rig, "respeaker");

    let tuning = [
        "40 00 0000 0013 01000000 0000fc41 00000000",
        "40 00 0000 0012 1b000000 02000000 01000000",
    ];
    usb.plug_v2();
    await_part(&rig, "respeaker", true, "ReSpeaker v2.0, firmware 16");
    usb.expect(&[V2_VERSION, tuning[0], tuning[1], V2_DARK]);
    rig.ask("what time is it");
    rig.ctl(&["reload"]).ok();
    rig.ctl(&["mute"]).ok();
    usb.expect(&[V2_BRIGHTNESS, V2_RED]);

    usb.order("unplug");
    await_no_part(&rig, "respeaker");
    usb.plug_v2();
    usb.expect(&[V2_VERSION, tuning[0], tuning[1], V2_BRIGHTNESS, V2_RED]);
    rig.ctl(&["config", "set", "respeaker.brightness", "100"]).ok();
    usb.expect(&["40 00 0020 001c 1f", V2_RED]);
    assert_eq!(service.terminate(), Some(0));
    usb.expect(&[V2_DARK]);
}

#[test]
fn an_xvf3800_is_muted_with_jarvis_and_unmuted_only_by_the_user() {
    let rig = Rig::new();
    rig.configure("[respeaker.tuning]\nPP_AGCONOFF = 1\nPP_MIN_NS = 0.25");
    let mut usb = Usb::new(&rig);
    usb.plug_xvf3800("02 00 0a");
    usb.order("reply c0 00 0080 0030 = 40 000000, 00 02000a");
    let _service = usb.start_service();
    await_part(&rig, "respeaker", true, "ReSpeaker XVF3800, firmware 2.0.10");
    let tuning = ["40 00 000a 0011 01000000", "40 00 0015 0011 0000803e"];
    usb.expect(&[XVF3800_VERSION, XVF3800_VERSION, tuning[0], tuning[1], XVF3800_DARK]);

    let [mute, red, solid] =
        ["40 00 0001 0014 1e01", "40 00 0010 0014 00006600", "40 00 000c 0014 03"];
    rig.ctl(&["mute"]).ok();
    usb.expect(&[mute, red, solid]);
    usb.order("unplug");
    usb.plug_xvf3800("02 00 0a");
    usb.expect(&[XVF3800_VERSION, mute, tuning[0], tuning[1], red, solid]);
    rig.ctl(&["unmute"]).ok();
    usb.expect(&["40 00 0001 0014 1e00", XVF3800_DARK]);
}

#[test]
fn faults_show_in_doctor_and_pass_without_a_restart() {
    let rig = Rig::new();
    rig.configure("[respeaker.tuning]\nAGCONOFF = 7\nECHOONOFF = 1\nHPFONOFF = 1\nREBOOT = 1");
    let mut usb = Usb::new(&rig);
    usb.order("reply 40 00 0000 0013 = stall");
    usb.plug_v2();
    let _service = usb.start_service();
    let mistakes = "AGCONOFF takes 0 or 1; it refused ECHOONOFF; it has no REBOOT; correct";
    await_part(&rig, "respeaker", false, mistakes);
    let sent = [
        "40 00 0000 0013 0e000000 01000000 01000000",
        "40 00 0000 0012 1b000000 01000000 01000000",
    ];
    usb.expect(&[V2_VERSION, sent[0], sent[1], V2_DARK]);
    rig.configure("");
    await_part(&rig, "respeaker", true, "firmware 16");

    usb.order("reply 40 00 0020 001c = fault");
    rig.ctl(&["mute"]).ok();
    await_part(&rig, "respeaker", false, "does not answer");
    usb.order("reply 40 00 0020 001c =");
    await_part(&rig, "respeaker", true, "firmware 16");
    assert_eq!(usb.transfers(1).last().unwrap(), V2_RED);

    usb.order("unplug");
    usb.order("reply c0 00 0080 0030 = 00 02");
    usb.order("plug 001a");
    await_part(&rig, "respeaker", false, "garbled");
    let line = diagnosis(&rig, "respeaker");
    assert!(line.starts_with("problem") && line.contains("try another cable"), "{line}");
    assert!(rig.ask("what day is it").starts_with("It's "));
}

/// The states need a talker, so this test runs itself again on the mock bus and makes the wishes.
#[test]
fn the_ring_shows_each_state_and_points_at_the_talker() {
    if std::env::var_os("UMOCKDEV_DIR").is_some() {
        let (mut keeper, settings) = (Keeper::default(), RespeakerSettings::default());
        let talkers = [(Light::Listening, None), (Light::Listening, Some(100))];
        let others = [Light::Thinking, Light::Speaking].map(|light| (light, Some(100)));
        for (light, direction) in talkers.into_iter().chain(others) {
            assert!(keeper.grant(Wish::new(light, direction, &settings)).unwrap().is_working());
        }
        // As after a suspend.
        keeper.forget();
        keeper.grant(Wish::new(Light::Speaking, None, &settings));
        return;
    }
    let rig = Rig::new();
    let mut usb = Usb::new(&rig);
    let go_through_the_states = |usb: &Usb| {
        let mut again = usb.command(std::env::current_exe().unwrap());
        Ran::of(again.arg("the_ring_shows_each_state"), b"").ok()
    };
    let fourth_of_twelve = |request: &str, around: &str, towards: &str| {
        [&[request][..], &[around; 3], &[towards], &[around; 8]].concat().join(" ")
    };

    usb.plug_v2();
    go_through_the_states(&usb);
    let each_light = fourth_of_twelve("40 00 0006 001c", "00006000", "00ffff00");
    let states = [
        &[V2_VERSION][..],
        &[V2_BRIGHTNESS, "40 00 0021 001c 00ffff00 00006000", "40 00 0002 001c 00"],
        &[V2_BRIGHTNESS, &each_light],
        &[V2_BRIGHTNESS, "40 00 0021 001c a000ff00 14001f00", "40 00 0005 001c 00"],
        &[V2_BRIGHTNESS, "40 00 0001 001c 00ff4000"],
        &[V2_BRIGHTNESS, "40 00 0001 001c 00ff4000", V2_DARK],
    ];
    usb.expect(&states.concat());

    let following = ["40 00 0011 0014 27000000 66660000", "40 00 000c 0014 04"];
    let each_light = fourth_of_twelve("40 00 0013 0014", "27000000", "66660000");
    for (firmware, pointing) in
        [("02 00 07", [&*each_light, "40 00 000c 0014 05"]), ("02 00 06", following)]
    {
        usb.order("unplug");
        usb.plug_xvf3800(firmware);
        go_through_the_states(&usb);
        let states = [
            &[XVF3800_VERSION][..],
            &following,
            &pointing,
            &["40 00 000d 0014 ff", "40 00 000f 0014 01"],
            &["40 00 0010 0014 66004000", "40 00 000c 0014 01"],
            &["40 00 0010 0014 1a660000", "40 00 000c 0014 03"],
            &["40 00 0010 0014 1a660000", "40 00 000c 0014 03", XVF3800_DARK],
        ];
        usb.expect(&states.concat());
    }
}
