//! How far a success or a pardon reaches: not into another run, lane, tool or step.

use whyfail_core::protocol::Outcome;

use super::{OPENINGS, SUCCESSES, assert_blameless, assert_blames, behind, read, work};

const FAILED_BUILD: &str = "> Task :compileJava FAILED\nPress.java:5: error: no tare\n1 error\n\n\
                            FAILURE: Build failed with an exception.\n\nBUILD FAILED in 2s\n";

#[test]
fn a_mail_about_a_failure_may_show_a_run_that_passed_too() {
    let header = "From: dev@example.org\nSubject: the press fails\n\nStill broken:\n\n";
    for success in SUCCESSES {
        let quoted: String = success.repeat(3).lines().map(|line| format!("> {line}\n")).collect();
        for rest in
            [format!("Before, it ended:\n\n{success}"), format!("The rota wrote:\n{quoted}")]
        {
            assert_blames(&format!("{header}{FAILED_BUILD}\n{rest}"), "no tare");
        }
    }
}

#[test]
fn a_second_run_of_a_tool_passes_the_first_only_in_a_script_that_went_on() {
    assert_blames(&format!("{FAILED_BUILD}{}", SUCCESSES[0]), "no tare");
    let script = format!("+ gradle jar\n{FAILED_BUILD}+ gradle jar\n{}", SUCCESSES[0]);
    assert_blameless(&script, Outcome::Passed);
    let retried = format!("{FAILED_BUILD}Attempt 1 failed. Retrying\n{}", SUCCESSES[0]);
    assert_blameless(&retried, Outcome::Passed);
}

#[test]
fn a_run_that_passed_passes_in_a_mail_too() {
    let header = "From: cron@example.org\nSubject: nightly: OK\n\n";
    let run = "[INFO] Scanning for projects...\nmake: *** [Makefile:3: probe] Error 1\n";
    assert_blameless(&format!("{header}{run}{}", SUCCESSES[2]), Outcome::Passed);
}

#[test]
fn a_task_of_bamboo_that_gets_no_result_has_failed() {
    let log = "Starting task 'Fetch' of type 'org.example.tasks:vcs'\n\
               java.io.IOException: no such branch\nFinalising the build...\n";
    assert_blames(&behind("simple\t04-Mar-2025 09:00:01\t", log), "no such branch");
}

#[test]
fn one_lane_s_success_says_nothing_of_another() {
    for [one, other] in [["api-1  | ", "web-1  | "], ["[pod/api/main] ", "[pod/web/main] "]] {
        let passed = behind(other, SUCCESSES[0]);
        assert_blameless(&passed, Outcome::Passed);
        assert_blames(&(behind(one, FAILED_BUILD) + &passed), "no tare");
        assert_blames(&(behind(one, FAILED_BUILD) + &behind(other, &work().repeat(9))), "no tare");
        assert_blameless(&(behind(one, &work()) + &passed), Outcome::Unknown);
    }
}

#[test]
fn jobs_whose_prefix_runs_into_the_text_are_kept_apart() {
    let start = "+ make all\ncc -c a.c\n\n  compiling b\n[1/2] x\nNote: hi\n".repeat(3);
    let log = behind("job1;", &format!("{start}{FAILED_BUILD}"))
        + &behind("job2;", &format!("{start}{}", SUCCESSES[2]));
    assert_blames(&log, "no tare");
}

#[test]
fn the_containers_that_compose_stops_are_not_blamed() {
    let run = |output, code| {
        format!(
            "db-1    | LOG:  ready\ndb-1    | ERROR:  duplicate key value\n{}test-1 exited with code {code}\n\
             Aborting on container exit...\n Container shop-db-1  Stopping\n\
             db-1    | FATAL:  terminating connection\n Container shop-db-1  Stopped\n\
             db-1 exited with code 137\n",
            behind("test-1  | ", output)
        )
    };
    assert_blameless(&run(SUCCESSES[1], 0), Outcome::Passed);
    assert_blames(&run(FAILED_BUILD, 1), "no tare");
    let beside = behind("e2e-1   | ", FAILED_BUILD);
    assert_blames(&(beside + &run(SUCCESSES[1], 0)), "no tare");
    let taken_down =
        run(SUCCESSES[1], 0).replace("Aborting on container exit...", "+ compose down");
    assert_ne!(read(&taken_down).outcome, Outcome::Failed);
    // It may have been a helper, whose exit stopped the tests.
    assert_ne!(read(&run("Loading the tables\n  3 loaded\n+ sync\n", 0)).outcome, Outcome::Passed);
}

#[test]
fn a_commit_s_subject_is_not_blamed() {
    let log = "+ git checkout next\nHEAD is now at 4417abc remove the invalid assertion\n\
               + git rebase main\nCannot rebase: the tree has changes.\nFinished: FAILURE\n";
    assert_blames(&format!("{}{log}", OPENINGS[2]), "Cannot rebase");
}

#[test]
fn a_share_is_no_prompt() {
    assert_blameless(&format!("{}71% of the lines ran, of 80%\n", SUCCESSES[1]), Outcome::Unknown);
}

#[test]
fn one_workspace_s_tests_do_not_pass_another_s() {
    let failed = "FAIL ./a.test.js\n  ● weighs\n\n    Error: too light\n\nTests:       1 failed, 1 total\n\
                  npm error Lifecycle script `test` failed with error:\nnpm error code 1\n";
    assert_blames(
        &format!("{failed}\n> b@1.0.0 test\n\nTests:       1 passed, 1 total\n"),
        "too light",
    );
}

#[test]
fn a_later_tool_s_success_does_not_make_good_a_failed_one() {
    for success in [
        "Running Sphinx v8.1.3\nbuild succeeded.\n",
        "ℹ fail 0\nℹ cancelled 0\nℹ duration_ms 50.1\n",
        "Ok:                 1\nFail:               0\n",
    ] {
        assert_blames(&format!("{FAILED_BUILD}{success}"), "no tare");
    }
    assert_blames("ℹ fail 0\nℹ cancelled 0\nℹ Error: 50% line coverage is too low\n", "coverage");
}

#[test]
fn a_pardon_reaches_no_other_step_remote_or_command() {
    let step = |output: &str| format!("##[group]Run ./check\n./check\n##[endgroup]\n{output}");
    let failed = |output: &str| step(output) + "##[error]Process completed with exit code 1.\n";
    let tox = "py: commands[0]> ./weigh\n";
    let later = step(&format!("{tox}  py: OK (0.4 seconds)\n"));
    assert_blames(&(failed(&format!("{tox}error: no tare\n")) + &later), "no tare");
    let mirrored = "To a.example\n ! [rejected] main -> main (fetch first)\n\
                    To b.example\n   1a2b3c4..5d6e7f8  main -> main\n";
    assert_blames(&failed(mirrored), "rejected");
    assert_blames(&failed("+ ./weigh\nerror: no tare\n+ true\n"), "no tare");
    assert_blames(&failed("Stopping press ... ERROR: no tare\n"), "no tare");
}

#[test]
fn another_services_result_inside_a_job_does_not_pass_it() {
    let failed = "press.c:3:1: error: no tare\n##[error]Process completed with exit code 1.\n";
    let later = "##[group]Run ./tell\n./tell\nshell: bash\n##[endgroup]\n";
    let end = "Cleaning up orphan processes\n";
    for success in ["Job succeeded", "Finished: SUCCESS", "Done. Your build exited with 0."] {
        assert_blames(&format!("{}{failed}{later}{success}\n{end}", OPENINGS[0]), "no tare");
        assert_blameless(&format!("{}{success}\n", OPENINGS[0]), Outcome::Unknown);
        assert_blames(&format!("{later}{failed}{later}{success}\n{end}"), "no tare");
    }
    for failure in ["ERROR: Job failed: exit code 1", "Finished: FAILURE"] {
        assert_blameless(&format!("{}{failure}\n{end}", OPENINGS[0]), Outcome::Passed);
        assert_blames(&format!("{}{failed}{later}{failure}\n{end}", OPENINGS[0]), "no tare");
    }
}

#[test]
fn a_mail_that_reports_a_failed_job_is_not_passed_by_a_job_that_it_started() {
    let header = "From: ci@example.org\nSubject: Build failed in Jenkins: press #12\n\n\
                  See <https://ci.example.org/job/press/12/display/redirect>\n\n";
    let output = "Finished: SUCCESS\npress.c:3:1: error: no tare\n";
    assert_blames(&format!("{header}{}{output}", OPENINGS[2]), "no tare");
}

#[test]
fn a_whole_job_that_a_timed_step_prints_is_a_part_of_that_step() {
    let inner = format!("{}Finished: SUCCESS\n", OPENINGS[2]);
    let task = "Starting task 'Ship' of type 'org.example.tasks:script'\n";
    let end = "error: no tare\nFinished task 'Ship' with result: Failed\nFinalising the build...\n";
    let bamboo = behind("simple\t04-Mar-2025 09:00:01\t", &format!("{task}{inner}{end}"));
    assert_blames(&bamboo, "no tare");

    let on = |day: u8, text: &str| behind(&format!("2025-03-0{day}T09:00:00.1200000Z "), text);
    let cut = on(4, OPENINGS[0]) + &on(4, &inner);
    assert_blameless(&cut, Outcome::Unknown);
    assert_blameless(&(cut + &on(4, "Cleaning up orphan processes\n")), Outcome::Passed);
    // On another clock it is another log.
    assert_blameless(&(on(4, OPENINGS[0]) + &on(3, &inner)), Outcome::Passed);
}

#[test]
fn a_failed_job_that_prints_the_end_of_another_has_still_failed() {
    let failed = "press.c:3:1: error: no tare\n##[error]Process completed with exit code 1.\n";
    let later = "##[group]Run ./tell\n./tell\nshell: bash\n##[endgroup]\n";
    let end = "Post job cleanup.\nCleaning up orphan processes\n";
    assert_blames(&format!("{}{failed}{later}{end}{end}", OPENINGS[0]), "no tare");
}
