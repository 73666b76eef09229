//! Prints how the models did on logs that they were not fitted to.

use std::collections::BTreeMap;
use std::io::{self, Write};

use whyfail_core::fitting::{Measured, Model, Reading, SURE, features};

use crate::examples::Answer;

fn percent<T>(all: &[T], holds: impl Fn(&T) -> bool) -> String {
    match all.len() {
        0 => "-".to_owned(),
        count => format!(
            "{:.1}",
            100.0 * all.iter().filter(|it| holds(it)).count() as f32 / count as f32
        ),
    }
}

fn confidence(answer: &Answer, model: &Model) -> f32 {
    answer.signs().map_or(0.0, |signs| model.confidence(signs))
}

fn read_so<'a>(answers: &'a [Answer<'a>], reading: Reading) -> Vec<&'a Answer<'a>> {
    answers.iter().filter(|answer| answer.example.reading == reading).collect()
}

pub fn scores(out: &mut impl Write, answers: &[Answer], model: &Model) -> io::Result<()> {
    let full = read_so(answers, Reading::Full);
    let mut sets: BTreeMap<&str, Vec<&Answer>> = BTreeMap::new();
    for answer in &full {
        sets.entry(&answer.example.label.set).or_default().push(answer);
    }
    let wholes = [
        ("all", full.clone()),
        ("without rules", read_so(answers, Reading::WithoutRules)),
        ("without tools", read_so(answers, Reading::WithoutTools)),
        ("without steps", read_so(answers, Reading::WithoutSteps)),
    ];
    let mut row = |name: &str, cells: [String; 9]| {
        writeln!(out, "{name:14}{}", cells.map(|cell| format!("{cell:>11}")).concat())
    };
    let heads = [
        "logs",
        "candidate",
        "failure",
        "words",
        "first",
        "top 3",
        "sure",
        "sure right",
        "surprise",
    ];
    row("set", heads.map(str::to_owned))?;
    for (name, set) in sets.into_iter().chain(wholes) {
        let those = |holds: &dyn Fn(&Answer) -> bool| -> Vec<&Answer> {
            set.iter().copied().filter(|answer| holds(answer)).collect()
        };
        let is_sure = |answer: &Answer| confidence(answer, model) >= SURE;
        let cells = [
            set.len().to_string(),
            percent(&set, |it| it.first_right().is_some()),
            percent(&set, |it| it.is_right_failure()),
            percent(&those(&|it| it.is_right_failure()), |it| it.is_right()),
            percent(&set, |it| it.is_right()),
            percent(&set, |it| it.first_right().is_some_and(|rank| rank < 3)),
            percent(&set, |it| is_sure(it)),
            percent(&those(&is_sure), |it| it.is_right()),
            format!("{:.3}", mean_surprise(set.iter().copied())),
        ];
        row(name, cells)?;
    }
    Ok(())
}

pub fn mean_surprise<'a>(answers: impl Iterator<Item = &'a Answer<'a>>) -> f32 {
    let (sum, weight) = answers.fold((0.0, 0.0), |(sum, weight), answer| {
        (sum + answer.example.weight * answer.surprise(), weight + answer.example.weight)
    });
    sum / weight
}

pub fn calibration(out: &mut impl Write, answers: &[Answer], model: &Model) -> io::Result<()> {
    const BOUNDS: [f32; 7] = [0.0, 0.6, 0.8, SURE, 0.95, 0.98, 1.0];
    writeln!(out, "\n{:14}{:>11}{:>11}", "confidence", "logs", "right")?;
    for bounds in BOUNDS.windows(2) {
        let mut band = read_so(answers, Reading::Full);
        band.retain(|it| (bounds[0]..bounds[1]).contains(&confidence(it, model)));
        let name = format!("{:.0} to {:.0}", 100.0 * bounds[0], 100.0 * bounds[1]);
        writeln!(out, "{name:14}{:>11}{:>11}", band.len(), percent(&band, |it| it.is_right()))?;
    }
    Ok(())
}

/// For each miss, what was chosen and the best that was right, with their features.
pub fn misses(out: &mut impl Write, answers: &[Answer]) -> io::Result<()> {
    for answer in read_so(answers, Reading::Full).into_iter().filter(|it| !it.is_right()) {
        let label = &answer.example.label;
        writeln!(out, "{}: wanted {}", label.file.display(), label.wanted())?;
        let right = answer.first_right().map(|rank| &answer.ranked[rank]);
        for (verdict, candidate) in [("chose", answer.ranked.first()), ("right", right)] {
            let Some(&(score, it)) = candidate else { continue };
            let Measured { line, extent, text, values, .. } = it;
            let present = features().zip(values).filter(|(_, value)| **value > 0.0);
            let names: Vec<&str> = present.map(|(feature, _)| feature.name).collect();
            writeln!(out, "  {verdict} {line} of {extent:?} ({score:.1}) {text:.130}")?;
            writeln!(out, "        {}", names.join(" "))?;
        }
    }
    writeln!(out)
}
