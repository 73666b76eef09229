//! Diffs and `git status`, which is how a formatter or a golden-file test says what is wrong.

use super::prelude::*;
use crate::unwrap::heads_plain_hunk;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("diff -"),
        Start("--- "),
        Start("Diff in "),
        Start("< "),
        Start("Changes not staged "),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if at.text.starts_with("Changes not staged ") {
        return status(at, facts);
    }
    if at.text.starts_with('<') {
        return plain(at, facts);
    }
    let is_rustfmt = pattern!(r"^Diff in \S+(?: at line |:)\d+").is_match(&at.text);
    if !is_rustfmt && !at.below().take(6).any(|line| line.starts_with_any(&["+++ ", "@@ "])) {
        return None;
    }
    let header = pattern!(r"^(?:[-+\\]|@@|index |(?:new|deleted|old) (?:file )?mode|diff -)");
    let body = at.body(|line| {
        line.indent > at.indent || (line.indent == at.indent && header.is_match(&line.text))
    });
    // What follows a diff may be indented too, or be a traced command.
    let is_change = |line: &Line| line.indent == at.indent && line.starts_with_any(&["+", "-"]);
    let end = body.iter().rposition(is_change).map_or(0, |last| body.len().min(last + 4));
    let span = at.through(&body[..end]);
    facts.block(Role::Diff, span, at.id).location = location_in(&at.text);
    Some(span.last())
}

/// What `diff` prints without `-u`: the numbers of the lines, and then the old ones and the new.
fn plain(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let heading = at.above().next().filter(|line| heads_plain_hunk(&line.text))?;
    let body = at.paragraph(|line| {
        line.starts_with_any(&["<", ">", "\\ "])
            || at.log.prefix(line.id).ends_with("> ")
            || line.text == "---"
            || heads_plain_hunk(&line.text)
    });
    facts.message(Role::Diff, LineSpan::new(heading.id, at.through(&body).end), at.id, None)
}

/// Scripts also print this only to show where they are, so it is no more than a mention.
fn status(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let body = at.body(|line| line.indent > at.indent || line.text.starts_with("no changes added"));
    let file = body.iter().find(|line| !line.text.starts_with('('))?;
    facts.message(Role::Mention, at.through(&body), file.id, None)
}
