//! The part of WebDAV that CalDAV and CardDAV share.

use reqwest::header::{ACCEPT_ENCODING, CONTENT_TYPE, IF_MATCH, IF_NONE_MATCH};
use reqwest::{Method, RequestBuilder, Url};
use roxmltree::{Document, Node};

use super::transport::{self, Answer};
use super::{Access, Result, Service, Trouble};
use crate::config::connections::Account;
use crate::say;
use crate::web::is_loopback;

pub const NAMESPACES: &str = r#"xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav" xmlns:A="urn:ietf:params:xml:ns:carddav""#;

/// The calendars of an account, or its address books.
#[derive(Clone, Copy)]
pub struct Dav<'a> {
    pub access: &'a Access,
    pub service: Service,
    pub account: &'a Account,
}

/// A calendar, a task list or an address book.
#[derive(Clone)]
pub struct Collection {
    pub url: Url,
    pub name: String,
    /// Such as "VEVENT". With none, it takes all.
    components: Vec<String>,
}

/// One event, task or card.
#[derive(Clone)]
pub struct Resource {
    pub url: Url,
    pub etag: Option<String>,
    pub text: String,
}

impl Collection {
    pub fn takes(&self, component: &str) -> bool {
        self.components.is_empty() || self.components.iter().any(|own| own == component)
    }

    /// A place for something new. Its name is safe in any address.
    pub fn new_resource(&self, text: String) -> Resource {
        let url = transport::below(self.url.as_str(), &format!("{}.ics", unique_id()));
        Resource { url: url.expect("it adds only plain letters"), etag: None, text }
    }
}

pub fn unique_id() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("Linux has random bytes");
    hex::encode(bytes)
}

fn find<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    node.descendants().find(|node| node.tag_name().name() == name)
}

fn text(node: Node, name: &str) -> Option<String> {
    let pieces = find(node, name)?.descendants().filter(Node::is_text);
    let text: String = pieces.filter_map(|piece| piece.text()).collect();
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

impl Dav<'_> {
    /// The collection that holds the user's own, from any address of the server (RFC 6764).
    pub async fn discover(&self) -> Result<Url> {
        let (well_known, home_set) = match self.service {
            Service::Calendar => ("/.well-known/caldav", "C:calendar-home-set"),
            _ => ("/.well-known/carddav", "A:addressbook-home-set"),
        };
        let given = transport::url(&self.account.url)?;
        let principal = match self.link(given.clone(), "current-user-principal").await {
            // A web server may forbid at its root what it allows further down.
            Err(first @ (Trouble::Failure(_) | Trouble::Denied)) => {
                let usual = given.join(well_known).map_err(|_| Trouble::UNREADABLE)?;
                let found = self.link(usual, "current-user-principal").await;
                found.map_err(|second| if first == Trouble::Denied { first } else { second })?
            }
            found => found?,
        };
        self.link(principal, home_set).await
    }

    async fn link(&self, from: Url, property: &str) -> Result<Url> {
        let body = format!("<propfind {NAMESPACES}><prop><{property}/></prop></propfind>");
        let name = property.rsplit(':').next().unwrap_or(property);
        let read = |response: Node, url: Url| url.join(&text(find(response, name)?, "href")?).ok();
        let link = self.ask("PROPFIND", from.clone(), "0", body, read).await?.pop();
        // The password follows it, so it may name another host only over TLS.
        let is_safe = |link: &Url| {
            link.origin() == from.origin() || (link.scheme() == "https" && !is_loopback(link))
        };
        link.filter(is_safe).ok_or(Trouble::UNREADABLE)
    }

    /// In the order of their names.
    pub async fn collections(&self) -> Result<Vec<Collection>> {
        let properties = "<displayname/><resourcetype/><C:supported-calendar-component-set/>";
        let body = format!("<propfind {NAMESPACES}><prop>{properties}</prop></propfind>");
        let kind = if self.service == Service::Calendar { "calendar" } else { "addressbook" };
        let read = |response: Node, url: Url| {
            find(find(response, "resourcetype")?, kind)?;
            let components = response.descendants().filter(|node| node.tag_name().name() == "comp");
            let components = components.filter_map(|node| node.attribute("name").map(Into::into));
            let name = text(response, "displayname").unwrap_or_else(|| url.path().into());
            Some(Collection { url, name, components: components.collect() })
        };
        let home = transport::url(&self.account.url)?;
        let mut all = self.ask("PROPFIND", home.clone(), "1", body, read).await?;
        all.retain(|collection| collection.url.origin() == home.origin());
        all.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(all)
    }

    /// What a `query` finds in a collection.
    pub async fn report(&self, collection: &Collection, query: String) -> Result<Vec<Resource>> {
        let read = |response: Node, url: Url| {
            let data =
                text(response, "calendar-data").or_else(|| text(response, "address-data"))?;
            // XML turns CRLF into LF, and "undo" sends this text back.
            let data = data.lines().flat_map(|line| [line, "\r\n"]).collect();
            let resource = Resource { url, etag: text(response, "getetag"), text: data };
            Some(resource).filter(|found| found.url.origin() == collection.url.origin())
        };
        self.ask("REPORT", collection.url.clone(), "1", query, read).await
    }

    async fn ask<T>(
        &self,
        method: &str,
        url: Url,
        depth: &str,
        body: String,
        read: impl Fn(Node, Url) -> Option<T>,
    ) -> Result<Vec<T>> {
        let method = Method::from_bytes(method.as_bytes()).expect("it is a method");
        let request = self.access.request(method, url)?.header("Depth", depth).body(body);
        let request = request.header(CONTENT_TYPE, "application/xml; charset=utf-8");
        let answer = self.send(request, false).await?.ok()?;
        let xml = answer.text();
        let document = Document::parse(&xml).map_err(|_| Trouble::UNREADABLE)?;
        let responses = find(document.root(), "multistatus").ok_or(Trouble::UNREADABLE)?.children();
        let one = |response: Node| read(response, answer.url.join(&text(response, "href")?).ok()?);
        Ok(responses.filter_map(one).collect())
    }

    /// Saves it, unless it has changed there since it was read. Returns it as the server now has it.
    pub async fn put(&self, resource: &Resource) -> Result<Resource> {
        let request = self.guarded(Method::PUT, resource)?.body(resource.text.clone());
        self.send(request.header(CONTENT_TYPE, "text/calendar; charset=utf-8"), true)
            .await?
            .ok()?;
        let request = self.access.request(Method::GET, resource.url.clone())?;
        // A web server that compresses the answer alters its ETag, which then matches nothing.
        let request = request.header(ACCEPT_ENCODING, "identity");
        let answer = self.send(request, false).await.and_then(Answer::ok);
        let answer = answer.map_err(|_| Trouble::Unanswered)?;
        Ok(Resource { url: resource.url.clone(), etag: answer.etag(), text: answer.text() })
    }

    pub async fn delete(&self, resource: &Resource) -> Result<()> {
        self.send(self.guarded(Method::DELETE, resource)?, true).await?.ok().map(drop)
    }

    fn guarded(&self, method: Method, resource: &Resource) -> Result<RequestBuilder> {
        let request = self.access.request(method, resource.url.clone())?;
        Ok(match &resource.etag {
            Some(etag) => request.header(IF_MATCH, etag),
            None => request.header(IF_NONE_MATCH, "*"),
        })
    }

    async fn send(&self, request: RequestBuilder, acts: bool) -> Result<Answer> {
        match self.access.send(self.service, self.account, request, acts).await? {
            // The login is good, since it was used to find what is to be changed.
            answer if acts && answer.status == 403 => Err(Trouble::Said(say!("dav-forbidden"))),
            answer => Ok(answer),
        }
    }
}
