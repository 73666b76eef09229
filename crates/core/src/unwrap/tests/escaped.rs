//! A log in the records or strings of another program.

use super::*;

#[test]
fn an_export_s_records_keep_their_time_and_lane() {
    let csv = "timestamp,pod,message\n1970-01-01T00:00:02Z,api,\"a, \"\"b\"\"\n  c\"\n\
               1970-01-01T00:00:03Z,web,d\nnot a row\n";
    check!(csv, @r#"
    2: (api) a, "b"
    2: (api)   c
    4: (web) d
    5: not a row
    "#);
    assert_eq!(read(csv).time(LineId(0)), Some(2_000));
    assert_eq!(read("time\t message \n09:00:01\ta, b\n").string(LineId(0)), "a, b");
}

#[test]
fn an_export_loses_no_text_to_a_stray_quote_or_a_line_of_another_kind() {
    let csv =
        "time,message\n09:00:01,a 5\" lid\n09:00:02,10%\r100%\n09:00:03,a 3\" lid\nno, never\n";
    check!(csv, @r#"
    2: a 5" lid
    3: 100%
    4: a 3" lid
    5: no, never
    "#);
}

#[test]
fn ansible_json_is_laid_out_like_its_yaml() {
    check!(r#"fatal: [a]: FAILED! => {"cmd": ["make", "-j2"], "rc": 2, "stderr": "\u2018x\u2019 \ud83d\udca5\n#4 0.123 two", "stderr_lines": ["x", "two"], "stdout": "cut\nsho"#, @"
    1: fatal: [a]: FAILED! =>
    1:   cmd: make -j2
    1:   rc: 2
    1:   stderr: |-
    1:     ‘x’ 💥
    1:     two
    1:   stderr_lines: <omitted>
    1:   stdout: |-
    1:     cut
    1:     sho
    ");
    check!("ok: [a] => {\n    \"out.stdout_lines\": [\n        \"one\",\n        \"two\"\n    ]\n}\nPLAY RECAP\n", @"
    1: ok: [a] =>
    2:   out.stdout_lines: |-
    3:     one
    4:     two
    7: PLAY RECAP
    ");
}

#[test]
fn ansible_yaml_strings_are_unfolded() {
    check!("fatal: [a]: FAILED! => changed=true\n  msg: 'it''s a\n    long one'\n  \
            stderr: \"one\\n\\ttw\\\n    o\\n\\e[31mthree\\\n    \\ four\"\n  stdout: |-\n    key: \"a\\nb\"\n", @r#"
    1: fatal: [a]: FAILED! => changed=true
    2:   msg: it's a long one
    4:   stderr: |-
    4:     one
    4:     	two
    5:     three four
    7:   stdout: |-
    8:     key: "a\nb"
    "#);
}

#[test]
fn a_build_that_was_printed_as_a_string_is_written_out() {
    let python = r"Done(code=2, out=b'+ make\n\n  cc a.c\na.c:1:1: error: \xe2\x80\x98x\xe2\x80\x99 isn\'t C:\\new\n', err=b'')";
    check!(python, @r"
    1: Done(code=2, out=
    1: + make
    1:   cc a.c
    1: a.c:1:1: error: ‘x’ isn't C:\new
    1: , err=b'')
    ");
    let go = r#"level=error msg="it's over" output="+ make\n\n  cc a.c\na.c:1:1: \x1b[31merror:\x1b[0m no \"x\" in this file\n""#;
    check!(go, @r#"
    1: level=error msg="it's over" output=
    1: + make
    1:   cc a.c
    1: a.c:1:1: error: no "x" in this file
    "#);
    check_untouched(r"AssertionError: '+ make\n\n  cc a.c\na.c:1:1: error: no x\n' is not empty");
    let build = r"+ make\n\n  cc a.c\na.c:1:1: error: no x\n";
    check_untouched(&format!("+ export DB_PASSWORD='{build}'"));
    check_untouched(&format!(r#"a_test.go:4: got "{build}", want """#));
    check_untouched(r#"cannot open out="D:\a\native\node_modules\nan\failover.js""#);
    check_untouched(r"Done(code=1, out='+ pytest\n\n  ..\n=== 2 passed in 1s ===\n')");
    check_untouched(r"ERROR in C:\app\node_modules\@types\node\net.d.ts(1,3): error TS1005: no");
    check_untouched(r"ERROR in .\node_modules\next\net.ts(1,3): error TS1005: no");
    check_untouched(r"AssertionError: expected [Loading\n  - a\n[1] done\nError: no\n] to be []");
    check_untouched(r"printf 'pears\nplums\nquinces\nmedlars\n'");
}

#[test]
fn a_table_with_a_time_and_a_text_is_an_export() {
    let table = "query: all\n\n| @timestamp | @message |\n| --- | --- |\n\
                 | 2025-03-04 09:00:01.000 | + ls \\| wc |\n| 2025-03-04 09:00:02.000 |   a | b   |\n";
    check!(table, @"
    1: query: all
    5: + ls | wc
    6:   a | b
    ");
    check_untouched("| test | time | message |\n| --- | --- | --- |\n| a | 09:00:01 | no tare |\n");
    check_untouched(
        "| timestamp | message | pod |\n| --- | --- | --- |\n| 09:00:01 | a | b | c |\n",
    );
    check_untouched("| rule | message |\n| --- | --- |\n| E501 | too long |\n| E101 | a tab |\n");
}

#[test]
fn markup_is_unescaped_only_where_all_of_the_log_was_escaped() {
    check!("&gt; tsc &amp;&amp; ls\na.ts: no &#39;Crate&lt;T&gt;&#39;&#xA;&nbsp; here\n", @"
    1: > tsc && ls
    2: a.ts: no 'Crate<T>'
    2:   here
    ");
    check_untouched("- &lt;b&gt;pear&lt;/b&gt;\n+ <b>pear</b>\n");
    check_untouched("got it&#39;s &#34;ripe&#34;, want it&#x27;s &quot;ripe&quot;\n");
    check_untouched("Expected: a &amp; &quot;b&quot;\nReceived: a &amp;amp; &quot;b&quot;\n");
    check_untouched("+ make && make check\n&lt;b&gt;pear&lt;/b&gt;\n");
    check_untouched("AssertionError: '&lt;b&gt;' != '&amp;lt;b&amp;gt;&quot;'\n");
}

#[test]
fn a_line_that_was_cut_into_records_is_one_line() {
    let piece = "-Ia ".repeat(4096);
    let record = |(stream, text): (&str, &str)| {
        format!("{}\n", serde_json::json!({"log": text, "stream": stream}))
    };
    let lengths = |records: &[(&str, &str)]| {
        let log = super::read(&records.iter().copied().map(record).collect::<String>());
        Vec::from_iter(log.all().iter().map(|id| (log.number(id), log.string(id).len())))
    };
    let cut = [("stdout", "make\n"), ("stdout", &piece), ("stdout", &piece), ("stdout", "a.c\n")];
    assert_eq!(lengths(&cut), [(1, 4), (2, 32_771)]);
    let mixed = [("stdout", "make\n"), ("stdout", &piece), ("stderr", "oops\n")];
    assert_eq!(lengths(&mixed), [(1, 4), (2, 16_384), (3, 4)]);
    let uncut = [("stdout", "make\n"), ("stdout", &piece[..1600]), ("stdout", "oops\n")];
    assert_eq!(lengths(&uncut), [(1, 4), (2, 1600), (3, 4)]);
    let whole = [("stdout", "make"), ("stdout", &piece), ("stdout", "a.c")];
    assert_eq!(lengths(&whole), [(1, 4), (2, 16_384), (3, 3)]);
}

#[test]
fn times_that_a_program_prints_stay() {
    for rows in ["weigh\n1.25s\n", "weigh\n3s\n", "Sat Mar  1 10:00:02 UTC 2025\nwaiting\n"] {
        assert_eq!(super::read(&rows.repeat(8)).all().len(), 16, "{rows}");
    }
}
