//! Gradle, with the closing lines of Ant and sbt.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("* "),
        Start("Execution failed for task"),
        Start("BUILD "),
        Start("FAILURE: Build "),
        Start("> Task :"),
        Start(":"),
        Start("[success] Total time"),
        Anywhere(": Task failed with an exception."),
        Anywhere("Compilation failed"),
        Anywhere("TestsFailedException"),
        Start("Total time: "),
        Anywhere(".xml:"),
        Anywhere(" actionable task"),
        Anywhere("configuration cache"),
        Anywhere(" build scan"),
    ],
    parse,
};

const HEADING: &str = "* What went wrong:";

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if at.starts_with_any(&["BUILD SUCCESSFUL", "[success] Total time"]) {
        return facts.passes(Extent::Tool);
    }
    let trailer = pattern!(concat!(
        r"^\d+ actionable tasks?: ",
        r"|^Configuration cache entry |^Consider enabling configuration cache",
    ));
    if trailer.is_match(text) {
        return facts.trailer(at.id);
    }
    // A scan is published after the result, and fails no build.
    if pattern!(r"(?i)^(?:Publishing (?:a )?build scan|The build scan was not)").is_match(text) {
        let about_it = pattern!(concat!(
            r"^https?://\S+$|^Publishing failed|^A network error occurred",
            r"|^(?:The|Your) (?:build scan|Gradle Terms of )",
            r"|^(?:Please check|For more information, please see) https://\S*gradle\.com",
        ));
        return facts.trailer(at.through(&at.body(|line| about_it.is_match(&line.text))).last());
    }
    // A copy often starts below the heading.
    let is_headless = text.starts_with("Execution failed for task '")
        && at.above().next().is_none_or(|line| line.text != HEADING)
        && at.below().next().is_some_and(|line| line.text.starts_with("> "));
    if text == HEADING || is_headless {
        let body = at.body(|line| !line.starts_with_any(&["* ", "BUILD FAILED"]));
        let root = body.iter().rfind(|line| line.text.starts_with("> ")).or(body.first())?;
        let refers_up = pattern!(concat!(
            // A compiler, the tests or a command has failed.
            r"Compilation (?:failed|error)|failing tests|non-zero exit value",
            // A checker has listed its problems.
            r"|violations were found|found errors|\d+ (?:\w+ )?(?:issues|errors|violations)",
            r"|[Ss]ee (?:the )?(?:log|report)",
        ));
        let role = if refers_up.is_match(&root.text) { Role::Relay } else { Role::Account };
        let task = pattern!(r"^Execution failed for (task '.*')").group(if is_headless {
            text
        } else {
            &body.first()?.text
        });
        facts.block(role, at.through(&body), root.id).title = task.map(Into::into);
        return Some(root.id);
    }
    // It numbers its failures if there are several.
    if pattern!(r"^\d+: Task failed with an exception\.$").is_match(text) {
        return Some(at.id);
    }
    if text == "* Try:" {
        return Some(at.through(&at.paragraph(|_| true)).last());
    }
    if pattern!(r"^(?:> Task )?:\S+ FAILED$").is_match(text) {
        let output =
            at.body(|line| !line.starts_with_any(&["> Task ", "FAILURE: ", ":", "BUILD "]));
        return facts.action(
            at.through(&output),
            text.trim_start_matches("> ").trim_end_matches(" FAILED"),
        );
    }
    let closing = pattern!(concat!(
        r"^BUILD FAILED|^FAILURE: Build ",
        // Ant.
        r"|\.xml:\d+: (?:The following error occurred|\w+ returned: \d|Compile failed|Tests? failed)",
        // sbt.
        r"|^\(.*\) (?:Compilation failed|sbt\.TestsFailed)",
    ));
    // Ant gives its reason on the next line. One with a position is read as any such line is.
    let is_reason = |it: &Line| pattern!(r"^[A-Z][a-z]+ [^:]+\.$").is_match(&it.text);
    if text == "BUILD FAILED"
        && let Some(reason) = at.below().next().filter(is_reason)
    {
        return facts.fatal(Role::Account, LineSpan::inclusive(at.id, reason.id), reason.id, None);
    }
    let is_sbt_total = at.level == Some(Level::Error) && text.starts_with("Total time: ");
    (closing.is_match(text) || is_sbt_total).then(|| facts.relay())?
}
