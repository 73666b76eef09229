//! What test runners say when they are stopped or break, though they count the passes so far as usual.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("RSpec is shutting down"),
        Start("!!!"),
        Anywhere("Interrupted. Exiting..."),
        Anywhere(" interrupted"),
        Start("Timed out waiting "),
        Start("✘ "),
        Start("Incomplete: "),
        Anywhere("Catastrophic failure: "),
        Anywhere(" after the Jest environment "),
        Start("Re-run pytest with --snapshot-update"),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let may_fail = pattern!(concat!(
        // Jest fails for this only without workers.
        r"after the Jest environment has been torn down",
        // syrupy can be set to let it go.
        r"|to delete unused snapshots",
    ));
    if may_fail.is_match(&at.text) {
        facts.may_have_failed();
        return None;
    }
    let crash = pattern!(concat!(
        // xUnit.
        r"\] Catastrophic failure: ",
        // Jasmine, after its count.
        r"|^Incomplete: (?:fit\(\) or fdescribe\(\)|No specs) ",
        // AVA.
        r"|^✘ \S+ exited (?:with a non-zero|due to )",
    ));
    if crash.is_match(&at.text) {
        return facts.fatal(Role::Account, LineSpan::single(at.id), at.id, None);
    }
    let stop = pattern!(concat!(
        r"^RSpec is shutting down",
        // pytest.
        r"|^!+ (?:KeyboardInterrupt|_pytest\.outcomes\.Exit:)",
        // Minitest, after its dots.
        r"|^[.S]*Interrupted\. Exiting\.\.\.$",
        // AVA.
        r"|^✘ Timed out while running tests",
        // Playwright.
        r"|^[1-9]\d* interrupted$|^Timed out waiting [\d.]+s for the (?:entire test run|test suite)",
    ));
    stop.matched(&at.text)?;
    facts.fatal(Role::Stopped, LineSpan::single(at.id), at.id, None)
}
