//! The stand-ins that `run` is given for what an op computes.

use mlirscope_core::eval::{Inputs, Program};
use mlirscope_core::ir::{Definition, Op, Value};
use mlirscope_core::tensor::Tensor;

use crate::cli::Failure;

pub(super) fn supplied<'m>(
    program: &'m Program,
    entry: Op<'m>,
    name: &str,
    text: &str,
) -> Result<(Value<'m>, Tensor), Failure> {
    let (function, name) = match name.rsplit_once(':') {
        Some((function, name)) => (program.entry(Some(function))?, name),
        None => (entry, name),
    };
    let values = function
        .descendants()
        .flat_map(|op| op.results().chain(op.operands().filter(|value| value.definition() == Definition::Undefined)));
    let mut named: Vec<Value> = values.filter(|value| value.name() == name.trim_start_matches('%')).collect();
    named.dedup();
    match named[..] {
        [value] => Ok((value, Inputs::parse(text, value.ty())?)),
        [] => Err("no op of that function has such a result".into()),
        _ => Err(format!("{} values of that function have this name", named.len()).into()),
    }
}
