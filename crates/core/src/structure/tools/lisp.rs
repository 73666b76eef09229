//! Steel Bank Common Lisp: its compiler's remarks, and a condition that nothing handled.

use super::prelude::*;

pub(super) const TOOL: Tool =
    Tool { triggers: &[Start("; caught "), Start("Unhandled "), Start(BACKTRACE)], parse };

const BACKTRACE: &str = "Backtrace for: #<";

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if at.text.starts_with(BACKTRACE) {
        let frames = at.through(&at.paragraph(|_| true));
        facts.fold(frames, format!("{} lines of backtrace", frames.len()));
        return Some(frames.last());
    }
    if let Some(kind) = pattern!(r"^; caught ([A-Z-]+):$").group(&at.text) {
        // ASDF fails a file for a full warning too.
        let role = if kind == "STYLE-WARNING" { Role::Warning } else { Role::Diagnostic };
        let remark = at.paragraph(|line| line.text.starts_with(";  "));
        return facts.message(role, at.through(&remark), remark.first()?.id, None);
    }
    let class = pattern!(r"^Unhandled (\S+) in thread #<").group(&at.text)?;
    let body = at.paragraph(|line| line.indent > at.indent);
    // The thread's name may run over two lines.
    let message = body.iter().find(|line| !line.text.ends_with(">:"))?;
    let role = if class.ends_with("COMPILE-FILE-ERROR") { Role::Relay } else { Role::Exception };
    facts.fatal(role, at.through(&body), message.id, None)
}
