//! What is asked of every op that a run reports.

use smallvec::SmallVec;

use crate::eval::{Datum, ResourceId};
use crate::ir::Op;
use crate::tensor::Tensor;

/// With tuples and lists flattened.
pub(super) fn tensors(data: &[Datum]) -> SmallVec<[&Tensor; 4]> {
    let mut found = SmallVec::new();
    data.iter().for_each(|datum| datum.visit_leaves(&mut |leaf| found.extend(leaf.as_tensor())));
    found
}

pub(super) fn resources(data: &[Datum]) -> SmallVec<[ResourceId; 2]> {
    data.iter().filter_map(|datum| if let Datum::Resource(id) = datum { Some(*id) } else { None }).collect()
}

/// What a call or a loop gives, an op inside it has computed. VHLO spells a callee as a string.
pub(super) fn runs_others(op: Op<'_>) -> bool {
    let mut calls = op.attr("callee").is_some();
    op.attrs().iter().for_each(|attr| attr.value.visit_symbols(&mut |_| calls = true));
    calls || op.regions().len() > 0
}
