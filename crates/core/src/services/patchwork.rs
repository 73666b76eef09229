//! The Patchwork robot, whose reply to a patch that was applied quotes the errors that it mends.

use super::{Closing, Service};
use crate::structure::Tool;

pub(super) static SERVICE: Service = Service {
    applied_patch: Some(|line| line.starts_with("This ") && line.contains(" was applied to ")),
    ..Service::new("Patchwork", Closing::AsTool, Tool { triggers: &[], parse: |_, _| None })
};
