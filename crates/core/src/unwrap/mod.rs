//! Text to [`Log`]: takes off what was wrapped around the log and its lines.
//!
//! Each pass undoes one wrapper, if it finds it, and says whether it changed anything. They are
//! repeated until none does, so wrappers may nest in any order.

mod ansible;
mod bars;
mod colour;
mod entities;
mod export;
mod fence;
mod hidden;
mod indent;
mod jobs;
mod json;
mod letter;
mod mime;
mod order;
mod output;
mod page;
mod powershell;
mod prefix;
mod quote;
mod record;
mod spacing;
mod streams;
mod string;
mod survey;
#[cfg(test)]
mod tests;
mod wording;
mod wrap;

pub(crate) use jobs::split as split_jobs;
pub(crate) use output::Quote;
pub(crate) use page::Mails;
pub(crate) use prefix::{Prefix, Prefixes, on_sight};
pub(crate) use quote::heads_plain_hunk;
pub(crate) use survey::most_lines;
use whyfail_protocol::LineId;

use crate::decode::Document;
use crate::log::Log;

/// The passes that look at the text as a whole. Each gives up after a glance at a plain log.
const WHOLE_TEXT: &[fn(&mut Log) -> bool] = &[
    spacing::restore_spaces,
    spacing::strip_line_ends,
    export::strip_last_times,
    spacing::strip_blanks,
    spacing::strip_lone_times,
    spacing::strip_numbers,
    json::unescape,
    export::unescape,
    string::unescape,
    entities::unescape,
    mime::decode,
    powershell::strip,
    page::strip,
    fence::set_apart,
    letter::strip,
    fence::strip,
    wrap::rejoin,
    output::strip,
    quote::strip,
    bars::strip,
    indent::strip,
    colour::restore,
];

const MOST_ROUNDS: usize = 24;
const DEEPEST_RESULT: usize = 3;

pub(crate) fn unwrap(document: Document) -> Log {
    let mut log = Log::from_chunks(document.name, document.chunks, &document.numbers);
    if let Some(original) = document.original {
        log.keep_original(original);
    }
    log.mark_surrounding(survey::before(LineId(document.header_lines)));
    log.subject = document.subject;
    log.notices = document.notices;
    // Looking for prefixes visits every line, so it is done only when nothing else is left to do.
    // After that, only a slice that lost one prefix can have come to show another.
    let mut unread: Vec<_> = Log::slices(log.all()).collect();
    let mut fruitless = prefix::Fruitless::default();
    for _ in 0..MOST_ROUNDS {
        if WHOLE_TEXT.iter().filter(|pass| pass(&mut log)).count() > 0 {
            unread = Log::slices(log.all()).collect();
        } else if !unread.is_empty() {
            let before = log.all();
            prefix::strip_known(&mut log, &unread);
            // A service's reader may have joined lines.
            if log.all() != before {
                unread = Log::slices(log.all()).collect();
            }
            // Read as words, one stream's tag would come off without the other's, and a verbatim
            // prefix only where a space happens to follow it.
            if streams::strip(&mut log) {
                unread = Log::slices(log.all()).collect();
            } else if !prefix::strip_verbatim(&mut log, &unread) {
                prefix::strip_shared(&mut log, &mut unread, &mut fruitless);
            }
        } else {
            break;
        }
    }
    order::restore(&mut log);
    // One Ansible run may be the output of another.
    for _ in 0..DEEPEST_RESULT {
        if !ansible::unescape(&mut log) {
            break;
        }
    }
    hidden::split_rows(&mut log);
    log
}
