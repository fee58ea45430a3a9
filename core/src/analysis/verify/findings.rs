//! What a verification has found, as data.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::reading::{Fitted, Form};
use super::rounding::Rounding;
use super::signs::{AxisErrors, ErrorSign, read_signs};
use super::stretch::{Walk, Walked};
use crate::analysis::contrast::{Deviation, WrongValue};
use crate::eval::Datum;
use crate::ir::{FloatKind, Module, Op, OpId, ValueId};
use crate::ops::LayerNamer;
use crate::tensor::Tensor;

/// Why a captured tensor could not be checked. The run goes on from it all the same.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstruction {
    /// It depends on an input that is neither given nor captured.
    MissingInput,
    /// It depends on this op, which cannot be run here for this reason.
    CannotRun(OpId, String),
    /// It depends on this op's elided weights or random numbers.
    MadeUp(OpId),
    /// The run took another branch, or ended before it.
    NotReached,
    /// It is far off, but rounding since the last captured tensors can do as much.
    Drowned,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CheckVerdict {
    /// Within what rounding can do.
    Agrees,
    Wrong,
    /// An input that only the capture has.
    Input,
    Unchecked(Obstruction),
}

/// One captured tensor, and what became of it.
#[derive(Clone, Debug)]
pub struct TensorCheck {
    /// What the capture calls it.
    pub key: String,
    pub value: ValueId,
    /// The op that gives it, or the entry for an input.
    pub op: OpId,
    pub verdict: CheckVerdict,
    /// All that its op takes is captured or constant, so an error is that op's own.
    pub is_alone: bool,
    /// From what the model makes of the nearest captured tensors before it.
    pub own: Option<Deviation>,
    /// From the model's own run, so with all that has added up.
    pub total: Option<Deviation>,
    pub(super) captured: Fitted,
    pub(super) expected: Option<Tensor>,
    /// Kept only where they may be wanted, as those that were not captured take memory.
    pub(super) operands: Vec<Datum>,
    /// How many allowances rounding may move an element here.
    pub(super) limit: f64,
    /// And how far past one allowance.
    pub(super) reach: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnpairedReason {
    NoSuchTensor,
    /// So many values have the name.
    Ambiguous(usize),
    /// The capture has other values for the same tensor under another name, and those were used.
    Twice,
    /// It is far off, and the tensors after it are right without it and wrong with it.
    Stale,
}

#[derive(Clone, Debug)]
pub struct Unpaired {
    pub key: String,
    pub reason: UnpairedReason,
}

/// All about one captured tensor that was compared.
#[derive(Clone, Debug)]
pub struct DeviceFinding {
    /// Its place among the checks.
    pub check: usize,
    /// The op that gives the tensor, or the entry for an input.
    pub op: OpId,
    pub value: ValueId,
    /// What the op was rerun on, constants included: the device's own tensors, where those were captured. Empty for a
    /// tensor that agrees.
    pub operands: Vec<Datum>,
    /// `actual` is the device's tensor, and `expected` what the op makes of `operands`.
    pub wrong: WrongValue,
    /// The ops since the nearest captured tensors, any of which may be at fault. `op` is among them, but for an input.
    pub stretch: Vec<OpId>,
    /// The captured tensors and the inputs that the stretch starts from.
    pub starts: Vec<(ValueId, Tensor)>,
    pub signs: Vec<ErrorSign>,
    pub axes: Vec<AxisErrors>,
    /// Both tensors are images of one shape, with their channels last.
    pub is_image: bool,
}

pub struct Verification {
    pub module: Arc<Module>,
    pub entry: OpId,
    /// Inputs first, then in the order of the run.
    pub checks: Vec<TensorCheck>,
    /// The first tensor that is wrong.
    pub culprit: Option<DeviceFinding>,
    pub unpaired: Vec<Unpaired>,
    /// The ops that lead to a result, and that no checked tensor depends on.
    pub unchecked_ops: Vec<OpId>,
    pub(crate) arguments: Vec<Datum>,
    pub(super) missing_inputs: Vec<String>,
    /// What was decided about the inputs on the user's behalf.
    pub(super) input_details: Vec<String>,
    pub(super) places: FxHashMap<ValueId, usize>,
    pub(super) namer: LayerNamer,
    pub(super) rounding: Rounding,
    /// How many tensors showed the precision, if it was not given.
    pub(super) rounded: Option<usize>,
    pub(super) has_state: bool,
    /// No op is wrong by itself, and the culprit is where a result's NaN or infinity began.
    pub(super) is_breakdown: bool,
}

impl TensorCheck {
    /// The device's tensor, in the model's shape.
    pub fn found(&self) -> &Tensor {
        &self.captured.found
    }

    pub(super) fn has_form(&self, form: Form) -> bool {
        self.captured.forms.contains(&form)
    }
}

impl Verification {
    pub(super) fn entry(&self) -> Op<'_> {
        self.module.op(self.entry)
    }

    /// What the device is taken to compute floats in.
    pub fn precision(&self) -> FloatKind {
        self.rounding.precision
    }

    pub fn lacks_inputs(&self) -> bool {
        self.checks.iter().any(|check| check.verdict == CheckVerdict::Unchecked(Obstruction::MissingInput))
    }

    /// The check of a value, if that was captured.
    pub fn place_of(&self, value: ValueId) -> Option<usize> {
        self.places.get(&value).copied()
    }

    pub(super) fn walk_back(&self, value: ValueId) -> Walked {
        Walk::new(self.entry(), &|value| self.places.contains_key(&value)).back_from(self.module.value(value))
    }

    /// `None` for a tensor that was not compared. It reads every element, so call it on a worker.
    pub fn examine(&self, place: usize) -> Option<DeviceFinding> {
        let check = &self.checks[place];
        let expected = check.expected.clone()?;
        let actual = check.found().clone();
        let op = self.module.op(check.op);
        let mut deviation = check.own?;
        let read = read_signs(op, &expected, &actual, self.rounding, check);
        deviation.outliers = read.outliers;
        let Walked { ops, starts } = self.walk_back(check.value);
        let start = |value: ValueId| {
            let argument = || self.arguments[self.entry().arguments().position(|it| it.id() == value)?].as_tensor();
            let captured = self.place_of(value).map(|place| &self.checks[place].captured.fed);
            Some((value, captured.or_else(argument)?.clone()))
        };
        Some(DeviceFinding {
            check: place,
            op: check.op,
            value: check.value,
            operands: check.operands.clone(),
            is_image: op.has_channels_last()
                && actual.shape() == expected.shape()
                && matches!(actual.shape(), [(1..), (2..), (2..), _]),
            wrong: WrongValue { actual, expected, deviation },
            stretch: ops,
            starts: starts.into_iter().filter_map(start).collect(),
            signs: read.signs,
            axes: read.axes,
        })
    }
}
