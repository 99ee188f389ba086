//! People's mail addresses, from vCard files and CardDAV.

use std::path::Path;

use calcard::vcard::{VCard, VCardProperty};
use calcard::{Entry, Parser};

use super::dav::{Dav, NAMESPACES};
use super::{Access, Result, Service, Trouble};
use crate::config::connections::ContactSettings;
use crate::language::wording::one_line;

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
        let read = crate::background::run(move || files(&path)).await.ok_or(Trouble::UNREADABLE)?;
        texts = read.map_err(|error| Trouble::Said(error.kind().to_string()))?;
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
    let mut contacts: Vec<Contact> = texts.iter().flat_map(|text| read(text)).collect();
    contacts.sort_by_cached_key(|contact| (contact.name.clone(), contact.address.to_lowercase()));
    contacts.dedup_by(|one, other| {
        one.name == other.name && one.address.eq_ignore_ascii_case(&other.address)
    });
    Ok(contacts)
}

fn files(path: &Path) -> std::io::Result<Vec<String>> {
    let mut paths = vec![path.to_owned()];
    if path.is_dir() {
        paths = path.read_dir()?.flatten().map(|entry| entry.path()).collect();
        paths.retain(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("vcf")));
    }
    paths.iter().map(|path| Ok(String::from_utf8_lossy(&std::fs::read(path)?).into())).collect()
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
