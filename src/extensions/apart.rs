//! Starts a program outside the unit, whose restrictions a browser or a sandbox cannot run under.

use std::path::Path;

use tokio::process::Command;

use super::child;

/// What a program needs to find the desktop, and systemd-run the user manager.
const DESKTOP: [&str; 7] = [
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "XAUTHORITY",
    "XDG_CURRENT_DESKTOP",
    "XDG_RUNTIME_DIR",
    "XDG_SESSION_TYPE",
];

/// The full path of a program, if it is installed.
pub fn locate(program: &str) -> Option<String> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders)
        .map(|folder| folder.join(program))
        .find(|path| path.is_file());
    found?.into_os_string().into_string().ok()
}

/// A command for `words`, as a transient unit with these `properties` if there is a user manager.
pub fn command(words: &[String], properties: &[String]) -> Command {
    let runtime = std::env::var_os("XDG_RUNTIME_DIR");
    let is_managed =
        runtime.is_some_and(|folder| Path::new(&folder).join("systemd/private").exists());
    let words = if is_managed { as_a_unit(words, properties) } else { words.into() };
    let mut command = child::command(&words[0]);
    command
        .args(&words[1..])
        .envs(DESKTOP.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
    command
}

fn as_a_unit(words: &[String], properties: &[String]) -> Vec<String> {
    // With no description, the journal would get the whole command.
    let start = [
        "systemd-run",
        "--user",
        "--pipe",
        "--quiet",
        "--collect",
        "--description=Started by Jarvis",
    ];
    let properties = properties.iter().map(|property| format!("--property={property}"));
    // The manager would take $NAME for a variable.
    let arguments = words[1..].iter().map(|word| word.replace('$', "$$"));
    let program = ["--".into(), words[0].clone()];
    start.map(String::from).into_iter().chain(properties).chain(program).chain(arguments).collect()
}
