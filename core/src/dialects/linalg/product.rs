//! A body that adds up the products of two operands' elements, as one matrix product for a whole tile.

use rustc_hash::FxHashMap;

use crate::dialects::op::*;
use crate::ir::{AffineMap, Fidelity, ValueId};
use crate::ops::IterationSpace;

/// The names that loops have in an einsum.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz";

/// The two values that are multiplied, each computed from the elements of one operand, and from scalars.
pub(super) struct Factors {
    pub operands: [usize; 2],
    values: [ValueId; 2],
    /// The ops that compute them, such as casts and the subtraction of zero points.
    steps: Vec<OpId>,
    equation: String,
}

pub(super) fn depends_on(map: &AffineMap, index: usize) -> bool {
    map.results.iter().any(|result| result.uses(index))
}

impl Factors {
    pub(super) fn of(op: Op, space: &IterationSpace, combined: &[(Binary, Value)]) -> Option<Self> {
        let &[(Binary::Add, term)] = combined else { return None };
        let product = term.producer().filter(|it| it.parent() == Some(op) && term.uses().len() == 1)?;
        let values: [ValueId; 2] = product.operand_ids().try_into().ok()?;
        let has_promises = product.attr("overflowFlags").is_some_and(|flags| !flags.to_string().contains("none"));
        if !matches!(product.name(), "arith.mulf" | "arith.muli") || has_promises {
            return None;
        }
        // The operand that each value varies with. A scalar has none.
        let varying = op.arguments().enumerate().filter(|&(operand, _)| !space.maps[operand].results.is_empty());
        let mut sources: FxHashMap<ValueId, usize> = varying.map(|(operand, it)| (it.id(), operand)).collect();
        let steps: Vec<Op> = op.children().take_while(|&step| step != product).collect();
        for step in &steps {
            let definition = crate::dialects::lookup(step.name()).filter(|_| step.fidelity() == Fidelity::Exact)?;
            let mut taken = step.operand_ids().iter().filter_map(|operand| sources.get(operand).copied());
            let source = taken.next();
            let is_plain = matches!(definition.behaviour, Behaviour::One(_)) && definition.precondition.is_none();
            if !is_plain || taken.any(|other| Some(other) != source) {
                return None;
            }
            sources.extend(source.zip(step.result(0)).map(|(source, result)| (result.id(), source)));
        }
        let operands = [*sources.get(&values[0])?, *sources.get(&values[1])?];
        let loops = space.reduces.len();
        let is_covered = |index| operands.iter().any(|&operand| depends_on(&space.maps[operand], index));
        if steps.len() + 3 != op.children().count() || loops > LETTERS.len() || !(0..loops).all(is_covered) {
            return None;
        }
        let term = |operand: usize| {
            let used =
                LETTERS.chars().take(loops).enumerate().filter(|&(index, _)| depends_on(&space.maps[operand], index));
            used.map(|(_, letter)| letter).collect::<String>()
        };
        let equation = format!("{},{}->{}", term(operands[0]), term(operands[1]), term(space.inputs));
        Some(Self { operands, values, steps: steps.into_iter().map(Op::id).collect(), equation })
    }

    /// Each of `arguments` has an axis for each loop that its operand depends on, and so has the result.
    pub(super) fn sum(&self, cx: &mut Cx, arguments: Values, dtype: DType) -> Result<Tensor> {
        let mut known: FxHashMap<ValueId, Datum> = cx.op.arguments().map(Value::id).zip(arguments).collect();
        for &step in &self.steps {
            let op = cx.op.module().op(step);
            let operand = |id: &ValueId| known.get(id).or_else(|| cx.get(*id)).cloned();
            let operands: Option<Values> = op.operand_ids().iter().map(operand).collect();
            let operands = operands.ok_or_else(|| unsupported!("a use of a value that is not defined before it"))?;
            known.extend(op.results().map(Value::id).zip(cx.run_in_place(op, &operands)?));
        }
        let factors = [known[&self.values[0]].tensor()?, known[&self.values[1]].tensor()?];
        kernels::array::einsum(&self.equation, &factors, dtype)
    }
}
