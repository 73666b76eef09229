//! A log in a Markdown code fence, Jira's `{code}` or a forum's `[code]`, with an issue's prose around it.

use whyfail_protocol::{LineId, LineSpan};

use super::survey::{before, content, head, is_blank, onward, opening, shown};
use super::wording::{is_among, is_output, is_output_line, is_personal, reports_failure, weight};
use crate::log::{Log, stamp};

/// What people write after a fence that holds output.
const OUTPUT_LANGUAGES: &str = " text txt log logs console shell sh bash shell-session output \
    plain plaintext none ansi terminal pytb python-traceback";
/// How many lines of output may stand in the prose, in its tables, links and markup.
const STRAY_OUTPUT: usize = 8;

/// How many of those may tell of a failure, as a title or a quoted message does.
const STRAY_FAILURES: usize = 2;

/// The tags of Jira and of forums.
macro_rules! opening_tag {
    () => {
        r"\[code\]|\{(?:code(?::[^}]*)?|noformat)\}"
    };
}
macro_rules! closing_tag {
    () => {
        r"\[/code\]|\{(?:code|noformat)\}"
    };
}

struct Block {
    /// The lines between the fences.
    span: LineSpan,
    /// Whether it tells of a failure, and is not taken for source code.
    has_failure: bool,
    /// Whether it has an error in the form that programs print, which outweighs its mark and its size.
    has_error: bool,
    lines: usize,
}

/// Gives a line of its own to each fence that was typed against the text inside it.
pub(super) fn set_apart(log: &mut Log) -> bool {
    let opens = pattern!(concat!("^ *(?:`{3,}|", opening_tag!(), ")"));
    let closes = pattern!(concat!("(?:`{3,}|", closing_tag!(), r")\s*$"));
    let ends_anywhere = pattern!(concat!("```|", closing_tag!()));
    let first = content(log, head(log)).find(|&id| opens.is_match(opening(log.unrendered(id))));
    // Further down, it is something that the build printed.
    let Some(first) = first.filter(|&id| weight(log, before(id)) <= STRAY_FAILURES) else {
        return false;
    };
    let (mut is_inside, mut cuts) = (false, Vec::new());
    let has_mark = |text| opens.is_match(opening(text)) || closes.is_match(text);
    let marked: Vec<_> =
        content(log, onward(log, first)).filter(|&id| has_mark(log.unrendered(id))).collect();
    for (index, &id) in marked.iter().enumerate() {
        let text = log.unrendered(id);
        let is_closed_below =
            (marked.len() - index) % 2 == 0 && fence(log, marked[index + 1]).is_some();
        let cut = match (opens.matched(opening(text)), is_inside) {
            // A fence that closes on its own line marks a few words.
            (Some(mark), false) if ends_anywhere.is_match(&text[mark.len()..]) => continue,
            (Some(mark), false) => Some(mark.len()).filter(|&at| !is_language(&text[at..])),
            // A message may end in a fence's signs.
            (None, true) if is_closed_below => continue,
            (_, true) if let Some(mark) = closes.matched(text) => {
                Some(text.len() - mark.len()).filter(|&at| !is_blank(&text[..at]))
            }
            _ => continue,
        };
        is_inside = !is_inside;
        cuts.extend(cut.map(|at| (id, at)));
    }
    let mut changed = false;
    for (id, at) in cuts {
        let rest = log.unrendered(id)[at..].to_owned();
        if log.insert_after(id, &rest) {
            log.truncate(id, at);
            changed = true;
        }
    }
    log.settle();
    changed
}

/// Whether `text` is what Markdown lets follow a fence: nothing, or a name and its attributes.
fn is_language(text: &str) -> bool {
    pattern!(r"^ *[\w+#.-]*(?:[:,][\w./,-]+| script| +\w+=.*| *\{.*\})?\s*$").is_match(text)
}

pub(super) fn strip(log: &mut Log) -> bool {
    if !content(log, head(log)).any(|id| fence(log, id).is_some()) {
        return false;
    }
    let blocks = blocks(log);
    // The others show how to reproduce it, or what a good run printed.
    let rank = |block: &&Block| (block.has_failure, block.lines);
    let Some(best) = blocks.iter().max_by_key(rank) else { return false };
    let has_failure = blocks.iter().any(|block| block.has_failure || block.has_error);
    let inside: usize = blocks.iter().map(|block| block.lines).sum();
    let is_kept = |block: &&Block| {
        block.span == best.span || block.has_error || (block.has_failure && block.lines > 2)
    };
    let prose = between(log, blocks.iter());
    // A log may print some Markdown, and an issue may fence its command but not its log.
    let lines_outside = || prose.iter().flat_map(|&span| content(log, span));
    let outside = lines_outside().filter(|&id| fence(log, id).is_none() && is_output_line(log, id));
    let failures_outside = lines_outside().filter(|&id| tells_of_failure(log, id));
    let has_prose = lines_outside().any(|id| is_written(log.unrendered(id)));
    let (stray_output, stray_failures) = match has_prose {
        true => (inside.max(STRAY_OUTPUT), if has_failure { STRAY_FAILURES } else { 0 }),
        false => (0, 0),
    };
    if best.lines == 0
        || outside.take(stray_output + 1).count() > stray_output
        || failures_outside.count() > stray_failures
        || lines_outside().any(|id| is_surely_printed(log, id))
        // The fence may show a good run, for comparison.
        || (!has_failure && lines_outside().any(|id| may_be_a_fault(log.unrendered(id))))
    {
        return false;
    }
    // Whatever else it is, a failure below the last fence may be the one that matters.
    let last = blocks.last().map_or(log.all().end, |block| block.span.end);
    let goes_on = content(log, onward(log, last)).any(|id| tells_of_failure(log, id));
    let mut hidden = between(log, blocks.iter().filter(is_kept));
    if let Some(end) = hidden.last_mut().filter(|_| goes_on) {
        end.end = last.plus(1);
        let is_remark = |id: &LineId| is_personal(log.unrendered(*id)) && !is_output_line(log, *id);
        hidden.extend(content(log, onward(log, last)).filter(is_remark).map(LineSpan::single));
    }
    hidden.into_iter().for_each(|span| log.mark_surrounding(span));
    true
}

fn tells_of_failure(log: &Log, id: LineId) -> bool {
    reports_failure(log.unrendered(id)) && is_output_line(log, id)
}

/// Whether a line has any word of trouble, and is no sentence, heading or item of a list.
fn may_be_a_fault(text: &str) -> bool {
    let complains = pattern!(r"(?i)\b(?:can ?not|could not|unable to|invalid|missing)\b");
    let text = opening(text);
    let is_typed = pattern!(r"^\s*(?:[-*]|\d+\.) |#\d|:\s*$").is_match(text)
        || is_written(text)
        || (!is_output(text) && text.split(' ').count() > 4);
    (reports_failure(text) || complains.is_match(text)) && !is_typed
}

/// Whether a person wrote the line, or an issue's template.
fn is_written(text: &str) -> bool {
    let markup = pattern!(r"^(?:#{1,4} \w|\*\*\w|<details|<!--|- \[[ x]\] )|\]\(http");
    let sentence = pattern!(r"^[A-Z][a-z']* (?:\S+ ){2,}\S*[a-z`][.:]$");
    let text = opening(text).trim_end();
    is_personal(text) || markup.is_match(text) || sentence.is_match(text)
}

/// Whether the line has a mark that only a running build leaves.
fn is_surely_printed(log: &Log, id: LineId) -> bool {
    let text = log.unrendered(id);
    log.is_stamped(id)
        || stamp::read(text.as_bytes()).is_some()
        || text.contains('\x1b')
        || text.starts_with("##[")
        || pattern!(r"^\++ [a-z./]").is_match(text)
}

/// The stretches around and between `blocks`.
fn between<'a>(log: &Log, blocks: impl Iterator<Item = &'a Block>) -> Vec<LineSpan> {
    let mut start = LineId(0);
    let mut spans: Vec<_> = blocks
        .map(|block| LineSpan::new(std::mem::replace(&mut start, block.span.end), block.span.start))
        .collect();
    spans.push(onward(log, start));
    spans
}

fn blocks(log: &Log) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = content(log, log.all());
    while let Some((open, Fence { symbol, len, language })) =
        lines.find_map(|id| Some((id, fence(log, id)?)))
    {
        let closes = |&id: &LineId| {
            fence(log, id).is_some_and(|close| {
                close.symbol == symbol && close.len >= len && close.language.is_empty()
            })
        };
        let close = lines.find(closes);
        // A copy may end in the fence whose start it missed.
        if close.is_none() && (symbol == '~' || weight(log, before(open)) > 2 * blocks.len()) {
            break;
        }
        let span = LineSpan::new(open.plus(1), close.unwrap_or(log.all().end));
        let lines = content(log, span).count();
        let texts = || content(log, span).rev().take(2000).map(|id| log.unrendered(id));
        // People mark a log as source code too, and CircleCI prints a script above its output.
        let is_log = is_among(&language, OUTPUT_LANGUAGES);
        let may_be_source = !is_log || log.unrendered(span.start).starts_with("#!");
        let is_failure = |text| reports_failure(text) && !(may_be_source && is_source(text));
        let has_failure = (is_log || lines > 10) && texts().any(is_failure);
        blocks.push(Block { span, has_failure, has_error: texts().any(is_error), lines });
    }
    blocks
}

/// Whether a line is a statement that raises, catches or logs an error.
fn is_source(text: &str) -> bool {
    pattern!(r"^\s*(?:(?:raise|throw|except|if|return) |#|//)|\becho |\bcatch ?\(|\.error\(|;$")
        .is_match(opening(text))
}

fn is_error(text: &str) -> bool {
    let error = pattern!(concat!(
        // An exception.
        r"^(?:Uncaught )?[\w.:]*(?:Error|Exception): \S+ \S|^Traceback \(most|^Exception in thread ",
        // A label, after a program's name or a place.
        r"|^(?:\S+: )?(?i:(?:fatal )?error|fatal|panic)(?:\[\w+\]| \w+\d)?: \S+ [^=|\s]",
        r"|^(?:\[ERROR\]|npm ERR!|npm error|(?:--- )?FAIL(?:ED)?:?) ",
    ));
    error.is_match(opening(text))
}

struct Fence {
    /// What it is made of, or the initial of its name.
    symbol: char,
    len: usize,
    language: String,
}

fn fence(log: &Log, id: LineId) -> Option<Fence> {
    let line = shown(log, id);
    let text = line.trim_start_matches(' ');
    // Jira's editor calls all code Java.
    if pattern!(concat!("^(?:", opening_tag!(), "|", closing_tag!(), r")\s*$")).is_match(text) {
        let symbol = text.chars().find(char::is_ascii_alphabetic)?;
        return Some(Fence { symbol, len: 1, language: String::new() });
    }
    let symbol = text.chars().next().filter(|symbol| matches!(symbol, '`' | '~'))?;
    let language = text.trim_start_matches(symbol);
    let len = text.len() - language.len();
    let is_fence = match symbol {
        '`' => len >= 3 && !language.contains('`'),
        // Tildes also underline errors, and start Buildkite's groups.
        _ => matches!(len, 3 | 4) && text.len() == line.len() && !language.starts_with([' ', '^']),
    };
    is_fence.then(|| Fence { symbol, len, language: language.trim().to_owned() })
}
