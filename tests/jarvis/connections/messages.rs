//! Sending through Slack and ntfy.

use serde_json::json;

use super::api::{Api, Request};
use crate::rig::Rig;

fn slack(Request { path, fields, headers, .. }: &Request) -> Option<(u16, serde_json::Value)> {
    let page = |field: &str, items, next: &str| json!({"ok": true, field: items, "response_metadata": {"next_cursor": next}});
    let body = match (&**path, fields["cursor"].as_str(), fields["text"].as_str()) {
        _ if headers["authorization"] != "Bearer xoxb-1" => {
            json!({"ok": false, "error": "invalid_auth"})
        }
        ("/auth.test", ..) => json!({"ok": true, "team": "Acme"}),
        ("/conversations.list", Some(""), _) => page("channels", json!([]), "more"),
        ("/conversations.list", ..) => {
            page("channels", json!([{"id": "C1", "name": "general"}]), "")
        }
        ("/users.list", ..) => {
            let people =
                [("U1", "Bob Stone", false), ("U2", "Bob Marsh", false), ("U3", "Bob Gone", true)];
            page("members", people.map(|(id, name, deleted)| json!({"id": id, "real_name": name, "deleted": deleted})).into(), "")
        }
        (.., Some("busy")) => return Some((429, json!({"ok": false, "error": "ratelimited"}))),
        (.., Some("broken")) => json!({"ok": false, "error": "internal_error"}),
        (.., Some("down")) => return Some((500, json!({}))),
        (.., Some("lost")) => return None,
        (.., Some("late")) => json!({"ok": false, "error": "token_expired"}),
        (.., Some("outside")) => json!({"ok": false, "error": "not_in_channel"}),
        _ => json!({"ok": true, "ts": "1.2"}),
    };
    Some((200, body))
}

#[test]
fn a_message_is_read_back_and_sent_at_most_once() {
    let (rig, slack) = (Rig::new(), Api::start(slack));
    let ntfy = Api::start(|_| Some((200, json!({"id": "a1", "event": "message"}))));
    rig.connect(&["slack", "--server", &slack.address], &["xoxb-0"]).fails(1, "refused");
    assert!(rig.connect(&["slack", "--server", &slack.address], &["xoxb-1"]).ok().contains("Acme"));
    rig.connect(&["ntfy"], &[&format!("{}/alerts", ntfy.address), ""]).ok();
    let _service = rig.start();
    rig.play(
        r#"send a message saying hello -> Through Telegram, Slack or ntfy?
        telegram -> Telegram isn't connected. Run jarvisctl connect telegram.
        tell Zed on Slack that lunch is here -> I can't find Zed there. To whom?
        Bob -> Which one: Bob Stone or Bob Marsh?
        Bob Marsh -> That needs your confirmation: send "lunch is here" to Bob Marsh on Slack. Shall I go ahead?
        yes -> Sent to Bob Marsh on Slack.
        send me a notification saying the oven is hot -> …Shall I go ahead?
        yes -> Sent to your topic on ntfy.
        tell general on Slack that hi <!channel> all -> Message.send needs your confirmation.…"#,
    );
    rig.ctl(&["confirm"]).ok();
    assert_eq!(ntfy.requests("alerts")[1].body, "the oven is hot");
    for (text, reply) in [
        ("busy", "Slack has had too many requests.…"),
        ("late", "Slack refused my login, which may have expired.…"),
        ("outside", "Slack refused: not in channel."),
        ("broken", "Slack didn't answer, so I can't tell…"),
        ("down", "Slack didn't answer, so I can't tell…"),
        ("lost", "Slack didn't answer, so I can't tell whether that went through.…"),
    ] {
        rig.play(&format!(
            "tell general on Slack that {text} -> …Slack. Shall I go ahead?\nyes -> {reply}"
        ));
    }
    rig.play(&format!(
        "tell general on Slack that {} -> That is longer than the limit of 4095 bytes.",
        "a".repeat(4096)
    ));
    let posts = slack.requests("chat.postMessage");
    let posts: Vec<_> = posts
        .iter()
        .map(|post| ["channel", "text"].map(|field| post.fields[field].as_str().unwrap()).join(" "))
        .collect();
    assert_eq!(
        posts,
        [
            "U2 lunch is here",
            "C1 hi &lt;!channel&gt; all",
            "C1 busy",
            "C1 late",
            "C1 outside",
            "C1 broken",
            "C1 down",
            "C1 lost"
        ]
    );
}
