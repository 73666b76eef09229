//! Zuul's `job-output.txt`: Ansible playbooks before, for and after the job, in a layout of its own.

use super::{Closing, Service};
use crate::log::stamp;
use crate::structure::prelude::*;
use crate::unwrap::{Prefix, on_sight};

pub(super) static SERVICE: Service =
    Service { prefixes: |_| on_sight(b"2", prefix), ..Service::new("Zuul", Closing::Always, TOOL) };

const TOOL: Tool = Tool {
    triggers: &[
        Start("Job console starting"),
        Anywhere("RUN START: ["),
        Anywhere("RUN END RESULT_"),
        Start("TASK ["),
        Start("LOOP ["),
        Start("PLAY RECAP"),
        Start("ERROR"),
        Start("ANSIBLE PARSE ERROR"),
        Start("UNEXPECTED ANSIBLE ERROR"),
        Anywhere(" unreachable: "),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if text.starts_with("Job console starting") {
        facts.run_starts(&SERVICE)?;
        return Some(at.id);
    }
    let heading =
        pattern!(r"^((?:PRE-|POST-|CLEANUP-)?RUN) (?:START|END RESULT_(\w+)): \[\w+ : (.*)\]");
    if let Some(found) = heading.captures(text) {
        facts.build(&SERVICE);
        let phase = found.text(1);
        if let Some(result) = found.get(2) {
            return playbook_ends(phase, result, facts);
        }
        let playbook = found.text(3).rsplit("playbooks/").next()?;
        facts.step(Rank::Step, &format!("{phase} {playbook}")).cleans_up = cleans_up(phase);
        return Some(at.id);
    }
    if !facts.is_run_by(&SERVICE) {
        return None;
    }
    // An Ansible that the job runs draws stars after its headings.
    if let Some(task) = pattern!(r"^(?:TASK|LOOP) \[(.*)\]$").group(text) {
        facts.step(Rank::Task, task);
        return Some(at.id);
    }
    // The playbook then has no recap, and is said to end normally.
    if at.starts_with_any(&["ANSIBLE PARSE ERROR", "UNEXPECTED ANSIBLE ERROR"]) {
        return playbook_breaks_off(at, facts);
    }
    if text == "PLAY RECAP" {
        facts.steps.end_from(at.id, Rank::Task);
        return Some(at.id);
    }
    let tally = pattern!(r"^(?:\S+ \| )?ok: \d+ .* unreachable: (\d+) failed: (\d+)");
    if let Some(found) = tally.captures(text) {
        return recap(at, found.text(1) != "0" || found.text(2) != "0", facts);
    }
    let since = facts.run().start;
    let task = facts.steps.recent(since).find(|step| step.rank == Rank::Task)?;
    let start = task.span.start;
    if text == "ERROR: Ignoring Errors" {
        task.status = Status::Ignored;
        return facts.lets_go(start);
    }
    if !pattern!(r"^ERROR(?:$|: Item: )").is_match(text) {
        return None;
    }
    task.status = Status::Failed;
    let result =
        at.body(|line| !pattern!(r"^(?:TASK|LOOP|PLAY) |Ignoring Errors").is_match(&line.text));
    // A command's result only repeats its status, but a module's says what went wrong.
    let is_command = result.iter().any(|line| line.text.contains("non-zero return code"));
    let message =
        result.iter().find(|line| line.text.contains("\"msg\": ")).filter(|_| !is_command);
    match message {
        Some(message) => facts.block(Role::Error, at.through(&result), message.id),
        None => facts.block(Role::Relay, LineSpan::single(at.id), at.id),
    };
    let scope = LineSpan::inclusive(start, at.through(&result).last());
    facts.fails_within(Extent::Tool, Some((scope, Lane::default())));
    Some(if is_command { scope.last() } else { at.id })
}

fn cleans_up(phase: &str) -> bool {
    matches!(phase, "POST-RUN" | "CLEANUP-RUN")
}

/// Only the recap tells whether a failed task was rescued.
fn recap(at: &Cursor, has_failed: bool, facts: &mut Facts) -> Option<LineId> {
    let since = facts.run().start;
    let playbook = facts.steps.recent(since).find(|step| step.rank == Rank::Step)?;
    if !has_failed || playbook.title.starts_with("CLEANUP") {
        return Some(at.id);
    }
    playbook.status = Status::Failed;
    let scope = LineSpan::inclusive(playbook.span.start, at.id);
    facts.single(Role::Summary);
    facts.fails_within(Extent::Step, Some((scope, Lane::default())))
}

fn playbook_breaks_off(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    recap(at, true, facts)?;
    // Ansible's own error follows.
    let error = at.body(|line| !line.text.contains("RUN END RESULT_"));
    facts.failed_lines()?.end = at.through(&error).end;
    Some(at.id)
}

fn playbook_ends(phase: &str, result: &str, facts: &mut Facts) -> Option<LineId> {
    if result != "NORMAL" {
        facts.fails_the_step(Role::Stopped);
    } else if phase != "PRE-RUN" && !facts.has_failed_step() {
        facts.passes(Extent::Run);
    }
    facts.step_ends(Rank::Step)
}

/// The time, and the host if a task speaks: `2026-03-01 10:00:00.000104 | node | `. A host is no
/// lane, since its lines belong under the task's heading, which has none.
fn prefix(text: &str) -> Option<Prefix<'static>> {
    const TIME: usize = "2026-03-01 10:00:00.000104".len();
    fn after_bar(text: &str) -> Option<&str> {
        text.strip_prefix(" | ").or_else(|| (text == " |").then_some(""))
    }
    let rest = after_bar(text.get(TIME..)?)?;
    stamp::read(text.as_bytes()).filter(|stamp| stamp.len == TIME)?;
    fn after_host(text: &str) -> &str {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        let is_name = text.starts_with(|c: char| c.is_ascii_lowercase());
        if is_name { text.trim_start_matches(is_in_name) } else { text }
    }
    // A task that is delegated names both hosts.
    let after = after_host(rest);
    let rest = after_bar(after.strip_prefix(" -> ").map_or(after, after_host)).unwrap_or(rest);
    Some(Prefix::timed(text.len() - rest.len(), 0))
}
