//! Reads a CI log and names the line that made it fail.
//!
//! Data moves one way, through `decode`, `unwrap`, `structure`, `diagnose`, `view` and `share`.
//! Nothing here touches a file, a clock or the network.

#![warn(missing_docs)]

#[macro_use]
mod macros;

mod advise;
mod analysis;
mod annotations;
pub mod catalogue;
mod command;
mod counts;
mod decode;
mod diagnose;
mod literals;
mod log;
mod pattern;
mod reader;
mod services;
pub mod share;
mod signature;
mod skim;
#[doc(hidden)]
pub mod stages;
mod structure;
mod texts;
mod threads;
pub mod triage;
mod unwrap;
pub mod view;

pub use analysis::Analysis;
pub use annotations::annotations;
pub use catalogue::Catalogue;
pub use command::NoCommand;
pub use decode::Refusal;
pub use diagnose::fitting;
pub use reader::{Logs, Reader, analyse};
pub use whyfail_protocol as protocol;

/// Builds tables and compiles rules, one at each step, for a program that has time before its first
/// log. Whatever it does not get to is built on first use.
pub fn preparations() -> impl Iterator<Item = ()> {
    let tables = [share::prepare_masking, || log::stamp::TIME.prepare()];
    tables.into_iter().map(|build| build()).chain(Catalogue::built_in().compilations())
}
