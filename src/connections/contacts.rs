//! People's mail addresses, from vCard files and CardDAV.

use std::io::Read;
use std::path::Path;

use calcard::vcard::{VCard, VCardProperty};
use calcard::{Entry, Parser};

use super::dav::{Dav, NAMESPACES};
use super::{Access, Result, Service, Trouble};
use crate::config::connections::ContactSettings;
use crate::language::wording::one_line;
use crate::say;

/// Of all the files together. Photographs make cards large.
const MOST_MEGABYTES: u64 = 100;

/// One address of one person.
#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    pub name: String,
    pub nicknames: Vec<String>,
    pub address: String,
}

pub async fn all(access: &Access, settings: &ContactSettings) -> Result<Vec<Contact>> {
    let mut texts = Vec::new();
    if let Some(path) = settings.cards.clone() {
        texts = crate::background::run(move || files(&path)).await.ok_or(Trouble::UNREADABLE)??;
    }
    if let Some(account) = &settings.carddav {
        let dav = Dav { access, service: Service::Contacts, account };
        // Photographs would make up most of the answer.
        let wanted = ["FN", "NICKNAME", "EMAIL"].map(|name| format!(r#"<A:prop name="{name}"/>"#));
        let query = format!(
            r#"<A:addressbook-query {NAMESPACES}><prop><getetag/><A:address-data>{}</A:address-data>
            </prop><A:filter><A:prop-filter name="EMAIL"/></A:filter></A:addressbook-query>"#,
            wanted.concat()
        );
        for book in dav.collections().await? {
            texts.extend(dav.report(&book, query.clone()).await?.into_iter().map(|card| card.text));
        }
    }
    let parse = move || texts.iter().flat_map(|text| read(text)).collect::<Vec<_>>();
    let mut contacts = crate::background::run(parse).await.ok_or(Trouble::UNREADABLE)?;
    contacts.sort_by_cached_key(|contact| (contact.name.clone(), contact.address.to_lowercase()));
    contacts.dedup_by(|one, other| {
        one.name == other.name && one.address.eq_ignore_ascii_case(&other.address)
    });
    Ok(contacts)
}

fn files(path: &Path) -> Result<Vec<String>> {
    let refusal = |error: std::io::Error| Trouble::Said(error.kind().to_string());
    let mut paths = vec![path.to_owned()];
    if path.is_dir() {
        paths = path.read_dir().map_err(refusal)?.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("vcf")));
    }
    let (mut texts, mut room) = (Vec::new(), MOST_MEGABYTES * 1_000_000);
    for path in paths {
        let size = path.metadata().map_err(refusal)?.len();
        let too_large = || Trouble::Said(say!("contacts-too-large", megabytes = MOST_MEGABYTES));
        room = room.checked_sub(size).ok_or_else(too_large)?;
        let (file, mut bytes) = (std::fs::File::open(path).map_err(refusal)?, Vec::new());
        file.take(size).read_to_end(&mut bytes).map_err(refusal)?;
        texts.push(crate::web::decode(&bytes).into());
    }
    Ok(texts)
}

/// A damaged card does not hide the ones after it.
fn read(text: &str) -> Vec<Contact> {
    let (mut parser, mut contacts) = (Parser::new(text.trim_start_matches('\u{feff}')), vec![]);
    loop {
        match parser.entry() {
            Entry::Eof => return contacts,
            Entry::VCard(card) => contacts.extend(addresses(&card)),
            _ => {}
        }
    }
}

fn addresses(card: &VCard) -> Vec<Contact> {
    let texts = |property: VCardProperty| -> Vec<String> {
        let values = card.properties(&property).flat_map(|entry| &entry.values);
        values.filter_map(|value| value.as_text()).map(one_line).collect()
    };
    let name = texts(VCardProperty::Fn).into_iter().next().unwrap_or_default();
    let nicknames = texts(VCardProperty::Nickname);
    let contact = |address| Contact { name: name.clone(), nicknames: nicknames.clone(), address };
    texts(VCardProperty::Email).into_iter().map(contact).collect()
}
