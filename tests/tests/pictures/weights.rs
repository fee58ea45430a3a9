//! Parameters, bytes and multiplications.

use mlirscope_tests::{Scratch, mlirscope};
use serde_json::{Value, json};

use crate::example;

fn weight(text: &str) -> Value {
    let scratch = Scratch::default();
    let report = mlirscope(&["inspect", &scratch.file("m.mlir", text), "--json"]).json();
    assert_eq!(report["diagnostics"], json!([]), "{text}");
    report["modules"][0]["weight"].clone()
}

/// Of a function that is one op on its two arguments.
fn multiplications(op: &str, attrs: &str, [a, b, result]: [&str; 3]) -> Value {
    let [a, b, result] = [a, b, result].map(|shape| format!("tensor<{shape}xf32>"));
    let text = format!(
        "func.func @main(%a: {a}, %b: {b}) {{\n%0 = \"{op}\"(%a, %b) {{{attrs}}} : ({a}, {b}) -> {result}\nreturn\n}}"
    );
    weight(&text)["multiplications"].clone()
}

#[test]
fn the_convnet_weighs_what_its_layers_add_up_to() {
    let filters = 8 * 27 + 9 * 8 + 8 * 8 + 10 * 8;
    let biases = 8 + 8 + 8 + 10;
    let expected = json!({
        "parameters": filters + biases,
        "bytes": filters + 4 * biases,
        "multiplications": 8 * 8 * 8 * (27 + 9 + 8) + 10 * 8,
    });
    assert_eq!(weight(example("convnet-int8")), expected);
}

#[test]
fn each_kind_of_product_is_counted_in_its_own_layout() {
    let contracting =
        "dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [1]>";
    for (op, attrs, shapes, expected) in [
        ("tf.Conv2D", "data_format = \"NCHW\"", ["1x3x7x7", "3x3x3x4", "1x4x5x5"], 25 * 4 * 27),
        ("tf.DepthwiseConv2dNative", "", ["1x7x7x3", "3x3x3x2", "1x5x5x6"], 25 * 6 * 9),
        ("tf.MatMul", "transpose_a = true", ["7x2", "7x3", "2x3"], 42),
        ("tf.BatchMatMulV2", "", ["5x2x7", "7x3", "5x2x3"], 210),
        ("stablehlo.dot_general", contracting, ["7x2", "3x7", "2x3"], 42),
        ("tf.Einsum", "equation = \"...ij,jk->...ik\"", ["5x2x7", "7x3", "5x2x3"], 210),
        ("tf.Mul", "", ["5x2", "2", "5x2"], 10),
        ("tf.AddV2", "", ["?x2", "2", "?x2"], 0),
    ] {
        assert_eq!(multiplications(op, attrs, shapes), expected, "{op}");
    }
}

#[test]
fn an_unknown_shape_or_op_gives_unknown_and_not_zero() {
    assert_eq!(multiplications("tf.MatMul", "", ["?x7", "7x3", "?x3"]), Value::Null);
    assert_eq!(multiplications("mine.attention", "", ["2x7", "7x3", "2x3"]), Value::Null);
}

#[test]
fn a_callee_counts_for_each_call_and_a_loop_for_each_turn() {
    let text = |bound: &str| {
        format!(
            "func.func @main(%x: tensor<4xf32>, %n: index) {{
              %zero = arith.constant 0 : index
              %two = arith.constant 2 : index
              %nine = arith.constant 9 : index
              %0 = func.call @scale(%x) : (tensor<4xf32>) -> tensor<4xf32>
              scf.for %i = %zero to {bound} step %two {{
                %1 = func.call @scale(%x) : (tensor<4xf32>) -> tensor<4xf32>
              }}
              return
            }}
            func.func private @scale(%x: tensor<4xf32>) -> tensor<4xf32> {{
              %w = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
              %filler = arith.constant dense<0.0> : tensor<4xf32>
              %0 = arith.mulf %x, %w : tensor<4xf32>
              return %0 : tensor<4xf32>
            }}"
        )
    };
    assert_eq!(weight(&text("%nine")), json!({"parameters": 4, "bytes": 16, "multiplications": 4 * (1 + 5)}));
    assert_eq!(weight(&text("%n"))["multiplications"], Value::Null);
}

#[test]
fn a_closed_box_shows_the_sum_of_what_it_holds() {
    let scratch = Scratch::default();
    let model = scratch.file("m.mlir", example("convnet-int8"));
    let picture = scratch.path("m.svg");
    mlirscope(&["export", &model, "-o", &picture, "--overlay", "parameters", "--expand", "none"]);
    assert!(std::fs::read_to_string(picture).unwrap().contains(">466<"));
    let listed = mlirscope(&["inspect", &model, "--weights"]).out;
    assert!(listed.lines().any(|line| line.contains("depthwise_conv_2d") && line.contains("4,608")), "{listed}");
}
