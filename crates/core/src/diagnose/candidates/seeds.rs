//! The places where a candidate may begin.

use rustc_hash::{FxHashMap, FxHashSet};
use whyfail_protocol::{LineId, LineSpan, Outcome};

use crate::catalogue::Claim;
use crate::diagnose::failed_run::FailedRun;
use crate::diagnose::shapes::{announces_failure, has_words, is_a_pass};
use crate::diagnose::silent_check;
use crate::diagnose::wording::Wording;
use crate::structure::{Block, Extent, Rank, Role};

/// Of each role this many blocks are taken, from each end of the failed steps.
const MOST_OF_A_ROLE: usize = 100;
/// Outside the failed steps, fewer will do.
const MOST_OUTSIDE: usize = 20;
/// Before a failure is reported, this many lines are taken whatever they say.
const TAIL: usize = 25;
/// How far back those are looked for.
const TAIL_REACH: u32 = 400;

/// A recognised block, or a line that no recogniser took an interest in.
#[derive(Clone)]
pub(super) struct Seed {
    pub role: Option<Role>,
    pub span: LineSpan,
    pub line: LineId,
    pub location: Option<Box<str>>,
    /// The block that names its test or action.
    pub titled: Option<usize>,
}

impl Seed {
    fn of_line(line: LineId) -> Self {
        Self { role: None, span: LineSpan::single(line), line, location: None, titled: None }
    }

    fn of_block(index: usize, block: &Block) -> Self {
        let Block { role, span, line, .. } = *block;
        let titled = block.title.is_some().then_some(index);
        Self { role: Some(role), span, line, location: block.location.clone(), titled }
    }

    /// Whether it is a lone line, known by no more than a word or a position in it.
    pub(super) fn is_loose(&self) -> bool {
        use Role::*;
        self.span.len() == 1 && matches!(self.role, None | Some(Error | Mention | Warning | Lint))
    }
}

/// In the order of their lines, at most one for each.
pub(super) fn find(run: &FailedRun) -> Vec<Seed> {
    let mut seeds = recognised(run);
    if seeds.iter().all(|seed| seed.role != Some(Role::FailedTest)) {
        let verdicts = seeds.iter().filter(|seed| seed.role == Some(Role::TestVerdict));
        let explained: Vec<Seed> = verdicts.take(5).filter_map(|it| explanation(run, it)).collect();
        seeds.extend(explained);
    }
    seeds.extend(unrecognised(run, &seeds).into_iter().map(Seed::of_line));
    seeds.extend(silent_check::at_end(run).map(Seed::of_line));
    // The sort is stable: of two seeds on one line, a failed test is kept, or else a block.
    seeds.sort_by_key(|seed| (seed.line, seed.role != Some(Role::FailedTest)));
    seeds.dedup_by_key(|seed| seed.line);
    seeds.retain(|seed| run.may_blame(seed.line));
    seeds
}

fn recognised(run: &FailedRun) -> Vec<Seed> {
    let mut blocks = first_of_each_role(run, run.blocks());
    blocks.extend(first_of_each_role(run, run.blocks().rev()));
    blocks.sort_by_key(|&(index, _)| index);
    blocks.dedup_by_key(|&mut (index, _)| index);
    let mut seeds: Vec<Seed> = Vec::new();
    for (index, block) in blocks {
        // A test's message is often the head of a stack trace, which knows the root and the frame.
        let heads_it = |test: &&mut Seed| {
            (test.role, block.role) == (Some(Role::FailedTest), Role::Exception)
                && block.span.contains(test.line)
        };
        match seeds.last_mut().filter(heads_it) {
            Some(test) => {
                (test.line, test.span.end) = (block.line, test.span.end.max(block.span.end));
                test.location = block.location.clone().or(test.location.take());
            }
            None => seeds.push(Seed::of_block(index, block)),
        }
    }
    seeds
}

fn first_of_each_role<'a>(
    run: &FailedRun,
    blocks: impl Iterator<Item = (usize, &'a Block)>,
) -> Vec<(usize, &'a Block)> {
    let mut counts: FxHashMap<(Role, bool), usize> = FxHashMap::default();
    let has_room = |(_, block): &(usize, &Block)| {
        let is_inside = run.scope_of(block.line).is_some()
            && !run.is_pardoned(block.line)
            && run.is_new(block.line) != Some(false);
        let count = counts.entry((block.role, is_inside)).or_default();
        *count += 1;
        *count <= if is_inside { MOST_OF_A_ROLE } else { MOST_OUTSIDE }
    };
    blocks.filter(has_room).collect()
}

/// Where a test that was only marked as failed is explained under its name.
fn explanation(run: &FailedRun, verdict: &Seed) -> Option<Seed> {
    const FURTHEST: u32 = 5_000;
    const SHORTEST_NAME: usize = 8;
    let name = run.outline.blocks[verdict.titled?].title.as_deref()?;
    let end = run.bounds(Some(run.scope_of(verdict.line)?)).end;
    let message = pattern!(r"(?i)\bexpected|assert|error:|exception|difference|\bactual");
    let explains_itself =
        verdict.location.is_some() && message.is_match(&run.line(verdict.line).text);
    if name.len() < SHORTEST_NAME || explains_itself {
        return None;
    }
    let from = |line: LineId, reach: u32| {
        run.lines(verdict.line, LineSpan::new(line, end.min(line.plus(reach))).iter())
    };
    // The mark may have the message after the name, where the heading has the name alone.
    let headings = from(verdict.line.plus(1), FURTHEST).filter(|line| {
        line.text.contains(name)
            || (line.text.len() >= 2 * SHORTEST_NAME && name.contains(&line.text))
    });
    headings.take(3).find_map(|heading| {
        let count = pattern!(r"^\d+ \w+$|: \d+$");
        let mut account = from(heading.id, 12).take_while(|line| !count.is_match(&line.text));
        let line = account.find(|line| message.is_match(&line.text))?.id;
        let span = LineSpan::inclusive(heading.id, line);
        Some(Seed { role: Some(Role::FailedTest), span, line, location: None, ..*verdict })
    })
}

/// Lines that a rule matched, those under a failure's heading, those that a run which passed
/// lacks, those that break a row of passes, and those that a failed step or tool printed last.
fn unrecognised(run: &FailedRun, known: &[Seed]) -> Vec<LineId> {
    let inside: Vec<&Seed> = known.iter().filter(|it| run.scope_of(it.line).is_some()).collect();
    let is_worded = |line: &LineId| has_words(&run.line(*line).text);
    let role_around = |line: LineId| {
        let around = known.iter().rfind(|seed| seed.span.len() > 1 && seed.span.contains(line));
        around.and_then(|seed| seed.role)
    };
    let is_free = |line: LineId| {
        !run.is_recognised(line) && role_around(line).is_none_or(|role| role == Role::Action)
    };

    let reports = || inside.iter().filter(|seed| seed.role.is_some_and(Role::passes_a_fault_on));
    let actions = reports().filter(|report| report.role == Some(Role::Action));
    let scopes = || run.settled.scopes.iter().take(5).map(|scope| scope.span);
    let ends: FxHashSet<LineId> = (scopes().map(|span| span.end))
        .chain(actions.take(3).map(|action| action.span.end))
        .chain(reports().take(2).chain(reports().rev().take(3)).map(|report| report.span.start))
        .collect();
    let tails = ends.into_iter().flat_map(|end| {
        let before = LineSpan::new(run.settled.span.start.max(end.minus(TAIL_REACH)), end);
        // What a tool printed before its word of success is not why the run failed.
        let mut passes = run.settled.endings.iter().rev().skip_while(|ending| ending.line >= end);
        let pass = passes.find(|it| it.outcome == Outcome::Passed && it.of >= Extent::Tool);
        let floor = pass.filter(|it| run.log.lane(it.line) == run.log.lane(end.minus(1)));
        // If nothing follows that word, it may not have been one.
        let is_followed = |floor: &LineId| {
            LineSpan::new(*floor, end).iter().filter(is_worded).any(|line| {
                is_free(line)
                    || inside
                        .iter()
                        .any(|it| it.line == line && !it.role.is_some_and(Role::passes_a_fault_on))
            })
        };
        let floor = floor.map(|ending| ending.line.plus(1).max(before.start)).filter(is_followed);
        let floor = floor.unwrap_or_default();
        before.iter().rev().take_while(move |&line| line >= floor).filter(is_worded).take(TAIL)
    });
    let headings = inside.iter().filter(|seed| announces_failure(&run.line(seed.line).text));
    let introduced = headings
        .filter_map(|heading| run.below(heading.line, 3).find(|line| has_words(&line.text)))
        .map(|line| line.id);
    let news = scopes().filter(|_| run.baseline.is_some()).flat_map(|span| {
        let new = span.iter().rev().filter(|&line| run.is_new(line) == Some(true));
        new.filter(is_worded).take(MOST_OF_A_ROLE)
    });
    let odd = scopes().take(1).flat_map(|span| between_passes(run, span));
    // A silent step may act on what an earlier one printed, but not on what the service said between.
    let is_widened = run.settled.scopes[0].is_widened;
    let is_output = |line| run.steps_around(line).any(|(_, step)| step.rank >= Rank::Step);
    let tells = |line| {
        !is_widened || is_output(line) || Wording::of(&run.line(line).text).speaks_of_a_fault()
    };
    let tails = tails.filter(|&line| !run.is_in_clean_up(line) && tells(line));
    let lines = tails.chain(introduced).chain(news).chain(odd).filter(|&line| is_free(line));

    let matches = run.matches_in(run.settled.span).iter().map(|found| found.0);
    let matches = matches.filter(|&line| run.may_blame(line));
    let matched = matches.clone().take(MOST_OF_A_ROLE).chain(matches.rev().take(MOST_OF_A_ROLE));
    let matched = matched.filter(|&line| {
        run.claim_at(line) == Some(Claim::Custom)
            || is_free(line)
            || role_around(line) == Some(Role::Relay)
    });
    let marked = run.mail.new_lines.iter().copied().take(MOST_OF_A_ROLE);
    lines.chain(matched).chain(marked.filter(|&line| role_around(line).is_none())).collect()
}

/// The last few lines of `span` that stand alone among those of tests that passed.
fn between_passes(run: &FailedRun, span: LineSpan) -> Vec<LineId> {
    const REACH: u32 = 2_000;
    const MOST: usize = 5;
    let has_passed = |line: LineId| {
        let text = run.log.unrendered(line);
        ["ok", "OK", "PASS"].iter().any(|word| text.contains(word))
            && is_a_pass(&run.line(line).text)
    };
    let lines = LineSpan::new(span.start.max(span.end.minus(REACH)), span.end);
    let rows: Vec<(LineId, bool)> = lines.iter().map(|line| (line, has_passed(line))).collect();
    let odd = rows.windows(3).rev().filter(|rows| rows[0].1 && !rows[1].1 && rows[2].1);
    odd.map(|rows| rows[1].0).take(MOST).collect()
}
