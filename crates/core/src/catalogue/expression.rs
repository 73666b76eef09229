//! The regexes of rules.

use std::sync::OnceLock;

use regex_automata::meta::{Config, Regex};
use regex_automata::util::syntax;
use regex_automata::{Input, PatternID};
use regex_syntax::hir::Hir;

use super::matcher::LONG_LINE;

const MAX_SOURCE_BYTES: usize = 20_000;
const ASCII_SIZE_LIMIT: usize = 512 << 10;
const UNICODE_SIZE_LIMIT: usize = 2 << 20;

/// A rule's regex, compiled on first use.
///
/// It means what the regex crate's default syntax says. But Unicode classes take many times longer
/// to compile, and on an ASCII line they make no difference, so such a line gets an ASCII form.
pub(super) struct Expression {
    source: String,
    ascii: OnceLock<Option<Regex>>,
    unicode: OnceLock<Option<Regex>>,
}

impl Expression {
    /// An expression that is known to be valid.
    pub(super) fn trusted(source: &str) -> Self {
        Self { source: source.to_owned(), ascii: OnceLock::new(), unicode: OnceLock::new() }
    }

    /// An expression with its syntax tree, or a sentence on what is wrong with it.
    pub(super) fn checked(source: &str) -> Result<(Self, Hir), String> {
        const TOO_LARGE: &str = "is too large. Shorten it, or lower its repetition counts.";
        if source.is_empty() {
            return Err("is empty. Give it some words of the line.".to_owned());
        }
        if source.len() > MAX_SOURCE_BYTES {
            return Err(TOO_LARGE.to_owned());
        }
        let hir = regex_syntax::parse(source).map_err(|error| describe(source, &error))?;
        let expression = Self::trusted(source);
        match expression.regex("") {
            Some(_) => Ok((expression, hir)),
            None => Err(TOO_LARGE.to_owned()),
        }
    }

    fn regex(&self, text: &str) -> Option<&Regex> {
        let compile = |unicode, size_limit| {
            // The scan has picked the line by a literal already, and a prefilter is slow to build.
            let config = Config::new().auto_prefilter(false).utf8_empty(false);
            let mut builder = Regex::builder();
            builder.syntax(syntax::Config::new().unicode(unicode).utf8(false));
            builder.configure(config.nfa_size_limit(Some(size_limit))).build(&self.source).ok()
        };
        let ascii = || self.ascii.get_or_init(|| compile(false, ASCII_SIZE_LIMIT)).as_ref();
        let unicode = || self.unicode.get_or_init(|| compile(true, UNICODE_SIZE_LIMIT)).as_ref();
        // On a giant line, a Unicode `\b` would force the slowest engine.
        if text.len() > LONG_LINE || text.is_ascii() {
            ascii().or_else(unicode)
        } else {
            unicode().or_else(ascii)
        }
    }

    pub(super) fn is_match(&self, text: &str) -> bool {
        self.regex(text).is_some_and(|regex| regex.is_match(text))
    }

    pub(super) fn group_names(&self) -> impl Iterator<Item = &str> {
        // Most expressions have no named group, and need not be compiled to say so.
        let regex = self.source.contains('<').then(|| self.regex("")).flatten();
        regex
            .into_iter()
            .flat_map(|regex| regex.group_info().pattern_names(PatternID::ZERO))
            .flatten()
    }

    /// Each named group that takes part in the first match, with its text.
    pub(super) fn groups<'t>(&self, text: &'t str) -> Vec<(&str, &'t str)> {
        let captures = self.regex(text).and_then(|regex| {
            // Finding a match is quick, but finding its groups is slow for every byte of it.
            let start = regex.find(text)?.start();
            let input = Input::new(&text[..text.floor_char_boundary(start + LONG_LINE)]);
            let mut captures = regex.create_captures();
            regex.search_captures(&input.range(start..), &mut captures);
            Some(captures)
        });
        let Some(captures) = captures else { return Vec::new() };
        self.group_names()
            .filter_map(|name| Some((name, text.get(captures.get_group_by_name(name)?.range())?)))
            .collect()
    }
}

/// The library's own message draws the whole pattern over several lines; this takes one.
fn describe(source: &str, error: &regex_syntax::Error) -> String {
    use regex_syntax::ast::ErrorKind;

    let (fault, span) = match error {
        regex_syntax::Error::Parse(error) => {
            let fault = match error.kind() {
                ErrorKind::UnsupportedLookAround => {
                    "look-around is not supported; use `near` or `not_near`".to_owned()
                }
                kind => kind.to_string(),
            };
            (fault, error.span())
        }
        regex_syntax::Error::Translate(error) => (error.kind().to_string(), error.span()),
        other => return format!("is not a valid regex: {other}"),
    };
    let place = super::shortened(source.get(span.start.offset..).unwrap_or_default(), 20);
    let place = if place.is_empty() { "its end".to_owned() } else { format!("`{place}`") };
    format!("is not a valid regex at {place}: {fault}.")
}
