//! What a picture says in rows, unless every box is asked for.

use mlirscope_core::view::graph::View;

use crate::{Drawing, graph, key, record, scene};

const BROADCASTS: &str = r#"func.func @main(%x: tensor<2x4xf32>, %row: tensor<4xf32>) -> tensor<2x4xf32> {
  %two = stablehlo.constant dense<2.0> : tensor<f32>
  %twos = stablehlo.broadcast_in_dim %two, dims = [] : (tensor<f32>) -> tensor<2x4xf32>
  %0 = stablehlo.multiply %x, %twos : tensor<2x4xf32>
  %abs = stablehlo.abs %row : tensor<4xf32>
  %rows = stablehlo.broadcast_in_dim %abs, dims = [1] : (tensor<4xf32>) -> tensor<2x4xf32>
  %1 = stablehlo.add %0, %rows : tensor<2x4xf32>
  %2 = stablehlo.subtract %1, %rows : tensor<2x4xf32>
  %3 = stablehlo.divide %2, %twos : tensor<2x4xf32>
  return %3 : tensor<2x4xf32>
}"#;

#[test]
fn broadcasts_and_shared_constants_are_rows_of_each_user() {
    let drawing = Drawing::of(BROADCASTS, &[]);
    let edges = drawing.edges("data").join(", ").replace("stablehlo.", "");
    let expected = "%row > abs, %x > multiply, abs > add, abs > subtract, add > subtract, divide > func.return, \
                    multiply > add, subtract > divide";
    assert_eq!(edges, expected);
    let record = record(BROADCASTS);
    assert_eq!(["f32 = 2, broadcast", "broadcast to 2×4 f32"].map(|row| record.count(row)), [2, 2]);
    assert_eq!(Drawing::of(BROADCASTS, &["--expand", "all"]).edges("data").len(), 11);
}

#[test]
fn an_op_behind_a_row_is_shown_as_that_row() {
    let graph = graph(BROADCASTS);
    let shown = scene(&graph, &View::default()).shown_as(key(&graph, "stablehlo.constant"));
    assert_eq!(shown, Some(key(&graph, "stablehlo.broadcast_in_dim")));
}

const SAVED_MODEL: &str = r#"!v = tensor<!tf_type.resource<tensor<2xf32>>>
module attributes {tf_saved_model.semantics} {
  "tf_saved_model.session_initializer"() {initializers = [@NoOp]} : () -> ()
  func.func @NoOp() {
    "tf.NoOp"() : () -> ()
    return
  }
  func.func @serving_default(%x: tensor<2xf32>) -> tensor<2xf32> {
    %a = "tf.VarHandleOp"() {shared_name = "a"} : () -> !v
    %b = "tf.VarHandleOp"() {shared_name = "b"} : () -> !v
    %c = "tf.VarHandleOp"() {shared_name = "c"} : () -> !v
    %0 = "tf.StatefulPartitionedCall"(%x, %a, %b, %c) {f = @model} : (tensor<2xf32>, !v, !v, !v) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
  func.func private @model(%x: tensor<2xf32>, %a: !v {tf._user_specified_name = "gain"}, %b: !v, %c: !v) -> tensor<2xf32> {
    %gain = "tf.ReadVariableOp"(%a) : (!v) -> tensor<2xf32>
    %bias = "tf.ReadVariableOp"(%b) : (!v) -> tensor<2xf32>
    %0 = "tf.Mul"(%x, %gain) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    %1 = "tf.Sub"(%0, %bias) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
    "tf.AssignVariableOp"(%c, %1) : (!v, tensor<2xf32>) -> ()
    %2 = "tf.ReadVariableOp"(%c) : (!v) -> tensor<2xf32>
    %3 = "tf.Abs"(%2) : (tensor<2xf32>) -> tensor<2xf32>
    return %3 : tensor<2xf32>
  }
}"#;

#[test]
fn a_saved_model_opens_on_its_computation_and_only_written_variables_have_wires() {
    let drawing = Drawing::of(SAVED_MODEL, &[]);
    assert_eq!([drawing.children("@NoOp"), drawing.children("@serving_default")], [[""; 0]; 2]);
    let ops = ["tf.Mul", "tf.Sub", "tf.AssignVariableOp", "tf.ReadVariableOp", "tf.Abs", "func.return"];
    assert_eq!(drawing.children("@model"), [&["%x", "%c", "2 variables"], &ops[..]].concat());
    record(SAVED_MODEL).expect(&["gain 2 f32", "%b 2 f32"]);
    let wrapper = Drawing::of(SAVED_MODEL, &["--function", "serving_default"]);
    assert_eq!(wrapper.children("@serving_default"), ["%x", "tf.StatefulPartitionedCall", "func.return"]);
}
