//! Whether a line that speaks of failures has any to report, or counts none.

use crate::pattern::Pattern;

/// What `text` says beside `no errors`, `Failed: 0` and the like. That is all of it if it has none.
pub(crate) fn beside_denials(text: &str) -> impl Iterator<Item = &str> {
    let denial = pattern!(concat!(
        // "no lint errors".
        r"(?i)\b(?:no|without) (?:\w+ )?(?:errors?|failures?)\b!?",
        // "3 linted, 0 chart(s) failed". After a name, the 0 is a part of that.
        r"|(?:^\W*|[,;/|] |\(|\b(?:found|with|info|passed) )0 (?:[\w()]+ )?(?:errors?|fail(?:ed|ures?))\b",
        // "Compiled: 0 errors", and not "warnings: 0 errors: 3".
        r"|: 0 (?:errors|fail(?:ed|ures))(?:$|[^\w:])",
        // "Failed checks: 0".
        r"|\b(?:fail(?:ed|ing|ures?)?|errors?)(?: \w+)?(?::| =) +0(?:$|[,;) ]|\.$)",
        // "errors=0".
        r#"|\b(?:fail(?:ed|ures)?|errors)"?[:=] ?0\b"#,
        // A row of a table.
        r"|^\W*(?:fail(?:ed|ures)|errors) +0(?: of +\d+)?$",
        // Tests that are meant to fail.
        r"|^\d+ (?:known|expected) failures?$",
    ));
    denial.split(text)
}

/// Whether `text` counts more than none of any of `results`.
pub(crate) fn counts_any(text: &str, results: &Pattern) -> bool {
    let before = pattern!(r"(?:^|[^\d.])(\d+)(?: \([\d.]+%\))?(?: [a-zA-Z()]+){0,2} $");
    let after = pattern!(r"^(?:\(s\))?((?: [a-z]+){0,2}: *| *= *| +)(\d+)(?:$|[^\d.%]|\.(?:$|\D))");
    let denies = pattern!(r"(?i)\b(?:no|zero|without|expected|known|ignored|allowed)(?: to)? $");
    text.split([',', ';', '|']).any(|clause| {
        // In `passed 9 failed 0`, each count follows its word.
        let counts_follow = pattern!(r"(?i)^\D*\b(?:pass|fail|succe)\w* \d").is_match(clause);
        results.captures_iter(clause).filter_map(|found| found.range(0)).any(|word| {
            let (left, right) = (&clause[..word.start], &clause[word.end..]);
            let earlier = before.group(left);
            let later = after
                .captures(right)
                .filter(|it| earlier.is_none() || counts_follow || !it.text(1).trim().is_empty());
            let count = later.map(|it| it.text(2)).or(earlier);
            !denies.is_match(left) && count.is_some_and(|it| it.bytes().any(|digit| digit != b'0'))
        })
    })
}
