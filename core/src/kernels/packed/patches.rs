//! Which input pixels lie under a filter at each output position.

use std::ops::Range;

use crate::kernels::{NOWHERE, Window, Windows};
use crate::tensor::Result;

/// For each position along one axis, the input index under each tap.
struct Axis {
    sources: Vec<usize>,
    window: Window,
    input: usize,
    output: usize,
}

impl Axis {
    fn new(input: usize, window: Window) -> Result<Self> {
        let windows = Windows::new(&[input], &[window])?;
        let output = windows.output()[0];
        let by_tap = windows.all_offsets()?;
        let sources = (0..output).flat_map(|at| by_tap.iter().map(move |sources| sources[at])).collect();
        Ok(Self { sources, window, input, output })
    }

    fn at(&self, position: usize) -> &[usize] {
        &self.sources[position * self.window.size..][..self.window.size]
    }

    fn is_identity(&self) -> bool {
        self.window.size == 1 && self.sources.iter().copied().eq(0..self.input)
    }

    /// The positions that see no padding, and so differ only by the stride.
    fn interior(&self) -> Range<usize> {
        let is_inside = |&position: &usize| self.window.input_dilation == 1 && !self.at(position).contains(&NOWHERE);
        let first = (0..self.output).find(is_inside).unwrap_or(0);
        first..first + (first..self.output).take_while(is_inside).count()
    }
}

/// Positions and pixels are counted across the batch.
pub(super) struct Patches {
    rows: Axis,
    columns: Axis,
    interior: Range<usize>,
    pub channels: usize,
    /// Each position sees the pixel with its own index, and no other.
    pub is_pointwise: bool,
}

/// A tap of the filter that is not over padding, and the offset of the input under it.
#[derive(Clone, Copy)]
pub(super) struct Tap {
    pub index: usize,
    pub offset: usize,
}

impl Patches {
    pub(super) fn new([height, width, channels]: [usize; 3], [down, across]: [Window; 2]) -> Result<Self> {
        let (rows, columns) = (Axis::new(height, down)?, Axis::new(width, across)?);
        let is_pointwise = rows.is_identity() && columns.is_identity();
        Ok(Self { interior: columns.interior(), is_pointwise, rows, columns, channels })
    }

    pub(super) fn output(&self) -> [usize; 2] {
        [self.rows.output, self.columns.output]
    }

    /// How far the offsets move from one position of a span to the next.
    pub(super) fn step(&self) -> usize {
        self.columns.window.stride * self.channels
    }

    /// Lists the taps of this position, and says how many positions from it on have the same, moved by a step each.
    pub(super) fn span(&self, position: usize, taps: &mut Vec<Tap>) -> usize {
        let Self { rows, columns, interior, channels, .. } = self;
        let (line, column) = (position / columns.output, position % columns.output);
        let (top, across) = (line / rows.output * rows.input, columns.at(column));
        taps.clear();
        for (down, &y) in rows.at(line % rows.output).iter().enumerate().filter(|&(_, &y)| y != NOWHERE) {
            for (right, &x) in across.iter().enumerate().filter(|&(_, &x)| x != NOWHERE) {
                taps.push(Tap {
                    index: down * across.len() + right,
                    offset: ((top + y) * columns.input + x) * channels,
                });
            }
        }
        if interior.contains(&column) { interior.end - column } else { 1 }
    }

    /// Copies the patch of each position from `first` on into a row of `depth` samples. It leaves padding as it is.
    pub(super) fn gather<T: Copy>(&self, input: &[T], first: usize, depth: usize, rows: &mut [T]) {
        let (mut taps, mut done, channels) = (Vec::new(), 0, self.channels);
        while done * depth < rows.len() {
            let span = self.span(first + done, &mut taps);
            for run in taps.chunk_by(|a, b| b.index == a.index + 1 && b.offset == a.offset + channels) {
                let (Tap { index, offset }, len) = (run[0], run.len() * channels);
                for (row, moved) in rows[done * depth..].chunks_mut(depth).zip(0..span) {
                    row[index * channels..][..len].copy_from_slice(&input[offset + moved * self.step()..][..len]);
                }
            }
            done += span;
        }
    }
}
