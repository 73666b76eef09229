//! Where recognisers write down what they see.

mod endings;
mod runs;

use whyfail_protocol::{LineId, LineSpan};

use super::cursor::{Cursor, Line};
use super::lanes::NESTING;
use super::location::own_location;
use super::steps::{Rank, Steps};
use super::tools::Tests;
use super::{Block, Fold, Outline, Role, Run};
use crate::log::Log;
use crate::services::Service;

pub(crate) struct Facts<'a> {
    log: &'a Log,
    /// The line whose recogniser is running.
    line: LineId,
    /// The service whose recogniser that is, unless it is a tool's.
    pub(super) speaker: Option<&'static Service>,
    pub steps: Steps<'a>,
    pub tests: Tests,
    /// The first lines of the lanes that have no step yet, last first.
    branches_to_come: Vec<LineId>,
    /// The latest failed test, whose quoted output is not to be taken for commands.
    latest_report: LineSpan,
    /// The line after the latest step that the service reported on.
    step_boundary: LineId,
    /// The first report of a failed step since the service last closed a run.
    first_failed_step: Option<LineId>,
    /// Where a runner failed that then let its other jobs finish, until the next command.
    failed_runner: Option<LineId>,
    outline: Outline,
}

impl<'a> Facts<'a> {
    /// For the lines from `start` on.
    pub(crate) fn new(log: &'a Log, start: LineId) -> Self {
        let steps = Steps::new(log, start);
        Self {
            log,
            line: start,
            speaker: None,
            branches_to_come: steps.branches().into_iter().rev().collect(),
            steps,
            tests: Tests::default(),
            latest_report: LineSpan::default(),
            step_boundary: start,
            first_failed_step: None,
            failed_runner: None,
            outline: Outline { runs: vec![Run { start, ..Run::default() }], ..Outline::default() },
        }
    }

    pub(crate) fn move_to(&mut self, line: LineId) {
        self.line = line;
        while let Some(start) = self.branches_to_come.pop_if(|start| *start <= line) {
            let name = self.log.lane_name(self.log.lane(start));
            let outer = self.log.lane_name(self.steps.lanes.outer(self.log.lane(start)));
            let own = name.strip_prefix(outer).unwrap_or(name).trim_start_matches(NESTING);
            self.steps.begin(start, Rank::Branch, own);
        }
    }

    /// Records a block whose `line` says it best.
    pub(crate) fn block(&mut self, role: Role, span: LineSpan, line: LineId) -> &mut Block {
        let only_counts = || super::tools::only_counts(&Line::read(self.log, line).text);
        let is_count = matches!(role, Role::Exception | Role::Account) && only_counts();
        let role = if is_count { Role::Summary } else { role };
        // A block found from below takes in the lone lines that were recorded on the way to it.
        let taken_in = |block: &mut Block| {
            block.span.start >= span.start
                && block.span.len() == 1
                && matches!(block.role, Role::Error | Role::Mention | Role::Warning | Role::Lint)
        };
        while self.outline.blocks.pop_if(taken_in).is_some() {}
        self.outline.blocks.push_mut(Block { role, span, line, location: None, title: None })
    }

    /// Records an item of the list that a block holds.
    pub(crate) fn entry(&mut self, line: LineId, name: impl Into<Box<str>>) {
        self.outline.entries.push(super::Entry { line, name: name.into() });
    }

    pub(crate) fn latest_block(&mut self) -> Option<&mut Block> {
        self.outline.blocks.last_mut()
    }

    /// The last few blocks that begin at `since` or later, newest first.
    pub(crate) fn recent_blocks(&self, since: LineId) -> impl Iterator<Item = &Block> {
        let recent = self.outline.blocks.iter().rev().take(200);
        recent.take_while(move |block| block.span.start >= since)
    }

    /// Makes lints of the tool's last `count` warnings and errors. Returns whether there was any.
    pub(crate) fn fails_for_warnings(&mut self, count: usize) -> bool {
        const MOST_BLOCKS: usize = 5_000;
        let since = self.outline.endings.last().map(|ending| ending.line).unwrap_or_default();
        let (log, lane) = (self.log, self.log.lane(self.line));
        let recent = self.outline.blocks.iter_mut().rev().take(MOST_BLOCKS);
        let own = recent.take_while(|it| it.line >= since).filter(|it| log.lane(it.line) == lane);
        let counted = own.filter(|it| matches!(it.role, Role::Warning | Role::Diagnostic));
        counted.take(count).map(|block| block.role = Role::Lint).count() > 0
    }

    /// Records a block that begins with its message, and claims its lines.
    pub(crate) fn claim(&mut self, role: Role, span: LineSpan) -> Option<LineId> {
        self.block(role, span, span.start);
        Some(span.last())
    }

    /// Records the current line as a block.
    pub(crate) fn single(&mut self, role: Role) -> Option<LineId> {
        self.claim(role, LineSpan::single(self.line))
    }

    /// Records a failed action. Its output is left for other tools to read.
    pub(crate) fn action(&mut self, span: LineSpan, title: &str) -> Option<LineId> {
        self.block(Role::Action, span, span.start).title = Some(title.into());
        Some(self.line)
    }

    /// Records a test's failure, headed by the cursor's line and told in `body`.
    pub(crate) fn failed_test(&mut self, at: &Cursor, name: &str, body: &[Line]) -> Option<LineId> {
        let fault = pattern!(
            r"(?i)\b(?:assert|expect|error\b|exception\b|fail|timed? ?out|panic|mismatch)|\*\* \(|\w(?:Error|Exception)\b|did not|was not"
        );
        let exception = pattern!(r"^(?:[\w.:\\]*(?:Error|Exception)\b|\*\* \()");
        let has_words = |line: &&Line| line.text.contains(char::is_alphabetic);
        // The helpers that a test was in are named for what they assert.
        let is_frame =
            |line: &&Line| pattern!(r"^\(?from function |^at \S+ ?\(\S+:\d").is_match(&line.text);
        let opening = || body.iter().take(12).filter(has_words).filter(|line| !is_frame(line));
        let statements =
            || opening().filter(|line| line.text.len() >= 20 || !line.text.ends_with(':'));
        let message = statements()
            .find(|line| exception.is_match(&line.text))
            .or_else(|| statements().find(|line| fault.is_match(&line.text)))
            .or_else(|| opening().next());
        self.failed_test_at(at, name, body, message.map_or(at.id, |line| line.id))
    }

    /// [`Self::failed_test`], for a runner that marks the line with the fault.
    pub(crate) fn failed_test_at(
        &mut self,
        at: &Cursor,
        name: &str,
        body: &[Line],
        message: LineId,
    ) -> Option<LineId> {
        let role = if body.is_empty() { Role::TestVerdict } else { Role::FailedTest };
        let lines = std::iter::once(&**at).chain(body.iter().take(60));
        // Hspec gives the position on a line of its own, above the test's name.
        let above = at.above().next().filter(|line| !line.text.contains(' '));
        let location = own_location(lines.chain(&above));
        self.latest_report = at.through(body);
        let block = self.block(role, at.through(body), message);
        let name = pattern!(r"^(.+) (?:\([\d.]+ ?m?s\)|\d+ms|\(exit status: \d+\))$")
            .group(name)
            .unwrap_or(name);
        (block.title, block.location) = (Some(name.trim().into()), location);
        Some(at.id)
    }

    pub(crate) fn is_in_failed_test(&self) -> bool {
        self.latest_report.contains(self.line)
    }

    pub(crate) fn fold(&mut self, span: LineSpan, label: String) {
        let lane = self.log.lane(span.start);
        if span.len() > 1 && span.iter().all(|line| self.log.lane(line) == lane) {
            self.outline.folds.push(Fold { span, label });
        }
    }

    /// Forgives what the current line's lane printed in `span`.
    pub(crate) fn pardon(&mut self, span: LineSpan) {
        self.outline.pardons.add(self.log.lane(self.line), span);
    }

    pub(crate) fn finish(mut self) -> Outline {
        self.move_to(self.log.all().end);
        let mut outline = self.outline;
        outline.steps = self.steps.finish();
        // A body that is read up to a heading that never came ends with its step.
        for block in outline.blocks.iter_mut().filter(|block| block.span.len() > 1) {
            let mut around = outline.steps.around(self.log, block.span.start);
            let step = around.find(|(_, step)| step.rank < Rank::Command);
            let end = step.map_or(block.span.end, |(_, step)| step.span.end);
            block.span.end = block.span.end.min(end);
            block.line = block.line.min(block.span.last());
        }
        self.tests.finish(self.log, &mut outline);
        outline.blocks.sort_by_key(|block| block.span.start);
        outline.entries.sort_by_key(|entry| entry.line);
        outline.pardons.sort_and_merge();
        outline.trailers.sort_and_merge();
        outline
    }
}
