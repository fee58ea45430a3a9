//! The largest entries of a row of scores, such as a classifier's result, with the names of the classes if given.

use eframe::egui::{self, Ui};
use mlirscope_core::tensor::{DType, Tensor};

use super::labels::ClassLabels;
use super::numbers::figure;
use crate::window::context::derived::Derived;
use crate::window::context::host::Host;
use crate::window::context::jobs::Jobs;
use crate::window::widgets::{self, ListRow};

const MOST_RANKED: usize = 10;

/// Rows of scores, each along the last axis that is longer than 1.
#[derive(Clone, Copy)]
pub(super) struct ScoreRows {
    pub rows: usize,
    pub classes: usize,
}

impl ScoreRows {
    /// `None` for a tensor with more than two such axes, or without an order among its elements.
    pub(super) fn of(tensor: &Tensor) -> Option<Self> {
        let has_order = !tensor.dtype().is_complex() && !matches!(tensor.dtype(), DType::String | DType::Bool);
        let sizes: Vec<usize> = tensor.shape().iter().copied().filter(|&size| size != 1).collect();
        match sizes[..] {
            _ if !has_order || tensor.is_empty() => None,
            [classes] => Some(Self { rows: 1, classes }),
            [rows, classes] => Some(Self { rows, classes }),
            _ => None,
        }
    }
}

/// Classes and their scores, from the top. A NaN comes first, so that it is not hidden.
fn ranked(tensor: &Tensor, row: usize, classes: usize) -> Vec<(usize, f64)> {
    let mut scores = vec![0.0; classes];
    tensor.read_reals(row * classes, &mut scores);
    let mut entries: Vec<_> = scores.into_iter().enumerate().collect();
    entries.sort_by(|(_, a), (_, b)| b.partial_cmp(a).unwrap_or_else(|| b.is_nan().cmp(&a.is_nan())));
    entries.truncate(MOST_RANKED);
    entries
}

/// Make one for each tensor.
#[derive(Default)]
pub(super) struct RankingView {
    row: usize,
    made: Option<Derived<Vec<(usize, f64)>>>,
}

impl RankingView {
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        tensor: &Tensor,
        labels: &mut ClassLabels,
        jobs: &Jobs,
        host: &mut Host,
    ) {
        let Some(ScoreRows { rows, classes }) = ScoreRows::of(tensor) else { return };
        if rows > 1 {
            ui.horizontal(|ui| {
                let label = widgets::note(ui, "row");
                if ui.add(egui::Slider::new(&mut self.row, 0..=rows - 1)).labelled_by(label.id).changed() {
                    self.made = None;
                }
            });
        }
        let row = self.row;
        let made = self.made.get_or_insert_with(|| {
            let tensor = tensor.clone();
            Derived::new(classes, jobs, move |_| Ok(ranked(&tensor, row, classes)))
        });
        let Some(entries) = made.get() else { return };
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.scope(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                widgets::note(ui, "The largest entries, by index from 0");
                ui.add_space(3.0);
                for (rank, &(class, score)) in entries.iter().enumerate() {
                    let name = labels.name(class, classes).unwrap_or_default();
                    let text = format!("#{class}");
                    let score = figure(score, 5);
                    let row = ListRow {
                        text: &text,
                        detail: name,
                        trailing: &score,
                        selected: rank == 0,
                        ..ListRow::default()
                    };
                    row.show(ui).on_hover_text(format!("{text} {name}"));
                }
            });
            labels.controls(ui, classes, jobs, host);
        });
    }
}
