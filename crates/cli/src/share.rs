//! `whyfail link`, `whyfail unlink` and the reports.

use std::cell::RefCell;
use std::env;
use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::path::Path;

use clap::ValueHint;
use whyfail_core::protocol::LineSpan;
use whyfail_core::protocol::share::{DEFAULT_VIEWER, Link, MAIL_LINE, ReportFormat, ShareOptions};
use whyfail_core::share::{self, LinkError, MOST_BYTES, NoLink, Original};
use whyfail_core::{Analysis, view};

use crate::input::{self, Source};
use crate::{Result, terminal};

/// The length of the link in a Markdown or HTML report, unless one is given.
const REPORT_LINK: u32 = 4000;

/// The flags of `link`, and of `--format markdown`, `html` and `mail`.
#[derive(clap::Args)]
#[command(next_help_heading = "Links and reports")]
pub struct ReportArgs {
    /// The whyfail page that opens the link; without one, a report has no link
    #[arg(long, env = "WHYFAIL_VIEWER", value_name = "URL", value_hint = ValueHint::Url)]
    viewer: Option<String>,
    /// The longest that the link may be; a log that does not fit travels as an excerpt
    #[arg(long, value_name = "N")]
    max_chars: Option<u32>,
    /// The line or lines to point the reader to, as in 204 or 198-204
    #[arg(long, value_name = "LINES", value_parser = line_range)]
    lines: Option<(u32, u32)>,
    /// A few words to the reader
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Further text to mask wherever it occurs; may be repeated
    #[arg(long, value_name = "TEXT")]
    mask: Vec<String>,
    /// Leave secrets as they are; a whole log then travels as it came, with any mail headers
    #[arg(long)]
    no_mask: bool,
}

#[derive(clap::Args)]
pub struct LinkArgs {
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    sharing: ReportArgs,
}

#[derive(clap::Args)]
pub struct UnlinkArgs {
    /// The link, or any text that holds it; `-` reads standard input
    #[arg(value_name = "LINK", required = true)]
    link: Vec<String>,
}

fn line_range(text: &str) -> std::result::Result<(u32, u32), &'static str> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last => Ok((first, last)),
        _ => Err("give a line's number, as in 204, or a range, as in 198-204"),
    }
}

impl ReportArgs {
    /// The viewer that was given. CI services set a variable that has no value to nothing.
    fn viewer(&self) -> Option<&str> {
        self.viewer.as_deref().filter(|viewer| !viewer.is_empty())
    }

    /// What to mask, for text that has no link.
    pub fn masking(&self) -> ShareOptions {
        masking(self.no_mask, &self.mask)
    }

    fn options(&self, analysis: &Analysis, max_chars: Option<u32>) -> Result<ShareOptions> {
        let mut options = ShareOptions {
            max_chars: self.max_chars.or(max_chars),
            note: self.note.clone().unwrap_or_default(),
            ..self.masking()
        };
        if let Some((first, last)) = self.lines {
            let end = view::number_of(analysis, view::line_numbered(analysis, u32::MAX));
            if first > end {
                return Err(format!("The log ends at line {end}. Give --lines within it.").into());
            }
            let [first, last] = [first, last].map(|number| view::line_numbered(analysis, number));
            options.place = Some(LineSpan::inclusive(first, last));
        }
        Ok(options)
    }
}

/// Options that mask the secrets in this process's variables too, unless `no_mask` is set.
pub fn masking(no_mask: bool, also_mask: &[String]) -> ShareOptions {
    let text = |text: OsString| text.to_string_lossy().into_owned();
    let variables = env::vars_os().map(|(name, value)| (text(name), text(value)));
    ShareOptions {
        mask: !no_mask,
        also_mask: also_mask.to_vec(),
        known_secrets: share::environment_secrets(variables),
        ..ShareOptions::default()
    }
}

/// Tells the user what they should know before they send `link`.
fn describe(link: &Link) {
    if link.is_excerpt {
        terminal::note(format!("The link holds {}.", link.summary));
    }
    note_masked(link);
    link.warnings.iter().for_each(terminal::note);
}

/// Says what was masked. Standard error may itself be a public log, so it gets no hint of a value.
fn note_masked(link: &Link) {
    const MOST_LISTED: usize = 5;
    let list = link.masked.iter().take(MOST_LISTED).map(|secret| match secret.lines.first() {
        Some(line) => format!("{} (line {line})", secret.kind),
        None => secret.kind.clone(),
    });
    let more = link.masked.get(MOST_LISTED..).filter(|more| !more.is_empty());
    let list: Vec<_> = list.chain(more.map(|more| format!("{} more", more.len()))).collect();
    if !list.is_empty() {
        terminal::note(format!(
            "Masked: {}. `whyfail unlink` shows all that is shared.",
            list.join(", ")
        ));
    }
}

pub fn link(args: &LinkArgs, out: &mut dyn Write) -> Result {
    let files = &args.source.files;
    let keeps_original = args.sharing.no_mask && files.len() <= 1;
    let copy = RefCell::new(Vec::new());
    let opened = args.source.open_with(&mut |input| {
        if keeps_original { Box::new(Tee { input, copy: &copy }) } else { input }
    })?;
    let (name, bytes) =
        (input::name(files.first().map_or(Path::new("-"), |path| path)), copy.take());
    let original = keeps_original.then_some(Original { name: &name, bytes: &bytes });
    let options = args.sharing.options(opened.analysis(), None)?;
    let draft = share::draft(opened.analysis(), &options, original)?;
    let link = share::link(&draft, args.sharing.viewer().unwrap_or(DEFAULT_VIEWER))?;
    describe(&link);
    Ok(writeln!(out, "{}", link.url)?)
}

/// A reader that keeps a copy of what it reads, until that is more than a link may hold.
struct Tee<'a> {
    input: Box<dyn Read + 'a>,
    copy: &'a RefCell<Vec<u8>>,
}

impl Read for Tee<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        let mut copy = self.copy.borrow_mut();
        if copy.len() <= MOST_BYTES {
            copy.extend_from_slice(&buffer[..count]);
        }
        Ok(count)
    }
}

impl Drop for Tee<'_> {
    /// An archive's reader stops at its last member, before the padding that follows it.
    fn drop(&mut self) {
        _ = io::copy(&mut self.take(MOST_BYTES as u64), &mut io::sink());
    }
}

pub fn unlink(args: &UnlinkArgs, out: &mut dyn Write) -> Result {
    let text = if args.link == ["-"] {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        share::link_text(&bytes)
    } else {
        args.link.join("\n")
    };
    let log = share::unlink(&text)?;
    if !io::stdout().is_terminal() {
        return Ok(out.write_all(&log)?);
    }
    if log.contains(&0) {
        return Err("This link holds a file that is not plain text. \
            Save it (whyfail unlink LINK > log) or pipe it to whyfail."
            .into());
    }
    for line in String::from_utf8_lossy(&log).lines() {
        let shown = line.trim_end_matches('\r').rsplit('\r').next().unwrap_or_default();
        writeln!(out, "{}", terminal::inert(&anstream::adapter::strip_str(shown).to_string()))?;
    }
    Ok(())
}

pub fn report(
    analysis: &Analysis,
    format: ReportFormat,
    args: &ReportArgs,
    out: &mut dyn Write,
) -> Result {
    let is_mail = format == ReportFormat::Mail;
    let options = args.options(analysis, Some(if is_mail { MAIL_LINE } else { REPORT_LINK }))?;
    let link = match args.viewer() {
        None => Err(NoLink::NoViewer),
        Some(viewer) => share::draft(analysis, &options, None)
            .map_err(NoLink::Failed)
            .and_then(|draft| share::report_link(&draft, viewer)),
    };
    match &link {
        Ok(link) => describe(link),
        Err(NoLink::Failed(error @ LinkError::BadViewer(_))) => {
            return Err(error.to_string().into());
        }
        Err(reason @ NoLink::NoViewer) => {
            terminal::note(format!("{reason} Use --viewer or WHYFAIL_VIEWER."))
        }
        Err(reason) => terminal::note(reason),
    }
    let report =
        share::report(analysis, format, &options, link.as_ref().ok().map(|link| &*link.url));
    Ok(out.write_all(report.as_bytes())?)
}
