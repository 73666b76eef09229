//! What is left when no tool knows a line: the words that programs use for failure.

use super::prelude::*;
use crate::counts::beside_denials;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Anywhere("error"),
        Anywhere("fail"),
        Anywhere("fatal"),
        Anywhere("exception"),
        Anywhere("warn"),
        Anywhere("exit"),
        Anywhere(" returned with status "),
        Anywhere("No such file"),
        Anywhere("denied"),
        Anywhere(" not met"),
        Start("E: "),
        Start("! "),
        Start("[!] "),
        Start("❌"),
        Start("ERRO["),
        Start("FATA["),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    // Grunt and Perl give the reason on the lines above.
    if text == "Aborted due to warnings." || text.ends_with(" had compilation errors.") {
        return facts.relay();
    }
    // The word must stand alone: `-Werror`, `liberror-perl` and `error.h` say nothing.
    let word = pattern!(concat!(
        r#"(?i)(?:^|[\s\[(<*=:"'])"#,
        r"(?:errors?|fail(?:ed|ures?|s|ing)?|fatal|exception|warn(?:ing)?|exit(?:ed|ing)?",
        r"|denied|no such file|not met|(?:script|command|process) returned with status)",
        r#"(?:$|[\s\[\])>*:!,;"']|\.(?:$|[\s.]))"#,
        // The name of an exception, or a sign in place of a word.
        r"|(?-i:[A-Za-z](?:Error|Exception)(?::|$|\)))",
        r"|^(?:E:|!|\[!\]|❌|(?:ERRO|FATA)\[\S+\]) ",
    ));
    if at.is_blank() || (!word.is_match(text) && at.level.is_none_or(|level| level == Level::Info))
    {
        return None;
    }

    let is_no_news = pattern!(concat!(
        // The JVM's notice on standard error, and Maven's pointer to its help.
        r"^Picked up \w*JAVA\w*: |^-> \[Help \d",
        // What Lintian was told to let pass.
        r"|^N: \d+ \w+ overridden",
    ));
    if is_no_news.is_match(text) {
        return Some(at.id);
    }
    let exit = pattern!(concat!(
        // The ways to introduce a status, and the status.
        r"(?i)(?:exit(?:ed|ing)?(?: with)?(?: non-zero)?(?: exit| error)? ?(?:code|status|value)",
        r"|exited with|failed with (?:exit |error )?(?:code|status)",
        r"|non-zero (?:exit )?(?:code|status)|returned (?:with )?(?:error )?code",
        r"|(?:script|command|process) returned with status)\W{1,3}(\d+)",
        // rpmbuild and tox.
        r"|Bad exit status|^\S+: (?:exit|FAIL code) (\d+) \(",
    ));
    if let Some(found) = exit.captures(text).filter(|_| !text.contains("No ")) {
        return if found.text(1) == "0" {
            Some(at.id)
        } else {
            facts.single(role_of_exit(found.text(1)))
        };
    }
    let objection = pattern!(r"(?i)\b(?:expected|should|but|got)\b");
    let is_news = |part: &str| word.is_match(part) || objection.is_match(part);
    let is_denial = || word.is_match(text) && !beside_denials(text).any(is_news);
    if super::only_counts(text) && !is_denial() {
        return match text {
            _ if text.contains(" 0 err") => Some(at.id),
            _ if pattern!(r"^\W*There w\w+ \d+ warnings?\W*$").is_match(text) => {
                facts.single(Role::Warning)
            }
            _ => facts.single(Role::Summary),
        };
    }
    let warning = pattern!(concat!(
        r"(?i)^\W*(?:\S+:? +){0,3}?\W?\w*warn(?:ing)?\b[\[\]:! ]",
        // A logger's record at a mild level.
        r#"|\blevel=(?:warn|debug)|^\{[^{]*"level": ?"(?:warn|info|debug)"#,
    ));
    if at.level == Some(Level::Warning) || warning.is_match(text) {
        // The place where it was raised is not a further remark.
        let place = at.below().take(1).find(|line| {
            line.indent > at.indent && pattern!(r"^\S+\.\w+:\d+:?(?: \S+)?$").is_match(&line.text)
        });
        let location = place.as_ref().and_then(|line| location_in(&line.text));
        facts.block(Role::Warning, LineSpan::single(at.id), at.id).location = location;
        return Some(at.unless(place.as_ref()));
    }
    let label = pattern!(concat!(
        // A label or an exception's name, after at most two words.
        r"^(?:\S+:? +){0,2}?\W{0,3}(?:",
        r"(?i:(?:fatal |parse |syntax )?error|fatal)",
        r"(?: ?[:!\]]| +[:|-] | ?\[\w+\]:| \(at \S+\):| near line \d+:)|ERROR |FATAL ",
        r"|[\w.:$\\]*[A-Za-z](?:Error|Exception)(?::|$))",
        r"|^[A-Z][\w ]{1,30}: Error: |^[A-Z]\w+ Exception: |^[\w ]{0,30}Error \(Xcode\): ",
        // The gravest label, after a time or a process's number.
        r"|^.{1,40}\d[\])]:? (?i:fatal error)\b",
        // A sentence that starts with the word.
        r"|^(?:\S+[:\]] ){0,2}?Error (?:from server|occurred|failed|wh(?:en|ile)|(?:install|load|start|pars|read|open)ing) ",
        // A sign.
        r#"|^(?:E:|\[!\]|(?:🦋 +)?error|!|❌|⨯|(?:ERRO|FATA)\[\S+\]) +[A-Za-z"(]"#,
        // The C library's words for a failed call.
        r"|^No such file or directory|^\S+: .*: (?:No such file or directory|Permission denied)$",
    ));
    if at.level == Some(Level::Error) || label.is_match(text) {
        // .NET's words for a list of exceptions.
        let is_list = text.ends_with("One or more errors occurred.")
            && at.below().next().is_some_and(|line| !line.text.starts_with("at "));
        let detail = if text.ends_with(':') || is_list {
            at.paragraph(|line| line.indent > at.indent)
        } else {
            Vec::new()
        };
        let is_bare = text.len() < 30 || is_list;
        facts.block(
            Role::Error,
            at.through(&detail),
            detail.first().filter(|_| is_bare).map_or(at.id, |line| line.id),
        );
        return Some(at.id);
    }
    if is_denial() {
        return Some(at.id);
    }
    (!pattern!(r"(?i)^\W*exit\b").is_match(text)).then(|| facts.single(Role::Mention))?
}
