//! The weather and the news, from servers that answer as the real ones are documented to.

use std::sync::{Arc, Mutex};

use chrono::{FixedOffset, TimeDelta, Utc};
use serde_json::{Value, json};

use crate::rig::{Card, JARVIS, Model, Rig, SIZES, Server, Stopwatch, calls, says};

fn forecast() -> Value {
    let today = Utc::now().with_timezone(&FixedOffset::east_opt(-18_000).unwrap()).date_naive();
    let days = [0, 1, 2].map(|day| today + TimeDelta::days(day));
    json!({
        "utc_offset_seconds": -18_000,
        "current": {"temperature_2m": -0.3, "relative_humidity_2m": 81, "weather_code": 3, "wind_speed_10m": 12.4},
        "hourly": {
            "time": [format!("{}T18:00", days[1])],
            "temperature_2m": [1.6], "precipitation_probability": [null], "weather_code": [45],
        },
        "daily": {
            "time": days, "weather_code": [61, 73, null],
            "temperature_2m_max": [4.5, 2.0, null], "temperature_2m_min": [-2.2, -6.0, null],
            "precipitation_probability_max": [60, 95, null], "wind_speed_10m_max": [20, 41.5, null],
            "sunrise": days.map(|day| format!("{day}T07:14")), "sunset": days.map(|day| format!("{day}T16:19")),
        },
    })
}

fn open_meteo(path: &str) -> (u16, Vec<u8>) {
    let town = |region, latitude| {
        json!({"name": "Portland", "latitude": latitude, "longitude": -70.25, "timezone": "America/New_York",
               "country": "United States", "country_code": "US", "admin1": region})
    };
    let body = match path {
        _ if path.starts_with("/v1/search?name=Portland&") => {
            json!({"results": [town("Oregon", 45.5), town("Maine", 43.6)]})
        }
        _ if path.starts_with("/v1/search?") => json!({"generationtime_ms": 0.4}),
        // As it is when the clocks go forward tonight.
        _ if path.starts_with("/v1/forecast?latitude=43.6&") && path.ends_with("mph") => {
            let mut forecast = forecast();
            forecast["timezone"] = "Etc/GMT+4".into();
            forecast
        }
        _ if path.starts_with("/v1/forecast?latitude=43.6&") => forecast(),
        _ => {
            return (
                429,
                json!({"error": true, "reason": "Daily API request limit exceeded"})
                    .to_string()
                    .into(),
            );
        }
    };
    (200, body.to_string().into())
}

#[test]
fn the_weather_at_home_and_elsewhere() {
    let (rig, server) = (Rig::new(), Server::start(open_meteo));
    let servers = format!("[weather]\nserver = '{0}'\ngeocoder = '{0}/'\n", server.address);
    rig.configure(&servers);
    // Loopback must not go through it.
    let _service = rig.start_with(rig.command(JARVIS).env("HTTP_PROXY", "http://127.0.0.1:1"));
    assert_eq!(rig.ask("what's the weather"), "For which town?");
    assert_eq!(server.asked(), [""; 0]);
    for (request, reply) in [
        (
            "Portland Maine",
            "Right now in Portland, Maine: 0 degrees and overcast. \
             Today: light rain, with a high of 5 and a low of -2, and the chance of rain is 60 percent.",
        ),
        (
            "what about tomorrow",
            "Tomorrow in Portland, Maine: snow, with a high of 2 and a low of -6, and the chance of snow is 95 percent.",
        ),
        ("and tomorrow evening", "Tomorrow at 6:00 PM in Portland, Maine: 2 degrees and foggy."),
        ("and the day after tomorrow", "I have no forecast of that. They reach 16 days ahead."),
        ("weather in Atlantis", "I can't find a place called Atlantis."),
        ("weather in Portland", "The weather service answered with error 429."),
    ] {
        assert_eq!(rig.ask(request), reply);
    }
    assert!(rig.ask("what time is it in Portland, Maine").ends_with(" in Portland, Maine."));

    rig.configure(&format!("{servers}city = 'Portland, ME, US'\nunits = 'Fahrenheit'"));
    rig.ctl(&["reload"]).ok();
    assert_eq!(
        rig.ask("how windy is it"),
        "Right now in Portland, Maine, United States: the wind is 12 mph."
    );
    assert!(
        server.asked().pop().unwrap().ends_with("&temperature_unit=fahrenheit&wind_speed_unit=mph")
    );
    let (sun, evening) = (rig.ask("when is sunrise tomorrow"), rig.ask("weather tomorrow at 7 pm"));
    assert!(sun.contains("8:14 AM") && evening.contains("foggy"), "{sun} {evening}");

    let model = Model::start();
    rig.configure(&format!("{servers}city = 'Portland, ME'\n{}", model.settings()));
    rig.ctl(&["reload"]).ok();
    model.will([calls(&[("weather.forecast", json!({"place": "", "when": ""}))]), says("Cold.")]);
    let told = rig.ask("kindly advise me about a coat") + &model.last_prompt();
    assert!(told.contains("0 degrees and overcast"), "{told}");
}

#[test]
fn the_news_by_topic_and_only_what_is_new() {
    let titles =
        Arc::new(Mutex::new(vec!["Rates &amp;amp; rents rise", "Rover finds ice on Mars"]));
    let served = titles.clone();
    let server = Server::start(move |path| {
        let item = |title: &&str| format!("<item><title>{title}</title></item>");
        let items: String = served.lock().unwrap().iter().map(item).collect();
        match path {
            "/rss" => (200, format!("<rss version=\"2.0\"><channel>{items}</channel></rss>").into()),
            "/atom" => (200, r#"<feed xmlns="http://www.w3.org/2005/Atom"><entry><title type="html">&lt;b>Chips&lt;/b> shrink?</title></entry></feed>"#.into()),
            "/huge" => (200, vec![b' '; 11 << 20]),
            _ => (200, "<html>Sign in to this network".into()),
        }
    });
    let (rig, at) = (Rig::new(), &server.address);
    let off = "world = []\nscience = []\nsport = []";
    rig.configure(&format!("[news]\ntop = '{at}/rss'\nTechnology = ['{at}/atom', '{at}/page']\nbusiness = '{at}/huge'\n{off}"));
    let _service = rig.start();
    assert_eq!(server.asked(), [""; 0], "nothing goes online unprompted");
    let broken = "The news feed at 127.0.0.1 sent something that I can't read.";
    assert_eq!(
        rig.ask("what's the news"),
        "The headlines: Rates & rents rise. Rover finds ice on Mars."
    );
    assert_eq!(rig.ask("tech news"), format!("The headlines on tech: Chips shrink? {broken}"));
    assert_eq!(rig.ask("business news"), "The news feed at 127.0.0.1 sent more than I can read.");
    assert!(
        rig.ask("any news about the rover")
            .starts_with("The headlines on rover: Rover finds ice on Mars. The news feed")
    );

    let watch = || rig.ctl(&["routine", "run", "topic watch"]).ok();
    assert_eq!(watch(), "There is nothing to report.\n");
    titles.lock().unwrap().push("Bridge reopens");
    assert_eq!(
        [watch(), watch()],
        ["A new headline: Bridge reopens.\n", "There is nothing to report.\n"]
    );

    let briefing = rig.ask("give me my briefing");
    assert!(
        briefing.starts_with("It's ") && briefing.contains("I don't know your town."),
        "{briefing}"
    );
    assert!(briefing.contains("Nothing more is due today. The headlines: Rates"), "{briefing}");
}

#[test]
fn a_feed_that_would_break_its_parser_or_a_terminal_spoils_no_other() {
    let server = Server::start(|path| {
        let media = r#"xmlns="http://search.yahoo.com/mrss/""#;
        let item = match path {
            "/deep" => format!("<content {media}>{}", "<content>".repeat(200_000)),
            "/long" => format!(r#"<text {media} start="{}">Hello</text>"#, "9".repeat(30)),
            _ => "<title>Rain\u{1b}at\0noon</title>".into(),
        };
        (200, format!(r#"<rss version="2.0"><channel><item>{item}</item></channel></rss>"#).into())
    });
    let (rig, at) = (Rig::without_models(), &server.address);
    rig.configure(&format!("[news]\ntop = ['{at}/deep', '{at}/long', '{at}/signs']"));
    let _service = rig.start();
    assert_eq!(
        rig.ask("what's the news"),
        "The headlines: Rain at noon. The news feed at 127.0.0.1 sent something that I can't read."
    );
}

#[test]
fn no_network_gets_a_reason() {
    let rig = Rig::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    rig.configure(&format!("[weather]\ncity = 'Leeds'\ngeocoder = 'http://{closed}'"));
    let _service = rig.start();
    assert_eq!(
        rig.ask("will it rain"),
        "I can't reach the service that finds towns. The network may be down."
    );
}

mod timings {
    use super::*;

    #[test]
    #[ignore = "a benchmark; run benches/services"]
    fn weather_and_news() {
        for size in SIZES {
            let story = "The council met again on Monday. ".repeat(30);
            let item = |number| {
                format!(
                    "<item><title>Bridge {number} opens</title><description>{story}</description></item>"
                )
            };
            let items = String::from_iter((0..50 * size).map(item));
            let server = Server::start(move |path| match path {
                "/rss" => {
                    (200, format!("<rss version='2.0'><channel>{items}</channel></rss>").into())
                }
                _ => open_meteo(path),
            });
            let (rig, at) = (Rig::new(), &server.address);
            let topics = ["top", "world", "science", "sport", "technology", "business"];
            let feeds = topics.map(|topic| format!("{topic} = '{at}/rss'\n")).concat();
            let weather = format!("server = '{at}'\ngeocoder = '{at}'\ncity = 'Portland, ME'");
            rig.configure(&format!("[weather]\n{weather}\n[news]\n{feeds}"));
            let (card, _service) = (Card::plug_in(&rig), rig.start());
            Stopwatch::new(&rig, &card, &format!("Feeds of {} stories", 50 * size)).time(
                "What is the weather tomorrow?
                What is the news?
                Any news about the bridge?",
            );
        }
    }
}
