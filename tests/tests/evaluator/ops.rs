//! Programs that check themselves. Their expected values follow from each op's definition, or are a runtime's.

use mlirscope_core::eval::{Command, Session, Settings};
use mlirscope_core::tensor::Tensor;

use super::{entry, program, run, run_with};

/// Each module must pass every check that it has, in a plain run and in the debugger.
fn check_all(file: &str) {
    for text in file.split("// -----") {
        let program = program(text);
        let (entry, arguments) = entry(&program);
        let mut session = Session::new(&program, entry, arguments, Settings::default());
        session.go(Command::Run, &Default::default());
        for machine in [&run_with(&program, Settings::default()), session.machine()] {
            let notes: Vec<_> =
                machine.notes().map(|note| format!("{}: {}", program.describe(note.op), note.message)).collect();
            assert!(machine.end().unwrap().is_ok() && notes.is_empty(), "{:?} {notes:#?} in {text}", machine.end());
            assert_eq!(machine.checks() as usize, text.matches("check.expect").count(), "{text}");
        }
    }
}

#[test]
fn stablehlo_ops_compute_what_they_should() {
    check_all(include_str!("programs/stablehlo.mlir"));
}

#[test]
fn upstream_ops_compute_what_they_should() {
    check_all(include_str!("programs/upstream.mlir"));
}

#[test]
fn tosa_ops_compute_what_they_should() {
    check_all(include_str!("programs/tosa.mlir"));
}

#[test]
fn ops_meet_their_runtimes_on_nan_infinities_and_extremes() {
    check_all(include_str!("programs/edges_tf.mlir"));
    check_all(include_str!("programs/edges_tfl.mlir"));
    check_all(include_str!("programs/edges_xla.mlir"));
}

fn tensors(text: &str) -> Vec<Tensor> {
    run(text).end().unwrap().as_ref().unwrap().iter().map(|datum| datum.as_tensor().unwrap().clone()).collect()
}

#[test]
fn sorting_by_a_region_is_stable_at_every_length() {
    for len in [0, 1, 2, 3, 7, 16, 37] {
        let (keys, places) = (format!("tensor<3x{len}xi1>"), format!("tensor<3x{len}xi32>"));
        let [given, order] = &tensors(&format!(
            r#"func.func @main(%keys: {keys}) -> ({keys}, {places}) {{
              %places = stablehlo.iota dim = 1 : {places}
              %sorted:2 = "stablehlo.sort"(%keys, %places) ({{
              ^bb0(%a: tensor<i1>, %b: tensor<i1>, %i: tensor<i32>, %j: tensor<i32>):
                %less = stablehlo.compare LT, %a, %b : (tensor<i1>, tensor<i1>) -> tensor<i1>
                stablehlo.return %less : tensor<i1>
              }}) : ({keys}, {places}) -> ({keys}, {places})
              return %keys, %sorted#1 : {keys}, {places}
            }}"#
        ))[..] else {
            panic!()
        };
        for row in 0..3 {
            let mut expected: Vec<i64> = (0..len as i64).collect();
            expected.sort_by_key(|&place| given.int_at(row * len + place as usize));
            assert_eq!(order.ints()[row * len..][..len], expected);
        }
    }
}

#[test]
fn a_long_reduction_by_a_region_keeps_its_order() {
    // The region keeps the later value unless that is 0, which is associative but does not commute.
    let [given, last] = &tensors(
        r#"func.func @main(%flags: tensor<1001xi32>) -> (tensor<1001xi32>, tensor<i32>) {
          %places = stablehlo.iota dim = 0 : tensor<1001xi32>
          %x = stablehlo.multiply %flags, %places : tensor<1001xi32>
          %zero = stablehlo.constant dense<0> : tensor<i32>
          %last = stablehlo.reduce(%x init: %zero) across dimensions = [0] : (tensor<1001xi32>, tensor<i32>) -> tensor<i32>
          reducer(%a: tensor<i32>, %b: tensor<i32>) {
            %empty = stablehlo.compare EQ, %b, %zero : (tensor<i32>, tensor<i32>) -> tensor<i1>
            %kept = stablehlo.select %empty, %a, %b : tensor<i1>, tensor<i32>
            stablehlo.return %kept : tensor<i32>
          }
          return %x, %last : tensor<1001xi32>, tensor<i32>
        }"#,
    )[..] else {
        panic!()
    };
    assert_eq!(given.ints().iter().rfind(|&&value| value != 0), Some(&last.int_at(0)));
}
