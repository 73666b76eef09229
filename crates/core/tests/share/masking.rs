use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use proptest::prelude::*;
use whyfail_core::protocol::RuleOrigin;
use whyfail_core::protocol::share::ReportFormat;

use super::*;

pub fn masked(log: &str) -> String {
    link_to(&analysed(log), &ShareOptions::default()).preview
}

pub fn github_token() -> String {
    ["ghp", &noise(1, 36)].join("_")
}

/// Everything that can leave the machine: links, annotations, the verdict and each report.
pub fn shared(analysis: &Analysis, options: &ShareOptions) -> String {
    let whole = link_to(analysis, options).url;
    let mut budgeted = options.clone();
    budgeted.max_chars = Some(2000);
    let mut draft = share::draft(analysis, &budgeted, None).unwrap();
    draft.whole = None;
    let links = [whole, share::link(&draft, VIEWER).unwrap().url].map(|url| format::unpacked(&url));
    let formats = [ReportFormat::Markdown, ReportFormat::Html, ReportFormat::Mail];
    let verdict = serde_json::to_string(&share::Gate::new(analysis, options).verdict()).unwrap();
    let annotations = whyfail_core::annotations(analysis, options, &|file| Some(file.to_owned()));
    links.concat()
        + &annotations
        + &verdict
        + &formats.map(|format| share::report(analysis, format, options, None)).concat()
}

#[track_caller]
pub fn assert_hidden(secret: &str, shared: &str) {
    assert!(shared.contains("[masked]"), "{shared}");
    for piece in secret.as_bytes().windows(7).map(|piece| str::from_utf8(piece).unwrap()) {
        assert!(!shared.contains(piece), "{piece} is in:\n{shared}");
    }
}

#[test]
fn a_secret_with_a_backslash_is_masked_whole_in_a_line_that_looks_escaped() {
    for (place, escape) in
        [("DB_PASSWORD={}", r"\n"), ("API_TOKEN={}", r"\t"), ("psql pg://press:{}@db/shop", r"\n")]
    {
        let secret = [noise(3, 8), noise(4, 12)].join(escape);
        let line = place.replace("{}", &secret);
        let log = format!(r"+ ./ship\n  {line}\n[db] ready\nERROR: connection refused\n");
        assert_hidden(&secret, &shared(&analysed(log), &ShareOptions::default()));
    }
}

#[test]
fn each_kind_of_token_is_masked() {
    let body = |length| noise(7, length);
    let tokens = [
        github_token(),
        ["ghs", &body(36)].join("_"),
        ["github", "pat", &body(22), &body(59)].join("_"),
        ["glpat", &body(20)].join("-"),
        ["AK", "IA", &body(16).to_uppercase()].concat(),
        ["xoxb", "1234567890", "987654321", &body(24)].join("-"),
        ["npm", &body(36)].join("_"),
        ["pypi", &format!("AgE{}", body(80))].join("-"),
        [format!("ey{}{}", 'J', body(30)), body(60), body(43)].join("."),
        ["AI", "za", &body(35)].concat(),
    ];
    for token in tokens {
        assert_eq!(masked(&format!("using ({token}).")), "using ([masked]).\n", "{token}");
    }
}

#[test]
fn values_of_secret_names_are_masked() {
    let forms = [
        "+ export DB_PASSWORD=§",
        "  DEPLOY_TOKEN: §",
        "SECRET_KEY_BASE=§ rails server",
        "aws_secret_access_key = §",
        "  password: §",
        r#"{"client_secret": "§", "user": "ci"}"#,
        r#"msg: "{\"apiKey\":\"§\"}""#,
        "{'password': '§'}",
        "deploy --token § --force",
        "deploy --password=§ --force",
        "['deploy', '--api-key', '§']",
        "mvn -Dsonar.token=§ verify",
        "//registry.example.org/:_authToken=§",
        "<password>§</password>",
        "Server=db;Password=§;Timeout=5",
        "GET /v1?access_token=§&page=2",
        "git clone https://ci:§@example.org/shop.git",
        "postgres://shop:§@db:5432/shop",
        "curl -H 'Authorization: Bearer §' https://example.org/",
        "< authorization: Basic §",
        r#"{"Authorization": "token §"}"#,
        "X-Api-Key: §",
        r#"process "sh -c curl -H \"X-Api-Key: §\" example.org" did not complete"#,
        "curl -s -u ci:§ https://example.org/",
        "docker login -u ci -p § example.org",
        "mysql -uroot -p§ shop",
    ];
    for form in forms {
        for value in [&noise(3, 24), "hunter22", "swordfish", "s3cr3t!x"] {
            let line = form.replace('§', value);
            assert_eq!(masked(&line).trim(), form.replace('§', "[masked]").trim(), "{line}");
        }
    }
    assert_eq!(masked("DB_PASSWORD,s3cr3t!x"), "DB_PASSWORD,[masked]\n");
    assert_eq!(masked("password,username"), "password,username\n");
    assert_eq!(masked("DB_PASSWORD,S3_BUCKET"), "DB_PASSWORD,S3_BUCKET\n");
    assert_eq!(masked("PASSWORD=\"two words\" run"), "PASSWORD=\"[masked]\" run\n");
}

#[test]
fn what_only_looks_like_a_secret_survives() {
    let hash = "0123456789abcdef".repeat(4);
    let lines = [
        &format!("HEAD is now at {}", &hash[..40]),
        &format!("Digest: sha256:{hash}"),
        &format!("/root/.cache/bazel/_bazel_root/{}/execroot", &hash[..32]),
        &format!("Cache restored from key: linux-{hash}"),
        &format!("integrity sha512-{}==", noise(2, 86)),
        "Shop, Version=1.0.0.0, PublicKeyToken=0123456789abcdef",
        "SyntaxError: Unexpected token: punc",
        "fatal: could not read Password for 'https://example.org': No such device",
        "  GITHUB_TOKEN: ***",
        "  id-token: write",
        "PASSWORD=$DB_PASSWORD TOKEN=${{ secrets.TOKEN }} SECRET=[secure]",
        "PWD=/home/ci TOKEN_FILE=token.txt max_tokens=4096",
        "    token = self.read_token(path)",
        "    connect(password=password)",
        "lexer/token.go:12:3: undefined: next",
        "docker login --password-stdin",
        "ssh://git@example.org:22/shop.git http://example.org:8080/@scope/name",
        "npm_config_cache=/tmp/npm",
        "  server-password: DEPLOY_TOKEN",
        "Pushing shop-auth:3.0.0-dev.0.20260301-a1b2c3d4e5f6",
        "Including org.example.webtoken:webtoken-api2:jar",
        "this.token=null,this.timeout=t2,this.retries=r3",
        "the build was started with the setting USE_TOKEN=true\nBUILD_ID=7",
    ];
    for line in lines {
        assert_eq!(masked(line).trim(), line.trim());
    }
}

#[test]
fn a_private_key_is_masked_in_every_layout() {
    let [begin, end] =
        ["BEGIN", "END"].map(|edge| format!("-----{edge} RSA PRIVATE {}-----", "KEY"));
    let body = [noise(1, 64), noise(2, 64), noise(3, 10) + "=="];
    let lines = [&begin, &body[0], &body[1], &body[2], &end].map(String::as_str);
    let layouts = [
        lines.join("\n"),
        lines.join("\ndeploy> "),
        lines.join("\\n"),
        lines.join(" "),
        lines[..3].join("\n"),
        lines[1..].join("\n"),
        lines[1..].concat(),
        format!("{begin}\n{}", lines[1..].join(" ")),
    ];
    for layout in layouts {
        let shared = masked(&format!("writing it\n{layout}\n\nall done\n"));
        assert_hidden(&body.concat(), &shared);
        assert!(shared.starts_with("writing it") && shared.ends_with("\nall done\n"), "{shared}");
    }
}

#[test]
fn colours_neither_hide_a_secret_nor_are_lost() {
    let token = github_token();
    let log = format!("\x1b[32mok\x1b[0m {}\x1b[31m{} red\x1b[0m", &token[..9], &token[9..]);
    let fields = format::unpacked(&link_to(&analysed(log), &ShareOptions::default()).url);
    assert!(fields.contains("\x1b[0;32mok\x1b[0m [masked]\x1b[0;31m red\x1b[0m\n"), "{fields:?}");
}

#[test]
fn a_secret_is_masked_where_it_comes_again_bare_unless_it_is_a_stock_word() {
    let log = "hunter22 was refused by postgres\nADMIN_PASSWORD=hunter22\nDB_PASSWORD=postgres\n";
    let link = link_to(&analysed(log), &ShareOptions::default());
    assert_eq!(
        link.preview,
        "[masked] was refused by postgres\nADMIN_PASSWORD=[masked]\nDB_PASSWORD=[masked]\n"
    );
    let listed: Vec<_> =
        link.masked.iter().map(|secret| (&*secret.kind, &*secret.hint, &*secret.lines)).collect();
    assert_eq!(
        listed,
        [("password", "hu… (8 characters)", &[1, 2][..]), ("password", "po… (8 characters)", &[3])]
    );
}

#[test]
fn a_secret_is_masked_where_a_tool_shortened_it() {
    let hex: String = noise(3, 16).bytes().map(|byte| format!("{byte:02x}")).collect();
    for secret in [hex, ["violet", "badger", "kettle", "drum"].join("-")] {
        let (start, end) = (&secret[..12], &secret[secret.len() - 13..]);
        let log = format!(
            "E   assert '{start}...{end}' == ''\nFAILED t.py::a - '{start}…{}...\nERROR: 1 failed\n",
            &end[..9]
        );
        let options = ShareOptions { known_secrets: vec![secret.clone()], ..Default::default() };
        assert_hidden(&secret, &shared(&analysed(&log), &options));
    }
    let log = "ADMIN_PASSWORD=reinstalling-7\nUninstalling...\n";
    assert_eq!(masked(log), "ADMIN_PASSWORD=[masked]\nUninstalling...\n");
}

#[test]
fn a_secret_is_learnt_from_what_unwrapping_hides() {
    let secret = ["violet", "badger", "kettle"].join("-");
    let run =
        "+ make all\ncc -c a.c\n\n  compiling b\n[1/2] x\na.c:3:1: error: no money\n".repeat(3);
    let wrappers: [&dyn Fn(&str) -> String; 2] =
        [&|line| format!("host=a,password={secret};{line}\n"), &|line| {
            format!("{}\n", serde_json::json!({"msg": line, "password": secret}))
        }];
    for wrap in wrappers {
        let log: String = format!("{run}{secret} was refused").lines().map(wrap).collect();
        assert!(masked(&log).ends_with("[masked] was refused\n"), "{}", masked(&log));
    }
}

#[test]
fn a_secret_is_masked_wherever_a_wrap_splits_it() {
    let jwt = [format!("ey{}{}", 'J', noise(4, 33)), noise(5, 120), noise(6, 43)].join(".");
    for secret in [github_token(), jwt] {
        for padding in 30..72 {
            let line = format!("{} {secret} was refused", "-".repeat(padding));
            let pieces = line.as_bytes().chunks(72).map(|piece| str::from_utf8(piece).unwrap());
            assert_hidden(&secret, &masked(&pieces.collect::<Vec<_>>().join("\n")));
        }
    }
    let log = format!("the deployment is now using {}\nRunning tests\n", github_token());
    assert!(masked(&log).ends_with("[masked]\nRunning tests\n"));
}

#[test]
fn a_soft_line_break_that_was_not_decoded_hides_nothing() {
    for secret in ["DB_PASSWORD=3DWalnut(2024)!x".to_owned(), github_token()] {
        for padding in (44..74).step_by(3) {
            let line =
                format!("+ {} {secret} was refused by the gate today", "-".repeat(padding - 3));
            let log = format!("{}=\n{}\n", &line[..75], &line[75..]);
            assert_hidden(&secret[12..], &masked(&log).replace("=\n", ""));
        }
    }
}

#[test]
fn nothing_gets_through_in_a_mail() {
    let token = github_token();
    let log = format!("+ deploy {token}\nmake: *** [Makefile:2: deploy] Error 1\n");
    let (head, tail) = log.split_at(20);
    for (encoding, body) in
        [("base64", BASE64.encode(&log)), ("quoted-printable", format!("{head}=\n{tail}"))]
    {
        let mail = format!(
            "From: ci@example.org\nTo: maintainers@example.org\nSubject: confidential\nMIME-Version: 1.0\n\
             Content-Type: multipart/mixed; boundary=cut\n\n--cut\nContent-Type: text/plain\n\
             Content-Transfer-Encoding: {encoding}\n\n{body}\n--cut\nContent-Type: text/plain\n\
             Content-Disposition: attachment; filename=rota.txt\n\nholidays\n--cut--\n"
        );
        let shared = shared(&analysed(mail), &ShareOptions::default());
        assert_hidden(&token, &shared);
        assert!(
            ["@example.org", "confidential", "holidays"].iter().all(|text| !shared.contains(text)),
            "{shared}"
        );
    }
}

#[test]
fn nothing_gets_through_in_a_path_a_name_a_note_or_a_rule() {
    let secret = noise(9, 30);
    let log = format!(
        "API_TOKEN={secret}\n##[group]Run deploy {secret}\n##[endgroup]\n\
         #4 [1/2] RUN fetch {} {secret}\n#4 0.200 {secret}.c:3:1: error: rejected {secret}\n\
         ##[error]Process completed with exit code 1.\n",
        "x".repeat(60)
    );
    let rule = format!(
        "[[rule]]\nid = 'rejected'\ntitle = 'Rejected {{start}}'\nfix = 'Renew {secret}'\n\
         pattern = 'rejected (?<start>\\S{{1,14}})'\nnear = ['x {secret}']"
    );
    let mut catalogue = Catalogue::built_in();
    catalogue.add("team.toml", &rule, RuleOrigin::User).unwrap();
    let mut reader = whyfail_core::Reader::new(&catalogue);
    reader.read(&format!("/home/private/{secret}.log"), log.as_bytes()).unwrap();
    let analysis = reader.finish().unwrap().into_best();
    let options = options(|options| options.note = format!("Is {secret} stale?"));
    let shared = shared(&analysis, &options);
    assert_hidden(&secret, &shared);
    assert!(!shared.contains("private"));

    let reopened = opened(&link_to(&analysis, &options).url).analysis;
    assert_eq!(
        reopened.verdict().findings[0].known_issue.as_ref().unwrap().title,
        "Rejected [masked]"
    );
    assert!(analysis.verdict().findings[0].text.contains(&secret));
}

#[test]
fn nothing_gets_through_where_a_step_title_is_cut() {
    let secret = noise(9, 14);
    for padding in (0..130).step_by(4) {
        let [before, after] = [padding, 130 - padding].map(|length| "-".repeat(length));
        let log = format!(
            "+ deploy {before} TOKEN={secret} {after}\ncart.c:1:1: error: refused\nFinished: FAILURE"
        );
        let report =
            share::report(&analysed(log), ReportFormat::Markdown, &ShareOptions::default(), None);
        assert_hidden(&secret, &report);
    }
}

#[test]
fn a_chosen_text_of_several_lines_is_masked_line_by_line() {
    let options = options(|options| options.also_mask = vec!["{\n  inner line\n}".to_owned()]);
    assert_eq!(link_to(&analysed("{ inner line }"), &options).preview, "{ [masked] }\n");
}

#[test]
fn the_sender_can_mask_more_or_nothing() {
    let log = format!("Builder.Internal has {}", github_token());
    let mut options =
        options(|options| options.also_mask = vec!["builder.internal".into(), " ".into()]);
    assert_eq!(link_to(&analysed(&log), &options).preview, "[masked] has [masked]\n");

    options.mask = false;
    let original = Some(Original { name: "log", bytes: log.as_bytes() });
    let link =
        share::link(&share::draft(&analysed(&log), &options, original).unwrap(), VIEWER).unwrap();
    assert_eq!(unlinked(&link.url), format!("[masked] has {}\n", github_token()));
    assert!(link.warnings[0].contains("not masked"));
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_token_is_masked_among_any_signs(
        before in signs(), after in signs(),
    ) {
        let token = github_token();
        let shared = masked(&format!("{before} {token} {after}"));
        prop_assert!(!shared.contains(&token[20..]));
    }
}

/// Scraps of all that the masker parses.
fn signs() -> &'static str {
    "(password|--token|API_KEY|Authorization|Bearer |cookie|://|@|curl |mysql | -u| -p|sig=|eyJ|name: |value: |echo |login |\
     ::add-mask::|…|\
     -----BEGIN |-----END |PRIVATE KEY|-----|é|日|\n|a1B2c3D4e5F6g7H8|[=:\"'\\\\<>&;, ]){0,25}"
}
