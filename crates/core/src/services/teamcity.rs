//! TeamCity: the downloaded build log, and the service messages that a script prints for it.

use super::ending::job_closes;
use super::{Closing, Service, untagged};
use crate::log::stamp;
use crate::structure::prelude::*;
use crate::unwrap::{Prefix, on_sight};

pub(super) static SERVICE: Service = Service {
    prefixes: |_| on_sight(b"[", prefix),
    ..Service::new("TeamCity", Closing::Always, TOOL)
};

const TOOL: Tool = Tool {
    triggers: &[
        Start("Step "),
        Start("[Step "),
        Start("Process exited with code "),
        Start("##teamcity["),
        Start("Build '"),
        Start("Finished "),
        Start("TeamCity URL "),
        Start("Build finished"),
        Start("Build is failed. "),
        Start("Build was interrupted. "),
        Start("Build canceled"),
        Start("The build "),
        Anywhere("Failed to publish artifacts"),
    ],
    parse,
};

/// How many lines above a reported problem its own error may stand.
const PROBLEM_REACH: u32 = 20;

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = untagged(&at.text);
    if let Some(title) = pattern!(r"^Step \d+/\d+: (.+?)(?: \([\dhms:]+\))?$").group(text) {
        facts.build(&SERVICE);
        facts.step(Rank::Step, title);
    } else if let Some(code) = pattern!(r"^Process exited with code (-?\d+)").group(text) {
        return exit(at, code, facts);
    } else if let Some(kind) = pattern!(r"^##teamcity\[(\w+)").group(text) {
        service_message(at, kind, facts);
    } else if let Some(found) = pattern!(r"^Build '(.+?)'.* #([^\s,]+)").captures(text) {
        let build = &mut facts.run_starts(&SERVICE)?.build;
        (build.job, build.number) = (found.get(1).map(Into::into), found.get(2).map(Into::into));
    } else if text.starts_with("Finished ") {
        return read_status(at, facts);
    } else if let Some(url) = pattern!(r"^TeamCity URL (https?://\S+)").group(text) {
        facts.build(&SERVICE).url = Some(url.to_owned());
    } else if text == "Build finished" && facts.is_run_by(&SERVICE) {
        build_ends(at, facts);
    } else if facts.is_run_by(&SERVICE) && !facts.has_failed_step() {
        return first_problem(text, facts);
    } else {
        let relay = pattern!(r"^Step .* failed$|^Build (?:is failed|was interrupted)\. ");
        return relay.is_match(text).then(|| facts.single(Role::Relay))?;
    }
    Some(at.id)
}

/// A downloaded log has the server's result in its header. Failed tests alone may be its reason.
fn read_status(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let status = pattern!(r"^Finished [\d: -]+ with status (\w+) '").group(&at.text)?;
    facts.is_run_by(&SERVICE).then_some(())?;
    if matches!(status, "NORMAL" | "SUCCESS") {
        facts.run().announced = Outcome::Passed;
        return Some(at.id);
    }
    facts.run().announced = Outcome::Failed;
    facts.single(Role::Summary)
}

fn build_ends(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    facts.steps.end_from(at.id, Rank::Step);
    let outcome = facts.run().announced;
    if outcome != Outcome::Passed && !facts.has_failed_step() && !facts.tests.has_flaky() {
        find_failed_test(facts);
    }
    match outcome {
        Outcome::Unknown => job_closes(facts),
        outcome => facts.ends(Extent::Run, outcome),
    }
}

/// The server fails a build for a test that it is told of, whatever the step exited with. Its
/// runners for Maven and Gradle tell it, and a script may.
fn find_failed_test(facts: &mut Facts) -> Option<LineId> {
    let (since, has_failed) = (facts.run().start, facts.run().announced == Outcome::Failed);
    let tests = facts.recent_blocks(since).filter(|block| block.role == Role::FailedTest);
    let first = tests.last()?.line;
    let reports_tests = |step: &mut Step| {
        step.span.contains(first) && pattern!(r"\((?:Maven|Gradle)\)$").is_match(&step.title)
    };
    (has_failed || facts.steps.recent(since).any(reports_tests))
        .then(|| facts.earlier_step_fails(first))?
}

/// The server fails a build for these whatever its steps exited with.
fn first_problem(text: &str, facts: &mut Facts) -> Option<LineId> {
    if text.starts_with("Build is failed. ") {
        // Any step may have reported the failed test or the problem.
        facts.single(Role::Relay);
        return facts.ends(Extent::Step, Outcome::Failed);
    }
    let stop = pattern!(
        r"^Build (?:was interrupted\. |canceled)|^The build .* has been running for more than "
    );
    let role = if stop.is_match(text) {
        Role::Stopped
    } else if text.starts_with("Failed to publish") && !pattern!("(?i)retry").is_match(text) {
        Role::Error
    } else {
        // The kind of its runner follows a step's name.
        pattern!(r"^Step .*\(.+\) failed$").matched(text).map(|_| Role::Relay)?
    };
    facts.fails_the_step(role)
}

fn exit(at: &Cursor, code: &str, facts: &mut Facts) -> Option<LineId> {
    facts.is_run_by(&SERVICE).then_some(())?;
    if outcome_of_exit(code) == Outcome::Passed {
        return facts.passes(Extent::Step);
    }
    facts.single(role_of_exit(code));
    match facts.steps.current(at.id, Rank::Step) {
        Some(_) => facts.step_fails(Rank::Step, Extent::Step),
        None => facts.last_step_fails(Rank::Step, Extent::Step),
    }
}

fn service_message(at: &Cursor, kind: &str, facts: &mut Facts) {
    // Attributes come in any order, and `|` escapes the character after it.
    let name = || {
        let value = pattern!(r"\sname *= *'((?:[^'|]|\|.)*)'").group(&at.text).unwrap_or_default();
        let parts: Vec<String> = value.split("||").map(|part| part.replace('|', "")).collect();
        parts.join("|")
    };
    match kind {
        "blockOpened" => drop(facts.steps.begin(at.id, Rank::Group, &name())),
        "blockClosed" => {
            let name = name();
            facts.steps.end(at.id, at.id.plus(1), |step| step.title == name);
        }
        "testFailed" => {
            facts.block(Role::FailedTest, LineSpan::single(at.id), at.id).title =
                Some(name().into());
            facts.step_fails(Rank::Step, Extent::Step);
        }
        "message" if pattern!(r" status='(?:ERROR|FAILURE)'").is_match(&at.text) => {
            facts.single(Role::Error);
        }
        "buildProblem" | "buildStatus"
            if kind == "buildProblem" || at.text.contains("'FAILURE'") =>
        {
            // A script reports a problem once it has printed what the problem is.
            let since = at.id.minus(PROBLEM_REACH);
            let is_told = facts.recent_blocks(since).any(|block| block.role.states_a_fault());
            facts.fails_the_step(if is_told { Role::Relay } else { Role::Error });
        }
        _ => {}
    }
}

/// The time, a level's letter, a tab for each level of depth, and the step:
/// `[10:00:04]W:\t [Step 1/5] `.
fn prefix(line: &str) -> Option<Prefix<'static>> {
    let time = stamp::read(line.as_bytes())?.len;
    let [b' ' | b'i' | b'W' | b'E' | b'F', b':', text @ ..] = &line.as_bytes()[time..] else {
        return None;
    };
    let tabs = text.iter().take_while(|&&byte| byte == b'\t').count();
    let indent = tabs + usize::from(text.get(tabs) == Some(&b' '));
    let step = text[indent..].strip_prefix(b"[Step ").and_then(|rest| {
        let digits = rest.iter().take_while(|byte| matches!(byte, b'/'..=b'9')).count();
        let space = usize::from(rest.get(digits + 1) == Some(&b' '));
        (rest.get(digits) == Some(&b']')).then_some("[Step ]".len() + digits + space)
    });
    Some(Prefix::timed(time + 2 + indent + step.unwrap_or(0), 0))
}
