//! What is asked of every op and value that a run reports.

use smallvec::SmallVec;

use crate::eval::{Datum, ResourceId};
use crate::ir::{Op, Value};
use crate::tensor::Tensor;

/// With tuples and lists flattened.
pub(in crate::analysis) fn tensors(data: &[Datum]) -> SmallVec<[&Tensor; 4]> {
    let mut found = SmallVec::new();
    data.iter().for_each(|datum| datum.visit_leaves(&mut |leaf| found.extend(leaf.as_tensor())));
    found
}

pub(in crate::analysis) fn resources(data: &[Datum]) -> SmallVec<[ResourceId; 2]> {
    data.iter().filter_map(|datum| if let Datum::Resource(id) = datum { Some(*id) } else { None }).collect()
}

/// What a call or a loop gives, an op inside it has computed.
pub(in crate::analysis) fn runs_others(op: Op<'_>) -> bool {
    op.regions().len() > 0 || !op.callees().is_empty()
}

/// The value before any conversions. A graph region may hold a cycle of them, hence the bound.
pub(in crate::analysis) fn source(value: Value<'_>) -> Value<'_> {
    let mut source = value;
    for _ in 0..64 {
        let Some(earlier) = source.producer().filter(|op| op.result(0) == Some(source)).and_then(Op::converted) else {
            break;
        };
        source = earlier;
    }
    source
}

/// Whether it is a constant, converted or not.
pub(in crate::analysis) fn is_constant(value: Value<'_>) -> bool {
    source(value).producer().is_some_and(Op::is_constant)
}
