//! Inputs that hold several logs.

use whyfail_core::protocol::Outcome::{self, Failed, Passed, Unknown};
use whyfail_core::{Catalogue, Logs, Reader};

use crate::wrappers::*;
use crate::{COMPILER, PASSED};

fn open(input: &[u8]) -> Logs {
    let mut reader = Reader::new(&Catalogue::built_in());
    reader.read("input", input).unwrap();
    reader.finish().unwrap()
}

fn listed(logs: &Logs) -> Vec<(&str, Outcome)> {
    logs.all().iter().map(|log| (log.name(), log.verdict().outcome)).collect()
}

#[test]
fn an_actions_archive_opens_the_whole_log_of_the_job_that_failed() {
    let cancelled = stamp("##[group]Run make\n##[error]The operation was canceled.\n");
    let failed = stamp(COMPILER.log);
    let logs = open(&zip(&[
        ("0_lint.txt", PASSED.as_bytes()),
        ("1_arm.txt", cancelled.as_bytes()),
        ("unit/3_Run make.txt", failed.as_bytes()),
        ("2_unit.txt", failed.as_bytes()),
    ]));
    assert_eq!(listed(&logs)[0], ("0_lint.txt", Passed));
    assert_eq!(listed(&logs)[logs.best()], ("2_unit.txt", Failed));
}

#[test]
fn a_member_that_is_no_log_is_skipped_with_a_notice() {
    let inner = zip(&[("build.log", COMPILER.log.as_bytes())]);
    let logs = open(&tar(&[
        ("shot.png", b"\x89PNG\r\n"),
        ("._shot.png", b"\0\x05\x16\x07"),
        ("empty.log", b""),
        ("logs.zip", &inner),
    ]));
    assert_eq!(listed(&logs), [("logs.zip/build.log", Failed)]);
    assert_eq!(
        logs.all()[0].verdict().notices,
        ["Skipped shot.png, which is a binary file (a PNG image)."]
    );
}

#[test]
fn a_mail_opens_its_attached_log_and_lists_its_text() {
    let logs = open(&attached("text/plain", "8bit", COMPILER.log));
    assert_eq!(listed(&logs), [("nightly » red", Unknown), ("build.log", Failed)]);
    assert_eq!(logs.best(), 1);
}

#[test]
fn of_a_mails_two_versions_only_one_is_listed() {
    let alternative = |plain: &str| {
        let log = COMPILER.log;
        let parts =
            format!("--b\n\n{plain}\n--b\nContent-Type: text/html\n\n<pre>{log}</pre>\n--b--\n");
        open(&mail("multipart/alternative; boundary=b", "8bit", &parts))
    };
    assert_eq!(listed(&alternative(COMPILER.log)), [("nightly » red", Failed)]);
    assert_eq!(listed(&alternative("This mail needs HTML.")), [("nightly » red", Failed)]);
}

#[test]
fn a_refused_file_leaves_the_others_readable() {
    let mut reader = Reader::new(&Catalogue::built_in()).with_size_limit(1000);
    reader.read("first", PASSED.as_bytes()).unwrap();
    assert!(reader.read("large", COMPILER.log.repeat(9).as_bytes()).is_err());
    reader.read("second", COMPILER.log.as_bytes()).unwrap();
    let logs = reader.finish().unwrap();
    assert_eq!((listed(&logs), logs.best()), (vec![("first", Passed), ("second", Failed)], 1));
}

#[test]
fn each_job_of_a_run_is_a_log_and_a_cancelled_one_is_not_opened() {
    let job = |name: &str, log: &str| -> String {
        stamp(log).lines().map(|line| format!("{name}\tBuild\t{line}\n")).collect()
    };
    let cancelled = "KeyError: 'worker'\n##[error]The operation was canceled.\n";
    let failed = format!("{}##[error]Process completed with exit code 2.\n", COMPILER.log);
    let run = [job("arm", cancelled), job("x86 (debug)", &failed), job("docs", cancelled)];
    let logs = open(run.concat().as_bytes());
    let names: Vec<_> = logs.all().iter().map(|log| log.name()).collect();
    assert_eq!((names, logs.best()), (vec!["arm", "x86 (debug)", "docs"], 1));
    let cause = &logs.all()[1].verdict().findings[0];
    assert_eq!((cause.line, &*cause.text), (7, COMPILER.cause));
    assert_eq!(whyfail_core::view::download(&logs.all()[1]).collect::<String>(), run[1]);
}

#[test]
fn a_log_is_compared_with_the_same_job_of_another_run() {
    let archive = |names: &[&str]| {
        open(&zip(&names.iter().map(|&name| (name, PASSED.as_bytes())).collect::<Vec<_>>()))
    };
    let green = archive(&["g/0_lint.txt", "g/1_unit.txt", "g/unit/run.log", "g/lint/run.log"]);
    for (name, other) in [
        ("r/0_unit.txt", "g/1_unit.txt"),
        ("r/unit/run.log", "g/unit/run.log"),
        ("red.log", "g/0_lint.txt"),
    ] {
        assert_eq!(green.counterpart(&archive(&[name]).all()[0]).name(), other);
    }
    let mixed =
        open(&zip(&[("old.log", b"a.c:1:1: error: no tare\n"), ("new.log", PASSED.as_bytes())]));
    assert_eq!(mixed.counterpart(&green.all()[0]).name(), "new.log");
}
