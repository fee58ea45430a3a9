//! Running one op as another, which is found by its name.

use super::{Behaviour, Cx, Datum, Next, Prepared, Values, values};
use crate::ir::{NamedAttr, Op};
use crate::tensor::{Result, unsupported};

impl Cx<'_> {
    /// Runs a plain op of this op's region, without the machine.
    pub(crate) fn run_in_place(&mut self, op: Op, operands: &[Datum]) -> Result<Values> {
        Cx { op, world: self.world, scope: self.scope, ..*self }.delegate(op.name(), operands, op.attrs())
    }

    /// Runs the plain op of this full name in this op's place. It sees this op's result types.
    pub(crate) fn delegate(&mut self, name: &str, operands: &[Datum], attrs: &[NamedAttr]) -> Result<Values> {
        let cache = &Prepared::default();
        let cx = &mut Cx { name, operands, attrs, cache, world: self.world, scope: self.scope, ..*self };
        match crate::dialects::lookup(name).map(|definition| definition.behaviour) {
            Some(Behaviour::One(run)) => Ok(values![run(cx)?.into()]),
            Some(Behaviour::Many(run)) => run(cx),
            Some(Behaviour::Control(start)) if let Next::Done(results) = start(cx)? => Ok(results),
            _ => Err(unsupported!("{name}")),
        }
    }
}
