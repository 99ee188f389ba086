//! The radios, the backlight and power. python-dbusmock and umockdev stand in for the system.

use super::*;

fn mock(rig: &Rig, template: &str, name: &str) -> Process {
    let mut command = rig.command("/usr/bin/python3");
    command.args(["-m", "dbusmock", "--template", template, "--logfile", template]);
    let process = Process::spawn(command.stderr(Stdio::null()));
    eventually("the mock is up", || system(rig, &["status", name]).code == 0);
    process
}

fn system(rig: &Rig, words: &[&str]) -> Ran {
    Ran::of(rig.command("busctl").arg("--system").args(words), b"")
}

fn with_a_system_bus() -> Rig {
    let rig = Rig::without_models();
    std::os::unix::fs::symlink("bus", rig.path("no-system-bus")).unwrap();
    rig
}

#[test]
fn switches_are_read_back_and_wifi_goes_off_only_on_a_yes() {
    const MANAGER: &str = "org.freedesktop.NetworkManager";
    let rig = with_a_system_bus();
    let _mocks = [mock(&rig, "networkmanager", MANAGER), mock(&rig, "bluez5", "org.bluez")];
    system(&rig, &["call", "org.bluez", "/", "org.bluez.Mock", "AddAdapter", "ss", "hci0", "desk"])
        .ok();
    let screen = Screen::start(&rig);
    let wifi = || {
        system(
            &rig,
            &[
                "get-property",
                MANAGER,
                "/org/freedesktop/NetworkManager",
                MANAGER,
                "WirelessEnabled",
            ],
        )
        .ok()
    };
    let bluetooth = || {
        system(
            &rig,
            &["get-property", "org.bluez", "/org/bluez/hci0", "org.bluez.Adapter1", "Powered"],
        )
        .ok()
    };
    play(
        &rig,
        "turn off the wifi -> That needs your confirmation: turn Wi-Fi off. Shall I go ahead?",
    );
    assert_eq!(wifi(), "b true\n");
    play(
        &rig,
        "yes -> Wi-Fi is off.\nis the Wi-Fi on -> Wi-Fi is off.\nturn bluetooth off -> Bluetooth is off.",
    );
    assert_eq!([wifi(), bluetooth()], ["b false\n"; 2]);
    play(&rig, "undo -> Bluetooth is on.\nturn on do not disturb -> Do not disturb is on.");
    let paused = "busctl --user get-property org.freedesktop.Notifications /org/freedesktop/Notifications org.dunstproject.cmd0 paused";
    assert_eq!([bluetooth().trim(), &screen.shell(paused)], ["b true"; 2]);
    play(&rig, "turn on dark mode -> I can't do that here: only GNOME and KDE offer that.");

    play(&rig, "turn on the wifi -> Wi-Fi is on.");
    let set = ["set-property", MANAGER, "/org/freedesktop/NetworkManager", MANAGER];
    system(&rig, &[&set[..], &["WirelessHardwareEnabled", "b", "false"]].concat()).ok();
    play(&rig, "is the Wi-Fi on -> Wi-Fi is off.");
}

#[test]
fn the_backlight_and_power_go_through_logind() {
    const LOGIND: &str = "org.freedesktop.login1";
    let rig = with_a_system_bus();
    let _logind = mock(&rig, "logind", LOGIND);
    let backlight = "bed/sys/class/backlight/panel";
    rig.write(&format!("{backlight}/max_brightness"), "400\n");
    rig.write(&format!("{backlight}/brightness"), "200\n");
    let write =
        "open(f'bed/sys/class/{args[0]}/{args[1]}/brightness', 'w').write(str(int(args[2])))";
    let add = [
        "call",
        LOGIND,
        "/org/freedesktop/login1",
        "org.freedesktop.DBus.Mock",
        "AddObject",
        "ssa{sv}a(ssss)",
    ];
    let session = [
        "/org/freedesktop/login1/session/auto",
        "org.freedesktop.login1.Session",
        "1",
        "LockedHint",
        "b",
        "false",
    ];
    let lock = "self.Set('org.freedesktop.login1.Session', 'LockedHint', True)";
    system(
        &rig,
        &[&add[..], &session, &["2", "SetBrightness", "ssu", "", write, "Lock", "", "", lock]]
            .concat(),
    )
    .ok();
    let mut jarvis = rig.command(JARVIS);
    let _service = rig.start_with(
        jarvis.env("LD_PRELOAD", "libumockdev-preload.so.0").env("UMOCKDEV_DIR", rig.path("bed")),
    );
    let level = || read(&rig, &format!("{backlight}/brightness"));
    play(
        &rig,
        "turn the brightness up by 20 -> The brightness is 70 percent.
        set the brightness -> To what percentage?
        0 -> The brightness is 1 percent.",
    );
    assert_eq!(level(), "4");
    play(&rig, "undo -> The brightness is 70 percent.\nlock the screen -> The screen is locked.");
    assert_eq!(level(), "280");

    play(
        &rig,
        "suspend the computer -> That needs your confirmation: put this computer to sleep. Shall I go ahead?",
    );
    assert!(!read(&rig, "logind").contains(" Suspend"));
    play(&rig, "yes -> Going to sleep.");
    assert!(read(&rig, "logind").contains(" Suspend False"));
}
