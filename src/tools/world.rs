//! What tools work on.

use std::sync::{Arc, Mutex};

use chrono::{DateTime, Local, Utc};
use tokio::sync::{mpsc, oneshot, watch};

use super::list::List;
use super::note::Note;
use super::outcome::{Assent, Proposal, Status};
use super::weather::Atlas;
use super::{Exposure, Outcome};
use crate::config::Settings;
use crate::language::{ENGLISH, fold};
use crate::llm::Ladder;
use crate::lock::Screen;
use crate::memory::Memory;
use crate::routines::{self, Missed, Routine};
use crate::store::{Store, Table};
use crate::tasks::Task;
use crate::tasks::agents::{self, Agent};
use crate::timers::Timer;
use crate::web::Web;

/// Set once the built-in routines have been added, so that one that is removed stays away.
const BUILT_IN_ROUTINES: &str = "built_in_routines";

/// Asks for a routine's steps to be taken now, and for what came of them.
pub type RunNow = (Routine, oneshot::Sender<Outcome>);

/// The user's things, and the ways out to the desktop and the network.
pub struct World {
    /// The timers, and the alarms that have gone off.
    pub timers: Table<Timer>,
    /// The alarms, reminders and other routines.
    pub routines: Table<Routine>,
    /// What did not reach the user.
    pub missed: Table<Missed>,
    /// The background tasks.
    pub tasks: Table<Task>,
    /// The agents that may be given one.
    pub agents: watch::Sender<Vec<Agent>>,
    /// The words of the reminder that fired last, and when, for "snooze".
    pub last_reminder: Mutex<Option<(String, DateTime<Utc>)>>,
    /// The chat models, and which of them are resting.
    pub ladder: Ladder,
    /// Facts, history and documents.
    pub memory: Arc<Memory>,
    /// Whether the user has locked the screen.
    pub screen: Screen,
    pub(crate) connections: crate::connections::Connections,
    /// The browser that the agent drives.
    pub browser: crate::browser::Slot,
    /// Told when a skill has been installed or removed.
    pub skills_changed: tokio::sync::Notify,
    /// The other machines that this one works with.
    pub rooms: crate::rooms::Rooms,
    pub(super) lists: Table<List>,
    pub(super) notes: Table<Note>,
    pub(super) store: Store,
    pub(super) web: Web,
    pub(super) atlas: Atlas,
    pub(super) bus: Option<zbus::Connection>,
    /// The player that Jarvis last paused.
    pub(super) paused: Mutex<Option<String>>,
    /// What the clipboard held before Jarvis last wrote to it, and what it wrote.
    pub(super) clipboard: Mutex<Option<(String, String)>>,
    pub(super) run_now: mpsc::UnboundedSender<RunNow>,
}

/// The circumstances of a call.
#[derive(Clone)]
pub struct Context {
    /// The time of the request.
    pub now: DateTime<Local>,
    /// The settings in force.
    pub settings: Arc<Settings>,
    /// Who made the call.
    pub caller: Caller,
    /// The number of the turn that it is a part of.
    pub turn: Option<u64>,
    /// Whether it comes of a routine, so that nobody is there to answer a question.
    pub unprompted: bool,
    /// Whether it comes of a spoken request, which anyone in the room may have made.
    pub spoken: bool,
    /// Whether its words are to be kept nowhere.
    pub off_the_record: bool,
    /// What the model that made it has seen.
    pub exposure: Exposure,
    /// The description that a person has just confirmed.
    pub confirmed: Option<String>,
    /// What it may work on.
    pub world: Arc<World>,
}

/// Who makes a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Caller {
    /// The user, by a command or a button.
    User,
    /// A chat model.
    Model,
    /// A step of a routine.
    Routine,
    /// A background task, within its agent's grant.
    Task,
    /// Another program, such as an MCP client.
    Program,
}

impl Caller {
    /// The word for it in the log.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

impl Context {
    /// The circumstances of a call that the user makes at `now`.
    pub fn new(now: DateTime<Local>, settings: Arc<Settings>, world: Arc<World>) -> Self {
        Self {
            now,
            settings,
            caller: Caller::User,
            turn: None,
            unprompted: false,
            spoken: false,
            off_the_record: world.memory.is_off_the_record(),
            exposure: Exposure::default(),
            confirmed: None,
            world,
        }
    }

    /// The same, for a turn with these words.
    pub fn of_request(self, text: &str, spoken: bool) -> Self {
        let words = format!(" {} ", fold(text));
        let says = |phrase: &str| words.contains(&format!(" {phrase} "));
        let aside = ENGLISH.forms("aside", "off_the_record").any(says);
        Self { spoken, off_the_record: self.off_the_record || aside, ..self }
    }

    /// Lets a tool go on only if a person has confirmed exactly this `description`. Otherwise the
    /// error has the gate ask, and run the call afresh on a yes.
    pub fn confirm(&self, description: String, assent: Assent) -> Result<(), Outcome> {
        let description = description.replace('\0', "");
        if self.confirmed.as_ref() == Some(&description) {
            return Ok(());
        }
        let proposal = Some(Box::new(Proposal { description, assent }));
        Err(Outcome { proposal, ..Status::Failed.saying("") })
    }

    /// Whether the speaker may be a stranger at the user's machine.
    pub async fn is_locked_out(&self) -> bool {
        self.spoken && self.world.screen.is_locked().await
    }
}

impl World {
    /// Reads what is saved in `store`. Whoever holds the receiver runs routines on request.
    pub async fn load(
        store: Store,
        bus: Option<zbus::Connection>,
    ) -> rusqlite::Result<(Arc<Self>, mpsc::UnboundedReceiver<RunNow>)> {
        let (run_now, requested) = mpsc::unbounded_channel();
        let world = Self {
            timers: Table::load(store.clone()).await?,
            routines: Table::load(store.clone()).await?,
            missed: Table::load(store.clone()).await?,
            tasks: Table::load(store.clone()).await?,
            agents: watch::Sender::new(agents::shipped()),
            memory: Memory::load(store.clone()).await?,
            screen: Screen::new(bus.clone()),
            connections: crate::connections::Connections::new(bus.clone()),
            lists: Table::load(store.clone()).await?,
            notes: Table::load(store.clone()).await?,
            browser: Default::default(),
            skills_changed: Default::default(),
            last_reminder: Mutex::default(),
            web: Web::default(),
            ladder: Ladder::default(),
            atlas: Atlas::default(),
            rooms: Default::default(),
            paused: Mutex::default(),
            clipboard: Mutex::default(),
            store,
            bus,
            run_now,
        };
        if let Err(error) = world.add_built_in_routines().await {
            tracing::warn!("cannot save the built-in routines: {error}");
        }
        Ok((Arc::new(world), requested))
    }

    async fn add_built_in_routines(&self) -> rusqlite::Result<()> {
        if self.store.recall(BUILT_IN_ROUTINES).await?.is_none() && self.routines.count() == 0 {
            let mut draft = self.routines.draft().await;
            let built_in = routines::built_in(Local::now(), || draft.new_id());
            built_in.into_iter().for_each(|routine| draft.put(routine));
            draft.commit().await?;
        }
        self.store.remember(BUILT_IN_ROUTINES, "1".into()).await
    }
}
