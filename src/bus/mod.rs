//! The D-Bus front end. `dbus/org.jarvis.Assistant1.xml` is its contract.

mod error;
mod http;
mod interface;
mod memory;
pub mod memory_proxy;
pub mod proxy;
mod routine;
mod task;
pub mod task_proxy;

use anyhow::{Context, Result, bail};
use tokio::sync::broadcast::error::RecvError;
use zbus::fdo::{DBusProxy, ObjectManager, RequestNameFlags};
use zbus::object_server::InterfaceRef;
use zbus::{Connection, ObjectPath};

use self::interface::{Interface, InterfaceSignals};
use crate::frontend::{Assistant, Notice};
use crate::store::{Id, changed};

/// The service's name on the session bus.
pub const NAME: &str = "org.jarvis.Assistant";
/// The assistant's object.
pub const PATH: &str = "/org/jarvis/Assistant";
const SECOND_INSTANCE: &str =
    "Jarvis is already running; stop it first, with `systemctl --user stop jarvis`";

/// A routine's object.
pub fn routine_path(id: Id) -> ObjectPath<'static> {
    format!("{PATH}/routines/{id}").try_into().expect("no number is negative")
}

/// A task's object.
pub fn task_path(id: Id) -> ObjectPath<'static> {
    format!("{PATH}/tasks/{id}").try_into().expect("no number is negative")
}

/// The number of the routine or the task at `path`.
pub fn id_in(path: &str) -> Id {
    path.rsplit('/').next().and_then(|id| id.parse().ok()).unwrap_or_default()
}

/// Connects to the session bus.
pub async fn connect() -> Result<Connection> {
    Connection::session().await.context("there is no session bus; log in again with dbus-user-session installed, or use `dbus-run-session`")
}

/// Whether something on the bus has `name`. Asking does not start it.
pub async fn is_running(bus: &Connection, name: &str) -> Result<bool> {
    Ok(DBusProxy::new(bus).await?.name_has_owner(name.try_into()?).await?)
}

/// Fails if another Jarvis is on the bus.
pub async fn ensure_alone(bus: &Connection) -> Result<()> {
    if is_running(bus, NAME).await? { bail!(SECOND_INSTANCE) } else { Ok(()) }
}

/// Puts the assistant on the bus and takes its name. The returned future keeps signals flowing,
/// and ends only if the bus does.
pub async fn serve(
    bus: &Connection,
    assistant: Assistant,
    door: std::sync::Arc<crate::http::Door>,
) -> Result<impl Future<Output = Result<()>>> {
    let objects = bus.object_server();
    objects.at(PATH, Interface(assistant.clone())).await?;
    let changes = assistant.world.routines.watch();
    for routine in assistant.world.routines.all() {
        routine::add(objects, &assistant, routine.id).await?;
    }
    objects.at(PATH, memory::Interface(assistant.clone())).await?;
    objects.at(PATH, http::Interface(assistant.clone(), door)).await?;
    objects.at(PATH, task::Manager(assistant.clone())).await?;
    let task_changes = assistant.world.tasks.watch();
    for task in assistant.world.tasks.all() {
        task::add(objects, &assistant, task.id).await?;
    }
    objects.at(PATH, ObjectManager).await?;
    let interface = objects.interface::<_, Interface>(PATH).await?;
    match bus.request_name_with_flags(NAME, RequestNameFlags::DO_NOT_QUEUE).await {
        Err(zbus::Error::NameTaken) => bail!(SECOND_INSTANCE),
        taken => taken?,
    };
    Ok(async move {
        tokio::select! {
            failure = publish(&assistant, &interface) => failure.context("cannot send signals"),
            failure = routine::publish(objects, &assistant, changes) => failure.context("cannot publish the routines"),
            failure = task::publish(objects, &assistant, task_changes) => failure.context("cannot publish the tasks"),
            () = bus.closed() => bail!("the session bus has gone"),
        }
    })
}

async fn publish(assistant: &Assistant, interface: &InterfaceRef<Interface>) -> Result<()> {
    let (mut notices, mut snapshot) = (assistant.notices.subscribe(), assistant.snapshot.clone());
    let (mut timers, mut missed) = (assistant.world.timers.watch(), assistant.world.missed.watch());
    let mut waiting = assistant.gate.waiting();
    let (object, emitter, mut shown) =
        (interface.get().await, interface.signal_emitter(), snapshot.borrow_and_update().clone());
    loop {
        tokio::select! {
            biased;
            notice = notices.recv() => match notice {
                Ok(notice) => signal(interface, notice).await?,
                Err(RecvError::Lagged(count)) => tracing::warn!("the bus is too slow; {count} signals were not sent"),
                Err(closed) => return Err(closed.into()),
            },
            changed = snapshot.changed() => {
                changed?;
                let before = std::mem::replace(&mut shown, snapshot.borrow_and_update().clone());
                if shown.state != before.state {
                    object.state_changed(emitter).await?;
                }
                if shown.muted != before.muted {
                    object.muted_changed(emitter).await?;
                }
                if shown.parts != before.parts {
                    object.parts_changed(emitter).await?;
                }
            },
            () = changed(&mut timers) => object.timers_changed(emitter).await?,
            Ok(()) = waiting.changed() => object.waiting_changed(emitter).await?,
            () = changed(&mut missed) => object.missed_changed(emitter).await?,
        }
    }
}

async fn signal(interface: &InterfaceRef<Interface>, notice: Notice) -> zbus::Result<()> {
    match notice {
        Notice::Woke | Notice::Signal(_) | Notice::Reloaded | Notice::Restored => Ok(()),
        Notice::Words(..) | Notice::Called(_) => Ok(()),
        Notice::Draft(text) => interface.draft(&text).await,
        Notice::Heard(turn, channel, text) => interface.heard(turn, &text, channel.name()).await,
        Notice::Reply(reply) => {
            interface.reply(reply.turn, &reply.outcome.reply, reply.outcome.status.name()).await
        }
        Notice::Timings(turn, stages) => {
            interface
                .turn_timings(
                    turn,
                    stages
                        .into_iter()
                        .map(|(stage, time)| (stage, time.as_micros() as f64 / 1000.0))
                        .collect(),
                )
                .await
        }
    }
}
