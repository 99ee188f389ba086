//! Runs a skill's examples in the sandbox, with none of the access that it wants.

use std::fmt;

use anyhow::Result;
use serde_json::Value;

use super::Bundle;
use crate::extensions::jobs::{self, Sandboxed};
use crate::language::wording::short_line;
use crate::say;

const LONGEST_OUTPUT: usize = 1000;

/// How one example went.
pub struct Tried {
    pub call: String,
    pub passed: bool,
    expected: String,
    pub output: String,
}

/// In order, in one empty folder.
pub async fn run(bundle: &Bundle) -> Result<Vec<Tried>> {
    let Some(manifest) = bundle.manifest()? else { return Ok(vec![]) };
    let (code, mut folder, mut results) = (tempfile::tempdir()?, tempfile::tempdir()?, vec![]);
    bundle.write(code.path())?;
    for example in manifest.examples {
        let (arguments, input) =
            (&["call", &example.tool], Value::from(example.arguments).to_string());
        let job = Sandboxed {
            code: code.path(),
            script: &manifest.program,
            arguments,
            folder: folder.path(),
            readable: &[],
        };
        let ended = job.run(input.clone()).await?;
        let passed = ended.status.success()
            && String::from_utf8_lossy(&ended.stdout).contains(&example.expect);
        let output = short_line(&jobs::printed(&ended), LONGEST_OUTPUT);
        results.push(Tried {
            call: format!("{} {input}", example.tool),
            passed,
            expected: example.expect,
            output,
        });
        // As it will be once it is installed.
        if !manifest.access.keeps {
            folder = tempfile::tempdir()?;
        }
    }
    Ok(results)
}

impl fmt::Display for Tried {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { call, passed, expected, output } = self;
        out.write_str(&say!(
            "skill-example",
            passed = passed.to_string(),
            call = call,
            expected = expected,
            output = output
        ))
    }
}
