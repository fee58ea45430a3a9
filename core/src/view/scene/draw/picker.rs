//! A run's picker: which layers are open, which differ, and which hold a mark or a hit.

use super::Pass;
use super::style::BoxStyle;
use crate::view::graph::RunLayer;
use crate::view::scene::fonts::TextStyle;
use crate::view::scene::picker::PickerPart;
use crate::view::scene::{Color, Rect, Stroke, Tint};

impl Pass<'_> {
    pub(super) fn draw_picker(&mut self, index: usize, style: &BoxStyle) {
        let card = &self.scene.cards[index];
        let Some(picker) = card.picker else { return };
        let layers: Vec<RunLayer> = self.scene.tree.layers_of(index).collect();
        for (part, rect) in picker.parts(card.picker_start(self.scene.layout.boxes[index])) {
            let hit = self.scene.picker_hit(index, &part, &layers);
            let is_hovered = hit.is_some() && hit == self.hovered;
            let ink = match hit {
                None => style.fill.mix(style.hue, 0.3),
                Some(_) if is_hovered => self.palette.selection,
                Some(_) => style.title,
            };
            match part {
                PickerPart::Cell(range) => self.draw_cell(&layers[range], rect, is_hovered, style),
                PickerPart::Arrow { forwards } => {
                    let reach = if forwards { 3.5 } else { -3.5 };
                    let corners = [(-reach, -4.5), (reach, 0.0), (-reach, 4.5)];
                    self.canvas.triangle(corners.map(|(x, y)| rect.center().moved(x + 2.0, y)), ink);
                }
                PickerPart::Switch => {
                    let shows_all = self.scene.view().shows_all_layers(self.scene.tree.boxes[index].key);
                    let button = Rect { x: rect.x + 6.0, width: rect.width - 6.0, ..rect }.expand(1.0);
                    self.canvas.rect(button, 6.5, self.palette.surface, Some(Stroke::solid(0.75, ink)));
                    self.canvas.centered_text(
                        button.center(),
                        if shows_all { "one" } else { "all" },
                        TextStyle::BADGE,
                        ink,
                    );
                }
            }
        }
    }

    /// Beside its colour, a cell that matters is taller than the rest, and one that differs has a dot.
    fn draw_cell(&mut self, layers: &[RunLayer], rect: Rect, is_hovered: bool, around: &BoxStyle) {
        let palette = self.palette;
        let marks = layers.iter().filter_map(|layer| self.picture.layer_mark(layer.key));
        let mark = marks.max_by(|a, b| a.compare_gravity(b));
        let is_found = layers.iter().any(|layer| self.picture.found_layers.contains(&layer.key));
        let is_tall = is_found || mark.is_some_and(|mark| mark.strong || !matches!(mark.tint, Some(Tint::Heat(_))));
        let fill = match mark.and_then(|mark| mark.tint) {
            _ if is_found => palette.found,
            Some(tint) => palette.tint(tint),
            None => around.fill.mix(around.hue, 0.3),
        };
        let growth = if is_tall { 2.0 } else { 0.0 };
        let cell = Rect { y: rect.y - growth, width: rect.width - 2.0, height: rect.height + 2.0 * growth, ..rect };
        self.canvas.rect(cell, 2.0, fill, None);
        if layers.iter().any(|layer| layer.differs) {
            let dot = if mark.is_some() { fill.with_ink().1 } else { palette.text };
            self.canvas.rect(Rect::around(cell.center(), 3.5, 3.5), 1.75, dot, None);
        }
        if is_hovered || layers.iter().any(|layer| layer.is_open) {
            let ring = Stroke::solid(1.5, if is_hovered { palette.selection } else { around.title });
            self.canvas.rect(cell.expand(0.5), 2.5, Color::CLEAR, Some(ring));
        }
    }
}
