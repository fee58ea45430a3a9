//! Selecting characters of the source with the pointer. Knows places on screen and offsets, and no text.

use std::ops::Range;

use eframe::egui::{Pos2, Rangef, Rect, Sense, Ui, Vec2};

/// The two ends, as offsets: where it was begun, and where the pointer took it.
#[derive(Clone, Copy, Default)]
pub(super) struct TextSelection(Option<(usize, usize)>);

/// What the pointer does to the selection in this frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Drag {
    begins: Option<Pos2>,
    /// Kept within the lines in view.
    reaches: Option<Pos2>,
    /// How far beyond them the pointer is.
    overshoot: Vec2,
}

impl Drag {
    /// Call it before the lines are added, so that they get the clicks and the scroll bars their own drags.
    pub(super) fn sense(area: Rect, ui: &Ui) -> Self {
        let response = ui.interact(area, ui.id().with("text selection"), Sense::DRAG);
        let is_primary = ui.input(|input| input.pointer.primary_down());
        let Some(pointer) = response.interact_pointer_pos().filter(|_| is_primary) else { return Self::default() };
        let begins = ui.input(|input| input.pointer.press_origin().filter(|_| !input.modifiers.shift));
        let reaches = area.shrink(1.0).clamp(pointer);
        Self {
            begins: begins.filter(|_| response.drag_started()),
            reaches: Some(reaches),
            overshoot: pointer - reaches,
        }
    }

    /// Call it inside the scroll area.
    pub(super) fn scroll(self, ui: &Ui) {
        if self.overshoot.length() > 2.0 {
            ui.scroll_with_delta(-self.overshoot / 3.0);
            ui.ctx().request_repaint();
        }
    }
}

impl TextSelection {
    pub(super) fn of(range: Range<usize>) -> Self {
        Self(Some((range.start, range.end)))
    }

    /// `None` if it is empty.
    pub(super) fn range(self) -> Option<Range<usize>> {
        self.0.map(|(from, to)| from.min(to)..from.max(to)).filter(|range| !range.is_empty())
    }

    /// Moves the ends that `drag` puts on the line at these heights.
    pub(super) fn follow(&mut self, drag: Drag, heights: Rangef, offset_at: &dyn Fn(f32) -> usize) {
        let on_line = |at: Option<Pos2>| at.filter(|at| heights.contains(at.y)).map(|at| offset_at(at.x));
        if let Some(offset) = on_line(drag.begins) {
            self.0 = Some((offset, offset));
        } else if let Some(offset) = on_line(drag.reaches).filter(|_| drag.begins.is_none()) {
            self.0 = Some((self.0.map_or(offset, |(from, _)| from), offset));
        }
    }
}
