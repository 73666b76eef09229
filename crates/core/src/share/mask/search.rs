//! Goes through a log for its secrets, those that take several lines to tell too.

use std::ops::{Range, RangeInclusive};

use whyfail_protocol::{LineId, LineSpan};

use super::assigned::Name;
use super::names::{Sense, Strength};
use super::value::Within;
use super::words::is_prose;
use super::wrapped::Seam;
use super::{Found, PASSWORD, REACH, Secrets, Span, looks, names, pairs, secrets, signed, value};
use crate::log::Log;

/// More lines than any key or token has.
pub(super) const MOST_LINES: u32 = 200;
/// How far apart the name and the value of a secret may be.
pub(super) const NEARBY_LINES: u32 = 3;
/// How many items of a list of secrets, or fields of a secret, are read.
const MOST_ITEMS: usize = 20;
/// The lengths of a line that quoted-printable has broken.
const SOFT_WIDTHS: RangeInclusive<usize> = 70..=76;

/// The secrets in each line, in log order.
pub(in crate::share) fn search(log: &Log, all: &mut Secrets) -> Vec<(LineId, Span)> {
    let mut search = Search {
        log,
        secrets: all,
        spans: Vec::new(),
        key_end: LineId(0),
        wrapped_end: LineId(0),
        continued_end: LineId(0),
        table_end: LineId(0),
    };
    let (mut buffer, mut seam) = (String::new(), Seam::default());
    for id in log.all().iter() {
        let text = log.text(id, &mut buffer);
        if seam.is_crossed_by(text) {
            search.wrapped(id.minus(1));
        }
        search.key(id, text);
        for found in secrets(text) {
            search.add(id, text, found);
        }
        search.nearby(id, text);
        search.manifest(id, text);
        if text.len() <= REACH {
            search.pair(id, text);
            search.table(id, text);
            search.block(id, text);
            search.listed_flag(id, text);
            search.traced_pipe(id, text);
            search.encoded_login(id, text);
            search.continued(id, text);
        }
    }
    search.hidden();
    search.spans.sort_by_key(|&(id, _)| id);
    search.spans
}

pub(super) struct Search<'a> {
    pub log: &'a Log,
    pub secrets: &'a mut Secrets,
    pub spans: Vec<(LineId, Span)>,
    /// The line after the last key.
    pub key_end: LineId,
    /// The last line of the last wrapped secret.
    pub wrapped_end: LineId,
    /// The line after the last that was continued.
    continued_end: LineId,
    /// The last row of the last table.
    pub table_end: LineId,
}

/// Several lines as one text.
#[derive(Default)]
struct Passage {
    text: String,
    /// Each line, and where it stands in the text.
    lines: Vec<(LineId, Range<usize>)>,
}

impl Passage {
    fn push(&mut self, id: LineId, text: &str, separator: &str) {
        self.lines.push((id, self.text.len()..self.text.len() + text.len()));
        self.text += text;
        self.text += separator;
    }
}

impl Search<'_> {
    pub(super) fn add(&mut self, id: LineId, text: &str, found: Found) {
        if !found.range.is_empty() {
            self.spans.push((id, self.secrets.span(text, found)));
        }
    }

    /// Learns the secrets of what unwrapping took off. That is not sent, but a line may repeat them.
    fn hidden(&mut self) {
        let log = self.log;
        let prefixes = log.all().iter().map(|id| log.prefix(id));
        let source = log.source_text().take_while(|_| log.is_rearranged()).flat_map(str::lines);
        for text in prefixes.chain(source) {
            for Found { range, kind } in signed(text) {
                // CSV doubles a value's own quotes.
                self.secrets.add(text[range].trim_matches('"'), kind);
            }
        }
    }

    /// The lines after `id` that belong to the same output.
    pub(super) fn following(&self, id: LineId) -> impl Iterator<Item = LineId> + use<'_> {
        let end = id.plus(MOST_LINES).min(self.log.all().end);
        let lane = self.log.lane(id);
        LineSpan::new(id.plus(1), end).iter().filter(move |&next| self.log.lane(next) == lane)
    }

    /// Line `id` and the few around it that belong to the same output, with their texts.
    fn around(&self, id: LineId) -> Vec<(LineId, String)> {
        let before = LineSpan::inclusive(id.minus(NEARBY_LINES), id).iter();
        let before = before.filter(|&line| self.log.lane(line) == self.log.lane(id));
        let lines = before.chain(self.following(id).take(NEARBY_LINES as usize));
        lines.map(|line| (line, self.log.string(line))).collect()
    }

    /// Adds what was found in `passage` to each line that holds a part of it.
    fn add_from(&mut self, passage: &Passage, Found { range, kind }: Found) {
        let secret = self.secrets.add(&passage.text[range.clone()], kind);
        let first = passage.lines.partition_point(|(_, line)| line.end <= range.start);
        for (id, line) in passage.lines[first..].iter().take_while(|it| it.1.start < range.end) {
            let range =
                range.start.saturating_sub(line.start)..range.end.min(line.end) - line.start;
            self.spans.extend((!range.is_empty()).then_some((*id, Span { range, secret })));
        }
    }

    /// Masks the value on another line, if line `id` is like `- name: TOKEN`.
    fn pair(&mut self, id: LineId, text: &str) {
        if pairs::name_ending_at(text, text.len()).is_none() {
            return;
        }
        let mut passage = Passage::default();
        self.around(id).iter().for_each(|(line, text)| passage.push(*line, text, "\n"));
        let own = passage.lines.iter().find(|(line, _)| *line == id);
        let name = own.and_then(|(_, own)| pairs::name_ending_at(&passage.text, own.end));
        if let Some(found) = name.and_then(|name| pairs::value(&passage.text, &name)) {
            self.add_from(&passage, found);
        }
    }

    /// Masks the secrets of a line that goes on in the next, as a command does after a backslash.
    fn continued(&mut self, id: LineId, text: &str) {
        // A mail's raw source that was quoted or pasted still has its soft line breaks.
        let is_soft_break = |text: &str| {
            text.ends_with('=') && SOFT_WIDTHS.contains(&text.len()) && text.contains(' ')
        };
        let (sign, separator) = match text {
            _ if id < self.continued_end => return,
            _ if text.ends_with(" \\") => ('\\', " "),
            _ if is_soft_break(text) => ('=', ""),
            _ => return,
        };
        let mut passage = Passage::default();
        for line in [id].into_iter().chain(self.following(id)) {
            let text = self.log.string(line);
            passage.push(line, text.strip_suffix(sign).unwrap_or(&text), separator);
            if !text.ends_with(sign) {
                break;
            }
        }
        self.continued_end = passage.lines.last().map_or(id, |(last, _)| last.plus(1));
        secrets(&passage.text).into_iter().for_each(|found| self.add_from(&passage, found));
    }

    /// Masks the values on the lines under one like `password: |`, `tokens:` or `"secret": {`.
    fn block(&mut self, id: LineId, text: &str) {
        if !text.ends_with([':', '|', '>', '-', '+', '{', '[', '(']) && !text.contains("<<") {
            return;
        }
        let heading = pattern!(concat!(
            r#"^([ +~-]*)"?([\w.-]+)"?"#,
            // A text in YAML or Terraform, or else a structure.
            r"(?:(: [|>][-+]?| += <<-?[A-Z]+)|:| ?[:=] (?:[{\[]|Some\())$",
        ));
        let Some(heading) = heading.captures(text) else { return };
        let name = heading.range(2).and_then(|name| Name::at(text, name.start, name.end));
        let Some(Name { sense, .. }) = name.filter(|name| name.sense.strength > Strength::Possible)
        else {
            return;
        };
        let indent = |text: &str| text.len() - text.trim_start_matches([' ', '-']).len();
        let body = self.following(id).map(|line| (line, self.log.string(line)));
        let body = body.take_while(|(_, line)| indent(line) > heading.text(1).len());
        let is_text = heading.get(3).is_some();
        let body: Vec<_> = body.take(if is_text { usize::MAX } else { MOST_ITEMS }).collect();
        for (line, text) in &body {
            let range = if is_text {
                let range = text.len() - text.trim_start().len()..text.trim_end().len();
                Some(range).filter(|_| !looks::is_stand_in(text.trim()))
            } else {
                item(text, sense).filter(|_| indent(text) == indent(&body[0].1))
            };
            self.add(*line, text, Found { range: range.unwrap_or_default(), kind: sense.kind });
        }
    }

    /// Masks the item after a secret's flag, in a list that has one argument on each line.
    fn listed_flag(&mut self, id: LineId, text: &str) {
        let flag = pattern!(r#"^[ \[]*(?:- )?["']?(--?[a-z][\w.-]*)["']?,?$"#);
        let flag = text.contains('-').then(|| flag.captures(text)?.range(1)).flatten();
        let name = flag.and_then(|flag| Name::at(text, flag.start, flag.end));
        let sense = name.map(|name| name.sense).filter(|it| it.strength == Strength::Sure);
        let Some((sense, next)) = sense.zip(self.following(id).next()) else { return };
        let text = self.log.string(next);
        let item = item(text.trim_end_matches(']'), sense);
        let range = item.filter(|range| !text[range.clone()].starts_with('-')).unwrap_or_default();
        self.add(next, &text, Found { range, kind: sense.kind });
    }

    /// Masks what is echoed beside a command that reads a password. `set -x` prints the commands
    /// of a pipe on lines of their own, in any order.
    fn traced_pipe(&mut self, id: LineId, text: &str) {
        let reader = pattern!(
            r"^\++ [^|]*(?:-stdin\b|--with-token|-fd[ =]0|\bsudo -S\b|\bchpasswd\b|\bsecrets? (?:set|create)\b)"
        );
        if !text.starts_with('+') || !reader.is_match(text) || text.contains(" --body") {
            return;
        }
        let echo = pattern!(r#"^\++ (?:echo(?: -n)?|printf(?: '?%s(?:\\n)?'?)?) ('.+'|\S+)$"#);
        let lines = self.around(id);
        let Some(own) = lines.iter().position(|(line, _)| *line == id) else { return };
        for (line, text) in &lines[own.saturating_sub(1)..lines.len().min(own + 2)] {
            let start = echo.captures(text).and_then(|groups| groups.range(1));
            // A script's own message.
            let start = start.filter(|it| {
                !pattern!(r"^.[A-Z][\w ]*: |(?i: (?:failed|error)\b|\blogg(?:ed|ing) in)")
                    .is_match(&text[it.clone()])
            });
            if let Some(found) =
                start.and_then(|range| value::argument(text, range.start, PASSWORD))
            {
                self.add(*line, text, found);
            }
        }
    }

    /// Masks the password of a traced `echo user:password | base64`.
    fn encoded_login(&mut self, id: LineId, text: &str) {
        let encoder = pattern!(r"^\++ base64(?: (?:-w|--wrap)[ =]?\d+)?$");
        if !text.starts_with('+') || !encoder.is_match(text) {
            return;
        }
        let login = pattern!(concat!(
            // The user, who may have no name, and the password.
            r"^\++ (?:(?:echo(?: -n)?|printf(?: '?%s'?)?) '?[\w.@-]*:|printf '?%s:%s'? \S+ '?)",
            r"([^\s/'].*?)'?$",
        ));
        for (line, text) in self.around(id) {
            if let Some(range) = login.captures(&text).and_then(|groups| groups.range(1)) {
                self.add(line, &text, Found { range, kind: PASSWORD });
            }
        }
    }
}

/// The secret in a line under its name: a lone value, a list's item, or the field `value`.
pub(super) fn item(text: &str, sense: Sense) -> Option<Range<usize>> {
    let item = pattern!(r#"^ *(?:- )?(?:"?value"? ?[:=] )?()(?:"[^"]*"|'.*'|\S*[^\s:{\[]),?$"#);
    let start = item.captures(text)?.range(1)?.start;
    let range = value::read(text, start, Within::List).range;
    let value = &text[range.clone()];
    // A list of secrets often gives only their names.
    let is_secret = looks::is_password_like(value)
        || sense.strength == Strength::Sure
            && !is_prose(value)
            && names::sense(value, "").is_none();
    (is_secret && !looks::is_harmless_as(value, sense.kind)).then_some(range)
}
