//! What each op means: one table for each dialect, mapping its ops onto kernels. Knows nothing of how the
//! machine steps; [`op`] is the whole interface between the two.

mod affine;
mod arith;
mod bufferization;
#[cfg(test)]
mod catalog;
mod check;
mod chlo;
mod func;
mod index;
mod interpreter;
mod linalg;
mod math;
mod memref;
pub(crate) mod op;
mod quant;
mod scf;
pub(crate) mod sdy;
mod shape;
pub(crate) mod stablehlo;
mod tensor;
pub(crate) mod tf;
pub(crate) mod tf_device;
mod tf_executor;
mod tf_mlrt;
pub(crate) mod tf_saved_model;
mod tfl;
mod tfr;
mod tosa;
mod util;

use std::sync::LazyLock;

use op::{Dialect, OpDef};
use rustc_hash::FxHashMap;

pub(crate) const DIALECTS: &[Dialect] = &[
    stablehlo::DIALECT,
    chlo::DIALECT,
    sdy::DIALECT,
    check::DIALECT,
    interpreter::DIALECT,
    func::DIALECT,
    func::BUILTIN,
    arith::DIALECT,
    math::DIALECT,
    arith::UB,
    scf::BRANCHES,
    scf::DIALECT,
    tensor::DIALECT,
    linalg::DIALECT,
    bufferization::DIALECT,
    memref::DIALECT,
    affine::DIALECT,
    index::DIALECT,
    util::DIALECT,
    shape::DIALECT,
    tf::DIALECT,
    tf_executor::DIALECT,
    tf_device::DIALECT,
    tf_saved_model::DIALECT,
    tfr::DIALECT,
    tf_mlrt::DIALECT,
    tfl::DIALECT,
    quant::DIALECT,
    tosa::DIALECT,
];

/// The definition of the op with this full name.
pub(crate) fn lookup(name: &str) -> Option<&'static OpDef> {
    type Table = FxHashMap<&'static str, &'static OpDef>;
    static TABLES: LazyLock<FxHashMap<&str, Table>> = LazyLock::new(|| {
        let table = |dialect: &Dialect| dialect.ops().map(|op| (op.name, op)).collect();
        DIALECTS.iter().flat_map(|dialect| dialect.names.iter().map(move |&name| (name, table(dialect)))).collect()
    });
    let (dialect, name) = name.split_once('.')?;
    let unversioned = name.rsplit_once("_v").filter(|_| dialect == "vhlo").map_or(name, |(name, _)| name);
    TABLES.get(dialect)?.get(unversioned).copied()
}
