//! The complaints of common Unix commands, which name themselves and give no label.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Anywhere(" differ"),
        Anywhere(": cannot "),
        Anywhere(": can't "),
        Anywhere(": failed to "),
        Anywhere(": unable to "),
        Anywhere(": missing "),
        Anywhere(": invalid "),
        Anywhere(": unrecognized "),
        Anywhere(": error while loading shared libraries"),
        Start("curl: ("),
        Start("unzip: "),
        Start("gzip: stdin: "),
        Start("tar: "),
        Start("tar (child): "),
        Start("gpg: no valid "),
        Anywhere(" did NOT match"),
        Anywhere(" ERROR 4"),
        Anywhere(" ERROR 5"),
    ],
    parse,
};

const COMMANDS: &[&str] = &[
    "chmod", "chown", "cp", "install", "ln", "ls", "mkdir", "mv", "rm", "rmdir", "sed", "stat",
    "touch", "wget",
];

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    // Scripts also run `diff -q` and `cmp` to see whether to replace a file, and then go on.
    if pattern!(r"^Files \S+ and \S+ differ$|^\S+ \S+ differ: (?:byte|char) \d").is_match(&at.text)
    {
        let is_let_go = at.above().next().is_some_and(|line| line.text.contains("||"));
        return (at.ends_with(at.id) && !is_let_go).then(|| facts.single(Role::Mention))?;
    }
    let text = at.text.as_str();
    if pattern!(r"^tar(?: \(child\))?: (?:Error is not recov|Exiting with failure|Child returned)")
        .is_match(text)
    {
        return facts.relay();
    }
    if pattern!(r"^\w+sum: WARNING: \d+ computed checksum").is_match(text) {
        let file = at.above().next().filter(|line| line.text.ends_with(": FAILED"));
        let span = LineSpan::inclusive(at.unless(file.as_ref()), at.id);
        return facts.message(Role::Error, span, at.id, None);
    }
    // wget gives the address first, and the server's answer last.
    if pattern!(r"^(?:[\d-]+ [\d:]+ )?ERROR [45]\d\d: .*\.$").is_match(text) {
        let request =
            at.above().take(6).find(|line| pattern!(r"^--.*--  \w+://").is_match(&line.text));
        let span = LineSpan::inclusive(at.unless(request.as_ref()), at.id);
        return facts.message(Role::Error, span, at.id, None);
    }
    let is_retried = || at.below().next().is_some_and(|it| it.text.contains(". Will retry in "));
    if text.starts_with("curl: (") && is_retried() {
        return facts.let_go(LineSpan::inclusive(at.id, at.id.plus(1)));
    }
    if text.starts_with("tar: ") && text.contains(": Warning: ") {
        return facts.single(Role::Warning);
    }
    let (path, message) = text.split_once(": ")?;
    let is_complaint = match path.rsplit('/').next()? {
        "curl" => message.starts_with('('),
        "gpg" => message.starts_with("no valid "),
        "gzip" => message.starts_with("stdin: "),
        "tar" | "tar (child)" => {
            at.contains_any(&[": Cannot ", "does not look like", "Unexpected EOF"])
        }
        "unzip" => message.contains("cannot find"),
        command => COMMANDS.contains(&command) || message.starts_with("error while loading shared"),
    };
    is_complaint.then(|| facts.single(Role::Error))?
}
