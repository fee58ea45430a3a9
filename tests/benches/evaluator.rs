//! The machine's own costs: a step, a region run on many elements, and a step back.

use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use mlirscope_core::eval::{Command, Inputs, Machine, MadeUp, Program, Session, Settings};
use mlirscope_core::{Progress, syntax};

/// 600,000 steps on scalars.
const COUNTING: &str = "func.func @main() {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %end = stablehlo.constant dense<100000> : tensor<i32>
  %last = stablehlo.while(%i = %zero) : tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %one : tensor<i32>
    %same = stablehlo.abs %next : tensor<i32>
    stablehlo.return %same : tensor<i32>
  }
  return
}";

const SORTING: &str = r#"func.func @main(%x: tensor<100000xf32>) {
  %sorted = "stablehlo.sort"(%x) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %less = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1>
  }) : (tensor<100000xf32>) -> tensor<100000xf32>
  return
}"#;

fn program(text: &str) -> Arc<Program> {
    Program::new(syntax::parse_text(text).unwrap().into())
}

fn evaluator(criterion: &mut Criterion) {
    let (mut group, progress) = (criterion.benchmark_group("evaluator"), &Progress::default());
    group.sample_size(10);
    for (name, text) in [("600k scalar steps", COUNTING), ("sort 100k by a region", SORTING)] {
        let program = program(text);
        let entry = program.entry(None).unwrap();
        let arguments = Inputs::new(entry, &Default::default(), &MadeUp::default()).unwrap().values();
        let start = Machine::new(&program, entry.id(), arguments, Settings::default());
        group.bench_function(name, |bencher| bencher.iter(|| start.clone().run(progress, &mut ()).unwrap()));
    }
    let program = program(COUNTING);
    let mut session = Session::new(&program, program.entry(None).unwrap().id(), Vec::new(), Settings::default());
    session.go(Command::Run, progress);
    group.bench_function("step back in 600k steps", |bencher| {
        bencher.iter(|| {
            if session.machine().steps() == 0 {
                session.go(Command::Run, progress);
            }
            session.go(Command::StepBack, progress)
        });
    });
}

criterion_group!(benches, evaluator);
criterion_main!(benches);
