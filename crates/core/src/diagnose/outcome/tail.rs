//! What the end of a log shows, where no service has given a result.

use whyfail_protocol::{Category, LineId, LineSpan, Outcome, Status};

use super::{is_forgiven, role_at};
use crate::catalogue::Claim;
use crate::diagnose::Case;
use crate::diagnose::shapes::{counts_tests, is_closing_remark, is_work, retries};
use crate::log::Lane;
use crate::services::Closing;
use crate::structure::{Block, Ending, Extent, Line, Rank, Role};

/// How many of the last blocks and matches of rules are looked at.
const MOST_SIGNS: usize = 300;
/// How many of the last words of success may answer a sign.
const MOST_PASSES: usize = 20;
/// How far below a sign the rest of its lane is looked for.
const MOST_LINES_AFTER: usize = 20_000;
/// The most lines that a tool prints after its word of success.
const MOST_CLOSING_LINES: usize = 12;
/// How many lines of further work show that a run went on after an error.
const WORK_THAT_SURVIVES: usize = 3;

/// How surely a sign means that the run failed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strength {
    /// A line that merely speaks of a failure.
    Mention,
    /// An error, of which runs survive many.
    Error,
    /// A compiler's error, a failed test, or a tool's word that it failed.
    Fatal,
}

pub(super) struct Tail<'a> {
    case: &'a Case<'a>,
    endings: &'a [Ending],
    span: LineSpan,
    closing: Closing,
}

impl<'a> Tail<'a> {
    pub(super) fn new(
        case: &'a Case<'a>,
        endings: &'a [Ending],
        span: LineSpan,
        closing: Closing,
    ) -> Self {
        Self { case, endings, span, closing }
    }

    /// The outcome, with the line that it rests on.
    pub(super) fn outcome(&self) -> (Outcome, Option<LineId>) {
        let passed = self.closing_success().map(|line| (Outcome::Passed, Some(line)));
        let failed = || {
            self.last_fault()
                .or_else(|| self.last_complaint())
                .or_else(|| self.reported_warning())
                .map(|line| (Outcome::Failed, Some(line)))
        };
        passed.or_else(failed).unwrap_or_default()
    }

    /// The outermost tool's word of success, if nothing but its closing remarks follows.
    fn closing_success(&self) -> Option<LineId> {
        let extent = match self.closing {
            Closing::Always | Closing::UnlessScriptExits => return None,
            Closing::PerStep => Extent::Step,
            Closing::AsTool => Extent::Part,
        };
        let (word, earlier) = self.endings.split_last()?;
        let is_inside_a_step = self.case.steps_around(word.line).any(|(_, step)| {
            let is_only_lane = step.rank == Rank::Branch && self.is_all_in(step.lane);
            step.rank < Rank::Command
                && step.status == Status::Unknown
                && !step.cleans_up
                && !is_only_lane
        });
        if word.outcome != Outcome::Passed || word.of < extent || is_inside_a_step {
            return None;
        }
        // A build tool outranks the failures inside it, but one suite's count says nothing of another,
        // or of a checker.
        let is_partial = word.of == Extent::Part || counts_tests(&self.text(word.line));
        let has_failed = || {
            earlier.iter().any(|ending| ending.outcome != Outcome::Passed)
                || self.signs().any(|(span, strength)| {
                    // gcc names the function above its error.
                    let mut opening = span.iter().take(3);
                    strength == Strength::Fatal || opening.any(|line| self.faults_the_source(line))
                })
        };
        let has_later_fault = self.signs().any(|(span, _)| span.start > word.line);
        let rest = self.lines_after(word.line.plus(1));
        let mut rest = rest.filter(|line| !self.case.is_in_trailer(line.id));
        let is_last =
            rest.by_ref().take(MOST_CLOSING_LINES).all(|line| is_closing_remark(&line.text));
        let is_unanswered = |failure: &Ending| {
            failure.outcome == Outcome::Failed
                && !self.answers(word, failure.line, self.lane(failure))
        };
        let is_doubted = (is_partial && has_failed())
            || has_later_fault
            || earlier.iter().rev().take(MOST_SIGNS).any(is_unanswered);
        (is_last && rest.next().is_none() && !is_doubted).then_some(word.line)
    }

    /// The last fault that the run is not seen to have survived.
    fn last_fault(&self) -> Option<LineId> {
        let passes = self.endings.iter().rev().filter(|it| it.outcome == Outcome::Passed);
        let part_passed = passes.clone().next().map(|ending| ending.line);
        let tool_passes: Vec<&Ending> =
            passes.filter(|it| it.of >= Extent::Tool).take(MOST_PASSES).collect();
        let is_answered = |line: LineId, lane| {
            tool_passes.iter().any(|pass| pass.line >= line && self.answers(pass, line, lane))
        };
        // A builder that names the step which failed may tidy up at any length.
        let named = self.endings.iter().rfind(|ending| ending.scope.is_some());
        let named = named.filter(|it| !is_answered(it.line, self.lane(it)) && !self.is_cut_job());
        named.map(|ending| ending.line).or_else(|| {
            let unanswered = self.signs().filter(|&(span, strength)| match strength {
                Strength::Fatal => !is_answered(span.start, self.case.log.lane(span.start)),
                _ => Some(span.start) > part_passed && !self.was_retried(span),
            });
            let unanswered: Vec<_> = unanswered.collect();
            let last = |wanted| {
                unanswered
                    .iter()
                    .copied()
                    .filter(|sign| sign.1 == wanted)
                    .max_by_key(|sign| sign.0.end)
            };
            let signs =
                [Strength::Fatal, Strength::Error, Strength::Mention].into_iter().filter_map(last);
            signs
                .into_iter()
                .find(|&(span, strength)| self.is_at_end(span, strength))
                .map(|sign| sign.0.start)
        })
    }

    /// Whether a script says that it tries again, and the log ends with its word of success.
    fn was_retried(&self, sign: LineSpan) -> bool {
        let success = pattern!(r"(?i)\b(?:succeeded|successful(?:ly)?)\b");
        let last = self.lines_after(self.span.end.minus(3).max(sign.end)).last();
        last.is_some_and(|last| success.is_match(&last.text) && !last.text.contains(" not "))
            && self.lines_after(sign.end.minus(1)).take(2).any(|line| retries(&line.text))
    }

    /// Whether a later word of success shows that the run survived the fault at `line` of `lane`.
    fn answers(&self, pass: &Ending, line: LineId, lane: Lane) -> bool {
        if pass.of >= Extent::Step || self.is_cut_job() {
            return true;
        }
        let is_around = self.case.outline.steps.lanes.is_within(lane, self.lane(pass));
        let is_beside = !is_around && lane != Lane::default();
        // A mail that reports a failure may show a run that passed too.
        !is_beside && !self.reports_a_failure() && !self.is_another_run(pass, line)
    }

    /// Whether `line` and `pass` each close a run of one tool or suite, and no script is seen to run both.
    fn is_another_run(&self, pass: &Ending, line: LineId) -> bool {
        let [first, second] = [line, pass.line].map(|line| Line::read(self.case.log, line));
        let is_failure = |it: &Ending| it.line == line && it.outcome == Outcome::Failed;
        let between = self.lines_after(line).take_while(|it| it.id < pass.line);
        (first.text.split(' ').next() == second.text.split(' ').next()
            || counts_tests(&second.text))
            && self.endings.iter().rev().take(MOST_SIGNS).any(is_failure)
            && first.indent == second.indent
            && self.case.steps_around(pass.line).all(|(_, step)| step.rank == Rank::Task)
            && !between.take(MOST_SIGNS).any(|it| retries(&it.text))
    }

    /// The lane whose result an ending gives.
    fn lane(&self, ending: &Ending) -> Lane {
        ending.scope.map_or(self.case.log.lane(ending.line), |(_, lane)| lane)
    }

    /// Whether no other lane has any output.
    fn is_all_in(&self, lane: Lane) -> bool {
        let lanes = &self.case.outline.steps.lanes;
        lanes.outwards(lane).count() == self.case.log.lane_names().len()
    }

    /// A program that dies often does so in plain words, as the last line.
    fn last_complaint(&self) -> Option<LineId> {
        let last = self.lines_after(self.span.end.minus(3).max(self.span.start)).last()?;
        let complains = pattern!(
            r"(?i)\b(?:can ?not|can't|could ?n[o']t|unable to|invalid|not found|no such|unsupported|refused|timed out|terminated|aborted)\b"
        );
        let is_fault = complains.is_match(&last.text)
            && !pattern!(r"\b(?:may|might) \w").is_match(&last.text)
            && !is_warning(self.case, last.id)
            && !is_forgiven(self.case, last.id);
        (is_fault && self.is_in_a_step(last.id) && !self.is_cut_job()).then_some(last.id)
    }

    /// A warning is fault enough in a mail that was written to report one.
    fn reported_warning(&self) -> Option<LineId> {
        if self.is_cut_job() || !self.reports_a_failure() {
            return None;
        }
        let lines = self.case.outline.blocks.iter().map(|block| block.line);
        lines.take(MOST_SIGNS).find(|&it| self.span.contains(it) && !is_forgiven(self.case, it))
    }

    /// Whether the log is in a mail whose subject tells of a failure.
    fn reports_a_failure(&self) -> bool {
        let reports = pattern!(r"(?i)\b(?:fail(?:s|ed|ing|ure)|errors?|warnings?|ftbfs|broken)\b");
        // A patch's title tells what it mends.
        let subject = self.case.log.subject.as_deref().filter(|it| !it.contains("[PATCH"));
        subject.is_some_and(|subject| reports.is_match(subject))
    }

    /// Whether the line is in a step that should have gone on, or in a traced script.
    fn is_in_a_step(&self, line: LineId) -> bool {
        self.case
            .steps_around(line)
            .any(|(_, step)| matches!(step.rank, Rank::Task | Rank::Command))
    }

    /// Whether a service would have said more, so that the log may stop anywhere.
    fn is_cut_job(&self) -> bool {
        matches!(self.closing, Closing::Always | Closing::UnlessScriptExits)
    }

    fn is_at_end(&self, sign: LineSpan, strength: Strength) -> bool {
        // A mail's writer chose the lines, and a builder that nobody knows may add any of its own.
        let is_chosen =
            self.case.log.subject.is_some() || self.case.log.is_surrounding(self.span.start);
        let (most_lines, most_work) = match (strength, self.is_cut_job()) {
            (Strength::Mention, true) => return false,
            (Strength::Mention, false) if !self.is_a_log() => return false,
            (Strength::Mention, false) => (3, 1),
            (Strength::Error, true) => (5, 1),
            (Strength::Fatal, true) => (30, WORK_THAT_SURVIVES),
            (_, false) if is_chosen => return true,
            (Strength::Error, false) => (60, WORK_THAT_SURVIVES),
            // Other jobs of a parallel build go on for a while.
            (Strength::Fatal, false) => (1_000, 200),
        };
        // What other lanes go on to do says nothing of one that has failed.
        let lanes = || self.case.outline.steps.lanes.outwards(self.case.log.lane(sign.start));
        let is_apart = strength == Strength::Fatal && !self.is_cut_job() && lanes().count() > 1;
        let counts = |line: &Line| !is_apart || lanes().any(|it| it == self.case.log.lane(line.id));
        let rest = self.lines_after(sign.end).take(MOST_LINES_AFTER).filter(counts);
        let rest: Vec<Line> = rest.take(most_lines + 1).collect();
        rest.len() <= most_lines
            && rest.iter().filter(|line| is_work(&line.text)).count() < most_work
    }

    /// Prose speaks of failures too.
    fn is_a_log(&self) -> bool {
        let first = self.span.start;
        let last = self.case.outline.blocks.last();
        let is_a_report = |block: &Block| block.role == Role::Lint && block.span.len() > 1;
        let is_a_result = |line| pattern!(r"\b(?i:result|status): FAIL").is_match(&self.text(line));
        !self.endings.is_empty()
            || last.is_some_and(|it| {
                is_a_report(it) || self.is_a_remark(it.line) || is_a_result(it.line)
            })
            || !self.case.outline.steps.all.is_empty()
            || self.case.log.time(first).is_some()
    }

    /// A search or a test prints a file and a line, but only a checker gives a column.
    fn is_a_remark(&self, line: LineId) -> bool {
        pattern!(r"^\S+(?::\d+:\d+(?::| -)|\(\d+,\d+\):) ").is_match(&self.text(line))
    }

    fn faults_the_source(&self, line: LineId) -> bool {
        let Case { catalogue, log, .. } = *self.case;
        let rules = self.case.matches_in(LineSpan::single(line)).iter();
        let mut categories = rules.filter_map(|it| catalogue.explain(it.1, log, line).category);
        self.is_a_remark(line) || categories.any(|category| category == Category::Code)
    }

    /// The last lines that tell of a failure, unless the log forgives them.
    fn signs(&self) -> impl Iterator<Item = (LineSpan, Strength)> + Clone + use<'a> {
        let Self { case, span, endings, .. } = *self;
        let blocks =
            case.outline.blocks.iter().rev().skip_while(move |it| it.span.start >= span.end);
        let blocks = blocks.filter_map(|block| Some((block.span, block.line, strength(block)?)));
        let matches =
            case.outline.matches.iter().rev().skip_while(move |found| found.0 >= span.end);
        let matches = matches
            .filter(move |found| {
                matches!(case.catalogue.claim(found.1), Claim::Specific | Claim::Custom)
            })
            .filter(move |found| !is_warning(case, found.0))
            .map(|found| (LineSpan::single(found.0), found.0, Strength::Error));
        let failures = endings.iter().rev().filter(|ending| ending.outcome == Outcome::Failed);
        let failures = failures.map(|it| (LineSpan::single(it.line), it.line, Strength::Fatal));
        (blocks.take(MOST_SIGNS).chain(matches.take(MOST_SIGNS)))
            .filter(move |sign| !is_forgiven(case, sign.1) && !case.is_in_clean_up(sign.1))
            .chain(failures.take(MOST_SIGNS))
            .filter(move |sign| span.contains(sign.1))
            .map(|(span, _, strength)| (span, strength))
    }

    /// What the run itself printed from `start` on.
    fn lines_after(&self, start: LineId) -> impl Iterator<Item = Line> + use<'a> {
        let case = self.case;
        let lines = LineSpan::new(start.min(self.span.end), self.span.end).iter();
        let own =
            lines.filter(move |&line| !case.log.is_surrounding(line) && !case.is_in_clean_up(line));
        own.map(move |line| Line::read(case.log, line))
            .filter(|line| line.text.contains(char::is_alphanumeric))
    }

    fn text(&self, line: LineId) -> String {
        Line::read(self.case.log, line).text
    }
}

fn strength(block: &Block) -> Option<Strength> {
    use Role::*;
    match block.role {
        Diagnostic | FailedTest | TestVerdict | Account | Action => Some(Strength::Fatal),
        Exception | Error | Stopped | Relay | Summary => Some(Strength::Error),
        Mention | Lint | Diff => Some(Strength::Mention),
        Warning => None,
    }
}

fn is_warning(case: &Case, line: LineId) -> bool {
    role_at(case, line) == Some(Role::Warning)
}
