//! Each kind of place that says "secret", with passwords of any shape.

use proptest::prelude::*;

use super::masking::{github_token, masked};
use super::*;

/// `§` stands for the password.
const BARE: &[&str] = &[
    "DB_PASSWORD=§",
    "+ export STRIPE_SECRET_LIVE=§",
    "MAPS_KEY=§",
    "DB_SENHA=§",
    "MOT_DE_PASSE=§",
    "CLAVE_API=§",
    "  kennwort: §",
    "KEYSTORE_PASS=§",
    "  UPLOAD_PASSPHRASE: §",
    "  password: §",
    "signing.password = §",
    "db_password_replica=§",
    "ENV NPM_TOKEN §",
    "+ ./release --admin-pass § --quiet",
    "+ gradle -PsigningPassword=§ publish",
    "+ jarsigner -keypass § app.apk",
    "+ flyway -user=ci -password=§ migrate",
    "Host=db;Username=shop;Pwd=§;Pooling=true",
    "<password>§</password>",
    "machine files.example login ci password §",
    "machine files.example\n  login ci\n  password §",
    "::add-mask::§",
    "##vso[task.setvariable variable=door;issecret=true]§",
    "  - name: QUEUE_TOKEN\n    value: §",
    "  password: |\n    §",
    "+ sqlcmd -S db -U sa -P § -Q go",
    "+ mysqldump -uroot -p§ shop",
    "+ curl -u ci:§ https://files.example/",
    "+ openssl pkcs12 -passin pass:§ -in a.p12",
    "DB_PASSWORD_TEST=§",
    "maps_key=§",
    "  db_password_replica: §",
    "SEED_PHRASE=§",
    "+ cmake -DSHOP_TOKEN:STRING=§ ..",
    "setenv DB_PASSWORD §",
    "DB_PASSWORD     §",
    "{User:ci Password:§ Port:1}",
    "requirepass §",
    "│ DB_PASSWORD │ § │",
    "  password:\n    §",
    "  api_keys:\n    - §",
    "  db_password:\n    value: §",
    "<string name=\"api_key\">§</string>",
    "+ curl -sSu ci:§ https://files.example/",
    "Run shipit login \\\n  -u ci \\\n  -p § files.example",
    "+ echo §\n+ podman login -u ci --password-stdin",
    "  args:\n  - --password\n  - §",
];
const QUOTED: &[&str] = &[
    "+ export 'DEPLOY_TOKEN=§'",
    "Contraseña: '§'",
    "Пароль = '§'",
    r#"{"数据库密码": "§"}"#,
    "パスワード：'§'",
    "declare -x LDAP_BIND_PW='§'",
    r#"{"clientSecret": "§", "user": "ci"}"#,
    r#"{"key": "API_TOKEN", "type": "text", "value": "§"}"#,
    r#"{"value": "§", "name": "DB_PASSWORD"}"#,
    "{\n  \"name\": \"SIGNING_KEY\",\n  \"value\": \"§\"\n}",
    r#"<add key="SmtpPassword" value="§" />"#,
    "$env:GALLERY_API_KEY = '§'",
    "['deploy', '--password', '§']",
    "  '--token',\n  '§'",
    "[type=missing, input_value={'host': 'db', '...ssword': '§'}, input_type=dict]",
    "[type=missing, input_value={'host': 'db', 'p...CRET': '§'}, input_type=dict]",
    "[type=missing, input_value={'host': 'db', '...i_key': '§'}, input_type=dict]",
    "auth = ('ci', '§')",
    "auth       = ('ci', '§')",
    "  password: Some(\n    \"§\",",
    r#"Header{"X-Api-Key":[]string{"§"}}"#,
    "+ shipit login -p '§'",
    "+ shipit sync -u ci -p '§' --all",
    "+ ldapsearch -D cn=ci -w '§'",
    "+ zip -P '§' out.zip a.txt",
    "+ security unlock-keychain -p '§' ci.keychain",
    "+ htpasswd -b users ci '§'",
    "+ printf '%s' '§' | gh auth login --with-token",
    "+ skopeo login --password-stdin files.example <<< '§'",
    "+ shipit config set registry.token '§'",
    "+ shipit put --name /shop/db/password --value '§'",
    "+ shipit -U ci -P '§'",
    "+ echo '§' > .vault_pass",
    r#"{"DB_PASSWORD": {"value": "§"}}"#,
    r#"{"passwords": ["§", "§"]}"#,
    r#"Config { password: Some("§") }"#,
    r#"val password: String = "§""#,
    "│ password │ '§' │",
    "define('DB_PASSWORD', '§');",
    "CREATE USER shop IDENTIFIED BY '§';",
    "ALTER ROLE shop WITH PASSWORD '§';",
];

fn passwords() -> impl Strategy<Value = String> {
    prop_oneof![
        "[a-zA-Z0-9]{8,30}",
        "[a-z]{8,12}",
        r"[A-Z][a-z]{5,8}(\([0-9]{4}\)!|\([a-z]{3}\)|\.[0-9]{4}\.x|[#@/%&;,:=-][0-9]{2,4}[_!?]?)",
        r"(\$[a-z]{5,8}|\[[a-z]{4,8}\]|\{[a-z]{4,8}\}|[%#!*/][A-Z][a-z]{5})[0-9]{1,4}",
        r"[a-z]{2}[!#-&(-;>-\[\]^_a-~A-Z]{8,20}[0-9]",
    ]
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn a_password_of_any_shape_is_masked_in_each_place_and_where_it_comes_again(
        passwords in prop::collection::vec(passwords().no_shrink(), BARE.len() + QUOTED.len()),
    ) {
        let parts = BARE.iter().chain(QUOTED).map(|place| format!("first § was tried\n{place}\nnext\n"));
        let log: String = parts.clone().zip(&passwords).map(|(part, it)| part.replace('§', it) + "\n").collect();
        let shared = masked(&log);
        for (part, shared) in parts.zip(shared.split("\n\n")) {
            prop_assert_eq!(part.replace('§', "[masked]").trim_end().to_owned(), shared.trim_end());
        }
        prop_assert_eq!(shared.matches("\nnext\n").count(), passwords.len());
    }

    #[test]
    fn a_password_in_a_url_is_masked_and_its_host_is_not(password in passwords()) {
        let line = "cloning https://ci:§@files.example/shop@v2";
        prop_assert_eq!(masked(&line.replace('§', &password)), line.replace('§', "[masked]") + "\n");
    }

    #[test]
    fn a_random_string_is_masked_with_no_name(seed: u64, length in 32..60_usize, token in "[q-z]{3}_[0-9a-f]{40}") {
        for string in [noise(seed, length), noise(seed, 40).replace(['q', '7'], "+"), token] {
            let shared = masked(&format!("retrying with {string} in 5 s"));
            prop_assert_eq!(shared, "retrying with [masked] in 5 s\n");
        }
    }
}

#[test]
fn a_setting_goes_if_pydantic_cut_its_name_away() {
    for cut in ["rd': '§'", "': '§'", ": '§'", "'§'", "§'", "§', 'port': 1"] {
        let line = format!("[type=missing, input_value={{'host': 'db', 'po...{cut}}}]");
        assert_eq!(masked(&line.replace('§', "walnutpear")).trim(), line.replace('§', "[masked]"));
    }
    let log = "input_value={'host': 'db', 'mo...e': 'pantry'}\nFAILED tests/pantry\n";
    assert!(masked(log).ends_with("FAILED tests/pantry\n"));
}

#[test]
fn the_values_of_a_kubernetes_secret_go_and_a_config_maps_stay() {
    for manifest in [
        "kind: Secret\nmetadata:\n  name: shop\nstringData:\n  door: §\n  gate: \"§\"\ntype: Opaque",
        "data:\n  door: §\n  gate.ini: |\n    §\n\n    §\nkind: Secret\n---\ndata:\n  size: large",
        "{\n  \"data\": {\n    \"door\": \"§\",\n    \"gate\": \"§\"\n  },\n  \"kind\": \"Secret\"\n}",
        "items:\n- data:\n    door: §\n  kind: Secret\n- kind: 'Secret' # shop\n  data:\n# old\n    gate: §",
        "kind: Secret\nstringData:\n  host: pantry\n  door: §\napiVersion: v1\ndata:\n  size: large",
        "{'kind': 'Secret', 'data': { 'lock': null, 'door': '§', 'gate': '§' }}",
        r#"{"data":{"door":"§","gate":"§"},"kind":"Secret","metadata":{"name":"shop"}}"#,
        r#"patch: "{\"kind\":\"Secret\",\"stringData\":{\"door\":\"§\",\"gate\":\"§\"}}" failed"#,
    ] {
        let log = format!("+ kubectl apply\n{manifest}\n").replacen('§', "plum orbit", 1);
        let log = log.replace('§', "walnut");
        assert_eq!(
            masked(&log),
            format!("+ kubectl apply\n{}\n", manifest.replace('§', "[masked]"))
        );
        let harmless = log.replace("Secret", "ConfigMap");
        assert_eq!(masked(&harmless), harmless);
    }
}

#[test]
fn each_replacement_of_a_secrets_name_goes() {
    let line = r"+ sed -e 's/@API_KEY@/§/' -e 's#__DB_PASSWORD__#§#g' shop.ini";
    assert_eq!(masked(&line.replace('§', r"wal\/nutpear")).trim(), line.replace('§', "[masked]"));
}

#[test]
fn a_placeholder_may_have_any_marks_around_its_name() {
    for name in [r"\${DB_PASSWORD}", "{{.DB_PASSWORD}}", "##TOKEN##", "SECRETKEY", "<DB-PASSWORD>"]
    {
        let line = format!("+ sed -i 's/{name}/walnutpear/' shop.ini");
        assert!(!masked(&line).contains("walnutpear"), "{line}");
    }
}

#[test]
fn an_argument_of_any_command_goes_if_it_follows_a_login_or_is_shaped_like_a_password() {
    for line in ["+ shipit login ci Walnut88", "+ shipit open shop 'Walnut(88)!'"] {
        assert!(!masked(line).contains("Walnut"), "{line}");
    }
}

#[test]
fn what_is_shaped_like_a_secret_goes_near_a_secrets_name_and_stays_elsewhere() {
    let key = format!("{:032x}", u128::MAX / 77);
    for value in ["Walnut88", "walnut7!x", &key] {
        for place in [
            ">   assert settings.password == 'test'\nE   AssertionError: assert '§' == 'test'",
            "[SQL: insert into users (name, password) values (?, ?)]\n[parameters: ('ci', '§')]",
            "\"name\": \"db-password\",\n\"tags\": {},\n\"value\": \"§\"",
            "+ sed -i 's/__DB_PASSWORD__/§/' shop.ini",
            "[deploy, --password, §, --quiet]",
        ] {
            let shared = masked(&place.replace('§', value));
            assert_eq!(shared.trim_end(), place.replace('§', "[masked]"));
        }
        assert!(masked(&format!("unexpected token\nassert '{value}' == 'test'")).contains(value));
    }
}

#[test]
fn what_a_script_checks_for_being_set_goes_if_it_is_shaped_like_a_secret() {
    let key = format!("{:032x}", u128::MAX / 77);
    let commit = key.clone() + "0a1b2c3d";
    for place in ["+ '[' -z § ']'", "++ [[ ! -n '§' ]]", "+ test -n §", "+ [ -z ci -o -z § ]"] {
        for value in ["Walnut88", "walnut7!x", &key] {
            assert_eq!(masked(&place.replace('§', value)).trim(), place.replace('§', "[masked]"));
        }
        for value in ["production", "v1.22.0-rc1", "x86_64-linux", "/opt/jdk17", &commit] {
            let line = place.replace('§', value);
            assert_eq!(masked(&line).trim(), line);
        }
    }
    assert_eq!(masked("+ go test -n Walnut88"), "+ go test -n Walnut88\n");
}

#[test]
fn a_password_of_words_and_a_number_goes() {
    for password in [["Walnut", "Pear", "31"].concat(), ["walnut", "pear", "31"].join("-")] {
        for place in [
            ">   assert shop.db_password == known\nE   AssertionError: assert '§' == 'other'",
            "Property: shop.datasource.password\nValue: \"§\"",
            "config: { auth: { user: 'ci', pass: '§' } }",
            "++ echo -n ci:§\n++ base64",
            "+ base64 -w0\n+ printf %s 'ci:§'",
            "+ printf %s:%s ci §\n+ base64 --wrap=0",
            "+ echo -n :§\n+ base64",
        ] {
            let sent = masked(&place.replace('§', &password));
            assert_eq!(sent.trim_end(), place.replace('§', "[masked]"));
        }
    }
}

#[test]
fn a_generated_password_goes_whole_with_its_symbols_and_escapes() {
    for separator in ["#", "~", r"\/"] {
        let password = [noise(1, 7), noise(2, 22), noise(3, 7)].join(separator);
        assert_eq!(masked(&format!("sent {password} once")), "sent [masked] once\n");
    }
}

#[test]
fn a_webhook_keeps_its_host() {
    let shared = masked("CHAT_WEBHOOK_URL=https://chat.example/hooks/walnut");
    assert_eq!(shared, "CHAT_WEBHOOK_URL=https://chat.example/[masked]\n");
}

#[test]
fn a_value_is_masked_however_it_was_escaped() {
    let log = "PASSWORD='w&\"ren 42'\nGET /?q=w%26%22ren%2042\n{\"said\": \"w&\\\"ren 42\"}\n";
    assert_eq!(masked(log), "PASSWORD='[masked]'\nGET /?q=[masked]\n{\"said\": \"[masked]\"}\n");
}

#[test]
fn the_environments_secrets_are_masked_where_nothing_else_gives_them_away() {
    let variables = [
        ("DEPLOY_KEY", "wintergreen"),
        ("DATABASE_URL", "postgres://shop:marzipan@db/shop"),
        ("TOKEN_FILE", "upload"),
        ("USE_TOKEN", "true"),
        ("PWD", "/work"),
    ];
    let secrets =
        share::environment_secrets(variables.map(|(name, value)| (name.into(), value.into())));
    assert_eq!(secrets, ["wintergreen", "marzipan"]);
    let options = options(|options| options.known_secrets = secrets);
    assert_eq!(link_to(&analysed("sent wintergreen"), &options).preview, "sent [masked]\n");
}

#[test]
fn a_line_of_nothing_but_signs_is_masked_like_any_other() {
    let others = ["token=/a/", "password: '", "a://b:", " -p ", "name: TOKEN ", "eyJ"];
    for (sign, count) in others.map(|sign| (sign, 2000)).into_iter().chain([("token=", 40_000)]) {
        let shared = masked(&format!("{} {}", sign.repeat(count), github_token()));
        assert!(shared.ends_with("[masked]\n"), "{sign}");
    }
}

#[test]
fn a_tables_column_is_masked_under_a_secrets_name() {
    let password = ["tulip", "47", "harbour"].concat();
    for table in [
        "┌──────┬──────────┐\n│ user │ password │\n├──────┼──────────┤\n│ 'ci' │ '§' │\n└──────┴──────────┘\n",
        "+----+-----------+\n| id | API Token |\n+----+-----------+\n| 1 | NULL |\n+----+\n| 2 | § |\n",
        " id | db_password | host\n----+-------------+-----\n  1 | § | till7\n(1 row)\n",
        "| secret | use |\n|---|---|\n| S3_BUCKET2 | upload |\n| shop-cert | till |\n| § | door |\n",
        "│ password │ varchar(255) │\n│ DB_PASSWORD │ § │\n",
        // Each row has a rule, and only the first is a header.
        "| name | value |\n|---|---|\n| DB_PASSWORD | § |\n|---|---|\n| till7press | crate9 |\n",
    ] {
        assert_eq!(masked(&table.replace('§', &password)), table.replace('§', "[masked]"));
    }
}

#[test]
fn a_long_tables_column_is_masked_to_its_end() {
    let rows: String = (0..300).map(|row| format!("| ci | tulip{row}harbour |\n")).collect();
    let shared = masked(&format!("| user | password |\n|---|---|\n{rows}"));
    assert_eq!(shared.matches("| ci | [masked] |").count(), 300, "{shared}");
}
