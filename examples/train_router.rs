//! Trains the router, and writes `languages/en/router.safetensors`.
//!
//! `cargo run --release --example train_router -- FILE`, where each line of FILE is a sentence, a
//! tab, and its area or "-". The sentences of `languages/en/training.toml` are added to those.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use jarvis::commands::router::{AREAS, LAYERS, forward};
use jarvis::config::paths::Paths;
use jarvis::embedding::{Embedder, WIDTH};
use jarvis::language::{Pattern, Sentence};
use jarvis::neural::Dense;
use safetensors::tensor::{Dtype, TensorView};

const OWN_SENTENCES: &str = include_str!("../languages/en/training.toml");
const OUTPUT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/languages/en/router.safetensors");

const MOST_FROM_A_PATTERN: usize = 14;
const HIDDEN: usize = 128;
const EPOCHS: usize = 40;
const RATE: f32 = 0.05;
const DECAY: f32 = 2e-5;
/// The share of an embedding that is hidden at each step, so that no one feature decides.
const DROPOUT: f32 = 0.2;

fn main() -> Result<()> {
    let file = std::env::args().nth(1).context("name the file of labelled sentences")?;
    let (text, mut random) = (std::fs::read_to_string(file)?, fastrand::Rng::with_seed(1));
    let given = text.lines().filter_map(|line| line.split_once('\t'));
    let mut labelled: Vec<_> =
        given.map(|(sentence, area)| (sentence.into(), area.into())).collect();
    labelled.extend(own_sentences(&mut random)?);

    let embedder = Embedder::load(&Paths::from_environment()?.models)?;
    let mut examples = Vec::new();
    for (sentence, area) in &labelled {
        let label = AREAS
            .iter()
            .position(|known| known == area)
            .with_context(|| format!("no area is called {area}"))?;
        examples.push((embedder.embed(&Sentence::new(sentence).words.join(" "))?, label));
    }
    let layers = train(examples, &mut random);
    println!("trained on {} sentences", labelled.len());
    save(&layers)
}

fn own_sentences(random: &mut fastrand::Rng) -> Result<Vec<(String, String)>> {
    let mut labelled = Vec::new();
    for (area, lines) in toml::from_str::<BTreeMap<String, String>>(OWN_SENTENCES)? {
        for line in lines.lines() {
            let pattern = Pattern::shipped(line, &Default::default());
            let some = random.choose_multiple(pattern.sentences(usize::MAX), MOST_FROM_A_PATTERN);
            labelled.extend(some.into_iter().map(|words| (words.join(" "), area.clone())));
        }
    }
    Ok(labelled)
}

/// Stochastic gradient descent on the cross-entropy, at a rate that falls to zero.
fn train(mut examples: Vec<(Vec<f32>, usize)>, random: &mut fastrand::Rng) -> [Dense; 2] {
    let mut layer = |inputs: usize, outputs: usize, size: f32| Dense {
        weights: (0..inputs * outputs).map(|_| (random.f32() - 0.5) * size).collect(),
        bias: vec![0.0; outputs],
    };
    let mut layers = [layer(WIDTH, HIDDEN, 1.0), layer(HIDDEN, AREAS.len(), 0.2)];
    for epoch in 0..EPOCHS {
        let rate = RATE * (1.0 - epoch as f32 / EPOCHS as f32);
        random.shuffle(&mut examples);
        for (embedding, label) in &examples {
            let kept =
                |value: &f32| if random.f32() < DROPOUT { 0.0 } else { value / (1.0 - DROPOUT) };
            let input: Vec<f32> = embedding.iter().map(kept).collect();
            let (active, mut errors) = forward(&layers, &input);
            errors[*label] -= 1.0;
            let blame = |unit: usize| {
                let weights = layers[1].weights[unit..].iter().step_by(HIDDEN);
                let sum: f32 = weights.zip(&errors).map(|(weight, error)| weight * error).sum();
                if active[unit] > 0.0 { sum } else { 0.0 }
            };
            let hidden_errors: Vec<f32> = (0..HIDDEN).map(blame).collect();
            descend(&mut layers[1], &active, &errors, rate);
            descend(&mut layers[0], &input, &hidden_errors, rate);
        }
    }
    layers
}

fn descend(layer: &mut Dense, input: &[f32], errors: &[f32], rate: f32) {
    for ((row, bias), error) in
        layer.weights.chunks_mut(input.len()).zip(&mut layer.bias).zip(errors)
    {
        row.iter_mut()
            .zip(input)
            .for_each(|(weight, x)| *weight -= rate * (error * x + DECAY * *weight));
        *bias -= rate * error;
    }
}

fn save(layers: &[Dense; 2]) -> Result<()> {
    let mut tensors = Vec::new();
    for (name, Dense { weights, bias }) in LAYERS.iter().zip(layers) {
        for (part, values, shape) in [
            ("weight", weights, vec![bias.len(), weights.len() / bias.len()]),
            ("bias", bias, vec![bias.len()]),
        ] {
            tensors.push((
                format!("{name}.{part}"),
                TensorView::new(Dtype::F32, shape, bytemuck::cast_slice(values))?,
            ));
        }
    }
    Ok(std::fs::write(OUTPUT, safetensors::serialize(tensors, None)?)?)
}
