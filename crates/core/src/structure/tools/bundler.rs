//! RubyGems and Bundler.

use super::prelude::*;

pub(super) const TOOL: Tool = Tool {
    triggers: &[
        Start("ERROR:  "),
        Start("Could not find "),
        Start("Could not locate Gemfile"),
        Start("Bundler could not find compatible"),
        Start("An error occurred while installing "),
        Start("Gem::Ext::BuildError: "),
        Start("*** extconf.rb failed"),
        Start("Bundle complete! "),
        Anywhere(" gem installed"),
        Anywhere(" gems installed"),
    ],
    parse,
};

/// What is said around the output of an extension's build.
const RELAYS: &[&str] = &[
    "Failed to build gem native extension",
    "extconf.rb failed",
    "error occurred while installing ",
];

fn parse(at: &Cursor, facts: &mut Facts) -> Option<LineId> {
    let text = at.text.as_str();
    if text.starts_with("Bundle complete!") {
        let hint =
            at.paragraph(|line| line.starts_with_any(&["Use `bundle ", "Bundled gems are "]));
        return facts.passes_through(at.through(&hint).last(), Extent::Part);
    }
    if pattern!(r"^\d+ gems? installed$").is_match(text) {
        return facts.passes(Extent::Part);
    }
    // `gem install` says it on the next line.
    let is_gems = text.starts_with("ERROR:  Error installing")
        && at.below().next().is_some_and(|line| line.contains_any(RELAYS));
    if is_gems || (text.starts_with("Gem::Ext::BuildError: ") && at.contains_any(RELAYS)) {
        let ends = ["*** extconf.rb failed", "make failed", "Gem files will remain"];
        let output = at.body(|line| !line.starts_with_any(&ends));
        if at.after(at.through(&output).last()).take(3).any(|line| line.starts_with_any(&ends)) {
            facts.action(at.through(&output), "native extension");
            return Some(at.unless(output.first().filter(|_| is_gems)));
        }
    }
    if at.contains_any(RELAYS) {
        return facts.relay();
    }
    if text.starts_with("ERROR:  Could not find a valid gem ") {
        return facts.fatal(Role::Account, LineSpan::single(at.id), at.id, None);
    }
    let is_heading =
        at.starts_with_any(&["ERROR:  Error installing", "ERROR:  While executing gem"]);
    let is_missing = pattern!(
        r"^Could not (?:find|locate) (?:Gemfile|gem '|compatible versions|.* in (?:any of the sources|locally installed gems))"
    );
    if !is_heading && !text.starts_with("Bundler") && !is_missing.is_match(text) {
        return None;
    }
    let details = at.paragraph(|line| line.indent > at.indent);
    let reason = details.first().filter(|_| is_heading);
    let role = if reason.is_some_and(|line| line.contains_any(RELAYS)) {
        Role::Relay
    } else {
        Role::Account
    };
    facts.fatal(role, at.through(&details), at.unless(reason), None)
}
