//! What an op is, in any dialect and whether or not it runs. Knows no values, and nothing of how an op is shown.
//!
//! The facts stand in [`table`]. They are looked up once for each of a module's op names, and read through methods
//! of [`Op`](crate::ir::Op), so that no later module has to test a name.

mod calls;
mod effects;
mod facts;
mod indices;
mod kinds;
mod layer_names;
mod regions;
mod table;
#[cfg(test)]
mod tests;

pub use calls::Calling;
pub use effects::{Access, Effect};
pub use facts::Family;
pub use indices::IndexOperand;
pub use regions::Structure;
