//! golangci-lint, which closes each remark with the name of its linter.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Anywhere(".go:"),
        Anywhere(" issues:"),
        Start("0 issues."),
        Start(ACTION_PASSES),
        Start("level=error msg="),
    ],
    parse,
};

const ACTION_PASSES: &str = "golangci-lint found no issues";

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if text == ACTION_PASSES {
        return facts.passes(Extent::Tool);
    }
    if text == "0 issues." {
        // An error of its own fails the run, though it is no issue.
        let has_error =
            at.above().next().is_some_and(|line| line.starts_with_any(&["level=error ", "ERRO "]));
        return if has_error { facts.relay() } else { facts.passes(Extent::Tool) };
    }
    if pattern!(r"^\d+ issues:$").is_match(text) {
        let linters = at.paragraph(|line| line.text.starts_with("* "));
        return facts.fatal(Role::Summary, at.through(&linters), at.id, None);
    }
    if pattern!(r#"^level=error msg="(?:Running error|Timeout exceeded)"#).is_match(text) {
        return facts.fatal(Role::Account, LineSpan::single(at.id), at.id, None);
    }
    pattern!(r"^\S+\.go:\d+:\d+: .* \([a-z][a-z\d_]+\)$").is_match(text).then_some(())?;
    let span = LineSpan::inclusive(at.id, super::lint::end_of_source(at));
    facts.message(Role::Diagnostic, span, at.id, location_in(text))
}
