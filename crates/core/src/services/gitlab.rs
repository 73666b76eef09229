//! GitLab CI. The job's result comes last, after the sections that clean up.

use rustc_hash::FxHashMap;

use super::{Closing, Service};
use crate::decode::Address;
use crate::log::{Log, stamp};
use crate::structure::prelude::*;
use crate::unwrap::{Prefix, Prefixes};

pub(super) static SERVICE: Service = Service {
    prefixes: |_| Some(Box::<Streams>::default()),
    erased: &["section_start:", "section_end:"],
    prompt: Some(PROMPT),
    download,
    ..Service::new("GitLab CI", Closing::Always, TOOL)
};

const TOOL: Tool = Tool {
    triggers: &[
        Erased("section_"),
        Start("Running with gitlab-runner "),
        Start("Job succeeded"),
        Start("ERROR: Job failed"),
        Start("Job's log exceeded limit of "),
        Start("Checking out "),
        Start("Getting source from Git repository"),
        Start("Executing \""),
        Start("Running after_script"),
        Start("Saving cache for "),
        Start("Uploading artifacts for "),
        Start("Cleaning up "),
    ],
    parse,
};

/// The colour tells the runner's echo of a command from a tool's.
const PROMPT: &str = "\x1b[32;1m$ ";

const SET_UP: &[&str] = &[
    "resolve_secrets",
    "prepare_executor",
    "prepare_script",
    "get_sources",
    "restore_cache",
    "download_artifacts",
    "build_script",
    "step_",
];
const CLEAN_UP: &[&str] = &["after_script", "archive_cache", "upload_artifacts", "cleanup_file"];

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let opens_section = read_markers(at, facts);
    let text = at.text.as_str();
    if text.starts_with("Running with gitlab-runner ") {
        facts.run_starts(&SERVICE)?;
    } else if text == "Job succeeded" {
        facts.passes(Extent::Run);
    } else if let Some(reason) = text.strip_prefix("ERROR: Job failed") {
        let exit = pattern!(r"^: (?:.* )?exit (?:code|status):? (\d+)$");
        facts.single(exit.group(reason).map_or(Role::Stopped, role_of_exit));
        facts.last_step_fails(Rank::Step, Extent::Run);
        if let Some(script) = facts.failed_lines() {
            script.start = first_suspect(at.log, *script).unwrap_or(script.start);
        }
    } else if let Some(limit) = pattern!(r"^Job's log exceeded limit of (\d+)").group(text) {
        facts.cut(format!("GitLab stopped recording this log after {limit} bytes."));
    } else if let Some(commit) = pattern!(r"^Checking out ([0-9a-f]{8} as .*?)\.\.\.$").group(text)
    {
        facts.build(&SERVICE).changes.push(commit.to_owned());
    } else if !opens_section {
        copied_heading(at, facts)?;
    }
    Some(at.id)
}

/// A log that was copied from the job's page has the sections' headings, and not their markers.
fn copied_heading(at: &Cursor, facts: &mut Facts) -> Option<()> {
    let heading = pattern!(concat!(
        r#"^(?:(Getting source from Git repository|Executing "\w+_script" stage of the job script"#,
        r"|Uploading artifacts for successful job)",
        r"|(Running after_script|Saving cache for \w+ job|Uploading artifacts for failed job",
        r"|Cleaning up (?:project directory and )?file based variables))",
        // The page shows how long each took.
        r" *(?:\d+:\d\d)?$",
    ));
    let found = heading.captures(&at.text)?;
    let title = found.get(1).or(found.get(2))?;
    facts.build(&SERVICE);
    if title.ends_with(" failed job") && !facts.has_failed_step() {
        facts.last_step_fails(Rank::Step, Extent::Step);
    }
    let step = facts.step(Rank::Step, title);
    (step.passes_in_silence, step.cleans_up) = (true, found.get(2).is_some());
    Some(())
}

/// A script stops at the first command that fails. So all before its last have passed, but for one
/// that hides its status or runs on in the background.
fn first_suspect(log: &Log, script: LineSpan) -> Option<LineId> {
    let may_hide =
        pattern!(r"\|\||\$\?|set \+|[^&>]&(?:$|[^&>])|^\S* (?:if|while|until|!) |# collapsed");
    let commands = || script.iter().filter(|&line| log.unrendered(line).contains(PROMPT));
    commands().find(|&line| may_hide.is_match(&log.string(line))).or_else(|| commands().next_back())
}

/// Returns whether the line is a section's heading.
fn read_markers(at: &Cursor, facts: &mut Facts) -> bool {
    let marker = pattern!(r"section_(start|end):(\d+):([\w.-]+)");
    let mut opened = false;
    for found in marker.captures_iter(at.log.unrendered(at.id)).take(32) {
        let (time, name) = (found.text(2), found.text(3));
        let is_any = |names: &[&str]| names.iter().any(|start| name.starts_with(start));
        opened = found.text(1) == "start";
        if opened {
            let rank = if is_any(SET_UP) || is_any(CLEAN_UP) { Rank::Step } else { Rank::Group };
            if rank == Rank::Step {
                facts.build(&SERVICE);
            }
            let step = facts.steps.begin(at.id, rank, if at.is_blank() { name } else { &at.text });
            step.key = Some(format!("{name}:{time}"));
            step.passes_in_silence = rank == Rank::Step;
            // A failed upload fails a job whose script has passed.
            step.cleans_up = is_any(CLEAN_UP) && name != "upload_artifacts_on_success";
        } else if let Some(step) =
            facts.steps.end(at.id, at.id, |step| started(step, name).is_some())
        {
            let (start, end) = (started(step, name), time.parse::<f64>().ok());
            step.seconds = start.zip(end).map(|(start, end)| (end - start).max(0.0));
        }
    }
    opened
}

/// When `step` began, if it is the section called `name`.
fn started(step: &Step, name: &str) -> Option<f64> {
    step.key.as_deref()?.strip_prefix(name)?.strip_prefix(':')?.parse().ok()
}

fn download(address: &Address) -> Option<String> {
    let at = address.segments.windows(2).position(|pair| pair == ["-", "jobs"])? + 2;
    address.is_number(at).then(|| format!("Download {}/raw", address.up_to(at)))
}

/// The runner follows each timestamp with a mark such as `01E+`: the stream's number, output or
/// error, and whether the line goes on from the stream's last.
#[derive(Default)]
struct Streams {
    /// The line that each stream began last.
    begun: FxHashMap<[u8; 2], LineId>,
    /// Each later piece, after the line that it belongs to.
    pieces: Vec<(LineId, LineId)>,
}

impl Prefixes for Streams {
    fn may_start_with(&self, byte: u8) -> bool {
        byte.is_ascii_digit()
    }

    fn read<'a>(&mut self, _: &Log, id: LineId, text: &'a str) -> Option<Prefix<'a>> {
        const TIME: usize = "2026-03-01T10:00:00.000000Z".len();
        let [b' ', b'0', number, kind @ (b'O' | b'E'), ref rest @ ..] =
            *text.as_bytes().get(TIME..)?
        else {
            return None;
        };
        let is_mark = number.is_ascii_hexdigit() && matches!(rest, [] | [b' ' | b'+', ..]);
        stamp::read(text.as_bytes()).filter(|stamp| is_mark && stamp.len == TIME)?;
        let prefix = Prefix::timed(TIME + 4 + rest.len().min(1), 0);
        if let (Some(&first), [b'+', ..]) = (self.begun.get(&[number, kind]), rest) {
            self.pieces.push((first, id));
            return Some(Prefix { is_innermost: true, ..prefix });
        }
        self.begun.insert([number, kind], id);
        Some(prefix)
    }

    fn finish(&mut self, log: &mut Log) {
        if self.pieces.is_empty() {
            return;
        }
        // A copy may have CRLF for its line ends.
        let usual = log.all().iter().take(3).map(|id| log.returns_at_end(id)).min().unwrap_or(0);
        self.pieces.sort_unstable();
        for pieces in self.pieces.chunk_by(|one, other| one.0 == other.0) {
            let mut first = pieces[0].0;
            let mut whole = log.unrendered(first).to_owned();
            let mut joined = Vec::new();
            for &(_, piece) in pieces {
                let text = log.unrendered(piece);
                // What follows a section's end is a line of its own, with its own time.
                if whole.ends_with("\r\x1b[0K") && !is_heading(&whole) {
                    join(log, first, &whole, &mut joined);
                    (first, whole) = (piece, log.unrendered(piece).to_owned());
                    continue;
                }
                // A line's last CR is not kept, but here it starts a redraw.
                let last = joined.last().copied().unwrap_or(first);
                whole.extend([if log.returns_at_end(last) > usual { "\r" } else { "" }, text]);
                joined.push(piece);
            }
            join(log, first, &whole, &mut joined);
        }
        log.settle();
    }
}

/// Whether the last marker in `text` starts a section, whose title follows it.
fn is_heading(text: &str) -> bool {
    text.rsplit_once("section_").is_some_and(|(_, marker)| marker.starts_with("start:"))
}

fn join(log: &mut Log, first: LineId, whole: &str, pieces: &mut Vec<LineId>) {
    if !pieces.is_empty() && log.rewrite(first, whole) {
        pieces.iter().for_each(|&piece| log.remove(piece));
    }
    pieces.clear();
}
