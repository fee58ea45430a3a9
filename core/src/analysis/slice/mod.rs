//! Cuts ops out of a module as another one: their own text under a new signature, with all that they refer to.
//! Knows no finding, and writes no file.

mod assembly;
mod dependence;
mod extract;
mod function;
mod plan;
mod rewrite;
mod selection;
mod tokens;
mod visit;

pub use assembly::Excerpt;
pub(super) use assembly::referred_symbols;
pub(super) use dependence::{buffer_uses, free_values, is_constant_like, is_per_element, root, statement_in};
pub use extract::{Extract, ExtractCaveat, ExtractError, extract};
pub(super) use function::Slice;
pub(super) use rewrite::Rewrite;
pub use visit::RunStart;
pub(super) use visit::{Visit, named_tensors};
