//! Skills: instructions in `SKILL.md` files, which a model is given when they are relevant.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use yaml_rust2::YamlLoader;

use super::files;
use super::provider::one_line;

const MOST_SKILLS: usize = 100;
const MOST_BYTES: u64 = 32 << 10;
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
    let (folders, mut problems) = files::list(&folder.join("skills"), MOST_SKILLS);
    let mut skills: Vec<Skill> = Vec::new();
    for path in folders.iter().filter(|path| path.is_dir()).map(|path| path.join("SKILL.md")) {
        let read = read(&path).and_then(|skill| {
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

fn read(path: &Path) -> Result<Skill> {
    let file = path.metadata().context("cannot read it")?;
    // Reading a pipe would never end.
    ensure!(file.is_file(), "it is not a plain file");
    ensure!(file.len() <= MOST_BYTES, "it is over {MOST_BYTES} bytes");
    parse(&fs::read_to_string(path).context("cannot read it")?)
}

fn parse(text: &str) -> Result<Skill> {
    let lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().collect();
    let is_fence = |line: &&str| line.trim_end() == "---";
    ensure!(lines.first().is_some_and(is_fence), "it must start with a line of ---");
    let fence = lines[1..].iter().position(is_fence);
    let fence = 1 + fence.context("its front matter must end with a line of ---")?;
    // With the first fence, so that an error's line number is the file's.
    let front = YamlLoader::load_from_str(&lines[..fence].join("\n"))
        .context("its front matter is not YAML (a value with a colon needs quotes)")?;
    let field = |key: &str, longest: usize| {
        let value = front.first().and_then(|front| front[key].as_str()).map(one_line);
        let value = value.filter(|value| !value.is_empty());
        let value = value.with_context(|| format!("its front matter needs a {key}, as text"))?;
        ensure!(value.chars().count() <= longest, "its {key} is over {longest} characters");
        Ok(value)
    };
    let name = field("name", LONGEST_NAME)?;
    let description = field("description", LONGEST_DESCRIPTION)?;
    let instructions = lines[fence + 1..].join("\n").trim().to_owned();
    ensure!(!instructions.is_empty(), "it has no instructions after its front matter");
    Ok(Skill { name, description, instructions })
}

#[cfg(test)]
mod tests {
    use super::*;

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
