//! Which layers of a run differ from the rest, and in what.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Graph;
use super::group::Run;
use super::nesting::{BoxNesting, RunRole};
use super::repeats::commonest;
use super::wording::storage_name;
use crate::ir::{Attr, NamedAttr, Op, Type, Value};
use crate::view::parallel::both;

/// How much of an attribute is compared.
const ATTRIBUTE_BYTES: usize = 200;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Oddity {
    Ops,
    Wiring,
    ElementTypes,
    Shapes,
    /// Attributes, or constants of one element.
    Settings,
}

const ODDITIES: [Oddity; 5] = [Oddity::Ops, Oddity::Wiring, Oddity::ElementTypes, Oddity::Shapes, Oddity::Settings];

/// A hash of a layer for each oddity. None depends on the order in which its ops are written.
type LayerPrint = [u64; ODDITIES.len()];

struct LayerPrinter<'g> {
    graph: &'g Graph,
    nesting: &'g BoxNesting,
    /// Ops of equal lines share their attributes, and equal types are one.
    settings: FxHashMap<(*const NamedAttr, usize), u64>,
    types: FxHashMap<usize, [u64; 2]>,
}

/// Weights, ranges and names differ from layer to layer as a matter of course.
fn is_setting(attr: &NamedAttr) -> bool {
    let is_label = attr.name.starts_with('_') || attr.name.ends_with("name") || attr.name.ends_with("id");
    let is_data =
        attr.value.as_elements().is_some_and(|it| it.ty().element_count() != Some(1) || it.ty().quant().is_some());
    !is_label && !is_data && !matches!(attr.value, Attr::Symbol(_) | Attr::Type(_))
}

impl LayerPrinter<'_> {
    fn settings(&mut self, op: Op<'_>) -> u64 {
        let attrs = op.attrs();
        *self.settings.entry((attrs.as_ptr(), attrs.len())).or_insert_with(|| {
            let settings = attrs.iter().filter(|attr| is_setting(attr));
            settings.fold(0, |hash, attr| FxBuildHasher.hash_one((hash, attr.value.summary(ATTRIBUTE_BYTES))))
        })
    }

    fn element_and_shape(&mut self, ty: &Type) -> [u64; 2] {
        let hashes = || [FxBuildHasher.hash_one(storage_name(ty.element())), FxBuildHasher.hash_one(ty.shape())];
        *self.types.entry(ty.identity()).or_insert_with(hashes)
    }

    fn print(&mut self, layer: u32) -> LayerPrint {
        let graph = self.graph;
        let nesting = self.nesting;
        // By node of the layer: a hash of its op and all in the layer that leads to it.
        let mut cones = vec![0; (nesting.nodes[layer as usize].end - layer) as usize];
        let mut print = LayerPrint::default();
        for (node, op) in nesting.boxed_ops(graph, layer) {
            let name = op.name_index();
            let cone_of = |value: Value<'_>| {
                let source = graph.drawn_operand(op.id(), value)?.producer()?;
                cones.get(nesting.homes[source.id().index()].checked_sub(layer)? as usize).copied()
            };
            let inputs = op.operands().enumerate().map(|(at, value)| (at, cone_of(value).unwrap_or(0)));
            let inputs =
                inputs.map(|(at, cone)| FxBuildHasher.hash_one((cone, if op.commutes() { 0 } else { at }, cone)));
            let cone = FxBuildHasher.hash_one((name, inputs.fold(0, u64::wrapping_add)));
            cones[(node - layer) as usize] = cone;
            let [element, shape] = op.result(0).map_or([0; 2], |result| self.element_and_shape(result.ty()));
            let rows = op.operands().flat_map(|value| graph.asides_behind(op.id(), value));
            let constants = rows.filter(|aside| aside.is_constant()).map(|constant| self.settings(constant));
            let settings = constants.fold(0, u64::wrapping_add) ^ self.settings(op);
            for (sum, part) in print.iter_mut().zip([0, cone, element, shape, settings]) {
                *sum = sum.wrapping_add(FxBuildHasher.hash_one((part, name, part.rotate_left(32))));
            }
        }
        print
    }
}

/// By layer. Other ops are always odd. The rest is so only where three in four agree: stages differ in shape.
pub(super) fn among(graph: &Graph, nesting: &BoxNesting, run: &Run) -> Vec<Option<Oddity>> {
    let print = |layers: &[u32]| -> Vec<LayerPrint> {
        let mut printer = LayerPrinter { graph, nesting, settings: FxHashMap::default(), types: FxHashMap::default() };
        layers.iter().map(|&layer| printer.print(layer)).collect()
    };
    let (early, late) = run.layers.split_at(run.layers.len() / 2);
    let size = run.layers.iter().map(|&layer| nesting.nodes[layer as usize].ops as usize).sum();
    let (mut prints, late) = both(size, || print(early), || print(late));
    prints.extend(late);
    let mut oddities = vec![None; prints.len()];
    for (part, oddity) in ODDITIES.into_iter().enumerate() {
        let alike: Vec<usize> = (0..prints.len()).filter(|&layer| oddities[layer].is_none()).collect();
        let Some((usual, count)) = commonest(alike.iter().map(|&layer| prints[layer][part])) else { break };
        // Parameters come in all shapes, and attributes follow shapes.
        if oddity == Oddity::Shapes && run.role == RunRole::Update {
            break;
        }
        if oddity == Oddity::Ops || 4 * count >= 3 * alike.len() {
            alike
                .into_iter()
                .filter(|&layer| prints[layer][part] != usual)
                .for_each(|odd| oddities[odd] = Some(oddity));
        }
    }
    oddities
}
