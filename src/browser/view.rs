//! A page as a model is shown it: a short list of text and numbered controls, a part at a time.

use std::ops::RangeInclusive;

use super::guard;
use super::page::{Control, Handle, Item, Page};
use crate::language::wording::short_line;
use crate::say;

/// A part takes a twelfth of the bytes of the page's HTML, within these bounds.
const PART_BYTES: RangeInclusive<usize> = 2000..=6000;
const LONGEST_NAME: usize = 80;
const LONGEST_RUN: usize = 500;
const MOST_OPTIONS: usize = 12;

pub struct View {
    pub page: Page,
    /// Places among the page's items, in the order of their numbers.
    controls: Vec<usize>,
    /// Each with the place of its first item.
    parts: Vec<(usize, String)>,
    heading: String,
}

impl View {
    /// `mask` takes out of a text what the model is not to see. No part is over `room` bytes.
    pub fn new(mut page: Page, room: usize, mask: impl Fn(&str) -> String) -> Self {
        // Menus come last, but a search box in the header is often the way in.
        let is_a_link_or_text =
            |item: &Item| item.control.as_ref().is_none_or(|control| control.role == "link");
        page.items.sort_by_key(|item| item.margin && is_a_link_or_text(item));
        let heading = say!(
            "prompt-browser-page",
            title = short_line(&mask(&page.title), LONGEST_NAME),
            address = short_line(&mask(&page.address), LONGEST_NAME * 2),
            captcha = page.has_captcha.to_string()
        );
        let bytes = (page.size / 12).clamp(*PART_BYTES.start(), *PART_BYTES.end()).min(room);
        let (mut controls, mut parts) = (vec![], vec![(0, String::new())]);
        for (place, item) in page.items.iter().enumerate() {
            let lines = match &item.control {
                Some(control) => {
                    controls.push(place);
                    vec![format!("[{}] {}", controls.len(), describe(control, &mask))]
                }
                // So that text cannot pass for a control.
                None => runs(&mask(&item.text).replace('[', "(").replace(']', ")")),
            };
            for line in lines {
                let used = parts.last().map_or(0, |(_, part)| part.len());
                if used > 0 && heading.len() + used + line.len() > bytes {
                    parts.push((place, String::new()));
                }
                parts.last_mut().expect("there is one").1.extend([&line, "\n"]);
            }
        }
        Self { page, controls, parts, heading }
    }

    pub fn last_part(&self) -> usize {
        self.parts.len() - 1
    }

    pub fn text(&self, part: usize) -> String {
        let place = say!("prompt-browser-part", part = part + 1, parts = self.parts.len());
        format!("{}\n{}{place}", self.heading, self.parts[part].1)
    }

    /// The next part after `from` that has these words, going round to the first.
    pub fn find(&self, words: &str, from: usize) -> Option<usize> {
        let (words, count) = (words.to_lowercase(), self.parts.len());
        let mut onwards = (1..=count).map(|step| (from + step) % count);
        onwards.find(|&part| self.parts[part].1.to_lowercase().contains(&words))
    }

    /// The first item of a part, or past the last part the last item.
    pub fn start_of(&self, part: usize) -> Option<Handle> {
        let item = self
            .parts
            .get(part)
            .map_or(self.page.items.last(), |(place, _)| self.page.items.get(*place));
        item.map(|item| self.page.handle(item))
    }

    pub fn control(&self, number: usize) -> Option<(Handle, &Control)> {
        let item = &self.page.items[*self.controls.get(number.checked_sub(1)?)?];
        Some((self.page.handle(item), item.control.as_ref()?))
    }
}

fn describe(control: &Control, mask: impl Fn(&str) -> String) -> String {
    let short = |text: &str| short_line(&mask(text), LONGEST_NAME);
    let mut line = format!("{} {:?}", control.role, short(&control.name));
    if guard::is_secret(control) {
        return say!(
            "prompt-browser-secret",
            control = line,
            filled = (!control.value.is_empty()).to_string()
        );
    }
    let kinds = ["date", "datetime-local", "month", "time", "number"];
    let kind = control.marks.split(' ').next().filter(|kind| kinds.contains(kind));
    let flags =
        [kind, control.required.then_some("required"), control.disabled.then_some("disabled")];
    line.extend(flags.into_iter().flatten().flat_map(|flag| [" ", flag]));
    if !control.value.is_empty() {
        line += &format!(" = {:?}", short(&control.value));
    }
    if !control.options.is_empty() {
        let options: Vec<String> =
            control.options.iter().take(MOST_OPTIONS).map(|option| short(option)).collect();
        let more = if control.options.len() > MOST_OPTIONS { " | …" } else { "" };
        line += &format!(" ({}{more})", options.join(" | "));
    }
    line
}

/// A long text in pieces, parted at spaces where it has them.
fn runs(mut text: &str) -> Vec<String> {
    let mut pieces = vec![];
    while text.len() > LONGEST_RUN {
        let most = text.floor_char_boundary(LONGEST_RUN);
        let (piece, rest) = text.split_at(text[..most].rfind(' ').map_or(most, |space| space + 1));
        pieces.push(piece.into());
        text = rest;
    }
    pieces.push(text.into());
    pieces
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn parts_keep_to_their_size_and_lose_no_text(texts in prop::collection::vec("[a-zé東 ]{1,900}", 0..8)) {
            let items = texts.iter().map(|text| Item { text: text.clone(), ..Item::default() }).collect();
            let view = View::new(Page { items, ..Page::default() }, usize::MAX, str::to_owned);
            prop_assert!(view.parts.iter().all(|(_, part)| part.len() <= *PART_BYTES.start()));
            let shown: String = view.parts.iter().map(|(_, part)| part.replace('\n', "")).collect();
            prop_assert_eq!(shown, texts.concat());
        }
    }
}
