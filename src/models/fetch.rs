//! Downloads model files, resuming where a download broke off and verifying the result.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use reqwest::{StatusCode, header};

use super::catalogue::Repository;
use super::{FileState, ModelFile, quantise};

pub(super) const PATIENCE: Duration = Duration::from_secs(60);
/// Attempts in a row that may bring nothing new.
const FRUITLESS_ATTEMPTS: u32 = 3;

/// A client of Hugging Face, or of the mirror that `HF_ENDPOINT` names.
pub struct Hub {
    pub(super) client: reqwest::Client,
    address: String,
}

impl Hub {
    /// Uses the system's certificates and proxy settings.
    pub fn new() -> Result<Self> {
        let client =
            reqwest::Client::builder().connect_timeout(PATIENCE).read_timeout(PATIENCE).build()?;
        let address =
            std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".into());
        Ok(Self { client, address: address.trim_end_matches('/').into() })
    }

    pub(super) fn url(&self, repository: Repository, source: &str) -> String {
        format!("{}/{}/resolve/{}/{source}", self.address, repository.name, repository.revision)
    }

    /// Puts `file` in the `models` folder. `progress` is given the number of bytes so far.
    pub async fn fetch(
        &self,
        file: &ModelFile,
        models: &Path,
        progress: impl Fn(u64),
    ) -> Result<()> {
        let target = models.join(file.path);
        let (partial, converted) =
            (target.with_added_extension("part"), target.with_added_extension("new"));
        let mut output = open_partial(&partial)
            .with_context(|| format!("cannot write {}", partial.display()))?;
        let url = self.url(file.repository, file.source);
        let resumed = output.metadata()?.len() > 0;
        self.download(&url, &mut output, file.download.bytes, &progress).await?;
        if resumed && !file.download.matches(&partial)? {
            // What was left from before may be the bad part.
            output.set_len(0)?;
            self.download(&url, &mut output, file.download.bytes, &progress).await?;
        }
        if !file.download.matches(&partial)? {
            fs::remove_file(&partial)?;
            bail!("{url} did not have the expected SHA-256, so it was thrown away");
        }
        let finished: PathBuf = if file.quantised.is_some() {
            quantise::quantise(&partial, &converted)
                .with_context(|| format!("cannot write {}", converted.display()))?;
            fs::set_permissions(&converted, output.metadata()?.permissions())?;
            fs::remove_file(&partial)?;
            converted
        } else {
            partial
        };
        File::open(&finished)?.sync_all()?;
        fs::rename(finished, &target)?;
        ensure!(
            file.state(models) == FileState::Verified,
            "{} did not come out as expected",
            target.display()
        );
        Ok(())
    }

    async fn download(
        &self,
        url: &str,
        output: &mut File,
        size: u64,
        progress: &impl Fn(u64),
    ) -> Result<()> {
        let (mut furthest, mut fruitless) = (output.metadata()?.len(), 0);
        while furthest < size {
            let outcome = self.continue_download(url, output, size, progress).await;
            let reached = output.metadata()?.len();
            fruitless = if reached > furthest { 0 } else { fruitless + 1 };
            furthest = furthest.max(reached);
            if fruitless == FRUITLESS_ATTEMPTS {
                return outcome
                    .and(Err(anyhow::anyhow!("it ends early")))
                    .with_context(|| format!("cannot download {url}"));
            }
            tokio::time::sleep(Duration::from_millis(500) * fruitless).await;
        }
        Ok(())
    }

    async fn continue_download(
        &self,
        url: &str,
        output: &mut File,
        size: u64,
        progress: &impl Fn(u64),
    ) -> Result<()> {
        let mut have = output.metadata()?.len();
        let request = self.client.get(url).header(header::RANGE, format!("bytes={have}-"));
        let mut response = request
            .send()
            .await
            .and_then(reqwest::Response::error_for_status)
            .map_err(reqwest::Error::without_url)?;
        if response.status() != StatusCode::PARTIAL_CONTENT {
            output.set_len(0)?;
            have = 0;
        }
        while let Some(chunk) = response.chunk().await? {
            output.write_all(&chunk)?;
            have += chunk.len() as u64;
            progress(have);
            ensure!(have <= size, "it is longer than expected");
        }
        Ok(())
    }
}

fn open_partial(path: &Path) -> Result<File> {
    fs::create_dir_all(path.parent().expect("a file is in a folder"))?;
    let file = File::options().create(true).append(true).open(path)?;
    file.try_lock().context("another download of it is running")?;
    Ok(file)
}
