//! A talker and a noise as loud, in open air around a square of microphones.

use std::ops::Range;

use jarvis_signal::Microphone;
use jarvis_signal::array::{Beam, DELAY};
use jarvis_signal::fft::{Complex, Fft};
use jarvis_signal::tape::FRAME;

use crate::audio::arrays::Array;
use crate::hearing::testing::{dictate, hiss, power, silence};

const HOP: usize = FRAME as usize;

/// `sound` as it reaches a microphone from far away.
fn arriving(sound: &[f32], degrees: f32, place: &Microphone) -> Vec<f32> {
    let (fft, (sin, cos)) = (Fft::new(1 << 17), degrees.to_radians().sin_cos());
    let lead = (place.x * cos + place.y * sin) / 343_000.0 * 16_000.0 / (1 << 17) as f32;
    let turn = |(bin, value): (usize, Complex)| {
        value * Complex::cis(std::f32::consts::TAU * bin as f32 * lead)
    };
    fft.samples(fft.spectrum(sound.iter().copied()).into_iter().enumerate().map(turn).collect())
}

/// A voice from `degrees` that begins after three seconds, and a noise from elsewhere.
struct Scene {
    beam: Beam,
    channels: Vec<Vec<f32>>,
    /// The voice alone, at the first microphone that is not dead.
    clean: Vec<f32>,
    frames: usize,
}

impl Scene {
    fn new(degrees: f32, dead: Option<usize>) -> Self {
        let layout = Array::preset("respeaker-v2").unwrap().layout(6).unwrap();
        let request = dictate("Jarvis, please tell me what the weather will be on Friday.");
        let voice = [silence(3000), request].concat();
        let noise = hiss(&silence(7000), (12.0 * power(&voice[48_000..])).sqrt());
        let channel = |(index, place)| {
            let mut heard = arriving(&voice, degrees, place);
            crate::neural::add(&mut heard, &arriving(&noise, degrees + 140.0, place));
            if dead == Some(index) { vec![0.0; heard.len()] } else { heard }
        };
        let (places, frames) = (layout.microphones(), voice.len() / HOP);
        let channels = places.iter().enumerate().map(channel).collect();
        let clean = arriving(&voice, degrees, &places[usize::from(dead.is_some())]);
        Self { beam: Beam::new(places), channels, clean, frames }
    }

    fn hear(&mut self, frames: Range<usize>) -> Vec<f32> {
        let all = |frame| Vec::from_iter(self.channels.iter().map(|all| all.as_chunks().0[frame]));
        frames.flat_map(|frame| self.beam.hear(&all(frame), false)).collect()
    }

    /// Whether `samples`, which begin at this `frame`, are the voice with little else.
    fn is_clean(&self, samples: &[f32], frame: usize) -> bool {
        let clean = &self.clean[frame * HOP..][..samples.len()];
        let error = Vec::from_iter(samples.iter().zip(clean).map(|(a, b)| a - b));
        power(&error) < power(clean) / 8.0
    }
}

#[test]
fn it_locks_on_the_new_voice_and_cancels_the_noise_even_with_a_dead_microphone() {
    for (degrees, dead) in [(20, None), (135, None), (290, Some(0))] {
        let mut scene = Scene::new(degrees.into(), dead);
        scene.hear(0..251);
        assert!(scene.beam.lock(scene.beam.focus(FRAME)).abs_diff(degrees) <= 8, "{degrees}");
        scene.hear(251..273 + DELAY);
        let output = scene.hear(273 + DELAY..scene.frames);
        assert!(scene.is_clean(&output, 273), "{degrees}");
    }
}

#[test]
fn a_request_is_cleaned_even_if_its_start_did_not_stand_out() {
    let mut scene = Scene::new(20.0, None);
    scene.hear(0..180);
    scene.beam.lock(scene.beam.focus(FRAME));
    assert!(scene.beam.refine(50 * FRAME).is_none(), "so far there is only the noise");
    scene.hear(180..scene.frames);
    let samples = scene.beam.refine((scene.frames - 180) as u64 * FRAME).unwrap();
    assert!(scene.is_clean(&samples, 180 - DELAY));
}
