//! The state of the log on screen. It is made afresh for each log, from the marks that the tab kept,
//! and it writes every change to them back.

mod bookmarks;
mod findings;
mod rows;
mod scrolling;
mod search;
mod selection;
mod text_selection;
mod worker;

use leptos::prelude::*;
use wasm_bindgen::JsCast;
use whyfail_protocol::messages::{Action, Log, Marks, Question};

pub use self::bookmarks::Bookmarks;
pub use self::findings::Findings;
pub use self::rows::{RowKey, Rows};
pub use self::scrolling::{SCROLLER, hold_still, spacer_height, viewport};
pub use self::search::{Filters, Search};
pub use self::selection::LineSelection;
pub use self::text_selection::TextSelection;
pub use self::worker::Questions;
use crate::app::{Messages, Opened, Rules, ShareNotes, Shown, Visit};
use crate::browser::{self, Tasks};

/// Its parts, for a component that lays several of them out. The others take only what they need.
#[derive(Clone, Copy)]
pub struct OpenLog {
    /// The verdict, the outline and the rest. It changes with the rules and the chosen cause.
    pub details: RwSignal<Log>,
    pub visit: Visit,
    pub worker: Questions,
    pub rows: Rows,
    pub findings: Findings,
    pub selection: LineSelection,
    pub text_selection: TextSelection,
    pub bookmarks: Bookmarks,
    pub search: Search,
    pub filters: Filters,
    /// The visit keeps these, so they hold for each of its logs.
    pub share_notes: RwSignal<ShareNotes>,
    pub is_raw: RwSignal<bool>,
    /// Whether the outline is open on a screen too narrow to have it always.
    pub shows_outline: RwSignal<bool>,
    messages: Messages,
    tasks: Tasks,
}

impl OpenLog {
    pub fn new(shown: Shown) -> Self {
        let Shown { visit, marks, opened: Opened { worker, log, steps, .. }, .. } = shown;
        let (messages, rules) = (expect_context::<Messages>(), expect_context::<Rules>());
        let worker = Questions::new(worker, log.member, messages);
        let details = RwSignal::new(*log);
        let rows = Rows::new(worker, details, steps);
        let selection = LineSelection::new(rows, messages);
        selection.set(marks.selection);
        let log = Self {
            details,
            visit,
            worker,
            rows,
            findings: Findings::new(details, rows, selection, marks.finding),
            selection,
            text_selection: TextSelection::new(rows, selection),
            bookmarks: Bookmarks::new(rows, marks.bookmarks),
            search: Search::new(rows, marks.query),
            filters: Filters::new(rows, selection, marks.filter),
            share_notes: RwSignal::new(visit.share_notes()),
            is_raw: RwSignal::new(marks.is_raw),
            shows_outline: RwSignal::default(),
            messages,
            tasks: Tasks::default(),
        };
        rows.place.set(marks.place);
        rows.place_before_filter.set(marks.place_before_filter);
        rows.cursor.set(marks.cursor.map(|(line, number)| RowKey::Line(line, number)));
        let spoken = Memo::new(move |_| log.findings.spoken());
        Effect::new(move || messages.announcement.set(spoken.get()));
        let member = details.read_untracked().member;
        Effect::new(move || visit.set_marks(member, log.marks()));
        Effect::watch(
            move || rules.own.track(),
            move |(), _, _| rows.act(Action::SetRules(rules.files())),
            false,
        );
        log
    }

    pub fn has_times(self) -> bool {
        self.details.read().summary.start_time.is_some()
    }

    pub fn toggle_raw(self) {
        self.is_raw.update(|is_raw| *is_raw ^= true);
        // The two views count a line's offsets differently.
        self.text_selection.clear();
        self.rows.act(Action::SetRaw(self.is_raw.get()));
    }

    /// Copies what is shown as selected, as the log has it. Returns whether anything is.
    pub fn copy_selection(self) -> bool {
        let lines = || self.selection.selected.get().map(|it| selection::ends_of(it.lines));
        let Some((from, to)) = self.text_selection.range().or_else(lines) else { return false };
        self.copy(Question::Copy(from, to));
        true
    }

    /// Copies what is selected, or else the row at the cursor.
    pub fn copy_target(self) {
        if !self.copy_selection()
            && let Some((from, to)) = self.selection.needed_target().map(selection::ends_of)
        {
            self.copy(Question::Copy(from, to));
        }
    }

    pub fn download(self) {
        self.tasks.spawn(async move {
            let Some(parts) = self.worker.attachment(Question::Download).await else { return };
            let path = self.details.read().summary.name.clone();
            let name = path.rsplit('/').next().unwrap_or_default();
            let suffix = if name.ends_with(".log") || name.ends_with(".txt") { "" } else { ".log" };
            browser::save_file(&format!("{name}{suffix}"), &parts.unchecked_into());
        });
    }

    fn copy(self, question: Question) {
        self.tasks.spawn(async move {
            match self.worker.attachment(question).await {
                Some(text) if text == "" => {
                    self.messages
                        .say("Nothing was copied: the selection is empty, or filtered out");
                }
                Some(text) => self.messages.copy(text, "Copied"),
                None => {}
            }
        });
    }

    fn marks(self) -> Marks {
        Marks {
            bookmarks: self.bookmarks.lines.get(),
            cause: self.details.read().chosen_cause,
            finding: self.findings.other_line(),
            place: self.rows.place.get(),
            cursor: self.rows.cursor.get().and_then(RowKey::line),
            selection: self.selection.selected.get(),
            query: self.search.query.get(),
            filter: self.filters.filter.get(),
            place_before_filter: self.rows.place_before_filter.get(),
            is_raw: self.is_raw.get(),
        }
    }
}
