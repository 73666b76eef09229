//! Short pastes, in which a tool's closing words are most of what there is.

use super::*;

#[test]
fn a_wrappers_closing_account_gives_way_to_the_line_that_it_passes_on() {
    let journal = |text| format!("Mar 01 10:00:00 rack7 {text}\n");
    let status = "× press.service - The press\n     Loaded: loaded (/etc/press.service; static)\n     \
        Active: failed (Result: exit-code) since Sun 2026-03-01; 5s ago\n";
    let unit = [
        "press[71]: The ledger is not readable by this user",
        "systemd[1]: press.service: Main process exited, code=exited, status=1/FAILURE",
        "systemd[1]: press.service: Failed with result 'exit-code'.",
        "systemd[1]: Failed to start press.service - The press.",
    ];
    assert_blames(&format!("{status}\n{}", unit.map(journal).concat()), "not readable");
    assert_blames(status, "Active: failed");

    let missing = "setup: The program 'kiln' is required but it could not be found.\n";
    for account in [
        "cabal: Error: some packages failed to install:\ntill-2 depends on press-1 which failed to \
         install.\npress-1 failed during the configure step. The exception was:\nExitFailure 1\n",
        "Error: [S-7282]\n       Stack failed to execute the build plan.\n\n       [S-7011]\n       \
         While building package press-1 using:\n       setup build\n       \
         Process exited with code: ExitFailure 1\n",
        "Latexmk: Errors, so I did not complete making targets\nLatexmk: Did not finish processing \
         file 'press.tex':\n   LaTeX failed to generate the expected log file 'press.log'\n",
        "Failed to install press-1.2\n",
        "ERROR: configuration failed for package ‘press’\n",
        "  /usr/bin/make test -- NOT OK\n",
        " !\n !     Failed to install gems via Bundler.\n !     Push rejected, failed to compile Ruby app.\n",
        "Build Summary: 1/3 steps succeeded; 1 failed\ninstall transitive failure\n\
         +- run kiln failure\nerror: the following build command failed with exit code 1:\n/w/build\n",
    ] {
        assert_blames(&format!("{missing}{account}"), "'kiln' is required");
    }
}

#[test]
fn a_sentence_that_a_tool_broke_is_weighed_whole() {
    assert_blames(
        "Verifying the crates: failed\n\n\
         CrateVerificationError: The package for press located at /opt/cellar/press-1\n\
         appears to be corrupted. The path 'bin/press'\nis not in it.\n",
        "CrateVerificationError",
    );
}

#[test]
fn a_closing_line_that_only_has_a_word_of_failure_fails_nothing() {
    let log = "Scanning processes...\nScanning images...\nNo tests failed\n";
    assert_blameless(log, Outcome::Unknown);
}

#[test]
fn a_failed_run_that_was_mangled_has_not_passed() {
    let results =
        "t.py::test_a PASSED\n".repeat(60) + "t.py::test_b FAILED\n== 1 failed, 60 passed ==";
    for mangled in [
        results.replace('\n', " "),
        "<suite>\n<failure>t.py::test_a PASSED&#xA;t.py::test_b FAILED</failure>\n</suite>\n".into(),
        "Hi,\nit is red:\n\n  8 passing (10ms)\n\nnpm ERR! Test failed.  See above.\nAny idea why?\n".into(),
    ] {
        assert_ne!(read(&mangled).outcome, Outcome::Passed, "{mangled}");
    }
}

#[test]
fn a_run_that_stops_after_one_tests_pass_has_no_result() {
    for last in [
        "tests/test_press.py::test_weigh PASSED [ 11%]",
        "test_weigh (press.Tests) ... ok",
        "test press::weighs ... ok",
        "    Finished `test` profile [unoptimized] target(s) in 0.92s",
        "        PASS [   0.004s] press weighs",
        "=== RUN   TestWeigh\n--- PASS: TestWeigh (0.00s)",
        "1..3\nok 1 weighs\nok 2 presses",
        "t/weigh.t .. ok",
        "PASS: weigh",
        "PASS: Press :: weigh.ll (1 of 9)",
        "[       OK ] Press.Weighs (4 ms)",
        "1/5 Test #1: weigh ......   Passed    0.01 sec",
        "1/2 press / weigh   OK   0.01s",
        "  ✓ weighs the pears",
        "(pass) press > weighs",
        "[INFO] Tests run: 1, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.02 s",
    ] {
        assert_blameless(&format!("{last}\n"), Outcome::Unknown);
    }
    assert_blameless("1..2\nok 1 weighs\nok 2 presses\n", Outcome::Passed);
}

#[test]
fn a_tools_last_word_passes_whatever_its_form() {
    let packages: String = (0..200).map(|it| format!(" pear{it}-1.0")).collect();
    for last in [
        &format!("Successfully installed{packages}"),
        "✓ Built build/app/press.apk (9.1MB)",
        "    ✔  All specs passed!   00:03  2  2",
        "Successfully installed pear-1.0\nWARNING: Running pip as the 'root' user\n\n[notice] A new release",
        "Ran 4 tests in 0.079s\n\nOK\nDestroying test database for alias 'default'...",
        "Build succeeded with 2 warning(s) in 6.6s",
        " ✔ Container press-1  Started",
        "#8 exporting to image\n#8 exporting layers done\n#8 DONE 0.2s\n------\n > importing cache manifest from press:\n------",
        "1..2\nok 1 weighs\nok 2 presses\nmake: Leaving directory '/w/press'",
    ] {
        assert_blameless(&format!("{last}\n"), Outcome::Passed);
    }
}

#[test]
fn a_status_that_is_its_own_reason_is_blamed() {
    let journal = |text| format!("Mar 01 10:00:00 rack7 systemd[1]: {text}\n");
    let unit = [
        "Started press.service - The press.",
        "press.service: Main process exited, code=exited, status=203/EXEC",
        "press.service: Failed with result 'exit-code'.",
    ];
    assert_blames(&unit.map(journal).concat(), "203/EXEC");
    assert_blames(
        "Building press-1\ncabal: Error: some packages failed to install:\n\
         press-1 failed during the building phase. The exception was:\nExitFailure (-11)\n",
        "(-11)",
    );
}

#[test]
fn a_builders_words_mean_nothing_in_another_programs_log() {
    for line in ["Superseded by request #42", "Exiting on signal 15"] {
        assert_blameless(&format!("{line}\n{}", SUCCESSES[3]), Outcome::Passed);
    }
}

#[test]
fn a_remark_with_no_label_is_weighed_by_its_tool() {
    assert_blames(
        "configure.ac:4: installing './missing'\nconfigure.ac:4: installing './compile'\n\
         Makefile.am:9: option 'pears' not recognized\nautoreconf: automake failed with exit status: 1\n",
        "'pears'",
    );
    assert_blames(
        "===> Compiling src/press.erl failed\nsrc/press.erl:9: weigh/1 is deprecated\n",
        "weigh/1",
    );
}

#[test]
fn a_services_word_with_no_job_before_it_does_not_cover_a_later_fault() {
    for word in ["Job succeeded", "Finished: SUCCESS"] {
        assert_blames(&format!("weighing\n{word}\nweigh.c:9:5: error: no tare\n"), "no tare");
        assert_blameless(&format!("weighing\n{word}\n"), Outcome::Passed);
    }
}

#[test]
fn a_paste_that_was_trimmed_or_lost_its_indentation_keeps_its_cause() {
    for (paste, cause) in [
        (
            "FAILED: a.o\na.c:3:1: error: no tare\n1 error generated.\nninja: build stopped: x.",
            "no tare",
        ),
        (
            "The following tests FAILED:\n3 - tare (Failed)\n4 - sum (Failed)\nErrors while running CTest",
            "tare",
        ),
        (
            "ERROR: test_sum (press.Tests)\nKeyError: 'tare'\nRan 1 test\nFAILED (errors=1)",
            "KeyError",
        ),
        (
            "Look, my log:\n```\nweighing\n\nTraceback (most recent call last):\n\n  File \"a.py\", line 1, in a\n\n    a()\n\nKeyError: 'tare'\n```",
            "KeyError",
        ),
    ] {
        assert_blames(paste, cause);
    }
}
