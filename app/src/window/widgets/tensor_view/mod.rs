//! A widget that shows one tensor: statistics, a histogram, and its elements in one of four ways. Knows no op and no run.
//!
//! A frame reads only the elements on screen. Whatever reads them all runs on a worker.

mod colours;
mod heat_map;
pub(crate) mod histogram;
mod labels;
mod numbers;
mod picture;
mod presentation;
mod ranking;
mod slice;
mod table;

use std::sync::Arc;

pub(crate) use colours::sign_colour;
use eframe::egui::{self, RichText, Ui};
use heat_map::HeatMap;
use histogram::Chart;
use labels::ClassLabels;
use mlirscope_core::analysis::accuracy::Distribution;
use mlirscope_core::analysis::review::RealRange;
use mlirscope_core::tensor::{self, DType, Histogram, Stats, Tensor};
use mlirscope_core::wording::{counted, grouped};
pub(crate) use numbers::figure;
pub(crate) use picture::PictureView;
use presentation::Presentation;
use ranking::RankingView;
use slice::Slice;
use table::ElementTable;

use super::theme::UiPalette;
use crate::window::context::derived::Derived;
use crate::window::context::host::Host;
use crate::window::context::jobs::Jobs;
use crate::window::widgets;

/// A histogram of fewer elements says less than their table.
const FEWEST_CHARTED: usize = 8;

struct Summary {
    stats: Stats,
    histogram: Histogram,
}

struct ShownTensor {
    tensor: Tensor,
    summary: Derived<Arc<Summary>>,
    heat_map: HeatMap,
    picture: PictureView,
    ranking: RankingView,
}

/// Keep one for each place that shows tensors. Given another tensor of the same shape, it stays on the same elements.
#[derive(Default)]
pub(crate) struct TensorView {
    shown: Option<ShownTensor>,
    slice: Slice,
    table: ElementTable,
    /// What the user chose; until then it follows the tensor.
    presentation: Option<Presentation>,
    /// The tensor is a model's result, so a vector is likely to be the scores of classes.
    pub is_result: bool,
    labels: ClassLabels,
    logarithmic: bool,
}

impl TensorView {
    /// Shows the same elements, in the same way, as a view of a tensor with the same shape.
    pub(crate) fn follow(&mut self, other: &Self) {
        if self.slice.shape == other.slice.shape {
            self.slice = other.slice.clone();
            self.table = other.table.clone();
            self.presentation = other.presentation;
            self.logarithmic = other.logarithmic;
        }
    }

    /// Lets go of the tensor, and keeps what the user has chosen.
    pub(crate) fn forget_tensor(&mut self) {
        self.shown = None;
    }

    /// Marks the element with this row-major index in the tensor shown last, and goes to it.
    pub(crate) fn point_at(&mut self, index: usize) {
        self.slice.point_at(index);
        self.table.reveal_marked();
    }

    fn take(&mut self, tensor: &Tensor, jobs: &Jobs) {
        let is_same = |shown: &ShownTensor| {
            let old = &shown.tensor;
            old.identity() == tensor.identity() && old.shape() == tensor.shape() && old.element() == tensor.element()
        };
        if self.shown.as_ref().is_some_and(is_same) {
            return;
        }
        if self.shown.is_none() || self.slice.shape != tensor.shape() {
            self.slice = Slice::new(tensor.shape());
            self.table = ElementTable::default();
        }
        let read = tensor.clone();
        let summary = Derived::new(tensor.len(), jobs, move |progress| {
            let stats = read.stats();
            progress.report(1, 2)?;
            Ok(Arc::new(Summary { stats, histogram: Distribution::histogram(&read, stats.min, stats.max) }))
        });
        self.shown = Some(ShownTensor {
            tensor: tensor.clone(),
            summary,
            heat_map: HeatMap::default(),
            picture: PictureView::default(),
            ranking: RankingView::default(),
        });
    }

    /// Fills the rest of `ui`. `name` is the file name that saving suggests, without its extension.
    pub(crate) fn show(&mut self, ui: &mut Ui, tensor: &Tensor, name: &str, jobs: &Jobs, host: &mut Host) {
        self.take(tensor, jobs);
        let summary = self.shown.as_mut().and_then(|shown| shown.summary.get().cloned());
        let room = ui.available_size();
        let is_plain = tensor.len() <= 1 || tensor.dtype() == DType::String;
        if is_plain {
            self.elements(ui, None, name, jobs, host);
        } else if room.x > 600.0 && room.x > 1.3 * room.y {
            ui.horizontal_top(|ui| {
                ui.allocate_ui_with_layout(egui::vec2(270.0, room.y), egui::Layout::top_down(egui::Align::Min), |ui| {
                    self.overview(ui, tensor, summary.as_deref(), (room.y - 90.0).clamp(40.0, 140.0));
                });
                ui.vertical(|ui| self.elements(ui, summary, name, jobs, host));
            });
        } else {
            self.overview(ui, tensor, summary.as_deref(), if room.y > 400.0 { 84.0 } else { 48.0 });
            self.elements(ui, summary, name, jobs, host);
        }
    }

    fn overview(&mut self, ui: &mut Ui, tensor: &Tensor, summary: Option<&Summary>, height: f32) {
        let palette = UiPalette::of(ui);
        let of = |pick: fn(&Stats) -> f64| {
            summary.map_or("…".into(), |summary| match pick(&summary.stats) {
                number if number.is_nan() => "–".into(),
                number => figure(number, 5),
            })
        };
        let zeros = summary.map(|summary| figure(100.0 * summary.stats.zeros as f64 / tensor.len() as f64, 3) + "%");
        let figures = [
            [("min", of(|stats| stats.min)), ("max", of(|stats| stats.max))],
            [("mean", of(|stats| stats.mean)), ("std", of(|stats| stats.deviation))],
            [("count", grouped(tensor.len())), ("zeros", zeros.unwrap_or("…".into()))],
        ];
        ui.scope(|ui| {
            ui.spacing_mut().interact_size.y = 14.0;
            ui.spacing_mut().item_spacing.y = 2.0;
            for pair in figures {
                ui.columns(2, |columns| {
                    for (ui, (name, text)) in columns.iter_mut().zip(pair) {
                        ui.horizontal(|ui| {
                            let name = widgets::note(ui, name);
                            ui.add_space(32.0 - name.rect.width());
                            ui.add(egui::Label::new(RichText::new(text).monospace()).truncate().selectable(true));
                        });
                    }
                });
            }
        });
        if let Some(Summary { stats, .. }) = summary.filter(|summary| summary.stats.nans + summary.stats.infinities > 0)
        {
            ui.horizontal(|ui| {
                for (count, what, colour) in
                    [(stats.nans, "NaN", palette.error), (stats.infinities, "infinite", palette.warning)]
                {
                    if count > 0 {
                        widgets::chip(ui, &format!("{} {what}", grouped(count)), colour);
                    }
                }
            });
            let finite = stats.count - stats.nans - stats.infinities;
            if finite > 0 {
                let rest = counted(finite, "finite element");
                widgets::note(ui, format!("Min, max, mean and std are of the {rest}."));
            }
        }
        if tensor.dtype().is_complex() {
            widgets::note(ui, "These figures are of the magnitudes.");
        }
        if tensor.len() < FEWEST_CHARTED {
            return;
        }
        let series: Vec<_> = summary.iter().map(|summary| (&summary.histogram, palette.accent, "")).collect();
        Chart { series: &series, range: tensor.quant().map(RealRange::of_type), height }
            .show(ui, &mut self.logarithmic);
    }

    fn elements(&mut self, ui: &mut Ui, summary: Option<Arc<Summary>>, name: &str, jobs: &Jobs, host: &mut Host) {
        let Some(ShownTensor { tensor, heat_map, picture, ranking, .. }) = &mut self.shown else { return };
        let chosen = self.presentation.filter(|chosen| chosen.suits(tensor));
        let mut presentation = chosen.unwrap_or_else(|| Presentation::usual(tensor, self.is_result));
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 6.0;
            let offered =
                Presentation::ALL.into_iter().filter(|it| it.suits(tensor) && Presentation::HeatMap.suits(tensor));
            for offer in offered {
                if ui.selectable_value(&mut presentation, offer, offer.title()).clicked() {
                    self.presentation = Some(offer);
                }
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let hint =
                    if tensor.quant().is_some() { "Saves the stored integers" } else { "Saves the whole tensor" };
                if ui.button("Save .npy…").on_hover_text(hint).clicked() {
                    let tensor = tensor.clone();
                    let is_safe = |c: char| c.is_alphanumeric() || c == '-';
                    let name = name.trim_start_matches('%').replace(|c| !is_safe(c), "_");
                    host.save_as(&format!("{name}.npy"), move |out| tensor::write_npy(&tensor, out));
                }
            });
        });
        if tensor.is_empty() {
            return widgets::placeholder(ui, "It has no elements.");
        }
        let stats = summary.map(|summary| summary.stats);
        match presentation {
            Presentation::Top => ranking.show(ui, tensor, &mut self.labels, jobs, host),
            Presentation::Picture => picture.show(ui, tensor, jobs),
            Presentation::Table => {
                self.slice.controls(ui);
                self.table.show(ui, tensor, &mut self.slice, stats.as_ref());
            }
            Presentation::HeatMap => {
                self.slice.controls(ui);
                if let Some(index) = stats.and_then(|stats| heat_map.show(ui, tensor, &self.slice, &stats, jobs)) {
                    self.presentation = Some(Presentation::Table);
                    self.point_at(index);
                }
            }
        }
    }
}
