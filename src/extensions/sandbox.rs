//! Confines a plugin. Landlock hides files and other processes; seccomp covers what it leaves out.
//! Neither needs a namespace or a privilege, which the unit denies.

use std::fs::DirBuilder;
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use landlock::{
    ABI, Access, AccessFs, Ruleset, RulesetAttr, RulesetCreatedAttr, Scope, path_beneath_rules,
};
use seccompiler::BpfProgram;
use tokio::process::Command;

use super::system_calls;
use crate::config::paths::Paths;
use crate::desktop::child;

/// An older kernel enforces the part that it knows, and even the first covers every read.
const LANDLOCK: ABI = ABI::V6;
/// Jarvis's own may lead into the home folder.
const PATH: &str = "/usr/local/bin:/usr/bin:/bin";
const READABLE: [&str; 14] = [
    "/bin",
    "/etc",
    "/lib",
    "/lib64",
    "/nix/store",
    "/opt",
    "/sbin",
    "/usr",
    // It is often a link into /run.
    "/etc/resolv.conf",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];

/// A command for `program` that starts confined or not at all, in a folder of its own.
pub fn command(program: &Path, name: &str) -> Result<Command> {
    let paths = Paths::from_environment()?;
    let named = ["HOME", "XDG_RUNTIME_DIR", "CREDENTIALS_DIRECTORY"].map(std::env::var_os);
    let named = named.into_iter().flatten().map(PathBuf::from);
    check_hidden(named.chain([paths.config().into(), paths.data.clone()]))?;

    let home = paths.data.join("plugins").join(name);
    (DirBuilder::new().recursive(true).mode(0o700).create(&home))
        .with_context(|| format!("cannot make {}", home.display()))?;
    let rules = file_rules(program, &home)?.context(
        "it cannot be confined, so it is not run: that needs Linux 5.13 or later, \
         with landlock in the kernel's lsm= list",
    )?;
    let filter = system_calls::filter().context("it cannot be confined, so it is not run")?;

    let mut command = child::command(program);
    command.current_dir(&home).env("HOME", &home).env("TMPDIR", &home).env("PATH", PATH);
    #[expect(unsafe_code, reason = "the child must be confined before it runs anything")]
    // SAFETY: between fork and exec this only makes system calls, and neither allocates nor locks.
    unsafe {
        command.pre_exec(move || confine(&rules, &filter))
    };
    Ok(command)
}

/// Landlock cannot hide a folder that lies inside a readable one.
fn check_hidden(private: impl Iterator<Item = PathBuf>) -> Result<()> {
    let real = |path: &Path| path.canonicalize().ok();
    for folder in private.filter_map(|folder| real(&folder)) {
        let holds = |open: &&str| real(open.as_ref()).is_some_and(|open| folder.starts_with(open));
        if let Some(open) = READABLE.into_iter().find(holds) {
            bail!("it is not run, since it could read {}, which is in {open}", folder.display());
        }
    }
    Ok(())
}

/// None where the kernel has no Landlock.
fn file_rules(program: &Path, home: &Path) -> Result<Option<OwnedFd>> {
    let (read, all) = (AccessFs::from_read(LANDLOCK), AccessFs::from_all(LANDLOCK));
    let devices = AccessFs::MakeBlock | AccessFs::MakeChar;
    let rules = Ruleset::default()
        .handle_access(all)?
        .scope(Scope::from_all(LANDLOCK))?
        .create()?
        .add_rules(path_beneath_rules(READABLE, read))?
        .add_rules(path_beneath_rules([program], read))?
        .add_rules(path_beneath_rules([home, "/dev/null".as_ref()], all & !devices))?;
    Ok(rules.into())
}

/// Runs in the child. Any failure stops the program from starting.
#[expect(unsafe_code, reason = "the landlock crate's own call is not meant for a forked child")]
fn confine(rules: &OwnedFd, filter: &BpfProgram) -> io::Result<()> {
    rustix::thread::set_no_new_privs(true)?;
    // SAFETY: both take only integers. The first marks descriptors that a C library may have left
    // inheritable, and closes none before the exec.
    let confined = unsafe {
        libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) == 0
            && libc::syscall(libc::SYS_landlock_restrict_self, rules.as_raw_fd(), 0) == 0
    };
    if confined && seccompiler::apply_filter(filter).is_ok() {
        Ok(())
    } else {
        Err(io::Error::last_os_error())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_private_folder_among_the_systems_is_refused() {
        let check = |folder: &str| check_hidden([folder.into()].into_iter());
        assert!(check("/usr/share").unwrap_err().to_string().contains("which is in /usr"));
        assert!(check("/tmp").is_ok());
    }
}
