//! The parts of a mail around a log: its header, its prose and its signature.

use whyfail_protocol::{LineId, LineSpan};

use super::survey::{before, content, head, is_blank, onward, opening, shown, tail};
use super::wording::{is_among, is_output, is_output_line, is_personal, mentions_failure, weight};
use crate::log::Log;

const FIELDS: &str = "from to cc subject date sent message-id mime-version received return-path";
const GREETINGS: &str = "hi hello hey dear all folks";
const FAREWELLS: &str = "thanks thank cheers regards best kind sincerely";
const LONGEST_SIGNATURE: usize = 12;

pub(super) fn strip(log: &mut Log) -> bool {
    let edges = |log: &Log| content(log, head(log)).count() + content(log, tail(log)).count();
    let unmarked = edges(log);
    header(log);
    if let Some(start) = signature(log) {
        log.mark_surrounding(onward(log, start));
    }
    // Programs say "we" too, so prose is looked for only where there are other signs of a mail.
    let first = content(log, log.all()).next();
    let is_letter = log.subject.is_some()
        || [LineId(0), log.all().last()].into_iter().any(|id| log.is_surrounding(id))
        || first.is_some_and(|id| is_phrase(&shown(log, id), GREETINGS))
        || content(log, tail(log)).next_back().is_some_and(|id| asks_for_help(log, id));
    if is_letter {
        prose(log);
    }
    edges(log) < unmarked
}

/// Marks the header of the mail, or of a mail that it forwards, and takes its subject.
fn header(log: &mut Log) {
    let field = |id| {
        let (name, value) = opening(log.unrendered(id)).split_once(':')?;
        name.bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
            .then_some((name, value))
    };
    let is_known = |id| field(id).is_some_and(|(name, _)| is_among(name, FIELDS));
    let Some(known) = content(log, head(log)).find(|&id| is_known(id)) else { return };
    let is_folded =
        |id| log.unrendered(id).starts_with([' ', '\t']) && !is_blank(log.unrendered(id));
    let is_header = |id: &LineId| field(*id).is_some() || is_folded(*id);
    let start = before(known).iter().rev().take_while(is_header).last().unwrap_or(known);
    let end = onward(log, known).iter().find(|id| !is_header(id)).unwrap_or(log.all().end);
    let span = LineSpan::new(start, end);
    let value = |wanted| span.iter().filter_map(field).find(|(name, _)| is_among(name, wanted));
    let subject = value("subject").map(|(_, subject)| subject.trim().to_owned());
    let is_mail = subject.is_some() || (value("from").is_some() && value("to").is_some());
    // The fence comes off first.
    if content(log, before(start)).any(|id| log.unrendered(id).starts_with("```")) {
        return;
    }
    // A mailbox's envelope line, or a mail program's rule, may stand above the fields.
    if is_mail && is_blank(log.unrendered(end)) && weight(log, before(start.minus(2))) == 0 {
        log.subject = log.subject.take().or(subject);
        log.mark_surrounding(before(end));
    }
}

/// Where the signature or the list's footer starts.
fn signature(log: &Log) -> Option<LineId> {
    let text = |id| opening(log.unrendered(id));
    let is_footer =
        |id| text(id).contains(" mailing list -- ") || text(id).ends_with(" mailing list");
    let mut last_lines: Vec<_> = content(log, tail(log)).rev().take(LONGEST_SIGNATURE).collect();
    last_lines.reverse();
    last_lines.into_iter().filter(|&id| log.time(id).is_none()).find(|&id| {
        let follows_blank = id.0 > 0 && is_blank(text(id.minus(1)));
        let mut rest = content(log, onward(log, id.plus(1))).map(text);
        match text(id) {
            // CMake prints this too, among lines that start in the same way.
            "-- " | "--" => {
                let is_in_mail = log.subject.is_some() || log.is_surrounding(LineId(0));
                let is_printed = |line: &str| line.starts_with("-- ") || mentions_failure(line);
                (follows_blank || is_in_mail)
                    && rest.clone().next().is_some()
                    && !rest.any(is_printed)
            }
            line if line.starts_with("________") => is_footer(id.plus(1)),
            line if is_phrase(line, FAREWELLS) => {
                follows_blank
                    && rest.take_while(|line| line.trim_end() != "--").all(|line| !is_output(line))
            }
            _ => is_footer(id) && text(id).contains('@'),
        }
    })
}

/// Whether a line is a short greeting or farewell that starts with one of `words`.
fn is_phrase(text: &str, words: &str) -> bool {
    let first = text.split([' ', ',', '!']).next().unwrap_or_default();
    text.len() <= 30
        && is_among(first, words)
        && (text.trim_end().ends_with(',') || text.trim_end().len() <= first.len() + 1)
}

fn asks_for_help(log: &Log, id: LineId) -> bool {
    let plea = pattern!(concat!(
        r"^Any (?:idea|help|hint|suggestion|thought)",
        r"|(?i:(?:can|does) any(?:one|body) .*\?|thanks in advance)",
    ));
    log.time(id).is_none() && plea.is_match(opening(log.unrendered(id)))
}

/// Marks the paragraphs at either end that a person wrote.
fn prose(log: &mut Log) {
    let is_break = |id: &LineId| log.is_surrounding(*id) || is_blank(log.unrendered(*id));
    let text = |id| log.unrendered(id);
    // What follows a colon is the log, even if no blank line parts them.
    let follows_colon = |id: LineId| id.0 > 0 && text(id.minus(1)).trim_end().ends_with(':');
    let is_prose = |paragraph: LineSpan| {
        paragraph.iter().all(|id| !is_output_line(log, id) && !text(id).starts_with('>'))
            && !paragraph.iter().skip(1).any(|id| follows_colon(id) && !is_personal(text(id)))
            && paragraph.iter().any(|id| is_personal(text(id)))
    };
    let mut start = LineId(0);
    while let Some(first) = content(log, LineSpan::new(start, head(log).end)).next() {
        let end = LineSpan::new(first.plus(1), head(log).end)
            .iter()
            .find(|id| is_break(id) || follows_colon(*id));
        let Some(end) = end.filter(|&end| is_prose(LineSpan::new(first, end))) else { break };
        start = end;
    }
    let mut end = log.all().end;
    while let Some(last) = content(log, LineSpan::new(tail(log).start, end)).next_back() {
        let above = LineSpan::new(tail(log).start, last).iter().rfind(is_break);
        let Some(above) = above.filter(|above| is_prose(LineSpan::inclusive(above.plus(1), last)))
        else {
            break;
        };
        end = above;
    }
    if content(log, LineSpan::new(start, end)).next().is_some() {
        log.mark_surrounding(before(start));
        log.mark_surrounding(onward(log, end));
    }
}
