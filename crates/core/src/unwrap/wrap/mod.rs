//! Lines that a mail program or `fold` broke at a fixed width.
//!
//! A line can only have been broken where the next word would not have fitted. Many short logs
//! just happen to be narrow, so each way of wrapping is first tried on the text as a whole, and
//! the one that explains it best is undone, if any explains it well.

mod cues;

use std::borrow::Cow;
use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;
use whyfail_protocol::{LineId, LineSpan};

use super::survey::{content, is_blank, sample_of, shown};
use crate::log::Log;
use cues::{Habits, is_certainly_new, lead};

/// Mail is wrapped at 72 to 80 columns, some of which quote marks may have taken.
const WIDTHS: RangeInclusive<usize> = 62..=80;
const USUAL_WIDTHS: [usize; 3] = [72, 76, 80];
/// A web page may have put no-break spaces between words, which does not make them one long word.
const SPACES: [char; 2] = [' ', '\u{a0}'];
/// How many lines the ways of wrapping are tried on.
const TRIAL: u32 = 2000;

// These are in the points of `cues::Odds`.
/// Most places where a wrapped text may have been broken were broken.
const PRIOR: i32 = 2;
/// So each such place speaks against wrapping, unless it earns this much.
const COST: i32 = 2;
/// Lines seldom end at the very last column, or in a space, by chance.
const EXACT_FIT: i32 = 3;
/// The evidence that a text needs. Mail is often wrapped, and needs less.
const ENOUGH: i32 = 8;
const ENOUGH_IN_MAIL: i32 = 4;

pub(super) fn rejoin(log: &mut Log) -> bool {
    // Whatever wrapped the lines may or may not have counted their colour codes.
    let has_codes = || log.all().iter().any(|id| log.has_controls(id));
    let found = detect(log, |log, id| log.unrendered(id).into());
    let Some((wrapping, habits)) = found.or_else(|| has_codes().then(|| detect(log, shown))?)
    else {
        return false;
    };
    let (mut first, mut changed) = (LineId(0), false);
    let mut whole = String::new();
    while first < log.all().end {
        let (end, _) = wrapping.join(log, &habits, first, log.all().end, &mut whole);
        if end > first.plus(1) && log.rewrite(first, &whole) {
            LineSpan::new(first.plus(1), end).iter().for_each(|id| log.remove(id));
            changed = true;
        }
        first = end;
    }
    log.settle();
    changed
}

/// A way to get a line's text.
type Source = for<'a> fn(&'a Log, LineId) -> Cow<'a, str>;

fn detect(log: &Log, text: Source) -> Option<(Wrapping, Habits)> {
    let lines = || sample_of(log, TRIAL as usize).map(|id| text(log, id));
    // A word that is longer than a line may have been left whole.
    let has_break = |line: &str| line.trim_end().trim_start_matches(['>', ' ']).contains(SPACES);
    let width =
        |line: &str| line.chars().rev().take_while(|&c| c != '\r').take(WIDTHS.end() + 1).count();
    let is_too_long = |line: &Cow<str>| width(line) > *WIDTHS.end();
    // A few lines may have escaped the wrapping.
    let escaped = (log.all().len().min(TRIAL) / 100) as usize;
    if lines().filter(is_too_long).filter(|line| has_break(line)).nth(escaped).is_some() {
        return None;
    }
    let breaks_words = lines().filter(is_too_long).nth(escaped).is_none();
    let fitting = || lines().filter(|line| !is_too_long(line));
    let widest = fitting().map(|line| width(&line)).max()?;
    let widest_broken =
        fitting().filter(|line| has_break(line)).map(|line| width(&line)).max().unwrap_or(widest);

    let start = content(log, log.all()).next()?;
    let trial = LineSpan::new(start, start.plus(TRIAL).min(log.all().end));
    let mut habits = Habits::default();
    habits.learn("", &text(log, start));
    for id in trial.iter().filter(|id| !log.is_surrounding(id.plus(1))) {
        let (line, next) = (&text(log, id), &text(log, id.plus(1)));
        let has_room = width(line) + 1 + width(first_word(next)) <= widest_broken;
        if is_blank(line) || (has_room && !line.ends_with('-')) {
            habits.learn(line, next);
        }
    }

    let methods = [Method::AtSpace, Method::AfterSpace, Method::AtColumn];
    let (wrapping, evidence) = std::iter::once(widest)
        .chain((widest_broken != widest).then_some(widest_broken))
        .filter(|width| WIDTHS.contains(width))
        .flat_map(|width| methods.map(|method| Wrapping { text, width, method, breaks_words }))
        .filter(|wrapping| wrapping.method == Method::AtSpace || breaks_words)
        .map(|wrapping| (wrapping, wrapping.evidence(log, &habits, trial)))
        .max_by_key(|(_, evidence)| evidence.gain)?;
    let is_in_mail = log.subject.is_some() || log.is_surrounding(LineId(0));
    let enough = if is_in_mail { ENOUGH_IN_MAIL } else { ENOUGH };
    // The widest line is full by definition, so that one alone shows no unusual width.
    let is_chance = wrapping.method == Method::AtColumn
        && evidence.places == 1
        && !USUAL_WIDTHS.contains(&wrapping.width);
    (!is_chance && evidence.net() - evidence.repeated.max(0) >= enough)
        .then_some((wrapping, habits))
}

/// How the lines were broken.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// At a space, which goes, as mail programs do.
    AtSpace,
    /// After a space, which stays, as `fold -s` does.
    AfterSpace,
    /// At the last column, even inside a word, as `fold` does.
    AtColumn,
}

#[derive(Clone, Copy)]
struct Wrapping {
    text: Source,
    width: usize,
    method: Method,
    /// Whether a word that is longer than a line was broken too.
    breaks_words: bool,
}

#[derive(Default)]
struct Evidence {
    /// How many places may have been broken.
    places: i32,
    /// The points of those that were.
    gain: i32,
    /// The net points of lines that only repeat the case of an earlier one. Fifty lines that a tool
    /// prints alike are no better a sign than one.
    repeated: i32,
}

impl Evidence {
    fn net(&self) -> i32 {
        self.gain - COST * self.places
    }
}

impl Wrapping {
    fn evidence(self, log: &Log, habits: &Habits, span: LineSpan) -> Evidence {
        let (mut first, mut sum) = (span.start, Evidence::default());
        let (mut whole, mut cases) = (String::new(), FxHashSet::default());
        while first < span.end {
            let (end, own) = self.join(log, habits, first, span.end, &mut whole);
            let case = || [first, first.plus(1)].map(|id| lead(&(self.text)(log, id)));
            if end == first.plus(2) && !cases.insert(case()) {
                sum.repeated += own.net();
            }
            (first, sum.places, sum.gain) = (end, sum.places + own.places, sum.gain + own.gain);
        }
        sum
    }

    /// Puts the line that starts at `first` into `whole`, and gives the line after it.
    fn join(
        self,
        log: &Log,
        habits: &Habits,
        first: LineId,
        limit: LineId,
        whole: &mut String,
    ) -> (LineId, Evidence) {
        let (mut next, mut evidence) = (first.plus(1), Evidence::default());
        let mut line = (self.text)(log, first);
        (*line).clone_into(whole);
        while next < limit && !log.is_surrounding(first) && !log.is_surrounding(next) {
            let piece = (self.text)(log, next);
            let Some((glue, points)) = self.judge(habits, whole, &line, &piece) else { break };
            evidence.places += 1;
            if points <= 0 {
                break;
            }
            evidence.gain = evidence.gain.saturating_add(points);
            whole.extend([glue, &piece]);
            (line, next) = (piece, next.plus(1));
        }
        (next, evidence)
    }

    /// If a line may have been broken here: what stood at the break, and the points for that.
    fn judge(
        self,
        habits: &Habits,
        whole: &str,
        line: &str,
        next: &str,
    ) -> Option<(&'static str, i32)> {
        // Pieces that are all quoted are rejoined once the quote marks are off.
        if line.is_empty() || next.is_empty() || (line.starts_with('>') && next.starts_with('>')) {
            return None;
        }
        let (used, word) = (self.measure(line), self.measure(first_word(next)));
        let is_full =
            used == self.width || (line.len() >= self.width && line.chars().count() == self.width);
        // Keys, certificates and hashes come in lines of one width by themselves.
        if whole.len() == line.len() && (is_encoded(line) || (is_encoded(next) && !is_full)) {
            return None;
        }
        let is_in_word = is_full
            && self.breaks_words
            && !line.ends_with(' ')
            && self.measure(last_word(line)) + word > self.width;
        let may_be_broken = match self.method {
            Method::AtSpace => used + 1 + word > self.width && word > 0 && !is_blank(line),
            Method::AfterSpace if line.ends_with([' ', '\t']) => used + word >= self.width,
            Method::AfterSpace => is_full && !line.contains(' '),
            Method::AtColumn => is_full,
        };
        if !may_be_broken {
            return None;
        }
        if is_certainly_new(whole, next) {
            return Some(("", 0));
        }
        let odds = habits.odds(whole, line, next);
        let is_hyphenated = matches!(line.as_bytes(), [.., before, b'-'] if before.is_ascii_alphanumeric())
            && next.starts_with(char::is_alphanumeric);
        let (glue, points) = match self.method {
            Method::AtColumn => ("", odds.at_column + EXACT_FIT),
            Method::AfterSpace if line.ends_with([' ', '\t']) => {
                ("", odds.at_space.max(-EXACT_FIT) + EXACT_FIT + 1)
            }
            Method::AfterSpace => ("", odds.at_column + EXACT_FIT),
            Method::AtSpace if is_in_word || is_hyphenated => ("", odds.at_column + EXACT_FIT),
            // Mail programs leave no space at a break.
            Method::AtSpace if line.ends_with(' ') => ("", odds.at_space - EXACT_FIT),
            Method::AtSpace => (" ", odds.at_space),
        };
        Some((glue, points + PRIOR))
    }

    /// Mail programs count characters. `fold` counts bytes, and follows tabs and returns.
    fn measure(self, text: &str) -> usize {
        if self.method == Method::AtSpace {
            return text.chars().count();
        }
        text.bytes().fold(0, |column, byte| match byte {
            b'\t' => column / 8 * 8 + 8,
            b'\r' => 0,
            0x08 => column.saturating_sub(1),
            _ => column + 1,
        })
    }
}

fn is_encoded(line: &str) -> bool {
    WIDTHS.contains(&line.len())
        && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
}

fn first_word(text: &str) -> &str {
    text.split(SPACES).next().unwrap_or_default()
}

fn last_word(text: &str) -> &str {
    text.rsplit(SPACES).next().unwrap_or_default()
}
