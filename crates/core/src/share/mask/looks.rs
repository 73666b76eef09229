//! What a value looks like: a stand-in, a setting, a path, source code or a password.

use std::ops::Range;

use super::words::{EXTENSIONS, MASKS, SETTINGS, is_prose};
use super::{PASSWORD, REACH, jumble, names};

const SHAPED_LENGTHS: Range<usize> = 8..65;

/// Whether `value` is no secret, even in a secret's place.
pub(super) fn is_harmless(value: &str) -> bool {
    value.len() < REACH && (is_stand_in(value) || is_setting(value) || is_path(value))
}

/// [`is_harmless`], in the place of a secret of this `kind`. A key is often given as a file, but a
/// password that merely has a dot or a slash is none.
pub(super) fn is_harmless_as(value: &str, kind: &str) -> bool {
    let may_be_password = kind == PASSWORD && value.matches(['/', '\\']).count() < 2;
    if may_be_password {
        value.len() < REACH && (is_stand_in(value) || is_setting(value) || is_sql_type(value))
    } else {
        is_harmless(value)
    }
}

/// Whether `value` is a variable, or what another program put in a secret's place.
pub(super) fn is_stand_in(value: &str) -> bool {
    let bare = value.trim_matches(|c: char| !c.is_alphanumeric());
    let is_mask =
        value.bytes().all(|byte| b"xX*.-#\\\"'`[](){}<>,;|".contains(&byte) || byte >= 0x80)
            && bare.is_ascii()
            || value.starts_with("***")
            || value.contains("REDACTED")
            || value.starts_with(['[', '(', '*', '<'])
                && (MASKS.has(bare) || SETTINGS.has(bare) || is_prose(bare));
    is_mask || is_variable(value.trim_start_matches('\\'))
}

fn is_sql_type(value: &str) -> bool {
    pattern!(r"^(?i:n?(?:var)?(?:char2?|binary))\(\d+\)$").is_match(value)
}

fn is_variable(value: &str) -> bool {
    let expression = pattern!(concat!(
        r"^(?:",
        // `${{ secrets.TOKEN }}`, `{{ token }}` and `$(cat file)`, or their first words.
        r"(?:\$?\{\{|\$\(|\$\{)(?:\s.*)?|\$?\{\{.*\}\}|\$\([A-Za-z_][\w.-]*(?:\s.*|\))?",
        // `${TOKEN}`, `$DB_TOKEN` and `$env:TOKEN`, alone or with others.
        r"|(?:(?:[$#]\{[A-Za-z_][\w.]*(?::?[-?][^}]*)?\}|\$(?:[A-Z]+|[A-Z\d]*_[A-Z\d_]+|\d|(?i:env):\w+))[:/@.]?)+",
        // `%TOKEN%`, `%s` and `<your choice>`.
        r"|%[A-Z_.]+%|%[a-z]|%\(\w+\)s|<[A-Za-z]+[_ -][A-Za-z_ -]+>",
        r")$",
    ));
    // `$password`, `{token}` and `DEPLOY_TOKEN` are where the secret is kept.
    let name = pattern!(r"^(?:\$[A-Za-z_]+|[{<%][A-Za-z_.]+[}>%]|[A-Z_]+)$").matched(value);
    name.is_some_and(|name| names::sense(name, "").is_some())
        || value.starts_with(['$', '{', '#', '%', '<']) && expression.is_match(value)
}

/// Whether `value` is a switch, a small number, a version, a port mapping or a length of time.
fn is_setting(value: &str) -> bool {
    let number = pattern!(
        r"^(?:-?\d{1,3}|[~^v>=]*\d{1,3}(?:\.[\dx]{1,3}){1,3}(?:-[a-z]+[.\d]*)?|[\d.]+(?::\d+)+(?:/tcp|/udp)?|[(\[]?[\d.]{1,7}(?:ms|[smhd])[)\]]?)$"
    );
    SETTINGS.has(value) || number.is_match(value)
}

fn is_path(value: &str) -> bool {
    let rooted = pattern!(
        r"^(?:(?:~|\.\.?|\$\{?\w+\}?)?/[\w.@~-]*(?:/[\w.@~ +-]*)*|[A-Za-z]:[\\/][\w.~ \\/-]*)$"
    );
    // Base64 may start with a slash, and so may a password.
    let is_rooted = rooted.is_match(value)
        && (value.matches(['/', '\\']).count() > 1
            || !value.contains(|c: char| c.is_ascii_digit()))
        && !jumble::is_jumble(value);
    is_rooted
        || is_file(value)
        || pattern!(r"^/(?:tmp|var|home|Users|run|etc|usr|opt)/").is_match(value)
}

/// Whether `value` is a file's name, perhaps with its folders and a position in it.
fn is_file(value: &str) -> bool {
    let name = value.trim_end_matches(|c: char| c == ':' || c.is_ascii_digit());
    let has_extension =
        |name: &str| name.rsplit_once('.').is_some_and(|(_, end)| EXTENSIONS.has(end));
    (has_extension(value) || has_extension(name))
        && value.bytes().all(|byte| names::is_name_byte(byte) || b"/\\:".contains(&byte))
}

/// Whether `value` is an expression in a line of source, such as `self.token` or `read(path)`.
pub(super) fn is_code(value: &str) -> bool {
    let expression = pattern!(concat!(
        r"^[&*!@$]?(?:",
        r"(?:self|this|os|process|req|request|config|settings|args|opts|options|env|var|ctx)(?:\.|->)[A-Za-z_].*",
        // A call, an index or a generic type. A password's brackets hold its digits.
        r#"|[A-Za-z_]+(?:(?:\.|::|->)[A-Za-z_]\w*)*!?[(\[<](?:[A-Za-z_"'&:$)][^\d!#%@]*|0\].*)?"#,
        r"|[A-Za-z_]+(?:::\w+)+|[a-z_]+(?:\.[A-Za-z_]+)+[,;)]",
        r"|await|new|lambda|`.*\$\{.*",
        r")$",
    ));
    expression.is_match(value) && !pattern!(r"^[A-Z][a-z]+\([a-z]+\)\W?$").is_match(value)
}

/// Whether `value` is unlike words, numbers and file names, and so like a password or a token.
pub(super) fn is_password_like(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let mut parts = value.as_bytes().split(|byte| !byte.is_ascii_alphanumeric());
    let has_mixed_part = parts.any(|part| {
        part.iter().any(u8::is_ascii_digit) && part.iter().any(u8::is_ascii_alphabetic)
    });
    value.len() >= 6
        && has(u8::is_ascii_alphabetic)
        && (has_mixed_part || is_strong(value) || jumble::is_jumble(value))
        && !value.contains("://")
        && !is_harmless(value)
}

/// Whether `value` has what a password policy asks for, which few arguments have.
pub(super) fn is_strong(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let has_digit = has(u8::is_ascii_digit);
    let has_symbol =
        value.trim_end_matches(['!', '?']).contains(['!', '@', '#', '$', '%', '^', '&', '*']);
    let has_bracket = value.contains(['(', '[', '!']);
    value.len() >= 6
        && has(u8::is_ascii_lowercase)
        && (has_digit && (has(u8::is_ascii_uppercase) || has_bracket) || has_symbol)
}

/// Whether `value` has a symbol where people put one in a password, and no program puts one.
pub(super) fn is_typed(value: &str) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let symbol = pattern!(r"[\w)\]]!|[A-Za-z][@#$%&*]\d{3,}\W?$|^\$[A-Z][a-z]+\d{3,}$");
    has(u8::is_ascii_uppercase)
        && is_strong(value)
        && has(u8::is_ascii_digit)
        && !value.contains([' ', '/', '=', '\\'])
        && symbol.is_match(value)
}

/// Whether `value` has a shape that passwords and keys often have, and other strings seldom.
pub(super) fn is_shaped(value: &str) -> bool {
    if !SHAPED_LENGTHS.contains(&value.len())
        || value.contains([' ', '/', '\\', '=', ':', '<', '{'])
    {
        return false;
    }
    // A commit has 40 digits, and a checksum mostly 64.
    let is_key = value.len() == 32 && value.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_words_and_number =
        pattern!(r"^(?:(?:[A-Z][a-z]+){1,3}|[a-z]{10,}|(?:[a-z]{3,}-){2,3})\d{2,}$")
            .is_match(value);
    let is_address_or_version =
        pattern!(r"@(?:[\w-]+\.\w|[\^~v]\d)|^[a-z-]+@\d\d?(?:-[a-z]+)?$|^[a-z]+@[a-z\d-]{8,}$")
            .is_match(value);
    let has_symbol = value.contains(['!', '@', '#', '$', '%', '&', '*'])
        && value.starts_with(|c: char| c.is_ascii_alphanumeric())
        && value.contains(|c: char| c.is_ascii_digit())
        && is_strong(value)
        && !is_address_or_version;
    (is_key || is_words_and_number || has_symbol || jumble::is_jumble(value))
        && !is_harmless(value)
        && !is_code(value)
}
