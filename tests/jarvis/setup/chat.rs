//! A chat server on loopback, which notes the keys that it is shown.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub struct Chat {
    pub url: String,
    last_key: Arc<Mutex<Option<String>>>,
}

impl Chat {
    /// Each of `models` answers with its name, except "broken". With a `key`, it takes no other.
    pub fn start(models: &[&str], key: Option<&'static str>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/v1", listener.local_addr().unwrap());
        let chat = Self { url, last_key: Arc::default() };
        let last_key = chat.last_key.clone();
        let models = Vec::from_iter(models.iter().map(|name| json!({"id": name})));
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (path, shown, request) = read(&stream);
                let (status, body) = match &*path {
                    _ if key.is_some() && shown.as_deref() != key => (401, String::new()),
                    "/v1/models" => (200, json!({"data": models}).to_string()),
                    "/v1/chat/completions" if request["model"] != "broken" => {
                        (200, greeting(request["model"].as_str().unwrap()))
                    }
                    _ => (404, String::new()),
                };
                *last_key.lock().unwrap() = shown;
                let kind = if request.is_null() { "application/json" } else { "text/event-stream" };
                let head = format!("Content-Type: {kind}\r\nConnection: close");
                write!(stream, "HTTP/1.1 {status} Status\r\n{head}\r\n\r\n{body}").ok();
            }
        });
        chat
    }

    /// The bearer key of the latest request.
    pub fn last_key(&self) -> Option<String> {
        self.last_key.lock().unwrap().take()
    }
}

fn read(stream: &TcpStream) -> (String, Option<String>, Value) {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let header = |start| head.iter().find_map(|line| line.strip_prefix(start));
    let length = header("content-length: ").map_or(0, |length| length.parse().unwrap());
    let body = serde_json::from_reader(reader.take(length)).unwrap_or_default();
    let path = head[0].split(' ').nth(1).unwrap();
    (path.into(), header("authorization: Bearer ").map(String::from), body)
}

fn greeting(model: &str) -> String {
    let words = json!({"choices": [{"delta": {"content": format!("Good day from {model}.")}}]});
    let end = json!({"choices": [{"delta": {}, "finish_reason": "stop"}]});
    format!("data: {words}\n\ndata: {end}\n\ndata: [DONE]\n\n")
}
