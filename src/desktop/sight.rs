//! A picture of the screen, or from the webcam, small enough for a model.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use ashpd::desktop::screenshot::{ScreenshotOptions, ScreenshotProxy};
use base64::Engine;
use image::{DynamicImage, ImageFormat};
use serde::{Deserialize, Serialize};

use super::{Session, portal, x11};

/// Hosted models shrink anything larger.
const LONGEST_SIDE: u32 = 1568;

/// A JPEG, in Base64.
#[derive(Serialize, Deserialize)]
pub struct Picture(pub String);

impl Picture {
    pub(super) fn of(mut image: DynamicImage) -> Result<Self> {
        if image.width().max(image.height()) > LONGEST_SIDE {
            image = image.thumbnail(LONGEST_SIDE, LONGEST_SIDE);
        }
        let mut jpeg = Cursor::new(Vec::new());
        image.into_rgb8().write_to(&mut jpeg, ImageFormat::Jpeg)?;
        Ok(Self(base64::prelude::BASE64_STANDARD.encode(jpeg.into_inner())))
    }

    async fn decode(bytes: Vec<u8>) -> Result<Self> {
        tokio::task::spawn_blocking(move || Self::of(image::load_from_memory(&bytes)?)).await?
    }
}

pub(super) async fn screen_means(session: &Session) -> Result<String> {
    session.need_a_screen()?;
    if session.is_wayland() {
        portal("Screenshot").await.map(|_| "the Screenshot portal".into())
    } else {
        Ok("X11".into())
    }
}

/// The whole screen. No file of it is left.
pub async fn of_the_screen(session: &Session) -> Result<Picture> {
    session.need_a_screen()?;
    if !session.is_wayland() {
        return x11::ask(session, x11::Request::Screenshot).await;
    }
    let asked = ScreenshotProxy::with_connection(portal("Screenshot").await?)
        .await?
        .screenshot(None, ScreenshotOptions::default().set_interactive(false))
        .await?;
    let shot = asked.response().ok().context("the desktop did not allow a screenshot")?;
    let path = reqwest::Url::parse(shot.uri().as_str())?
        .to_file_path()
        .ok()
        .context("the screenshot is not a file")?;
    let bytes = tokio::fs::read(&path).await?;
    tokio::fs::remove_file(path).await.ok();
    Picture::decode(bytes).await
}

/// What mpv calls the camera that `setting` names.
pub(super) fn camera(session: &Session, setting: &str) -> Result<String> {
    ensure!(setting.contains("://") || Path::new(setting).exists(), "there is no camera");
    session.program("mpv")?;
    Ok(if setting.contains("://") { setting.into() } else { format!("av://v4l2:{setting}") })
}

/// One frame.
pub async fn from_the_camera(session: &Session, setting: &str) -> Result<Picture> {
    // The first frames are dark, while it finds its exposure.
    let one_frame = "--no-config --no-audio --really-quiet --vf=lavfi=[trim=start_frame=10] --frames=1 \
                     --of=image2pipe --ovc=png --o=- --";
    let camera = camera(session, setting)?;
    let frame = session
        .output("mpv", &Vec::from_iter(one_frame.split_whitespace().chain([&*camera])))
        .await;
    Picture::decode(frame.context("the camera gave no picture")?).await
}
