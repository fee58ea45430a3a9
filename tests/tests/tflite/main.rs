//! The `tfl` and `quant` dialects: results recorded from LiteRT, graphs around them, and what is refused.

mod graphs;
mod refusals;

use std::sync::Arc;

use mlirscope_core::eval::{Inputs, Machine, MadeUp, Program, Settings};
use mlirscope_core::ir::Op;
use mlirscope_core::syntax;
use mlirscope_core::tensor::Tensor;

fn program(text: &str) -> Arc<Program> {
    let module = syntax::parse_text(text).unwrap();
    let problems: Vec<_> = module.diagnostics().iter().map(|problem| &problem.message).collect();
    assert!(problems.is_empty(), "{problems:?}");
    Program::new(module.into())
}

/// The results on made-up inputs, or what the run had to say instead.
fn run(program: &Arc<Program>, entry: Op, settings: Settings) -> Result<Vec<Tensor>, String> {
    let inputs = Inputs::new(entry, &Default::default(), &MadeUp::default()).unwrap();
    let mut machine = Machine::new(program, entry.id(), inputs.values(), settings);
    let results = machine.run(&Default::default(), &mut ()).map_err(|stop| stop.message)?;
    match machine.notes().next() {
        Some(note) => Err(note.message.clone()),
        None => Ok(results.iter().map(|datum| datum.as_tensor().unwrap().clone()).collect()),
    }
}

/// The stored values of each result of `@main`.
fn outcome(text: &str) -> Result<Vec<Vec<f64>>, String> {
    let program = program(text);
    let results = run(&program, program.entry(None).unwrap(), Settings::default())?;
    Ok(results.iter().map(|tensor| tensor.floats().into_owned()).collect())
}

#[test]
fn results_equal_those_of_the_reference_kernels() {
    let program = program(include_str!("recorded.mlir"));
    assert!(program.functions().count() > 80);
    for function in program.functions() {
        let name = function.symbol_name().unwrap();
        let results = run(&program, function, Settings::default()).unwrap_or_else(|cause| panic!("{name}: {cause}"));
        let [got, want] = &results[..] else { panic!("{name} must have two results") };
        let slack = if want.dtype().is_float() { 1e-4 } else { 0.0 };
        let is_near = |(got, want): (&f64, &f64)| (got - want).abs() <= slack * (1.0 + want.abs());
        assert!(
            got.floats().iter().zip(&*want.floats()).all(is_near),
            "{name}: {:?} for {:?}",
            got.floats(),
            want.floats()
        );
    }
}

#[test]
fn every_quantized_op_has_a_float_twin() {
    let program = program(include_str!("recorded.mlir"));
    for function in program.functions() {
        let mut settings = Settings::default();
        settings.as_float = true;
        let name = function.symbol_name().unwrap();
        let results = run(&program, function, settings).unwrap_or_else(|cause| panic!("{name}: {cause}"));
        assert!(results[0].quant().is_none() && results[0].shape() == results[1].shape(), "{name}");
    }
}
