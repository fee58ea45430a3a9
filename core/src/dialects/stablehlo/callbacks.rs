//! JAX's calls back into Python. One that gives no data, as `jax.debug.print` does, cannot change the results.

use crate::dialects::op::*;
use crate::ir::{Type, TypeKind};

/// Such as `xla_ffi_python_cpu_callback`, `xla_python_gpu_callback` or `xla_ffi_partitioned_python_cpu_callback`.
pub(super) fn calls_python(target: &str) -> bool {
    target.starts_with("xla_") && target.contains("_python_") && target.ends_with("_callback")
}

/// The only value of a type that holds no data: a token, or a tuple of nothing else.
fn empty_value(ty: &Type) -> Option<Datum> {
    match ty.kind() {
        TypeKind::Tuple(parts) => parts.iter().map(empty_value).collect::<Option<_>>().map(Datum::Tuple),
        _ => ty.is_token().then_some(Datum::Token),
    }
}

fn empty_results(op: Op) -> Result<Values> {
    let results: Option<Values> = op.results().map(|result| empty_value(result.ty())).collect();
    results.ok_or_else(|| unsupported!("a callback whose results come from outside the program"))
}

pub(super) fn check_gives_no_data(op: Op) -> Result<()> {
    empty_results(op).map(drop)
}

pub(super) fn no_data(cx: &mut Cx) -> Result<Values> {
    empty_results(cx.op)
}

/// On a TPU, an ordered callback ends by receiving a number from the host that nothing uses. `None` for other receives.
pub(super) fn acknowledgement(cx: &Cx) -> Option<Result<Next>> {
    let is_unused = |result: Value| result.ty().is_token() || result.uses().len() == 0;
    let has_handler = cx.find("mhlo.frontend_attributes")?.field("_xla_host_transfer_handler_name").is_some();
    let result = |(index, result): (usize, Value)| match empty_value(result.ty()) {
        Some(empty) => Ok(empty),
        None => Tensor::zeros(cx.result_element(index)?, &cx.result_shape(index)?).map(Datum::from),
    };
    (has_handler && cx.op.results().all(is_unused))
        .then(|| cx.op.results().enumerate().map(result).collect::<Result<_>>().map(Next::Done))
}
