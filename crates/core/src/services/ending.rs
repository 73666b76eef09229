//! For services that give a job no result: the end of a failed job, after its failed step, reads
//! like the end of one that passed.

use crate::structure::prelude::*;

/// The current line closes the job. It has passed only if the copy shows some of its work.
pub(super) fn job_closes(facts: &mut Facts) -> Option<LineId> {
    let (since, has_start) = (facts.run().start, facts.run().has_start());
    let is_work =
        |step: &mut Step| step.rank == Rank::Step && !step.cleans_up && !runs_anyway(&step.title);
    if has_start || facts.has_failed_step() || facts.steps.recent(since).any(is_work) {
        return facts.run_closes();
    }
    facts.run_closes_unjudged()
}

/// Whether a step of this title is one that people set to run after a failure.
pub(super) fn runs_anyway(title: &str) -> bool {
    pattern!(concat!(
        // They pass results on.
        r"(?i)upload|report|summary|comment|notif|slack|codecov|coveralls|\blogs\b|^Run cat ",
        r"|publish.*(?:result|coverage|artifact)|junit.* parser|^POST_BUILD$",
        // They tidy up.
        r"|\bdown\b|clean|^Run rm ",
    ))
    .is_match(title)
}
