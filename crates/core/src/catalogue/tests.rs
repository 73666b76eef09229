use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::check::example_log;
use super::draft::propose;
use super::*;
use crate::literals::{Case, literals};
use crate::log::LoneLine;

/// Each matching line with the rule that wins it, found through the triggers as the scan does.
pub(super) fn winners(catalogue: &Catalogue, log: &Log) -> Vec<(LineId, RuleId)> {
    let mut matcher = Matcher::new(catalogue, log);
    let winner = |line| {
        let text = log.string(line);
        let triggered = catalogue.triggers().filter(|(_, literals)| holds_one(&text, literals));
        let mut rules = triggered.map(|(rule, _)| rule);
        rules.find(|&rule| matcher.matches(rule, &text, line)).map(|rule| (line, rule))
    };
    log.all().iter().filter_map(winner).collect()
}

fn holds_one(text: &str, literals: &[Vec<u8>]) -> bool {
    let lower = text.to_ascii_lowercase();
    let holds = |literal: &Vec<u8>| memchr::memmem::find(lower.as_bytes(), literal).is_some();
    literals.is_empty() || literals.iter().any(holds)
}

fn rule(id: &str, keys: &str) -> String {
    format!("[[rule]]\nid = '{id}'\ntitle = '{id}'\n{keys}\n")
}

fn only(toml: &str) -> Catalogue {
    let mut catalogue = Catalogue::ranked(Vec::new());
    catalogue.add("team.toml", toml, RuleOrigin::User).unwrap();
    catalogue
}

fn matching_lines(keys: &str, log: &Log) -> Vec<u32> {
    winners(&only(&rule("r", keys)), log).iter().map(|(line, _)| line.0).collect()
}

fn ids(catalogue: &Catalogue) -> Vec<String> {
    catalogue.list().into_iter().map(|rule| rule.id).collect()
}

#[test]
fn a_catalogue_can_be_shared_between_threads() {
    let catalogue = Catalogue::built_in();
    let listed = std::thread::scope(|scope| scope.spawn(|| catalogue.list()).join().unwrap());
    assert_eq!(listed, std::thread::spawn(move || catalogue.list()).join().unwrap());
}

#[test]
fn precedence_is_by_breadth_then_origin_then_harm_then_file() {
    let tiers = |of: &str| {
        rule(&format!("{of}-broad"), "pattern = 'boom'\nbroad = true")
            + &rule(&format!("{of}-specific"), "pattern = 'boom'")
            + &rule(&format!("{of}-harmless"), "pattern = 'boom'\nharmless = true")
    };
    let mut catalogue = only(&tiers("user"));
    catalogue.add("", &tiers("built"), RuleOrigin::BuiltIn).unwrap();
    catalogue.add("", &rule("sender", "pattern = 'boom'"), RuleOrigin::Sender).unwrap();
    catalogue.add("", &rule("later", "pattern = 'boom'"), RuleOrigin::User).unwrap();
    let claims = ids(&catalogue).into_iter().zip(0..);
    let claims = claims.map(|(id, at)| format!("{id} {:?}", catalogue.claim(RuleId(at))));
    insta::assert_snapshot!(claims.collect::<Vec<_>>().join("\n"), @r"
    user-harmless Harmless
    later Custom
    user-specific Custom
    sender Custom
    built-harmless Harmless
    built-specific Specific
    user-broad Broad
    built-broad Broad
    ");
}

#[test]
fn a_users_rule_replaces_its_namesakes() {
    let mut catalogue = Catalogue::built_in();
    let before = ids(&catalogue);
    catalogue.add("", &rule(&before[3], "pattern = 'mine'"), RuleOrigin::User).unwrap();
    catalogue.add("", &rule(&before[3], "pattern = 'theirs'"), RuleOrigin::Sender).unwrap();
    assert_eq!(catalogue.list().len(), before.len());
    assert_eq!(catalogue.list()[0].pattern, "mine");
}

#[test]
fn a_refused_file_adds_nothing() {
    let mut catalogue = only(&rule("kept", "pattern = 'a'"));
    let faulty = rule("good", "pattern = 'a'") + &rule("bad", "pattern = '('");
    assert!(catalogue.add("", &faulty, RuleOrigin::User).is_err());
    let many: String =
        (0..=MAX_SENDER_RULES).map(|n| rule(&n.to_string(), "pattern = 'a'")).collect();
    assert!(catalogue.add("", &many, RuleOrigin::Sender).unwrap_err().fault.contains("at most"));
    assert_eq!(ids(&catalogue), ["kept"]);
}

#[test]
fn conditions_look_both_ways_and_at_the_line_itself() {
    let log = example_log("boom\nx\nsign\nx\nboom\nboom\nx\nx\nboom sign\nx\nboom\nother");
    assert_eq!(
        matching_lines("pattern = 'boom'\nnear = ['sign']\nwithin = 2", &log),
        [0, 4, 8, 10]
    );
    assert_eq!(matching_lines("pattern = 'boom'\nnot_near = ['sign']\nwithin = 2", &log), [5]);
    assert_eq!(matching_lines("pattern = 'boom'\nnear = 'sign'\nwithin = 0", &log), [8]);
    assert_eq!(matching_lines("pattern = 'boom'\nnear = ['sign', 'other']", &log), [8, 10]);
}

#[test]
fn conditions_count_and_read_only_their_own_lane() {
    let lines = [("a", "sign"), ("b", "x"), ("b", "boom"), ("b", "x"), ("a", "boom")];
    let lines = lines.into_iter().zip(1..).map(|((lane, text), number)| LoneLine {
        number,
        styled: text.to_owned(),
        lane: Some(lane.to_owned()),
        ..LoneLine::default()
    });
    let log = Log::from_lines(String::new(), lines);
    assert_eq!(matching_lines("pattern = 'boom'\nnear = ['sign']\nwithin = 2", &log), [4]);
}

#[test]
fn a_condition_reads_the_start_of_a_giant_neighbour() {
    let log = example_log(&format!("early {} late\nboom", "é".repeat(matcher::LONG_LINE)));
    assert_eq!(matching_lines("pattern = 'boom'\nnear = ['early']", &log), [1]);
    assert_eq!(matching_lines("pattern = 'boom'\nnear = ['late']", &log), [0; 0]);
    assert_eq!(matching_lines("pattern = 'late$'\nnear = ['boom', 'late']", &log), [0]);
}

#[test]
fn classes_are_unicode() {
    let log = example_log("no ‘größe’ here\nno 'size' here\nno ‘a b’ here");
    assert_eq!(matching_lines(r"pattern = 'no .\w+. here'", &log), [0, 1]);
    assert_eq!(matching_lines(r#"pattern = "no [‘']s""#, &log), [1]);
    assert_eq!(matching_lines("pattern = '(?i)GRÖ'", &log), [0]);
}

#[test]
fn placeholders_take_the_nearest_lines_groups() {
    let catalogue = only(
        r"[[rule]]
        id = 'r'
        title = '{name} on {version}{extra}'
        why = '${HOME} {{name}} {} { {nameless'
        pattern = 'no (?<name>\S+)(?<extra> at all)?'
        near = ['tool (?P<version>\d+)']",
    );
    let log =
        example_log(&format!("tool 1\ntool 2\nno {{version}}\ntool 3\nno {}", "é".repeat(99_999)));
    let issue = catalogue.explain(RuleId(0), &log, LineId(2));
    assert_eq!(issue.title, "{version} on 2");
    assert_eq!(issue.why, "${HOME} {{version}} {} { {nameless");
    assert_eq!(catalogue.supporting_lines(RuleId(0), &log, LineId(2)), [LineId(1)]);
    let long = catalogue.explain(RuleId(0), &log, LineId(4));
    assert_eq!(long.title, format!("{}… on 3", "é".repeat(160)));
}

#[test]
fn only_web_addresses_are_linked() {
    let link =
        |url| only(&rule("r", &format!("pattern = 'a'\nurl = \"{url}\""))).list()[0].url.clone();
    assert_eq!(link(" HTTPS://example.org/a b").as_deref(), Some("https://example.org/a%20b"));
    for url in [
        "javascript:alert(1)//http://x",
        "//example.org",
        "file:///x",
        "http://",
        r"http://a\u001b",
    ] {
        assert_eq!(link(url), None, "{url}");
    }
}

#[test]
fn of_a_thousand_rules_without_words_only_the_one_that_matches_is_tried() {
    let pattern = |n| format!(r"pattern = '\w\d{{2}}[a-c]{n}[x-z]'");
    let catalogue = only(&(0..1000).map(|n| rule(&n.to_string(), &pattern(n))).collect::<String>());
    let (mut sifting, mut sifted) = (catalogue.sifting(), Vec::new());
    for line in ["nothing here", "é12b731y", "é12b731"] {
        sifting.sift(line, &mut sifted);
    }
    assert_eq!(sifted, [RuleId(731)]);
}

#[test]
fn triggers_are_the_longest_required_literals() {
    let cases: [(&str, &[&str]); 10] = [
        (r"^\S+: No Such File \d", &[": no such file "]),
        (r"(?i)disk is full", &["disk is full"]),
        (r"[Ee]rror \d+", &["error "]),
        (r"out of memory|\w+ was killed", &["out of memory", " was killed"]),
        (r"(?:get|put) failed", &["get failed", "put failed"]),
        (r"(?:get|put|post) failed for no reason", &[" failed for no reason"]),
        (r"(?:optional words )?\d(?<x>needed)+", &["needed"]),
        (r"a very long sentence that goes on", &["a very long sentence tha"]),
        (r"refused|\d+", &[]),
        (r"E\d{4}", &[]),
    ];
    for (pattern, wanted) in cases {
        let literals = literals(&regex_syntax::parse(pattern).unwrap(), Case::Ignored);
        let literals: Vec<_> =
            literals.iter().map(|bytes| String::from_utf8_lossy(bytes)).collect();
        assert_eq!(literals, wanted, "{pattern}");
    }
}

#[test]
fn a_proposal_generalises_what_differs_between_runs() {
    let lines = [
        "  src/db/pool.rs:88:5: error[E0308]: expected  `u32` (took 1.25s)",
        "Connection to 10.0.3.7:5432 refused after 30ms, read/write closed",
        "fetch https://example.org/a?b=1 at 9fceb02d0ae5 gave HTTP 503",
        r"cannot open 'C:\build\x86\a.obj', job 123e4567-e89b-12d3-a456-426614174000 exit code 137",
    ];
    let rules =
        lines.map(propose).map(|rule| format!("{}\n  {}\n  {}", rule.id, rule.title, rule.pattern));
    insta::assert_snapshot!(rules.join("\n"), @r"
    error-e0308-expected-u32-took-s
      error[E0308]: expected `u32` (took …s)
      \S+: error\[E0308\]: expected\s+`u32` \(took [\d.]+s\)
    connection-to-refused-after-ms-read
      Connection to … refused after …ms, read/write closed
      Connection to \S+ refused after \d+ms, read/write closed
    fetch-at-gave-http-503
      fetch … at … gave HTTP 503
      fetch \S+ at [\w-]+ gave HTTP 503
    cannot-open-job-exit-code-137
      cannot open '…', job … exit code 137
      cannot open '\S+', job [\w-]+ exit code 137
    ");
}

fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() }
}

fn regexes() -> impl Strategy<Value = String> {
    let atom = prop_oneof!["[abké]{1,5}", Just("[Aa]".to_owned()), Just("[ab]".to_owned())];
    atom.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 2..5).prop_map(|parts| parts.concat()),
            prop::collection::vec(inner.clone(), 2..4)
                .prop_map(|parts| format!("({})", parts.join("|"))),
            (inner, "[?*+]|\\{2\\}").prop_map(|(part, count)| format!("(?:{part}){count}")),
        ]
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_match_holds_a_trigger(
        (pattern, text) in regexes()
            .prop_flat_map(|pattern| (Just(pattern.clone()), prop::string::string_regex(&pattern).unwrap()))
    ) {
        for (pattern, text) in [(format!("(?i){pattern}"), text.to_uppercase()), (pattern, text)] {
            let hir = regex_syntax::parse(&pattern).unwrap();
            prop_assert!(holds_one(&text, &literals(&hir, Case::Ignored)));
            let exact = literals(&hir, Case::Exact);
            let holds = |literal: &Vec<u8>| memchr::memmem::find(text.as_bytes(), literal).is_some();
            prop_assert!(exact.is_empty() || exact.iter().any(holds));
        }
    }

    #[test]
    fn the_sieve_lets_every_match_through(
        patterns in prop::collection::vec(r"(\\w|\\d|\\b|\\B|\\W|\\s|\.|\^|\$|\[\^a\]|\(\?i:k\)|é|a\+|\\w\{2\}){1,4}", 1..6),
        text in "[aK1 é٣—]{0,8}",
    ) {
        let sieve = Sieve::new((0..).map(RuleId).zip(patterns.iter().map(String::as_str)));
        let mut sifted = Vec::new();
        sieve.start().sift(&text, &mut sifted);
        for (rule, pattern) in (0..).map(RuleId).zip(&patterns) {
            let matches = regex::Regex::new(pattern).unwrap().is_match(&text);
            prop_assert!(sifted.contains(&rule) || !matches, "{}", pattern);
        }
    }

    #[test]
    fn remembered_searches_agree_with_fresh_ones(
        text in "([abx]\n){1,30}",
        within in 0..4usize,
        visits in prop::collection::vec(0..30usize, 60),
    ) {
        let catalogue = only(&rule("r", &format!("pattern = '.'\nnear = 'a'\nnot_near = 'b'\nwithin = {within}")));
        let (log, lines) = (example_log(&text), text.lines().collect::<Vec<_>>());
        let mut matcher = Matcher::new(&catalogue, &log);
        for at in (0..30).chain(visits).filter(|&at| at < lines.len()) {
            let window = &lines[at.saturating_sub(within)..lines.len().min(at + within + 1)];
            let wanted = window.contains(&"a") && !window.contains(&"b");
            prop_assert_eq!(matcher.matches(RuleId(0), lines[at], LineId(at as u32)), wanted);
        }
    }

    #[test]
    fn a_proposal_matches_its_line_and_survives_a_file(line in "[a-f]([ -~é日\t\u{a0}]|[0-9a-f/. -]{9}){0,90}") {
        let line = example_log(&line).string(LineId(0));
        let rules = [propose(&line)];
        let toml = to_toml(&rules);
        prop_assert_eq!(&parse("", &toml).unwrap(), &rules);
        prop_assert_eq!(check("", &toml).errors, []);
        prop_assert!(only(&toml).entry(RuleId(0)).pattern.is_match(&line));
    }
}
