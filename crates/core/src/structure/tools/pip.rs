//! pip, setuptools and tox.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("× "),
        Start("The conflict is caused by:"),
        Start("error: "),
        Start("ERROR: "),
        Start("note: This "),
        Start("[end of output]"),
        Start("╰─> See above"),
        Start("hint: See above"),
        Start("Failed "),
        Start("Command \""),
        Start("Successfully installed "),
        Start("warning: build_ext: building extension "),
        Start("Collecting "),
        Start("Requirement already satisfied"),
        Start("congratulations :)"),
        Start("evaluation failed :("),
        Anywhere("error: command '"),
        Anywhere(" has requirement "),
    ],
    parse,
};

/// How many lines the build of one extension may take.
const LONGEST_BUILD: usize = 500;

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    let is_aside = at.starts_with_any(&["note: This ", "[end of", "╰─> See ", "hint: See "]);
    if is_aside || at.starts_with_any(&["Collecting ", "Requirement already"]) {
        return Some(at.id);
    }
    if text.starts_with("Successfully installed ") {
        if let Some(start) = start_of_failed_wheels(at, facts) {
            facts.lets_go(start);
        }
        let notes =
            at.body(|line| line.starts_with_any(&["WARNING: Running pip as ", "[notice] "]));
        return facts.passes_through(at.through(&notes).last(), Extent::Part);
    }
    // `pip check`. An installation words it otherwise, and goes on.
    if pattern!(r"^\S+ \S+ has requirement .*, but you have \S+ \S+\.$").is_match(text) {
        return facts.single(Role::Error);
    }
    // setuptools goes on without an extension that is marked as optional.
    if let Some(name) =
        pattern!(r#"^warning: build_ext: building extension "(\S+)" failed"#).group(text)
    {
        let heading = format!("building '{name}' extension");
        let start = at.above().take(LONGEST_BUILD).find(|line| line.text == heading)?;
        return facts.let_go(LineSpan::inclusive(start.id, at.id));
    }
    if text.starts_with("congratulations :)") {
        return facts.passes(Extent::Tool);
    }
    if let Some(action) = pattern!(r"^× (.+) did not run successfully").group(text) {
        let output = at.body(|line| {
            !line.starts_with_any(&["[end of output]", "× "]) && line.indent >= at.indent
        });
        facts.action(at.through(&output), action);
        let is_frame = |line: &&Line| line.starts_with_any(&["│ exit code: ", "╰─> "]);
        return Some(at.unless(output.iter().take_while(is_frame).last()));
    }
    if text.starts_with("The conflict is caused by") {
        let demands = at.paragraph(|line| line.indent > at.indent);
        let heading =
            at.above().take(3).find(|line| line.text.starts_with("ERROR: Cannot install"))?;
        let span = LineSpan::new(heading.id, at.through(&demands).end);
        return facts.fatal(Role::Account, span, heading.id, None);
    }
    let relay = pattern!(concat!(
        // pip since 22.
        r"^error: (?:subprocess-exited-with-error|metadata-generation-failed)",
        r"|^error: (?:legacy-install-failure|failed-wheel-build)|^× Encountered error while",
        // Older pip.
        r"|^(?:ERROR: )*(?:Failed building wheel|Failed to build |Could not build wheels)",
        r#"|^(?:ERROR: )?Command errored out|^Command ".*" failed with error code"#,
        // setuptools.
        r"|error: command '.*' failed with exit",
        // tox.
        r"|^(?:ERROR: )?InvocationError|: commands failed$|^evaluation failed",
    ));
    relay.is_match(text).then(|| facts.relay())?
}

/// Before 23.1, pip installed a package with `setup.py` if its wheel could not be built.
fn start_of_failed_wheels(at: &Cursor, facts: &Facts) -> Option<LineId> {
    const LONGEST_OUTPUT: usize = 5_000;
    let failure = facts.recent_endings().next().filter(|it| it.outcome == Outcome::Failed)?;
    let failure = at.moved_to(failure.line);
    let installing =
        failure.next_filled().filter(|_| failure.text.starts_with("Failed to build "))?;
    let mut between = at.above().take(LONGEST_BUILD);
    let is_installing = |line: &Line| line.text.starts_with("Installing collected packages");
    // The success must be that of the same run of pip.
    if between.find(is_installing)?.id != installing.id
        || facts.recent_blocks(installing.id).any(|it| it.role.states_a_fault())
    {
        return None;
    }
    let mut above = failure.above().take(LONGEST_OUTPUT);
    above.find(|line| line.text.starts_with("Building wheels for collected ")).map(|line| line.id)
}
