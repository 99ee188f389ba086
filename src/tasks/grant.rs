//! Which tools an agent may have in the background, where no person is there to confirm a call.

use anyhow::{Result, bail, ensure};

use super::agents::{Agent, Method};

/// Searches the web.
pub const SEARCH: &str = "web.search";
/// Reads a page.
pub const READ: &str = "web.read";

/// What a tool that only reads gives an agent.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Its arguments leave the machine.
    Web,
    /// The user's own things.
    Private,
    /// Neither.
    Nothing,
    /// It reads, but also marks headlines as heard, takes the conversation's model or sees other tasks.
    Forbidden,
}

impl Access {
    /// That of the tool with this name. A new area is private until it is listed here.
    pub fn of(tool: &str) -> Self {
        match tool.split('.').next().unwrap_or(tool) {
            "web" | "weather" => Self::Web,
            "calculate" | "chance" | "clock" | "code" => Self::Nothing,
            "news" | "language" | "task" => Self::Forbidden,
            _ => Self::Private,
        }
    }
}

/// Refuses an agent that asks for too much. `only_reads` tells that of each tool that there is.
pub fn check(agent: &Agent, only_reads: impl Fn(&str) -> Option<bool>) -> Result<()> {
    let needed: &[&str] = match agent.method {
        // Its calls meet the gate as the conversation's do.
        Method::Specialist => return Ok(()),
        Method::General | Method::Browser | Method::Author => &[],
        Method::Research => &[SEARCH, READ],
        Method::Monitor => &[READ],
    };
    for tool in &agent.tools {
        let Some(reads) = only_reads(tool) else {
            bail!("Jarvis has no tool of its own named {tool:?}; see `jarvisctl tools`")
        };
        ensure!(
            reads && Access::of(tool) != Access::Forbidden,
            "{tool} acts outside the task's folder, which a background agent may not"
        );
    }
    let with = |access| agent.tools.iter().find(|tool| Access::of(tool) == access);
    if let (Some(web), Some(private)) = (with(Access::Web), with(Access::Private)) {
        bail!("it has both {web} and {private}, so a web page could make it give your data away");
    }
    let is_its_own = |tool: &&String| agent.method == Method::Browser && *tool == SEARCH;
    let has_fixed_tools = matches!(agent.method, Method::Browser | Method::Author);
    if let Some(tool) = agent.tools.iter().find(|tool| has_fixed_tools && !is_its_own(tool)) {
        bail!("its method cannot use {tool}");
    }
    let lacking = needed.iter().find(|tool| !agent.tools.iter().any(|own| own == *tool));
    lacking.map_or(Ok(()), |tool| bail!("its method needs the tool {tool}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tasks::agents::shipped;
    use crate::tools::{Effect, built_in};

    fn verdict(agent: &Agent) -> String {
        let gate = built_in();
        let verdict = check(agent, |tool| gate.effect(tool).map(|effect| effect == Effect::Reads));
        verdict.err().map_or_default(|error| error.to_string())
    }

    #[test]
    fn an_agent_may_read_the_web_or_the_users_things_and_change_nothing() {
        assert!(shipped().iter().all(|agent| verdict(agent).is_empty()));
        for (method, tools, reason) in [
            (Method::General, "note.show list.show calculate.sum", ""),
            (Method::Specialist, "web.read note.add", ""),
            (Method::General, "note.show web.read", "both web.read and note.show"),
            (Method::General, "weather.forecast reminder.list", "both"),
            (Method::General, "note.add", "acts outside"),
            (Method::General, "task.report", "acts outside"),
            (Method::General, "news.fresh", "acts outside"),
            (Method::General, "web", "no tool of its own"),
            (Method::Research, "web.read", "needs the tool web.search"),
        ] {
            let tools = tools.split(' ').map(String::from).collect();
            let found = verdict(&Agent { method, tools, ..shipped().remove(0) });
            assert!(found.contains(reason) && found.is_empty() == reason.is_empty(), "{found}");
        }
    }
}
