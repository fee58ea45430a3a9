//! A TFLite tensor's name is its layer's name, whatever the importer wraps it in.

use mlirscope_core::Progress;
use mlirscope_core::analysis::review::Review;
use mlirscope_core::view::graph::Query;
use mlirscope_tests::{Scratch, mlirscope};

use crate::{Drawing, graph, record};

const MODEL: &str = r#"!q = tensor<2x!quant.uniform<i8:f32, 0.5>>
func.func @main(%x: !q loc(fused<"tflite.subgraph=0.tensor=0:INPUT">["image"])) -> !q {
  %0 = "tfl.relu"(%x) : (!q) -> !q loc(fused<"tflite.subgraph=0.op=0:RELU">["stem/act"])
  %1:2 = "tfl.unpack"(%0) : (!q) -> (!q, !q) loc(fused<"tflite.subgraph=0.op=1:UNPACK">["stem/left", "stem/right"])
  %2 = "tfl.abs"(%1#1) : (!q) -> !q loc(fused<"tflite.subgraph=0.op=2:ABS">["head"])
  return %2 : !q
}"#;

#[test]
fn boxes_and_scopes_have_the_tensors_names() {
    let scratch = Scratch::default();
    let out = scratch.path("model.json");
    mlirscope(&["export", &scratch.file("model.mlir", MODEL), "--group", "scope", "-o", &out]);
    let drawing: serde_json::Value = serde_json::from_slice(&std::fs::read(out).unwrap()).unwrap();
    let boxes = drawing["boxes"].as_array().unwrap();
    assert_eq!(
        boxes.iter().filter_map(|it| it["name"].as_str()).collect::<Vec<_>>(),
        ["image", "stem/act", "stem/left", "head"]
    );
    assert!(boxes.iter().any(|it| it["label"].as_str().unwrap().starts_with("stem")), "{boxes:?}");
}

#[test]
fn plain_text_finds_a_name_and_only_a_filter_finds_the_wrapper() {
    let graph = graph(MODEL);
    let hits = |text| graph.search(&Query::parse(text, false).unwrap(), &Progress::default()).unwrap().len();
    assert_eq!(["right", "subgraph", "loc:op=1:"].map(hits), [1, 0, 1]);
}

#[test]
fn a_name_is_found_as_it_is_shown() {
    let graph = graph(
        r#"func.func @main(%x: tensor<f32>) -> tensor<f32> {
          %0 = stablehlo.exponential %x : tensor<f32> loc("jit(step)/jvp(layer_1)/attention/exp")
          %1 = stablehlo.negate %0 : tensor<f32> loc("jit(step)/transpose(jvp(layer_1))/attention/neg")
          return %1 : tensor<f32>
        }"#,
    );
    let hits = |text| graph.search(&Query::parse(text, false).unwrap(), &Progress::default()).unwrap().len();
    assert_eq!(["loc:layer_1/attention", "\"grad layer_1/attention\"", "loc:layer_2/"].map(hits), [2, 1, 0]);
}

#[test]
fn the_review_names_each_result() {
    let graph = graph(MODEL);
    let review = Review::of(graph.module());
    let mut csv = Vec::new();
    review.write_csv(graph.module(), review.entries(), &mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    let names: Vec<&str> = csv.lines().skip(1).map(|row| row.split(',').nth(4).unwrap()).collect();
    assert_eq!(names, ["image", "stem/act", "stem/left", "stem/right", "head"]);
}

/// What the boxes of a chain of ops with these names and locations show.
fn short_names(ops: &[(&str, &str)]) -> Vec<Option<String>> {
    let line = |(at, (op, name)): (usize, &(&str, &str))| {
        format!("%v{} = \"{op}\"(%v{at}) : (tensor<f32>) -> tensor<f32> loc(\"{name}\")\n", at + 1)
    };
    let drawing = Drawing::of(&ops.iter().enumerate().map(line).collect::<String>(), &[]);
    let boxes = drawing.boxes().iter().filter(|drawn| drawn["kind"] == "op");
    boxes.map(|drawn| drawn["short_name"].as_str().map(String::from)).collect()
}

#[test]
fn a_short_name_has_no_model_no_type_and_one_part_of_a_fusion() {
    let names = short_names(&[
        ("tfl.conv_2d", "net/b2_relu/Relu6;net/b2_bn/add_1;net/b2_expand/convolution;net/b2_bn/sub1"),
        ("tfl.fully_connected", "net/ln/mul_2;net/attention/query/MatMul;net/attention/query/BiasAdd1"),
        ("tfl.add", "Relu_4;add_1"),
        ("tfl.add", "net/layer0/res1"),
        ("tf.AddV2", "net/layer0/AddV2_3"),
        ("tfl.quantize", "tfl.quantize2"),
    ]);
    let expected = [Some("b2_expand"), Some("attention/query"), None, Some("layer0/res1"), Some("layer0"), None];
    assert_eq!(names.iter().map(Option::as_deref).collect::<Vec<_>>(), expected);
}

#[test]
fn a_short_name_has_none_of_the_transformations_of_jax() {
    let names = short_names(&[
        ("stablehlo.tanh", "jit(step)/jit(main)/jvp(block0)/mlp/tanh"),
        ("stablehlo.negate", "jit(step)/transpose(jvp(block0))/mlp/neg"),
        ("stablehlo.abs", "jit(step)/jvp()/abs"),
    ]);
    let expected = [Some("block0/mlp"), Some("grad block0/mlp"), None];
    assert_eq!(names.iter().map(Option::as_deref).collect::<Vec<_>>(), expected);
}

#[test]
fn boxes_show_their_layers_and_arguments_their_own_names() {
    record(MODEL).expect(&["image", "%x", "stem/act", "head"]);
}
