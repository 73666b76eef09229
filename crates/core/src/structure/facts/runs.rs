//! Which job the log is of, and who ran it.

use whyfail_protocol::{Build, LineId};

use super::Facts;
use crate::services::{Closing, Service};
use crate::structure::{Extent, Rank, Run};

impl Facts<'_> {
    /// The current line opens a job's log. Nothing if a step of another job is only printing that.
    pub(crate) fn run_starts(&mut self, service: &'static Service) -> Option<&mut Run> {
        if self.is_of_guest() && self.clock_runs_on() {
            return None;
        }
        // A mail's heading and the log's own first line open the same run.
        let start = self.run().start;
        let is_same = self.is_run_by(service)
            && (start.0 == 0 || self.run().has_start())
            && self.recent_endings().next().is_none()
            && self.steps.recent(start).all(|step| step.rank == Rank::Branch);
        if !is_same {
            self.steps.end_from(self.line, Rank::Stage);
            (self.step_boundary, self.first_failed_step) = (self.line, None);
            // What stands before the first run is a part of it, unless the log's start was not read.
            if !self.outline.endings.is_empty() || self.run().service.is_some() || start.0 > 0 {
                self.outline.runs.push(Run { start: self.line, ..Run::default() });
            }
            self.build(service);
        }
        let line = self.line;
        self.run().first_line.get_or_insert(line);
        Some(self.run())
    }

    pub(crate) fn run(&mut self) -> &mut Run {
        self.outline.runs.last_mut().expect("there is always a run")
    }

    /// The current run's build, now that `service` has shown itself in it.
    pub(crate) fn build(&mut self, service: &'static Service) -> &mut Build {
        let run = self.run();
        let is_tool = |service: &Service| service.closing == Closing::AsTool;
        if run.service.is_none_or(|known| is_tool(known) && !is_tool(service)) {
            (run.service, run.build.service) = (Some(service), Some(service.name.to_owned()));
        }
        &mut run.build
    }

    pub(crate) fn is_run_by(&self, service: &Service) -> bool {
        let current = self.outline.runs.last().and_then(|run| run.service);
        current.is_some_and(|current| std::ptr::eq(current, service))
    }

    /// Whether the current line is one service's, printed inside a job that another still runs.
    pub(super) fn is_of_guest(&mut self) -> bool {
        let Run { start, first_line, service, .. } = *self.run();
        service.is_some_and(|host| host.closing != Closing::AsTool)
            && self.speaker.is_some_and(|speaker| !self.is_run_by(speaker))
            && (first_line.is_some()
                || self.steps.recent(start).any(|step| step.rank == Rank::Step))
            && self.recent_endings().all(|ending| ending.of != Extent::Run)
    }

    /// Whether the current line's time follows that of the line above, as it would not in another log.
    fn clock_runs_on(&self) -> bool {
        const HOUR: i64 = 3_600_000;
        let times = self.log.time(self.line.minus(1)).zip(self.log.time(self.line));
        times.is_some_and(|(above, now)| (0..HOUR).contains(&now.saturating_sub(above)))
    }

    /// The current line ends a job, of which the log may lack a step that failed.
    pub(crate) fn run_closes_unjudged(&mut self) -> Option<LineId> {
        self.run().hides_steps = true;
        Some(self.line)
    }

    /// The service left out a part of the log at the current line.
    pub(crate) fn cut(&mut self, notice: String) -> Option<LineId> {
        let line = self.line;
        self.run().cuts.push((line, notice));
        Some(line)
    }
}
