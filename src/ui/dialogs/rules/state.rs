//! The state of the dialog of rules.

use gloo::file::File;
use leptos::prelude::*;
use whyfail_protocol::messages::{Question, Reply, RuleEdit, RulesReply};
use whyfail_protocol::rules::{Exported, Rule};

use crate::app::{OpenDialog, RuleDraft, Rules, RulesErrand, Tab, Visit};
use crate::browser::{self, Tasks};
use crate::log::OpenLog;

const LARGEST_IMPORT: u64 = 16 << 20;

#[derive(Clone, Copy)]
pub struct RuleBook {
    pub list: RwSignal<Vec<Rule>>,
    pub draft: RwSignal<Option<RuleDraft>>,
    /// What the last change or export did.
    pub notes: RwSignal<Vec<String>>,
    /// Why changes were not made.
    pub faults: RwSignal<Vec<String>>,
    /// Why the stored rules cannot be read.
    pub damage: RwSignal<Option<String>>,
    pub rules: Rules,
    pub log: Option<OpenLog>,
    is_saving: StoredValue<bool>,
    errand: RulesErrand,
    dialog: OpenDialog,
    tab: Tab,
    tasks: Tasks,
}

impl RuleBook {
    pub fn new(errand: RulesErrand, log: Option<OpenLog>) -> Self {
        let dialog: OpenDialog = expect_context();
        let book = Self {
            list: RwSignal::default(),
            draft: RwSignal::new(dialog.unsaved.get_value()),
            notes: RwSignal::default(),
            faults: RwSignal::default(),
            damage: RwSignal::default(),
            rules: expect_context(),
            log,
            is_saving: StoredValue::default(),
            errand,
            dialog,
            tab: expect_context(),
            tasks: Tasks::default(),
        };
        let listing = Tasks::default();
        Effect::new(move || {
            book.rules.own.track();
            listing.restart(async move { book.receive(book.rules.edit(RuleEdit::List).await) });
        });
        match (errand, log) {
            (RulesErrand::Explain(_), _) if dialog.has_unsaved_text() => {}
            (RulesErrand::Explain(line), Some(log)) => book.tasks.spawn(async move {
                if let Some(Reply::RuleProposed(rule)) =
                    log.worker.ask(Question::ProposeRule(line)).await
                {
                    book.open_editor(*rule, None);
                }
            }),
            (RulesErrand::KeepSenders, Some(log)) => {
                let sent = log.details.read().sent.clone().unwrap_or_default();
                book.change(RuleEdit::KeepSenders(sent.rules));
            }
            _ => {}
        }
        book
    }

    /// Whether it was opened for one line's rule, and so has no list and closes with the editor.
    pub fn is_for_line(self) -> bool {
        matches!(self.errand, RulesErrand::Explain(_))
    }

    pub fn open_editor(self, rule: Rule, was: Option<Rule>) {
        self.faults.set(Vec::new());
        self.draft.set(Some(RuleDraft { rule, was }));
    }

    pub fn leave_editor(self) {
        self.faults.set(Vec::new());
        self.draft.set(None);
        self.dialog.unsaved.set_value(None);
        if self.is_for_line() {
            self.dialog.close();
        }
    }

    /// Like every change, it is made even if the dialog is closed meanwhile.
    pub fn change(self, edit: RuleEdit) {
        self.clear_remarks();
        wasm_bindgen_futures::spawn_local(async move { self.receive(self.rules.edit(edit).await) });
    }

    /// A second press while the first is under way would add the rule again.
    pub fn save(self, edit: RuleEdit) {
        if !self.is_saving.get_value() {
            self.is_saving.set_value(true);
            self.change(edit);
        }
    }

    pub fn import(self, files: Vec<File>) {
        self.clear_remarks();
        wasm_bindgen_futures::spawn_local(async move {
            for file in files {
                self.receive(match read(&file).await {
                    Ok(text) => self.rules.edit(RuleEdit::Import { name: file.name(), text }).await,
                    Err(reason) => RulesReply::Refused(reason),
                });
            }
        });
    }

    /// What is masked in the log or the batch on screen is masked in the rules too.
    pub fn export(self) {
        self.clear_remarks();
        let visit = self.log.map(|log| log.visit).or_else(|| self.tab.batch_visit());
        let options = visit.map(Visit::share_notes).unwrap_or_default().options();
        // Only a log's own worker knows its secrets.
        let edit = if self.log.is_some() {
            RuleEdit::List
        } else {
            RuleEdit::Export(options.also_mask.clone())
        };
        self.tasks.spawn(async move {
            let reply = match (self.rules.edit(edit).await, self.log) {
                (RulesReply::Edited { rules, .. }, Some(log)) => {
                    let question = Question::ExportRules(rules, options);
                    let Some(Reply::RulesExported(file)) = log.worker.ask(question).await else {
                        return;
                    };
                    RulesReply::Exported(file)
                }
                (reply, _) => reply,
            };
            self.receive(reply);
        });
    }

    fn clear_remarks(self) {
        self.notes.set(Vec::new());
        self.faults.set(Vec::new());
    }

    fn receive(self, reply: RulesReply) {
        if self.list.is_disposed() {
            return;
        }
        if !matches!(reply, RulesReply::Edited { toml: None, .. }) {
            self.is_saving.set_value(false);
        }
        match reply {
            RulesReply::Edited { toml, rules, notes } => {
                self.damage.set(None);
                self.list.set(rules);
                self.notes.write().extend(notes);
                if toml.is_some() && self.draft.read().is_some() {
                    self.leave_editor();
                }
            }
            RulesReply::Exported(Exported { toml, notes }) => {
                browser::save_text("whyfail-rules.toml", &toml);
                self.notes.set(notes);
            }
            RulesReply::Refused(reason) => self.faults.write().push(reason),
            RulesReply::Damaged(reason) => self.damage.set(Some(reason)),
        }
    }
}

async fn read(file: &File) -> Result<String, String> {
    let name = file.name();
    if file.size() > LARGEST_IMPORT {
        return Err(format!("{name} is over 16 MB, so it is not a rule file. Pick another."));
    }
    let unreadable = |error| format!("{name} could not be read: {error}. Pick it again.");
    gloo::file::futures::read_as_text(file).await.map_err(unreadable)
}
