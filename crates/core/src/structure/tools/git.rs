//! What Git says as it checks out, commits and pushes.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("HEAD is now at "),
        Start("Previous HEAD position was "),
        Start("error: failed to push some refs"),
        Start("! [remote rejected] "),
        Start(UNREADABLE),
        Start("To "),
        Start("Author: "),
    ],
    parse,
};

const UNREADABLE: &str = "fatal: Could not read from remote repository.";
/// How many lines a script may print between two tries to push.
const MOST_BETWEEN_TRIES: usize = 60;

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if at.text.starts_with("To ") {
        return pushed(at, facts);
    }
    if at.text.starts_with("Author: ") {
        return logged_commit(at, facts);
    }
    // The reason is on the lines above.
    if at.text.starts_with(UNREADABLE) {
        let advice =
            at.body(|line| line.starts_with_any(&["Please make sure", "and the repository"]));
        return facts.claim(Role::Relay, at.through(&advice));
    }
    if at.text.starts_with("error: ") || at.text.ends_with("(pre-receive hook declined)") {
        return facts.relay();
    }
    // A commit's subject may speak of any fault.
    (!at.text.starts_with('!')).then_some(at.id)
}

/// `git log` indents a commit's message, which often quotes the error that it mends.
fn logged_commit(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    at.above().take(2).find(|line| pattern!(r"^commit [0-9a-f]{7,}").is_match(&line.text))?;
    let date = at.below().next().filter(|line| line.text.starts_with("Date: "))?;
    let message = at.moved_to(date.id).body(|line| line.indent >= at.indent + 4);
    facts.let_go(at.through(&message))
}

/// A push that succeeds makes good the step's earlier tries for the same remote and branch.
fn pushed(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let result = at.below().next()?;
    let updated = pattern!(r"^(?:\+ )?[0-9a-f]+\.\.\.?[0-9a-f]+ +\S+( -> \S+)");
    let rejected = pattern!(r"^! \[(?:remote )?rejected\] +\S+( -> \S+)");
    let branch = updated.group(&result.text)?;
    let was_rejected = |remote: &Line| {
        let result = || at.after(remote.id).next();
        remote.text == at.text
            && result().is_some_and(|it| rejected.group(&it.text) == Some(branch))
    };
    let in_step =
        at.above().take(MOST_BETWEEN_TRIES).take_while(|it| it.id >= facts.step_boundary());
    let first = in_step.filter(was_rejected).last()?;
    facts.let_go(LineSpan::inclusive(first.id, result.id))
}
