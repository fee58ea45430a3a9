//! Cutting the output's positions into blocks, and which input pixels each block needs.
//!
//! A block's pixels are staged as a small image with its padding written out, in which no window has gaps and none is
//! further from the next than its size. The tiles then need to know nothing of padding, strides or dilations.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use crate::kernels::{NOWHERE, Window};
use crate::tensor::{DType, Result, room_for};

/// Along one axis, pixels that are neighbours in the input and in the staged image.
#[derive(Clone, Copy)]
pub(super) struct PixelStretch {
    pub from: usize,
    pub to: usize,
    pub len: usize,
}

/// The positions of a block along one axis.
pub(super) struct BlockSide {
    pub positions: usize,
    pub stretches: SmallVec<[PixelStretch; 1]>,
}

/// The blocks along one axis.
pub(super) struct BlockAxis {
    pub input: usize,
    /// The staged pixels from one position to the next.
    pub step: usize,
    /// The staged pixels of the largest block.
    pub extent: usize,
    pub sides: Vec<BlockSide>,
}

impl BlockAxis {
    /// Blocks of `each` positions, but for the last.
    pub(super) fn new(window: Window, input: usize, output: usize, each: usize) -> Result<Self> {
        let step = staged_step(window);
        if !is_one_stretch(window) {
            room_for(&[output, window.size, size_of::<PixelStretch>()], DType::U8)?;
        }
        let side = |first: usize| {
            let positions = first..output.min(first + each);
            BlockSide { positions: positions.len(), stretches: stretches(window, input, positions) }
        };
        let extent = (each.min(output) - 1) * step + window.size;
        Ok(Self { input, step, extent, sides: (0..output).step_by(each).map(side).collect() })
    }
}

/// Windows share their pixels where they can, and else are staged one after the other.
pub(super) fn staged_step(window: Window) -> usize {
    if window.dilation == 1 { window.stride.min(window.size) } else { window.size }
}

fn is_one_stretch(window: Window) -> bool {
    window.dilation == 1 && window.input_dilation == 1 && window.stride <= window.size
}

fn stretches(window: Window, input: usize, positions: Range<usize>) -> SmallVec<[PixelStretch; 1]> {
    let step = staged_step(window);
    if is_one_stretch(window) {
        let start = |position: usize| position as i128 * step as i128 - i128::from(window.padding[0]);
        let first = start(positions.start);
        let [from, end] = [first, start(positions.end - 1) + window.size as i128].map(|at| at.clamp(0, input as i128));
        let stretch = PixelStretch { from: from as usize, to: (from - first) as usize, len: (end - from) as usize };
        return if from < end { smallvec![stretch] } else { smallvec![] };
    }
    let mut stretches = SmallVec::<[PixelStretch; 1]>::new();
    for to in 0..(positions.len() - 1) * step + window.size {
        let moved = (to / step).min(positions.len() - 1);
        let from = window.source(input, positions.start + moved, to - moved * step);
        match stretches.last_mut() {
            _ if from == NOWHERE => {}
            Some(last) if last.from + last.len == from && last.to + last.len == to => last.len += 1,
            _ => stretches.push(PixelStretch { from, to, len: 1 }),
        }
    }
    stretches
}

/// Some whole lines of one image's output, or a part of one line.
#[derive(Clone, Copy)]
pub(super) struct PositionBlock<'a> {
    pub image: usize,
    pub lines: &'a BlockSide,
    pub columns: &'a BlockSide,
}

pub(super) struct BlockGrid {
    pub images: usize,
    pub down: BlockAxis,
    pub across: BlockAxis,
}

impl BlockGrid {
    pub(super) fn len(&self) -> usize {
        self.images * self.down.sides.len() * self.across.sides.len()
    }

    /// Blocks are numbered in the order of the output.
    pub(super) fn block(&self, index: usize) -> PositionBlock<'_> {
        let band = index / self.across.sides.len();
        let lines = &self.down.sides[band % self.down.sides.len()];
        let columns = &self.across.sides[index % self.across.sides.len()];
        PositionBlock { image: band / self.down.sides.len(), lines, columns }
    }
}

/// The size of even parts of `total` that are at most `most`.
pub(super) fn even_part(total: usize, most: usize) -> usize {
    total.div_ceil(total.div_ceil(most))
}
