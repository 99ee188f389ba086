//! Fetches a skill from a git repository, at one commit.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::process::Command;

use super::Bundle;

const PATIENCE: Duration = Duration::from_mins(2);

/// The skill in the repository's folder `inner`. A branch or a tag could be moved after the review.
pub async fn fetch(address: &str, commit: &str, inner: &Path) -> Result<Bundle> {
    let is_a_hash =
        [40, 64].contains(&commit.len()) && commit.chars().all(|sign| sign.is_ascii_hexdigit());
    ensure!(is_a_hash, "--commit takes a commit's whole hash");
    let copy = tempfile::tempdir()?;
    let git = async |arguments: &[&str]| {
        let mut command = Command::new("git");
        command
            .args(["-c", "core.hooksPath=/dev/null", "-c", "core.symlinks=false"])
            .args(arguments);
        command.env("GIT_ALLOW_PROTOCOL", "https:ssh:file").env("GIT_LFS_SKIP_SMUDGE", "1");
        let running = command.env_remove("GIT_DIR").current_dir(&copy).kill_on_drop(true).output();
        let output = tokio::time::timeout(PATIENCE, running).await?.context("cannot run git")?;
        ensure!(
            output.status.success(),
            "git says: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        Ok(())
    };
    git(&[
        "init",
        if commit.len() == 40 { "--object-format=sha1" } else { "--object-format=sha256" },
    ])
    .await?;
    git(&["fetch", "--depth=1", "--", address, commit]).await?;
    git(&["checkout", "--detach", commit]).await?;
    let folder =
        copy.path().join(inner).canonicalize().context("the repository has no such folder")?;
    ensure!(
        folder.starts_with(copy.path().canonicalize()?),
        "--folder must be inside the repository"
    );
    Bundle::read(&folder)
}
