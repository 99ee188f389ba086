//! Starts Jarvis's own browser, or reaches the user's.

use std::ffi::OsString;
use std::fs::{DirBuilder, File};
use std::net::SocketAddr;
use std::os::fd::AsRawFd;
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::devtools::{Devtools, Events};
use crate::config::browser::BrowserSettings;
use crate::config::memory::from_home;
use crate::desktop::Session;

const PROGRAMS: [&str; 4] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const PROXY_VARIABLES: [&str; 4] = ["https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY"];

/// On pipes, because any program on the machine could use a port. It quits when they close.
pub(super) async fn start(
    settings: &BrowserSettings,
    profile: &Path,
    relay: SocketAddr,
) -> Result<(Devtools, Events)> {
    let session = Session::connect().await;
    let locate = |name: &str| Some(session.program(name).ok()?.to_string_lossy().into_owned());
    let (program, own_flags) = match settings.command.split_first() {
        Some((program, flags)) => (locate(program), flags),
        None => (PROGRAMS.into_iter().find_map(locate), &[][..]),
    };
    let program = program.context("install Chromium or Chrome, or check browser.command")?;
    DirBuilder::new().recursive(true).mode(0o700).create(profile)?;
    // After an upgrade, the running program's file has been replaced.
    let jarvis = std::env::current_exe()?.to_string_lossy().replace(" (deleted)", "");
    let mut words = vec![jarvis, "devtools-pipes".into(), "--".into(), program];
    words.push(format!("--user-data-dir={}", profile.display()));
    words.extend(
        ["--remote-debugging-pipe", "--no-first-run", "--no-default-browser-check"]
            .map(String::from),
    );
    // A page that is loaded ahead of time is not seen by the blocklist.
    words.push("--disable-features=Prerender2".into());
    // The relay would lead round the user's own proxy.
    if !PROXY_VARIABLES.iter().any(|name| std::env::var_os(name).is_some_and(|it| !it.is_empty())) {
        words.push(format!("--proxy-server=socks5://{relay}"));
        // Loopback is otherwise reached directly.
        words.push("--proxy-bypass-list=<-loopback>".into());
    }
    words.extend((!settings.visible).then(|| "--headless".into()));
    words.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".into()));
    words.extend(own_flags.iter().cloned().chain([super::BLANK.into()]));
    let mut child = session.apart(&words, &[])?.kill_on_drop(false).spawn()?;
    let (input, output) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
    Ok(Devtools::on_pipes(input, output))
}

/// A browser that takes connections says where in its data folder.
pub(super) async fn attach(folder: &str) -> Result<(Devtools, Events)> {
    let file = tokio::fs::read_to_string(from_home(folder).join("DevToolsActivePort")).await;
    let file = file.context("turn on remote debugging in it")?;
    let (port, path) = file.trim().split_once('\n').context("its DevToolsActivePort is damaged")?;
    ensure!(path.starts_with('/'), "its DevToolsActivePort is damaged");
    Devtools::on_loopback(port.parse()?, path).await
}

/// Becomes the browser, with standard input and output moved to descriptors 3 and 4. It wants its
/// pipes there, and systemd-run passes on only the first three.
#[expect(unsafe_code, reason = "only dup2 can choose a descriptor's number")]
pub fn become_browser(words: &[OsString]) -> Result<()> {
    let (program, flags) = words.split_first().context("no browser was named")?;
    let null = File::options().read(true).write(true).open("/dev/null")?;
    let null = rustix::io::fcntl_dupfd_cloexec(null, 5)?;
    let mut command = std::process::Command::new(program);
    let spare = null.as_raw_fd();
    let rearrange = move || {
        for (from, to) in [(0, 3), (1, 4), (spare, 0), (spare, 1)] {
            // SAFETY: the exec follows at once, so nothing uses what these replace.
            if unsafe { libc::dup2(from, to) } < 0 {
                return Err(std::io::Error::last_os_error());
            }
        }
        Ok(())
    };
    // SAFETY: it only makes system calls.
    unsafe { command.args(flags).pre_exec(rearrange) };
    Err(command.exec().into())
}
