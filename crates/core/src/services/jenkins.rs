//! Jenkins: freestyle jobs, pipelines, and the mail that it sends.

use rustc_hash::FxHashSet;

use super::{Closing, Service};
use crate::decode::Address;
use crate::log::Log;
use crate::structure::prelude::*;
use crate::unwrap::{Mails, Prefix, Prefixes};

pub(super) static SERVICE: Service = Service {
    prefixes: |_| Some(Box::<Branches>::default()),
    // A note is a serialised Java object, which the console turns into a link or a fold.
    note: Some(["\x1b[8mha:", "\x1b[0m"]),
    mails: Some(Mails {
        subjects: &[
            "Build failed in Jenkins: ",
            "Jenkins build is back to ",
            "Jenkins build became unstable: ",
            "Jenkins build is still unstable: ",
        ],
        build_of_first_line,
    }),
    download,
    ..Service::new("Jenkins", Closing::Always, TOOL)
};

const TOOL: Tool = Tool {
    triggers: &[
        Start("[Pipeline] "),
        Anywhere("] $ "),
        Anywhere("' marked build as failure"),
        Anywhere("' changed build result to "),
        Anywhere("script returned exit code "),
        Start("Finished: "),
        Start("Failed in branch "),
        Start("Sending interrupt signal to process"),
        Start("Stage \""),
        Start("Build timed out"),
        Start("Timeout has been exceeded"),
        Start("Cancelling nested steps due to timeout"),
        Start("Aborted by "),
        Start("Superseded by "),
        Start("ERROR: Step "),
        Start("Build was aborted"),
        Anywhere("; cancelling node body"),
        Start("Started by "),
        Start("See "),
        Start("[...truncated "),
        Start("Checking out Revision "),
        Start("stderr: "),
        Start("Commit message: "),
        Start("Building "),
        Start("Performing Post build task"),
        Start("Recording test results"),
        Start("Archiving artifacts"),
        Start("Changes for Build #"),
        Start(NOTIFIED),
    ],
    parse,
};

const NOTIFIED: &str = "GitHub has been notified of this commit";
const MOST_CHANGES: usize = 20;
/// How far back the start of an attempt is looked for.
const LOOK_BACK: usize = 2_000;

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if let Some(step) = at.text.strip_prefix("[Pipeline] ") {
        facts.build(&SERVICE);
        pipeline(at, step, facts);
        return Some(at.id);
    }
    // The Email Extension lists the commits since the last build that passed.
    if at.text.starts_with("Changes for Build #") {
        return facts.let_go(at.through(&at.paragraph(|line| line.text.starts_with('['))));
    }
    if at.text.starts_with(NOTIFIED) {
        return Some(at.id);
    }
    if at.text.starts_with("stderr: ") {
        return git_failed(at, facts);
    }
    if at.starts_with_any(&[
        "Performing Post build",
        "Recording test results",
        "Archiving artifacts",
    ]) {
        let is_pipeline = at.above().take(3).any(|line| line.text.starts_with("[Pipeline]"));
        if !is_pipeline && facts.steps.current(at.id, Rank::Stage).is_none() {
            facts.steps.begin(at.id, Rank::Stage, "Post-build actions").cleans_up = true;
        }
        return Some(at.id);
    }
    result(at, facts).or_else(|| identity(at, facts)).or_else(|| {
        let command = pattern!(r"^\[[^\]]+\] \$ (.+)").group(&at.text)?;
        let is_script = pattern!(r"[/\\](?:jenkins|hudson)\d+\.(?:sh|bat)").is_match(command);
        facts.steps.begin(at.id, Rank::Step, if is_script { "Execute shell" } else { command });
        Some(at.id)
    })
}

/// The Git plugin's exception gives a status, and then all that Git printed.
fn git_failed(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    at.above().take(5).find(|line| line.text.contains("\" returned status code "))?;
    let rest = at.paragraph(|line| !line.text.starts_with("at "));
    let complains = pattern!(
        r"(?i)(?:fatal|error): | (?:denied|failed|timed out|not found|could not)(?:[ .:]|$)"
    );
    let reason = at.and(&rest).find(|line| complains.is_match(&line.text))?;
    facts.block(Role::Account, at.through(&rest), reason.id);
    Some(at.through(&rest).last())
}

fn pipeline(at: &Cursor, step: &str, facts: &mut Facts) {
    if let Some(name) = pattern!(r"^(?:\[.*\] )?\{ \((.+)\)$").group(step) {
        if !name.starts_with("Branch: ") {
            facts.step(Rank::Stage, name).cleans_up = name == "Declarative: Post Actions";
        }
    } else if step == "// stage" {
        facts.steps.end(at.id, at.id.plus(1), |step| step.rank == Rank::Stage);
    } else if step == "End of Pipeline" {
        facts.steps.end_from(at.id, Rank::Stage);
    } else {
        facts.steps.end_from(at.id, Rank::Command);
    }
}

fn result(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    let since = facts.run().start;
    if let Some(result) = pattern!(r"^Finished: (SUCCESS|FAILURE|UNSTABLE|ABORTED)$").group(text) {
        facts.build(&SERVICE);
        facts.steps.end_from(at.id, Rank::Stage);
        return match result {
            "SUCCESS" => facts.passes(Extent::Run),
            "FAILURE" if !facts.has_failed_step() => {
                facts.last_step_fails(Rank::Stage, Extent::Run)
            }
            _ => facts.ends(Extent::Run, Outcome::Failed),
        };
    }
    if pattern!(r"^Build step '.*' marked build as failure").is_match(text) {
        facts.build(&SERVICE);
        facts.fails_the_step(Role::Relay);
        facts.steps.end_from(at.id.plus(1), Rank::Step);
        return Some(at.id);
    }
    if pattern!(r"^Build step '.*' changed build result to (?:UNSTABLE|FAILURE)").is_match(text) {
        facts.single(Role::Relay);
        return facts.ends(Extent::Step, Outcome::Failed);
    }
    // A post-build action that fails a build which had passed is no mere clean-up.
    if pattern!(r"^ERROR: Step .+ failed: ").is_match(text)
        && !facts.has_failed_step()
        && !facts.recent_blocks(since).any(|block| block.role.states_a_fault())
    {
        facts.steps.current(at.id, Rank::Stage)?.cleans_up = false;
        facts.single(Role::Error);
        return facts.step_fails(Rank::Stage, Extent::Step);
    }
    if let Some(code) =
        pattern!(r"^(?:ERROR: |hudson\S+ )?script returned exit code (-?\d+)").group(text)
    {
        facts.single(role_of_exit(code));
        if at.next_filled().is_some_and(|next| next.text == "Retrying") {
            let attempt = at.above().take(LOOK_BACK).find(|line| line.text == "[Pipeline] {");
            facts.pardon(LineSpan::inclusive(attempt.map_or(at.id, |line| line.id), at.id));
            return Some(at.id);
        }
        let is_told = facts.has_failed_step() || facts.steps.current(at.id, Rank::Branch).is_some();
        return if is_told {
            Some(at.id)
        } else {
            facts.last_step_fails(Rank::Stage, Extent::Step)
        };
    }
    if let Some(name) = text.strip_prefix("Failed in branch ") {
        facts.single(Role::Relay);
        return branch_fails(at, name, facts);
    }
    if text.starts_with("Sending interrupt signal") {
        if facts.has_failed_step() {
            facts.steps.current(at.id, Rank::Branch)?.status = Status::Cancelled;
        }
        return Some(at.id);
    }
    if let Some(name) = pattern!(r#"^Stage "(.+)" skipped due to "#).group(text) {
        facts.steps.recent(since).find(|step| step.title == name)?.status = Status::Skipped;
        return Some(at.id);
    }
    let stop = pattern!(concat!(
        r"^(?:Build timed out|Timeout has been exceeded|Cancelling nested steps due to timeout",
        r"|Aborted by \S|Build was aborted|Agent \S+ was deleted;)",
    ));
    let is_superseded =
        pattern!(r"^Superseded by .*#\d").is_match(text) && facts.is_run_by(&SERVICE);
    (stop.is_match(text) || is_superseded).then(|| {
        facts.single(Role::Stopped);
        match facts.steps.current(at.id, Rank::Stage).filter(|stage| !stage.cleans_up) {
            Some(_) => facts.step_fails(Rank::Stage, Extent::Step),
            None => facts.ends(Extent::Step, Outcome::Failed),
        }
    })?
}

fn branch_fails(at: &Cursor, name: &str, facts: &mut Facts) -> Option<LineId> {
    let since = facts.run().start;
    let mut scope: Option<(LineSpan, Lane)> = None;
    for step in facts.steps.recent(since) {
        let is_branch = scope.is_none() && step.title == name;
        if is_branch && step.status == Status::Cancelled {
            return Some(at.id);
        }
        if is_branch || (step.rank == Rank::Stage && step.span.contains(at.id)) {
            step.status = Status::Failed;
        }
        // Without lanes, parallel stages' lines are mixed, and a stage's bounds say nothing.
        if is_branch && step.rank == Rank::Branch {
            scope = Some((LineSpan::new(step.span.start, step.span.end.min(at.id)), step.lane));
        }
    }
    facts.fails_within(Extent::Step, scope)
}

fn identity(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if pattern!(r"^Started by (?:user|timer|upstream|an SCM|GitHub|GitLab|remote)").is_match(text) {
        if at.indent == 0 {
            facts.run_starts(&SERVICE)?;
        }
    } else if let Some(address) = pattern!(r"^See <?(https?://\S+/job/\S+?/\d+/)").group(text) {
        return mail_heading(at, address, facts);
    } else if let Some(amount) = pattern!(r"^\[\.\.\.truncated (.+?)\.\.\.\]$").group(text) {
        let build = facts.build(&SERVICE);
        build.console_url = build.url.as_ref().map(|url| format!("{url}consoleText"));
        facts.cut(format!("Jenkins cut {amount} from the start of this log."));
    } else if let Some(job) =
        pattern!(r"^Building .*in workspace .*?[/\\]workspace[/\\]([^/\\@]+)").group(text)
    {
        facts.build(&SERVICE).job.get_or_insert_with(|| job.to_owned());
    } else {
        let change =
            pattern!(r#"^(?:Checking out Revision ([0-9a-f]{12})|Commit message: "(.*)")"#);
        let found = change.captures(text)?;
        let changes = &mut facts.build(&SERVICE).changes;
        let has_room = changes.len() < MOST_CHANGES;
        match (found.get(1), changes.last_mut()) {
            (None, Some(commit)) if commit.len() == 12 => commit.extend([" ", found.text(2)]),
            (Some(commit), _) if has_room => changes.push(commit.to_owned()),
            _ => {}
        }
    }
    Some(at.id)
}

/// The mail's `See <address>`, and the `Changes:` under it.
fn mail_heading(at: &Cursor, address: &str, facts: &mut Facts) -> Option<LineId> {
    let build = &mut facts.run_starts(&SERVICE)?.build;
    let (job_path, number) = address.trim_end_matches('/').rsplit_once('/').unwrap_or_default();
    let subject = at.log.subject.as_deref().unwrap_or_default();
    let named = pattern!(r"Jenkins[^:]*: (.+) #(\d+)").captures(subject);
    build.job = Some(match named.filter(|named| named.text(2) == number) {
        Some(named) => named.text(1).to_owned(),
        None => job_path.split("/job/").skip(1).collect::<Vec<_>>().join("/").replace("%20", " "),
    });
    (build.number, build.url) = (Some(number.to_owned()), Some(address.to_owned()));
    // The mail is sent before the log's last line is written, and quotes only a build that failed.
    let is_quoting = at.below().take(200).any(|line| line.text.starts_with("----------"));
    let announced = match subject {
        _ if subject.contains("back to ") => Outcome::Passed,
        _ if is_quoting || subject.contains("Jenkins") => Outcome::Failed,
        _ => Outcome::Unknown,
    };
    let heading = at.body(|line| !line.starts_with_any(&["-----", "See "]));
    if let Some((_, changes)) = heading.split_first().filter(|(first, _)| first.text == "Changes:")
    {
        let changes = changes.iter().take_while(|line| line.text.starts_with('['));
        build.changes = changes.clone().take(MOST_CHANGES).map(|line| line.text.clone()).collect();
        if let Some(last) = changes.last() {
            facts.pardon(LineSpan::inclusive(at.id, last.id));
        }
    }
    facts.run().announced = announced;
    Some(at.id)
}

/// The build's number, if this is the `See <address>` that a mail starts with.
fn build_of_first_line(text: &str) -> Option<&str> {
    let address = text.strip_prefix("See ")?.trim_start_matches('<');
    let path = address.strip_prefix("http")?.rsplit_once("/job/")?.1;
    path.split(['/', '>']).skip(1).find(|segment| segment.parse::<u32>().is_ok())
}

fn download(address: &Address) -> Option<String> {
    let first = address.segments.iter().position(|&segment| segment == "job")?;
    let is_build = |&at: &usize| address.is_number(at) && address.segments[at - 1] != "job";
    let build = (first + 1..address.segments.len()).find(is_build)?;
    Some(format!("Download {}/consoleText", address.up_to(build)))
}

/// The branches that a pipeline has announced. Each is a lane, however little it prints:
/// `[linux] output`.
#[derive(Default)]
struct Branches(FxHashSet<String>);

impl Prefixes for Branches {
    fn may_start_with(&self, byte: u8) -> bool {
        byte == b'['
    }

    fn read<'a>(&mut self, _: &Log, _: LineId, text: &'a str) -> Option<Prefix<'a>> {
        let rest = text.strip_prefix('[')?;
        if let Some(step) = rest.strip_prefix("Pipeline] ") {
            let branch = step.split_once("{ (Branch: ")?.1.strip_suffix(')')?;
            self.0.insert(branch.to_owned());
            return None;
        }
        let (name, rest) = rest.split_once(']').filter(|(name, _)| self.0.contains(*name))?;
        let rest = if rest.is_empty() { rest } else { rest.strip_prefix(' ')? };
        Some(Prefix::in_lane(text.len() - rest.len(), name))
    }
}
