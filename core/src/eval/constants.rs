//! What a constant holds, without a run.

use std::sync::Arc;

use super::{Datum, Machine, NoteKind, Program, Settings, Stop};
use crate::ir::OpId;
use crate::tensor::Tensor;

impl Program {
    /// The value that a run gives a constant. `None` if the file lacks it, so that a run makes up a stand-in.
    pub fn constant(self: &Arc<Self>, op: OpId) -> Result<Option<Datum>, Stop> {
        let op = self.module().op(op);
        let mut machine = Machine::for_op(self, op, Default::default(), Settings::default());
        let results = machine.run(&Default::default(), &mut ())?;
        if machine.notes().any(|note| note.kind == NoteKind::StandIn) {
            return Ok(None);
        }
        // A dialect that does not run may still spell its values in the usual way.
        let as_spelled = || Some(Tensor::from_attr(op.attr("value")?).ok()?.into());
        Ok(match results.into_iter().next() {
            Some(Datum::Unknown(cause)) => as_spelled().or(Some(Datum::Unknown(cause))),
            first => Some(first.unwrap_or(Datum::None)),
        })
    }
}
