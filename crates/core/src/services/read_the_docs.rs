//! Read the Docs. The build's result comes first, and each command's status above its output.

use super::{Closing, Service};
use crate::structure::prelude::*;

pub(super) static SERVICE: Service = Service::new("Read the Docs", Closing::PerStep, TOOL);

const TOOL: Tool = Tool { triggers: &[Start(HEADER), Anywhere(STATUS)], parse };

const HEADER: &str = "Read the Docs build information";
const STATUS: &str = ", exit-code: ";

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if at.text == HEADER {
        return header(at, facts);
    }
    let result =
        pattern!(r"end-time: \S+ duration: (\d+), exit-code: (-?\d+)$").captures(&at.text)?;
    let command = at.below().next()?;
    facts.build(&SERVICE);
    let status = match (result.text(2), facts.run().announced) {
        ("0", _) => Status::Passed,
        // A PDF's passes may fail in a build that goes on.
        (_, Outcome::Passed) => Status::Ignored,
        (_, Outcome::Unknown) if at.below().any(|line| line.text.contains(STATUS)) => {
            Status::Ignored
        }
        _ => Status::Failed,
    };
    let step = facts.step(Rank::Step, &command.text);
    (step.status, step.seconds) = (status, result.text(1).parse().ok());
    if status == Status::Failed {
        // The build stops after it.
        let output = LineSpan::new(at.id, at.log.all().end);
        facts.fails_within(Extent::Step, Some((output, at.lane)));
    }
    Some(command.id)
}

fn header(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let fields = at.paragraph(|line| line.text.contains(':'));
    let field = |name| fields.iter().find_map(|line| line.text.strip_prefix(name));
    let run = facts.run_starts(&SERVICE)?;
    run.build.job = field("Project: ").map(str::to_owned);
    run.build.number = field("Build id: ").map(str::to_owned);
    run.announced = match (field("State: "), field("Success: ")) {
        (Some("finished"), Some("True")) => Outcome::Passed,
        (Some("finished" | "cancelled"), Some("False")) => Outcome::Failed,
        _ => Outcome::Unknown,
    };
    Some(at.through(&fields).last())
}
