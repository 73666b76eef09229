//! The Test Anything Protocol, with Perl's `prove`, Bats and Automake's harness.

use super::prelude::*;
use crate::structure::Block;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("not ok"),
        Start("ok "),
        Start("#"),
        Anywhere(" Failed test"),
        Anywhere("Dubious, test returned"),
        Anywhere("# Looks like you planned"),
        Start("Result: "),
        Start("Files="),
        Start("All tests successful"),
        Start("Test Summary Report"),
        Start("Bail out!"),
        Start("Bailout called"),
        Anywhere(".. ok"),
        Anywhere(" syntax OK"),
        Start("PASS: "),
        Start("XFAIL: "),
        Start("SKIP: "),
        Start("BW0"),
        Anywhere(" -- NOT OK"),
    ],
    parse,
};

/// The most lines that follow the last test at the end of a log.
const CLOSING_LINES: usize = 4;

/// A test's notes are comments, whatever they quote.
pub(super) fn owns_mark(lines: &Marked) -> bool {
    let starts_with = |line: &str, start| line.trim_ascii_start().starts_with(start);
    lines.mark == "#"
        && (starts_with(lines.line_above, "not ok")
            || lines.rests.iter().any(|rest| starts_with(rest, "Failed test")))
}

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    let is_comment = |line: &Line| {
        line.text.starts_with("# ")
            && !pattern!(r"^# +(?:Failed test|Looks like|Subtest)").is_match(&line.text)
    };
    if let Some(found) = pattern!(r"^not ok\b *(\d*) *(?:- )?(.*)").captures(text) {
        let (number, name) = (found.text(1), found.text(2));
        let body = at.paragraph(|line| {
            line.indent > at.indent || pattern!(r"^#(?: [ (]|\t|$)").is_match(&line.text)
        });
        if pattern!(r"(?i)# *(?:TODO|SKIP)").is_match(name) {
            facts.pardon(at.through(&body));
            return Some(at.through(&body).last());
        }
        let message = body
            .iter()
            .find(|line| pattern!(r"^(?:[\w.]*Error|error|message): [^|>]").is_match(&line.text));
        let name = facts.tests.numbered(name, number);
        // node-tap's word on a file whose process died, which printed its reason above.
        if message.is_none() && body.iter().any(|line| line.text.starts_with("exitCode: ")) {
            facts.test_verdict(at, &name);
            return Some(at.through(&body).last());
        }
        return facts.failed_test_at(at, &name, &body, message.map_or(at.id, |line| line.id));
    }
    // CPAN's word on the command that it ran.
    if text.ends_with(" -- NOT OK") {
        return facts.relay();
    }
    if let Some(number) = pattern!(r"^ok (\d+)\b").group(text) {
        // Bats gives its plan first, and no count at the end.
        let is_plan = |line: Line| line.text.strip_prefix("1..") == Some(number);
        let is_near_end = at.below().nth(CLOSING_LINES).is_none();
        let is_last = is_near_end && at.above().any(is_plan);
        return facts.passes(if is_last { Extent::Part } else { Extent::Test });
    }
    if pattern!(r"^(?:PASS|XFAIL|SKIP): |^\S+\.t \.+ ok\b").is_match(text) {
        return facts.passes(Extent::Test);
    }
    if pattern!(r"^\S+ syntax OK$").is_match(text) {
        return facts.passes(Extent::Part);
    }
    if pattern!(r"# +Failed test(?:$| '| \(| at | in |:)").is_match(text)
        && !facts.is_in_failed_test()
    {
        let body = at.paragraph(is_comment);
        let name = pattern!(r"Failed test '(.*)'").group(text);
        let name = name.or_else(|| pattern!(r" (?:at|in) (\S+ .*line \d+)").group(text));
        let name = name.unwrap_or("test");
        facts.failed_test_at(at, name, &body, at.id);
        return Some(at.through(&body).last());
    }
    // One of Bats' warnings, which quote exit codes.
    if pattern!(r"^BW\d\d: ").is_match(text) {
        return facts.claim(Role::Warning, at.through(&at.indented_body()));
    }
    if text.contains("Dubious, test returned") {
        return facts.claim(
            Role::TestVerdict,
            at.through(&at.paragraph(|line| line.text.starts_with("Failed "))),
        );
    }
    if text.starts_with("Test Summary Report") {
        let report = at.paragraph(|line| !line.starts_with_any(&["Files=", "Result"]));
        return facts.test_verdicts(at, &report, |text| {
            // A file whose tests were only unexpectedly right is listed too.
            let has_passed = text.contains("(Wstat: 0 ") && text.ends_with("Failed: 0)");
            pattern!(r"^(\S+) +\(Wstat: ").group(text).filter(|_| !has_passed)
        });
    }
    if at.starts_with_any(&["Bail out!", "Bailout called"]) {
        return facts.single(Role::Error);
    }
    if pattern!(r"# Looks like (?:you planned|your test exited with)").is_match(text) {
        return stopped_short(at, facts);
    }
    if let Some(count) = pattern!(r"^# (?:fail|FAIL:|ERROR:|XFAIL:) +(\d+)$").group(text) {
        return if count == "0" || text.contains('X') { Some(at.id) } else { facts.summary() };
    }
    match text {
        "Result: PASS" | "All tests successful." => facts.passes(Extent::Tool),
        "Result: FAIL" => facts.relay(),
        _ if text.starts_with("Files=") && text.contains(" wallclock ") => Some(at.id),
        _ if at.starts_with_any(&["# Looks like you", "# bats warning: Executed "]) => {
            facts.summary()
        }
        // tape heads a test's results with its name.
        _ if pattern!(r"^# [^:]*$").is_match(text) && !facts.is_in_failed_test() => {
            at.below().next().filter(|next| next.text.starts_with("ok ")).map(|_| at.id)
        }
        _ => None,
    }
}

/// Test::More's word on a file that ran too few tests, or died. Perl's last message then tells why.
fn stopped_short(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    const NEAR: u32 = 3;
    let is_near = |block: &&mut Block| block.span.end.plus(NEAR) > at.id;
    // Carp lists the callers under its message.
    let has_frames = at.above().next().is_some_and(|line| line.text.contains(" called at "));
    match facts.latest_block().filter(is_near) {
        _ if has_frames => {}
        Some(message) if message.role == Role::Lint => message.role = Role::Exception,
        Some(fault) if fault.role.states_a_fault() => {}
        _ if at.text.contains(" planned ") => return facts.single(Role::Account),
        _ => {}
    }
    facts.summary()
}
