//! Whether the value that is given to a name is the secret. The surer the name and the form, the
//! less the value has to look like one.

use super::{Form, Name};
use crate::share::mask::names::{self, COOKIE, KEY, Sense, Strength};
use crate::share::mask::table::BARS;
use crate::share::mask::value::{Value, Within};
use crate::share::mask::{PASSWORD, looks, words};

/// A shorter number is a count or a limit, unless it is a password.
const LEAST_DIGITS: usize = 8;
/// After the bare word "token" or "secret", a shorter word is part of the sentence.
const LEAST_TOKEN: usize = 12;

impl Name<'_> {
    pub(super) fn holds(&self, value: &Value, form: Form) -> bool {
        let (text, rest) = (&self.near[value.range.clone()], &self.near[value.range.end..]);
        let is_folder = self.text.eq_ignore_ascii_case("pwd") && text.starts_with('/');
        if is_folder && !self.before.ends_with(';')
            || self.is_count(text)
            || looks::is_harmless_as(text, self.sense.kind)
            || text.starts_with(' ')
            || form == Form::Loose && is_complaint(text, value.is_quoted)
            || !value.is_quoted && self.is_source(text, rest, form)
        {
            return false;
        }
        let is_last = rest.chars().all(|c| c == ' ' || BARS.contains(&c))
            || rest.trim_start_matches('\\').starts_with([',', '}', '"', '\'']);
        match form {
            Form::Beside => self.holds_beside(text, value.is_quoted, is_last),
            Form::Tight if self.within() == Within::Query && text.len() >= LEAST_DIGITS => true,
            Form::Loose if self.sense.kind == COOKIE => {
                pattern!(r"\w=").is_match(text) || looks::is_password_like(text) && is_last
            }
            _ if self.sense.strength == Strength::Possible => {
                self.may_hold(text, value.is_quoted, form) && (is_last || form != Form::Loose)
            }
            Form::Tight | Form::Element => true,
            Form::Flag => is_argument(text, value.is_quoted),
            Form::Loose => self.holds_loosely(text, value.is_quoted, is_last),
        }
    }

    fn is_count(&self, value: &str) -> bool {
        let Sense { kind, strength } = self.sense;
        let may_be_digits = kind == PASSWORD && strength > Strength::Possible
            || self.text.to_ascii_lowercase().ends_with("pin");
        !may_be_digits
            && value.len() < LEAST_DIGITS
            && value.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// Whether the unquoted `value` is source code or the start of a structure.
    fn is_source(&self, value: &str, rest: &str, form: Form) -> bool {
        let is_structure = pattern!(r#"^[\[{(]+(?:\\?["']|[A-Z_]+=|$)"#).is_match(value);
        let is_argument = self.before.ends_with('(')
            || self.before.ends_with(", ")
            || pattern!(r"^(?:self|this)\.").is_match(self.text);
        let is_passed_on = (is_argument || form == Form::Loose && rest.starts_with([',', ';']))
            && value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_.".contains(&byte))
            && names::sense(value, "").is_some();
        let is_variable = form == Form::Tight && names::is_in_capitals(self.text) || self.is_flag();
        is_structure || is_passed_on || !is_variable && looks::is_code(value)
    }

    /// For a name with other meanings. Most keys are a map's or a cache's, and `PASS:` is a test's
    /// result.
    fn may_hold(&self, value: &str, is_quoted: bool, form: Form) -> bool {
        let is_label =
            self.is_word() && self.after().trim_start_matches(['\\', '"', '\'']).starts_with(':');
        match self.sense.kind {
            _ if value.starts_with('-') || value.contains("::") => false,
            KEY if is_label => looks::is_typed(value),
            PASSWORD if is_label && (self.text != "pass" || self.is_in_sentence()) => false,
            PASSWORD if is_label && is_quoted && pattern!(r"^\S{6,}\d\d$").is_match(value) => true,
            PASSWORD if form == Form::Tight && self.is_word() => true,
            _ => looks::is_password_like(value),
        }
    }

    fn holds_loosely(&self, value: &str, is_quoted: bool, is_last: bool) -> bool {
        let is_password = self.sense.kind == PASSWORD;
        let is_phrase = self.text.to_ascii_lowercase().ends_with("phrase") && self.starts_line();
        if looks::is_password_like(value) || is_phrase && !self.is_word() {
            true
        } else if self.is_in_sentence() {
            is_password && is_last && !is_prose(value)
        } else if is_quoted {
            true
        } else if is_prose(value) {
            false
        } else if self.sense.strength == Strength::Likely {
            is_last && self.starts_line() && !self.is_test()
        } else {
            is_last || names::is_in_capitals(self.text) || is_password && self.starts_line()
        }
    }

    fn holds_beside(&self, value: &str, is_quoted: bool, is_last: bool) -> bool {
        let is_password = self.sense.kind == PASSWORD;
        let is_joined = self.after().starts_with(':');
        // As in `group:artifact:version`, `passwd (1:4.13)` or `secret name=…`.
        let is_coordinate = self.before.ends_with(':') && !self.before.ends_with("/:")
            || value.starts_with('(')
            || pattern!(r"^[a-z]+=").is_match(value) && !is_quoted
            || value.contains([':', '=']) && !is_quoted && (is_joined || !looks::is_strong(value));
        if self.sense.strength != Strength::Sure || is_coordinate || self.is_test() {
            return false;
        }
        // A quoted password, or a line of a configuration file such as `requirepass …`.
        let is_given = is_quoted && self.after().starts_with(' ')
            || is_last
                && self.starts_line()
                && !is_joined
                && !self.text.contains(char::is_uppercase);
        let is_named = self.text.contains('_') || is_password;
        is_password && is_given && !is_prose(value)
            || looks::is_password_like(value)
                && !value.contains(' ')
                && (is_named || value.len() >= LEAST_TOKEN || looks::is_typed(value))
    }

    /// Whether it is one plain word after another, as in `could not read password: No such file`.
    pub(super) fn is_in_sentence(&self) -> bool {
        let before = self.before.strip_suffix(' ').unwrap_or_default();
        self.is_word()
            && !names::is_in_capitals(self.text)
            && !self.after().starts_with(" =")
            && before.ends_with(char::is_alphabetic)
    }

    pub(super) fn is_test(&self) -> bool {
        self.text.starts_with("test") || self.text.starts_with("Test")
    }
}

/// Whether what follows a flag is its argument, and neither another flag nor more of a sentence.
fn is_argument(value: &str, is_quoted: bool) -> bool {
    let is_password_like = looks::is_password_like(value);
    let is_flag = value.starts_with("--") || value.starts_with('-') && !is_password_like;
    // Docker's `--secret id=…` names one.
    !is_flag && !value.starts_with("id=") && (is_password_like || is_quoted || !is_prose(value))
}

fn is_prose(word: &str) -> bool {
    word.ends_with("...") || words::is_prose(word.trim_matches(|c: char| !c.is_alphanumeric()))
}

/// What a form says of a field, or the next link of a chain such as `no token: oauth2: expired`.
fn is_complaint(value: &str, is_quoted: bool) -> bool {
    let of_a_form = pattern!(concat!(
        r"(?i)^(?:(?:this|the|field|value|password|token|secret|key) ){0,3}",
        r"(?:is (?:required|invalid|incorrect|too \w+)",
        r"|(?:must|may not|cannot|can't) (?:not )?(?:be|contain|have) \w[\w ,]*)\.?$",
    ));
    of_a_form.is_match(value) || !is_quoted && pattern!(r"^[a-z]{3,8}\d?:$").is_match(value)
}
