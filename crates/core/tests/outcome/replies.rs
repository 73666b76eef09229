//! Which side of a reply has the log.

use super::*;

const HEADER: &str = "From: dev@example.org\nSubject: Re: press\n\n";
const FAULT: &str = "+ make\nweigh.c:9:5: error: no tare\n";

fn reply(quoted: &str, own: &str) -> String {
    let quoted: String = quoted.lines().map(|line| format!("> {line}\n")).collect();
    format!("{HEADER}On Monday the robot wrote:\n{quoted}\n{own}")
}

#[test]
fn a_log_is_found_under_a_notice_that_only_speaks_of_a_failure() {
    for notice in [
        "These builds have failed today.\n\n arch | package\n mips | press\n arm | crate",
        " * Package: press\n * Version: 1.4\n * State: Failed to build\n * Duration: 6 minutes",
    ] {
        assert_blames(&reply(notice, &format!("The log ends so:\n\n{FAULT}")), "no tare");
    }
}

#[test]
fn an_answer_that_speaks_of_the_failure_is_not_the_log() {
    let answer = "That error is mine, try:\n\n  git pull\n  make clean\n";
    let log = "+ make\n+ ./weigh\nSegmentation fault (core dumped)";
    assert_blames(&reply(log, answer), "Segmentation");
}

#[test]
fn a_fix_that_is_offered_is_not_the_log() {
    let patch = "diff --git a/x b/x\n--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@\n-\techo \"error: no lid\"\n\
        +\techo \"fatal error: no lid\"\n \texit 1\n";
    assert_blames(&reply(FAULT, &format!("Does this mend the error?\n\n{patch}")), "no tare");
}

#[test]
fn the_error_that_a_quoted_patch_mends_is_not_the_one_that_it_causes() {
    let patch = "It stops with:\n  lid.c:1:1: error: no lid\n\nSigned-off-by: a <a@example.org>";
    let log = reply(patch, "With it CI fails:\n\n$ ./weigh\ncrate 7 cannot be weighed\n");
    assert_blames(&log, "cannot be weighed");
}

#[test]
fn a_tools_last_words_are_not_taken_for_a_persons() {
    let last_words =
        "Coverage is below the minimum.\nThe check failed with exit code 2\n\nThanks\n";
    assert_eq!(read(&format!("{HEADER}{}\n{last_words}", SUCCESSES[1])).outcome, Outcome::Failed);
}

#[test]
fn a_good_run_that_is_shown_for_comparison_passes_nothing() {
    for (failure, cause) in [
        (
            "$ rake\nrake aborted!\nNo Rakefile found\nThe command \"rake\" exited with 1.",
            "Rakefile",
        ),
        ("Error: the scale has no tare", "no tare"),
        (FAULT, "no tare"),
    ] {
        for success in SUCCESSES {
            for good in [
                format!("This works:\n```\n{success}```\n"),
                format!("I can run it here with no trouble:\n```\n{success}```\n"),
                format!("But locally it works:\n\n{success}"),
                format!("Last week:\n```\n{success}Job succeeded\n```\n"),
            ] {
                let paste = format!("{failure}\n\n{good}");
                assert_blames(&paste, cause);
                assert_blames(&reply(&paste, ""), cause);
            }
        }
    }
}

#[test]
fn the_sentence_that_introduces_a_paste_is_not_its_cause() {
    let paste =
        "I cannot get it to build, with these errors:\n\n+ ./weigh\nthe crate is too heavy\n";
    assert_blames(&format!("{paste}Finished: FAILURE\n"), "too heavy");
}

#[test]
fn what_follows_an_introduction_at_once_is_the_log() {
    for greeting in ["", "Hi,\n\n"] {
        for fault in [
            "Segmentation fault (core dumped)",
            "Cannot connect to the Docker daemon at unix:///var/run/docker.sock. Is the docker daemon running?",
        ] {
            assert_blames(&format!("{greeting}When I run my build I get this:\n{fault}\n"), fault);
        }
    }
}

#[test]
fn a_program_that_says_i_or_prints_a_fence_is_no_person() {
    for line in [
        "I am on the page",
        "Not in the cache, building it locally:",
        "Rendered as:\n```yaml\nname: press\n```",
    ] {
        let log = format!("Error: the cache is cold\n{line}\n{}", SUCCESSES[2]);
        assert_blameless(&log, Outcome::Passed);
    }
}

#[test]
fn an_issues_script_or_list_of_packages_is_not_its_log() {
    for other in [
        "bash\n#!/bin/sh\n./weigh || { echo \"it failed\"; exit 1; }\nexit 0",
        "\nexceptiongroup 1.2.0\nfail-fast 2.0\npress 1.0\ncrate 0.3",
        "\nok | 12 passed | 0 failed\nchecked 3 files (0 errors)\ndone",
    ] {
        let issue =
            |log| format!("I run this:\n```{other}\n```\nThe output is:\n```\n{log}\n```\n");
        assert_blames(&issue("$ ./weigh\nsh: 1: weigh: not found"), "weigh: not found");
        assert_ne!(read(&issue(SUCCESSES[1])).outcome, Outcome::Failed, "{other}");
    }
}

#[test]
fn a_fence_that_starts_with_its_script_may_still_be_the_log() {
    let step = "#!/bin/bash -eo pipefail\n./weigh\n/bin/bash: weigh: command not found";
    let settings = "version: 2\njobs:\n  build:\n    steps:\n      - run: ./weigh";
    let issue = format!("My settings:\n```\n{settings}\n```\nI get:\n```\n{step}\n```\n");
    assert_blames(&issue, "command not found");
}
