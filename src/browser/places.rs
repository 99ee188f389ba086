//! Where the browser may go, and which sites a task is about.

use std::net::SocketAddr;
use std::sync::LazyLock;

use regex::Regex;
use reqwest::Url;

use crate::config::Settings;
use crate::config::browser::BrowserSettings;
use crate::config::memory::from_home;
use crate::{say, web};

/// An email address is taken whole, so that its domain is not mistaken for a site.
static ADDRESS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i)(https?|file)://[^\s<>"]+|[\w.+-]*@[\w.-]+|\b([a-z0-9-]+\.)+[a-z]{2,}\b(/[^\s<>"]*)?"#)
        .expect("the pattern is valid")
});

/// `text` as an address, whether or not it has a scheme.
pub fn parse(text: &str) -> Option<Url> {
    let text = text.trim();
    Url::parse(&if text.contains("://") { text.into() } else { format!("https://{text}") }).ok()
}

/// The addresses in something that the user said.
pub fn named_in(text: &str) -> Vec<Url> {
    let found = ADDRESS.find_iter(text).map(|found| found.as_str());
    let found = found.filter(|found| found.contains("://") || !found.contains('@'));
    found
        .filter_map(|found| parse(found.trim_end_matches(['.', ',', ';', ':', '!', '?', ')'])))
        .collect()
}

/// Its host, as people write it.
pub fn site(url: &Url) -> &str {
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    host.trim_prefix("www.")
}

/// Whether `url` is on the site `domain`, or on one under it.
pub fn is_within(url: &Url, domain: &str) -> bool {
    let rest = site(url).strip_suffix(domain);
    !domain.is_empty() && rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

fn is_blocked(url: &Url, settings: &BrowserSettings) -> bool {
    let has = |list: &[String]| {
        list.iter().filter_map(|entry| parse(entry)).any(|entry| is_within(url, site(&entry)))
    };
    let shipped = include_str!("blocked.txt").lines().filter(|line| !line.starts_with('#'));
    let is_a_bank = |word: &str| {
        ["bank", "banco", "banca", "banque"]
            .iter()
            .any(|bank| word.starts_with(bank) || word.ends_with(bank))
    };
    let is_shipped = site(url).split(['.', '-']).any(is_a_bank)
        || shipped.flat_map(str::split_whitespace).any(|domain| is_within(url, domain));
    has(&settings.blocked) || (is_shipped && !has(&settings.unblocked))
}

/// Refuses, with a sentence, what can be refused without looking the host up.
pub fn screen(url: &Url, settings: &BrowserSettings) -> Result<(), String> {
    match url.scheme() {
        "http" | "https" if is_blocked(url, settings) => {
            Err(say!("browser-blocked", site = site(url)))
        }
        "http" | "https" | "about" | "blob" | "data" => Ok(()),
        "file" => {
            let real = url.to_file_path().ok().and_then(|path| path.canonicalize().ok());
            let mut allowed =
                settings.folders.iter().filter_map(|folder| from_home(folder).canonicalize().ok());
            let is_allowed =
                real.is_some_and(|real| allowed.any(|folder| real.starts_with(folder)));
            if is_allowed { Ok(()) } else { Err(say!("browser-local-file")) }
        }
        _ => Err(say!("browser-not-web")),
    }
}

/// Refuses that, and a host with a private address. Returns where the host is, if it has one.
pub async fn permit(url: &Url, settings: &Settings) -> Result<Vec<SocketAddr>, String> {
    screen(url, &settings.browser)?;
    if !url.scheme().starts_with("http") {
        return Ok(vec![]);
    }
    let found = web::permitted_sockets(url, &settings.web.private_hosts).await;
    found.map_err(|problem| problem.describe(site(url)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn passes(address: &str, settings: &BrowserSettings) -> bool {
        screen(&Url::parse(address).unwrap(), settings).is_ok()
    }

    #[test]
    fn banks_vaults_files_and_the_browsers_own_pages_are_refused() {
        let mut settings = BrowserSettings::default();
        let refused = "https://CHASE.com./x https://vault.bitwarden.com http://a@paypal.com:81/ https://my.bank \
            https://www.deutsche-bank.de https://data.worldbank.org file:///etc/passwd chrome://settings javascript:1";
        for address in refused.split_whitespace() {
            assert!(!passes(address, &settings), "{address}");
        }
        assert!(passes("https://purchase.com/chase.com", &settings));
        settings.unblocked = vec!["worldbank.org".into()];
        settings.blocked = vec!["https://www.Example.org/".into()];
        assert!(passes("https://data.worldbank.org", &settings));
        assert!(!passes("https://shop.example.org", &settings));
    }

    #[test]
    fn an_email_address_names_no_site() {
        let named = named_in(
            "Apply at jobs.example.org/42, as ada.lee@mail.example (see http://a.test:81/x).",
        );
        let named: Vec<&str> = named.iter().map(Url::as_str).collect();
        assert_eq!(named, ["https://jobs.example.org/42", "http://a.test:81/x"]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn only_a_subdomain_is_within_a_site(label in "[a-v]{1,8}") {
            let within = |host: String| is_within(&parse(&host).unwrap(), "shop.example");
            let hosts = ["#.shop.example", "#shop.example", "shop.example.#", "shop.example@#.test"];
            prop_assert_eq!(hosts.map(|host| within(host.replace('#', &label))), [true, false, false, false]);
        }
    }
}
