//! AWS CodeBuild. Later phases run after one has failed, and often fail for that reason.

use super::ending::job_closes;
use super::{Closing, Service};
use crate::log::stamp;
use crate::structure::prelude::*;
use crate::unwrap::{Prefix, on_sight};

pub(super) static SERVICE: Service = Service {
    prefixes: |_| on_sight(b"[", prefix),
    ..Service::new("AWS CodeBuild", Closing::Always, TOOL)
};

const TOOL: Tool = Tool {
    triggers: &[
        Anywhere("Entering phase "),
        Anywhere("Phase complete: "),
        Anywhere("Phase context status code: "),
        Anywhere("Running command "),
        Anywhere("Command did not exit successfully "),
        Anywhere("Waiting for agent ping"),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if text == "Waiting for agent ping" {
        facts.run_starts(&SERVICE)?;
        facts.step(Rank::Step, "DOWNLOAD_SOURCE");
    } else if let Some(phase) = pattern!(r"^Entering phase ([A-Z_]+)$").group(text) {
        facts.build(&SERVICE);
        let cleans_up = phase == "POST_BUILD" && facts.has_failed_step();
        facts.step(Rank::Step, phase).cleans_up = cleans_up;
    } else if let Some(found) =
        pattern!(r"^Phase complete: (\w+) (?:State|Success): (\w+)").captures(text)
    {
        // Older agents say `Success: true`.
        phase_ends(at, found.text(1), matches!(found.text(2), "SUCCEEDED" | "true"), facts);
    } else if let Some(code) =
        pattern!(r"^Phase context status code: ([A-Z_]*)(?: |$|Message)").group(text)
    {
        if !code.is_empty() {
            facts.single(match code {
                "COMMAND_EXECUTION_ERROR" => Role::Relay,
                "BUILD_TIMED_OUT" => Role::Stopped,
                _ => Role::Error,
            });
            facts.step_fails(Rank::Step, Extent::Step);
        }
        facts.step_ends(Rank::Step);
    } else if text.starts_with("Command did not exit successfully ") {
        facts.single(role_of_exit(text.rsplit(' ').next()?));
    } else {
        let command =
            text.strip_prefix("Running command ").filter(|_| facts.is_run_by(&SERVICE))?;
        facts.steps.begin(at.id, Rank::Command, command);
    }
    Some(at.id)
}

fn phase_ends(at: &Cursor, phase: &str, has_passed: bool, facts: &mut Facts) {
    facts.build(&SERVICE);
    // The upload of artifacts has no heading, and a copy may start below another phase's.
    if phase == "UPLOAD_ARTIFACTS"
        || (has_passed && facts.steps.current(at.id, Rank::Step).is_none())
    {
        facts.step(Rank::Step, phase);
    }
    let uploads = || at.below().take(20).any(|line| line.text == "Assembling file list");
    let is_last = phase == "UPLOAD_ARTIFACTS" || (phase == "POST_BUILD" && !uploads());
    if !has_passed {
        facts.fails_the_step(Role::Relay);
    } else if is_last && !facts.has_failed_step() {
        job_closes(facts);
    } else {
        facts.passes(Extent::Step);
    }
    facts.steps.end_from(at.id, Rank::Command);
}

/// `[Container] 2026/07/06 06:30:00.020300 `, which only its own lines have.
fn prefix(text: &str) -> Option<Prefix<'static>> {
    const NAME: &str = "[Container] ";
    let end = NAME.len() + stamp::read(text.strip_prefix(NAME)?.as_bytes())?.len;
    Some(Prefix::timed(end + usize::from(text[end..].starts_with(' ')), NAME.len()))
}
