//! What a copy from a web page or a pager leaves: no-break spaces, a visible line end or a blank
//! line after every line, or each line's number or time set apart from it.

use whyfail_protocol::{LineId, LineSpan};

use super::survey::{is_blank, most_lines, sample, sample_of};
use crate::log::{Log, stamp};

const FEWEST_LINES: usize = 5;
/// As a pager, syslog and HTML write one.
const LINE_ENDS: [&str; 3] = ["^M", "#015", "<br>"];

pub(super) fn restore_spaces(log: &mut Log) -> bool {
    most_lines(log, 10, |text| text.contains('\u{a0}'))
        && Log::slices(log.all()).filter(|&slice| restore_in(log, slice)).count() > 0
}

fn restore_in(log: &mut Log, slice: LineSpan) -> bool {
    log.rewrite_where(slice, "\u{a0}", |line| line.replace('\u{a0}', " "))
}

pub(super) fn strip_line_ends(log: &mut Log) -> bool {
    let is_shown = |shown: &&str| most_lines(log, 50, |text| text.ends_with(shown));
    let Some(shown) = LINE_ENDS.into_iter().find(is_shown) else { return false };
    for id in log.all().iter() {
        let text = log.unrendered(id).trim_end_matches(shown);
        // There it is what a shell complains of.
        if !text.ends_with(": ") {
            log.truncate(id, text.len());
        }
    }
    true
}

/// A viewer's column of times, which a copy puts above each line. Drone has the seconds below a
/// line, and its number above.
pub(super) fn strip_lone_times(log: &mut Log) -> bool {
    let is_date = |text: &str| stamp::read(text.as_bytes()).is_some_and(|it| it.len == text.len());
    let is_number = |text: &str| text.len() < 12 && text.parse::<u32>().is_ok();
    let is_lone = |log: &Log, id: LineId| {
        let text = |id| log.unrendered(id).trim_ascii();
        is_date(text(id))
            || (text(id).strip_suffix('s').is_some_and(is_number) && is_number(text(id.minus(2))))
    };
    let times = sample(log).filter(|&id| is_lone(log, id) && !is_lone(log, id.plus(1))).count();
    if times < FEWEST_LINES || times * 10 < sample(log).count() * 3 {
        return false;
    }
    let mut time = None;
    for id in log.all().iter() {
        let text = log.unrendered(id).to_owned();
        if is_lone(log, id) {
            time = stamp::millis(text.trim_ascii()).filter(|_| is_date(text.trim_ascii()));
            log.remove(id);
        } else if time.is_some() && log.insert_timed_after(id, &text, time.take()) {
            log.remove(id);
        }
    }
    log.settle();
    true
}

pub(super) fn strip_blanks(log: &mut Log) -> bool {
    let lines = sample(log).count();
    let is_spaced = |id: LineId| is_blank(log.unrendered(id)) || log.is_surrounding(id);
    let spaced = sample(log).filter(|id| is_spaced(id.plus(1))).count();
    if lines < FEWEST_LINES || spaced * 100 < lines * 98 {
        return false;
    }
    let mut is_spacer = false;
    for id in log.all().iter() {
        is_spacer &= is_blank(log.unrendered(id));
        if is_spacer {
            log.remove(id);
        }
        is_spacer = !is_spacer;
    }
    log.settle();
    true
}

pub(super) fn strip_numbers(log: &mut Log) -> bool {
    if !sample_of(log, 2000).any(|id| numbered_run(log, id).nth(FEWEST_LINES).is_some()) {
        return false;
    }
    let (mut id, mut changed) = (LineId(0), false);
    while id < log.all().end {
        let run: Vec<_> = numbered_run(log, id).collect();
        id = run.last().unwrap_or(&id).plus(1);
        // A program that counts has no other lines between its numbers.
        if run.len() > FEWEST_LINES && (id.0 - run[0].0) as usize * 2 > run.len() * 3 {
            run.into_iter().for_each(|number| log.remove(number));
            changed = true;
        }
    }
    log.settle();
    changed
}

/// The lines from `first` on that count up by one, with at most one line between them.
fn numbered_run(log: &Log, first: LineId) -> impl Iterator<Item = LineId> {
    let number = |id| {
        let text = log.unrendered(id);
        Some(text).filter(|text| text.len() < 12)?.trim_ascii().parse::<u32>().ok()
    };
    let next = move |&(id, count): &(LineId, u32)| {
        let count = count.checked_add(1)?;
        let next = [id.plus(2), id.plus(1)].into_iter().find(|&id| number(id) == Some(count))?;
        Some((next, count))
    };
    std::iter::successors(number(first).map(|count| (first, count)), next).map(|(id, _)| id)
}
