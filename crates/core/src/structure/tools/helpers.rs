//! Short ways to say what many recognisers say.

use super::prelude::*;

impl Line {
    pub(super) fn contains_any(&self, parts: &[&str]) -> bool {
        parts.iter().any(|part| self.text.contains(part))
    }

    /// Whether it is source, or a mark under source, quoted behind a gutter as in `> 12 | let a`.
    pub(super) fn is_quoted_source(&self) -> bool {
        pattern!(r"^(?:> *)?\d* *(?:\||│|╵)").is_match(&self.text)
    }

    /// Whether it only points at a place in the line above.
    pub(super) fn is_caret(&self) -> bool {
        pattern!(r"^[~ ]*\^[~^ ]*$").is_match(&self.text)
    }
}

impl Cursor<'_> {
    /// This line and then `body`.
    pub(crate) fn and<'a>(&'a self, body: &'a [Line]) -> impl Iterator<Item = &'a Line> + Clone {
        std::iter::once(&**self).chain(body)
    }

    /// Whether Maven or Gradle ran the program, and so has the last word.
    pub(super) fn is_in_build_tool(&self) -> bool {
        self.level.is_some() || self.above().take(500).any(|line| line.text.starts_with("> Task :"))
    }

    /// Whether nothing more was printed after `line`.
    pub(super) fn ends_with(&self, line: LineId) -> bool {
        self.after(line).take(20).all(|line| line.is_blank())
    }

    /// The id of `line` if there is one, or else this line's.
    pub(crate) fn unless(&self, line: Option<&Line>) -> LineId {
        line.map_or(self.id, |line| line.id)
    }
}

impl Facts<'_> {
    /// Records a message whose `line` says what is wrong, and claims its lines.
    pub(super) fn message(
        &mut self,
        role: Role,
        span: LineSpan,
        line: LineId,
        location: Option<Box<str>>,
    ) -> Option<LineId> {
        self.block(role, span, line).location = location;
        Some(span.last())
    }

    /// [`Self::message`], for one that its tool stops at.
    pub(crate) fn fatal(
        &mut self,
        role: Role,
        span: LineSpan,
        line: LineId,
        location: Option<Box<str>>,
    ) -> Option<LineId> {
        self.ends(Extent::Tool, Outcome::Failed);
        self.message(role, span, line, location)
    }

    /// The line says that a test failed, and not why.
    pub(crate) fn test_verdict(&mut self, at: &Line, name: &str) -> Option<LineId> {
        self.block(Role::TestVerdict, LineSpan::single(at.id), at.id).title = Some(name.into());
        Some(at.id)
    }

    /// Records each of `list` whose line gives a test's `name`, and claims them with the heading.
    pub(super) fn test_verdicts(
        &mut self,
        at: &Cursor,
        list: &[Line],
        name: impl Fn(&str) -> Option<&str>,
    ) -> Option<LineId> {
        for line in list {
            if let Some(name) = name(&line.text) {
                self.test_verdict(line, name);
            }
        }
        Some(at.through(list).last())
    }

    /// Pardons `span` and claims it.
    pub(crate) fn let_go(&mut self, span: LineSpan) -> Option<LineId> {
        self.pardon(span);
        Some(span.last())
    }
}
