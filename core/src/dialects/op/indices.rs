//! Operands that are indices and sizes: single ones, or lanes of them in a region that runs on many scalars at once.

use super::{Cx, Datum};
use crate::ir::{AffineMap, Attr, DYNAMIC};
use crate::kernels::{Places, Steps, StridedLayout};
use crate::tensor::{Error, Result, Shape, Tensor, count, ensure, invalid, to_shape};

/// Calls `visit` with the integers of each lane, and gives the lanes' shape. A scalar is the same in all.
pub(crate) fn each_lane(operands: &[Datum], visit: &mut dyn FnMut(&[i64]) -> Result<()>) -> Result<Shape> {
    let tensors = operands.iter().map(Datum::tensor).collect::<Result<smallvec::SmallVec<[_; 6]>>>()?;
    let shape = tensors.iter().map(|tensor| tensor.shape()).find(|shape| !shape.is_empty()).unwrap_or_default();
    ensure!(tensors.iter().all(|it| it.rank() == 0 || it.shape() == shape), "the indices' shapes differ");
    for lane in 0..count(shape) {
        visit(&tensors.iter().map(|it| it.int_at(if it.rank() == 0 { 0 } else { lane })).collect::<Steps>())?;
    }
    Ok(shape.into())
}

/// The results of a map for its dimensions and then its symbols.
pub(crate) fn apply_map(map: &AffineMap, inputs: &[i64]) -> Result<Steps> {
    ensure!(inputs.len() == map.dimensions + map.symbols, "{} operands do not fit {map}", inputs.len());
    let (dimensions, symbols) = inputs.split_at(map.dimensions);
    let results: Option<Steps> = map.results.iter().map(|result| result.value(dimensions, symbols)).collect();
    results.ok_or_else(|| Error::UndefinedBehaviour(format!("a divisor in {map} is not positive")))
}

/// The element that each lane of `indices` picks, through `map` if there is one; and the lanes' shape.
pub(crate) fn picked(layout: &StridedLayout, indices: &[Datum], map: Option<&AffineMap>) -> Result<(Places, Shape)> {
    let mut offsets = Vec::new();
    let shape = each_lane(indices, &mut |index| {
        let offset = map.map_or_else(|| layout.offset_of(index), |map| layout.offset_of(&apply_map(map, index)?))?;
        offsets.push(offset as usize);
        Ok(())
    })?;
    Ok((Places::Listed(offsets), shape))
}

/// Fills each place of a list that holds `marker` with the next operand.
fn mixed(list: &[i64], marker: i64, operands: &mut dyn Iterator<Item = i64>) -> Result<Vec<i64>> {
    let filled: Option<_> =
        list.iter().map(|&entry| if entry == marker { operands.next() } else { Some(entry) }).collect();
    filled.ok_or_else(|| invalid!("an operand for a dynamic size is missing"))
}

impl<'a> Cx<'a> {
    pub(crate) fn operands_from(&self, first: usize) -> &'a [Datum] {
        self.operands.get(first..).unwrap_or_default()
    }

    /// The integers of so many operands from `first` on, or of all that there are.
    pub(crate) fn scalars(&self, first: usize, most: usize) -> Result<Steps> {
        self.operands_from(first).iter().take(most).map(|operand| operand.tensor().and_then(Tensor::to_int)).collect()
    }

    pub(crate) fn affine_map(&self, name: &str) -> Result<&'a AffineMap> {
        let attr = self.attr(name)?;
        attr.as_affine().ok_or_else(|| invalid!("`{name}` should be an affine map or set, not `{}`", attr.summary(40)))
    }

    /// The result's shape, whose dynamic sizes are the operands from `first` on.
    pub(crate) fn sized_result(&self, first: usize) -> Result<Shape> {
        let sizes = self.result_type(0)?.shape().ok_or_else(|| invalid!("the result must be ranked"))?;
        let dynamic = sizes.iter().filter(|&&size| size == DYNAMIC).count();
        to_shape(&mixed(sizes, DYNAMIC, &mut self.scalars(first, dynamic)?.into_iter())?)
    }

    /// The lists in these attributes, whose dynamic entries are the operands from `first` on.
    pub(crate) fn lists<const N: usize>(&self, first: usize, names: [&str; N]) -> Result<[Vec<i64>; N]> {
        let mut lists = names.map(|_| Vec::new());
        let mut next = first;
        for (list, name) in lists.iter_mut().zip(names) {
            let written = self.ints(name)?;
            let dynamic = written.iter().filter(|&&entry| entry == i64::MIN).count();
            *list = mixed(&written, i64::MIN, &mut self.scalars(next, dynamic)?.into_iter())?;
            next += dynamic;
        }
        Ok(lists)
    }

    /// The part that the op's offsets, sizes and strides pick. Their operands begin at `first`.
    pub(crate) fn slice_of(&self, whole: &StridedLayout, first: usize) -> Result<StridedLayout> {
        let [offsets, sizes, steps] = self.lists(first, ["static_offsets", "static_sizes", "static_strides"])?;
        whole.sliced(&offsets, &to_shape(&sizes)?, &steps)
    }

    /// Like [`Self::slice_of`] for the op's result, which may leave out sizes of 1.
    pub(crate) fn result_slice(&self, whole: &StridedLayout) -> Result<StridedLayout> {
        let slice = self.slice_of(whole, 1)?;
        let mut declared = self.result_type(0)?.shape().unwrap_or_default().iter().peekable();
        let is_kept = |&(_, written): &(_, i64)| declared.next_if(|&&size| written != 1 || size == 1).is_some();
        let axes = slice.shape.iter().zip(&slice.strides).zip(self.ints("static_sizes")?).filter(is_kept);
        let (shape, strides): (Shape, Steps) = axes.map(|((&size, &stride), _)| (size, stride)).unzip();
        ensure!(count(&shape) == count(&slice.shape), "the slice does not fit {}", self.result_type(0)?);
        Ok(StridedLayout { offset: slice.offset, shape, strides })
    }

    /// The axes that a reshape joins or splits, among so many.
    pub(crate) fn reassociation(&self, rank: usize) -> Result<Vec<Shape>> {
        let group = |group: &Attr| to_shape(&group.as_ints()?).ok().filter(|axes| axes.iter().all(|&axis| axis < rank));
        let groups = self.attr("reassociation")?.as_array().and_then(|groups| groups.iter().map(group).collect());
        groups.ok_or_else(|| invalid!("`reassociation` should be lists of axes"))
    }

    /// The result's shape for an `expand_shape`.
    pub(crate) fn expanded_shape(&self) -> Result<Shape> {
        match self.has("static_output_shape") {
            true => to_shape(&self.lists(1, ["static_output_shape"])?[0]),
            false => self.result_shape(0),
        }
    }
}
