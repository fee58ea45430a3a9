//! Pictures whose edges run from left to right, and where badges go.

use std::sync::Arc;

use mlirscope_core::view::graph::{TraceDirection, View};
use mlirscope_core::view::scene::{Look, Mark, Overlay, Rect, Tint};
use serde_json::Value;

use crate::{Drawing, Record, example, graph, key, scene};

fn rect(drawn: &Value) -> Rect {
    let [x, y, width, height] = ["x", "y", "width", "height"].map(|side| drawn[side].as_f64().unwrap());
    Rect { x, y, width, height }
}

#[test]
fn edges_run_to_the_right_and_headers_stay_on_top() {
    for name in ["attention", "tpu-cluster", "convnet-float"] {
        let drawing = Drawing::of(example(name), &["--direction", "right", "--expand", "all"]);
        let boxes = drawing.boxes();
        for (at, drawn) in boxes.iter().enumerate() {
            let own = rect(drawn);
            if let Some(parent) = drawn["parent"].as_u64().map(|parent| rect(&boxes[parent as usize])) {
                assert!(own.y >= parent.y + 22.0 && parent.union(own) == parent.union(parent), "{drawn} in {name}");
            }
            let mut siblings = boxes[..at].iter().filter(|other| other["parent"] == drawn["parent"]);
            assert!(!siblings.any(|other| rect(other).intersects(own)), "{drawn} in {name}");
        }
        for edge in drawing.0["edges"].as_array().unwrap().iter().filter(|edge| edge["kind"] == "data") {
            let xs: Vec<f64> = edge["points"].as_array().unwrap().iter().map(|it| it[0].as_f64().unwrap()).collect();
            assert!(xs.is_sorted(), "{edge} in {name}");
        }
    }
}

#[test]
fn the_right_arrow_follows_an_edge() {
    let graph = graph("%0 = \"x.a\"() : () -> i1\n%1 = \"x.b\"(%0) : (i1) -> i1");
    let mut view = View::default();
    view.is_sideways = true;
    assert_eq!(scene(&graph, &view).walk(key(&graph, "x.a"), TraceDirection::Right), Some(key(&graph, "x.b")));
}

#[test]
fn a_badge_leaves_every_arrowhead_clear() {
    let sources: String = (0..3).map(|at| format!("%{at} = \"x.source\"() : () -> i1\n")).collect();
    let graph = graph(&(sources + "%3 = \"x.user\"(%0, %1, %2) : (i1, i1, i1) -> i1"));
    let mut overlay = Overlay::new("Test");
    overlay.mark_op(key(&graph, "x.user").op(), Mark::tinted(Tint::Heat(0.4)).badge("12.5 dB"));
    let record =
        Record::of(&scene(&graph, &View::default()), Look { overlay: Some(Arc::new(overlay)), ..Look::default() });
    let (_, at, ink) = record.texts.iter().find(|(text, ..)| text == "12.5 dB").unwrap();
    let (badge, _) = record.rects.iter().rfind(|(rect, _)| rect.contains(*at)).unwrap();
    assert_eq!(record.lines.len(), 3);
    assert!(record.lines.iter().all(|(points, _)| !badge.expand(3.0).contains(*points.last().unwrap())));
    assert_eq!([ink.r, ink.g, ink.b], [255; 3]);
}
