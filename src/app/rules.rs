//! The team's and the reader's own known issues. The browser's storage holds the reader's as a
//! rule file, which only the workers parse.

use leptos::prelude::*;
use web_sys::StorageEvent;
use whyfail_channel::{Parcel, Worker};
use whyfail_protocol::messages::{RuleEdit, RuleFiles, RulesReply};

use super::WORKER_REMEDY;
use crate::browser::listen;
use crate::browser::shell::{self, Lock};
use crate::browser::storage::Lasting;

const NOT_STORED: &str = "The browser did not store the rules. Allow this site to keep data, or \
    delete some rules, and try again.";

type RulesWorker = Worker<(String, RuleEdit), RulesReply>;

#[derive(Clone, Copy)]
pub struct Rules {
    /// Changes when this tab or another edits the reader's rules.
    pub own: RwSignal<String>,
    team: StoredValue<String>,
    worker: StoredValue<Option<RulesWorker>, LocalStorage>,
}

impl Rules {
    pub(super) fn new(team: String) -> Self {
        let own = RwSignal::new(stored());
        listen(&window(), "storage", move |event: &StorageEvent| {
            if event.key().is_none_or(|key| key == Lasting::RULES.0) {
                own.set(stored());
            }
        });
        Self { own, team: StoredValue::new(team), worker: StoredValue::new_local(None) }
    }

    pub fn files(self) -> RuleFiles {
        RuleFiles { team: self.team.get_value(), own: stored() }
    }

    /// Applies `edit` to the rules as they are stored now, so that it undoes no other edit.
    pub async fn edit(self, edit: RuleEdit) -> RulesReply {
        let is_change = !matches!(edit, RuleEdit::List | RuleEdit::Export(_));
        let _turn = if is_change { Some(Lock::take(Lasting::RULES.0).await) } else { None };
        loop {
            let before = stored();
            let reply = self.ask(before.clone(), edit.clone()).await;
            // Without locks, another edit may have been stored while the worker made this one.
            if stored() != before {
                continue;
            }
            return match &reply {
                RulesReply::Edited { toml: Some(toml), .. } if !self.store(toml) => {
                    RulesReply::Refused(NOT_STORED.to_owned())
                }
                _ => reply,
            };
        }
    }

    /// Deletes all of the reader's rules.
    pub fn reset(self) {
        self.store("");
    }

    fn store(self, toml: &str) -> bool {
        let is_stored = Lasting::RULES.set(toml);
        self.own.set(stored());
        is_stored
    }

    async fn ask(self, toml: String, edit: RuleEdit) -> RulesReply {
        let reply = {
            let slot = &mut *self.worker.write_value();
            slot.take_if(|worker| worker.has_stopped());
            let worker = slot.get_or_insert_with(|| Worker::start(&shell::worker_url("rules")));
            worker.ask((toml, edit).into())
        };
        let stopped = || format!("The worker that edits rules stopped. {WORKER_REMEDY}");
        reply.await.map_or_else(|| RulesReply::Refused(stopped()), |Parcel(reply, _)| reply)
    }
}

fn stored() -> String {
    Lasting::RULES.get().unwrap_or_default()
}
