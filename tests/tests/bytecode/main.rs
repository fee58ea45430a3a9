//! MLIR bytecode, StableHLO artifacts, `jax.export` files, and the modules within `tf.XlaCallModule`.
//!
//! `make_files.py` writes the files, with the values that JAX computes.

mod calls;
mod damage;
mod reading;
mod running;
mod writer;

use std::path::Path;
use std::sync::Arc;

use mlirscope_core::ir::{Module, Op};
use mlirscope_core::source::Source;
use mlirscope_core::tensor::read_arrays;
use mlirscope_core::{import, syntax};
use mlirscope_tests::{Scratch, mlirscope};

fn path(name: &str) -> String {
    format!("{}/tests/bytecode/files/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(path(name)).unwrap()
}

fn open(name: &str) -> Arc<Source> {
    import::open(Path::new(&path(name))).unwrap()
}

fn first_module(source: &Arc<Source>) -> Module {
    syntax::parse(source, &source.sections()[0])
}

fn find<'m>(module: &'m Module, name: &str) -> Op<'m> {
    module.ops().find(|op| op.name() == name).unwrap_or_else(|| panic!("no {name} in {}", module.source().text()))
}

fn problems(module: &Module) -> Vec<&str> {
    module.diagnostics().iter().map(|problem| &*problem.message).collect()
}

/// Runs the file on the inputs of `program`, and expects JAX's results.
#[track_caller]
fn assert_runs_as_jax(file: &str, program: &str, tolerance: f64) {
    let scratch = Scratch::default();
    let outputs = scratch.path("outputs.npz");
    let reply = mlirscope(&["run", file, "--inputs", &path(&format!("{program}.npz")), "--outputs", &outputs]);
    assert_eq!(reply.status, 0, "{file}: {reply:?}");
    let found = read_arrays(Path::new(&outputs)).unwrap();
    let expected = read_arrays(Path::new(&path(&format!("{program}.results.npz")))).unwrap();
    assert_eq!(found.len(), expected.len());
    for ((name, found), (_, expected)) in found.iter().zip(&expected) {
        assert_eq!((found.shape(), found.dtype()), (expected.shape(), expected.dtype()), "{file}: {name}");
        let is_close = |(a, b): (f64, f64)| (a - b).abs() <= tolerance * (1.0 + b.abs()) || a.is_nan() && b.is_nan();
        assert!(
            parts(found).into_iter().zip(parts(expected)).all(is_close),
            "{file}: {name} is {found}, not {expected}"
        );
    }
}

/// The elements of a tensor of floats, a complex one as two.
fn parts(tensor: &mlirscope_core::tensor::Tensor) -> Vec<f64> {
    if !tensor.dtype().is_complex() {
        return tensor.floats().into();
    }
    let mut npy = Vec::new();
    mlirscope_core::tensor::write_npy(tensor, &mut npy).unwrap();
    npy[npy.len() - 16 * tensor.len()..].as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect()
}
