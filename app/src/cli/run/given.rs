//! The values that `run` is given: arguments, and stand-ins for what an op computes.

use mlirscope_core::eval::{Given, InputOrigin, Inputs, Program};
use mlirscope_core::ir::{Definition, Op, Value};
use mlirscope_core::tensor::Tensor;

use super::RunArgs;
use crate::cli::Failure;
use crate::cli::evaluation::explain_input;

pub(super) fn inputs(args: &RunArgs, given: &Given, entry: Op) -> Result<Inputs, Failure> {
    let inputs = Inputs::new(entry, given, &args.inputs.made_up(&args.limits)).map_err(|it| explain_input(&it))?;
    let lacking = inputs.each().iter().find(|input| matches!(input.origin, InputOrigin::MadeUp { .. }));
    if let (Some(path), Some(input), None) = (&args.inputs.given.inputs, lacking, args.inputs.fill) {
        return Err(
            format!("{} has no {}; add it, or make it up with --fill random", path.display(), input.name).into()
        );
    }
    Ok(inputs)
}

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
