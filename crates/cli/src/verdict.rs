//! The verdict as text for a terminal, and as JSON.

use std::io::{self, Write};

use anstyle::Style;
use whyfail_core::protocol::rows::{Content, counted};
use whyfail_core::protocol::{
    Comparison, Finding, KnownIssue, LineId, Outcome, Verdict, count_failures,
};
use whyfail_core::{Analysis, view};

use crate::input::Opened;
use crate::rows::Printer;
use crate::terminal::{ACCENT, BAD, FAINT, GOOD, PLAIN, Paint, WARNING};

const EXCERPT_LINES: usize = 16;
/// How many entries a list shows before it gives the count of the rest.
const LISTED: usize = 8;
const LABEL_WIDTH: usize = 13;
const TEXT_WIDTH: usize = 84;

pub fn json(verdict: &Verdict, out: &mut dyn Write) -> io::Result<()> {
    // JSON lets DEL and the C1 controls stand in a string, and a terminal would act on them.
    let json = serde_json::to_string_pretty(verdict)?;
    for piece in json.split_inclusive(is_late_control) {
        match piece.chars().next_back().filter(|&last| is_late_control(last)) {
            Some(last) => write!(out, "{}\\u{:04x}", piece.trim_end_matches(last), last as u32)?,
            None => out.write_all(piece.as_bytes())?,
        }
    }
    writeln!(out)
}

fn is_late_control(c: char) -> bool {
    ('\x7f'..='\u{9f}').contains(&c)
}

pub fn text(opened: &Opened, paint: Paint, out: &mut dyn Write) -> io::Result<()> {
    let analysis = opened.analysis();
    let verdict = analysis.verdict();
    let mut sheet = Sheet { analysis, paint, out };
    sheet.heading(opened.all().len() > 1)?;
    if let Some((cause, others)) = verdict.findings.split_first() {
        sheet.cause(cause)?;
        if let Some(issue) = &cause.known_issue {
            sheet.known_issue(issue)?;
        }
        sheet.next_steps(cause)?;
        sheet.excerpt(cause)?;
        sheet.failures()?;
        sheet.other_findings(others, verdict.more_findings as usize)?;
    }
    if let Some(comparison) = &verdict.baseline {
        sheet.comparison(comparison)?;
    }
    sheet.notices()?;
    sheet.other_logs(opened.all())
}

struct Sheet<'a> {
    analysis: &'a Analysis,
    paint: Paint,
    out: &'a mut dyn Write,
}

impl Sheet<'_> {
    fn heading(&mut self, name_the_log: bool) -> io::Result<()> {
        let verdict = self.analysis.verdict();
        let (word, style) = outcome(verdict.outcome);
        let name = name_the_log.then(|| self.analysis.name().to_owned());
        let title = verdict.build.label().into_iter().chain(name).collect::<Vec<_>>().join(", ");
        let word = self.paint.text(style.bold(), &format!("{:LABEL_WIDTH$}", word.to_uppercase()));
        let title = match verdict.outcome {
            _ if !title.is_empty() => &title,
            Outcome::Unknown => "The text does not say how a run ended.",
            _ => self.analysis.name(),
        };
        writeln!(self.out, "{word}{}", self.paint.text(PLAIN.bold(), title))?;
        self.field("", FAINT, verdict.build.url.as_deref().unwrap_or_default())?;
        self.list("Changes", verdict.build.changes.iter().cloned(), 0)?;
        if verdict.outcome == Outcome::Failed && verdict.findings.is_empty() {
            self.field("Cause", PLAIN, "No line stands out. Read the log with `whyfail fold`.")?;
        }
        Ok(())
    }

    fn cause(&mut self, cause: &Finding) -> io::Result<()> {
        writeln!(self.out)?;
        let label = if cause.best_guess { "Best guess" } else { "Cause" };
        self.message(label, cause)?;
        let location = cause.location.as_ref().map(|at| format!(", {at}")).unwrap_or_default();
        self.line("At", PLAIN, &format!("line {}{location}", cause.line))?;
        self.line("In", PLAIN, &cause.path.join(" › "))?;
        self.field("Reasons", PLAIN, &cause.reasons.join("; "))
    }

    /// The lines that state the fault, with their indentation but without what they all share.
    fn message(&mut self, mut label: &str, cause: &Finding) -> io::Result<()> {
        let mut ids: Vec<LineId> = cause.message.iter().map(|line| line.id).collect();
        ids.extend(ids.is_empty().then_some(cause.id));
        let texts: Vec<String> = ids.iter().map(|&id| self.collapsed(id)).collect();
        let filled = texts.iter().filter(|text| !text.is_empty());
        let margin = filled.map(|text| text.len() - text.trim_ascii_start().len()).min();
        for (&id, text) in ids.iter().zip(&texts).filter(|(_, text)| !text.is_empty()) {
            let style = if id == cause.id { BAD.bold() } else { PLAIN };
            self.line(std::mem::take(&mut label), style, &text[margin.unwrap_or(0)..])?;
        }
        Ok(())
    }

    fn collapsed(&self, line: LineId) -> String {
        view::line_row(self.analysis, line).content.to_string().trim_end().to_owned()
    }

    fn known_issue(&mut self, issue: &KnownIssue) -> io::Result<()> {
        writeln!(self.out)?;
        self.field("Known issue", PLAIN.bold(), &issue.title)?;
        self.field("Why", PLAIN, &issue.why)?;
        self.field("Fix", GOOD, &issue.fix)?;
        self.field("Kind", PLAIN, issue.category.map_or("", |category| category.advice()))?;
        self.line("Source", ACCENT, issue.url.as_deref().unwrap_or_default())
    }

    fn next_steps(&mut self, cause: &Finding) -> io::Result<()> {
        let mut rows: Vec<(&str, Style, String)> = Vec::new();
        let mut add = |mut label, style, lines: Vec<String>| {
            rows.extend(lines.into_iter().map(|line| (std::mem::take(&mut label), style, line)));
        };
        // A part of a script would be worse to run than none of it.
        match cause.reproduce.iter().flat_map(|text| text.lines()).collect::<Vec<_>>() {
            lines if lines.len() > LISTED => {
                let length = counted(lines.len(), "line");
                add(
                    "Reproduce",
                    PLAIN,
                    vec![format!("The step's script, of {length}; --format json has it.")],
                );
            }
            lines => add("Reproduce", PLAIN.bold(), lines.into_iter().map(Into::into).collect()),
        }
        add("Code", ACCENT, cause.source_url.iter().cloned().collect());
        add("Docs", ACCENT, cause.docs.iter().cloned().collect());
        add(
            "Rerun",
            PLAIN,
            self.analysis.verdict().rerun.advice().into_iter().map(Into::into).collect(),
        );
        if cause.known_issue.is_none() {
            add("Search", FAINT, cause.searches(&[]).map(|(_, address)| address).collect());
        }
        if !rows.is_empty() {
            writeln!(self.out)?;
        }
        rows.iter().try_for_each(|(label, style, text)| self.line(label, *style, text))
    }

    fn failures(&mut self) -> io::Result<()> {
        let verdict = self.analysis.verdict();
        // A single failure is the cause, which has been shown.
        let Some(summary) = verdict.failure_summary().filter(|_| verdict.failures.len() > 1) else {
            return Ok(());
        };
        writeln!(self.out)?;
        self.line("Failures", PLAIN.bold(), &summary)?;
        let mut failures: Vec<_> = verdict.failures.iter().collect();
        failures.sort_by_key(|failure| failure.finding.unwrap_or(usize::MAX));
        self.list(
            "",
            failures.iter().map(|it| format!("line {}: {}", it.line, clipped(&it.name))),
            0,
        )
    }

    fn excerpt(&mut self, cause: &Finding) -> io::Result<()> {
        let rows = view::excerpt(self.analysis, EXCERPT_LINES);
        let mut lines = rows.iter().filter(|row| matches!(row.content, Content::Line(_)));
        let is_shown = |id| id == cause.id || cause.message.iter().any(|line| line.id == id);
        let adds_a_line = lines.clone().any(|row| !is_shown(row.line));
        let Some(last) = lines.next_back().filter(|_| adds_a_line) else { return Ok(()) };
        let printer = Printer::new(self.paint, last.number, Vec::new());
        writeln!(self.out)?;
        rows.iter().try_for_each(|row| printer.print(row, self.out))
    }

    fn other_findings(&mut self, others: &[Finding], unlisted: usize) -> io::Result<()> {
        let failures = &self.analysis.verdict().failures;
        let describe = |(finding, index): (&Finding, usize)| {
            let text = clipped(self.collapsed(finding.id).trim_start());
            let own = failures.iter().filter(|failure| failure.finding == Some(index));
            let count = count_failures(own.clone()).filter(|_| own.count() > 1);
            let issue = finding.known_issue.as_ref().map(|issue| issue.title.clone());
            let remarks: String =
                count.into_iter().chain(issue).map(|it| format!(" ({it})")).collect();
            format!("line {}: {text}{remarks}", finding.line)
        };
        let described: Vec<_> = others.iter().zip(1..).map(describe).collect();
        if !described.is_empty() {
            writeln!(self.out)?;
        }
        self.list("Also", described.into_iter(), unlisted)
    }

    fn comparison(&mut self, comparison: &Comparison) -> io::Result<()> {
        writeln!(self.out)?;
        self.field("Baseline", PLAIN, &comparison.summary())?;
        let changes = comparison.changed_commands.iter().map(|command| {
            let sides = [("added", &command.added), ("removed", &command.removed)];
            let sides = sides.iter().filter(|(_, arguments)| !arguments.is_empty());
            let sides: Vec<_> =
                sides.map(|(verb, them)| format!("{verb} {}", clipped(&them.join(" ")))).collect();
            format!("line {}, {}: {}", command.line, command.program, sides.join("; "))
        });
        self.list("Changed", changes, 0)
    }

    fn notices(&mut self) -> io::Result<()> {
        let verdict = self.analysis.verdict();
        let related = verdict.findings.first().map_or(0, |cause| cause.related);
        let counts = [("Related", related, "error"), ("Harmless", verdict.harmless_lines, "line")];
        let counts: Vec<_> = counts.into_iter().filter(|&(_, count, _)| count > 0).collect();
        if !counts.is_empty() || !verdict.notices.is_empty() {
            writeln!(self.out)?;
        }
        for (label, count, noun) in counts {
            self.line(label, PLAIN, &counted(count as usize, noun))?;
        }
        verdict.notices.iter().try_for_each(|notice| self.field("Note", WARNING, notice))?;
        self.line("Full log", ACCENT, verdict.build.console_url.as_deref().unwrap_or_default())
    }

    fn other_logs(&mut self, logs: &[Analysis]) -> io::Result<()> {
        let mut others: Vec<_> =
            logs.iter().zip(1..).filter(|&(log, _)| !std::ptr::eq(log, self.analysis)).collect();
        if others.is_empty() {
            return Ok(());
        }
        others.sort_by_key(|(log, _)| log.verdict().outcome != Outcome::Failed);
        let entries = others.iter().map(|(log, number)| {
            format!("{number:<3} {:8}{}", outcome(log.verdict().outcome).0, log.name())
        });
        writeln!(self.out)?;
        self.list("Other logs", entries, 0)?;
        self.line("", FAINT, "Open one with --log NUMBER or --log NAME.")
    }

    /// The first few `entries` under one label, and the count of the others with `unlisted` more.
    fn list(
        &mut self,
        label: &str,
        entries: impl ExactSizeIterator<Item = String>,
        unlisted: usize,
    ) -> io::Result<()> {
        let more = entries.len().saturating_sub(LISTED) + unlisted;
        for (index, entry) in entries.take(LISTED).enumerate() {
            self.line(if index == 0 { label } else { "" }, PLAIN, &entry)?;
        }
        if more > 0 { self.line("", FAINT, &format!("and {more} more")) } else { Ok(()) }
    }

    /// Prose beside its label, wrapped at spaces.
    fn field(&mut self, mut label: &str, style: Style, text: &str) -> io::Result<()> {
        for mut rest in text.lines() {
            while !rest.is_empty() {
                let fits = rest.floor_char_boundary(TEXT_WIDTH);
                let space = rest[..fits].rfind(' ').or_else(|| rest.find(' '));
                let end = space.filter(|_| fits < rest.len()).unwrap_or(rest.len());
                self.line(std::mem::take(&mut label), style, &rest[..end])?;
                rest = rest[end..].trim_start();
            }
        }
        Ok(())
    }

    /// One line beside its label, unbroken so that it can be copied; nothing if it is empty.
    fn line(&mut self, label: &str, style: Style, text: &str) -> io::Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        let label = self.paint.text(FAINT, &format!("{label:LABEL_WIDTH$}"));
        writeln!(self.out, "{label}{}", self.paint.text(style, text))
    }
}

fn outcome(outcome: Outcome) -> (&'static str, Style) {
    match outcome {
        Outcome::Failed => ("failed", BAD),
        Outcome::Passed => ("passed", GOOD),
        Outcome::Unknown => ("unknown", WARNING),
    }
}

/// As much of `text` as an entry of a list may take.
fn clipped(text: &str) -> String {
    let end = text.floor_char_boundary(2 * TEXT_WIDTH);
    if end < text.len() { format!("{}…", &text[..end]) } else { text.to_owned() }
}
