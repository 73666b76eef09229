//! Reports that name a file and then list its problems: ESLint, stylelint, JSHint, Pylint,
//! ShellCheck, PHP_CodeSniffer, Dialyzer, HTML-Proofer and their like.

use super::prelude::*;
use crate::structure::Block;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Shape(starts_with_line_number),
        Start("*  "),
        Start("* At "),
        Start("In "),
        Start("For more information:"),
        Start("ESLint found too many warnings"),
        Start(ESLINT_CRASHES),
        Anywhere(FAIL_UNDER),
        Start("************* Module "),
    ],
    parse,
};

const ESLINT_CRASHES: &str = "Oops! Something went wrong! :(";
/// Pylint's score is too low.
const FAIL_UNDER: &str = " below fail-under threshold";

fn starts_with_line_number(text: &str) -> bool {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (1..6).contains(&digits)
        && matches!(text.as_bytes()[digits..], [b':', ..] | [b' ', b'|' | b' ', ..])
}

fn line_number(line: &Line) -> Option<&str> {
    pattern!(r"^(?:[CRWEF]: *)?(\d+)(?::[\d:-]* |, *\d+:| \||  )").group(&line.text)
}

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if let Some(found) = pattern!(r"^In (\S+) line (\d+):$").captures(&at.text) {
        let body = at.paragraph(|_| true);
        let remark = body.iter().find(|line| line.text.starts_with('^'))?;
        let place = location(found.text(1), found.text(2));
        for remark in body.iter().filter(|line| line.text.starts_with('^')) {
            facts.entry(remark.id, place.clone());
        }
        return facts.message(Role::Lint, at.through(&body), remark.id, Some(place));
    }
    if at.text == "For more information:" {
        let links = at.paragraph(|line| line.text.contains("shellcheck.net/wiki/"));
        // Where more follows, the script may have let its remarks go.
        if at.ends_with(links.last()?.id) {
            facts.ends(Extent::Tool, Outcome::Failed);
        }
        return Some(at.through(&links).last());
    }
    if at.text.starts_with("ESLint found too many warnings") {
        // Each file's warnings are one block, and the counts follow them.
        let is_file = |block: &&Block| block.span.len() > 1 && block.role == Role::Warning;
        let blocks = facts.recent_blocks(LineId(0)).skip_while(|block| block.span.len() == 1);
        let files = blocks.take_while(is_file).count();
        facts.fails_for_warnings(files);
        return facts.summary();
    }
    if at.text == ESLINT_CRASHES {
        // An exception in this place is read as any other is.
        let reason = at.below().take(5).find(|line| line.text.starts_with("ESLint "))?;
        return facts.fatal(Role::Account, LineSpan::inclusive(at.id, reason.id), reason.id, None);
    }
    if at.text.contains(FAIL_UNDER) {
        return facts.summary();
    }
    if at.text.starts_with("****") {
        let body = at.paragraph(|line| !line.text.starts_with("****"));
        let error = body.iter().find(|line| pattern!(r"^[EF]:|: [EF]\d{4}").is_match(&line.text));
        let first = error.or(body.first())?;
        let remarks = body.iter().filter(|line| pattern!(r"^\S+:\d+:").is_match(&line.text));
        for (id, place) in remarks.filter_map(|line| Some((line.id, location_in(&line.text)?))) {
            facts.entry(id, place);
        }
        facts.block(Role::Lint, at.through(&body), first.id).location = location_in(&first.text);
        return Some(at.through(&body).last());
    }
    if !at.text.starts_with('*') {
        line_number(at)?;
    }
    let heading =
        pattern!(r"^(?:- |FILE: |Line +|>> )?([\w./\\@:()\[\]+-]*[\w\]-]\.[A-Za-z]\w{0,5}):?$");
    let is_furniture =
        |line: &Line| !line.text.contains(char::is_alphabetic) || line.text.starts_with("FOUND ");
    let above = at.above().take(5).find(|line| !is_furniture(line))?;
    let file = heading.group(&above.text).filter(|file| !file.starts_with("::"))?;
    let rest = at.paragraph(|line| line.indent > above.indent || line_number(line).is_some());
    // Source behind a gutter is a remark only if no mark singles out one line of it.
    // A table's row that only goes on has its first two cells empty.
    let is_marked = |line: &Line| {
        line.starts_with_any(&["> ", "|"]) && !pattern!(r"^\| +\| +\w").is_match(&line.text)
    };
    if at.is_quoted_source() && at.below().take(6).any(|line| is_marked(&line)) {
        return None;
    }
    let problems = || std::iter::once(&**at).chain(&rest);
    let says = |line: &&Line, severity: &crate::pattern::Pattern| {
        line_number(line).is_some() && severity.is_match(&line.text)
    };
    let is_error = |line: &&Line| says(line, pattern!(r"^\S+[ |]+(?:(?i:error):?|✖) "));
    let error = problems().find(is_error);
    let role = match error {
        Some(_) => Role::Diagnostic,
        None if says(&&**at, pattern!(r"^\S+[ |]+(?:(?i:warning):?|⚠) ")) => Role::Warning,
        None => Role::Lint,
    };
    let is_listed =
        |line: &&Line| is_error(line) || (role != Role::Diagnostic && !line.is_quoted_source());
    for line in problems().filter(is_listed) {
        if let Some(number) = line_number(line) {
            facts.entry(line.id, location(file, number));
        } else if line.text.starts_with("* ") {
            facts.entry(line.id, file);
        }
    }
    let first = error.unwrap_or(at);
    let caret = rest.first().filter(|next| pattern!(r"^\^ \w").is_match(&next.text));
    let span = LineSpan::new(above.id, at.through(&rest).end);
    facts.block(role, span, caret.unwrap_or(first).id).location =
        line_number(first).map(|number| location(file, number));
    Some(span.last())
}
