//! Python's unittest, and Django's runner on top of it.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("FAIL"),
        Start("ERROR: "),
        Start("OK"),
        Anywhere("... ok"),
        Anywhere(" ... FAIL"),
        Anywhere(" ... ERROR"),
        Start("UNEXPECTED SUCCESS: "),
        Anywhere(") failed:"),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if text.ends_with(" ... ok") {
        return facts.passes(Extent::Test);
    }
    if text.ends_with(" ... FAIL") || text.ends_with(" ... ERROR") {
        // A subtest's parameters follow its name, and a docstring has a line of its own.
        let test = pattern!(r"^(\w+ \([\w.]+\))(?:$| [(\[.])");
        let above = at.above().next().filter(|line| !line.text.contains(" ... "));
        let name = test.group(text).or_else(|| test.group(&above.as_ref()?.text))?;
        return facts.test_verdict(at, &id(name));
    }
    if let Some(name) = text.strip_prefix("UNEXPECTED SUCCESS: ") {
        return facts.test_verdict(at, &id(name));
    }
    // Django's parallel runner says this before it crashes, unable to pass the traceback on.
    if let Some(name) = pattern!(r"^(\w+ \([\w.]+\)) failed:$").group(text) {
        return facts.failed_test(at, &id(name), &at.indented_body());
    }
    if pattern!(r"^FAILED \((?:failures|errors|SKIP|skipped|\w*expected \w+)=").is_match(text) {
        return facts.summary();
    }
    let follows_count = || at.above().take(2).any(|line| line.text.starts_with("Ran "));
    if pattern!(r"^OK(?: \(.*=\d+\))?$").is_match(text) && follows_count() {
        let django = at.paragraph(|line| line.text.starts_with("Destroying test database "));
        return facts.passes_through(at.through(&django).last(), Extent::Tool);
    }
    let name = pattern!(r"^(?:FAIL|ERROR): (.+)").group(text)?;
    // A paste may have lost the rules between the reports.
    let heading = pattern!(r"^(?:FAIL|ERROR): test\w* \(\w+\.[A-Za-z_][\w.]*\)$");
    let is_under_rule = at.above().next().is_some_and(|rule| rule.text.starts_with("======"));
    if !is_under_rule && !heading.is_match(text) {
        return None;
    }
    let body =
        at.body(|line| !line.starts_with_any(&["======", "Ran "]) && !heading.is_match(&line.text));
    let mut traceback = body.iter().skip_while(|line| !line.text.starts_with("Traceback"));
    let Some(heading) = traceback.next() else { return facts.failed_test(at, &id(name), &body) };
    let exception = traceback.find(|line| line.indent <= heading.indent);
    facts.failed_test_at(at, &id(name), &body, exception.unwrap_or(heading).id)
}

/// `test_sum (cart.Tests)` is run as `cart.Tests.test_sum`, as is the same with the method twice.
fn id(name: &str) -> String {
    let Some(found) = pattern!(r"^(\w+) \(([\w.]+)\)").captures(name) else {
        return name.to_owned();
    };
    match (found.text(1), found.text(2)) {
        ("setUpClass" | "tearDownClass" | "setUpModule" | "tearDownModule", scope) => {
            scope.to_owned()
        }
        // A module that could not be imported is reported as a test of the loader's.
        (module, scope) if scope.starts_with("unittest.loader.") => module.to_owned(),
        (method, scope) if scope.rsplit('.').next() == Some(method) => scope.to_owned(),
        (method, scope) => format!("{scope}.{method}"),
    }
}
