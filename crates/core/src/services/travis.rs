//! Travis CI. Its markers are erased by the terminal, and several may share a line.

use super::{Closing, Service};
use crate::decode::Address;
use crate::structure::prelude::*;

pub(super) static SERVICE: Service = Service {
    erased: &["travis_fold:", "travis_time:"],
    download,
    ..Service::new("Travis CI", Closing::UnlessScriptExits, TOOL)
};

const TOOL: Tool = Tool {
    triggers: &[
        Erased("travis_"),
        Anywhere("The command "),
        Anywhere("\" exited with "),
        Anywhere("\" failed and exited with "),
        Anywhere("Done. Your build exited with "),
        Start("Your build has been stopped"),
        Start("No output has been received in the last "),
        Start("The job exceeded the maximum "),
        Start("The log length has exceeded the limit"),
        Start("Build id: "),
        Anywhere(" minutes) reached. Terminating "),
        Anywhere("R CMD check failed"),
        Anywhere("Found warnings, treating as errors"),
        Anywhere("failed to deploy"),
    ],
    parse,
};

/// Nothing marks where an attempt began, so this many of its last lines are let go.
const ATTEMPT_TAIL: u32 = 30;

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let is_travis_own = read_markers(at, facts);
    let text = at.text.as_str();
    if let Some(code) = pattern!(r"Done\. Your build exited with (\d+)").group(text) {
        facts.build(&SERVICE);
        facts.steps.end_from(at.id, Rank::Branch);
        return facts.ends(Extent::Run, outcome_of_exit(code));
    }
    let exit = pattern!(r#"" (?:failed and )?exited with (\d+)(?:\.| during.*)$"#);
    if let Some(code) = exit.group(text) {
        facts.build(&SERVICE);
        return facts.step_exits(Rank::Step, Extent::Step, code);
    }
    if at.starts_with_any(&["No output has", "The job exceeded", "The log length"]) {
        if text.contains("log length") {
            facts.cut("Travis CI stopped the job because its log grew too long.".to_owned());
        }
        facts.single(Role::Stopped);
        return facts.step_fails(Rank::Step, Extent::Run);
    }
    if let Some(id) = text.strip_prefix("Build id: ").filter(|_| facts.is_run_by(&SERVICE)) {
        facts.build(&SERVICE).number = Some(id.to_owned());
    }
    if text.starts_with("Your build has been stopped") {
        return facts.ends(Extent::Run, Outcome::Failed);
    }
    if facts.is_run_by(&SERVICE)
        && let Some(last) = read_helpers(at, facts)
    {
        return Some(last);
    }
    if text.starts_with("The command \"") {
        return if text.contains("\" failed") {
            facts.single(Role::Relay)
        } else {
            pardon_quoted_script(at, facts)
        };
    }
    is_travis_own.then_some(at.id)
}

/// The words of what Travis wraps a command in, to retry it, wait for it, check it or deploy.
fn read_helpers(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if pattern!(r#"^The command ".*" failed\. Retrying"#).is_match(text) {
        let gives_up = at.below().take(600).any(|line| line.text.ends_with("\" failed 3 times."));
        let attempt = facts.steps.open(at.id, |_| true).filter(|_| !gives_up)?.span.start;
        return facts.lets_go(attempt.max(at.id.minus(ATTEMPT_TAIL)));
    }
    // `travis_wait` gives the status first, and the command's output after it.
    if pattern!(r#"^The command [^"].* exited with \d+\.$"#).is_match(text) {
        return Some(at.id);
    }
    if pattern!(r"^Timeout \(\d+ minutes\) reached").is_match(text) {
        return facts.single(Role::Stopped);
    }
    let is_r = at.starts_with_any(&["R CMD check failed", "Found warnings, treating as errors"]);
    let fold = if is_r { "R-check" } else { (text == "failed to deploy").then_some("dpl")? };
    // A copy from the web page has no folds.
    fold_fails(fold, facts).or_else(|| facts.relay())
}

/// The job ends here, for a fold that was closed as if all were well.
fn fold_fails(name: &str, facts: &mut Facts) -> Option<LineId> {
    let since = facts.run().start;
    let is_named = |step: &&mut Step| step.rank == Rank::Stage && step.title.starts_with(name);
    let span = facts.steps.recent(since).find(is_named)?.span;
    for step in facts.steps.recent(span.start) {
        if step.span.start >= span.end.minus(1) {
            step.cleans_up = true;
        } else if step.rank <= Rank::Step && step.span.end > span.start.plus(1) {
            step.status = Status::Failed;
        }
    }
    facts.single(Role::Relay);
    facts.fails_within(Extent::Run, Some((span, Lane::default())))
}

/// Returns whether the line holds nothing but markers and the echo of a command.
fn read_markers(at: &Cursor, facts: &mut Facts) -> bool {
    let mut timer = None;
    for marker in at.log.unrendered(at.id).split("travis_").skip(1).take(32) {
        let mut fields =
            marker.split(['\r', '\x1b', ' ', '$']).next().unwrap_or_default().splitn(4, ':');
        let [kind, edge, name, times] = std::array::from_fn(|_| fields.next().unwrap_or_default());
        let has_name = |step: &Step| step.key.as_deref() == Some(name);
        match (kind, edge) {
            ("time", "start") => timer = Some(name),
            ("time", "end") => {
                timer = None;
                let duration = times.split(',').find_map(|field| field.strip_prefix("duration="));
                let nanoseconds: f64 =
                    duration.and_then(|time| time.parse().ok()).unwrap_or_default();
                if let Some(step) = facts.steps.open(at.id, has_name) {
                    step.seconds = Some((nanoseconds / 1e6).round() / 1e3);
                }
            }
            ("fold", "start") => open_fold(at, name, facts),
            ("fold", "end") => {
                let end = if at.is_blank() { at.id.plus(1) } else { at.id };
                facts.steps.end(at.id, end, has_name);
            }
            _ => {}
        }
    }
    // Where the carriage returns were lost, the markers show, or have lines of their own.
    let is_bare = pattern!(r"^(?:travis_\S+ ?)+$").is_match(&at.text);
    let next = at.below().next().filter(|_| is_bare && timer.is_some());
    let echo = pattern!(r"^(?:travis_[^\s$]+ ?)*\$ (.*)")
        .group(next.as_ref().map_or(&at.text, |next| &next.text));
    let Some((command, timer)) = echo.zip(timer) else { return is_bare };
    // A script may time its own commands, within the one that Travis runs.
    let rank = if is_command_running(at, facts) { Rank::Command } else { Rank::Step };
    let step = facts.steps.begin(at.id, rank, command);
    (step.key, step.passes_in_silence) = (Some(timer.to_owned()), rank == Rank::Step);
    step.tolerated = tolerated([command]);
    if let Some(clone) = pattern!(r"^git clone .* ([\w.-]+/[\w.-]+)$").group(command) {
        facts.build(&SERVICE).job.get_or_insert_with(|| clone.to_owned());
    }
    true
}

fn is_command_running(at: &Cursor, facts: &mut Facts) -> bool {
    facts.steps.current(at.id, Rank::Step).is_some_and(|step| step.seconds.is_none())
}

/// A command of several lines is quoted as it starts and again as it ends. Neither is output.
fn pardon_quoted_script(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let exit = at.below().take(200).find(|line| line.text.contains(" exited with "))?;
    let quoted = LineSpan::new(at.id, exit.id);
    facts.pardon(quoted);
    let start = facts.steps.current(at.id, Rank::Step)?.span.start;
    facts.pardon(LineSpan::inclusive(start, start.plus(quoted.len())));
    Some(quoted.last())
}

fn open_fold(at: &Cursor, name: &str, facts: &mut Facts) {
    if name == "worker_info" || (name == "system_info" && !facts.run().has_start()) {
        facts.run_starts(&SERVICE);
    }
    let is_running = is_command_running(at, facts);
    let is_phase = pattern!(r"^(?:after_|before_|cache\.|install(?:\.|$)|dpl[._])").is_match(name);
    let rank = if is_running && !is_phase { Rank::Group } else { Rank::Stage };
    if rank == Rank::Stage {
        facts.steps.end_from(at.id, Rank::Stage);
    }
    let step = facts.steps.begin(at.id, rank, name);
    step.key = Some(name.to_owned());
    step.passes_in_silence = rank == Rank::Stage;
    step.cleans_up = name.starts_with("after_") || matches!(name, "before_cache" | "cache.2");
}

fn download(address: &Address) -> Option<String> {
    let is_own = address.host().contains("travis-ci.");
    is_own.then(|| "Open the failed job and save its \"Raw log\"".to_owned())
}
