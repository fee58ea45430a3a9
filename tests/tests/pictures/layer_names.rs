//! A TFLite tensor's name is its layer's name, whatever the importer wraps it in.

use mlirscope_core::Progress;
use mlirscope_core::analysis::review::Review;
use mlirscope_core::view::graph::Query;
use mlirscope_tests::{Scratch, mlirscope};

use crate::graph;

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
fn the_review_names_each_result() {
    let graph = graph(MODEL);
    let review = Review::of(graph.module());
    let mut csv = Vec::new();
    review.write_csv(graph.module(), review.entries(), &mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    let names: Vec<&str> = csv.lines().skip(1).map(|row| row.split(',').nth(4).unwrap()).collect();
    assert_eq!(names, ["image", "stem/act", "stem/left", "stem/right", "head"]);
}
