//! Skills: instructions in `SKILL.md` files, which a model is given when they are relevant.

use std::path::Path;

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
pub fn load(_folder: &Path) -> (Vec<Skill>, Vec<String>) {
    Default::default()
}
