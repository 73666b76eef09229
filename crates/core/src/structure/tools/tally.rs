//! The counts that test runners and checkers close with, such as `41 tests, 2 failures`.

use super::prelude::*;
use crate::counts::counts_any;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Anywhere("fail"),
        Anywhere("error"),
        Anywhere(" pass"),
        Anywhere("offense"),
        Anywhere(" problem"),
        Start("OK ("),
        Anywhere(" unhandled rejection"),
        Anywhere(" uncaught exception"),
        Anywhere(" remained pending "),
    ],
    parse,
};

/// Longer lines are prose that happens to hold a number.
const LONGEST: usize = 200;

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let failures = failures_counted(&at.text)?;
    // A runner may count on several lines, of which only some have failures.
    let has_failures = |line: Line| failures_counted(&line.text) == Some(true);
    if failures {
        return facts.summary();
    }
    // A level tag shows that a build tool runs the tests, and has yet to give its own result.
    if at.level.is_some() || at.text.contains("Time elapsed") {
        return facts.passes(Extent::Test);
    }
    if at.text.starts_with("test result") {
        return facts.passes(Extent::Part);
    }
    if is_doubtful(&at.text)
        || is_unfinished(at)
        || at.above().take(2).any(|line| is_unfinished(&line))
    {
        return Some(at.id);
    }
    if at
        .below()
        .take(4)
        .chain(at.above().take(if at.text.contains(" passed (") { 50 } else { 2 }))
        .any(has_failures)
    {
        return Some(at.id);
    }
    // A checker's `0 errors` says nothing of what else ran.
    let counts_tests = pattern!(r"(?i)\b(?:tests?|specs?|examples?|pass(?:ed|ing)|assertions)\b")
        .is_match(&at.text);
    if counts_tests { facts.passes(Extent::Tool) } else { Some(at.id) }
}

/// Whether Jest or Vitest counts fewer passes than there are to run, and nothing else.
fn is_unfinished(line: &Line) -> bool {
    let counts = pattern!(r"^Test[\w :]*? (\d+) passed(?: \(|, \d+ of )(\d+)(?:\)| total)$");
    counts.captures(&line.text).is_some_and(|it| it.text(1) != it.text(2))
}

/// If `text` is a tally: whether it counts any failure.
fn failures_counted(text: &str) -> Option<bool> {
    if text.len() > LONGEST || !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // What went wrong outside any test may be counted on a line of its own.
    if pattern!(r"^[1-9]\d* (?:un(?:handled|caught) \w+$|tests? remained pending )").is_match(text)
    {
        return Some(true);
    }
    let tally = pattern!(concat!(
        // A label may come first.
        r"(?i)^\W*(?:(?:tests?(?: run| results?| suites| files)?|ran|executed|finished|found",
        r"|total(?: tests)?|summary|results?|suites|specs|successes|passed|failed|ok|done",
        r"|test cases|assertions|errors)\b[\w .:!-]{0,24}?\W+)?",
        // A number, perhaps as a share of another.
        r"\d+(?:,|[ /](?:\(\w+\) |of \d+ |out of \d+ |\d+ )?",
        // What it counts.
        r"(?:(?:sub|doc)?tests?|specs?|snapshots?|examples?|runs?|scenarios?|steps|files?",
        r"|assertions?|successes|pass(?:ed|ing|es)|fail(?:ed|ing|ures?)|errors?|problems?",
        r"|warnings?|total)\b)",
    ));
    let subject = pattern!(
        r"(?i)\d (?:\w+ )?(?:pass|fail|error|problem|offense)|(?:pass|fail|error)\w*[: ] *\d|^OK \(|no offenses"
    );
    // A line's number may stand before a message's label.
    let is_message = pattern!(r"(?i)^\W*\d+ (?:error|fail\w*): *[^\d\s]").is_match(text);
    if !tally.is_match(text) || !subject.is_match(text) || is_message {
        return None;
    }
    let mended = pattern!(r"(\d+) offenses? detected, (\d+) offenses? corrected").captures(text);
    if mended.is_some_and(|it| it.text(1) == it.text(2)) {
        return Some(false);
    }
    let share = pattern!(r"(\d+)(?:/| of | out of )(\d+) (?:\w+ )?pass").captures(text);
    let falls_short = share.is_some_and(|it| it.text(1) != it.text(2)) && !text.contains("skip");
    let failures = pattern!(concat!(
        r"(?i)\b(?:fail(?:s|ed|ing|ures?)?|error(?:s|ed)?|offenses?|invalid|not ok",
        r"|crashe[ds]|panicked|un(?:caught|handled)|timed out|timeouts)\b",
    ));
    // A runner that broke has no failed test to count.
    let says_so = pattern!(r"^(?:test result: )?(?:FAILED|Failed)[.!] ").is_match(text);
    Some(says_so || falls_short || counts_any(text, failures))
}

/// Whether a tally counts results that fail the run with some runners and not with others, or no test.
fn is_doubtful(text: &str) -> bool {
    let results = pattern!(
        r"(?i)\b(?:exceptions?|broken|aborted|cancelled|unexpected|undefined|interrupted|killed|\w*faulted|did not|not run)\b"
    );
    // RSpec counts as usual when a helper exits before the first test.
    counts_any(text, results) || text.starts_with("0 examples, ")
}

/// Whether a message says only that there were problems, which are then listed above it.
pub(in crate::structure) fn only_counts(text: &str) -> bool {
    let counts = pattern!(concat!(
        // "found 3 errors".
        r"(?i)\b(?:found|detected|due to|with|has|had|were|was|produced|encountered|summary:|>>) ",
        r"(?:\d+|some|the following) (?:\w+ ){0,2}",
        r"(?:errors?|failures?|issues?|problems?|violations?|warnings?)\b",
        // "3 errors found".
        r"|\b\d+ (?:\w+ )?(?:errors?|failures?|issues?|problems?|violations?|links?) ",
        r"(?:found|detected|occurred|generated)",
        // "some tests failed".
        r"|\b(?:some|\d+|one or more|unit) (?:\w+ )?(?:tests?|specs?|checks?) ",
        r"(?:have )?(?:failed|did not pass)|\d+ check\(s\) failed",
        // The same with no number.
        r"|\bfound (?:errors|warnings|problems)\b[^:]*$|\b(?:test|lint|spec) failures\W*$",
        r"|\bchecks? failed\W*$",
        r"|\b(?:errors|vulnerabilities|problems|issues) (?:found|detected)(?:\W*|: [1-9]\d*)$",
        // Grunt.
        r"|Aborted due to warnings|Use --force to continue",
    ));
    counts.is_match(text)
}
