//! Finds secrets. Where a place says "secret", whatever stands there is one, and so is any string
//! that looks random. Only what is known to be harmless is let through.
//!
//! [`secrets`] reads one line, [`search`] adds what takes several, and [`Known`] finds each value
//! again wherever else it occurs.

mod among;
mod assigned;
mod commands;
mod environment;
mod jumble;
mod keys;
mod known;
mod looks;
mod manifest;
mod names;
mod nearby;
mod pairs;
mod phrases;
mod random;
mod search;
mod shortened;
mod table;
mod tokens;
mod traces;
mod urls;
mod value;
mod words;
mod wrapped;

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

pub(crate) use self::among::secrets_among;
pub use self::environment::environment_secrets;
pub(super) use self::known::{Known, Secrets, Span};
pub(super) use self::search::search;

const PASSWORD: &str = "password";

/// A secret in some text.
pub(super) struct Found {
    pub range: Range<usize>,
    pub kind: &'static str,
}

/// A literal that a secret may stand near.
#[derive(Clone, Copy)]
enum Sign {
    Token(&'static tokens::Token, &'static str),
    Name,
    Url,
    /// An index into [`phrases::PHRASES`].
    Phrase(usize),
    Key,
}

static SIGNS: LazyLock<(AhoCorasick, Vec<Sign>)> = LazyLock::new(|| {
    let tokens = tokens::TOKENS.iter().flat_map(|token| {
        token.prefixes.split(' ').map(move |prefix| (prefix, Sign::Token(token, prefix)))
    });
    let names = [names::STEMS, names::OTHER_PASSWORDS, names::OTHER_SECRETS];
    let names = names.into_iter().flatten().map(|&stem| (stem, Sign::Name));
    let phrases = phrases::PHRASES.iter().enumerate();
    let phrases = phrases.map(|(index, phrase)| (phrase.sign, Sign::Phrase(index)));
    let others = [("://", Sign::Url), ("private key", Sign::Key)];
    let (literals, signs): (Vec<_>, _) = tokens.chain(names).chain(phrases).chain(others).unzip();
    let finder = AhoCorasick::builder()
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .build(literals);
    (finder.expect("a few hundred short literals"), signs)
});

pub(crate) fn prepare() {
    LazyLock::force(&SIGNS);
}

fn has_sign(text: &[u8]) -> bool {
    SIGNS.0.is_match(text)
}

/// One line without the secrets that it gives away by itself.
pub(crate) fn without_secrets(text: &str) -> String {
    let mut found = secrets(text);
    found.sort_by_cached_key(|secret| secret.range.start);
    let (mut out, mut done) = (String::new(), 0);
    for Found { range, .. } in found {
        if range.start >= done {
            out.extend([&text[done..range.start], whyfail_protocol::share::MASK]);
        }
        done = done.max(range.end);
    }
    out + &text[done..]
}

/// The secrets in one line, the surest first. They may overlap.
pub(super) fn secrets(text: &str) -> Vec<Found> {
    let mut found = signed(text);
    commands::find(text, &mut found);
    random::find(text, &mut found);
    found
}

/// The secrets that a prefix, a name or a phrase gives away.
fn signed(text: &str) -> Vec<Found> {
    let (finder, signs) = &*SIGNS;
    let (mut found, mut tried) = (Vec::new(), Vec::new());
    // Each kind of parser resumes where it stopped, so that it reads no part of the line twice.
    let (mut token_end, mut name_end, mut key_end) = (0, 0, 0);
    for hit in finder.find_overlapping_iter(text) {
        let at = hit.start();
        match signs[hit.pattern()] {
            Sign::Token(token, prefix) if at >= token_end => {
                token_end = tokens::read(text, at, token, prefix, &mut found).unwrap_or(token_end);
            }
            Sign::Name if at >= name_end => name_end = assigned::read(text, at, &mut found),
            Sign::Url => urls::read(text, hit.end(), &mut found),
            Sign::Key if at >= key_end => key_end = keys::read(text, hit.end(), &mut found),
            Sign::Phrase(index) if !tried.contains(&index) => {
                tried.push(index);
                phrases::PHRASES[index].find(text, &mut found);
            }
            _ => {}
        }
    }
    found.retain(|found| !found.range.is_empty());
    found
}

/// How far from a sign its parser looks before it has decided that there is a secret.
const REACH: usize = 300;

/// `text` up to a little after `at`.
fn up_to_reach(text: &str, at: usize) -> &str {
    &text[..text.floor_char_boundary(at + REACH)]
}

/// The text just before `at`.
fn just_before(text: &str, at: usize) -> &str {
    &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at]
}

/// Where the run of bytes that `accept` takes, from `start` on, ends.
fn run_end(text: &str, start: usize, accept: impl Fn(u8) -> bool) -> usize {
    start + text.as_bytes()[start..].iter().take_while(|&&byte| accept(byte)).count()
}

fn is_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}
