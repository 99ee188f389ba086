//! Searches through DuckDuckGo's page for browsers without JavaScript.

use dom_query::Selection;
use reqwest::Url;

use super::search::Hit;
use super::{Failure, Problem, address, body, guarded, markup};

pub const NAME: &str = "DuckDuckGo";
const PAGE: &str = "https://html.duckduckgo.com/html/";

/// The results on the first page.
pub async fn search(query: &str) -> Result<Vec<Hit>, Problem> {
    let form = [("q", query)];
    let response =
        guarded::fetch(address::parse(PAGE)?, Some(&form), &[]).await.map_err(explain)?;
    if response.status() != 200 {
        return Err(explain(Failure::Refused(response.status().as_u16()).into()));
    }
    let html = body(response).await?;
    markup::apart(move || hits(&markup::decode(&html))).await
}

fn explain(problem: Problem) -> Problem {
    match problem {
        Problem::Failure(Failure::Refused(202 | 403 | 429)) => Problem::Blocked,
        other => other,
    }
}

/// The results in the page `html`.
pub fn hits(html: &str) -> Result<Vec<Hit>, Problem> {
    let page = markup::parse(html)?;
    if page.select("#challenge-form").exists() {
        return Err(Problem::Blocked);
    }
    // Some other page must not pass for a search that found nothing.
    if !page.select("#links, .no-results").exists() {
        return Err(Failure::Unreadable.into());
    }
    let hit = |result: Selection| {
        let link = result.select_single("h2 a");
        let snippet = result.select_single(".result__snippet").text();
        Hit::new(&link.text(), &destination(&link.attr("href")?)?, &snippet)
    };
    Ok(page.select("#links .web-result:not(.result--ad)").iter().filter_map(hit).collect())
}

/// Where `link` ends up. One that stays with DuckDuckGo is an advert or another search.
fn destination(link: &str) -> Option<String> {
    let is_own =
        |url: &Url| matches!(url.host_str(), Some("duckduckgo.com" | "html.duckduckgo.com"));
    let mut url = Url::parse(PAGE).ok()?.join(link).ok()?;
    if is_own(&url) {
        url = Url::parse(&url.query_pairs().find(|(name, _)| name == "uddg")?.1).ok()?;
    }
    (!is_own(&url)).then(|| url.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn links_are_unwrapped_and_adverts_skipped() {
        let result = |class: &str, link: &str| {
            format!(
                "<div class='result {class}'><h2><a href='{link}'>Tea &amp;\n <b>cake</b></a></h2>
                 <a class=result__snippet>At <b>four</b>.</a></div>"
            )
        };
        let results = [
            result("web-result result--ad", "https://shop.example/"),
            result(
                "web-result",
                "//duckduckgo.com/l/?uddg=https%3A%2F%2Fduckduckgo.com%2Fy.js%3Fad%3D1",
            ),
            result(
                "web-result",
                "//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F%3Fx%3D1%2526&amp;rut=9",
            ),
            result("web-result", "javascript:void(0)"),
            result("web-result", "https://b.example/?uddg=kept"),
        ];
        let found = hits(&format!("<div id=links>{}</div>", results.concat())).unwrap();
        assert_eq!(
            found.iter().map(Hit::to_string).collect::<Vec<_>>(),
            [
                "Tea & cake\nhttps://a.example/?x=1%26\nAt four.",
                "Tea & cake\nhttps://b.example/?uddg=kept\nAt four."
            ]
        );
    }

    #[test]
    fn a_refusal_is_not_an_empty_search() {
        assert_eq!(hits("<div id=links><div class=no-results>None</div></div>"), Ok(vec![]));
        assert_eq!(hits("<form id=challenge-form></form>"), Err(Problem::Blocked));
        assert_eq!(hits("<h1>Sign in to this network</h1>"), Err(Failure::Unreadable.into()));
        for (status, blocked) in [(202, true), (403, true), (429, true), (500, false)] {
            assert_eq!(explain(Failure::Refused(status).into()) == Problem::Blocked, blocked);
        }
    }
}
