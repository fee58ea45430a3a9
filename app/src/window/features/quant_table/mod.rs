//! The pane that lists every quantized value.

mod columns;

use std::sync::Arc;

use columns::QuantColumn;
use eframe::egui::{self, Align, Label, Layout, RichText, Sense, Ui};
use egui_extras::TableBuilder;
use mlirscope_core::analysis::review::{QuantEntry, Review};
use mlirscope_core::ir::Module;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_core::wording::{counted, grouped};

use crate::window::context::command::{Menu, UiCommand};
use crate::window::context::document::Document;
use crate::window::context::host::Host;
use crate::window::context::pane::{Pane, QUANTIZED_VALUES};
use crate::window::context::plugin::Plugin;
use crate::window::widgets::theme::{self, UiPalette};
use crate::window::widgets::{self, icons};

const ROW_HEIGHT: f32 = 21.0;

pub(crate) fn plugin() -> Box<dyn Plugin> {
    Box::<QuantTable>::default()
}

#[derive(Default)]
struct QuantTable {
    /// What `rows` lists.
    review: Arc<Review>,
    /// Kept from one module to the next, so that the pane stays while a dump is stepped through.
    is_on_offer: bool,
    sorted_by: QuantColumn,
    descending: bool,
    filter: String,
    /// `None` until the table is shown, as choosing them reads every entry.
    columns: Option<Vec<QuantColumn>>,
    /// The entries shown, in order; `None` when they are to be worked out again.
    rows: Option<Arc<[usize]>>,
    /// The selection that the table has scrolled to.
    followed: Option<BoxKey>,
}

impl Plugin for QuantTable {
    fn update(&mut self, document: &mut Document, _: &mut Host) {
        if !Arc::ptr_eq(&self.review, document.canvas.review()) {
            self.review = document.canvas.review().clone();
            self.columns = None;
            self.rows = None;
            self.followed = None;
            self.is_on_offer |= !self.review.entries().is_empty();
        }
    }

    fn commands(&self, _: &Document) -> Vec<UiCommand> {
        let export = |table: &mut Self, document: &mut Document, host: &mut Host| table.export(document.module(), host);
        vec![
            UiCommand::new(Menu::File, "Export quantized values as CSV…", export)
                .enabled(!self.review.entries().is_empty()),
        ]
    }

    fn panes(&self, _: &Document) -> Vec<Pane> {
        if self.is_on_offer { vec![QUANTIZED_VALUES] } else { Vec::new() }
    }

    fn pane(&mut self, _: &str, ui: &mut Ui, document: &mut Document, host: &mut Host) {
        let module = document.module().clone();
        let review = self.review.clone();
        if review.entries().is_empty() {
            return widgets::placeholder(ui, "This module has no quantized values.");
        }
        self.toolbar(ui, &module, &review, host);
        egui::ScrollArea::horizontal().auto_shrink(false).show(ui, |ui| self.table(ui, &module, &review, document));
    }
}

impl QuantTable {
    fn rows(&mut self, module: &Module, review: &Review) -> Arc<[usize]> {
        let rows = || columns::arranged(module, review, &self.filter, self.sorted_by, self.descending).into();
        self.rows.get_or_insert_with(rows).clone()
    }

    /// Saves the rows as they are shown.
    fn export(&mut self, module: &Arc<Module>, host: &mut Host) {
        let module = module.clone();
        let review = self.review.clone();
        let rows = self.rows(&module, &review);
        host.save_as("quantized-values.csv", move |out| {
            review.write_csv(&module, rows.iter().map(|&row| &review.entries()[row]), out)
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, module: &Arc<Module>, review: &Review, host: &mut Host) {
        ui.horizontal(|ui| {
            let filter = ui.add(
                egui::TextEdit::singleline(&mut self.filter)
                    .hint_text("Filter")
                    .desired_width(160.0)
                    .margin(egui::Margin::symmetric(6, 4)),
            );
            filter.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::TextEdit, true, "Filter"));
            if filter.changed() {
                self.rows = None;
            }
            let shown = self.rows(module, review).len();
            let all = review.entries().len();
            let values = counted(all, "value");
            ui.weak(if shown == all { values } else { format!("{} of {values}", grouped(shown)) });
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                if ui.button("Export CSV…").on_hover_text("Saves the rows shown, with numbers in full").clicked() {
                    self.export(module, host);
                }
            });
        });
    }

    fn table(&mut self, ui: &mut Ui, module: &Module, review: &Review, document: &mut Document) {
        let rows = self.rows(module, review);
        let palette = UiPalette::of(ui);
        let selected = document.canvas.selected();
        let key_of = |entry: &QuantEntry| BoxKey::of_value(module.value(entry.value));
        let is_selected = |entry: &QuantEntry| selected.is_some_and(|key| key.op() == entry.op && key == key_of(entry));
        let columns = self.columns.get_or_insert_with(|| QuantColumn::worth_showing(module, review)).clone();
        ui.style_mut().interaction.selectable_labels = false;
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut table = (TableBuilder::new(ui).id_salt(&columns).striped(true).resizable(true).sense(Sense::click()))
            .auto_shrink(false)
            .min_scrolled_height(0.0)
            .animate_scrolling(false)
            .cell_layout(Layout::left_to_right(Align::Center));
        for column in &columns {
            table = table.column(egui_extras::Column::initial(column.width()).at_least(36.0).clip(true));
        }
        if std::mem::replace(&mut self.followed, selected) != selected
            && let Some(row) = rows.iter().position(|&row| is_selected(&review.entries()[row]))
        {
            table = table.scroll_to_row(row, None);
        }
        let table = table.header(ROW_HEIGHT + 2.0, |mut header| {
            for &column in &columns {
                if header.col(|ui| self.heading(ui, column)).1.clicked() {
                    self.descending = self.sorted_by == column && !self.descending;
                    self.sorted_by = column;
                    self.rows = None;
                }
            }
        });
        table.body(|body| {
            body.rows(ROW_HEIGHT, rows.len(), |mut row| {
                let entry = &review.entries()[rows[row.index()]];
                row.set_selected(is_selected(entry));
                for &column in &columns {
                    let text = column.text(module, review, entry);
                    let concern = column.concern(module, review, entry);
                    let text = RichText::new(text).size(12.0).color(if concern.is_some() {
                        palette.warning
                    } else {
                        palette.text
                    });
                    let (_, cell) = row.col(|ui| {
                        if concern.is_some() {
                            widgets::icon(ui, icons::WARNING, palette.warning);
                        }
                        ui.add(Label::new(text).truncate());
                    });
                    if let Some(concern) = concern {
                        cell.on_hover_text(concern);
                    }
                }
                if row.response().clicked() {
                    self.followed = Some(key_of(entry));
                    document.canvas.reveal(key_of(entry));
                }
            });
        });
    }

    fn heading(&self, ui: &mut Ui, column: QuantColumn) {
        let palette = UiPalette::of(ui);
        let colour = if self.sorted_by == column { palette.accent } else { palette.weak };
        ui.add(Label::new(RichText::new(column.title()).font(theme::bold(11.5)).color(colour)).truncate());
        if self.sorted_by == column {
            widgets::icon(ui, if self.descending { icons::DOWNSTREAM } else { icons::UPSTREAM }, colour);
        }
    }
}
