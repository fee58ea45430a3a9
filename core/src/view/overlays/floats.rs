//! Colours ops by how near they come to overflow, and marks NaNs and infinities. Measures nothing itself.

use crate::analysis::headroom::{Fit, Headroom};
use crate::eval::{NonFinite, NonFiniteKind};
use crate::view::scene::{Mark, Overlay, Tint};
use crate::wording::short_number;

/// With so many powers of two to spare, an op is at the cold end of the scale.
const SAFE_BITS: f64 = 12.0;

impl NonFiniteKind {
    /// `None` for what is healthy.
    pub fn tint(self) -> Option<Tint> {
        match self {
            Self::Meant => None,
            Self::Infinity => Some(Tint::Warning),
            Self::Nan => Some(Tint::Bad),
        }
    }
}

impl Overlay {
    pub fn of_headroom(headroom: &Headroom) -> Self {
        let half = headroom.half;
        let mut overlay = Self::new(format!("Headroom below the {} of {half}", short_number(half.greatest())));
        overlay.set_heat_legend(format!("×{} or more", short_number(SAFE_BITS.exp2())), "none");
        let ops = headroom.ops();
        let overflows = Mark::tinted(Tint::Warning).strong();
        let vanishes = Mark::tinted(Tint::Moved).strong();
        for op in &ops {
            let mark = match op.fit {
                Fit::Overflows => overflows.clone(),
                Fit::Vanishes => vanishes.clone(),
                Fit::Fits => Mark::tinted(Tint::Heat((1.0 - op.factor.log2() / SAFE_BITS).clamp(0.0, 1.0) as f32)),
            };
            overlay.mark_op(op.op, mark.badge(op.text()));
        }
        for (fit, mark, label) in [(Fit::Overflows, overflows, "overflows"), (Fit::Vanishes, vanishes, "rounds to 0")] {
            if ops.iter().any(|op| op.fit == fit) {
                overlay.add_legend(mark, format!("{label} in {half}"));
            }
        }
        overlay
    }

    /// Marks where a NaN or an infinity began, and where the one became the other.
    pub fn mark_beginning(&mut self, beginning: &NonFinite) {
        let nan = Mark::tinted(Tint::Bad).strong();
        beginning.spoiled_by.into_iter().for_each(|op| self.mark_op(op, nan.clone().badge("NaN from here on")));
        let mark = if beginning.began_as_nan {
            nan.badge("NaN began here")
        } else {
            Mark::tinted(Tint::Warning).strong().badge("∞ began here")
        };
        self.mark_op(beginning.op, mark);
    }
}
