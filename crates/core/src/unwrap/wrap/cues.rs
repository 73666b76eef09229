//! Whether a line goes on from the one before it, to judge by the words on both sides.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{SHORT_LINE, WIDTHS, first_word, last_word};
use crate::log::stamp;
use crate::unwrap::prefix::{is_level_tag, is_place_label};
use crate::unwrap::survey::opening;
use crate::unwrap::wording::{is_among, mentions_failure};

/// Words that leave a sentence open.
const OPEN_WORDS: &str = "a an the of to in on at by for from with and or not no is are was be \
    has have than that as but into cannot could does";
/// Words with which the system's own complaints end.
const CLOSING_WORDS: &str = "directory found denied refused failed";
const OPERATORS: &str = "= == != -> => <- - + / : @ < > { | || &&";
const RESULTS: &str = "ok done yes error failed passed skipped";
/// The left edge of a box.
const CORNERS: [char; 7] = ['┌', '├', '└', '╭', '╰', '╔', '╚'];
const BARS: [char; 3] = ['│', '┃', '║'];
/// How lines often start, and how the rest of a line seldom does.
const OPENINGS: [&str; 12] =
    ["::", "+ ", "++ ", "$ ", "-- ", "===", "---", "***", "___", "* ", "# ", "> "];

/// How this log's lines are known to start and end.
#[derive(Default)]
pub(super) struct Habits {
    first_words: FxHashSet<u64>,
    leads: FxHashSet<u64>,
    last_words: FxHashSet<u64>,
    /// The words that stand before another in a line, those that stand after one, and the pairs.
    followed: FxHashSet<u64>,
    following: FxHashSet<u64>,
    pairs: FxHashSet<(u64, u64)>,
    /// How many lines have each [`margin`].
    margins: FxHashMap<u64, u32>,
    count: u32,
}

/// The evidence that two lines were one. Two points make that about three times as likely.
#[derive(Clone, Copy)]
pub(super) struct Odds {
    /// If the break would have been between words.
    pub at_space: i32,
    /// If it would have been at the last column, wherever that fell.
    pub at_column: i32,
}

impl Habits {
    /// Takes note of a place where `line` ended although there was room for more.
    pub(super) fn learn(&mut self, line: &str, next: &str) {
        self.last_words.insert(shape(last_word(line.trim_end())));
        self.first_words.insert(shape(first_word(next.trim_start())));
        self.leads.insert(lead(next));
        if !next.trim().is_empty() {
            *self.margins.entry(margin(next)).or_default() += 1;
            self.count += 1;
        }
    }

    /// Takes note of the words that stand side by side in `line`.
    pub(super) fn learn_pairs(&mut self, line: &str) {
        let words = || opening(line).split_ascii_whitespace().map(shape);
        for (first, second) in words().zip(words().skip(1)) {
            self.followed.insert(first);
            self.following.insert(second);
            self.pairs.insert((first, second));
        }
    }

    /// Whether `line` starts as most lines do, with a bar, a quote mark or a date, and no prompt.
    fn has_usual_margin(&self, line: &str) -> bool {
        let count = self.margins.get(&margin(line)).copied().unwrap_or(0);
        count > 1 && count * 3 > self.count * 2 && !line.starts_with([' ', '$', '+'])
    }

    /// `whole` is the line as it has been rejoined so far, and `line` its last piece.
    ///
    /// Each cue has its points at a space and at the column. They come from a logistic regression
    /// on real logs that were wrapped for the purpose, in which error messages counted for more.
    pub(super) fn odds(&self, whole: &str, line: &str, next: &str) -> Odds {
        let cues: [&[Cue]; _] = [
            &self.likeness(whole, line, next),
            &ending(whole, line),
            &beginning(next),
            &pairing(whole, line, next),
        ];
        let held = cues.into_iter().flatten().filter(|cue| cue.0);
        held.fold(Odds { at_space: -1, at_column: 2 }, |sum, (_, at_space, at_column)| Odds {
            at_space: sum.at_space + at_space,
            at_column: sum.at_column + at_column,
        })
    }

    /// What the rest of the log says.
    fn likeness(&self, whole: &str, line: &str, next: &str) -> [Cue; 8] {
        let (end, start) = (last_word(line.trim_end()), first_word(next.trim_start()));
        let (end, start) = (shape(end), shape(start));
        [
            (self.first_words.contains(&start), -3, -4),
            (self.leads.contains(&lead(next)), -3, -4),
            (self.last_words.contains(&end), -3, -4),
            (self.has_usual_margin(whole) && margin(next) != margin(whole), 6, 8),
            (self.pairs.contains(&(end, start)), 3, 0),
            (self.followed.contains(&end), 2, 0),
            (self.following.contains(&start), 2, 0),
            (self.has_usual_margin(next), -2, 0),
        ]
    }
}

/// Whether a cue holds, and its points at a space and at the column.
type Cue = (bool, i32, i32);

/// What the end of a line says.
fn ending(whole: &str, line: &str) -> [Cue; 16] {
    let end = last_word(line.trim_end());
    let (is_first, is_lone) = (whole.len() == line.len(), line.trim() == end);
    [
        (is_among(end, OPEN_WORDS), 2, 0),
        (!end.is_empty() && end.chars().all(char::is_lowercase), 2, 1),
        (end.ends_with([',', '(', '=']), 4, 1),
        (end.ends_with(':'), 1, -3),
        (end.ends_with(':') && is_lone, 1, 1),
        (is_first && is_lone, -3, -1),
        (is_first && line.trim().len() < 20, 5, 0),
        (end.ends_with(['.', '!', '?']), -1, -1),
        (end.ends_with([')', ']', ';', '}']), 0, -4),
        (is_among(end, OPERATORS), 2, 0),
        (is_among(end, RESULTS) && line.contains(".."), -2, 0),
        (line.len() < SHORT_LINE, -1, 0),
        (end.len() > *WIDTHS.start(), -1, 0),
        (whole.trim_start().starts_with("at ") && end.ends_with(')'), -6, 0),
        (end == "\\", -5, -2),
        (end.ends_with("\x1b[0m") || end.ends_with("\x1b[0;m"), -8, -8),
    ]
}

/// What the start of the next line says.
fn beginning(next: &str) -> [Cue; 19] {
    let start = first_word(next.trim_start());
    let has_more = next.trim().len() > start.len();
    let is_capitalised = next.starts_with(char::is_uppercase);
    let flag = next.trim_start_matches('[').strip_prefix('-');
    let is_flag =
        flag.is_some_and(|flag| flag.trim_start_matches('-').starts_with(char::is_alphabetic));
    let is_tag = matches!(next.as_bytes(), [b'[' | b'#', b' ' | b'0'..=b'9' | b'A'..=b'Z', ..]);
    [
        (next.starts_with("  "), 0, -6),
        (next.starts_with('\t'), -20, -6),
        (next.starts_with(char::is_lowercase), 1, 1),
        (is_capitalised, 0, -3),
        (is_capitalised && has_more && start.chars().all(char::is_alphabetic), -3, -2),
        (is_flag, 4, 1),
        (next.starts_with(['(', '\'', '"', '`', '<', '‘']), 2, -3),
        (next.starts_with(['.', ',', ':', ';', ')', ']', '_', '=']), 0, 5),
        (is_place_label(start) && has_more, -3, 0),
        (is_tag, -4, -3),
        (OPENINGS.iter().any(|opening| next.starts_with(opening)), -2, -3),
        (next.starts_with('\x1b'), -4, -4),
        (next.starts_with(|c: char| c.is_ascii_digit()), 2, 0),
        (start.contains("://"), 2, 0),
        (is_among(start, OPERATORS) && start != "+", 3, 0),
        (start.len() > *WIDTHS.start(), -1, 0),
        // The row of a table, and the end of a sentence.
        (next.trim().contains("  "), -2, 0),
        (next.trim_end().ends_with(['.', ')', ']']), 2, 0),
        (!has_more, 1, 3),
    ]
}

/// What the two say together.
fn pairing(whole: &str, line: &str, next: &str) -> [Cue; 24] {
    let (end, start) = (last_word(line.trim_end()), first_word(next.trim_start()));
    let recent = &whole.as_bytes()[whole.len().saturating_sub(300)..];
    let coming = opening(next).as_bytes();
    // GNU's tools open a single quote with a backtick.
    let is_quote = |byte: u8, quote| byte == quote || (byte, quote) == (b'`', b'\'');
    let is_odd =
        |text: &[u8], quote| text.iter().filter(|&&it| is_quote(it, quote)).count() % 2 == 1;
    let closes_quote = next.find('’').is_some_and(|close| !next[..close].contains('‘'));
    let is_progress_verb = next.starts_with(char::is_uppercase) && start.ends_with("ing");
    let is_labelled = |word: &str| is_place_label(word) || is_level_tag(word);
    // All that the line has so far is a place or a tag, and perhaps the word `error`.
    let is_label = |word: &str| is_labelled(word) || is_among(word, ": error error: warning fatal");
    let mut words = whole.split_ascii_whitespace();
    let lacks_message = words.next().is_some_and(is_labelled) && words.all(is_label);
    let has_label = opening(whole).split_ascii_whitespace().take(3).any(|word| word.ends_with(':'));
    let is_thrown = start.ends_with("Error:") || start.ends_with("Exception:");
    let lacks_reason = end.ends_with(':')
        && line.len() >= SHORT_LINE
        && (mentions_failure(whole) || mentions_failure(next));
    let is_complaint_over = mentions_failure(line)
        && (end.ends_with('!') || is_among(end, CLOSING_WORDS))
        && !is_among(start, OPEN_WORDS)
        && next.starts_with(char::is_alphabetic);
    let is_heading = end.ends_with(']') || end == "RECAP";
    let lacks_bars = !line.ends_with('|') || next.len() <= "| |".len();
    [
        (end.ends_with(':') && is_among(start, "error: warning: note: fatal"), 4, 1),
        (start.ends_with(':') && !end.ends_with(':'), -1, -3),
        (start.ends_with(':') && !end.ends_with(':') && next.contains(' '), -3, 0),
        (lacks_reason, 4, 0),
        (is_complaint_over, -5, 0),
        (end.ends_with(':') && start == "-", -8, 0),
        (start == "-" && mentions_failure(next) && !whole.trim_start().starts_with('-'), 3, 0),
        (lacks_message && !is_place_label(start), 8, 0),
        (lacks_message && is_level_tag(end), 5, 0),
        (is_place_label(start) && line.len() > 30 && !is_among(end, OPEN_WORDS), -2, 0),
        (has_label && mentions_failure(whole), 2, 0),
        (is_thrown && !end.ends_with(':') && end != "-", -4, 0),
        (whole.starts_with('[') && !next.starts_with('['), 2, 0),
        (is_progress_verb && !end.ends_with(':'), -4, -5),
        (!recent.contains(&0x1b) && is_unbalanced(recent.iter().rev(), b")]", b"(["), 0, 2),
        (is_unbalanced(coming.iter(), b"([", b")]"), 0, 3),
        (b"\"'".iter().any(|&quote| is_odd(recent, quote) && is_odd(coming, quote)), 5, 3),
        (closes_quote && line.contains('‘'), 4, 5),
        (whole.starts_with(' ') && !next.starts_with(' '), 2, 3),
        (lead(next) == lead(whole), -1, -3),
        (is_stamped(whole) && !is_stamped(next) && !next.starts_with('['), 3, 5),
        // An Ansible heading, a table's row and a JSON object are known by their ends.
        (is_heading && next.trim_end().bytes().all(|byte| byte == b'*'), 16, 8),
        (whole.starts_with("| ") && lacks_bars, 12, 12),
        (opening(whole).contains("{\"") && !end.ends_with(['}', ']']), 12, 12),
    ]
}

/// Whether `next` starts something new, even after a line that is full to the last column.
pub(super) fn is_certainly_new(whole: &str, next: &str) -> bool {
    ["[… ", "##[", "```", "section_start:", "section_end:", "travis_fold:", "travis_time:"]
        .iter()
        .any(|start| next.starts_with(start))
        || is_level_tag(first_word(next)) && whole.starts_with('[')
        || whole.ends_with(" left out …]")
        || (is_stamped(whole) && is_stamped(next))
        || are_rows_of_a_table(whole, next)
        || ends_with_a_cell(whole)
        || ends_with_a_result(whole)
        || is_banner(next)
        || is_row_of_a_box(whole.trim(), next.trim())
        || (is_padded(whole) && is_padded(next))
        || is_parted_by_rule(whole, next)
}

fn is_row_of_a_box(above: &str, line: &str) -> bool {
    let is_barred = |text: &str| text.len() > 1 && text.starts_with('|') && text.ends_with('|');
    line.starts_with(CORNERS)
        || (line.starts_with(BARS) && (above.starts_with(BARS) || above.starts_with(CORNERS)))
        || (is_barred(above) && is_barred(line) && above.len() == line.len())
}

/// Rich fills each of its lines with spaces up to the margin.
fn is_padded(line: &str) -> bool {
    line.ends_with("  ")
}

/// Whether a rule, or a heading that is filled up to the margin, ends `whole` or is `next`.
fn is_parted_by_rule(whole: &str, next: &str) -> bool {
    let is_text = next.trim_start().contains(' ') && !next.starts_with(' ');
    let ends = |(mark, is_alone)| !next.starts_with(mark) && (is_alone || is_text);
    // Stars alone may be the end of an Ansible heading.
    let begins = |(mark, is_alone)| is_alone && mark != '*' && !whole.ends_with([mark, ' ']);
    rule(whole).is_some_and(ends) || rule(next).is_some_and(begins)
}

/// The mark that fills `line` to its end, and whether it crosses the page alone, or with corners.
fn rule(line: &str) -> Option<(char, bool)> {
    let [_, inner @ .., last] = line.as_bytes() else { return None };
    let mark = inner.last().filter(|mark| b"*=-_~.".contains(mark))?;
    let len = inner.iter().rev().take_while(|byte| *byte == mark).count();
    let is_alone = len == inner.len() && WIDTHS.contains(&line.len());
    // Dots lead up to a result.
    (is_alone || (len >= 3 && last == mark && *mark != b'.')).then_some(((*mark).into(), is_alone))
}

/// Whether a line is like `** TEST FAILED **`.
fn is_banner(line: &str) -> bool {
    let marks = first_word(line);
    (2..line.len()).contains(&marks.len())
        && marks.bytes().all(|byte| b"*=-#!".contains(&byte))
        && last_word(line) == marks
}

/// Whether two lines are as wide, and end alike but for their numbers.
fn are_rows_of_a_table(above: &str, below: &str) -> bool {
    const COLUMNS: usize = 14;
    let is_figure = |byte: u8| byte.is_ascii_digit() || byte == b' ';
    let mut ends = above.bytes().rev().zip(below.bytes().rev()).take(COLUMNS);
    above.len() == below.len()
        && ends.all(|(a, b)| a == b || is_figure(a) && is_figure(b))
        && (above.contains("  ") || above.contains('%'))
}

/// Whether a line is padded out to a last column, as `Weighs        | FAIL |` is.
fn ends_with_a_cell(line: &str) -> bool {
    let cell = line.strip_suffix(" |").and_then(|rest| rest.rsplit_once("   | "));
    cell.is_some_and(|(rest, _)| !rest.contains('|'))
}

/// Whether dots fill a line up to its result, as in `weigh.......Failed`.
fn ends_with_a_result(line: &str) -> bool {
    let label = line.trim_end_matches(char::is_alphabetic);
    label.ends_with("....") && is_among(&line[label.len()..], RESULTS)
}

fn is_stamped(text: &str) -> bool {
    stamp::read(text.as_bytes()).is_some()
}

/// A hash of a word without its numbers, which differ from line to line.
fn shape(word: &str) -> u64 {
    hash(word.bytes().take(60).filter(|byte| !byte.is_ascii_digit()))
}

/// A hash of a line's indentation and first three bytes, in which all digits are alike.
pub(super) fn lead(line: &str) -> u64 {
    let len = line.len() - line.trim_ascii_start().len() + 3;
    hash(line.bytes().take(len).map(|byte| if byte.is_ascii_digit() { b'0' } else { byte }))
}

/// A hash of a line's first two bytes.
fn margin(line: &str) -> u64 {
    hash(line.bytes().take(2))
}

fn hash(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0, |hash, byte| hash.wrapping_mul(257).wrapping_add(byte.into()))
}

/// Whether one of `down` comes with no `up` before it.
fn is_unbalanced<'a>(mut bytes: impl Iterator<Item = &'a u8>, up: &[u8], down: &[u8]) -> bool {
    let mut depth = 0;
    bytes.any(|byte| {
        depth += i32::from(up.contains(byte)) - i32::from(down.contains(byte));
        depth < 0
    })
}
