//! Reading pages and searching, against servers on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::rig::{JARVISCTL, Ran, Rig, Server};

const FIRST: &str =
    "The ferry to the island leaves at seven, weather permitting, and takes an hour.";
const SECOND: &str = "Bicycles travel free, but dogs, however small, need a ticket of their own.";

fn article() -> String {
    format!(
        "<title>Crossing to the island</title><script>track()</script>
         <nav><a href=/>Home</a> <a href=/shop>Shop</a></nav>
         <article><p>{FIRST}</p><p>{SECOND}</p></article><footer>All rights reserved</footer>"
    )
}

/// A server that gives each path a status, one header and a body. Returns its `host:port`.
fn site(pages: Vec<(&'static str, u16, String, Vec<u8>)>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
            let path = head[0].split([' ', '?']).nth(1).unwrap();
            let (_, status, header, body) = pages.iter().find(|page| page.0 == path).unwrap();
            let head = format!("HTTP/1.1 {status} Status\r\n{header}\r\nConnection: close\r\n\r\n");
            stream.write_all(&[head.as_bytes(), body].concat()).ok();
        }
    });
    host
}

fn redirect(path: &'static str, to: &str) -> (&'static str, u16, String, Vec<u8>) {
    (path, 302, format!("Location: {to}"), vec![])
}

fn typed(path: &'static str, media_type: &str, body: &str) -> (&'static str, u16, String, Vec<u8>) {
    (path, 200, format!("Content-Type: {media_type}"), body.into())
}

fn host_of(server: &Server) -> &str {
    server.address.trim_start_matches("http://")
}

/// What gdbus prints for a call of `tool`, with its line breaks restored.
#[track_caller]
fn call(rig: &Rig, tool: &str, arguments: Value) -> String {
    let mut gdbus = rig.command("gdbus");
    gdbus.args(["call", "--session", "--dest", "org.jarvis.Assistant"]);
    gdbus.args(["--object-path", "/org/jarvis/Assistant"]);
    gdbus.args(["--method", "org.jarvis.Assistant1.CallTool", tool, &arguments.to_string()]);
    Ran::of(&mut gdbus, b"").ok().trim_end().replace("\\n", "\n")
}

#[test]
fn files_are_read_with_no_service() {
    let rig = Rig::new();
    rig.write("ferry.HTML", article());
    let text = format!("{FIRST}\n\n{SECOND}");
    assert_eq!(rig.ctl(&["read", "ferry.HTML"]).ok(), format!("{text}\n"));
    assert_eq!(
        rig.ctl(&["read", "--json", "ferry.HTML"]).json(),
        [json!({"title": "Crossing to the island", "text": text})]
    );
    rig.write("notes.md", "# Notes\n\n<b>kept</b>\n");
    assert_eq!(rig.ctl(&["read", "notes.md"]).ok(), "# Notes\n\n<b>kept</b>\n");

    rig.write("photo.png", "picture");
    rig.write("blank.html", "<script>draw()</script>");
    rig.write("deep.html", "<div>".repeat(200_000));
    rig.write("huge.txt", vec![b'a'; 11 << 20]);
    for (file, code, reason) in [
        ("photo.png", 2, "its type is png"),
        ("blank.html", 1, "I found no text"),
        ("deep.html", 1, "too complicated"),
        ("huge.txt", 2, "larger than 10 MiB"),
        ("missing.html", 2, "No such file"),
        ("models", 2, "not an ordinary file"),
    ] {
        rig.ctl(&["read", file]).fails(code, reason);
    }
}

/// A PDF of one page, with this stream as its content.
pub fn pdf(content: &str) -> Vec<u8> {
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>/XObject<</X 4 0 R>>>>>>",
        &format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ];
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let trailer = format!("trailer\n<</Size 6/Root 1 0 R>>\nstartxref\n{}\n%%EOF", file.len());
    format!("{file}xref\n0 6\n0000000000 65535 f \n{table}{trailer}").into()
}

#[test]
fn a_pdf_is_read_in_a_process_that_may_crash() {
    let (rig, good) = (Rig::new(), pdf(&format!("BT /F 10 Tf 20 700 Td ({FIRST}) Tj ET")));
    rig.write("ferry.pdf", &good);
    assert_eq!(rig.ctl(&["read", "ferry.pdf"]).ok(), format!("{FIRST}\n"));
    let host =
        site(vec![("/a.pdf", 200, "Content-Type: application/octet-stream".into(), good.clone())]);
    rig.configure(&format!("[web]\nprivate_hosts = '{host}'"));
    assert!(rig.ctl(&["read", &format!("http://{host}/a.pdf")]).ok().starts_with(FIRST));
    // Cut short, with a font that is not there, and drawing itself without end.
    for bad in [good[..200].to_vec(), pdf("BT /G 10 Tf (a) Tj ET"), pdf("/X Do")] {
        rig.write("bad.pdf", bad);
        rig.ctl(&["read", "bad.pdf"]).fails(1, "is damaged");
    }
    rig.write("scan.pdf", pdf(""));
    rig.ctl(&["read", "scan.pdf"]).fails(1, "I found no text");
}

#[test]
fn a_private_host_is_read_only_if_listed_even_after_a_redirect() {
    let (rig, other) = (Rig::new(), Server::start(|_| (200, article().into())));
    let by_name = other.address.replace("127.0.0.1", "localhost");
    let host = site(vec![
        redirect("/moved", "page"),
        typed("/page", "text/html; charset=utf-8", &article()),
        redirect("/away", &other.address),
        redirect("/named", &by_name),
    ]);
    let read = |path: &str| {
        // A listed private host must not go through the proxy.
        let mut command = rig.command(JARVISCTL);
        command.env("HTTP_PROXY", &other.address).args(["read", &format!("http://{host}{path}")]);
        Ran::of(&mut command, b"")
    };
    read("/page").fails(1, &format!("I won't fetch from {host}"));

    rig.configure(&format!("[web]\nprivate_hosts = '{host}'"));
    assert!(read("/moved").ok().starts_with(FIRST));
    read("/away").fails(1, &format!("I won't fetch from {}", host_of(&other)));
    read("/named").fails(1, "I won't fetch from localhost:");
    let as_a_number = other.address.replace("127.0.0.1", "0x7f000001");
    rig.ctl(&["read", &as_a_number]).fails(1, "I won't fetch from 127.0.0.1:");
    assert_eq!(other.asked(), [""; 0]);

    rig.configure(&format!("[web]\nprivate_hosts = ['{host}', 'localhost']"));
    assert!(read("/named").ok().starts_with(FIRST));
    assert_eq!(other.asked(), ["/"]);
}

#[test]
fn a_page_that_cannot_be_read_gets_a_reason() {
    let rig = Rig::new();
    rig.write("bomb", vec![b' '; 11 << 20]);
    Ran::of(rig.command("gzip").arg("bomb"), b"").ok();
    let host = site(vec![
        redirect("/loop", "/loop"),
        redirect("/file", &format!("file://{}", rig.path("bus.conf").display())),
        typed("/picture", "image/png", "picture"),
        typed("/data", "application/json", r#"{"tide": "<low>"}"#),
        ("/gone", 404, "Server: test".into(), vec![]),
        (
            "/bomb",
            200,
            "Content-Encoding: gzip".into(),
            std::fs::read(rig.path("bomb.gz")).unwrap(),
        ),
    ]);
    rig.configure(&format!("[web]\nprivate_hosts = '{host}'"));
    let read = |path: &str| rig.ctl(&["read", &format!("http://{host}{path}")]);
    assert_eq!(read("/data").ok(), "{\"tide\": \"<low>\"}\n");
    read("/loop").fails(1, "The page at 127.0.0.1 redirects too many times.");
    read("/file").fails(2, "starts with http or https");
    read("/picture").fails(2, "its type is image/png");
    read("/gone").fails(1, "answered with error 404");
    read("/bomb").fails(1, "sent more than I can read");
    rig.ctl(&["read", &format!("http://me:word@{host}/data")]).fails(2, "a password");
}

#[test]
fn a_model_reads_a_long_page_in_parts() {
    let paragraphs: String = (1..=100).map(|day| format!("<p>Day {day}. {FIRST}</p>")).collect();
    let server = Server::start(move |_| (200, format!("<title>Log</title>{paragraphs}").into()));
    let (rig, url) = (Rig::new(), &server.address);
    rig.configure(&format!("[web]\nsearch = '{url}'\nprivate_hosts = '{}'", host_of(&server)));
    let _service = rig.start();
    let first = call(&rig, "web.read", json!({"url": url}));
    assert!(
        first.starts_with("('I read part 1 of 2 of the page at 127.0.0.1.\n\nLog\n\nDay 1. "),
        "{first}"
    );
    let cut =
        "an hour.\n\n[The text is cut here. For more, read the same url with part 2.]', 'done')";
    assert!(first.ends_with(cut), "{first}");
    let second = call(&rig, "web.read", json!({"url": url, "part": 2}));
    assert!(second.ends_with(&format!("Day 100. {FIRST}', 'done')")), "{second}");
    for part in [0, 3] {
        let beyond = call(&rig, "web.read", json!({"url": url, "part": part}));
        assert!(beyond.ends_with("It ends with part 2.', 'failed')"), "{beyond}");
    }
}

fn searxng(path: &str) -> (u16, Vec<u8>) {
    let result = |number: usize| json!({"title": format!("Tea\n{number}"), "url": format!("https://{number}.example/"), "content": "Hot."});
    let answer = match path.split(['=', '&']).nth(1).unwrap() {
        "off" => return (403, vec![]),
        "busy" => return (429, vec![]),
        "portal" => return (200, "<html>Sign in".into()),
        "nothing" => json!({"results": [], "unresponsive_engines": []}),
        "down" => json!({"results": [], "unresponsive_engines": [["brave", "timeout"]]}),
        _ => json!({"results": ([1, 1, 2, 3, 4, 5, 6].map(result))}),
    };
    (200, answer.to_string().into())
}

#[test]
fn a_search_gives_five_results_or_a_reason() {
    let (rig, server) = (Rig::new(), Server::start(searxng));
    rig.configure(&format!("[web]\nsearch = '{}/searx/'", server.address));
    let _service = rig.start();
    let search = |query: &str| call(&rig, "web.search", json!({"query": query}));
    let results =
        [1, 2, 3, 4, 5].map(|n| format!("Tea {n}\nhttps://{n}.example/\nHot.")).join("\n\n");
    assert_eq!(
        search("!!w tea&format=csv"),
        format!("('I found 5 results.\n\n{results}', 'done')")
    );
    assert_eq!(server.asked(), ["/searx/search?q=%27%21%21w%27+tea%26format%3Dcsv&format=json"]);
    assert_eq!(search("nothing"), "('The search found nothing.', 'done')");
    for (query, reason) in [
        ("off", "must include json"),
        ("busy", "turning my searches away"),
        ("portal", "sent something that I can"),
        ("down", "no answer from its search engines"),
        (" ", "some words to search for"),
        (&"tea ".repeat(200), "too long"),
    ] {
        let outcome = search(query);
        assert!(outcome.contains(reason) && outcome.ends_with("'failed')"), "{outcome}");
    }

    server.asked();
    let read = call(&rig, "web.read", json!({"url": format!("{}/?q=tea", server.address)}));
    assert!(read.contains("web.private_hosts"), "the server is allowed for searching only: {read}");
    assert_eq!(server.asked(), [""; 0]);
}
