//! Ops whose work is far more than their operands and results: they count towards the step limit, and can be cancelled.

use mlirscope_core::eval::{Limit, Machine, Settings, Stop, StopKind};
use mlirscope_core::{Cancelled, Progress};

use super::{entry, program, run_with};

const MATRIX: &str = "tensor<64x64xf32>";
const IMAGE: &str = "tensor<1x16x16x16xf32>";

/// Each has one op, on two arguments.
fn heavy_programs() -> Vec<String> {
    let same = r#"padding = "SAME", strides = [1, 1, 1, 1]"#;
    let ops = [
        ("stablehlo.dot", "", [MATRIX, MATRIX], MATRIX),
        ("stablehlo.dot", "", ["tensor<128x128xi32>"; 2], "tensor<128x128xi32>"),
        ("tf.Conv2D", same, [IMAGE, "tensor<3x3x16x16xf32>"], IMAGE),
        ("tf.Conv2D", same, [IMAGE, "tensor<3x3x8x16xf32>"], IMAGE),
        ("tf.MaxPool", &format!("{same}, ksize = [1, 3, 3, 1]"), [IMAGE, IMAGE], IMAGE),
        ("tf.MatrixTriangularSolve", "", [MATRIX, MATRIX], MATRIX),
        ("tf.MatrixInverse", "", [MATRIX, MATRIX], MATRIX),
        ("tf.FFT", "", ["tensor<512xcomplex<f32>>"; 2], "tensor<512xcomplex<f32>>"),
    ];
    let text = |(name, attrs, [a, b], result): (&str, &str, [&str; 2], &str)| {
        let op = format!(r#""{name}"(%a, %b) {{{attrs}}} : ({a}, {b}) -> {result}"#);
        format!("func.func @main(%a: {a}, %b: {b}) -> {result} {{ %0 = {op} return %0 : {result} }}")
    };
    ops.map(text).into()
}

fn stop_within(steps: u64, text: &str) -> Stop {
    let mut settings = Settings::default();
    settings.limits.steps = steps;
    run_with(&program(text), settings).end().unwrap().clone().unwrap_err()
}

#[test]
fn an_op_with_too_much_work_is_refused_before_it_is_done() {
    for text in heavy_programs() {
        let stop = stop_within(4, &text);
        assert_eq!(stop.kind, StopKind::Limit(Limit::Steps), "{text}");
        assert!(stop.message.starts_with("its work of") && stop.message.ends_with("limit of 4 steps"), "{stop}");
    }
}

#[test]
fn a_vast_window_over_a_small_tensor_is_refused() {
    let text = r#"func.func @main(%x: tensor<2xf32>, %init: tensor<f32>) {
      %0 = "stablehlo.reduce_window"(%x, %init) ({
      ^bb0(%a: tensor<f32>, %b: tensor<f32>):
        %sum = stablehlo.add %a, %b : tensor<f32>
        stablehlo.return %sum : tensor<f32>
      }) {window_dimensions = array<i64: 1000000>, padding = dense<999999> : tensor<1x2xi64>} : (tensor<2xf32>, tensor<f32>) -> tensor<1000001xf32>
      return
    }"#;
    assert_eq!(stop_within(Settings::default().limits.steps, text).kind, StopKind::Limit(Limit::Steps));
}

#[test]
fn a_list_that_grows_for_ever_is_charged_for_its_copies() {
    let text = r#"!list = tensor<!tf_type.variant<tensor<i32>>>
    func.func @main(%size: tensor<i32>) {
      %empty = "tf.EmptyTensorList"(%size, %size) : (tensor<i32>, tensor<i32>) -> !list
      cf.br ^grow(%empty : !list)
    ^grow(%list: !list):
      %longer = "tf.TensorListPushBack"(%list, %size) : (!list, tensor<i32>) -> !list
      cf.br ^grow(%longer : !list)
    }"#;
    let mut settings = Settings::default();
    settings.limits.steps = 10_000;
    let machine = run_with(&program(text), settings);
    assert!(machine.end().unwrap().is_err() && machine.steps() < 5000, "{}", machine.steps());
}

#[test]
fn a_cancelled_op_is_run_again_as_if_it_had_not_begun() {
    let cancelled = Progress::default();
    cancelled.cancel();
    for text in heavy_programs() {
        let program = program(&text);
        let (entry, arguments) = entry(&program);
        let mut machine = Machine::new(&program, entry, arguments, Settings::default());
        assert_eq!(machine.try_step(&cancelled, &mut ()), Err(Cancelled), "{text}");
        assert!(machine.steps() == 0 && machine.end().is_none());
        let (results, straight) = (machine.run(&Progress::default(), &mut ()), run_with(&program, Settings::default()));
        assert_eq!(results.unwrap()[0].as_tensor(), straight.end().unwrap().as_ref().unwrap()[0].as_tensor());
        assert_eq!(machine.steps(), straight.steps());
    }
}
