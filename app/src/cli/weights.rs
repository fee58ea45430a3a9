//! What `inspect --weights` lists: each box of the picture that weighs anything, in the picture's tree.

use std::sync::Arc;

use mlirscope_core::Progress;
use mlirscope_core::analysis::weights::{Unit, Weigher, Weight};
use mlirscope_core::ir::Module;
use mlirscope_core::view::graph::{Graph, View};
use mlirscope_core::view::scene::Scene;

use super::Terminal;

/// Deeper boxes are counted in those around them, and not listed.
const DEEPEST: usize = 16;

#[derive(serde::Serialize)]
pub(super) struct WeighedPart {
    depth: usize,
    title: String,
    name: Option<String>,
    /// Of an op; a layer has none.
    line: Option<usize>,
    #[serde(flatten)]
    weight: Weight,
}

pub(super) fn weighed_parts(module: &Arc<Module>) -> Vec<WeighedPart> {
    let graph = Arc::new(Graph::new(module.clone()));
    let Ok(scene) = Scene::build(&graph, &View::default(), None, &Progress::default()) else { return Vec::new() };
    let children = |key, depth| scene.children(key).into_iter().rev().map(move |child| (child, depth));
    let mut pending: Vec<_> = children(None, 0).collect();
    let mut weigher = Weigher::new(module);
    let mut parts = Vec::new();
    while let Some((key, depth)) = pending.pop() {
        let op = key.as_op().map(|op| module.op(op));
        let weight = weigher.of(&op.map_or_else(|| scene.ops_in(key), |op| vec![op.id()]));
        let is_listed = weight != Weight::default() && !op.is_some_and(|op| op.is_constant());
        let Some(entry) = scene.entry(key).filter(|_| is_listed) else { continue };
        let line = op.map(|op| op.line());
        parts.push(WeighedPart { depth, title: entry.title.to_string(), name: entry.name, line, weight });
        if depth < DEEPEST {
            pending.extend(children(Some(key), depth + 1));
        }
    }
    parts
}

pub(super) fn print_parts(parts: &[WeighedPart], terminal: &mut Terminal) {
    terminal.line(format_args!("  {:>12} {:>12} {:>16} {:>7}", "parameters", "their size", "multiplications", "line"));
    for WeighedPart { depth, title, name, line, weight } in parts {
        terminal.line(format_args!(
            "  {:>12} {:>12} {:>16} {:>7}  {}{title}  {}",
            weight.parameters.text(Unit::Count),
            weight.bytes.text(Unit::Bytes),
            weight.multiplications.text(Unit::Count),
            line.map_or(String::new(), |line| line.to_string()),
            "  ".repeat(*depth),
            name.as_deref().unwrap_or_default(),
        ));
    }
}
