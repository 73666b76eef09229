//! Finds which of several hundred literals a line holds, ignoring ASCII case.
//!
//! Each literal is filed under a hash of its rarest four bytes, and every four bytes of the line
//! are looked up. Unlike an automaton's steps these look-ups do not wait for one another, and the
//! table takes no time to build, which matters as most logs are small.

/// The length of the shortest literal that can be found.
pub(super) const WINDOW: usize = 4;
const STRETCH: usize = WINDOW + 7;
const SLOTS: usize = 1 << 15;
const GROUP: usize = 8;
const LOWER_CASE: u32 = 0x2020_2020;

pub(super) struct Needles<'a, T> {
    /// Small enough to stay in the fastest cache.
    is_taken: Box<[bool; SLOTS]>,
    /// Sorted by slot.
    needles: Vec<Needle<'a, T>>,
    /// For each group of slots, the index of its first needle.
    group_starts: Vec<u32>,
}

struct Needle<'a, T> {
    /// The hashed bytes, in lower case.
    window: u32,
    /// Where in the literal they start.
    offset: usize,
    literal: &'a [u8],
    owner: T,
}

impl<'a, T: Copy> Needles<'a, T> {
    /// Literals shorter than [`WINDOW`] are left out. `sample` shows which bytes are rare.
    pub(super) fn new(literals: impl IntoIterator<Item = (&'a [u8], T)>, sample: &[u8]) -> Self {
        let mut seen = vec![0_u16; SLOTS];
        for slot in windows(sample).map(slot) {
            seen[slot] = seen[slot].saturating_add(1);
        }
        let filed = literals.into_iter().filter_map(|(literal, owner)| {
            let (offset, window) =
                windows(literal).enumerate().min_by_key(|it| seen[slot(it.1)])?;
            Some(Needle { window, offset, literal, owner })
        });
        let mut needles: Vec<_> = filed.collect();
        needles.sort_unstable_by_key(|needle| slot(needle.window));
        let mut is_taken = Box::new([false; SLOTS]);
        for needle in &needles {
            is_taken[slot(needle.window)] = true;
        }
        let mut group_starts = vec![0; SLOTS / GROUP + 1];
        needles.iter().for_each(|needle| group_starts[slot(needle.window) / GROUP + 1] += 1);
        (1..group_starts.len()).for_each(|group| group_starts[group] += group_starts[group - 1]);
        Self { is_taken, needles, group_starts }
    }

    /// Calls `found` with the owner of each occurrence.
    #[inline(never)]
    pub(super) fn find(&self, text: &[u8], mut found: impl FnMut(T)) {
        let mut compare = |at: usize, mut taken: u32| {
            while taken != 0 {
                self.compare(text, at + taken.trailing_zeros() as usize, &mut found);
                taken &= taken - 1;
            }
        };
        let Some(last) = text.last_chunk() else {
            let mut padded = [0; STRETCH];
            padded.iter_mut().zip(text).for_each(|(to, &from)| *to = from);
            return compare(0, self.taken(&padded));
        };
        let mut at = 0;
        while let Some(stretch) = text[at..].first_chunk() {
            compare(at, self.taken(stretch));
            at += 8;
        }
        // The last stretch overlaps those that were looked up.
        compare(at, self.taken(last) >> (at + STRETCH - text.len()));
    }

    /// A bit for each of eight windows whose slot is taken. Few are, so the eight share a branch.
    #[inline(always)]
    fn taken(&self, bytes: &[u8; STRETCH]) -> u32 {
        let low = u64::from_le_bytes(*bytes.first_chunk().unwrap_or(&[0; 8]));
        let high = u64::from_le_bytes(*bytes.last_chunk().unwrap_or(&[0; 8])) >> 8;
        self.four_taken(low) | self.four_taken(high) << 4
    }

    #[inline(always)]
    fn four_taken(&self, bytes: u64) -> u32 {
        u32::from(self.is_taken[slot(bytes as u32)])
            | u32::from(self.is_taken[slot((bytes >> 8) as u32)]) << 1
            | u32::from(self.is_taken[slot((bytes >> 16) as u32)]) << 2
            | u32::from(self.is_taken[slot((bytes >> 24) as u32)]) << 3
    }

    #[inline(never)]
    fn compare(&self, text: &[u8], at: usize, found: &mut impl FnMut(T)) {
        let Some(&window) = text.get(at..).and_then(<[u8]>::first_chunk) else { return };
        let window = u32::from_le_bytes(window) | LOWER_CASE;
        let group = slot(window) / GROUP;
        let needles =
            &self.needles[self.group_starts[group] as usize..self.group_starts[group + 1] as usize];
        for needle in needles.iter().filter(|needle| needle.window == window) {
            let rest = at.checked_sub(needle.offset).map(|start| &text[start..]);
            let candidate = rest.and_then(|rest| rest.get(..needle.literal.len()));
            if candidate.is_some_and(|candidate| candidate.eq_ignore_ascii_case(needle.literal)) {
                found(needle.owner);
            }
        }
    }
}

fn windows(text: &[u8]) -> impl Iterator<Item = u32> {
    text.array_windows().map(|&window| u32::from_le_bytes(window) | LOWER_CASE)
}

#[inline(always)]
fn slot(window: u32) -> usize {
    const GOLDEN_RATIO: u32 = 0x9E37_79B1;
    ((window | LOWER_CASE).wrapping_mul(GOLDEN_RATIO) >> (32 - SLOTS.ilog2())) as usize
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Needles;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn finds_what_a_plain_search_finds(
            literals in prop::collection::vec("[abA ]{4,7}", 1..6),
            text in "[abAB ]{0,60}",
        ) {
            let needles = Needles::new(literals.iter().map(String::as_bytes).zip(0..), text.as_bytes());
            let mut found = vec![false; literals.len()];
            needles.find(text.as_bytes(), |index: usize| found[index] = true);
            let holds = |literal: &String| text.to_lowercase().contains(&literal.to_lowercase());
            prop_assert_eq!(found, literals.iter().map(holds).collect::<Vec<_>>());
        }
    }
}
