//! Marks on ops and values, with a legend. An overlay belongs to a module, not to a view of it.

use std::cmp::Ordering;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::weights::{Amount, Unit};
use crate::ir::{OpId, ValueId};
use crate::view::graph::shorten;

const MOST_BADGE: usize = 56;

/// A colour by its meaning; the theme gives it a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tint {
    /// One of seven colours, which then repeat.
    Category(u8),
    /// From 0, cold, to 1, hot.
    Heat(f32),
    Neutral,
    Good,
    Bad,
    Warning,
    Moved,
    Active,
}

/// How an overlay restyles one box or edge.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mark {
    pub(in crate::view) tint: Option<Tint>,
    pub(in crate::view) badge: Option<Arc<str>>,
    /// A line under the badge of a value.
    pub(in crate::view) remark: Option<Arc<str>>,
    /// Bars from 0 to 1, drawn where a constant has room for them.
    pub(in crate::view) plot: Option<Arc<[f32]>>,
    /// An amount and the whole that it is part of. Those in a closed box add up.
    pub(in crate::view) share: Option<(Amount, f64)>,
    pub(in crate::view) dimmed: bool,
    pub(in crate::view) strong: bool,
    pub(in crate::view) dashed: bool,
}

/// Whether a badge is a single character.
pub(super) fn is_sign(badge: &str) -> bool {
    badge.chars().nth(1).is_none()
}

impl Mark {
    /// An amount so many times smaller than the whole is at the cold end of the scale.
    pub(in crate::view) const SHARE_SPAN: f64 = 1000.0;

    pub(in crate::view) fn of_share(amount: Amount, whole: f64) -> Self {
        let heat = 1.0 + (amount.known() / whole.max(1.0)).ln() / Self::SHARE_SPAN.ln();
        let mark = Self::tinted(Tint::Heat(heat.clamp(0.0, 1.0) as f32)).badge(amount.text(Unit::Count));
        Self { share: Some((amount, whole)), dashed: amount.exact().is_none(), ..mark }
    }

    pub fn tinted(tint: Tint) -> Self {
        Self { tint: Some(tint), ..Self::default() }
    }

    /// A sign or a few words: on the top border of a box, under the label of a value, or beside an operand's arrow.
    pub fn badge(self, text: impl AsRef<str>) -> Self {
        Self { badge: Some(shorten(text.as_ref(), MOST_BADGE).into()), ..self }
    }

    pub fn dimmed(self) -> Self {
        Self { dimmed: true, ..self }
    }

    /// A thick ring around a box, or a thick edge.
    pub fn strong(self) -> Self {
        Self { strong: true, ..self }
    }

    pub fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Which of two marks a box that holds both should show.
    pub(super) fn compare_gravity(&self, other: &Self) -> Ordering {
        let gravity = |mark: &Self| {
            let tint = match mark.tint {
                None => 0.0,
                Some(Tint::Neutral) => 1.0,
                Some(Tint::Category(_)) => 2.0,
                Some(Tint::Good) => 3.0,
                Some(Tint::Heat(heat)) => 4.0 + heat.clamp(0.0, 1.0),
                Some(Tint::Moved) => 6.0,
                Some(Tint::Warning) => 7.0,
                Some(Tint::Bad) => 8.0,
                Some(Tint::Active) => 9.0,
            };
            (mark.strong, !mark.dimmed, tint)
        };
        gravity(self).partial_cmp(&gravity(other)).unwrap_or(Ordering::Equal)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    pub(super) title: String,
    pub(in crate::view) legend: Vec<(Mark, String)>,
    pub(super) heat_legend: Option<[String; 2]>,
    pub(super) notes: Vec<String>,
    ops: Vec<Option<Mark>>,
    values: Vec<Option<Mark>>,
    operands: FxHashMap<(OpId, usize), Mark>,
}

fn set(marks: &mut Vec<Option<Mark>>, index: usize, mark: Mark) {
    if index >= marks.len() {
        marks.resize(index + 1, None);
    }
    marks[index] = Some(mark);
}

impl Overlay {
    pub fn new(title: impl AsRef<str>) -> Self {
        Self { title: shorten(title.as_ref(), 80), ..Self::default() }
    }

    /// Restyles an op's box, or its row if it is a constant inside its user. A closed box shows the gravest mark in it.
    pub fn mark_op(&mut self, op: OpId, mark: Mark) {
        set(&mut self.ops, op.index(), mark);
    }

    /// Restyles a value's edges and label, and its box if it is an argument.
    pub fn mark_value(&mut self, value: ValueId, mark: Mark) {
        set(&mut self.values, value.index(), mark);
    }

    /// Restyles the one edge into an operand.
    pub(crate) fn mark_operand(&mut self, user: OpId, operand: usize, mark: Mark) {
        self.operands.insert((user, operand), mark);
    }

    pub fn add_legend(&mut self, mark: Mark, label: impl AsRef<str>) {
        self.legend.push((mark, shorten(label.as_ref(), 80)));
    }

    /// Adds a line of small print to the legend.
    pub fn add_note(&mut self, text: impl AsRef<str>) {
        self.notes.push(shorten(text.as_ref(), 100));
    }

    /// Adds a scale of [`Tint::Heat`] to the legend, with what its two ends mean.
    pub fn set_heat_legend(&mut self, low: impl AsRef<str>, high: impl AsRef<str>) {
        self.heat_legend = Some([low.as_ref(), high.as_ref()].map(|end| shorten(end, 32)));
    }

    pub(super) fn op(&self, op: OpId) -> Option<&Mark> {
        self.ops.get(op.index())?.as_ref()
    }

    pub(in crate::view) fn value(&self, value: ValueId) -> Option<&Mark> {
        self.values.get(value.index())?.as_ref()
    }

    pub(super) fn operand(&self, user: OpId, operand: usize) -> Option<&Mark> {
        self.operands.get(&(user, operand))
    }
}
