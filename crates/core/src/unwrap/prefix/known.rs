//! The prefixes that are known on sight: timestamps, and the marks of particular services.

use whyfail_protocol::{LineId, LineSpan};

use super::{Prefix, Prefixes, after_colour};
use crate::log::{Lane, Log, stamp};
use crate::services::SERVICES;
use crate::unwrap::hidden::strip_notes;

/// The most prefixes that one line is searched for.
const DEEPEST: usize = 8;

pub(crate) fn strip(log: &mut Log, slices: &[LineSpan]) {
    let mut services = Services::new(log);
    for &slice in slices {
        // While the slice is in the cache.
        strip_notes(log, slice);
        strip_slice(log, &mut services, slice);
    }
    services.readers.iter_mut().for_each(|reader| reader.finish(log));
}

struct Services {
    readers: Vec<Box<dyn Prefixes>>,
    /// For each first byte of a text, the readers to try.
    by_byte: [Vec<usize>; 256],
}

impl Services {
    fn new(log: &Log) -> Self {
        let readers: Vec<_> = SERVICES.iter().filter_map(|it| (it.prefixes)(log)).collect();
        let to_try =
            |byte| (0..readers.len()).filter(|&at| readers[at].may_start_with(byte)).collect();
        Self { by_byte: std::array::from_fn(|byte| to_try(byte as u8)), readers }
    }

    /// A test of the first byte, which is all that most lines need.
    #[inline(always)]
    fn may_have_prefix(&self, text: &str) -> bool {
        text.bytes().next().is_some_and(|first| {
            matches!(first, b'0'..=b'9' | b'[' | 0xef)
                || !self.by_byte[usize::from(first)].is_empty()
        })
    }

    fn prefix<'a>(&mut self, log: &Log, id: LineId, text: &'a str) -> Option<Prefix<'a>> {
        let to_try = &self.by_byte[usize::from(*text.as_bytes().first()?)];
        to_try.iter().find_map(|&at| self.readers[at].read(log, id, text))
    }
}

#[inline(never)]
fn strip_slice(log: &mut Log, services: &mut Services, slice: LineSpan) {
    // Neighbours mostly share their lane, which saves looking it up.
    let mut recent: [(Lane, String, Lane); DEEPEST] = Default::default();
    for id in slice.iter() {
        if log.is_surrounding(id) {
            continue;
        }
        for (outer, name, lane) in &mut recent {
            let text = log.unrendered(id);
            if !services.may_have_prefix(text) && !log.has_controls(id) {
                break;
            }
            let Some((at, prefix)) = find(log, services, id, text) else { break };
            let (len, stamp) = (at + prefix.len, prefix.stamp.map(|stamp| at + stamp));
            // What stood before the prefix stays, unless it only coloured the prefix.
            let keeps_start =
                at > 0 && (text[..at].contains('\r') || !text[at..len].contains('\x1b'));
            let rewritten = keeps_start.then(|| [&text[..at], &text[len..]].concat());
            let is_innermost = prefix.is_innermost;
            if let Some(found) = prefix.lane {
                if *outer != log.lane(id) || *name != found {
                    (*outer, *name) = (log.lane(id), found.into_owned());
                    *lane = log.lane_within(*outer, name);
                }
                log.set_lane(id, *lane);
            }
            log.strip(id, len, stamp);
            if let Some(text) = rewritten {
                log.rewrite(id, &text);
            }
            if is_innermost {
                break;
            }
        }
    }
}

/// A line's first prefix, and where it starts. That is after the colour of a line that is coloured
/// as a whole, and in the last frame of one that was redrawn.
fn find<'a>(
    log: &Log,
    services: &mut Services,
    id: LineId,
    text: &'a str,
) -> Option<(usize, Prefix<'a>)> {
    let mut prefix = |text| services.prefix(log, id, text).or_else(|| timestamp(text));
    if let Some(prefix) = prefix(text) {
        return Some((0, prefix));
    }
    if !log.has_controls(id) {
        return None;
    }
    let frame = &text[memchr::memrchr(b'\r', text.as_bytes()).map_or(0, |at| at + 1)..];
    let inside = after_colour(after_colour(frame));
    let at = Some(text.len() - inside.len()).filter(|&at| at > 0)?;
    Some((at, prefix(inside)?))
}

/// The length of the timestamps and services' marks before a line that another tool has indented.
/// They give no lane, since the line must stay with its neighbours.
pub(crate) fn nested_len(text: &str) -> usize {
    let mut len = 0;
    while let Some(more) = timestamp(&text[len..])
        .map(|stamp| stamp.len)
        .or_else(|| SERVICES.iter().find_map(|service| (service.nested_prefix)(&text[len..])))
    {
        len += more;
    }
    len
}

/// A timestamp, with the space after it.
fn timestamp(text: &str) -> Option<Prefix<'static>> {
    let bytes = text.as_bytes();
    // Files that were joined each keep their byte order mark.
    if bytes.starts_with("\u{feff}".as_bytes()) {
        return Some(Prefix::plain(3));
    }
    let len = stamp::read(bytes)?.len;
    let rest = &bytes[len..];
    let gap = match rest {
        // The end of the timestamp's own colour.
        [0x1b, ..] => rest.len() - after_colour(&text[len..]).strip_prefix(' ')?.len(),
        // The time goes on, and is taken off whole if other lines have it too.
        [b' ', b'A' | b'P', b'M', ..]
        | [b' ', b'U', b'T', b'C', ..]
        | [b' ', b'+' | b'-', b'0' | b'1', ..]
            if stamp::any_len(text).is_some_and(|whole| whole > len) =>
        {
            return None;
        }
        [b' ' | b'\t', ..] => 1,
        // Mail and editors trim the space after the timestamp of an empty line.
        [] if matches!(bytes[len - 1], b'Z' | b']') || len == 8 || text.contains('.') => 0,
        _ => return None,
    };
    Some(Prefix::timed(len + gap, 0))
}
