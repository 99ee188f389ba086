//! A request's failure, as a status and `{"error": reason}`.

use axum::Json;
use axum::extract::rejection::{BytesRejection, JsonRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::json;

use crate::frontend::Refusal;

pub struct Error(StatusCode, String);

pub type Result<T> = std::result::Result<T, Error>;
/// A body in JSON, or why it is not.
pub type Given<T> = std::result::Result<Json<T>, JsonRejection>;

impl Error {
    pub fn new(status: u16, reason: impl std::fmt::Display) -> Self {
        Self(StatusCode::from_u16(status).expect("it is a status"), format!("{reason:#}"))
    }

    pub fn invalid(reason: impl std::fmt::Display) -> Self {
        Self::new(400, reason)
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        (self.0, Json(json!({"error": self.1}))).into_response()
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(if matches!(refusal, Refusal::Invalid(_)) { 400 } else { 503 }, refusal)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::new(503, crate::store::reason(&error))
    }
}

macro_rules! from_rejections {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for Error {
            fn from(rejection: $rejection) -> Self {
                Self(rejection.status(), rejection.body_text())
            }
        }
    )*};
}

from_rejections!(BytesRejection, JsonRejection);
