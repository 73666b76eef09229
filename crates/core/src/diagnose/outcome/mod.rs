//! Which run the verdict is for, how it ended, and which of its steps failed.
//!
//! An outcome needs evidence: the word of whatever ran the job, or a fault that the log ends on.

mod pieces;
mod scopes;
mod tail;

use whyfail_protocol::{LineId, LineSpan, Outcome};

use super::Case;
use crate::services::{Closing, SERVICES, Service};
use crate::structure::{Ending, Extent, Rank, Role, Run};
pub(super) use scopes::Scope;
use tail::Tail;

pub(super) struct Settled<'a> {
    pub outcome: Outcome,
    pub run: &'a Run,
    pub span: LineSpan,
    /// The run's endings that still stand.
    pub endings: Vec<Ending>,
    /// The line that the outcome rests on.
    pub last_word: Option<LineId>,
    /// Whether the job died where its log stops.
    pub has_no_end: bool,
    /// The steps that failed, in the order in which they ended. Never empty.
    pub scopes: Vec<Scope>,
}

impl Settled<'_> {
    /// What the reader should know of where the run's log begins and ends.
    pub(super) fn notices(&self, case: &Case) -> Vec<String> {
        let mut notices = Vec::new();
        let service = self.run.service.filter(|service| service.closing != Closing::AsTool);
        let is_a_log = !self.endings.is_empty()
            || !case.outline.steps.all.is_empty()
            || case.log.time(self.span.start).is_some();
        let fails_out_of_sight =
            self.run.hides_steps && self.last_word.is_none() && self.outcome == Outcome::Failed;
        let stops_short = self.has_no_end
            || fails_out_of_sight
            || (self.outcome == Outcome::Unknown && (service.is_some() || is_a_log));
        // A service that cut the log itself has said so.
        if stops_short && self.run.cuts.is_empty() {
            notices.push(match service {
                _ if self.run.hides_steps => {
                    "No step failed in this copy, which may lack one that did. Open the job's \
                     whole raw log."
                        .to_owned()
                }
                Some(Service { name, .. }) => format!(
                    "The log stops before {name} gave a result: this copy is cut short, or the \
                     job died there."
                ),
                None => "The log ends with no result: this copy is cut short, or its last \
                         program printed none."
                    .to_owned(),
            });
        }
        if case.outline.runs.len() > 1 {
            let first = case.log.number(self.span.start);
            notices.push(format!(
                "This text holds several runs. The verdict is for the one from line {first}."
            ));
        }
        notices
    }
}

/// Of several runs end to end, the last that failed is the one of interest. One that was only
/// stopped may have been stopped for another's failure.
pub(super) fn settle<'a>(case: &Case<'a>) -> Settled<'a> {
    let runs = &case.outline.runs;
    let settle_run = |index: usize| {
        let end = runs.get(index + 1).map_or(case.log.all().end, |next| next.start);
        settle_run(case, &runs[index], LineSpan::new(runs[index].start, end))
    };
    let mut stopped = None;
    for run in (0..runs.len()).rev().map(settle_run) {
        if run.outcome == Outcome::Failed && !run.has_no_end {
            if !was_only_stopped(case, &run) {
                return run;
            }
            stopped.get_or_insert(run);
        }
    }
    stopped.unwrap_or_else(|| settle_run(runs.len() - 1))
}

/// Where the run that the verdict is for begins, and its first failed step.
pub(crate) struct Failure {
    pub run: LineId,
    pub step: LineId,
}

/// Nothing unless the service itself says that the run failed, for a reason of its own.
pub(crate) fn reported_failure(case: &Case) -> Option<Failure> {
    let run = settle(case);
    let word = services_word(case, &run.endings, run.span)?;
    let step = run.scopes.iter().map(|scope| scope.span.start).min()?;
    (word.outcome == Outcome::Failed && !was_only_stopped(case, &run))
        .then_some(Failure { run: run.span.start, step })
}

fn was_only_stopped(case: &Case, run: &Settled) -> bool {
    let mut failed_steps =
        run.endings.iter().filter(|it| it.of >= Extent::Step && it.outcome == Outcome::Failed);
    failed_steps.next().is_some_and(|first| role_at(case, first.line) == Some(Role::Stopped))
}

/// The role of the block that starts at `line`.
fn role_at(case: &Case, line: LineId) -> Option<Role> {
    let blocks = &case.outline.blocks;
    blocks.binary_search_by_key(&line, |block| block.span.start).ok().map(|at| blocks[at].role)
}

/// Whoever writes of a failure may go on to show a run that passed, or a file.
fn settle_run<'a>(case: &Case<'a>, run: &'a Run, span: LineSpan) -> Settled<'a> {
    let whole = settle_span(case, run, span, closing(case, run, span));
    if whole.outcome == Outcome::Failed {
        return whole;
    }
    let earlier = pieces::before_each_remark(case, run, span).into_iter();
    let mut earlier = earlier.map(|span| settle_span(case, run, span, Closing::AsTool));
    earlier.find(|it| it.outcome == Outcome::Failed).unwrap_or(whole)
}

fn settle_span<'a>(case: &Case<'a>, run: &'a Run, span: LineSpan, closing: Closing) -> Settled<'a> {
    let all = &case.outline.endings;
    let within = &all[all.partition_point(|end| end.line < span.start)
        ..all.partition_point(|end| end.line < span.end)];
    let endings: Vec<Ending> =
        within.iter().filter(|ending| stands(case, ending)).copied().collect();
    let is_closed = endings.iter().any(|ending| ending.of == Extent::Run);
    let has_no_end = closing == Closing::UnlessScriptExits && run.has_start() && !is_closed;
    let mut whole = span;
    // The report of a failed job may hold the end of another that it started. And with no job seen
    // to start, `Job succeeded` may be any program's remark.
    let is_doubted = |word: &Ending| {
        let after = LineSpan::new(word.line, span.end);
        run.announced == Outcome::Failed || (!run.has_start() && has_grave_fault(case, after))
    };
    let word = services_word(case, &endings, span)
        .filter(|word| word.outcome == Outcome::Failed || !is_doubted(word));
    let (outcome, last_word) = if let Some(word) = word {
        whole.end = word.line.plus(1);
        (word.outcome, Some(word.line))
    } else if has_no_end {
        // The job died in its last step, unless that only acts on an earlier one's status.
        let mut around = case.steps_around(span.last()).map(|(_, step)| step);
        let last = around.find(|step| step.rank == Rank::Step && !step.cleans_up);
        if let Some(step) = last.filter(|step| step.span.len() > scopes::SILENT_STEP) {
            whole.start = step.span.start;
        }
        (Outcome::Failed, None)
    } else if run.announced != Outcome::Unknown {
        (run.announced, None)
    } else {
        let (outcome, line) = Tail::new(case, &endings, span, closing).outcome();
        // The service would have reported an earlier step that failed.
        let mut around = line.into_iter().flat_map(|line| case.steps_around(line));
        if let Some((_, step)) = around.find(|(_, step)| step.rank == Rank::Step) {
            whole.start = step.span.start;
        }
        (outcome, line)
    };
    Settled {
        outcome,
        run,
        span,
        last_word,
        has_no_end,
        scopes: scopes::failed(case, &endings, whole),
        endings,
    }
}

fn has_grave_fault(case: &Case, span: LineSpan) -> bool {
    let all = &case.outline.blocks;
    let later = all[all.partition_point(|block| block.span.start < span.start)..].iter();
    later.take_while(|block| block.span.start < span.end).any(|block| {
        matches!(block.role, Role::Diagnostic | Role::Exception | Role::FailedTest)
            && !case.is_in_clean_up(block.line)
    })
}

/// How the log would end if it were whole.
fn closing(case: &Case, run: &Run, span: LineSpan) -> Closing {
    const SAMPLED_LINES: usize = 5;
    let wrote = |line| SERVICES.iter().copied().find(|service| (service.wrote)(case.log.raw(line)));
    let named = run.service.filter(|service| service.closing != Closing::AsTool);
    let service = named.or_else(|| span.iter().take(SAMPLED_LINES).find_map(wrote));
    service.map_or(Closing::AsTool, |service| service.closing)
}

/// A failure does not stand if the step around it passed, or was ignored or cancelled.
fn stands(case: &Case, ending: &Ending) -> bool {
    ending.outcome == Outcome::Passed
        || ending.of >= Extent::Step
        || !is_forgiven(case, ending.line)
}

fn is_forgiven(case: &Case, line: LineId) -> bool {
    case.is_in_step_that_did_not_fail(line) || case.is_pardoned(line) || case.is_harmless(line)
}

/// The service's result for the job, or for a step that failed after it gave one.
fn services_word<'a>(case: &Case, endings: &'a [Ending], run: LineSpan) -> Option<&'a Ending> {
    let word = endings.iter().rfind(|ending| {
        ending.of == Extent::Run || (ending.of == Extent::Step && ending.outcome == Outcome::Failed)
    })?;
    // A pass is not the last word if more work begins.
    let steps = &case.outline.steps.all;
    let later = steps[steps.partition_point(|step| step.span.start <= word.line)..].iter();
    let mut later = later.take_while(|step| step.span.start < run.end);
    let goes_on = word.outcome == Outcome::Passed
        && later.any(|step| step.rank == Rank::Step && !step.cleans_up);
    (!goes_on).then_some(word)
}
