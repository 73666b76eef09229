//! The documentation of an error code or a lint.

mod table;

use whyfail_protocol::{LineId, LineSpan};

use crate::log::Log;
use crate::pattern::Pattern;
use crate::structure::Line;
use table::MANUALS;

/// How many lines a diagnostic's quoted source and notes may take.
const REACH: u32 = 30;

/// One tool's pages.
struct Manual {
    /// A literal that the line must have, so that most patterns are never compiled.
    sign: &'static str,
    /// Its first group is the code.
    code: Pattern,
    place: Place,
    /// The page, with `{}` for the code.
    address: &'static str,
    spelling: Spelling,
}

/// Where a tool prints the code.
#[derive(Clone, Copy)]
enum Place {
    /// On the finding's own line.
    Line,
    /// On that line, if a line near it has one of these. Other tools write their codes alike.
    LineNear(&'static [&'static str]),
    /// Anywhere in the finding's paragraph.
    Paragraph,
    /// On that line, or in a heading at most three lines above.
    Heading,
}

/// How the address writes the code.
#[derive(Clone, Copy)]
enum Spelling {
    Same,
    Lower,
    /// `a-b` as `a_b`.
    Snake,
    /// `aB` as `a-b`.
    Kebab,
    /// `c++11-a` as `c-11-a`, and `c++-a` as `c-a`.
    Slug,
}

impl Spelling {
    fn of(self, code: &str) -> String {
        let hyphenate = |c: char| c.is_ascii_uppercase().then_some('-').into_iter().chain([c]);
        match self {
            Self::Same => code.to_owned(),
            Self::Lower => code.to_ascii_lowercase(),
            Self::Snake => code.replace('-', "_"),
            Self::Slug => code.replace("++-", "-").replace("++", "-"),
            Self::Kebab => {
                code.chars().flat_map(hyphenate).collect::<String>().to_ascii_lowercase()
            }
        }
    }
}

/// The page for the code of the finding at `line`.
pub(super) fn address(log: &Log, line: LineId) -> Option<String> {
    let texts = |ids: &mut dyn Iterator<Item = LineId>| -> Vec<String> {
        let in_lane = ids.filter(|&id| log.lane(id) == log.lane(line));
        in_lane.map(|id| Line::read(log, id).text).collect()
    };
    let own = [Line::read(log, line).text];
    let above = texts(&mut LineSpan::new(line.minus(REACH), line).iter().rev());
    let below = texts(&mut LineSpan::new(line.plus(1), line.plus(REACH).min(log.all().end)).iter());
    let goes_on = |text: &&String| {
        !text.is_empty() && !["error", "warning"].iter().any(|start| text.starts_with(start))
    };
    let paragraph = &below[..below.iter().take_while(goes_on).count()];
    let has_near = |signs: &[&str]| {
        let mut near = own.iter().chain(&above).chain(&below);
        near.any(|text| signs.iter().any(|sign| text.contains(sign)))
    };
    let page = |manual: &Manual, texts: &[String]| {
        let mut signed = texts.iter().filter(|text| text.contains(manual.sign));
        let code = signed.find_map(|text| manual.code.group(text))?;
        Some(manual.address.replace("{}", &manual.spelling.of(code)))
    };
    let on_the_line = MANUALS.iter().find_map(|manual| match manual.place {
        Place::LineNear(signs) => page(manual, &own).filter(|_| has_near(signs)),
        _ => page(manual, &own),
    });
    on_the_line.or_else(|| {
        MANUALS.iter().find_map(|manual| match manual.place {
            Place::Paragraph => page(manual, paragraph),
            Place::Heading => page(manual, &above[..above.len().min(3)]),
            Place::Line | Place::LineNear(_) => None,
        })
    })
}

#[cfg(test)]
mod tests;
