//! Where a candidate stands: in which step, and how near the report of failure.

use whyfail_protocol::LineId;

use super::subject::{Feature, Subject, count, flag};
use super::survey::Survey;
use crate::diagnose::outcome::Scope;
use crate::diagnose::shapes::without_marks;
use crate::diagnose::silent_check;
use crate::diagnose::wording::Cue;
use crate::structure::Role::*;

pub(super) const FEATURES: &[Feature] = &[
    flag("outside_failed_steps", -7.0, |it| it.scope.is_none()),
    flag("in_first_failed_step", 0.1, |it| is_in_first_failed_step(it) && report(it).is_some())
        .because("is in the step that failed"),
    flag("in_later_failed_step", -3.0, |it| {
        scope(it).is_some_and(|scope| !scope.is_outer) && !is_in_first_failed_step(it)
    }),
    flag("in_outer_step_only", -2.5, |it| scope(it).is_some_and(|scope| scope.is_outer)),
    flag("in_step_that_did_not_fail", -4.0, |it| it.run.is_in_step_that_did_not_fail(it.line)),
    flag("in_clean_up", -3.0, |it| it.run.is_in_clean_up(it.line)),
    count("lines_to_end", -0.2, lines_to_end),
    count("commands_after", -0.5, |it| it.later(&it.survey.commands).len()),
    flag("before_failed_command", -1.5, is_before_failed_command),
    flag("last_words", 1.0, |it| is_last_said(it) && !it.run.settled.has_no_end)
        .because("is the last that the step said before it failed"),
    flag("closing_check", 5.0, |it| it.role.is_none() && silent_check::is_echoed_in(&it.text))
        .because("is the check that the step ended on")
        .fixed(),
    flag("where_log_stops", 2.5, |it| is_last_said(it) && it.run.settled.has_no_end)
        .because("is where the log stops"),
    flag("last_before_report", 0.8, |it| {
        let report =
            it.later(&it.survey.reports).first().filter(|&&line| line < it.span.end.plus(6));
        let is_last = |&report: &LineId| it.survey.news.between(it.span.end, report).is_empty();
        it.is_free_text() && !it.is(Relay) && !it.is_small_talk() && report.is_some_and(is_last)
    }),
    flag("leads_into_failure", 1.0, |it| it.survey.leads_into_failure[it.index])
        .because("leads straight up to the report of failure"),
    flag("uncaught", 1.0, |it| it.is(Exception) && it.survey.leads_into_failure[it.index]),
    flag("closes_step", -0.5, |it| it.is(Error) && report(it) == Some(it.line)),
    flag("ends_the_job", 2.0, |it| it.is(Stopped) && report(it) == Some(it.line))
        .because("is the service's own word on why the job ended"),
    // What had ended the step would have left nothing to be stopped.
    flag("outlived", -1.5, |it| {
        let is_stopped = report(it).is_some_and(|line| it.survey.stops.holds(line));
        is_stopped && is_survivable(it) && !it.survey.leads_into_failure[it.index]
    }),
    flag("survived", -2.5, |it| it.survey.survived.holds(it.line)).fixed(),
    flag("followed_by_pass", -1.8, |it| it.survey.passes_next[it.index].0),
    flag("in_tool_that_passed", -3.0, |it| {
        // A compiler or a checker that has no last word may be followed by a tool that has.
        (it.is(Exception) || it.is(Error)) && it.survey.passes_next[it.index].1
    }),
    flag("in_a_probe", -3.0, |it| {
        // A build compiles such a file only to see what the machine has.
        let scratch = pattern!(r"^(?:/tmp/(?:tmp\w+/)?[\w.-]+|conftest)\.c\w*:");
        it.is(Diagnostic) && scratch.is_match(&it.text)
    })
    .fixed(),
    flag("in_test_that_passed", -2.0, is_in_test_that_passed),
    flag("beside_failed_test", 1.5, |it| {
        let verdicts = &it.survey.verdicts;
        let is_alone = !it.is_test() && it.within.is_empty() && !it.passes_a_fault_on();
        is_alone
            && !it.wording.has(Cue::Warning)
            && !it.text.starts_with('⚠')
            && (it.follows(verdicts, 1) || it.precedes(verdicts, 4))
    })
    .because("stands next to the name of a test that failed"),
];

fn scope<'a>(it: &Subject<'a>) -> Option<&'a Scope> {
    it.scope.map(|index| &it.run.settled.scopes[index])
}

/// The line that reports the failure of its step.
fn report(it: &Subject) -> Option<LineId> {
    scope(it)?.reported_at
}

fn is_in_first_failed_step(it: &Subject) -> bool {
    it.scope.is_some() && it.scope == it.run.settled.scopes.iter().position(|it| !it.is_outer)
}

/// Whether it is of a kind that programs print and then go on.
fn is_survivable(it: &Subject) -> bool {
    (it.is_weak() || it.is(Error) || it.is(Exception)) && it.within.is_empty()
}

/// Counted only where the text ends as the run did.
fn lines_to_end(it: &Subject) -> usize {
    let counts = is_survivable(it) && !it.is_counted() && !it.run.mail.is_a_selection;
    if counts { it.bounds.end.0.saturating_sub(it.span.end.0) as usize } else { 0 }
}

fn is_last_said(it: &Subject) -> bool {
    let ends_as_run_did = it.scope.is_some() && !it.run.mail.is_a_selection;
    let is_one_word = it.wording.words == 1 && !without_marks(&it.text).contains(' ');
    let is_title = is_one_word && it.span.len() > 1 && !it.wording.speaks_of_a_fault();
    ends_as_run_did
        && it.is_weak()
        && !it.is_small_talk()
        && !is_title
        && it.later(&it.survey.news).is_empty()
}

/// Whether a test's pass comes right after it, in a run where others failed.
fn is_in_test_that_passed(it: &Subject) -> bool {
    let endings = &it.run.settled.endings;
    let next = endings.get(endings.partition_point(|ending| ending.line < it.span.end));
    it.survey.passes_next[it.index].0
        && next.is_some_and(|next| next.line <= it.span.end.plus(1))
        && !it.survey.tests.between(it.bounds.start, it.bounds.end).is_empty()
}

/// Whether its command reported no failure, and the step's last command did.
fn is_before_failed_command(it: &Subject) -> bool {
    let Survey { commands, relays, faults, .. } = it.survey;
    let (Some(&next), Some(&last)) = (it.later(commands).first(), it.later(commands).last()) else {
        return false;
    };
    let end = report(it).unwrap_or(it.bounds.end);
    let has_failed = [relays, faults].iter().any(|lines| !lines.between(last, end).is_empty());
    // A runner such as tox goes on after a failure, and reports it below its last command.
    let is_of_shell = || it.run.line(last).starts_with_any(&["+", "$ "]);
    it.is_free_text()
        && relays.between(it.span.start, next).is_empty()
        && has_failed
        && is_of_shell()
}
