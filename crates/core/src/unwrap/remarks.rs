//! The lines with which a person introduces each piece of output in a paste that has no other sign
//! of a mail or an issue.

use whyfail_protocol::{LineId, LineSpan};

use super::survey::{content, opening};
use super::wording::is_output;
use crate::log::{Log, stamp};

/// A longer text is a program's, whatever it says.
const LONGEST_PASTE: u32 = 1_000;

pub(super) fn strip(log: &mut Log) -> bool {
    if log.all().len() > LONGEST_PASTE {
        return false;
    }
    let remarks: Vec<_> = content(log, log.all()).filter(|&id| introduces(log, id)).collect();
    remarks.iter().for_each(|&id| log.mark_surrounding(LineSpan::single(id)));
    !remarks.is_empty()
}

fn introduces(log: &Log, id: LineId) -> bool {
    let text = opening(log.unrendered(id)).trim_end();
    let is_printed =
        || is_output(text) || !log.prefix(id).is_empty() || stamp::read(text.as_bytes()).is_some();
    if !text.ends_with(':') || is_printed() {
        return false;
    }
    let compares = pattern!(
        r"(?i)\b(?:works|worked|passes|succeeds|fine|locally|no (?:problems?|trouble)|for comparison)\b"
    );
    // Some compilers say "I" too, but under a heading.
    let is_first = || content(log, log.all()).next() == Some(id);
    compares.is_match(text)
        || (pattern!(r"(?:^| )(?:I|I'm|I've|[Mm]y) ").is_match(text) && is_first())
        || log.unrendered(id.plus(1)).trim_end() == "```"
}
