//! Vosk, whose library is loaded only when it is chosen, because Debian has no package of it.
#![expect(unsafe_code, reason = "it is a C library")]

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::ptr::NonNull;

use anyhow::{Context, Result, ensure};
use libloading::Library;

use crate::audio::{HEARING_RATE, raw};

/// The model that an empty setting means.
pub const USUAL_MODEL: &str = "vosk-model-small-en-us-0.15";
/// It looks for the end of a sentence after each piece, so their size is part of its result.
const PIECE: usize = 4000;

type Pointer = NonNull<c_void>;
type Read = unsafe extern "C" fn(Pointer) -> *const c_char;
type Release = unsafe extern "C" fn(Pointer);

/// The functions of `vosk_api.h` that are used.
struct Api {
    new_model: unsafe extern "C" fn(*const c_char) -> Option<Pointer>,
    free_model: Release,
    new: unsafe extern "C" fn(Pointer, f32) -> Option<Pointer>,
    free: Release,
    accept: unsafe extern "C" fn(Pointer, *const i16, c_int) -> c_int,
    result: Read,
    partial_result: Read,
    final_result: Read,
}

/// A model, and the request that it is part of the way through.
pub struct Vosk {
    api: Api,
    model: Pointer,
    recogniser: Option<Pointer>,
    /// The samples that it has taken, and the sentences in them that are over.
    taken: Vec<f32>,
    sentences: Vec<String>,
}

// SAFETY: its objects are tied to no thread, and are used only through `&mut self`.
unsafe impl Send for Vosk {}

/// The folder of the model with this name or path.
pub fn folder(models: &Path, name: &str) -> PathBuf {
    match (name.strip_prefix("~/"), dirs::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => models.join(super::or(name, USUAL_MODEL)),
    }
}

impl Api {
    fn load(models: &Path) -> Result<Self> {
        let places = [models.join("vosk/libvosk.so"), "/usr/lib/jarvis/libvosk.so".into()];
        let own = places.into_iter().find(|path| path.exists());
        // SAFETY: the types are those of the header. The library is never unloaded, so the
        // functions stay valid.
        unsafe {
            let library = Library::new(own.unwrap_or("libvosk.so".into())).with_context(|| {
                let models = models.display();
                format!("cannot load Vosk; install jarvis-vosk, or run `pip install --no-deps --target {models} vosk`")
            })?;
            let library = std::mem::ManuallyDrop::new(library);
            library.get::<unsafe extern "C" fn(c_int)>("vosk_set_log_level")?(-1);
            Ok(Self {
                new_model: *library.get("vosk_model_new")?,
                free_model: *library.get("vosk_model_free")?,
                new: *library.get("vosk_recognizer_new")?,
                free: *library.get("vosk_recognizer_free")?,
                accept: *library.get("vosk_recognizer_accept_waveform_s")?,
                result: *library.get("vosk_recognizer_result")?,
                partial_result: *library.get("vosk_recognizer_partial_result")?,
                final_result: *library.get("vosk_recognizer_final_result")?,
            })
        }
    }
}

impl Vosk {
    /// Loads the library from `vosk/` among the `models` or from the system, and then a model.
    pub fn load(models: &Path, name: &str) -> Result<Self> {
        let (api, folder) = (Api::load(models)?, folder(models, name));
        ensure!(folder.is_dir(), "{} is missing; run `jarvisctl models fetch`", folder.display());
        let path = CString::new(folder.as_os_str().as_bytes())?;
        // SAFETY: the path outlives the call, which gives null if it fails.
        let model = unsafe { (api.new_model)(path.as_ptr()) };
        let model = model.with_context(|| format!("{} is not a Vosk model", folder.display()))?;
        Ok(Self { api, model, recogniser: None, taken: vec![], sentences: vec![] })
    }

    /// Takes each whole piece of `speech` that is new, and if there was one gives the words so far.
    pub fn follow(&mut self, speech: &[f32]) -> Option<String> {
        if (self.taken.len()..self.taken.len() + PIECE).contains(&speech.len()) {
            return None;
        }
        let recogniser = self.take(speech, false).ok()?;
        Some(self.text_with(self.read(recogniser, self.api.partial_result, "partial")))
    }

    /// The words in 16 kHz `speech`. Only what [`Self::follow`] has not had is still to be decoded.
    pub fn transcribe(&mut self, speech: &[f32]) -> Result<String> {
        let recogniser = self.take(speech, true)?;
        self.sentences.push(self.read(recogniser, self.api.final_result, "text"));
        Ok(self.text_with(String::new()))
    }

    fn take(&mut self, speech: &[f32], to_the_end: bool) -> Result<Pointer> {
        let recogniser = match self.recogniser.filter(|_| speech.starts_with(&self.taken)) {
            Some(recogniser) => recogniser,
            None => self.start_again()?,
        };
        let pieces = speech[self.taken.len()..].chunks(PIECE);
        for piece in pieces.filter(|piece| to_the_end || piece.len() == PIECE) {
            let samples: Vec<i16> = piece.iter().copied().map(raw::quantise).collect();
            // SAFETY: the recogniser is live, and the length is that of the samples.
            let state =
                unsafe { (self.api.accept)(recogniser, samples.as_ptr(), samples.len() as c_int) };
            ensure!(state >= 0, "Vosk could not decode it");
            if state > 0 {
                self.sentences.push(self.read(recogniser, self.api.result, "text"));
            }
            self.taken.extend(piece);
        }
        Ok(recogniser)
    }

    fn start_again(&mut self) -> Result<Pointer> {
        self.release();
        // SAFETY: the model is live.
        self.recogniser = unsafe { (self.api.new)(self.model, HEARING_RATE as f32) };
        self.recogniser.context("Vosk could not start")
    }

    fn release(&mut self) {
        (self.taken, self.sentences) = (vec![], vec![]);
        if let Some(recogniser) = self.recogniser.take() {
            // SAFETY: nothing else holds it.
            unsafe { (self.api.free)(recogniser) }
        }
    }

    fn read(&self, recogniser: Pointer, function: Read, field: &str) -> String {
        // SAFETY: the recogniser is live, and its text lasts until the next call.
        let json = unsafe { CStr::from_ptr(function(recogniser)) };
        let result: serde_json::Value = serde_json::from_slice(json.to_bytes()).unwrap_or_default();
        result[field].as_str().unwrap_or_default().into()
    }

    fn text_with(&self, rest: String) -> String {
        crate::language::wording::one_line(&format!("{} {rest}", self.sentences.join(" ")))
    }
}

impl Drop for Vosk {
    fn drop(&mut self) {
        self.release();
        // SAFETY: its only recogniser is gone.
        unsafe { (self.api.free_model)(self.model) }
    }
}
