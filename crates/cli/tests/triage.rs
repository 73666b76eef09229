//! `whyfail triage`, through the binary.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

const PASS: &str = "+ make\nall built\nFinished: SUCCESS\n";

/// A failed run's log. What is incidental differs with `n`.
fn failure(cause: usize, n: usize) -> String {
    let fault = match cause {
        0 => format!("/w/{n}/cart.c:{n}:1: error: unknown type name 'money'"),
        1 => format!("cp: error writing '/tmp/out-{n}.o': No space left on device"),
        2 => {
            format!("--- FAIL: TestCart (0.{n}s)\n    shop_test.go:{n}: timed out after {n}s\nFAIL")
        }
        3 => {
            format!("--- FAIL: TestTill (0.{n}s)\n    shop_test.go:{n}: timed out after {n}s\nFAIL")
        }
        _ => format!("curl: (7) Failed to connect to cache.example port 443 after {n} ms"),
    };
    format!("+ make\n{fault}\nFinished: FAILURE\n")
}

/// The `n`th mail of a list that gets ten a day, from 1 March.
fn mail(n: usize, log: &str) -> String {
    let (day, hour) = (n / 10 + 1, n % 10 + 2);
    format!(
        "From ci@shop.example Sat Mar  1 00:00:00 2031\nFrom: ci@shop.example\n\
         Subject: nightly {n}\nDate: {day} Mar 2031 {hour:02}:30:00 +0200\n\n{log}\n"
    )
}

fn date(n: usize) -> String {
    format!("2031-03-{:02}T{:02}:30:00Z", n / 10 + 1, n % 10)
}

/// A fresh folder with these files.
fn folder(name: &str, files: &[(&str, &[u8])]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("triage").join(name);
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for (name, bytes) in files {
        fs::create_dir_all(folder.join(name).parent().unwrap()).unwrap();
        fs::write(folder.join(name), bytes).unwrap();
    }
    folder
}

/// Standard output for status 0, and standard error for status 2.
fn triage(folder: &Path, arguments: &[&str]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyfail"));
    let output = command.current_dir(folder).arg("triage").args(arguments).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(2) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

fn json(folder: &Path, path: &str) -> Value {
    serde_json::from_str(&triage(folder, &[path, "--format", "json"]).unwrap()).unwrap()
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[key].clone()).collect()
}

#[test]
fn a_mailbox_of_200_gives_its_five_causes() {
    let cause = |n: usize| match n {
        0..60 => Some(0),
        60..150 if n.is_multiple_of(2) => Some(1),
        60..150 if n.is_multiple_of(3) => Some(2),
        150..170 => Some(3),
        190.. => Some(4),
        _ => None,
    };
    let log = |n| cause(n).map_or(PASS.to_owned(), |cause| failure(cause, n + 1));
    let mailbox: String = (0..200).rev().map(|n| mail(n, &log(n))).collect();
    let triage = json(&folder("mailbox", &[("list.mbox", mailbox.as_bytes())]), "list.mbox");

    let groups = &triage["groups"];
    assert_eq!(each(groups, "count"), json!([60, 45, 20, 15, 10]));
    assert_eq!(each(groups, "first_seen"), json!([0, 60, 150, 63, 190].map(date)));
    assert_eq!(each(groups, "last_seen"), json!([59, 148, 169, 147, 199].map(date)));
    assert_eq!(each(groups, "trend"), json!(["gone", "gone", "gone", "gone", "new"]));
    assert_eq!(groups[0]["runs"][0], "list.mbox#200");
    let runs = triage["runs"].as_array().unwrap();
    assert_eq!(
        (runs.len(), runs.iter().filter(|run| run["outcome"] == "passed").count()),
        (200, 50)
    );
}

#[test]
fn the_jobs_of_one_build_do_not_show_each_others_causes_gone() {
    let mailbox: String = (0..5).map(|cause| mail(0, &failure(cause, 1))).collect();
    let triage = json(&folder("side-by-side", &[("list", mailbox.as_bytes())]), "list");
    assert_eq!(each(&triage["groups"], "trend"), json!(vec!["still-failing"; 5]));
}

#[test]
fn a_trend_follows_the_runs_of_its_job() {
    // `x` fails for the cause, `o` for another, and `.` passes.
    for (course, trend) in [
        (".xxxxxxx", "still-failing"),
        ("xxoxxxxo", "still-failing"),
        ("......xx", "new"),
        ("xxxxxxx.", "gone"),
        ("xxxxxooo", "gone"),
        ("x..x.x..", "coming-and-going"),
        ("x.x.....", "gone"),
    ] {
        let log = |n, run| match run {
            '.' => PASS.to_owned(),
            _ => failure(usize::from(run == 'o'), n + 1),
        };
        let mailbox: String =
            course.chars().enumerate().map(|(n, run)| mail(n, &log(n, run))).collect();
        let triage = json(&folder("trend", &[("list", mailbox.as_bytes())]), "list");
        assert_eq!(triage["groups"][0]["trend"], trend, "{course}");
    }
}

#[test]
fn a_pass_beside_a_failure_does_not_end_it() {
    let mailbox = [failure(0, 1), PASS.to_owned(), failure(0, 2), PASS.to_owned()];
    let mailbox = mailbox.map(|log| mail(0, &log)).concat();
    let triage = json(&folder("beside", &[("list", mailbox.as_bytes())]), "list");
    assert_eq!(triage["groups"][0]["trend"], "still-failing");
}

#[test]
fn what_cannot_be_read_is_named_and_the_rest_is_counted() {
    let red = failure(0, 1);
    let files: [(_, &[u8]); 6] = [
        ("logs/1.txt", red.as_bytes()),
        ("logs/old/2.txt", PASS.as_bytes()),
        ("logs/notes.txt", b"Ask about the cart.\n"),
        ("logs/empty.txt", b""),
        ("logs/shot.png", b"\x89PNG\r\n"),
        ("logs/.git/HEAD", b"ref: main\n"),
    ];
    let folder = folder("mixed", &files);
    let text = triage(&folder, &["logs", "logs/1.txt", "missing.txt"]).unwrap();
    assert!(text.starts_with("3 runs: 1 failed for 1 cause, 1 passed, 1 with no cause"), "{text}");
    for part in ["notes.txt", "empty.txt: ", "shot.png: ", "PNG", "missing.txt: "] {
        assert!(text.contains(part), "no {part} in {text}");
    }
    assert!(triage(&folder, &["logs/shot.png"]).unwrap_err().contains("No log was read"));
}

#[test]
fn a_maildir_gives_its_mails_and_nothing_else() {
    let mail = mail(0, &failure(0, 1));
    let mail = mail.split_once('\n').unwrap().1.as_bytes();
    let names = ["cur/1", "new/2", "tmp/3", "uidlist", ".Old/cur/4", ".Old/new/5"];
    let triage = json(&folder("maildir", &names.map(|name| (name, mail))), ".");
    assert_eq!(each(&triage["runs"], "date"), json!([0; 4].map(date)));
}

#[test]
fn folders_called_cur_and_new_are_not_yet_a_maildir() {
    let log = failure(0, 1);
    let files = ["cur/a.log", "new/b.log", "old/c.log"].map(|name| (name, log.as_bytes()));
    assert_eq!(json(&folder("compared", &files), ".")["runs"].as_array().unwrap().len(), 3);
}

#[test]
fn a_line_that_starts_with_from_does_not_split_a_mail() {
    let log = format!("From https://git.example/shop\n * branch main\n\n{}", failure(0, 1));
    let mailbox = mail(0, &log) + &mail(1, &log);
    let triage = json(&folder("from", &[("list", mailbox.as_bytes())]), "list");
    assert_eq!(each(&triage["runs"], "name"), json!(["list#1", "list#2"]));
}

#[cfg(unix)]
#[test]
fn an_archive_of_a_workflow_counts_each_job_once() {
    let red = failure(0, 1);
    let names = ["0_build.txt", "build/1_Make.txt", "1_lint.txt"];
    let folder = folder("archive", &names.map(|name| (name, red.as_bytes())));
    let mut tar = Command::new("tar");
    assert!(
        tar.current_dir(&folder).args(["-czf", "run.tgz"]).args(names).status().unwrap().success()
    );
    let runs = &json(&folder, "run.tgz")["groups"][0]["runs"];
    assert_eq!(runs, &json!(["run.tgz/0_build.txt", "run.tgz/1_lint.txt"]));
}

#[test]
fn a_rule_is_tried_across_the_batch() {
    let rule = "[[rule]]\nid = 'no-money'\ntitle = 'No money'\npattern = \"type name 'money'\"\n";
    let (one, other) = (failure(0, 1), failure(1, 1));
    let files = [("logs/1", &*one), ("logs/2", &other), ("logs/3", PASS), ("rule.toml", rule)];
    let folder = folder("trial", &files.map(|(name, text)| (name, text.as_bytes())));
    let text = triage(&folder, &["logs", "--try", "rule.toml"]).unwrap();
    assert!(text.starts_with("Matches 1 of 3 runs, and changes 1 verdict.\n"), "{text}");
    assert!(text.contains("1: matches 1 line; no-money explains it"), "{text}");

    let signatures = |arguments: &[&str]| {
        let text = triage(&folder, &[&["logs", "--format", "json"], arguments].concat()).unwrap();
        each(&serde_json::from_str::<Value>(&text).unwrap()["runs"], "signature")
    };
    assert_eq!(signatures(&[]), signatures(&["--rules", "rule.toml"]));
}

#[test]
fn a_group_gives_the_commits_around_its_start() {
    let log = |day: usize, ending: &str| {
        let text =
            format!("Checking out Revision {} (origin/main)\n{ending}", day.to_string().repeat(40));
        let stamped = text.lines().map(|line| format!("[2031-03-0{day}T10:00:00Z] {line}\n"));
        stamped.collect::<String>().into_bytes()
    };
    let (a, b, c) = (log(3, &failure(0, 1)), log(1, PASS), log(2, &failure(0, 2)));
    let triage = json(&folder("commits", &[("a", &a), ("b", &b), ("c", &c)]), ".");
    let group = &triage["groups"][0];
    assert_eq!(group["first_seen"], "2031-03-02T10:00:00Z");
    assert_eq!(
        [&group["commit_before"], &group["first_commit"]],
        [&"1".repeat(40), &"2".repeat(40)]
    );
}

#[test]
fn exports_are_masked_and_escaped() {
    let secret = ["Summer", "2031", "x"].join("-");
    let log = format!(
        "+ make\n=cart.c:3:1: error: <script>@all ``` password={secret}\nFinished: FAILURE\n"
    );
    let folder = folder("exports", &[("=1+1", log.as_bytes())]);
    let export = |format| triage(&folder, &["=1+1", "--verbose", "--format", format]).unwrap();
    for format in ["text", "markdown", "html", "csv"] {
        let text = export(format);
        assert!(text.contains("[masked]") && !text.contains("Summer"), "{text}");
    }
    assert!(export("json").contains(&secret));
    for format in ["markdown", "json"] {
        let text = triage(&folder, &["=1+1", "--mask", "CART", "--format", format]).unwrap();
        assert!(text.contains("[masked].c") && !text.contains("cart"), "{text}");
    }
    assert!(export("html").contains("&lt;script&gt;") && !export("html").contains("<script"));
    assert!(export("markdown").contains("````text\n=cart.c"));
    let csv = export("csv");
    assert!(csv.contains("\n'=1+1,failed,") && csv.contains(",'=cart.c"), "{csv}");
}

#[test]
fn an_undated_group_among_dated_ones_has_no_empty_timeline() {
    let dated = mail(0, &failure(0, 0)) + &mail(30, &failure(0, 30));
    let files = [("list.mbox", dated.as_bytes()), ("other.log", &failure(1, 0).into_bytes())];
    let html = triage(&folder("undated", &files), &[".", "--format", "html"]).unwrap();
    assert_eq!((html.matches("<svg").count(), html.matches("No dates").count()), (1, 1), "{html}");
}
