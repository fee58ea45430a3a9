//! The ops of a quantized or 16-bit model that can be kept in float, and what keeping them costs.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::columns::percent;
use crate::analysis::contrast::events::{is_constant, source};
use crate::eval::Program;
use crate::ir::{Op, OpId, Value, ValueId};
use crate::ops::{Family, Structure};
use crate::tensor::{Element, Half};
use crate::wording::grouped;

/// A constant's bytes as the model stores it, and in float.
#[derive(Clone, Copy)]
struct WeightSize {
    stored: u64,
    float: u64,
}

pub(super) struct Switches {
    /// In the order in which they first ran.
    pub ops: Vec<OpId>,
    places: FxHashMap<OpId, usize>,
    /// Casts that only pass a value between ops, which a converter places wherever the types then differ.
    casts: Vec<OpId>,
    /// For each switch, those that it takes a value from or gives one to.
    pub neighbours: Vec<Vec<usize>>,
    /// The constants that would grow, each with the switches that take it.
    weights: Vec<(WeightSize, Vec<usize>)>,
    /// Of every constant, as it is stored.
    bytes: u64,
}

/// The price of a set of ops in float.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MixCost {
    pub ops: usize,
    /// How many could be in float.
    pub of_ops: usize,
    pub weight_bytes: u64,
    /// With none in float.
    pub plain_weight_bytes: u64,
}

impl MixCost {
    fn growth(&self) -> f64 {
        self.weight_bytes.saturating_sub(self.plain_weight_bytes) as f64 / self.plain_weight_bytes.max(1) as f64
    }

    /// The share of the ops that are in float, plus the share by which the weights grow.
    pub fn total(&self) -> f64 {
        self.ops as f64 / self.of_ops.max(1) as f64 + self.growth()
    }
}

/// Such as `120 of 270 ops, weights +8%`.
impl std::fmt::Display for MixCost {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let growth = if self.growth() < 1e-4 { "0%".into() } else { percent(self.growth()) };
        write!(f, "{} of {} ops, weights +{growth}", grouped(self.ops), grouped(self.of_ops))
    }
}

fn is_quantized(value: Value) -> bool {
    value.ty().uniform().is_some()
}

/// A constant is stored in the narrowest of the types that it is converted through.
fn weight_size(value: Value, half: Option<Half>) -> Option<WeightSize> {
    let shape = value.ty().shape().filter(|_| is_constant(value))?;
    let count = shape.iter().fold(1u64, |count, &size| count.saturating_mul(size.max(0) as u64));
    let bits = |value: Value| match (value.ty().uniform(), Element::of(value.ty())?.dtype()) {
        (Some(uniform), _) => Some(uniform.storage.bits),
        (None, dtype) => Some(if dtype.is_float() && half.is_some() { dtype.bits().min(16) } else { dtype.bits() }),
    };
    let stored = std::iter::successors(Some(value), |it| it.producer()?.converted()).filter_map(bits).min()?;
    let float = Element::of(value.ty())?.expressed().bits().max(stored);
    let [stored, float] = [stored, float].map(|bits| count.saturating_mul(bits.into()).div_ceil(8));
    Some(WeightSize { stored, float })
}

/// Whether an op in float would get other values for this operand than the op gets now.
pub(super) fn is_narrow(value: Value, half: Option<Half>) -> bool {
    let is_rounded = half.is_some() && Element::of(value.ty()).is_some_and(|element| element.dtype().is_float());
    is_rounded || is_quantized(value) || weight_size(value, half).is_some_and(|size| size.stored < size.float)
}

fn casts_quantized(op: Op) -> bool {
    op.is_quantization_cast() && op.operands().chain(op.results()).any(is_quantized)
}

/// A quantize op that a dequantize op undoes is how some models spell their rounding.
fn rounds_by_itself(cast: Op) -> bool {
    let dequantizes = |op: Op| op.is_quantization_cast() && !op.results().any(is_quantized);
    !cast.operands().any(is_quantized) && cast.results().flat_map(Value::uses).any(|used| dequantizes(used.op))
}

fn computes(op: Op) -> bool {
    let holds_others = !op.callees().is_empty() || op.regions().len() > 0 && op.structure() != Structure::Reduction;
    let is_elsewhere = matches!(op.family(), Family::Control | Family::State | Family::Communication);
    !holds_others && !is_elsewhere && !op.is_terminator() && op.results().len() > 0 && !op.results().any(is_constant)
}

impl Switches {
    /// Of the ops that `ran`.
    pub(super) fn new(program: &Program, ran: &[OpId]) -> Self {
        let module = program.module();
        let half = program.precision().map(|precision| precision.half);
        let is_narrow = |op: Op| op.operands().chain(op.results()).any(|value| is_narrow(value, half));
        let is_part = |op: Op| op.ancestors().any(|outer| outer.structure() == Structure::Reduction);
        let candidates = |op: &Op| computes(*op) && is_narrow(*op) && !is_part(*op);
        let only_passes = |op: &Op| casts_quantized(*op) && !rounds_by_itself(*op);
        let ops = ran.iter().map(|&op| module.op(op)).filter(|op| candidates(op) && !only_passes(op));
        let ops: Vec<OpId> = ops.map(Op::id).collect();
        let casts = module.ops().filter(|op| candidates(op) && only_passes(op)).map(Op::id).collect();
        let places = ops.iter().enumerate().map(|(place, &op)| (op, place)).collect();
        let neighbours = vec![Vec::new(); ops.len()];
        let mut switches = Self { ops, places, casts, neighbours, weights: Vec::new(), bytes: 0 };

        let mut weights = FxHashMap::<ValueId, (WeightSize, Vec<usize>)>::default();
        for op in module.ops().filter(|op| op.converted().is_none()) {
            let place = switches.place(op.id());
            for operand in op.operands() {
                if let Some(size) = weight_size(operand, half) {
                    weights.entry(source(operand).id()).or_insert((size, Vec::new())).1.extend(place);
                } else if let Some((place, giver)) = place.zip(switches.giver(operand)) {
                    switches.neighbours[place].push(giver);
                    switches.neighbours[giver].push(place);
                }
            }
        }
        switches.bytes = weights.values().fold(0, |sum, (size, _)| size.stored.saturating_add(sum));
        switches.weights = weights.into_values().filter(|(size, _)| size.float > size.stored).collect();
        switches
    }

    pub(super) fn len(&self) -> usize {
        self.ops.len()
    }

    pub(super) fn place(&self, op: OpId) -> Option<usize> {
        self.places.get(&op).copied()
    }

    /// The switch that a value comes from, through any casts.
    pub(super) fn giver(&self, value: Value) -> Option<usize> {
        [value, source(value)].into_iter().find_map(|value| self.place(value.producer()?.id()))
    }

    /// For each op of the module, whether it runs in float when these switches are `kept`.
    pub(super) fn in_float(&self, program: &Program, kept: &[bool]) -> Vec<bool> {
        let mut in_float = vec![false; program.module().ops().len()];
        self.casts.iter().for_each(|cast| in_float[cast.index()] = true);
        (0..self.len()).filter(|&place| kept[place]).for_each(|place| self.set(program, place, true, &mut in_float));
        in_float
    }

    /// Sets a switch's op, and those inside it, which follow it in the module's order.
    pub(super) fn set(&self, program: &Program, place: usize, is_kept: bool, in_float: &mut [bool]) {
        let op = program.module().op(self.ops[place]);
        let inside = (op.id().index()..in_float.len()).take_while(|&index| op.contains(OpId::new(index)));
        inside.for_each(|index| in_float[index] = is_kept);
    }

    /// A constant that ops of both kinds take is stored twice.
    pub(super) fn cost(&self, kept: &[bool]) -> MixCost {
        let growth = |(size, takers): &(WeightSize, Vec<usize>)| match takers.iter().filter(|&&it| kept[it]).count() {
            0 => 0,
            count if count == takers.len() => size.float - size.stored,
            _ => size.float,
        };
        MixCost {
            ops: kept.iter().filter(|&&is_kept| is_kept).count(),
            of_ops: self.len(),
            weight_bytes: self.weights.iter().map(growth).fold(self.bytes, u64::saturating_add),
            plain_weight_bytes: self.bytes,
        }
    }

    /// What each switch adds to [`MixCost::total`], where those that share a constant share its price.
    pub(super) fn prices(&self) -> Vec<f64> {
        let mut prices = vec![1.0 / self.len() as f64; self.len()];
        for (size, takers) in &self.weights {
            let share = (size.float - size.stored) as f64 / self.bytes as f64 / takers.len() as f64;
            takers.iter().for_each(|&place| prices[place] += share);
        }
        prices
    }
}
