//! The files that `run` writes.

use std::path::{Path, PathBuf};

use mlirscope_core::eval::{Datum, Given};
use mlirscope_core::files::{self, FileKind};
use mlirscope_core::ir::{Op, Value};
use mlirscope_core::report::ReproducerKind;
use mlirscope_core::tensor;

use super::RunArgs;
use crate::cli::Failure;
use crate::cli::output::write_silently;
use crate::cli::picture::picture_output;

pub(super) fn check_targets(args: &RunArgs, modules: usize) -> Result<(), Failure> {
    let mut outputs: Vec<_> = args.outputs.iter().chain(&args.trace).map(|path| (&**path, array_kind(path))).collect();
    outputs.extend(args.output.as_deref().map(picture_output).transpose()?);
    if modules > 1 && (!outputs.is_empty() || args.reproducer.reproducer.is_some()) {
        return Err("--outputs, --trace, --reproducer and -o hold one run, so choose one module with --module N".into());
    }
    args.reproducer.check(ReproducerKind::NonFinite, input_files(args))?;
    Ok(files::check_outputs(&outputs, &input_files(args))?)
}

pub(super) fn input_files(args: &RunArgs) -> Vec<PathBuf> {
    let supplied = args.supply.iter().filter_map(|(_, text)| Given::path_in(text));
    supplied.chain(args.inputs.files()).chain([args.file.clone()]).collect()
}

fn array_kind(path: &Path) -> FileKind {
    FileKind::of_name(path).filter(|&kind| kind == FileKind::Npy).unwrap_or(FileKind::Npz)
}

/// Regions may reuse a name. The outermost value keeps it, and the others get their op's line too: `3@17`.
pub(super) fn trace_names<'a>(mut values: Vec<(Value, &'a Datum)>, entry: Op) -> Vec<(String, &'a Datum)> {
    values.retain(|(value, _)| !value.name().is_empty());
    values.sort_by_cached_key(|(value, _)| value.producer().map_or(0, |op| op.ancestors().count()));
    let mut taken = std::collections::HashSet::new();
    let name = |(value, datum): (Value, &'a Datum)| {
        let line = value.producer().unwrap_or(entry).line();
        let names = [
            value.name(),
            format!("{}@{line}", value.name()),
            format!("{}@{line}-{}", value.name(), value.id().index()),
        ];
        Some((names.into_iter().find(|name| taken.insert(name.clone()))?, datum))
    };
    values.into_iter().filter_map(name).collect()
}

/// The parts of a tuple or a list are `name.0`, `name.1` and so on. What holds no tensor is left out.
pub(super) fn save(path: &Path, mut pending: Vec<(String, &Datum)>) -> Result<(), Failure> {
    let mut tensors = Vec::new();
    pending.reverse();
    while let Some((name, datum)) = pending.pop() {
        pending.extend(datum.items().iter().enumerate().rev().map(|(index, item)| (format!("{name}.{index}"), item)));
        tensors.extend(datum.as_tensor().map(|tensor| (name, tensor.clone())));
    }
    let is_single = array_kind(path) == FileKind::Npy;
    write_silently(path, |out| match &tensors[..] {
        [(_, only)] if is_single => tensor::write_npy(only, out),
        _ if is_single => Err(std::io::Error::other(format!("{} tensors need an .npz", tensors.len()))),
        _ => tensor::write_npz(&tensors, out),
    })
}
