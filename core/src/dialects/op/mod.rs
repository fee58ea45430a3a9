//! All that the definition of an op needs. A dialect imports the whole of it.
//!
//! A plain op is one table entry, such as `OpDef::one("abs", |cx| kernels::unary(Unary::Abs, cx.tensor(0)?))`.
//! An op that runs regions or functions returns a [`Next`], and keeps its progress in a [`Control`].

mod attributes;
mod buffers;
mod context;
mod control;
mod datum;
mod definition;
mod delegate;
mod indices;
mod memory;
mod results;
mod world;

pub(crate) use buffers::Cells;
pub(crate) use context::{Cx, Mode, Prepared, Scope, ValueTable};
pub(crate) use control::{Body, Control, Next, Task, WhileLoop};
pub(crate) use datum::Values;
pub use datum::{Datum, ResourceId, Variant};
pub(crate) use definition::{Behaviour, Dialect, OpDef};
pub(crate) use indices::{apply_map, each_lane, picked};
pub use memory::{BufferId, BufferState, BufferView};
pub(crate) use memory::{BufferUse, Holes, Lack, Lifetime, Memory};
pub(crate) use results::{data, int_list, size_list, size_scalar, truth};
pub(crate) use smallvec::smallvec as values;
pub use world::{Note, NoteKind, Resource};
pub(crate) use world::{NoteMark, Process, World};

pub(crate) use crate::ir::{Attr, Op, OpId, Value};
pub(crate) use crate::kernels::{self, Binary, Predicate, Unary, Window};
pub(crate) use crate::tensor::quant::Ties;
pub(crate) use crate::tensor::{DType, Element, Error, Result, Shape, Tensor, ensure, invalid, unsupported};
