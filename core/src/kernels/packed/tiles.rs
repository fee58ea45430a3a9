//! The innermost loops: a tile of sums, some positions by some lines of features, that stays in registers.

use crate::kernels::vector::*;

/// The positions of a tile, and of those that take the rest.
pub(super) const TILE: usize = 6;
pub(super) const SHORT_TILE: usize = 2;
/// The most lines in a tile of any unit.
pub(super) const WIDEST: usize = 4;

/// Some words of a patch that lie side by side. In a depthwise patch, one tap.
#[derive(Clone, Copy)]
pub(super) struct PatchRun {
    /// In bytes from the patch's start.
    pub offset: usize,
    pub words: usize,
}

/// A part of the sums of some positions, for one strip of features.
pub(super) struct TileWork<'a> {
    pub input: &'a [u8],
    /// Where the patch of each position starts. Their number is a multiple of [`SHORT_TILE`].
    pub starts: &'a [usize],
    pub runs: &'a [PatchRun],
    /// The lines of the strip.
    pub width: usize,
    /// `width` lines for each word of the runs.
    pub weights: &'a [VectorLine],
    /// What every position starts from. Without it, each goes on from its sums.
    pub bias: Option<&'a [VectorLine]>,
    /// As many lines as there are sums, which are about to be written, and so are fetched meanwhile.
    pub destination: Option<*const VectorLine>,
}

/// A [`VectorUnit`] with the loops compiled for it.
pub(super) trait TileKernel: Send + Sync {
    fn format(&self) -> LaneFormat;

    /// The most lines in a strip.
    fn width(&self) -> usize;

    /// Each word of a patch meets every feature. `sums` has `width` lines for each position.
    fn dense(&self, work: &TileWork, sums: &mut [VectorLine]);

    /// Each lane of the input meets its own feature.
    fn depthwise(&self, work: &TileWork, sums: &mut [VectorLine]);
}

fn kernel<U: VectorUnit>() -> Option<Box<dyn TileKernel>> {
    Some(Box::new(U::detect()?))
}

pub(super) fn float_kernel() -> Box<dyn TileKernel> {
    #[cfg(target_arch = "x86_64")]
    if let Some(found) = kernel::<Avx512Floats>().or_else(kernel::<Avx2Floats>) {
        return found;
    }
    Box::new(PlainFloats)
}

pub(super) fn short_kernel() -> Box<dyn TileKernel> {
    #[cfg(target_arch = "x86_64")]
    if let Some(found) = kernel::<Avx512Shorts>().or_else(kernel::<Avx2Shorts>) {
        return found;
    }
    Box::new(PlainShorts)
}

/// Only where one instruction sums the products of four bytes.
pub(super) fn byte_kernel() -> Option<Box<dyn TileKernel>> {
    let kernels: &[fn() -> _] = &[
        #[cfg(target_arch = "x86_64")]
        kernel::<Avx512VnniBytes>,
        #[cfg(target_arch = "x86_64")]
        kernel::<AvxVnniBytes>,
        #[cfg(target_arch = "aarch64")]
        kernel::<ArmDotBytes>,
        #[cfg(test)]
        kernel::<VnniStandIn>,
        #[cfg(test)]
        kernel::<ArmDotStandIn>,
    ];
    kernels.iter().find_map(|kernel| kernel())
}

impl<U: VectorUnit> TileKernel for U {
    fn format(&self) -> LaneFormat {
        U::FORMAT
    }

    fn width(&self) -> usize {
        U::WIDTH
    }

    fn dense(&self, work: &TileWork, sums: &mut [VectorLine]) {
        strip::<U, false>(*self, work, sums);
    }

    fn depthwise(&self, work: &TileWork, sums: &mut [VectorLine]) {
        strip::<U, true>(*self, work, sums);
    }
}

fn strip<U: VectorUnit, const IS_DEPTHWISE: bool>(unit: U, work: &TileWork, sums: &mut [VectorLine]) {
    // As it is `const`, loops that the unit never runs are not compiled.
    if const { U::WIDTH > 1 } {
        match work.width {
            WIDEST => return strip_of::<U, WIDEST, IS_DEPTHWISE>(unit, work, sums),
            3 => return strip_of::<U, 3, IS_DEPTHWISE>(unit, work, sums),
            2 => return strip_of::<U, 2, IS_DEPTHWISE>(unit, work, sums),
            _ => {}
        }
    }
    strip_of::<U, 1, IS_DEPTHWISE>(unit, work, sums);
}

fn strip_of<U: VectorUnit, const WIDTH: usize, const IS_DEPTHWISE: bool>(
    unit: U,
    work: &TileWork,
    sums: &mut [VectorLine],
) {
    let (starts, last_starts) = work.starts.split_at(work.starts.len() / TILE * TILE);
    let (sums, last_sums) = sums.split_at_mut(starts.len() * WIDTH);
    tiles::<U, TILE, WIDTH, IS_DEPTHWISE>(unit, work, starts, sums);
    if !last_starts.is_empty() {
        tiles::<U, SHORT_TILE, WIDTH, IS_DEPTHWISE>(unit, work, last_starts, last_sums);
    }
}

type Tile<const HEIGHT: usize, const WIDTH: usize> = [[VectorLine; WIDTH]; HEIGHT];

fn tiles<U: VectorUnit, const HEIGHT: usize, const WIDTH: usize, const IS_DEPTHWISE: bool>(
    unit: U,
    work: &TileWork,
    starts: &[usize],
    sums: &mut [VectorLine],
) {
    unit.enabled(
        #[inline(always)]
        move || {
            let TileWork { input, runs, weights, bias, destination, .. } = *work;
            let sums: &mut [Tile<HEIGHT, WIDTH>] = sums.as_chunks_mut().0.as_chunks_mut().0;
            let bias = bias.and_then(|bias| bias.first_chunk::<WIDTH>());
            let mut ahead = Lookahead::new(weights, WIDTH, starts.len() / HEIGHT);
            let weights = weights.as_chunks().0;
            for (at, starts) in starts.as_chunks().0.iter().enumerate() {
                if let Some(destination) = destination {
                    (0..HEIGHT * WIDTH).for_each(|line| prefetch(destination.wrapping_add(at * HEIGHT * WIDTH + line)));
                }
                let sums = &mut sums[at];
                let mut tile = bias.map_or_else(|| *sums, |&bias| [bias; HEIGHT]);
                if const { IS_DEPTHWISE } {
                    add_taps(unit, &mut tile, input, starts, runs, weights);
                } else {
                    add_runs(unit, &mut tile, input, starts, runs, weights, &mut ahead);
                }
                *sums = tile;
            }
        },
    );
}

/// A large layer's weights are not in the cache, so those that come next are fetched at an even pace meanwhile.
struct Lookahead {
    at: *const VectorLine,
    /// In bytes, for each word of each tile.
    pace: usize,
}

impl Lookahead {
    #[inline(always)]
    fn new(weights: &[VectorLine], width: usize, tiles: usize) -> Self {
        Self { at: weights.as_ptr_range().end, pace: width * LINE / tiles.max(width) }
    }

    #[inline(always)]
    fn step(&mut self) {
        prefetch(self.at);
        self.at = self.at.wrapping_byte_add(self.pace);
    }
}

#[inline(always)]
fn add_runs<const HEIGHT: usize, const WIDTH: usize>(
    unit: impl VectorUnit,
    tile: &mut Tile<HEIGHT, WIDTH>,
    input: &[u8],
    starts: &[usize; HEIGHT],
    runs: &[PatchRun],
    mut weights: &[[VectorLine; WIDTH]],
    ahead: &mut Lookahead,
) {
    for &PatchRun { offset, words } in runs {
        let own = &weights[..words];
        weights = &weights[words..];
        let mut patches: [&[[u8; 4]]; HEIGHT] = [&[]; HEIGHT];
        for row in 0..HEIGHT {
            patches[row] = &input[starts[row] + offset..].as_chunks().0[..words];
        }
        for word in 0..words {
            ahead.step();
            for row in 0..HEIGHT {
                let inputs = VectorLine([u32::from_ne_bytes(patches[row][word]); LANES]);
                for line in 0..WIDTH {
                    tile[row][line] = unit.multiply_add(tile[row][line], inputs, own[word][line]);
                }
            }
        }
    }
}

#[inline(always)]
fn add_taps<const HEIGHT: usize, const WIDTH: usize>(
    unit: impl VectorUnit,
    tile: &mut Tile<HEIGHT, WIDTH>,
    input: &[u8],
    starts: &[usize; HEIGHT],
    taps: &[PatchRun],
    weights: &[[VectorLine; WIDTH]],
) {
    // Patches of one length need one check of the bounds between them.
    let reach = taps.last().map_or(0, |tap| tap.offset) + WIDTH * LINE;
    let mut patches: [&[u8]; HEIGHT] = [&[]; HEIGHT];
    for row in 0..HEIGHT {
        patches[row] = &input[starts[row]..][..reach];
    }
    for (at, tap) in taps.iter().enumerate() {
        let weights = &weights[at];
        let end = tap.offset + WIDTH * LINE;
        for row in 0..HEIGHT {
            let lines = patches[row][tap.offset..end].as_chunks::<LINE>().0;
            for line in 0..WIDTH {
                let inputs = VectorLine(bytemuck::cast(lines[line]));
                tile[row][line] = unit.multiply_add(tile[row][line], inputs, weights[line]);
            }
        }
    }
}
