//! The way in: from inputs to analysed logs.

use std::io::Read;

use rustc_hash::FxHashSet;
use whyfail_protocol::Outcome;

use crate::analysis::Analysis;
use crate::catalogue::Catalogue;
use crate::decode::{Allowance, MOST_BYTES, Refusal, decode};
use crate::log::Log;
use crate::pattern::Pattern;
use crate::services::SERVICES;
use crate::structure::Role;
use crate::unwrap::{split_jobs, unwrap};

/// Analyses the log in `input`. If it holds several, this is the one that failed.
pub fn analyse(input: impl Read, catalogue: &Catalogue) -> Result<Analysis, Refusal> {
    let mut reader = Reader::new(catalogue);
    reader.read("log", input)?;
    Ok(reader.finish()?.into_best())
}

/// Reads one or more inputs, each of which may hold several logs.
pub struct Reader {
    catalogue: Catalogue,
    allowance: Allowance,
    analyse: fn(Log, &Catalogue) -> Analysis,
    logs: Vec<Analysis>,
    /// For each log, whether it is the text of a mail.
    is_mail: Vec<bool>,
}

impl Reader {
    /// A reader that explains failures with `catalogue`.
    pub fn new(catalogue: &Catalogue) -> Self {
        Self {
            catalogue: catalogue.clone(),
            allowance: Allowance::default(),
            analyse: Analysis::new,
            logs: Vec::new(),
            is_mail: Vec::new(),
        }
    }

    /// Outlines only as much of a long log as its verdict needs. Call [`Analysis::outline_all`]
    /// before sharing such a log.
    #[must_use]
    pub fn skimming(self) -> Self {
        Self { analyse: Analysis::skimmed, ..self }
    }

    /// Lowers the limit on the size of all inputs after unpacking, which is 2 GB at most.
    #[must_use]
    pub fn with_size_limit(mut self, bytes: u64) -> Self {
        self.allowance.byte_limit = bytes.min(MOST_BYTES);
        self
    }

    /// Reads `input` to its end, a chunk at a time, and analyses each log in it. After a refusal,
    /// the reader is as it was before.
    pub fn read(&mut self, name: &str, mut input: impl Read) -> Result<(), Refusal> {
        self.read_dyn(name, &mut input)
    }

    fn read_dyn(&mut self, name: &str, input: &mut dyn Read) -> Result<(), Refusal> {
        let allowance = self.allowance.clone();
        for document in decode(name, input, &allowance)?.into_iter().flat_map(split_jobs) {
            self.is_mail.push(document.is_mail);
            self.logs.push((self.analyse)(unwrap(document), &self.catalogue));
        }
        self.allowance = allowance;
        Ok(())
    }

    /// All that was read.
    pub fn finish(self) -> Result<Logs, Refusal> {
        let jobs: FxHashSet<_> = self.logs.iter().filter_map(|log| whole_job(log.name())).collect();
        let claim = |&index: &usize| {
            let log = &self.logs[index];
            let folder = log.name().rsplit('/').nth(1);
            let is_step = folder.is_some_and(|folder| jobs.contains(folder));
            claim(log, is_step, self.is_mail[index])
        };
        // Of equal claims, the first wins.
        let best = (0..self.logs.len()).rev().max_by_key(claim).ok_or(Refusal::Empty)?;
        Ok(Logs { all: self.logs, best })
    }
}

/// The job's name, if `name` is that of its whole log in a service's archive. The same text is
/// there again, step by step, in a folder of that name.
pub(crate) fn whole_job(name: &str) -> Option<&str> {
    SERVICES.iter().find_map(|service| (service.job_of_file)(name))
}

/// A log's own name, without a number that may differ from run to run, and then its folders'.
fn path_upwards(name: &str) -> impl Iterator<Item = &str> {
    name.rsplit(['/', '\\']).map(|part| whole_job(part).unwrap_or(part))
}

/// Whether the job was called off, for no reason of its own.
fn was_cancelled(log: &Analysis) -> bool {
    let mut stops = log.outline.blocks.iter().filter(|block| block.role == Role::Stopped);
    let said = |line, pattern: &Pattern| pattern.is_match(&log.log.string(line));
    stops.clone().any(|stop| said(stop.line, pattern!(r"(?i)cancel")))
        && !stops.any(|stop| said(stop.line, pattern!(r"(?i)time|signal|communication")))
}

/// How good a log's claim is to be opened first, weightiest point first.
fn claim(log: &Analysis, is_step: bool, is_mail: bool) -> [bool; 8] {
    let verdict = log.verdict();
    let cause = verdict.findings.first();
    [
        verdict.outcome == Outcome::Failed,
        // When one job fails, the others are often stopped.
        !was_cancelled(log),
        cause.is_some(),
        !is_step,
        cause.is_some_and(|cause| !cause.best_guess),
        // While one job has no result, another's success is not the run's.
        verdict.outcome == Outcome::Unknown && verdict.build.service.is_some(),
        verdict.outcome == Outcome::Passed,
        // A mail may quote the end of the log that is attached to it.
        !is_mail,
    ]
}

/// The logs of an archive, a mailbox or several files. There is at least one.
pub struct Logs {
    all: Vec<Analysis>,
    best: usize,
}

impl Logs {
    /// Every log, in the order read.
    pub fn all(&self) -> &[Analysis] {
        &self.all
    }

    /// Every log, to be diagnosed again.
    pub fn all_mut(&mut self) -> &mut [Analysis] {
        &mut self.all
    }

    /// The index of the log to open first.
    pub fn best(&self) -> usize {
        self.best
    }

    /// The log to compare `log` with, if these are another run's: that of the same job or step,
    /// or else one that passed.
    pub fn counterpart(&self, log: &Analysis) -> &Analysis {
        let likeness = |other: &Analysis| {
            let pairs = path_upwards(log.name()).zip(path_upwards(other.name()));
            pairs.take_while(|(ours, theirs)| ours == theirs).count()
        };
        let namesakes = self.all.iter().filter(|other| likeness(other) > 0);
        let has_passed = |other: &Analysis| other.verdict().outcome == Outcome::Passed;
        let closest = namesakes.max_by_key(|other| (likeness(other), has_passed(other)));
        let mut others = [&self.all[self.best]].into_iter().chain(&self.all);
        closest.or_else(|| others.find(|other| has_passed(other))).unwrap_or(&self.all[self.best])
    }

    /// The log to open first.
    pub fn into_best(mut self) -> Analysis {
        self.all.swap_remove(self.best)
    }
}
