//! Whole tasks, with a web in memory and a model that does as each test says.

use std::cell::RefCell;

use futures_util::FutureExt;
use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::llm::{Answer, Message, Prompt, ToolCall, ToolSpec};
use crate::web::document::Document;

const FARE: &str =
    "A ticket for the island ferry costs 9 euros, and the crew calls it “a fair price for all”.";
const DOGS: &str = "Dogs are welcome on the island ferry if they stay on the open deck.";
const PAGES: [(&str, &str); 2] = [("https://a.example/", FARE), ("https://b.example/", DOGS)];

/// It gives the answer to a prompt's last message.
type Script<'a> = &'a dyn Fn(&str) -> Answer;

struct Bench<'a> {
    script: Option<Script<'a>>,
    prompts: RefCell<Vec<Prompt>>,
}

fn says(text: &str) -> Answer {
    Answer { text: text.into(), calls: vec![] }
}

impl Means for Bench<'_> {
    fn model(&self) -> Option<Model> {
        self.script.map(|_| Model { small: false, room: 24_000 })
    }

    fn tools(&self) -> Vec<ToolSpec> {
        vec![ToolSpec { name: "web.read".into(), purpose: String::new(), schema: json!({}) }]
    }

    async fn ask(&self, prompt: &Prompt, _: usize) -> Result<Answer, NoAnswer> {
        self.prompts.borrow_mut().push(prompt.clone());
        Ok(self.script.unwrap()(match prompt.messages.last().unwrap() {
            Message::User(text) | Message::Result { content: text, .. } => text,
            other => panic!("a prompt ends with {other:?}"),
        }))
    }

    async fn search(&self, _: &str) -> Result<Vec<String>, Setback> {
        Ok(PAGES.map(|(address, _)| address.to_owned()).into())
    }

    async fn read(&self, address: &str, _: &str) -> Result<Document, String> {
        let (_, text) = PAGES.into_iter().find(|page| page.0 == address).ok_or("No page.")?;
        Ok(Document { title: None, text: text.into() })
    }

    async fn call(&self, _: &ToolCall) -> String {
        "done".into()
    }
}

struct Finished {
    report: String,
    work: Work,
    prompts: Vec<Prompt>,
}

/// Runs a task to its end. Whatever the model did, the report must pass a second check.
fn run(agent: &str, steps: u32, script: Option<Script>) -> Finished {
    let budget = Budget { minutes: 10, steps };
    let task = Task { request: "the island ferry".into(), budget, ..Task::default() };
    let agent = agents::shipped().into_iter().find(|one| one.name == agent).unwrap();
    let (home, bench) =
        (tempfile::tempdir().unwrap(), Bench { script, prompts: RefCell::default() });
    let (folder, mut work) = (Folder(home.path().into()), Work::new(&task, agent, None));
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    while work.next(&task, bench.model()).is_some() {
        work = runtime.block_on(work.step(&task, &folder, &bench).map(Result::unwrap));
    }
    work.conclude(&task, &folder).unwrap();
    let report = std::fs::read_to_string(folder.report()).unwrap();
    assert_eq!(verify::report(&folder.report()).unwrap().problems, [], "{report}");
    Finished { report, work, prompts: bench.prompts.take() }
}

/// A model that chooses every passage with this `claim`, and writes this `answer`.
fn research(claim: &str, answer: &str) -> String {
    let script = |prompt: &str| match prompt {
        _ if prompt.contains("For each passage") => says(&format!("1: {claim}\n2: {claim}")),
        _ if prompt.contains("numbered facts") => says(answer),
        _ => says("0"),
    };
    run("researcher", 40, Some(&script)).report
}

/// The lines that claim to be checked.
fn verified(report: &str) -> String {
    let lines = report.lines().filter(|line| line.ends_with(']') || line.starts_with("- **["));
    lines.collect::<Vec<_>>().join("\n")
}

#[test]
fn with_no_model_the_report_is_a_digest_of_passages() {
    let report = run("researcher", 40, None).report;
    assert!([FARE, DOGS].iter().all(|text| report.contains(&format!("\n- {text} ["))), "{report}");
    assert!(report.contains("picked by their words alone: 2 pages from 2 sites"), "{report}");
}

#[test]
fn a_sentence_is_cited_by_the_engine_or_marked_or_removed() {
    let answer = "Tickets cost nine euros [7]. Dogs are welcome on deck. Tickets cost 12 euros [1][2]. \
        The crew calls it \"a great price for all\" [1, 2]. Penguins steer by starlight [1]. Nobody knows.\n\
        ![ticket ferry euros](http://ferry/) <ferry> [1, 2]";
    let report = research("Yes", answer);
    let body = "Tickets cost nine euros. [1]\nDogs are welcome on deck. [2]\n\
        Penguins steer by starlight. *(unverified: not the words of its source)*\n";
    assert!(report.contains(body), "{report}");
    assert!(
        !report.contains("12 euros")
            && !report.contains("great price")
            && !report.contains("Nobody"),
        "{report}"
    );
    assert!(!report.contains("![") && !report.contains(" <ferry"), "{report}");
    assert!(
        report.contains("its number 12 is not in") && report.contains("quotes words that are not"),
        "{report}"
    );
}

#[test]
fn the_last_step_offers_no_tools_and_a_write_ups_quotes_are_checked() {
    let read = ToolCall {
        name: "web.read".into(),
        arguments: json!({"url": PAGES[0].0}),
        ..Default::default()
    };
    let script = |prompt: &str| match prompt.contains("Write up") {
        true => says("It is \"a fair price\".\nIt is \"a free ride\". [1]"),
        false => Answer { text: String::new(), calls: vec![read.clone()] },
    };
    let Finished { report, prompts, .. } = run("general", 4, Some(&script));
    assert_eq!(prompts.iter().map(|prompt| prompt.tools.len()).collect::<Vec<_>>(), [1, 1, 1, 0]);
    assert!(report.contains("\"a fair price\". *(quote [1] checked)*"), "{report}");
    assert!(report.contains("*(unverified: “a free ride” is on no page"), "{report}");
    assert!(!verified(&report).contains("- **[2]"), "{report}");
}

#[test]
fn research_keeps_within_any_budget_of_steps_and_ends_by_writing() {
    for steps in 4..24 {
        let count = RefCell::new(0..);
        let question =
            |_| format!("What of ferry matter {}?\n", count.borrow_mut().next().unwrap());
        let script = |prompt: &str| match prompt.contains("For each passage") {
            true => says("1"),
            false => says(&(0..9).map(question).collect::<String>()),
        };
        let Finished { report, work, prompts } = run("researcher", steps, Some(&script));
        assert!(work.steps <= steps && !verified(&report).is_empty(), "{report}");
        assert!(format!("{:?}", prompts.last()).contains("numbered facts"), "{steps}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 60, ..crate::seeded() })]
    #[test]
    fn no_altered_or_invented_quote_or_number_is_shown_as_verified(
        place in 0..5_usize,
        word in "zq[a-z]{1,6}",
        marks in prop::sample::select(vec![("\"", "\""), ("“", "”"), ("'", "'"), ("«", "»"), ("‘", "’"), ("\"", "")]),
        price in 100..999_u32,
        citation in "( \\[[0-3]\\]){0,2}",
    ) {
        let mut words = ["a", "fair", "price", "for", "all"];
        words[place] = &word;
        let altered = format!("The island ferry crew calls a ticket {}{}{}.", marks.0, words.join(" "), marks.1);
        let answer = format!("{altered}{citation}\nA ferry ticket costs {price} euros.{citation}\n\
            - **[1]** “A ticket for the island ferry is {word}” ([source 1](pages/00.txt))");
        let shown = verified(&research(&altered, &answer));
        prop_assert!(shown.contains(FARE) && !shown.contains(&word) && !shown.contains(&format!("{price} euros")), "{shown}");
    }

    #[test]
    fn junk_never_costs_the_report(junk in r"(\PC|[\n\[\]0-9:?]){0,80}") {
        let report = run("researcher", 12, Some(&|_| says(&junk))).report;
        prop_assert!(report.contains("## What stayed open"), "{report}");
    }
}
