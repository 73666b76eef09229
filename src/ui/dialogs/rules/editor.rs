//! The form for one rule, with what it matches in the log.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use web_sys::SubmitEvent;
use whyfail_protocol::Category;
use whyfail_protocol::messages::{Question, Reply, RuleEdit};
use whyfail_protocol::rules::{Preview, Rule};

use super::state::RuleBook;
use crate::app::{OpenDialog, RuleDraft};
use crate::browser::{self, Tasks};
use crate::format;
use crate::ui::controls::{Button, Checkbox, Select, TextArea, TextField, live};
use crate::ui::messages::Fault;
use crate::ui::triage::BatchTrial;

const TYPING_MS: u32 = 150;
const CATEGORIES: [Option<Category>; 6] = [
    None,
    Some(Category::Code),
    Some(Category::Dependency),
    Some(Category::Infrastructure),
    Some(Category::Outage),
    Some(Category::Flaky),
];

#[component]
pub fn RuleEditor(book: RuleBook, draft: RuleDraft) -> impl IntoView {
    let rule = RwSignal::new(draft.rule.clone());
    let (first, was) = (StoredValue::new(draft.rule), StoredValue::new(draft.was));
    let dialog: OpenDialog = expect_context();
    let is_resumed = dialog.has_unsaved_text();
    Effect::new(move || {
        let rule = Some(rule.get()).filter(|rule| is_resumed || *rule != *first.read_value());
        dialog.unsaved.set_value(rule.map(|rule| RuleDraft { rule, was: was.get_value() }));
    });
    let preview = RwSignal::new(Preview::default());
    let previewing = Tasks::default();
    Effect::new(move || {
        let (rule, Some(log)) = (rule.get(), book.log) else { return };
        previewing.restart(async move {
            TimeoutFuture::new(TYPING_MS).await;
            if rule.pattern.is_empty() {
                preview.set(Preview::default());
            } else if let Some(Reply::RulePreviewed(matches)) =
                log.worker.ask(Question::PreviewRule(rule.into())).await
            {
                preview.set(matches);
            }
        });
    });
    Effect::new(|| browser::focus("dialog .first-field input"));
    let paragraph = move |label, get: fn(Rule) -> String, set: fn(&mut Rule, String)| {
        view! { <TextArea label value=move || get(rule.get()) on_input=move |text| rule.update(|rule| set(rule, text)) /> }
    };
    let on_pattern = move |text| {
        rule.update(|rule| {
            set_pattern(rule, text, was.read_value().as_ref().unwrap_or(&first.read_value()))
        })
    };
    let save = move |event: SubmitEvent| {
        event.prevent_default();
        let rule = rule.get().into();
        book.save(match was.get_value() {
            Some(was) => RuleEdit::Replace { was: was.into(), rule },
            None => RuleEdit::Add(rule),
        });
    };
    let categories = CATEGORIES.map(|it| it.map_or("none", Category::advice).to_owned()).to_vec();
    view! {
        <form class="rule-editor" on:submit=save>
            <TextField label="Title" class="first-field" value=move || rule.get().title on_input=move |text| rule.write().title = text />
            <TextField label="Pattern (a regex)" class="code" value=move || rule.get().pattern on_input=on_pattern />
            {live(move || book.log.map(|_| matches(preview.get())))}
            <BatchTrial rule />
            {paragraph("Why it happens", |rule| rule.why, |rule, text| rule.why = text)}
            {paragraph("Fix", |rule| rule.fix, |rule, text| rule.fix = text)}
            <TextField
                label="Address to read more at"
                kind="url"
                value=move || rule.get().url.unwrap_or_default()
                on_input=move |url: String| rule.write().url = Some(url).filter(|url| !url.is_empty())
            />
            <Select
                label="Category"
                options=categories
                value=move || CATEGORIES.iter().position(|&it| it == rule.read().category).unwrap_or(0)
                on_change=move |index: usize| rule.update(|rule| rule.category = CATEGORIES[index])
            />
            <Checkbox
                label="Harmless: never blame such a line"
                value=move || rule.read().harmless
                on_change=move |harmless| rule.update(|rule| rule.harmless = harmless)
            />
            <div class="dialog-row">
                <button type="submit" class="primary">"Save"</button>
                <Button label="Cancel" on_press=move || book.leave_editor() />
            </div>
        </form>
    }
}

/// The form does not show the examples, so those of the `first` pattern must not stand in another's way.
fn set_pattern(rule: &mut Rule, pattern: String, first: &Rule) {
    let examples = (pattern == first.pattern).then(|| (first.hits.clone(), first.misses.clone()));
    (rule.hits, rule.misses) = examples.unwrap_or_default();
    rule.pattern = pattern;
}

fn matches(Preview { fault, count, lines, .. }: Preview) -> AnyView {
    if fault.is_some() {
        return view! { <div class="rule-matches"><Fault reason=fault /></div> }.into_any();
    }
    let lines = lines
        .into_iter()
        .map(|line| view! { <li><span>{line.line.to_string()}</span> " " {line.text}</li> });
    view! {
        <div class="rule-matches" data-testid="rule-matches" role="group" aria-label="Matches" tabindex="0">
            <p class="hint" role="status">{format!("Matches {} of this log", format::count(count, "line"))}</p>
            <ul>{lines.collect_view()}</ul>
        </div>
    }
    .into_any()
}
