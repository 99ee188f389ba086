//! Follows the focused window under X11, from a child process that has the desktop's environment.

use std::io::Write;
use std::process::{ExitCode, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use chrono::Utc;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::io::{AsyncBufReadExt, BufReader};
use x11rb::connection::Connection;
use x11rb::protocol::screensaver::ConnectionExt as _;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask, Window};
use x11rb::rust_connection::RustConnection;

use crate::desktop::Session;
use crate::desktop::x11::Display;
use crate::frontend::Assistant;
use crate::worker::Condition;

/// Given as the only argument, it makes the service's program the watcher.
const ARGUMENT: &str = "--report-focus";
const RETRY: Duration = Duration::from_secs(30);
/// An unchanged window is reported again this often.
const HEARTBEAT: Duration = Duration::from_mins(1);
/// No title is looked at more often, however fast it changes.
const SETTLE: Duration = Duration::from_millis(500);
/// With no key or movement for this long, the user is away.
const AWAY: Duration = Duration::from_mins(5);

pub(super) async fn follow(
    assistant: &Assistant,
    enabled: bool,
    report: impl Fn(Option<Condition>),
) {
    if !enabled {
        return report(None);
    }
    loop {
        let Err(reason) = watch(assistant, &report).await;
        report(Some(Condition::Working(format!(
            "only what an applet reports, because {reason:#}"
        ))));
        tokio::time::sleep(RETRY).await;
    }
}

async fn watch(assistant: &Assistant, report: &impl Fn(Option<Condition>)) -> Result<!> {
    let session = Session::find(crate::bus::connect().await?).await;
    if session.is_wayland() {
        bail!("Wayland does not tell other programs which window has the focus");
    }
    let display = session.variable("DISPLAY").context("there is no display")?;
    let mut command = session.command("/proc/self/exe")?;
    command.arg(ARGUMENT).stdout(Stdio::piped());
    let mut child = command.kill_on_drop(true).spawn()?;
    let mut lines = BufReader::new(child.stdout.take().expect("piped")).lines();
    while let Some(line) = lines.next_line().await? {
        report(Some(Condition::Working(format!("following the display {display}"))));
        let (application, title): (String, String) = serde_json::from_str(&line)?;
        // An applet calls the same window by another name.
        if !assistant.board.is_told_the_focus() {
            assistant
                .world
                .memory
                .focus(&application, &title, &assistant.settings().activity, Utc::now())
                .await?;
        }
    }
    bail!("the display {display} cannot be reached")
}

/// If this process was started as the watcher, does that work until the display or its parent goes.
pub fn serve_if_asked() -> Option<ExitCode> {
    std::env::args_os()
        .skip(1)
        .eq([ARGUMENT])
        .then(|| serve().map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS))
}

fn serve() -> Result<()> {
    let display = Display::open()?;
    let (x, root) = (&display.x, display.screen.root);
    let (mut last, mut told) = (None, Instant::now());
    listen_to(x, root)?;
    loop {
        let idle = x.screensaver_query_info(root).ok().and_then(|cookie| cookie.reply().ok());
        let is_away =
            idle.is_some_and(|idle| Duration::from_millis(idle.ms_since_user_input.into()) > AWAY);
        // The window may close at any point.
        let window = display.focused().filter(|window| !is_away && listen_to(x, *window).is_ok());
        let now = window.map_or_default(|window| display.names(window));
        if last.as_ref() != Some(&now) || told.elapsed() >= HEARTBEAT {
            writeln!(std::io::stdout(), "{}", serde_json::to_string(&now)?)?;
            (last, told) = (Some(now), Instant::now());
        }
        if x.poll_for_event()?.is_none() {
            let (output, timeout) =
                (std::io::stdout(), Timespec::try_from(HEARTBEAT.saturating_sub(told.elapsed()))?);
            let mut waited =
                [PollFd::new(x.stream(), PollFlags::IN), PollFd::new(&output, PollFlags::empty())];
            poll(&mut waited, Some(&timeout))?;
            if !waited[1].revents().is_empty() {
                return Ok(());
            }
        }
        std::thread::sleep(SETTLE);
        while x.poll_for_event()?.is_some() {}
    }
}

fn listen_to(x: &RustConnection, window: Window) -> Result<()> {
    let changes = ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE);
    Ok(x.change_window_attributes(window, &changes)?.check()?)
}
