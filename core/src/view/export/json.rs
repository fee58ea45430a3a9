//! A scene's geometry as JSON.

use std::io::{self, Write};

use serde::Serialize;

use super::rounded;
use crate::escaping::write_json;
use crate::view::graph::{BoxKind, Captioner, DependencyRole, Flow, Link};
use crate::view::scene::Scene;

#[derive(Serialize)]
struct DrawnScene<'s> {
    version: u32,
    width: f64,
    height: f64,
    boxes: Vec<DrawnBox<'s>>,
    edges: Vec<DrawnEdge<'s>>,
}

#[derive(Serialize)]
struct DrawnBox<'s> {
    ops: Vec<usize>,
    parent: Option<u32>,
    label: &'s str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    short_name: Option<&'s str>,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    open: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    repeats: Option<usize>,
    /// Which of its layers, from 0, are not like most.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differing: Vec<usize>,
    x: f64,
    y: f64,
    width: f64,
    height: f64,
}

#[derive(Serialize)]
struct DrawnEdge<'s> {
    from: u32,
    to: u32,
    kind: &'static str,
    label: Option<&'s str>,
    points: Vec<[f64; 2]>,
    stub: bool,
}

fn drawn_boxes(scene: &Scene) -> Vec<DrawnBox<'_>> {
    let module = scene.graph().module();
    let mut captioner = Captioner::new(&scene.tree);
    let parts = scene.tree.boxes.iter().zip(&scene.cards).zip(&scene.layout.boxes);
    let boxes = parts.enumerate().map(|(index, ((shown, card), rect))| DrawnBox {
        ops: Vec::new(),
        parent: shown.parent,
        label: &card.caption.title,
        name: match shown.key.as_op() {
            Some(op) => module.op(op).layer_name(),
            None => (shown.key.value(module).filter(|_| shown.kind == BoxKind::Argument))
                .and_then(|value| value.layer_name().or_else(|| captioner.value_name(value)))
                .or_else(|| card.caption.name.clone()),
        },
        short_name: card.caption.name.as_deref(),
        kind: match shown.kind {
            BoxKind::Op | BoxKind::Terminator => "op",
            BoxKind::Argument | BoxKind::Arguments(..) => "argument",
            BoxKind::Undefined => "undefined",
            BoxKind::Outside => "outside",
            BoxKind::Container(_) if shown.key.as_op().is_some() => "op",
            BoxKind::Container(_) => "group",
        },
        open: shown.open,
        repeats: scene.tree.repeats(index),
        differing: (0..)
            .zip(scene.tree.layers_of(index))
            .filter(|(_, layer)| layer.differs)
            .map(|(at, _)| at)
            .collect(),
        x: rounded(rect.x),
        y: rounded(rect.y),
        width: rounded(rect.width),
        height: rounded(rect.height),
    });
    let mut boxes: Vec<DrawnBox<'_>> = boxes.collect();
    for op in module.own_ops().map(|op| op.id()) {
        if let Some((index, _)) = scene.tree.find_op(op) {
            boxes[index as usize].ops.push(op.index());
        }
    }
    boxes
}

fn drawn_edge<'s>(scene: &'s Scene, index: usize, link: &Link) -> DrawnEdge<'s> {
    let (first, second) = scene.stretches(index);
    let points = first.iter().chain(second.unwrap_or_default()).map(|point| [rounded(point.x), rounded(point.y)]);
    let mut edge = DrawnEdge {
        from: link.from,
        to: link.to,
        kind: match link.dependency.flow {
            Flow::Data => "data",
            Flow::Memory => "memory",
            Flow::Back => "back",
            Flow::Branch => "branch",
            Flow::Control => "control",
        },
        label: scene.labels[index].as_deref(),
        points: points.collect(),
        stub: second.is_some(),
    };
    // Edges run from definition to use, and a loop's token is defined where its arrow points.
    if link.dependency.role == DependencyRole::Token {
        (edge.from, edge.to, edge.kind) = (link.to, link.from, "token");
        edge.points.reverse();
    }
    edge
}

pub(super) fn write(scene: &Scene, out: &mut impl Write) -> io::Result<()> {
    let edges = scene.tree.links.iter().enumerate().map(|(index, link)| drawn_edge(scene, index, link)).collect();
    let (width, height) = (rounded(scene.bounds().width), rounded(scene.bounds().height));
    write_json(out, &DrawnScene { version: 1, width, height, boxes: drawn_boxes(scene), edges })
}
