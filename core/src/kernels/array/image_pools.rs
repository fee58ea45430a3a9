//! The maximum over windows of channels-last images, which networks take of their largest tensors.

use super::finite_extreme;
use crate::kernels::threads::{share_tasks, threads_for};
use crate::kernels::vector::{LANES, vectorized};
use crate::kernels::{NOWHERE, Window, Windows, broadcast_to, effort};
use crate::tensor::{Data, Result, Tensor, count};

/// [`super::max_pool`] of `f32` or of bytes, if the windows slide over the middle two of four axes.
pub(super) fn image_max_pool(tensor: &Tensor, windows: &[Window]) -> Option<Result<Tensor>> {
    let &[first, down, across, last] = windows else { return None };
    let is_image = tensor.rank() == 4 && tensor.shape()[3] > 0 && [first, last] == [Window::default(); 2];
    let is_stored_plainly = matches!(tensor.data(), Data::F32(_) | Data::I8(_) | Data::U8(_));
    (is_image && is_stored_plainly).then(|| pool(tensor, [down, across]))
}

struct ImagePool {
    input: [usize; 4],
    output: [usize; 4],
    /// For each tap along the axis, the input index under it at each position.
    lines: Vec<Vec<usize>>,
    columns: Vec<Vec<usize>>,
}

fn pool(tensor: &Tensor, windows: [Window; 2]) -> Result<Tensor> {
    let input @ [images, height, width, channels] = [0, 1, 2, 3].map(|axis| tensor.shape()[axis]);
    let down = Windows::new(&[height], &windows[..1])?;
    let across = Windows::new(&[width], &windows[1..])?;
    let output = [images, down.output()[0], across.output()[0], channels];
    let mut result = broadcast_to(&finite_extreme(tensor.dtype(), false)?, &output)?;
    let pool = ImagePool { input, output, lines: down.all_offsets()?, columns: across.all_offsets()? };
    match result.data_mut() {
        Data::F32(largest) => pool.raise(tensor.stored()?, largest)?,
        Data::I8(largest) => pool.raise(tensor.stored()?, largest)?,
        Data::U8(largest) => pool.raise(tensor.stored()?, largest)?,
        _ => {}
    }
    result.retyped(tensor.element())
}

impl ImagePool {
    /// Goes through each window in row-major order, so the first of equal values stays.
    fn raise<T: Copy + PartialOrd + Send + Sync>(&self, input: &[T], largest: &mut [T]) -> Result<()> {
        let [_, height, width, channels] = self.input;
        let pixels = count(&[count(&self.output[..3]), self.lines.len(), self.columns.len()]);
        effort::spend(&[pixels, channels + effort::ELEMENT])?;
        if pixels == 0 {
            return Ok(());
        }
        let threads = threads_for(count(&[pixels, channels / LANES + 4]));
        let tasks = &mut largest.chunks_mut(self.output[2] * channels).enumerate();
        share_tasks(threads, tasks, &|(index, largest)| {
            let top = index / self.output[1] * height;
            for line in self.lines.iter().map(|lines| lines[index % self.output[1]]).filter(|&line| line != NOWHERE) {
                for columns in &self.columns {
                    raise_line(&input[(top + line) * width * channels..], columns, channels, largest);
                }
            }
        })
    }
}

fn raise_line<T: Copy + PartialOrd>(line: &[T], columns: &[usize], channels: usize, largest: &mut [T]) {
    vectorized(
        #[inline(always)]
        move || {
            for (position, &column) in columns.iter().enumerate() {
                if column != NOWHERE {
                    let pixel = &line[column * channels..][..channels];
                    let largest = &mut largest[position * channels..][..channels];
                    for at in 0..channels {
                        largest[at] = if pixel[at] > largest[at] { pixel[at] } else { largest[at] };
                    }
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::vector::on_each_processor;
    use crate::kernels::{Binary, reduce_window};
    use crate::tensor::DType;

    #[test]
    fn image_pools_equal_general_ones() {
        let mut random = fastrand::Rng::with_seed(1);
        for dtype in [DType::F32, DType::I8, DType::U8].repeat(12) {
            let mut window = || Window {
                size: random.usize(1..4),
                stride: random.usize(1..3),
                padding: [random.i64(-1..4), random.i64(0..2)],
                dilation: random.usize(1..3),
                input_dilation: 1,
            };
            let windows = [Window::default(), window(), window(), Window::default()];
            let shape = [2, random.usize(0..6), random.usize(1..6), random.usize(1..70)];
            let edges = [f64::NAN, -0.0, 0.0, f64::NEG_INFINITY];
            let value = |_| edges.get(random.usize(..8)).copied().unwrap_or_else(|| random.f64() * 300.0 - 150.0);
            let input = Tensor::from_floats(dtype, &shape, &(0..count(&shape)).map(value).collect::<Vec<_>>()).unwrap();
            let general = reduce_window(Binary::MaxOrFirst, &input, &windows, &finite_extreme(dtype, false).unwrap());
            on_each_processor(|_| assert_eq!(image_max_pool(&input, &windows).unwrap(), general, "{windows:?}"));
        }
    }
}
