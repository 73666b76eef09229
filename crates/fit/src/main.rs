//! Fits whyfail's ranking to labelled logs, and scores it on projects that were left out.
//!
//! docs/diagnosis.md gives the labels' format, and explains the tables.

mod calibration;
mod examples;
mod labels;
mod loss;
mod tables;
mod weights;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use whyfail_core::fitting::{Model, Reading, features};

use examples::{Answer, Example, FOLDS};
use loss::Table;

#[derive(Parser)]
#[command(about)]
struct Arguments {
    /// Folders of logs, each with a labels.jsonl
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Make the fitted model the core's
    #[arg(long)]
    write: bool,
    /// List each miss, with its features
    #[arg(long)]
    misses: bool,
    /// Show how much the score depends on each feature
    #[arg(long)]
    features: bool,
    /// Write the candidates to FILE as JSON lines, for trying other models
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

fn fit<'a>(examples: impl Iterator<Item = &'a Example>) -> Model {
    Model { weights: weights::fit(&Table::new(examples)), ..Model::prior() }
}

/// What each real log gets from the model that was fitted without its fold.
fn validate<'a>(examples: &'a [Example], models: &[Model]) -> Vec<Answer<'a>> {
    let real = examples.iter().filter(|example| !example.is_practice);
    real.map(|example| example.answer(&models[example.fold])).collect()
}

/// How much more surprised the models are when a feature is hidden from them.
fn print_worths(out: &mut impl Write, examples: &[Example], models: &[Model]) -> io::Result<()> {
    let whole = tables::mean_surprise(validate(examples, models).iter());
    writeln!(out, "\n{:30}{:>11}", "feature", "worth")?;
    for (index, feature) in features().enumerate() {
        let blinded: Vec<Model> = models.iter().map(|model| blind(model.clone(), index)).collect();
        let worth = tables::mean_surprise(validate(examples, &blinded).iter()) - whole;
        writeln!(out, "{:30}{worth:>11.4}", feature.name)?;
    }
    Ok(())
}

fn blind(mut model: Model, feature: usize) -> Model {
    model.weights[feature] = 0.0;
    model
}

fn run(arguments: &Arguments) -> Result<(), String> {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut examples = Vec::new();
    for folder in &arguments.folders {
        examples.extend(examples::read(folder, false)?);
    }
    if examples.is_empty() {
        return Err("no label names a cause. docs/diagnosis.md gives the format.".to_owned());
    }
    examples.extend(examples::read(&here.join("practice"), true)?);
    examples::deal(&mut examples);
    if let Some(path) = &arguments.export {
        examples::export(&examples, path)
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }

    let without = |fold: usize| fit(examples.iter().filter(|it| it.fold != fold));
    let models: Vec<Model> = (0..FOLDS).map(without).collect();
    let answers = validate(&examples, &models);
    // Made-up logs are not scored, but show how far to trust an answer where no tool is known.
    // The rules were written with these logs in view, so the full reading would flatter it.
    let partly_read = examples.iter().filter(|it| it.reading != Reading::Full);
    let all: Vec<Answer> = partly_read.map(|it| it.answer(&models[it.fold])).collect();
    let model = Model { calibration: calibration::fit(&all), ..fit(examples.iter()) };
    if arguments.write {
        let path = here.join("../core/src/diagnose/model.txt");
        std::fs::write(&path, model.to_string())
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    let print = |out: &mut io::StdoutLock| {
        if arguments.misses {
            tables::misses(out, &answers)?;
        }
        tables::scores(out, &answers, &model)?;
        tables::calibration(out, &answers, &model)?;
        if arguments.features {
            print_worths(out, &examples, &models)?;
        }
        io::Result::Ok(())
    };
    match print(&mut io::stdout().lock()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.to_string()),
        _ => Ok(()),
    }
}

fn main() -> ExitCode {
    run(&Arguments::parse())
        .inspect_err(|error| eprintln!("whyfail-fit: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
