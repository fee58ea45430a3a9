//! Copying a block's pixels, with their padding, into the format that the tiles multiply.

use super::blocks::{BlockGrid, PositionBlock};
use super::weights::Packed;
use crate::kernels::vector::{LaneFormat, map_into};
use crate::tensor::{Result, invalid};

/// The elements of `[batch, height, width, channels]`.
#[derive(Clone, Copy)]
pub(in crate::kernels) enum PackedInput<'a> {
    Floats(&'a [f32]),
    /// None is `i16::MIN`.
    Shorts(&'a [i16]),
    /// Each counts as its distance from the zero point.
    Signed(&'a [i8], i8),
    Unsigned(&'a [u8], u8),
}

/// What happens to an element. Bytes are first made unsigned by flipping these bits.
#[derive(Clone, Copy)]
enum Conversion {
    Copy,
    ShortToWord,
    Flip(u8),
    FlipToWord(u8),
    ByteToShort { flip: u8, zero: u8 },
    ByteToWord { flip: u8, zero: u8 },
}

pub(super) struct Stager<'a> {
    input: &'a [u8],
    conversion: Conversion,
    /// The bytes of a pixel in the input.
    input_pixel: usize,
    /// The bytes of a staged pixel.
    pub pixel: usize,
    /// The staged value of real zero, which is other than 0 only for bytes.
    pub zero: i32,
}

impl<'a> Stager<'a> {
    pub(super) fn new(packed: &Packed, input: PackedInput<'a>, channels: usize) -> Result<Self> {
        use {Conversion::*, LaneFormat::*};
        const SIGN: u8 = 0x80;
        let format = packed.kernel.format();
        let is_depthwise = packed.layout.is_depthwise;
        let stager = |input, conversion, [from, to]: [usize; 2], zero| {
            Ok(Self { input, conversion, input_pixel: from * channels, pixel: to * channels, zero })
        };
        let flipped = |input, flip: u8, zero: i32| match is_depthwise {
            true => stager(input, FlipToWord(flip), [1, 4], zero),
            false => stager(input, Flip(flip), [1, 1], zero),
        };
        let bytes = |input, flip: u8, zero: u8| match format {
            Float => Err(invalid!("weights of floats do not fit an input of integers")),
            Shorts if is_depthwise => stager(input, ByteToWord { flip, zero }, [1, 4], 0),
            Shorts => stager(input, ByteToShort { flip, zero }, [1, 2], 0),
            MixedBytes => flipped(input, flip, zero.into()),
            SignedBytes => flipped(input, flip ^ SIGN, i32::from(zero) - 128),
        };
        match (input, format) {
            (PackedInput::Floats(values), Float) => stager(bytemuck::cast_slice(values), Copy, [4, 4], 0),
            (PackedInput::Shorts(values), Shorts) => match is_depthwise {
                true => stager(bytemuck::cast_slice(values), ShortToWord, [2, 4], 0),
                false => stager(bytemuck::cast_slice(values), Copy, [2, 2], 0),
            },
            (PackedInput::Signed(values, zero), _) => bytes(bytemuck::cast_slice(values), SIGN, zero as u8 ^ SIGN),
            (PackedInput::Unsigned(values, zero), _) => bytes(values, 0, zero),
            _ => Err(invalid!("the weights were packed for another type of input")),
        }
    }

    /// The input from this pixel on, if staging would only copy it, and no word would reach past a pixel.
    pub(super) fn as_it_is(&self, pixel: usize) -> Option<&'a [u8]> {
        let is_copy = matches!(self.conversion, Conversion::Copy | Conversion::Flip(0));
        (is_copy && self.pixel.is_multiple_of(4)).then(|| &self.input[pixel * self.pixel..])
    }

    /// Fills `staged`, an image with the grid's extents.
    pub(super) fn stage(&self, grid: &BlockGrid, block: PositionBlock, staged: &mut [u8]) {
        let mut done = 0;
        for lines in &block.lines.stretches {
            for line in 0..lines.len {
                let from = (block.image * grid.down.input + lines.from + line) * grid.across.input;
                let to = (lines.to + line) * grid.across.extent;
                for pixels in &block.columns.stretches {
                    let start = (to + pixels.to) * self.pixel;
                    staged[done..start].fill(self.zero as u8);
                    done = start + pixels.len * self.pixel;
                    let source = &self.input[(from + pixels.from) * self.input_pixel..];
                    self.convert(&source[..pixels.len * self.input_pixel], &mut staged[start..done]);
                }
            }
        }
        staged[done..].fill(self.zero as u8);
    }

    fn convert(&self, from: &[u8], to: &mut [u8]) {
        fn each<const N: usize, const M: usize>(from: &[u8], to: &mut [u8], function: impl Fn([u8; N]) -> [u8; M]) {
            map_into(from.as_chunks().0, to.as_chunks_mut().0, function);
        }
        let steps = |byte: u8, zero: u8| u16::from(byte).wrapping_sub(zero.into());
        match self.conversion {
            Conversion::Copy => to.copy_from_slice(from),
            Conversion::ShortToWord => each(from, to, |short| u32::from(u16::from_ne_bytes(short)).to_ne_bytes()),
            Conversion::Flip(flip) => each(from, to, move |[byte]| [byte ^ flip]),
            Conversion::FlipToWord(flip) => each(from, to, move |[byte]| u32::from(byte ^ flip).to_ne_bytes()),
            Conversion::ByteToShort { flip, zero } => {
                each(from, to, move |[byte]| steps(byte ^ flip, zero).to_ne_bytes())
            }
            Conversion::ByteToWord { flip, zero } => {
                each(from, to, move |[byte]| u32::from(steps(byte ^ flip, zero)).to_ne_bytes());
            }
        }
    }
}
