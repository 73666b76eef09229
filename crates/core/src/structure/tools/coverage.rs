//! Reports of coverage. One that is below its threshold fails a run whose tests all passed.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Anywhere("coverage"),
        Anywhere("Rule violated for "),
        Anywhere(" passed"),
        Anywhere("| % Stmts |"),
    ],
    parse,
};

/// How far below the complaint a runner's counts may stand.
const REACH: u32 = 200;

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    // pytest and Jest go on to count the tests that passed, which is then no word of success.
    if facts.tests.coverage_missed.is_some_and(|missed| at.id <= missed.plus(REACH))
        && pattern!(r"^(?:=+ |Tests: +|Test Suites: +)?\d+ (?:passed|skipped)").is_match(text)
        && !at.contains_any(&["failed", "error"])
    {
        return Some(at.id);
    }
    if pattern!(r"^File +\| % Stmts \|").is_match(text) {
        return facts.trailer(at.through(&at.paragraph(|row| row.text.contains('|'))).last());
    }
    let report = pattern!(concat!(
        // PHPUnit.
        r"^Generating code coverage report .* done",
        // SimpleCov.
        r"|^(?:Line|Branch) Coverage: [\d.]+% \(",
        // Vitest.
        r"|^% Coverage report from ",
    ));
    if report.is_match(text) {
        return facts.trailer(at.id);
    }
    let missed = pattern!(concat!(
        // coverage.py and pytest-cov.
        r"^(?:ERROR: )?Coverage failure: total of |^FAIL Required test coverage",
        // Jest, Vitest, nyc and c8.
        r"|^Jest: (?:.*threshold|Coverage data for )|^ERROR: Coverage for .* does not meet",
        // JaCoCo.
        r"|^(?:\[ant:jacocoReport\] )?Rule violated for \w+ ",
        // SimpleCov and Tarpaulin.
        r"|is below the expected minimum coverage|Coverage is below the failure threshold",
    ));
    if text.starts_with("Failed to execute goal") || !missed.is_match(text) {
        return None;
    }
    // JaCoCo warns in the same words whether or not it then halts the build.
    if at.level == Some(Level::Warning) {
        return facts.single(Role::Error);
    }
    facts.tests.coverage_missed = Some(at.id);
    facts.fatal(Role::Error, LineSpan::single(at.id), at.id, None)
}
