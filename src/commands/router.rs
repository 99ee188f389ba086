//! Tells which area a sentence belongs to, by its meaning. `examples/train_router.rs` trains it.

use std::sync::LazyLock;

use safetensors::SafeTensors;

use crate::neural::Dense;

/// The router's outputs, in order. "-" is everything that is not a command.
pub const AREAS: [&str; 15] = [
    "-",
    "alarm",
    "calculate",
    "chance",
    "clock",
    "list",
    "machine",
    "media",
    "news",
    "note",
    "reminder",
    "routine",
    "timer",
    "volume",
    "weather",
];
/// How likely an area must be. Below this, the sentence is left to a chat model.
const SURE: f32 = 0.7;

static ENGLISH: LazyLock<[Dense; 2]> = LazyLock::new(|| {
    let file = SafeTensors::deserialize(include_bytes!("../../languages/en/router.safetensors"));
    let file = file.expect("the tests load this file");
    LAYERS.map(|name| Dense::load(&file, name))
});

/// The names of the layers in the file.
pub const LAYERS: [&str; 2] = ["hidden", "output"];

/// What the hidden layer makes of an embedding, and the probability of each area.
pub fn forward([hidden, output]: &[Dense; 2], embedding: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let active = hidden.rectified(embedding);
    let scores = output.apply(&active);
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| (score - best).exp()).sum();
    (active, scores.iter().map(|score| (score - best).exp() / total).collect())
}

/// The area of the sentence with this embedding, if it is plainly in one.
pub fn area(embedding: &[f32]) -> Option<&'static str> {
    let (_, chances) = forward(&ENGLISH, embedding);
    AREAS.into_iter().zip(chances).skip(1).find(|(_, chance)| *chance > SURE).map(|(area, _)| area)
}
