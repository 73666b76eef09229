//! Finds which of several hundred literals a line starts with.

/// Literals are filed under their first byte, and within that under a hash of their second.
const SECONDS: usize = 16;

pub(super) struct Starts<T> {
    /// A literal of one byte is in each of its byte's lists.
    lists: Vec<Vec<(&'static [u8], T)>>,
}

impl<T: Copy> Starts<T> {
    pub(super) fn new() -> Self {
        Self { lists: vec![Vec::new(); 256 * SECONDS] }
    }

    pub(super) fn add(&mut self, literal: &'static str, owner: T) {
        let places = match *literal.as_bytes() {
            [] => 0..0,
            [first] => place(first, 0)..place(first, 0) + SECONDS,
            [first, second, ..] => place(first, second)..place(first, second) + 1,
        };
        self.lists[places].iter_mut().for_each(|list| list.push((literal.as_bytes(), owner)));
    }

    /// Adds the owner of each literal that `text` starts with to `found`.
    pub(super) fn find(&self, text: &[u8], found: &mut Vec<T>) {
        let Some(&first) = text.first() else { return };
        for &(literal, owner) in &self.lists[place(first, *text.get(1).unwrap_or(&0))] {
            // One byte rules most out, without a call to compare the rest.
            if text.get(literal.len() - 1) == literal.last() && text.starts_with(literal) {
                found.push(owner);
            }
        }
    }
}

fn place(first: u8, second: u8) -> usize {
    usize::from(first) * SECONDS + usize::from(second) % SECONDS
}

#[cfg(test)]
mod tests {
    #[test]
    fn finds_each_literal_that_a_text_starts_with() {
        let mut starts = super::Starts::new();
        for literal in ["+", "++ ", "+; ", "+++"] {
            starts.add(literal, literal);
        }
        let found = |text: &str| {
            let mut found = Vec::new();
            starts.find(text.as_bytes(), &mut found);
            found
        };
        assert_eq!(found("++ make"), ["+", "++ "]);
        assert_eq!(found("+"), ["+"]);
        assert!(found("-+").is_empty() && found("").is_empty());
    }
}
