//! The verdict. These types are the CLI's JSON, so fields may be added but never renamed.

use serde::{Deserialize, Serialize};

use crate::rows::counted;
use crate::{LineId, LineSpan};

/// What whyfail concludes about one log.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// The version of this layout.
    pub schema: u32,
    /// How the run ended.
    pub outcome: Outcome,
    /// One for each distinct failure, best first.
    pub findings: Vec<Finding>,
    /// How many further distinct failures were not listed.
    pub more_findings: u32,
    /// Every failed test, error and lint, in log order.
    pub failures: Vec<Failure>,
    /// Whether running the same commit again can help.
    pub rerun: Rerun,
    /// What one would quote to explain the failure, in log order.
    pub excerpt: Vec<ExcerptLine>,
    /// The run's steps in log order, each parent before its children.
    pub steps: Vec<Step>,
    /// What the reader should know about the log itself, such as a cut.
    pub notices: Vec<String>,
    /// Which build this is.
    pub build: Build,
    /// How many lines look like failures but are known to be harmless.
    pub harmless_lines: u32,
    /// How the log compares with another run, if one was given.
    pub baseline: Option<Comparison>,
}

impl Verdict {
    /// The failures in one phrase, as in `45 tests failed, for 2 reasons`.
    pub fn failure_summary(&self) -> Option<String> {
        let counts = count_failures(self.failures.iter())?;
        let explained = self.failures.iter().map(|failure| failure.finding);
        let reasons: Option<std::collections::BTreeSet<usize>> = explained.collect();
        let has_only_tests = self.failures.iter().all(|it| it.kind == FailureKind::Test);
        let verb = if has_only_tests { " failed" } else { "" };
        // Errors are grouped by their file, where they may have several reasons.
        Some(match reasons.filter(|_| has_only_tests && self.failures.len() > 1) {
            Some(reasons) => format!("{counts} failed, for {}", counted(reasons.len(), "reason")),
            None => format!("{counts}{verb}"),
        })
    }
}

/// How many there are of each kind, as in `3 tests and 1 error`; `None` if there are none.
pub fn count_failures<'a>(failures: impl Iterator<Item = &'a Failure> + Clone) -> Option<String> {
    let kinds =
        [(FailureKind::Test, "test"), (FailureKind::Error, "error"), (FailureKind::Lint, "lint")];
    let counts =
        kinds.map(|(kind, noun)| (failures.clone().filter(|it| it.kind == kind).count(), noun));
    let present = counts.into_iter().filter(|&(count, _)| count > 0);
    let phrases: Vec<String> = present.map(|(count, noun)| counted(count, noun)).collect();
    Some(match phrases.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} and {last}", others.join(", ")),
    })
}

/// How a run or a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It failed.
    Failed,
    /// It passed.
    Passed,
    /// The text does not say, or is not a log.
    #[default]
    Unknown,
}

/// One distinct failure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The number of the line that states the fault.
    pub line: u32,
    /// That line's place among the logical lines.
    pub id: LineId,
    /// The line as a person reads it.
    pub text: String,
    /// The lines, at most 8, that a person would quote for it. Its own line is among them.
    pub message: Vec<ExcerptLine>,
    /// A short name for the failure, the same in every run that fails for this cause.
    pub signature: String,
    /// The command that runs what failed again.
    pub reproduce: Option<String>,
    /// The page of `location`, at the commit that was built. Always http or https.
    pub source_url: Option<String>,
    /// The documentation of its error code or lint. Always https.
    pub docs: Option<String>,
    /// The steps and actions around it, outermost first.
    pub path: Vec<String>,
    /// The source position that it points to, as `file:line`.
    pub location: Option<String>,
    /// Why this line was chosen, in plain words.
    pub reasons: Vec<String>,
    /// The catalogue's explanation.
    pub known_issue: Option<KnownIssue>,
    /// Whether the evidence is weak.
    pub best_guess: bool,
    /// How many other errors repeat this one, follow from it or are in its file.
    pub related: u32,
    /// The words that identify the error, for a web search; empty if none do.
    pub search_terms: String,
}

impl Finding {
    /// Each place to look the message up, such as `the web`, with the address of its search.
    /// That leaves out each word of the `private` texts.
    pub fn searches(
        &self,
        private: &[String],
    ) -> impl Iterator<Item = (&'static str, String)> + use<> {
        const PLACES: [(&str, &str); 2] = [
            ("the web", "https://duckduckgo.com/?q="),
            ("GitHub issues", "https://github.com/search?type=issues&q="),
        ];
        let encode = |byte: u8| match byte {
            b' ' => "+".to_owned(),
            _ if byte.is_ascii_alphanumeric() || b"-._".contains(&byte) => char::from(byte).into(),
            _ => format!("%{byte:02X}"),
        };
        let is_public = |term: &&str| {
            let mut words = private.iter().flat_map(|text| text.split_whitespace());
            !words.any(|word| term.to_ascii_lowercase().contains(&word.to_ascii_lowercase()))
        };
        let terms: Vec<_> = self.search_terms.split(' ').filter(is_public).collect();
        let query: String = terms.join(" ").bytes().map(encode).collect();
        let places = if query.is_empty() { &[][..] } else { &PLACES };
        places.iter().map(move |&(place, address)| (place, format!("{address}{query}")))
    }
}

/// One failed test, error or lint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// What failed.
    pub kind: FailureKind,
    /// The test or target, or else the place in the source.
    pub name: String,
    /// The line that reports it, shortened.
    pub text: String,
    /// That line's number.
    pub line: u32,
    /// That line's place among the logical lines.
    pub id: LineId,
    /// The finding that it belongs to, as an index.
    pub finding: Option<usize>,
}

/// What a [`Failure`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailureKind {
    /// A test that failed.
    Test,
    /// An error from a compiler or another tool.
    Error,
    /// A checker's complaint.
    Lint,
}

/// Whether running the same commit again can help.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rerun {
    /// The cause is a temporary outage, or is known to be flaky.
    Yes,
    /// It would fail in the same way.
    No,
    /// Nothing tells.
    #[default]
    Unknown,
}

impl Rerun {
    /// The answer as a sentence, if there is one.
    pub fn advice(self) -> Option<&'static str> {
        match self {
            Self::Yes => Some("A rerun may help."),
            Self::No => Some("A rerun will not help."),
            Self::Unknown => None,
        }
    }
}

/// A catalogue entry, filled in for the line that it matched.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KnownIssue {
    /// The rule's id.
    pub id: String,
    /// The failure, in one statement.
    pub title: String,
    /// Why it happens; may be empty.
    pub why: String,
    /// What to do; may be empty.
    pub fix: String,
    /// The source. Always http or https.
    pub url: Option<String>,
    /// What kind of failure it is.
    pub category: Option<Category>,
    /// Whether the line only looks like a failure.
    pub harmless: bool,
    /// Whose rule it is.
    pub origin: RuleOrigin,
}

/// What kind of failure an entry describes, and so whether a rerun can help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Category {
    /// The project's own code or configuration.
    Code,
    /// Something that the project depends on.
    Dependency,
    /// The machine's set-up, such as a missing command or credential, or a full disk.
    Infrastructure,
    /// A network or a service that is down for a while.
    Outage,
    /// Chance.
    Flaky,
}

impl Category {
    /// The category's name, and where the remedy lies.
    pub fn advice(self) -> &'static str {
        match self {
            Self::Code => "code: the project must change",
            Self::Dependency => "dependency: a version or its source must change",
            Self::Infrastructure => "infrastructure: the machine or its settings must change",
            Self::Outage => "outage: a service was down for a time",
            Self::Flaky => "flaky: it fails by chance",
        }
    }
}

/// Where a rule came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleOrigin {
    /// whyfail's own catalogue.
    #[default]
    BuiltIn,
    /// The reader's or their team's rules.
    User,
    /// The link that the log came in.
    Sender,
}

/// A line of the excerpt.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExcerptLine {
    /// The line's number.
    pub line: u32,
    /// Its place among the logical lines.
    pub id: LineId,
    /// The line as a person reads it, shortened if it is very long.
    pub text: String,
}

/// A step of the run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// The name that the log gives it.
    pub title: String,
    /// The number of its first line.
    pub first_line: u32,
    /// The number of its last line.
    pub last_line: u32,
    /// Its logical lines.
    pub span: LineSpan,
    /// How many steps it lies within.
    pub depth: u32,
    /// How it ended.
    pub status: Status,
    /// How long it took.
    pub seconds: Option<f64>,
}

/// How a step ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It passed.
    Passed,
    /// It failed.
    Failed,
    /// It failed, and the run went on as if it had not.
    Ignored,
    /// It did not run.
    Skipped,
    /// It was stopped because something else failed.
    Cancelled,
    /// The log does not say.
    #[default]
    Unknown,
}

/// Which build a log belongs to, as far as the log or its mail says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// The CI service.
    pub service: Option<String>,
    /// The job's name.
    pub job: Option<String>,
    /// The build's number.
    pub number: Option<String>,
    /// The build's page. Always http or https.
    pub url: Option<String>,
    /// The full log, given when this one was cut. Always http or https.
    pub console_url: Option<String>,
    /// The page of the repository that it checked out. Always http or https.
    pub repository: Option<String>,
    /// The hash of the commit that it checked out; GitLab prints only the first 8 digits.
    pub commit: Option<String>,
    /// The changes or the commit that it built.
    pub changes: Vec<String>,
}

impl Build {
    /// The job and its number, as in `nightly #82`.
    pub fn label(&self) -> Option<String> {
        match (&self.job, &self.number) {
            (Some(job), Some(number)) => Some(format!("{job} #{number}")),
            (Some(job), None) => Some(job.clone()),
            (None, number) => number.as_ref().map(|number| format!("build #{number}")),
        }
    }
}

/// How a log compares with another run of the same job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// How the other run ended.
    pub outcome: Outcome,
    /// If both failed, whether for the same cause.
    pub same_cause: Option<bool>,
    /// How many lines the other run does not have.
    pub new_lines: u32,
    /// Commands that both runs have, with different arguments.
    pub changed_commands: Vec<ChangedCommand>,
}

impl Comparison {
    /// How the other run ended and how much is new, in two sentences.
    pub fn summary(&self) -> String {
        let ending = match (self.outcome, self.same_cause) {
            (Outcome::Passed, _) => "passed",
            (Outcome::Failed, Some(true)) => "failed too, for the same cause",
            (Outcome::Failed, Some(false)) => "failed too, for another cause",
            (Outcome::Failed, None) => "failed",
            (Outcome::Unknown, _) => "does not say how it ended",
        };
        let new = counted(self.new_lines as usize, "new line");
        format!("The other run {ending}. This one has {new}.")
    }
}

/// A command whose arguments differ between two runs.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChangedCommand {
    /// The number of its line in this log.
    pub line: u32,
    /// That line's place among the logical lines.
    pub id: LineId,
    /// The program that it runs.
    pub program: String,
    /// Arguments that only this run has.
    pub added: Vec<String>,
    /// Arguments that only the other run has.
    pub removed: Vec<String>,
}
