//! A secret of several words that is printed without quotes.

use std::ops::Range;

use super::{Form, Name};
use crate::share::mask::names::{self, Strength};
use crate::share::mask::table::BARS;
use crate::share::mask::words::{EVERYDAY, MESSAGE, SETTINGS, STOCK, Words, is_ordinary};
use crate::share::mask::{PASSWORD, value};

/// The everyday words that start a phrase more often than a message.
static OPENERS: Words = Words::new("a an correct in it new open that the this");

impl Name<'_> {
    /// Where a value ends that may have several words, of which the first ends at `end`.
    pub(super) fn last_word_end(&self, text: &str, end: usize, form: Form) -> Option<usize> {
        let rest = self.near.get(end..).filter(|rest| rest.starts_with(' '))?;
        // As in `export 'PASSWORD=two words'`.
        let quote = ["'", "\""].into_iter().find(|quote| self.before.ends_with(quote));
        if let Some(quote) = quote.filter(|quote| !self.near[self.range.end..end].contains(quote)) {
            return value::closing(self.near, end, quote).filter(|_| !rest.contains('='));
        }
        // As in `[user=ci, password=two words]` and `'a=1&password=two words'`.
        let enclosed = pattern!(r#"^((?: [A-Za-z]+)+)(?:[\]}'"]|,? [\w.]+[=:]\S)"#).group(rest);
        let is_listed = self.before.contains(['[', '{', '\'', '"']) && self.sense.kind == PASSWORD;
        if let Some(words) = enclosed.filter(|_| is_listed && form == Form::Tight) {
            return Some(end + words.len());
        }
        let is_phrase = match form {
            Form::Loose => !rest.contains(": ") && !rest.contains('=') && !rest.contains(BARS),
            // Otherwise a command follows, for which the variable is set.
            Form::Tight => {
                self.sense.kind == PASSWORD
                    && !rest.contains(['=', '/', '│'])
                    && !rest.contains(" -")
            }
            _ => false,
        };
        let is_phrase = is_phrase && self.starts_line() && self.sense.strength == Strength::Sure;
        if is_phrase {
            return Some(text.trim_end().len().max(end));
        }
        self.further_words(rest, form).map(|length| end + length)
    }

    /// The length of a passphrase's later words in the middle of a line, if the next flag or
    /// setting shows where they end.
    fn further_words(&self, rest: &str, form: Form) -> Option<usize> {
        let words = match form {
            Form::Flag if self.text.ends_with("phrase") => pattern!(r"^((?: [A-Za-z]+\d*){2,}) -"),
            // A command follows a variable that is set for it.
            Form::Tight if !self.is_flag() && !names::is_in_capitals(self.text) => {
                pattern!(r"^((?: [A-Za-z]+\d*){2,}) \w+=")
            }
            _ => return None,
        };
        let words =
            words.group(rest).filter(|words| !words.split(' ').any(|it| MESSAGE.has(it)))?;
        (self.sense.kind == PASSWORD).then_some(words.len())
    }

    /// The run of plain words at `start`, unless it reads like a message or a command.
    pub(super) fn plain_words(&self, start: usize, form: Form) -> Option<Range<usize>> {
        if form == Form::Beside {
            return None;
        }
        let text = &self.near[start..];
        let words = self.wallet(text).or_else(|| self.passphrase(text, form))?;
        Some(start..start + words.len())
    }

    /// A wallet's words come from a list that has those of messages too.
    fn wallet<'a>(&self, text: &'a str) -> Option<&'a str> {
        let words = pattern!(r"^(?:[a-z]{3,8} ){11,23}[a-z]{3,8}\b");
        pattern!(r"(?i)mnemonic|phrase").is_match(self.text).then(|| words.matched(text))?
    }

    fn passphrase<'a>(&self, text: &'a str, form: Form) -> Option<&'a str> {
        let is_password = self.sense.kind == PASSWORD && self.sense.strength == Strength::Sure;
        // A shell would have quoted it, and a help text sets its descriptions further off.
        let is_command = pattern!(r"^\s*(?:\++|\$) |\bRUN ").is_match(self.before);
        if !is_password
            || is_command
            || self.after().starts_with("  ")
            || self.heads_a_message(form)
        {
            return None;
        }
        let run = pattern!(r"^([A-Za-z]+(?: [A-Za-z]+\d*)+)(?:$|[ ,;}\])])").group(text)?;
        let is_telling = |word: &str| MESSAGE.has(word) || SETTINGS.has(word);
        let words: Vec<&str> = run.split(' ').take_while(|word| !is_telling(word)).collect();
        let (first, (phrase, rest)) = (*words.first()?, text.split_at(words.join(" ").len()));
        let is_closed = pattern!(r"^(?:\s*$|[,;}\])]| -| \w+=)").is_match(rest);
        // A message's first word is not masked alone, so these go with their phrase or not at all.
        let is_opened = EVERYDAY.has(first);
        // Where nothing closes them, two or three more words are mostly a command or a remark.
        let least = match is_closed {
            true if is_opened => 2,
            true if form == Form::Loose => 3,
            _ => 4,
        };
        let is_other = match is_opened {
            true => phrase != run || !OPENERS.has(first),
            false => first.len() < 3 || STOCK.has(first),
        };
        let is_secret = words.len() >= least && !words.iter().all(|word| is_ordinary(word));
        (is_secret && !is_other).then_some(phrase)
    }

    /// As in `reading password: inappropriate ioctl for device`.
    fn heads_a_message(&self, form: Form) -> bool {
        let trouble = pattern!(r"(?i)\b(?:err|fail|fatal|warn|cannot|can't|unable|invalid|not\b)");
        let is_given = pattern!(r"(?i)\b(?:with|using) $").is_match(self.before);
        // A logger names the class that speaks.
        let is_class = pattern!(r"\.[A-Z][a-z]+[A-Z]\w+$").is_match(self.text);
        let is_told = is_class
            || self.is_test()
            || pattern!(r"(?:✗|✕|✖|×|✓|✔|●|\d\)) $").is_match(self.before)
            || trouble.is_match(self.before)
            || self.is_in_sentence() && !is_given;
        form == Form::Loose && is_told
    }
}
