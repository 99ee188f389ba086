//! A home folder and a session bus of their own, in which to run the programs.

mod desktop;
mod model;
mod process;
mod server;
mod sound;
mod stopwatch;
mod watch;

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub use self::desktop::Desktop;
pub use self::model::{Model, calls, says};
pub use self::process::{Process, Ran, eventually};
pub use self::server::Server;
pub use self::sound::{Card, dictate, write_wav};
pub use self::stopwatch::{SIZES, Stopwatch};
pub use self::watch::Watch;

pub const JARVIS: &str = env!("CARGO_BIN_EXE_jarvis");
pub const JARVISCTL: &str = env!("CARGO_BIN_EXE_jarvisctl");

/// It names no service folders, so nothing installed on this machine can be started.
const BUS: &str = r#"<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
    <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
    </busconfig>"#;

pub fn models() -> PathBuf {
    std::env::var_os("JARVIS_MODELS").expect("run the tests with tests/run").into()
}

/// The Python that has `tests/requirements.txt`.
pub fn python() -> PathBuf {
    let usual = || dirs::cache_dir().unwrap().join("jarvis-tests/venv");
    let python =
        std::env::var_os("JARVIS_VENV").map_or_else(usual, PathBuf::from).join("bin/python");
    assert!(python.exists(), "run the tests with tests/run");
    python
}

/// `BINARIES` names a folder with another build of Jarvis's programs.
fn chosen(program: &Path) -> PathBuf {
    match std::env::var_os("BINARIES") {
        Some(folder) if program == JARVIS || program == JARVISCTL => {
            Path::new(&folder).join(program.file_name().unwrap())
        }
        _ => program.into(),
    }
}

pub struct Rig {
    pub bus: Process,
    home: TempDir,
}

impl Rig {
    /// It has the models, and no sound card.
    pub fn new() -> Self {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("bus.conf"), BUS).unwrap();
        let address = format!("--address=unix:path={}/bus", home.path().display());
        let mut daemon = Command::new("dbus-daemon");
        daemon.args(["--nofork", "--config-file=bus.conf", &address]).current_dir(&home);
        let rig = Self { bus: Process::spawn(daemon.stderr(Stdio::null())), home };
        rig.write(".asoundrc", "pcm.!default { type hw card NoSuchCard }");
        // Links, so that a test can damage its own copy.
        for file in jarvis::models::needed(&jarvis::config::Settings::default()) {
            let link = rig.path("models").join(file.path);
            fs::create_dir_all(link.parent().unwrap()).unwrap();
            std::os::unix::fs::symlink(models().join(file.path), link).unwrap();
        }
        eventually("the bus is up", || {
            std::os::unix::net::UnixStream::connect(rig.path("bus")).is_ok()
        });
        rig
    }

    /// With no speech models, the service starts at once.
    pub fn without_models() -> Self {
        let rig = Self::new();
        fs::remove_dir_all(rig.path("models")).unwrap();
        rig
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    /// Replaces a file, or a link to one.
    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::remove_file(&path).ok();
        fs::write(path, content).unwrap();
    }

    pub fn configure(&self, settings: &str) {
        self.write(".config/jarvis/config.toml", settings);
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.path("log")).unwrap_or_default()
    }

    /// A command that can reach nothing of the real user's.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let (mut command, home): (_, &Path) =
            (Command::new(chosen(Path::new(&program))), self.home.path());
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(home);
        command
            .env("HOME", home)
            .env("XDG_RUNTIME_DIR", home)
            .env("TZ", "UTC")
            .env("JARVIS_MODELS", self.path("models"));
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}/bus", home.display()));
        command
            .env("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={}/no-system-bus", home.display()));
        command
    }

    /// Starts the service, and waits until it has its name.
    pub fn start(&self) -> Process {
        self.start_with(&mut self.command(JARVIS))
    }

    pub fn start_with(&self, command: &mut Command) -> Process {
        let log = fs::File::options().create(true).append(true).open(self.path("log")).unwrap();
        let service = Process::spawn(command.stderr(log));
        eventually("the service is up", || self.ctl(&["status"]).code == 0);
        service
    }

    pub fn ctl(&self, arguments: &[&str]) -> Ran {
        Ran::of(self.command(JARVISCTL).args(arguments), b"")
    }

    pub fn ask(&self, text: &str) -> String {
        self.ctl(&["ask", text]).out.trim_end().into()
    }

    pub fn status(&self) -> Value {
        self.ctl(&["status", "--json"]).json().remove(0)
    }

    /// Waits until the status has `value` at a JSON pointer.
    #[track_caller]
    pub fn await_status(&self, pointer: &str, value: impl Into<Value>) {
        let value = value.into();
        eventually(&format!("{pointer} is {value}"), || {
            self.status().pointer(pointer) == Some(&value)
        });
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("The service's log:\n{}", self.log());
        }
    }
}
