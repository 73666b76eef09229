//! What a line looks like, in any tool's output. Each takes a line without its margin.

/// The edges that tools draw around a message.
const BOX_EDGES: [char; 4] = ['│', '┃', '║', '|'];

pub(super) fn has_words(text: &str) -> bool {
    text.contains(char::is_alphabetic)
}

pub(super) fn is_boxed(text: &str) -> bool {
    text.starts_with(BOX_EDGES)
}

/// Whether it leaves the news to the lines below.
pub(super) fn is_heading(text: &str) -> bool {
    text.ends_with(':') || pattern!(r"(?i)^\W*(?:errors?|fail(?:ed|ures?)?)\W*$").is_match(text)
}

/// A heading such as `Failures:`.
pub(super) fn announces_failure(text: &str) -> bool {
    let subject = pattern!(concat!(
        r"(?i)\b(?:errors?|fail\w*|problems?|issues?|offen[sc]es|violations?",
        r"|following|invalid|missing|broken|wrong)\b",
    ));
    is_heading(text) && subject.is_match(text)
}

/// A frame of a stack trace.
pub(super) fn is_frame(text: &str) -> bool {
    pattern!(concat!(
        r"^(?:\w+ ERR! (?:stack)? *)?(?:at|from|❯) \S.*(?::\d+|\))",
        r#"|^File ".*", line \d+, in "#,
        r"|^#?\d+:? +(?:0x[0-9a-f]+|\S+::\S+$)",
        r"|^\.\.\. \d+ (?:more|common)",
        r#"|^\((?:procedure|file) ".*" line \d+\)$"#,
    ))
    .is_match(text)
}

/// A numbered line of source, or the marks under one.
pub(super) fn is_source(text: &str) -> bool {
    pattern!(r"^(?:> *)?\d+ *(?:\||│)|^(?:\| *)?[~^][~^ -]*(?:$| )|^\|$").is_match(text)
}

/// A remark on the message above it.
pub(super) fn is_hint(text: &str) -> bool {
    pattern!(r"(?i)^(?:= )?(?:note|help|hint|tip|info|details?|reason|suggestion):|^--> ")
        .is_match(text)
}

/// An exception's name, with its message.
pub(super) fn is_thrown(text: &str) -> bool {
    pattern!(r"^[\w.]*[a-z](?:Error|Exception): \S").is_match(text)
}

/// The next link in a chain of causes.
pub(super) fn is_cause(text: &str) -> bool {
    pattern!(r"(?i)^\W*(?:caused by|cause|because):|^(?:╰─▶|├─▶|╰─>)").is_match(text)
}

/// A command that a shell, R or a service echoes, or a mark that is meant for a program.
pub(super) fn is_echo(text: &str) -> bool {
    pattern!(concat!(
        r"^(?:\+{1,9} |\$ |> \S+@|##\[|\[command\]|\[Pipeline\]|echo )",
        r"|^/usr/bin/[\w-]+ --?[a-z]",
        r"|^> (?:#+ |[A-Za-z][\w.:]*\(|[\w.$]+ <- )",
    ))
    .is_match(text)
}

/// A program's word on what it is doing now.
pub(super) fn is_progress(text: &str) -> bool {
    pattern!(
        r"^(?:\[[\w :/%.-]*\] ?|\W+ |\w+\[\d+\]: )?(?:[A-Za-z][a-z]+ing(?: |$)|\[ *\d+(?:%|/\d+)\])"
    )
    .is_match(text)
        && !pattern!(
            r"(?i)^\W*(?:missing|nothing|warning|something|failing|expecting)\b|error: |\bfailed\b"
        )
        .is_match(text)
}

/// A test's name with the mark that it passed. The name may speak of any fault.
pub(super) fn is_a_pass(text: &str) -> bool {
    pattern!(concat!(
        r"^(?:\[ *(?i:ok|pass(?:ed)?) *\]|(?:ok|OK|PASS(?:ED)?)[: ]|✓|✔|√|✅)",
        r"|(?:\.\.|:| ) *(?:\[ *(?i:ok|pass(?:ed)?) *\]|PASS(?:ED)?|OK)(?: +\(.{1,12}\))?$",
        r"|(?:\.\.|:) *(?i:ok|pass(?:ed)?)\.?$",
    ))
    .is_match(text)
        && !pattern!(r"(?i)\bnot ok\b|\bgot\b|\bbut\b|expected:|actual:").is_match(text)
}

/// The complaint that what was to be removed or stopped is not there.
pub(super) fn is_tidying(text: &str) -> bool {
    pattern!(concat!(
        r"^(?:\S*/)?rm(?:dir)?: .*No such file|\bkill: .*No such process",
        r"|: no process found$|No such container|^umount: .*not mounted",
    ))
    .is_match(text)
}

/// What a program says it does on its way out.
pub(super) fn is_winding_down(text: &str) -> bool {
    pattern!(concat!(
        r"(?i)\b(?:clean(?:ing)?[ -]?up|cleaning|stopping|stopped|removing|deleting|killing|closing",
        r"|shut(?:ting)? ?down|tear(?:ing)? ?down|roll(?:ing)? ?back|exiting|terminat\w+)\b",
    ))
    .is_match(text)
}

/// A line that sums up, such as `Found 3 problems` or `Failed: 2`.
pub(super) fn is_count(text: &str) -> bool {
    pattern!(concat!(
        r"(?i)(?:^|[^\w.:-])\d+ (?-i:[a-z]+ ){0,2}(?:err|fail|problem|issue|test|warn|file",
        r"|violation|offen[sc]e|hint|suggestion|result|example|spec|check|assertion|vulnerab)",
        r"|^\d+ [a-z ]+, \d+ [a-z]|^\d+ (?:of|out of) \d+ |^\W*(?:summary|score|totals?): +\d",
        r"|^[\w /]+[:=] +\d+(?:/\d+)?(?: +\(.*|, [\w ]+: \d.*)?$",
    ))
    .is_match(text)
}

/// What a program adds once it has had its say.
pub(super) fn is_afterword(text: &str) -> bool {
    // A complaint, as in "Use of an undefined name", and no advice.
    !text.starts_with("Use of ") && pattern!(concat!(
        // Where to read on, and what to try.
        r"(?i)^\W*(?:https?://|(?:run|use|try|see|visit|to|for|if|you (?:can|may|should consider)",
        r"|please (?:report|file|see|consider)|thanks?|legend)[ :])",
        // What it has saved.
        r"|^\W*(?:wrote|saved|stored) |\b(?:written|saved|logged) (?:to|in)\b",
        // How long it took.
        r"|^\W*(?:(?:total |elapsed |execution )?time[ :]|took |ran |[\d.]+m?s |real\s|user\s|sys\s)",
        r"|\d ?m?s(?:ec\w*)?\W*$|^\W*(?:checked|scanned|processed|finished|done)\b.* in \d",
        r"|: Leaving directory ",
    ))
    .is_match(text)
}

/// A script's word that it tries again.
pub(super) fn retries(text: &str) -> bool {
    pattern!(r"(?i)\b(?:retrying|re-?running|trying again|attempt \d)").is_match(text)
}

/// A script's word that it goes on after the line above, or the trace of `|| true`.
pub(super) fn shrugs(text: &str) -> bool {
    pattern!(concat!(
        r"(?i)^\++ (?:true|:)$",
        r"|^\W*(?:\S+ |[\w ]{1,30}, )?",
        r"(?:falling back|retrying|trying again|continuing|carrying on|ignoring)\b",
    ))
    .is_match(text)
}

/// The program that a complaint is by, or that a shell could not start.
pub(super) fn speaker(text: &str) -> Option<&str> {
    let name = pattern!(r"^(?:\S+: line \d+: )?(?:\S*/)?([\w.-]+): ").group(text)?;
    // Git alone gives only this label.
    Some(if name == "fatal" { "git" } else { name })
}

/// A runner's sum, such as `48 passed`, or unittest's bare `OK`.
pub(super) fn counts_tests(text: &str) -> bool {
    pattern!(r"(?i)\d (?:\w+ )?(?:pass|test|spec|example|assertion)|passed: +\d|^(?-i:OK)(?:$| \()")
        .is_match(text)
}

/// Whether a line shows a build going on, as opposed to tidying up or advising.
pub(super) fn is_work(text: &str) -> bool {
    let verb = pattern!(
        r"(?i)^\W*(?:compil|build|link|check|download|fetch|install|generat|configur|runn|test|collect|resolv|unpack)ing\b"
    );
    let mark = pattern!(
        r"^(?:\[ *\d+(?:/\d+|%)\] |(?:CC|CXX|LD|AR|GEN|PASS|ok)\b|> Task |=== RUN|✓|-- \w)"
    );
    let command = pattern!(r"^\S*(?:gcc|\bcc|clang|[gc]\+\+) +-|: Entering directory ");
    verb.is_match(text) || mark.is_match(text) || command.is_match(text)
}

/// Whether a line is of a kind that follows any tool's word of success: times, counts, a prompt.
pub(super) fn is_closing_remark(text: &str) -> bool {
    let remark = pattern!(concat!(
        // How long it took.
        r"(?i)\b(?:time|duration|start at|finished|done in)\b.*\d|^(?:real|user|sys)\s+\d",
        r"|execution finished",
        // Counts.
        r"|\btotal\b.*\d|\d total\b|\d+ \w+ tasks?|\b0 (?:warning|error)",
        r"|^\d+ (?:pending|skipped)$",
        // What it left behind.
        r"|\b(?:log|report|results) (?:written|saved|generated) |leaving directory",
        // A prompt, or the end of the markup around a quoted log.
        r"|[$#]$|^[^<]*>$|(?:^|\D)%$|^(?:</(?:pre|code|details)>)+$",
    ));
    let is_stop = pattern!(r"(?i)timed? ?out|terminat|kill|abort|cancel").is_match(text);
    let misses_limit = pattern!(
        r"(?i)\b(?:is below|below the|under the|dropped|exceed\w*|(?:more|less|lower) than)\b"
    );
    remark.is_match(text)
        && !is_stop
        && !misses_limit.is_match(text)
        && !is_work(text)
        && !is_echo(text)
}

/// What the reader is told to do about it, or an aside.
pub(super) fn is_advice(text: &str) -> bool {
    pattern!(r"(?i)^\W*(?:please|add|bump|consider|make sure|remember|re-?run|then) |^\(.*\)$")
        .is_match(text)
}

/// Whether it names a line of a file.
pub(super) fn cites_a_line(text: &str) -> bool {
    pattern!(r"\w\.[A-Za-z]\w{0,7}(?::\d|\(\d|\[\d)|\b(?:line |L)\d+").is_match(text)
        && !is_frame(text)
}

/// Whether it says that something failed, and not why.
pub(super) fn is_bare_failure(text: &str) -> bool {
    pattern!(concat!(
        r"(?i)\b(?:build|tests?|job|step|task|command|script|compilation|checks?|stage|process",
        r"|installation|target|recipe)\b[^:]{0,60}\b(?:failed|failure)\W*$",
        r"|failed to (?:build|compile|deploy|install)\b[^:]*$",
        r"|could not compile dependency|compilation errors$|unknown error has occurred",
        r"|non-zero|exit (?:code|status)|error code",
    ))
    .is_match(text)
}

/// Whether `next` carries on a sentence that a tool broke after `text`.
pub(super) fn carries_on(text: &str, next: &str) -> bool {
    /// No tool breaks its lines at a lesser width.
    const NARROWEST: usize = 56;
    let breaks_off = pattern!(concat!(
        r"(?:[a-z],| (?:an?|the|of|to|in|on|at|by|for|from|with|and|or|but",
        r"|that|is|are|was|be|not|because))$",
    ));
    let has_label =
        pattern!(r"^\S+:(?: |$)|^(?:\S+ )?(?:ERR!|WARN|error|warn)|^[-=_]{3}").is_match(next);
    let is_prose = pattern!(r"^[a-z]+[,.]?(?: |$)").is_match(next) && !is_progress(next);
    let ends_a_sentence = pattern!(r"[^.]\.$|[a-z]\. [A-Z]").is_match(next);
    let is_open =
        text.len() >= NARROWEST && !text.ends_with(['.', '!', '?', ':', ';', ')', ']', '*']);
    let has_its_code = !text.ends_with(']')
        && text.len() >= NARROWEST
        && pattern!(r"(?:^|\S  )\[[a-z]+(?:-[a-z]+)*\]$").is_match(next);
    !has_label
        && !is_echo(next)
        && !is_frame(next)
        && !is_source(next)
        && has_words(next)
        && (breaks_off.is_match(text) || has_its_code || (is_open && is_prose && ends_a_sentence))
}

/// `text` without what is put before it for a program or for the eye.
pub(super) fn without_marks(text: &str) -> &str {
    let marks = pattern!(concat!(
        r"^(?:\s*(?:##\[[a-z]+\]",
        r"|::(?:error|warning)(?: .*?)?::",
        r"|\[(?:ERROR|error|FATAL|INFO|info|exec)\]:?",
        r"|(?:│|┃|║|>>?) |E {3}))+",
    ));
    let rest = text[marks.matched(text).map_or(0, str::len)..].trim();
    if rest.is_empty() { text.trim() } else { rest }
}

#[cfg(test)]
mod tests {
    use super::{carries_on, without_marks};

    #[test]
    fn marks_are_taken_off_unless_they_are_all_there_is() {
        for (text, rest) in [
            ("##[error]  [ERROR] no pears", "no pears"),
            ("[ERROR]: no pears", "no pears"),
            ("::error file=a.c,line=3::no pears in std::vector", "no pears in std::vector"),
            ("│ Error: no pears", "Error: no pears"),
            ("E       KeyError: 7", "KeyError: 7"),
            ("E: no pears", "E: no pears"),
            ("[ERROR]", "[ERROR]"),
        ] {
            assert_eq!(without_marks(text), rest);
        }
    }

    #[test]
    fn only_a_broken_sentence_is_carried_on() {
        let long = "error: the press was asked for a recipe that the orchard no longer";
        assert!(carries_on(long, "publishes anywhere."));
        assert!(carries_on("error: no recipe in the", "Cellar"));
        assert!(carries_on(long, "\"has\"  [no-recipe]"));
        assert!(!carries_on(long, "make: *** [all] Error 1"));
        assert!(!carries_on("error: no cellar to put it in", "----- Captured output -----"));
        assert!(!carries_on("error: no recipe", "closing the ledger."));
    }
}
