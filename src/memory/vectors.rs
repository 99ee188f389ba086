//! Keeps embeddings, and compares one with all the others without holding them in memory.

use rusqlite::{Connection, OptionalExtension, Result};

use super::{Item, rows};
use crate::embedding::WIDTH;
use crate::store::Id;

/// So many signs fill one of SQLite's pages.
const IN_A_BLOCK: Id = 80;
const SIGN_BYTES: usize = WIDTH / 8;
/// No dimension of MiniLM's is much above a quarter.
const SCALE: f32 = 400.0;

type Signs = [u8; SIGN_BYTES];

fn signs(embedding: &[f32]) -> Signs {
    let byte =
        |eight: &[f32]| eight.iter().fold(0, |bits, value| bits << 1 | u8::from(*value > 0.0));
    std::array::from_fn(|index| byte(&embedding[index * 8..][..8]))
}

fn set_signs(db: &Connection, id: Id, signs: Signs) -> Result<()> {
    let (block, place) = (id / IN_A_BLOCK, (id % IN_A_BLOCK) as usize);
    let mut select = db.prepare_cached("SELECT bits FROM signs WHERE block = ?1")?;
    let mut bits: Vec<u8> =
        select.query_row([block], |row| row.get(0)).optional()?.unwrap_or_default();
    bits.resize(IN_A_BLOCK as usize * SIGN_BYTES, 0);
    bits[place * SIGN_BYTES..][..SIGN_BYTES].copy_from_slice(&signs);
    match bits.iter().all(|&byte| byte == 0) {
        true => db.execute("DELETE FROM signs WHERE block = ?1", [block]),
        false => db.prepare_cached("REPLACE INTO signs VALUES (?1, ?2)")?.execute((block, bits)),
    }
    .map(drop)
}

/// Whether the item was waiting for an embedding, which it no longer is.
fn stop_waiting(db: &Connection, id: Id) -> Result<bool> {
    Ok(db.prepare_cached("DELETE FROM unembedded WHERE id = ?1")?.execute([id])? > 0)
}

/// The newest items that have no embedding, so that a turn does not wait behind an import.
pub fn lacking(db: &Connection, most: u32) -> Result<Vec<Item>> {
    rows::select(db, "id IN (SELECT id FROM unembedded ORDER BY id DESC LIMIT ?1)", [most])
}

/// Nothing is kept if the item was removed meanwhile.
pub fn put(db: &Connection, id: Id, embedding: &[f32]) -> Result<()> {
    if !stop_waiting(db, id)? {
        return Ok(());
    }
    let byte = |value: &f32| ((value * SCALE).round() as i8).cast_unsigned();
    let bytes: Vec<u8> = embedding.iter().map(byte).collect();
    db.prepare_cached("REPLACE INTO vectors VALUES (?1, ?2)")?.execute((id, bytes))?;
    set_signs(db, id, signs(embedding))
}

pub fn remove(db: &Connection, id: Id) -> Result<()> {
    if stop_waiting(db, id)? {
        return Ok(());
    }
    db.prepare_cached("DELETE FROM vectors WHERE id = ?1")?.execute([id])?;
    set_signs(db, id, [0; SIGN_BYTES])
}

/// The cosine of `embedding` and an item's, or 0 if either is missing.
pub fn cosine(db: &Connection, id: Id, embedding: &[f32]) -> Result<f32> {
    let product = |row: &rusqlite::Row| {
        let pairs = row.get_ref(0)?.as_blob()?.iter().zip(embedding);
        Ok(pairs.map(|(byte, value)| f32::from(byte.cast_signed()) * value).sum::<f32>() / SCALE)
    };
    let mut select = db.prepare_cached("SELECT vector FROM vectors WHERE id = ?1")?;
    Ok(select.query_row([id], product).optional()?.unwrap_or_default())
}

/// Gives `take` a rough cosine for each item that has an embedding, from the signs that differ.
pub fn estimate_all(
    db: &Connection,
    embedding: &[f32],
    mut take: impl FnMut(Id, f32),
) -> Result<()> {
    let words = |signs: Signs| bytemuck::cast::<_, [u64; SIGN_BYTES / 8]>(signs);
    let wanted = words(signs(embedding));
    let cosines: [f32; WIDTH + 1] =
        std::array::from_fn(|differ| (std::f32::consts::PI * differ as f32 / WIDTH as f32).cos());
    let mut select = db.prepare_cached("SELECT block, bits FROM signs")?;
    let mut blocks = select.query([])?;
    while let Some(row) = blocks.next()? {
        let (first, bits) = (row.get::<_, Id>(0)? * IN_A_BLOCK, row.get_ref(1)?.as_blob()?);
        for (id, own) in (first..).zip(bits.as_chunks().0.iter().copied().map(words)) {
            if own != [0; _] {
                let differ =
                    own.iter().zip(wanted).map(|(own, wanted)| (own ^ wanted).count_ones());
                take(id, cosines[differ.sum::<u32>() as usize]);
            }
        }
    }
    Ok(())
}
