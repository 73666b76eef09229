//! pytest.

use super::prelude::*;
use crate::structure::location::is_library;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("__"),
        Start("_ "),
        Start("FAILED "),
        Start("ERROR "),
        Start("!!!"),
        Anywhere(" passed"),
        Start("==="),
        Anywhere(".py::"),
        Start("E   "),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if follows_a_crash(at) {
        return facts.relay();
    }
    if let Some(name) = heading(at) {
        let phase = pattern!(r"^ERROR (?:at \w+ of|collecting) (.+)");
        return report(at, phase.group(name).unwrap_or(name), facts);
    }
    // These sections are about tests that did not fail the run.
    if pattern!(r"^=+ (?:RERUNS|XFAILURES|XPASSES|PASSES|warnings summary) =+$").is_match(text) {
        let section = at.body(|line| !is_section(line) && !line.text.starts_with("-- Docs: "));
        return facts.let_go(at.through(&section));
    }
    if pattern!(r"^=+ FAILURES =+$").is_match(text) {
        return one_line_reports(at, facts);
    }
    if pattern!(r"^=+ short test summary info =+$").is_match(text) {
        return Some(at.id);
    }
    if pattern!(r"^=+ (?:no tests ran|\d+ deselected) in ").is_match(text) {
        // It follows a wrong path or option too, and is then only the result.
        let is_explained = at.above().take(6).any(|line| line.text.starts_with("ERROR"))
            || at.below().take(3).any(|line| line.text.starts_with("ERROR"));
        return if is_explained {
            facts.summary()
        } else {
            facts.fatal(Role::Account, LineSpan::single(at.id), at.id, None)
        };
    }
    if let Some(id) = failed_id(text) {
        // A report's heading has no file, and dots between the other parts.
        if let Some((_, within)) = id.split_once("::") {
            let (path, parameters) = within.split_at(within.find('[').unwrap_or(within.len()));
            facts.tests.also_called(id, &(path.replace("::", ".") + parameters));
            facts.tests.also_called(id, &format!("[doctest] {within}"));
        }
        return facts.test_verdict(at, id);
    }
    let other_result = pattern!(
        r"\.py::.* (?:PASSED|SKIPPED|XFAIL|XPASS|RERUN)\b|(?:^|\] )(?:PASSED|XFAIL|XPASS|RERUN) \S+\.py::"
    );
    if other_result.is_match(text) {
        return facts.passes(Extent::Test);
    }
    if text.starts_with("E   ") && !facts.is_in_failed_test() {
        return facts
            .claim(Role::Exception, at.through(&at.paragraph(|line| line.text.starts_with("E "))));
    }
    pattern!(r"^!+ Interrupted").is_match(text).then(|| facts.summary())?
}

/// Whether the line counts passes under a traceback of pytest's own, whose mark goes as a prefix.
fn follows_a_crash(at: &Cursor) -> bool {
    let is_marked = |line| at.log.raw(line).contains("INTERNALERROR>");
    pattern!(r"^(?:=+ )?\d+ passed.* in \d").is_match(&at.text)
        && LineSpan::new(at.id.minus(3), at.id).iter().any(is_marked)
}

/// The node id in a line that says that a test failed.
fn failed_id(text: &str) -> Option<&str> {
    // The short summary and xdist put the result first, and `-v` puts it last.
    let result_first = pattern!(concat!(
        r"^(?:\[gw\d+\] (?:\[ *\d+%\] )?)?(?:FAILED|ERROR) ",
        // A name or a parameter may have spaces, and a parameter the dash that leads to the reason.
        r"(\S+\.py(?:::[^\[]+?(?:\[.*?\])?)?)(?: - | -$|$)",
    ));
    let result_last = pattern!(r"^(\S+\.py::.*?)(?: <- \S+)? (?:FAILED|ERROR)(?: +\[ *\d+%\])?$");
    result_first.group(text).or_else(|| result_last.group(text))
}

/// With `-q`, the closing counts have no rule around them.
fn is_section(line: &Line) -> bool {
    pattern!(r"^=+ .* =+$|^\d+ (?:passed|failed)\b.* in [\d.]+s").is_match(&line.text)
}

fn heading(line: &Line) -> Option<&str> {
    // tox and pytest-cov draw their headings in the same way.
    let name = pattern!(r"^_+ ([^_ ].*|_\w.*) _+$").group(&line.text)?;
    (name != "summary" && !name.starts_with("coverage: ")).then_some(name)
}

/// `--tb=line` heads no report with its test. The summary lists the tests in the same order.
fn one_line_reports(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    at.next_filled().filter(|line| heading(line).is_none())?;
    let body = at.body(|line| !is_section(line));
    let last = body.last()?.id;
    let is_report = |line: &&Line| pattern!(r"^\S+\.py:\d+: ").is_match(&line.text);
    let summary = at.moved_to(last).body(|line| !pattern!(r"^=* ?\d+ failed").is_match(&line.text));
    let listed = summary.iter().filter(|line| line.text.starts_with("FAILED "));
    let ids: Vec<&str> = listed.filter_map(|line| failed_id(&line.text)).collect();
    if ids.len() != body.iter().filter(is_report).count() {
        return None;
    }
    let mut start = body.first()?.id;
    for (line, id) in body.iter().filter(is_report).zip(ids) {
        let block = facts.block(Role::FailedTest, LineSpan::inclusive(start, line.id), line.id);
        (block.title, block.location) = (Some(id.into()), location_in(&line.text));
        start = line.id.plus(1);
    }
    Some(last)
}

fn report(at: &Cursor, name: &str, facts: &mut Facts) -> Option<LineId> {
    let body = at.body(|line| heading(line).is_none() && !is_section(line));
    let Some(fault) = body.iter().position(|line| line.text.starts_with("E ")) else {
        // xdist heads a report with its worker, and names a test that took the worker down.
        let skipped = usize::from(body.first().is_some_and(|line| line.text.starts_with("[gw")));
        let body = &body[skipped..];
        let crashed = pattern!(r"^worker '\w+' crashed while running '(.+)'$");
        let name = body.first().and_then(|line| crashed.group(&line.text)).unwrap_or(name);
        return facts.failed_test(at, name, body);
    };
    let is_bare = pattern!(r"^E +\w+:$").is_match(&body[fault].text);
    let message = body.get(fault + 1).filter(|next| is_bare && next.text.starts_with("E "));
    facts.failed_test_at(at, name, &body, message.unwrap_or(&body[fault]).id);
    // The frames quote whole functions, whose source is not to be read as output.
    let position = |line: &Line| pattern!(r"^\S+:\d+: ?(?:in \S+|\w+)?$").is_match(&line.text);
    let after =
        body[fault..].iter().find(|line| !line.text.starts_with('E')).filter(|line| position(line));
    let mut places =
        after.into_iter().chain(body[..fault].iter().rev().filter(|line| position(line)));
    let place = places.clone().find(|line| !is_library(&line.text)).or_else(|| places.next());
    if let Some(place) = place {
        facts.latest_block()?.location = location_in(&place.text);
    }
    let kept = body[..fault].iter().rposition(|line| line.text.starts_with('>') || position(line));
    if let Some(kept) = kept.map(|kept| body[kept].id).filter(|kept| kept.0 - at.id.0 > 8) {
        let span = LineSpan::new(at.id.plus(1), kept.minus(2));
        facts.fold(span, format!("{} lines of earlier frames and source", span.len()));
    }
    let captured = body.iter().find(|line| pattern!(r"^-+ Captured ").is_match(&line.text));
    Some(captured.map_or(at.through(&body).last(), |line| line.id))
}
