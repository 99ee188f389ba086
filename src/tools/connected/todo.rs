//! A list that lives on the CalDAV server, as tasks. What is removed from it is ticked off there.

use futures_util::future::join_all;

use super::agenda::calendars;
use super::{Back, events, quoted};
use crate::connections::Service;
use crate::connections::calendar::writing;
use crate::connections::dav::Resource;
use crate::tools::{Context, Outcome, names};

/// Its open tasks, as they were when it was opened.
pub struct Remote {
    collection: String,
    tasks: Vec<(String, Resource)>,
}

impl Remote {
    /// The names of the lists that live on the server.
    pub fn names(context: &Context) -> Vec<String> {
        let settings = context.settings.connections.calendar.iter();
        settings.flat_map(|calendar| calendar.lists.keys().cloned()).collect()
    }

    /// Absent unless the list called `list` is one of those.
    pub async fn open(list: &str, context: &Context) -> Result<Option<Self>, Outcome> {
        let Ok(calendars) = calendars(context) else { return Ok(None) };
        let Some((_, collection)) =
            calendars.1.lists.iter().find(|(own, _)| names::same(own, list))
        else {
            return Ok(None);
        };
        let read = async {
            calendars.query(&calendars.collection("VTODO", collection).await?, "VTODO", "").await
        };
        let task = |resource: Resource| Some((writing::open_task(&resource.text)?, resource));
        let mut tasks: Vec<_> =
            Service::Calendar.attempt(read).await?.into_iter().filter_map(task).collect();
        tasks.sort_by_key(|(title, _)| title.to_lowercase());
        Ok(Some(Self { collection: collection.clone(), tasks }))
    }

    pub fn items(&self) -> Vec<String> {
        self.tasks.iter().map(|(title, _)| title.clone()).collect()
    }

    /// Makes `items` its open tasks, and gives `outcome` the way back.
    pub async fn save(
        &self,
        items: &[String],
        outcome: Outcome,
        context: &Context,
    ) -> Result<Outcome, Outcome> {
        let (old, place) = (self.items(), ("VTODO", self.collection.as_str()));
        let new = items
            .iter()
            .filter(|item| !old.contains(item))
            .map(|item| (writing::new_task(item), Err(place)));
        let over = self.tasks.iter().filter(|(title, _)| !items.contains(title));
        let over = over.filter_map(|(_, task)| Some((writing::completed(&task.text)?, Ok(task))));
        let writes: Vec<_> =
            new.chain(over).map(|(text, old)| events::write(text, old, context)).collect();
        let (mut rewrites, mut failure) = (Vec::new(), None);
        for written in join_all(writes).await {
            written
                .map(|(_, rewrite)| rewrites.push(rewrite))
                .unwrap_or_else(|reason| failure = Some(reason));
        }
        match failure {
            Some(failure) if rewrites.is_empty() => Err(failure),
            Some(failure) => {
                let partly = crate::tools::Status::Unverified
                    .saying(crate::say!("list-partly", reason = failure.reply));
                Err(quoted(partly).undone_by(Back::Calendar(rewrites).into()))
            }
            None => Ok(quoted(outcome).undone_by(Back::Calendar(rewrites).into())),
        }
    }
}
