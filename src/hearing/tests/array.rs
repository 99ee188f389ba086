//! A talker and a noise as loud, in open air around a square of microphones.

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

#[test]
fn it_locks_on_the_new_voice_and_cancels_the_noise_even_with_a_dead_microphone() {
    let layout = Array::preset("respeaker-v2").unwrap().layout(6).unwrap();
    let voice =
        [silence(3000), dictate("Jarvis, please tell me what the weather will be on Friday.")]
            .concat();
    let noise = hiss(&silence(7000), (12.0 * power(&voice[48_000..])).sqrt());
    for (degrees, dead) in [(20, None), (135, None), (290, Some(0))] {
        let channel = |(index, place)| {
            let mut heard = arriving(&voice, degrees as f32, place);
            crate::neural::add(&mut heard, &arriving(&noise, degrees as f32 + 140.0, place));
            if dead == Some(index) { vec![0.0; heard.len()] } else { heard }
        };
        let channels: Vec<Vec<f32>> =
            layout.microphones().iter().enumerate().map(channel).collect();
        let (mut beam, mut output) = (Beam::new(layout.microphones()), vec![]);
        for frame in 0..voice.len() / HOP {
            output.extend(
                beam.hear(
                    &Vec::from_iter(channels.iter().map(|all| all.as_chunks().0[frame])),
                    false,
                ),
            );
            if frame == 4 * 16_000 / HOP {
                assert!(beam.lock(beam.focus(FRAME)).abs_diff(degrees) <= 8, "{degrees}");
            }
        }
        let clean =
            arriving(&voice, degrees as f32, &layout.microphones()[usize::from(dead.is_some())]);
        let error = output[70_000 + DELAY * HOP..].iter().zip(&clean[70_000..]).map(|(a, b)| a - b);
        assert!(power(&error.collect::<Vec<_>>()) < power(&voice[70_000..]) / 8.0, "{degrees}");
    }
}
