//! A log inside JSON: one string, a field of a reply, or one record for each line.

use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use serde_json::{Map, Value};
use whyfail_protocol::{LineId, LineSpan};

use super::prefix::variety;
use super::record::{LANE_FIELDS, LEAST_VARIETY, Record, TEXT_FIELDS, differ_in, is_time, replace};
use super::survey::{bulk_of_paste, content, onward, sample, sample_of};
use super::wording::is_among;
use crate::log::{Log, stamp};

const FEWEST_RECORDS: usize = 3;

pub(super) fn unescape(log: &mut Log) -> bool {
    let is_whole = is_all_json(log);
    let Some(field) = text_field(log, is_whole) else { return unescape_pasted(log) };
    if is_whole {
        join_pieces(log, &field);
    }
    let has_lanes = has_several_lanes(log, &field);
    let mut changed = false;
    let mut others = Vec::new();
    for id in log.all().iter() {
        let value = parse(log.unrendered(id), is_whole).filter(|_| !log.is_surrounding(id));
        let mut records = value.as_ref().map(records).unwrap_or_default();
        let says_something = records.iter().any(Record::is_message);
        records.retain(|record| record.field == field || (is_whole && record.is_long()));
        if records.is_empty() {
            others.extend((is_whole && !says_something).then_some(id));
        } else if !records.iter().all(Record::says_more) {
            let is_lone_member =
                !field.is_empty() && log.unrendered(id).trim_ascii_start().starts_with('"');
            let members = is_lone_member.then(|| members_around(log, id));
            for record in records.iter_mut().filter(|_| is_lone_member) {
                record.object = members.as_ref();
            }
            changed |= replace(log, id, &records, has_lanes);
        }
    }
    // The JSON's other fields would part the lines that belong together. The raw view has it.
    others.into_iter().filter(|_| changed).for_each(|id| log.remove(id));
    log.settle();
    changed
}

/// Docker and `go test` cut a long line into records, of which only the last ends with a newline.
fn join_pieces(log: &mut Log, field: &str) {
    // They cut at 1 KB and 16 KB, give or take a character.
    const CUTS: [RangeInclusive<usize>; 2] = [1_020..=1_024, 16_380..=16_392];
    let mut pieces: Vec<(LineId, Value)> = Vec::new();
    for id in log.all().iter() {
        if pieces.is_empty() && log.unrendered(id).len() < *CUTS[0].start() {
            continue;
        }
        let record = parse(log.unrendered(id), false).unwrap_or_default();
        let text = record[field].as_str().unwrap_or_default();
        let (is_last, is_cut) =
            (text.ends_with('\n'), CUTS.iter().any(|it| it.contains(&text.len())));
        let is_apart = |(_, first): &(LineId, Value)| {
            let mut members = record.as_object().into_iter().flatten();
            members.any(|(name, value)| name != field && !is_time(name) && first[name] != *value)
        };
        if !(is_last || is_cut) || pieces.first().is_some_and(is_apart) {
            pieces.clear();
        }
        pieces.extend((is_last || is_cut).then_some((id, record)));
        if is_last {
            join(log, field, std::mem::take(&mut pieces));
        }
    }
    log.settle();
}

/// Gives the first of `pieces` the text of them all.
fn join(log: &mut Log, field: &str, mut pieces: Vec<(LineId, Value)>) {
    if pieces.len() < 2 {
        return;
    }
    let text: String = pieces.iter().filter_map(|(_, piece)| piece[field].as_str()).collect();
    let [(id, first), rest @ ..] = &mut pieces[..] else { return };
    first[field] = text.into();
    if log.rewrite(*id, &first.to_string()) {
        rest.iter().for_each(|&(id, _)| log.remove(id));
    }
}

/// The members on the lines around `id`, where an object is printed with a line for each.
fn members_around(log: &Log, id: LineId) -> Map<String, Value> {
    const FURTHEST: u32 = 40;
    let indent = |id| log.unrendered(id).bytes().take_while(u8::is_ascii_whitespace).count();
    let is_within = |line: &LineId| indent(*line) >= indent(id);
    let above = LineSpan::new(id.minus(FURTHEST), id).iter().rev().take_while(is_within);
    let below = onward(log, id.plus(1)).iter().take(FURTHEST as usize).take_while(is_within);
    // Only a time is wanted of them, and that is short.
    let is_sibling =
        |line: &LineId| indent(*line) == indent(id) && log.unrendered(*line).len() < 100;
    let values =
        above.chain(below).filter(is_sibling).filter_map(|id| parse(log.unrendered(id), true));
    values.filter_map(|value| value.as_object().cloned()).flatten().collect()
}

/// A string or a list of records that is most of a short text, with a prompt or a few words around it.
fn unescape_pasted(log: &mut Log) -> bool {
    let Some(id) = bulk_of_paste(log) else { return false };
    let value = parse(log.unrendered(id), true);
    let mut records = value.as_ref().map(records).unwrap_or_default();
    let is_line = |it: &Record| it.paired_time.is_some() || is_among(it.field, TEXT_FIELDS);
    let lines = records.iter().filter(|it| is_line(it) && it.time().is_some());
    let are_output = variety(lines.map(|it| it.text)) >= LEAST_VARIETY;
    let are_enough = are_output && !records.iter().any(|it| is_line(it) && it.says_more());
    records.retain(|record| record.is_long() || (are_enough && is_line(record)));
    let changed = !records.is_empty() && replace(log, id, &records, false);
    log.settle();
    changed
}

/// Whether the log is one JSON value, or one on each line.
fn is_all_json(log: &Log) -> bool {
    let is_json = |id| {
        let text = log.unrendered(id).trim_ascii();
        let opens = |open| text.starts_with('"') && text.ends_with(open);
        text.bytes().all(|byte| b"{}[], ".contains(&byte))
            || opens(": {")
            || opens(": [")
            || parse(text, true).is_some()
    };
    let mut lines = content(log, log.all());
    let first = lines.next();
    first.into_iter().chain(lines.next_back()).chain(sample(log)).all(is_json)
}

/// The field that holds the log. It is empty for a string that stands alone.
fn text_field(log: &Log, is_whole: bool) -> Option<String> {
    let parsed = |id| parse(log.unrendered(id), is_whole);
    let values: Vec<Value> = sample_of(log, 2000).filter_map(parsed).collect();
    let mut fields: FxHashMap<&str, Vec<Record>> = FxHashMap::default();
    for record in values.iter().flat_map(records) {
        fields.entry(record.field).or_default().push(record);
    }
    let holds_log = |field: &str, records: &[Record]| {
        let lines = || records.iter().flat_map(|record| record.text.lines());
        let is_named = is_among(field, TEXT_FIELDS);
        let are_many = records.len() >= FEWEST_RECORDS;
        if is_whole {
            records.iter().any(Record::is_long)
                || (are_many && (is_named || variety(lines()) >= LEAST_VARIETY))
        } else {
            let are_lines = records.iter().all(|record| record.text.ends_with('\n'));
            is_named && are_many && (are_lines || variety(lines()) >= LEAST_VARIETY)
        }
    };
    let claim = |(field, records): &(&str, Vec<Record>)| {
        let size: usize = records.iter().map(|record| record.text.len()).sum();
        (is_among(field, TEXT_FIELDS) && records.len() >= FEWEST_RECORDS, size)
    };
    let candidates = fields.into_iter().filter(|(field, records)| holds_log(field, records));
    candidates.max_by_key(claim).map(|(field, _)| field.to_owned())
}

fn has_several_lanes(log: &Log, field: &str) -> bool {
    let values: Vec<Value> =
        sample(log).filter_map(|id| parse(log.unrendered(id), false)).collect();
    let records = values.iter().flat_map(records).filter(|record| record.field == field);
    differ_in(&records.collect::<Vec<_>>(), LANE_FIELDS)
}

/// The value on a line. In a log that `is_whole` JSON, a line may hold one item or member.
fn parse(line: &str, is_whole: bool) -> Option<Value> {
    if !is_whole {
        // YAML's mark of a list's item.
        let line = line.strip_prefix("- ").unwrap_or(line);
        return line.starts_with("{\"").then(|| serde_json::from_str(line).ok())?;
    }
    let line = line.trim_ascii().trim_end_matches(',');
    if !line.starts_with(['{', '[', '"']) {
        return None;
    }
    serde_json::from_str(line).or_else(|_| serde_json::from_str(&format!("{{{line}}}"))).ok()
}

/// The strings in `value`, in the order of its arrays.
fn records(value: &Value) -> Vec<Record<'_>> {
    let (mut found, mut pending) = (Vec::new(), vec![("", value, None)]);
    while let Some((field, value, object)) = pending.pop() {
        match value {
            Value::String(text) => found.push(Record { field, text, object, paired_time: None }),
            Value::Array(items) => match &items[..] {
                [Value::String(time), Value::String(text)] if is_unix_time(time) => {
                    found.push(Record { field, text, object, paired_time: Some(time) });
                }
                _ => pending.extend(items.iter().rev().map(|item| (field, item, object))),
            },
            Value::Object(members) => pending
                .extend(members.iter().rev().map(|(name, item)| (&**name, item, Some(members)))),
            _ => {}
        }
    }
    found
}

/// A shorter number may be a version.
fn is_unix_time(text: &str) -> bool {
    text.len() >= 10 && stamp::is_seconds(text)
}
