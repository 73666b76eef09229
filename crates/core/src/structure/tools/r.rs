//! R: its errors, `R CMD build`, `R CMD check` and testthat.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("* checking "),
        Start("* creating vignettes "),
        Start("Error in "),
        Start("Error: "),
        Start("── "),
        Start("Failure ("),
        Start("Error ("),
        Start("-- "),
        Start("Execution halted"),
        Start("Status: "),
        Anywhere(" failed for package "),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if let Some(check) = pattern!(r"^\* ((?:checking|creating) .*?) \.\.\.").group(text) {
        let body = at.body(|line| !line.starts_with_any(&["* checking", "* creating", "* DONE"]));
        // A check that prints as it works gives its result on a line of its own.
        let has_result = pattern!(r"(?:^|\.\.\. )(?:\[.*\] )?(?:ERROR|WARNING|NOTE|OK|SKIPPED)$");
        let result = at.and(&body).take(100).find(|line| has_result.is_match(&line.text));
        let Some(result) = result else { return Some(at.id) };
        // No remarks follow, so the lines below may be another program's.
        if result.text.ends_with("OK") {
            return Some(result.id);
        }
        let result = result.text.as_str();
        let after_result = body.iter().position(|line| line.text == result).map_or(0, |at| at + 1);
        let message = at.unless(body.get(after_result).or(body.first()));
        let role = match result.rsplit(' ').next() {
            Some("ERROR") => Role::FailedTest,
            Some("WARNING") => Role::Lint,
            _ => return Some(at.through(&body).last()),
        };
        let fault = fault_of_check(&body).unwrap_or(message);
        let is_heading = |line: &Line| {
            line.id == fault
                && (line.text.starts_with("── ") || line.text.ends_with("diagnostics:"))
        };
        let fault = body
            .iter()
            .position(is_heading)
            .and_then(|index| body.get(index + 1))
            .map_or(fault, |line| line.id);
        let position = body.iter().find_map(|line| location_in(&line.text));
        let block = facts.block(role, at.through(&body), fault);
        (block.title, block.location) = (Some(check.into()), position);
        return Some(at.id);
    }
    let heading = pattern!(
        r"^(?:(?:──|--) (?:\d+\. )?(?:Failure|Error):? |(?:Failure|Error) \('?\S+\.[Rr]:[\d:]+'?\): )(.+?)(?: (?:─|-)+)?$"
    );
    if let Some(name) = heading.group(text) {
        // The values that were compared, and the backtrace, follow a blank line.
        let mut body = at.paragraph(|line| !heading.is_match(&line.text));
        let is_detail = |line: &Line| {
            line.indent > at.indent || line.starts_with_any(&["`actual", "`expected", "Backtrace:"])
        };
        body.extend(at.moved_to(at.unless(body.last())).body(is_detail));
        return facts.failed_test_at(at, name, &body, body.first().map_or(at.id, |line| line.id));
    }
    // A plain `Error:` is known for R's by what follows.
    let halts = || at.below().next().is_some_and(|line| line.text == "Execution halted");
    if pattern!(r"^Error in .* :(?: |$)").is_match(text) || text.starts_with("Error: ") && halts() {
        let body = at.paragraph(|line| line.indent > at.indent || line.text.starts_with("Calls: "));
        let message = body.first().filter(|_| text.ends_with(':')).map_or(at.id, |line| line.id);
        facts.block(Role::Exception, at.through(&body), message);
        return Some(at.through(&body).last());
    }
    let relay =
        pattern!(r"^Execution halted|^Status: \d+ ERROR|^ERROR: [a-z ]+ failed for package ");
    relay.is_match(text).then(|| facts.relay())?
}

/// testthat's first failure, or else the error that halted R. `try` prints those that it catches.
fn fault_of_check(body: &[Line]) -> Option<LineId> {
    let is_testthats = pattern!(r"^(?:── |\d+\. (?:Failure|Error))");
    // These only say that a test or a vignette failed.
    let is_relay = pattern!(r"tests failed$|Test failures$|Vignette re-building failed");
    let is_fault = |line: &&Line| {
        (line.text.starts_with("Error") || is_testthats.is_match(&line.text))
            && !is_relay.is_match(&line.text)
    };
    let halt = body.iter().position(|line| line.text == "Execution halted");
    let halt = halt.filter(|_| !body.iter().any(|line| is_testthats.is_match(&line.text)));
    let halting = halt.and_then(|halt| body[..halt].iter().rfind(is_fault));
    halting.or_else(|| body.iter().find(is_fault)).map(|line| line.id)
}
