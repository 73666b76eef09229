//! The card's row of actions: run it again, see the code, read about it.

use leptos::prelude::*;
use whyfail_protocol::{Finding, Rerun};

use super::controls::{Button, ExternalLink, flag};
use crate::app::{Dialog, Messages, OpenDialog, RulesErrand};

#[component]
pub fn NextSteps(finding: Finding, rerun: Rerun, also_mask: Vec<String>) -> impl IntoView {
    let dialog: OpenDialog = expect_context();
    let is_unknown = finding.known_issue.is_none();
    let searches = finding.searches(&also_mask).filter(|_| is_unknown);
    let searches = searches.map(|(place, href)| (format!("Search {place}"), Some(href)));
    let pages = [("Code".to_owned(), finding.source_url), ("Docs".to_owned(), finding.docs)];
    let link = |(label, href): (String, Option<String>)| {
        href.map(|href| view! { <ExternalLink href label /> })
    };
    let links: Vec<_> = pages.into_iter().chain(searches).filter_map(link).collect();
    let explain = Dialog::Rules(RulesErrand::Explain(finding.id));
    let explain = is_unknown.then(|| {
        view! { <Button class="link-button" label="Add a known issue" on_press=move || dialog.show(explain) /> }
    });
    let rerun = rerun.advice().map(|advice| {
        view! { <span class="rerun" class:may-help=rerun == Rerun::Yes>{advice}</span> }
    });
    view! {
        <div class="next-steps" role="group" aria-label="Next steps">
            {finding.reproduce.map(|command| view! { <Reproduce command /> })}
            {links}
            {explain}
            {rerun}
        </div>
    }
}

#[component]
fn Reproduce(command: String) -> impl IntoView {
    let messages: Messages = expect_context();
    let is_whole = RwSignal::new(false);
    let text = command.clone();
    let copy = move || {
        // Nobody should run what they could not read.
        is_whole.set(true);
        messages.copy(text.as_str().into(), "Copied");
    };
    view! {
        <div class="reproduce">
            <button
                type="button"
                class="reproduce-command"
                title="The command to reproduce it. Press to see all of it."
                aria-expanded=move || flag(is_whole.get())
                on:click=move |_| is_whole.update(|it| *it ^= true)
            >
                <code data-testid="reproduce">
                    {move || if is_whole.get() { command.clone() } else { command.replace('\n', " ↵ ") }}
                </code>
            </button>
            <Button label="Copy" name="Copy the command to reproduce it" on_press=copy />
        </div>
    }
}
