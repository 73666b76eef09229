//! The cells of a table's column that is headed by a secret's name.

use std::ops::Range;

use whyfail_protocol::LineId;

use super::assigned::Name;
use super::names::{self, Sense, Strength};
use super::search::{Search, item};
use super::{Found, looks};

/// What parts the cells of a row.
pub(super) const BARS: [char; 3] = ['|', '│', '┃'];

impl Search<'_> {
    /// Reads the table whose header has the rule `text` under it.
    pub(super) fn table(&mut self, id: LineId, text: &str) {
        if id <= self.table_end || !is_rule(text) || self.is_under_a_row(id.minus(1)) {
            return;
        }
        let header = self.log.string(id.minus(1));
        let senses: Vec<_> = cells(&header).map(|cell| sense(&header, cell)).collect();
        // The first row may be a name with its value.
        let has_value = || cells(&header).any(|cell| looks::is_password_like(&header[cell]));
        if senses.len() < 2 || senses.iter().all(Option::is_none) || has_value() {
            return;
        }
        let mut next = self.following(id).next();
        while let Some(line) = next {
            let row = self.log.string(line);
            if !is_rule(&row) && cells(&row).count() != senses.len() {
                break;
            }
            for (cell, sense) in cells(&row).zip(&senses) {
                if let Some(found) = sense.and_then(|sense| secret(&row, cell, sense)) {
                    self.add(line, &row, found);
                }
            }
            self.table_end = line;
            next = self.following(line).next();
        }
    }

    /// A table may have a rule under each of its rows.
    fn is_under_a_row(&self, id: LineId) -> bool {
        let mut above = (1..=id.0.min(2)).map(|count| self.log.string(id.minus(count)));
        above.find(|line| !is_rule(line)).is_some_and(|line| line.contains(BARS))
    }
}

fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| "-=+|: ".contains(c) || ('─'..='╿').contains(&c);
    text.chars().all(is_stroke) && text.contains(['-', '=', '─', '━', '═'])
}

/// Each cell without its padding.
fn cells(row: &str) -> impl Iterator<Item = Range<usize>> {
    let ends = row.match_indices(BARS).chain([(row.len(), "")]);
    ends.scan(0, |start, (end, bar)| {
        let cell = &row[std::mem::replace(start, end + bar.len())..end];
        let start = end - cell.trim_start().len();
        Some(start..start + cell.trim().len())
    })
}

/// What a cell of the header names, if that is a secret beyond doubt.
fn sense(header: &str, cell: Range<usize>) -> Option<Sense> {
    header[cell.clone()].bytes().last().filter(|&last| names::is_name_byte(last))?;
    let name = Name::at(header, cell.end - 1, cell.end)?;
    Some(name.sense).filter(|sense| sense.strength == Strength::Sure)
}

/// Such a column often lists the secrets' names, or says whether they are set.
fn secret(row: &str, cell: Range<usize>, sense: Sense) -> Option<Found> {
    let range = item(&row[cell.clone()], sense)?;
    let range = cell.start + range.start..cell.start + range.end;
    let value = &row[range.clone()];
    (looks::is_password_like(value) && !names::is_in_capitals(value))
        .then_some(Found { range, kind: sense.kind })
}
