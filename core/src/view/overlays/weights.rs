//! Colours ops by their parameters or their multiplications. A closed box shows the sum of what it holds.

use crate::analysis::weights::{Amount, Weigher};
use crate::ir::{Module, Op, OpId};
use crate::ops::Structure::{Cluster, ControlNode, Function, Graph, Island, Launch, Module as Root};
use crate::view::scene::{Mark, Overlay};

fn mark(overlay: &mut Overlay, amounts: impl Iterator<Item = (OpId, Amount)>, whole: Amount, noun: &str) {
    for (op, amount) in amounts.filter(|(_, amount)| amount.exact() != Some(0.0)) {
        overlay.mark_op(op, Mark::of_share(amount, whole.known()));
    }
    overlay.set_heat_legend(format!("{}% or less", 100.0 / Mark::SHARE_SPAN), "all");
    overlay.add_note(format!("In all: {}.", whole.counted(noun)));
}

pub(super) fn mark_parameters(overlay: &mut Overlay, module: &Module) {
    let mut weigher = Weigher::new(module);
    mark(overlay, weigher.parameters_by_user().into_iter(), weigher.whole().parameters, "parameter");
}

pub(super) fn mark_multiplications(overlay: &mut Overlay, module: &Module) {
    let mut weigher = Weigher::new(module);
    let whole = weigher.whole().multiplications;
    // A loop or a branch is marked as a whole, as its parts do not add up to it.
    let is_summed =
        |op: Op| matches!(op.structure(), Root | Function | Graph | Island | ControlNode | Cluster | Launch);
    let marked = module.ops().filter(|&op| !is_summed(op) && op.ancestors().all(is_summed));
    mark(overlay, marked.map(|op| (op.id(), weigher.multiplications(op))), whole, "multiplication");
}
