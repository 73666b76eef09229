//! Escape sequences, as `anstyle-parse` reads them.

use anstyle_parse::{DefaultCharAccumulator, Params, Parser, Perform};

const BELL: u8 = 7;
/// Room for a link's address. A line of sequences that never end must not take quadratic time.
const LONGEST: usize = 4096;

/// A control sequence, such as `ESC [ 1;31 m`.
pub(super) struct Control<'a> {
    /// Its last letter.
    pub action: u8,
    pub parameters: &'a Params,
}

impl Control<'_> {
    /// Its first parameter, which is 0 if it is left out.
    pub(super) fn first(&self) -> usize {
        self.parameters.iter().flatten().next().map_or(0, |&first| first.into())
    }
}

/// Reads the sequence that `text` starts with, and gives its length. If it is a control sequence,
/// `obey` is called with it. The text of one that never ends is no part of it.
pub(super) fn read(text: &str, obey: impl FnMut(Control)) -> usize {
    let mut parser = Parser::<DefaultCharAccumulator>::new();
    let mut listener = Listener { obey, has_ended: false };
    let last = text.bytes().take(LONGEST).position(|byte| {
        parser.advance(&mut listener, byte);
        listener.has_ended || byte == BELL
    });
    match last {
        Some(last) => text.ceil_char_boundary(last + 1),
        None => text.floor_char_boundary(2),
    }
}

/// Calls `obey` with each control sequence in `text`, and the offset at which it starts.
pub(super) fn each(text: &str, mut obey: impl FnMut(usize, Control)) {
    let mut done = 0;
    while let Some(found) = memchr::memchr(0x1b, &text.as_bytes()[done..]) {
        let at = done + found;
        done = at + read(&text[at..], |control| obey(at, control));
    }
}

/// `text` without the colour or erase code that it may start with.
#[inline(always)]
pub(crate) fn after_colour(text: &str) -> &str {
    if let [0x1b, b'[', ..] = text.as_bytes() { &text[colour_len(text)..] } else { text }
}

fn colour_len(text: &str) -> usize {
    let mut is_colour = false;
    let len = read(text, |control| is_colour = matches!(control.action, b'm' | b'K'));
    if is_colour { len } else { 0 }
}

struct Listener<F> {
    obey: F,
    has_ended: bool,
}

impl<F: FnMut(Control)> Perform for Listener<F> {
    fn csi_dispatch(&mut self, parameters: &Params, private: &[u8], _: bool, action: u8) {
        self.has_ended = true;
        if private.is_empty() {
            (self.obey)(Control { action, parameters });
        }
    }

    fn esc_dispatch(&mut self, _: &[u8], _: bool, _: u8) {
        self.has_ended = true;
    }
}
