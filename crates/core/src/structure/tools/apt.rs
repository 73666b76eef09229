//! apt and dpkg. apt's closing `E:` often only follows from a warning or a list above it.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("W: "),
        Start("E: "),
        Start("The following packages have unmet"),
        Start("Errors were encountered while processing"),
        Start("Do you want to continue?"),
        Anywhere("dpkg: error processing"),
        Start("dpkg: dependency problems"),
    ],
    parse,
};

/// Errors that stand after the lines that explain them.
const RELAYS: &[&str] = &[
    "E: Sub-process ",
    "E: Unable to correct problems",
    "E: Unmet dependencies",
    "E: Unable to fetch some archives",
    "E: Some index files failed",
];
/// Errors that a list of packages which could not be fetched leads to.
const STALE_LIST: &[&str] =
    &["E: Some index files", "E: Unable to locate", "E: Package '", "E: The repository"];
const FETCH_WARNINGS: &[&str] = &["W: Failed to fetch", "W: GPG error"];

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if at.starts_with_any(RELAYS) {
        return facts.relay();
    }
    if at.starts_with_any(FETCH_WARNINGS) {
        return failed_fetch(at, facts);
    }
    if at.starts_with_any(STALE_LIST) || at.starts_with_any(&["E: Failed to fetch", "E: Version '"])
    {
        return facts.fatal(Role::Error, LineSpan::single(at.id), at.id, None);
    }
    if text.starts_with("Do you want to continue?") {
        text.ends_with("Abort.").then_some(())?;
        return facts.fatal(Role::Account, LineSpan::single(at.id), at.id, None);
    }
    if at.starts_with_any(&["W: ", "E: "]) {
        return None;
    }
    let details = at.paragraph(|line| line.indent > at.indent);
    let span = at.through(&details);
    let first = at.unless(details.first());
    let has = |end| details.iter().any(|line| line.text.ends_with(end));
    let only_follows =
        details.first().is_some_and(|line| line.text.starts_with("dependency problems"))
            || (has(" is not configured yet.") && !has(" is not installed."));
    if text.starts_with("Errors were") || only_follows {
        return facts.claim(Role::Summary, span);
    }
    facts.message(Role::Diagnostic, span, first, None)
}

/// A list that could not be fetched is only a warning, until apt then finds no package.
fn failed_fetch(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    const RESTARTS: &[&str] = &["Reading ", "Building dependency tree", "+ ", "N: "];
    let following = at.body(|line| {
        line.starts_with_any(&["W: "])
            || line.starts_with_any(RESTARTS)
            || line.starts_with_any(STALE_LIST)
    });
    match following.iter().rposition(|line| line.starts_with_any(STALE_LIST)) {
        Some(last) => facts.fatal(Role::Account, at.through(&following[..=last]), at.id, None),
        None => facts.single(Role::Warning),
    }
}
