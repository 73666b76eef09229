//! How tools, steps and runs ended.

use whyfail_protocol::{LineId, LineSpan, Outcome, Status};

use super::Facts;
use crate::log::Lane;
use crate::structure::prelude::{outcome_of_exit, role_of_exit};
use crate::structure::{Ending, Extent, Rank, Role, Step};

impl Facts<'_> {
    /// Begins a step whose failure the log would report.
    pub(crate) fn step(&mut self, rank: Rank, title: &str) -> &mut Step {
        let step = self.steps.begin(self.line, rank, title);
        step.passes_in_silence = true;
        step
    }

    /// From the current line on, the job only tidies up.
    pub(crate) fn cleans_up(&mut self, rank: Rank) -> Option<LineId> {
        if self.steps.current(self.line, rank).is_none_or(|step| !step.cleans_up) {
            self.step(rank, "Clean up").cleans_up = true;
        }
        Some(self.line)
    }

    /// The current line is the last of the open step of `rank`.
    pub(crate) fn step_ends(&mut self, rank: Rank) -> Option<LineId> {
        self.steps.end(self.line, self.line.plus(1), |step| step.rank == rank);
        Some(self.line)
    }

    /// The current line gives the exit status of the open step of `rank`, and ends it.
    pub(crate) fn step_exits(&mut self, rank: Rank, of: Extent, code: &str) -> Option<LineId> {
        if outcome_of_exit(code) == Outcome::Passed {
            self.passes(of);
        } else {
            self.single(role_of_exit(code));
            self.step_fails(rank, of);
        }
        self.step_ends(rank)
    }

    pub(crate) fn ends(&mut self, of: Extent, outcome: Outcome) -> Option<LineId> {
        // A script may print `Job succeeded`, or the end of a job that it started elsewhere.
        let is_of_guest = of == Extent::Run && self.is_of_guest();
        let of = if is_of_guest && outcome == Outcome::Passed { Extent::Tool } else { of };
        let is_late_job =
            (of, outcome) == (Extent::Tool, Outcome::Passed) && self.has_failed_runner();
        let of = if is_late_job { Extent::Part } else { of };
        self.outline.endings.push(Ending { line: self.line, outcome, of, scope: None });
        match of {
            Extent::Test | Extent::Part | Extent::Tool => return Some(self.line),
            Extent::Step if outcome == Outcome::Failed => {
                self.first_failed_step.get_or_insert(self.line);
            }
            Extent::Step => {}
            // A step of the host's that failed before this one has still failed.
            Extent::Run if is_of_guest => {
                let since = self.first_failed_step.unwrap_or(self.line);
                if self.steps.recent(since).all(|step| step.rank != Rank::Step) {
                    self.first_failed_step = None;
                }
            }
            Extent::Run => self.first_failed_step = None,
        }
        self.step_boundary = self.line.plus(1);
        Some(self.line)
    }

    /// The runner has failed, so what its other jobs go on to report is no success of its own.
    pub(crate) fn lets_jobs_finish(&mut self) {
        self.failed_runner = Some(self.line);
    }

    /// The run may have failed here, whatever its runner goes on to count.
    pub(crate) fn may_have_failed(&mut self) {
        self.ends(Extent::Part, Outcome::Unknown);
    }

    fn has_failed_runner(&mut self) -> bool {
        // A job may have tasks, but a step or a command begins only after the runner has ended.
        let has_ended =
            |&mut since: &mut LineId| self.steps.recent(since).any(|it| it.rank != Rank::Task);
        self.failed_runner.take_if(has_ended);
        self.failed_runner.is_some()
    }

    pub(crate) fn passes(&mut self, of: Extent) -> Option<LineId> {
        self.ends(of, Outcome::Passed)
    }

    /// The lines from the current one to `last` follow a tool's result, and do not change it.
    /// A recogniser that returns this claims them too, so it must know each line for its tool's.
    pub(crate) fn trailer(&mut self, last: LineId) -> Option<LineId> {
        self.outline.trailers.add(self.log.lane(self.line), LineSpan::inclusive(self.line, last));
        Some(last)
    }

    /// A word of success whose trailer runs to `last`.
    pub(crate) fn passes_through(&mut self, last: LineId, of: Extent) -> Option<LineId> {
        self.passes(of);
        self.trailer(last)
    }

    /// The current line closes the job, which has passed unless a step failed.
    pub(crate) fn run_closes(&mut self) -> Option<LineId> {
        let has_failed = self.has_failed_step() || self.has_just_closed_as_failed();
        self.ends(Extent::Run, if has_failed { Outcome::Failed } else { Outcome::Passed })
    }

    /// A job closes twice, with no work between, if its last step printed the end of another's log.
    fn has_just_closed_as_failed(&mut self) -> bool {
        let closed = self.recent_endings().find(|ending| ending.of == Extent::Run).copied();
        closed.is_some_and(|closed| {
            closed.outcome == Outcome::Failed
                && self.log.string(closed.line) == self.log.string(self.line)
                && self.steps.recent(closed.line).all(|it| it.rank != Rank::Step || it.cleans_up)
        })
    }

    /// The current line is a tool's word that it failed, and tells no more than that.
    pub(crate) fn relay(&mut self) -> Option<LineId> {
        self.single(Role::Relay);
        self.ends(Extent::Tool, Outcome::Failed)
    }

    /// The current line counts failures.
    pub(crate) fn summary(&mut self) -> Option<LineId> {
        self.single(Role::Summary);
        self.ends(Extent::Tool, Outcome::Failed)
    }

    /// The current line, a block of this `role`, is the service's word that its step has failed.
    pub(crate) fn fails_the_step(&mut self, role: Role) -> Option<LineId> {
        self.single(role);
        self.step_fails(Rank::Step, Extent::Step)
    }

    /// The open step of `rank` has failed; or if there is none, all since the last step ended.
    pub(crate) fn step_fails(&mut self, rank: Rank, of: Extent) -> Option<LineId> {
        let (line, unmarked) = (self.line, self.step_boundary);
        if of >= Extent::Step {
            while let Some(outer) =
                self.steps.open(line, |step| step.rank < rank && step.status == Status::Unknown)
            {
                outer.status = Status::Failed;
            }
        }
        let step = self.steps.current(line, rank);
        let (start, lane) = step.map_or((unmarked, Lane::default()), |step| {
            step.status = Status::Failed;
            (step.span.start, step.lane)
        });
        self.fails_within(of, Some((LineSpan::inclusive(start, line), lane)))
    }

    /// All that `lane` has printed since the last step ended has failed.
    pub(crate) fn lane_fails(&mut self, lane: Lane, of: Extent) -> Option<LineId> {
        self.fails_within(of, Some((LineSpan::inclusive(self.step_boundary, self.line), lane)))
    }

    /// The last step has failed, for a service that says so only after its clean-up steps.
    pub(crate) fn last_step_fails(&mut self, rank: Rank, of: Extent) -> Option<LineId> {
        let (line, since) = (self.line, self.run().start);
        let mut scope: Option<(LineSpan, Lane)> = None;
        let ran = self.steps.recent(since).filter(|step| step.status != Status::Skipped);
        for step in ran.filter(|step| step.rank == rank && !step.cleans_up) {
            if scope.is_none_or(|(inner, _)| step.span.contains(inner.start)) {
                step.status = Status::Failed;
                let span = LineSpan::new(step.span.start, step.span.end.min(line.plus(1)));
                scope = scope.or(Some((span, step.lane)));
            }
        }
        self.fails_within(of, scope)
    }

    /// The job's step that holds `line` has failed, though it was not reported so as it ended.
    pub(crate) fn earlier_step_fails(&mut self, line: LineId) -> Option<LineId> {
        let since = self.run().start;
        let step =
            self.steps.recent(since).find(|it| it.rank == Rank::Step && it.span.contains(line))?;
        step.status = Status::Failed;
        let scope = (step.span, step.lane);
        self.fails_within(Extent::Step, Some(scope))
    }

    pub(crate) fn fails_within(
        &mut self,
        of: Extent,
        scope: Option<(LineSpan, Lane)>,
    ) -> Option<LineId> {
        self.ends(of, Outcome::Failed);
        self.outline.endings.last_mut()?.scope = scope;
        Some(self.line)
    }

    /// The lines of the step whose failure was just recorded.
    pub(crate) fn failed_lines(&mut self) -> Option<&mut LineSpan> {
        Some(&mut self.outline.endings.last_mut()?.scope.as_mut()?.0)
    }

    /// The log says that what failed from `since` on, in this lane, is retried or allowed to fail.
    pub(crate) fn lets_go(&mut self, since: LineId) -> Option<LineId> {
        self.lets_go_in(self.log.lane(self.line), since)
    }

    /// The current line closes a job that has passed, so whatever failed in it was allowed to.
    pub(crate) fn run_passes_after_all(&mut self) -> Option<LineId> {
        let since = self.run().start;
        self.lets_go_in(Lane::default(), since);
        self.passes(Extent::Run)
    }

    fn lets_go_in(&mut self, lane: Lane, since: LineId) -> Option<LineId> {
        /// Earlier ones are pardoned all the same.
        const MOST_ENDINGS: usize = 200;
        let (log, lanes, endings) = (self.log, &self.steps.lanes, &mut self.outline.endings);
        let first = endings.partition_point(|ending| ending.line < since);
        let mut beside = endings.split_off(first.max(endings.len().saturating_sub(MOST_ENDINGS)));
        beside.retain(|ending| !lanes.is_within(log.lane(ending.line), lane));
        if self.first_failed_step >= Some(since) {
            let fails_step = |it: &&Ending| it.of == Extent::Step && it.outcome == Outcome::Failed;
            self.first_failed_step = beside.iter().find(fails_step).map(|ending| ending.line);
        }
        endings.append(&mut beside);
        self.steps.ignore_failures(since, lane);
        // The steps around it go on, and may yet pass.
        while let Some(outer) = self.steps.open(self.line, |step| {
            step.status == Status::Failed && self.first_failed_step.is_none()
        }) {
            outer.status = Status::Unknown;
        }
        self.outline.pardons.add(lane, LineSpan::inclusive(since, self.line));
        Some(self.line)
    }

    /// The line after the latest step that the service reported on.
    pub(crate) fn step_boundary(&self) -> LineId {
        self.step_boundary
    }

    /// The last few endings of the current run, newest first.
    pub(crate) fn recent_endings(&self) -> impl Iterator<Item = &Ending> {
        let since = self.outline.runs.last().map(|run| run.start).unwrap_or_default();
        self.outline.endings.iter().rev().take(50).take_while(move |ending| ending.line >= since)
    }

    /// Whether the service has reported a failed step since it last closed a run.
    pub(crate) fn has_failed_step(&self) -> bool {
        self.first_failed_step.is_some()
    }

    /// Whether a tool has lately reported which of its steps failed.
    pub(crate) fn has_failed_scope(&self) -> bool {
        self.recent_endings().any(|ending| ending.scope.is_some())
    }
}
