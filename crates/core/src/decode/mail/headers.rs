//! The header of a mail or of one of its parts.

use mail_parser::parsers::MessageStream;
use mail_parser::{ContentType, HeaderValue};

/// Fields that only mail has, and then fields that an HTTP reply in a log has too.
const MAIL_FIELDS: [&str; 7] =
    ["from", "to", "subject", "message-id", "mime-version", "received", "return-path"];
const SHARED_FIELDS: [&str; 3] = ["date", "content-type", "content-transfer-encoding"];

/// Header lines, with the blank line that ends them.
#[derive(Clone, Copy)]
pub(super) struct Headers<'a>(pub &'a [u8]);

impl<'a> Headers<'a> {
    /// The header that `entity` starts with, which may be empty, and the body.
    pub(super) fn split(entity: &'a [u8]) -> (Self, &'a [u8]) {
        let mut len = 0;
        for line in super::lines(entity) {
            let is_blank = matches!(line, b"\n" | b"\r\n");
            let is_folded = len > 0 && matches!(line, [b' ' | b'\t', ..]);
            let is_envelope = len == 0 && line.starts_with(b"From ");
            if is_blank || is_folded || is_envelope || field_name(line).is_some() {
                len += line.len();
                if !is_blank {
                    continue;
                }
            }
            break;
        }
        (Self(&entity[..len]), &entity[len..])
    }

    pub(super) fn are_of_mail(self) -> bool {
        let fields: Vec<_> = super::lines(self.0).filter_map(field_name).collect();
        let has = |name: &str| fields.iter().any(|it| it.eq_ignore_ascii_case(name.as_bytes()));
        let count = |names: &[&str]| names.iter().filter(|name| has(name)).count();
        let of_mail = count(&MAIL_FIELDS);
        of_mail > 0 && of_mail + count(&SHARED_FIELDS) > 1
    }

    /// A stream that stands at the start of a field's value.
    fn field(self, name: &str) -> Option<MessageStream<'a>> {
        let mut at = 0;
        for line in super::lines(self.0) {
            if field_name(line).is_some_and(|found| found.eq_ignore_ascii_case(name.as_bytes())) {
                return Some(MessageStream::new(&self.0[at + name.len() + 1..]));
            }
            at += line.len();
        }
        None
    }

    pub(super) fn text(self, name: &str) -> Option<String> {
        Some(self.field(name)?.parse_unstructured().into_text()?.into_owned())
    }

    /// A field that is written like `Content-Type`, with attributes.
    pub(super) fn typed(self, name: &str) -> Option<ContentType<'a>> {
        match self.field(name)?.parse_content_type() {
            HeaderValue::ContentType(value) => Some(value),
            _ => None,
        }
    }
}

fn field_name(line: &[u8]) -> Option<&[u8]> {
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.');
    let len = line.iter().take_while(is_name).count();
    (len > 0 && line.get(len) == Some(&b':')).then(|| &line[..len])
}
