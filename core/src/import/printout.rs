//! The text that an importer prints, with the weights and problems that belong to it.

use std::fmt::{self, Write};
use std::sync::Arc;

use crate::source::{
    ByteRange, Harm, ImportProblem, Imported, OpenError, Original, Packing, RESOURCE_PREFIX, Resources, Section,
    Source, Span, StoredValues,
};

const MODULE_BREAK: &str = "// -----\n";

#[derive(Default)]
pub(crate) struct Printout {
    text: String,
    /// Where the line that is being printed starts.
    line_start: usize,
    /// Where each module starts, and its name.
    modules: Vec<(usize, Option<String>)>,
    resources: Resources,
    /// Each with the start of its line.
    problems: Vec<(usize, Harm, String)>,
    original: Option<Original>,
}

impl Printout {
    /// For text that will follow that of `source`, and so shares its resources.
    pub(super) fn after(source: &Source) -> Self {
        Self { resources: source.imported().resources.clone(), ..Self::default() }
    }

    /// Lines will refer to the text that this one was made from.
    pub(super) fn translating(self, original: Original) -> Self {
        Self { original: Some(original), ..self }
    }

    pub(crate) fn push(&mut self, text: &str) {
        if let Some(at) = text.rfind('\n') {
            self.line_start = self.text.len() + at + 1;
        }
        self.text.push_str(text);
    }

    /// Lets `write!` be used without a result to handle.
    pub(crate) fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        let _ = Write::write_fmt(self, arguments);
    }

    /// How many bytes have been printed.
    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn begin_module(&mut self, name: Option<&str>) {
        self.end_line();
        if !self.modules.is_empty() {
            self.push(MODULE_BREAK);
        }
        self.modules.push((self.text.len(), name.map(Into::into)));
    }

    /// Takes back the module that is being printed.
    pub(super) fn abandon_module(&mut self) {
        let Some((start, _)) = self.modules.pop() else { return };
        self.text.truncate(start.saturating_sub(MODULE_BREAK.len()));
        self.line_start = self.text.len();
        self.problems.retain(|&(line, ..)| line < start);
    }

    fn end_line(&mut self) {
        if self.line_start < self.text.len() {
            self.push("\n");
        }
    }

    /// `dense_resource<KEY>`, for values that stay where they are until they are wanted.
    pub(crate) fn resource(&mut self, bytes: ByteRange, packing: Packing) -> String {
        self.resources.insert(self.resources.len(), StoredValues::new(bytes, packing).into());
        format!("dense_resource<{RESOURCE_PREFIX}{}>", self.resources.len() - 1)
    }

    /// An error. The op that starts on the current line is damaged, and never runs.
    pub(crate) fn error(&mut self, message: impl ToString) {
        self.problem(Harm::Damaged, message);
    }

    /// A warning. The op that starts on the current line holds something that we do not know, and never runs.
    pub(crate) fn unread(&mut self, message: impl ToString) {
        self.problem(Harm::Unread, message);
    }

    /// A warning that changes nothing.
    pub(crate) fn remark(&mut self, message: impl ToString) {
        self.problem(Harm::Harmless, message);
    }

    fn problem(&mut self, harm: Harm, message: impl ToString) {
        self.problems.push((self.line_start, harm, message.to_string()));
    }

    /// Shows why the rest of the last module could not be read.
    pub(super) fn stop_at(&mut self, cause: impl ToString) {
        self.end_line();
        self.error(cause);
        self.push("// The rest could not be read.\n");
    }

    pub(crate) fn finish(mut self, name: String, format: &'static str) -> Result<Arc<Source>, OpenError> {
        self.end_line();
        let Self { text, modules, resources, problems, original, .. } = self;
        let ends: Vec<usize> = modules.iter().skip(1).map(|(start, _)| start - MODULE_BREAK.len()).collect();
        let sections = modules.into_iter().zip(ends.into_iter().chain([text.len()]));
        let sections = sections.map(|((start, name), end)| Section::named(Span::new(start, end), name)).collect();
        // The text has ended, so a problem reported at its end belongs to the last line.
        let last_line = text.trim_end().rfind('\n').map_or(0, |at| at + 1);
        let mut known = (usize::MAX, Span::default());
        let problems = problems.into_iter().map(|(start, harm, message)| {
            if known.0 != start {
                known = (start, line_at(&text, start.min(last_line)));
            }
            ImportProblem { line: known.1, harm, message }
        });
        let original = original.map(Arc::new);
        let imported = Imported { format: Some(format), resources, problems: problems.collect(), original };
        Source::of_printout(name, text, sections, imported)
    }
}

fn line_at(text: &str, start: usize) -> Span {
    let line = text[start..].lines().next().unwrap_or_default();
    Span::new(start + line.len() - line.trim_start().len(), start + line.len())
}

impl Write for Printout {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text);
        Ok(())
    }
}
