//! The ops of the `tfl` dialect, as LiteRT's reference kernels compute them.
//!
//! An op picks its arithmetic from the operands that it is given and from its result's type. Where the runtime has
//! no kernel for those types, the op is unsupported: it is never approximated in floats.

mod arrays;
mod blockwise;
mod control;
mod custom;
mod detection;
mod elementwise;
mod layers;
mod operands;
mod recurrent;
mod sparse;
mod summaries;

use operands::*;

use super::op::Dialect;

pub(super) const DIALECT: Dialect = Dialect {
    names: &["tfl"],
    tables: &[arrays::OPS, control::OPS, custom::OPS, elementwise::OPS, layers::OPS, recurrent::OPS, summaries::OPS],
};
