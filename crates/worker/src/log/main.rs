//! The worker that owns a log. It passes the page's requests on to the core, and decides nothing
//! about a log itself.

mod answer;
mod batch;
mod input;
mod open;
mod progress;
mod reading;
mod rules;
mod session;

use js_sys::Array;
use whyfail_channel::{Parcel, serve};
use whyfail_protocol::messages::{Reply, Request};

use crate::session::Session;

fn main() {
    // The worker is started ahead of its log, and so has time for this.
    whyfail_core::prepare();
    let mut session: Option<Session> = None;
    let mut work = None;
    serve(async move |Parcel(request, attachment), page| match (request, &mut session) {
        (Request::Open(options, show), slot) => {
            let sources = Array::from(&attachment).to_vec();
            match open::open(&options, sources, show.viewport.rows, page).await {
                Ok(opened) => slot.insert(opened).show(show).into(),
                Err(refusal) => Reply::Refused(refusal.to_string()).into(),
            }
        }
        (Request::Show(show), Some(session)) => session.show(show).into(),
        (Request::About(member, question), Some(session)) => {
            answer::answer(session, member as usize, question)
        }
        (Request::Batch(task), _) => batch::perform(task, &attachment, &mut work, page),
        (_, None) => Reply::Refused("No log is open. Open it again.".to_owned()).into(),
    });
}
