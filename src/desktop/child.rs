//! Starts other programs with none of Jarvis's environment, and ends them.

use std::ffi::OsStr;
use std::io;
use std::process::Stdio;

use rustix::process::{self, Pid, Signal};
use tokio::process::{Child, Command};

const INHERITED: [&str; 3] = ["PATH", "HOME", "LANG"];

/// A command with piped input and output. The kernel kills it when the thread that spawned it
/// ends, so spawn it on the runtime's own thread and never in `spawn_blocking`.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let inherited = INHERITED.iter().filter_map(|name| Some((name, std::env::var_os(name)?)));
    let mut command = Command::new(program);
    command.env_clear().envs(inherited).process_group(0).kill_on_drop(true);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let jarvis = process::getpid();
    let die_with_jarvis = move || {
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        // Jarvis may have died before that took effect.
        if process::getppid() == Some(jarvis) { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
    };
    #[expect(unsafe_code, reason = "only the child can ask for a signal at its parent's death")]
    // SAFETY: between fork and exec this only makes system calls, and neither allocates nor locks.
    unsafe {
        command.pre_exec(die_with_jarvis)
    };
    command
}

/// A child and all that it has started. Dropping it kills them.
pub struct Group(Pid);

impl Group {
    /// Starts a command that came from [`command`].
    pub fn spawn(command: &mut Command) -> io::Result<(Self, Child)> {
        let child = command.spawn()?;
        let leader = child.id().and_then(|id| Pid::from_raw(id.cast_signed()));
        Ok((Self(leader.expect("nothing has waited for it")), child))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        process::kill_process_group(self.0, Signal::KILL).ok();
    }
}
