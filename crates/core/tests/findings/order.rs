//! Which failure comes first, and which follow it.

use super::*;

#[test]
fn a_guess_comes_with_the_other_guesses() {
    let verdict = step("the cellar door is missing\nweighing\npear 7 does not exist\nclosing");
    let mut guesses: Vec<_> =
        verdict.findings.iter().map(|it| (&*it.text, it.best_guess)).collect();
    guesses.sort_unstable();
    assert_eq!(guesses, [("pear 7 does not exist", true), ("the cellar door is missing", true)]);
    assert_eq!(verdict.failures.len(), 1);
}

#[test]
fn a_line_that_a_robot_marks_as_new_comes_first() {
    let verdict = mail(
        "All errors (new ones prefixed by >>):\n\n   old.c:3:1: error: no member 'pip'\n>> new.c:9:1: error: no member 'core'\n   old.c:4:1: error: no member 'stalk'",
    );
    assert_eq!(verdict.findings[0].text, "new.c:9:1: error: no member 'core'");
}

#[test]
fn a_quoted_commit_is_never_the_cause() {
    let commit = format!(
        "commit {}\nAuthor: A <a@example.org>\n\n    Mend this:\n    press.c:1:1: error: no 'lid'\n\ndiff --git a/press.c b/press.c\n--- a/press.c\n+++ b/press.c\n@@ -1 +1 @@\n-int lid;\n+#error no lid",
        "5a".repeat(20)
    );
    let verdict =
        mail(&format!("{commit}\n\nWith it:\n\nld: cannot find -lcider\nmake: *** [all] Error 1"));
    let [finding] = &verdict.findings[..] else { panic!("{:?}", verdict.findings) };
    assert_eq!(finding.text, "ld: cannot find -lcider");
}

#[test]
fn a_baseline_with_errors_and_no_ending_counts_as_passed() {
    let old = "cases/bad.c:3:5: error: expected ';'\n";
    let mut red = read(&format!("{old}coverage fell to 83\nmake: *** [check] Error 1\n"));
    red.set_baseline(Some(&read(old)));
    assert_eq!(red.verdict().findings[0].text, "coverage fell to 83");
    assert_ne!(red.verdict().baseline.as_ref().unwrap().outcome, Outcome::Failed);
}

#[test]
fn a_report_of_failure_alone_is_only_a_guess() {
    assert!(step("make: *** [check] Error 1").findings[0].best_guess);
}

#[test]
fn a_test_that_passed_is_not_blamed_for_its_name() {
    let passes = "[pass] a missing lid is an error\n[pass] cannot weigh an empty crate";
    let verdict = step(&format!("[fail] holds a dozen\n{passes}\nPass 2, Fail 1"));
    assert_eq!(verdict.findings[0].text, "[fail] holds a dozen");
    assert!(!texts(&verdict).iter().any(|text| text.starts_with("[pass]")));
}

#[test]
fn a_clean_up_that_finds_nothing_comes_first_only_by_itself() {
    let tidying = "rm: cannot remove 'press.pid': No such file or directory";
    let fault = "want.txt got.txt differ: byte 3";
    assert_eq!(texts(&step(&format!("{fault}\n{tidying}"))), [fault, tidying]);
    assert_eq!(texts(&step(&format!("stopping the press\n{tidying}")))[0], tidying);
}

#[test]
fn a_failure_of_another_kind_comes_before_more_of_the_first() {
    let exits = |command| format!("The command \"{command}\" exited with 1.");
    let errors = ["a", "b", "c"].map(|file| format!("{file}.c:1:1: error: no tare in {file}"));
    let test = "--- FAIL: TestDozen (0.00s)\n    crate_test.go:9: got 11, want 12";
    let log = [errors.join("\n"), exits("make"), test.to_owned(), exits("go test")].join("\n");
    let verdict = read(&log).verdict().clone();
    let expected = [&errors[0], "crate_test.go:9: got 11, want 12", &errors[1], &errors[2]];
    assert_eq!(texts(&verdict), expected);
}

#[test]
fn an_exception_that_the_program_went_on_from_yields_to_the_one_that_ended_it() {
    let traceback = |error| {
        format!(
            "Traceback (most recent call last):\n  File \"press.py\", line 3, in run\n{error}\n"
        )
    };
    let first = traceback("ModuleNotFoundError: No module named 'extras'");
    let blamed = |between: &str, last| {
        step(&format!("{first}{between}{}", traceback(last))).findings.remove(0).text
    };
    assert_eq!(blamed("Pressing 41 crates\n", "KeyError: 'tare'"), "KeyError: 'tare'");
    for (between, last) in [
        ("", "KeyError: 'tare'"),
        ("Cleaning up the press\n", "KeyError: 'tare'"),
        (
            "Pressing 41 crates\n",
            "CalledProcessError: Command 'x' returned non-zero exit status 1.",
        ),
    ] {
        assert!(blamed(between, last).contains("'extras'"), "{between} {last}");
    }
}

#[test]
fn the_line_that_ended_a_program_beats_its_warnings_and_counts() {
    for (before, cause, after) in [
        (
            "Use of uninitialized value $n in addition (+) at a.pl line 2.",
            "No crates at a.pl line 7.",
            "",
        ),
        (
            "Error in log(n) : non-numeric argument\nWeighing",
            "Error: n == 12 is not TRUE",
            "Execution halted",
        ),
        ("WARNING: Running pip as the 'root' user can break things", "usage: press.sh CRATE", ""),
        ("", "[WARNING] Could not fetch pear.png", "Failing because there were warnings."),
        ("", "a.rst:4: (WARNING/2) Title underline too short.", "Error! Issues detected."),
    ] {
        let verdict = step(&format!("{before}\n{cause}\n{after}"));
        assert!(cause.ends_with(&verdict.findings[0].text), "{:?}", verdict.findings[0].text);
    }
}

#[test]
fn a_usage_text_gives_way_to_the_complaint_beside_it() {
    let (complaint, usage) = ("unknown option --pears", "usage: press.sh CRATE\n  --fast  hurry");
    for output in [format!("{complaint}\n{usage}"), format!("{usage}\n{complaint}")] {
        assert_eq!(step(&output).findings[0].text, complaint);
    }
}

#[test]
fn a_wrappers_summary_gives_way_to_what_it_wraps() {
    for (cause, summary) in [
        ("src/press.erl:35: undefined macro 'TARE'", "** (Mix) Encountered compilation errors"),
        (
            "chmod: changing permissions of 'out': Operation not permitted",
            "==> ERROR: An unknown error has occurred. Exiting...",
        ),
        (
            "tar (child): lbzip2: Cannot exec: No such file or directory",
            "tar (child): Error is not recoverable: exiting now",
        ),
    ] {
        assert_eq!(step(&format!("{cause}\n{summary}")).findings[0].text, cause);
    }
}

#[test]
fn the_report_of_failure_is_the_finding_where_all_else_is_small_talk() {
    let report = "Press script returned with status 3";
    let verdict = step(&format!("Installing the crates\nVerifying the folder\n{report}"));
    assert_eq!(verdict.findings[0].text, report);
}

#[test]
fn the_reason_comes_before_what_a_tool_prints_around_it() {
    for (output, reason) in [
        (
            "Gem::Ext::BuildError: ERROR: Failed to build gem native extension.\n\n\
             checking for press.h... no\nCan't find the press.h header\n*** extconf.rb failed ***",
            "Can't find the press.h header",
        ),
        (
            "warning: Press.weigh/1 is deprecated\n  (press 0.4.1) lib/press.ex:45: Press.use/2\n  \
             lib/till.ex:2: (module)\n\n\
             Compilation failed due to warnings while using the --warnings-as-errors option",
            "warning: Press.weigh/1 is deprecated",
        ),
        (
            "No pages of output.\nLatexmk: Examining 'press.log'\n=== TeX engine is 'pdfTeX'\n\
             Latexmk: Errors, so I did not complete making targets",
            "No pages of output.",
        ),
        (
            "ERROR: 2 dead links found!\n[✖] https://example.org/a → Status: 404\n\
             [✖] https://example.org/b → Status: 404",
            "[✖] https://example.org/a → Status: 404",
        ),
        (
            "The following build commands failed:\n\tCompileC Press.o Press.m\n(1 failure)",
            "CompileC Press.o Press.m",
        ),
        ("Summary: 1 task failed:\n  /w/press_1.0.bb:do_patch", "/w/press_1.0.bb:do_patch"),
    ] {
        assert_eq!(step(output).findings[0].text, reason);
    }
}

#[test]
fn grunts_closing_words_make_no_warning_an_error() {
    let verdict = step(
        "WARN [watcher]: Pattern \"mock/*.js\" does not match any file.\n\
         Warning: Task \"karma:unit\" failed. Use --force to continue.\n\nAborted due to warnings.",
    );
    let reasons: Vec<_> = verdict.findings.iter().flat_map(|it| &it.reasons).collect();
    assert!(!reasons.iter().any(|it| it.contains("warnings as errors")), "{reasons:?}");
}

#[test]
fn a_silent_check_that_a_script_ends_on_comes_before_chatter_but_not_before_a_fault() {
    for check in [
        "+ test -f out/press",
        "+ '[' 9325 -lt 5000 ']'",
        "+ grep -q v1.2.9 CHANGES",
        "+ git diff --quiet",
        "+ '[' v1.2.8 = v1.2.9 ']'",
        "+ [[ 20205 != 20205 ]]",
    ] {
        let first =
            |above: &str| step(&format!("+ ./pack\n{above}\n{check}")).findings[0].text.clone();
        assert_eq!(first("packed press-1.2.8.tgz"), check);
        assert_eq!(first("Error: the quota is used up"), "Error: the quota is used up");
    }
    // These only pass a status on, or tidy up.
    for end in [
        "+ test no = yes",
        "+ test 127 = 0",
        "+ cleanup\n+ docker rm db\n+ '[' -f pid ']'",
        "+ finish\n+ test -d /tmp/press",
        "+ '[' -s heavy ']'\n+ exit 1",
    ] {
        assert_eq!(
            step(&format!("+ ./weigh\npears are heavy\n{end}")).findings[0].text,
            "pears are heavy"
        );
    }
}

#[test]
fn what_a_command_printed_gives_way_to_a_later_command_that_failed() {
    let verdict = step(
        "+ prove\npears vs apples at t/crate.t line 13.\n+ make lint\n\
         ERROR: the label is too long\nmake: *** [Makefile:9: lint] Error 1",
    );
    assert_eq!(verdict.findings[0].text, "ERROR: the label is too long");
}

#[test]
fn a_runners_summary_is_no_failure_of_its_last_command() {
    let verdict = step(
        "core: commands[0]> weigh\n\
         core: Exception running subprocess [Errno 2] No such file or directory: 'weigh'\n\
         core: exit 2 (0.00 seconds) /srv/press> weigh\ncore: FAIL ✖ in 0.54 seconds\n\
         docs: commands[0]> sh render.sh\nrendered page 1\n  \
         core: FAIL code 2 (0.54=setup[0.54]+cmd[0.00] seconds)\n  \
         docs: OK (1.89=setup[0.64]+cmd[1.26] seconds)\n  evaluation failed :( (3.11 seconds)",
    );
    assert!(verdict.findings[0].text.contains("No such file"), "{:?}", texts(&verdict));
}

#[test]
fn a_reason_comes_before_the_words_that_only_follow_from_it() {
    for (before, reason, after) in [
        (
            "",
            "Host key verification failed.",
            "fatal: Could not read from remote repository.\n\n\
            Please make sure you have the correct access rights\nand the repository exists.",
        ),
        (
            "",
            "/var/lib/dpkg/info/press.postinst: 5: weigh: not found",
            "\
            dpkg: dependency problems prevent configuration of till:\n till depends on press; however:\n  \
            Package press is not configured yet.",
        ),
        ("Error: One or more errors occurred.\n    ", "The argument 'tare' was never given.", ""),
        (
            "── Failure ('test-a.R:2:3'): sums ──\n",
            "sum(crates) > 3 is not TRUE",
            "\n`actual`:   FALSE\n`expected`: TRUE",
        ),
    ] {
        assert_eq!(step(&format!("{before}{reason}\n{after}")).findings[0].text, reason);
    }
}
