//! Flow, which heads each error with a rule that ends in its place.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool { triggers: &[Start("Error -"), Start("Error ┈")], parse };

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let place = pattern!(r"^Error (?:-|┈)+ (\S+:\d+:\d+)$").group(&at.text)?;
    let message = at.next_filled()?;
    let body = at.body(|line| {
        line.id == message.id || line.indent > at.indent || line.text == "References:"
    });
    facts.message(Role::Diagnostic, at.through(&body), message.id, location_in(place))
}
