//! A log store's export as CSV, logfmt or a table, in which each record has a time and a text.

use csv_core::{ReadRecordResult, ReaderBuilder, Terminator};
use serde_json::{Map, Value};
use whyfail_protocol::{LineId, LineSpan};

use super::prefix::variety;
use super::record::{
    LANE_FIELDS, LEAST_VARIETY, LEVEL_FIELDS, Record, TEXT_FIELDS, differ_in, replace,
};
use super::survey::{content, most_lines, onward, opening};
use super::wording::is_among;
use crate::log::{Log, stamp};

type Fields = Map<String, Value>;

/// How many records show whether a table is an export.
const SAMPLE: usize = 500;
/// A table may have its query above it.
const MOST_ABOVE_TABLE: usize = 20;

pub(super) fn unescape(log: &mut Log) -> bool {
    let Some((first, mut rows)) = find_rows(log) else { return false };
    let start = rows.next;
    let sample: Vec<_> = std::iter::from_fn(|| rows.next(log)).take(SAMPLE).collect();
    let records: Vec<_> = sample.iter().filter_map(|(fields, _)| record(fields)).collect();
    let is_varied = variety(records.iter().flat_map(|it| it.text.lines())) >= LEAST_VARIETY;
    let is_most = records.len() * 2 > sample.len();
    if !is_most || !(is_varied || records.iter().all(Record::is_bare)) {
        return false;
    }
    let has_lanes = differ_in(&records, LANE_FIELDS);
    let has_levels = differ_in(&records, LEVEL_FIELDS);

    let Some(mut rows) = Rows::new(log, first) else { return false };
    let mut changed = false;
    while let Some((fields, lines)) = rows.next(log) {
        let needs_fields = |it: &Record| it.says_more() || (has_levels && it.is_played_down());
        if let Some(record) = record(&fields).filter(|record| !needs_fields(record)) {
            changed |= replace(log, lines.start, &[record], has_lanes);
            lines.iter().skip(1).for_each(|id| log.remove(id));
        }
    }
    LineSpan::new(first, start).iter().filter(|_| changed).for_each(|header| log.remove(header));
    log.settle();
    changed
}

/// The AWS CLI prints a record's fields in the order of their names, so its time comes last.
pub(super) fn strip_last_times(log: &mut Log) -> bool {
    let text_len = |line: &str| {
        let (text, time) = line.strip_prefix("EVENTS\t").and(line.trim_end().rsplit_once('\t'))?;
        (stamp::is_seconds(time) && text.matches('\t').count() > 1).then_some(text.len())
    };
    if !most_lines(log, 80, |line| text_len(line).is_some()) {
        return false;
    }
    for id in log.all().iter() {
        if let Some(len) = text_len(log.unrendered(id)) {
            log.truncate(id, len);
        }
    }
    true
}

/// The line that an export starts at, and its rows.
fn find_rows(log: &Log) -> Option<(LineId, Rows)> {
    let head = content(log, log.all()).take(MOST_ABOVE_TABLE);
    let tables = head.clone().filter(|&id| log.unrendered(id).starts_with('|'));
    head.take(1).chain(tables).find_map(|id| Some((id, Rows::new(log, id)?)))
}

fn record(fields: &Fields) -> Option<Record<'_>> {
    let mut texts = fields.iter().filter(|(name, _)| is_among(name, TEXT_FIELDS));
    let (field, text) = texts.next().filter(|_| texts.next().is_none())?;
    Some(Record { field, text: text.as_str()?, object: Some(fields), paired_time: None })
        .filter(|record| record.time().is_some())
}

enum Syntax {
    Csv(Box<csv_core::Reader>),
    Logfmt,
    Table,
}

/// Reads the records in turn. It does not borrow the log, which changes between them.
struct Rows {
    /// The fields of every record.
    names: Vec<String>,
    syntax: Syntax,
    next: LineId,
}

impl Rows {
    /// The rows of a log whose `first` line is a header, or a record of logfmt.
    fn new(log: &Log, first: LineId) -> Option<Self> {
        let line = log.unrendered(first);
        let mut words = opening(line).split([',', ';', '\t', '"', ' ', '=']);
        words.any(|word| is_among(word, TEXT_FIELDS)).then_some(())?;
        if let Some(names) = table_row(line, usize::MAX) {
            let is_rule = pattern!(r"^\|[-|: ]+$").is_match(log.unrendered(first.plus(1)));
            // A report's table may have a time and a message too.
            let is_export = is_rule && line.contains("timestamp");
            let names = names.map(|name| name.trim().to_owned()).collect();
            return is_export.then_some(Self { names, syntax: Syntax::Table, next: first.plus(2) });
        }
        let header = pattern!(r#"^"?[\w@. -]+"?(?:([,;\t])"?[\w@. -]+"?)+$"#);
        let Some(sign) = header.group(line) else {
            let names = logfmt(line)?.into_iter().map(|(name, _)| name).collect();
            return Some(Self { names, syntax: Syntax::Logfmt, next: first });
        };
        let names = line.split(sign).map(|name| name.trim_matches(['"', ' ']).to_owned()).collect();
        // A lone CR redraws a line, and ends no record.
        let end = Terminator::Any(b'\n');
        let reader = ReaderBuilder::new().delimiter(sign.bytes().next()?).terminator(end).build();
        Some(Self { names, syntax: Syntax::Csv(reader.into()), next: first.plus(1) })
    }

    /// The next row and its lines. One that does not have the right fields has none.
    fn next(&mut self, log: &Log) -> Option<(Fields, LineSpan)> {
        let start = content(log, onward(log, self.next)).next()?;
        let (fields, last) = match &mut self.syntax {
            Syntax::Csv(reader) => {
                let (cells, last) = csv_row(reader, log, start)?;
                (self.named(cells), last)
            }
            Syntax::Table => {
                // Only a text in the last column can be told from the bars within it.
                let is_text_last = self.names.last().is_some_and(|it| is_among(it, TEXT_FIELDS));
                let most = if is_text_last { self.names.len() } else { usize::MAX };
                let cells = table_row(log.unrendered(start), most).into_iter().flatten();
                let cells = cells.map(|cell| cell.trim_end().replace(r"\|", "|").into());
                (self.named(cells.collect()), start)
            }
            Syntax::Logfmt => {
                (logfmt(log.unrendered(start)).filter(|it| it.keys().eq(&self.names)), start)
            }
        };
        self.next = last.plus(1);
        Some((fields.unwrap_or_default(), LineSpan::inclusive(start, last)))
    }

    fn named(&self, cells: Vec<Value>) -> Option<Fields> {
        (cells.len() == self.names.len()).then(|| self.names.iter().cloned().zip(cells).collect())
    }
}

/// The cells between a row's bars. The last of `most` keeps any further bars.
fn table_row(line: &str, most: usize) -> Option<impl Iterator<Item = &str>> {
    Some(line.strip_prefix("| ")?.trim_end().strip_suffix('|')?.splitn(most, " | "))
}

/// The cells of the row at `start`, and its last line.
fn csv_row(
    reader: &mut csv_core::Reader,
    log: &Log,
    start: LineId,
) -> Option<(Vec<Value>, LineId)> {
    let (mut text, mut ends) = (Vec::new(), Vec::new());
    let last = onward(log, start).iter().find(|&id| {
        let line = format!("{}\n", log.unrendered(id));
        let (mut more_text, mut more_ends) = (vec![0; line.len()], vec![0; line.len()]);
        let (result, _, len, count) =
            reader.read_record(line.as_bytes(), &mut more_text, &mut more_ends);
        text.extend_from_slice(&more_text[..len]);
        ends.extend_from_slice(&more_ends[..count]);
        result == ReadRecordResult::Record
    })?;
    let cells = std::iter::once(&0).chain(&ends).zip(&ends);
    let cells = cells.map(|(&start, &end)| String::from_utf8_lossy(&text[start..end]).into());
    Some((cells.collect(), last))
}

/// The fields of a line that has nothing else.
fn logfmt(mut line: &str) -> Option<Fields> {
    let mut fields = Fields::new();
    while !line.is_empty() {
        let pair = pattern!(r#"^([\w.@-]+)=("(?:[^"\\]|\\.)*"|[^\s"]*)(?: +|$)"#).captures(line)?;
        let value = match pair.text(2) {
            // Go writes an escape byte so, and the rest as JSON does.
            quoted if quoted.starts_with('"') => {
                serde_json::from_str(&quoted.replace(r"\x1b", r"\u001b")).ok()?
            }
            bare => Value::from(bare),
        };
        fields.insert(pair.text(1).to_owned(), value);
        line = &line[pair.text(0).len()..];
    }
    Some(fields)
}
