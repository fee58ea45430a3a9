//! What a piece of a line is, in MLIR and in HLO alike.

/// A constant's elements or a type's scales are folded past this length.
pub(super) const LONG_BODY: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Plain,
    Comment,
    /// A lit test's `// CHECK:`.
    Directive,
    Op,
    Value,
    Symbol,
    Type,
    Number,
    String,
    /// Stands for the bytes of its range.
    Fold,
}
