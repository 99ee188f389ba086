//! What the model is shown for one turn: the request, its log, and the page.

use super::action::Action;
use super::{Browse, Desk};
use crate::browser::view::View;
use crate::language::wording::short_line;
use crate::llm::{Message, Prompt, marked};
use crate::say;
use crate::tasks::Means;
use crate::tasks::work::Step;

const LONGEST_TITLE: usize = 60;

impl Browse {
    pub(super) async fn prompt(
        &mut self,
        view: &View,
        desk: &Desk,
        room: usize,
        is_last: bool,
        step: &Step<'_, impl Means>,
    ) -> Prompt {
        self.turn_to(view);
        let (mask, profile) = (desk.profile.mask(&self.filled), &desk.profile);
        let mut bytes = 0;
        let recent = self.log.iter().rev().take_while(|line| {
            bytes += line.len();
            bytes <= room / 6
        });
        let log = self.log[self.log.len() - recent.count()..].join("\n");
        let seen =
            [mask(&log), self.earlier.clone(), mask(&self.tabs(desk).await), self.shown.clone()];
        let seen: Vec<String> = seen.into_iter().filter(|section| !section.is_empty()).collect();
        let names: Vec<&str> =
            profile.details.keys().chain(profile.files.keys()).map(String::as_str).collect();
        let request = say!(
            "prompt-browser",
            request = &step.task.request,
            date = step.task.asked.with_timezone(&chrono::Local).format("%A %F").to_string(),
            saved = format!("[{}]", names.join(", ")),
            seen = marked(&seen.join("\n\n"))
        );
        let closing = is_last.then(|| Message::User(say!("prompt-task-write-up")));
        Prompt {
            system: step.system(),
            messages: [Message::User(request)].into_iter().chain(closing).collect(),
            tools: if is_last { vec![] } else { [Action::specs(), step.means.tools()].concat() },
        }
    }

    /// A new page is shown from its start, with the one before it for comparing.
    fn turn_to(&mut self, view: &View) {
        if self.address != view.page.address {
            // Its numbers must not be taken for the new page's.
            let text = self.shown.replace("\n[", "\n(");
            self.earlier = if self.has_read {
                say!("prompt-browser-earlier", text = text)
            } else {
                String::new()
            };
            (self.address, self.part) = (view.page.address.clone(), 0);
        }
        self.part = self.part.min(view.last_part());
        self.shown = view.text(self.part);
        self.has_read |= !view.page.items.is_empty() || !view.page.title.is_empty();
    }

    /// Empty if there is only one.
    async fn tabs(&self, desk: &Desk) -> String {
        let (tabs, mut lines) = (desk.browser.tabs(&self.first_tab), vec![]);
        for (number, tab) in (1..).zip(&tabs).filter(|_| tabs.len() > 1) {
            let title =
                short_line(&desk.browser.about(tab).await.unwrap_or_default().0, LONGEST_TITLE);
            lines.push(say!(
                "prompt-browser-tab",
                number = number,
                title = title,
                shown = (*tab == self.tab).to_string()
            ));
        }
        lines.join("\n")
    }
}
