//! Which boxes and edges the IR becomes, and what they say.

use mlirscope_assets::EXAMPLES;
use mlirscope_core::syntax;

use crate::{Drawing, example, record};

#[test]
fn the_examples_are_read_without_a_problem_and_have_locations() {
    for example in EXAMPLES.iter().filter(|example| example.file_name.ends_with(".mlir")) {
        let module = syntax::parse_text(example.text()).unwrap();
        assert_eq!(module.diagnostics(), [], "{}", example.name);
        assert!(module.ops().filter(|op| op.location().is_some()).count() >= 10, "{}", example.name);
    }
}

#[test]
fn a_single_op_island_is_one_marked_box_and_a_larger_one_a_container() {
    let drawing = Drawing::of(example("executor-loop"), &[]);
    let abs = drawing.boxes().iter().find(|drawn| drawn["label"] == "tf.Abs").unwrap();
    assert_eq!(abs["ops"], serde_json::json!([3, 4, 5]));
    assert_eq!(drawing.children("tf_executor.island"), ["tf.RealDiv", "tf.AddV2", "tf.Mul", "tf_executor.yield"]);
    assert!(record(example("executor-loop")).count("island") > 6);
}

#[test]
fn control_and_back_edges_are_told_from_data() {
    let drawing = Drawing::of(example("executor-loop"), &[]);
    assert_eq!(drawing.edges("control"), ["tf.Identity > tf.Const", "tf_executor.Merge > tf.Const"]);
    assert_eq!(drawing.edges("token"), ["tf_executor.NextIteration.Source > tf_executor.NextIteration.Sink"; 2]);
    let record = record(example("executor-loop"));
    let mut dashes: Vec<_> = record.lines.iter().map(|(_, stroke)| format!("{:?}", stroke.dash)).collect();
    dashes.sort();
    dashes.dedup();
    assert_eq!(dashes.len(), 3, "{dashes:?}");
    record.expect(&["false: 4 f32", "true: 4 f32", "next iteration: i32"]);
}

#[test]
fn edges_cross_borders_from_the_op_that_yields_to_the_op_that_uses() {
    let edges = Drawing::of(example("tpu-cluster"), &[]).edges("data");
    for edge in ["%weights > tf.MatMul", "%batch0 > %batch", "%batch1 > %batch", "tf_device.return > tf.Mul"] {
        assert!(edges.contains(&edge.to_owned()), "{edge} in {edges:?}");
    }
}

#[test]
fn headers_name_devices_replicas_and_regions() {
    record(example("tpu-cluster")).expect(&["2 replicas · worker/TPU:0, TPU:1", "worker/CPU:0"]);
    assert_eq!(Drawing::of(example("attention"), &[]).children("stablehlo.while"), ["cond", "body"]);
}

#[test]
fn boxes_show_the_attributes_that_matter() {
    record(example("convnet-float")).expect(&["stride 2×2 · RELU6 · SAME", "filter", "8×3×3×3 f32", "i32 = [1, 2]"]);
    record(example("attention")).expect(&["LT", "@softmax", "maximum · axes [1]", "f32 = −∞", "6×8 f32"]);
}

#[test]
fn with_every_box_open_only_a_constant_with_one_user_in_its_own_block_is_folded() {
    let drawing = Drawing::of(
        r#"%once = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
        %twice = arith.constant 2 : i32
        %captured = "tfl.pseudo_const"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
        %a = "x.a"(%once, %twice, %once) : (tensor<i32>, i32, tensor<i32>) -> i32
        "x.b"(%twice) ({ "x.c"(%captured) : (tensor<i32>) -> () }) : (i32) -> ()"#,
        &["--expand", "all"],
    );
    assert_eq!(drawing.children(""), ["arith.constant", "tfl.pseudo_const", "x.a", "x.b"]);
    assert_eq!(drawing.edges("data"), ["arith.constant > x.a", "arith.constant > x.b", "tfl.pseudo_const > x.c"]);
}

#[test]
fn a_reduction_with_swapped_arguments_keeps_its_body() {
    let reduce = |operands| {
        let body = format!(
            "%c = \"stablehlo.subtract\"({operands}) : (f32, f32) -> f32\n\"stablehlo.return\"(%c) : (f32) -> ()"
        );
        Drawing::of(&format!("\"stablehlo.reduce\"() ({{ ^bb0(%a: f32, %b: f32):\n{body} }}) : () -> ()"), &[])
    };
    assert_eq!(reduce("%a, %b").boxes().len(), 1);
    assert_eq!(reduce("%b, %a").boxes().len(), 5);
}

#[test]
fn blocks_are_joined_by_branches_and_a_loop_by_a_back_edge() {
    let drawing = Drawing::of(
        "func.func @f(%go: i1) {\n cf.br ^again\n^step:\n cf.br ^again\n^again:\n cf.cond_br %go, ^step, ^done\n^done:\n return\n}",
        &[],
    );
    assert_eq!(drawing.children("@f")[..2], ["entry", "^again"]);
    assert_eq!(drawing.edges("branch"), ["cf.br > ^again", "cf.cond_br > ^done", "cf.cond_br > ^step"]);
    assert_eq!(drawing.edges("back"), ["cf.br > ^again"]);
}

#[test]
fn what_was_not_read_exactly_is_marked() {
    record("%0 = strange.op %missing, 3 : f32\n").expect(&["%missing", "⚠ undefined", "≈ approximate"]);
    record("%0 = \"x.a\"() : () -> i32\n%1 = \"x.b\"(%0) {a = } : (i32) -> i32\n").expect(&["⚠ damaged"]);
}

#[test]
fn unused_arguments_share_a_box_and_an_unused_result_shows_its_type() {
    let text =
        "func.func @f(%a: i1, %b: i1, %c: i1, %d: f32) {\n %0 = \"x.a\"(%d) : (f32) -> tensor<2x?xf32>\n return\n}";
    record(text).expect(&["3 unused arguments", "%d", "2×? f32, unused"]);
}
