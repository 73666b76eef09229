//! The verdict card.

use leptos::prelude::*;
use leptos::task::tick;
use whyfail_protocol::messages::{Action, Log};
use whyfail_protocol::rows::Direction::{Backward, Forward};
use whyfail_protocol::{Build, Finding, Outcome, Rerun};

use super::cause::Cause;
use super::controls::{Button, ExternalLink, flag, live, when};
use super::known_issue::{KnownIssueNote, prose};
use super::next_steps::NextSteps;
use super::remarks::remarks;
use crate::browser::Tasks;
use crate::log::{Findings, OpenLog, SCROLLER, hold_still};
use crate::{browser, format};

#[component]
pub fn VerdictCard(log: OpenLog) -> impl IntoView {
    let OpenLog { details, findings, rows, shows_outline, filters, selection, .. } = log;
    // A phone has no room for the whole card beside the filter, the failures or the selection's bar.
    // But a link's reader is to see the card first.
    let senders = details.read_untracked().sent.as_ref().and_then(|sent| sent.place);
    let is_selecting = move || selection.selected.get().is_some_and(|it| Some(it.lines) != senders);
    let is_crowded =
        Memo::new(move |_| filters.is_open.get() || shows_outline.get() || is_selecting());
    let is_open = RwSignal::new(!(browser::is_narrow() && is_crowded.get_untracked()));
    let tasks = Tasks::default();
    let make_room = move |&is_crowded: &bool, _: Option<&bool>, _| {
        if browser::is_narrow() {
            is_open.set(!is_crowded);
            // A second tap is aimed at where the rows were.
            let put_back = is_selecting().then(hold_still).flatten();
            tasks.restart(async move {
                tick().await;
                if let Some(put_back) = put_back {
                    put_back();
                }
                rows.act(Action::Scroll);
            });
        }
    };
    Effect::watch(move || is_crowded.get(), make_room, false);
    let outcome = move || match details.read().verdict.outcome {
        Outcome::Failed => "failed",
        Outcome::Passed => "passed",
        Outcome::Unknown => "unknown",
    };
    let also_mask = Memo::new(move |_| log.share_notes.read().options().also_mask);
    let body = move || match findings.shown() {
        Some(finding) => explanation(finding, findings, &details.read(), also_mask.get()),
        None => no_finding(&details.read()),
    };
    let failures = move || {
        let count = details.read().verdict.failures.len() as u32;
        let toggle = move || shows_outline.update(|shows| *shows ^= true);
        (count > 1).then(|| view! {
            <Button class="narrow-only" label=format::count(count, "failure") is_on=move || shows_outline.get() on_press=toggle />
        })
    };
    let toggle = move |_| {
        is_open.update(|is_open| *is_open ^= true);
        rows.act(Action::Scroll);
    };
    view! {
        <section
            class="verdict"
            class:collapsed=move || !is_open.get()
            data-testid="verdict"
            data-outcome=outcome
            aria-label="Verdict"
            aria-live="polite"
            tabindex="0"
        >
            <div class="verdict-heading">
                <div class="verdict-run">
                    <h2 class="outcome">{outcome}</h2>
                    {live(move || build_name(&details.read().verdict.build))}
                    {live(failures)}
                    <span class="verdict-path">{move || findings.shown().map(|it| it.path.join(" › ")).unwrap_or_default()}</span>
                </div>
                {when(move || details.read().verdict.findings.len() > 1, move || view! { <Stepper findings details /> })}
                <button
                    type="button"
                    class="quiet sign verdict-toggle"
                    aria-label="The whole verdict"
                    title="Collapse or expand"
                    aria-expanded=move || flag(is_open.get())
                    on:click=toggle
                />
            </div>
            {live(body)}
            {live(move || remarks(&details.read(), rows))}
        </section>
    }
}

fn build_name(build: &Build) -> Option<AnyView> {
    let label = build.label().or_else(|| build.url.as_ref().map(|_| "the build".to_owned()))?;
    let name = match build.url.clone() {
        Some(href) => view! { <ExternalLink href label /> }.into_any(),
        None => label.into_any(),
    };
    Some(
        view! { <strong class="verdict-build" title=build.service.clone()>{name}</strong> }
            .into_any(),
    )
}

#[component]
fn Stepper(findings: Findings, details: RwSignal<Log>) -> impl IntoView {
    let is_guessing =
        move || details.read().verdict.findings.first().is_some_and(|it| it.best_guess);
    let label = move || {
        let verdict = &details.read().verdict;
        let more = match verdict.more_findings {
            0 => String::new(),
            more => format!(" (and {} more)", format::number(more)),
        };
        let noun = if is_guessing() { "Guess" } else { "Finding" };
        format!("{noun} {} of {}{more}", findings.index.get() + 1, verdict.findings.len())
    };
    view! {
        <div class="verdict-stepper">
            {when(is_guessing, || view! { <span class="hint wide-only">"Not it? Press " <kbd>"]"</kbd></span> })}
            <span>{label}</span>
            <Button class="sign" label="‹" name="Previous finding" on_press=move || findings.step(Backward) />
            <Button class="sign" label="›" name="Next finding" on_press=move || findings.step(Forward) />
        </div>
    }
}

fn no_finding(log: &Log) -> AnyView {
    let text = match log.verdict.outcome {
        Outcome::Passed => "This run passed, so no line is blamed.",
        Outcome::Failed => "This run failed, but no line in this log says why.",
        Outcome::Unknown => "This text does not say that anything failed, so no line is blamed.",
    };
    view! { <p class="verdict-empty">{text}</p> }.into_any()
}

fn explanation(finding: Finding, findings: Findings, log: &Log, also_mask: Vec<String>) -> AnyView {
    let issue = finding.known_issue.clone();
    let issue = issue.map(|issue| view! { <KnownIssueNote issue test_id="known-issue" /> });
    // The verdict says whether a rerun helps against the first finding.
    let rerun = if findings.index.get() == 0 { log.verdict.rerun } else { Rerun::Unknown };
    let reasons = &finding.reasons;
    let mut why =
        if reasons.is_empty() { String::new() } else { format!("It {}. ", reasons.join("; ")) };
    if finding.related > 0 {
        why += &format!(
            "{} grouped with it.",
            match finding.related {
                1 => "1 more error is".to_owned(),
                related => format!("{} more errors are", format::number(related)),
            }
        );
    }
    let undo = move || {
        findings.choose_cause(None);
        browser::focus(SCROLLER);
    };
    let undo = (log.chosen_cause == Some(finding.id)).then(|| {
        view! { " " <Button class="link-button" label="Undo" on_press=undo /> }
    });
    view! {
        <Cause finding=finding.clone() findings />
        {issue}
        <NextSteps finding rerun also_mask />
        <dl class="terms verdict-reasons">
            <dt>"Why this line"</dt>
            <dd>{prose(&why)} {undo}</dd>
        </dl>
    }
    .into_any()
}
