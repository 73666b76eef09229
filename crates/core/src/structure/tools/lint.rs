//! `file:line: remark`, with no word for its severity, as most linters and some compilers write.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool { triggers: &[Shape(starts_with_position), Anywhere(" line ")], parse };

fn starts_with_position(text: &str) -> bool {
    let head = &text.as_bytes()[..text.len().min(200)];
    let Some(colon) = memchr::memchr2(b':', b' ', head).filter(|&at| head[at] == b':') else {
        return false;
    };
    let is_number = head[colon + 1..].iter().take(2).any(u8::is_ascii_digit);
    is_number && head[colon.saturating_sub(10)..colon].contains(&b'.')
}

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    // Before its version 8, GHC gave an error no label.
    if pattern!(r"^\S+\.l?hs:\d+:[\d-]+:$").is_match(&at.text) {
        let body = at.paragraph(|line| line.indent > at.indent);
        let first = body.first()?;
        let role = if first.text.starts_with("Warning") { Role::Warning } else { Role::Diagnostic };
        return facts.message(role, at.through(&body), first.id, location_in(&at.text));
    }
    // Automake names the line that made it copy a helper.
    if pattern!(r"^\S+\.(?:ac|am|in):\d+: installing ").is_match(&at.text) {
        return Some(at.id);
    }
    let leading = pattern!(r"^[\w./\\@+~-]*\.[A-Za-z]\w*: ?\d+(?::\d*)*[:-]? *[^\s\d]\S* \S");
    let trailing = pattern!(r"\w.* (?:at|in|on) (?:\S+ (?:on )?)?line \d+(?:[.,:]|$| column)");
    if at.text.starts_with("File \"")
        // TeX's notes on what it is doing cite a line too.
        || at.text.contains(" Info: ")
        || (!leading.is_match(&at.text) && !trailing.is_match(&at.text))
    {
        return None;
    }
    // Perl follows an error with one of these for each module that it was loading.
    if at.starts_with_any(&["BEGIN failed--", "BEGIN not safe ", "Compilation failed in require"]) {
        return facts.single(Role::Relay);
    }
    let is_warning = at.level == Some(Level::Warning)
        || at.text.contains(": [Corrected] ")
        || pattern!(r"(?i)warning|\bnote:|deprecat|notice:").is_match(&at.text)
        || is_perls_warning(&at.text);
    let is_error = at.level == Some(Level::Error)
        || at.text.contains(": Not in scope: ")
        || pattern!(
            r"(?i)(?:^|: )(?:PHP )?(?:fatal|parse|syntax) error|: \[error\] |^\S+:\d+ error "
        )
        .is_match(&at.text);
    let is_go_tests_log = at.indent > 0 && pattern!(r"^\w+_test\.go:\d+: ").is_match(&at.text);
    let role = match (is_error, is_warning) {
        _ if is_go_tests_log => Role::Mention,
        (true, _) => Role::Diagnostic,
        (_, true) => Role::Warning,
        _ => Role::Lint,
    };
    let span = LineSpan::inclusive(at.id, end_of_source(at));
    facts.message(role, span, at.id, location_in(&at.text))
}

/// Perl words its warnings as it does its errors. These are the common ones.
fn is_perls_warning(text: &str) -> bool {
    pattern!(concat!(
        r"^(?:Use of uninitialized value|Useless use of|Wide character in (?:print|say)",
        r"|Odd number of elements|Deep recursion on|Redundant argument in|Missing argument in) ",
        r"| (?:isn't numeric in|redefined at|masks earlier declaration|used only once:",
        r"|is experimental at|called too early to check prototype) ",
    ))
    .is_match(text)
}

/// The last line of the source that is quoted under a remark, behind a gutter or over a caret.
pub(super) fn end_of_source(at: &Cursor) -> LineId {
    let mut below = at.below();
    match below.next() {
        Some(first) if first.is_quoted_source() => {
            let is_snippet = |line: &Line| line.is_quoted_source() || line.text.starts_with("= ");
            below.take_while(is_snippet).last().unwrap_or(first).id
        }
        Some(first) if !starts_with_position(&first.text) => {
            at.unless(below.next().filter(Line::is_caret).as_ref())
        }
        _ => at.id,
    }
}
