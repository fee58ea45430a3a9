//! What the inspector shows while nothing is selected: the module in figures.

use std::collections::HashMap;

use eframe::egui::{self, RichText, Ui};
use mlirscope_core::analysis::weights::{Amount, Weigher, Weight, argument_elements};
use mlirscope_core::ir::{Fidelity, Module, OpId};
use mlirscope_core::view::overlays::OverlayKind;
use mlirscope_core::wording::{counted, grouped};

use super::paging::paged;
use super::{attributes, weight};
use crate::window::context::document::Document;
use crate::window::context::host::{Host, HostMessage};
use crate::window::context::pane::{CALL_GRAPH, QUANTIZED_VALUES};
use crate::window::widgets::ops::op_icon;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, ListRow};

pub(super) struct ModuleOverview {
    /// One op of each name, with how many there are. The commonest come first.
    kinds: Vec<(OpId, usize)>,
    functions: usize,
    inexact: usize,
    weight: Weight,
    /// The elements in the entry's arguments.
    arguments: Amount,
}

impl ModuleOverview {
    pub(super) fn new(module: &Module) -> Self {
        let mut kinds = HashMap::new();
        module.ops().skip(1).for_each(|op| kinds.entry(op.name()).or_insert((op.id(), 0)).1 += 1);
        let mut kinds: Vec<_> = kinds.into_values().collect();
        kinds.sort_by_key(|&(op, count)| (std::cmp::Reverse(count), op));
        let inexact = module.ops().filter(|op| op.fidelity() != Fidelity::Exact).count();
        let arguments =
            mlirscope_core::ops::entries(module).first().map(|&entry| argument_elements(entry)).unwrap_or_default();
        Self { kinds, functions: module.functions().count(), inexact, weight: Weigher::new(module).whole(), arguments }
    }

    pub(super) fn show(&self, document: &mut Document, host: &mut Host, ui: &mut Ui) {
        let module = document.module().clone();
        let palette = UiPalette::of(ui);
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(document.origin.title()).font(theme::bold(15.0))).truncate());
            if let Some(format) = module.source().format() {
                widgets::note(ui, format!("{format}, shown as MLIR."));
            }
            widgets::note(ui, "Click an op to inspect it.");
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 10.0;
                let quantized = document.canvas.review().entries().len();
                for (count, noun, pane) in
                    [(self.functions, "function", CALL_GRAPH), (quantized, "quantized value", QUANTIZED_VALUES)]
                {
                    if count > 0 && ui.link(counted(count, noun)).on_hover_text(pane.title).clicked() {
                        host.show_pane(pane.id);
                    }
                }
                if self.inexact > 0 {
                    widgets::chip(ui, &format!("{} not read exactly", counted(self.inexact, "op")), palette.warning);
                }
            });
            widgets::section(ui, "What it weighs", |ui| {
                weight::fields(self.weight, ui);
                widgets::text_field(ui, "arguments", self.arguments.counted("element"));
                if self.arguments.exact() > self.weight.parameters.exact() {
                    widgets::note(ui, "Weights that come in as arguments are not among the parameters.");
                }
                ui.horizontal_wrapped(|ui| {
                    for kind in [OverlayKind::Parameters, OverlayKind::Multiplications] {
                        if ui.link(format!("{} by layer", kind.name())).clicked() {
                            document.overlay = None;
                            document.canvas.set_overlay_kind(Some(kind));
                        }
                    }
                });
            });
            widgets::section(ui, "Ops by kind", |ui| {
                paged(self.kinds.len(), ui, &mut |ui, index| {
                    let op = module.op(self.kinds[index].0);
                    let count = grouped(self.kinds[index].1);
                    if (ListRow {
                        text: op.name(),
                        trailing: &count,
                        icon: Some(op_icon(op, ui)),
                        ..ListRow::default()
                    })
                    .show(ui)
                    .clicked()
                    {
                        host.send(HostMessage::Search(format!("op:/^{}$/", regex::escape(op.name()))));
                    }
                });
            });
            let root = module.root();
            if !root.attrs().is_empty() {
                widgets::section(ui, "Module attributes", |ui| {
                    attributes::show(root.attrs(), root, &mut document.canvas, ui)
                });
            }
        });
    }
}
