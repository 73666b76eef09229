//! A mail or an issue may show several pieces of output, with a person's words between them.

use whyfail_protocol::{LineId, LineSpan};

use crate::diagnose::Case;
use crate::structure::Run;

/// A longer text is one program's, whatever it says.
const LONGEST: u32 = 2_000;
const MOST_PIECES: usize = 8;

/// `span` without its last piece, then without its last two, and so on. A job is one piece from its
/// first line on.
pub(super) fn before_each_remark(case: &Case, run: &Run, span: LineSpan) -> Vec<LineSpan> {
    if span.len() > LONGEST {
        return Vec::new();
    }
    let filled = span.iter().filter(|&id| !case.log.unrendered(id).trim().is_empty());
    let lines: Vec<_> = filled.map(|id| (id, is_remark(case, id))).collect();
    let parts = lines.chunk_by(|one, next| one.1 == next.1).rev();
    let last_lines = parts.filter_map(|part| part.last()).filter(|(_, is_remark)| !is_remark);
    let ends = last_lines.skip(1).map(|(id, _)| id.plus(1));
    let ends = ends.filter(|&end| run.first_line.is_none_or(|first| end <= first));
    ends.take(MOST_PIECES).map(|end| LineSpan::new(span.start, end)).collect()
}

/// Whether a line is known for a person's, or introduces output as people do.
fn is_remark(case: &Case, id: LineId) -> bool {
    let log = case.log;
    // A line with a time, a label or an indent was printed.
    if log.is_surrounding(id) || log.is_stamped(id) {
        return log.is_surrounding(id);
    }
    let compares = pattern!(
        r"(?i)\b(?:works|worked|passes|succeeds|no (?:problems?|trouble)|for comparison)\b"
    );
    let text = log.string(id);
    let opens_fence = || log.unrendered(id.plus(1)).trim_end() == "```";
    pattern!(r"^[A-Za-z][^:]*:\s*$").is_match(&text) && (compares.is_match(&text) || opens_fence())
}
