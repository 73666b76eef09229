//! Ruby's backtraces, and the way that Rake prints one.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool { triggers: &[Anywhere(":in `"), Anywhere(":in '"), Start("rake aborted!")], parse };

fn is_frame(line: &Line) -> bool {
    pattern!(r"^(?:from |# |\d+: from )?\S+:\d+(?::in [`'].*')?$").is_match(&line.text)
}

fn is_raise(line: &Line) -> bool {
    pattern!(r"^\S+:\d+:in [`'][^']*': ").is_match(&line.text) && !line.text.contains("warning: ")
}

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if at.text == "rake aborted!" {
        facts.relay();
        let message = at.next_filled()?;
        let is_relay = message.text.starts_with("Command failed");
        let role = if is_relay { Role::Relay } else { Role::Exception };
        let (last, location) = backtrace(at.after(message.id), facts);
        let span = LineSpan::inclusive(message.id, last.unwrap_or(message.id));
        facts.block(role, span, message.id).location = location;
        return Some(span.last());
    }
    let raises = is_raise(at);
    if !raises && !is_frame(at) {
        return None;
    }
    let (last, location) =
        backtrace(std::iter::once(Line::read(at.log, at.id)).chain(at.below()), facts);
    if !raises {
        // Bundler, Cucumber and many loggers print the class and the message above the frames.
        let is_class = pattern!(r"^[A-Z]\w*(?:::[A-Z]\w*)+: \S|\S \([A-Z]\w*(?:::[A-Z]\w*)+\)$");
        let above = at.above().next().filter(|line| is_class.is_match(&line.text));
        if let Some(raised) = above.filter(|it| facts.recent_blocks(it.id).next().is_none()) {
            let span = LineSpan::inclusive(raised.id, last?);
            facts.block(Role::Exception, span, raised.id).location = location;
        }
        return last;
    }
    // Each cause is printed straight after the exception that it led to.
    let (mut root, mut last, mut location) = (at.id, last?, location);
    while let Some(cause) = at.after(last).next().filter(is_raise) {
        root = cause.id;
        let (end, own) = backtrace(std::iter::once(cause).chain(at.after(root)), facts);
        (last, location) = (end?, own);
    }
    // A file that does not compile has no frame.
    let bad_syntax =
        pattern!(r"': (?:--> )?(\S+:\d+): syntax error").group(&at.text).and_then(location_in);
    facts.block(Role::Exception, LineSpan::inclusive(at.id, last), root).location =
        bad_syntax.or(location);
    Some(last)
}

/// Folds the frames that `lines` start with. Returns the last, and the user's own position.
fn backtrace(
    lines: impl Iterator<Item = Line>,
    facts: &mut Facts,
) -> (Option<LineId>, Option<Box<str>>) {
    let (mut frames, mut last) = (Frames::default(), None);
    for line in lines.enumerate().map_while(|(index, line)| {
        (is_frame(&line) || (index == 0 && line.text.contains(":in "))).then_some(line)
    }) {
        last = Some(line.id);
        frames.push(line);
    }
    (last, frames.fold(Innermost::First, facts))
}
