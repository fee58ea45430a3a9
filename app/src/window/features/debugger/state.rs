//! A run at rest, and which of its values are worth showing.

use std::sync::Arc;

use mlirscope_core::eval::{Machine, NonFinite, NonFiniteKind, NoteKind, Pause, RunSnapshot, StackFrame};
use mlirscope_core::ir::{Module, OpId, Value, ValueId};
use mlirscope_core::ops::Port;
use mlirscope_core::view::scene::Overlay;

/// A run at rest, as the window shows it.
pub(super) struct RunState {
    pub entry: OpId,
    pub results: Vec<Port>,
    pub machine: Machine,
    pub snapshot: RunSnapshot,
    pub stack: Vec<StackFrame>,
    pub pause: Pause,
    /// The value that the user most likely wants to see now.
    pub focus: Option<ValueId>,
    /// In a few words and in full: what the values rest on that is not real.
    pub caveat: Option<(&'static str, String)>,
    /// What was decided for the user about the inputs.
    pub details: Vec<String>,
    pub overlays: Vec<(&'static str, Arc<Overlay>)>,
}

/// Whether a value is worth listing: it carries data, and is no constant.
pub(super) fn is_computed(value: &Value) -> bool {
    !value.ty().is_control()
        && !value.ty().is_token()
        && !value.producer().is_some_and(|op| op.unwrapped().is_constant())
}

impl RunState {
    pub(super) fn module(&self) -> &Module {
        self.machine.program().module()
    }

    /// The model's own name for one of the entry's results, or else its position.
    pub(super) fn result_name(&self, index: usize) -> String {
        self.results.get(index).map_or_else(|| format!("out{index}"), |port| port.name.clone())
    }

    pub(super) fn is_over(&self) -> bool {
        self.machine.end().is_some()
    }

    /// Whether a stand-in, or a value that the user supplied, has taken the place of an op's own.
    pub(super) fn has_replaced(&self, op: OpId) -> bool {
        self.machine.notes().any(|note| note.op == op && matches!(note.kind, NoteKind::StandIn | NoteKind::Supplied))
    }

    /// The op that the user's eye should go to.
    pub(super) fn spot(&self) -> Option<OpId> {
        self.non_finite_spot().or(self.machine.current())
    }

    /// The op that the run paused after for a NaN or an infinity, or where that of its results began.
    pub(super) fn non_finite_spot(&self) -> Option<OpId> {
        match self.pause {
            Pause::NonFinite(op) => Some(op),
            _ => self.beginning().filter(|it| it.kind() != NonFiniteKind::Meant).map(|beginning| beginning.op),
        }
    }

    /// Of the NaN or infinity that the run paused for, or ended with.
    pub(super) fn beginning(&self) -> Option<&NonFinite> {
        let is_about_it = matches!(self.pause, Pause::NonFinite(_)) || matches!(self.machine.end(), Some(Ok(_)));
        self.snapshot.beginning().filter(|_| is_about_it)
    }
}
