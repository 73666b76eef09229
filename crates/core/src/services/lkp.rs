//! The kernel test robot, whose mail quotes the messages of a build that a patch broke.

use super::{Closing, NewMark, Service};
use crate::structure::prelude::*;
use crate::unwrap::Quote;

pub(super) static SERVICE: Service = Service {
    // A new message has the first mark, and one that was there before the second.
    quote: Some(Quote { headings: &["prefixed by >>):", "prefixed by >>)"], marks: &[">>", "  "] }),
    new_mark: Some(NewMark { legend: "prefixed by >>", mark: ">> " }),
    ..Service::new("kernel test robot", Closing::AsTool, TOOL)
};

const TOOL: Tool = Tool {
    triggers: &[
        Start("[auto build test "),
        Start("[also build test "),
        Start("[cannot apply to "),
        Anywhere("new ones prefixed by >>"),
    ],
    parse,
};

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    // The robot writes only when it has something new to report, be it a warning.
    if !at.text.starts_with('[') {
        facts.run().announced = Outcome::Failed;
    }
    // Its headings, and its list of the trees that it tried, speak of errors but are none.
    facts.pardon(LineSpan::single(at.id));
    Some(at.id)
}
