//! Buildbot: a step's own log, the logs of a build's steps joined under headings, and its mail.

use super::{Closing, Service};
use crate::structure::prelude::*;

pub(super) static SERVICE: Service = Service::new("Buildbot", Closing::PerStep, TOOL);

const TOOL: Tool = Tool {
    triggers: &[
        Start("in dir "),
        Start("program finished with exit code "),
        Start("command timed out: "),
        Start("command interrupted, "),
        Start("process killed by signal "),
        Start("========= "),
        Anywhere("Buildbot has detected a "),
        Anywhere(" has been detected on builder "),
        Start("BUILD FAILED: "),
        Anywhere("Build state: "),
        Start("elapsedTime="),
        Start("results: "),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if pattern!(r"^in dir .* \(timeout \d+ secs\)").is_match(text) {
        return command(at, facts);
    }
    if let Some(code) = text.strip_prefix("program finished with exit code ") {
        facts.build(&SERVICE);
        // Under a heading, that has the last word: a step may be allowed to fail.
        return match facts.steps.current(at.id, Rank::Stage) {
            Some(_) if code == "0" => Some(at.id),
            Some(_) => facts.single(Role::Relay),
            None => facts.step_exits(Rank::Step, Extent::Step, code),
        };
    }
    if at.starts_with_any(&[
        "command timed out: ",
        "command interrupted, ",
        "process killed by signal ",
    ]) {
        return facts.single(Role::Stopped);
    }
    let mail = pattern!(
        r"(?:new failure|failed build|build exception) (?:has been detected )?on builder (\S+)"
    );
    if let Some(builder) = mail.group(text) {
        facts.build(&SERVICE).job = Some(builder.to_owned());
        facts.run().announced = Outcome::Failed;
        return Some(at.id);
    }
    // A mail has no output, and names only the step.
    if pattern!(r"^BUILD FAILED: |^\W*Build state: .*\((?:failure|exception)\)").is_match(text) {
        return facts.is_run_by(&SERVICE).then(|| facts.single(Role::Summary))?;
    }
    if let Some(result) = text.strip_prefix("results: ") {
        at.above().next().filter(|line| line.text.starts_with("starttime: "))?;
        let has_passed = result == "success (0)";
        facts.run_starts(&SERVICE)?.announced =
            if has_passed { Outcome::Passed } else { Outcome::Failed };
        return Some(at.id);
    }
    let heading = pattern!(r"^=+ (Started|Finished) (.*?) \(results: (\d), elapsed: ");
    let Some(found) = heading.captures(text) else {
        return text.starts_with("elapsedTime=").then_some(at.id);
    };
    facts.build(&SERVICE);
    if found.text(1) == "Started" {
        facts.step(Rank::Stage, found.text(2));
        return Some(at.id);
    }
    // Success, skipped, retried, or allowed to fail.
    if matches!(found.text(3), "0" | "3" | "5") || facts.run().announced == Outcome::Passed {
        // Steps go on after one has failed, so only the log's header can pass the build.
        return facts.step_exits(Rank::Stage, Extent::Tool, "0");
    }
    facts.step_exits(Rank::Stage, Extent::Step, "1")
}

/// The command stands above its directory, and its environment below.
fn command(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    facts.build(&SERVICE);
    if facts.steps.current(at.id, Rank::Stage).is_none() {
        let command = at.above().next()?;
        facts.steps.begin(command.id, Rank::Step, &command.text).passes_in_silence = true;
    }
    let settings = at.body(|line| !line.text.starts_with("using PTY: "));
    let closing = at.after(at.through(&settings).last()).next()?;
    let span = LineSpan::inclusive(at.id, closing.id);
    closing.text.starts_with("using PTY: ").then(|| {
        facts.fold(span, format!("{} lines of the step's settings", span.len()));
        closing.id
    })
}
