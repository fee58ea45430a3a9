//! The files that `run` writes.

use std::path::{Path, PathBuf};

use mlirscope_core::eval::Datum;
use mlirscope_core::ir::{Op, Value};
use mlirscope_core::{files, tensor};

use super::{Args, is_npy};
use crate::cli::Failure;

/// Refuses, before any work, outputs that would overwrite an input or each other.
pub(super) fn check_targets(args: &Args, modules: usize) -> Result<(), Failure> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.into());
    let files = args.supply.iter().map(|(_, text)| PathBuf::from(text)).chain(args.inputs.files());
    let mut taken: Vec<PathBuf> = files.chain([args.file.clone()]).map(|path| real(&path)).collect();
    for target in args.outputs.iter().chain(&args.trace) {
        if modules > 1 {
            return Err("--outputs and --trace hold one run, so choose one module with --module N".into());
        }
        if taken.contains(&real(target)) {
            return Err(format!("{} is already an input or an output of this run", target.display()).into());
        }
        taken.push(real(target));
    }
    Ok(())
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
    let written = match &tensors[..] {
        [(_, only)] if is_npy(path) => files::write_atomically(path, |out| tensor::write_npy(only, out)),
        _ if is_npy(path) => Err(std::io::Error::other(format!("{} tensors need an .npz", tensors.len()))),
        _ => files::write_atomically(path, |out| tensor::write_npz(&tensors, out)),
    };
    Ok(written.map_err(|cause| format!("cannot write {}: {cause}", path.display()))?)
}
