//! Pools that leave their padding out. Each takes a window for every axis, so any layout will do.

use super::image_pools::image_max_pool;
use super::{finite_extreme, in_wide_floats, scalar_like};
use crate::kernels::{
    Binary, NOWHERE, Unary, Window, Windows, binary, broadcast_to, effort, element_order, map, put, reduce_window,
    unary,
};
use crate::tensor::{Result, Shape, Tensor, count, ensure};

/// Starts from the least finite value and passes over NaN, as TensorFlow and LiteRT do.
pub(crate) fn max_pool(tensor: &Tensor, windows: &[Window]) -> Result<Tensor> {
    if let Some(result) = image_max_pool(tensor, windows) {
        return result;
    }
    reduce_window(Binary::MaxOrFirst, tensor, windows, &finite_extreme(tensor.dtype(), false)?)?
        .retyped(tensor.element())
}

/// The offset of the first largest element in each window, and the shape of the windows' positions.
pub(crate) fn max_pool_offsets(tensor: &Tensor, windows: &[Window]) -> Result<(Vec<usize>, Shape)> {
    let windows = Windows::new(tensor.shape(), windows)?;
    let order = element_order(tensor)?;
    let mut best = vec![NOWHERE; count(windows.output())];
    windows.for_each_tap(1, &mut |_, offsets| {
        for (best, offset) in best.iter_mut().zip(offsets) {
            if offset != NOWHERE && (*best == NOWHERE || order(offset, *best).is_some_and(|order| order.is_gt())) {
                *best = offset;
            }
        }
        Ok(())
    })?;
    Ok((best, windows.output().into()))
}

fn sums(tensor: &Tensor, windows: &[Window]) -> Result<Tensor> {
    reduce_window(Binary::Add, tensor, windows, &scalar_like(tensor, 0.0)?)
}

/// How many elements of a tensor of this shape each window covers, in a shape that broadcasts to the pool's.
fn coverage(like: &Tensor, shape: &[usize], windows: &[Window]) -> Result<Tensor> {
    ensure!(like.dtype().is_float(), "expected floats, found {}", like.type_text());
    let pooled = |(&size, window): (&usize, &Window)| if *window == Window::default() { 1 } else { size };
    sums(&broadcast_to(&scalar_like(like, 1.0)?, &shape.iter().zip(windows).map(pooled).collect::<Shape>())?, windows)
}

/// Of floats.
pub(crate) fn average_pool(tensor: &Tensor, windows: &[Window]) -> Result<Tensor> {
    in_wide_floats(tensor, &|wide| binary(Binary::Div, &sums(wide, windows)?, &coverage(wide, wide.shape(), windows)?))
}

/// Shares each element of `gradient` among those of its window, in a tensor of `shape`.
pub(crate) fn average_pool_gradient(gradient: &Tensor, shape: &[usize], windows: &[Window]) -> Result<Tensor> {
    let shares = binary(Binary::Div, gradient, &coverage(gradient, shape, windows)?)?;
    let mut total = Tensor::zeros(gradient.dtype(), shape)?;
    Windows::new(shape, windows)?.for_each_tap(1, &mut |_, offsets| {
        effort::spend(&[total.bytes()])?;
        total = put(&total, &offsets, 1, &shares, Some(Binary::Add))?;
        Ok(())
    })?;
    Ok(total)
}

/// The largest sum of a window's pixels and the filter's, for `[batch, height, width, channels]` floats.
pub(crate) fn dilate(image: &Tensor, filter: &Tensor, windows: &[Window]) -> Result<Tensor> {
    let (windows, channels) = (Windows::new(image.shape(), windows)?, image.shape().last().copied().unwrap_or(1));
    ensure!(filter.len() == count(&[windows.taps(), channels]), "{} does not fit the image", filter.type_text());
    let [pixels, weights] = [image, filter].map(Tensor::floats);
    let mut best = vec![finite_extreme(image.dtype(), false)?.to_float()?; count(windows.output())];
    windows.for_each_tap(1, &mut |tap, offsets| {
        for (best, offset) in best.iter_mut().zip(offsets).filter(|pair| pair.1 != NOWHERE) {
            *best = best.max(pixels[offset] + weights[tap * channels + offset % channels]);
        }
        Ok(())
    })?;
    Tensor::from_floats(image.dtype(), windows.output(), &best)
}

/// Divides by `(bias + alpha × s) ^ beta`, where `s` sums the squares within `radius` along the last axis.
pub(crate) fn local_response_norm(tensor: &Tensor, radius: usize, [bias, alpha, beta]: [f64; 3]) -> Result<Tensor> {
    let mut windows = vec![Window::default(); tensor.rank()];
    if let (Some(window), Some(&channels)) = (windows.last_mut(), tensor.shape().last()) {
        let radius = radius.min(channels);
        *window = Window { size: 2 * radius + 1, padding: [radius as i64; 2], ..*window };
    }
    in_wide_floats(tensor, &|tensor| {
        let squares = sums(&unary(Unary::Square, tensor)?, &windows)?;
        binary(Binary::Mul, tensor, &map(&squares, tensor.dtype(), &|sum: f64| (bias + alpha * sum).powf(-beta))?)
    })
}
