//! Erlang and Elixir: compile errors, exceptions, Common Test and EUnit.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("** ("),
        Start("Unchecked dependencies "),
        Anywhere(" failed on line "),
        Anywhere("*failed*"),
        Start("*unexpected termination"),
        Start("*** context "),
        Start("%%% "),
        Start("error: "),
        Start("warning: "),
        Start("===> Compiling "),
        Start("All "),
        Start(CANCELLED),
        Anywhere(": rebar_abort"),
    ],
    parse,
};

const CANCELLED: &str = "One or more tests were cancelled.";

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    // Mix lists each dependency, with what is wrong under it.
    if text.starts_with("Unchecked dependencies for environment ") {
        let list = at.paragraph(|line| line.text.starts_with("* ") || line.indent > at.indent);
        return facts.fatal(Role::Account, at.through(&list), list.get(1)?.id, None);
    }
    if text == "** (Mix) Can't continue due to errors on dependencies" {
        return facts.relay();
    }
    if text.starts_with("** (") {
        let stack = at.paragraph(|line| line.indent > at.indent);
        let position =
            std::iter::once(&**at).chain(&stack).find_map(|line| location_in(&line.text));
        facts.block(Role::Exception, at.through(&stack), at.id).location = position;
        return Some(at.through(&stack).last());
    }
    if pattern!(r"^===> Compiling \S+ failed$").is_match(text) {
        return rebar_failure(at, facts);
    }
    if pattern!(r"^All \d+ tests passed\.$").is_match(text) {
        return facts.passes(Extent::Part);
    }
    if text.ends_with(": rebar_abort") {
        return facts.relay();
    }
    if text == CANCELLED {
        return facts.summary();
    }
    // Elixir's compiler gives the macros' stack under a warning.
    if text.starts_with("warning: ") {
        let frame = pattern!(r"^(?:\(\w+ \S+\) )?\S+\.(?:exs?|erl):\d+: \S");
        let stack = at.paragraph(|line| line.indent > at.indent && frame.is_match(&line.text));
        let own = stack.iter().find(|line| !line.text.starts_with('(')).or(stack.first())?;
        return facts.message(Role::Warning, at.through(&stack), at.id, location_in(&own.text));
    }
    // EUnit cancels the tests that were to run.
    if pattern!(r"^\*unexpected termination of test|^\*\*\* context \w+ failed").is_match(text) {
        return facts.claim(Role::Exception, at.through(&at.paragraph(|_| true)));
    }
    // Elixir's compiler gives the place under the source.
    if text.starts_with("error: ") {
        let source = at.paragraph(|line| line.is_quoted_source() || line.text.starts_with("└─ "));
        let place = source.last()?.text.strip_prefix("└─ ")?;
        return facts.message(Role::Diagnostic, at.through(&source), at.id, location_in(place));
    }
    let name = pattern!(r"^(\w+:\w+) failed on line \d+|^(.+)\.\.\.\*failed\*|^%%% (.+): FAILED")
        .captures(text)?;
    let body = at.paragraph(|line| {
        line.starts_with_any(&["Reason: ", "in ", "**", "output:"])
            || line.indent > at.indent
            || line.text.contains(" ==>")
            || line.text.starts_with("Failure/Error")
    });
    let is_reason =
        |line: &&Line| !line.starts_with_any(&["in ", "called as "]) && !line.text.ends_with("==>");
    let reason = body.iter().find(is_reason);
    facts.failed_test_at(
        at,
        (1..=3).find_map(|group| name.get(group))?,
        &body,
        reason.map_or(at.id, |line| line.id),
    )
}

/// Rebar lists what failed a file with no label, a warning that counts as an error too.
fn rebar_failure(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    facts.relay();
    let errors = at.paragraph(|line| {
        pattern!(r"^\S+\.[ehxy]rl:\d").is_match(&line.text) && !line.text.contains(" Warning: ")
    });
    for Line { id, text, .. } in &errors {
        facts.message(Role::Diagnostic, LineSpan::single(*id), *id, location_in(text));
    }
    Some(at.through(&errors).last())
}
