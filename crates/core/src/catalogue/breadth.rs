//! Tells a catch-all, such as `(?i)error` or `^TypeError: .*`, from a rule for one failure.

use regex_syntax::hir::{Hir, HirKind};

use crate::literals::one_letter;

/// How many ways through a pattern's alternatives are looked at.
const MOST_WORDINGS: usize = 64;

/// Words that say that something went wrong, and not what. `TypeError` ends in one.
const FAILURE_WORDS: &[&str] =
    &["error", "errors", "exception", "fail", "failed", "failure", "fatal", "panic", "traceback"];

/// How many words of its own the vaguest alternative has beside a word such as "error".
/// `None` if no alternative has such a word.
pub(super) fn words_beside_failure(pattern: &Hir) -> Option<usize> {
    wordings(pattern).iter().filter_map(|wording| own_words(wording)).min()
}

fn own_words(wording: &str) -> Option<usize> {
    let words = wording.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() >= 3);
    let (general, own): (Vec<_>, Vec<_>) = words.partition(|&word| {
        word == "err" || FAILURE_WORDS.iter().any(|general| word.ends_with(general))
    });
    (!general.is_empty()).then_some(own.len())
}

/// The fixed text of each alternative, in lower case, with a space for whatever varies.
/// The recursion is bounded by the parser's limit on nesting.
fn wordings(hir: &Hir) -> Vec<String> {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => vec![String::new()],
        HirKind::Literal(literal) => vec![String::from_utf8_lossy(&literal.0).to_lowercase()],
        HirKind::Class(class) => vec![char::from(one_letter(class).unwrap_or(b' ')).to_string()],
        HirKind::Capture(capture) => wordings(&capture.sub),
        HirKind::Repetition(repetition) if repetition.min > 0 => wordings(&repetition.sub),
        HirKind::Repetition(_) => vec![" ".to_owned()],
        HirKind::Alternation(branches) => {
            branches.iter().flat_map(wordings).take(MOST_WORDINGS).collect()
        }
        HirKind::Concat(parts) => parts.iter().fold(vec![String::new()], |heads, part| {
            let tails = wordings(part);
            let joined =
                heads.iter().flat_map(|head| tails.iter().map(move |tail| format!("{head}{tail}")));
            joined.take(MOST_WORDINGS).collect()
        }),
    }
}
