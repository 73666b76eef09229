//! The text itself, in chunks that share one 32-bit address space.

/// Chunks start at a multiple of this, so that a table finds an address's chunk in one step.
const PAGE: usize = 4096;
/// Rewritten lines are collected in chunks of about this size.
const APPENDED_CHUNK: usize = 1 << 20;

struct Chunk {
    address: u32,
    text: String,
}

#[derive(Default)]
pub(super) struct Store {
    chunks: Vec<Chunk>,
    /// The index of the chunk that holds each page.
    pages: Vec<u32>,
    /// Whether the last chunk is one that [`Self::append`] started.
    appending: bool,
}

impl Store {
    /// Takes a chunk of the input and gives its address, unless the addresses have run out.
    pub(super) fn adopt(&mut self, text: String) -> Option<u32> {
        let address = u32::try_from(self.pages.len().checked_mul(PAGE)?).ok()?;
        let end = address.checked_add(u32::try_from(text.len()).ok()?)?;
        self.chunks.push(Chunk { address, text });
        self.appending = false;
        self.map_up_to(end);
        Some(address)
    }

    /// Stores `prefix` and `text` as a line, and gives the address of `text`.
    pub(super) fn append(&mut self, prefix: &str, text: &str) -> Option<u32> {
        let is_full = |chunk: &Chunk| chunk.text.len() >= APPENDED_CHUNK;
        if !self.appending || self.chunks.last().is_none_or(is_full) {
            if let Some(last) = self.chunks.last_mut() {
                last.text.shrink_to_fit();
            }
            self.adopt(String::new())?;
            self.appending = true;
        }
        let chunk = self.chunks.last_mut()?;
        let start = chunk.address.checked_add((chunk.text.len() + prefix.len()) as u32)?;
        let end = start.checked_add(u32::try_from(text.len() + 1).ok()?)?;
        chunk.text.try_reserve(prefix.len() + text.len() + 1).ok()?;
        chunk.text.extend([prefix, text, "\n"]);
        self.map_up_to(end);
        Some(start)
    }

    fn map_up_to(&mut self, end: u32) {
        self.pages.resize(end as usize / PAGE + 1, self.chunks.len() as u32 - 1);
    }

    /// The chunk that holds `address`, and the offset into it.
    #[inline(always)]
    pub(super) fn locate(&self, address: u32) -> (&str, usize) {
        let chunk = &self.chunks[self.pages[address as usize / PAGE] as usize];
        (&chunk.text, (address - chunk.address) as usize)
    }

    #[inline(always)]
    pub(super) fn get(&self, address: u32, len: u32) -> &str {
        let (text, start) = self.locate(address);
        &text[start..start + len as usize]
    }
}
