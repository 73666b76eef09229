//! The things that happen to a log on its way.

use std::io::{Cursor, Write};

use base64::prelude::*;

/// A name, and what is done to a text.
pub type Form<T> = (&'static str, fn(&str) -> T);

/// What runners and terminals do.
pub const PRINTED: &[Form<String>] = &[
    ("16 colours", |log| each(log, |line| format!("\x1b[1;34m{line}\x1b[0m"))),
    ("256 colours", |log| each(log, |line| format!("\x1b[38;5;75m{line}\x1b[m"))),
    ("true colour", |log| each(log, |line| format!("\x1b[38;2;9;9;9m{line}\x1b[39m"))),
    ("lost escapes", |log| each(log, |line| format!("[1;34m{line}[0m"))),
    ("shown escapes", |log| each(log, |line| format!("^[[34m{line}^[[0m"))),
    ("progress", |log| log.replace("\nL", "\n 10%\r 99%\r\x1b[KL").replace("\ns", "\n|\x08/\x08s")),
    ("links", |log| log.replace("src/", "\x1b]8;;file:///src\x1b\\src/\x1b]8;;\x1b\\")),
    ("timestamps", stamp),
    ("redrawn timestamps", |log| each(&stamp(log), |line| format!("50%\r\x1b[2K{line}"))),
    ("clock times", |log| each(log, |line| format!("[09:15:02] {line}"))),
    ("gh columns", |log| each(&stamp(log), |line| format!("unit (linux)\tRun make\t{line}"))),
    ("Compose", |log| each(log, |line| format!("builder-1  | {line}"))),
    ("a named container", |log| each(log, |line| format!("builder | {line}"))),
    ("BuildKit", buildkit),
    ("a Jenkins branch", |log| each(log, |line| format!("[linux] {line}"))),
    ("Jenkins notes", |log| each(log, |line| format!("\x1b[8mha:////QUJD\x1b[0m{line}"))),
    ("GitLab's pieces", |log| {
        each(log, |line| {
            let (start, end) = line.split_at(line.floor_char_boundary(line.len() / 2));
            let time = "2024-05-03T09:15:02.123456Z";
            format!("{time} 01E {start}\n{time} 01E+{end}")
        })
    }),
    ("JSON records", |log| {
        each(log, |line| serde_json::json!({"msg": line, "pid": 4}).to_string())
    }),
    ("Ansible", ansible),
    ("Ansible on many lines", |log| {
        let result = serde_json::to_string_pretty(&ansible_result(log)).unwrap();
        format!("TASK [build] ****\nfatal: [agent]: FAILED! => {result}\n")
    }),
    ("Ansible's YAML", |log| {
        let stderr = serde_json::to_string(log).unwrap().replace("\\n", "\\\n    \\n");
        format!("TASK [build] ****\nfatal: [agent]: FAILED! => changed=true\n  stderr: {stderr}\n")
    }),
];

/// What people and pages do.
pub const PASSED_ON: &[Form<String>] = &[
    ("CRLF", |log| log.replace('\n', "\r\n")),
    ("no last newline", |log| log.trim_end().to_owned()),
    ("blank lines", |log| log.replace('\n', "\n\n")),
    ("no-break spaces", |log| log.replace("\n  ", "\n\u{a0}\u{a0}")),
    ("an indent", indent),
    ("an issue", issue),
    ("a gist", |log| {
        let rows = each(log, |line| format!("| {line} | |"));
        format!("Created\nMay 3, 2024\n{rows}Sign up for free\nto join this conversation\n")
    }),
    ("a quote", quote),
    ("a deep quote", |log| each(log, |line| format!("{} {line}", ">".repeat(40)))),
    ("a reply", reply),
    ("HyperKitty", |log| {
        format!(
            "New subject: error: disk full\n\n3 May 2024\n\n{log}\nShow replies by date\nERROR: older thread\n"
        )
    }),
    ("Pipermail", |log| {
        let links = "Previous message (by thread): [ci] fatal error: no disk\n\
                     Messages sorted by: [ date ] [ thread ]\n";
        format!(
            "[ci] red build\n{links}\n{log}\n{links}More information about the ci mailing list\n"
        )
    }),
    ("public-inbox", |log| {
        format!(
            "From: CI <ci@example.org>\nSubject: red build\nMessage-ID: <1@example.org> (raw)\n\n\
             {log}\n^ permalink raw reply\nerror: of another thread\n"
        )
    }),
];

/// What arrives as text, and is taken apart in one way only.
pub const REDIRECTED: &[Form<String>] = &[
    ("a JSON string", |log| serde_json::to_string(log).unwrap() + "\n"),
    ("a string without its quotes", |log| {
        serde_json::to_string(log).unwrap().trim_matches('"').into()
    }),
    ("a JSON field", |log| format!("{:#}\n", serde_json::json!({"id": 4, "trace": log}))),
    ("a JSON reply under its command", |log| {
        format!("$ curl $BUILD/log\n{}\n$ ", serde_json::json!({"id": 4, "trace": log}))
    }),
    ("the AWS CLI's text", |log| {
        each(log, |line| format!("EVENTS\t1714727709000\t{line}\t1714727702000"))
    }),
    ("a time above each line", |log| {
        each(log, |line| format!("2024-05-03 09:15:02.120\t\n{line}"))
    }),
    ("seconds below each line", |log| {
        log.lines().zip(1..).map(|(line, number)| format!("{number}\n{line}\n4s\n")).collect()
    }),
    ("CSV", |log| {
        let row =
            |line: &str| format!("2024-05-03T09:15:02Z,ci-1,\"{}\"", line.replace('"', "\"\""));
        format!("Date,Host,Content\n{}", each(log, row))
    }),
    ("CSV with one long cell", |log| {
        format!("\"@timestamp\";\"@message\"\n\"09:15:02\";\"{}\"\n", log.replace('"', "\"\""))
    }),
    ("a table", |log| {
        let rows = each(log, |line| format!("| 2024-05-03 09:15:02.000 | {line} |"));
        format!(
            "query:\n```\nfields @message\n```\n| @timestamp | @message |\n| --- | --- |\n{rows}"
        )
    }),
    ("syslog's returns", |log| each(log, |line| format!("{line}#015"))),
    ("a piece of HTML", |log| each(&quick_xml::escape::escape(log), |line| format!("{line}<br>"))),
    ("logfmt", |log| {
        each(log, |line| {
            format!("ts=2024-05-03T09:15:02Z level=info msg={}", serde_json::json!(line))
        })
    }),
    ("a narrow PowerShell", |log| powershell(log, 34)),
    ("PowerShell", |log| powershell(log, 119)),
    ("a mail's source", |log| format!("This came today.\n\n{}", source(quoted_printable(log)))),
    ("a base64 mail's source", |log| format!("This came today.\n\n{}", source(base64_mail(log)))),
    ("the source of an attachment", |log| {
        format!(
            "This came today.\n\n{}",
            source(attached("text/plain", "base64", &base64(log.as_bytes())))
        )
    }),
];

pub const WRAPPED: &[Form<String>] = &[
    ("wrapped words", wrap_words),
    ("wrapped at 72", |log| wrap(log, 72, |line| line.trim_end())),
    ("fold -s", |log| wrap(log, 80, |line| line)),
    ("fold", |log| {
        each(log, |line| {
            let characters: Vec<char> = line.chars().collect();
            characters.chunks(76).map(String::from_iter).collect::<Vec<_>>().join("\n")
        })
    }),
];

/// What character sets, mail programs and packers do.
pub const FILES: &[Form<Vec<u8>>] = &[
    ("lone CRs", |log| log.replace('\n', "\r").into()),
    ("a BOM", |log| format!("\u{feff}{log}").into()),
    ("UTF-16", utf16),
    ("big-endian UTF-16", |log| {
        format!("\u{feff}{log}").encode_utf16().flat_map(u16::to_be_bytes).collect()
    }),
    ("a mail in Windows-1252", |log| mail_in("windows-1252", log)),
    ("a mail in GB2312", |log| mail_in("GB2312", log)),
    ("a mail in Shift_JIS", |log| mail_in("Shift_JIS", log)),
    ("a mail in ISO-2022-JP", |log| mail_in("ISO-2022-JP", log)),
    ("UTF-8 under another name", |log| mail("text/plain; charset=iso-8859-1", "8bit", log)),
    ("a page in Windows-1252", |log| {
        encoded("windows-1252", &format!("<html><meta charset=windows-1252><pre>{}", escape(log)))
    }),
    ("stray bytes", |log| [log.replace('\n', "\0\n").as_bytes(), b"\xff\xc3\n"].concat()),
    ("a mail", |log| mail("text/plain", "8bit", log)),
    ("quoted-printable", quoted_printable),
    ("a mail with lone CRs", |log| {
        quoted_printable(log).into_iter().filter(|&byte| byte != b'\n').collect()
    }),
    ("base64", base64_mail),
    ("flowed text", flowed),
    ("HTML", |log| mail("text/html", "8bit", &format!("<pre>{}</pre>", escape(log)))),
    ("HTML with breaks", |log| {
        mail("text/html", "8bit", &escape(log).replace("  ", "&nbsp; ").replace('\n', "<br>\n"))
    }),
    ("a saved page", |log| format!("<!DOCTYPE html><body><pre>{}</pre>", escape(log)).into()),
    ("an attachment", |log| attached("text/plain", "8bit", log)),
    ("a packed attachment", |log| {
        attached("application/gzip", "base64", &base64(&gzip(log.as_bytes())))
    }),
    ("a forwarded mail", |log| {
        attached("message/rfc822", "8bit", &String::from_utf8(quoted_printable(log)).unwrap())
    }),
    ("a mailbox", |log| mbox(&[super::PASSED, log])),
    ("gzip", |log| gzip(log.as_bytes())),
    ("gzip members", |log| log.as_bytes().chunks(100).flat_map(gzip).collect()),
    ("xz", |log| log.as_bytes().chunks(400).flat_map(xz).collect()),
    ("zstd", |log| log.as_bytes().chunks(400).flat_map(zstd).collect()),
    ("zip", |log| zip(&[("build.log", log.as_bytes())])),
    ("tar", |log| tar(&[("build.log", log.as_bytes())])),
    ("tar.xz", |log| xz(&tar(&[("build.log", &utf16(log))]))),
];

fn each(log: &str, change: impl Fn(&str) -> String) -> String {
    log.lines().map(|line| change(line) + "\n").collect()
}

pub fn stamp(log: &str) -> String {
    each(log, |line| format!("2024-05-03T09:15:02.1234567Z {line}"))
}

pub fn buildkit(log: &str) -> String {
    each(log, |line| format!("#12 3.456 {line}"))
}

fn ansible_result(log: &str) -> serde_json::Value {
    let lines: Vec<_> = log.lines().collect();
    serde_json::json!({"msg": "non-zero return code", "rc": 2, "stderr": log, "stderr_lines": lines})
}

pub fn ansible(log: &str) -> String {
    format!("TASK [build] ****\nfatal: [agent]: FAILED! => {}\n", ansible_result(log))
}

pub fn indent(log: &str) -> String {
    each(log, |line| format!("    {line}"))
}

pub fn issue(log: &str) -> String {
    format!(
        "This is not the `fatal error: disk full` of last week.\n\n```sh\nmake || echo error\n```\n\n\
         ```text\n{log}```\n\nA good run ends in:\n\n```\nFinished: SUCCESS\n```\n"
    )
}

pub fn quote(log: &str) -> String {
    each(log, |line| format!("> {line}"))
}

pub fn reply(log: &str) -> String {
    let quoted = quote(log);
    format!(
        "I had expected\nerror: disk full\n\nOn Friday, the rota wrote:\n{quoted}\n-- \nthe packagers\n"
    )
}

pub fn wrap_words(log: &str) -> String {
    wrap(log, 76, |line| line.trim_end())
}

/// Breaks lines after a space, and lets `end` finish each piece but the last.
fn wrap(log: &str, width: usize, end: fn(&str) -> &str) -> String {
    each(log, |line| {
        let (mut wrapped, mut piece) = (String::new(), String::new());
        for word in line.split_inclusive(' ') {
            if piece.chars().count() + end(word).chars().count() > width {
                wrapped += &format!("{}\n", end(&std::mem::take(&mut piece)));
            }
            piece += word;
        }
        wrapped + &piece
    })
}

pub fn utf16(log: &str) -> Vec<u8> {
    format!("\u{feff}{log}")
        .replace('\n', "\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}

fn escape(log: &str) -> String {
    log.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn base64(bytes: &[u8]) -> String {
    bytes.chunks(57).map(|line| BASE64_STANDARD.encode(line) + "\n").collect()
}

pub fn mail(media: &str, encoding: &str, body: &str) -> Vec<u8> {
    let text = format!(
        "From: CI <ci@example.org>\nSubject: =?UTF-8?Q?nightly_=C2=BB_red?=\nContent-Type: {media}\n\
         Content-Transfer-Encoding: {encoding}\n\n{body}"
    );
    text.replace('\n', "\r\n").into()
}

pub fn encoded(charset: &str, text: &str) -> Vec<u8> {
    encoding_rs::Encoding::for_label(charset.as_bytes()).unwrap().encode(text).0.into()
}

pub fn mail_in(charset: &str, log: &str) -> Vec<u8> {
    [mail(&format!("text/plain; charset={charset}"), "8bit", ""), encoded(charset, log)].concat()
}

fn source(mail: Vec<u8>) -> String {
    String::from_utf8(mail).unwrap().replace('\r', "")
}

/// Standard error as Windows PowerShell redirects it, on a console that has room for `width`.
pub fn powershell(log: &str, width: usize) -> String {
    let broken =
        each(&format!("build.exe : {}", log.lines().next().unwrap()), |line| break_at(line, width));
    let category = "+ CategoryInfo          : NotSpecified: (the first line, as far as there is \
                    room for it in the record:String) [], RemoteException";
    let indented = |text: &str| {
        let characters: Vec<char> = text.chars().collect();
        let pieces = characters.chunks(width - 5).map(String::from_iter);
        format!("    {}\n", pieces.collect::<Vec<_>>().join(" \n    "))
    };
    let rest = each(log.split_once('\n').unwrap_or_default().1, |line| break_at(line, width));
    let (category, id) =
        (indented(category), indented("+ FullyQualifiedErrorId : NativeCommandError"));
    format!("{broken}At line:1 char:1\n+ build 2>&1\n+ ~~~~~~~~~~\n{category}{id} \n{rest}")
}

/// Breaks a line after a space, or inside a word that is longer than `width`.
fn break_at(line: &str, width: usize) -> String {
    let mut pieces = vec![String::new()];
    for word in line.split_inclusive(' ') {
        let (used, len) = (pieces.last().unwrap().chars().count(), word.chars().count());
        if used + len > width && len <= width {
            pieces.push(String::new());
        }
        for character in word.chars() {
            if pieces.last().unwrap().chars().count() == width {
                pieces.push(String::new());
            }
            pieces.last_mut().unwrap().push(character);
        }
    }
    pieces.join("\n")
}

pub fn base64_mail(log: &str) -> Vec<u8> {
    mail("text/plain; charset=utf-8", "base64", &base64(log.as_bytes()))
}

pub fn quoted_printable(log: &str) -> Vec<u8> {
    let encode = |&byte: &u8| match byte {
        b'=' | 0x80.. => format!("={byte:02X}"),
        _ => char::from(byte).to_string(),
    };
    let body = each(log, |line| {
        let pieces = line.as_bytes().chunks(24).map(|piece| piece.iter().map(encode).collect());
        pieces.collect::<Vec<String>>().join("=\n")
    });
    mail("text/plain; charset=utf-8", "quoted-printable", &body)
}

pub fn flowed(log: &str) -> Vec<u8> {
    let stuffed = each(&wrap(&each(log, |line| line.trim_end().into()), 60, |line| line), |line| {
        format!("{}{line}", if line.starts_with([' ', '>']) { " " } else { "" })
    });
    mail("text/plain; format=flowed", "8bit", &stuffed)
}

pub fn attached(media: &str, encoding: &str, content: &str) -> Vec<u8> {
    let parts = format!(
        "--cut\n\nThe build failed with an error.\n--cut\nContent-Type: {media}\n\
         Content-Disposition: attachment; filename=\"build.log\"\n\
         Content-Transfer-Encoding: {encoding}\n\n{}\n--cut--\n",
        content.replace("\r\n", "\n")
    );
    mail("multipart/mixed;\n boundary=\"cut\"", "8bit", &parts)
}

pub fn mbox(logs: &[&str]) -> Vec<u8> {
    let envelope = b"From ci@example.org Fri May  3 09:15:02 2024\n";
    logs.iter()
        .flat_map(|log| [envelope, &mail("text/plain", "8bit", log)[..], b"\n"].concat())
        .collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn xz(bytes: &[u8]) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut packer = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn tar(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, name, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}
