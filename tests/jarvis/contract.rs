//! What the service promises to the bus and to systemd.

use std::os::unix::net::UnixDatagram;

use crate::rig::{JARVIS, Ran, Rig};

const OBJECT: [&str; 5] =
    ["--session", "--dest", "org.jarvis.Assistant", "--object-path", "/org/jarvis/Assistant"];

/// Each member of our interface, with its arguments, types and annotations.
fn members(xml: &str, name: &str) -> Vec<String> {
    let node = zbus_xml::Node::from_reader(xml.as_bytes()).unwrap();
    let interface = node.interfaces().iter().find(|interface| interface.name() == name).unwrap();
    let methods = interface.methods().map(|member| format!("{member:?}"));
    let signals = interface.signals().map(|member| format!("{member:?}"));
    let mut members: Vec<String> = interface
        .properties()
        .map(|member| format!("{member:?}"))
        .chain(methods)
        .chain(signals)
        .collect();
    members.sort();
    members
}

fn call(rig: &Rig, method: &str, arguments: &[&str]) -> Ran {
    Ran::of(
        rig.command("gdbus").arg("call").args(OBJECT).args(["--method", method]).args(arguments),
        b"",
    )
}

#[test]
fn the_running_service_matches_the_xml() {
    let rig = Rig::new();
    let _service = rig.start();
    let routine = "/org/jarvis/Assistant/routines/1";
    rig.ctl(&["task", "start", "--agent", "general", "wait for a model"]).ok();
    let task = "/org/jarvis/Assistant/tasks/1";
    for (path, name, xml) in [
        (OBJECT[4], "org.jarvis.Tasks1", include_str!("../../dbus/org.jarvis.Tasks1.xml")),
        (OBJECT[4], "org.jarvis.Memory1", include_str!("../../dbus/org.jarvis.Memory1.xml")),
        (OBJECT[4], "org.jarvis.Http1", include_str!("../../dbus/org.jarvis.Http1.xml")),
        (task, "org.jarvis.Task1", include_str!("../../dbus/org.jarvis.Task1.xml")),
        (OBJECT[4], "org.jarvis.Assistant1", include_str!("../../dbus/org.jarvis.Assistant1.xml")),
        (routine, "org.jarvis.Routine1", include_str!("../../dbus/org.jarvis.Routine1.xml")),
    ] {
        let mut introspect = rig.command("gdbus");
        let served =
            Ran::of(introspect.args(["introspect", "--xml"]).args(&OBJECT[..4]).arg(path), b"")
                .ok();
        assert_eq!(members(&served, name), members(xml, name));
    }
    assert!(
        call(&rig, "org.freedesktop.DBus.ObjectManager.GetManagedObjects", &[])
            .ok()
            .contains(routine)
    );
}

#[test]
fn any_client_can_ask_and_bad_text_gets_a_named_error() {
    let rig = Rig::new();
    let _service = rig.start();
    let ask = |text: &str| call(&rig, "org.jarvis.Assistant1.Ask", &[text]);
    ask(" ").fails(1, "org.jarvis.Error.Invalid: the text is empty");
    ask(&"x".repeat(100_000))
        .fails(1, "org.jarvis.Error.Invalid: the text is longer than the limit");
    assert_eq!(
        ask("set a timer for ninety seconds").ok(),
        "('Timer set for 1 minute and 30 seconds.',)\n"
    );
}

#[test]
fn a_second_instance_is_refused_and_the_first_carries_on() {
    let (rig, other) = (Rig::new(), Rig::new());
    let _service = rig.start();
    rig.ask("set a timer for an hour");
    Ran::of(&mut rig.command(JARVIS), b"").fails(1, "Jarvis is already running");
    Ran::of(other.command(JARVIS).env("XDG_DATA_HOME", rig.path(".local/share")), b"")
        .fails(1, "is Jarvis already running?");
    assert_eq!(rig.ask("cancel the timer"), "1 hour timer cancelled.");
}

#[test]
fn it_fails_when_the_bus_goes_so_that_it_is_restarted() {
    let mut rig = Rig::new();
    let mut service = rig.start();
    rig.bus.0.kill().unwrap();
    assert_eq!(service.exit_code(), Some(1));
    assert!(rig.log().contains("the session bus has gone"));
}

#[test]
fn systemd_hears_of_readiness_progress_and_stopping() {
    let rig = Rig::new();
    let socket = UnixDatagram::bind(rig.path("notify")).unwrap();
    socket.set_read_timeout(Some(std::time::Duration::from_secs(40))).unwrap();
    let mut shell = rig.command("sh");
    shell
        .args(["-c", "WATCHDOG_PID=$$ exec \"$0\"", JARVIS])
        .env("NOTIFY_SOCKET", rig.path("notify"))
        .env("WATCHDOG_USEC", "3000000");
    let service = rig.start_with(&mut shell);
    let mut messages = std::iter::repeat_with(|| {
        let mut bytes = [0; 1024];
        let length = socket.recv(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes[..length]).into_owned()
    });
    assert!(
        messages
            .next()
            .unwrap()
            .starts_with("READY=1\nSTATUS=microphone: \"default\": no such sound device")
    );
    assert!(messages.by_ref().take(2).all(|message| message.trim() == "WATCHDOG=1"));
    assert_eq!(service.terminate(), Some(0));
    assert!(messages.any(|message| message.trim() == "STOPPING=1"));
}
