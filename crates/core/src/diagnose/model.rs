//! Turns a candidate's features into a score, and the scores into a confidence.

use std::fmt;
use std::sync::LazyLock;

use super::features;

/// How many things the confidence is worked out from.
pub const SIGNS: usize = 4;
/// The highest confidence in a candidate that nothing shows to state a fault.
const MOST_WITHOUT_A_FAULT: f32 = 0.85;

/// A weight for each feature.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// In the order of the features.
    pub weights: Vec<f32>,
    /// The weights of the [`signs`], which sum to the log odds that the best candidate is right.
    pub calibration: [f32; SIGNS],
}

impl Model {
    /// The model that whyfail ranks with.
    pub fn built_in() -> &'static Self {
        static BUILT_IN: LazyLock<Model> =
            LazyLock::new(|| Model::parse(include_str!("model.txt")));
        &BUILT_IN
    }

    /// The model before any fitting.
    pub fn prior() -> Self {
        let weights = features::all().map(|feature| feature.prior).collect();
        Self { weights, calibration: [0.0, 1.0, 0.0, -2.0] }
    }

    /// Skips what names no feature, so that the features can be changed and then refitted.
    fn parse(text: &str) -> Self {
        let mut model = Self::prior();
        for (name, rest) in text.lines().filter_map(|line| line.split_once(' ')) {
            match (name, numbers(rest).as_deref(), features::index_of(name)) {
                ("calibration", Some(&[a, b, c, d]), _) => model.calibration = [a, b, c, d],
                (_, Some(&[weight]), Some(index)) => model.weights[index] = weight,
                _ => {}
            }
        }
        model
    }

    /// The log odds of a candidate with these values, against the others of its log.
    pub fn score(&self, values: &[f32]) -> f32 {
        self.weights.iter().zip(values).map(|(weight, value)| weight * value).sum()
    }

    /// The chance that the best candidate is right.
    pub fn confidence(&self, signs: [f32; SIGNS]) -> f32 {
        // A line that says no fault may be all that there is, which does not make it the cause.
        let [.., says_no_fault] = signs;
        let most = if says_no_fault > 0.0 { MOST_WITHOUT_A_FAULT } else { 1.0 };
        let log_odds: f32 =
            self.calibration.iter().zip(signs).map(|(weight, sign)| weight * sign).sum();
        f32::min(1.0 / (1.0 + (-log_odds).exp()), most)
    }
}

/// What the confidence in the best candidate rests on: a constant, the log odds of all that give
/// its answer, its own score, and whether it says no fault. Takes each candidate's score and answer.
pub fn signs(
    best: (f32, u64),
    says_no_fault: bool,
    all: impl Iterator<Item = (f32, u64)>,
) -> [f32; SIGNS] {
    /// Odds beyond these say no more.
    const LEAST_SHARE: f32 = 0.002;
    let (mut agreeing, mut others) = (0.0, 0.0);
    for (score, answer) in all {
        *if answer == best.1 { &mut agreeing } else { &mut others } += (score - best.0).exp();
    }
    [1.0, -(others / agreeing + LEAST_SHARE).ln(), best.0, f32::from(says_no_fault)]
}

fn numbers(text: &str) -> Option<Vec<f32>> {
    text.split(' ').map(|number| number.parse().ok()).collect()
}

/// The form of `model.txt`.
impl fmt::Display for Model {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<&str> = features::all().map(|feature| feature.name).collect();
        let list = |numbers: &[f32]| {
            // Adding zero drops the sign of a negative one.
            let short =
                numbers.iter().map(|number| ((number * 100.0).round() / 100.0 + 0.0).to_string());
            short.collect::<Vec<_>>().join(" ")
        };
        writeln!(out, "# Written by whyfail-fit.\ncalibration {}", list(&self.calibration))?;
        for (name, weight) in names.iter().zip(&self.weights) {
            writeln!(out, "{name} {}", list(&[*weight]))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::Model;

    #[test]
    fn the_built_in_model_was_fitted_to_these_features() {
        assert!(Model::built_in().to_string().lines().eq(include_str!("model.txt").lines()));
    }
}
