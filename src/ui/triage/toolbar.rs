//! The bar above many runs: the list of them all, and the exports.

use std::iter::once;

use leptos::prelude::*;
use whyfail_protocol::triage::Export;

use super::outcome_word;
use super::runs::Browsing;
use crate::app::{Batch, Dialog, Messages, OpenDialog, RulesErrand};
use crate::browser::{self, Tasks, shell};
use crate::ui::controls::{Button, Select};

const EXPORTS: [(Export, &str, &str); 4] = [
    (Export::Markdown, "Markdown", "triage.md"),
    (Export::Html, "HTML", "triage.html"),
    (Export::Csv, "CSV", "triage.csv"),
    (Export::Json, "JSON", "triage.json"),
];

#[component]
pub fn TriageToolbar(batch: Batch, browsing: Browsing) -> impl IntoView {
    let (dialog, messages): (OpenDialog, Messages) = (expect_context(), expect_context());
    let triage = batch.triage.clone();
    let names =
        triage.runs.iter().map(|run| format!("{} ({})", run.name, outcome_word(run.outcome)));
    let options = once("Runs…".to_owned()).chain(names).collect();
    let open = move |index: usize| {
        if let Some(run) = index.checked_sub(1).and_then(|index| triage.runs.get(index)) {
            browsing.open(run.source, "all-runs select");
        }
    };

    let (batch, exporting) = (StoredValue::new_local(batch), Tasks::default());
    let item = move |(form, label, name): (Export, &'static str, &'static str)| {
        let save = move |_| {
            exporting.spawn(async move {
                match batch.get_value().export(form).await {
                    Ok(text) => browser::save_text(name, &text),
                    Err(reason) => messages.refuse(reason),
                }
            });
        };
        view! {
            <button type="button" popovertarget="exports" popovertargetaction="hide" on:click=save><span>{label}</span></button>
        }
    };
    view! {
        <header class="toolbar">
            <h1 class="brand">"whyfail"</h1>
            <div class="log-name" id="all-runs" on:keydown=browser::open_before_choosing>
                <Select label="Run" class="unlabelled" options value=|| 0 on_change=open />
            </div>
            <div class="toolbar-buttons">
                <Button label="Known issues" on_press=move || dialog.show(Dialog::Rules(RulesErrand::List)) />
                <Button label="Open" on_press=|| shell::pick("log") />
                <button type="button" class="primary" popovertarget="exports">"Export"</button>
            </div>
            <div id="exports" class="menu" popover="auto">
                {EXPORTS.map(item)}
                <hr />
                <p class="hint">"Secrets are masked."</p>
            </div>
        </header>
    }
}
