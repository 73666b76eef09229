//! The candidates in order of their scores.

use std::hash::BuildHasher;
use std::ops::Deref;

use rustc_hash::FxBuildHasher;

use super::candidates::{self, Candidate};
use super::failed_run::FailedRun;
use super::features;
use super::model::{Model, signs};
use crate::structure::Role;

pub(super) struct Ranked {
    pub candidate: Candidate,
    /// The value of each feature.
    pub values: Vec<f32>,
    pub score: f32,
}

impl Deref for Ranked {
    type Target = Candidate;

    fn deref(&self) -> &Candidate {
        &self.candidate
    }
}

impl Ranked {
    /// Whether the feature called `name` holds for it.
    pub(super) fn has(&self, name: &str) -> bool {
        let index = features::index_of(name).expect("the name of a feature");
        self.values.get(index).is_some_and(|&value| value > 0.0)
    }

    /// The features that speak for it, strongest first.
    pub(super) fn reasons(&self) -> Vec<&'static str> {
        const MOST: usize = 4;
        let weighed = features::all().zip(&Model::built_in().weights).zip(&self.values);
        let mut reasons: Vec<(f32, &str)> = weighed
            .filter_map(|((feature, weight), value)| Some((weight * value, feature.reason?)))
            .filter(|&(strength, _)| strength > 0.0)
            .collect();
        reasons.sort_by(|a, b| b.0.total_cmp(&a.0));
        reasons.into_iter().take(MOST).map(|(_, reason)| reason).collect()
    }

    /// Equal for candidates that are not rivals: one message told twice, or like failures in one
    /// step, of which any would do.
    pub(super) fn answer(&self) -> u64 {
        match self.role {
            _ if self.is_test() || self.is_in_test => FxBuildHasher.hash_one((self.scope, "test")),
            Some(Role::Diagnostic | Role::Lint | Role::Diff) => {
                FxBuildHasher.hash_one((self.scope, self.role))
            }
            _ => self.likeness,
        }
    }

    /// Whether nothing shows that it states a fault: no recogniser, no rule and no word.
    pub(super) fn says_no_fault(&self) -> bool {
        self.issue.is_none()
            && (self.passes_a_fault_on() || (self.is_weak() && !self.wording.speaks_of_a_fault()))
    }
}

/// Best first, and of equals the earlier.
pub(super) fn rank(run: &FailedRun) -> Vec<Ranked> {
    let candidates = candidates::find(run);
    let values = features::measure(run, &candidates);
    let score = |(candidate, values): (Candidate, Vec<f32>)| Ranked {
        score: Model::built_in().score(&values),
        candidate,
        values,
    };
    let mut ranked: Vec<Ranked> = candidates.into_iter().zip(values).map(score).collect();
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
    ranked
}

/// The chance that the first is right.
pub(super) fn confidence(ranked: &[Ranked]) -> f32 {
    let vote = |it: &Ranked| (it.score, it.answer());
    ranked.first().map_or(0.0, |best| {
        Model::built_in().confidence(signs(
            vote(best),
            best.says_no_fault(),
            ranked.iter().map(vote),
        ))
    })
}
