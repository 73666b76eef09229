//! Bamboo. A job's tasks each end with a result, and its final tasks run whatever came before.

use super::ending::job_closes;
use super::{Closing, Service};
use crate::structure::prelude::*;
use crate::unwrap::{Prefix, on_sight};

pub(super) static SERVICE: Service = Service {
    prefixes: |_| on_sight(b"bces", prefix),
    ..Service::new("Bamboo", Closing::Always, TOOL)
};

const TOOL: Tool = Tool {
    triggers: &[
        Anywhere(" started building on agent "),
        Start("Starting task '"),
        Start("Finished task '"),
        Start("Failing task since "),
        Start(LACKS_ARTIFACT),
        Start("Finalising the build..."),
    ],
    parse,
};

const LACKS_ARTIFACT: &str = "The artifact is required, build will now fail";

/// The kind of line, where `error` means only standard error, and the time.
fn prefix(text: &str) -> Option<Prefix<'static>> {
    let kinds = ["build\t", "command\t", "error\t", "simple\t"];
    let kind = kinds.iter().find(|kind| text.starts_with(**kind))?.len();
    let time = pattern!(r"^\d\d-\w{3}-\d{4} [\d:]{8}(?:\t|$)").matched(&text[kind..])?;
    Some(Prefix::timed(kind + time.len(), kind))
}

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if pattern!(r"^Build .+ started building on agent ").is_match(text) {
        facts.run_starts(&SERVICE)?;
        return Some(at.id);
    }
    if let Some(title) = pattern!(r"^Starting task '(.*)' of type '[\w.-]+:").group(text) {
        facts.build(&SERVICE);
        end_unfinished_task(at, facts);
        facts.steps.begin(at.id, Rank::Step, title);
        return Some(at.id);
    }
    if !facts.is_run_by(&SERVICE) {
        return None;
    }
    if let Some(result) = pattern!(r"^Finished task '.*' with result: (\w+)$").group(text) {
        if result == "Success" {
            facts.steps.current(at.id, Rank::Step)?.status = Status::Passed;
        } else {
            facts.fails_the_step(Role::Relay);
        }
        return facts.step_ends(Rank::Step);
    }
    if text.starts_with(LACKS_ARTIFACT) {
        return facts.fails_the_step(Role::Relay);
    }
    match text.strip_prefix("Failing task since ") {
        Some(why) if why.starts_with("return code of ") => facts.single(Role::Relay),
        Some(_) => facts.single(Role::Error),
        None if text.starts_with("Finalising") => {
            end_unfinished_task(at, facts);
            job_closes(facts)
        }
        None => None,
    }
}

/// A task that threw an exception, or was stopped, gets no result.
fn end_unfinished_task(at: &Cursor, facts: &mut Facts) {
    if facts.steps.current(at.id, Rank::Step).is_some() {
        facts.step_fails(Rank::Step, Extent::Step);
    }
}
