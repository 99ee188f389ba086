//! A site on loopback that keeps what it is sent. A browser holds spare connections open, so each has a thread.

use std::io::{BufRead, BufReader, Read};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use crate::rig::Server;

pub struct Site {
    pub address: String,
    /// Each is a method, a path, and any body.
    requests: Arc<Mutex<Vec<String>>>,
}

impl Site {
    /// `page` gives the HTML for a path. It may open with a status and headers, and an empty line.
    pub fn start(host: &str, page: impl Fn(&str) -> String + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{host}:{}", listener.local_addr().unwrap().port());
        let site = Self { address, requests: Arc::default() };
        let (requests, page) = (site.requests.clone(), Arc::new(page));
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (requests, page) = (requests.clone(), page.clone());
                std::thread::spawn(move || serve(&client, &requests, &*page));
            }
        });
        site
    }

    /// One that is served by other means.
    pub fn at(address: &str) -> Self {
        Self { address: address.into(), requests: Arc::default() }
    }

    pub fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// Those that were not a GET.
    pub fn sent(&self) -> Vec<String> {
        self.requests().into_iter().filter(|request| !request.starts_with("GET")).collect()
    }
}

fn serve(
    client: &TcpStream,
    requests: &Mutex<Vec<String>>,
    page: &dyn Fn(&str) -> String,
) -> Option<()> {
    let mut reader = BufReader::new(client);
    let head: Vec<String> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok());
    let body = std::io::read_to_string(reader.take(length.unwrap_or(0))).ok()?;
    let request = head.first()?.strip_suffix(" HTTP/1.1")?;
    requests.lock().unwrap().push(format!("{request} {body}").trim_end().into());
    let answer = page(request.split([' ', '?']).nth(1)?);
    let own_head = answer.split_once("\n\n").filter(|(head, _)| head.starts_with(char::is_numeric));
    let (head, html) =
        own_head.unwrap_or(("200 OK\nContent-Type: text/html; charset=utf-8", &answer));
    Server::send(client, &head.replace('\n', "\r\n"), html.as_bytes());
    Some(())
}
