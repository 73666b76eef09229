//! Values that are given to a secret's name: in a variable, a flag, a header, a query, JSON, YAML,
//! XML or a sentence. This finds the value, `holds` says whether it is the secret, and `passphrase`
//! how many words it has.

mod holds;
mod passphrase;

use std::ops::Range;

use super::names::{self, COOKIE, HEADER, Sense};
use super::table::BARS;
use super::value::{self, Value, Within};
use super::words::Words;
use super::{Found, PASSWORD, just_before, looks, pairs, run_end, up_to_reach, urls};

const LONGEST_NAME: usize = 100;

static SCHEMES: Words =
    Words::new("apikey basic bearer bot digest key negotiate ntlm oauth ssws token");

/// How a value is given to a name.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `name=value`.
    Tight,
    /// `<name>value</name>`.
    Element,
    /// `--name value` or `config set name value`, which is also how a sentence mentions a flag.
    Flag,
    /// `name: value` or `name = value`, which is also how messages and source code look.
    Loose,
    /// `name value`, `name is value` or `name:value`, which is how anything looks.
    Beside,
}

/// A secret's name in its line.
pub(super) struct Name<'a> {
    /// The line up to a little after the name.
    near: &'a str,
    pub range: Range<usize>,
    text: &'a str,
    before: &'a str,
    pub sense: Sense,
}

/// Adds the secret, if any, that is given to the name around `at`. Returns where to go on.
pub(super) fn read(text: &str, at: usize, found: &mut Vec<Found>) -> usize {
    let end = run_end(text, at, names::is_name_byte);
    let Some(name) = Name::at(text, at, end) else { return end };
    let count = found.len();
    if let Some((start, form)) = name.assignment() {
        name.add_value(text, start, form, found);
    }
    if found.len() == count {
        found.extend(pairs::value(text, &name));
        return end;
    }
    // In `--secret dbPassword …`, the value is a name with a value of its own.
    let is_name = |value: &str| {
        value.len() < LONGEST_NAME
            && value.bytes().all(names::is_name_byte)
            && names::sense(value, "").is_some()
    };
    let values = found[count..].iter().filter(|found| !is_name(&text[found.range.clone()]));
    values.map(|found| found.range.end).fold(end, usize::max)
}

impl<'a> Name<'a> {
    /// The name that holds `at` and ends at `end`, if it is a secret's.
    pub(super) fn at(text: &'a str, at: usize, end: usize) -> Option<Self> {
        let bytes = text.as_bytes()[..at].iter().rev().take(LONGEST_NAME);
        let start = at - bytes.take_while(|&&byte| names::is_name_byte(byte)).count();
        let follows_escaped_break =
            start < at && text[..start].ends_with('\\') && text[start..].starts_with('n');
        let start = start + usize::from(follows_escaped_break);
        let name = Some(&text[start..end]).filter(|name| name.len() < LONGEST_NAME)?;
        if text[end..].starts_with(['/', '@']) {
            return None;
        }
        let before = just_before(text, start);
        let leading = before.strip_suffix(' ').filter(|_| !name.starts_with('-'));
        let leading =
            leading.and_then(|before| before.split_whitespace().next_back()).unwrap_or_default();
        let sense = names::sense(name, leading)?;
        Some(Self { near: up_to_reach(text, end), range: start..end, text: name, before, sense })
    }

    fn after(&self) -> &'a str {
        &self.near[self.range.end..]
    }

    fn is_flag(&self) -> bool {
        self.text.starts_with('-') || self.before.ends_with(" /")
    }

    /// Whether it is one word, which a sentence may hold too.
    pub(super) fn is_word(&self) -> bool {
        let rest = &self.text[1..];
        self.text.bytes().all(|byte| byte.is_ascii_alphabetic())
            && (names::is_in_capitals(rest) || !rest.contains(char::is_uppercase))
    }

    /// Whether only indentation, a list's dash, a trace's plus, a bar or an arrow comes before it.
    fn starts_line(&self) -> bool {
        self.before.chars().all(|c| " \t-+<>*".contains(c) || BARS.contains(&c))
    }

    fn within(&self) -> Within {
        if self.before.ends_with(['?', '&']) || self.before.ends_with("&amp;") {
            Within::Query
        } else if self.before.ends_with([';', ','])
            || !names::is_in_capitals(self.text) && !self.is_flag()
        {
            Within::List
        } else {
            Within::Words
        }
    }

    /// Where the value starts.
    fn assignment(&self) -> Option<(usize, Form)> {
        let (rest, form) = match self.element() {
            Some(content) => (content, Form::Element),
            None if self.before.ends_with('<') || self.before.ends_with("::") => return None,
            None => self.after_sign().or_else(|| self.next_word())?,
        };
        let wrapper = pattern!(concat!(
            // As in `["…"]`, `Some("…")`, `{"value": "…"}` and `name: String = "…"`.
            r"^(\[ *|(?:Some|PASSWORD)\(|\{ *\W*value\W*?[:=] *|&?\w+ = ",
            // Go's list and its dumps, and a value that was empty before.
            r#"|\[\]string\{|\(string\) \(len=\d+\) |"" [-=]> )\\*["']"#,
        ));
        let rest = &rest[wrapper.group(rest).map_or(0, str::len)..];
        let is_in_path = self.before.ends_with(['/', '\\']) && !self.is_flag();
        (form == Form::Tight || !is_in_path).then_some((self.near.len() - rest.len(), form))
    }

    /// The content of `<name>`, or of `<entry key="name">`.
    fn element(&self) -> Option<&'a str> {
        let opening = pattern!(r#"<(?:\w+:|\w+ (?:name|key)=["'])?$"#);
        let (attributes, content) = self.after().split_once('>')?;
        let is_element = !attributes.contains("value")
            && !content.starts_with([' ', '<'])
            && content.contains("</")
            && opening.is_match(self.before);
        is_element.then_some(content)
    }

    /// What follows a sign such as `=` or `:`.
    fn after_sign(&self) -> Option<(&'a str, Form)> {
        let after = self.after();
        let closed = after.trim_start_matches(['\\', '"', '\'', ']']);
        let spaced = closed.trim_start_matches([' ', '\t']);
        if spaced.starts_with("==") || spaced.starts_with("::") {
            return None;
        }
        // CMake puts a type before the sign.
        let tight = ["=", "+=", ":STRING="].iter().find_map(|sign| closed.strip_prefix(sign));
        if let Some(rest) = tight.filter(|rest| !rest.starts_with("> ") && !rest.starts_with(">\""))
        {
            return Some((rest, Form::Tight));
        }
        if let Some(rest) = after.strip_prefix(':')
            && !rest.starts_with([' ', '\t', '"', '\'', '='])
        {
            // Go prints maps and structs so, and a header may have no space.
            let is_field = self.text.eq_ignore_ascii_case(PASSWORD) && !self.before.ends_with(':')
                || self.text.starts_with("X-")
                || self.text.starts_with("x-");
            return Some((
                rest,
                if self.is_flag() || is_field { Form::Tight } else { Form::Beside },
            ));
        }
        let rest =
            ["=>", ":=", "?=", "=", ":"].iter().find_map(|sign| spaced.strip_prefix(sign))?;
        let is_in_list = self.before.ends_with(';') && spaced.starts_with("= ");
        Some((rest.trim_start(), if is_in_list { Form::Tight } else { Form::Loose }))
    }

    /// What follows with no sign: the next argument, item, column or word.
    fn next_word(&self) -> Option<(&'a str, Form)> {
        let after = self.after();
        if let Some(rest) = after.strip_prefix('(') {
            let is_literal = self.sense.kind == PASSWORD && rest.starts_with(['"', '\'']);
            return is_literal.then_some((rest, Form::Beside));
        }
        let closed = after.trim_start_matches(['\\', '"', '\'', ']']);
        let cell = after.strip_prefix(',').filter(|_| self.before.is_empty());
        // A row of CSV, and not its header or a list of names.
        let is_value = |rest: &&str| {
            let cell = rest.split(',').next().unwrap_or(rest);
            !names::is_in_capitals(cell) && looks::is_password_like(cell)
        };
        if let Some(cell) = cell.filter(is_value) {
            return Some((cell, Form::Beside));
        }
        let is_item = closed.starts_with(',')
            && (closed.len() < after.len() || self.is_flag() && self.before.ends_with(", "));
        let gap = closed.strip_prefix(|c| c == ' ' || c == '\t' || is_item)?;
        let word = gap.trim_start();
        let setter = pattern!(r"(?:\b(?:set|setenv|setx|config|configure|ENV) (?:-\S+ )*\S*|\(.)$");
        let is_set =
            (!self.is_word() || !is_item && word.starts_with('\'')) && setter.is_match(self.before);
        if self.text.starts_with('-') || is_set && is_item == self.before.ends_with(['"', '\'']) {
            return Some((word, Form::Flag));
        }
        let column =
            word.strip_prefix(BARS).or(word.strip_prefix("->")).and_then(|it| it.strip_prefix(' '));
        let is_column = column.is_some() || word.len() < gap.len() || closed.starts_with('\t');
        let is_variable = names::is_in_capitals(self.text) && !self.text.contains('-');
        if is_column && is_variable && self.starts_line() {
            return Some((column.unwrap_or(word).trim_start(), Form::Loose));
        }
        if let Some(rest) = word.strip_prefix("is: ") {
            return Some((rest, Form::Loose));
        }
        let linked = ["is ", "to "].iter().find_map(|link| word.strip_prefix(link));
        Some((linked.or(column).unwrap_or(word), Form::Beside))
    }

    fn add_value(&self, text: &str, start: usize, form: Form, found: &mut Vec<Found>) {
        let after_scheme = self.after_scheme(start);
        let (start, form) = after_scheme.map_or((start, form), |start| (start, Form::Flag));
        let near = self.value(self.near, start, form);
        let kind = self.sense.kind;
        found.extend(self.plain_words(start, form).map(|range| Found { range, kind }));
        if !self.holds(&near, form) {
            return;
        }
        let Value { mut range, is_quoted } = self.value(text, start, form);
        if !is_quoted && after_scheme.is_none() {
            let words = self.last_word_end(text, range.end, form);
            found.extend(words.map(|end| Found { range: start..end, kind }));
        }
        if is_quoted {
            let is_list = self.near[self.range.end..start].contains('[');
            // Terraform shows a change as `"old" -> "new"`.
            let items = value::further_items(text, range.end, if is_list { "," } else { " ->" });
            found.extend(items.map(|range| Found { range, kind }));
        }
        range.start += urls::public_length(&text[range.clone()]);
        found.push(Found { range, kind });
    }

    /// Where the credentials start, if the value is like `Bearer …`.
    fn after_scheme(&self, start: usize) -> Option<usize> {
        let word = run_end(self.near, start, |byte| b"\\\"'[".contains(&byte));
        let end = run_end(self.near, word, |byte| byte.is_ascii_alphabetic());
        let is_scheme = SCHEMES.has(&self.near[word..end]) && self.near[end..].starts_with(' ');
        (is_scheme && self.sense.kind == HEADER).then_some(end + 1)
    }

    fn value(&self, text: &str, start: usize, form: Form) -> Value {
        let rest = &self.near[start..];
        let until = |end: usize, within| Value {
            range: start..value::bare_end(text, start, end, within),
            is_quoted: false,
        };
        let up_to = |end: &str| start + rest.find(end).unwrap_or(0);
        let mut value = match form {
            Form::Element => until(up_to("</"), Within::Words),
            _ if rest.starts_with(['"', '\'', '\\']) => value::read(text, start, Within::Words),
            Form::Loose if self.sense.kind == COOKIE => until(usize::MAX, Within::Words),
            // A connection string's value may hold spaces.
            Form::Tight if self.before.ends_with(';') => until(up_to(";"), Within::List),
            _ => value::read(text, start, self.within()),
        };
        let ends_sentence = !value.is_quoted && text[value.range.clone()].ends_with(['.', ':']);
        value.range.end -= usize::from(form == Form::Beside && ends_sentence);
        value
    }
}
