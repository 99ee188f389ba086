//! An installed skill's program, which runs in the sandbox once for each call.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use futures_util::FutureExt;
use futures_util::future::{BoxFuture, ready};
use serde_json::Value;

use super::manifest::{MANIFEST, Manifest, is_in_plain_view};
use crate::config::chat::WebSettings;
use crate::config::memory::from_home;
use crate::config::paths::Paths;
use crate::extensions::jobs::{self, Sandboxed};
use crate::extensions::provider::{Answer, Confinement, Listing, Provider};
use crate::tools::Arguments;
use crate::{files, say, user_files, web};

/// With this exit status, a program asks for the address that it has printed.
const WANTS_A_PAGE: i32 = 10;
const MOST_FETCHES: usize = 3;

pub struct Program {
    folder: PathBuf,
    area: String,
    /// Or what is wrong with it.
    manifest: Result<Manifest, String>,
    web: WebSettings,
}

impl Program {
    /// Those of the skills in `folder`/skills. Nothing is run.
    pub fn all(folder: &Path, web: &WebSettings) -> Vec<Self> {
        let (folders, _) = user_files::list(&folder.join("skills"), super::MOST_SKILLS);
        let load = |folder: PathBuf| {
            let text = std::fs::read_to_string(folder.join(MANIFEST)).map_err(Into::into);
            let manifest =
                text.and_then(|text| Manifest::parse(&text)).map_err(|error| format!("{error:#}"));
            let area = folder.file_name().unwrap_or_default().to_string_lossy().into();
            Self { folder, area, manifest, web: web.clone() }
        };
        folders.into_iter().filter(|folder| folder.join(MANIFEST).is_file()).map(load).collect()
    }

    fn manifest(&self) -> Result<&Manifest> {
        self.manifest.as_ref().map_err(|problem| anyhow::anyhow!("{MANIFEST}: {problem}"))
    }

    async fn run(&self, tool: &str, mut arguments: Arguments) -> Result<Answer> {
        let (Manifest { program, access, .. }, scratch) = (self.manifest()?, tempfile::tempdir()?);
        let own = Paths::from_environment()?.data.join("skills").join(&self.area);
        let folder = if access.keeps { &own } else { scratch.path() };
        DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        // Checked before a run and not after it, since no file of the user's may be deleted.
        let kept = folder.to_owned();
        if !tokio::task::spawn_blocking(move || jobs::has_room(&kept)).await? {
            return Ok(Answer::Declined(say!(
                "extension-full",
                name = &self.area,
                mebibytes = jobs::MOST_KEPT_MIB,
                files = files::MOST_ENTRIES,
                folder = folder.to_string_lossy()
            )));
        }
        let readable: Vec<_> =
            access.reads.iter().map(|folder| mount(folder)).collect::<Result<_>>()?;
        let job = Sandboxed {
            code: &self.folder,
            script: program,
            arguments: &["call", tool],
            folder,
            readable: &readable,
        };
        let mut fetched = Arguments::new();
        for _ in 0..=MOST_FETCHES {
            let output = job.run(Value::from(arguments.clone()).to_string()).await?;
            match output.status.code() {
                Some(WANTS_A_PAGE) => {}
                Some(0) => {
                    return Ok(Answer::Given(String::from_utf8_lossy_owned(output.stdout)));
                }
                _ => return Ok(Answer::Refused(jobs::printed(&output))),
            }
            let address = String::from_utf8_lossy(&output.stdout).trim().to_owned();
            let host = reqwest::Url::parse(&address)?.host_str().unwrap_or_default().to_owned();
            ensure!(
                access.hosts.contains(&host),
                "it asked for {host}, which is not among its hosts"
            );
            let body = web::page::raw(&address, &self.web).await;
            fetched.insert(
                address,
                body.map_err(|problem| anyhow::anyhow!(problem.describe(&host)))?.into(),
            );
            arguments.insert("fetched".into(), fetched.clone().into());
        }
        bail!("it asked for over {MOST_FETCHES} pages")
    }
}

/// A folder under `~/`, and the place for it under `/read`. A link may not lead it somewhere hidden.
fn mount(folder: &str) -> Result<(String, String)> {
    let real = from_home(folder).canonicalize().with_context(|| format!("cannot find {folder}"))?;
    let inner = real.strip_prefix(from_home("").canonicalize()?);
    ensure!(
        real.is_dir() && inner.is_ok_and(is_in_plain_view),
        "{folder} is not a folder that a skill may read"
    );
    Ok((real.to_string_lossy().into(), folder.replacen('~', "/read", 1)))
}

impl Provider for Program {
    fn kind(&self) -> &'static str {
        "skill"
    }

    fn area(&self) -> &str {
        &self.area
    }

    fn confinement(&self) -> Confinement {
        match self.manifest().map(|manifest| &manifest.access) {
            Ok(access) if !access.hosts.is_empty() => Confinement::Open,
            Ok(access) if !access.keeps => Confinement::Reads,
            _ => Confinement::Keeps,
        }
    }

    fn list(&self) -> BoxFuture<'_, Result<Vec<Listing>>> {
        ready(self.manifest().map(|manifest| manifest.tools.clone())).boxed()
    }

    fn call<'a>(&'a self, tool: &'a str, arguments: Arguments) -> BoxFuture<'a, Answer> {
        let answer =
            |ran: Result<Answer>| ran.unwrap_or_else(|error| Answer::Lost(format!("{error:#}")));
        self.run(tool, arguments).map(answer).boxed()
    }
}
