//! What the content and video panels show: reports, and the files in the user's video folder.

use std::path::PathBuf;

use axum::body::Body;
use axum::extract::{Path, Request, State};
use axum::response::Response;
use axum::{Extension, Json};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};
use tower_http::services::ServeFile;

use super::Site;
use super::connection::Link;
use super::error::{Error, Result};
use super::guard::Caller;
use crate::store::Id;

const VIDEO_ENDINGS: [&str; 5] = ["mp4", "m4v", "webm", "ogv", "mov"];
const MOST_VIDEOS: usize = 500;

pub async fn report(State(site): State<Site>, Path(task): Path<Id>) -> Result<Json<Vec<Value>>> {
    let path = site.assistant.world.tasks.get(task).and_then(|task| task.report);
    let path = path.ok_or_else(|| Error::new(404, "that task has no report"))?;
    let text = tokio::fs::read_to_string(path).await;
    Ok(Json(outline(
        &text.map_err(|error| Error::new(404, format!("cannot read the report: {error}")))?,
    )))
}

/// Markdown as a list of texts, `{"open": element}` and `null` for its end. Markup in it is text.
fn outline(markdown: &str) -> Vec<Value> {
    let open = |element: &str| json!({"open": element});
    let pieces = |event| match event {
        Event::Start(Tag::Link { dest_url, .. }) => {
            vec![json!({"open": "a", "address": &*dest_url})]
        }
        Event::Start(Tag::Heading { level, .. }) => {
            vec![open(&format!("h{}", (level as u8 + 2).min(6)))]
        }
        Event::Start(tag) => vec![open(match tag {
            Tag::Paragraph | Tag::HtmlBlock => "p",
            Tag::List(Some(_)) => "ol",
            Tag::List(None) => "ul",
            Tag::Item => "li",
            Tag::BlockQuote(_) => "blockquote",
            Tag::CodeBlock(_) => "pre",
            Tag::Emphasis => "em",
            Tag::Strong => "strong",
            Tag::Table(_) => "table",
            Tag::TableHead | Tag::TableRow => "tr",
            Tag::TableCell => "td",
            _ => "span",
        })],
        Event::End(_) => vec![Value::Null],
        Event::Code(text) => vec![open("code"), json!(&*text), Value::Null],
        Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => vec![json!(&*text)],
        _ => vec![json!(" ")],
    };
    Parser::new_ext(markdown, Options::ENABLE_TABLES).flat_map(pieces).collect()
}

/// The folder, and the names of its videos. Links are left out, since one may lead anywhere.
async fn library() -> (PathBuf, Vec<String>) {
    let read = || {
        let folder =
            dirs::video_dir().unwrap_or_else(|| crate::config::memory::from_home("Videos"));
        let entries = folder.read_dir().into_iter().flatten().flatten();
        let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let is_video = |name: &String| {
            let ending = name.rsplit('.').next().unwrap_or_default().to_lowercase();
            !name.starts_with('.') && VIDEO_ENDINGS.contains(&&*ending)
        };
        let names = files.filter_map(|entry| entry.file_name().into_string().ok());
        let mut names: Vec<String> = names.filter(is_video).take(MOST_VIDEOS).collect();
        names.sort();
        (folder, names)
    };
    tokio::task::spawn_blocking(read).await.unwrap_or_default()
}

pub async fn videos(
    State(site): State<Site>,
    Extension(Caller(device)): Extension<Caller>,
) -> Json<Value> {
    Json(json!({"ticket": site.door.ticket(device), "names": library().await.1}))
}

pub async fn video(
    State(site): State<Site>,
    Extension(link): Extension<Link>,
    Path((ticket, name)): Path<(String, String)>,
    request: Request,
) -> Result<Response> {
    link.carries(
        site.door.ticket_holder(&ticket).ok_or_else(|| Error::new(401, "the ticket is wrong"))?,
    );
    let (folder, names) = library().await;
    if !names.contains(&name) {
        return Err(Error::new(404, "there is no such video"));
    }
    let served = ServeFile::new(folder.join(name)).try_call(request).await;
    Ok(served.map_err(|error| Error::new(404, error))?.map(Body::new))
}
