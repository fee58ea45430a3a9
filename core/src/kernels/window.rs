//! The geometry of sliding windows, which convolutions and pools share.

use super::{NOWHERE, effort};
use crate::tensor::{DType, Result, Shape, count, ensure, room_for, strides, to_shape};

/// How a window slides along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Window {
    pub size: usize,
    pub stride: usize,
    /// Before and after; negative padding removes elements.
    pub padding: [i64; 2],
    /// The distance between the window's taps.
    pub dilation: usize,
    /// The distance between the input's elements, as in a transposed convolution.
    pub input_dilation: usize,
}

impl Default for Window {
    fn default() -> Self {
        Self { size: 1, stride: 1, padding: [0; 2], dilation: 1, input_dilation: 1 }
    }
}

fn dilated(size: usize, dilation: usize) -> i128 {
    ((size as i128 - 1) * dilation as i128 + 1).max(0)
}

impl Window {
    /// A window for each of `sizes`. `padding` is empty or has a pair for each, and `steps` are the strides, the
    /// input's dilations and the windows' own.
    pub(crate) fn listed(sizes: &[usize], padding: &[i64], steps: [&[i64]; 3]) -> Result<Vec<Self>> {
        let [strides, input_dilations, dilations] = steps.map(to_shape);
        let (strides, input_dilations, dilations, rank) = (strides?, input_dilations?, dilations?, sizes.len());
        ensure!(
            steps.iter().all(|list| list.len() == rank),
            "the strides and dilations should have {rank} entries each"
        );
        ensure!(padding.is_empty() || padding.len() == 2 * rank, "the padding should have {rank} pairs");
        let window = |axis: usize| Self {
            size: sizes[axis],
            stride: strides[axis],
            padding: padding.as_chunks().0.get(axis).copied().unwrap_or_default(),
            dilation: dilations[axis],
            input_dilation: input_dilations[axis],
        };
        Ok((0..rank).map(window).collect())
    }

    /// With the padding that gives `ceil(input / stride)` positions, the odd one at the end.
    pub(crate) fn padded_same(self, input: usize) -> Self {
        let last = (input.div_ceil(self.stride.max(1)) as i128 - 1) * self.stride as i128;
        let total = (last + dilated(self.size, self.dilation) - input as i128).max(0) as i64;
        Self { padding: [total / 2, total - total / 2], ..self }
    }

    /// How many positions the window has over an input of this size.
    pub(crate) fn positions(&self, input: usize) -> Result<usize> {
        let is_sane = |step: &usize| (1..1 << 32).contains(step);
        let steps = [self.stride, self.dilation, self.input_dilation];
        ensure!(steps.iter().all(is_sane), "a window's strides and dilations must be positive, and below 2^32");
        let padded = dilated(input, self.input_dilation) + i128::from(self.padding[0]) + i128::from(self.padding[1]);
        let room = padded - dilated(self.size, self.dilation);
        Ok(if room < 0 || padded <= 0 { 0 } else { (room / self.stride as i128 + 1).min(1 << 62) as usize })
    }

    /// The input index under this tap at this position, or [`NOWHERE`] over padding.
    pub(super) fn source(&self, input: usize, position: usize, tap: usize) -> usize {
        let spread = position as i128 * self.stride as i128 + tap as i128 * self.dilation as i128;
        let spread = usize::try_from(spread - i128::from(self.padding[0])).unwrap_or(NOWHERE);
        let index = spread / self.input_dilation;
        if spread.is_multiple_of(self.input_dilation) && index < input { index } else { NOWHERE }
    }
}

/// A window for each axis of a shape.
#[derive(Clone, Debug)]
pub(crate) struct Windows {
    axes: Vec<Window>,
    input: Shape,
    output: Shape,
    sizes: Shape,
}

impl Windows {
    pub(crate) fn new(input: &[usize], axes: &[Window]) -> Result<Self> {
        ensure!(axes.len() == input.len(), "the window has {} axes where the input has {}", axes.len(), input.len());
        let output: Shape = axes.iter().zip(input).map(|(axis, &size)| axis.positions(size)).collect::<Result<_>>()?;
        let sizes: Shape = axes.iter().map(|axis| axis.size).collect();
        room_for(&output, DType::I64)?;
        room_for(&sizes, DType::I64)?;
        Ok(Self { axes: axes.to_vec(), input: input.into(), output, sizes })
    }

    /// The shape of the positions.
    pub(crate) fn output(&self) -> &[usize] {
        &self.output
    }

    /// How many elements a window has.
    pub(crate) fn taps(&self) -> usize {
        count(&self.sizes)
    }

    /// Calls `visit` with each tap and its [`Self::offsets`], which it does `run` elements of work at.
    pub(crate) fn for_each_tap(
        &self,
        run: usize,
        visit: &mut dyn FnMut(usize, Vec<usize>) -> Result<()>,
    ) -> Result<()> {
        // Listing the offsets takes time too, even where there are few.
        const LEAST_POSITIONS: usize = 64;
        effort::spend(&[self.taps(), count(&self.output).max(LEAST_POSITIONS), run.saturating_add(effort::ELEMENT)])?;
        (0..self.taps()).try_for_each(|tap| effort::check().and_then(|()| visit(tap, self.offsets(tap))))
    }

    /// The [`Self::offsets`] of every tap.
    pub(crate) fn all_offsets(&self) -> Result<Vec<Vec<usize>>> {
        // A list takes the room of three offsets itself.
        room_for(&[self.taps(), count(&self.output) + 3], DType::I64)?;
        let mut all = Vec::with_capacity(self.taps());
        self.for_each_tap(0, &mut |_, offsets| {
            all.push(offsets);
            Ok(())
        })?;
        Ok(all)
    }

    /// For every position, the input offset under this tap, or [`NOWHERE`]. All three are row-major.
    pub(crate) fn offsets(&self, tap: usize) -> Vec<usize> {
        let mut offsets = vec![0];
        for (axis, step) in strides(&self.sizes).into_iter().enumerate() {
            let (size, tap) = (self.input[axis], tap / step % self.sizes[axis]);
            let along: Vec<usize> = (0..self.output[axis]).map(|at| self.axes[axis].source(size, at, tap)).collect();
            let join =
                |outer: usize, inner: usize| if outer.max(inner) == NOWHERE { NOWHERE } else { outer * size + inner };
            offsets = offsets.iter().flat_map(|&outer| along.iter().map(move |&inner| join(outer, inner))).collect();
        }
        offsets
    }
}
