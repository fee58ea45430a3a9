//! A canvas's trace: what is lit, and what it is called.

use std::collections::HashSet;

use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::{BoxKey, TraceDirection};
use mlirscope_core::wording::counted;

use super::GraphCanvas;

impl GraphCanvas {
    /// Dims all but what the selection depends on (`Up`), or what depends on it.
    pub(crate) fn trace(&mut self, direction: TraceDirection) {
        let Some(last) = self.selected() else { return };
        let scene = self.scene();
        let module = self.module();
        let members = |key: BoxKey| match key.as_op().is_some() || key.value(module).is_some() {
            true => vec![key],
            false => scene.ops_in(key).into_iter().map(BoxKey::of_op).collect(),
        };
        let starts: Vec<BoxKey> = self.selection().iter().copied().flat_map(members).collect();
        let (keys, noun) = match direction {
            TraceDirection::Up => (scene.graph().ancestors(&starts), "ancestor"),
            _ => (scene.graph().descendants(&starts), "descendant"),
        };

        let starts: HashSet<BoxKey> = starts.into_iter().collect();
        let is_start = |key: &BoxKey| {
            let op = module.op(key.op());
            let mut around = std::iter::once(op).chain(op.ancestors());
            starts.contains(key) || around.any(|op| starts.contains(&BoxKey::of_op(op.id())))
        };
        let count = counted(keys.iter().filter(|key| !is_start(key)).count(), noun);
        let subject = if self.selection().len() == 1 { scene.label(last) } else { "the selection".into() };
        let functions: HashSet<OpId> =
            keys.iter().filter_map(|key| Some(module.op(key.op()).function()?.id())).collect();
        let extent =
            if functions.len() > 1 { format!(", in {}", counted(functions.len(), "function")) } else { String::new() };
        self.trace = Some(format!("{count} of {subject}{extent}"));
        self.look.traced = Some(keys.into());
        self.picture = None;
    }

    pub(crate) fn trace_title(&self) -> Option<&str> {
        self.trace.as_deref()
    }

    pub(crate) fn clear_trace(&mut self) {
        self.trace = None;
        self.look.traced = None;
        self.picture = None;
    }

    /// Sorted keys, without the ops that hold others of them. Such an op would bring all that it holds into a scope.
    pub(super) fn innermost(&self, keys: &[BoxKey]) -> Vec<BoxKey> {
        let holds = |key: BoxKey, next: &BoxKey| key.as_op().is_some_and(|op| self.module().op(op).contains(next.op()));
        let is_innermost =
            |&(index, &key): &(usize, &BoxKey)| !keys.get(index + 1).is_some_and(|next| holds(key, next));
        keys.iter().enumerate().filter(is_innermost).map(|(_, &key)| key).collect()
    }
}
