//! The track that is scrubbed: a stop for each snapshot, a bar for what it changed, and the error by pass above.

use eframe::egui::{Align2, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, WidgetType, pos2, vec2};
use mlirscope_core::analysis::bisect::{Bisection, Verdict};
use mlirscope_core::analysis::diff::Counts;

use super::OpenDump;
use super::labels::{colour, short_title};
use crate::window::widgets::theme::UiPalette;
use crate::window::widgets::{self, icons};

const BARS: f32 = 20.0;
const STOPS: f32 = 16.0;
const NAMES: f32 = 14.0;
const PLOT: f32 = 46.0;
/// The plot spans this many powers of ten below the largest error.
const DECADES: f64 = 8.0;
/// A stop needs this much room to be named, and this much to be drawn as a dot.
const NAMED_WIDTH: f32 = 44.0;
const DOTTED_WIDTH: f32 = 9.0;

pub(super) fn height(open: &OpenDump) -> f32 {
    BARS + STOPS + NAMES + if open.bisector.found().is_some() { PLOT } else { 0.0 }
}

struct TimelineTrack<'a> {
    open: &'a OpenDump,
    visible: Vec<usize>,
    rect: Rect,
    palette: &'static UiPalette,
}

impl TimelineTrack<'_> {
    fn slot_width(&self) -> f32 {
        self.rect.width() / self.visible.len() as f32
    }

    fn stop(&self, slot: usize) -> Pos2 {
        pos2(self.rect.left() + (slot as f32 + 0.5) * self.slot_width(), self.rect.bottom() - NAMES - STOPS / 2.0)
    }

    fn slot_at(&self, pointer: Pos2) -> usize {
        (((pointer.x - self.rect.left()) / self.slot_width()) as usize).min(self.visible.len() - 1)
    }

    fn highlight(&self, slot: usize, fill: eframe::egui::Color32, painter: &Painter) {
        let size = vec2(self.slot_width().max(4.0), self.rect.height());
        painter.rect_filled(Rect::from_center_size(pos2(self.stop(slot).x, self.rect.center().y), size), 5, fill);
    }

    /// Its height grows with the logarithm of the count.
    fn bar(&self, slot: usize, counts: Counts, most: usize, ui: &Ui) {
        let height = (BARS - 2.0) * (1.0 + counts.total() as f32).ln() / (1.0 + most as f32).ln();
        let at = self.stop(slot);
        let half = (self.slot_width() * 0.35).clamp(0.5, 7.0);
        let mut bottom = at.y - STOPS / 2.0;
        for (change, count) in counts.nonzero() {
            let top = bottom - height * count as f32 / counts.total() as f32;
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(at.x - half..=at.x + half, top..=bottom),
                0,
                colour(ui, change),
            );
            bottom = top;
        }
    }

    fn dot(&self, slot: usize, painter: &Painter) {
        let index = self.visible[slot];
        let at = self.stop(slot);
        let palette = self.palette;
        let snapshot = &self.open.dump.snapshots()[index];
        let verdict = self.open.bisector.trial(index).map(|trial| &trial.verdict);
        let is_doubted = matches!(verdict, Some(Verdict::Skipped(_))) || !self.open.bisector.doubts(index).is_empty();
        let is_roomy = self.slot_width() >= DOTTED_WIDTH;
        let sign = if snapshot.breakdown().is_some() || verdict == Some(&Verdict::Differs) {
            Some((icons::ERROR, palette.error))
        } else {
            (snapshot.cut_off || is_roomy && is_doubted).then_some((icons::WARNING, palette.warning))
        };
        if let Some((icon, colour)) = sign {
            painter.circle_filled(at, 7.0, palette.chrome);
            icons::paint(painter, icon, at, 18.0, colour);
        } else if index == self.open.wanted.at {
            painter.circle(at, 5.5, palette.accent, (2.0, palette.panel));
        } else if is_roomy && self.open.is_idle(index) {
            painter.circle(at, 2.5, palette.chrome, (1.0, palette.weak));
        } else if is_roomy {
            painter.circle_filled(at, 3.5, palette.weak);
        }
        if Some(index) == self.open.wanted.base {
            painter.circle_stroke(at, 7.5, (1.5, palette.accent));
        }
    }

    fn name(&self, slot: usize, ui: &Ui) {
        let index = self.visible[slot];
        let title = short_title(&self.open.dump.snapshots()[index]);
        let galley = widgets::truncated(ui, title, FontId::proportional(10.5), self.slot_width() - 6.0);
        let colour = if index == self.open.wanted.at { self.palette.text } else { self.palette.weak };
        ui.painter().galley(
            pos2(self.stop(slot).x - galley.size().x / 2.0, self.rect.bottom() - NAMES),
            galley,
            colour,
        );
    }

    /// How far each snapshot's results are from the first's, on a logarithmic scale.
    fn plot(&self, found: &Bisection, painter: &Painter) {
        let palette = self.palette;
        let top = self.rect.top() + 16.0;
        let bottom = self.rect.top() + PLOT - 5.0;
        let error = |index: usize| found.trials.get(index)?.total.map(|total| total.largest);
        let most = self.visible.iter().filter_map(|&it| error(it)).filter(|it| it.is_finite()).fold(0.0, f64::max);
        let share =
            |error: f64| if error > 0.0 { (1.0 + (error / most).log10() / DECADES).clamp(0.05, 1.0) } else { 0.0 };
        let point = |slot: usize| {
            Some(pos2(self.stop(slot).x, bottom - (bottom - top) * share(error(self.visible[slot])?) as f32))
        };
        let points: Vec<Option<Pos2>> = (0..self.visible.len()).map(point).collect();
        for run in points.split(Option::is_none) {
            painter.add(Shape::line(run.iter().flatten().copied().collect(), Stroke::new(1.3, palette.weak)));
        }
        let mut labelled_to = f32::MIN;
        for (index, at) in self.visible.iter().zip(points).filter_map(|(&index, at)| Some((index, at?))) {
            let trial = &found.trials[index];
            let (colour, is_notable) = match trial.verdict {
                Verdict::Differs => (palette.error, true),
                Verdict::Quantizes | Verdict::Accumulates => (palette.warning, true),
                _ if found.culprit.as_ref().is_some_and(|it| index > it.snapshot) => (palette.weak, false),
                _ => (palette.good, false),
            };
            if is_notable || self.slot_width() >= DOTTED_WIDTH {
                painter.circle_filled(at, if is_notable { 3.5 } else { 2.5 }, colour);
            }
            if let Some(step) = trial.step.filter(|_| is_notable && at.x > labelled_to) {
                let label = painter.text(
                    at - vec2(0.0, 4.0),
                    Align2::CENTER_BOTTOM,
                    format!("moves by {step}"),
                    FontId::proportional(10.5),
                    colour,
                );
                labelled_to = label.right() + label.width() / 2.0;
            }
        }
        let caption = "error from the first snapshot, log scale";
        painter.text(
            self.rect.left_top() + vec2(4.0, 2.0),
            Align2::LEFT_TOP,
            caption,
            FontId::proportional(10.5),
            palette.weak,
        );
    }

    fn paint(&self, hovered: Option<usize>, ui: &Ui) {
        let painter = ui.painter();
        let slots = 0..self.visible.len();
        hovered.into_iter().for_each(|slot| self.highlight(slot, self.palette.hover, painter));
        let current = self.visible.iter().position(|&index| index == self.open.wanted.at);
        current.into_iter().for_each(|slot| self.highlight(slot, self.palette.accent_soft, painter));
        painter.line_segment([self.stop(0), self.stop(slots.end - 1)], (1.5, self.palette.border));
        let summaries = slots.clone().filter_map(|slot| Some((slot, self.open.summary(self.visible[slot])?)));
        let most = summaries.clone().map(|(_, counts)| counts.total()).max().unwrap_or(0);
        summaries.for_each(|(slot, counts)| self.bar(slot, counts, most, ui));
        slots.clone().for_each(|slot| self.dot(slot, painter));
        if self.slot_width() >= NAMED_WIDTH {
            slots.for_each(|slot| self.name(slot, ui));
        }
        self.open.bisector.found().into_iter().for_each(|found| self.plot(found, painter));
    }
}

pub(super) fn tooltip(open: &OpenDump, index: usize, ui: &mut Ui) {
    let snapshot = &open.dump.snapshots()[index];
    ui.set_max_width(420.0);
    ui.strong(format!("{}. {snapshot}", index + 1));
    open.summary(index).into_iter().for_each(|counts| _ = ui.label(counts.to_string()));
    snapshot.diagnostic.iter().for_each(|text| _ = ui.colored_label(UiPalette::of(ui).error, text));
    if let Some(trial) = open.bisector.trial(index) {
        ui.label(trial.to_string());
    }
    for doubt in open.bisector.doubts(index) {
        ui.colored_label(UiPalette::of(ui).warning, format!("Unchecked: {}", doubt.reason()));
    }
    ui.weak("Shift+click to compare other snapshots with this one");
}

pub(super) fn show(open: &mut OpenDump, ui: &mut Ui) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height(open)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Slider, true, "Timeline"));
    let track = TimelineTrack { open, visible: open.visible(), rect, palette: UiPalette::of(ui) };
    let hovered = response.hover_pos().map(|pointer| track.slot_at(pointer));
    track.paint(hovered, ui);
    let pressed = response.interact_pointer_pos().map(|pointer| track.visible[track.slot_at(pointer)]);
    let hovered = hovered.map(|slot| track.visible[slot]);
    match (pressed, hovered) {
        (Some(index), _) if !ui.input(|input| input.modifiers.shift) => open.go(index, None),
        (Some(index), _) if response.clicked() => open.pin(index),
        (None, Some(index)) => _ = response.on_hover_ui_at_pointer(|ui| tooltip(open, index, ui)),
        _ => {}
    }
}
