//! Resampling, and a layer of a network.

use jarvis_signal::neural::{Linear, Weights};
use jarvis_signal::resample::{Resampler, resample};

use crate::models::catalogue::EMBEDDER;

fn tone(rate: u32) -> Vec<f32> {
    (0..rate / 4).map(|i| (std::f32::consts::TAU * 200.0 * i as f32 / rate as f32).sin()).collect()
}

#[test]
fn a_tone_keeps_its_pitch_level_and_place() {
    for (from, to) in [(96_000, 16_000), (44_100, 16_000), (16_000, 16_000), (22_050, 48_000)] {
        let (converted, expected) = (resample(&tone(from), from, to).unwrap(), tone(to));
        assert!(converted.len().abs_diff(expected.len()) <= 2);
        let worst = (500..3000).map(|i| (converted[i] - expected[i]).abs()).fold(0.0, f32::max);
        // The delay is known only to a whole sample, in which the tone moves by 0.08.
        assert!(worst < 0.09, "{from} to {to}: off by {worst}");
    }
}

#[test]
fn an_absurd_rate_is_refused() {
    assert!(Resampler::new(0, 16_000).is_err() && Resampler::new(u32::MAX, 16_000).is_err());
}

#[test]
fn a_row_comes_out_the_same_alone_among_few_and_among_many() {
    let weights = Weights::open(&crate::test_models().join(EMBEDDER.path)).unwrap();
    let layer = Linear::load(&weights, "encoder.layer.0.intermediate.dense").unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let rows: Vec<f32> = (0..20 * layer.inputs()).map(|_| random.f32() - 0.5).collect();
    let in_groups = |count: usize| -> Vec<f32> {
        rows.chunks(count * layer.inputs()).flat_map(|group| layer.apply(group)).collect()
    };
    assert!(in_groups(1) == in_groups(5) && in_groups(1) == in_groups(20));
}
