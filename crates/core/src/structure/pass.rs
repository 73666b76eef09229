//! The pass over the log that makes its outline.

use std::sync::mpsc::sync_channel;

use whyfail_protocol::{LineId, LineSpan};

use super::cursor::{Allowance, Cursor};
use super::facts::Facts;
use super::repeats::Repeats;
use super::scan::{Scanned, Scanner, ToolId};
use super::{Known, Outline};
use crate::catalogue::{Catalogue, Matcher, RuleId};
use crate::log::Log;
use crate::threads;

/// How many slices the scan may be ahead of the recognisers.
const LEAD: usize = 64;

pub(crate) fn outline(log: &Log, catalogue: &Catalogue) -> Outline {
    outline_knowing(log, catalogue, Known::Tools)
}

pub(crate) fn outline_knowing(log: &Log, catalogue: &Catalogue, known: Known) -> Outline {
    let (scanner, mut repeats) = (Scanner::new(log, catalogue, known), Repeats::default());
    let mut parser = Parser::new(log, catalogue);
    let mut scans = Log::slices(log.all()).map(|slice| scanner.scan(slice, &mut repeats));
    if !threads::is_worth_one(log.bytes()) || scan_ahead(&mut scans, &mut parser).is_err() {
        scans.for_each(|scanned| parser.read(scanned));
    }
    let mut outline = parser.facts.finish();
    (outline.matches, outline.recognised) = (parser.matches, parser.recognised);
    outline.folds.extend(repeats.finish(log));
    outline.folds.sort_by_key(|fold| fold.span.start);
    outline
}

/// Scans on a second thread, while this one reads what that has found.
fn scan_ahead(
    scans: &mut (impl Iterator<Item = Scanned> + Send),
    parser: &mut Parser,
) -> std::io::Result<()> {
    std::thread::scope(|scope| {
        let (sender, receiver) = sync_channel(LEAD);
        let scan = move || scans.try_for_each(|scanned| sender.send(scanned));
        std::thread::Builder::new().spawn_scoped(scope, scan)?;
        receiver.into_iter().for_each(|scanned| parser.read(scanned));
        Ok(())
    })
}

/// Tries the rules, and calls the recognisers, on the lines that triggered them.
struct Parser<'a> {
    log: &'a Log,
    facts: Facts<'a>,
    matcher: Matcher<'a>,
    matches: Vec<(LineId, RuleId)>,
    recognised: Vec<LineSpan>,
    allowance: Allowance,
    /// For each lane, the first line that no tool has claimed.
    unclaimed: Vec<LineId>,
}

impl<'a> Parser<'a> {
    fn new(log: &'a Log, catalogue: &'a Catalogue) -> Self {
        let unclaimed = vec![LineId::default(); log.lane_names().len().max(1)];
        Self {
            log,
            facts: Facts::new(log),
            matcher: Matcher::new(catalogue, log),
            matches: Vec::new(),
            recognised: Vec::new(),
            allowance: Allowance::new(),
            unclaimed,
        }
    }

    #[inline(never)]
    fn read(&mut self, scanned: Scanned) {
        let mut buffer = String::new();
        for rules in scanned.rules.chunk_by(|a, b| a.0 == b.0) {
            let text = self.log.text(rules[0].0, &mut buffer);
            let first = rules.iter().find(|&&(line, rule)| self.matcher.matches(rule, text, line));
            self.matches.extend(first);
        }
        for hits in scanned.hits.chunk_by(|a, b| a.0 == b.0) {
            let line = hits[0].0;
            let unclaimed = &mut self.unclaimed[usize::from(self.log.lane(line).0)];
            // A service's markers count even in the midst of what a tool has claimed.
            let is_claimed = line < *unclaimed;
            let tools =
                hits.iter().map(|hit| hit.1).filter(|tool| !is_claimed || tool.is_service());
            let mut tools = tools.map(ToolId::tool).peekable();
            if tools.peek().is_none() {
                continue;
            }
            self.allowance.grant_up_to(line);
            let cursor = Cursor::new(self.log, line, &self.allowance);
            self.facts.move_to(line);
            if let Some(last) = tools.find_map(|tool| (tool.parse)(&cursor, &mut self.facts)) {
                *unclaimed = last.plus(1).max(*unclaimed);
                match self.recognised.last_mut().filter(|span| span.end >= line) {
                    Some(span) => span.end = last.plus(1).max(span.end),
                    None => self.recognised.push(LineSpan::inclusive(line, last)),
                }
            }
        }
    }
}
