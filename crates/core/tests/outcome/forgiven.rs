//! What a run survived is not blamed.

use whyfail_core::protocol::Outcome;

use super::{OPENINGS, assert_blameless, assert_blames, read, work};

#[test]
fn an_annotation_in_a_step_that_succeeded_is_forgiven() {
    let log = format!(
        "{}##[error]press.c:9:5: the line is too long\n{}Post job cleanup.\nCleaning up orphan processes\n",
        OPENINGS[0],
        work()
    );
    assert_blameless(&log, Outcome::Passed);
}

#[test]
fn a_log_that_shows_how_it_survived_an_error_has_not_failed() {
    let refused = "curl: (22) The requested URL returned error: 503";
    for log in [
        &format!(
            "{refused}\nWarning: Problem : HTTP error. Will retry in 1 seconds. 3 retries left."
        ),
        &format!("{refused}\nAttempt 1 failed, retrying\nThe download succeeded"),
        "commit 0a1b2c3d\nAuthor: ci\nDate:   Mon Mar 3\n\n    Mend fatal error: no pears",
        "building 'fast' extension\nfast.c:1:10: fatal error: pear.h: No such file or directory\n\
         warning: build_ext: building extension \"fast\" failed: no compiler\ncopying press.py",
        "Summary [ 0.1s] 1 test run: 1 passed\n    PASS [ 0.1s] press refuses\n  stderr ───\n    error: no pears",
        "+ valgrind ./weigh\n==41==     in use at exit: 0 bytes\n==41== ERROR SUMMARY: 0 errors",
        "--- Logging error ---\nTraceback (most recent call last):\n  File \"log.py\", line 9, in emit\n    \
         write()\nValueError: closed file\nCall stack:\n  File \"press.py\", line 2, in close\n    \
         say()\nMessage: 'Closing'\nArguments: ()",
        "Found 2 errors (2 fixed, 0 remaining).",
        "tar: pears: Warning: Cannot stat: No such file or directory",
    ] {
        assert_blameless(log, Outcome::Unknown);
    }
    for log in [
        "Tests:       1 passed, 1 total\nForce exiting Jest: something ran after all tests finished",
        "running 1 test\nerror[E0308]: mismatched types\n --> src/lib.rs:6:1\n\n\
         test src/lib.rs - weigh (line 5) - compile fail ... ok\n\ntest result: ok. 1 passed; 0 failed",
        "e: /w/pears.kotlin_module: Module was compiled with an incompatible version of Kotlin.\n\
         √  Built build\\app\\press.apk (9.1MB).",
        "Error: Cannot find module './fast.node'\n\nadded 55 packages in 4s",
        "Error: Cannot find module './fast.node'\n\nDone in 3s using pnpm v9.15.9",
    ] {
        assert_blameless(log, Outcome::Passed);
    }
    assert_blames(&format!("{refused}\nAttempt 3 failed, retrying\nGiving up"), "503");
}

#[test]
fn the_exception_after_which_mock_installs_more_is_forgiven() {
    let log = "Child return code was: 11\nEXCEPTION: [Error()]\nTraceback (most recent call last):\n  \
        File \"util.py\", line 7, in do\n    raise Error()\nmockbuild.exception.Error: Command failed:\n";
    assert_blameless(log, Outcome::Unknown);
    assert_eq!(read(&log.replace(": 11", ": 1")).outcome, Outcome::Failed);
}

#[test]
fn a_clean_ups_chatter_is_not_blamed_for_want_of_a_cause() {
    let log = "travis_fold:start:cache.2\nstore build cache\nnothing changed, not updating cache\n\
        travis_fold:end:cache.2\n\nDone. Your build exited with 1.\n";
    assert_blameless(log, Outcome::Failed);
    assert_eq!(read(log).build.service.as_deref(), Some("Travis CI"));
}

#[test]
fn an_error_that_an_applied_patch_mends_is_no_failure() {
    let mail = "From: bot@example.org\nSubject: Re: [PATCH] press: declare tare\n\n\
        This patch was applied to orchard/press.git (main)\n\nOn Tuesday you wrote:\n\
        > The build stops with\n> press.c:9:5: error: no tare\n\nHere is the summary with links:\n";
    assert_blameless(mail, Outcome::Unknown);
    assert_blames(&format!("{mail}\nBut now:\n\ncrate.c:4:1: error: no lid\n"), "no lid");
}

#[test]
fn probes_in_a_dumped_log_are_forgiven() {
    for dump in [
        "==> config.log <==\nconfigure:4417: checking for pear.h\n\
         conftest.c:9:10: fatal error: pear.h: No such file or directory\n\
         configure:4417: $? = 1\nconfigure: failed program was:\n| int main(void) { return 0; }\n",
        "==> meson-logs/meson-log.txt <==\nRunning compile:\n\
         Command line: `cc /build/meson-private/tmp4417/testfile.c -c` -> 1\nstderr:\n\
         /build/meson-private/tmp4417/testfile.c:2:10: fatal error: pear.h: No such file or directory\n\
         Has header \"pear.h\" : NO\n",
    ] {
        let log = format!(
            "configure: error: libcider is required\n{dump}make: *** [rules:4: build] Error 1\n"
        );
        assert_blames(&log, "libcider is required");
        assert!(read(&log).findings.iter().all(|it| !it.text.contains("pear.h")), "{log}");
    }
}

#[test]
fn a_sub_makes_failure_that_no_make_passes_on_was_survived() {
    let failure = "+ make all\npress.c:9:5: error: no tare\nmake[2]: *** [press.o] Error 1\n";
    let went_on = format!("{failure}{}{}", work(), work());
    assert_blameless(&format!("{went_on}+ tar cf press.tar out\n"), Outcome::Unknown);
    assert_blames(&format!("{went_on}+ strip lid\nmake: *** [all] Error 2\n"), "no tare");
    assert_blames(&format!("{failure}+ rm -rf out\n"), "no tare");
}

#[test]
fn failures_that_a_test_runner_expects_or_only_warns_of_fail_nothing() {
    for log in [
        "+ ava --verbose\n  ✔ [expected fail] weighs\n  ─\n\n  2 tests passed\n  1 known failure\n",
        "+ bats t.bats\n1..1\nok 1 weighs\n\nBW01: `run`'s command `scale` exited with code 127.\n      \
         (from function `run' in file /usr/lib/bats-core/test_functions.bash, line 290)\n",
    ] {
        assert_blameless(log, Outcome::Unknown);
    }
}

#[test]
fn a_test_that_may_be_false_a_skipped_session_and_a_fixed_file_fail_nothing() {
    for log in [
        "+ DEPLOY=yes\n+ test -z yes\n",
        "++ git status --short\n+ test -z '' -a -z ''\n",
        "nox > Running session docs\nnox > Session docs skipped: the download failed.\n",
        "== [a.sql] FAIL\nL:   1 | P:   1 | CP01 | Keywords must be upper case.\n== [a.sql] FIXED\n",
    ] {
        assert_blameless(log, Outcome::Unknown);
    }
}

#[test]
fn a_fault_is_not_hidden_by_what_stands_around_it() {
    let warning = "WARNING: CPU: 0 PID: 1 at clk.c:9 clk_off+0x4/0x8\nCPU: 0 PID: 1 Comm: init\n---[ end trace 0 ]---";
    let lava =
        "lava-dispatcher, installed at version: 2025.04\nstart: 1 boot\nJob finished correctly";
    let failed = "ERROR: Job failed: exit code 1";
    for (log, cause) in [
        (
            format!("{warning}\nKernel panic - not syncing: No working init found.\n"),
            "No working init",
        ),
        (
            format!("{}{lava}\n$ ./compare\nerror: results differ\n{failed}\n", OPENINGS[1]),
            "results differ",
        ),
        (format!("{}# ERROR: no database\nok 1 starts\n{failed}\n", OPENINGS[1]), "no database"),
        (
            "nox > Running session a\nnox > ERROR: no pears\nnox > Session a failed.\n".to_owned(),
            "no pears",
        ),
    ] {
        assert_blames(&log, cause);
    }
}

#[test]
fn a_complaint_that_the_script_lets_go_gives_way_to_a_later_one() {
    let remark = "notes.md:1: weigth ==> weight";
    for (command, complaint) in [
        ("mkdir out", "mkdir: cannot create directory 'out': File exists"),
        ("ccache -s", "/tmp/step.sh: line 1: ccache: command not found"),
        ("git describe", "fatal: No names found, cannot describe anything."),
    ] {
        let exit = "##[error]Process completed with exit code 1.";
        let github = |script: &str, last| {
            format!(
                "##[group]Run {command}\n{script}\nshell: bash\n##[endgroup]\n{complaint}\n{last}\n{exit}\n"
            )
        };
        for fallback in ["true", ":", "echo none"] {
            let script = format!("{command} || {fallback}\nspell");
            assert_blames(&github(&script, remark), remark);
            assert_blames(&github(&script, ""), complaint);
        }
        for strict in ["|| exit 1".to_owned(), format!("|| true\n{command}")] {
            assert_blames(&github(&format!("{command} {strict}\nspell"), remark), complaint);
        }
        let output = format!("$ {command} || true; spell\n{complaint}\n{remark}");
        assert_blames(
            &format!("{}{output}\nERROR: Job failed: exit code 1\n", OPENINGS[1]),
            remark,
        );
        let traced = format!("+ {command}\n{complaint}\n+ true\n+ spell\n{remark}\n{exit}\n");
        assert_blames(&traced, remark);
    }
}

#[test]
fn help_a_reply_and_a_count_of_none_fail_nothing() {
    for last in [
        "+ ./press --help\nusage: press CRATE\n  --fast  hurry",
        "+ ./probe\nGET /health returned with status 200",
        "Summary: PASS 12 FAIL 0",
    ] {
        assert_blameless(&format!("{last}\n"), Outcome::Unknown);
    }
}

#[test]
fn closing_words_about_what_did_no_harm_fail_nothing() {
    for log in [
        "+ bibtex press\nWarning--empty year in pears\n(There was 1 warning)",
        "+ bulk press\n[press] Queued: 2  Built: 2  Failed: 0  Skipped: 0",
        "+ lintian\nN: 3 hints overridden (2 errors, 1 warning); 0 unused overrides",
        "a.rb:1:1: C: [Corrected] Style/Pears: Use plums.\n\n2 files inspected, 1 offense detected, 1 offense corrected",
        "+ exit 0\n\nRPM build warnings:\n    File not found: /usr/share/press",
        ">>> Install app-misc/press-1 into /image\n * QA Notice: The press may have\n *   random failures.",
        "+ gotestsum\n=== SKIP: press TestTill (0.00s)\n    till_test.go:4: cannot reach the till\n\nDONE 4 tests, 1 skipped",
        "warning Error running install script for optional dependency: \"fast: Command failed.\n\
         Exit code: 1\ngyp ERR! not ok\"\ninfo This module is OPTIONAL, you can safely ignore this error",
    ] {
        let verdict = read(log);
        assert!(verdict.outcome != Outcome::Failed && verdict.findings.is_empty(), "{log}");
    }
}

#[test]
fn a_tools_closing_success_covers_what_went_wrong_inside_it() {
    for (fault, success) in [
        (
            "Building wheels for collected packages: press\n  error: invalid command 'bdist_wheel'\n  \
             ERROR: Failed building wheel for press\nFailed to build press\n\
             Installing collected packages: press",
            "Successfully installed press-1.0",
        ),
        ("Running transaction\n  Installing : press-1.0\nError starting the press.", "Complete!"),
        (
            "reading sources... [100%] index\nindex.rst:9: ERROR: Unexpected indentation.",
            "build succeeded, 1 warning.",
        ),
        ("==> press (eunit)\nERROR: no tare", "  All 17 tests passed."),
        ("ERROR: no documentation for press", "1 gem installed"),
    ] {
        assert_eq!(read(&format!("{fault}\n")).outcome, Outcome::Failed, "{fault}");
        assert_blameless(&format!("{fault}\n{success}\n"), Outcome::Passed);
    }
}

#[test]
fn make_ignores_all_the_complaints_of_a_command() {
    let gone = |name| format!("rm: cannot remove '{name}': No such file or directory\n");
    let ignored = format!("{}{}make: [clean] Error 1 (ignored)\n", gone("a.o"), gone("b.o"));
    assert_blameless(&ignored, Outcome::Unknown);
    assert_blames(&format!("press.c:9:5: error: no tare\n{ignored}"), "no tare");
}

#[test]
fn what_one_lane_forgives_is_not_forgiven_in_another() {
    for (before, after) in [
        ("Running Sphinx v8.1.3", "build succeeded."),
        ("rm: cannot remove 'a.o': No such file or directory", "make: [clean] Error 1 (ignored)"),
        (
            "Building wheels for collected packages: press",
            "Failed to build press\nInstalling collected packages: press\n\
             Successfully installed press-1.0",
        ),
    ] {
        let in_lane = |name, text: &str| -> String {
            text.lines().map(|line| format!("{name}-1  | {line}\n")).collect()
        };
        let log = [
            in_lane("press", "+ make press"),
            in_lane("docs", before),
            in_lane("press", "press.c:9:5: error: no tare\nmake: *** [press] Error 1"),
            in_lane("docs", after),
        ];
        assert_blames(&log.concat(), "no tare");
    }
}

#[test]
fn a_step_that_act_lets_go_hides_no_failure_of_another_job() {
    let log = "[CI/docs] ⭐ Run Main Spell\n[CI/press] ⭐ Run Main Check\n\
        [CI/press]   | press.c:9:5: error: no tare\n[CI/press]   ❌  Failure - Main Check\n\
        [CI/press] 🏁  Job failed\n[CI/docs] Failed but continue next step\n\
        [CI/docs]   ❌  Failure - Main Spell\n[CI/docs] 🏁  Job succeeded\n";
    assert_blames(log, "no tare");
}

#[test]
fn ansible_ignores_a_failure_in_a_copy_that_lacks_its_heading() {
    let ignored = "fatal: [shed]: FAILED! => {\"msg\": \"no such unit\"}\n...ignoring\n\n";
    let failed = "TASK [weigh] ****\nfatal: [shed]: FAILED! => {\"msg\": \"no tare\"}\n";
    assert_blames(&format!("{ignored}{failed}"), "no tare");
    let later =
        "##[error]Process completed with exit code 2.\n...ignoring\nCleaning up orphan processes";
    assert_blames(&format!("{}{failed}{later}", OPENINGS[0]), "no tare");
    assert_blameless(&format!("{ignored}TASK [weigh] ****\nok: [shed]\n"), Outcome::Unknown);
}

#[test]
fn a_list_of_what_is_let_go_does_not_reach_the_next_programs_fault() {
    for list in ["Pending:    7", "===== PASSES =====\n_____ test_sum _____\n1 passed in 0.12s"] {
        assert_blames(&format!("{list}\nweigh.c:9:5: error: no tare\n"), "no tare");
    }
}

#[test]
fn the_script_of_an_optional_package_is_let_go() {
    let script = |name| {
        format!(
            "> {name}@1.0.0 install /w/node_modules/{name}\n> node-gyp rebuild\n\n\
             {name}.cc:3:1: error: no header for {name}\n\n"
        )
    };
    let skipped =
        "npm WARN optional SKIPPING OPTIONAL DEPENDENCY: watch@1.0.0 install: `node-gyp rebuild`\n";
    assert_blameless(&format!("{}{skipped}", script("watch")), Outcome::Unknown);
    assert_blames(&format!("{}{}{skipped}", script("watch"), script("press")), "for press");
}
