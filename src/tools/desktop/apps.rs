//! Opening and closing applications, files and sites, and what is running.

use std::collections::HashMap;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::{PATIENCE, cannot, session};
use crate::desktop::abilities::Ability;
use crate::desktop::applications::{self, Application};
use crate::desktop::windows::{self, Act, Window};
use crate::desktop::{APP_ID, Session, eventually};
use crate::files;
use crate::language::wording;
use crate::say;
use crate::tools::outcome::{ask, done, fail};
use crate::tools::{
    Attempt, Context, Detail, Effect, Nothing, Outcome, Reach, Status, Tool, blocking, file, names,
};

const START_UP: Duration = Duration::from_secs(8);

pub fn tools() -> Vec<Tool> {
    let changes = Effect::Reversible;
    vec![
        Tool::new(
            "app.open",
            changes,
            "Starts an application, or raises it if it is running.",
            open,
        )
        .needing(Ability::Applications),
        Tool::new("app.close", changes, "Asks an application to close its windows.", close)
            .needing(Ability::Windows),
        Tool::new("app.list", Effect::Reads, "Tells which applications are open.", list)
            .needing(Ability::Windows),
        Tool::new(
            "app.hogs",
            Effect::Reads,
            "Tells which programs use the most processor time and memory.",
            hogs,
        ),
        Tool::new("app.show", changes, "Opens a file or a folder on the screen.", show)
            .needing(Ability::Applications),
        Tool::new("app.browse", changes, "Opens a site in the user's browser.", browse)
            .reaching(Reach::Address)
            .needing(Ability::Applications),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Named {
    /// Such as "Firefox" or "text editor".
    name: Option<String>,
}

/// The one that is `wanted`, or none. Its own name counts before what else it is called.
pub(super) fn choose(all: &[Application], wanted: &str) -> Result<Option<Application>, Outcome> {
    let tiers: [&dyn Fn(&Application) -> bool; 4] = [
        &|it| it.name.eq_ignore_ascii_case(wanted),
        &|it| names::same(&it.name, wanted),
        &|it| it.aliases.iter().any(|alias| names::same(alias, wanted)),
        &|it| [&it.name].into_iter().chain(&it.aliases).any(|name| names::mentions(name, wanted)),
    ];
    let mut tiers = tiers.iter().map(|fits| Vec::from_iter(all.iter().filter(|it| fits(it))));
    let misheard = || names::closest(all.iter().collect(), wanted, |it| Some(it.name.clone()));
    let mut found = tiers.find(|tier| !tier.is_empty()).unwrap_or_else(misheard);
    found.sort_by_key(|it| &it.name);
    found.dedup_by_key(|it| &it.name);
    match &found[..] {
        [] | [_] => Ok(found.pop().cloned()),
        several => Err(which(several.iter().map(|it| it.name.clone()))),
    }
}

pub(super) fn which(names: impl Iterator<Item = String>) -> Outcome {
    ask(Detail::Name, say!("which-one", choices = wording::one_of(&Vec::from_iter(names.take(5)))))
}

async fn open(Named { name }: Named, context: Context) -> Attempt {
    let name = name.ok_or_else(|| ask(Detail::Name, say!("ask-application")))?;
    if let Some(folder) = usual_folder(&name) {
        return hand_over(&session(&context).await?, &folder.to_string_lossy(), name).await;
    }
    let session = session(&context).await?;
    session.need_a_screen().map_err(cannot)?;
    let Some(application) = choose(&applications::installed(&session).await, &name)? else {
        let site = crate::browser::history::find_site(&name, &context.settings).await;
        let url = site.ok_or_else(|| fail(say!("no-application", name = name)))?;
        return browse(Site { url }, context).await;
    };
    let before = windows::list(&session).await;
    if let Some(window) = before.iter().flatten().rfind(|window| application.owns(window)) {
        return super::windows::arrange(&session, window, &application.name, Act::Focus).await;
    }
    let started = session.launch_in(&application.folder, &application.command).await;
    started.map_err(|error| {
        fail(say!("app-unstarted", name = &application.name, reason = error.to_string()))
    })?;
    let is_new = |window: &Window, before: &[Window]| {
        application.owns(window) || before.iter().all(|old| old.id != window.id)
    };
    Ok(match appears(&session, before.ok(), is_new).await {
        true => done(say!("app-opened", name = application.name)),
        false => Status::Unverified.saying(say!("app-started", name = application.name)),
    })
}

/// Whether a window comes that `is_new`, given those from `before`.
async fn appears(
    session: &Session,
    before: Option<Vec<Window>>,
    is_new: impl Fn(&Window, &[Window]) -> bool,
) -> bool {
    let Some(before) = before else { return false };
    let look = || async {
        windows::list(session).await.ok()?.into_iter().find(|window| is_new(window, &before))
    };
    eventually(START_UP, look).await.is_some()
}

async fn close(Named { name }: Named, context: Context) -> Attempt {
    let session = session(&context).await?;
    let (name, own) = super::windows::named(&session, name).await?;
    if own.iter().any(|window| window.application == APP_ID) {
        return Err(fail(say!("app-not-myself")));
    }
    for window in &own {
        windows::ask(&session, Act::Close, &window.id).await.map_err(cannot)?;
    }
    let is_gone =
        |now: &Vec<Window>| now.iter().all(|window| own.iter().all(|old| old.id != window.id));
    Ok(
        match eventually(PATIENCE, || async { windows::list(&session).await.ok().filter(is_gone) })
            .await
        {
            Some(_) => done(say!("app-closed", name = name)),
            None => Status::Unverified.saying(say!("app-still-open", name = name)),
        },
    )
}

async fn list(_: Nothing, context: Context) -> Attempt {
    let session = session(&context).await?;
    let (open, all) =
        (windows::list(&session).await.map_err(cannot)?, applications::installed(&session).await);
    let names = std::collections::BTreeSet::from_iter(
        open.iter().map(|window| super::windows::owner(window, &all)),
    );
    Ok(done(say!(
        "apps-open",
        count = names.len(),
        names = wording::all_of(&Vec::from_iter(names))
    )))
}

async fn hogs(_: Nothing, _: Context) -> Attempt {
    let mut programs = blocking(|| {
        let (mut system, wanted) = (
            System::new()?,
            ProcessRefreshKind::nothing().with_cpu().with_memory().without_tasks(),
        );
        for _ in 0..2 {
            system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
            std::thread::sleep(sysinfo::MINIMUM_CPU_UPDATE_INTERVAL);
        }
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, wanted);
        let mut sums = HashMap::<String, (f32, u64)>::new();
        for process in system.processes().values() {
            let sum = sums.entry(process.name().to_string_lossy().into()).or_default();
            *sum = (sum.0 + process.cpu_usage(), sum.1 + process.memory());
        }
        anyhow::Ok(Vec::from_iter(sums))
    })
    .await
    .map_err(cannot)?;
    let mut top = |measure: fn(&(f32, u64)) -> u64, describe: &dyn Fn(&str, u64) -> String| {
        programs.sort_by_key(|(_, sum)| std::cmp::Reverse(measure(sum)));
        wording::all_of(&Vec::from_iter(
            programs.iter().take(3).map(|(name, sum)| describe(name, measure(sum))),
        ))
    };
    let processor = top(|sum| sum.0 as u64, &|name, percent| {
        say!("hog-processor", name = name, percent = percent)
    });
    let memory = top(|sum| sum.1 >> 20, &|name, megabytes| {
        say!("hog-memory", name = name, megabytes = megabytes)
    });
    Ok(done(say!("hogs", processor = processor, memory = memory)))
}

fn usual_folder(name: &str) -> Option<PathBuf> {
    let folder = match &*name.to_lowercase() {
        "home" => dirs::home_dir(),
        "downloads" => dirs::download_dir(),
        "documents" => dirs::document_dir(),
        "pictures" => dirs::picture_dir(),
        _ => return None,
    };
    folder
        .or(Some(crate::config::memory::from_home(&wording::capitalised(name))))
        .filter(|folder| folder.is_dir())
}

async fn show(file::File { file }: file::File, context: Context) -> Attempt {
    let path = match file.as_deref().and_then(usual_folder) {
        Some(folder) => folder,
        None => file::find(file, &context).await?,
    };
    // Opening any of these could run it.
    let is_program =
        path.metadata().is_ok_and(|it| it.is_file() && it.permissions().mode() & 0o111 != 0);
    if !path.is_dir()
        && (is_program || files::tidy::kind(&path).is_none_or(|kind| kind == "Installers"))
    {
        return Err(fail(say!("file-not-opened", name = files::name(&path))));
    }
    hand_over(&session(&context).await?, &path.to_string_lossy(), files::name(&path)).await
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Site {
    /// Starting with https:// or http://.
    pub url: String,
}

async fn browse(Site { url }: Site, context: Context) -> Attempt {
    let name = crate::web::page::name(&url);
    let url = crate::web::address::parse(&url).map_err(|problem| fail(problem.describe(&name)))?;
    hand_over(&session(&context).await?, url.as_str(), url.host_str().unwrap_or_default().into())
        .await
}

/// `target` starts with a slash or a scheme, and so is never taken for an option.
async fn hand_over(session: &Session, target: &str, name: String) -> Attempt {
    session.need_a_screen().map_err(cannot)?;
    let before = windows::list(session).await.ok();
    session.launch(&["xdg-open".into(), target.into()]).await.map_err(cannot)?;
    let is_new = |window: &Window, before: &[Window]| {
        before.iter().all(|old| (&old.id, &old.title) != (&window.id, &window.title))
    };
    Ok(
        match appears(session, before, |window, before| window.focused && is_new(window, before))
            .await
        {
            true => done(say!("app-opened", name = name)),
            false => Status::Unverified.saying(say!("app-started", name = name)),
        },
    )
}
