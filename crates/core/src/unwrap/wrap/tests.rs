use crate::unwrap::tests::{check_untouched, lines};

#[test]
fn a_narrow_log_is_not_rejoined() {
    check_untouched(
        "TASK [web : install the packages that the service needs] ***********************\n\
         changed: [web-01]\n\
         Installing collected packages: certifi, charset-normalizer, idna, urllib3\n\
         Successfully installed certifi-2024.2.2 charset-normalizer-3.3.2 idna-3.6\n\
         src/orders/checkout.c:88:12: error: 'total' undeclared in this function\n\
         make: *** [Makefile:9: checkout.o] Error 1\n",
    );
}

#[test]
fn lines_that_a_tool_prints_alike_are_not_rejoined() {
    let each = |line: fn(usize) -> String| (1..9).map(line).collect::<String>();
    check_untouched(&each(|n| format!("{}  {n}0 / 90 ( {n}1%)\n", ".".repeat(63))));
    check_untouched(&each(|n| {
        let name = "x".repeat(n);
        format!(
            "Checks run: 1{n}, Broken: 0, Flaky: 0, Skipped: 0, Time elapsed: 0.24{n} sec\n\
             Starting shop.{name}.CartCheck\n"
        )
    }));
    check_untouched(
        "$ /opt/toolcache/node/22.11.0/x64/bin/node --no-warnings --version\nv22.11.0\n$ make\n",
    );
}

#[test]
fn a_rule_of_stars_is_not_joined_to_a_command() {
    let rule = "*".repeat(70);
    check_untouched(&format!("$ python -m doctest notes.txt\n{rule}\nFailed example:\n"));
}

#[test]
fn a_tag_or_a_place_is_rejoined_to_its_message() {
    let path = format!("/srv/{}Cart.java", "deep/".repeat(14));
    let mail = format!(
        "Subject: it broke\nFrom: ci@example.org\n\n\
         [INFO] Compiling the twelve sources of the shop into the folder of classes\n\
         [ERROR]\n{path}:[3,13]\ncannot access shop.Till\n[INFO] 1 error\n"
    );
    assert!(lines(&mail).contains(&format!("5: [ERROR] {path}:[3,13] cannot access shop.Till\n")));
}

#[test]
fn no_break_spaces_do_not_make_a_line_look_wrapped() {
    for log in [
        include_str!("../../../tests/logs/tracebacks/lua.log"),
        include_str!("../../../tests/logs/tracebacks/python.log"),
        include_str!("../../../tests/logs/tools/ld.log"),
    ] {
        assert_eq!(lines(&log.replace(' ', "\u{a0}")), lines(log));
    }
}

#[test]
fn encoded_lines_are_not_rejoined() {
    for width in [64, 76] {
        let line = &"c2FtcGxl".repeat(10)[..width];
        check_untouched(&format!("writing it\n{line}\n{line}\n{line}\nall done\n"));
    }
}

#[test]
fn a_gap_in_an_excerpt_is_never_joined() {
    let flags = "-DFIRST=1 -DSECOND=2 -DTHIRD=3 -DFOURTH=4 -DFIFTH=5 -DSIXTH=6 -DSEVENTH=7 -D";
    let pieces = format!("cc {}\n{}", &flags[3..], format!("{flags}\n").repeat(8));
    let shown = lines(&format!("{pieces}[… 14 lines left out …]\n"));
    assert_eq!(shown.lines().skip(1).collect::<Vec<_>>(), ["10: [… 14 lines left out …]"]);
}

#[test]
fn one_broken_complaint_is_enough() {
    let start = "vendor/example.org/gauges/probe/probe_darwin.go:12:10: fatal error:";
    let shown = lines(&format!("+ go build\n{start}\n'libgauge.h' file not found\nexit 2\n"));
    assert!(shown.contains(&format!("2: {start} 'libgauge.h' file not found\n")), "{shown}");
}

#[test]
fn a_paragraph_that_its_tool_wrapped_is_not_rejoined() {
    check_untouched(
        "$ sieve --version\n\
         This program comes to you as it is, in the hope that it will be of\n\
         some use, and you may pass it on to others under the terms of the\n\
         licence that you should have found in the same folder as the rest of\n\
         its files.\n",
    );
}

#[test]
fn a_mails_prose_shows_whether_it_was_wrapped() {
    let prose = "We have seen this on each of the builders since the weekend, and we\n\
                 cannot tell why.";
    let log = "+ make\ncopied 14 files from /srv/build/tides/out/x86_64/release/lib64 (2 kB)\n\
               in 4s\nmake: *** [all] Error 1\n";
    let is_joined = |prose: &str| {
        lines(&format!("From: a@example.org\nSubject: red\n\n{prose}\n\n{log}")).contains(") in 4s")
    };
    assert!(is_joined(prose));
    assert!(!is_joined(&prose.replace('\n', " ")));
}

#[test]
fn a_message_that_is_complete_is_not_joined_to_the_next() {
    for pair in [
        "src/press.c:3:10: fatal error: cider.h: No such file or directory\ncompilation terminated.",
        "SolverError: these are the problems that were met with while solving:\n- no cider 9.1",
        "    at <anonymous> (/home/runner/work/orchard/orchard/crate.test.ts:7:20)\n(fail) crate",
    ] {
        check_untouched(&format!("+ ./build\n{pair}\n"));
    }
    let (bar, cell) = ("─".repeat(74), format!("{:74}", " sieve 1.0 has a flaw"));
    check_untouched(&format!("+ scan\n┌{bar}┐\n│{cell}│\n├{bar}┤\n│{cell}│\n└{bar}┘\n"));
}

#[test]
fn a_line_with_its_own_time_or_lane_is_not_a_piece() {
    let log = "+ make\n/usr/bin/g++: fatal error: Terminated signal terminated program cc1plus\n\
               compilation terminated.\n";
    for prefix in ["2024-05-03T09:15:02.1234567Z ", "builder-arm64-1  | "] {
        let prefixed: String = log.lines().map(|line| format!("{prefix}{line}\n")).collect();
        assert_eq!(lines(&prefixed).lines().count(), 3, "{prefix}");
    }
}

#[test]
fn a_long_word_among_short_lines_is_a_line_of_its_own() {
    let setting = format!("PRESS_URL=https://press.example/{}", "crates/".repeat(6));
    check_untouched(&format!("Starting job\n{setting}\n\nERROR: Job failed: exit code 1\n"));
}

#[test]
fn a_row_that_is_padded_to_its_result_is_not_joined_to_the_reason_under_it() {
    let rule = "-".repeat(78);
    let row = |name: &str, result: &str| format!("{name:70}| {result} |");
    let (passed, failed) = (row("Weighs", "PASS"), row("Counts", "FAIL"));
    check_untouched(&format!(
        "{passed}\n{rule}\n{failed}\n11 != 12\n{rule}\n{failed}\n2 tests, 1 passed, 1 failed\n"
    ));
}

#[test]
fn lines_that_a_tool_fills_to_the_margin_are_not_pieces() {
    let filled =
        |lines: &[&str]| lines.iter().map(|line| format!("{line:80}\n")).collect::<String>();
    check_untouched(&filled(&[
        "ERROR    the label has faults in its markup and",
        "         is cut.",
    ]));
    let (bar, cell) = ("─".repeat(74), format!("  │{:74}│", " import eggs"));
    let (top, bottom) = (format!("  ╭{bar}╮"), format!("  ╰{bar}╯"));
    check_untouched(&filled(&[
        "FAIL",
        "  Failed at a.py",
        &top,
        &cell,
        &bottom,
        "  KeyError: 'eggs'",
    ]));
    let (row, rule) = (format!("| Name |{:>70} |", "Cover%"), format!("|{}|", "-".repeat(78)));
    check_untouched(&format!("+ cover\n{row}\n{rule}\n{row}\n{rule}\nRESULT: FAILED\n"));
}

#[test]
fn a_quote_that_opens_with_a_backtick_does_not_run_into_the_next_line() {
    check_untouched(
        "p.c:3:17: warning: unused variable ‘weight’ [-Wunused-variable]\n    \
         3 | int main(){ int weight; printf(\"%d\\n\", sum()); return 0;}\n\
         /usr/bin/ld: /tmp/ccAb1Cd2.o: in function `main':\n\
         p.c:(.text.startup+0x5): undefined reference to `sum'\n\
         collect2: error: ld returned 1 exit status\n",
    );
}
