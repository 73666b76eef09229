//! GNU make, BSD make, ninja and SCons. GNU make is known by its punctuation, which is the same in every language.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Anywhere(": *** "),
        Anywhere("' failed"),
        Anywhere(" (ignored)"),
        Anywhere("make: ["),
        Anywhere("]: ["),
        Anywhere("because of errors"),
        Start("*** "),
        Anywhere("make: stopped "),
        Anywhere("]: stopped "),
        Anywhere("don't know how to make"),
        Start("FAILED: "),
        Start("ninja: "),
        Start("scons: done building targets."),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    // An error that is let go has no stars, and a word in brackets after its status.
    let is_ignored = pattern!(r"^\S*make\S*: \[.*\] \S+ \d+ ?\(").is_match(text);
    if is_ignored || text.ends_with(" (ignored)") {
        facts.pardon(LineSpan::inclusive(start_of_complaints(at).unwrap_or(at.id), at.id));
        return Some(at.id);
    }
    if let Some(news) = pattern!(r"make(?:\.exe)?(?:\[\d+\])?\W{0,2}: \*\*\* (.*)").group(text) {
        if let Some(found) = pattern!(r"^\[.*\] (?:\S+ (-?\d+)|(\S+))").captures(news) {
            let is_killed = matches!(found.text(2), "Killed" | "Segmentation");
            let role = if is_killed { Role::Stopped } else { role_of_exit(found.text(1)) };
            return facts.fatal(role, LineSpan::single(at.id), at.id, None);
        }
        // With `-k` it does not say `Stop.`
        if news.starts_with("No rule to make target") {
            return facts.fatal(Role::Diagnostic, LineSpan::single(at.id), at.id, None);
        }
        // It waits for the other jobs.
        if news.ends_with("...") || news.ends_with('…') {
            if !at.is_in_build_tool() {
                facts.lets_jobs_finish();
            }
            return Some(at.id);
        }
    }
    if text.starts_with("scons: done ") {
        return facts.passes(Extent::Tool);
    }
    if text.starts_with("scons: *** ") {
        let code = pattern!(r"\] Error (-?\d+)$").group(text);
        let role = code.map_or(Role::Diagnostic, role_of_exit);
        return facts.fatal(role, LineSpan::single(at.id), at.id, None);
    }
    // BSD make.
    if let Some(code) = pattern!(r"^\*\*\* (?:\[.*\] )?(?:Error code|Signal) (\d+)").group(text) {
        return facts.fatal(role_of_exit(code), LineSpan::single(at.id), at.id, None);
    }
    if pattern!(r"^\w?make(?:\[\d+\])?: stopped (?:in|making) ").is_match(text) {
        return facts.relay();
    }
    if text.contains(": don't know how to make ") {
        return facts.fatal(Role::Diagnostic, LineSpan::single(at.id), at.id, None);
    }
    if pattern!(r"recipe for target .* failed$|(?:not remade|terminated) because of errors")
        .is_match(text)
        || text.starts_with("ninja: build stopped")
    {
        return facts.relay();
    }
    // A fault of the makefile's closes with a sentence of one word, in English `Stop.`
    if pattern!(r": \*\*\* .*(?:(?:\.|。) +\S+(?:\.|。)|Stop\.)$|^ninja: (?:error|fatal): ")
        .is_match(text)
    {
        return facts.fatal(Role::Diagnostic, LineSpan::single(at.id), at.id, location_in(text));
    }
    let target = pattern!(r"^FAILED: (?:\[code=\d+\] )?(\S*[./]\S+)").group(text)?;
    let output =
        at.body(|line| !pattern!(r"^(?:\[\d+/\d+\] |ninja: |FAILED: )").is_match(&line.text));
    facts.action(at.through(&output), target);
    // The command is echoed on the next line, unless whoever pasted it left that out.
    let command = output.first().filter(|line| !pattern!(r"^\S+: |\berror:").is_match(&line.text));
    Some(at.unless(command))
}

/// The line above, and those before it that start with the same program's name.
fn start_of_complaints(at: &Cursor) -> Option<LineId> {
    const MOST: usize = 100;
    // Under `-j`, the line above may be make's word on another job.
    let last = at.above().next().filter(|line| !line.text.contains(": *** "))?;
    let name = pattern!(r"^[\w./-]+: ").matched(&last.text).filter(|name| !name.contains("make"));
    let same =
        at.above().take(MOST).take_while(|it| name.is_some_and(|name| it.text.starts_with(name)));
    Some(same.last().map_or(last.id, |line| line.id))
}

/// Each make passes a sub-make's failure on. If the script that ran make has come to its next
/// command, at `at`, and none has, then a recipe let that failure go.
pub(super) fn settle(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    /// Fewer lines may be those of jobs that were still running.
    const FURTHER_WORK: u32 = 50;
    let last = *facts.recent_endings().next().filter(|last| last.outcome == Outcome::Failed)?;
    let command = facts.steps.current(at.id, Rank::Command)?;
    let start = command.span.start;
    let went_on = command.title.starts_with("make ")
        && start < last.line
        && last.line.plus(FURTHER_WORK) < at.id;
    let is_let_go = went_on
        && pattern!(r"^make\[[2-9]\]: ").is_match(&at.moved_to(last.line).text)
        && !at.below().take(600).any(|line| line.text.contains(": *** "));
    is_let_go.then(|| facts.lets_go(start))?
}
