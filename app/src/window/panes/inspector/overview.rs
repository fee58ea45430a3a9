//! What the inspector shows while nothing is selected: the module in figures.

use std::collections::HashMap;

use eframe::egui::{self, RichText, Ui};
use mlirscope_core::ir::{Fidelity, Module, OpId};
use mlirscope_core::wording::{counted, grouped};

use super::{attributes, paged};
use crate::window::document::Document;
use crate::window::flat_graphs::CALL_GRAPH;
use crate::window::panes::op_icon;
use crate::window::panes::search::Search;
use crate::window::quant_table;
use crate::window::shell::Shell;
use crate::window::theme::{self, Palette};
use crate::window::widgets::{self, Row};

pub(in crate::window::panes) struct Overview {
    /// One op of each name, with how many there are. The commonest come first.
    kinds: Vec<(OpId, usize)>,
    functions: usize,
    inexact: usize,
}

impl Overview {
    pub(in crate::window::panes) fn new(module: &Module) -> Self {
        let mut kinds = HashMap::new();
        module.ops().skip(1).for_each(|op| kinds.entry(op.name()).or_insert((op.id(), 0)).1 += 1);
        let mut kinds: Vec<_> = kinds.into_values().collect();
        kinds.sort_by_key(|&(op, count)| (std::cmp::Reverse(count), op));
        let inexact = module.ops().filter(|op| op.fidelity() != Fidelity::Exact).count();
        Self { kinds, functions: module.functions().count(), inexact }
    }

    pub(in crate::window::panes) fn show(
        &self,
        document: &mut Document,
        search: &mut Search,
        shell: &mut Shell,
        ui: &mut Ui,
    ) {
        let (module, palette) = (document.module().clone(), Palette::of(ui));
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.add(egui::Label::new(RichText::new(document.origin.title()).font(theme::bold(15.0))).truncate());
            ui.label(RichText::new("Click an op to inspect it.").size(12.0).weak());
            ui.horizontal_wrapped(|ui| {
                ui.spacing_mut().item_spacing.x = 10.0;
                let quantized = document.canvas.review().entries().len();
                for (count, noun, pane) in
                    [(self.functions, "function", CALL_GRAPH), (quantized, "quantized value", quant_table::PANE)]
                {
                    if count > 0 && ui.link(counted(count, noun)).on_hover_text(pane.title).clicked() {
                        shell.show_pane(pane.id);
                    }
                }
                if self.inexact > 0 {
                    widgets::chip(ui, &format!("{} not read exactly", counted(self.inexact, "op")), palette.warning);
                }
            });
            widgets::section(ui, "Ops by kind", |ui| {
                paged(self.kinds.len(), ui, &mut |ui, index| {
                    let (op, count) = (module.op(self.kinds[index].0), grouped(self.kinds[index].1));
                    if (Row { text: op.name(), trailing: &count, icon: Some(op_icon(op, ui)), ..Row::default() })
                        .show(ui)
                        .clicked()
                    {
                        search.ask(format!("op:/^{}$/", regex::escape(op.name())), shell);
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
