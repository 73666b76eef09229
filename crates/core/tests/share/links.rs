use std::collections::BTreeSet;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use proptest::prelude::*;
use whyfail_core::Reader;
use whyfail_core::protocol::rows::Point;
use whyfail_core::protocol::{LineId, LineSpan, Outcome, RuleOrigin};
use whyfail_core::share::LinkError;
use whyfail_core::view::{View, download, number_of};

use super::*;

fn within(budget: u32) -> ShareOptions {
    options(|options| options.max_chars = Some(budget))
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn any_bytes_come_back(bytes in prop::collection::vec(any::<u8>(), 1..2000)) {
        let url = original_link(&analysed("text"), &bytes).url;
        prop_assert!(url.ends_with(char::is_alphanumeric));
        prop_assert_eq!(share::unlink(&url).unwrap(), bytes);
    }

    #[test]
    fn the_preview_is_what_is_shared(
        log in "start\n((\x1b\\[3[0-7]m|token=|é|\r|[ -~]{0,30}){0,8}\n){1,30}",
        budget in 400..900_u32,
    ) {
        let link = link_to(&analysed(log), &within(budget));
        prop_assert!(link.url.len() <= budget as usize);
        prop_assert_eq!(unlinked(&link.url), link.preview);
    }
}

#[test]
fn a_whole_log_opens_with_the_same_verdict() {
    let log = "2026-03-01T10:00:00.000Z ##[group]Run make\n2026-03-01T10:00:01.000Z ##[endgroup]\n\
        2026-03-01T10:00:09.500Z cart.c:3:1: \x1b[1;31merror:\x1b[0m unknown type name 'money'\n\
        2026-03-01T10:00:12.000Z ##[error]Process completed with exit code 2.\n";
    let analysis = analysed(log);
    let link = link_to(&analysis, &ShareOptions::default());
    assert!(!link.is_excerpt && link.warnings.is_empty());
    assert!(analysis.verdict().steps[0].seconds.is_some());
    assert_eq!(opened(&link.url).analysis.verdict(), analysis.verdict());
}

#[test]
fn hidden_step_markers_travel_and_overwritten_frames_do_not() {
    let log = "section_start:100:build\r\x1b[0KBuilding\nfirst frame\rlast frame\n\
        section_end:130:build\r\x1b[0K\nERROR: Job failed: exit code 1\n";
    let analysis = analysed(log);
    let Link { url, preview, .. } = link_to(&analysis, &ShareOptions::default());
    assert_eq!(analysed(unlinked(&url)).verdict().steps, analysis.verdict().steps);
    assert_eq!(opened(&url).analysis.verdict().steps, analysis.verdict().steps);
    assert!(!format::unpacked(&url).contains("first frame"));
    assert!(preview.starts_with("Building\nlast frame\n"));
}

#[test]
fn an_excerpt_fits_and_keeps_the_verdict() {
    let analysis = analysed(long_log());
    let issue = analysis.verdict().findings[0].known_issue.clone();
    assert!(issue.is_some());
    for budget in [998, 2000, 4000] {
        let link = link_to(&analysis, &within(budget));
        assert!(link.is_excerpt);
        assert!((budget * 3 / 4..=budget).contains(&(link.url.len() as u32)), "{}", link.url.len());
        let opened = opened(&link.url);
        assert!(opened.sent.is_excerpt);
        assert_eq!(opened.analysis.verdict().findings[0].line, 305);
        for reread in [opened.analysis, analysed(unlinked(&link.url))] {
            let verdict = reread.verdict();
            assert_eq!(verdict.outcome, Outcome::Failed);
            assert_eq!(
                (&*verdict.findings[0].text, &verdict.findings[0].known_issue),
                (CAUSE, &issue)
            );
        }
    }
}

#[test]
fn an_excerpt_that_names_any_test_names_the_causes() {
    let report = |heading, fault| {
        let [over, under] = ["=", "-"].map(|mark| mark.repeat(70));
        format!(
            "{over}\n{heading} (press.Tests)\n{under}\nTraceback (most recent call last):\n  \
             File \"press.py\", line 4, in weigh\n    crates[name].weigh()\n    ~~~~~~^^^^^^\n{fault}\n\n"
        )
    };
    let chatter: String = (0..200).map(|seed| noise(seed, 12) + "\n").collect();
    let analysis = analysed(format!(
        "{chatter}{}{}Ran 3 tests in 0.001s\n\nFAILED (failures=1, errors=1)\n",
        report("ERROR: test_tare", "KeyError: 'tare'"),
        report("FAIL: test_sum", "AssertionError: 3 != 4"),
    ));
    for budget in (400..=700).step_by(50) {
        let text = unlinked(&link_to(&analysis, &within(budget)).url);
        assert!(text.contains("ERROR: test_tare"), "{text}");
    }
}

#[test]
fn a_cause_is_as_sure_for_the_reader_as_for_the_sender() {
    let logs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/logs/services");
    let logs = fs::read_dir(logs).unwrap().map(|entry| entry.unwrap().path());
    let mut seen = BTreeSet::new();
    for path in logs.filter(|path| path.extension().is_some_and(|it| it == "log")) {
        let analysis = analysed(fs::read(&path).unwrap());
        let is_guess = |it: &Analysis| it.verdict().findings.first().map(|it| it.best_guess);
        let reader = opened(&link_to(&analysis, &within(600)).url).analysis;
        assert_eq!(is_guess(&reader), is_guess(&analysis), "{path:?}");
        seen.insert(is_guess(&analysis));
    }
    assert!(seen.contains(&Some(true)) && seen.contains(&Some(false)));
}

#[test]
fn the_sender_is_told_of_a_chosen_line_that_cannot_travel() {
    let mail = "From: ci@example.org\nSubject: red\n\n+ make\ncart.c:3:1: error: no money\n";
    let (mut analysis, subject) = (analysed(mail), LineId(1));
    let is_told = |link: Link| link.warnings.iter().any(|it| it.contains("a link leaves out"));
    assert!(!is_told(link_to(&analysis, &ShareOptions::default())));
    assert!(is_told(link_to(&analysis, &options(|it| it.place = Some(LineSpan::single(subject))))));
    analysis.set_cause(Some(subject));
    assert!(is_told(link_to(&analysis, &ShareOptions::default())));
}

#[test]
fn a_copy_and_a_download_of_an_excerpt_mark_its_gaps() {
    let link = link_to(&analysed(long_log()), &within(998));
    let reader = opened(&link.url).analysis;
    assert_eq!(download(&reader).collect::<String>(), link.preview);
    let ends = [0, u32::MAX].map(|end| Point { line: LineId(end), offset: end });
    assert_eq!(View::new(&reader).copy(&reader, ends[0], ends[1]), link.preview);
}

#[test]
fn gaps_account_for_every_line_even_when_an_excerpt_is_shared_again() {
    let first = link_to(&analysed(long_log()), &within(2000));
    let second = link_to(&opened(&first.url).analysis, &within(600));
    for link in [first, second] {
        let text = unlinked(&link.url);
        let gap = |line: &str| line.strip_prefix("[… ")?.split(' ').next()?.parse().ok();
        assert_eq!(text.lines().map(|line| gap(line).unwrap_or(1)).sum::<usize>(), 327);
    }
}

#[test]
fn a_giant_command_is_shortened_visibly() {
    let text = unlinked(&link_to(&analysed(long_log()), &within(2000)).url);
    let command = text.lines().find(|line| line.starts_with("+ python3")).unwrap();
    assert!(command.len() < 400 && command.contains(" characters left out …] "), "{command}");
}

#[test]
fn a_small_budget_is_refused_with_the_least_that_would_do() {
    let analysis = analysed(long_log());
    let fit = |budget| share::link(&share::draft(&analysis, &within(budget), None)?, VIEWER);
    let Err(LinkError::BudgetTooSmall { least, .. }) = fit(0) else { panic!("not refused") };
    assert!(unlinked(&fit(least as u32).unwrap().url).contains(CAUSE));
    assert!(fit(least as u32 - 1).unwrap_err().to_string().contains(&format!("at least {least} ")));
}

#[test]
fn the_place_the_note_and_a_chosen_cause_travel() {
    let log = long_log();
    let mut analysis = analysed(&log);
    analysis.set_cause(Some(LineId(19)));
    for (max_chars, mask) in [(None, true), (None, false), (Some(998), true)] {
        let options = options(|options| {
            (options.max_chars, options.mask) = (max_chars, mask);
            options.place = Some(LineSpan::inclusive(LineId(99), LineId(101)));
            options.note = "The mirror\nis stale.".to_owned();
        });
        let original = Some(Original { name: "log", bytes: log.as_bytes() });
        let draft = share::draft(&analysis, &options, original).unwrap();
        let share::Opened { analysis, sent, .. } =
            opened(&share::link(&draft, VIEWER).unwrap().url);
        let place: Vec<_> = sent.place.unwrap().iter().map(|id| number_of(&analysis, id)).collect();
        assert_eq!(place, [100, 101, 102]);
        assert_eq!(analysis.verdict().findings[0].line, 20);
        assert_eq!(sent.note, "The mirror is stale.");
    }
}

#[test]
fn only_the_senders_rules_that_matched_travel() {
    let rules = "[[rule]]\nid = 'old'\ntitle = 'The old image'\npattern = 'not subscriptable'\n\
        hits = ['private: not subscriptable']\n[[rule]]\nid = 'unused'\ntitle = 'Unused'\npattern = 'absent'";
    let mut catalogue = Catalogue::built_in();
    catalogue.add("team.toml", rules, RuleOrigin::User).unwrap();
    let analysis = whyfail_core::analyse(long_log().as_bytes(), &catalogue).unwrap();
    for options in [ShareOptions::default(), within(998)] {
        let opened = opened(&link_to(&analysis, &options).url);
        let issue = opened.analysis.verdict().findings[0].known_issue.clone().unwrap();
        assert_eq!((&*issue.title, issue.origin), ("The old image", RuleOrigin::Sender));
        assert!(!opened.sent.rules.contains("unused") && !opened.sent.rules.contains("private"));
    }
}

#[test]
fn an_excerpt_of_a_run_that_passed_blames_nothing() {
    let analysis = analysed(long_log().replace("FAILURE", "SUCCESS"));
    let mut options = within(600);
    options.place = Some(LineSpan::inclusive(LineId(301), LineId(305)));
    let opened = opened(&link_to(&analysis, &options).url);
    assert_eq!(opened.analysis.verdict().outcome, Outcome::Passed);
    assert!(opened.analysis.verdict().findings.is_empty());
}

#[test]
fn an_archive_opens_at_the_member_that_was_open() {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, log) in [("red.txt", "Finished: FAILURE\n"), ("green.txt", "Finished: SUCCESS\n")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(log.as_bytes()).unwrap();
    }
    let bytes = zip.finish().unwrap().into_inner();
    let mut reader = Reader::new(&Catalogue::built_in());
    reader.read("log", &bytes[..]).unwrap();
    for analysis in reader.finish().unwrap().all() {
        let link = original_link(analysis, &bytes);
        assert_eq!(opened(&link.url).analysis.name(), analysis.name());
        assert!(link.warnings[0].contains("mail headers"));
    }
}

#[test]
fn a_viewer_is_checked() {
    let draft = share::draft(&analysed("text"), &ShareOptions::default(), None).unwrap();
    let warns = |viewer| !share::link(&draft, viewer).unwrap().warnings.is_empty();
    for local in ["http://127.0.0.1:8080/", "http://localhost/x", "http://[::1]:80/"] {
        assert!(warns(local), "{local}");
    }
    assert!(!warns("https://127.example.org/"));
    assert!(
        share::link(&draft, "https://example.org/#old")
            .unwrap()
            .url
            .starts_with("https://example.org/#wf1")
    );
    for bad in ["", "example.org", "javascript://x", "https://", "https://example.org/a b"] {
        assert!(matches!(share::link(&draft, bad), Err(LinkError::BadViewer(_))), "{bad}");
    }
}

#[test]
fn a_link_that_browsers_refuse_is_warned_of() {
    let link = original_link(&analysed("text"), noise(1, 1_100_000).as_bytes());
    assert!(link.warnings.iter().any(|warning| warning.contains("Firefox")), "{:?}", link.warnings);
}
