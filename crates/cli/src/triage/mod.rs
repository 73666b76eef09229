//! `whyfail triage`: many runs, grouped by cause.

mod files;
mod pool;
mod text;

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{ValueEnum, ValueHint};
use whyfail_core::Catalogue;
use whyfail_core::protocol::triage::{Export, Skipped};
use whyfail_core::triage::{self, Trial};

use crate::terminal::{Paint, note};
use crate::{Result, input, rules, share};

#[derive(clap::Args)]
pub struct Args {
    /// Logs, mails, folders, archives, mailboxes or Maildirs; `-` reads standard input
    #[arg(value_name = "PATH", required = true, value_hint = ValueHint::AnyPath)]
    paths: Vec<PathBuf>,
    /// How to print the groups
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// A TOML file of your own known issues; may be repeated
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    rules: Vec<PathBuf>,
    /// Print which runs this file's rules match, and which verdicts they change
    #[arg(long = "try", value_name = "FILE", value_hint = ValueHint::FilePath)]
    trial: Option<PathBuf>,
    /// List every run, and what each signature was made from
    #[arg(long, short)]
    verbose: bool,
    /// Further text to mask wherever it occurs; may be repeated
    #[arg(long, value_name = "TEXT")]
    mask: Vec<String>,
    /// Leave secrets as they are
    #[arg(long)]
    no_mask: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    /// For a terminal
    Text,
    /// For a program; not masked
    Json,
    /// For an issue
    Markdown,
    /// One file with no script
    Html,
    /// For a spreadsheet: a row for each run
    Csv,
}

pub fn run(args: &Args, paint: Paint, out: &mut dyn Write) -> Result {
    let catalogue = rules::catalogue(&args.rules)?;
    if let Some(path) = &args.trial {
        return try_rules(args, path, &catalogue, out);
    }
    let masking = share::masking(args.no_mask || args.format == Format::Json, &args.mask);
    let (records, skipped) =
        read(&args.paths, &|part, file| triage::record(part, file, &catalogue, &masking))?;
    let skipped = skipped.iter().map(|it| triage::record_skipped(it, &masking)).collect();
    let triage = triage::group(records, skipped);
    let form = match args.format {
        Format::Text => return Ok(text::groups(&triage, args.verbose, paint, out)?),
        Format::Json => Export::Json,
        Format::Markdown => Export::Markdown,
        Format::Html => Export::Html,
        Format::Csv => Export::Csv,
    };
    Ok(out.write_all(triage::export(&triage, form).as_bytes())?)
}

fn try_rules(args: &Args, path: &Path, catalogue: &Catalogue, out: &mut dyn Write) -> Result {
    if !matches!(args.format, Format::Text | Format::Json) {
        return Err("--try prints text or JSON. Leave --format out, or give --format json.".into());
    }
    let trial = Trial::new(catalogue, &input::name(path), &input::read_text(path)?)?;
    let (mut tried, skipped) = read(&args.paths, &|part, file| trial.run(part, file))?;
    tried.sort_by_key(|tried| tried.source);
    skipped.iter().for_each(|Skipped { name, why }| note(format!("Skipped {name}: {why}")));
    if args.format == Format::Json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&tried)?)?);
    }
    Ok(text::trial(&tried, out)?)
}

/// What `work` makes of each run under `paths`, and what was skipped. Refuses if that is all.
fn read<T: Send>(paths: &[PathBuf], work: &pool::Work<T>) -> Result<(Vec<T>, Vec<Skipped>)> {
    let (files, mut skipped) = files::under(paths);
    let done = pool::read(&files, work, &mut skipped);
    if done.is_empty() {
        let reasons: String =
            skipped.iter().map(|it| format!("\n{}: {}", it.name, it.why)).collect();
        let advice = "Give logs, mails or archives, or a folder that holds some.";
        return Err(format!("No log was read. {advice}{reasons}").into());
    }
    Ok((done, skipped))
}
