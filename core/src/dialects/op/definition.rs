//! An entry of a dialect's table.

use super::{Cx, Next, Values};
use crate::ir::Op;
use crate::tensor::quant::Ties;
use crate::tensor::{Result, Tensor};

pub(crate) struct Dialect {
    /// The prefixes that share these tables.
    pub names: &'static [&'static str],
    pub tables: &'static [&'static [OpDef]],
}

impl Dialect {
    pub(crate) fn ops(&self) -> impl Iterator<Item = &'static OpDef> + use<> {
        self.tables.iter().copied().flatten()
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Behaviour {
    One(fn(&mut Cx) -> Result<Tensor>),
    Many(fn(&mut Cx) -> Result<Values>),
    Control(fn(&mut Cx) -> Result<Next>),
    Terminator,
}

/// The machine gives a tensor result the quantization parameters of its declared type, so ops need not.
///
/// If an operand is dead, the op is not run and its results are dead. The same goes for an unknown operand of a
/// plain op; a control op is run, and may pass the unknown on.
#[derive(Clone, Copy)]
pub(crate) struct OpDef {
    /// Without the dialect.
    pub name: &'static str,
    pub behaviour: Behaviour,
    pub is_lenient: bool,
    pub writes: bool,
    pub dequantizes: Option<Ties>,
    pub precondition: Option<fn(Op) -> Result<()>>,
    pub substitute: fn(Op) -> Option<&'static OpDef>,
}

impl OpDef {
    const fn new(name: &'static str, behaviour: Behaviour) -> Self {
        Self {
            name,
            behaviour,
            is_lenient: false,
            writes: false,
            dequantizes: None,
            precondition: None,
            substitute: |_| None,
        }
    }

    /// A plain op whose one result is a tensor.
    pub(crate) const fn one(name: &'static str, run: fn(&mut Cx) -> Result<Tensor>) -> Self {
        Self::new(name, Behaviour::One(run))
    }

    /// A plain op with any results. The machine adds tokens for declared control results that come after them.
    pub(crate) const fn many(name: &'static str, run: fn(&mut Cx) -> Result<Values>) -> Self {
        Self::new(name, Behaviour::Many(run))
    }

    pub(crate) const fn control(name: &'static str, start: fn(&mut Cx) -> Result<Next>) -> Self {
        Self::new(name, Behaviour::Control(start))
    }

    /// Ends its region, whose results are its operands.
    pub(crate) const fn terminator(name: &'static str) -> Self {
        Self::new(name, Behaviour::Terminator).lenient()
    }

    /// Gives its operands as its results, unknown ones too.
    pub(crate) const fn identity(name: &'static str) -> Self {
        Self::control(name, |cx| Ok(Next::Done(cx.operands.into())))
    }

    /// Is run even on dead and unknown operands.
    pub(crate) const fn lenient(self) -> Self {
        Self { is_lenient: true, ..self }
    }

    /// Changes resources or buffers, which therefore become unknown when it, or an op around it, cannot be run.
    pub(crate) const fn writing(self) -> Self {
        Self { writes: true, ..self }
    }

    /// A plain op that sees only floats: the machine dequantizes its operands and quantizes its results.
    pub(crate) const fn dequantizing(self, ties: Ties) -> Self {
        Self { dequantizes: Some(ties), ..self }
    }

    /// Is supported only where `check` passes, which is known before a run.
    pub(crate) const fn only_if(self, check: fn(Op) -> Result<()>) -> Self {
        Self { precondition: Some(check), ..self }
    }

    /// Runs by another definition wherever `substitute` gives one, as a custom op that is a call does.
    pub(crate) const fn or_as(self, substitute: fn(Op) -> Option<&'static OpDef>) -> Self {
        Self { substitute, ..self }
    }
}
