//! Tells which area a sentence belongs to, by its meaning. `examples/train_router.rs` trains it.

use std::sync::LazyLock;

use safetensors::SafeTensors;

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

static ENGLISH: LazyLock<[Layer; 2]> = LazyLock::new(|| {
    let file = SafeTensors::deserialize(include_bytes!("../../languages/en/router.safetensors"));
    let file = file.expect("the tests load this file");
    let tensor = |name: String| {
        bytemuck::pod_collect_to_vec(file.tensor(&name).expect("it is there").data())
    };
    LAYERS.map(|name| Layer {
        weights: tensor(format!("{name}.weight")),
        bias: tensor(format!("{name}.bias")),
    })
});

/// The names of the layers in the file.
pub const LAYERS: [&str; 2] = ["hidden", "output"];

/// A dense layer.
#[derive(Clone)]
pub struct Layer {
    /// A row for each output.
    pub weights: Vec<f32>,
    /// One for each output.
    pub bias: Vec<f32>,
}

impl Layer {
    fn apply(&self, input: &[f32]) -> Vec<f32> {
        let rows = self.weights.chunks(input.len()).zip(&self.bias);
        rows.map(|(row, bias)| bias + row.iter().zip(input).map(|(a, b)| a * b).sum::<f32>())
            .collect()
    }
}

/// What the hidden layer makes of an embedding, and the probability of each area.
pub fn forward([hidden, output]: &[Layer; 2], embedding: &[f32]) -> (Vec<f32>, Vec<f32>) {
    let active: Vec<f32> = hidden.apply(embedding).into_iter().map(|sum| sum.max(0.0)).collect();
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
