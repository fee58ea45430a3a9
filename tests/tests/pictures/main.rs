//! What pictures show, how overlays restyle them, and how they are exported.

mod boxes;
mod damage;
mod export;
mod layer_names;
mod lowered;
mod navigation;
mod noise;
mod overlays;
mod repeats;
mod sideways;
mod views;
mod weights;

use std::sync::Arc;

use mlirscope_core::view::graph::{BoxKey, Graph, View};
use mlirscope_core::view::scene::{Color, Font, Look, Painter, Picture, Point, Rect, Scene, Stroke, Viewport};
use mlirscope_core::{Progress, syntax};
use mlirscope_tests::{Scratch, mlirscope};
use serde_json::Value;

fn example(name: &str) -> &'static str {
    mlirscope_assets::example(name).unwrap().text()
}

fn graph(text: &str) -> Arc<Graph> {
    Arc::new(Graph::new(Arc::new(syntax::parse_text(text).unwrap())))
}

fn scene(graph: &Arc<Graph>, view: &View) -> Arc<Scene> {
    Arc::new(Scene::build(graph, view, None, &Progress::default()).unwrap())
}

/// The first op of this name.
fn key(graph: &Graph, name: &str) -> BoxKey {
    BoxKey::of_op(graph.module().ops().find(|op| op.name() == name).unwrap_or_else(|| panic!("no {name}")).id())
}

/// A function of `length` negations, each located by `place` from its index.
fn chain(length: usize, place: impl Fn(usize) -> String) -> String {
    let op = |at| format!("%v{} = \"tf.Neg\"(%v{at}) : (tensor<f32>) -> tensor<f32> {}\n", at + 1, place(at));
    let ops: String = (0..length).map(op).collect();
    format!("func.func @main(%v0: tensor<f32>) -> tensor<f32> {{\n{ops}return %v{length} : tensor<f32>\n}}")
}

/// What a picture paints.
#[derive(Default)]
struct Record {
    texts: Vec<(String, Point, Color)>,
    rects: Vec<(Rect, Color)>,
    lines: Vec<(Vec<Point>, Stroke)>,
}

impl Painter for Record {
    fn rect(&mut self, rect: Rect, _radius: f64, fill: Color, _outline: Option<Stroke>) {
        self.rects.push((rect, fill));
    }

    fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.lines.push((points.to_vec(), stroke));
    }

    fn polygon(&mut self, _points: &[Point], _fill: Color) {}

    fn text(&mut self, at: Point, text: &str, _font: Font, _size: f64, color: Color) {
        self.texts.push((text.to_owned(), at, color));
    }
}

impl Record {
    fn of(scene: &Arc<Scene>, look: Look) -> Self {
        let (picture, mut record) = (Picture::new(scene.clone(), look), Self::default());
        picture.draw(Viewport { area: scene.bounds(), zoom: 1.0 }, None, &mut record);
        picture.draw_legend(Point { x: scene.bounds().right(), y: 0.0 }, 1.0, &mut record);
        record
    }

    fn count(&self, text: &str) -> usize {
        self.texts.iter().filter(|(drawn, ..)| drawn == text).count()
    }

    #[track_caller]
    fn expect(&self, texts: &[&str]) {
        for text in texts {
            assert!(
                self.count(text) > 0,
                "no {text:?} in {:?}",
                self.texts.iter().map(|(text, ..)| text).collect::<Vec<_>>()
            );
        }
    }

    fn fill_of(&self, rect: Rect) -> Color {
        self.rects.iter().rfind(|(drawn, _)| drawn.center() == rect.center()).expect("a box there").1
    }
}

fn record(text: &str) -> Record {
    Record::of(&scene(&graph(text), &View::default()), Look::default())
}

/// The JSON export of a text.
struct Drawing(Value);

impl Drawing {
    fn of(text: &str, flags: &[&str]) -> Self {
        let scratch = Scratch::default();
        let (input, output) = (scratch.file("in.mlir", text), scratch.path("out.json"));
        let reply = mlirscope(&[&["export", &input, "-o", &output], flags].concat());
        assert_eq!(reply.status, 0, "{reply:?}\n{text}");
        Self(serde_json::from_slice(&std::fs::read(output).unwrap()).unwrap())
    }

    fn boxes(&self) -> &[Value] {
        self.0["boxes"].as_array().unwrap()
    }

    fn label(&self, index: &Value) -> &str {
        index.as_u64().map_or("", |index| self.boxes()[index as usize]["label"].as_str().unwrap())
    }

    /// The labels of the boxes directly inside those labelled `parent`; of the outermost for `""`.
    fn children(&self, parent: &str) -> Vec<&str> {
        let inside = self.boxes().iter().filter(|drawn| self.label(&drawn["parent"]) == parent);
        inside.map(|drawn| drawn["label"].as_str().unwrap()).collect()
    }

    /// The ends of each edge of a kind, as `from > to`, sorted.
    fn edges(&self, kind: &str) -> Vec<String> {
        let edges = self.0["edges"].as_array().unwrap().iter().filter(|edge| edge["kind"] == kind);
        let mut ends: Vec<String> =
            edges.map(|edge| format!("{} > {}", self.label(&edge["from"]), self.label(&edge["to"]))).collect();
        ends.sort();
        ends
    }
}
