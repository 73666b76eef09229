//! A line that moves the cursor up or down, and so writes on several rows of the screen.

use rustc_hash::FxHashMap;

use super::{escape, terminal};

/// Where the screen's first row is taken to be, far from all that a relative move reaches.
const TOP: i64 = i64::MIN / 2;

/// What `line` writes on each row, if it leaves text on more than one. The row that it ends on,
/// which the next line follows, is the last.
pub(crate) fn split(line: &str) -> Option<Vec<String>> {
    if !may_move(line) {
        return None;
    }
    let mut rows = Rows::default();
    let (mut row, mut done) = (0, 0);
    escape::each(line, |at, control| {
        let count = control.first().max(1) as i64;
        let next = match control.action {
            b'A' | b'F' => row - count,
            b'B' | b'E' => row + count,
            b'H' | b'f' => TOP + count,
            _ => return,
        };
        rows.write(row, &line[done..at]);
        (row, done) = (next, at);
    });
    let last = rows.write(row, &line[done..]);
    rows.texts[last..].rotate_left(1);
    let mut shown = String::new();
    rows.texts.retain(|text| {
        terminal::render(text, &mut shown);
        !terminal::is_blank(&shown)
    });
    (rows.texts.len() > 1).then_some(rows.texts)
}

/// A test that is quick enough for every coloured line.
pub(crate) fn may_move(line: &str) -> bool {
    memchr::memchr_iter(0x1b, line.as_bytes()).any(|at| {
        let letter = line.as_bytes()[at..].iter().take(12).find(|byte| byte.is_ascii_alphabetic());
        matches!(letter, Some(b'A' | b'B' | b'E' | b'F' | b'H' | b'f'))
    })
}

#[derive(Default)]
struct Rows {
    /// In the order in which they were first written on.
    texts: Vec<String>,
    places: FxHashMap<i64, usize>,
}

impl Rows {
    /// Gives the row's place in `texts`.
    fn write(&mut self, row: i64, text: &str) -> usize {
        let place = *self.places.entry(row).or_insert(self.texts.len());
        self.texts.resize(self.texts.len().max(place + 1), String::new());
        self.texts[place].push_str(text);
        place
    }
}
