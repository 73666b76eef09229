//! A command that checks something and prints nothing, whatever it finds, such as `test -f FILE`.
//! Where a script ends on one, its echo may be all that tells of the fault.

use whyfail_protocol::LineId;

use super::failed_run::FailedRun;
use super::shapes::is_winding_down;
use crate::structure::Line;

/// How many lines are looked at before the step's end, and before the check.
const REACH: u32 = 12;

/// Whether `text` is the echo of one.
pub(super) fn is_echoed_in(text: &str) -> bool {
    let check = pattern!(concat!(
        // A test of a file, of a program's output, or of a size. Others mostly pass a status on.
        r"^[+$] (?:test|'?\[\[?'?) (?:(?:'?!'? )?-[efsx] |-z '?[^'\s]|\d+ -[lg][te] \d\d)",
        // A comparison of versions or hashes.
        r"|^[+$] (?:test|'?\[\[?'?) \S*(?:\d\.\d|\d[\da-f]{3})\S* '?[!=]?='? ",
        r"|^[+$] (?:e?grep (?:\S+ )*-(?:\w*q\w*|-quiet) |cmp (?:-s|--silent) )",
        r"|^[+$] git diff\S* .*--quiet",
    ));
    // A variable that is not filled in stands for an earlier command.
    check.is_match(text) && !text[1..].contains('$')
}

/// The one after which the first failed step printed nothing of its own.
pub(super) fn at_end(run: &FailedRun) -> Option<LineId> {
    let lines = run.settled.scopes[0].span.iter().rev().filter(|&it| !run.is_in_clean_up(it));
    let is_own = |line: &Line| {
        line.starts_with_any(&["+", "$ "]) || !(line.is_blank() || run.is_recognised(line.id))
    };
    let last = lines.take(REACH as usize).map(|line| run.line(line)).find(is_own)?;
    (is_echoed_in(&last.text) && !is_beside_the_point(run, last.id)).then_some(last.id)
}

fn is_beside_the_point(run: &FailedRun, check: LineId) -> bool {
    let above = || run.above(check, REACH);
    let is_traced = |line: &Line| line.text.starts_with("+ ");
    // A trap starts with a function's name, or by saving the status.
    let opens_trap = |line: Line| pattern!(r"^\+ (?:local )?\w+(?:=\d+)?$").is_match(&line.text);
    // What Git has just listed says more than the check.
    let lists_files = |line: Line| line.starts_with_any(&["+ git status", "+ git diff"]);
    above().take_while(is_traced).any(opens_trap)
        || above().filter(is_traced).any(|line| is_winding_down(&line.text))
        || above().find(is_traced).is_some_and(lists_files)
}
