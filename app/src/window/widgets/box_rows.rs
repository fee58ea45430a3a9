//! The picture's boxes as the lines of a tree, for the outline and for search results.

use eframe::egui::{self, Rect, Response, Sense, Ui, vec2};
use mlirscope_core::ir::Op;
use mlirscope_core::ops;
use mlirscope_core::view::graph::{self, BoxKey};
use mlirscope_core::view::scene::Scene;

use super::ops::op_icon;
use super::theme::UiPalette;
use super::{ListRow, ROW_HEIGHT, icons};
use crate::window::context::naming::{op_title, result_names, short_title};

const INDENT: f32 = 12.0;

pub(crate) struct BoxRow<'a> {
    pub key: BoxKey,
    pub depth: usize,
    /// `None` for a box with nothing to list.
    pub unfolded: Option<bool>,
    pub selected: bool,
    /// In place of what it would say after its title.
    pub note: Option<&'a str>,
    pub trailing: &'a str,
}

/// How far in the text of a line is, beyond the room for an arrow.
pub(crate) fn indent(depth: usize, ui: &Ui) -> f32 {
    (depth as f32 * INDENT).min(ui.available_width() * 0.5) + 12.0
}

impl BoxRow<'_> {
    /// Also returns whether its arrow was clicked.
    pub(crate) fn show(self, scene: &Scene, ui: &mut Ui) -> (Response, bool) {
        let palette = UiPalette::of(ui);
        let op = self.key.as_op().map(|op| scene.graph().module().op(op));
        let entry = scene.entry(self.key);
        let (title, name, difference) =
            entry.map(|entry| (entry.title.to_string(), entry.name, entry.difference)).unwrap_or_default();
        let differs = difference.is_some();
        let title = op.map_or(title, op_title);
        let detail = self.note.map(String::from).or(difference).or(name).or_else(|| op.map(detail)).unwrap_or_default();
        let indent = indent(self.depth, ui);
        let row = ListRow {
            text: &op.map_or_else(|| title.clone(), short_title),
            detail: &detail,
            trailing: self.trailing,
            icon: Some(
                op.map_or((icons::BOX, if differs { palette.warning } else { palette.accent }), |op| op_icon(op, ui)),
            ),
            indent,
            selected: self.selected,
        };
        let response = row.show(ui).on_hover_text(format!("{title}  {detail}"));
        let Some(unfolded) = self.unfolded else { return (response, false) };
        let place = Rect::from_min_size(response.rect.min + vec2(indent - 12.0, 0.0), vec2(18.0, ROW_HEIGHT));
        let arrow = ui.interact(place, response.id.with("arrow"), Sense::CLICK);
        arrow.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, format!("Contents of {title}")));
        let icon = if unfolded { icons::UNFOLDED } else { icons::FOLDED };
        icons::paint(ui.painter(), icon, place.center(), 16.0, palette.weak);
        (response, arrow.clicked())
    }
}

/// What tells an op with no layer name from its like.
fn detail(op: Op<'_>) -> String {
    let exported: Vec<_> = ops::exported_names(op).collect();
    match op.symbol_name() {
        _ if !exported.is_empty() => format!("exported as {}", exported.join(", ")),
        Some(_) if !op.is_function() => op.short_name().replace('_', " "),
        _ => match graph::device(op).filter(|_| op.regions().len() > 0) {
            Some(device) => device.into(),
            None => result_names(op.wrapper().unwrap_or(op)).next().unwrap_or_default(),
        },
    }
}
