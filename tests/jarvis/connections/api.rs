//! A JSON API on loopback, and an OAuth server built on it.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use reqwest::Url;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    pub headers: HashMap<String, String>,
    /// Those of the query, and of a JSON or form body.
    pub fields: Value,
    pub body: String,
}

pub struct Api {
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Api {
    /// `answer` gives a status and a body, or nothing to hang up. An array is sent as raw bytes.
    pub fn start(
        answer: impl Fn(&Request) -> Option<(u16, Value)> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let api = Self {
            address: format!("http://{}", listener.local_addr().unwrap()),
            requests: Arc::default(),
        };
        let shared = Arc::new((answer, api.requests.clone()));
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let shared = shared.clone();
                std::thread::spawn(move || {
                    let request = read(&client)?;
                    shared.1.lock().unwrap().push(request.clone());
                    let (status, body) = shared.0(&request)?;
                    let body = match body {
                        Value::Null => vec![],
                        Value::Array(_) => serde_json::from_value(body).unwrap(),
                        _ => body.to_string().into_bytes(),
                    };
                    let head = format!("HTTP/1.1 {status} Status\r\nConnection: close\r\n\r\n");
                    client.write_all(&[head.as_bytes(), &body].concat()).ok()
                });
            }
        });
        api
    }

    /// The requests so far whose paths end so.
    pub fn requests(&self, ending: &str) -> Vec<Request> {
        self.requests
            .lock()
            .unwrap()
            .iter()
            .filter(|one| one.path.ends_with(ending))
            .cloned()
            .collect()
    }
}

fn read(client: &TcpStream) -> Option<Request> {
    let mut reader = BufReader::new(client);
    let head: Vec<_> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let pairs = head.iter().filter_map(|line| line.split_once(": "));
    let headers: HashMap<String, String> =
        pairs.map(|(name, value)| (name.to_lowercase(), value.into())).collect();
    let mut body = String::new();
    let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
    reader.take(length).read_to_string(&mut body).ok()?;
    let mut url =
        Url::parse(&format!("http://localhost{}", head.first()?.split(' ').nth(1)?)).ok()?;
    if headers.get("content-type").is_some_and(|kind| kind.contains("form")) {
        url.set_query(Some(&body));
    }
    let mut fields = serde_json::from_str(&body).ok().filter(Value::is_object).unwrap_or(json!({}));
    url.query_pairs().for_each(|(name, value)| fields[&*name] = value.into());
    Some(Request { path: url.path().into(), headers, fields, body })
}

/// It checks PKCE, and each refresh token is good once.
pub struct OAuth {
    api: Api,
    pub grant: Arc<Mutex<Grant>>,
}

#[derive(Default)]
pub struct Grant {
    challenge: String,
    /// The number of the refresh token that is good.
    pub refresh: u32,
    /// The access token that it gives.
    pub access: String,
}

impl OAuth {
    pub fn start(access: &str) -> Self {
        let grant = Arc::new(Mutex::new(Grant { access: access.into(), ..Grant::default() }));
        let shared = grant.clone();
        let api = Api::start(move |Request { fields, .. }| {
            let mut grant = shared.lock().unwrap();
            let is_good = match fields["code_verifier"].as_str() {
                Some(verifier) => {
                    URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)) == grant.challenge
                }
                None => fields["refresh_token"] == format!("refresh-{}", grant.refresh),
            };
            if !is_good || fields["client_id"] != "client" {
                return Some((400, json!({"error": "invalid_grant"})));
            }
            grant.refresh += 1;
            let refresh = format!("refresh-{}", grant.refresh);
            Some((
                200,
                json!({"access_token": grant.access, "expires_in": 3600, "refresh_token": refresh}),
            ))
        });
        Self { api, grant }
    }

    pub fn options(&self) -> [String; 2] {
        ["authorize", "token"].map(|page| format!("--{page}-url={}/{page}", self.api.address))
    }

    /// Does as a browser does after the user has agreed. A stray visit comes first.
    pub fn consent(&self, page: Url) {
        let query: HashMap<_, _> = page.query_pairs().into_owned().collect();
        self.grant.lock().unwrap().challenge = query["code_challenge"].clone();
        let port = Url::parse(&query["redirect_uri"]).unwrap().port().unwrap();
        for (state, status) in [("wrong", "404"), (&query["state"], "200")] {
            let (mut visit, mut answer) =
                (TcpStream::connect(("127.0.0.1", port)).unwrap(), String::new());
            write!(visit, "GET /callback?code=abc&state={state} HTTP/1.1\r\n\r\n").unwrap();
            visit.read_to_string(&mut answer).unwrap();
            assert!(answer.contains(status), "{answer}");
        }
    }
}
