//! The plain questions about an op.

use super::Structure;
use super::facts::{Family, Purpose, Scaling};
use crate::ir::{Block, Module, Op, Value};

impl<'m> Op<'m> {
    pub fn family(self) -> Family {
        self.facts().family
    }

    /// The same for ops of one module exactly if their names are.
    pub(crate) fn name_index(self) -> usize {
        self.module.ops[self.id.index()].name as usize
    }

    pub fn is_constant(self) -> bool {
        self.family() == Family::Constant && self.operands().len() == 0
    }

    pub fn is_module(self) -> bool {
        self.structure() == Structure::Module
    }

    /// True for `func.func` and its like in other dialects, with or without a body.
    pub fn is_function(self) -> bool {
        self.regions().len() > 0 && self.facts().structure == Structure::Function
    }

    /// The function around this op, or the op itself if it is one.
    pub fn function(self) -> Option<Op<'m>> {
        std::iter::once(self).chain(self.ancestors()).find(|op| op.is_function())
    }

    /// A module's variable, global tensor or asset.
    pub fn is_global(self) -> bool {
        self.facts().purpose == Purpose::Global
    }

    /// A saved model's `session_initializer`.
    pub(crate) fn is_initializer(self) -> bool {
        self.facts().purpose == Purpose::Initializer
    }

    /// Whether it ends its block by handing values on: to its parent, or to another block.
    pub(crate) fn is_terminator(self) -> bool {
        (self.facts().purpose == Purpose::Terminator || self.successors().len() > 0)
            && self.results().len() == 0
            && self.block().is_some_and(|block| block.op_ids().last() == Some(&self.id()))
    }

    /// Whether it quantizes, dequantizes or requantizes to the parameters of its types.
    pub fn is_quantization_cast(self) -> bool {
        self.facts().purpose == Purpose::QuantizationCast
    }

    /// Whether it passes a value on, and states the range that calibration saw of it.
    pub(crate) fn is_observer(self) -> bool {
        self.facts().purpose == Purpose::Observer
    }

    /// Whether it is how its dialect adds a bias to the accumulator of a product.
    pub(crate) fn may_add_bias(self) -> bool {
        self.facts().purpose == Purpose::BiasAddition
    }

    /// The operand that its first result stands for, if it only quantizes, dequantizes, observes or passes that on.
    pub(crate) fn converted(self) -> Option<Value<'m>> {
        use Purpose::{FakeQuantization, Identity, Observer, QuantizationCast};
        self.operand(0)
            .filter(|_| matches!(self.facts().purpose, QuantizationCast | FakeQuantization | Observer | Identity))
    }

    /// Whether it copies, compares or averages stored integers without rescaling them.
    pub(crate) fn keeps_scale(self) -> bool {
        match self.facts().scaling {
            Scaling::Free => false,
            Scaling::Kept | Scaling::KeptByChannel => true,
            Scaling::KeptIfSigned => {
                self.operands().find_map(|value| value.ty().uniform()).is_none_or(|input| input.storage.signed)
            }
        }
    }

    /// Whether it also leaves the scales of a per-axis type as they are, in their order.
    pub(crate) fn keeps_channels(self) -> bool {
        self.facts().scaling == Scaling::KeptByChannel
    }

    /// Whether its operands can be swapped, or are told apart by their types.
    pub(crate) fn commutes(self) -> bool {
        self.facts().commutes
    }

    /// Whether the least change of a float operand can move a result by a whole step, as in `floor` or `argmax`.
    pub(crate) fn is_discontinuous(self) -> bool {
        self.facts().is_discontinuous
    }

    /// Whether its dialect sets up the devices for whatever it runs, so that collectives there need none of the run's.
    pub(crate) fn has_own_devices(self) -> bool {
        matches!(self.dialect(), "interpreter" | "sdy")
    }

    /// Whether its dialect always lays images out as batch, row, column, channel.
    pub(crate) fn has_channels_last(self) -> bool {
        matches!(self.dialect(), "tfl" | "tosa")
    }

    /// What an operand is to this op, such as `filter`.
    pub(crate) fn operand_name(self, index: usize) -> Option<&'static str> {
        let is_folding = self.structure() == Structure::Reduction && self.family() == Family::Reduction;
        if is_folding && 2 * index >= self.operands().len() {
            return Some("init");
        }
        self.facts().operands.get(index).copied()
    }

    pub(crate) fn operand_named(self, name: &str) -> Option<Value<'m>> {
        self.operand(self.facts().operands.iter().position(|&known| known == name)?)
    }

    /// What a result is to this op, such as the `true` of a switch. Empty for one that goes without saying.
    pub(crate) fn result_name(self, index: usize) -> Option<&'static str> {
        self.facts().results.get(index).copied()
    }
}

impl<'m> Block<'m> {
    pub(crate) fn terminator(self) -> Option<Op<'m>> {
        self.ops().next_back().filter(|op| op.is_terminator())
    }
}

impl Module {
    /// Function-like ops at any depth, those with repeated names included.
    pub fn functions(&self) -> impl Iterator<Item = Op<'_>> + Clone {
        self.ops().filter(|op| op.is_function())
    }
}
