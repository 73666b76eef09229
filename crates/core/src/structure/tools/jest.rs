//! Tests in JavaScript, as Jest, Vitest and Karma report them.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("● "),
        Start("console."),
        Start("FAIL "),
        Start("PASS "),
        Anywhere(" FAILED"),
        Anywhere(") ERROR"),
        Start("No tests found, "),
        Start("Force exiting Jest: "),
        Start("Ran all test suites"),
        Start("× "),
        Start("⎯"),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if pattern!(r"^console\.(?:log|info|debug|warn|error)$").is_match(text) {
        // With no suite's result after it, it is the last word of a process that died.
        let logged = at.through(&at.indented_body());
        let is_result = |line: Line| line.starts_with_any(&["PASS ", "FAIL ", "Tests: "]);
        if at.after(logged.last()).take(2_000).any(is_result) {
            facts.pardon(logged);
        }
        return Some(at.id);
    }
    if at.starts_with_any(&["Ran all test suites", "Force exiting Jest: "]) {
        return facts.trailer(at.id);
    }
    if text.starts_with("PASS ") {
        // What a passing suite logged is indented under its name.
        let logged = at.indented_body();
        // It fails the run, but only one without workers.
        if logged.iter().any(|line| line.text.contains("Cannot log after tests are done")) {
            facts.may_have_failed();
        }
        return Some(at.through(&logged).last());
    }
    if let Some(name) = text.strip_prefix("● ") {
        let body = at.indented_body();
        if name == "Console" || name.contains(" Warning") {
            return Some(at.through(&body).last());
        }
        let file = (name == "Test suite failed to run").then(|| suite(at)).flatten();
        let name = file.as_deref().unwrap_or(name);
        if let Some((_, own)) = name.rsplit_once(" › ") {
            facts.tests.also_called(name, own);
        }
        if name.trim_start().starts_with("process.exit called") {
            return facts.fatal(Role::Exception, at.through(&body), at.id, own_location(&body));
        }
        // The first line may only name the matcher, and the values follow.
        let names_matcher = body.first()?.text.starts_with("expect(");
        let values = body.get(1).filter(|next| names_matcher && next.text.starts_with("Expected"));
        return facts.failed_test_at(at, name, &body, values.unwrap_or(&body[0]).id);
    }
    if let Some(name) = vitest_name(at) {
        return vitest_report(at, name, facts);
    }
    if text.starts_with("× ") {
        // Vitest's mark as a test ends. Other runners draw it too, and one recogniser reads them all.
        facts.tests.may_be_reported(at.id);
        return None;
    }
    if text.starts_with("No tests found, exiting with code 1") {
        return facts.fatal(Role::Account, at.through(&at.paragraph(is_of_search)), at.id, None);
    }
    if pattern!(r"^FAIL +.*\.[cm]?[jt]sx?\b").is_match(text) {
        return facts.single(Role::TestVerdict);
    }
    if pattern!(r"^(?:⎯)+ (?:Unhandled (?:Rejection|Error)|Uncaught Exception) ").is_match(text) {
        let body = at.body(|line| !line.text.starts_with('⎯'));
        return facts.fatal(
            Role::Exception,
            at.through(&body),
            body.first()?.id,
            own_location(&body),
        );
    }
    // Karma's word that a browser threw outside any test, or was lost.
    if pattern!(r"^[A-Za-z ]+ [\d.]+ \([^)]+\) ERROR$").is_match(text) {
        let body = at.paragraph(|line| line.indent > at.indent);
        let message = body.iter().find(|line| line.text.contains(char::is_alphabetic))?;
        return facts.fatal(Role::Exception, at.through(&body), message.id, own_location(&body));
    }
    let name = pattern!(r"^[A-Za-z ]+ [\d.]+ \([^)]+\) (.+) FAILED$").group(text)?;
    facts.failed_test(at, name, &at.indented_body())
}

fn vitest_name(line: &Line) -> Option<&str> {
    let name = pattern!(r"^FAIL +(?:\S+ +)??(\S+\.[a-z]+ (?:> .+|\[ .+))").group(&line.text)?;
    name.split(" [ ").next()
}

/// Tests that failed alike are listed together, over the one error.
fn vitest_report(at: &Cursor, name: &str, facts: &mut Facts) -> Option<LineId> {
    let others = at.paragraph(|line| vitest_name(line).is_some());
    for line in at.and(&others) {
        let name = vitest_name(line)?;
        // As it runs, Vitest marks a test by its own name, with or without those of its suites.
        for (index, joint) in name.match_indices(" > ") {
            facts.tests.also_called(name, &name[index + joint.len()..]);
        }
        if line.id != at.id {
            facts.test_verdict(line, name);
        }
    }
    let last = at.through(&others).last();
    let body = at.moved_to(last).body(|line| !line.starts_with_any(&["FAIL ", "⎯"]));
    facts.failed_test(at, name, &body);
    Some(last)
}

/// Whether a line tells where Jest looked for tests.
fn is_of_search(line: &Line) -> bool {
    line.indent > 0 || line.starts_with_any(&["Run with ", "In ", "No files ", "Pattern: "])
}

/// The file whose failures are being listed.
fn suite(at: &Cursor) -> Option<String> {
    let heading = at.above().take(3).find(|line| line.text.starts_with("FAIL "))?;
    pattern!(r"\S+\.[cm]?[jt]sx?\b").matched(&heading.text).map(str::to_owned)
}
