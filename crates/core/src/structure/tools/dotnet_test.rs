//! `dotnet test` and xUnit's console runner.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("Error Message:"),
        Anywhere("[FAIL]"),
        Start("Test Run "),
        Start("Passed"),
        Start(ABORTED),
    ],
    parse,
};

const ABORTED: &str = "The active test run was aborted.";

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    match at.text.as_str() {
        "Test Run Failed." | "Test Run Aborted." => facts.relay(),
        "Test Run Successful." => facts.passes(Extent::Tool),
        "Error Message:" => {
            let heading = at.above().next()?;
            let name = pattern!(r"^(?:Failed|X) +(.+?)(?: \[.*\])?$").group(&heading.text)?;
            let body = at.body(|line| {
                let is_next =
                    pattern!(r"^(?:Failed|Passed|Skipped|X|Total tests|Test Run|Results File)\b");
                !is_next.is_match(&line.text)
            });
            let heading = at.moved_to(heading.id);
            facts.failed_test_at(&heading, name, &body, body.first()?.id).map(|_| at.id)
        }
        // The tests that ran until then are still counted under `Passed!`.
        text if text.starts_with(ABORTED) => {
            // An exception may follow on this line or the next.
            let role = if text.ends_with("crashed") { Role::Relay } else { Role::Error };
            facts.fatal(role, LineSpan::single(at.id), at.id, None)
        }
        // One such line closes each assembly.
        text if text.starts_with("Passed! ") => facts.passes(Extent::Tool),
        text if text.starts_with("Passed ") => text.ends_with("s]").then_some(at.id),
        text => {
            let name = pattern!(r"^(?:\[xUnit[^\]]*\] +)?(\S.*) \[FAIL\]$").group(text)?;
            let mut body = at.indented_body();
            // Under `dotnet test` the account follows in that runner's own form.
            body.retain(|_| !text.starts_with("[xUnit"));
            facts.failed_test(at, name, &body)
        }
    }
}
