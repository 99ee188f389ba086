//! Downloads by name what the catalogue does not list: any of Piper's voices, and Vosk's models.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::catalogue::{Fingerprint, PIPER, VOICES};
use super::fetch::{Hub, PATIENCE};
use super::{ModelFile, voice_paths};
use crate::engines;

const VOSK: &str = "https://alphacephei.com/vosk/models";
const LONGEST_JSON: usize = 8 << 20;

/// An entry of Piper's `voices.json`.
#[derive(Deserialize)]
pub struct Listed {
    files: BTreeMap<String, IgnoredAny>,
}

impl Hub {
    /// Piper's voices at the pinned revision, by name.
    pub async fn voices(&self) -> Result<BTreeMap<String, Listed>> {
        serde_json::from_slice(&self.small("voices.json").await?)
            .context("the list of voices is damaged")
    }

    /// Saves the description of a voice, and returns its network, which is still to be fetched.
    pub async fn begin_voice(&self, name: &str, models: &Path) -> Result<ModelFile> {
        let [path, about] = voice_paths(name);
        let listed = self.voices().await?.remove(name);
        let source =
            listed.and_then(|voice| voice.files.into_keys().find(|file| file.ends_with(".onnx")));
        let source = source.with_context(|| {
            format!("Piper has no voice {name}; `jarvisctl models voices` lists them")
        })?;
        let download =
            self.fingerprint(&source).await.with_context(|| format!("cannot download {name}"))?;
        let description = String::from_utf8(self.small(&format!("{source}.json")).await?)?;
        serde_json::from_str::<IgnoredAny>(&description).context("its description is damaged")?;
        crate::config::edit::save(&models.join(about), &description)?;
        // The catalogue's texts are static, and this runs once in a short-lived command.
        let (path, source) = (path.leak(), source.leak());
        Ok(ModelFile { path, source, repository: PIPER, download, quantised: None })
    }

    async fn small(&self, source: &str) -> Result<Vec<u8>> {
        let url = self.url(PIPER, source);
        let fetch = async {
            engines::body(self.client.get(&url).send().await?.error_for_status()?, LONGEST_JSON)
                .await
        };
        fetch.await.with_context(|| format!("cannot download {source}"))
    }

    /// Hugging Face gives a large file's size and SHA-256 as it redirects to it.
    async fn fingerprint(&self, source: &str) -> Result<Fingerprint> {
        let client = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
        let request = client.timeout(PATIENCE).build()?.head(self.url(PIPER, source));
        let response = request.send().await?.error_for_status()?;
        let header = |names: [&str; 2]| {
            let value = names.iter().find_map(|name| response.headers().get(*name)?.to_str().ok());
            value.context("the server gave no checksum")
        };
        Ok(Fingerprint {
            bytes: header(["x-linked-size", "content-length"])?.parse()?,
            sha256: header(["x-linked-etag", "etag"])?.trim_matches('"').to_owned().leak(),
        })
    }

    /// Unpacks a model from Vosk's site, or the mirror that `VOSK_ENDPOINT` names, among the `models`.
    pub async fn fetch_vosk(
        &self,
        name: &str,
        models: &Path,
        progress: impl Fn(u64, u64),
    ) -> Result<()> {
        let is_plain = |sign: char| sign.is_ascii_alphanumeric() || "-._".contains(sign);
        ensure!(
            name.starts_with("vosk-model-") && name.chars().all(is_plain),
            "{name} is neither a folder nor the name of a Vosk model"
        );
        let site = std::env::var("VOSK_ENDPOINT").unwrap_or(VOSK.into());
        let url = format!("{}/{name}.zip", site.trim_end_matches('/'));
        let response =
            self.client.get(&url).send().await.and_then(reqwest::Response::error_for_status);
        let mut response = response.with_context(|| format!("cannot download {name}"))?;
        std::fs::create_dir_all(models)?;
        let (mut archive, size, mut have) =
            (tempfile::tempfile_in(models)?, response.content_length(), 0);
        while let Some(chunk) = response.chunk().await? {
            archive.write_all(&chunk)?;
            have += chunk.len() as u64;
            progress(have, size.unwrap_or(have));
        }
        // Apart until it is whole, so that a model is never found half there.
        let unpacked = tempfile::tempdir_in(models)?;
        let unpack = zip::ZipArchive::new(archive).and_then(|mut zip| zip.extract(&unpacked));
        unpack.with_context(|| format!("cannot unpack {url}"))?;
        let moved = std::fs::rename(unpacked.path().join(name), models.join(name));
        moved.with_context(|| format!("{url} does not hold a folder {name}"))
    }
}

/// The files of a voice that the catalogue has. Any other voice has none.
pub fn in_catalogue(name: &str) -> Vec<ModelFile> {
    let paths = voice_paths(name);
    VOICES.iter().filter(|file| paths.iter().any(|path| path == file.path)).copied().collect()
}
