//! More than one machine: a hub that has the memory, models and tools, and rooms that hear and speak.

mod contest;
mod link;
mod pinned;

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::{mpsc, oneshot};
use tokio::time::Instant;

use self::contest::Contest;
pub use self::link::{Link, Relayed, TOKEN};
use crate::store::Id;

/// The number of the hub's own room. Paired devices have higher ones.
pub const HERE: Id = 0;
/// The hub sends something this often, by which a room can tell that it is still there.
pub const HEARTBEAT: Duration = Duration::from_secs(4);
const PATIENCE: Duration = Duration::from_secs(5);
const MOST_ORDERS: usize = 32;

/// The areas that are about one room, and so run there whoever makes the call.
const OF_A_ROOM: [&str; 17] = [
    "timer",
    "alarm",
    "reminder",
    "routine",
    "volume",
    "media",
    "machine",
    "app",
    "window",
    "desktop",
    "power",
    "input",
    "clipboard",
    "screen",
    "camera",
    "player",
    "file",
];
/// The areas that have no use for the hub.
const ANYWHERE: [&str; 6] = ["assistant", "clock", "calculate", "chance", "weather", "news"];
/// The tools whose work can wait in the outbox.
const CAN_WAIT: [&str; 5] =
    ["note.add", "memory.remember", "memory.prefer", "memory.pause", "memory.resume"];

/// Where a room's call of a tool runs.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Place {
    /// In the room.
    Room,
    /// Wherever it was made.
    Anywhere,
    /// At the hub, or in the room while the hub is away.
    HubIfThere,
    /// At the hub.
    Hub,
}

impl Place {
    /// For the tool with this name.
    pub fn of(tool: &str) -> Self {
        match tool.split('.').next().unwrap_or_default() {
            area if OF_A_ROOM.contains(&area) => Self::Room,
            area if ANYWHERE.contains(&area) => Self::Anywhere,
            _ if CAN_WAIT.contains(&tool) => Self::HubIfThere,
            _ => Self::Hub,
        }
    }
}

/// What the hub asks of a room.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Say this aloud.
    Say(String),
    /// Pass this call to your gate.
    Call {
        /// Its name.
        tool: String,
        /// Its arguments.
        arguments: Map<String, Value>,
        /// Whether the model that made it has read text from outside.
        exposed: bool,
    },
}

/// What came of an order, or of a turn at the hub.
#[derive(Serialize, Deserialize)]
pub struct Report {
    /// The name of its status.
    pub outcome: String,
    /// The reply.
    pub text: String,
    /// Whether that may hold words from outside.
    #[serde(default)]
    pub quotes: bool,
}

/// The rooms of this hub, and the hub of this room.
#[derive(Default)]
pub struct Rooms(Mutex<State>);

#[derive(Default)]
struct State {
    /// A room that has gone stays here, so that it is missed.
    members: BTreeMap<Id, (String, mpsc::Sender<(u64, Order)>)>,
    waiting: HashMap<(Id, u64), oneshot::Sender<Report>>,
    orders: u64,
    contest: Option<Contest>,
    hub: Option<Arc<Link>>,
}

impl Rooms {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().expect("nothing panics with it")
    }

    /// The hub that this is a room of.
    pub fn hub(&self) -> Option<Arc<Link>> {
        self.state().hub.clone()
    }

    /// Sets that.
    pub fn set_hub(&self, link: Option<Arc<Link>>) {
        self.state().hub = link;
    }

    /// Returns the room's orders, each with its number. An earlier receiver gets no more.
    pub fn join(&self, room: Id, name: String) -> mpsc::Receiver<(u64, Order)> {
        let (sender, orders) = mpsc::channel(MOST_ORDERS);
        self.state().members.insert(room, (name, sender));
        orders
    }

    /// Forgets a room for good.
    pub fn remove(&self, room: Id) {
        self.state().members.remove(&room);
    }

    /// Each that has joined since the service started, the hub's own first.
    pub fn members(&self) -> Vec<(Id, String)> {
        self.state().members.iter().map(|(room, (name, _))| (*room, name.clone())).collect()
    }

    /// Whether this is the number of a room on another machine.
    pub fn is_remote(&self, room: Id) -> bool {
        room != HERE && self.state().members.contains_key(&room)
    }

    /// Whether any other machine may hear the same wake word.
    pub fn has_company(&self) -> bool {
        let state = self.state();
        state.hub.as_ref().is_some_and(|hub| hub.is_there())
            || state.members.iter().any(|(room, (_, orders))| *room != HERE && !orders.is_closed())
    }

    /// There is no report if the room does not answer in time.
    pub async fn order(&self, room: Id, order: Order) -> Option<Report> {
        let (sender, report) = oneshot::channel();
        {
            let mut state = self.state();
            state.orders += 1;
            let number = state.orders;
            state.members.get(&room)?.1.try_send((number, order)).ok()?;
            state.waiting.retain(|_, waiting| !waiting.is_closed());
            state.waiting.insert((room, number), sender);
        }
        tokio::time::timeout(PATIENCE, report).await.ok()?.ok()
    }

    /// Takes what came of a room's order.
    pub fn report(&self, room: Id, number: u64, report: Report) {
        self.state().waiting.remove(&(room, number)).map(|waiting| waiting.send(report));
    }

    /// Whether `room`, which has just heard the wake word with this `power`, is the one to answer.
    pub async fn claim(&self, room: Id, power: f32) -> bool {
        let closes = Contest::enter(&mut self.state().contest, room, power, Instant::now());
        tokio::time::sleep_until(closes).await;
        self.state().contest.as_ref().is_some_and(|contest| contest.leader == room)
    }
}
