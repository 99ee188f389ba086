//! The installed applications, from their desktop entries.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use freedesktop_desktop_entry::{DesktopEntry, Iter, get_languages_from_env};
use regex::{Captures, Regex};

use super::Session;
use super::windows::Window;

/// One that the user can start.
#[derive(Clone, Debug, PartialEq)]
pub struct Application {
    /// What its menu entry says.
    pub name: String,
    /// What else it may be called: its kind, its id and its program.
    pub aliases: Vec<String>,
    /// Its program and arguments.
    pub command: Vec<String>,
    /// Where it must be run, or empty.
    pub folder: String,
    /// What its windows may give as their application, in lower case.
    classes: Vec<String>,
}

/// These run other programs, and so say nothing of which application it is.
const WRAPPERS: [&str; 8] =
    ["env", "sh", "bash", "flatpak", "snap", "python3", "java", "gapplication"];

static FIELD_CODE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("%[%cikfFuUdDnNvm]").expect("the pattern is valid"));

/// Each once. An entry in an earlier folder hides one with its id in a later one.
pub async fn installed(session: &Session) -> Vec<Application> {
    let system = session.variable("XDG_DATA_DIRS").unwrap_or("/usr/local/share:/usr/share");
    let folders: Vec<PathBuf> =
        dirs::data_dir().into_iter().chain(std::env::split_paths(system)).collect();
    let read = move || {
        let (locales, mut seen) = (get_languages_from_env(), HashSet::new());
        let entries = Iter::new(folders.into_iter().map(|folder| folder.join("applications")));
        let entries =
            entries.entries(Some(&locales)).filter(|entry| seen.insert(entry.appid.clone()));
        entries
            .filter_map(|entry| Some((Application::of(&entry, &locales)?, entry)))
            .collect::<Vec<_>>()
    };
    let names = |desktops: Vec<&str>| desktops.iter().any(|desktop| session.is(desktop));
    let belongs = |entry: &DesktopEntry| {
        entry.only_show_in().is_none_or(names)
            && !entry.not_show_in().is_some_and(names)
            && entry.try_exec().is_none_or(|program| session.program(program).is_ok())
    };
    let all = tokio::task::spawn_blocking(read).await.unwrap_or_default().into_iter();
    all.filter(|(_, entry)| belongs(entry)).map(|(application, _)| application).collect()
}

impl Application {
    fn of(entry: &DesktopEntry, locales: &[String]) -> Option<Self> {
        if entry.type_() != Some("Application") || entry.hidden() || entry.no_display() {
            return None;
        }
        let name = entry.name(locales)?;
        let mut command = command(entry, &name)?;
        let program = Path::new(command.first()?)
            .file_name()?
            .to_str()
            .filter(|name| !WRAPPERS.contains(name));
        let own =
            [Some(entry.id()), entry.id().rsplit('.').next(), entry.startup_wm_class(), program];
        let classes: Vec<String> = own.into_iter().flatten().map(str::to_lowercase).collect();
        let kinds = [entry.name(&[""]), entry.generic_name(locales)]
            .into_iter()
            .flatten()
            .map(String::from);
        if entry.terminal() {
            command.splice(..0, ["x-terminal-emulator".into(), "-e".into()]);
        }
        Some(Self {
            name: name.into(),
            aliases: kinds.chain(classes.clone()).collect(),
            command,
            folder: entry.path().unwrap_or_default().into(),
            classes,
        })
    }

    /// Whether `window` is one of its own.
    pub fn owns(&self, window: &Window) -> bool {
        self.classes.contains(&window.application.to_lowercase())
    }
}

/// The words of `Exec`, with no file to open. The crate's own reading gets `%i` and `%%` wrong, and
/// lacks the single quotes that GNOME and KDE accept.
fn command(entry: &DesktopEntry, name: &str) -> Option<Vec<String>> {
    let value = |code: &Captures| match &code[0] {
        "%%" => "%".into(),
        "%c" => name.into(),
        "%k" => entry.path.to_string_lossy().into_owned(),
        _ => String::new(),
    };
    let icon = entry.icon().filter(|icon| !icon.is_empty());
    let expand = |word: String| match (icon, FIELD_CODE.replace_all(&word, value)) {
        (Some(icon), _) if word == "%i" => vec!["--icon".into(), icon.into()],
        (_, expanded) if expanded.is_empty() && !word.is_empty() => vec![],
        (_, expanded) => vec![expanded.into()],
    };
    Some(shlex::split(entry.exec()?)?.into_iter().flat_map(expand).collect())
}
