//! Modules that a text holds in serialized form. Their own text is printed after the file's.

use std::sync::Arc;

use super::{ImportProblem, MOST_BYTES, OpenError, Section, Source, Span};

#[derive(Clone, Debug)]
pub(crate) struct EmbeddedModule {
    /// Where its serialized form starts, within the op that holds it.
    pub held_at: usize,
    pub section: Section,
}

impl Source {
    /// Appends the text of `printed`, which has a section for each offset in `held_at`, and all of the resources.
    /// `unreadable` has the problems of those that could not be printed.
    pub(crate) fn with_embedded(
        mut self,
        printed: Option<&Source>,
        held_at: &[usize],
        unreadable: Vec<ImportProblem>,
    ) -> Result<Arc<Self>, OpenError> {
        self.imported.problems.extend(unreadable);
        self.imported.problems.sort_by_key(|problem| problem.line.start());
        let Some(printed) = printed else { return Ok(Arc::new(self)) };
        self.text.push_str(if self.text.ends_with('\n') { "// -----\n" } else { "\n// -----\n" });
        let start = self.text.len();
        if start + printed.text.len() > MOST_BYTES {
            return Err(OpenError::TooLarge);
        }
        self.text.push_str(&printed.text);
        self.positions.forget_lines();
        let moved = |span: Span| Span::new(start + span.start(), start + span.end());
        for (section, &held_at) in printed.sections.iter().zip(held_at) {
            let section = Section { span: moved(section.span), ..section.clone() };
            self.embedded.push(EmbeddedModule { held_at, section });
        }
        let problems = printed.imported.problems.iter();
        self.imported.problems.extend(problems.map(|it| ImportProblem { line: moved(it.line), ..it.clone() }));
        self.imported.resources.clone_from(&printed.imported.resources);
        Ok(Arc::new(self))
    }

    /// Those that the ops within this span hold.
    pub(crate) fn embedded_in(&self, span: Span) -> &[EmbeddedModule] {
        let before = |offset: usize| self.embedded.partition_point(|module| module.held_at < offset);
        &self.embedded[before(span.start())..before(span.end())]
    }

    /// The sections, and then the modules that their ops hold, in the order in which modules are numbered.
    pub fn modules(&self) -> impl Iterator<Item = &Section> {
        self.sections.iter().chain(self.embedded.iter().map(|module| &module.section))
    }
}
