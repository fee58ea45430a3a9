use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Text that could not be read.
    Error,
    /// An undefined value, or an op that was read approximately.
    Warning,
}

/// A problem at a place in the source. `Source::position` gives its line and column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    /// Reading stopped here because the text is past a limit.
    pub past_limit: bool,
}
