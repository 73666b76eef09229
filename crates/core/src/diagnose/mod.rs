//! [`Outline`](crate::structure::Outline) to [`Verdict`]: which failure is the cause, and which words state it.
//!
//! `candidates` finds the whole messages, `features` measures each, `model` scores them, `groups`
//! sorts them into distinct failures, and `message` words those. Nothing here knows a tool by name.

mod baseline;
mod candidates;
mod case;
mod excerpt;
mod explained;
mod failed_run;
mod failures;
mod features;
mod findings;
pub mod fitting;
mod groups;
mod likeness;
mod mail;
mod marks;
mod message;
mod model;
mod outcome;
mod ranking;
mod relation;
mod shapes;
mod silent_check;
mod timeline;
mod wording;

use std::ops::Range;

use whyfail_protocol::{LineId, Outcome, Verdict};

pub(crate) use baseline::Baseline;
pub(crate) use case::Case;
use failed_run::FailedRun;
pub(crate) use marks::Mark;
use outcome::Settled;
pub(crate) use outcome::{Failure, reported_failure};

const SCHEMA: u32 = 1;

#[derive(Default)]
pub(crate) struct Diagnosis {
    pub verdict: Verdict,
    /// The lines that stand out, in log order.
    pub marks: Vec<(LineId, Mark)>,
    /// The lines that explain the failure, most needed first: the cause, the lines that its known
    /// issue and the outcome rest on, the openings of the blocks around it, and then context.
    pub by_importance: Vec<LineId>,
    /// With a baseline, for each line: whether the other run has it too. Otherwise empty.
    pub in_baseline: Vec<bool>,
    /// Whether a line of the log ends it in failure.
    pub says_it_failed: bool,
    /// Which of the outline's steps the verdict lists.
    pub listed_steps: Range<usize>,
}

/// What a person, or the link that the log came in, has already settled.
#[derive(Clone, Copy, Default)]
pub(crate) struct Given {
    pub cause: Option<LineId>,
    /// An excerpt may lack the lines that the outcome rests on.
    pub outcome: Option<Outcome>,
    pub senders_cause: Option<SendersCause>,
}

/// A link may lack what made its cause sure, or the rivals that made it a guess.
#[derive(Clone, Copy)]
pub(crate) struct SendersCause {
    pub line: LineId,
    pub is_guess: bool,
}

pub(crate) fn diagnose(case: &Case, given: Given) -> Diagnosis {
    let Case { log, baseline, .. } = *case;
    let settled = settle(case, given);
    let (outcome, run) = (settled.outcome, &FailedRun::new(*case, &settled));
    let ranked = if outcome == Outcome::Failed { ranking::rank(run) } else { Vec::new() };
    let groups = groups::group(run, ranked, given);
    let by_importance = excerpt::by_importance(run, &groups);
    let findings: Vec<_> =
        groups.listed.iter().map(|group| findings::finding(run, group)).collect();
    let mut verdict = Verdict {
        schema: SCHEMA,
        outcome,
        more_findings: groups.unlisted,
        failures: failures::list(run, &groups.listed),
        excerpt: excerpt::quote(log, &by_importance),
        build: settled.run.build.clone(),
        baseline: baseline.map(|baseline| baseline.compare(outcome, findings.first())),
        findings,
        ..Verdict::default()
    };
    findings::count_tests(&mut verdict);
    let in_baseline = baseline.map(|baseline| baseline.has_line.clone()).unwrap_or_default();
    let says_it_failed = settled
        .endings
        .iter()
        .any(|ending| ending.outcome == Outcome::Failed && Some(ending.line) == settled.last_word);
    let mut diagnosis =
        Diagnosis { verdict, by_importance, in_baseline, says_it_failed, ..Diagnosis::default() };
    diagnosis.describe_log(case, &settled);
    diagnosis
}

impl Diagnosis {
    /// Takes in the steps and marks of a fuller outline. The outcome and the findings stay.
    pub(crate) fn widen(&mut self, case: &Case, given: Given) {
        self.describe_log(case, &settle(case, given));
    }

    /// Fills in what tells of the log as a whole, and not of its failure.
    fn describe_log(&mut self, case: &Case, settled: &Settled) {
        let verdict = &mut self.verdict;
        let cause = verdict.findings.first();
        self.marks = marks::marks(case, verdict.outcome, &verdict.findings);
        verdict.notices = notices(case, settled, cause.is_none_or(|cause| cause.best_guess));
        (verdict.steps, self.listed_steps) =
            timeline::steps(case, settled, cause.map(|cause| cause.id), &mut verdict.notices);
        let harmless = case.outline.matches.iter().filter(|found| case.is_harmless(found.0));
        verdict.harmless_lines = harmless.count() as u32;
    }
}

fn settle<'a>(case: &Case<'a>, given: Given) -> Settled<'a> {
    let mut settled = outcome::settle(case);
    if let Some(outcome) = given.outcome {
        (settled.outcome, settled.has_no_end) =
            (outcome, settled.has_no_end && case.log.gaps().is_empty());
    }
    if settled.outcome == Outcome::Unknown && given.cause.is_some() {
        settled.outcome = Outcome::Failed;
    }
    settled
}

fn notices(case: &Case, settled: &Settled, is_weak: bool) -> Vec<String> {
    let mut notices = case.log.notices.clone();
    let cuts = &settled.run.cuts;
    notices.extend(cuts.iter().take(5).map(|(_, notice)| notice.clone()));
    if !cuts.is_empty() && is_weak && settled.outcome != Outcome::Passed {
        notices.push("The cause may lie in the part that was cut off. Open the full log.".into());
    }
    notices.extend(settled.notices(case));
    notices
}
