//! What escape sequences hide in a line: a service's notes, and text on other rows of the screen.

use whyfail_protocol::LineSpan;

use crate::log::{Log, rows};
use crate::services::SERVICES;

pub(super) fn strip_notes(log: &mut Log, slice: LineSpan) {
    for [start, end] in SERVICES.iter().filter_map(|service| service.note) {
        log.rewrite_where(slice, start, |line| {
            let mut pieces = line.split(start);
            let before = pieces.next();
            let after = pieces.map(|piece| piece.split_once(end).map_or(piece, |(_, rest)| rest));
            before.into_iter().chain(after).collect()
        });
    }
}

/// Gives each row that a line writes on a line of its own, so that none draws over another.
pub(super) fn split_rows(log: &mut Log) {
    let moving = log.slices_where(Log::slices(log.all()), |slice| may_move_in(log, slice));
    if moving.into_iter().filter(|&slice| split_rows_in(log, slice)).count() > 0 {
        log.settle();
    }
}

#[inline(never)]
fn may_move_in(log: &Log, slice: LineSpan) -> bool {
    slice.iter().any(|id| log.has_controls(id) && rows::may_move(log.unrendered(id)))
}

#[inline(never)]
fn split_rows_in(log: &mut Log, slice: LineSpan) -> bool {
    let mut changed = false;
    for id in slice.iter() {
        let rows = log.has_controls(id).then(|| rows::split(log.unrendered(id))).flatten();
        changed |= rows.is_some();
        if rows.is_some_and(|rows| rows.iter().all(|row| log.insert_after(id, row))) {
            log.remove(id);
        }
    }
    changed
}
