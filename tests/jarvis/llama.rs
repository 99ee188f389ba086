//! A real llama-server with a 1.7B model. It takes minutes, so only `tests/system/model` runs it.

use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::rig::{Card, Process, Ran, Rig, Watch, eventually};
use crate::tasks::{library, report};

const SLOW_MODEL: Duration = Duration::from_secs(300);

struct Llama<'a> {
    rig: &'a Rig,
    address: std::net::SocketAddr,
    _server: Process,
}

impl<'a> Llama<'a> {
    fn start(rig: &'a Rig) -> Self {
        let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let [program, model] =
            ["LLAMA_SERVER", "LLAMA_MODEL"].map(|name| std::env::var(name).unwrap());
        let options =
            format!("--port {} --ctx-size 8192 --parallel 1 --temp 0 --metrics", address.port());
        let mut server = rig.command(program);
        server.args(["--model", &model]).args(options.split(' ')).stderr(Stdio::null());
        let llama = Self { rig, address, _server: Process::spawn(&mut server) };
        eventually("the model has loaded", || llama.get("health").code == 0);
        llama
    }

    fn settings(&self) -> String {
        format!("[[models]]\nurl = 'http://{}/v1'\nname = 'smollm2'\n", self.address)
    }

    fn get(&self, path: &str) -> Ran {
        let url = format!("http://{}/{path}", self.address);
        Ran::of(self.rig.command("curl").args(["--fail", &url]), b"")
    }

    fn metric(&self, name: &str) -> f64 {
        let (all, start) = (self.get("metrics").ok(), format!("llamacpp:{name} "));
        all.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
    }
}

#[test]
#[ignore = "run it with tests/system/model"]
fn a_small_local_model_writes_a_report_that_passes_its_check() {
    let rig = Rig::new();
    let (llama, (_library, web)) = (Llama::start(&rig), library());
    rig.configure(&(web + &llama.settings()));
    let _service = rig.start();
    eprintln!("{}", rig.ctl(&["task", "start", "--follow", "what the island ferry costs"]).ok());
    let report = report(&rig, 1);
    eprintln!("{report}");
    assert!(report.contains("9 euros"));
    rig.ctl(&["task", "verify"]).ok();
}

#[test]
#[ignore = "run it with tests/system/model"]
fn a_small_local_model_converses_from_its_cache_and_uses_a_tool() {
    let rig = Rig::new();
    let llama = Llama::start(&rig);
    let metric = |name| llama.metric(name);
    rig.configure(&llama.settings());
    let (card, _service) = (Card::plug_in(&rig), rig.start());
    let watch = Watch::new(&rig);
    let converse = |request| {
        card.speak(request);
        let began = Instant::now();
        let reply = watch.next_within("reply", SLOW_MODEL)["text"].as_str().unwrap().to_owned();
        eprintln!("{request}\n  {reply} ({:.0?})", began.elapsed());
        eventually("it has finished speaking", || rig.status()["state"] == "idle");
        reply
    };

    let said = card.overhear(|| drop(converse("Hey Jarvis, what is the capital of France?")));
    assert!(said.contains("paris"), "{said}");

    let [read, written] = ["prompt_tokens_total", "tokens_predicted_total"].map(metric);
    let reply = converse("Hey Jarvis, which river runs through that city?");
    assert!(reply.contains("Seine"), "{reply}");
    // This was the longest context so far, so its prompt is that less the answer.
    let prompt = metric("n_tokens_max") - (metric("tokens_predicted_total") - written);
    let cached = 1.0 - (metric("prompt_tokens_total") - read) / prompt;
    eprintln!("{:.0}% of the follow-up's {prompt} tokens came from the cache", 100.0 * cached);
    assert!(cached >= 0.8);

    let request = "Hey Jarvis, I would like a note kept saying that the boiler was serviced.";
    assert_eq!(rig.ctl(&["explain", request.split_once(", ").unwrap().1]).ok(), "not a command\n");
    converse(request);
    assert!(rig.ask("read my notes").contains("oiler"), "{}", rig.ctl(&["log"]).out);
}
