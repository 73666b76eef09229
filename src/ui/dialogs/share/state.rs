//! The share dialog's state. The log's worker drafts a link, the encoder compresses it, and the page
//! carries the draft from one to the other without looking inside.

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use whyfail_channel::{Parcel, Worker};
use whyfail_protocol::LineSpan;
use whyfail_protocol::messages::{Encode, Question, Reply};
use whyfail_protocol::share::{Link, MAIL_LINE, ReportFormat, ShareOptions};

use crate::app::{Messages, Settings, ShareNotes, Visit, WORKER_REMEDY};
use crate::browser::{self, Tasks, shell};
use crate::log::{OpenLog, Questions};

/// A link to a larger log would be too long to send anywhere, so an excerpt is offered first.
const LARGEST_WHOLE_BY_DEFAULT: u64 = 2_000_000;
/// The budget of such an excerpt, and the most that a link may take of a Markdown report.
const CHAT_MESSAGE: u32 = 4000;
const TYPING_MS: u32 = 200;

type Encoder = Worker<Encode, Result<Link, String>>;

#[derive(Clone)]
pub struct Report {
    pub text: String,
    /// Why it has no link, if it has none.
    pub caution: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Sharing {
    pub options: RwSignal<ShareOptions>,
    /// The log's, so they outlast the dialog.
    pub notes: RwSignal<ShareNotes>,
    /// The link for these options, once it is made.
    pub link: RwSignal<Option<Result<Link, String>>>,
    /// The report last made with these options.
    pub report: RwSignal<Option<Report>>,
    pub settings: Settings,
    idle_encoder: StoredValue<Option<Encoder>, LocalStorage>,
    linking: Tasks,
    reporting: Tasks,
    worker: Questions,
    visit: Visit,
    messages: Messages,
}

impl Sharing {
    pub fn new(log: OpenLog) -> Self {
        let is_large = log.details.read().summary.bytes > LARGEST_WHOLE_BY_DEFAULT;
        let selected = log.selection.selected.get().map(|selection| selection.lines);
        let options = ShareOptions {
            max_chars: is_large.then_some(CHAT_MESSAGE),
            place: selected.or_else(|| log.findings.other_line().map(LineSpan::single)),
            ..log.share_notes.read().options()
        };
        let sharing = Self {
            options: RwSignal::new(options),
            notes: log.share_notes,
            link: RwSignal::default(),
            report: RwSignal::default(),
            settings: expect_context(),
            idle_encoder: StoredValue::new_local(Some(start_encoder())),
            linking: Tasks::default(),
            reporting: Tasks::default(),
            worker: log.worker,
            visit: log.visit,
            messages: expect_context(),
        };
        sharing.remake_link(0);
        sharing
    }

    pub fn edit(self, edit: impl FnOnce(&mut ShareOptions)) {
        self.options.update(edit);
        self.remake_link(TYPING_MS);
    }

    pub fn edit_notes(self, edit: impl FnOnce(&mut ShareNotes)) {
        self.notes.update(edit);
        self.visit.set_share_notes(self.notes.get());
        let ShareOptions { note, also_mask, .. } = self.notes.read().options();
        self.edit(|options| (options.note, options.also_mask) = (note, also_mask));
    }

    pub fn set_viewer(self, viewer: String) {
        self.settings.set_viewer(viewer);
        self.remake_link(TYPING_MS);
    }

    pub fn copy_link(self) {
        if let Some(Ok(link)) = &*self.link.read() {
            self.messages.copy(link.url.as_str().into(), "Link copied");
        }
    }

    /// Copies or downloads a report, which is still worth having if it can have no link.
    pub fn make_report(self, format: ReportFormat) {
        let options = self.options.get();
        let max_chars = match format {
            ReportFormat::Mail => Some(MAIL_LINE),
            ReportFormat::Markdown => options.max_chars.or(Some(CHAT_MESSAGE)),
            ReportFormat::Html => options.max_chars,
        };
        self.reporting.restart(async move {
            let link = self.make_link(ShareOptions { max_chars, ..options.clone() }, true).await;
            let caution = link.as_ref().err().cloned();
            let question = Question::Report(format, options, link.ok().map(|link| link.url));
            let Some(Reply::Reported(text)) = self.worker.ask(question).await else { return };
            match format {
                ReportFormat::Html => browser::save_text("whyfail-report.html", &text),
                _ => self.messages.copy(text.as_str().into(), "Report copied"),
            }
            self.report.set(Some(Report { text, caution }));
        });
    }

    /// The old link goes at once: it may hold what the sender has just asked to mask.
    fn remake_link(self, delay_ms: u32) {
        self.reporting.cancel();
        self.link.set(None);
        self.report.set(None);
        self.linking.restart(async move {
            TimeoutFuture::new(delay_ms).await;
            let link = self.make_link(self.options.get(), false).await;
            self.link.set(Some(link));
        });
    }

    async fn make_link(self, options: ShareOptions, is_for_report: bool) -> Result<Link, String> {
        let Parcel(_, draft) = self.worker.try_ask(Question::Draft(options)).await?;
        let viewer = match self.settings.viewer.read().trim() {
            "" => browser::address(),
            chosen => chosen.to_owned(),
        };
        // The task owns the encoder while it works, so that ending the task ends minutes of Brotli.
        let idle = self.idle_encoder.write_value().take().filter(|it| !it.has_stopped());
        let encoder = idle.unwrap_or_else(start_encoder);
        let reply = encoder.ask(Parcel(Encode { viewer, is_for_report }, draft)).await;
        self.idle_encoder.set_value(Some(encoder));
        reply.ok_or_else(|| format!("The worker that makes links stopped. {WORKER_REMEDY}"))?.0
    }
}

fn start_encoder() -> Encoder {
    Worker::start(&shell::worker_url("encoder"))
}
