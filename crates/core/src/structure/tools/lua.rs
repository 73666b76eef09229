//! Lua's tracebacks, which come after their message, its compiler's errors, and Luacheck's count.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool { triggers: &[Start("stack traceback:"), Start("luac: "), Start("Total: ")], parse };

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if at.text.starts_with("luac: ") {
        return facts.message(Role::Diagnostic, at.through(&[]), at.id, location_in(&at.text));
    }
    if at.text.starts_with("Total: ") {
        // Its warnings fail the run, which a count of errors alone does not show.
        let count = pattern!(r"^Total: [1-9]\d* warnings? / \d+ errors? in ");
        return count.is_match(&at.text).then(|| facts.summary())?;
    }
    let body = at.paragraph(|line| line.indent > at.indent);
    let last = body.last()?.id;
    let mut frames = Frames::default();
    body.into_iter().filter(|line| !line.text.starts_with("[C]")).for_each(|it| frames.push(it));
    let location = frames.fold(Innermost::First, facts);
    let has_place = |line: &Line| pattern!(r"^(?:\S+: )?\S+:\d+: ").is_match(&line.text);
    // `require` lists each place where it looked.
    let above = at.above().take(60).skip_while(|line| line.text.starts_with("no file '"));
    let mut above = above.take(12).take_while(|line| !line.text.contains(": in "));
    let message = above.find(has_place).or_else(|| at.above().next())?;
    // A file that does not compile has no frame.
    let bad_syntax = own_location([&message]).filter(|_| message.text.contains(" near "));
    facts.message(
        Role::Exception,
        LineSpan::inclusive(message.id, last),
        message.id,
        bad_syntax.or(location),
    )
}
