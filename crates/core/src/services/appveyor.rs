//! AppVeyor. It has a word for success, and a failed job ends with a command's status.

use super::{Closing, Service};
use crate::structure::prelude::*;

pub(super) static SERVICE: Service = Service::new("AppVeyor", Closing::Always, TOOL);

const TOOL: Tool = Tool {
    triggers: &[
        Start("Build started"),
        Start("Running Install scripts"),
        Start("Discovering tests...OK"),
        Start("Command exited with code "),
        Start("Command executed with exception: "),
        Start("Build execution time has reached "),
        Start("Maximum allowed artifact storage "),
        Start("Build success"),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if text == "Build started" {
        let checks_out = ["git clone -q ", "Fetching repository commit "];
        at.below().take(5).find(|line| line.starts_with_any(&checks_out))?;
        facts.run_starts(&SERVICE)?;
        return Some(at.id);
    }
    if matches!(text, "Running Install scripts" | "Discovering tests...OK") {
        facts.build(&SERVICE);
        return Some(at.id);
    }
    // Other programs use the remaining words too.
    facts.is_run_by(&SERVICE).then_some(())?;
    if text == "Build success" {
        facts.steps.end_from(at.id, Rank::Step);
        return facts.passes(Extent::Run);
    }
    let failure = pattern!(
        r"^(?:Command exited with code (-?[1-9]\d*)$|(Build execution time)|Command executed|Maximum)"
    );
    let found = failure.captures(text)?;
    let unless_exit = if found.get(2).is_some() { Role::Stopped } else { Role::Error };
    facts.single(found.get(1).map_or(unless_exit, role_of_exit));
    if !facts.has_failed_step() {
        facts.step_fails(Rank::Step, Extent::Step);
        // The scripts of `on_failure` and `on_finish` follow, under no heading.
        facts.steps.begin(at.id.plus(1), Rank::Step, "Clean up").cleans_up = true;
    }
    Some(at.id)
}
