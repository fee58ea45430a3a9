//! Marks each op by what a device made of it. Judges nothing itself.

use crate::analysis::verify::{CheckVerdict, Verification};
use crate::view::scene::{Mark, Overlay, Tint};

impl Overlay {
    /// `capture` names the device's tensors in the legend.
    pub fn of_verification(found: &Verification, capture: &str) -> Self {
        let mut overlay = Self::new("Device against model");
        let first = Mark::tinted(Tint::Bad).strong();
        let wrong = Mark::tinted(Tint::Bad);
        let suspect = Mark::tinted(Tint::Warning).dashed();
        let agrees = Mark::tinted(Tint::Good);
        let unchecked = Mark::tinted(Tint::Neutral).dimmed();
        let stretch = found.culprit.as_ref().map_or(&[][..], |culprit| &culprit.stretch);
        found.unchecked_ops.iter().for_each(|&op| overlay.mark_op(op, unchecked.clone()));
        stretch.iter().for_each(|&op| overlay.mark_op(op, suspect.clone().badge("?")));
        // Of an op's results, a wrong one is marked last, and the first of those stays.
        let mut places: Vec<usize> = (0..found.checks.len()).rev().collect();
        places.sort_by_key(|&place| found.checks[place].verdict == CheckVerdict::Wrong);
        for place in places {
            let check = &found.checks[place];
            let is_first = found.culprit.as_ref().is_some_and(|culprit| culprit.check == place);
            let mark = match (&check.verdict, check.own) {
                (CheckVerdict::Wrong, Some(own)) if is_first => {
                    first.clone().badge(format!("✕ first wrong · {}", own.brief()))
                }
                (CheckVerdict::Wrong, Some(own)) => wrong.clone().badge(format!("✕ {}", own.brief())),
                (CheckVerdict::Agrees, _) => agrees.clone().badge("✓"),
                _ => continue,
            };
            match check.op == found.entry {
                true => overlay.mark_value(check.value, mark),
                false => overlay.mark_op(check.op, mark),
            }
        }
        let count = |verdict| found.checks.iter().filter(|check| check.verdict == verdict).count();
        if let Some(culprit) = &found.culprit {
            let check = &found.checks[culprit.check];
            overlay.add_legend(first, format!("✕ first wrong: {}, {}", found.short_name(check), found.op_name(check)));
        }
        for (mark, label, applies) in [
            (suspect, "? may be at fault instead", stretch.len() > 1),
            (wrong, "✕ wrong too", count(CheckVerdict::Wrong) > 1),
            (agrees, "✓ agrees, but for rounding", count(CheckVerdict::Agrees) > 0),
            (unchecked, "not checked", !found.unchecked_ops.is_empty()),
        ] {
            if applies {
                overlay.add_legend(mark, label);
            }
        }
        overlay.add_note(format!("Against {capture}."));
        overlay
    }
}
