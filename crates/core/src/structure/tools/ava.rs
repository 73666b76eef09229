//! AVA, which marks each failed test as it goes, and then reports on them between two rules.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start(MARK),
        Start(RULE),
        Start("Unhandled rejection in "),
        Start("Uncaught exception in "),
    ],
    parse,
};

const MARK: &str = "✘ [fail]: ";
const RULE: &str = "─";
/// How far apart a mark and the reports may be.
const REACH: usize = 2_000;
/// Reports are parted by this many blank lines, and their parts by fewer.
const GAP: usize = 3;
/// The most lines of source above an exception.
const MOST_QUOTED: usize = 12;

fn is_thrown(line: &Line) -> bool {
    pattern!(r"^\w*Error: ").is_match(&line.text)
}

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if at.text.starts_with(MARK) {
        // The mark runs the test's name into its error, so the name is taken from the report.
        at.below().take(REACH).find(|line| line.text == RULE)?;
        return facts.single(Role::TestVerdict);
    }
    if pattern!(r"^Un(?:handled rejection|caught exception) in \S+$").is_match(&at.text) {
        let thrown = at.below().take(MOST_QUOTED).find(is_thrown)?;
        let place = at.next_filled().and_then(|line| location_in(&line.text));
        return facts.message(
            Role::Exception,
            LineSpan::inclusive(at.id, thrown.id),
            thrown.id,
            place,
        );
    }
    (at.text == RULE).then_some(())?;
    let mut since_last_rule = at.above().take(REACH).take_while(|line| line.text != RULE);
    since_last_rule.find(|line| line.text.starts_with(MARK))?;

    let is_within =
        |line: &Line| line.is_blank() || (line.indent >= at.indent && line.text != RULE);
    let (mut reports, mut blanks) = (Vec::<Vec<Line>>::new(), GAP);
    for line in at.below().take_while(is_within) {
        if line.is_blank() {
            blanks += 1;
            continue;
        }
        if std::mem::take(&mut blanks) >= GAP {
            reports.push(Vec::new());
        }
        reports.last_mut()?.push(line);
    }
    for (title, body) in reports.iter().filter_map(|report| report.split_first()) {
        let is_source = |line: &&Line| pattern!(r"^\d+:|^\S+:\d+$").is_match(&line.text);
        let thrown = body.iter().find(|line| is_thrown(line));
        let message = thrown.or(body.iter().find(|line| !is_source(line))).unwrap_or(title);
        facts.failed_test_at(&at.moved_to(title.id), &title.text, body, message.id);
    }
    Some(reports.last()?.last()?.id)
}
