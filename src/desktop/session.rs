//! The login session: where its display is, and how programs are started in it.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use zbus::{Connection, Variant};

use super::{child, proxy};

const SYSTEMD: [&str; 3] =
    ["org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager"];
/// Only these and the `XDG_` ones reach a child, so that no secret in Jarvis's own environment does.
const PASSED_ON: [&str; 9] = [
    "DBUS_SESSION_BUS_ADDRESS",
    "DBUS_SYSTEM_BUS_ADDRESS",
    "DISPLAY",
    "HOME",
    "LANG",
    "LANGUAGE",
    "PATH",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
];
const MOST_OUTPUT: u64 = 16 << 20;

/// The session as it is now.
pub struct Session {
    /// Programs can be started without it.
    bus: Option<Connection>,
    environment: HashMap<String, String>,
    has_systemd: bool,
}

impl Session {
    /// Jarvis may have started before the desktop, which then told only systemd where it is.
    pub async fn find(bus: Connection) -> Self {
        let managed = async { proxy(&bus, SYSTEMD).await?.get_property("Environment").await };
        let managed = managed.await.ok();
        Self::new(Some(bus), managed)
    }

    /// The same, for a caller that has no connection to the bus.
    pub async fn connect() -> Self {
        match Connection::session().await {
            Ok(bus) => Self::find(bus).await,
            Err(_) => Self::new(None, None),
        }
    }

    /// `managed` is systemd's environment, if there is a user manager.
    fn new(bus: Option<Connection>, managed: Option<Vec<String>>) -> Self {
        let pairs = managed.iter().flatten().filter_map(|line| line.split_once('='));
        let own = std::env::vars_os()
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
        let environment = own
            .chain(pairs.map(|(name, value)| (name.into(), value.into())))
            .filter(|(name, _)| PASSED_ON.contains(&&**name) || name.starts_with("XDG_"))
            .collect();
        Self { bus, environment, has_systemd: managed.is_some() }
    }

    fn bus(&self) -> Result<&Connection> {
        self.bus.as_ref().context("there is no session bus")
    }

    /// An interface of another program's on the session bus.
    pub(super) async fn proxy<'a>(&self, names: [&'a str; 3]) -> Result<zbus::Proxy<'a>> {
        Ok(proxy(self.bus()?, names).await?)
    }

    /// A variable of the session's.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.environment.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// Whether it runs on Wayland.
    pub fn is_wayland(&self) -> bool {
        self.variable("WAYLAND_DISPLAY").is_some()
    }

    /// Fails if there is no screen.
    pub fn need_a_screen(&self) -> Result<()> {
        ensure!(self.is_wayland() || self.variable("DISPLAY").is_some(), "there is no desktop");
        Ok(())
    }

    /// Whether the desktop is this one, such as "GNOME" or "KDE".
    pub fn is(&self, desktop: &str) -> bool {
        self.variable("XDG_CURRENT_DESKTOP")
            .is_some_and(|all| all.split(':').any(|own| own == desktop))
    }

    /// Whether something on the bus has `name`. Asking does not start it.
    pub async fn is_running(&self, name: &str) -> bool {
        let asked = async {
            let bus = zbus::fdo::DBusProxy::new(self.bus()?).await?;
            anyhow::Ok(bus.name_has_owner(name.try_into()?).await?)
        };
        asked.await.unwrap_or(false)
    }

    /// Where a program is.
    pub fn program(&self, name: &str) -> Result<PathBuf> {
        let is_program = |path: &PathBuf| {
            path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0)
        };
        let folders = std::env::split_paths(self.variable("PATH").unwrap_or("/usr/bin"));
        folders
            .map(|folder| folder.join(name))
            .find(is_program)
            .with_context(|| format!("{name} is not installed"))
    }

    /// A command with the session's environment, and no input or output.
    pub fn command(&self, program: &str) -> Result<Command> {
        let mut command = Command::new(self.program(program)?);
        command.env_clear().envs(&self.environment);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(command)
    }

    /// What a short-lived program prints.
    pub async fn output(&self, program: &str, arguments: &[impl AsRef<OsStr>]) -> Result<Vec<u8>> {
        self.exchange(program, arguments, b"").await
    }

    /// The same, as text with no space around it.
    pub async fn text(&self, program: &str, arguments: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.output(program, arguments).await?).trim().into())
    }

    pub(super) async fn exchange(
        &self,
        program: &str,
        arguments: &[impl AsRef<OsStr>],
        input: &[u8],
    ) -> Result<Vec<u8>> {
        let mut command = self.command(program)?;
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
        let (mut child, mut output) = (command.spawn()?, Vec::new());
        child.stdin.take().expect("it is piped").write_all(input).await?;
        child
            .stdout
            .take()
            .expect("it is piped")
            .take(MOST_OUTPUT)
            .read_to_end(&mut output)
            .await?;
        ensure!(child.wait().await?.success(), "{program} failed");
        Ok(output)
    }

    /// A [`child::command`] for a browser or a sandbox, which cannot run under the service's
    /// restrictions. Under systemd it is a transient unit with these `properties`.
    pub fn apart(&self, words: &[String], properties: &[String]) -> Result<Command> {
        let (program, arguments) = words.split_first().context("it names no program")?;
        let path = self.program(program)?;
        if !self.has_systemd {
            let mut command = child::command(path);
            command.envs(&self.environment).args(arguments);
            return Ok(command);
        }
        let mut command = child::command(self.program("systemd-run")?);
        command.envs(&self.environment).args(["--user", "--pipe", "--quiet", "--collect"]);
        // With no description, the journal would get the whole command.
        command.arg("--description=Started by Jarvis");
        command.args(properties.iter().map(|property| format!("--property={property}")));
        // The manager would take $NAME for a variable.
        command.arg("--").arg(path).args(arguments.iter().map(|word| word.replace('$', "$$")));
        Ok(command)
    }

    /// Starts one of the user's programs, to outlive Jarvis. As a unit of its own it is free of
    /// Jarvis's sandbox, in which most would not run.
    pub async fn launch(&self, words: &[String]) -> Result<()> {
        self.launch_in("", words).await
    }

    /// The same, in a `folder` other than the home folder.
    pub async fn launch_in(&self, folder: &str, words: &[String]) -> Result<()> {
        let (program, arguments) = words.split_first().context("it names no program")?;
        let (path, home) = (self.program(program)?, self.variable("HOME").unwrap_or("/"));
        let folder = Path::new(home).join(folder);
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        if !self.has_systemd {
            self.command(program)?.args(arguments).current_dir(folder).process_group(0).spawn()?;
            return Ok(());
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = name.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_");
        let unit = format!("app-jarvis-{name}@{:08x}.service", fastrand::u32(..));
        let start =
            vec![(path.to_string_lossy().into_owned(), words.to_vec(), vec!["no-env-expand"])];
        let properties: [(&str, Variant); 6] = [
            ("ExecStartEx", start.into()),
            ("Type", "exec".into()),
            // Many a launcher ends while its program goes on.
            ("ExitType", "cgroup".into()),
            ("CollectMode", "inactive-or-failed".into()),
            ("Slice", "app.slice".into()),
            ("WorkingDirectory", folder.to_string_lossy().into_owned().into()),
        ];
        let others: &[(&str, &[(&str, Variant)])] = &[];
        self.proxy(SYSTEMD)
            .await?
            .call_method("StartTransientUnit", &(unit, "fail", &properties[..], others))
            .await?;
        Ok(())
    }
}
