//! The timestamps that services and tools put before a line.

use crate::pattern::Pattern;

/// What [`write`] starts a time with. No log does, so it is never taken for a prefix.
const MILLIS: &str = "\x01";

/// A timestamp, checked but not yet worked out: most lines' times are never asked for.
pub(crate) struct Stamp<'a> {
    /// Its length in bytes, with any brackets.
    pub len: usize,
    date: Option<&'a [u8]>,
    clock: &'a [u8],
    fraction: &'a [u8],
    zone: &'a [u8],
}

/// The timestamp at the start of `text`: a clock time, perhaps with an ISO date, a fraction, a
/// zone and brackets.
pub(crate) fn read(text: &[u8]) -> Option<Stamp<'_>> {
    match text {
        [b'0'..=b'9', ..] => written(text),
        [b'[', inner @ ..] => {
            let stamp = written(inner).filter(|stamp| inner.get(stamp.len) == Some(&b']'))?;
            Some(Stamp { len: stamp.len + 2, ..stamp })
        }
        _ => None,
    }
}

macro_rules! month {
    () => {
        "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*"
    };
}
macro_rules! date {
    () => {
        concat!(
            r"(?:\d{1,4}[-/.]\d\d?(?:[-/.]\d{1,4})?|\d{8}|",
            month!(),
            r" +\d\d?(?:,? \d{4})?|\d\d?[-/ ]",
            month!(),
            r"[-/ ]\d{2,4}),?[ T:_|@-]{1,3}"
        )
    };
}
macro_rules! clock {
        () => {
            r"\d\d?:\d\d:\d\d(?:[.,:]\d+)?(?: ?[AP]M\b)?(?:Z| ?[+-][01]\d:?\d\d\b)?(?: (?:UTC|GMT|[A-Z]{1,2}[DS]T|CET)\b)?"
        };
    }

/// A clock time, with a date in any usual form.
pub(crate) static TIME: Pattern = Pattern::new(concat!(
    "^(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? ",
    date!(),
    clock!(),
    r"(?: \d{4}\b)?|(?:",
    date!(),
    ")?",
    clock!(),
    ")"
));

/// The length of the [`TIME`] that `text` starts with.
pub(crate) fn any_len(text: &str) -> Option<usize> {
    // Few texts start with a number or a name and go on to a clock. The pattern is far slower.
    let start = &text.as_bytes()[..text.len().min(40)];
    let ([b'0'..=b'9', ..] | [b'A'..=b'W', b'a'..=b'u', ..]) = start else { return None };
    memchr::memchr_iter(b':', start).find(|&at| at > 0 && fits(&start[at - 1..], b"0:00:00"))?;
    TIME.matched(text).map(str::len)
}

/// Whether `text` counts seconds from a start or from 1970: `12s`, `3.456`, `01:30`, `1772359200`.
pub(crate) fn is_seconds(text: &str) -> bool {
    seconds(text).is_some_and(|(_, len)| len == text.len())
}

/// Such a count in milliseconds, and its length.
fn seconds(text: &str) -> Option<(i64, usize)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let unsigned = text.strip_prefix('+').unwrap_or(text);
    let (whole, rest) = unsigned.split_at(digits(unsigned));
    if (1..=3).contains(&whole.len()) && fits(rest.as_bytes(), b":00") {
        let seconds = number(whole.as_bytes()) * 60 + number(&rest.as_bytes()[1..3]);
        return Some((seconds * 1000, text.len() - rest.len() + 3));
    }
    let (fraction, rest) =
        rest.strip_prefix('.').map_or(("", rest), |rest| rest.split_at(digits(rest)));
    let unit = usize::from(rest.starts_with('s'));
    let millis = match whole.len() {
        13 | 16 | 19 if whole.starts_with('1') => number(&whole.as_bytes()[..13]),
        10 if whole.starts_with('1') => number(whole.as_bytes()) * 1000,
        1..=7 if unit > 0 || fraction.len() > 1 => number(whole.as_bytes()) * 1000,
        _ => return None,
    };
    Some((millis + thousandths(fraction.as_bytes()), text.len() - rest.len() + unit))
}

/// The time that `text` starts with, in any form that [`read`], [`any_len`] or [`is_seconds`]
/// knows: milliseconds since 1970, or else since midnight or the start.
pub(crate) fn millis(text: &str) -> Option<i64> {
    if let Some(written) = text.strip_prefix(MILLIS) {
        return written.split(' ').next()?.parse().ok();
    }
    let inner = text.trim_start_matches(['[', '(', '<', ' ']);
    match (read(text.as_bytes()), any_len(inner)) {
        (Some(stamp), len) if len.is_none_or(|len| len <= stamp.len) => Some(stamp.millis()),
        (_, Some(len)) => spelled_millis(&inner[..len]),
        _ => seconds(inner).map(|(millis, _)| millis),
    }
}

/// The time in what [`any_len`] has found. A date counts only with its year and in a sure order.
fn spelled_millis(text: &str) -> Option<i64> {
    const MONTHS: [&str; 12] =
        ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
    let found =
        pattern!(r"(\d\d?):(\d\d:\d\d(?:[.,]\d+)?) ?([AP]M)? ?([+-]\d\d:?\d\d)?").captures(text)?;
    let (before, after) = (&text[..found.range(0)?.start], &text[found.range(0)?.end..]);
    let hour = match (number(found.text(1).as_bytes()), found.get(3)) {
        (hour, Some(half)) => hour % 12 + if half == "PM" { 12 } else { 0 },
        (hour, None) => hour,
    };
    let numbers = || [before, after].into_iter().flat_map(|part| pattern!(r"\d+").matches(part));
    let named = || {
        let month = MONTHS.iter().position(|month| before.contains(month))? + 1;
        let (year, day) = (numbers().find(|n| n.len() == 4)?, numbers().find(|n| n.len() <= 2)?);
        Some(format!("{year}-{month:02}-{day:0>2}"))
    };
    let date = pattern!(r"^\d{4}-\d\d-\d\d").matched(before).map(str::to_owned).or_else(named);
    let date = date.as_deref().unwrap_or("1970-01-01");
    let iso = format!("{date}T{hour:02}:{}{}", found.text(2), found.text(4));
    Some(written(iso.as_bytes())?.millis())
}

/// A timestamp that [`millis()`] gives back as `millis`.
pub(super) fn write(millis: i64) -> String {
    format!("{MILLIS}{millis} ")
}

fn written(text: &[u8]) -> Option<Stamp<'_>> {
    let has_date = (fits(text, b"0000-00-00") || fits(text, b"0000/00/00"))
        && matches!(text.get(10), Some(b'T' | b' '));
    let (date, rest) = if has_date { (Some(&text[..10]), &text[11..]) } else { (None, text) };
    if !fits(rest, b"00:00:00") {
        return None;
    }
    let (clock, mut rest) = rest.split_at(8);
    let mut fraction: &[u8] = &[];
    if let [b'.' | b',', after @ ..] = rest
        && let digits @ 1.. = after.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count()
    {
        (fraction, rest) = after.split_at(digits);
    }
    let zone_len = match rest {
        [b'Z', ..] => 1,
        [b'+' | b'-', offset @ ..] if has_date && fits(offset, b"00:00") => 6,
        [b'+' | b'-', offset @ ..] if has_date && fits(offset, b"0000") => 5,
        _ => 0,
    };
    let (zone, rest) = rest.split_at(zone_len);
    Some(Stamp { len: text.len() - rest.len(), date, clock, fraction, zone })
}

/// Whether `text` starts like `shape`, in which `0` stands for any digit.
fn fits<const N: usize>(text: &[u8], shape: &[u8; N]) -> bool {
    let fits = |(byte, wanted): (&u8, &u8)| match wanted {
        b'0' => byte.is_ascii_digit(),
        _ => byte == wanted,
    };
    text.first_chunk::<N>().is_some_and(|start| start.iter().zip(shape).all(fits))
}

impl Stamp<'_> {
    /// Milliseconds since 1970, or since midnight if there is no date.
    pub(super) fn millis(&self) -> i64 {
        let Self { date, clock, fraction, zone, .. } = *self;
        let offset = match zone {
            [sign, h1, h2, .., m1, m2] => {
                let minutes = number(&[*h1, *h2]) * 60 + number(&[*m1, *m2]);
                if *sign == b'-' { -minutes } else { minutes }
            }
            _ => 0,
        };
        let hours = date.map_or(0, days_since_1970) * 24 + number(&clock[..2]);
        let minutes = hours * 60 + number(&clock[3..5]) - offset;
        (minutes * 60 + number(&clock[6..])) * 1000 + thousandths(fraction)
    }
}

fn thousandths(fraction: &[u8]) -> i64 {
    number(&[0, 1, 2].map(|place| *fraction.get(place).unwrap_or(&b'0')))
}

fn number(digits: &[u8]) -> i64 {
    digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0'))
}

fn days_since_1970(date: &[u8]) -> i64 {
    let (year, month, day) = (number(&date[..4]), number(&date[5..7]), number(&date[8..]));
    // With years that start in March, the leap day comes last.
    let (year, month) = if month > 2 { (year, month - 3) } else { (year - 1, month + 9) };
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469
}

#[cfg(test)]
mod tests {
    use super::*;

    fn millis(text: &str) -> Option<i64> {
        read(text.as_bytes()).filter(|stamp| stamp.len == text.len()).map(|stamp| stamp.millis())
    }

    #[test]
    fn reads_each_way_to_write_a_time() {
        assert_eq!(millis("1970-01-01T00:00:00Z"), Some(0));
        assert_eq!(millis("2024-02-29T12:00:00.1234567Z"), Some(1_709_208_000_123));
        assert_eq!(millis("[2024-02-29 14:00:00,5+02:00]"), Some(1_709_208_000_500));
        assert_eq!(millis("2024-02-29T06:30:00-0530"), Some(1_709_208_000_000));
        assert_eq!(millis("[01:02:03]"), Some(3_723_000));
        assert_eq!(super::millis(&write(i64::MIN)), Some(i64::MIN));
    }

    #[test]
    fn leaves_what_only_looks_like_a_time() {
        for text in ["2024-02-29", "1:02:03", "[01:02:03", "[ 12%]"] {
            assert_eq!(millis(text), None, "{text}");
        }
    }
}
