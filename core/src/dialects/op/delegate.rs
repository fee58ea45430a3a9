//! Running one op as another, which is found by its name.

use super::{Behaviour, Cx, Datum, Next, Prepared, Values, values};
use crate::ir::NamedAttr;
use crate::tensor::{Result, unsupported};

impl Cx<'_> {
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
