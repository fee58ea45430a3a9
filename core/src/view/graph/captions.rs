//! What each box says.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::key::BoxPart;
use super::placement::{device, own_device_label};
use super::wording::{shorten, value_type};
use super::{BoxKey, BoxKind, BoxTree, Bunch, Container, details, lowered_captions};
use crate::ir::{Attr, Definition, Fidelity, Op, OpId, Value};
use crate::ops::{Family, Port, argument_ports, bound_global, exported_names};
use crate::wording::counted;

const MOST_TITLE: usize = 64;
pub(super) const MOST_NAME: usize = 36;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tag {
    /// Alone in an island, which is not drawn.
    Island,
    Approximate,
    Damaged,
    Undefined,
    Outside,
    /// A layer that is not like most of its run.
    Differs,
    /// A run with this many such layers.
    Odd(usize),
}

/// A constant, a broadcast or the read of a variable inside its user's box.
#[derive(Clone, Debug)]
pub(crate) struct ConstantRow {
    pub op: OpId,
    /// The ops that lead up to `op` and have no other place in this box.
    pub behind: Vec<OpId>,
    pub operand: String,
    pub text: String,
}

impl ConstantRow {
    pub(crate) fn ops(&self) -> impl Iterator<Item = OpId> {
        std::iter::once(self.op).chain(self.behind.iter().copied())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Caption {
    pub title: Arc<str>,
    /// How many bytes of the title are a dialect and its dot.
    pub prefix: usize,
    pub family: Family,
    /// Its layer's name, shortened.
    pub name: Option<String>,
    pub details: Vec<String>,
    /// Whether each detail needs a line of its own, as a formula does.
    pub keeps_lines: bool,
    pub rows: Vec<ConstantRow>,
    pub tags: Vec<Tag>,
    /// Whether the order of the edges into the box means nothing.
    pub commutes: bool,
}

impl Caption {
    pub(super) fn titled(title: &str) -> Self {
        let title = shorten(title, MOST_TITLE).into();
        Self {
            title,
            prefix: 0,
            family: Family::Other,
            name: None,
            details: Vec::new(),
            keeps_lines: false,
            rows: Vec::new(),
            tags: Vec::new(),
            commutes: true,
        }
    }
}

pub(crate) struct Captioner<'t> {
    pub(super) tree: &'t BoxTree,
    /// The bare caption of each op name.
    by_name: FxHashMap<&'t str, Caption>,
    /// By function.
    ports: FxHashMap<OpId, Vec<Port>>,
}

impl<'t> Captioner<'t> {
    pub(crate) fn new(tree: &'t BoxTree) -> Self {
        Self { tree, by_name: FxHashMap::default(), ports: FxHashMap::default() }
    }

    pub(crate) fn of_box(&mut self, index: usize) -> Caption {
        let shown = self.tree.boxes[index];
        let mut caption = self.tree.caption_of_stack(shown.key).unwrap_or_else(|| self.of_node(shown.node));
        let op = shown.key.as_op().filter(|_| shown.kind != BoxKind::Outside).map(|op| self.tree.graph.module.op(op));
        if let Some(lines) = op.and_then(|op| lowered_captions::of_op(op, shown.open == Some(true))) {
            caption.details.splice(..0, lines);
            return Caption { keeps_lines: true, ..caption };
        }
        let summary = match (shown.kind, shown.open) {
            (BoxKind::Outside, _) => {
                return Caption { details: Vec::new(), rows: Vec::new(), tags: vec![Tag::Outside], ..caption };
            }
            (BoxKind::Container(Container::Fold), _) | (_, Some(true)) => None,
            (_, Some(false)) => {
                let nesting = &self.tree.nesting;
                caption.details.extend(self.tree.closed_group_details(shown.node));
                let ops = nesting.find_all(&self.tree.graph, shown.key).map(|node| nesting.nodes[node as usize].ops);
                let is_run = shown.kind == BoxKind::Container(Container::Repeat);
                Some(counted(ops.sum::<u32>() as usize, "op") + if is_run { " in all" } else { "" })
            }
            (BoxKind::Container(Container::Function), None) => Some("declaration".into()),
            (BoxKind::Container(_), None) => Some("empty".into()),
            (_, None) => None,
        };
        caption.details.extend(summary);
        caption
    }

    /// The title of what `key` names, shown or not.
    pub(crate) fn title(&mut self, key: BoxKey) -> Option<Arc<str>> {
        let graph = &*self.tree.graph;
        if let Some(value) = key.value(&graph.module) {
            return Some(self.of_value(value).title);
        }
        if let Some(stack) = self.tree.caption_of_stack(key) {
            return Some(stack.title);
        }
        let node = self.tree.nesting.find(graph, key)?;
        let is_own = self.tree.nesting.nodes[node as usize].key == key;
        Some(if is_own { self.of_node(node) } else { self.named(graph.module.op(key.op())).clone() }.title)
    }

    fn named(&mut self, op: Op<'t>) -> &Caption {
        self.by_name.entry(op.name()).or_insert_with(|| {
            let caption = Caption::titled(op.name());
            let prefix = caption.title.find('.').map_or(0, |dot| dot + 1);
            Caption { prefix, family: op.family(), commutes: op.commutes(), ..caption }
        })
    }

    pub(super) fn of_node(&mut self, index: u32) -> Caption {
        let module = &*self.tree.graph.module;
        let node = &self.tree.nesting.nodes[index as usize];
        let op = module.op(node.key.op());
        match (node.key.part(), node.kind) {
            (BoxPart::Whole, kind) => {
                let around = self.tree.nesting.nodes.get(node.parent as usize).map(|around| around.kind);
                self.of_op(op, kind, around != Some(BoxKind::Container(Container::DeviceGroup)))
            }
            (BoxPart::Region(index), _) => Caption::titled(&op.region_name(index as usize)),
            (BoxPart::Block { region, block }, _) => {
                let block = op.region(region as usize).and_then(|region| region.blocks().nth(block as usize));
                Caption::titled(block.map(|block| block.label()).filter(|label| !label.is_empty()).unwrap_or("entry"))
            }
            (BoxPart::Group(_), _) => self.tree.caption_of_group(index),
            (_, BoxKind::Arguments(bunch, count)) => {
                let noun = match bunch {
                    Bunch::Unused => "unused argument",
                    Bunch::Variables => "variable",
                    Bunch::Returned => "returned argument",
                };
                Caption::titled(&counted(count as usize, noun))
            }
            _ => node.key.value(module).map_or_else(|| Caption::titled("?"), |value| self.of_value(value)),
        }
    }

    fn of_op(&mut self, op: Op<'t>, kind: BoxKind, names_device: bool) -> Caption {
        let folding = &self.tree.graph.folding;
        let mut caption = self.named(op).clone();
        if kind != BoxKind::Terminator && caption.family != Family::Constant && op.symbol_name().is_none() {
            caption.name = self.tree.graph.namer().of_op(op).map(|name| shorten(&name, MOST_NAME));
        }
        match kind {
            BoxKind::Container(Container::Function) => {
                let name = Caption::titled(&format!("@{}", op.symbol_name().unwrap_or("?")));
                caption = Caption { details: function_details(op), ..name };
            }
            BoxKind::Container(Container::Replicate) => caption.details = details::of_replicate(op),
            _ if caption.family == Family::Constant => {
                let is_real = op.results().all(|result| result.ty().quant().is_none());
                caption.details.extend(details::value(op).filter(|_| is_real).map(|value| format!("= {value}")));
            }
            _ => caption.details = details::of_op(op),
        }
        if let Some(reducer) = op.reducer() {
            caption.details.insert(0, shorten(reducer.short_name(), 24));
        }
        let in_rows = self.add_rows(op, &mut caption);
        // With no edge to carry it, a result's type would show nowhere.
        let outer = folding.wrapper(op).unwrap_or(op);
        let mut results = outer.results().filter(|result| !result.ty().is_control());
        if let Some(first) =
            results.clone().next().filter(|_| kind == BoxKind::Op && results.all(|result| result.uses().len() == 0))
        {
            caption.details.push(format!("{}, unused", value_type(first)));
        }
        if let Some(label) = own_device_label(op).filter(|_| names_device && op.parent().and_then(device) != device(op))
        {
            caption.details.push(shorten(&label, 36));
        }
        caption.tags.extend(
            folding.wrapper(op).filter(|island| Container::of(*island) == Container::Island).map(|_| Tag::Island),
        );
        match if op.fidelity() == Fidelity::Exact { in_rows } else { op.fidelity() } {
            Fidelity::Exact => {}
            Fidelity::Approximate => caption.tags.push(Tag::Approximate),
            Fidelity::Damaged => caption.tags.push(Tag::Damaged),
        }
        caption
    }

    fn of_value(&mut self, value: Value<'_>) -> Caption {
        let mut caption = value_title(value);
        if let Some(name) = self.value_name(value).filter(|name| *name != value.name()) {
            caption =
                Caption { details: vec![caption.title.to_string()], ..Caption::titled(&shorten(&name, MOST_NAME)) };
        }
        if value.uses().len() == 0 {
            caption.details.push(format!("{}, unused", value_type(value)));
        }
        if value.is_undefined() {
            caption.tags.push(Tag::Undefined);
        }
        caption
    }

    pub(crate) fn value_name(&mut self, value: Value<'_>) -> Option<String> {
        self.argument_name(value).or_else(|| self.tree.graph.namer().of_value(value))
    }

    /// What the model's author called a function's argument, or the global that supplies it.
    fn argument_name(&mut self, value: Value<'_>) -> Option<String> {
        let Definition::Argument(block, index) = value.definition() else { return None };
        let function = Some(block.parent()).filter(|op| op.is_function() && block.region().entry() == Some(block))?;
        if let Some(global) = bound_global(function, index).and_then(Op::symbol_name) {
            return Some(format!("@{global}"));
        }
        let ports = self.ports.entry(function.id()).or_insert_with(|| argument_ports(function));
        let port = ports.get(index)?;
        port.own_name().or(port.own_names.first().map(String::as_str)).map(String::from)
    }
}

fn function_details(function: Op<'_>) -> Vec<String> {
    let private = function.attr("sym_visibility").and_then(Attr::as_str).filter(|&visibility| visibility == "private");
    let exported = exported_names(function).take(1).map(|name| format!("exported as {}", shorten(name, 24)));
    private.map(String::from).into_iter().chain(exported).collect()
}

fn value_title(value: Value<'_>) -> Caption {
    match (value.name(), value.definition()) {
        (name, Definition::Argument(_, index)) if name.is_empty() => Caption::titled(&format!("argument {index}")),
        (name, _) => Caption::titled(&format!("%{name}")),
    }
}
