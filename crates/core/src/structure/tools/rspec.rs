//! RSpec's errors outside of examples, as in a file that it could not load.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool { triggers: &[Start("An error occurred "), Start("While loading ")], parse };

/// A line of source and the names that RSpec guesses at come before the exception.
const MOST_LINES: usize = 20;

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let heading =
        pattern!(r"(?i)(?:while loading (\S+?)(?:\.$|\. | a `)|occurred in an? `(.+)` hook)");
    let found = heading.captures(&at.text)?;
    let lines: Vec<Line> = at.below().take(MOST_LINES).collect();
    let source = lines.iter().position(|line| line.text.starts_with("Failure/Error:"))?;
    let is_class = |line: &Line| pattern!(r"^[A-Z][\w:]*:$").is_match(&line.text);
    let message = lines[source..].windows(2).find(|pair| is_class(&pair[0]))?[1].id;
    let is_detail = |line: &Line| line.indent > at.indent || line.text.starts_with("# ");
    let last = at.through(&at.moved_to(message).paragraph(is_detail)).last().max(message);
    let body: Vec<Line> = at.below().take_while(|line| line.id <= last).collect();
    facts.failed_test_at(at, found.get(1).or(found.get(2))?, &body, message);
    Some(message)
}
