//! A mail or an issue may show several pieces of output, with a person's words between them.

use whyfail_protocol::{LineId, LineSpan};

use crate::diagnose::Case;
use crate::structure::Run;

/// Nobody writes between the pieces of a longer text.
const LONGEST: u32 = 20_000;
const MOST_PIECES: usize = 8;

/// `span` without its last piece, then without its last two, and so on. A job is one piece from its
/// first line on.
pub(super) fn before_each_remark(case: &Case, run: &Run, span: LineSpan) -> Vec<LineSpan> {
    if span.len() > LONGEST {
        return Vec::new();
    }
    let log = case.log;
    let filled: Vec<LineId> =
        span.iter().filter(|&id| !log.unrendered(id).trim().is_empty()).collect();
    let parts = filled.chunk_by(|&one, &next| log.is_surrounding(one) == log.is_surrounding(next));
    let pieces = parts.rev().filter(|part| !log.is_surrounding(part[0])).skip(1);
    let ends = pieces.filter_map(|piece| Some(piece.last()?.plus(1)));
    let ends = ends.filter(|&end| run.first_line.is_none_or(|first| end <= first));
    ends.take(MOST_PIECES).map(|end| LineSpan::new(span.start, end)).collect()
}
