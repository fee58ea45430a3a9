//! The evaluator: what its ops compute, how it stops, `mlirscope run`, and the debugger's session.

mod command;
mod heavy;
mod images;
mod inputs;
mod lowered;
mod machine;
mod ops;
mod precision;
mod session;
mod sharding;
mod undefined;

use std::sync::Arc;

use mlirscope_core::eval::{Datum, Inputs, Machine, MadeUp, Program, Settings};
use mlirscope_core::ir::{OpId, ValueId};
use mlirscope_core::syntax;

fn program(text: &str) -> Arc<Program> {
    let module = syntax::parse_text(text).unwrap();
    let problems: Vec<_> = module.diagnostics().iter().map(|problem| &problem.message).collect();
    assert!(problems.is_empty(), "{problems:?}");
    Program::new(module.into())
}

/// The entry, and made-up arguments for it.
fn entry(program: &Program) -> (OpId, Vec<Datum>) {
    let entry = program.entry(None).unwrap();
    (entry.id(), Inputs::new(entry, &Default::default(), &MadeUp::default()).unwrap().values())
}

/// A machine that has run to its end.
fn run_with(program: &Arc<Program>, settings: Settings) -> Machine {
    let (entry, arguments) = entry(program);
    let mut machine = Machine::new(program, entry, arguments, settings);
    let end = machine.run(&Default::default(), &mut ());
    assert_eq!(end.is_ok(), machine.end().unwrap().is_ok());
    machine
}

fn run(text: &str) -> Machine {
    run_with(&program(text), Settings::default())
}

/// Each result's values as text.
fn results(machine: &Machine) -> Vec<String> {
    machine.end().unwrap().as_ref().unwrap().iter().map(values).collect()
}

fn values(datum: &Datum) -> String {
    datum.as_tensor().map_or_else(|| datum.to_string(), ToString::to_string)
}

fn value_named(program: &Program, name: &str) -> ValueId {
    program.module().values().find(|value| value.name() == name).unwrap().id()
}

fn producer_of(program: &Program, name: &str) -> OpId {
    program.module().value(value_named(program, name)).producer().unwrap().id()
}
