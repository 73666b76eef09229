//! What the page and its workers say to each other.
//!
//! A message may have an attachment: a JavaScript value, such as a file, that travels beside it.
//! The page and its workers are always of one release, so only [`Marks`] must stay readable.

use serde::{Deserialize, Serialize};

use crate::batch::{Task, Yield};
use crate::command::Command;
use crate::rows::{Direction, Filter, Handle, Landmark, Point, Query, Row, Summary, ViewState};
use crate::rules::{Exported, Preview, Rule};
use crate::share::{ReportFormat, Sent, ShareOptions};
use crate::{LineId, LineSpan, Outcome, Step, Verdict};

/// What the page asks of the log's worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request {
    /// Read the attachment, an array of files or texts, and show one of its logs.
    Open(Open, Show),
    /// Show another of the logs that were read.
    Show(Show),
    /// A question about the log with this index, which has been shown.
    About(u32, Question),
    /// A part in reading many runs.
    Batch(Task),
}

/// What the page asks about one log.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Question {
    /// Change what is shown, or diagnose again.
    Act(Action, Viewport),
    /// Outline some more of a log that was only skimmed.
    OutlineMore,
    /// Give the text between two points, for the clipboard.
    Copy(Point, Point),
    /// Give the whole text, as a file.
    Download,
    /// Gather what a link may hold.
    Draft(ShareOptions),
    /// Write a report that ends in this link, if there is one.
    Report(ReportFormat, ShareOptions, Option<String>),
    /// Take the command at a line apart.
    Inspect(LineId),
    /// Suggest a rule for a line.
    ProposeRule(LineId),
    /// Try a rule on the log.
    PreviewRule(Box<Rule>),
    /// Write these rules as a file that holds none of the log's secrets.
    ExportRules(Vec<Rule>, ShareOptions),
}

/// What the log's worker answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Reply {
    /// News of [`Request::Open`]: the first rows of a large log.
    FirstRows(Vec<Row>),
    /// News of [`Request::Open`]: this many thousandths have been read.
    Progress(u32),
    /// News of [`Request::Open`] and [`Request::Show`]: the log, which the page draws while the
    /// worker makes its first frame.
    Shown(Box<Log>, Steps),
    /// The first rows, or those after an action, and the log anew if its verdict changed.
    Framed(Box<Frame>, Option<Box<Log>>),
    /// Whether [`Action::Refold`] has all that it needs.
    Outlined(bool),
    /// The attachment is the text to copy, the blobs to download or the draft to encode.
    Attached,
    /// A report.
    Reported(String),
    /// A command, taken apart.
    Inspected(Box<Command>),
    /// A rule for a line.
    RuleProposed(Box<Rule>),
    /// What a rule matches.
    RulePreviewed(Preview),
    /// A rule file.
    RulesExported(Exported),
    /// Whether a file holds several runs.
    Probed(bool),
    /// A batch's rules are compiled, but for the files that have these faults.
    Prepared(Vec<String>),
    /// News of [`Task::Read`]: a run, and how many bytes of its file have been read.
    Yielded(Yield, u64),
    /// The end of [`Task::Read`].
    Finished,
    /// The request could not be met, for this reason.
    Refused(String),
}

/// How to read the inputs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Open {
    /// Whether the first input is a link's fragment.
    pub is_link: bool,
    /// How many of the last inputs are another run's, to compare with.
    pub baselines: u32,
    /// The rules to add to the built-in ones.
    pub rules: RuleFiles,
}

/// Which log to show, and how.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Show {
    /// Which of several logs; by default the one that failed.
    pub member: Option<u32>,
    /// How the reader left it.
    pub marks: Marks,
    /// The room for rows.
    pub viewport: Viewport,
}

/// What a reader has done with one log. The tab keeps it over a reload, perhaps into a new release.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Marks {
    /// In order.
    pub bookmarks: Vec<LineId>,
    /// The cause that the reader chose.
    pub cause: Option<LineId>,
    /// The line of the finding on the card.
    pub finding: Option<LineId>,
    /// The first row on screen.
    pub place: Option<Place>,
    /// The line that the keyboard acts on, with its number.
    pub cursor: Option<(LineId, u32)>,
    /// The lines that are selected.
    pub selection: Option<Selection>,
    /// What is searched for.
    pub query: Query,
    /// Which lines are shown.
    pub filter: Filter,
    /// The line to come back to when the filter ends.
    pub place_before_filter: Option<LineId>,
    /// Whether the raw view is on.
    pub is_raw: bool,
}

/// A row, in terms that outlast the opening and closing of folds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The line that it shows or starts at.
    pub line: LineId,
    /// Whether a fold hides that line.
    pub is_folded: bool,
}

/// A user's rules, as TOML.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RuleFiles {
    /// Those beside `index.html`.
    pub team: String,
    /// Those in the browser's storage.
    pub own: String,
}

/// A row that is gone to lands this far down, since what leads up to a line matters most.
pub const LANDING_PERCENT: u32 = 60;

/// Which rows are on screen.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Viewport {
    /// The first.
    pub top: u32,
    /// How many fit, if none wraps.
    pub rows: u32,
}

/// Something the reader does. The answer to each is a [`Frame`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    /// Only send the rows around the viewport.
    Scroll,
    /// Take the search and the filter further.
    Advance,
    /// Open or close a fold or a chip.
    Toggle(Handle),
    /// Close the open chip that this point lies in, and go to its line.
    CloseChip(Point),
    /// Open or close everything.
    SetAllOpen(bool),
    /// Turn the raw view on or off.
    SetRaw(bool),
    /// Go to a line, opening what hides it.
    Reveal(LineId),
    /// Go to the line with this number.
    GoToNumber(u32),
    /// Search, and go to the first match from the viewport on.
    Search(Query),
    /// Go to the next or previous match.
    GoToHit(Direction),
    /// Filter the lines. A line that is selected keeps its place.
    Filter(Filter, Option<LineId>),
    /// Mark these lines on the overview strip.
    SetBookmarks(Vec<LineId>),
    /// Overrule the verdict, or stop doing so.
    SetCause(Option<LineId>),
    /// Diagnose again with other rules.
    SetRules(RuleFiles),
    /// Take in all that was outlined after the verdict, and keep this line at the top.
    Refold(LineId),
}

/// All that the page shows of a log, but for its rows and steps.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Log {
    /// Its name and size.
    pub summary: Summary,
    /// The verdict, without its excerpt and steps.
    pub verdict: Verdict,
    /// Whether [`Question::OutlineMore`] has work left.
    pub is_skimmed: bool,
    /// The name and outcome of each log in the input.
    pub members: Vec<(String, Outcome)>,
    /// Which of them this is.
    pub member: u32,
    /// The cause that the reader chose.
    pub chosen_cause: Option<LineId>,
    /// What else its link holds, if it came in one.
    pub sent: Option<Sent>,
    /// The fragment of a link that its text holds.
    pub held_link: Option<String>,
    /// For each file that was given with it and not read, its name and the reason.
    pub skipped: Vec<String>,
    /// Why a user's rule file was not applied.
    pub rule_faults: Vec<String>,
}

/// The steps that the page lists, each with its index in the verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Steps {
    /// Those most worth listing, in log order.
    pub in_order: Vec<(u32, Step)>,
    /// Those that took longest, the slowest first.
    pub slowest: Vec<(u32, Step)>,
    /// How many there are in all, with those that the verdict leaves out.
    pub count: u32,
    /// How many of those come before the verdict's first.
    pub earlier: u32,
}

/// The rows around the viewport, and how the view stands.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Frame {
    /// The number of rows, and the counts.
    pub state: ViewState,
    /// The index of the first of `rows`.
    pub first: u32,
    /// The rows on screen, and some to either side.
    pub rows: Vec<Row>,
    /// The steps that those rows are in, each with its index in the verdict.
    pub steps: Vec<(u32, Step)>,
    /// Where to scroll to, if anywhere.
    pub scroll: Option<Scroll>,
    /// The lines to select, if any.
    pub select: Option<Selection>,
    /// The overview strip, if it may have changed.
    pub landmarks: Option<Vec<Landmark>>,
    /// The steps to list, if they may have changed.
    pub outline: Option<Steps>,
    /// The search that `state` counts.
    pub search: Search,
    /// Why the filter was not accepted.
    pub filter_fault: Option<String>,
    /// The line to come back to when the filter ends.
    pub place_before_filter: Option<LineId>,
    /// Whether [`Action::Advance`] has work left.
    pub is_busy: bool,
}

/// A place to scroll to.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Scroll {
    /// The rows were renumbered, and this is now the one at the top.
    Keep(u32),
    /// Bring this row into view, and point it out.
    Show(u32),
}

/// Whole lines that are selected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Selection {
    /// The lines.
    pub lines: LineSpan,
    /// The number of the first.
    pub first_number: u32,
    /// The number of the last.
    pub last_number: u32,
}

/// How a search stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    /// What is searched for.
    pub query: Query,
    /// Why it was not accepted.
    pub fault: Option<String>,
    /// Which of the matching lines was last gone to, counted from 1.
    pub ordinal: Option<u32>,
}

/// What the page asks of the encoder's worker: a link to the attached draft. The answer is the
/// link, or why there is none.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Encode {
    /// The address of the page that is to open the link.
    pub viewer: String,
    /// Whether the link is for a report, whose reader is elsewhere.
    pub is_for_report: bool,
}

/// What the page asks of the rules' worker, with the text of the reader's rule file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RuleEdit {
    /// No change.
    List,
    /// No change: write a file that is safe to hand on, without these texts either.
    Export(Vec<String>),
    /// Add a rule, under an id of its own.
    Add(Box<Rule>),
    /// Save an edited rule.
    Replace {
        /// The rule when its editing began.
        was: Box<Rule>,
        /// What it has become.
        rule: Box<Rule>,
    },
    /// Remove the rule with this id.
    Delete(String),
    /// Add or update the rules of a file in any format that whyfail knows.
    Import {
        /// The file's name.
        name: String,
        /// Its text.
        text: String,
    },
    /// Add the rules that came in a link.
    KeepSenders(String),
}

/// What the rules' worker answers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum RulesReply {
    /// The edit was made.
    Edited {
        /// The file's text, if that changed.
        toml: Option<String>,
        /// Its rules.
        rules: Vec<Rule>,
        /// What the reader should know of it, such as what an import left out.
        notes: Vec<String>,
    },
    /// The file to hand on.
    Exported(Exported),
    /// The edit was not made, for this reason.
    Refused(String),
    /// The stored file itself cannot be read, for this reason.
    Damaged(String),
}
