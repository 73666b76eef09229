//! Automake's `test-suite.log`, which has the output of each test that did not pass.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[Start("FAIL: "), Start("ERROR: "), Start("XFAIL: "), Start("SKIP: ")],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let (result, name) = at.text.split_once(": ")?;
    let is_underline =
        |it: &Line| it.text.len() == at.text.len() && it.text.bytes().all(|c| c == b'=');
    let underline = at.below().next().filter(is_underline)?;
    let closing = format!("{result} {name}");
    let is_closing =
        |line: &Line| line.text.starts_with(&closing) && line.text.contains("(exit status: ");
    // The output of a TAP test has no closing line.
    let is_heading = |line: &Line| pattern!(r"^X?(?:FAIL|SKIP): \S+$").is_match(&line.text);
    let output = at.body(|line| !is_closing(line) && !is_heading(line));
    let last = at.moved_to(at.through(&output).last()).next_filled().filter(is_closing)?;
    let span = LineSpan::inclusive(at.id, last.id);
    if matches!(result, "XFAIL" | "SKIP") {
        return facts.let_go(span);
    }
    facts.action(span, name);
    Some(underline.id)
}
