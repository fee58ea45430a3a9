//! Which operands are indices, and into what.

use crate::ir::{Attr, NamedAttr, Op};

/// An operand whose elements pick places along the axes of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct IndexOperand {
    pub operand: usize,
    /// The operand that is indexed, which may be a variable. `None` if the result is, as that of `one_hot`.
    pub table: Option<usize>,
    /// The table's axes: several where the indices are vectors. Empty if that is only known in a run.
    pub axes: Vec<usize>,
    /// Indices from 0 up to but not including this are in range along all of those axes, if the types say.
    pub limit: Option<u64>,
}

/// Unless it says otherwise, the table is the first operand and the indices are the second.
#[derive(Clone, Copy, Debug)]
pub(super) enum Indexing {
    Axis {
        table: usize,
        indices: usize,
        axis: usize,
    },
    /// Along the axis that the third operand or an attribute gives.
    ChosenAxis,
    /// The last axis of the indices has a place for each of the table's first axes.
    LeadingAxes,
    /// StableHLO's, with their dimension numbers.
    Gather,
    Scatter,
    /// Where a slice begins: one vector, or a scalar for each axis, from operand `first` on. The operand before
    /// those is the slice, unless it is the table.
    Starts {
        table: usize,
        first: usize,
    },
    /// Each operand after the table is the place along one axis.
    Element {
        table: usize,
    },
    /// Below the size or shape that the operand `count` gives.
    Below {
        indices: usize,
        count: usize,
    },
}

impl Indexing {
    pub(super) const ROWS: Self = Self::Axis { table: 0, indices: 1, axis: 0 };
}

fn ints(attr: &Attr) -> Option<Vec<i64>> {
    attr.as_ints().or_else(|| Some(vec![attr.as_int()?]))
}

impl<'m> Op<'m> {
    pub(crate) fn index_operands(self) -> Vec<IndexOperand> {
        let mut found = self.facts().indexing.and_then(|indexing| self.indexed_by(indexing)).unwrap_or_default();
        found.retain(|index| index.operand < self.operands().len());
        found
    }

    /// Whether its last operands are the place of one element.
    pub(super) fn picks_element(self) -> bool {
        matches!(self.facts().indexing, Some(Indexing::Element { .. }))
    }

    fn indexed_by(self, indexing: Indexing) -> Option<Vec<IndexOperand>> {
        let only = match indexing {
            Indexing::Axis { table, indices, axis } => self.along(indices, table, vec![axis], &[]),
            Indexing::ChosenAxis => self.along(1, 0, self.chosen_axis().into_iter().collect(), &[]),
            Indexing::LeadingAxes => {
                let rank = self.contents_shape(0).map_or(0, <[i64]>::len);
                let depth = self.operand(1)?.ty().shape().and_then(|shape| usize::try_from(*shape.last()?).ok());
                self.along(1, 0, (0..depth.unwrap_or(0).min(rank)).collect(), &[])
            }
            Indexing::Gather => {
                let sizes = self.attr("slice_sizes").and_then(Attr::as_ints).unwrap_or_default();
                self.along(1, 0, self.dimension_numbers("dimension_numbers", "start_index_map"), &sizes)
            }
            Indexing::Scatter => {
                let axes = self.dimension_numbers("scatter_dimension_numbers", "scatter_dims_to_operand_dims");
                self.along(self.operands().len() / 2, 0, axes, &[])
            }
            Indexing::Starts { table, first } => {
                let slice = if first == table + 1 { self.result(0) } else { self.operand(first - 1) };
                let sizes = slice?.ty().shape().unwrap_or_default();
                if self.operand(first)?.ty().shape().is_some_and(|shape| shape.len() == 1) {
                    self.along(first, table, (0..sizes.len()).collect(), sizes)
                } else {
                    return Some(self.axis_by_axis(table, first, sizes));
                }
            }
            Indexing::Element { table } => return Some(self.axis_by_axis(table, table + 1, &[])),
            Indexing::Below { indices, count } => {
                let sizes = self.constant_operand(count).unwrap_or_default();
                let depth = self.operand(indices)?.ty().shape().and_then(|shape| usize::try_from(*shape.last()?).ok());
                let least = sizes.into_iter().take(depth.unwrap_or(1).max(1)).min();
                let limit = least.and_then(|size| size.try_into().ok());
                IndexOperand { operand: indices, table: None, axes: Vec::new(), limit }
            }
        };
        Some(vec![only])
    }

    fn axis_by_axis(self, table: usize, first: usize, sizes: &[i64]) -> Vec<IndexOperand> {
        (first..self.operands().len()).map(|operand| self.along(operand, table, vec![operand - first], sizes)).collect()
    }

    /// `sizes` are those of the slice that each index begins; a single element where they are left out.
    fn along(self, operand: usize, table: usize, axes: Vec<usize>, sizes: &[i64]) -> IndexOperand {
        let shape = self.contents_shape(table).unwrap_or_default();
        let places = |&axis: &usize| {
            let extent = u64::try_from(*shape.get(axis)?).ok()?;
            (extent + 1).checked_sub(u64::try_from(sizes.get(axis).copied().unwrap_or(1)).ok()?)
        };
        // `None` is less than any number, so one unknown axis leaves the limit unknown.
        let limit = axes.iter().map(places).min().flatten();
        IndexOperand { operand, table: Some(table), axes, limit }
    }

    /// The shape of an operand that is a tensor or a buffer, or of what a variable holds.
    fn contents_shape(self, operand: usize) -> Option<&'m [i64]> {
        self.operand(operand)?.ty().contents().shape()
    }

    fn chosen_axis(self) -> Option<usize> {
        let stated = ["axis", "dim", "batch_dims"].into_iter().find_map(|name| self.attr(name)?.as_int());
        let axis = if self.operands().len() > 2 { *self.constant_operand(2)?.first()? } else { stated.unwrap_or(0) };
        let rank = || self.contents_shape(0).map(|shape| shape.len() as i64);
        usize::try_from(if axis < 0 { axis + rank()? } else { axis }).ok()
    }

    /// VHLO has no records, and puts their fields on the op itself.
    fn dimension_numbers(self, record: &str, field: &str) -> Vec<usize> {
        let fields = self.attr(record).map_or(self.attrs(), Attr::fields);
        let axes = NamedAttr::find(fields, field).and_then(ints).unwrap_or_default();
        axes.into_iter().filter_map(|axis| axis.try_into().ok()).collect()
    }

    fn constant_operand(self, operand: usize) -> Option<Vec<i64>> {
        ints(self.operand(operand)?.unwrapped().producer().filter(|op| op.is_constant())?.attr("value")?)
    }
}
