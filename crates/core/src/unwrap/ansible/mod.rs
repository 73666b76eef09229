//! A tool's output inside an Ansible result, where it is one escaped string.
//!
//! Every result is laid out as Ansible's YAML callback prints a block, so that one recogniser
//! reads them all:
//!
//! ```text
//! fatal: [host]: FAILED! =>
//!   rc: 2
//!   stderr: |-
//!     make: *** [all] Error 1
//! ```

mod json;
mod yaml;

use whyfail_protocol::{LineId, LineSpan};

use super::prefix::nested_len;
use crate::log::Log;

const FAILED: [&str; 2] = ["fatal: [", "failed: ["];
const PASSED: [&str; 2] = ["ok: [", "changed: ["];

pub(super) fn unescape(log: &mut Log) -> bool {
    let (mut next, mut changed) = (LineId(0), false);
    for slice in log.slices_where(Log::slices(log.all()), |slice| may_hold_result(log, slice)) {
        changed |= unescape_slice(log, slice, &mut next);
    }
    if changed {
        log.settle();
    }
    changed
}

#[inline(never)]
fn may_hold_result(log: &Log, slice: LineSpan) -> bool {
    slice.iter().any(|id| may_be_result(log.unrendered(id)))
}

/// `next` is the first line that no result has taken, and may lie in a later slice.
#[inline(never)]
fn unescape_slice(log: &mut Log, slice: LineSpan, next: &mut LineId) -> bool {
    let mut changed = false;
    for id in slice.iter() {
        if id < *next || !may_be_result(log.unrendered(id)) || log.is_surrounding(id) {
            continue;
        }
        let line = log.string(id);
        if let Some((head, result)) = split_head(&line) {
            let mut layout = Layout { log, changed: false, has_room: true };
            *next = match result.trim_start().starts_with('{') {
                true => json::lay_out(&mut layout, id, head, result),
                false => yaml::lay_out(&mut layout, id, indent(head)),
            };
            changed |= layout.changed;
        }
    }
    changed
}

/// A test that is quick enough for every line. It looks past indentation and one colour code.
fn may_be_result(line: &str) -> bool {
    let mut line = line.as_bytes().trim_ascii_start();
    if let [0x1b, b'[', code @ ..] = line {
        line = &code[code.iter().take(8).position(|&byte| byte == b'm').map_or(0, |end| end + 1)..];
    }
    matches!(line, [b'f', b'a', ..] | [b'o', b'k', ..] | [b'c', b'h', b'a', ..])
        && FAILED.iter().chain(&PASSED).any(|start| line.starts_with(start.as_bytes()))
}

/// The line up to its result, and the result.
fn split_head(line: &str) -> Option<(&str, &str)> {
    // A loop's item is printed before the result, and may hold the arrow too.
    let arrow = line.find(" => {").or_else(|| line.find(" =>"))?;
    line.split_at_checked((arrow + " => ".len()).min(line.len()))
}

fn indent(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b' ').count()
}

/// Writes a result's lines in place of the escaped ones.
struct Layout<'a> {
    log: &'a mut Log,
    changed: bool,
    has_room: bool,
}

impl Layout<'_> {
    /// Adds a line with the number of `source`.
    fn line(&mut self, source: LineId, indent: usize, pieces: &[&str]) {
        let text = " ".repeat(indent) + &pieces.concat();
        self.has_room = self.has_room && self.log.insert_after(source, &text);
        self.changed |= self.has_room;
    }

    /// Adds a tool's output, one line at a time.
    fn output(&mut self, source: LineId, indent: usize, text: &str) {
        // A redrawn line must come out indented too.
        let redraw = format!("\r{}", " ".repeat(indent));
        for line in text.split('\n').map(|line| line.trim_end_matches('\r')) {
            if self.has_room {
                self.line(source, indent, &[&line[nested_len(line)..].replace('\r', &redraw)]);
            }
        }
    }

    /// Drops the escaped lines, unless there was no room for all that they hold.
    fn replace(&mut self, span: LineSpan) {
        if self.has_room {
            span.iter().for_each(|id| self.log.remove(id));
            self.changed = true;
        }
    }
}

/// Reads a double-quoted string of JSON or YAML into `out`, from after its opening quote. Gives
/// what follows the closing quote, or nothing if the text ends first.
fn read_quoted<'a>(mut text: &'a str, out: &mut String) -> Option<&'a str> {
    while let Some(at) = memchr::memchr2(b'"', b'\\', text.as_bytes()) {
        out.push_str(&text[..at]);
        if text.as_bytes()[at] == b'"' {
            return Some(&text[at + 1..]);
        }
        let mut chars = text[at + 1..].chars();
        let escaped = chars.next()?;
        text = chars.as_str();
        let mut code = |digits: usize| {
            let (hex, rest) = text.split_at_checked(digits)?;
            let code = u32::from_str_radix(hex, 16).ok()?;
            text = rest;
            // JSON writes a character beyond 16 bits as two halves.
            let low = text.strip_prefix("\\u").and_then(|rest| rest.get(..4));
            match low.and_then(|low| u16::from_str_radix(low, 16).ok()) {
                Some(low) if (0xd800..0xdc00).contains(&code) => {
                    text = &text[6..];
                    char::decode_utf16([code as u16, low]).next()?.ok()
                }
                _ => char::from_u32(code),
            }
        };
        out.push(match escaped {
            'n' => '\n',
            't' => '\t',
            'r' => '\r',
            'b' => '\x08',
            'e' => '\x1b',
            '_' => ' ',
            '0' | 'a' | 'f' | 'v' => continue,
            'x' => code(2).unwrap_or(char::REPLACEMENT_CHARACTER),
            'u' => code(4).unwrap_or(char::REPLACEMENT_CHARACTER),
            'U' => code(8).unwrap_or(char::REPLACEMENT_CHARACTER),
            other => other,
        });
    }
    out.push_str(text);
    None
}
