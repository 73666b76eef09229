//! [`Log`] to [`Outline`]: steps, diagnostics, tracebacks and repeats.
//!
//! One scan finds the lines that hold a tool's trigger. The tool's parser is then called on each,
//! and writes down what it sees as [`facts::Facts`]. No later stage knows a tool by name.

mod cursor;
mod facts;
mod frames;
mod lanes;
mod location;
mod needles;
mod outlining;
mod parser;
mod pass;
pub(crate) mod prelude;
mod repeats;
mod scan;
mod starts;
mod steps;
mod stretches;
mod tolerated;
mod tools;

use whyfail_protocol::{Build, LineId, LineSpan, Outcome};

use crate::catalogue::RuleId;
use crate::log::{Lane, Log};
use crate::services::Service;
use cursor::Cursor;
pub(crate) use cursor::{Level, Line, service_mark};
use facts::Facts;
pub(crate) use location::{Position, is_library, location_in, positions};

pub(crate) use outlining::Outlining;
pub(crate) use pass::{Reach, outline, outline_knowing};
pub(crate) use steps::{Rank, Step, StepTree};
use stretches::Stretches;
pub(crate) use tools::owns_mark;

/// What the log is made of. Each list is sorted by first line.
#[derive(Default)]
pub(crate) struct Outline {
    pub steps: StepTree,
    /// Lines that are seldom worth reading. These may nest and overlap.
    pub folds: Vec<Fold>,
    /// The winning rule of each line that matches one.
    pub matches: Vec<(LineId, RuleId)>,
    /// A block may lie within an action or a failed test.
    pub blocks: Vec<Block>,
    /// The items of the blocks that are lists, in order.
    pub entries: Vec<Entry>,
    pub endings: Vec<Ending>,
    /// Output that a tool took back: an attempt that was retried, a test that is allowed to fail.
    pub pardons: Stretches,
    /// What tools print with or after their result, which does not change it.
    pub trailers: Stretches,
    /// The lines that some recogniser has dealt with, whether or not it made a block of them.
    pub recognised: Stretches,
    /// There is at least one, and more where logs were joined end to end.
    pub runs: Vec<Run>,
}

impl Outline {
    /// The items that a checker lists in `block`.
    pub(crate) fn entries_of(&self, log: &Log, block: &Block) -> impl Iterator<Item = &Entry> {
        let before = |line| self.entries.partition_point(|entry| entry.line < line);
        // An action or a test only holds other blocks.
        let is_list = matches!(block.role, Role::Diagnostic | Role::Lint | Role::Warning);
        let within = if is_list { before(block.span.start)..before(block.span.end) } else { 0..0 };
        self.entries[within].iter().filter(|entry| log.lane(entry.line) == log.lane(block.line))
    }
}

pub(crate) struct Fold {
    pub span: LineSpan,
    /// What it hides and how much, as in `16 earlier frames`.
    pub label: String,
}

/// Lines that say one thing about a failure.
#[derive(Clone)]
pub(crate) struct Block {
    pub role: Role,
    pub span: LineSpan,
    /// The line that says it best.
    pub line: LineId,
    pub location: Option<Box<str>>,
    /// The action or test, for a finding's path.
    pub title: Option<Box<str>>,
}

/// One of the problems that a checker lists in a block.
pub(crate) struct Entry {
    pub line: LineId,
    /// Its `file:line`, or its file.
    pub name: Box<str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Role {
    /// An error from a compiler, a linker or a build description.
    Diagnostic,
    /// An exception or a crash, with its stack.
    Exception,
    /// A test runner's account of why a test failed.
    FailedTest,
    /// A line that only names a failed test.
    TestVerdict,
    /// A checker's remark about a place in a file.
    Lint,
    /// A difference between what is and what should be.
    Diff,
    /// A build tool's closing account of why it stopped.
    Account,
    /// A message that its program labels as an error.
    Error,
    /// A timeout, a kill, a cancellation or a lost machine.
    Stopped,
    /// A line that merely has a word such as "failed".
    Mention,
    Warning,
    /// A build action that failed, around its output.
    Action,
    /// A line that passes a failure on.
    Relay,
    /// A count of failures.
    Summary,
}

impl Role {
    /// Whether a block of this role is, without more, a sign that something failed.
    pub(crate) fn states_a_fault(self) -> bool {
        use Role::*;
        matches!(
            self,
            Diagnostic | Exception | FailedTest | TestVerdict | Account | Error | Stopped
        )
    }

    pub(crate) fn passes_a_fault_on(self) -> bool {
        matches!(self, Role::Action | Role::Relay | Role::Summary)
    }
}

/// A line that says how something ended, or, with no outcome, that a later count may hide a failure.
#[derive(Clone, Copy)]
pub(crate) struct Ending {
    pub line: LineId,
    pub outcome: Outcome,
    pub of: Extent,
    /// The step that failed, where the log marks its bounds.
    pub scope: Option<(LineSpan, Lane)>,
}

/// How much of the run an ending speaks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Extent {
    /// One test, or anything else after which its tool always has more to say.
    Test,
    /// One package or installation, which may or may not be the last.
    Part,
    Tool,
    /// A step, as the CI service reports it.
    Step,
    Run,
}

/// One job of a CI service.
#[derive(Default)]
pub(crate) struct Run {
    pub start: LineId,
    /// The outermost service that has shown itself.
    pub service: Option<&'static Service>,
    pub build: Build,
    /// The job's first line, if the log has it.
    pub first_line: Option<LineId>,
    /// Whether it has the service's marks, which a copy from the job's page lacks.
    pub has_marks: bool,
    /// Whether the log reaches the job's end, but may lack a step that failed.
    pub hides_steps: bool,
    /// How the job ended, by the mail that holds its log or by its header.
    pub announced: Outcome,
    /// Where the service cut the log, and what to tell the reader.
    pub cuts: Vec<(LineId, String)>,
}

impl Run {
    pub(crate) fn has_start(&self) -> bool {
        self.first_line.is_some()
    }
}

/// Which recognisers are used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Known {
    Tools,
    /// Only services, shells and general shapes, as if the log's tools were all new to whyfail.
    Shapes,
    /// Only services, and no rules.
    Services,
}

/// A recogniser for one service's or tool's output.
pub(crate) struct Tool {
    pub triggers: &'static [Trigger],
    /// Returns the last line that it has dealt with, or `None` to let later tools try.
    pub parse: fn(&Cursor, &mut Facts) -> Option<LineId>,
}

/// Lines that all start with one mark or tag, which may be a wrapper's or a tool's own.
pub(crate) struct Marked<'a> {
    /// Without its brackets.
    pub mark: &'a str,
    /// What follows it on each line.
    pub rests: &'a [&'a str],
    pub line_above: &'a str,
}

/// What a line must have for a tool's parser to be called.
pub(crate) enum Trigger {
    /// After the indentation and any level tag.
    Start(&'static str),
    /// Ignoring ASCII case.
    Anywhere(&'static str),
    /// For shapes without a literal. It is asked about every line, so it must be very quick.
    Shape(ShapeTest),
    /// Anywhere, even in text that a terminal would have erased.
    Erased(&'static str),
}

type ShapeTest = fn(&str) -> bool;
