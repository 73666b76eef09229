//! Words of success that a failed or unfinished run prints too.

use super::*;

#[test]
fn a_runner_that_was_stopped_counts_its_passes_in_vain() {
    for (stop, count) in [
        ("RSpec is shutting down and will print the summary report...", "3 examples, 0 failures"),
        ("..Interrupted. Exiting...", "2 runs, 2 assertions, 0 failures, 0 errors, 0 skips"),
        ("  1 interrupted", "  4 did not run\n  3 passed (9.1s)"),
        ("Timed out waiting 60s for the test suite to run", "  3 passed (1.0m)"),
    ] {
        assert_blames(&format!("{stop}\n\n{count}\n"), stop.trim());
        assert_blameless(&format!("{count}\n"), Outcome::Passed);
    }
}

#[test]
fn a_count_that_leaves_tests_out_passes_nothing() {
    for (counts, outcome) in [
        ("Summary [ 0.4s] 2/40 tests run: 2 passed, 0 skipped", Outcome::Failed),
        ("Summary [ 0.4s] 2 tests run: 2 passed, 38 skipped", Outcome::Passed),
        ("Test Suites: 1 passed, 1 of 14 total\nTests:       3 passed, 3 total", Outcome::Unknown),
        (
            "Test Suites: 13 skipped, 1 passed, 1 of 14 total\nTests: 3 passed, 3 total",
            Outcome::Passed,
        ),
        (" Test Files  3 passed (41)\n      Tests  9 passed (9)", Outcome::Unknown),
        (" Test Files  3 passed (3)\n      Tests  9 passed (9)", Outcome::Passed),
    ] {
        assert_eq!(read(&format!("{counts}\n")).outcome, outcome, "{counts}");
    }
}

#[test]
fn a_checkers_success_does_not_cover_its_own_error() {
    for (error, success) in [
        (
            "[error] No files matching the pattern were found: \"sr\".",
            "All matched files use Prettier code style!",
        ),
        ("level=error msg=\"[linters_context] typechecking error: no main module\"", "0 issues."),
    ] {
        assert_blames(&format!("{error}\n{success}\n"), &error[8..]);
        assert_blameless(&format!("{success}\n"), Outcome::Passed);
    }
}

#[test]
fn passing_tests_do_not_cover_a_compilers_error() {
    for error in [
        "src/press.ts(9,5): error TS2304: Cannot find name 'tare'.",
        "src/press.ts:9:5 - error TS2304: Cannot find name 'tare'.",
        "/w/Till/Press.cs(9,5): error CS0103: The name 'tare' does not exist [/w/Till/Till.csproj]",
    ] {
        assert_ne!(
            read(&format!("{error}\nTests: 3 passed, 3 total\n")).outcome,
            Outcome::Passed,
            "{error}"
        );
    }
}

#[test]
fn further_work_is_no_closing_remark_for_a_word_in_it() {
    for next in [
        "Compiling time v0.3.36",
        "+ ./publish --runtime linux",
        "Uploading to snapshots",
        "$ time ./soak 9",
    ] {
        assert_blameless(&format!("{}{next}\n", SUCCESSES[0]), Outcome::Unknown);
    }
    assert_blameless(&format!("{}</pre></details>\n", SUCCESSES[0]), Outcome::Passed);
}

#[test]
fn one_jobs_success_in_act_is_not_the_workflows() {
    let job = |name, output, mark, result| {
        format!(
            "[ci/{name}] ⭐ Run Main ./{name}\n[ci/{name}]   | {output}\n\
             [ci/{name}]   {mark} - Main ./{name}\n[ci/{name}] 🏁  Job {result}\n"
        )
    };
    let good = job("lint", "all is well", "✅  Success", "succeeded");
    let bad = job("test", "error: no tare", "❌  Failure", "failed");
    assert_blames(&format!("{bad}{good}{good}"), "no tare");
    assert_blames(&format!("{good}{bad}"), "no tare");
    assert_blameless(&good, Outcome::Passed);
    let other = job("test", "all is well", "✅  Success", "succeeded");
    let (start, end) = other.split_at(other.find("[ci/test]   ✅").unwrap());
    assert_blameless(&format!("{start}{good}"), Outcome::Unknown);
    assert_blameless(&format!("{start}{good}{end}"), Outcome::Passed);
    assert_blameless(&format!("{good}[ci/test] ⭐ Run Main ./test\n"), Outcome::Unknown);
}

#[test]
fn a_services_pass_is_withdrawn_when_more_work_begins() {
    let playbook = |edge, name| {
        format!(
            "2026-03-01 10:00:00.000104 | RUN {edge}: [untrusted : playbooks/{name}.yaml@main]\n"
        )
    };
    let first = playbook("START", "build") + &playbook("END RESULT_NORMAL", "build");
    assert_blameless(&first, Outcome::Passed);
    assert_blameless(&(first + &playbook("START", "test")), Outcome::Unknown);

    let hook = "~~~ Running plugin artifacts pre-command hook\nDownloading press.tar\n";
    assert_blameless(hook, Outcome::Unknown);
    assert_blameless(&format!("{hook}~~~ Running commands\n{}", work()), Outcome::Unknown);
}

#[test]
fn the_end_of_a_job_passes_only_with_some_of_its_work() {
    let azure =
        |title: &str| format!("##[section]Starting: {title}\nok\n##[section]Finishing: {title}\n");
    let teamcity = |title: &str| {
        format!("[09:00:01] : Step 2/3: {title}\n[09:00:03] : Process exited with code 0\n")
    };
    let bamboo = |title: &str| {
        format!(
            "Starting task '{title}' of type 'a.b:c'\nFinished task '{title}' with result: Success\n"
        )
    };
    let codebuild = |phase: &str| {
        format!("[Container] 2025/03/04 09:00:09.101 Phase complete: {phase} State: SUCCEEDED\n")
    };
    for (work, end) in [
        (azure("Weigh"), azure("Publish test results") + &azure("Finalize Job")),
        (teamcity("Weigh"), teamcity("Clean up") + "[09:00:05] : Build finished\n"),
        (bamboo("Weigh"), bamboo("JUnit Parser") + "Finalising the build...\n"),
        (codebuild("BUILD"), codebuild("POST_BUILD") + &codebuild("UPLOAD_ARTIFACTS")),
    ] {
        assert_blameless(&end, Outcome::Unknown);
        assert!(read(&end).notices[0].contains("may lack one that did"), "{end}");
        assert_blameless(&(work + &end), Outcome::Passed);
    }
}

#[test]
fn an_actions_error_within_the_dump_of_its_exception_fails_the_job() {
    let frames =
        "    at post (/a/dist/index.js:90:21)\n    at async main (/a/dist/index.js:400:9) {\n";
    let dump = format!("  status: 403,\n{}", "  header: 'none',\n".repeat(30));
    let error = "##[error]Unhandled error: HttpError: No pears for you\n";
    let thrown = format!("RequestError [HttpError]: No pears for you\n{frames}");
    for output in [
        format!("{thrown}{error}{dump}}}\n"),
        format!("{thrown}{dump}{error}{dump}}}\n"),
        format!("{error}{frames}{dump}}}\n"),
    ] {
        let log = format!(
            "Current runner version: '2.322.0'\n##[group]Run orchard/script@v2\nwith:\n##[endgroup]\n\
             {output}Post job cleanup.\nCleaning up orphan processes\n"
        );
        assert_blames(&log, "No pears for you");
    }
}

#[test]
fn pytest_counts_its_passes_after_it_has_crashed() {
    let crash = "Traceback (most recent call last):\n  File \"main.py\", line 9, in wrap\n    doit()\n  \
        File \"cover.py\", line 4, in doit\n    weigh()\nKeyError: 'tare'";
    let marked: String = crash.lines().map(|line| format!("INTERNALERROR> {line}\n")).collect();
    for count in ["===== 12 passed in 0.41s =====", "12 passed, 1 warning in 0.41s"] {
        assert_blames(&format!("t.py ...\n{marked}\n{count}\n"), "KeyError");
    }
}

#[test]
fn a_scripts_heading_is_no_phase_of_buildkites() {
    let job = "~~~ Running commands\n$ ./check\n~~~ Uploading reports\n--- Press\n";
    assert_blames(&format!("{job}press.c:9:5: error: no tare\n"), "no tare");
    let hook = "~~~ Running global post-command hook\n~~~ Running the uploader\n";
    assert_blameless(&format!("{job}{hook}"), Outcome::Passed);
}

#[test]
fn a_github_page_gives_its_jobs_result_above_the_log() {
    let page = |result| {
        format!(
            "Mend the TypeError #4\ncheck\n{result} 9 minutes ago in 1m 3s\nSearch logs\n1s\n{}",
            SUCCESSES[1]
        )
    };
    assert_eq!(read(&page("failed")).outcome, Outcome::Failed);
    assert!(read(&page("failed")).notices[0].contains("may lack one that did"));
    assert_blameless(&page("succeeded"), Outcome::Passed);
    let annotated = page("Annotations\n1 error\nsrc/a.ts:3:1: error: no tare\nfailed");
    assert_blames(&annotated, "no tare");
}

#[test]
fn a_tools_success_covers_no_failure_beside_it() {
    for (failure, success) in [
        ("Running transaction\nerror: press-1.0: install failed", "Failed:\n  press\n\nComplete!"),
        ("ERROR:  Could not find a valid gem 'press' (>= 0)", "1 gem installed"),
        ("ERROR: compile failed while processing /w/a: rebar_abort", "  All 17 tests passed."),
        ("Running Sphinx v1.6.5\n(line    9) broken    https://example.org/a", "build succeeded."),
        ("One or more tests were cancelled.", "  All 17 tests passed."),
        ("make: *** No rule to make target 'press'.", "make: [clean] Error 1 (ignored)"),
        (
            "Building wheels for collected packages: press\nFailed to build press\n\
             Installing collected packages: press\nERROR: no space for press",
            "Successfully installed till-1.0",
        ),
        (
            "reading sources... [100%] index\nbuild finished with problems, 1 warning.\n\
             make: *** [html] Error 1",
            "build succeeded.",
        ),
    ] {
        assert_eq!(read(&format!("{failure}\n{success}\n")).outcome, Outcome::Failed, "{failure}");
    }
}

#[test]
fn a_count_of_failures_is_read_on_either_side_of_its_word() {
    for tally in [
        "# failed N of 9 tests",
        "Failed N/9 tests",
        "Failed: N Passed: 9 tests",
        "Tests run: 9 Failures: N Errors: 0",
        "Total: 9 tests, failed: N (11%)",
        "Results: 9 tests, pass=8 fail=N",
        "Results: 9 tests, passed 8 failed N",
        "Tests: 9 passed N failed",
        "5 passed N failed 2 skipped in 0:00:01",
        "Failed test cases: N, passed: 8 tests",
        "Summary: 9 tests, 8 passed (88%), N (11%) failed",
        "8 tests passed and N test(s) failed",
        "9 tests passed, N suites failed",
        "9 tests, 0 failures, N uncaught exceptions",
        "9 tests run, 8 passed, N timed out",
    ] {
        assert_eq!(read(&tally.replace('N', "2")).outcome, Outcome::Failed, "{tally}");
        assert_blameless(&tally.replace('N', "0"), Outcome::Passed);
    }
    for tally in ["9 tests passed, 2 expected failures", "9 tests passed without errors"] {
        assert_blameless(tally, Outcome::Passed);
    }
    assert_ne!(read("9 scenarios (1 undefined, 8 passed)").outcome, Outcome::Passed);
    assert_blameless("+ weigh\nFailed    0 of  44\n#Errors   0\n", Outcome::Unknown);
}

#[test]
fn one_suites_bare_ok_does_not_cover_another() {
    let failed = "Ran 1 test.\n\nFAILED (failures=1)\n";
    let both = format!("{failed}\nRan 2 tests.\n\nOK\n");
    assert_blames(&both, "FAILED");
    // A script may have tried the suite again.
    assert_blameless(&format!("+ ./suites\n{both}"), Outcome::Unknown);
}

#[test]
fn a_runner_that_broke_counts_its_passes_in_vain() {
    let jest = "Tests:       5 passed, 5 total";
    let dotnet = "Passed!  - Failed:     0, Passed:    30, Skipped:     0, Total:    30";
    for (fault, count) in [
        ("✘ Timed out while running tests", "1 test passed"),
        ("✘ test/press.js exited with a non-zero exit code: 1", "3 tests passed"),
        ("Jest: Coverage data for ./src/press/ was not found.", jest),
        ("PASS a.test.js\n  ●  Cannot log after tests are done. Did you forget to wait?", jest),
        (
            "ReferenceError: You are trying to `import` a file after the Jest environment has been torn down.",
            jest,
        ),
        (
            "Re-run pytest with --snapshot-update to delete unused snapshots.",
            "=== 4 passed in 0.12s ===",
        ),
        ("[xUnit.net 00:00:03.22] Catastrophic failure: System.IO.IOException : no scale", dotnet),
        ("CSC : error CS2001: Source file 'Press.cs' could not be found.", dotnet),
        ("The active test run was aborted. Reason: Test host process crashed", dotnet),
        ("Package Current Wanted Latest\npress 1.0.0 1.0.2 2.0.0 dependencies", "Done in 0.3s."),
        ("ERRO [linters_context] typechecking error: no main module", "0 issues."),
        ("2 vulnerabilities found - Packages audited: 830\nSeverity: 2 High", "Done in 1.22s."),
    ] {
        assert_ne!(read(&format!("{fault}\n{count}\n")).outcome, Outcome::Passed, "{fault}");
        assert_blameless(&format!("{count}\n"), Outcome::Passed);
    }
    for log in [
        "0 examples, 0 failures",
        "3 tests, 0 failures, 1 not run",
        "Failed!  - Failed:     0, Passed:     2, Skipped:     0, Total:     2",
        "OK (3 tests, 3 assertions)\nTotal coverage is 55 %, which is below the accepted 80 %",
    ] {
        assert_ne!(read(log).outcome, Outcome::Passed, "{log}");
    }
}

#[test]
fn a_job_that_a_failed_runner_lets_finish_passes_nothing() {
    let make = "make: *** [Makefile:3: docs] Error 1\nmake: *** Waiting for unfinished jobs....";
    let npm =
        "npm error Lifecycle script `build` failed with error:\nnpm error workspace docs@1.0.0";
    for failure in [make, npm] {
        let failed = format!("+ ./all\npress.c:3:1: error: no tare\n{failure}\n");
        assert_blames(&format!("{failed}{}", SUCCESSES[0]), "no tare");
        assert_blameless(&format!("{failed}+ gradle jar\n{}", SUCCESSES[0]), Outcome::Passed);
        // Gradle ran it, and let it fail.
        assert_blameless(&format!("> Task :docs\n{failure}\n{}", SUCCESSES[0]), Outcome::Passed);
    }
}

#[test]
fn a_denial_of_errors_or_a_word_of_caution_is_no_fault() {
    for denial in [
        "[OK] No errors",
        "No errors! Well done.",
        "weighed=9 errors=0",
        "No syntax errors detected in crate.php",
        "1 chart(s) linted, 0 chart(s) failed",
        "Passed checks: 12, Failed checks: 0, Skipped checks: 0",
        "Total accumulated errors = 0",
        "Fail: 0 ( 0%)",
        "Users may install it on an unsupported version",
    ] {
        assert_blameless(&format!("+ ./check\n{denial}\n"), Outcome::Unknown);
    }
    for fault in [
        "Expected no errors, got 3",
        "Deployment of v1.2.0 failed",
        "Rank 0 failed with signal 9",
        "ERROR rank=0 out of memory",
        "Request failed status=0",
        "warnings: 0 errors: 3",
        "Error: 0 tests were collected",
    ] {
        assert_blames(&format!("+ ./check\n{fault}\n"), fault);
    }
}
