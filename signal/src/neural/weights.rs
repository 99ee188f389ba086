//! Named tensors in a memory-mapped safetensors file.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;
use memmap2::Mmap;
use safetensors::SafeTensors;
use safetensors::tensor::Metadata;

pub struct Weights {
    file: Arc<Mmap>,
    data_start: usize,
    index: Metadata,
}

/// One tensor's values, read from the file only as they are used.
pub struct Mapped<T> {
    file: Arc<Mmap>,
    bytes: Range<usize>,
    kind: std::marker::PhantomData<T>,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        let file = Arc::new(super::map(path)?);
        let (header_length, index) = SafeTensors::read_metadata(&file)?;
        Ok(Self { file, data_start: size_of::<u64>() + header_length, index })
    }

    /// Loads `STACK.0`, `STACK.1` and so on, for as long as there is one with a `part`.
    pub fn layers<T>(
        &self,
        stack: &str,
        part: &str,
        load: impl Fn(&str) -> Result<T>,
    ) -> Result<Vec<T>> {
        (0..)
            .map(|index| format!("{stack}.{index}"))
            .take_while(|layer| self.has(&format!("{layer}.{part}.weight")))
            .map(|layer| load(&layer))
            .collect()
    }

    /// Unmaps the pages that have been read. They come back from the file when they are used.
    #[expect(unsafe_code, reason = "this advice would lose what was written to a private map")]
    pub fn release(&self) {
        // SAFETY: the map is read-only, so each page comes back with the bytes that it had.
        unsafe { self.file.unchecked_advise(memmap2::UncheckedAdvice::DontNeed) }.ok();
    }

    pub fn has(&self, name: &str) -> bool {
        self.index.info(name).is_some()
    }

    pub fn get<T: Pod>(&self, name: &str) -> Result<Mapped<T>> {
        let info = self.index.info(name).with_context(|| format!("{name} is missing"))?;
        let bytes = self.data_start + info.data_offsets.0..self.data_start + info.data_offsets.1;
        let readable = bytemuck::try_cast_slice::<u8, T>(&self.file[bytes.clone()]).is_ok();
        ensure!(
            readable && info.dtype.bitsize() == 8 * size_of::<T>(),
            "{name} has the wrong type"
        );
        Ok(Mapped { file: self.file.clone(), bytes, kind: std::marker::PhantomData })
    }
}

impl<T: Pod> std::ops::Deref for Mapped<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.file[self.bytes.clone()])
    }
}
