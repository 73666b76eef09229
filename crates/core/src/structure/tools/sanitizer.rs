//! The reports of AddressSanitizer and its kin.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool { triggers: &[Anywhere("Sanitizer"), Anywhere(": runtime error: "), Start(LEAK)], parse };

/// It opens a report whose heading was cut off.
const LEAK: &str = "Direct leak of ";

fn is_frame(line: &Line) -> bool {
    pattern!(r"^#\d+ \S").is_match(&line.text)
}

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let role =
        if is_undefined_behaviour(at) && is_outlived(at) { Role::Warning } else { Role::Exception };
    let body = if is_undefined_behaviour(at) {
        at.paragraph(is_frame)
    } else if is_heading(at) || at.text.starts_with(LEAK) {
        let mut body = at.body(|line| !is_heading(line));
        let summary = body.iter().position(|line| line.text.starts_with("SUMMARY: "));
        let frames_end = || body.iter().take(40).rposition(is_frame);
        body.truncate(summary.or_else(frames_end).map_or(0, |last| last + 1));
        body
    } else {
        return None;
    };
    let span = at.through(&body);
    let (mut frames, mut location) = (Frames::default(), location_in(&at.text));
    let mut lines = body.into_iter().peekable();
    while let Some(line) = lines.next() {
        if is_frame(&line) {
            frames.push(line);
            if !lines.peek().is_some_and(is_frame) {
                let own = std::mem::take(&mut frames).fold(Innermost::First, facts);
                location = location.or(own);
            }
        }
    }
    facts.block(role, span, at.id).location = location;
    let shadow_map = at
        .after(span.last())
        .take(60)
        .take_while(|line| line.indent > at.indent || line.starts_with_any(&["Shadow byte", "=>"]));
    let last = shadow_map.last().map_or(span.last(), |line| line.id);
    facts.fold(
        LineSpan::inclusive(span.end, last),
        format!("{} lines of shadow memory", last.0 - span.last().0),
    );
    Some(last)
}

fn is_heading(line: &Line) -> bool {
    pattern!(r"(?:ERROR|WARNING): \w+Sanitizer: ").is_match(&line.text)
}

fn is_undefined_behaviour(line: &Line) -> bool {
    pattern!(r"^\S+:\d+:\d+: runtime error: ").is_match(&line.text)
}

/// Whether the program went on until another sanitizer ended it, for a fault of another kind.
fn is_outlived(at: &Cursor) -> bool {
    let is_between = |line: &Line| {
        line.is_blank()
            || is_frame(line)
            || is_undefined_behaviour(line)
            || line.starts_with_any(&["SUMMARY: Undefined", "======"])
    };
    let next = at.below().take(100).find(|line| !is_between(line));
    next.is_some_and(|line| is_heading(&line) && !line.contains_any(&["SEGV", "LeakSanitizer"]))
}
