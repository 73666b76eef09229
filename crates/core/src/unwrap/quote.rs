//! A log that is quoted in a reply, at any depth.
//!
//! Gradle, npm and Jenkins start lines with `>` too. So a quote must be most of the text, or follow
//! a line that says who wrote it.

use whyfail_protocol::{LineId, LineSpan};

use super::survey::{content, head, is_blank, most_lines, opening, shown, tail};
use super::wording::{is_output, is_output_line, reports_failure};
use crate::log::Log;
use crate::services::SERVICES;

/// Each reply that adds words of its own takes a walk over the lines. One round of passes visits
/// about this many.
const MOST_VISITS: u32 = 20_000;
/// How many lines are judged by their looks, on each side.
const MOST_JUDGED: usize = 1000;

/// How the line before a quote ends, in the commonest mail programs' languages.
const ATTRIBUTIONS: [&str; 7] =
    ["wrote:", "writes:", "said:", "écrit :", "escribió:", "写道：", "scritto:"];
/// How tools go on after a `> ` of their own.
const TOOL_LINES: [&str; 5] = ["Task :", "Configure project", "Transform ", ":", "nx run "];
const PATCH_LINES: [&str; 3] = ["Signed-off-by: ", "diff --git ", "@@ -"];

pub(super) fn strip(log: &mut Log) -> bool {
    let replies = (MOST_VISITS / log.all().len().max(1)).clamp(2, 100);
    (0..replies).take_while(|_| strip_reply(log)).count() > 0
}

/// Takes off the outermost reply.
fn strip_reply(log: &mut Log) -> bool {
    let is_attributed =
        content(log, head(log)).chain(content(log, tail(log))).any(|id| introduces_quote(log, id));
    let is_mail = log.subject.is_some();
    if !is_attributed
        && !most_lines(log, if is_mail { 5 } else { 30 }, |text| text.starts_with('>'))
    {
        return false;
    }
    let tally = Tally::of(log);
    let is_excerpt = is_mail && tally.is_the_only_failure();
    if !is_attributed && !is_excerpt && !tally.is_plainly_quote() {
        return false;
    }
    let Tally { quoted_output, other_output, depth, .. } = tally;
    let shows_failure = tally.has_other_failure || (tally.announces_failure && other_output > 0);
    let answers_patch = tally.is_applied || (tally.has_patch && shows_failure);
    // The quote may be the question, and the log the answer.
    let answers_success =
        tally.has_other_failure && !tally.has_introduced_failure && other_output > 1;
    let is_more_quoted = quoted_output >= other_output && !answers_success;
    let is_log_quoted = !answers_patch && (!is_attributed || is_more_quoted);
    let mut is_introduced = false;
    for id in log.all().iter() {
        let text = log.unrendered(id);
        let (is_quoted, len) = (text.starts_with('>'), marks(text).take(depth).sum());
        is_introduced =
            introduces_quote(log, id) || (is_introduced && (is_quoted || is_blank(text)));
        if is_log_quoted && is_quoted && !log.is_surrounding(id) {
            log.strip(id, len, None);
        } else if is_introduced
            || (answers_patch && is_quoted)
            || (is_log_quoted && (is_attributed || !is_output_line(log, id)))
        {
            log.mark_surrounding(LineSpan::single(id));
        }
    }
    true
}

#[derive(Default)]
struct Tally {
    quoted: usize,
    quoted_output: usize,
    other: usize,
    other_output: usize,
    /// Lines whose `>` is a tool's own.
    tool_lines: usize,
    /// Whether a line heads a hunk of plain `diff`, which marks added lines so.
    has_hunk: bool,
    /// Whether the quote holds a patch or its description.
    has_patch: bool,
    /// Whether the reply says that what it quotes is a patch, which was applied.
    is_applied: bool,
    has_quoted_failure: bool,
    /// Whether that is output, under a line which says who wrote it, and so behind no mark of a tool's.
    has_introduced_failure: bool,
    has_other_failure: bool,
    /// Whether the reply's own prose says that a failure follows.
    announces_failure: bool,
    /// The depth that all quoted text has.
    depth: usize,
}

impl Tally {
    fn of(log: &Log) -> Self {
        let mut tally = Self { depth: usize::MAX, ..Self::default() };
        let applied: Vec<_> = SERVICES.iter().filter_map(|service| service.applied_patch).collect();
        let (mut is_introduced, mut is_in_patch) = (false, false);
        for id in content(log, log.all()) {
            let text = log.unrendered(id);
            // A reply may offer a fix, which is no output.
            is_in_patch &= !log.unrendered(id.minus(1)).is_empty();
            is_in_patch = text.starts_with("diff --git ")
                || (is_in_patch && pattern!(r"^(?:[-+@ \t]|index )").is_match(text));
            if is_in_patch && tally.has_quoted_failure {
                continue;
            }
            if !text.starts_with('>') {
                let introduces = introduces_quote(log, id);
                let is_counted =
                    tally.other_output >= MOST_JUDGED || (is_output_line(log, id) && !introduces);
                is_introduced = introduces || (is_introduced && !is_counted);
                tally.has_other_failure |= is_counted && reports_failure(text);
                tally.announces_failure |= pattern!(r"\bfail(?:s|ed|ing)\b.*:$").is_match(text);
                tally.is_applied |= applied.iter().any(|says_so| says_so(text));
                tally.has_hunk |= heads_plain_hunk(text);
                tally.other += 1;
                tally.other_output += usize::from(is_counted);
                continue;
            }
            let outer = marks(text).take(tally.depth);
            let (depth, len) = outer.fold((0, 0), |(depth, len), mark| (depth + 1, len + mark));
            let words = &text[len..];
            if !is_blank(words) {
                // What is quoted deeper still is judged when its turn comes.
                let is_judged = tally.quoted < MOST_JUDGED && !words.starts_with('>');
                let is_tool = TOOL_LINES.iter().any(|start| words.starts_with(start))
                    || [id, id.minus(1)].into_iter().any(|id| names_a_script(log, id));
                tally.has_patch |= PATCH_LINES.iter().any(|start| words.starts_with(start));
                tally.has_quoted_failure |= is_judged && reports_failure(words);
                tally.has_introduced_failure |=
                    is_introduced && (tally.quoted >= MOST_JUDGED || is_printed_failure(words));
                tally.depth = depth;
                tally.quoted += 1;
                tally.quoted_output += usize::from(!is_judged || is_output(words));
                tally.tool_lines += usize::from(depth == 1 && is_tool);
            }
        }
        tally
    }

    /// Whether a report sets off its excerpt with quote marks, as Debian's do.
    fn is_the_only_failure(&self) -> bool {
        self.has_quoted_failure
            && !self.has_other_failure
            && self.tool_lines == 0
            && self.quoted > self.other_output.min(3)
    }

    /// Whether the lines are a quote although nothing introduces them.
    fn is_plainly_quote(&self) -> bool {
        let is_tools_own = self.has_hunk
            // A program such as R echoes its commands so.
            || (self.has_other_failure && !self.has_quoted_failure)
            || self.tool_lines * 2 > self.quoted
            || (self.tool_lines > 0 && self.other_output > 0);
        !is_tools_own
            && (self.other == 0 || (self.quoted > 3 && self.quoted >= self.other_output * 5))
    }
}

/// npm names a package's script so, echoes its text on the next line, and leaves the third empty.
fn names_a_script(log: &Log, id: LineId) -> bool {
    let name = pattern!(r"^> (?:@[\w.-]+/)?[\w.-]+@\d\S* [\w:-]+(?: /\S*)?$");
    is_blank(log.unrendered(id.plus(2))) && name.is_match(log.unrendered(id))
}

/// A robot's notice only speaks of a failure, or gives it as the build's state.
fn is_printed_failure(text: &str) -> bool {
    let state = pattern!(r"(?i)^\W*(?:build )?(?:state|status|result) *: ");
    reports_failure(text) && is_output(text) && !state.is_match(text)
}

/// Whether a line is like `4,6c4`, under which `diff` marks the new lines as a quote is marked.
pub(crate) fn heads_plain_hunk(text: &str) -> bool {
    pattern!(r"^\d+(?:,\d+)?[acd]\d+(?:,\d+)?$").is_match(text)
}

/// The length of each quote mark that `text` starts with, and of the space after it.
fn marks(text: &str) -> impl Iterator<Item = usize> {
    let mut rest = text.as_bytes();
    std::iter::from_fn(move || {
        let len = match rest {
            [b'>', b' ', ..] => 2,
            [b'>', 0xc2, 0xa0, ..] => 3,
            [b'>', ..] => 1,
            _ => return None,
        };
        rest = &rest[len..];
        Some(len)
    })
}

/// Whether a line says who wrote the quote below it.
fn introduces_quote(log: &Log, id: LineId) -> bool {
    let line = shown(log, id);
    let text = opening(&line).trim_end();
    let is_attribution = ATTRIBUTIONS.iter().any(|end| text.ends_with(end))
        || (text.ends_with(':') && text.contains(" schrieb "));
    let below = LineSpan::new(id.plus(1), id.plus(5));
    is_attribution
        && !text.starts_with('>')
        && content(log, below).next().is_some_and(|id| log.unrendered(id).starts_with('>'))
}
