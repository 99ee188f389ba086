//! A hub and two rooms on a network of their own.

use std::process::Command;

use super::{await_hub, invite};
use crate::rig::{Card, JARVIS, JARVISCTL, Process, Ran, Rig, Watch, eventually};

/// Three namespaces, 10.77.0.1 to 10.77.0.3, and a fourth with the bridge between them.
struct Network(String);

const SWITCH: usize = 0;

fn ip(arguments: String) -> Ran {
    Ran::of(Command::new("ip").args(arguments.split(' ')), b"")
}

impl Network {
    fn new(name: &str) -> Self {
        let network = Self(format!("jarvis-{name}-{}-", std::process::id()));
        let switch = network.name(SWITCH);
        ip(format!("netns add {switch}")).ok();
        ip(format!("-n {switch} link add name hall up type bridge")).ok();
        for host in 1..=3 {
            let own = network.name(host);
            ip(format!("netns add {own}")).ok();
            ip(format!("-n {switch} link add port{host} type veth peer name eth0 netns {own}"))
                .ok();
            ip(format!("-n {own} address add 10.77.0.{host}/24 dev eth0")).ok();
            ["lo", "eth0"]
                .iter()
                .for_each(|link| drop(ip(format!("-n {own} link set {link} up")).ok()));
            network.plug(host, true);
        }
        network
    }

    fn name(&self, host: usize) -> String {
        format!("{}{host}", self.0)
    }

    /// Unplugged, its link stays up and its packets vanish.
    fn plug(&self, host: usize, is_in: bool) {
        let master = if is_in { "master hall" } else { "nomaster" };
        ip(format!("-n {} link set port{host} up {master}", self.name(SWITCH))).ok();
    }

    fn on(&self, host: usize, rig: &Rig) -> Command {
        let mut command = rig.command("ip");
        command.args(["netns", "exec", &self.name(host)]);
        command
    }

    fn start(&self, host: usize, rig: &Rig) -> Process {
        rig.start_with(self.on(host, rig).arg(JARVIS))
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        (0..=3).for_each(|host| drop(ip(format!("netns delete {}", self.name(host)))));
    }
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn a_room_works_through_a_partition_and_its_outbox_arrives_once_and_in_order() {
    let (network, [hub, kitchen, study]) = (Network::new("rooms"), [(); 3].map(|()| Rig::new()));
    hub.configure("[http]\nenabled = true\nnetwork = '10.77.0.1:7467'");
    let cards = [&kitchen, &study].map(Card::plug_in);
    let (_hub, in_kitchen, _study) =
        (network.start(1, &hub), network.start(2, &kitchen), network.start(3, &study));
    for (host, room, name) in [(2, &kitchen, "kitchen"), (3, &study, "study")] {
        let mut join = network.on(host, room);
        Ran::of(join.args([JARVISCTL, "room", "join", name]).args(invite(&hub)), b"").ok();
        await_hub(room, true);
    }
    let watch = Watch::new(&study);
    let said = cards[1].overhear(|| {
        assert_eq!(kitchen.ask("tell everyone dinner is ready"), "Sent to kitchen and study.");
        watch.await_state("idle");
    });
    assert!(said.contains("is ready"), "{said}");
    kitchen.ask("note alpha");

    network.plug(2, false);
    assert_eq!(kitchen.ask("note bravo"), "Noted: Bravo.", "before it knows that the hub is away");
    assert_eq!(
        study.ask("tell everyone it is late"),
        "Sent to study. It may not have reached kitchen."
    );
    await_hub(&kitchen, false);
    kitchen.ask("note charlie");
    kitchen.ask("remember that my cat is Tom");
    kitchen.ask("set a timer for one second");
    kitchen.await_status("/state", "ringing");
    assert!(hub.status()["state"] == "idle" && study.status()["state"] != "ringing");
    assert_eq!(study.ask("read my notes"), "Today: Alpha.");
    drop(in_kitchen);
    let _kitchen = network.start(2, &kitchen);
    kitchen.ask("note delta");

    network.plug(2, true);
    let notes = "Today: Delta. Today: Charlie. Today: Bravo. Today: Alpha.";
    eventually("the outbox arrives", || hub.ask("read all my notes") == notes);
    assert!(study.ask("what do you know about me").contains("Tom"));
    await_hub(&kitchen, true);
    assert_eq!(kitchen.ask("read all my notes"), notes);
    let history = hub.ctl(&["memory", "export"]).ok();
    let places =
        ["note alpha", "note bravo", "note charlie", "one second", "note delta"].map(|words| {
            assert_eq!(history.matches(words).count(), 1, "{words}");
            history.find(words)
        });
    assert!(places.is_sorted(), "{history}");
}

#[test]
#[ignore = "tests/system/engines runs it"]
fn the_wyoming_server_is_found_by_mdns_and_admits_only_its_peers() {
    let (network, rig) = (Network::new("mdns"), Rig::new());
    rig.configure("[wyoming]\nenabled = true\naddress = '0.0.0.0:10800'\npeers = ['10.77.0.2']");
    let _service = network.start(1, &rig);
    let browse =
        |host| Ran::of(network.on(host, &rig).args(crate::engines::script("browse.py")), b"").ok();
    assert_eq!([browse(2), browse(3)], ["10.77.0.1:10800 True\n", "10.77.0.1:10800 False\n"]);
}
