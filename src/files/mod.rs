//! The user's files, within the folders that they allow. Nothing here overwrites or destroys one.

mod batch;
mod fingerprint;
mod folders;
pub mod sheet;
#[cfg(test)]
mod tests;
pub mod tidy;
mod transfer;

pub use self::batch::{Batch, Step};
pub use self::fingerprint::{MOST_ENTRIES, size};
pub use self::folders::{Folders, name};
