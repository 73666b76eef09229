//! The worker that edits the reader's rule file, whether or not a log is open.

use std::error::Error;

use js_sys::Math;
use whyfail_channel::{Parcel, serve};
use whyfail_core::catalogue::OwnRules;
use whyfail_core::share;
use whyfail_protocol::messages::{RuleEdit, RulesReply};
use whyfail_protocol::share::ShareOptions;
use whyfail_worker::OWN_RULES;

fn main() {
    serve(async |Parcel((toml, edit), _): Parcel<(String, RuleEdit)>, _| {
        Parcel::from(match OwnRules::read(OWN_RULES, &toml) {
            Ok(own) => apply(own, edit).unwrap_or_else(|it| RulesReply::Refused(it.to_string())),
            Err(fault) => RulesReply::Damaged(fault.to_string()),
        })
    });
}

fn apply(mut own: OwnRules, edit: RuleEdit) -> Result<RulesReply, Box<dyn Error>> {
    let mut notes = Vec::new();
    match edit {
        RuleEdit::List => return Ok(RulesReply::Edited { toml: None, rules: own.rules, notes }),
        RuleEdit::Export(also_mask) => {
            let options = ShareOptions { also_mask, ..ShareOptions::default() };
            return Ok(RulesReply::Exported(share::export_rules(&own.rules, None, &options)));
        }
        RuleEdit::Add(rule) => own.add(*rule, (Math::random() * f64::from(u16::MAX)) as u16)?,
        RuleEdit::Replace { was, rule } => notes.extend(own.replace(&was, *rule)?),
        RuleEdit::Delete(id) => own.delete(&id),
        RuleEdit::Import { name, text } => notes = own.import(&name, &text)?,
        RuleEdit::KeepSenders(toml) => notes = own.keep_senders(&toml)?,
    }
    Ok(RulesReply::Edited { toml: Some(own.to_toml()), rules: own.rules, notes })
}
