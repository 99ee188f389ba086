//! `install`: writes the unit, the applets and all else that goes with the two programs.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use serde_json::json;

use super::output::Output;

/// The files in one folder of the source, with the folder under `share` that they go to.
macro_rules! shipped {
    ($($from:literal => $to:literal: $($name:literal)*;)*) => {
        &[$($((concat!($to, "/", $name), include_str!(concat!("../../", $from, "/", $name))),)*)*]
    };
}

const FILES: &[(&str, &str)] = shipped! {
    "systemd" => "systemd/user": "jarvis.service";
    "dbus" => "dbus-1/services": "org.jarvis.Assistant.service";
    "dbus" => "dbus-1/interfaces": "org.jarvis.Assistant1.xml" "org.jarvis.Http1.xml"
        "org.jarvis.Memory1.xml" "org.jarvis.Routine1.xml" "org.jarvis.Task1.xml" "org.jarvis.Tasks1.xml";
    "applets" => "applications": "org.jarvis.Assistant.desktop";
    "applets" => "icons/hicolor/scalable/apps": "org.jarvis.Assistant.svg";
    "applets" => ".": "autostart/jarvis-hotkey.desktop" "autostart/jarvis-tray.desktop";
    "applets/gnome" => "gnome-shell/extensions/assistant@jarvis": "extension.js" "focus.js"
        "jarvis-symbolic.svg" "menu.js" "metadata.json" "service.js" "stylesheet.css" "widgets.js"
        "windows.js";
    "applets/plasma" => "plasma/plasmoids/org.jarvis.assistant": "metadata.json"
        "contents/icons/jarvis-symbolic.svg" "contents/ui/Focus.qml" "contents/ui/Lists.qml"
        "contents/ui/Plain.qml" "contents/ui/Popup.qml" "contents/ui/Section.qml"
        "contents/ui/Service.qml" "contents/ui/main.qml";
};

const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions/jarvisctl"),
    (Shell::Fish, "fish/vendor_completions.d/jarvisctl.fish"),
    (Shell::Zsh, "zsh/vendor-completions/_jarvisctl"),
];
const MODELS_DROP_IN: &str = "systemd/user/jarvis.service.d/models.conf";

#[derive(clap::Args)]
pub struct Options {
    /// Take them away again. Your data and settings stay
    #[arg(long)]
    remove: bool,
    /// Lay them out under this folder as a system package has them
    #[arg(long, value_name = "FOLDER", conflicts_with = "remove")]
    package: Option<PathBuf>,
}

pub fn run(Options { remove, package }: Options, output: Output) -> Result<()> {
    let (share, config) = match &package {
        Some(root) => (root.join("usr/share"), root.join("etc/xdg")),
        None => {
            dirs::data_dir().zip(dirs::config_dir()).context("there is no home folder; set HOME")?
        }
    };
    let mut files = files(package.is_none())?;
    if package.is_none() {
        fs::remove_file(share.join(MODELS_DROP_IN)).ok();
        files.extend(models_drop_in()?);
    }
    for (name, content) in &files {
        let path = match &package {
            _ if name.starts_with("./autostart") => config.join(name),
            Some(root) if name.starts_with("systemd") => root.join("usr/lib").join(name),
            _ => share.join(name),
        };
        let folder = path.parent().expect("a file is in a folder");
        if remove {
            fs::remove_file(&path).ok();
            folder
                .ancestors()
                .take_while(|it| *it != share && *it != config)
                .try_for_each(fs::remove_dir)
                .ok();
        } else {
            let written = fs::create_dir_all(folder).and_then(|()| fs::write(&path, content));
            written.with_context(|| format!("cannot write {}", path.display()))?;
        }
    }
    let text = match (remove, package) {
        (true, _) => "Removed. Your data and settings are still there.",
        (_, Some(_)) => "Written.",
        _ => {
            "Installed. To start Jarvis:\n  jarvisctl models fetch\n  \
              systemctl --user daemon-reload && systemctl --user enable --now jarvis"
        }
    };
    Ok(output.line(json!({"files": files.len(), "removed": remove}), text)?)
}

/// Each path under `share`, and its content. A user's own copies name the programs where they are.
fn files(is_for_a_user: bool) -> Result<Vec<(String, Vec<u8>)>> {
    let program = std::env::current_exe()?;
    let folder = program.parent().and_then(Path::to_str).unwrap_or_default();
    anyhow::ensure!(
        !is_for_a_user || !folder.contains(['"', '\'', '\\', '%', '$', '`', '\n']),
        "a unit cannot name a program in {folder}; move the two programs to ~/.local/bin"
    );
    let placed = |text: &str| match is_for_a_user {
        false => text.into(),
        true => text
            .replace("=/usr/bin/jarvis\n", &format!("=\"{folder}/jarvis\"\n"))
            .replace("=/usr/bin/jarvisctl ", "=jarvisctl ")
            .replace("=jarvisctl ", &format!("=\"{folder}/jarvisctl\" ")),
    };
    let mut files =
        Vec::from_iter(FILES.iter().map(|(name, text)| (name.to_string(), placed(text).into())));
    for (shell, name) in COMPLETIONS {
        files.push((name.into(), completions(shell)));
    }
    let pages = tempfile::tempdir()?;
    clap_mangen::generate_to(super::jarvisctl::Arguments::command(), &pages)?;
    clap_mangen::generate_to(super::jarvis::Arguments::command(), &pages)?;
    for page in pages.path().read_dir()? {
        let page = page?;
        files.push((format!("man/man1/{}", page.file_name().display()), fs::read(page.path())?));
    }
    Ok(files)
}

pub fn completions(shell: Shell) -> Vec<u8> {
    let mut script = Vec::new();
    clap_complete::generate(
        shell,
        &mut super::jarvisctl::Arguments::command(),
        "jarvisctl",
        &mut script,
    );
    script
}

/// The unit does not see this shell's variables, so it is told where the models went.
fn models_drop_in() -> Result<Option<(String, Vec<u8>)>> {
    let Some(models) = std::env::var_os("JARVIS_MODELS").filter(|folder| !folder.is_empty()) else {
        return Ok(None);
    };
    let setting =
        format!("JARVIS_MODELS={}", std::path::absolute(models)?.display()).replace('%', "%%");
    Ok(Some((MODELS_DROP_IN.into(), format!("[Service]\nEnvironment={}\n", json!(setting)).into())))
}
