//! A chat model that follows a script, behind an OpenAI-compatible server on loopback.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

#[derive(Default)]
struct Script {
    answers: VecDeque<Value>,
    requests: Vec<Value>,
    rule: Option<Arc<Rule>>,
}

/// Gives the answer to a request, or none to fail it. It can tell from the client when that hangs up.
type Rule = dyn Fn(&Value, &TcpStream) -> Option<Value> + Send + Sync;

pub struct Model {
    pub address: String,
    script: Arc<Mutex<Script>>,
}

pub fn says(text: &str) -> Value {
    json!({"content": text})
}

pub fn calls(calls: &[(&str, Value)]) -> Value {
    let call = |(index, (name, arguments)): (usize, &(&str, Value))| json!({"index": index, "function": {"name": name, "arguments": arguments.to_string()}});
    json!({"tool_calls": calls.iter().enumerate().map(call).collect::<Value>()})
}

impl Model {
    /// Once its script has run out, it fails.
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let model =
            Self { address: listener.local_addr().unwrap().to_string(), script: Arc::default() };
        let script = model.script.clone();
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let script = script.clone();
                std::thread::spawn(move || serve(client, &script));
            }
        });
        model
    }

    /// Its table in the settings.
    pub fn settings(&self) -> String {
        format!(
            "[[models]]\nurl = 'http://{}/v1'\nname = 'scripted'\ntools = 'native'\n",
            self.address
        )
    }

    pub fn will(&self, answers: impl IntoIterator<Item = Value>) {
        self.script.lock().unwrap().answers = answers.into_iter().collect();
    }

    /// For requests whose order is not known.
    pub fn follows(
        &self,
        rule: impl Fn(&Value, &TcpStream) -> Option<Value> + Send + Sync + 'static,
    ) {
        self.script.lock().unwrap().rule = Some(Arc::new(rule));
    }

    /// The requests that it has had since the last call.
    pub fn requests(&self) -> Vec<Value> {
        std::mem::take(&mut self.script.lock().unwrap().requests)
    }

    /// The messages of the last of those, as one text.
    pub fn last_prompt(&self) -> String {
        self.requests().pop().unwrap()["messages"].to_string()
    }
}

fn serve(mut client: TcpStream, script: &Mutex<Script>) -> Option<()> {
    let mut reader = BufReader::new(&client);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head
        .iter()
        .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok())?;
    let request: Value = serde_json::from_reader(reader.take(length)).ok()?;
    let (next, rule) = {
        let mut script = script.lock().unwrap();
        script.requests.push(request.clone());
        (script.answers.pop_front(), script.rule.clone())
    };
    let response = match next.or_else(|| rule?(&request, &client)) {
        None => "500 Error\r\n\r\n".into(),
        Some(delta) => {
            let chunk = json!({"choices": [{"index": 0, "delta": delta, "finish_reason": "stop"}]});
            format!(
                "200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\ndata: {chunk}\n\ndata: [DONE]\n\n"
            )
        }
    };
    write!(client, "HTTP/1.1 {response}").ok()
}
