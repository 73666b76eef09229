//! Many tools tell of a failure twice: as it happens, and again when they sum up.

use rustc_hash::FxHashMap;
use whyfail_protocol::LineId;

use crate::diagnose::candidates::Candidate;
use crate::diagnose::failed_run::FailedRun;
use crate::diagnose::likeness::name_the_same;
use crate::structure::Role;

/// A message that comes more often is routine, or belongs to several failures.
const MOST_TELLINGS: usize = 3;
/// A retelling may change the label before a message, but keeps this many of its last words.
const TELLING_WORDS: usize = 6;

/// How one candidate's message stands to the others'.
#[derive(Clone, Copy, Default)]
pub(super) struct Telling {
    /// Where the same failure was first told.
    pub first_line: LineId,
    /// How many others in the failed steps are like it.
    pub like_inside: usize,
    /// Whether one like it is outside them.
    pub is_also_outside: bool,
    /// Whether another telling is longer, or it is a test that a runner lists again.
    pub is_outdone: bool,
}

pub(super) fn find(run: &FailedRun, all: &[Candidate]) -> Vec<Telling> {
    let mut counts: FxHashMap<(u64, bool), usize> = FxHashMap::default();
    for candidate in all {
        *counts.entry((candidate.likeness, candidate.scope.is_some())).or_default() += 1;
    }
    let telling = |it: &Candidate| Telling {
        first_line: it.line,
        like_inside: counts.get(&(it.likeness, true)).map_or(0, |count| count - 1),
        is_also_outside: it.scope.is_some() && counts.contains_key(&(it.likeness, false)),
        is_outdone: false,
    };
    let mut found: Vec<Telling> = all.iter().map(telling).collect();
    for mut indices in with_the_same_last_words(all) {
        let first = &all[indices[0]];
        indices.retain(|&at| is_same(run, first, &all[at]));
        let Some(&fullest) = indices.iter().rev().max_by_key(|&&at| all[at].span.len()) else {
            continue;
        };
        for index in indices {
            let is_shorter = all[index].span.len() < all[fullest].span.len();
            found[index].first_line = first.line;
            found[index].is_outdone = is_shorter || (index != fullest && first.is_test());
        }
    }
    found
}

fn with_the_same_last_words(all: &[Candidate]) -> impl Iterator<Item = Vec<usize>> {
    let mut sets: FxHashMap<_, Vec<usize>> = FxHashMap::default();
    for (index, it) in all.iter().enumerate() {
        let words = it.text.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let words: Vec<&str> = words.take(TELLING_WORDS).collect();
        let is_told = matches!(it.role, Some(Role::FailedTest | Role::Exception | Role::Lint));
        if is_told && it.scope.is_some() && words.len() > TELLING_WORDS / 2 {
            sets.entry((it.scope, it.role, words)).or_default().push(index);
        }
    }
    sets.into_values().filter(|set| (2..=MOST_TELLINGS).contains(&set.len()))
}

/// Two tests, or two places in a file, may draw the same message and be two failures.
fn is_same(run: &FailedRun, first: &Candidate, other: &Candidate) -> bool {
    let agree = |names: [Option<&str>; 2]| match names {
        [Some(one), Some(other)] => name_the_same(one, other),
        _ => true,
    };
    (!first.is(Role::Lint) || first.text == other.text)
        && agree([first, other].map(|candidate| candidate.title(run)))
        && agree([first, other].map(|candidate| candidate.location.as_deref()))
}
