//! `kill -9` at seeded random moments, while tasks of both kinds run.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use regex::Regex;

use super::*;
use crate::rig::{Model, calls};

const GENERAL_STEPS: usize = 8;
/// More than the workers, so that those are always busy.
const KEPT_OPEN: usize = 4;

/// For each task, what each of its steps asked of the model or the search server, in order.
#[derive(Clone, Default)]
struct Asked(Arc<Mutex<BTreeMap<String, Vec<String>>>>);

impl Asked {
    fn add(&self, request: &str) {
        let [job, mark] =
            ["job[0-9]+", "outside [0-9a-f]+"].map(|pattern| Regex::new(pattern).unwrap());
        let job = job.find(request).unwrap().as_str().into();
        self.0.lock().unwrap().entry(job).or_default().push(mark.replace_all(request, "").into());
    }

    fn of(&self, task: &Value) -> Vec<String> {
        let job = task["request"].as_str().unwrap().rsplit(' ').next().unwrap();
        self.0.lock().unwrap().get(job).cloned().unwrap_or_default()
    }
}

fn answer(request: &Value) -> Value {
    let (prompt, turns) =
        (last_message(request), request["messages"].as_array().unwrap().len() / 2);
    match request["tools"].is_array() {
        true if turns < GENERAL_STEPS => {
            calls(&[("calculate_sum", json!({"sum": format!("{turns} + 1")}))])
        }
        true => says("That is all."),
        false if prompt.contains("different questions") => says(&format!(
            "Are dogs welcome on the ferry {}?",
            prompt.trim_end_matches(['"', '.']).rsplit(' ').next().unwrap()
        )),
        false => researcher(request),
    }
}

fn survive(kills: usize) {
    let (rig, model, asked) = (Rig::without_models(), Model::start(), Asked::default());
    let (of_model, of_search) = (asked.clone(), asked.clone());
    model.follows(move |request, _| {
        of_model.add(&request["messages"].to_string());
        Some(answer(request))
    });
    let server = Server::raw(move |path, client| match path {
        "/fare" => Server::send(client, "200 OK", FARE.as_bytes()),
        "/dogs" => Server::send(client, "200 OK", DOGS.as_bytes()),
        _ => {
            of_search.add(path);
            results(&["/fare", "/dogs"], client)
        }
    });
    rig.configure(&(web(&server) + &model.settings()));
    let is_open = |task: &&Value| !["done", "failed"].contains(&task["state"].as_str().unwrap());
    // How each task was when it was first seen to have ended.
    let mut ended = BTreeMap::new();
    let mut list = || {
        let tasks = rig.ctl(&["task", "--json"]).json();
        for task in &tasks {
            let written = task["report"]
                .as_str()
                .map(|path| std::fs::metadata(path).unwrap().modified().unwrap());
            let now = (task.clone(), written, asked.of(task));
            let id = task["id"].as_u64().unwrap();
            assert!(ended.get(&id).is_none_or(|then| *then == now), "{task} ended twice");
            if !is_open(&task) {
                ended.insert(id, now);
            }
        }
        tasks.iter().filter(is_open).count()
    };
    let (mut random, mut started) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..kills {
        let service = rig.start();
        for _ in list()..KEPT_OPEN {
            started += 1;
            let agent = ["general", "researcher"][started % 2];
            rig.ctl(&["task", "start", "--agent", agent, &format!("ferry tickets job{started}")])
                .ok();
        }
        std::thread::sleep(Duration::from_micros(random.u64(..60_000)));
        drop(service);
    }
    let _service = rig.start();
    eventually("every task has ended", || list() == 0);

    let (log, mut repeated, mut failed) = (rig.log(), 0, 0);
    assert_eq!(ended.len(), started);
    for (id, (task, _, mut steps)) in ended {
        let tries = steps.len();
        steps.dedup();
        repeated += tries - steps.len();
        // A task that went back further than the step it was in would ask something older again.
        assert_eq!(
            HashSet::<&String>::from_iter(&steps).len(),
            steps.len(),
            "{task} lost more than a step"
        );
        assert!(log.matches(&format!("task {id} is ")).count() <= 1, "{task} was announced twice");
        if task["state"] == "failed" {
            assert!(task["activity"].as_str().unwrap().contains("three times"), "{task}");
            failed += 1;
        } else {
            assert_eq!(task["steps"], steps.len(), "{task}");
            rig.ctl(&["task", "verify", task["report"].as_str().unwrap()]).ok();
        }
    }
    eprintln!(
        "{kills} kills: {started} tasks, {repeated} steps asked again, {failed} tasks given up"
    );
}

#[test]
fn a_few_kills_lose_at_most_a_step_each_and_finish_nothing_twice() {
    survive(5);
}

#[test]
#[ignore = "it takes a minute; docs/tasks.md has the command"]
fn two_hundred_kills() {
    survive(200);
}
