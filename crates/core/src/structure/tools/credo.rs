//! Credo, which draws an edge beside each remark, and gives its place on the next line.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool { triggers: &[Start("┃ [")], parse };

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    pattern!(r"^┃ \[[CDFRW]\] ").matched(&at.text)?;
    let rest = at.paragraph(|line| line.text.starts_with("┃  "));
    facts.message(Role::Lint, at.through(&rest), at.id, own_location(&rest))
}
