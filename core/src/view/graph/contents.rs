//! What a group holds, in the words by which a person would know it.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::Graph;
use super::nesting::BoxNesting;
use super::wording::shorten;
use crate::ir::{Attr, Op, OpId, Value};
use crate::ops::{Family, Motif};

/// How many ops are asked for the name that they share.
const NAMES_SAMPLED: usize = 48;
const MOST_KIND: usize = 24;
/// A product with more ops than this around it is more than a dense layer.
const DENSE_LAYER: usize = 6;

/// Ops of one name, or calls of one function.
pub(super) struct OpKind {
    pub word: String,
    pub count: usize,
    pub family: Family,
    /// Lower says more of what a layer is.
    rank: u8,
}

pub(super) struct Contents {
    /// In the order in which they first appear.
    pub kinds: Vec<OpKind>,
    /// Such as `transformer layer`, where its ops leave no doubt.
    pub form: Option<&'static str>,
    /// What the names of its ops begin with.
    pub name: Option<String>,
    pub first_name: Option<String>,
    /// The symbols of the first and the last, if it holds functions.
    pub functions: Option<[String; 2]>,
}

fn rank(op: Op<'_>) -> u8 {
    match (op.family(), op.motif()) {
        (Family::Layer, _) => 0,
        (_, Some(Motif::VariableRead)) => 4,
        (_, Some(Motif::Softmax | Motif::Exponential | Motif::Norm | Motif::Lookup)) => 1,
        (Family::Activation | Family::Communication | Family::Other, _) => 1,
        (Family::Control, _) if !op.is_terminator() => 1,
        (Family::Reduction | Family::State, _) => 2,
        (Family::Elementwise | Family::Quantization, _) => 3,
        (Family::Movement | Family::Constant | Family::Control, _) => 4,
    }
}

fn callee(op: Op<'_>) -> Option<&str> {
    op.calling()?;
    op.attrs().iter().find(|attr| matches!(attr.value, Attr::Symbol(_)))?.value.as_str()
}

fn kinds(ops: &[Op<'_>]) -> Vec<OpKind> {
    let mut kinds = Vec::new();
    let mut places = FxHashMap::default();
    for &op in ops {
        // Each use of a function may have a numbered copy of it.
        let callee = callee(op).map(|name| name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_'));
        let place = *places.entry((op.name_index(), callee)).or_insert_with(|| {
            let word = callee.map_or_else(|| op.short_name().to_owned(), |name| format!("@{name}"));
            kinds.push(OpKind { word: shorten(&word, MOST_KIND), count: 0, family: op.family(), rank: rank(op) });
            kinds.len() - 1
        });
        kinds[place].count += 1;
    }
    kinds
}

fn form(graph: &Graph, ops: &[Op<'_>]) -> Option<&'static str> {
    let count = |motif| ops.iter().filter(|op| op.motif() == Some(motif)).count();
    // Neither a weight nor a broadcast of anything.
    let is_computed = |op: Op<'_>, value: Value<'_>| {
        let is_worked_out = |source: Op<'_>| {
            let is_fetched = source.motif() == Some(Motif::VariableRead) || source.family() == Family::Constant;
            !is_fetched
                && source.operands().any(|input| input.producer().is_some_and(|it| !it.unwrapped().is_constant()))
        };
        graph.drawn_operand(op.id(), value) == Some(value) && value.unwrapped().producer().is_some_and(is_worked_out)
    };
    let joins = |motif| {
        let is_join = |op: &&Op<'_>| op.operands().filter(|&value| is_computed(**op, value)).count() == 2;
        ops.iter().filter(|op| op.motif() == Some(motif)).filter(is_join).count()
    };
    let products = count(Motif::Product);
    let is_grouped = |op: &Op<'_>| op.attr("feature_group_count").and_then(Attr::as_int).is_some_and(|it| it > 1);
    let convolutions = ops.iter().filter(|op| op.motif() == Some(Motif::Convolution));
    let mut convolutions: Vec<OpId> = convolutions.map(|op| op.id()).collect();
    convolutions.sort_unstable();
    // A sum of two images, of which one is from before the last convolution.
    let is_skip = |op: &Op<'_>| {
        let is_image = |value: Value<'_>| is_computed(*op, value) && value.ty().shape().is_some_and(|it| it.len() > 2);
        let last = convolutions[..convolutions.partition_point(|&other| other < op.id())].last();
        let is_older = |value: Value<'_>| value.producer().zip(last).is_some_and(|(source, &last)| source.id() < last);
        op.motif() == Some(Motif::Sum) && op.operands().all(is_image) && op.operands().any(is_older)
    };
    let attends = count(Motif::Softmax) + count(Motif::Exponential) > 0 && joins(Motif::Product) >= 2;
    Some(match convolutions.len() {
        0 if attends && count(Motif::Norm) >= 2 && products >= joins(Motif::Product) + 4 => "transformer layer",
        0 if attends => "attention",
        0 if products == 1 && ops.len() <= DENSE_LAYER => "dense layer",
        0 => return None,
        _ if count(Motif::Depthwise) > 0 => "depthwise block",
        _ if ops.iter().any(is_grouped) => "grouped convolution block",
        2.. if ops.iter().any(is_skip) => "residual block",
        _ => "convolution block",
    })
}

/// The whole words that most of the names begin with.
fn shared_name(mut names: Vec<String>) -> Option<String> {
    let last = names.len().checked_sub(1)?;
    names.sort_unstable();
    let strays = names.len() / 8;
    let [low, high] = [strays, last - strays].map(|at| names[at].split_inclusive(['/', '_', '.']));
    let bare = |word: &str| word.trim_end_matches(['/', '_', '.']).to_owned();
    let shared: String = low.zip(high).take_while(|(low, high)| bare(low) == bare(high)).map(|(low, _)| low).collect();
    Some(bare(&shared)).filter(|name| !name.is_empty())
}

impl Contents {
    pub(super) fn of(graph: &Graph, nesting: &BoxNesting, node: u32) -> Self {
        let ops: Vec<Op<'_>> = nesting.boxed_ops(graph, node).map(|(_, op)| op).collect();
        let sampled = ops.iter().step_by(ops.len() / NAMES_SAMPLED + 1);
        let names: Vec<String> = sampled.filter_map(|&op| graph.namer().of_op(op)).collect();
        let symbols = || ops.iter().filter(|op| op.is_function()).filter_map(|op| op.symbol_name());
        let functions = symbols().next().zip(symbols().next_back());
        Self {
            kinds: kinds(&ops),
            form: form(graph, &ops),
            first_name: names.first().cloned(),
            name: shared_name(names),
            functions: functions
                .map(|(first, last)| [first, last].map(|name| format!("@{}", shorten(name, MOST_KIND)))),
        }
    }

    /// The kinds that say most, in the order in which they appear. Those that only move data count only if alone.
    pub(super) fn telling(&self, most: usize) -> Vec<&OpKind> {
        let mut places: Vec<usize> = (0..self.kinds.len()).collect();
        places.sort_by_key(|&at| (self.kinds[at].rank, Reverse(self.kinds[at].count)));
        let worst = places.first().map_or(0, |&best| self.kinds[best].rank.max(3));
        places.retain(|&at| self.kinds[at].rank <= worst);
        places.truncate(most);
        places.sort_unstable();
        places.into_iter().map(|at| &self.kinds[at]).collect()
    }
}
