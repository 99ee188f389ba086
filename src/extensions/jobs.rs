//! Runs code to its end within limits: in bubblewrap, or on the host.

use std::path::Path;
use std::process::{Output, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::plugin;
use crate::desktop::Session;
use crate::desktop::child::Group;

/// Within a tool's deadline.
const SECONDS: u64 = 15;
const MOST_MEMORY: u64 = 512 << 20;
const LARGEST_FILE: u64 = 64 << 20;
const MOST_PROCESSES: u64 = 64;
/// Of all the files in a folder that lasts.
pub const MOST_KEPT_MIB: u64 = 256;
/// Where the sandbox has the code, and its own folder.
const CODE: &str = "/code";
const WORK: &str = "/work";
const SYSTEM: [&str; 9] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib64",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
];

/// A script, and all that it can see of this machine beside the system's programs.
pub struct Sandboxed<'a> {
    /// The folder that holds it, which it cannot change.
    pub code: &'a Path,
    /// Its name there, which ends with `.py` or `.sh`.
    pub script: &'a str,
    pub arguments: &'a [&'a str],
    /// The only lasting place that it can write to.
    pub folder: &'a Path,
    /// Folders that it may read, each with the path that it sees.
    pub readable: &'a [(String, String)],
}

/// The program that runs a script of this name.
pub fn interpreter(script: &str) -> Result<&'static str> {
    match script.rsplit_once('.') {
        Some((_, "py")) => Ok("python3"),
        Some((_, "sh")) => Ok("sh"),
        _ => bail!("its program's name must end with .py or .sh"),
    }
}

impl Sandboxed<'_> {
    /// It runs confined or not at all.
    pub async fn run(&self, input: String) -> Result<Output> {
        let unavailable = "the sandbox is unavailable, so nothing was run";
        let session = Session::connect().await;
        let bwrap = session.program("bwrap").context("install bubblewrap").context(unavailable)?;
        let limits = [
            format!("MemoryMax={MOST_MEMORY}"),
            "MemorySwapMax=0".into(),
            format!("TasksMax={MOST_PROCESSES}"),
        ];
        let output =
            finish(&session, &self.words(&bwrap.to_string_lossy())?, &limits, input).await?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        if !output.status.success() && complaint.starts_with("bwrap: ") {
            bail!("{unavailable}: {}", complaint.trim());
        }
        Ok(output)
    }

    fn words(&self, bwrap: &str) -> Result<Vec<String>> {
        let (code, folder) = (self.code.to_string_lossy(), self.folder.to_string_lossy());
        let (size, script) = (LARGEST_FILE.to_string(), format!("{CODE}/{}", self.script));
        let limits = format!(
            "--data={MOST_MEMORY} --fsize={LARGEST_FILE} --nproc={MOST_PROCESSES} --core=0"
        );
        let zone = std::env::var("TZ").ok();
        // bwrap is the sandbox's first process, so its own environment can be read from inside.
        let mut words = vec![
            "/usr/bin/env",
            "-i",
            bwrap,
            "--unshare-all",
            "--unshare-user",
            "--disable-userns",
        ];
        words.extend([
            "--die-with-parent",
            "--new-session",
            "--cap-drop",
            "ALL",
            "--hostname",
            "sandbox",
        ]);
        words.extend(SYSTEM.iter().flat_map(|path| ["--ro-bind-try", path, path]));
        words.extend(self.readable.iter().flat_map(|(path, seen)| ["--ro-bind", path, seen]));
        words.extend(["--ro-bind", &code, CODE, "--bind", &folder, WORK, "--chdir", WORK]);
        words.extend(["--proc", "/proc", "--dev", "/dev"]);
        words.extend(
            ["/tmp", "/dev/shm"].iter().flat_map(|path| ["--size", &size, "--tmpfs", path]),
        );
        words.extend(["/proc", "/dev", "/"].iter().flat_map(|path| ["--remount-ro", path]));
        let variables =
            [("HOME", WORK), ("PATH", "/usr/local/bin:/usr/bin:/bin"), ("LANG", "C.UTF-8")];
        let variables = variables.into_iter().chain(zone.as_deref().map(|zone| ("TZ", zone)));
        words.extend(variables.flat_map(|(name, value)| ["--setenv", name, value]));
        words.extend(["--", "prlimit"].into_iter().chain(limits.split(' ')));
        words.extend(["--", interpreter(self.script)?, &script].iter().chain(self.arguments));
        Ok(words.into_iter().map(String::from).collect())
    }
}

/// Runs a program as the user, in their home folder, with only the limits on time and output.
pub async fn on_the_host(words: &[String]) -> Result<Output> {
    finish(&Session::connect().await, words, &[], String::new()).await
}

async fn finish(
    session: &Session,
    words: &[String],
    properties: &[String],
    input: String,
) -> Result<Output> {
    // Killing systemd-run does not end its unit.
    let deadline = [format!("RuntimeMaxSec={}", SECONDS + 1), "KillSignal=SIGKILL".into()];
    let mut command = session.apart(words, &[properties, &deadline].concat())?;
    command.stderr(Stdio::piped()).current_dir(dirs::home_dir().unwrap_or_else(|| "/".into()));
    let process =
        Group::spawn(&mut command).with_context(|| format!("cannot start {}", words[0]))?;
    let ended = tokio::time::timeout(Duration::from_secs(SECONDS), plugin::finish(process, input));
    ended.await.map_err(|_| anyhow!("it was stopped after {SECONDS} seconds"))?
}

/// Whether the files in `folder` can be counted, and are few and small enough to keep. This blocks.
pub fn has_room(folder: &Path) -> bool {
    crate::files::size(folder).is_ok_and(|size| size <= MOST_KEPT_MIB << 20)
}

/// All that it printed.
pub fn printed(output: &Output) -> String {
    let [answer, complaint] =
        [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    format!("{}\n{complaint}", answer.trim_end()).trim().into()
}
