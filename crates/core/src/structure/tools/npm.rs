//! npm, Yarn, pnpm, Turborepo and node-gyp. When a script fails they add many lines that say only that.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("info This module is OPTIONAL"),
        Start("npm "),
        Start("error Command failed"),
        Anywhere("ERR_PNPM_"),
        Start("➤ YN"),
        Start("gyp ERR! "),
        Anywhere(" exited ("),
        Anywhere("ELIFECYCLE"),
        Start("> "),
        Start("Done in "),
        Start("added "),
        Start("Package "),
        Start("info Color legend"),
        Start("info Visit "),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    if at.text.starts_with("info This module is OPTIONAL") {
        return optional_module(at, facts);
    }
    let text = at.text.as_str();
    if at.starts_with_any(&["npm WARN", "npm warn"]) {
        if let Some(output) = skipped_script(at) {
            facts.pardon(output);
        }
        return facts.single(Role::Warning);
    }
    if text.starts_with("npm notice") {
        let update = pattern!(
            r"^npm notice(?: (?:New \w+ version of npm|Changelog:|.*npm install -g npm@).*)?$"
        );
        return update.is_match(text).then(|| facts.trailer(at.id))?;
    }
    if at.starts_with_any(&["npm info", "npm verb", "npm http", "npm sill", "npm timing"])
        || text.starts_with("info Visit https://yarnpkg.com/")
    {
        return Some(at.id);
    }
    let is_done = pattern!(concat!(
        // Yarn, pnpm and npm.
        r"^Done in [\d.]+s\.$",
        r"|^Done in [\dms. ]+ using pnpm ",
        r"|^added \d+ packages?\b.* in [\dms.]+$",
    ));
    if is_done.is_match(text) {
        // `yarn audit` and `yarn outdated` say this whatever they found.
        let is_finding = |line: Line| line.text.starts_with("Severity: ") || is_outdated(&line);
        if at.above().next().is_some_and(is_finding) {
            return facts.relay();
        }
        return facts.passes(Extent::Part);
    }
    if text.starts_with("info Color legend") {
        return Some(at.through(&at.paragraph(|line| line.text.starts_with("\"<"))).last());
    }
    if pattern!(r"^Package +Current +Wanted +Latest\b").is_match(text) {
        let table = at.paragraph(is_outdated);
        return facts.message(Role::Lint, at.through(&table), table.first()?.id, None);
    }
    if pattern!(r"^> (?:@[\w.-]+/)?[\w.-]+@\S+ \S+").is_match(text) {
        // The script's own text is echoed under its name.
        return Some(at.through(&at.paragraph(|line| line.text.starts_with("> "))).last());
    }
    if message(at).is_none() {
        return others(at, facts);
    }
    let rest = at.body(|line| message(line).is_some());
    let lines =
        || std::iter::once(&**at).chain(&rest).filter_map(|line| Some((line.id, message(line)?)));
    let script_failed = pattern!(
        r"ELIFECYCLE|^Test failed|^Lifecycle script|^Failed at the |^command (?:failed|sh -c)"
    );
    // A compiler's error says more than the exception of the script that ran it.
    let faults = [
        pattern!(r": (?:fatal )?error\b"),
        pattern!(r"\w*Error: "),
        pattern!(r"(?:error|Error|ERR!|ERROR):? +[^c\s]"),
    ];
    let is_field = pattern!(concat!(
        r"^(?:$|(?:code|errno|syscall|path|argv|file|cwd|command|workspace|location) ",
        // The platform, and where npm's own log is.
        r"|(?:node|npm|Linux|Darwin|Windows_NT) |A complete log of this run|\S+\.log$)",
    ));
    let (role, line) = if lines().any(|(_, message)| script_failed.is_match(message)) {
        // npm quotes the output of a dependency's install script, and of no other.
        let quoted = faults.iter().find_map(|fault| {
            lines()
                .find(|(_, message)| fault.is_match(message) && !message.contains("command failed"))
        });
        quoted.map_or((Role::Relay, at.id), |(id, _)| (Role::Error, id))
    } else {
        let from_git = lines().find(|(_, message)| message.starts_with("fatal: "));
        let statement =
            from_git.or_else(|| lines().find(|(_, message)| !is_field.is_match(message)));
        statement.map_or((Role::Relay, at.id), |(id, _)| (Role::Account, id))
    };
    facts.block(role, at.through(&rest), line);
    facts.ends(Extent::Tool, Outcome::Failed);
    if lines().any(|(_, message)| message.starts_with("workspace ")) && !at.is_in_build_tool() {
        facts.lets_jobs_finish();
    }
    Some(at.through(&rest).last())
}

/// The tools beside npm itself.
fn others(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    const RELAYS: &[&str] = &[
        "ELIFECYCLE",
        "ERR_PNPM_RECURSIVE_",
        "error Command failed",
        "YN0000: Failed with errors",
        "YN0000: · Failed with errors",
    ];
    let is_turborepo = pattern!(r"ERROR:? .*command .*exited \(\d+\)$").is_match(&at.text);
    if at.contains_any(RELAYS) || is_turborepo {
        return facts.relay();
    }
    if pattern!(r"^\W*ERR_PNPM_").is_match(&at.text) {
        let details = at.paragraph(|line| line.level.is_none() && line.indent >= at.indent);
        return facts.fatal(Role::Account, at.through(&details), at.id, None).map(|_| at.id);
    }
    if let Some(code) = pattern!(r"^➤ YN(\d+): ").group(&at.text) {
        // An exception, a failed build, a bad checksum, a frozen lockfile, and failures to resolve.
        const ERRORS: &[&str] = &["0001", "0009", "0018", "0028", "0016", "0035", "0041", "0082"];
        let is_diff = code == "0028" && !at.text.contains("lockfile");
        return if ERRORS.contains(&code) && !is_diff {
            facts.single(Role::Error)
        } else {
            Some(at.id)
        };
    }
    let is_gyps = |line: &Line| line.text.starts_with("gyp ERR!");
    is_gyps(at).then_some(())?;
    let rest = at.paragraph(is_gyps);
    let error = at.and(&rest).find(|line| line.text.contains("Error: "))?;
    let role =
        if error.text.contains("failed with exit code") { Role::Relay } else { Role::Account };
    facts.fatal(role, at.through(&rest), error.id, None)
}

/// A row of `npm outdated` or `yarn outdated`, which exit with 1 if they have any.
fn is_outdated(line: &Line) -> bool {
    pattern!(r"^\S+(?: +(?:\d+\.\d\S*|exotic|MISSING)){3} ").is_match(&line.text)
}

fn message(line: &Line) -> Option<&str> {
    let rest =
        line.text.strip_prefix("npm ERR!").or_else(|| line.text.strip_prefix("npm error"))?;
    Some(rest.trim_start())
}

/// Yarn says only after a script's output that its failure does not count.
fn optional_module(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    const LONGEST_OUTPUT: usize = 500;
    let mut above = at.above().take(LONGEST_OUTPUT);
    let start = above.find(|line| line.text.contains("install script for optional dependency"))?;
    facts.lets_go(start.id)
}

/// The output of an optional package's script that failed. npm 6 says so only when all have run,
/// each under a line with its package's name.
fn skipped_script(at: &Cursor) -> Option<LineSpan> {
    const FURTHEST: usize = 2_000;
    let script = pattern!(r"SKIPPING OPTIONAL DEPENDENCY: (\S+ \w*install): ").group(&at.text)?;
    let echo = format!("> {script} ");
    let start = at.above().take(FURTHEST).find(|line| line.text.starts_with(&echo))?;
    let is_next = pattern!(r"^> \S+@\S+ \w|^npm WARN|^gyp ERR! not ok");
    let start = at.moved_to(start.id);
    Some(start.through(&start.body(|line| !is_next.is_match(&line.text))))
}
