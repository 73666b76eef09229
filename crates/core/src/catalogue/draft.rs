//! Helps to write a rule: proposes one from a line, and shows what a draft matches.

use std::ops::Range;

use regex_syntax::hir::{Hir, HirKind};
use whyfail_protocol::rules::{Preview, Rule};
use whyfail_protocol::{ExcerptLine, RuleOrigin};

use super::check::ONLY_RULE;
use super::entry::Entry;
use super::{Catalogue, Matcher, shortened};
use crate::literals::one_letter;
use crate::log::Log;

const PREVIEWED_LINES: usize = 8;
/// How many bytes of a line a proposal is made from, and a preview shows.
const QUOTED_LENGTH: usize = 240;
const SPACES: &str = r"\s+";

/// What `draft` would match in `log`. Only its patterns need to be filled in.
pub(crate) fn preview(log: &Log, draft: &Rule) -> Preview {
    let catalogue = match Entry::compile(draft.clone(), RuleOrigin::User) {
        Ok(entry) => Catalogue::of(entry),
        Err(invalid) => return Preview { fault: Some(invalid.fault), ..Preview::default() },
    };
    let mut matcher = Matcher::new(&catalogue, log);
    let mut preview = Preview::default();
    let mut buffer = String::new();
    for id in log.all().iter() {
        let text = log.text(id, &mut buffer);
        if matcher.matches(ONLY_RULE, text, id) && !log.is_surrounding(id) {
            preview.count += 1;
            if preview.lines.len() < PREVIEWED_LINES {
                let (line, text) = (log.number(id), shortened(text, QUOTED_LENGTH));
                preview.lines.push(ExcerptLine { line, id, text });
            }
        }
    }
    preview
}

/// A rule that matches `line`, and the same message in another run. Any text matches a mask.
pub(crate) fn propose(line: &str) -> Rule {
    let quoted = opening(line.trim());
    let (mut pattern, mut title) = (String::new(), String::new());
    let mut done = 0;
    for (range, wildcard) in varying_parts(quoted) {
        let stable = &quoted[done..range.start];
        pattern.extend([&literal(stable), wildcard]);
        title.extend([stable, if wildcard == SPACES { " " } else { "…" }]);
        done = range.end;
    }
    pattern.push_str(&literal(&quoted[done..]));
    title.push_str(&quoted[done..]);
    let message = title.trim_start_matches(['…', ':', ' ']);
    let title = shortened(if message.is_empty() { quoted } else { message }, 80);
    Rule { id: slug(&title), title, pattern, hits: vec![quoted.to_owned()], ..Rule::default() }
}

/// The line, or as many of its first words as fit [`QUOTED_LENGTH`].
fn opening(line: &str) -> &str {
    if line.len() <= QUOTED_LENGTH {
        return line;
    }
    let cut = &line[..line.floor_char_boundary(QUOTED_LENGTH)];
    cut.rsplit_once(' ').map_or(cut, |(words, _)| words.trim_end())
}

/// The parts of `text` that differ from run to run, each with a regex for its kind.
fn varying_parts(text: &str) -> impl Iterator<Item = (Range<usize>, &'static str)> {
    let parts = pattern!(concat!(
        // In "exit code 137" and "HTTP 503", the number is the message.
        r"(?i:\b(?:code|status|errno|error|signal|exit|http):? \d{1,4}(?:$|[^\w./]|\.\B))",
        // A URL or a path; a position in a file.
        r#"|((?:\w+://|\b[A-Za-z]:\\|[\w.~@+-]*[/\\])[^\s'"`()\[\]<>,;]*[\w/\\]"#,
        r"|[\w.-]+\.\w+(?::\d+)+)",
        // A UUID, an address or a hash; a token.
        r"|\b([0-9a-fA-F]{8}-[0-9a-fA-F-]{27}|0x[0-9a-fA-F]+|[0-9a-f]{7,}|\w{20,})\b",
        // A number, unless it ends a name such as E0308 or x86.
        r"|\b(\d+(?:\.\d+)*)",
        r"|(\s{2,}|\t)",
        r"|(\[masked\])",
    ));
    parts.captures_iter(text).filter_map(|groups| {
        let part = groups.text(0);
        let wildcard = match (1..=5).find(|&group| groups.get(group).is_some())? {
            // "I/O" and "read/write" are words.
            1 if pattern!(r"^[A-Za-z]+/[A-Za-z]+$").is_match(part) => return None,
            1 => r"\S+",
            2 if !part.contains(|c: char| c.is_ascii_digit()) => return None,
            2 => r"[\w-]+",
            3 if part.contains('.') => r"[\d.]+",
            3 => r"\d+",
            4 => SPACES,
            _ => ".+",
        };
        Some((groups.range(0)?, wildcard))
    })
}

/// A regex for exactly `text`. The library's own would also escape each `-`, `#`, `&` and `~`.
pub(crate) fn literal(text: &str) -> String {
    let mut regex = String::new();
    for c in text.chars() {
        if regex_syntax::is_meta_character(c) && !"-#&~".contains(c) {
            regex.push('\\');
        }
        regex.push(c);
    }
    regex
}

/// The reverse of [`literal`]: all the text that `pattern` spells out, with stars for the rest.
pub(crate) fn fixed_text(pattern: &str) -> String {
    regex_syntax::parse(pattern).map_or_else(|_| pattern.to_owned(), |hir| spelt(&hir))
}

/// The recursion is bounded by the parser's limit on nesting.
fn spelt(hir: &Hir) -> String {
    const ANYTHING: &str = "***";
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => String::new(),
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(class) => {
            one_letter(class).map_or(ANYTHING.into(), |letter| char::from(letter).into())
        }
        HirKind::Capture(capture) => spelt(&capture.sub),
        HirKind::Repetition(repetition) => spelt(&repetition.sub),
        HirKind::Concat(parts) => parts.iter().map(spelt).collect(),
        HirKind::Alternation(branches) => branches
            .iter()
            .fold(ANYTHING.into(), |all, branch| format!("{all} {} {ANYTHING}", spelt(branch))),
    }
}

/// An id made of the first words of `title`.
pub(crate) fn slug(title: &str) -> String {
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.take(6).collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(60);
    if slug.is_empty() { "rule".to_owned() } else { slug }
}
