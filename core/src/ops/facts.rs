//! What a row of the table can say about its ops.

use super::indices::Indexing;
use super::products::Multiplying;
use super::{Calling, Effect, Structure};

/// What an op does, broadly. It picks the op's colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// Convolutions, matrix products, solvers and recurrent cells.
    Layer,
    Activation,
    Elementwise,
    /// Reductions, pooling, normalisation and sorting.
    Reduction,
    /// Reshaping, slicing, gathering and converting.
    Movement,
    Quantization,
    /// Calls, loops, branches, terminators and checks.
    Control,
    /// Variables, buffers, tables, lists and randomness.
    State,
    Communication,
    Constant,
    /// The table does not know it.
    Other,
}

/// A part that few ops play, and no op more than one of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Plain,
    Terminator,
    /// Its first result is its first operand.
    Identity,
    QuantizationCast,
    /// Rounds floats to a grid, and leaves them floats.
    FakeQuantization,
    /// Passes a value on, and states or records its range.
    Observer,
    /// Adds a bias to the accumulator of a product, where that is an op by itself.
    BiasAddition,
    /// Gives a variable, table or buffer: a new one, or the one that it names.
    Handle,
    /// Gives a part or another shape of its first operand.
    View,
    /// Gives a tensor without contents, to be written into.
    Blank,
    /// Gives the index of a loop of the structured op around it.
    LoopIndex,
    Global,
    Initializer,
    LoopSource,
    LoopSink,
}

/// Whether quantized operands and results must share their scale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scaling {
    Free,
    Kept,
    KeptIfSigned,
    /// Each channel keeps its own scale too, and its place among the others.
    KeptByChannel,
}

/// What an op does to the variables and buffers among its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Touch {
    /// It is not meant to have any, so it may do anything to them.
    Unknown,
    /// It looks at their shapes, or hands them on.
    Nothing,
    Reads,
    Writes,
    /// It writes this operand, and reads the rest.
    WritesOperand(usize),
    /// It writes the `outs` of a structured op, and reads the rest.
    WritesOutputs,
    /// It ends their lives, but for those that its results are about.
    Frees,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    pub family: Family,
    pub purpose: Purpose,
    pub structure: Structure,
    pub calling: Option<Calling>,
    pub effect: Effect,
    pub touch: Touch,
    pub scaling: Scaling,
    pub indexing: Option<Indexing>,
    pub multiplying: Multiplying,
    pub commutes: bool,
    pub is_discontinuous: bool,
    /// How many operands are a loop's bounds, which give it a counter.
    pub bounds: usize,
    pub operands: &'static [&'static str],
    /// An empty name is that of the result that goes without saying.
    pub results: &'static [&'static str],
    /// Its regions or successors.
    pub branches: &'static [&'static str],
}

impl Facts {
    pub(super) const fn of(family: Family) -> Self {
        Self {
            family,
            purpose: Purpose::Plain,
            structure: Structure::Other,
            calling: None,
            effect: Effect::None,
            touch: Touch::Unknown,
            scaling: Scaling::Free,
            indexing: None,
            multiplying: Multiplying::Never,
            commutes: false,
            is_discontinuous: false,
            bounds: 0,
            operands: &[],
            results: &[],
            branches: &[],
        }
    }

    pub(super) const fn purpose(self, purpose: Purpose) -> Self {
        Self { purpose, touch: Touch::Nothing, ..self }
    }

    pub(super) const fn structure(self, structure: Structure) -> Self {
        let touch = if matches!(structure, Structure::Reduction) { self.touch } else { Touch::Nothing };
        Self { structure, touch, ..self }
    }

    pub(super) const fn calling(self, calling: Calling) -> Self {
        Self { calling: Some(calling), touch: Touch::Nothing, ..self }
    }

    pub(super) const fn effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub(super) const fn touch(self, touch: Touch) -> Self {
        Self { touch, ..self }
    }

    pub(super) const fn scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    pub(super) const fn indexing(self, indexing: Indexing) -> Self {
        Self { indexing: Some(indexing), ..self }
    }

    pub(super) const fn multiplying(self, multiplying: Multiplying) -> Self {
        Self { multiplying, ..self }
    }

    pub(super) const fn commuting(self) -> Self {
        Self { commutes: true, ..self }
    }

    pub(super) const fn discontinuous(self) -> Self {
        Self { is_discontinuous: true, ..self }
    }

    pub(super) const fn bounds(self, bounds: usize) -> Self {
        Self { bounds, ..self }
    }

    pub(super) const fn operands(self, operands: &'static [&'static str]) -> Self {
        Self { operands, ..self }
    }

    pub(super) const fn results(self, results: &'static [&'static str]) -> Self {
        Self { results, ..self }
    }

    pub(super) const fn branches(self, branches: &'static [&'static str]) -> Self {
        Self { branches, ..self }
    }
}
