//! GitHub Actions. A step opens with a group that echoes its script, and its output follows that.
//!
//! A copy from the job's page has none of the `##[…]` marks, and lacks the steps that were closed.

mod failed_action;
mod post_steps;

use super::ending::runs_anyway;
use super::step_errors::{STOPS_CONTAINERS, ends_step, error};
use super::{Closing, Service};
use crate::decode::Address;
use crate::log::{Log, stamp};
use crate::structure::prelude::*;
use crate::unwrap::{Prefix, Prefixes, most_lines};

pub(super) static SERVICE: Service = Service {
    wrote: |line| pattern!(r"(?:^|\t)(?:\xEF\xBB\xBF)?[\d-]{10}T[\d:]{8}\.\d{7}Z ").is_match(line),
    prefixes: Columns::find,
    job_of_line,
    job_of_file,
    heads_its_page,
    download,
    ..Service::new("GitHub Actions", Closing::Always, TOOL)
};

const TOOL: Tool = Tool {
    triggers: &[
        Start("##[group]"),
        Start("##[endgroup]"),
        Start("##[start-action "),
        Start("##[end-action "),
        Anywhere("##[error]"),
        Anywhere(" Action run completed with exit code "),
        Start("Error: "),
        Start("Run "),
        Start("Current runner version: "),
        Start("Complete job name: "),
        Start("Annotations"),
        Start("Search logs"),
        Start("Post job cleanup."),
        Start(STOPS_CONTAINERS[0]),
        Start(STOPS_CONTAINERS[1]),
        Start("Cleaning up orphan processes"),
        Start("This step has been truncated due to its large size"),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    let run = facts.run();
    run.has_marks = run.has_marks || at.log.unrendered(at.id).contains("##[");
    if let Some(title) = text.strip_prefix("##[group]") {
        return open_group(at, title, facts);
    }
    if text.starts_with("##[endgroup]") {
        facts.step_ends(Rank::Group);
    } else if let Some(code) = exit_code(at) {
        return facts.fails_the_step(role_of_exit(code));
    } else if pattern!(r"^##\[debug\]\w+ Action run completed with exit code [^0]").is_match(text) {
        return facts.fails_the_step(Role::Relay);
    } else if at.level == Some(Level::Error) {
        return error(at, text, facts);
    } else if let Some(message) = text.strip_prefix("Error: ") {
        return copied_error(at, message, facts);
    } else if text.starts_with("Run ") {
        return open_copied_step(at, facts);
    } else if text.starts_with("##[end-action ") {
        return part_ends(at, facts);
    } else if text.starts_with("Current runner version: ") {
        facts.run_starts(&SERVICE)?;
        facts.step(Rank::Step, "Set up job");
    } else if let Some(job) = text.strip_prefix("Complete job name: ") {
        facts.build(&SERVICE).job = Some(job.to_owned());
    } else if text.starts_with("Annotations") {
        return at.below().next().filter(|next| heads_its_page(text, &next.text)).map(|it| it.id);
    } else if text == "Search logs" {
        return read_page_result(at, facts);
    } else if text.starts_with("Post job cleanup.") {
        facts.build(&SERVICE);
        facts.step(Rank::Step, post_steps::TITLE).cleans_up = true;
    } else if at.starts_with_any(STOPS_CONTAINERS) && facts.is_run_by(&SERVICE) {
        if facts.steps.current(at.id, Rank::Step).is_none_or(|step| step.title != "Stop containers")
        {
            facts.step(Rank::Step, "Stop containers").cleans_up = true;
        }
    } else if text.starts_with("Cleaning up orphan processes") {
        job_ends(at, facts);
    } else if text.starts_with("This step has been truncated") {
        facts.cut("GitHub cut a step short. The raw log has all of it.".to_owned());
    } else if text.starts_with("##[start-action ") {
        // A composite action's own step ends here, and its result is that of its parts.
        let follows_a_part = at.above().next().is_some_and(|line| line.text.starts_with("##[end-"));
        if let Some(step) = facts.steps.current(at.id, Rank::Step).filter(|_| !follows_a_part) {
            step.passes_in_silence = false;
        }
    } else {
        return None;
    }
    Some(at.id)
}

/// The annotations come first, and may be all that a copy has of a step that was closed.
fn heads_its_page(text: &str, next: &str) -> bool {
    result_on_page(text).is_some()
        || (text == "Annotations" && pattern!(r"^\d+ errors?\b").is_match(next))
}

/// The result stands just above the page's search box. The step that failed may have been closed.
fn read_page_result(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let (line, outcome) =
        at.above().take(2).find_map(|it| Some((it.id, result_on_page(&it.text)?)))?;
    let has_failed = outcome == Outcome::Failed;
    if has_failed {
        facts.claim(Role::Relay, LineSpan::single(line));
    }
    facts.build(&SERVICE);
    let run = facts.run();
    (run.announced, run.hides_steps) = (outcome, has_failed);
    Some(at.id)
}

/// What a job's page says above the log, as in `failed 9 minutes ago in 53s`.
fn result_on_page(text: &str) -> Option<Outcome> {
    let result = pattern!(concat!(
        r"^(failed|cancelled|succeeded) ",
        r"(?:.{3,12} ago|now|yesterday|last \w+|(?:on )?[A-Z][a-z]{2} [\d, ]+)",
        r" in (?:\d+[hms] ?)+$",
    ));
    result.group(text).map(|it| if it == "succeeded" { Outcome::Passed } else { Outcome::Failed })
}

fn open_group(at: &Cursor, title: &str, facts: &mut Facts) -> Option<LineId> {
    let echo = title.starts_with("Run ").then(|| at.body(|line| !line.text.starts_with("##[")));
    // A script may open a group of its own with a title that starts alike.
    let Some(echo) = echo.filter(|echo| echo.len() < 3 || echo.iter().any(is_settings)) else {
        facts.steps.end_from(at.id, Rank::Group);
        facts.steps.begin(at.id, Rank::Group, title);
        return Some(at.id);
    };
    open_step(title, &echo, facts);
    let last = at.through(&echo).last();
    let closing = at.after(last).next().filter(|line| line.text.starts_with("##[endgroup]"));
    let Some(closing) = closing else { return Some(last) };
    let span = LineSpan::inclusive(at.id.plus(1), closing.id);
    facts.fold(span, format!("{} lines of the step's script and settings", span.len()));
    Some(closing.id)
}

fn is_settings(line: &Line) -> bool {
    line.starts_with_any(&["shell: ", "with:", "env:"])
}

fn open_step(title: &str, echo: &[Line], facts: &mut Facts) {
    facts.build(&SERVICE);
    let is_action = pattern!(r"^Run (?:[\w.-]+/\S+@|docker://|\./)\S*$").is_match(title)
        && !echo.iter().any(|line| line.text.starts_with("shell: "));
    let script = echo.iter().take_while(|line| !is_settings(line)).map(|line| line.text.as_str());
    let step = facts.step(Rank::Step, title);
    (step.reports_exit, step.tolerated) = (!is_action, tolerated(script));
}

/// Tools start lines with "Run" too, so only one whose script or settings follow is a heading.
fn open_copied_step(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    const LONGEST_SCRIPT: usize = 200;
    let first = at.below().next()?;
    let is_echoed = at.text.strip_prefix("Run ") == Some(&first.text) || is_settings(&first);
    if facts.run().has_marks || !is_echoed {
        return None;
    }
    let settings = at.below().take(LONGEST_SCRIPT).find(is_settings)?;
    let rest = at.after(settings.id).take_while(|line| line.indent > at.indent).last();
    let last = rest.map_or(settings.id, |line| line.id);
    open_step(&at.text, &[settings], facts);
    Some(last)
}

/// In a copy, a program's errors look like the runner's. Only the runner's end a script's step.
fn copied_error(at: &Cursor, message: &str, facts: &mut Facts) -> Option<LineId> {
    let is_copy = at.indent == 0 && facts.is_run_by(&SERVICE) && !facts.run().has_marks;
    let is_script = facts.steps.current(at.id, Rank::Step).is_some_and(|it| it.reports_exit);
    let goes_on = || at.next_filled().is_some_and(|line| !ends_step(&line, "Run "));
    if !is_copy || (is_script && goes_on()) {
        return None;
    }
    error(at, message, facts)
}

/// GitHub gives the job no result. Unless its post steps show one, it passed if no step failed,
/// which only a whole log can show.
fn job_ends(at: &Cursor, facts: &mut Facts) {
    facts.build(&SERVICE);
    facts.steps.end_from(at.id, Rank::Step);
    let outcome = post_steps::outcome(at, facts);
    if outcome == Outcome::Passed {
        facts.run_passes_after_all();
        return;
    }
    let is_explained = facts.has_failed_step() || failed_action::find(at, facts).is_some();
    if !is_explained && outcome == Outcome::Failed {
        failed_action::find_likeliest(at, facts);
    }
    if facts.has_failed_step() || (facts.run().has_marks && shows_the_beginning(facts)) {
        facts.run_closes();
    } else {
        facts.run_closes_unjudged();
    }
}

/// The end of a failed job, after its failed step, reads like the end of one that passed. Tests and
/// checks are often set to run there, but not the steps that prepare for them.
fn shows_the_beginning(facts: &mut Facts) -> bool {
    let (since, has_start) = (facts.run().start, facts.run().has_start());
    let prepares = pattern!(concat!(
        r"^Run (?:actions/setup-\S+@|uv sync\b",
        // A program and its subcommand, or a script of that name.
        r"|(?:\S+ (?:run |-m \S+ )?|\S*/)(?:install|ci|build)(?:[ :]|$|\.sh))",
    ));
    let mut steps = facts.steps.recent(since).filter(|step| step.rank == Rank::Step);
    has_start
        || steps.any(|step| {
            step.title.starts_with("Run actions/checkout@")
                || (step.span.start == since
                    && prepares.is_match(&step.title)
                    && !runs_anyway(&step.title))
        })
}

/// The result of a step within a composite action, before and after `continue-on-error`.
fn part_ends(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let result = pattern!(r"id=([^;]*);outcome=(\w+);conclusion=(\w+)").captures(&at.text)?;
    match (result.text(2), result.text(3)) {
        ("failure", "success") => {
            let id = format!(";id={}]", result.text(1));
            let start =
                at.above().take(5_000).find(|line| line.text.ends_with(&id)).map(|it| it.id);
            let step = facts.steps.current(at.id, Rank::Step).map(|step| step.span.start);
            facts.lets_go(start.or(step)?)
        }
        (_, "failure") if !facts.has_failed_step() => facts.step_fails(Rank::Step, Extent::Step),
        _ => Some(at.id),
    }
}

fn exit_code(line: &Line) -> Option<&str> {
    let message = match line.text.split_once("##[error]") {
        // Something before it was not taken off. Without this line the job would pass.
        Some((_, message)) => message,
        None if line.level == Some(Level::Error) || line.text.starts_with("Error: ") => &line.text,
        None => return None,
    };
    let exit = pattern!(
        r"^(?:Error: )?(?:Process completed with|The process '.*' failed with|\S+ exited with|(?:Script|Docker \w+) failed with) (?:exit )?code:? '?(-?\d+)"
    );
    exit.group(message)
}

/// `gh run view --log` puts the job and the step before each line, each followed by a tab.
struct Columns {
    /// The last line whose columns were taken off. Tabs in its text are no more columns.
    last: Option<LineId>,
}

impl Columns {
    fn find(log: &Log) -> Option<Box<dyn Prefixes>> {
        let are_there = most_lines(log, 30, |text| job_of_line(text).is_some());
        are_there.then(|| Box::new(Self { last: None }) as _)
    }

    /// The job, the step and the rest.
    fn split(text: &str) -> Option<(&str, &str, &str)> {
        const LONGEST: usize = 400;
        let (job, rest) = text.split_once('\t')?;
        let (step, rest) = rest.split_once('\t')?;
        let fits = !job.is_empty() && !step.is_empty() && job.len() + step.len() <= LONGEST;
        fits.then_some((job, step, rest))
    }
}

impl Prefixes for Columns {
    fn may_start_with(&self, _: u8) -> bool {
        true
    }

    fn read<'a>(&mut self, _: &Log, id: LineId, text: &'a str) -> Option<Prefix<'a>> {
        let (job, step, rest) =
            (self.last.replace(id) != Some(id)).then(|| Self::split(text))??;
        let len = text.len() - rest.len();
        Some(match step {
            "UNKNOWN STEP" => Prefix::in_lane(len, job),
            _ => Prefix::in_lane(len, format!("{job} › {step}")),
        })
    }
}

fn job_of_line(text: &str) -> Option<&str> {
    let (job, _, rest) = Columns::split(text)?;
    let rest = rest.trim_start_matches('\u{feff}').as_bytes();
    stamp::read(rest).filter(|stamp| rest[stamp.len - 1] == b'Z').map(|_| job)
}

/// An archive names a job's whole log `0_build.txt`, and has its steps in the folder `build`.
fn job_of_file(name: &str) -> Option<&str> {
    let (number, job) = name.rsplit('/').next()?.strip_suffix(".txt")?.split_once('_')?;
    number.parse::<i64>().is_ok().then_some(job)
}

fn download(address: &Address) -> Option<String> {
    let [_, _, _, "actions", "runs", run, ..] = address.segments[..] else { return None };
    let how = format!(
        "Run `gh run view {run} --log` in the repository, or choose \"Download log archive\" on that page"
    );
    address.is_number(5).then_some(how)
}
