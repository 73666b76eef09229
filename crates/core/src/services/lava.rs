//! LAVA, which boots a kernel on a board and runs tests there. It calls a job complete even if its
//! tests failed.

use super::{Closing, Service};
use crate::structure::prelude::*;

pub(super) static SERVICE: Service = Service::new("LAVA", Closing::Always, TOOL);

const TOOL: Tool = Tool {
    triggers: &[
        Start("lava-dispatcher, installed at"),
        Start("start: "),
        Start("Cleaning after the job"),
        Anywhere("TEST_CASE_ID="),
        Start("Job finished correctly"),
        Start("JobError: "),
        Start("TestError: "),
        Start("JobCanceled: "),
        Start("InfrastructureError: "),
        Start("ConfigurationError: "),
        Start("LAVABug: "),
        Anywhere(" timed out after "),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    // Another service's job may print the log of one that it submitted.
    if facts.run().service.is_some() && !facts.is_run_by(&SERVICE) {
        return None;
    }
    if text.starts_with("lava-dispatcher") {
        facts.run_starts(&SERVICE)?;
    } else if !facts.is_run_by(&SERVICE) {
        return None;
    } else if let Some(action) = text.strip_prefix("start: ") {
        // The actions within it have numbers such as 2.1.
        facts.step(Rank::Step, pattern!(r"^\d+ (\S+)").group(action)?);
    } else if text.starts_with("Cleaning") {
        facts.cleans_up(Rank::Step);
    } else if text.contains("TEST_CASE_ID=") {
        let test = pattern!(r"TEST_CASE_ID=(\S+) RESULT=fail\b").group(text)?;
        facts.test_verdict(at, test);
        facts.step_fails(Rank::Step, Extent::Step);
    } else if text.starts_with("Job finished") {
        facts.run_closes();
    } else if pattern!(r"^[\w-]+ timed out after \d+ seconds$").is_match(text) {
        facts.single(Role::Stopped);
    } else if pattern!(r"^(?:\w+Error|JobCanceled|LAVABug): ").is_match(text) && has_cleaned(facts)
    {
        facts.single(if text.starts_with("JobCanceled") { Role::Stopped } else { Role::Relay });
        facts.last_step_fails(Rank::Step, Extent::Run);
    } else {
        return None;
    }
    Some(at.id)
}

/// Until then, an exception is that of a program on the board.
fn has_cleaned(facts: &mut Facts) -> bool {
    let since = facts.run().start;
    facts.steps.recent(since).any(|step| step.cleans_up)
}
