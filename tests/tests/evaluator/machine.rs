use mlirscope_core::eval::{Datum, Limit, NoteKind, Settings, StopKind};
use mlirscope_core::tensor::{DType, Tensor};

use super::{producer_of, program, results, run, run_with, values};

fn limit_reached(text: &str) -> StopKind {
    let mut settings = Settings::default();
    (settings.limits.steps, settings.limits.depth, settings.limits.memory) = (2000, 50, 1 << 20);
    run_with(&program(text), settings).end().unwrap().as_ref().unwrap_err().kind
}

#[test]
fn endless_and_oversized_programs_stop_at_their_limits() {
    assert_eq!(limit_reached("func.func @main() { cf.br ^again ^again: cf.br ^again }"), StopKind::Limit(Limit::Steps));
    assert_eq!(limit_reached("func.func @main() { call @main() : () -> () return }"), StopKind::Limit(Limit::Depth));
    let huge = "func.func @main() { %0 = stablehlo.iota dim = 0 : tensor<1000000000000xi64> return }";
    assert_eq!(limit_reached(huge), StopKind::Limit(Limit::Memory));
    let hoard = "func.func @main() -> tensor<30000xi32> {
      %0 = stablehlo.iota dim = 0 : tensor<30000xi32>
      %1 = call @main() : () -> tensor<30000xi32>
      return %0 : tensor<30000xi32>
    }";
    assert_eq!(limit_reached(hoard), StopKind::Limit(Limit::Memory));
}

#[test]
fn values_are_freed_after_their_last_use() {
    let chain: String =
        (0..40).map(|at| format!("%{} = stablehlo.negate %{at} : tensor<50000xf32>\n", at + 1)).collect();
    let mut settings = Settings::default();
    settings.limits.memory = 1 << 20;
    let text = format!("func.func @main(%0: tensor<50000xf32>) {{ {chain} return }}");
    assert!(run_with(&program(&text), settings).end().unwrap().is_ok());
}

#[test]
fn an_unsupported_op_spoils_only_what_depends_on_it() {
    let program = program(
        r#"func.func @main() -> (tensor<i32>, tensor<i32>) {
          %one = stablehlo.constant dense<1> : tensor<i32>
          %both:2 = call @half(%one) : (tensor<i32>) -> (tensor<i32>, tensor<i32>)
          return %both#0, %both#1 : tensor<i32>, tensor<i32>
        }
        func.func private @half(%x: tensor<i32>) -> (tensor<i32>, tensor<i32>) {
          %odd = stablehlo.custom_call @secret(%x) : (tensor<i32>) -> tensor<i32>
          %bad = stablehlo.add %odd, %x : tensor<i32>
          %good = stablehlo.add %x, %x : tensor<i32>
          return %bad, %good : tensor<i32>, tensor<i32>
        }"#,
    );
    let (machine, odd) = (run_with(&program, Settings::default()), producer_of(&program, "odd"));
    assert_eq!(results(&machine), ["unknown", "2"]);
    let foreseen = program.obstacles(program.entry(None).unwrap().id());
    let met: Vec<_> = machine.notes().map(|note| (note.op, note.message.as_str())).collect();
    assert_eq!(met, [(odd, "no support for the custom call @secret")]);
    assert_eq!(foreseen.iter().map(|obstacle| (obstacle.op, obstacle.message.as_str())).collect::<Vec<_>>(), met);
    let by_function: Vec<_> = program.obstacles_by_function().iter().map(|(_, obstacles)| obstacles[0].op).collect();
    assert_eq!(by_function, [producer_of(&program, "both#0"), odd]);
}

#[test]
fn a_branch_that_cannot_be_decided_makes_its_side_effects_unknown() {
    let machine = run(r#"func.func @main(%token: !stablehlo.token) -> tensor<i1> {
          %maybe = "mystery.op"() : () -> tensor<i1>
          %yes = stablehlo.constant dense<true> : tensor<i1>
          scf.execute_region {
            "stablehlo.if"(%maybe) ({
              %0 = "stablehlo.send"(%maybe, %token) : (tensor<i1>, !stablehlo.token) -> !stablehlo.token
              stablehlo.return
            }, { stablehlo.return }) : (tensor<i1>) -> ()
            scf.yield
          }
          %1 = "stablehlo.send"(%yes, %token) : (tensor<i1>, !stablehlo.token) -> !stablehlo.token
          %got:2 = "stablehlo.recv"(%1) : (!stablehlo.token) -> (tensor<i1>, !stablehlo.token)
          return %got#0 : tensor<i1>
        }"#);
    assert_eq!(results(&machine), ["unknown"]);
}

#[test]
fn wrong_operands_are_an_error_at_the_op_and_a_wrong_declaration_is_noted() {
    let program = program(
        r#"func.func @main(%a: tensor<2xf32>, %b: tensor<1xf32>) {
          %odd = "stablehlo.negate"(%a) : (tensor<2xf32>) -> tensor<5xf32>
          %bad = "stablehlo.add"(%a, %b) : (tensor<2xf32>, tensor<1xf32>) -> tensor<2xf32>
          return
        }"#,
    );
    let machine = run_with(&program, Settings::default());
    let stop = machine.end().unwrap().as_ref().unwrap_err();
    assert_eq!(
        (stop.op, stop.message.as_str()),
        (producer_of(&program, "bad"), "the operands' shapes differ: 2 and 1")
    );
    assert_eq!(
        machine.notes().map(|note| (note.op, note.kind)).collect::<Vec<_>>(),
        [(producer_of(&program, "odd"), NoteKind::Mismatch)]
    );
}

#[test]
fn collectives_in_the_entry_get_the_devices_that_they_name() {
    let machine = run(r#"func.func @main() -> tensor<3xui32> {
          %id = stablehlo.replica_id : tensor<ui32>
          %own = stablehlo.reshape %id : (tensor<ui32>) -> tensor<1xui32>
          %all = "stablehlo.all_gather"(%own) {all_gather_dim = 0, replica_groups = dense<[[2, 0, 1]]> : tensor<1x3xi64>} : (tensor<1xui32>) -> tensor<3xui32>
          return %all : tensor<3xui32>
        }"#);
    assert_eq!(results(&machine), ["[2, 0, 1]"]);
    assert_eq!(machine.notes().next().unwrap().kind, NoteKind::StandIn);
}

#[test]
fn a_function_that_is_cut_short_has_unknown_results() {
    let machine = run("func.func @main(%x: tensor<f32>) -> tensor<f32> { %0 = stablehlo.abs %x : tensor<f32> }");
    assert_eq!(results(&machine), ["unknown"]);
    assert_eq!(machine.notes().next().unwrap().kind, NoteKind::Unsupported);
}

#[test]
fn a_wait_that_nobody_answers_ends() {
    let machine = run(r#"func.func @main(%token: !stablehlo.token) -> tensor<f32> {
          %got:2 = "stablehlo.recv"(%token) : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
          return %got#0 : tensor<f32>
        }"#);
    assert_eq!(results(&machine), ["unknown"]);
}

#[test]
fn one_op_evaluates_alone_as_declared_or_in_float() {
    let program = program(
        "func.func @main(%x: tensor<f32>) { %q = stablehlo.uniform_quantize %x : (tensor<f32>) -> tensor<!quant.uniform<i8:f32, 0.5:3>> return }",
    );
    let operand = [Datum::from(Tensor::parse("1.3", DType::F32).unwrap())];
    let evaluate = |as_float| values(&program.evaluate(producer_of(&program, "q"), &operand, as_float).unwrap()[0]);
    assert_eq!([evaluate(false), evaluate(true)], ["6", "1.3"]);
}

#[test]
fn a_rounding_mode_is_not_ignored() {
    let is_unknown = |mode: u8| {
        results(&run(&format!(
            r#"func.func @main() -> f16 {{
              %x = arith.constant 1.0 : f32
              %y = "arith.truncf"(%x) {{roundingmode = {mode} : i32}} : (f32) -> f16
              return %y : f16
            }}"#
        )))[0]
            == "unknown"
    };
    assert_eq!([is_unknown(0), is_unknown(3)], [false, true]);
}
