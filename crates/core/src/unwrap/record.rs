//! A line as a log store keeps it: a text among other fields.

use serde_json::Value;
use whyfail_protocol::LineId;

use super::prefix::{is_loud, needs_level};
use super::wording::{is_among, mentions_failure};
use crate::log::{Log, stamp};

/// What log stores call a record's text.
pub(super) const TEXT_FIELDS: &str =
    "_raw log message @message msg text textpayload line output out content body";
pub(super) const LANE_FIELDS: &str =
    "container container_name pod pod_name service job logstreamname package";
pub(super) const LEVEL_FIELDS: &str = "level severity";
/// Fields that say more about a fault than the record's text does.
const DETAIL_FIELDS: &str = "error err exception stack stacktrace stack_trace";

/// The variety that texts need to be a build's output. A program's own log, or a report, has less.
pub(super) const LEAST_VARIETY: u32 = 4;

/// A string, with what the object around it says of it.
pub(super) struct Record<'a> {
    pub field: &'a str,
    pub text: &'a str,
    pub object: Option<&'a serde_json::Map<String, Value>>,
    /// The time, where a record is only a pair of that and the text.
    pub paired_time: Option<&'a str>,
}

/// Puts the texts of `records` in the place of line `id`.
pub(super) fn replace(log: &mut Log, id: LineId, records: &[Record], has_lanes: bool) -> bool {
    let outer = log.lane(id);
    for record in records {
        let name = record.beside(LANE_FIELDS).filter(|_| has_lanes).unwrap_or_default();
        let lane = log.lane_within(outer, name);
        log.set_lane(id, lane);
        let time = record.time();
        let text = record.text.strip_suffix('\n').unwrap_or(record.text);
        for line in text.split('\n').map(|line| line.trim_end_matches('\r')) {
            if !log.insert_timed_after(id, line, time) {
                return true;
            }
        }
    }
    log.remove(id);
    true
}

impl<'a> Record<'a> {
    /// Whether the text has several lines.
    pub(super) fn is_long(&self) -> bool {
        self.text.trim_end().matches('\n').nth(1).is_some()
    }

    /// Whether the text is one that a person should see, whichever field holds the log.
    pub(super) fn is_message(&self) -> bool {
        let is_named = is_among(self.field, TEXT_FIELDS) || is_among(self.field, DETAIL_FIELDS);
        is_named && !self.text.trim().is_empty()
    }

    /// The string in one of `fields` of the same object.
    pub(super) fn beside(&self, fields: &str) -> Option<&'a str> {
        let named = self.object?.iter().filter(|(name, _)| is_among(name, fields));
        named.filter_map(|(_, value)| value.as_str()).find(|text| !text.is_empty())
    }

    /// Whether the text alone would hide what went wrong, so that the record stays as it is.
    pub(super) fn says_more(&self) -> bool {
        let is_complaint = self.beside(LEVEL_FIELDS).is_some_and(is_loud) && needs_level(self.text);
        !self.is_long() && (is_complaint || self.beside(DETAIL_FIELDS).is_some())
    }

    /// Whether its level says that the trouble in its text did no harm.
    pub(super) fn is_played_down(&self) -> bool {
        let is_mild = |level| is_among(level, "warn warning debug trace");
        self.beside(LEVEL_FIELDS).is_some_and(is_mild) && mentions_failure(self.text)
    }

    /// Whether its other fields are only a time, a lane and a level.
    pub(super) fn is_bare(&self) -> bool {
        let is_kept = |name: &String| {
            let is_known = [LANE_FIELDS, LEVEL_FIELDS].iter().any(|fields| is_among(name, fields));
            name == self.field || is_time(name) || is_known
        };
        self.object.is_none_or(|object| object.keys().all(is_kept))
    }

    /// Milliseconds since 1970.
    pub(super) fn time(&self) -> Option<i64> {
        if let Some(time) = self.paired_time {
            return stamp::millis(time);
        }
        let mut times = self.object?.iter().filter(|(name, _)| is_time(name));
        times.find_map(|(_, value)| match value {
            Value::String(text) => stamp::millis(text),
            value => stamp::millis(&value.to_string()),
        })
    }
}

/// Whether a field of this name holds a record's time.
pub(super) fn is_time(name: &str) -> bool {
    is_among(name, "ts dt date") || name.to_ascii_lowercase().contains("time")
}

/// Whether `records` have more than one value in one of `fields`.
pub(super) fn differ_in(records: &[Record], fields: &str) -> bool {
    let mut values = records.iter().filter_map(|record| record.beside(fields));
    values.next().is_some_and(|first| values.any(|value| value != first))
}
