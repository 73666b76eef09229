//! Failures listed as `1) name`, each with its account: Mocha, Jasmine, RSpec, Minitest, ExUnit,
//! PHPUnit, NUnit and Hspec.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Shape(is_numbered),
        Start("Pending:"),
        Start("There w"),
        Start("Failure:"),
        Start("Error:"),
        Start("rspec "),
        Start("OK, but incomplete"),
        Start("Randomized with seed "),
    ],
    parse,
};

fn is_numbered(text: &str) -> bool {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (1..5).contains(&digits) && text[digits..].starts_with(") ")
}

fn ends_the_list(line: &Line) -> bool {
    let closing = pattern!(concat!(
        // The next list's heading, or the verdict.
        r"^(?:--$|FAILURES!|ERRORS!|WARNINGS!|Failures:|OK\b|There w(?:as|ere) \d",
        // The counts.
        r"|Finished in |Tests: \d|\d+ (?:runs|tests|specs|examples|passing|failing)\b",
        // The CI service.
        r#"|The command "|##\[)"#,
    ));
    closing.is_match(&line.text)
}

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if pattern!(
        r"^Pending:(?:$| \(Failures )|^There w\w+ \d+ (?:skipped|incomplete|risky|warnings?:$)"
    )
    .is_match(text)
    {
        let span = at.through(&at.body(|line| !ends_the_list(line)));
        // PHPUnit can be set to fail on its warnings, which are then all that there is.
        let are_all = || at.after(span.last()).take(3).any(|line| line.text == "WARNINGS!");
        if !text.contains(" warning") || !are_all() {
            return facts.let_go(span);
        }
    }
    if text.starts_with("Randomized with seed ") {
        // RSpec opens a run with this too.
        let count = at.above().take(2).find(|line| !line.is_blank())?;
        return count.text.contains(" failure").then(|| facts.trailer(at.id))?;
    }
    // PHPUnit can be set to fail on these too.
    if text.starts_with("OK, but incomplete") {
        return facts.passes(Extent::Part);
    }
    if pattern!(r"^There w\w+ \d+ (?:failure|error|warning)s?:$").is_match(text) {
        return facts.single(Role::Summary);
    }
    if pattern!(r"^rspec '?\./").is_match(text) {
        // One with no example is a guess at a file's name.
        return if text.ends_with(".rb") { Some(at.id) } else { facts.single(Role::TestVerdict) };
    }
    let name = if is_numbered(text) { text.split_once(' ')?.1 } else { text };
    if matches!(name, "Failure:" | "Error:") {
        // Minitest names the test on the next line.
        let body = at.paragraph(|line| !ends_the_list(line));
        let [test, message, ..] = &body[..] else { return None };
        let name = pattern!(r"^(\S.*?#.+?)(?: +\[.*\]:?|:)$").group(&test.text)?;
        return facts.failed_test_at(at, name, &body, message.id);
    }
    if !is_numbered(text) || name.starts_with("Skipped") {
        return None;
    }
    // PHP CS Fixer lists the files that it would change.
    if pattern!(r"^\S+\.php(?: \([\w, /]+\))?$").is_match(name) {
        return facts.single(Role::Lint);
    }
    let is_flush = at.next_filled()?.indent <= at.indent;
    let title_end = end_of_broken_title(at);
    let body = at.body(|line| {
        let is_inside = if is_flush { line.indent >= at.indent } else { line.indent > at.indent };
        (is_inside || Some(line.id) <= title_end)
            && !is_numbered(&line.text)
            && !ends_the_list(line)
            && !line.starts_with_any(&["✓", "✔", "√"])
    });
    // A numbered list may be anything. A failure names a test, or soon says what went wrong.
    let fault =
        pattern!(r"(?i)assert|expected|error\b|exception\b|fail(?:ed|ure|\b)|timeout|\*\* \(");
    let names_a_test = pattern!(r"^(?:doc)?test |\w::\w").is_match(name);
    let is_failure = names_a_test || body.iter().take(10).any(|line| fault.is_match(&line.text));
    // Mocha's title runs on over the next lines, each deeper than the last, to a colon.
    let deeper = body.windows(2).take(8).position(|pair| pair[1].indent <= pair[0].indent);
    let runs_on = deeper.filter(|&last| {
        let is_titled = name.ends_with(':') || body[0].text.starts_with("Failure/Error:");
        !is_titled && body[last].text.ends_with(':') && body[last].indent > at.indent + 3
    });
    let runs_on = body.iter().position(|line| Some(line.id) == title_end).or(runs_on);
    let (rest_of_title, account) = body.split_at(runs_on.map_or(0, |last| last + 1));
    let title = rest_of_title.iter().fold(name.to_owned(), |title, line| title + " " + &line.text);
    is_failure.then_some(())?;
    let title = facts.tests.listed(title.trim_end_matches(':'), text.starts_with("1) "));
    facts.failed_test(at, &title, account)
}

/// Mocha does not indent the further lines of a title that has line ends in it.
fn end_of_broken_title(at: &Cursor) -> Option<LineId> {
    const MOST_LINES: usize = 30;
    let is_of_title = |line: &Line| !line.is_blank() && !is_numbered(&line.text);
    let below: Vec<Line> = at.below().take(MOST_LINES).take_while(is_of_title).collect();
    let margin = at.indent + 3;
    let ends = |pair: &[Line]| pair[0].text.ends_with(':') && pair[1].indent == margin;
    let title = &below[..=below.windows(2).position(ends)?];
    let is_broken = title[0].indent > margin && title.iter().any(|line| line.indent < margin);
    title.last().filter(|_| is_broken).map(|line| line.id)
}
