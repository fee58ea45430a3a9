//! A module as MLIR's generic form would hold it. Knows no syntax and no op's meaning.
//!
//! Storage is flat arrays with typed ids. [`Op`], [`Region`], [`Block`] and [`Value`] are cheap
//! handles into a [`Module`]. Ops are numbered in pre-order, and op 0 is the root.

mod affine;
mod alias_spans;
mod attr;
mod diagnostic;
mod elements;
mod handles;
mod linked;
mod location;
mod quant_type;
mod stacks;
pub(crate) mod storage;
mod types;

pub use affine::AffineMap;
pub(crate) use affine::{AffineExpr, AffineOperator, AffineTerm};
pub use attr::{Attr, NamedAttr, Qualified, Record};
pub use diagnostic::{Diagnostic, Severity};
pub use elements::Elements;
pub(crate) use elements::{ElementData, Literal, SourceText, unescape};
pub use handles::{Block, Definition, Op, Region, Use, Value};
pub(crate) use linked::{ENTRY_FUNCTION, LinkedModule, TF_CALLEE};
pub use location::Location;
pub use quant_type::{Granularity, QuantStorage, QuantType, StorageEncoding, Uniform};
pub use stacks::CallSite;
pub use storage::{BlockId, Fidelity, Module, OpId, RegionId, ValueId};
pub use types::{DYNAMIC, FloatKind, Shaped, Type};
pub(crate) use types::{Signedness, TypeKind};
