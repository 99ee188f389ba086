//! Background tasks, against a small web and a scripted model on loopback.

mod agents;
mod crashes;
mod engine;
mod research;

use serde_json::{Value, json};

use crate::rig::{Rig, Server, eventually, says};

const FARE: &str =
    "A ticket for the island ferry costs 9 euros, and children travel for half of that.";
const DOGS: &str = "Dogs are welcome on the island ferry, so long as they stay on the open deck.";

/// A search server's answer that lists these `paths` on the host that `client` has reached.
fn results(paths: &[&str], client: &std::net::TcpStream) {
    let host = client.local_addr().unwrap();
    let hit = |path| json!({"url": format!("http://{host}{path}"), "title": "Ferry", "content": "The island ferry is free, says this snippet."});
    Server::send(
        client,
        "200 OK",
        json!({"results": paths.iter().map(hit).collect::<Value>()}).to_string().as_bytes(),
    );
}

/// The settings that make `server` both the search engine and a host that may be read.
fn web(server: &Server) -> String {
    let host = server.address.trim_start_matches("http://");
    format!("[web]\nsearch = '{}'\nprivate_hosts = '{host}'\n", server.address)
}

/// Two pages that every search finds, and the settings for them.
pub fn library() -> (Server, String) {
    let server = Server::raw(|path, client| match path {
        "/fare" => {
            Server::send(client, "200 OK", format!("<title>Fares</title><p>{FARE}").as_bytes())
        }
        "/dogs" => {
            Server::send(client, "200 OK", format!("<title>Pets</title><p>{DOGS}").as_bytes())
        }
        _ => results(&["/fare", "/dogs"], client),
    });
    let settings = web(&server);
    (server, settings)
}

fn last_message(request: &Value) -> &str {
    request["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap()
}

/// What a well-behaved model answers at each stage of research.
pub fn researcher(request: &Value) -> Value {
    says(match last_message(request) {
        prompt if prompt.contains("different questions") => "Are dogs welcome on the ferry?",
        prompt if prompt.contains("Which of the passages") => "1",
        prompt if prompt.contains("numbered facts") => {
            "Ferry tickets cost 9 euros [1]. Dogs are welcome on deck [1]."
        }
        _ => "0",
    })
}

fn task(rig: &Rig, id: u32) -> Value {
    rig.ctl(&["task", "--json"])
        .json()
        .into_iter()
        .find(|task| task["id"] == id)
        .unwrap_or_default()
}

#[track_caller]
fn await_state(rig: &Rig, id: u32, state: &str) -> Value {
    eventually(&format!("task {id} is {state}"), || task(rig, id)["state"] == state);
    task(rig, id)
}

/// The report of a task, once it is done.
#[track_caller]
pub fn report(rig: &Rig, id: u32) -> String {
    await_state(rig, id, "done");
    rig.ctl(&["task", "show", &id.to_string()]).ok()
}
