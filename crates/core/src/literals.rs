//! Finds literals of which every match of a regex holds one, so that the regex need neither be
//! compiled nor run for a line that has none.
//!
//! regex-syntax's own extractor gives prefixes and suffixes alone, and spells out every casing.

use regex_syntax::hir::{Class, Hir, HirKind};

/// A shorter literal is on too many lines to save any work, and the scan cannot look for it.
const MIN_LENGTH: usize = 4;
/// A literal this long is rare enough that a smaller set is worth more than a longer literal.
const RARE_LENGTH: usize = 14;
/// More bytes would only make the scan's automaton larger.
const MAX_LENGTH: usize = 24;
/// How many spellings `(a|b)c(d|e)` may be multiplied out to.
const MAX_SPELLINGS: usize = 8;

type Literals = Vec<Vec<u8>>;

/// How the literals will be looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Case {
    Exact,
    /// They are given in ASCII lower case.
    Ignored,
}

/// The literals, or none if the regex has no useful ones.
pub(crate) fn literals(hir: &Hir, case: Case) -> Literals {
    let mut literals = required(hir, case);
    if shortest(&literals) < MIN_LENGTH {
        return Vec::new();
    }
    let mut distinct = Literals::new();
    for literal in &mut literals {
        literal.truncate(MAX_LENGTH);
        if !distinct.contains(literal) {
            distinct.push(std::mem::take(literal));
        }
    }
    distinct
}

/// The recursion is bounded by the parser's limit on nesting.
fn required(hir: &Hir, case: Case) -> Literals {
    match hir.kind() {
        HirKind::Capture(capture) => required(&capture.sub, case),
        HirKind::Repetition(repetition) if repetition.min > 0 => required(&repetition.sub, case),
        HirKind::Concat(parts) => required_in_sequence(parts, case),
        HirKind::Alternation(branches) => {
            let sets: Vec<_> = branches.iter().map(|branch| required(branch, case)).collect();
            if sets.iter().any(Vec::is_empty) { Vec::new() } else { sets.concat() }
        }
        _ => spellings(hir, case).unwrap_or_default(),
    }
}

fn required_in_sequence(parts: &[Hir], case: Case) -> Literals {
    let mut best = Literals::new();
    let mut consider = |candidate: &Literals| {
        if worth(candidate) > worth(&best) {
            best.clone_from(candidate);
        }
    };
    // `run` grows through small alternations; `plain` starts afresh after each.
    let (mut run, mut plain) = (empty_text(), empty_text());
    for part in parts {
        let Some(next) = spellings(part, case) else {
            consider(&required(part, case));
            (run, plain) = (empty_text(), empty_text());
            continue;
        };
        plain = product(&plain, &next).filter(|set| set.len() == 1).unwrap_or_else(empty_text);
        run = product(&run, &next).unwrap_or(next);
        consider(&run);
        consider(&plain);
    }
    best
}

/// Every text that `hir` can match, if there are few.
fn spellings(hir: &Hir, case: Case) -> Option<Literals> {
    let set = match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => empty_text(),
        HirKind::Literal(literal) if case == Case::Exact => vec![literal.0.to_vec()],
        HirKind::Class(_) if case == Case::Exact => return None,
        HirKind::Literal(literal) => vec![literal.0.to_ascii_lowercase()],
        HirKind::Class(class) => vec![vec![one_letter(class)?]],
        HirKind::Capture(capture) => spellings(&capture.sub, case)?,
        HirKind::Repetition(repetition) if repetition.max == Some(1) => {
            [spellings(&repetition.sub, case)?, empty_text()].concat()
        }
        HirKind::Repetition(_) => return None,
        HirKind::Concat(parts) => parts
            .iter()
            .try_fold(empty_text(), |set, part| product(&set, &spellings(part, case)?))?,
        HirKind::Alternation(branches) => branches
            .iter()
            .map(|branch| spellings(branch, case))
            .collect::<Option<Vec<_>>>()?
            .concat(),
    };
    (set.len() <= MAX_SPELLINGS).then_some(set)
}

/// The letter of a class such as `[Ee]`, which is also what `(?i)e` becomes.
pub(crate) fn one_letter(class: &Class) -> Option<u8> {
    let class = match class {
        Class::Unicode(class) => class.clone(),
        Class::Bytes(class) => class.to_unicode_class()?,
    };
    let mut letters = class
        .iter()
        .flat_map(|range| range.start()..=range.end())
        // Unicode folds the long s and the Kelvin sign to s and k. No tool prints them so.
        .filter(|letter| !matches!(letter, '\u{17f}' | '\u{212a}'))
        .map(|letter| letter.to_ascii_lowercase());
    let first = letters.next().filter(char::is_ascii)?;
    letters.all(|letter| letter == first).then_some(first as u8)
}

fn empty_text() -> Literals {
    vec![Vec::new()]
}

fn product(heads: &Literals, tails: &Literals) -> Option<Literals> {
    let joined =
        heads.iter().flat_map(|head| tails.iter().map(move |tail| [&head[..], tail].concat()));
    (heads.len() * tails.len() <= MAX_SPELLINGS).then(|| joined.collect())
}

fn shortest(literals: &Literals) -> usize {
    literals.iter().map(Vec::len).min().unwrap_or(0)
}

fn worth(literals: &Literals) -> impl Ord {
    let length = shortest(literals);
    (length.min(RARE_LENGTH), std::cmp::Reverse(literals.len()), length)
}
