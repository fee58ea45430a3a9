//! The values that `run` is given: arguments, and stand-ins for what an op computes.

use std::path::Path;

use mlirscope_core::eval::{Inputs, Origin, Program, fit};
use mlirscope_core::ir::{Definition, Op, Type, Value};
use mlirscope_core::tensor::{self, Tensor, read_arrays};

use super::{Args, is_npy};
use crate::cli::Failure;

fn file_or_literal(text: &str, ty: &Type) -> Result<Tensor, Failure> {
    if !is_npy(Path::new(text)) {
        return Ok(Inputs::parse(text, ty)?);
    }
    Ok(fit(&read_arrays(Path::new(text))?[0].1, ty)?)
}

pub(super) fn inputs(args: &Args, entry: Op) -> Result<Inputs, Failure> {
    let mut given = args.inputs.as_deref().map(read_arrays).transpose()?.unwrap_or_default();
    for pair in &args.input {
        let read = || {
            let (name, text) = pair.split_once('=').ok_or("expected N=VALUE")?;
            let index: usize =
                name.trim_start_matches('%').trim_start_matches("arg").parse().or(Err("expected N=VALUE"))?;
            let argument = entry.arguments().nth(index);
            Ok((format!("arg{index}"), file_or_literal(text, argument.ok_or("there is no such argument")?.ty())?))
        };
        given.push(read().map_err(|Failure(cause)| format!("--input {pair}: {cause}"))?);
    }
    let inputs = Inputs::new(entry, &given, &args.made_up.within(&args.limits)).map_err(|cause| match cause {
        tensor::Error::TooLarge(_) => format!("{cause} for made-up inputs; raise it with --max-memory"),
        _ => cause.to_string(),
    })?;
    let lacking = inputs.each().iter().position(|input| matches!(input.origin, Origin::MadeUp { .. }));
    if let (Some(path), Some(index), None) = (&args.inputs, lacking, args.made_up.fill) {
        return Err(format!("{} has no arg{index}; add it, or make it up with --fill random", path.display()).into());
    }
    Ok(inputs)
}

pub(super) fn supplied<'m>(program: &'m Program, entry: Op<'m>, pair: &str) -> Result<(Value<'m>, Tensor), Failure> {
    let (name, text) = pair.split_once('=').ok_or("expected NAME=VALUE")?;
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
        [value] => Ok((value, file_or_literal(text, value.ty())?)),
        [] => Err("no op of that function has such a result".into()),
        _ => Err(format!("{} values of that function have this name", named.len()).into()),
    }
}
