//! Views of a flat run of elements, and reading and writing the places that they pick.

use smallvec::SmallVec;

use super::movement::{StridedView, same_dtype};
use super::{effort, put_in_place, take};
use crate::tensor::{Error, Result, Shape, Tensor, count, ensure, shape_text, strides};

pub(crate) type Steps = SmallVec<[i64; 6]>;

/// Element `i` of a view lies at `offset + i · strides`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct StridedLayout {
    pub offset: i64,
    pub shape: Shape,
    pub strides: Steps,
}

/// Offsets into a run of elements, in order.
pub(crate) enum Places {
    Strided(StridedLayout),
    Listed(Vec<usize>),
}

impl StridedLayout {
    /// Row-major, from the start.
    pub(crate) fn dense(shape: &[usize]) -> Self {
        Self { offset: 0, shape: shape.into(), strides: strides(shape).iter().map(|&it| it as i64).collect() }
    }

    pub(crate) fn check_index(&self, axis: usize, index: i128) -> Result<()> {
        if (0..self.shape[axis] as i128).contains(&index) {
            return Ok(());
        }
        let shape = shape_text(&self.shape);
        Err(Error::UndefinedBehaviour(format!("index {index} is out of bounds for axis {axis} of {shape}")))
    }

    pub(crate) fn offset_of(&self, index: &[i64]) -> Result<i64> {
        ensure!(index.len() == self.shape.len(), "{} indices do not fit {}", index.len(), shape_text(&self.shape));
        index.iter().zip(&self.strides).enumerate().try_fold(self.offset, |offset, (axis, (&index, &stride))| {
            self.check_index(axis, index.into()).map(|()| offset.saturating_add(index.saturating_mul(stride)))
        })
    }

    /// The box of `sizes` from `starts`, which must lie inside unless it is empty.
    pub(crate) fn sliced(&self, starts: &[i64], sizes: &[usize], steps: &[i64]) -> Result<Self> {
        let rank = self.shape.len();
        ensure!([starts.len(), sizes.len(), steps.len()] == [rank; 3], "a slice needs {rank} of each bound");
        let mut slice = Self { offset: self.offset, shape: sizes.into(), strides: Steps::new() };
        for axis in 0..rank {
            let first = i128::from(starts[axis]);
            if !sizes.contains(&0) {
                self.check_index(axis, first)?;
                self.check_index(axis, first + (sizes[axis] as i128 - 1) * i128::from(steps[axis]))?;
            }
            slice.offset = slice.offset.saturating_add(starts[axis].saturating_mul(self.strides[axis]));
            slice.strides.push(self.strides[axis].saturating_mul(steps[axis]));
        }
        Ok(slice)
    }

    /// The least and the greatest offset; `None` if it is empty.
    pub(crate) fn reach(&self) -> Option<[i128; 2]> {
        let mut reach = [self.offset.into(); 2];
        for (&size, &stride) in self.shape.iter().zip(&self.strides) {
            let end: &mut i128 = &mut reach[usize::from(stride > 0)];
            *end = end.saturating_add(size.checked_sub(1)? as i128 * i128::from(stride));
        }
        Some(reach)
    }

    /// Once it is known to lie within `len` elements.
    fn view(&self, len: usize) -> Result<StridedView> {
        match self.reach() {
            Some([least, most]) if least < 0 || most >= len as i128 => {
                Err(outside(if least < 0 { least } else { most }, len))
            }
            Some(_) => {
                let strides = self.strides.iter().map(|&stride| stride as isize);
                Ok(StridedView::new(self.offset as usize, self.shape.iter().copied().zip(strides)))
            }
            None => Ok(StridedView::new(0, [(0, 1)])),
        }
    }
}

fn outside(offset: i128, len: usize) -> Error {
    Error::UndefinedBehaviour(format!("offset {offset} is out of bounds for an allocation of {len} elements"))
}

impl Places {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Strided(layout) => count(&layout.shape),
            Self::Listed(offsets) => offsets.len(),
        }
    }

    /// Fails unless all lie within `len` elements.
    pub(crate) fn visit(&self, len: usize, mut visit: impl FnMut(usize)) -> Result<()> {
        match self {
            Self::Strided(layout) => layout.view(len)?.runs(&mut |start, size, stride| {
                (0..size as isize).for_each(|at| visit(start.wrapping_add_signed(at * stride)));
            }),
            Self::Listed(offsets) => {
                let stray = offsets.iter().find(|&&offset| offset >= len);
                stray.map_or(Ok(()), |&offset| Err(outside((offset as i64).into(), len)))?;
                offsets.iter().copied().for_each(visit);
            }
        }
        Ok(())
    }

    /// `shape` has as many elements as there are places.
    pub(crate) fn read(&self, tensor: &Tensor, shape: &[usize]) -> Result<Tensor> {
        effort::spend(&[self.len()])?;
        match self {
            Self::Strided(layout) => layout.view(tensor.len())?.read(tensor, shape),
            Self::Listed(offsets) => self.visit(tensor.len(), drop).and_then(|()| take(tensor, offsets, 1, shape)),
        }
    }

    /// Copies `target` first if it is shared, and not wholly replaced.
    pub(crate) fn write(&self, target: &mut Tensor, source: &Tensor) -> Result<()> {
        same_dtype(target, source)?;
        ensure!(source.len() == self.len(), "there are {} elements for {} places", source.len(), self.len());
        effort::spend(&[self.len()])?;
        match self {
            Self::Strided(layout) => {
                let view = layout.view(target.len())?;
                if !view.is_whole(target.len()) {
                    return view.write(target, source);
                }
                source.reshaped(target.shape())?.retyped(target.element()).map(|whole| *target = whole)
            }
            Self::Listed(offsets) => {
                self.visit(target.len(), drop).and_then(|()| put_in_place(target, offsets, 1, source))
            }
        }
    }
}
