//! Finds a site by its name in the user's own browsers' history, if they allow it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use reqwest::Url;

use super::places;
use crate::config::Settings;

/// Within the home folder. Each holds a folder for each profile.
const BROWSERS: [&str; 9] = [
    ".config/chromium",
    ".config/google-chrome",
    ".config/mozilla/firefox",
    ".mozilla/firefox",
    ".var/app/org.chromium.Chromium/config/chromium",
    ".var/app/com.google.Chrome/config/google-chrome",
    ".var/app/org.mozilla.firefox/.mozilla/firefox",
    "snap/chromium/common/chromium",
    "snap/firefox/common/.mozilla/firefox",
];
/// Each database, and its table of pages.
const DATABASES: [(&str, &str); 2] = [("History", "urls"), ("places.sqlite", "moz_places")];
const MOST_PAGES: usize = 20_000;

/// The front page of the most visited site that is called `name`, such as "GitHub".
pub async fn find_site(name: &str, settings: &Settings) -> Option<String> {
    let (name, home) = (name.to_owned(), dirs::home_dir().filter(|_| settings.browser.history)?);
    tokio::task::spawn_blocking(move || find_in(&home, &name)).await.ok()?
}

/// The same, among the browsers in the folder `home`. This blocks.
pub fn find_in(home: &Path, name: &str) -> Option<String> {
    let name = Some(squeezed(name)).filter(|name| name.len() > 1)?;
    let folders = BROWSERS.iter().filter_map(|browser| fs::read_dir(home.join(browser)).ok());
    let profiles: Vec<PathBuf> = folders.flatten().flatten().map(|entry| entry.path()).collect();
    let mut visits = HashMap::<(u8, String), i64>::new();
    for (profile, (file, table)) in
        profiles.iter().flat_map(|profile| DATABASES.map(|database| (profile, database)))
    {
        for (address, title, count) in pages(&profile.join(file), table).unwrap_or_default() {
            let Ok(url) = Url::parse(&address) else { continue };
            if let Some(fit) = fit(&name, &url, &title.unwrap_or_default()) {
                *visits.entry((fit, url.origin().ascii_serialization())).or_default() += count;
            }
        }
    }
    let best = visits.into_iter().map(|((fit, origin), count)| (fit, count, origin)).max();
    best.map(|(.., origin)| origin + "/")
}

/// A host's name counts for more than a title, which any page can choose.
fn fit(name: &str, url: &Url, title: &str) -> Option<u8> {
    let labels: Vec<String> = places::site(url).split('.').map(squeezed).collect();
    let (_, mut own) = labels.split_last().filter(|_| url.scheme().starts_with("http"))?;
    // As in bbc.co.uk.
    if own.len() > 1
        && own.last().is_some_and(|label| ["co", "com", "org", "gov", "ac"].contains(&&**label))
    {
        own = &own[..own.len() - 1];
    }
    let backwards: String = own.iter().rev().map(String::as_str).collect();
    let mut pieces = title.split(['|', '·', '–', '—', '-', ':']).map(squeezed);
    let is_titled = match url.path() {
        "/" => pieces.any(|piece| piece == name),
        _ => pieces.skip(1).last().is_some_and(|piece| piece == name),
    };
    match own.last() {
        _ if [labels.concat(), own.concat(), backwards].iter().any(|host| host == name) => Some(3),
        Some(domain) if domain == name => Some(2),
        _ => is_titled.then_some(1),
    }
}

fn squeezed(text: &str) -> String {
    deunicode::deunicode(text)
        .to_lowercase()
        .replace(|sign: char| !sign.is_ascii_alphanumeric(), "")
}

/// From a copy, since the browser keeps its own file locked.
fn pages(database: &Path, table: &str) -> anyhow::Result<Vec<(String, Option<String>, i64)>> {
    anyhow::ensure!(database.is_file());
    let folder = tempfile::Builder::new()
        .permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))
        .tempdir()?;
    let copy = folder.path().join("copy");
    fs::copy(database, &copy)?;
    // Firefox's latest visits are only in its log.
    fs::copy(format!("{}-wal", database.display()), folder.path().join("copy-wal")).ok();
    let sql = format!(
        "SELECT url, title, visit_count FROM {table} WHERE visit_count > 0 AND NOT hidden
         ORDER BY visit_count DESC LIMIT {MOST_PAGES}"
    );
    let db = rusqlite::Connection::open(copy)?;
    let rows = db.prepare(&sql)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    Ok(rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_site_is_found_by_its_host_or_its_title_while_firefox_has_the_file_locked() {
        let home = tempfile::tempdir().unwrap();
        let profile = home.path().join(".mozilla/firefox/x.default");
        fs::create_dir_all(&profile).unwrap();
        let firefox = rusqlite::Connection::open(profile.join("places.sqlite")).unwrap();
        let fill = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;
            CREATE TABLE moz_places (url, title, visit_count, hidden DEFAULT 0);
            INSERT INTO moz_places (url, title, visit_count) VALUES
            ('https://github.com/a/b?token=1', NULL, 3), ('https://gist.github.com/', 'Gists', 9),
            ('https://github.evil.test/', 'GitHub', 99), ('https://www.bbc.co.uk/news', 'News', 2),
            ('https://news.ycombinator.com/', 'Hacker News', 5), ('https://maps.google.com/', '', 1),
            ('file:///notes', 'Notes', 7)";
        firefox.execute_batch(fill).unwrap();
        let find = |name| find_in(home.path(), name).unwrap_or_default();
        assert_eq!(find("Git Hub"), "https://github.com/");
        assert_eq!(find("BBC"), "https://www.bbc.co.uk/");
        assert_eq!(find("hacker news"), "https://news.ycombinator.com/");
        assert_eq!(find("Google Maps"), "https://maps.google.com/");
        assert_eq!(["git", "notes", "", "%"].map(find), [""; 4]);
    }
}
