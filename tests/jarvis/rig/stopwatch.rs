//! Times requests through each interface, for `benches/services`. It judges answers, and no times.

use std::time::{Duration, Instant};

use jarvis::bus::proxy::AssistantProxy;
use serde_json::json;
use tokio::runtime::{Builder, Runtime};

use super::{Card, Rig, Watch};

/// The multiples of the usual data that are timed.
pub const SIZES: [usize; 2] = [1, 10];
const ROUNDS: usize = 7;

pub struct Stopwatch<'a> {
    rig: &'a Rig,
    card: &'a Card<'a>,
    runtime: Runtime,
    bus: AssistantProxy<'static>,
    post: reqwest::RequestBuilder,
}

impl<'a> Stopwatch<'a> {
    /// The service must be running.
    pub fn new(rig: &'a Rig, card: &'a Card, title: &str) -> Self {
        for (key, value) in [("http.port", "0"), ("http.enabled", "true")] {
            rig.ctl(&["config", "set", key, value]).ok();
        }
        let site = || rig.status()["parts"]["http"]["detail"].as_str().map(String::from);
        super::eventually("HTTP is up", || site().is_some_and(|site| site.starts_with("http:")));
        let token = rig.ctl(&["dashboard", "token", "a stopwatch"]).ok();
        let post = reqwest::Client::new().post(site().unwrap() + "/api/chat");
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let address = format!("unix:path={}", rig.path("bus").display());
        let bus = runtime.block_on(zbus::connection::Builder::address(&*address).build()).unwrap();
        let bus = runtime.block_on(AssistantProxy::new(&bus)).unwrap();
        println!("\n{title:52}     first jarvisctl     D-Bus      HTTP     voice");
        Self { rig, card, runtime, bus, post: post.bearer_auth(token.trim()) }
    }

    /// Prints a row of milliseconds for each line, which is a request, or "request; its undoing".
    pub fn time(&self, script: &str) {
        for line in script.lines().map(str::trim) {
            let (text, undoing) = line.split_once("; ").unwrap_or((line, ""));
            let once = |way: &dyn Fn(&str)| {
                let began = Instant::now();
                way(text);
                let took = began.elapsed();
                self.turn(undoing);
                took.as_secs_f64() * 1000.0
            };
            let ways: [&dyn Fn(&str); 3] = [
                &|text| drop(self.rig.ctl(&["ask", text]).ok()),
                &|text| self.turn(text),
                &|text| self.chat(text),
            ];
            let first = once(ways[1]);
            let medians = ways.map(|way| {
                let mut times = [(); ROUNDS].map(|()| once(way));
                times.sort_by(f64::total_cmp);
                format!("{:10.1}", times[ROUNDS / 2])
            });
            let spoken = self.speak(text).inspect(|_| self.turn(undoing));
            let spoken = spoken.map_or("misheard".into(), |took| format!("{took:.0}"));
            println!("{text:52}{first:10.1}{}{spoken:>10}", medians.concat());
        }
    }

    fn turn(&self, text: &str) {
        if !text.is_empty() {
            let (reply, outcome, _) = self.runtime.block_on(self.bus.turn(text)).unwrap();
            assert_eq!(outcome, "done", "{text}: {reply}");
        }
    }

    fn chat(&self, text: &str) {
        let request = self.post.try_clone().unwrap().json(&json!({"text": text}));
        let events = self.runtime.block_on(async { request.send().await?.text().await }).unwrap();
        assert!(events.contains(r#""outcome":"done""#), "{events}");
    }

    /// From the request's end to the reply's first sound, by Jarvis's own clock.
    fn speak(&self, text: &str) -> Option<f64> {
        // After long in perfect silence, Jarvis would be opening the microphone afresh.
        self.card.play(&[0.001; 8000]);
        let watch = Watch::new(self.rig);
        self.runtime.block_on(self.bus.listen()).unwrap();
        self.card.speak(text);
        let is_done = watch.next("reply")["outcome"] == "done";
        let timings = is_done.then(|| watch.next("timings"));
        self.rig.ctl(&["stop"]).ok();
        // For the speaker to fall silent.
        std::thread::sleep(Duration::from_millis(300));
        Some(timings?["milliseconds"].as_object()?.values().filter_map(|one| one.as_f64()).sum())
    }
}
