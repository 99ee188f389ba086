//! Runs a command, and turns how it ended into a message and an exit code.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::frontend::Refusal;

pub const HELP: &str = "\
Exit codes:
  0  done
  1  it failed, or a check found a problem
  2  the arguments or the input are wrong
  3  the service is not running
  4  Jarvis replied with a question";

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    Invalid = 2,
    NotRunning = 3,
    Question = 4,
}

/// An error with an exit code of its own.
#[derive(Debug, thiserror::Error)]
#[error("{1}")]
pub struct Coded(Exit, String);

impl Exit {
    pub fn because(self, reason: impl std::fmt::Display) -> anyhow::Error {
        Coded(self, format!("{reason:#}")).into()
    }

    pub fn failed_if(failed: bool) -> Self {
        if failed { Self::Failed } else { Self::Done }
    }
}

pub fn run(program: &str, command: impl Future<Output = Result<Exit>>) -> ExitCode {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let outcome = runtime.map_err(Into::into).and_then(|runtime| runtime.block_on(command));
    ExitCode::from(outcome.unwrap_or_else(|error| report(program, &error)) as u8)
}

/// Prints `error`, and returns the exit code that goes with it.
pub fn report(program: &str, error: &anyhow::Error) -> Exit {
    // The reader has seen enough, as with `| head`.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return Exit::Done;
    }
    let (exit, message) = classify(error);
    writeln!(io::stderr(), "{program}: {message}").ok();
    exit
}

fn classify(error: &anyhow::Error) -> (Exit, String) {
    if let Some((name, message)) = error.downcast_ref().and_then(remote_error) {
        return match name.as_str() {
            "org.jarvis.Error.Invalid" => (Exit::Invalid, message),
            "org.jarvis.Error.Unavailable"
            | "org.jarvis.Error.Failed"
            | "org.freedesktop.DBus.Error.Failed" => (Exit::Failed, message),
            "org.freedesktop.DBus.Error.ServiceUnknown" => {
                (Exit::NotRunning, super::client::NOT_RUNNING.into())
            }
            _ => (
                Exit::NotRunning,
                format!("Jarvis did not answer ({message}); see `journalctl --user -u jarvis`"),
            ),
        };
    }
    let exit = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Coded(exit, _)), _) => *exit,
        (_, Some(Refusal::Invalid(_))) => Exit::Invalid,
        _ => Exit::Failed,
    };
    (exit, format!("{error:#}"))
}

/// The name and message of an error that came over the bus.
fn remote_error(error: &zbus::Error) -> Option<(String, String)> {
    use zbus::DBusError;
    match error {
        zbus::Error::MethodError(name, message, _) => Some((name.to_string(), message.clone()?)),
        zbus::Error::FDO(error) => Some((error.name().to_string(), error.description()?.into())),
        _ => None,
    }
}
