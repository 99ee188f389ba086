//! Recordings in, and speech out.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::rejection::BytesRejection;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::Site;
use super::error::{Error, Given, Result};
use super::events::Text;
use crate::audio::{MIXING_RATE, file};
use crate::background;
use crate::frontend::check_text;
use crate::studio::LONGEST_RECORDING;

pub async fn transcribe(
    State(Site { assistant, .. }): State<Site>,
    body: std::result::Result<Bytes, BytesRejection>,
) -> Result<Json<Value>> {
    let bytes = body?.into();
    let samples = background::run(|| file::from_bytes(bytes, LONGEST_RECORDING)).await;
    let samples =
        samples.ok_or_else(|| Error::invalid("it is damaged"))?.map_err(Error::invalid)?;
    Ok(Json(json!({"text": assistant.studio.transcribe(samples, &assistant.settings()).await?})))
}

pub async fn speak(
    State(Site { assistant, .. }): State<Site>,
    given: Given<Text>,
) -> Result<impl IntoResponse> {
    let Text { text } = given?.0;
    check_text(&text)?;
    let samples = assistant.studio.speak(text, &assistant.settings()).await?;
    if samples.is_empty() {
        return Err(Error::invalid("there is nothing in the text to say"));
    }
    Ok(([(CONTENT_TYPE, "audio/wav")], file::wav(&samples, MIXING_RATE)))
}
