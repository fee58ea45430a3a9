//! The controls that switch an op or a layer to float, wherever they stand.

use eframe::egui::Ui;
use mlirscope_core::analysis::accuracy::Comparison;
use mlirscope_core::ir::OpId;
use mlirscope_core::wording::counted;

use super::keeping::Keeping;
use crate::window::context::jobs::Jobs;
use crate::window::widgets;

impl Keeping {
    /// A check box for those of `ops` that can be switched. Says whether there are any.
    pub(super) fn switch_for(
        &mut self,
        ui: &mut Ui,
        what: &str,
        ops: &[OpId],
        comparison: &Comparison,
        jobs: &Jobs,
    ) -> bool {
        let Ok(mixer) = comparison.mixer() else { return false };
        let ops: Vec<OpId> = ops.iter().copied().filter(|&op| mixer.can_switch(op)).collect();
        let label = match ops.len() {
            0 => return false,
            1 => format!("Keep {what}in float"),
            count => format!("Keep {what}in float ({})", counted(count, "op")),
        };
        let mut in_float = ops.iter().all(|op| self.ops.contains(op));
        if widgets::check_box(ui, &mut in_float, &label).changed() {
            self.switch(&ops, in_float, comparison, jobs);
        }
        true
    }

    /// One for each name scope that an op is in, and one for all ops of its kind.
    pub(super) fn switches_around(&mut self, ui: &mut Ui, op: OpId, comparison: &Comparison, jobs: &Jobs) {
        let module = comparison.quantized();
        let op = module.op(op);
        let name = op.layer_name().unwrap_or_default();
        // TFLite joins the names of fused ops with semicolons.
        let name = name.split(';').next().unwrap_or_default();
        for scope in name.rmatch_indices('/').map(|(at, _)| &name[..=at]) {
            let inside = module.ops().filter(|it| it.layer_name().is_some_and(|name| name.starts_with(scope)));
            let what = format!("{} ", scope.trim_end_matches('/'));
            self.switch_for(ui, &what, &inside.map(|it| it.id()).collect::<Vec<_>>(), comparison, jobs);
        }
        let alike: Vec<OpId> = module.ops().filter(|it| it.name() == op.name()).map(|it| it.id()).collect();
        if alike.len() > 1 {
            self.switch_for(ui, &format!("every {} ", op.name()), &alike, comparison, jobs);
        }
    }
}
