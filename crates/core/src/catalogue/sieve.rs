//! One automaton for all the rules that have no literal for the log's scan to look for.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::{Input, MatchKind, PatternSet};
use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Hir, HirKind, Look, Repetition};

use super::RuleId;

/// The automaton is built as lines need it, and starts afresh when it has grown to this size.
const MOST_STATE_BYTES: usize = 64 << 20;

/// Tells in one pass over a line which of some rules may match it.
pub(crate) struct Sieve {
    rules: Vec<RuleId>,
    /// `None` if there are no rules, or more than it can hold.
    automaton: Option<DFA>,
}

/// A [`Sieve`] with the states that it has built so far.
pub(crate) struct Sifting<'a> {
    sieve: &'a Sieve,
    cache: Option<Cache>,
    found: PatternSet,
}

impl Sieve {
    pub(super) fn new<'a>(patterns: impl Iterator<Item = (RuleId, &'a str)>) -> Self {
        let (rules, patterns): (_, Vec<_>) = patterns
            .filter_map(|(rule, source)| Some((rule, widened(&regex_syntax::parse(source).ok()?))))
            .unzip();
        Self { rules, automaton: automaton(&patterns) }
    }

    pub(super) fn start(&self) -> Sifting<'_> {
        let cache = self.automaton.as_ref().map(DFA::create_cache);
        Sifting { sieve: self, cache, found: PatternSet::new(self.rules.len()) }
    }
}

impl Sifting<'_> {
    /// Adds to `rules` each rule that matches `text`, and perhaps a few that do not.
    pub(crate) fn sift(&mut self, text: &str, rules: &mut Vec<RuleId>) {
        let Sieve { rules: all, automaton } = self.sieve;
        if all.is_empty() {
            return;
        }
        let sifted = automaton.as_ref().zip(self.cache.as_mut()).and_then(|(automaton, cache)| {
            automaton.try_which_overlapping_matches(cache, &Input::new(text), &mut self.found).ok()
        });
        if sifted.is_none() {
            rules.extend(all);
        } else if !self.found.is_empty() {
            rules.extend(self.found.iter().map(|pattern| all[pattern.as_usize()]));
            self.found.clear();
        }
    }
}

fn automaton(patterns: &[Hir]) -> Option<DFA> {
    patterns.first()?;
    let shape = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
    let nfa = thompson::Compiler::new().configure(shape).build_many_from_hir(patterns).ok()?;
    let config = DFA::config().match_kind(MatchKind::All).cache_capacity(MOST_STATE_BYTES);
    DFA::builder().configure(config).build_from_nfa(nfa).ok()
}

/// A pattern that matches whatever `hir` does, without Unicode's tables, which would make the
/// automaton hundreds of times larger. The recursion is bounded by the parser's limit on nesting.
fn widened(hir: &Hir) -> Hir {
    match hir.kind() {
        HirKind::Class(Class::Unicode(class)) if !class.is_ascii() => {
            let ascii = class.iter().filter(|range| range.start().is_ascii());
            let ascii = ascii.map(|range| (range.start() as u8, range.end().min('\x7f') as u8));
            let rest = Box::new(bytes([(0x80, 0xbf)]));
            let rest = Hir::repetition(Repetition { min: 0, max: None, greedy: true, sub: rest });
            Hir::alternation(vec![bytes(ascii), Hir::concat(vec![bytes([(0xc0, 0xff)]), rest])])
        }
        HirKind::Look(Look::Start | Look::End) => hir.clone(),
        HirKind::Look(_) => Hir::empty(),
        HirKind::Capture(capture) => widened(&capture.sub),
        HirKind::Repetition(repetition) => {
            Hir::repetition(repetition.with(widened(&repetition.sub)))
        }
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(widened).collect()),
        HirKind::Alternation(branches) => Hir::alternation(branches.iter().map(widened).collect()),
        HirKind::Empty | HirKind::Literal(_) | HirKind::Class(_) => hir.clone(),
    }
}

fn bytes(ranges: impl IntoIterator<Item = (u8, u8)>) -> Hir {
    let ranges = ranges.into_iter().map(|(start, end)| ClassBytesRange::new(start, end));
    Hir::class(Class::Bytes(ClassBytes::new(ranges)))
}
