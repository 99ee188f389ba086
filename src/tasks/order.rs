//! What a task is started with, and the one line that a routine keeps it as.

use std::fmt;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::Budget;
use super::agents::{Agent, MONITOR, RESEARCHER};
use crate::say;

static LINE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)^([a-z0-9-]+)(?: ([0-9]{1,9}) min)?(?: ([0-9]{1,9}) steps)?: (.*)$")
        .expect("the pattern is valid")
});

/// A request for a task. Its fields are arguments of `task.start`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Order {
    /// What to do.
    pub text: String,
    /// Who is to do it, if not the researcher.
    pub agent: Option<String>,
    /// For how long, if not for the agent's usual time.
    pub seconds: Option<u64>,
    /// In how many steps, likewise.
    pub steps: Option<u32>,
}

impl Order {
    /// Reads `[AGENT [N min] [N steps]: ]TEXT`.
    pub fn parse(line: &str) -> Self {
        let Some(found) = LINE.captures(line) else {
            return Self { text: line.into(), ..Self::default() };
        };
        let number = |group| found.get(group).and_then(|digits| digits.as_str().parse().ok());
        Self {
            text: found[4].into(),
            agent: Some(found[1].into()),
            seconds: number(2).map(|minutes: u32| u64::from(minutes) * 60),
            steps: number(3),
        }
    }

    /// The name of its agent. One that was spoken has spaces for hyphens.
    pub fn agent(&self) -> String {
        self.agent.as_deref().unwrap_or(RESEARCHER).to_lowercase().replace(' ', "-")
    }

    /// What it may use, which may be out of bounds.
    pub fn budget(&self, agent: &Agent) -> Budget {
        Budget {
            minutes: self.minutes().unwrap_or(agent.budget.minutes),
            steps: self.steps.unwrap_or(agent.budget.steps),
        }
    }

    /// What to call a routine that only does this.
    pub fn title(&self) -> String {
        match &*self.agent() {
            _ if self.agent.is_none() => self.text.clone(),
            RESEARCHER => say!("step-research", text = &self.text),
            MONITOR => say!("step-monitor", text = &self.text),
            agent => say!("step-task", agent = agent, text = &self.text),
        }
    }

    fn minutes(&self) -> Option<u32> {
        self.seconds.map(|seconds| seconds.div_ceil(60).try_into().unwrap_or(u32::MAX))
    }
}

impl fmt::Display for Order {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let minutes = self.minutes().map_or_default(|count| format!(" {count} min"));
        let steps = self.steps.map_or_default(|count| format!(" {count} steps"));
        write!(out, "{}{minutes}{steps}: {}", self.agent(), self.text)
    }
}

#[cfg(test)]
mod tests {
    use proptest::option;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn a_line_keeps_all_of_an_order(
            text in "(a|5 min|: |é|\n| ){1,8}",
            agent in "[a-z0-9-]{1,8}",
            minutes in option::of(0..999_u64),
            steps in option::of(0..9999_u32),
        ) {
            let order = Order { text, agent: Some(agent), seconds: minutes.map(|count| count * 60), steps };
            prop_assert_eq!(Order::parse(&order.to_string()), order);
        }
    }
}
