//! Headlines from RSS and Atom feeds.

use std::sync::LazyLock;

use feed_rs::model::Entry;
use futures_util::future::join_all;
use regex::Regex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Attempt, Context, Effect, Outcome, Tool, done, fail, names, routine};
use crate::language::{self, wording};
use crate::routines::Step;
use crate::say;
use crate::web::{self, Failure};

const READ_AT_ONCE: usize = 4;
const MOST_FROM_A_FEED: usize = 200;
const LONGEST_HEADLINE: usize = 300;
/// A headline is new again this long after a feed last held it.
const REMEMBERED_SECONDS: i64 = 30 * 86_400;

static MARKUP: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"</?[a-zA-Z][^<>]*>").expect("the pattern is valid"));

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::new("news.headlines", Effect::Reads, "Reads the news headlines.", headlines)
            .quoting(),
        Tool::new(
            "news.fresh",
            Effect::Reads,
            "Reads only headlines that have not been read before.",
            fresh,
        )
        .quoting(),
        Tool::new(
            "news.watch",
            Effect::Reversible,
            "Reports new headlines on a topic every hour.",
            watch,
        ),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Topic {
    /// A section such as "technology", or any words to look for. The default is the top stories.
    topic: Option<String>,
}

/// Headlines, and a sentence on the first feed that failed.
struct News(Vec<String>, Option<String>);

async fn headlines(Topic { topic }: Topic, context: Context) -> Attempt {
    let News(mut titles, failure) = gather(topic.as_deref(), &context).await?;
    titles.truncate(READ_AT_ONCE);
    // The news can be read on a full disk.
    unseen(titles.clone(), &context).await.ok();
    let reply = match (&topic, titles.is_empty()) {
        (None, true) => say!("no-news"),
        (Some(topic), true) => say!("no-news-about", topic = topic),
        (None, false) => say!("news", headlines = titles.join(" ")),
        (Some(topic), false) => say!("news-about", topic = topic, headlines = titles.join(" ")),
    };
    Ok(with_failure(reply, failure).about("topic", topic))
}

async fn fresh(Topic { topic }: Topic, context: Context) -> Attempt {
    let News(titles, failure) = gather(topic.as_deref(), &context).await?;
    let new = unseen(titles, &context).await?;
    let read = new[..new.len().min(READ_AT_ONCE)].join(" ");
    Ok(match new.len() {
        0 if context.unprompted => done(String::new()),
        0 => with_failure(say!("nothing-new"), failure),
        count => with_failure(say!("new-headlines", count = count, headlines = read), failure),
    })
}

async fn watch(Topic { topic }: Topic, context: Context) -> Attempt {
    let topic = topic.ok_or_else(|| fail(say!("watch-what")))?;
    let request = Step::Request(say!("watch-request", topic = &topic));
    routine::add_one(Some(say!("watch-name", topic = topic)), &say!("watch-when"), request, context)
        .await
}

fn with_failure(reply: String, failure: Option<String>) -> Outcome {
    done([reply].into_iter().chain(failure).collect::<Vec<_>>().join(" "))
}

/// A topic with feeds of its own is read from those. Any other is looked for in all of them.
async fn gather(topic: Option<&str>, context: &Context) -> Result<News, Outcome> {
    let (sections, wanted) = (&context.settings.news.0, topic.unwrap_or("top"));
    let usual: Option<String> = language::read("section", wanted);
    let named = |name: &str| sections.iter().find(|(own, _)| names::same(own, name));
    let section =
        named(wanted).or_else(|| named(usual.as_ref()?)).filter(|(_, feeds)| !feeds.is_empty());
    let mut feeds: Vec<&String> = match section {
        Some((_, feeds)) => feeds.iter().collect(),
        None => sections.values().flatten().collect(),
    };
    let mut listed = std::collections::HashSet::new();
    feeds.retain(|feed| listed.insert(*feed));
    let (mut ranked, mut failures) = (Vec::new(), Vec::new());
    for (feed, read) in
        feeds.iter().zip(join_all(feeds.iter().map(|feed| read(feed, context))).await)
    {
        let host = reqwest::Url::parse(feed).ok().and_then(|url| url.host_str().map(String::from));
        match read {
            Ok(titles) => ranked.extend(titles.into_iter().enumerate()),
            Err(failure) => {
                failures.push(failure.describe(&say!("the-feed", host = host.unwrap_or_default())))
            }
        }
    }
    if failures.len() == feeds.len() {
        return Err(fail(failures.into_iter().next().unwrap_or_else(|| say!("no-feeds"))));
    }
    // Each feed's lead comes before any feed's second story.
    ranked.sort_by_key(|(rank, _)| *rank);
    let (search, mut seen) =
        (topic.filter(|_| section.is_none()), std::collections::HashSet::new());
    let mut titles: Vec<String> = ranked.into_iter().map(|(_, title)| title).collect();
    titles.retain(|title| {
        search.is_none_or(|words| names::mentions(title, words)) && seen.insert(title.clone())
    });
    Ok(News(titles, failures.into_iter().next()))
}

async fn read(feed: &str, context: &Context) -> Result<Vec<String>, Failure> {
    let body = context.world.web.get(feed, &[]).await?;
    let entries = web::feed::entries(body).await?;
    Ok(entries.iter().filter_map(headline).take(MOST_FROM_A_FEED).collect())
}

/// An entry with no title is known by its first words.
fn headline(entry: &Entry) -> Option<String> {
    let plain = |text: &String| {
        let text = html_escape::decode_html_entities(&MARKUP.replace_all(text, " ")).into_owned();
        let text = wording::one_line(&text);
        let cut = text.floor_char_boundary(LONGEST_HEADLINE);
        let cut = if cut < text.len() { text[..cut].rfind(' ').unwrap_or(cut) } else { cut };
        Some(wording::sentence(&text[..cut])).filter(|text| !text.is_empty())
    };
    let texts = [&entry.title, &entry.summary].into_iter().flatten().map(|text| &text.content);
    texts.chain(entry.content.iter().flat_map(|content| &content.body)).find_map(plain)
}

/// Those of `titles` that have not been seen before. All of them now have.
async fn unseen(titles: Vec<String>, context: &Context) -> rusqlite::Result<Vec<String>> {
    let now = context.now.timestamp();
    let mark = move |db: &rusqlite::Connection| {
        let mut new = Vec::new();
        for title in titles {
            if db.execute("UPDATE headlines SET seen = ?2 WHERE title = ?1", (&title, now))? == 0 {
                db.execute("INSERT INTO headlines VALUES (?1, ?2)", (&title, now))?;
                new.push(title);
            }
        }
        db.execute("DELETE FROM headlines WHERE seen < ?1", [now - REMEMBERED_SECONDS]).map(|_| new)
    };
    context.world.store.with(mark).await
}
