//! Prints results for people, or as one JSON object a line.

use std::fmt::Display;
use std::io::{self, Write};

use serde_json::Value;

#[derive(Clone, Copy, clap::Args)]
pub struct Output {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
}

impl Output {
    pub fn line(self, object: Value, text: impl Display) -> io::Result<()> {
        if self.json {
            writeln!(io::stdout(), "{object}")
        } else {
            writeln!(io::stdout(), "{}", printable(&text.to_string()))
        }
    }

    /// Prints an object that only programs need.
    pub fn data(self, object: &Value) -> io::Result<()> {
        if self.json { writeln!(io::stdout(), "{object}") } else { Ok(()) }
    }

    /// Prints a line that only people need.
    pub fn note(self, text: impl Display) -> io::Result<()> {
        if self.json { Ok(()) } else { writeln!(io::stdout(), "{text}") }
    }
}

/// `text` without what could steer a terminal, since a model or a web page may have written it.
fn printable(text: &str) -> String {
    text.replace(|sign: char| sign.is_control() && !"\n\t".contains(sign), " ")
}

/// A line at the foot of the terminal that shows a level. It is hidden if stderr is not one.
pub fn meter() -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{prefix:9} {bar:24.green} {wide_msg}")
        .expect("the template is valid");
    indicatif::ProgressBar::new(100)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear)
}
