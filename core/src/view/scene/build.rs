//! From a view to geometry: measures boxes and labels, and has them laid out.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::card::MARGIN;
use super::fonts::TextStyle;
use super::quant_labels;
use super::{Card, Scene};
use crate::ir::{Definition, TypeKind, Value};
use crate::view::graph::{
    BoxKind, BoxTree, Captioner, Container, DependencyRole, Flow, Graph, Link, View, buffer_label, value_type,
};
use crate::view::layout::{self, Diagram, DiagramNode, Edge, EdgePort, Pin, Size};
use crate::wording::counted;
use crate::{Cancelled, Progress};

pub(super) const LABEL_LINE: f64 = 12.0;
pub(super) const LABEL_PADDING: f64 = 3.0;

impl Scene {
    /// With the `previous` scene, of any view or module, only the boxes that differ are laid out again.
    pub fn build(
        graph: &Arc<Graph>,
        view: &View,
        previous: Option<&Self>,
        progress: &Progress,
    ) -> Result<Self, Cancelled> {
        let tree = BoxTree::new(graph, view);
        progress.report(0, 1)?;
        let mut captioner = Captioner::new(&tree);
        let measure =
            |(index, shown)| Card::new(captioner.of_box(index), shown, tree.layers_of(index).len(), graph.module());
        let mut cards: Vec<Card> = tree.boxes.iter().enumerate().map(measure).collect();
        for entering in tree.links.chunk_by(|a, b| a.to == b.to) {
            cards[entering[0].to as usize].make_room_for(entering.len(), view.is_sideways);
        }
        let (edges, labels) = edges(&tree, &cards);
        let diagram = Diagram { nodes: nodes(&tree, &cards), edges };
        let cache = previous.map(|previous| previous.cache.clone()).unwrap_or_default();
        let lay_out = if view.is_sideways { layout::lay_out_sideways } else { layout::lay_out };
        let layout = lay_out(&diagram, &mut cache.lock().unwrap_or_else(PoisonError::into_inner), progress)?;
        let runs = tree.boxes.iter().zip(&cards).filter(|(_, card)| card.picker.is_some());
        let runs = runs.map(|(shown, _)| shown.key).collect();
        Ok(Self {
            runs,
            view: view.clone(),
            tree,
            cards,
            labels,
            layout,
            cache,
            index: OnceLock::new(),
            last_marks: Mutex::default(),
        })
    }
}

fn nodes(tree: &BoxTree, cards: &[Card]) -> Vec<DiagramNode> {
    let mut nodes: Vec<DiagramNode> = Vec::with_capacity(cards.len());
    for (shown, card) in tree.boxes.iter().zip(cards) {
        if let (BoxKind::Container(Container::Region), Some(parent)) = (shown.kind, shown.parent) {
            nodes[parent as usize].side_by_side = true;
            nodes[parent as usize].padding = 10.0;
        }
        let pin = match shown.kind {
            BoxKind::Argument | BoxKind::Arguments(..) => Pin::First,
            BoxKind::Terminator => Pin::Last,
            _ => Pin::Free,
        };
        let size = card.size;
        let title_width = card.text_width + 2.0 * MARGIN;
        nodes.push(DiagramNode { parent: shown.parent, size, title_width, padding: 14.0, pin, side_by_side: false });
    }
    nodes
}

/// For each link, its port on its source: one for each value that leaves a box, in the order of the results.
fn source_ports(links: &[Link]) -> Vec<EdgePort> {
    let trunk = |link: &Link| {
        let Link { from, dependency, .. } = *link;
        (from, dependency.flow, dependency.value, if link.value().is_some() { 0 } else { link.to })
    };
    let mut order: Vec<_> = links.iter().map(trunk).zip(0..).collect();
    order.sort_unstable();
    let mut ports = vec![EdgePort::default(); links.len()];
    for leaving in order.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
        let trunks = || leaving.chunk_by(|(a, _), (b, _)| a == b);
        let count = trunks().count() as u32;
        for (index, trunk) in (0..).zip(trunks()) {
            trunk.iter().for_each(|&(_, link): &(_, usize)| ports[link] = EdgePort { index, count });
        }
    }
    ports
}

fn edges(tree: &BoxTree, cards: &[Card]) -> (Vec<Edge>, Vec<Option<Arc<str>>>) {
    let mut ports = source_ports(&tree.links).into_iter();
    let mut labeller = Labeller { tree, by_type: FxHashMap::default() };
    let mut edges = Vec::with_capacity(tree.links.len());
    let mut labels = Vec::with_capacity(tree.links.len());
    for entering in tree.links.chunk_by(|a, b| a.to == b.to) {
        for ((index, link), from_port) in (0..).zip(entering).zip(ports.by_ref()) {
            let (text, label) = labeller.label(link).unzip();
            let is_free = cards[link.to as usize].caption.commutes || entering[0].dependency.flow == Flow::Control;
            let to_port = if is_free { EdgePort::default() } else { EdgePort { index, count: entering.len() as u32 } };
            edges.push(Edge {
                from: link.from,
                to: link.to,
                from_port,
                to_port,
                label,
                back: link.dependency.flow == Flow::Back,
            });
            labels.push(text);
        }
    }
    (edges, labels)
}

type EdgeLabel = (Arc<str>, Size);

struct Labeller<'t> {
    tree: &'t BoxTree,
    by_type: FxHashMap<usize, EdgeLabel>,
}

fn measured(text: String, second_line: Option<String>) -> EdgeLabel {
    let widths = || std::iter::once(&text).chain(&second_line).map(|line| TextStyle::LABEL.width(line));
    let width = widths().fold(0.0, f64::max) + 2.0 * LABEL_PADDING;
    let size = Size { width: width.ceil(), height: widths().count() as f64 * LABEL_LINE };
    (text.into(), size)
}

impl Labeller<'_> {
    fn label(&mut self, link: &Link) -> Option<EdgeLabel> {
        let module = self.tree.graph.module();
        let dependency = &link.dependency;
        if dependency.role == DependencyRole::Successor {
            let name = module.op(dependency.user).successor_name(dependency.operand as usize)?;
            return Some(measured(name.into(), None));
        }
        if dependency.flow == Flow::Control {
            return None;
        }
        if link.values > 1 {
            return Some(measured(counted(link.values as usize, "value"), None));
        }
        let value = module.value(link.value()?);
        let ty = value.ty();
        // Formulas call a buffer by its name.
        let is_named_buffer = matches!(ty.kind(), TypeKind::MemRef(_)) && value.producer().is_some();
        if dependency.flow == Flow::Memory || is_named_buffer && !value.has_guessed_type() {
            return Some(measured(buffer_label(value), None));
        }
        let name = if dependency.role == DependencyRole::Token {
            Some("next iteration".into())
        } else {
            self.result_name(link, value)
        };
        match name {
            Some(name) => Some(measured(format!("{name}: {}", value_type(value)), quant_labels::parameters(ty))),
            None if matches!(ty.kind(), TypeKind::Unknown) => None,
            None if value.has_guessed_type() => Some(measured(value_type(value), quant_labels::parameters(ty))),
            None => {
                let describe = || measured(value_type(value), quant_labels::parameters(ty));
                Some(self.by_type.entry(ty.identity()).or_insert_with(describe).clone())
            }
        }
    }

    /// Which of several results the value is.
    fn result_name(&self, link: &Link, value: Value<'_>) -> Option<String> {
        let Definition::Result(op, index) = self.tree.unwrap(value).definition() else { return None };
        let has_several = op.result(1).is_some_and(|second| !second.ty().is_control());
        let is_in_group = self.tree.boxes[link.from as usize].key.as_op().is_none();
        match op.result_name(index) {
            _ if !has_several || is_in_group => None,
            Some("") => None,
            Some(name) => Some(name.into()),
            None => Some(format!("#{index}")),
        }
    }
}
