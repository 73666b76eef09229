//! Tells what a person wrote from what a program printed.

use whyfail_protocol::{LineId, LineSpan};

use super::survey::{content, opening, shown};
use crate::counts::beside_denials;
use crate::log::Log;

/// Weights are compared, and beyond this many lines a log has made its point.
const MOST_WEIGHED: usize = 5000;

const PERSONAL_WORDS: &str = "i i'm i've i'd i'll my me we we're we've our us anyone anybody \
    somebody someone thanks thank hi hello hey dear cheers regards ideas folks attached";
const FAILURE_WORDS: [&str; 10] = [
    "error",
    "fail",
    "fatal",
    "exception",
    "panic",
    "traceback",
    "not found",
    "no such",
    "segmentation fault",
    "undefined reference",
];

pub(super) fn is_among(word: &str, words: &str) -> bool {
    // Bytes split several times as fast as characters.
    let mut words = words.as_bytes().split(|&byte| byte == b' ');
    words.any(|listed| listed.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether a line has the marks of a program's output: a label, an indent, paths and symbols.
pub(super) fn is_output(text: &str) -> bool {
    let text = opening(text);
    let is_plain = |word: &str| {
        let word = word.trim_start_matches(['(', '"', '\'', '`', '#', '*']);
        let word = word.trim_end_matches([')', '"', '\'', '`', '*', ',', '.', '?', '!', ':', ';']);
        word.chars().all(|c| c.is_alphanumeric() || matches!(c, '\'' | '’' | '-'))
    };
    let words = text.split_whitespace();
    let odd = words.clone().filter(|word| !is_plain(word)).count();
    let has_label =
        words.clone().take(2).any(|word| word.ends_with(':')) && !text.trim_end().ends_with(':');
    text.contains('\x1b')
        || words.clone().take(2).any(|word| matches!(word, "ERR!" | "ERROR" | "FAIL" | "FAILED"))
        || text.starts_with(['[', '+', '$', '\t', '✓', '✔', '✗', '✘', '✖'])
        || text.starts_with("  ")
        || text.starts_with("-- ")
        || (text.starts_with("Error in ") && text.contains(" :"))
        || text.contains("\\n")
        || has_label
        || odd * 4 > words.count()
}

/// Whether a line speaks as one person does to another.
pub(super) fn is_personal(text: &str) -> bool {
    let text = opening(text);
    let mut words = text.split(|c: char| !c.is_alphanumeric() && !"'-/_=".contains(c));
    // A tool says that a figure is below its limit.
    let points_down = pattern!(r"(?i)^below |\bbelow(?:\W*$|[.,:;)]| is | are | for )");
    // A tool that asks a question names a file or an address first.
    (text.trim_end().ends_with('?') && !text.contains("://") && !text.contains(" /"))
        || words.any(|word| is_among(word, PERSONAL_WORDS))
        || points_down.is_match(text)
}

pub(super) fn mentions_failure(text: &str) -> bool {
    let text = opening(text).to_ascii_lowercase();
    FAILURE_WORDS.iter().any(|word| text.contains(word))
}

/// Whether a line has a word of failure, other than in a flag, a file or a count of none.
pub(super) fn reports_failure(text: &str) -> bool {
    let word = pattern!(concat!(
        r"(?i)(?:^|[^\w-]|\x1b\[[\d;]*m)",
        r"(?:errors?|err!|fail(?:s|ed|ing|ures?)?|fatal|exception|panic(?:ked)?|traceback|aborted",
        r"|exited with [1-9]\d*|not found|no such|segmentation fault|undefined reference)",
        r"(?:$|[^\w.-]|\.(?:$|\W))",
        // The name of an exception or a status.
        r"|(?-i:[A-Za-z](?:Error|Exception|Failure|Failed)\b|\bFailed[A-Z]|_(?:ERROR|FAIL)|ERROR_)",
    ));
    let text = opening(text);
    word.is_match(text) && beside_denials(text).any(|part| word.is_match(part))
}

pub(super) fn is_output_line(log: &Log, id: LineId) -> bool {
    is_output(&shown(log, id))
}

/// How much of a log there is in `span`.
pub(super) fn weight(log: &Log, span: LineSpan) -> usize {
    weight_up_to(log, span, usize::MAX)
}

/// [`weight`], or `enough` if that is less.
pub(super) fn weight_up_to(log: &Log, span: LineSpan, enough: usize) -> usize {
    let output = content(log, span).take(MOST_WEIGHED).filter(|&id| is_output_line(log, id));
    output.take(enough).count()
}
