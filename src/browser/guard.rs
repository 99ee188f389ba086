//! Whether a step needs a person. This is decided from the control and its form, and no model has
//! a part in it. What is not known to be harmless is taken not to be.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use reqwest::Url;

use super::page::{Control, Facts, Form, Gesture};

/// In the order that they are looked for.
const COMMITMENTS: [&str; 6] = ["buy", "delete", "security", "publish", "agree", "send"];
/// A longer link is a headline, which may have any word in it.
const LONGEST_ORDER: usize = 4;

static WORDS: LazyLock<HashMap<String, Regex>> = LazyLock::new(|| {
    let lists: HashMap<String, String> =
        toml::from_str(include_str!("../../languages/en/controls.toml"))
            .expect("the tests load it");
    let compile = |words| Regex::new(&format!(r"(?-u)\b(?:{words})\b")).expect("the tests load it");
    lists.into_iter().map(|(name, words)| (name, compile(words))).collect()
});

/// GraphQL says which of its requests are changes.
static MUTATION: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""query"\s*:\s*"(?:\s|\\[nrt])*mutation\b"#).expect("the pattern is valid")
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Free,
    /// It submits a search, which commits the user to nothing even if it is posted.
    Search,
    /// A person must confirm it, for this reason: one of [`COMMITMENTS`], or "unknown".
    Guarded(&'static str),
    /// Only the user may do it.
    Theirs,
}

/// Plain words, with those of "buyNow" and "buy_now" parted.
fn words(text: &str) -> String {
    let (mut spaced, mut last) = (String::new(), ' ');
    for sign in deunicode::deunicode(text).chars() {
        if last.is_ascii_lowercase() && sign.is_ascii_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if sign.is_ascii_alphanumeric() { sign.to_ascii_lowercase() } else { ' ' });
        last = sign;
    }
    spaced.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `text` has one of the words in this list of `controls.toml`.
pub fn has(list: &str, text: &str) -> bool {
    WORDS[list].is_match(&words(text))
}

fn opens_with(list: &str, text: &str) -> bool {
    WORDS[list].find(&words(text)).is_some_and(|found| found.start() == 0)
}

fn commitment(text: &str) -> Option<&'static str> {
    COMMITMENTS.into_iter().find(|list| has(list, text))
}

fn is_field_with(list: &str, Control { role, name, marks, .. }: &Control) -> bool {
    // A copy of a mail goes to "Cc", while a card's fields are marked "cc-number" and the like.
    let is_a_copy = words(name) == "cc";
    ["field", "select"].contains(&&**role) && !is_a_copy && (has(list, name) || has(list, marks))
}

/// Whether it is for a password, a card, a second factor or a CAPTCHA's answer.
pub fn is_secret(control: &Control) -> bool {
    is_field_with("secret", control) || is_field_with("captcha", control)
}

pub fn is_personal(control: &Control) -> bool {
    is_field_with("personal", control)
}

pub fn is_captcha(frame: &Url) -> bool {
    let host = frame.host_str().unwrap_or_default();
    has("captcha", &format!("{host} {}", frame.path()))
        || host == "challenges.cloudflare.com"
        || host.ends_with("arkoselabs.com")
}

/// For opening an address. A segment of its path or query must be little more than the word.
pub fn of_address(url: &Url) -> Verdict {
    let query = url.query_pairs().filter(|(key, _)| !has("search", key));
    let query = query.flat_map(|(key, value)| [key.into_owned(), value.into_owned()]);
    let mut pieces = url.path().split('/').map(String::from).chain(query);
    match pieces.find(|piece| words(piece).split(' ').count() <= 2 && has("acting", piece)) {
        Some(piece) => Verdict::Guarded(commitment(&piece).unwrap_or("unknown")),
        None => Verdict::Free,
    }
}

/// Whether a POST plainly changes something. Searches and analytics post too, so most cannot be told.
pub fn is_a_change(url: &Url, body: &str) -> bool {
    let is_a_name = |piece: &&str| {
        piece.contains(char::is_alphabetic) && !piece.contains(|sign: char| sign.is_ascii_digit())
    };
    let last = url.path().rsplit('/').find(is_a_name).unwrap_or_default();
    MUTATION.is_match(body) || (has("changing", last) && !has("reading", last))
}

pub fn of_gesture(gesture: &Gesture, facts: &Facts) -> Verdict {
    let control = &facts.control;
    let is_a_puzzle =
        control.role != "link" && has("captcha", &format!("{} {}", control.name, facts.hints));
    match (gesture, &*control.role) {
        _ if is_a_puzzle || is_secret(control) => Verdict::Theirs,
        (Gesture::Type(_) | Gesture::Upload(_), _) | (Gesture::Click, "field" | "select") => {
            Verdict::Free
        }
        (Gesture::Select(option), _) => of_choice(option, facts),
        (Gesture::Enter, _) => match &facts.form {
            Some(form) => of_form(form),
            None if is_field_with("search", control) => Verdict::Search,
            None => Verdict::Guarded("send"),
        },
        (Gesture::Click, "checkbox" | "radio" | "switch") => of_choice("", facts),
        (Gesture::Click, _) => match (&facts.form, facts.link.as_deref().map(Url::parse)) {
            (Some(form), _) if facts.submits => of_form(form),
            (_, Some(Ok(link))) => of_link(&link, facts),
            _ => of_button(facts),
        },
    }
}

fn of_form(form: &Form) -> Verdict {
    let action = Url::parse(&form.action).ok();
    let holds = |wanted: fn(&Control) -> bool| form.fields.iter().any(wanted);
    let is_private = holds(|field| is_secret(field) || is_personal(field) || field.role == "file");
    let is_search = form.search
        || opens_with("search", &form.button)
        || (form.fields.len() == 1 && holds(|field| is_field_with("search", field)));
    // The markup of a search's button often says "submit".
    let hinted = commitment(&form.hints).filter(|reason| *reason != "send");
    let named = commitment(&form.button).filter(|reason| !(form.search && *reason == "send"));
    let path = action.as_ref().map_or("", Url::path);
    match (named.or(hinted), action.as_ref().map(of_address)) {
        _ if holds(|field| field.marks.contains("cc-")) => Verdict::Guarded("buy"),
        (Some("send"), _) if has("security", path) => Verdict::Guarded("security"),
        (Some("send" | "agree"), _) if has("buy", path) => Verdict::Guarded("buy"),
        (Some(reason), _) | (_, Some(Verdict::Guarded(reason))) => Verdict::Guarded(reason),
        _ if is_search && !is_private => Verdict::Search,
        _ => Verdict::Guarded(commitment(path).unwrap_or("send")),
    }
}

fn of_link(link: &Url, Facts { control: Control { name, .. }, hints, .. }: &Facts) -> Verdict {
    let label = if name.contains(char::is_alphanumeric) { name } else { hints };
    let is_short = words(label).split(' ').count() <= LONGEST_ORDER;
    let is_an_order = is_short || label == hints || opens_with("order", label);
    match link.scheme() {
        _ if opens_with("acting", label) || (is_an_order && has("acting", label)) => {
            Verdict::Guarded(commitment(label).unwrap_or("unknown"))
        }
        "http" | "https" | "file" | "blob" => of_address(link),
        _ => Verdict::Guarded("unknown"),
    }
}

fn of_button(facts @ Facts { control: Control { name, role, .. }, hints, .. }: &Facts) -> Verdict {
    let is_named = name.contains(char::is_alphanumeric);
    // A page's number, or a day in a calendar.
    let is_a_number =
        (1..=2).contains(&name.len()) && name.chars().all(|sign| sign.is_ascii_digit());
    let is_harmless = facts.reveals
        || is_a_number
        || ["tab", "option"].contains(&&**role)
        || opens_with("harmless", name);
    let hinted = commitment(hints)
        .filter(|reason| !(is_named && is_harmless) || ["buy", "delete"].contains(reason));
    match commitment(name).or(hinted) {
        Some(reason) => Verdict::Guarded(reason),
        None if is_harmless => Verdict::Free,
        None => Verdict::Guarded("unknown"),
    }
}

/// A choice in a form waits for its submission, while one on a page of settings may act at once.
fn of_choice(option: &str, facts: &Facts) -> Verdict {
    let label = format!("{} {option} {}", facts.control.name, facts.control.marks);
    let path = Url::parse(&facts.address).map_or_default(|url| url.path().to_owned());
    match ["agree", "security", "delete"].into_iter().find(|list| has(list, &label)) {
        Some(reason) => Verdict::Guarded(reason),
        None if has("security", &path) => Verdict::Guarded("security"),
        None if facts.control.role == "switch" || has("settings", &path) => {
            Verdict::Guarded("unknown")
        }
        None => Verdict::Free,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::{Value, json};

    use super::Verdict::{Free, Guarded, Search, Theirs};
    use super::*;

    fn click(role: &str, name: &str, mut facts: Value) -> Verdict {
        facts["control"] = json!({"role": role, "name": name});
        of_gesture(&Gesture::Click, &serde_json::from_value(facts).unwrap())
    }

    fn submit(button: &str, action: &str, marks: &str) -> Verdict {
        let fields = json!([{"role": "field", "marks": marks}]);
        let form = json!({"button": button, "action": format!("https://a.test{action}"), "fields": fields});
        click("button", button, json!({"submits": true, "form": form}))
    }

    #[test]
    fn a_control_is_judged_by_its_words_its_icon_and_its_form() {
        let button = |name| click("button", name, json!({}));
        let link =
            |name, path| click("link", name, json!({"link": format!("https://a.test{path}")}));
        let tick = |name, path| {
            click("checkbox", name, json!({"address": format!("https://a.test{path}")}))
        };
        for (place, (found, expected)) in [
            (button("Jetzt kaufen"), Guarded("buy")),
            (button("Close account"), Guarded("delete")),
            (button("Accept all cookies"), Guarded("agree")),
            (button("Continue"), Guarded("unknown")),
            (button("購入"), Guarded("unknown")),
            (button("Close ticket"), Guarded("unknown")),
            (button("Reject all cookies"), Free),
            (link("Yes, I really want to delete it", "/x"), Guarded("delete")),
            (button("Show more"), Free),
            (button("I'm not a robot"), Theirs),
            (click("button", "", json!({"hints": "btn icon-buyNow"})), Guarded("buy")),
            (click("button", "Delete", json!({"reveals": true})), Guarded("delete")),
            (link("How not to buy a used car", "/how-not-to-buy-a-used-car"), Free),
            (link("Tidy up", "/mail?action=delete&id=4"), Guarded("delete")),
            (link("Unsubscribe", "/u/4"), Guarded("delete")),
            (tick("Direct flights only", "/flights"), Free),
            (tick("I have read the terms", "/apply"), Guarded("agree")),
            (tick("Text me a code", "/settings/security"), Guarded("security")),
            (submit("Search flights", "/results", "text to"), Search),
            (submit("Go", "/", "search q"), Search),
            (submit("Find out more", "/leads", "email"), Guarded("send")),
            (submit("Search", "/orders/4/delete", "text q"), Guarded("delete")),
            (submit("Next", "/step2", "text cc-number"), Guarded("buy")),
            (submit("Next", "/step2", "text colour"), Guarded("send")),
        ]
        .into_iter()
        .enumerate()
        {
            assert_eq!(found, expected, "case {place}");
        }
    }

    #[test]
    fn a_post_is_a_change_if_its_path_ends_in_one_or_its_body_says_so() {
        let post =
            |(path, body)| is_a_change(&format!("https://a.test{path}").parse().unwrap(), body);
        let mutation = r#"{"query": "\n mutation Pay { pay }"}"#;
        let changes = [("/api/orders", ""), ("/v2/deleteItem/4f2", ""), ("/graphql", mutation)];
        let query = r#"{"query": "{ mutation }"}"#;
        let others = [("/orders/search", ""), ("/listOrders", ""), ("/collect", ""), ("/", query)];
        assert_eq!((changes.map(post), others.map(post)), ([true; 3], [false; 4]));
    }

    #[test]
    fn secrets_are_known_by_their_type_or_their_name() {
        let field = |name: &str, marks: &str| Control {
            role: "field".into(),
            name: name.into(),
            marks: marks.into(),
            ..Control::default()
        };
        let secrets = [
            ("", "password"),
            ("", "text cc-exp"),
            ("", "tel cardNumber"),
            ("6-digit code", ""),
            ("", "one-time-code"),
        ];
        assert!(secrets.into_iter().all(|(name, marks)| is_secret(&field(name, marks))));
        assert!(
            !is_secret(&field("Shipping address", "text")) && !is_secret(&field("Cc", "text cc"))
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn no_other_word_or_role_makes_a_purchase_free(
            before in "(Show|Search|Close|[a-z]{0,9})",
            after in "\\PC{0,12}",
            role in "(button|tab|option)",
            reveals: bool,
        ) {
            let verdict = click(&role, &format!("{before} buy {after}"), json!({"reveals": reveals}));
            prop_assert_eq!(verdict, Guarded("buy"));
        }
    }
}
