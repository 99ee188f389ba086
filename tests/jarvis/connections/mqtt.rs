//! MQTT, with Mosquitto.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::sync::{Arc, Mutex};

use super::servers::{Mosquitto, PASSWORD};
use crate::rig::{JARVIS, Process, Ran, Rig, eventually};

const OWN_TOOL: &str = r#"
[[connections.mqtt.tools]]
name = "sign"
purpose = "Shows words on the sign."
topic = "sign/text"
payload = '{"text": "{value}"}'

[[phrases]]
say = "make the sign say {value:text}"
tool = "mqtt.sign"
"#;

/// Every message on the broker, as "topic payload".
struct Traffic(
    Arc<Mutex<Vec<String>>>,
    #[allow(dead_code, reason = "it ends when dropped")] Process,
);

impl Traffic {
    fn of(broker: &Mosquitto) -> Self {
        let mut process = Process::spawn(
            broker.client("mosquitto_sub").args(["-v", "-t", "#"]).stdout(Stdio::piped()),
        );
        let (lines, seen) = (
            BufReader::new(process.0.stdout.take().unwrap()).lines(),
            Arc::<Mutex<Vec<_>>>::default(),
        );
        let shared = seen.clone();
        std::thread::spawn(move || {
            lines.map_while(Result::ok).for_each(|line| shared.lock().unwrap().push(line))
        });
        Self(seen, process)
    }

    fn count(&self, words: &str) -> usize {
        self.0.lock().unwrap().iter().filter(|line| line.contains(words)).count()
    }

    #[track_caller]
    fn shows(&self, words: &str) {
        eventually(words, || self.count(words) > 0);
    }
}

#[test]
fn state_goes_out_topics_fire_routines_and_own_tools_publish() {
    let (rig, mut broker) = (Rig::new(), Mosquitto::start());
    rig.connect(&["mqtt"], &[&broker.address(), "ada", "wrong", "den"]).fails(1, "refused");
    rig.connect(&["mqtt"], &[&broker.address(), "ada", PASSWORD, "den"]).ok();
    let (service, traffic) = (rig.start(), Traffic::of(&broker));
    traffic.shows("homeassistant/sensor/jarvis_den/state/config {");
    traffic.shows("jarvis/den/state idle");
    rig.ctl(&["mute"]).ok();
    traffic.shows("jarvis/den/muted true");
    rig.ask("take a note that the key is under the mat");
    traffic.shows(r#""command":"note.add""#);
    assert_eq!(traffic.count("under the"), 0);

    rig.amend(|settings| settings + OWN_TOOL);
    rig.play(
        r#"make the sign say a "quoted" word -> That needs your confirmation: mqtt.sign…
        yes -> The broker has taken the message."#,
    );
    traffic.shows(r#"sign/text {"text": "a \"quoted\" word"}"#);

    let publish = |broker: &Mosquitto, arguments: &[&str]| {
        Ran::of(broker.client("mosquitto_pub").args(arguments), b"").ok()
    };
    let add =
        |when, item| rig.ctl(&["routine", "add", when, &format!("add {item} to my shopping list")]);
    publish(&broker, &["-t", "old/news", "-m", "1", "-r"]);
    add("on mqtt old/#", "stale").ok();
    add("on mqtt door/+/bell with payload knock", "wrong").ok();
    add("on mqtt door/+/bell with payload ring", "bell").ok();
    assert_ne!(add("on mqtt a/#/b", "never").code, 0);
    let rings = |broker: &Mosquitto| {
        publish(broker, &["-t", "door/front/bell", "-m", "RING"]);
        rig.ask("what's on my shopping list") == "Your shopping list has 1 thing: bell."
    };
    eventually("only the right routine fires", || rings(&broker));

    drop(traffic);
    broker.restart();
    rig.ask("clear my shopping list");
    eventually("it is back after the broker's restart", || rings(&broker));
    let traffic = Traffic::of(&broker);
    traffic.shows("jarvis/den/availability online");
    drop(service);
    traffic.shows("jarvis/den/availability offline");
}

#[test]
fn tls_works_and_no_topic_or_size_of_message_stops_the_service() {
    let (rig, broker) = (Rig::new(), Mosquitto::start());
    let answers = [&*format!("mqtts://127.0.0.1:{}", broker.tls_port), "ada", PASSWORD, "den"];
    rig.connect(&["mqtt"], &answers).fails(1, "secure connection");
    rig.write(super::CERTIFICATE, &broker.certificate);
    rig.connect(&["mqtt"], &answers).ok();
    let _service = rig.start_with(&mut rig.trusting(JARVIS));
    let publish = |arguments: &[&str], payload: &[u8]| {
        Ran::of(broker.client("mosquitto_pub").arg("-s").args(arguments), payload).ok()
    };
    for (topic, item) in [("門/bell", "bell"), ("$own/news", "news")] {
        let (when, what) = (format!("on mqtt {topic}"), format!("add {item} to my shopping list"));
        rig.ctl(&["routine", "add", &when, &what]).ok();
        eventually(topic, || {
            publish(&["-t", topic], b"1");
            rig.ask("what's on my shopping list").contains(item)
        });
    }

    publish(&["-t", "門/bell", "-r"], &[b'1'; 2 << 20]);
    eventually("the reason is logged", || rig.log().contains("MQTT broker sent"));
}
