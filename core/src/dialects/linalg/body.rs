//! What the region of a structured op computes, as far as that decides how it may be run. Worked out once.

use super::product::{Factors, depends_on};
use crate::dialects::op::*;
use crate::ir::{Block, Definition, Fidelity, ValueId};
use crate::ops::{Effect, Family, IterationSpace};

/// How far back a tensor is followed to one without contents.
const MOST_VIEWS: usize = 16;
/// The ops that may take their operands in any order and grouping, but for rounding.
const COMBINERS: [(&str, Binary); 11] = [
    ("arith.addf", Binary::Add),
    ("arith.addi", Binary::Add),
    ("arith.mulf", Binary::Mul),
    ("arith.muli", Binary::Mul),
    ("arith.maximumf", Binary::Max),
    ("arith.maxsi", Binary::Max),
    ("arith.minimumf", Binary::Min),
    ("arith.minsi", Binary::Min),
    ("arith.andi", Binary::And),
    ("arith.ori", Binary::Or),
    ("arith.xori", Binary::Xor),
];

pub(super) struct BodyFacts {
    pub space: IterationSpace,
    /// For each operand, whether its elements are looked at.
    pub reads: Vec<bool>,
    /// It gives the same when each scalar is a vector of them.
    pub takes_lanes: bool,
    /// It only yields elements and outer values.
    pub only_moves: bool,
    /// It may leave a value unused, which may then be undefined.
    pub chooses: bool,
    /// For each output, the op that joins it with a term that no output has a part in.
    pub combiners: Option<Vec<Binary>>,
    pub factors: Option<Factors>,
    /// The result of each `linalg.index`, with its loop.
    pub indices: Vec<(ValueId, usize)>,
    /// The buffers that it loads from by itself.
    pub tables: Vec<ValueId>,
    /// The op that made a tensor without contents, if it computes with that.
    pub reads_blank: Option<OpId>,
}

/// How the body joins an argument with a term to give what it yields, and that term.
fn combination<'m>(total: Value<'m>, yielded: Value<'m>) -> Option<(Binary, Value<'m>)> {
    let op = yielded.producer().filter(|op| op.fidelity() == Fidelity::Exact && op.block() == block_of(total))?;
    let &(_, combiner) = COMBINERS.iter().find(|(name, _)| *name == op.name())?;
    let dtype = DType::of(total.ty())?;
    // A boolean is signed to `arith` alone, and the narrowest floats have no infinity to start a maximum from.
    let is_logical = matches!(combiner, Binary::And | Binary::Or | Binary::Xor);
    let suits = dtype.is_integer() || dtype.is_float() && dtype.bits() >= 16 || is_logical;
    let is_alone = total.uses().len() == 1 && yielded.uses().len() == 1 && op.operands().len() == 2;
    let place = op.operands().position(|operand| operand == total).filter(|_| suits && is_alone)?;
    Some((combiner, op.operand(1 - place)?))
}

fn block_of(argument: Value<'_>) -> Option<Block<'_>> {
    if let Definition::Argument(block, _) = argument.definition() { Some(block) } else { None }
}

fn takes_lanes(op: Op) -> bool {
    let is_scalar = |value: Value| value.ty().shaped().is_none();
    let computes =
        matches!(op.family(), Family::Elementwise | Family::Activation | Family::Movement | Family::Constant);
    let is_plain = op.regions().len() == 0 && op.results().all(is_scalar) && op.operands().skip(1).all(is_scalar);
    op.is_terminator() || is_plain && (computes && op.effect() == Effect::None || op.effect() == Effect::Reads)
}

fn only_moves(op: Op) -> bool {
    op.is_structured() && op.descendants().len() == 1
}

/// The op that made a tensor without contents, if this one is no more than a part or a copy of that.
fn blank_source(value: Value<'_>) -> Option<Op<'_>> {
    let copied =
        |op: Op<'_>| op.children().next()?.operand(0).filter(|&it| op.arguments().next() == Some(it)).map(drop);
    let source =
        |op: &Op<'_>| op.viewed().is_some() || only_moves(*op) && op.results().len() == 1 && copied(*op).is_some();
    let mut makers = std::iter::successors(value.producer(), |op| op.operand(0).filter(|_| source(op))?.producer());
    makers.by_ref().take(MOST_VIEWS).find(|op| op.is_blank())
}

impl BodyFacts {
    pub(super) fn of(op: Op) -> Result<Self> {
        let space = op.iteration_space().ok_or_else(|| invalid!("its indexing maps do not fit its operands"))?;
        let yielded: Vec<Value> = op.children().last().into_iter().flat_map(Op::operands).collect();
        let totals: Vec<Value> = op.arguments().skip(space.inputs).collect();
        let combined: Option<Vec<_>> =
            totals.iter().zip(&yielded).map(|(&total, &it)| combination(total, it)).collect();
        let has_plain_outputs = space.maps[space.inputs..].iter().all(|map| {
            let mut reduced = (0..map.dimensions).filter(|&index| space.reduces[index]);
            reduced.all(|index| !depends_on(map, index))
        });
        let combined = combined.filter(|combined| combined.len() == yielded.len() && has_plain_outputs);
        let own = |inner: &Op| inner.ancestors().find(|holder| holder.is_structured()) == Some(op);
        let index = |inner: Op| Some((inner.result(0)?.id(), inner.attr("dim")?.as_int()?.try_into().ok()?));
        let reads: Vec<bool> = (0..op.operands().len()).map(|operand| op.reads_elements(operand)).collect();
        let mut computed_with = op.operands().zip(&reads).filter(|&(_, &is_read)| is_read && !only_moves(op));
        let is_control = |inner: Op| {
            matches!(crate::dialects::lookup(inner.name()), Some(OpDef { behaviour: Behaviour::Control(_), .. }))
        };
        let chooses = op.children().any(is_control);
        Ok(Self {
            takes_lanes: op.children().all(takes_lanes),
            only_moves: only_moves(op),
            chooses,
            factors: combined.as_deref().and_then(|combined| Factors::of(op, &space, combined)),
            combiners: combined.map(|combined| combined.into_iter().map(|(combiner, _)| combiner).collect()),
            indices: op.descendants().filter(|inner| inner.is_loop_index()).filter(own).filter_map(index).collect(),
            tables: op.descendants().flat_map(Op::operands).filter(|it| it.ty().is_memory()).map(Value::id).collect(),
            reads_blank: computed_with.find_map(|(operand, _)| blank_source(operand)).map(Op::id),
            reads,
            space,
        })
    }
}
