//! The command centre's files, which are built into the program and hold nothing private.

use axum::http::Uri;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;

use super::error::{Error, Result};

macro_rules! scripts {
    ($($name:literal),*) => {
        [$((concat!("/", $name, ".js"), include_str!(concat!("../../dashboard/", $name, ".js")))),*]
    };
}

const SCRIPTS: &[(&str, &str)] = &scripts!(
    "api",
    "content",
    "core",
    "dom",
    "main",
    "memory",
    "microphone",
    "settings",
    "talk",
    "today",
    "video"
);

pub async fn file(address: Uri) -> Result<impl IntoResponse> {
    let script = SCRIPTS.iter().find(|(path, _)| *path == address.path());
    let (kind, text) = match (address.path(), script) {
        (_, Some((_, script))) => ("text/javascript", *script),
        ("/", _) => ("text/html; charset=utf-8", include_str!("../../dashboard/index.html")),
        ("/style.css", _) => ("text/css", include_str!("../../dashboard/style.css")),
        ("/icon.svg", _) => {
            ("image/svg+xml", include_str!("../../applets/org.jarvis.Assistant.svg"))
        }
        _ => return Err(Error::new(404, "there is nothing at that path")),
    };
    Ok(([(CONTENT_TYPE, kind)], text))
}
