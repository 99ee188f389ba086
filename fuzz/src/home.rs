//! Requests, from their words to their replies, in a home that is only in memory.

use std::sync::{Arc, LazyLock};

use chrono::{Local, TimeZone};
use jarvis::commands::{self, Command, Interpreter};
use jarvis::embedding::Embedder;
use jarvis::memory::{Filter, facts};
use jarvis::store::Store;
use jarvis::tools::{self, Call, Context, Gate, Outcome, Status, World};
use serde_json::json;

use crate::wait;

/// The tools that touch nothing but the database. No other is run.
const HARMLESS: [&str; 11] = [
    "alarm.",
    "assistant.undo",
    "calculate.",
    "chance.",
    "clock.date",
    "list.",
    "memory.",
    "note.",
    "reminder.",
    "routine.",
    "timer.",
];
const MOST_REQUESTS: usize = 3;

static GATE: LazyLock<Gate> = LazyLock::new(tools::built_in);
static INTERPRETER: LazyLock<Interpreter> = LazyLock::new(|| {
    let models = std::env::var_os("JARVIS_MODELS").expect("JARVIS_MODELS must be set");
    let embedder = Some(Embedder::load(models.as_ref()).unwrap().into());
    Interpreter { embedder, ..Default::default() }
});

pub fn new_home() -> Context {
    let (world, _) = wait(World::load(Store::in_memory().unwrap(), None)).unwrap();
    Context::new(Local.with_ymd_and_hms(2027, 1, 4, 12, 0, 0).unwrap(), Arc::default(), world)
}

pub fn run(call: &Call, home: &Context) -> Outcome {
    let outcome = wait(GATE.run(call, home));
    assert!(!outcome.reply.is_empty(), "{call:?} has no reply");
    outcome
}

/// Each line is a request. One that fails changes nothing.
pub fn requests(text: &str) {
    let home = LazyLock::new(new_home);
    let state = || (home.world.timers.all(), home.world.routines.all());
    let mut last: Option<(Call, Outcome)> = None;
    for request in text.lines().take(MOST_REQUESTS) {
        let reading = INTERPRETER.read(request);
        let in_context = last.take().and_then(|(call, outcome)| match outcome.status {
            Status::Ask(detail) => Some(vec![commands::complete(call, detail, &reading)?]),
            _ => commands::follow_up(&call.tool, &outcome.subject, &reading),
        });
        let alone = reading.commands.into_iter().filter_map(Command::into_call);
        for call in in_context.unwrap_or_else(|| alone.collect()) {
            if HARMLESS.iter().any(|start| call.tool.starts_with(start)) {
                let (before, outcome) = (state(), run(&call, &home));
                assert!(outcome.status == Status::Done || state() == before, "{call:?}");
                last = Some((call, outcome));
            }
        }
    }
}

/// Any text as a sum. Then its bytes choose a sum whose answer is known.
pub fn sums(text: &str) {
    static HOME: LazyLock<Context> = LazyLock::new(new_home);
    let answer = |sum: &str| run(&Call::new("calculate.sum", json!({"sum": sum})), &HOME).reply;
    let reply = answer(text);
    assert!(!reply.contains("NaN") && !reply.contains("inf"), "{reply}");

    let (sum, value) = terms(&mut text.bytes().take(16), 2);
    assert_eq!(answer(&sum), answer(&value.to_string()), "{sum}");
}

/// Products that are added and subtracted, as they are written and as they come out.
fn terms(choices: &mut impl Iterator<Item = u8>, depth: u8) -> (String, i64) {
    let (mut text, mut total, mut product) = (String::new(), 0, 1);
    loop {
        let (factor, value) = match choices.next().unwrap_or(1) {
            choice if choice % 8 == 0 && depth > 0 => {
                let (inside, value) = terms(choices, depth - 1);
                (format!("({inside})"), value)
            }
            choice => ((choice % 20).to_string(), i64::from(choice % 20)),
        };
        product *= value;
        let (sign, next) = match choices.next().map(|choice| choice % 7) {
            Some(0 | 1) => (" * ", None),
            Some(2 | 3) => (" + ", Some(1)),
            Some(4 | 5) => (" - ", Some(-1)),
            _ => return (text + &factor, total + product),
        };
        text = text + &factor + sign;
        if let Some(next) = next {
            (total, product) = (total + product, next);
        }
    }
}

/// Each line is a fact, a question and a search. Forgetting each fact leaves none.
pub fn memory(text: &str) {
    let home = new_home();
    let memory = &home.world.memory;
    for line in text.lines().take(MOST_REQUESTS) {
        run(&Call::new("memory.remember", json!({"text": line})), &home);
        facts::is_grounded(line, &facts::statements(text));
        run(&Call::new("memory.recall", json!({"about": line})), &home);
        wait(memory.search(line, Filter::new(5, home.now))).unwrap();
    }
    let ids: Vec<_> = memory.current().iter().map(|fact| fact.item.id).collect();
    run(&Call::new("memory.forget", json!({"ids": ids})), &home);
    assert!(memory.current().is_empty(), "{:?}", memory.current());
}
