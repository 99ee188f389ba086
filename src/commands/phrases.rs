//! The user's own phrases, from the settings.

use std::path::Path;

use super::grammar::{self, Clause};
use crate::config::Settings;
use crate::config::settings::Phrase;
use crate::language::Pattern;
use crate::tools::{self, Call};

/// Each pattern, with the call that its slots complete.
#[derive(Default)]
pub struct Phrases(Vec<(Pattern, Call)>);

impl Phrases {
    /// Passes the `settings` from the file at `path` if their phrases are right.
    pub fn check(settings: Settings, path: &Path) -> anyhow::Result<Settings> {
        let checked = Self::compile(&settings.phrases).map(|_| settings);
        checked.map_err(|mistake| anyhow::anyhow!("{}: {mistake}", path.display()))
    }

    /// The error names the phrase that is wrong, and why.
    pub fn compile(phrases: &[Phrase]) -> Result<Self, String> {
        let gate = tools::built_in();
        let compile = |Phrase { say, tool, with }: &Phrase| {
            let pattern = Pattern::parse(&say.join(" | "), &grammar::RULES)?;
            if let Some(kind) = grammar::unknown_kind(&pattern) {
                return Err(format!("there is no kind of slot called \"{kind}\""));
            }
            let call = Call { tool: tool.clone(), arguments: with.clone() };
            match gate.check(&call) {
                // The user defines these in the same settings.
                Err(_) if tool.starts_with("mqtt.") => {}
                // A slot may supply it.
                Err(mistake)
                    if mistake.contains("missing field") && !pattern.kinds().is_empty() => {}
                checked => drop(checked?),
            }
            Ok((pattern, call))
        };
        let named = |phrase: &Phrase| {
            let first = phrase.say.first().map_or("", String::as_str);
            compile(phrase).map_err(|mistake| {
                format!("the phrase \"{first}\": {}", mistake.trim_end_matches('.'))
            })
        };
        phrases.iter().map(named).collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn read(&self, clause: &Clause) -> Option<Call> {
        self.0.iter().find_map(|(pattern, call)| {
            let fields = clause.fields(pattern)?;
            let mut call = call.clone();
            call.arguments.extend(fields);
            Some(call)
        })
    }
}
