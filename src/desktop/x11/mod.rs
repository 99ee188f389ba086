//! X11, from a child process that has the desktop's environment. Jarvis's own may lack it.

mod input;
mod windows;

use std::process::ExitCode;

use anyhow::{Context, Result};
use image::RgbImage;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, ImageFormat, Screen};
use x11rb::rust_connection::RustConnection;

pub use self::windows::Display;
use super::input::Stroke;
use super::{Session, sight};

/// Given as the only argument, it makes the service's program serve one request.
const ARGUMENT: &str = "--x11";

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Windows(super::windows::Request),
    Input(Vec<Stroke>),
    Screenshot,
}

pub(super) async fn ask<T: DeserializeOwned>(session: &Session, request: Request) -> Result<T> {
    let answer =
        session.exchange("/proc/self/exe", &[ARGUMENT], &serde_json::to_vec(&request)?).await?;
    serde_json::from_slice::<Result<T, String>>(&answer)?.map_err(anyhow::Error::msg)
}

/// If this process was started for a request, serves it.
pub fn serve_if_asked() -> Option<ExitCode> {
    std::env::args_os().skip(1).eq([ARGUMENT]).then(|| {
        println!("{}", json!(serve().map_err(|error| error.to_string())));
        ExitCode::SUCCESS
    })
}

fn serve() -> Result<Value> {
    let request = serde_json::from_reader(std::io::stdin())?;
    let display = Display::open()?;
    let answer = match request {
        Request::Windows(request) => json!(display.serve(&request)?),
        Request::Input(strokes) => json!(input::send(&display, &strokes)?),
        Request::Screenshot => json!(screenshot(&display.x, &display.screen)?),
    };
    // A round trip, so that the server has taken all of it.
    display.x.get_input_focus()?.reply()?;
    Ok(answer)
}

fn screenshot(x: &RustConnection, screen: &Screen) -> Result<sight::Picture> {
    let (width, height) = (screen.width_in_pixels, screen.height_in_pixels);
    let is_usual = screen.root_depth == 24 && u8::from(x.setup().image_byte_order) == 0;
    anyhow::ensure!(is_usual, "the screen's pixels are in an unusual format");
    let image =
        x.get_image(ImageFormat::Z_PIXMAP, screen.root, 0, 0, width, height, u32::MAX)?.reply()?;
    let pixels = image.data.as_chunks().0.iter().flat_map(|&[b, g, r, _]| [r, g, b]).collect();
    sight::Picture::of(
        RgbImage::from_raw(width.into(), height.into(), pixels)
            .context("the image is cut short")?
            .into(),
    )
}
