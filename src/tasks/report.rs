//! Writes a report in Markdown. No quote gets a number here unless it is on its saved page.

use std::collections::HashMap;

use chrono::Local;

use super::evidence::Exact;
use super::folder::Page;
use super::work::add_note;
use super::{Folder, Task};
use crate::language::wording::{capitalised, one_line};
use crate::say;

/// What Markdown would obey. A page or a model could otherwise add a link, a picture or a citation.
const MARKUP: &str = "\\`*_[]<>#|~&";

pub struct Report<'a> {
    pub task: &'a Task,
    pages: SavedPages<'a>,
    body: String,
    sources: Vec<Page>,
    /// Each with its place among the sources.
    quotes: Vec<(usize, String)>,
    /// Sections that come after the quotes.
    closing: String,
    notes: Vec<String>,
}

/// The pages in a folder, each read at most once.
pub struct SavedPages<'a> {
    folder: &'a Folder,
    texts: HashMap<String, Option<Exact>>,
}

impl<'a> SavedPages<'a> {
    pub fn new(folder: &'a Folder) -> Self {
        Self { folder, texts: HashMap::new() }
    }

    /// Whether the page in `file` has `quote`. Absent if that page is gone or has changed.
    pub fn hold(&mut self, file: &str, quote: &str) -> Option<bool> {
        let read = || self.folder.text(file).map(|text| Exact::new(&text));
        self.texts.entry(file.into()).or_insert_with(read).as_ref().map(|text| text.holds(quote))
    }
}

/// `text` on one line, as nothing but text.
pub fn plain(text: &str) -> String {
    let escaped = |sign| MARKUP.contains(sign).then_some('\\').into_iter().chain([sign]);
    one_line(text).chars().flat_map(escaped).collect()
}

impl<'a> Report<'a> {
    pub fn new(task: &'a Task, folder: &'a Folder, notes: Vec<String>) -> Self {
        let date = task.asked.with_timezone(&Local).format("%Y-%m-%d %H:%M").to_string();
        let byline = say!("report-byline", date = date, agent = &task.agent);
        let body = format!("# {}\n\n{byline}\n", plain(&capitalised(&task.request)));
        let (sources, quotes, closing) = Default::default();
        Self { task, pages: SavedPages::new(folder), body, sources, quotes, closing, notes }
    }

    pub fn folder(&self) -> &Folder {
        self.pages.folder
    }

    pub fn heading(&mut self, text: &str) {
        self.paragraph(&format!("## {}", plain(text)));
    }

    /// Adds Markdown as it is.
    pub fn paragraph(&mut self, markdown: &str) {
        self.body += &format!("\n{markdown}\n");
    }

    /// Adds a list that comes after the quotes, unless it is empty.
    pub fn closing(&mut self, heading: &str, items: &[String]) {
        self.closing += &section(heading, items.iter().map(|item| format!("- {}", plain(item))));
    }

    pub fn note(&mut self, note: &str) {
        add_note(&mut self.notes, note);
    }

    pub fn holds(&mut self, page: &Page, quote: &str) -> bool {
        self.pages.hold(&page.file, quote) == Some(true)
    }

    /// Lists a page among the sources, and returns its place.
    pub fn source(&mut self, page: &Page) -> usize {
        place_of(page.clone(), &mut self.sources)
    }

    /// Numbers those of `quotes` that are on their pages, and returns their citation: "[1, 2]".
    pub fn cite<'q>(&mut self, quotes: impl IntoIterator<Item = (&'q Page, &'q str)>) -> String {
        let mut numbers = std::collections::BTreeSet::new();
        for (page, quote) in quotes {
            if self.holds(page, quote) {
                let entry = (self.source(page), quote.to_owned());
                numbers.insert(place_of(entry, &mut self.quotes) + 1);
            }
        }
        format!("[{}]", numbers.iter().map(usize::to_string).collect::<Vec<_>>().join(", "))
    }

    pub fn finish(mut self) -> String {
        let source = |(place, page): (usize, &Page)| {
            let address = one_line(&page.address).replace('<', "%3C").replace('>', "%3E");
            format!("{}. [{}](<{address}>)", place + 1, plain(&page.title))
        };
        let quote = |(place, (source, words)): (usize, &(usize, String))| {
            let (name, file) =
                (say!("report-source", number = source + 1), &self.sources[*source].file);
            format!("- **[{}]** “{}” ([{name}]({file}))", place + 1, plain(words))
        };
        let sources = section(&say!("report-sources"), self.sources.iter().enumerate().map(source));
        let quotes = section(&say!("report-quotes"), self.quotes.iter().enumerate().map(quote));
        let notes = std::mem::take(&mut self.notes);
        self.closing(&say!("report-notes"), &notes);
        [self.body, sources, quotes, self.closing].concat()
    }
}

fn place_of<T: PartialEq>(item: T, list: &mut Vec<T>) -> usize {
    list.iter().position(|other| *other == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}

fn section(heading: &str, lines: impl Iterator<Item = String>) -> String {
    let lines = lines.collect::<Vec<_>>().join("\n");
    if lines.is_empty() { lines } else { format!("\n## {heading}\n\n{lines}\n") }
}
