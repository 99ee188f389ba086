//! Turns a network's float weights into the int8 file that is mapped.

use std::path::Path;

use anyhow::Result;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

/// Appended to a matrix's name to name the scales of its rows.
pub const SCALES_SUFFIX: &str = ".scales";

/// Writes `source` to `target` with each weight matrix as int8, scaled row by row.
///
/// The arithmetic is exact, so every machine writes the same bytes and the catalogue can pin them.
pub fn quantise(source: &Path, target: &Path) -> Result<()> {
    let file = super::map(source)?;
    let mut tensors = Vec::new();
    for (name, tensor) in SafeTensors::deserialize(&file)?.iter() {
        // BERT keeps a list of its positions, which is not a weight.
        if tensor.dtype() != Dtype::F32 {
            continue;
        }
        let shape = tensor.shape().to_vec();
        // Positions are added to activations, not multiplied, so they stay as they are.
        if shape.len() < 2 || name.contains("embed_positions") {
            tensors.push((name.to_owned(), Dtype::F32, shape, tensor.data().to_vec()));
            continue;
        }
        let (rows, columns) = (shape[0], shape[1..].iter().product());
        let (values, scales) = quantise_rows(tensor.data(), columns);
        tensors.push((name.to_owned(), Dtype::I8, vec![rows, columns], values));
        tensors.push((format!("{name}{SCALES_SUFFIX}"), Dtype::F32, vec![rows], scales));
    }
    let views = tensors
        .iter()
        .map(|(name, dtype, shape, data)| Ok((name, TensorView::new(*dtype, shape.clone(), data)?)))
        .collect::<Result<Vec<_>>>()?;
    Ok(safetensors::serialize_to_file(views, None, target)?)
}

/// Returns the bytes of the int8 values and of each row's scale.
fn quantise_rows(floats: &[u8], columns: usize) -> (Vec<u8>, Vec<u8>) {
    let (mut values, mut scales) = (Vec::with_capacity(floats.len() / 4), Vec::new());
    for row in floats.as_chunks().0.chunks(columns) {
        let row = row.iter().map(|&bytes| f32::from_le_bytes(bytes));
        let scale = row.clone().map(f32::abs).fold(f32::MIN_POSITIVE, f32::max) / 127.0;
        values.extend(row.map(|weight| ((weight / scale).round() as i8).cast_unsigned()));
        scales.extend(scale.to_le_bytes());
    }
    (values, scales)
}
