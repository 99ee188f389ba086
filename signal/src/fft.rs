//! Short real transforms, in both directions.

use std::f32::consts::TAU;
use std::sync::Arc;

pub use realfft::num_complex::Complex32 as Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

pub struct Fft {
    forward: Arc<dyn RealToComplex<f32>>,
    inverse: Arc<dyn ComplexToReal<f32>>,
    pub hann: Vec<f32>,
}

impl Fft {
    pub fn new(size: usize) -> Self {
        let mut planner = RealFftPlanner::new();
        Self {
            forward: planner.plan_fft_forward(size),
            inverse: planner.plan_fft_inverse(size),
            hann: (0..size).map(|i| 0.5 - 0.5 * (TAU * i as f32 / size as f32).cos()).collect(),
        }
    }

    /// Silence follows `samples` if they are too few.
    pub fn spectrum(&self, samples: impl IntoIterator<Item = f32>) -> Vec<Complex> {
        let (mut input, mut bins) = (self.forward.make_input_vec(), self.forward.make_output_vec());
        input.iter_mut().zip(samples).for_each(|(place, sample)| *place = sample);
        self.forward.process(&mut input, &mut bins).expect("the plan made both buffers");
        bins
    }

    /// The same, under a Hann window.
    pub fn windowed(&self, samples: impl IntoIterator<Item = f32>) -> Vec<Complex> {
        self.spectrum(samples.into_iter().zip(&self.hann).map(|(sample, weight)| sample * weight))
    }

    pub fn samples(&self, mut bins: Vec<Complex>) -> Vec<f32> {
        let (mut samples, last) = (self.inverse.make_output_vec(), bins.len() - 1);
        (bins[0].im, bins[last].im) = (0.0, 0.0);
        self.inverse.process(&mut bins, &mut samples).expect("the plan fits the spectrum");
        let scale = (samples.len() as f32).recip();
        samples.iter_mut().for_each(|sample| *sample *= scale);
        samples
    }
}
