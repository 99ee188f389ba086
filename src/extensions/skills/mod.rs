//! Skills: instructions in `SKILL.md` files, which a model is given when they are relevant, and
//! perhaps a program that runs in the sandbox.

#[doc(hidden)]
pub mod bundle;
pub(crate) mod git;
mod manifest;
mod program;
mod shelf;
pub(crate) mod trial;

use std::path::Path;

use anyhow::{Result, ensure};

pub(crate) use self::bundle::Bundle;
pub(crate) use self::manifest::Manifest;
pub(super) use self::program::Program;
pub(crate) use self::shelf::Shelf;
use crate::user_files::{self, Instructions};

const SKILL: &str = "SKILL.md";
const MOST_SKILLS: usize = 100;
const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;

/// One skill.
#[derive(Clone, Debug, PartialEq)]
pub struct Skill {
    /// What it is called.
    pub name: String,
    /// When it is of use.
    pub description: String,
    /// What the model is to do.
    pub instructions: String,
}

/// The skills in `folder`/skills, and a sentence on each that could not be read. This blocks.
pub fn load(folder: &Path) -> (Vec<Skill>, Vec<String>) {
    let (folders, mut problems) = user_files::list(&folder.join("skills"), MOST_SKILLS);
    let mut skills: Vec<Skill> = Vec::new();
    for path in folders.iter().filter(|path| path.is_dir()).map(|path| path.join(SKILL)) {
        let read = Instructions::read(&path).and_then(skill).and_then(|skill| {
            let is_new = skills.iter().all(|other| other.name != skill.name);
            ensure!(is_new, "another skill is named {:?}", skill.name);
            Ok(skill)
        });
        match read {
            Ok(skill) => skills.push(skill),
            Err(error) => problems.push(format!("{}: {error:#}", path.display())),
        }
    }
    (skills, problems)
}

fn skill(file: Instructions) -> Result<Skill> {
    Ok(Skill {
        name: file.line("name", LONGEST_NAME)?,
        description: file.line("description", LONGEST_DESCRIPTION)?,
        instructions: file.body,
    })
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn parse(text: &str) -> Result<Skill> {
        skill(Instructions::parse(text)?)
    }

    #[test]
    fn front_matter_may_be_written_in_any_usual_way() {
        for description in [
            "Brews tea, well. # a remark",
            "\"Brews tea, well.\"",
            "'Brews tea, well.'",
            ">-\n  Brews tea,\n  well.",
            "|\n  Brews tea,\n  well.",
            "Brews tea,\n  well.\nmetadata:\n  name: other",
        ] {
            let text =
                format!("---\nname: tea\ndescription: {description}\n---\n\nBoil.\n---\nPour.\n");
            let expected = Skill {
                name: "tea".into(),
                description: "Brews tea, well.".into(),
                instructions: "Boil.\n---\nPour.".into(),
            };
            assert_eq!(parse(&text).unwrap(), expected);
            assert_eq!(
                parse(&format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap(),
                expected
            );
        }
    }

    #[test]
    fn each_bad_file_is_reported_and_costs_only_itself() {
        let good = "---\nname: tea\ndescription: Brews.\n---\nBoil.";
        let cases = [
            (good.to_owned(), ""),
            (good.to_owned(), "another skill is named"),
            (String::new(), "must start with"),
            ("---\nname: tea".into(), "must end with"),
            ("---\n---\nBoil.".into(), "needs a name"),
            (good.replace("Brews.", "[1]"), "needs a description"),
            (good.replace("Brews.", "Use: always"), "line 3"),
            (good.replace("Brews.", &"x".repeat(1025)), "over 1024 characters"),
            (good.replace("Boil.", ""), "no instructions"),
            (good.repeat(1000), "over 32768 bytes"),
        ];
        let folder = tempfile::tempdir().unwrap();
        for (index, (text, _)) in cases.iter().enumerate() {
            let skill = folder.path().join(format!("skills/{index}"));
            fs::create_dir_all(&skill).unwrap();
            fs::write(skill.join("SKILL.md"), text).unwrap();
        }
        let (skills, problems) = load(folder.path());
        assert_eq!((skills.len(), problems.len()), (1, cases.len() - 1));
        for (problem, (_, expected)) in problems.iter().zip(&cases[1..]) {
            assert!(problem.contains("SKILL.md: ") && problem.contains(expected), "{problem}");
        }
    }

    #[test]
    fn having_no_skills_is_no_problem() {
        assert_eq!(load(tempfile::tempdir().unwrap().path()), (vec![], vec![]));
    }
}
