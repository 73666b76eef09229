//! A log that a program printed as a quoted string, as Python's `repr` and Go's `%q` do.

use bstr::{ByteSlice, ByteVec};

use super::prefix::variety;
use super::survey::bulk_of_paste;
use super::wording::reports_failure;
use crate::log::Log;

/// The lines of a path that only seems to have `\n` in it start in fewer ways.
const LEAST_VARIETY: u32 = 3;

pub(super) fn unescape(log: &mut Log) -> bool {
    let Some(id) = bulk_of_paste(log) else { return false };
    let line = log.unrendered(id);
    let Some(text) = unpacked(line).or_else(|| unpacked_without_quotes(line)) else { return false };
    let is_done = log.replace_with_lines(id, &text);
    log.settle();
    is_done
}

/// `line` with the output of a failed command written out.
fn unpacked(line: &str) -> Option<String> {
    // JSON has a pass of its own.
    let is_json = pattern!(r#"^\s*[\[{"]"#).is_match(line);
    if !line.contains(r"\n") || is_json || is_exception(line) {
        return None;
    }
    let output = pattern!(concat!(
        // Any other name may be a secret's, which is masked only beside its value.
        r"(?:^|(?:^|[ (])(?:stdout|stderr|output|out|err)[=:] ?)",
        // A copy may end within the string.
        r#"(b?(?:'((?:[^'\\]|\\.?)*)(?:'|$)|"((?:[^"\\]|\\.?)*)(?:"|$)))"#,
    ));
    let (mut parts, mut rest_from) = (Vec::new(), 0);
    for found in output.captures_iter(line) {
        let (quoted, text) = (found.range(1)?, unescaped(found.get(2).or(found.get(3))?));
        if is_failed_output(&text) {
            parts.extend([line[rest_from..quoted.start].to_owned(), text]);
            rest_from = quoted.end;
        }
    }
    parts.first()?;
    parts.push(line[rest_from..].to_owned());
    let parts = parts.iter().map(|part| part.trim_end()).filter(|part| !part.is_empty());
    Some(parts.collect::<Vec<_>>().join("\n"))
}

/// A string that was copied from between its quotes.
fn unpacked_without_quotes(line: &str) -> Option<String> {
    let (first, _) = line.split_once(r"\n")?;
    let is_open = |quote: char| first.matches(quote).count() % 2 == 1;
    let opens_a_value = pattern!(r"^\{|\b(?:printf|echo) ").is_match(first)
        || ['"', '\'', '`'].into_iter().any(is_open);
    // A string would have each backslash of a Windows path twice.
    let path = pattern!(r#"\b[A-Z]:\\|\\node_modules|\\[^ntrux"'/]"#);
    if opens_a_value || is_exception(first) || path.is_match(&line.replace(r"\\", "")) {
        return None;
    }
    // The escape may be a part of the secret, whose rest would then not be masked.
    let named =
        pattern!(r"(?i)(?:pass(?:wo?r?d|phrase)|pwd|secret|token|key)(?:_\w+)?(?:=|: ?)\S*\\");
    let in_address = pattern!(r"://[^\s/@]*\\[^\s/@]*@");
    if named.is_match(line) || in_address.is_match(line) {
        return None;
    }
    let as_json = serde_json::from_str(&format!("\"{line}\""));
    Some(as_json.unwrap_or_else(|_| unescaped(line))).filter(|text| is_failed_output(text))
}

/// An exception's message is better left whole.
fn is_exception(line: &str) -> bool {
    pattern!(r#"^[^'"]*(?:Error|Exception|[Aa]ssert)"#).is_match(line)
}

fn is_failed_output(text: &str) -> bool {
    text.lines().any(reports_failure) && variety(text.lines()) >= LEAST_VARIETY
}

fn unescaped(text: &str) -> String {
    let text = text.replace(r"\'", "'").replace(r#"\""#, "\"");
    Vec::unescape_bytes(text).to_str_lossy().into_owned()
}
