//! Chooses the tools, the skill and the agent that bear on a request, by meaning and within a budget.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::recollection::RECALL;
use crate::embedding::{Embedder, cosine};
use crate::language::fold;
use crate::llm::ToolSpec;
use crate::tools::{Description, brief};

/// The cosine from which a tool is worth a small model's attention, and a skill any model's.
const RELEVANT: f32 = 0.2;
const SKILL_RELEVANT: f32 = 0.4;
/// How far behind the best tool another may be and still be added for a small model.
const CLOSE_BEHIND: f32 = 0.08;
/// A question can need these whatever it is about, and one is of little use without the other.
const WEB: [&str; 2] = ["web.search", "web.read"];

/// How much may be offered.
#[derive(Clone, Copy)]
pub struct Budget {
    /// Whether the model is best given only what is plainly relevant.
    pub small: bool,
    pub tools: usize,
    pub bytes: usize,
}

/// Remembers the embedding of each description.
#[derive(Default)]
pub struct Selector(Mutex<HashMap<String, Arc<[f32]>>>);

/// How well some texts fit one request.
pub struct Fit<'a> {
    selector: &'a Selector,
    embedder: Option<&'a Embedder>,
    request: &'a str,
    meaning: Vec<f32>,
}

impl Selector {
    /// This runs a model, and so does each use of the result.
    pub fn fit<'a>(&'a self, request: &'a str, embedder: Option<&'a Embedder>) -> Fit<'a> {
        let meaning =
            embedder.and_then(|embedder| embedder.embed(request).ok()).unwrap_or_default();
        Fit { selector: self, embedder, request, meaning }
    }
}

impl Fit<'_> {
    /// Those in `kept` stay first and in order while there is room, so that a server's cache holds.
    pub fn tools(&self, all: Vec<Description>, kept: &[String], budget: Budget) -> Vec<ToolSpec> {
        let mut ranked: Vec<(f32, ToolSpec)> = all
            .into_iter()
            .map(|tool| (self.score_tool(&tool.name, &tool.purpose), brief(tool)))
            .collect();
        ranked.sort_by(|one, other| other.0.total_cmp(&one.0));
        let bar = RELEVANT.max(ranked.first().map_or(0.0, |(best, _)| best - CLOSE_BEHIND));
        let relevant: Vec<&str> =
            ranked.iter().filter(|(score, _)| *score >= bar).map(|(_, tool)| &*tool.name).collect();
        let has_an_address = ["://", "www."].iter().any(|mark| self.request.contains(mark));
        let recall = (!budget.small).then_some(RECALL);
        let web =
            (!budget.small || has_an_address || relevant.iter().any(|name| WEB.contains(name)))
                .then_some(WEB);
        let spare = ranked.iter().filter(|_| !budget.small).map(|(_, tool)| &*tool.name);
        let (first, rest) = relevant.split_at(relevant.len().min(budget.tools / 2));
        let wishes = first
            .iter()
            .copied()
            .chain(web.into_iter().flatten())
            .chain(recall)
            .chain(rest.iter().copied());
        let (mut chosen, mut bytes) = (Vec::<&ToolSpec>::new(), 0);
        for name in wishes.chain(kept.iter().map(String::as_str)).chain(spare) {
            let Some((_, tool)) = ranked.iter().find(|(_, tool)| tool.name == name) else {
                continue;
            };
            if chosen.len() < budget.tools
                && bytes + size(tool) <= budget.bytes
                && !chosen.contains(&tool)
            {
                bytes += size(tool);
                chosen.push(tool);
            }
        }
        chosen.sort_by_key(|tool| {
            kept.iter().position(|name| *name == tool.name).unwrap_or(usize::MAX)
        });
        chosen.into_iter().cloned().collect()
    }

    /// The one of `tools` that fits the request best, if any fits.
    pub fn best<'t>(&self, tools: &'t [ToolSpec]) -> Option<&'t ToolSpec> {
        let scored = tools.iter().map(|tool| (self.score_tool(&tool.name, &tool.purpose), tool));
        scored
            .filter(|(score, _)| *score >= RELEVANT)
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, tool)| tool)
    }

    /// The skill or agent that the request names, or else the one that fits it best, if any fits.
    /// `about` gives the name and the description of each.
    pub fn one_of<'s, T>(&self, all: &'s [T], about: fn(&T) -> (&str, &str)) -> Option<&'s T> {
        let score = |one: &'s T| {
            let (name, description) = about(one);
            let named = format!(" {} ", fold(self.request)).contains(&format!(" {} ", fold(name)));
            (if named { 1.0 } else { self.score(description) }, one)
        };
        let best = all.iter().map(score).max_by(|one, other| one.0.total_cmp(&other.0));
        best.filter(|(score, _)| *score >= SKILL_RELEVANT).map(|(_, one)| one)
    }

    fn score_tool(&self, name: &str, purpose: &str) -> f32 {
        self.score(&format!("{name}: {purpose}"))
    }

    /// With no embedder, nothing is plainly relevant.
    fn score(&self, text: &str) -> f32 {
        let mut known = self.selector.0.lock().expect("nothing panics with it");
        if !known.contains_key(text) {
            let Some(meaning) = self.embedder.and_then(|embedder| embedder.embed(text).ok()) else {
                return 0.0;
            };
            known.insert(text.into(), meaning.into());
        }
        cosine(&known[text], &self.meaning)
    }
}

pub fn size(tool: &ToolSpec) -> usize {
    tool.name.len() + tool.purpose.len() + tool.schema.to_string().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_model_gets_a_few_relevant_tools_and_keeps_them() {
        let (embedder, selector) =
            (Embedder::load(&crate::test_models()).unwrap(), Selector::default());
        let choose = |request, kept: &[String], small| {
            let budget = Budget { small, tools: if small { 6 } else { 24 }, bytes: 20_000 };
            let tools = selector.fit(request, Some(&embedder)).tools(
                crate::tools::built_in().describe(),
                kept,
                budget,
            );
            tools.into_iter().map(|tool| tool.name).collect::<Vec<_>>()
        };
        assert_eq!(choose("Who wrote Hamlet?", &[], true), [""; 0]);
        let first = choose("Search online for reviews of heat pumps", &[], true);
        assert!(
            first.len() <= 4 && WEB.iter().all(|name| first.contains(&name.to_string())),
            "{first:?}"
        );
        assert_eq!(choose("Why is that?", &first, true), first);
        let second = choose("Is it raining out there?", &first, true);
        assert!(
            second.starts_with(&first) && second.contains(&"weather.forecast".into()),
            "{second:?}"
        );
        let large = choose("Who wrote Hamlet?", &[], false);
        assert!(large.len() == 24 && large.contains(&"web.search".into()));
    }
}
