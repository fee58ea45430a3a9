//! `.tflite` files and bundles: what they open as, what they compute, and what damage does.

mod bundles;
mod damage;
mod foreign;
mod recorded;
mod text;
mod weights;

use mlirscope_core::ir::{Module, Op};
use mlirscope_core::{import, syntax};
use mlirscope_tests::flatbuffer::{Field, bytes, table};
use mlirscope_tests::tflite::{ADD, FLOAT32, model, operator, subgraph, tensor};

fn path(name: &str) -> String {
    format!("{}/tests/import/models/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn stored(name: &str) -> Vec<u8> {
    std::fs::read(path(&format!("{name}.tflite"))).unwrap()
}

fn modules(file: Vec<u8>) -> Vec<Module> {
    let source = import::from_bytes("case", file).unwrap();
    source.sections().iter().map(|section| syntax::parse(&source, section)).collect()
}

fn read(model: &Field) -> Module {
    modules(model.finish(b"TFL3")).remove(0)
}

fn find<'m>(module: &'m Module, name: &str) -> Op<'m> {
    module.ops().find(|op| op.name() == name).unwrap_or_else(|| panic!("no {name} in {}", module.source().text()))
}

fn problems(module: &Module) -> String {
    module.diagnostics().iter().map(|found| format!("{:?} {}\n", found.severity, found.message)).collect()
}

/// More than a constant that is printed in place has.
const LENGTH: i32 = 20;

fn weights(value: f32) -> Vec<u8> {
    value.to_le_bytes().repeat(LENGTH as usize)
}

/// `sum = x + w`.
fn sum_tensors() -> Vec<Field> {
    [("x", 0), ("w", 1), ("sum", 0)].map(|(name, buffer)| tensor(name, FLOAT32, &[LENGTH], buffer)).into()
}

fn sum_of(builtin: i32, tensors: Vec<Field>, operator: Field, buffer: Field) -> Field {
    model(builtin, subgraph(tensors, &[0], &[2], vec![operator]), vec![buffer])
}

fn adding(value: f32) -> Field {
    sum_of(ADD, sum_tensors(), operator(&[0, 1], &[2]), table([(0, bytes(weights(value)))]))
}
