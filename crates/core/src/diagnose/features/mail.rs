//! What a mail's own words say of a candidate. No labelled log is a mail, so none of these is fitted.

use whyfail_protocol::LineId;

use super::subject::{Feature, Subject, flag};

pub(super) const FEATURES: &[Feature] = &[
    flag("marked_as_new", 12.0, is_marked_as_new).because("is marked as new").fixed(),
    flag("in_quoted_patch", -12.0, |it| it.run.mail.is_in_a_patch(it.line)).fixed(),
    flag("in_subject", 2.0, |it| {
        !it.passes_a_fault_on() && it.role.is_some() && it.run.mail.subject_repeats(&it.text)
    })
    .because("is what the mail's subject names")
    .fixed(),
    flag("is_personal", -4.0, |it| {
        let personal = pattern!(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur|[Yy]our?|[Tt]his)\b[ ']|\?$");
        let introduces = it.line == LineId(0) && it.text.ends_with(':');
        (it.run.mail.is_a_selection || introduces)
            && it.is_weak()
            && it.issue.is_none()
            && personal.is_match(&it.text)
    })
    .fixed(),
];

fn is_marked_as_new(it: &Subject) -> bool {
    let new = &it.run.mail.new_lines;
    new.get(new.partition_point(|&line| line < it.span.start)).is_some_and(|&line| line <= it.line)
}
