//! Who gets in.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Stdio;

use super::*;
use crate::rig::{Process, eventually};

#[test]
fn it_is_off_until_asked_for_and_then_needs_a_token_its_own_host_and_its_own_origin() {
    let rig = Rig::without_models();
    rig.configure("[http]\nport = 0");
    let _service = rig.start();
    assert_eq!(rig.status()["parts"]["http"], Value::Null);
    let api = Api::new(&rig);
    assert!(api.site.starts_with("http://127.0.0.1:"));
    let status = |header: &str| api.get("/api/health", &["-H", header]).0;
    assert_eq!(status(&format!("Origin: {}", api.site)), 200);
    assert_eq!(status("Host: localhost:7466"), 200);
    for header in ["Host: rebound.example", "Host:", "Origin: http://127.0.0.1:1", "Origin: null"] {
        assert_eq!(status(header), 403, "{header}");
    }
    let stranger = Api { rig: &rig, site: api.site.clone(), token: "0".repeat(64) };
    for path in ["health", "events", "memory", "settings", "videos", "reports/1", "gauges"] {
        assert_eq!(stranger.get(&format!("/api/{path}"), &[]).0, 401, "{path}");
    }
    assert_eq!(stranger.post("/api/press", json!({"button": "mute"})).0, 401);
    assert!(stranger.get("/", &["-i"]).1.contains("content-security-policy: default-src 'self'"));
    rig.ctl(&["dashboard", "pair"]).fails(1, "closed to other devices");

    rig.ctl(&["config", "set", "http.enabled", "false"]).ok();
    eventually("the port is closed", || api.get("/", &[]).0 == 0);
}

#[test]
fn a_code_pairs_once_over_tls_and_wrong_guesses_close_the_door() {
    let rig = Rig::without_models();
    rig.configure(&format!("{ON}network = '127.0.0.1:0'"));
    let _service = rig.start();
    let ((site, code), (_, spare)) = (link(&rig, "pair"), link(&rig, "pair"));
    assert!(rig.ctl(&["dashboard", "pair"]).ok().contains("█"));
    let mut api =
        Api { rig: &rig, site: site.replace("127.0.0.1", "localhost"), token: String::new() };
    let trust = ["--cacert", ".local/share/jarvis/certificate.pem"];
    let pair = |code: &str| {
        let body = json!({"code": code, "name": "phone\u{1b}[2J"}).to_string();
        api.get("/api/pair", &[trust[0], trust[1], "--json", &body])
    };
    let paired: Value = serde_json::from_str(&pair(&code).1).unwrap();
    assert_eq!(
        [&code, "1", "2", "3", "4", &spare].map(|code| pair(code).0),
        [401, 401, 401, 401, 401, 429]
    );
    api.token = paired["token"].as_str().unwrap().into();
    assert_eq!(api.get("/api/health", &trust).0, 200);
    assert_eq!(rig.ctl(&["dashboard", "devices", "--json"]).json()[0]["name"], "phone [2J");
    api.site = api.site.replace("https", "http");
    assert_eq!(api.get("/api/health", &[]).0, 0);

    rig.ctl(&["config", "set", "http.certificate", "missing.pem"]).ok();
    rig.await_status("/parts/http/ok", false);
}

#[test]
fn a_token_outlasts_a_restart_and_revoking_it_ends_its_stream_for_good() {
    let rig = Rig::without_models();
    rig.configure(ON);
    let service = rig.start();
    let mut api = Api::new(&rig);
    rig.ctl(&["backup", "before.db"]).ok();
    let backup = std::fs::read(rig.path("before.db")).unwrap();
    assert!(!backup.windows(64).any(|bytes| bytes == api.token.as_bytes()));
    drop(service);
    let _service = rig.start();
    api.site = link(&rig, "link").0;
    let mut stream =
        Process::spawn(api.curl("/api/events", &[]).stdout(Stdio::piped()).stderr(Stdio::null()));
    let mut start = [0; 15];
    stream.0.stdout.as_mut().unwrap().read_exact(&mut start).unwrap();
    assert_eq!(&start, b"event: overview");
    rig.ctl(&["dashboard", "revoke", "1"]).ok();
    assert_ne!(stream.exit_code(), Some(0));
    assert_eq!(api.get("/api/health", &[]).0, 401);
    rig.ctl(&["dashboard", "revoke", "1"]).fails(2, "there is no device 1");

    rig.ctl(&["restore", "before.db"]).ok();
    eventually("it is back", || rig.ctl(&["dashboard", "link"]).code == 0);
    api.site = link(&rig, "link").0;
    assert_eq!(api.get("/api/health", &[]).0, 401);
}

#[test]
fn bodies_and_connections_have_limits() {
    let rig = Rig::without_models();
    rig.configure(ON);
    let _service = rig.start();
    let api = Api::new(&rig);
    assert_eq!(api.post("/api/chat", json!({"text": "x".repeat(100_000)})).0, 413);
    assert_eq!(api.post("/api/chat", json!({"text": "x".repeat(20_000)})).0, 400);
    assert_eq!(api.post("/api/chat", json!({"words": 1})).0, 422);
    assert!(api.get("/api/chat", &["--json", "{"]).1.starts_with(r#"{"error":"#));
    rig.write("large", vec![0; 13 << 20]);
    assert_eq!(api.get("/api/transcribe", &["--data-binary", "@large"]).0, 413);

    let connect = |_| TcpStream::connect(api.site.trim_start_matches("http://")).unwrap();
    let mut crowd: Vec<_> = (0..101).map(connect).collect();
    let mut answer = String::new();
    crowd[100].write_all(b"GET / HTTP/1.0\r\n\r\n").ok();
    crowd[100].read_to_string(&mut answer).ok();
    assert_eq!(answer, "");
    assert!(rig.ask("what time is it").starts_with("It's"));
    drop(crowd);
    eventually("there is room again", || api.get("/api/health", &[]).0 == 200);
}
