//! Playing a file, an address or a search in mpv, and reading a video's subtitles.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::apps::Site;
use super::{cannot, session};
use crate::desktop::abilities::Ability;
use crate::desktop::{mpv, subtitles};
use crate::files::{Folders, tidy};
use crate::language::{passages, wording};
use crate::say;
use crate::tools::outcome::{done, fail};
use crate::tools::{Attempt, Caller, Context, Effect, Outcome, Reach, Tool, blocking, file, names};
use crate::web::{self, page};

pub fn tools() -> Vec<Tool> {
    let playing = [
        Tool::new(
            "player.search",
            Effect::Reversible,
            "Finds a song or a video by name, and plays it.",
            search,
        )
        .reaching(Reach::Service),
        Tool::new("player.file", Effect::Reversible, "Plays a music or video file.", play_file),
        Tool::new(
            "player.stream",
            Effect::Reversible,
            "Plays the audio or video at a web address.",
            stream,
        )
        .reaching(Reach::Address),
    ];
    let subtitles = Tool::new(
        "video.summarise",
        Effect::Reads,
        "Reads an online video's subtitles, to summarise it.",
        summarise,
    );
    let subtitles = subtitles.reaching(Reach::Address).needing(Ability::Subtitles);
    playing
        .map(|tool| tool.needing(Ability::Playing))
        .into_iter()
        .chain([subtitles])
        .map(Tool::quoting)
        .collect()
}

async fn play(source: &str, context: &Context) -> Attempt {
    let title = mpv::play(&session(context).await?, source).await.map_err(cannot)?;
    Ok(done(say!("now-playing", track = wording::short_line(&title, 100))))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Search {
    query: String,
    /// Whether to skip the user's own music and videos.
    #[serde(default)]
    online: bool,
}

async fn search(Search { query, online }: Search, context: Context) -> Attempt {
    let usual = [(dirs::audio_dir(), "Music"), (dirs::video_dir(), "Videos")];
    let usual = usual
        .map(|(folder, name)| folder.unwrap_or_else(|| crate::config::memory::from_home(name)));
    let (folders, wanted) = (
        Folders::new(usual.into_iter().chain(context.settings.files.roots()).filter(|_| !online)),
        query.clone(),
    );
    // By its folders too, which are often the artist and the album.
    let fits = move |path: &PathBuf| {
        let last =
            path.iter().rev().take(3).map(|part| part.to_string_lossy().replace(['_', '.'], " "));
        is_media(path) && names::mentions(&last.collect::<Vec<_>>().join(" "), &wanted)
    };
    match blocking(move || folders.everything().into_iter().filter(fits).min()).await {
        Some(path) => play(&path.to_string_lossy(), &context).await,
        None if session(&context).await?.program("yt-dlp").is_ok() => {
            play(&format!("ytdl://ytsearch:{query}"), &context).await
        }
        None => Err(fail(say!("nothing-to-play", query = query))),
    }
}

fn is_media(path: &std::path::Path) -> bool {
    matches!(tidy::kind(path), Some("Music" | "Videos"))
}

async fn play_file(file::File { file }: file::File, context: Context) -> Attempt {
    let path = file::find(file, &context).await?;
    // A playlist could name any address.
    if !is_media(&path) {
        return Err(fail(say!("not-media", name = crate::files::name(&path))));
    }
    play(&path.to_string_lossy(), &context).await
}

async fn permitted(url: &str, context: &Context) -> Result<String, Outcome> {
    let checked = async {
        let url = web::address::parse(url)?;
        web::permitted_sockets(&url, &context.settings.web.private_hosts).await.map(|_| url)
    };
    checked.await.map(String::from).map_err(|problem| fail(problem.describe(&page::name(url))))
}

async fn stream(Site { url }: Site, context: Context) -> Attempt {
    play(&permitted(&url, &context).await?, &context).await
}

async fn summarise(Site { url }: Site, context: Context) -> Attempt {
    let (session, address) = (session(&context).await?, permitted(&url, &context).await?);
    let text = subtitles::fetch(&session, &address).await.map_err(cannot)?;
    if text.is_empty() {
        return Err(fail(say!("no-subtitles")));
    }
    let (whole, count) = (text.clone(), if context.caller == Caller::Model { 40 } else { 3 });
    let main = crate::background::run(move || passages::main_sentences(&whole, count))
        .await
        .unwrap_or_default()
        .join(" ");
    Ok(match context.caller {
        Caller::Model if text.len() <= page::LONGEST_PART || main.is_empty() => {
            done(say!("subtitles-read")).with_data(text)
        }
        Caller::Model => done(say!("subtitles-read")).with_data(main),
        _ => done(say!(
            "video-points",
            text = wording::short_line(if main.is_empty() { &text } else { &main }, 700)
        )),
    })
}
