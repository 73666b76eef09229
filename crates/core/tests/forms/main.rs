//! A log gives the same cause in whatever form it arrives, and bad input gets a clear answer.

mod limits;
mod lossless;
mod several;
mod wrappers;

use whyfail_core::protocol::{Finding, Outcome};
use whyfail_core::{Analysis, Catalogue, Refusal, analyse};
use wrappers::*;

/// A log, with the line that made it fail.
struct Sample {
    log: &'static str,
    cause: &'static str,
}

const COMPILER: Sample = Sample {
    log: "\
+ make -C engine all
g++ -O2 -Wall -Iinclude -Ithird_party/fmt/include -DNDEBUG -DENGINE_VERSION=3 -c src/error_codes.cc -o obj/error_codes.o
g++ -O2 -Wall -Iinclude -Ithird_party/fmt/include -DNDEBUG -DENGINE_VERSION=3 -c src/ledger.cc -o obj/ledger.o
src/ledger.cc: In function ‘int total(const Ledger&)’:
src/ledger.cc:41:17: error: ‘const class Ledger’ has no member named ‘entries_by_day’; did you mean ‘entries’?
   41 |   return ledger.entries_by_day.size();
      |                 ^~~~~~~~~~~~~~
make: *** [Makefile:18: obj/ledger.o] Error 1
Build step 'Execute shell' marked build as failure
",
    cause: "src/ledger.cc:41:17: error: ‘const class Ledger’ has no member named \
            ‘entries_by_day’; did you mean ‘entries’?",
};

const TRACEBACK: Sample = Sample {
    log: "\
+ python -m tides.export --station harbour --from 2024-01-01 --to 2024-12-31 --format csv --output out/harbour.csv
WARNING: the cache at /var/cache/tides is older than the station list, and will be rebuilt from the archive

Traceback (most recent call last):
  File \"/srv/build/workspace/tides-nightly/src/tides/commands/export.py\", line 52, in <module>
    main()
  File \"/srv/build/workspace/tides-nightly/src/tides/commands/export.py\", line 47, in main
    table = load(args.station)
LookupError: the station \"harbour\" is not in the list of stations that the archive has readings for
Finished: FAILURE
",
    cause: "LookupError: the station \"harbour\" is not in the list of stations that the archive \
            has readings for",
};

const PASSED: &str = "+ make lint\nno problems\nFinished: SUCCESS\n";

fn read(input: &[u8]) -> Result<Analysis, Refusal> {
    analyse(input, &Catalogue::built_in())
}

#[track_caller]
fn cause(input: &[u8]) -> Finding {
    let analysis = read(input).unwrap();
    assert_eq!(analysis.verdict().outcome, Outcome::Failed);
    analysis.verdict().findings[0].clone()
}

/// Checks each sample in each form, and lists all that fail.
#[track_caller]
fn check(forms: impl Iterator<Item = (String, impl Fn(&str) -> Vec<u8>)>) {
    let mut faults = Vec::new();
    for (name, form) in forms {
        for sample in [COMPILER, TRACEBACK] {
            let analysis = read(&form(sample.log));
            let found =
                analysis.map(|log| log.verdict().findings.first().map(|cause| cause.text.clone()));
            if !matches!(&found, Ok(Some(text)) if text.trim() == sample.cause) {
                faults.push(format!("{name}: {found:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Every way to put one of `inner` inside one of `outer`.
fn nested<T: 'static>(
    inner: &'static [Form<String>],
    outer: &'static [Form<T>],
) -> impl Iterator<Item = (String, impl Fn(&str) -> Vec<u8>)>
where
    Vec<u8>: From<T>,
{
    inner.iter().flat_map(move |(inner_name, inner)| {
        outer.iter().map(move |(outer_name, outer)| {
            (format!("{inner_name} in {outer_name}"), move |log: &str| outer(&inner(log)).into())
        })
    })
}

const CLEAN: &[Form<String>] = &[("a log", str::to_owned)];

#[test]
fn every_form_gives_the_same_cause() {
    for forms in [CLEAN, PRINTED, PASSED_ON, REDIRECTED, WRAPPED] {
        check(nested(CLEAN, forms));
    }
    check(nested(CLEAN, FILES));
}

#[test]
fn a_stores_reply_may_pair_each_line_with_its_time_newest_first() {
    fn pairs(log: &str) -> String {
        let times = (1_714_727_702_u64..).map(|seconds| format!("{seconds}000000000"));
        let mut pairs: Vec<_> = times.zip(log.lines()).collect();
        pairs.reverse();
        format!("{}\n", serde_json::json!({"status": "success", "values": pairs}))
    }
    const REPLIES: &[Form<String>] = &[
        ("pairs", pairs),
        ("pairs under a command", |log| format!("$ curl $LOGS\n{}", pairs(log))),
    ];
    check(nested(CLEAN, REPLIES));
}

#[test]
fn any_runners_output_may_be_passed_on_in_any_way() {
    check(nested(PRINTED, PASSED_ON));
}

#[test]
fn what_was_passed_on_may_be_passed_on_again() {
    check(nested(PASSED_ON, &[("a reply", reply), ("a quote", quote), ("an indent", indent)]));
    check(nested(WRAPPED, &[("a reply", reply), ("a fence", issue)]));
    check(nested(REDIRECTED, &[("a reply", reply), ("a quote", quote), ("a fence", issue)]));
    check(nested(&[("a quote", quote)], WRAPPED));
}

#[test]
fn any_text_may_come_in_any_file() {
    check(nested(&[("a reply", reply), ("Ansible", ansible), ("timestamps", stamp)], FILES));
}

#[test]
fn wrappers_nest_deeply() {
    let form = |log: &str| {
        let mail = quoted_printable(&reply(&reply(&stamp(&ansible(&buildkit(log))))));
        gzip(&tar(&[("inbox.zip", &zip(&[("mail.eml", &mail)]))]))
    };
    check([("all of them".to_owned(), form)].into_iter());
}

#[test]
fn lines_are_numbered_as_in_the_file_or_else_as_decoded() {
    let in_file = |file: Vec<u8>| {
        let text = String::from_utf8(file).unwrap();
        let line = text.lines().position(|line| line.starts_with("LookupError")).unwrap() + 1;
        assert_eq!(cause(text.as_bytes()).line as usize, line, "{text}");
    };
    let log = TRACEBACK.log;
    in_file(quoted_printable(log));
    in_file(flowed(log));
    in_file(mbox(&[PASSED, log]));
    in_file(attached("text/plain", "7bit", log));
    in_file(wrap_words(log).into());
    in_file(log.replace('\n', "\n\n").into());
    for decoded in
        [base64_mail(log), gzip(log.as_bytes()), utf16(log), log.replace('\n', "\r").into()]
    {
        assert_eq!(cause(&decoded).line, 9);
    }
    assert_eq!(cause(ansible(log).as_bytes()).line, 2);
}

#[test]
fn text_is_read_across_chunk_boundaries() {
    let filler =
        "🌊 fetched one more of the readings that the export needs, and é\n".repeat(20_000);
    let log = filler + TRACEBACK.log;
    for input in [utf16(&log), log.into()] {
        assert_eq!(cause(&input).line, 20_009);
    }
}

#[test]
fn a_mail_is_read_in_the_character_set_that_it_declares() {
    let log = "+ ./check\nValueError: 在庫不足\nFinished: FAILURE\n";
    for charset in ["GBK", "Shift_JIS", "ISO-2022-JP", "EUC-JP", "Big5"] {
        assert_eq!(cause(&mail_in(charset, log)).text, "ValueError: 在庫不足", "{charset}");
    }
}

#[test]
fn a_character_set_that_nothing_declares_costs_only_its_letters() {
    let text = cause(&encoded("windows-1252", COMPILER.log)).text;
    assert_eq!(text, COMPILER.cause.replace(['‘', '’'], "\u{fffd}"));
}

#[test]
fn utf16_with_no_byte_order_mark_is_refused_by_that_name() {
    let refusal = read(&utf16(COMPILER.log)[2..]).err().unwrap().to_string();
    assert!(refusal.contains("no byte order mark") && refusal.contains("iconv"), "{refusal}");
}

#[test]
fn zip_members_open_however_they_are_packed() {
    let archives: [&[u8]; 3] = [
        include_bytes!("packed/bzip2.zip"),
        include_bytes!("packed/deflate64.zip"),
        include_bytes!("packed/lzma.zip"),
    ];
    for archive in archives {
        assert_eq!(cause(archive).text, "tide.c:3:1: error: unknown type name 'gauge'");
    }
}
