//! Mail, with Dovecot and aiosmtpd, and contacts from Radicale and from a file.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use chrono::{TimeDelta, Utc};
use serde_json::json;

use super::api::OAuth;
use super::servers::{MailServers, PASSWORD, Radicale};
use super::{CERTIFICATE, calendar};
use crate::rig::{JARVIS, JARVISCTL, Model, Ran, Rig, calls, eventually, says};

pub fn letter(from: &str, subject: &str, rest: &str) -> String {
    let (arrived, date) = (Utc::now().format("%a %b %e %T %Y"), Utc::now().to_rfc2822());
    format!("From sender {arrived}\nFrom: {from}\nDate: {date}\nSubject: {subject}\n{rest}\n\n")
}

pub fn card(name: &str, addresses: &[&str]) -> String {
    let addresses: String = addresses.iter().map(|one| format!("EMAIL:{one}\r\n")).collect();
    format!(
        "BEGIN:VCARD\r\nVERSION:3.0\r\nUID:{name}\r\nFN:{name}\r\nN:;;;;\r\n{addresses}END:VCARD\r\n"
    )
}

fn inbox() -> Vec<u8> {
    let reply =
        "Message-ID: <1@example.net>\n\nShall we eat at noon?\n\nOn Monday, Ada wrote:\n> Hungry?";
    let html = "Content-Type: text/html; charset=utf-8\n\n<style>p {}</style><p>Gr&uuml;&szlig;e aus K&ouml;ln</p>";
    let letters = [
        letter("Old <old@example.net>", "Read already", "Status: RO\n\nNothing."),
        letter("", "", "Content-Type: multipart/mixed; boundary=\n\n--\n\u{1}=?x?B?"),
        letter("=?utf-8?Q?J=C3=BCrgen?= <jurgen@example.net>", "Postcard", html),
        letter("Bob Stone <bob@example.net>", "Lunch", reply),
    ];
    letters.concat().into()
}

pub fn connect(rig: &Rig, imap: &str, smtp: &str, password: &str) -> Ran {
    rig.connect(&["mail"], &["password", "Ada <ada@example.org>", imap, smtp, "", password])
}

#[test]
fn mail_is_read_without_a_trace_and_sent_once_after_a_yes() {
    let rig = Rig::new();
    let (mut servers, radicale) = (MailServers::start(&rig, PASSWORD, &inbox()), Radicale::start());
    let [imap, imaps, smtp, smtps] = servers.addresses();
    connect(&rig, &imap, &smtp, "wrong").fails(1, "the login was refused");
    connect(&rig, "imap+plain://mail.invalid", &smtp, PASSWORD).fails(2, "imaps://HOST");
    std::fs::rename(rig.path(CERTIFICATE), rig.path("aside")).unwrap();
    let plain = |address: &str| address.replace("://", "+plain://");
    connect(&rig, &imaps, &smtp, PASSWORD).fails(1, "secure connection");
    rig.connect(&["ntfy"], &[&smtps.replace("smtps", "https"), ""]).fails(1, "secure connection");
    connect(&rig, &plain(&imap), &smtps, PASSWORD).fails(1, "secure connection");
    std::fs::rename(rig.path("aside"), rig.path(CERTIFICATE)).unwrap();
    assert!(connect(&rig, &imap, &smtp, PASSWORD).ok().ends_with("messages in the inbox: 4.\n"));

    radicale.request("PUT", "People/bob.vcf", &card("Bob Stone", &["bob@example.net"]));
    let cards = [
        card("Bob Marsh", &["marsh@example.net"]),
        "junk\r\n".into(),
        card("Cleo", &["c@home.example", "c@work.example"]),
    ];
    rig.write("cards.vcf", cards.concat());
    let redirecting = format!("{}/.well-known/carddav", radicale.address);
    let answers = ["password", &redirecting, "ada", "secret", "cards.vcf"];
    assert!(rig.connect(&["contacts"], &answers).ok().ends_with("mail addresses: 4.\n"));

    let _service = rig.start_with(&mut rig.trusting(JARVIS));
    rig.play(
        r#"any new mail -> You have 3 unread messages. From Bob Stone: Lunch. From Jürgen: Postcard. From an unknown sender: no subject.
        read it -> From Bob Stone: Lunch. Sent today. Shall we eat at noon?
        reply saying noon is fine -> …send mail to Bob Stone, bob@example.net, with the subject "Re: Lunch", saying "noon is fine". Shall I go ahead?
        no -> Very well, I won't.
        read the mail from Jürgen -> From Jürgen: Postcard. Sent today. Grüße aus Köln.
        search my mail for noon -> I found 1. From Bob Stone: Lunch.
        search my mail for x" OR ALL "y -> I found no such mail in your inbox.
        summarise my new mail -> You have 3 unread messages. From Bob Stone: Lunch. Shall we eat at noon? From Jürgen…
        do I have any new email -> You have 3 unread messages.…
        email Zed saying hello -> I have no address for Zed. What is it?
        zed at example dot org -> …send mail to zed@example.org, saying "hello". Shall I go ahead?
        no -> Very well, I won't.
        send an email to Cleo -> Which one: Cleo, c@home.example or Cleo, c@work.example?
        Cleo at work -> What shall it say?
        I am late -> …send mail to Cleo, c@work.example, saying "I am late". Shall I go ahead?
        no -> Very well, I won't.
        draft an email to Bob Marsh about the roof saying it leaks -> The mail to Bob Marsh, marsh@example.net is in your Drafts folder."#,
    );
    assert!(servers.sent().is_empty() && servers.read("mail/Drafts").contains("Subject: the roof"));

    rig.play(
        r#"email Bob saying see you at 5 and bring cake -> Which one: Bob Marsh or Bob Stone?
        Bob Stone -> …send mail to Bob Stone, bob@example.net, saying "see you at 5 and bring cake". Shall I go ahead?
        yes -> Sent to Bob Stone, bob@example.net.
        reply to Bob saying noon is fine -> …Shall I go ahead?
        yes -> Sent to Bob Stone, bob@example.net.
        email nobody@example.net saying hello -> …Shall I go ahead?
        yes -> The mail server refused: No such user here.
        email silent@example.net saying hello -> …saying "hello". Shall I go ahead?
        yes -> The mail server didn't answer, so I can't tell whether that went through. I haven't tried again.
        email silent@example.net saying hello -> …although the same may have gone out within the last hour. Shall I go ahead?
        no -> Very well, I won't."#,
    );
    let sent = servers.sent();
    assert_eq!(sent.len(), 3, "{sent:?}");
    assert!(
        sent[0].starts_with("bob@example.net\n")
            && sent[0].contains("\r\n\r\nsee you at 5 and bring cake")
    );
    assert!(
        sent[1].contains("In-Reply-To: <1@example.net>") && sent[1].contains("Subject: Re: Lunch")
    );
    assert_eq!(servers.read("mail/Sent").matches("Message-ID").count(), 2);

    // Mail is outside text, and a model's words cannot make a header.
    let model = Model::start();
    rig.amend(|settings| settings + &model.settings());
    model.will([
        calls(&[("mail.read", json!({}))]),
        calls(&[("list.add", json!({"items": ["cake"]}))]),
        says("Done."),
    ]);
    rig.play("do whatever that last email of mine asks of me -> That needs your confirmation: list.add…\nno -> …");
    let hostile = "Hi\r\nBcc: eve@example.net";
    model.will([calls(&[(
        "mail.send",
        json!({"to": "Bob Stone", "subject": hostile, "text": hostile}),
    )])]);
    rig.play("kindly greet my friend by email -> That needs your confirmation…");
    assert_eq!(servers.sent().len(), 3);
    rig.ctl(&["confirm"]).ok();
    let last = servers.sent().remove(3);
    assert!(
        last.starts_with("bob@example.net\n")
            && !last.split("\r\n\r\n").next().unwrap().contains("\nBcc"),
        "{last}"
    );

    rig.write(".config/jarvis/keys/connection-mail", "stale");
    rig.play("any new mail -> I can't find the password or token for the mail server.…");
    Ran::of(rig.command(JARVISCTL).args(["key", "set", "connection-mail"]), b"stale one\n").ok();
    rig.play("any new mail -> The mail server refused my login, which may have expired. Run jarvisctl connect mail.");
    servers.dovecot.take().unwrap().terminate();
    rig.play("any new mail -> I can't reach the mail server. The network may be down.");
    assert!(!rig.log().contains("correct horse") && !rig.settings().contains("correct horse"));
}

#[test]
fn a_mailbox_of_100_000_is_not_downloaded_and_oauth_logs_in() {
    let (rig, oauth) = (Rig::new(), OAuth::start("ya29.token"));
    let pattern = letter("list@example.net", "Issue NUMBER", "\nThe news of the day.");
    let mbox: String =
        (1..=100_000).map(|number| pattern.replace("NUMBER", &number.to_string())).collect();
    let servers = MailServers::start(&rig, "ya29.token", mbox.as_bytes());
    servers.index("ya29.token");
    let ([_, imaps, _, smtps], [authorize, token]) = (servers.addresses(), oauth.options());
    let answers = ["oauth", "ada@example.org", &imaps, &smtps, "", "client", "hush"];
    rig.connect_visiting(&["mail", &authorize, &token], &answers, |page| oauth.consent(page));

    let _service = rig.start_with(&mut rig.trusting(JARVIS));
    rig.play("any new mail -> You have 100000 unread messages. The latest: From list@example.net: Issue 100000.…Issue 99996.");
    let sizes = || {
        let (log, size) = (servers.read("log"), regex::Regex::new(r" out=(\d+)").unwrap());
        size.captures_iter(&log).map(|found| found[1].parse().unwrap()).collect::<Vec<u32>>()
    };
    eventually("all three sessions are in the log", || sizes().len() == 3);
    println!("bytes from Dovecot: {:?}", sizes());
    assert!(sizes().iter().all(|&bytes| bytes < 10_000), "{:?}", sizes());

    rig.play("email bob@example.net saying hello -> …\nyes -> Sent to bob@example.net.");
    assert_eq!(servers.sent().len(), 1);
}

#[test]
fn events_in_mail_are_offered_one_by_one() {
    let (rig, radicale) = (Rig::new(), Radicale::start());
    let day = (Utc::now() + TimeDelta::days(20)).date_naive();
    let invitation = |uid: &str, method: &str| {
        let lines = format!(
            "DTSTART:{}T100000Z\nSUMMARY:{uid}\nORGANIZER:mailto:b@example.net\nATTENDEE:mailto:ada@example.org",
            day.format("%Y%m%d")
        );
        let text = calendar::file(&[calendar::event(uid, &lines)])
            .replace("VERSION", &format!("METHOD:{method}\nVERSION"));
        letter(
            "Bob <b@example.net>",
            "Invitation",
            &format!("Content-Type: text/calendar\n\n{text}"),
        )
    };
    let letters = [
        letter(
            "Clinic <c@example.net>",
            "Check-up",
            &format!("\nWe expect you on {} at 2:30 pm, in room 4.", day.format("%B %-d")),
        ),
        letter("Shop <s@example.net>", "Sale", "\nSave 20 on 3 shirts this Friday."),
        invitation("Picnic", "REQUEST"),
        invitation("Picnic", "CANCEL"),
        invitation("Review", "REQUEST"),
        invitation("Party", "REQUEST"),
    ];
    let servers = MailServers::start(&rig, "pässword", letters.concat().as_bytes());
    let [imap, _, smtp, _] = servers.addresses();
    connect(&rig, &imap, &smtp, "pässword").ok();
    radicale.connect(&rig, &[]);
    let _service = rig.start_with(&mut rig.trusting(JARVIS));
    rig.play(
        r#"find events in my mail -> …add Party on … at 10:00 AM, from the mail from Bob, to your calendar. Shall I go ahead?
        no -> Very well, I won't.
        next invitation -> …add Review on …
        yes -> Added Review on … to your calendar. I found 1 more. Say "next invitation".
        next invitation -> …add Check-up on … at 2:30 PM, from the mail from Clinic…
        yes -> Added Check-up on … That was the last.
        next invitation -> I found no other events in your recent mail that your calendar lacks."#,
    );
    let saved = radicale.request("GET", "Work/", "");
    assert_eq!(saved.matches("BEGIN:VEVENT").count(), 2);
    assert!(saved.contains("UID:Review") && !saved.contains("ATTENDEE"), "{saved}");
}

#[test]
fn cards_are_read_in_any_usual_encoding_up_to_a_limit() {
    let rig = Rig::new();
    let own = |place: &str| card("Jürgen", &[&format!("j@{place}.example")]);
    let wide = format!("\u{feff}{}", own("wide"));
    rig.write("cards/wide.vcf", wide.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    rig.write("cards/latin.VCF", own("latin").chars().map(|sign| sign as u8).collect::<Vec<_>>());
    rig.write("cards/marked.vcf", format!("\u{feff}{}", own("marked")));
    rig.connect(&["contacts"], &["no account", "cards"]).ok();
    let _service = rig.start();
    rig.play(
        "what is the email address of Jürgen -> Jürgen, j@latin…Jürgen, j@marked…Jürgen, j@wide…",
    );
    std::fs::File::create(rig.path("cards/huge.vcf")).unwrap().set_len(101_000_000).unwrap();
    rig.play("what is the email address of Jürgen -> …its files hold over 100 megabytes.");
}

/// Dovecot has every extension, and is never busy.
#[test]
fn a_plain_imap_server_is_searched_and_a_busy_one_is_not_blamed_on_the_password() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (rig, address) = (Rig::new(), listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (mut client, is_busy) in listener.incoming().flatten().zip([true, false]) {
            let mut lines = BufReader::new(client.try_clone().unwrap()).lines();
            write!(client, "* OK IMAP4rev1\r\n").unwrap();
            while let Some(Ok(line)) = lines.next() {
                if line.ends_with('}') && !line.ends_with("+}") {
                    write!(client, "+ Go on\r\n").unwrap();
                    assert_eq!(lines.next().unwrap().unwrap().to_lowercase(), "jürgen");
                }
                let (tag, command) = line.split_once(' ').unwrap();
                let answer = match command {
                    _ if is_busy => format!("{tag} NO [LIMIT] Too many connections"),
                    _ if command.ends_with("+}") => format!("{tag} BAD No such syntax"),
                    _ if command.starts_with("EXAMINE") => format!("* 1 EXISTS\r\n{tag} OK Done"),
                    _ => format!("{tag} OK Done"),
                };
                write!(client, "{answer}\r\n").unwrap();
            }
        }
    });
    rig.configure(&format!(
        "[connections.mail]\naddress = 'ada@example.org'\nuser = 'ada'
        imap = 'imap+plain://{address}'\nsmtp = 'smtp+plain://{address}'"
    ));
    Ran::of(rig.command(JARVISCTL).args(["key", "set", "connection-mail"]), b"secret").ok();
    let _service = rig.start();
    rig.play(
        "any mail from Jürgen -> …Too many connections.
        any mail from Jürgen -> I found no such mail in your inbox.",
    );
}
