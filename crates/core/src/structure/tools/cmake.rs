//! CMake, with the probes that it expects to fail, and CTest.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("CMake "),
        Start("-- "),
        Anywhere("   Passed "),
        Anywhere("***Failed"),
        Anywhere("***Exception"),
        Anywhere("***Timeout"),
        Anywhere("***Not Run"),
        Start("Unable to find "),
        Anywhere("% tests passed"),
        Anywhere("] Built target "),
        Start("The following tests "),
        Start("Label Time Summary:"),
        Start("Errors while running CTest"),
        Start("Test project "),
        Start("Internal ctest changing "),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if let Some(severity) = pattern!(r"^CMake (Error|(?:Deprecation )?Warning)\b").group(text) {
        let body = at.body(|line| line.indent > at.indent || line.text.starts_with("Call Stack"));
        let message = at.unless(statement(&body).filter(|_| text.ends_with(':')));
        let role = if severity == "Error" { Role::Diagnostic } else { Role::Warning };
        let callers = body.iter().skip_while(|line| !line.text.starts_with("Call Stack"));
        let location = own_location(at.and(&[]).chain(callers)).or_else(|| location_in(text));
        return facts.message(role, at.through(&body), message, location);
    }
    if at.starts_with_any(&["-- Configuring incomplete", "Errors while running CTest"]) {
        return facts.relay();
    }
    if pattern!(r"Test +#\d+: .+ \.* +Passed ").is_match(text) {
        return facts.passes(Extent::Test);
    }
    if text.contains("***Not Run (Disabled)")
        || at.starts_with_any(&["Test project ", "Internal ctest "])
    {
        return Some(at.id);
    }
    let failed = pattern!(r"Test +#\d+: (.+?) \.*(?:(?:Subprocess|Child) [a-z]+)?\*\*\*");
    // Why a test was not run is said above its result.
    if text.starts_with("Unable to find ") {
        let result = at.below().next()?;
        facts.failed_test_at(at, failed.group(&result.text)?, std::slice::from_ref(&result), at.id);
        return Some(result.id);
    }
    if let Some(test) = failed.group(text) {
        let is_next = pattern!(r"^Start +\d+: |Test +#\d+: |% tests passed");
        let output = at.body(|line| !is_next.is_match(&line.text));
        let next = at.after(at.through(&output).last()).find(|line| !line.is_blank());
        // `--repeat until-pass` starts the test again, and the last attempt is the one that counts.
        let restart = pattern!(r"^Start +\d+: (.+)");
        if next.is_some_and(|next| restart.group(&next.text) == Some(test)) {
            facts.pardon(at.through(&output));
        }
        facts.test_verdict(at, test);
        return if output.is_empty() {
            Some(at.id)
        } else {
            facts.action(at.through(&output), test)
        };
    }
    if let Some(found) = pattern!(r"% tests passed(?:, (\d+) tests? failed| out of)").captures(text)
    {
        let has_passed = found.get(1).is_none_or(|failed| failed == "0");
        return if has_passed { facts.passes(Extent::Tool) } else { facts.summary() };
    }
    if text.starts_with("The following tests FAILED") {
        let test = pattern!(r"^\d+ - (.+) \(");
        let list = at.body(|line| line.indent > at.indent || test.is_match(&line.text));
        return facts.test_verdicts(at, &list, |text| test.group(text));
    }
    if text == "The following tests did not run:" {
        return facts.trailer(at.through(&at.indented_body()).last());
    }
    if text == "Label Time Summary:" {
        return facts.trailer(at.through(&at.paragraph(|line| line.text.contains(" sec"))).last());
    }
    if text.starts_with("[100%] Built target ") {
        return facts.passes(Extent::Part);
    }
    if let Some(probe) = pattern!(r"^(-- .*) - (?:Failed|Success|(?:not )?found)$").group(text) {
        // With `--debug-trycompile`, a probe's own build is shown between its two lines.
        let opening = at.above().take(200).find(|line| line.text.starts_with("-- "));
        if let Some(opening) = opening.filter(|line| line.text == probe && line.id.plus(1) < at.id)
        {
            facts.pardon(LineSpan::new(opening.id, at.id));
        }
    }
    pattern!(r"^-- [A-Z]").is_match(text).then_some(at.id)
}

/// The line that says what is wrong. CMake sets a path apart in mid-sentence, as in
/// `The source directory`, the path, `does not exist.`
fn statement(body: &[Line]) -> Option<&Line> {
    let [subject, value, predicate, ..] = body else { return body.first() };
    let goes_on = value.indent > subject.indent
        && predicate.indent == subject.indent
        && predicate.text.starts_with(|c: char| c.is_ascii_lowercase())
        && subject.text.ends_with(char::is_alphabetic);
    Some(if goes_on { predicate } else { subject })
}
