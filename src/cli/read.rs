//! `read`: the text that Jarvis would read from a file or a page.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::exit::Exit;
use super::output::Output;
use crate::config::file;
use crate::config::paths::Paths;
use crate::web::document::{Document, Unread};
use crate::web::{Problem, page};

pub async fn run(source: &str, paths: &Paths, output: Output) -> Result<()> {
    let document = if source.contains("://") {
        let settings = file::load(&paths.settings)?;
        let document = page::read(source, &settings.web).await;
        document.map_err(|problem| explain(&problem, &page::name(source)))?
    } else {
        read_file(Path::new(source)).await?
    };
    Ok(output.line(json!(document), &document.text)?)
}

async fn read_file(path: &Path) -> Result<Document> {
    let name = format!("\"{}\"", path.display());
    Document::of_file(path).await.map_err(|unread| match &unread {
        Unread::File(_) => Exit::Invalid.because(unread.describe(&name)),
        Unread::Content(problem) => explain(problem, &name),
    })
}

fn explain(problem: &Problem, source: &str) -> anyhow::Error {
    let exit = match problem {
        Problem::NotWeb | Problem::Credentials | Problem::Format(_) => Exit::Invalid,
        _ => Exit::Failed,
    };
    exit.because(problem.describe(source))
}
