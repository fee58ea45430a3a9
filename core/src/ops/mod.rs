//! What an op is, in any dialect and whether or not it runs. Knows no values, and nothing of how an op is shown.
//!
//! The facts stand in [`table`]. They are looked up once for each of a module's op names, and read through methods
//! of [`Op`](crate::ir::Op), so that no later module has to test a name.

mod calls;
mod effects;
mod entries;
mod facts;
mod indices;
mod iteration;
mod kinds;
mod layer_names;
mod mentions;
mod motifs;
mod nests;
mod ports;
mod products;
mod regions;
mod short_names;
mod subscripts;
mod table;
#[cfg(test)]
mod tests;

pub(crate) use calls::Calling;
pub(crate) use effects::{Access, Effect};
pub use entries::{EntryError, entries, exported_names, find_entry, functions_with_body};
pub(crate) use entries::{bound_global, initializers, listed, session_initializers};
pub use facts::Family;
pub(crate) use iteration::IterationSpace;
pub(crate) use motifs::Motif;
pub(crate) use nests::nests;
pub(crate) use ports::position_named;
pub use ports::{Port, argument_ports, result_ports};
pub use regions::Structure;
pub use short_names::LayerNamer;
pub(crate) use subscripts::{LoopCounter, ValueNames};
