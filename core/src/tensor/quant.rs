//! Uniform quantization as numbers: which parameters an element has, and the way to and from real values.

use crate::ir::{FloatKind, Granularity, Uniform};
use crate::tensor::{DType, Data, Element, Error, FloatFormat, Lane, Result, Tensor};
use crate::tensor::{count, ensure, invalid, shape_text, strides};

const BATCH: usize = 1 << 10;

/// A quantized type's scales and zero points, laid over a tensor's shape.
#[derive(Clone, Debug)]
pub(crate) struct Parameters<'a> {
    uniform: &'a Uniform,
    /// For each axis along which they vary, innermost first: elements per step, its size, its block size, parameters per block.
    axes: Vec<[usize; 4]>,
}

impl<'a> Parameters<'a> {
    /// Fails if the parameters do not fit the shape.
    pub(crate) fn new(uniform: &'a Uniform, shape: &[usize]) -> Result<Self, Error> {
        let scales = uniform.scales.len();
        let mut blocks = match &uniform.granularity {
            Granularity::PerAxis(axis) if scales > 1 => vec![(*axis, 1)],
            Granularity::SubChannel { blocks, .. } => blocks.clone(),
            _ => Vec::new(),
        };
        blocks.sort_unstable();
        let misfit = || invalid!("{scales} quantization scales do not fit the shape {}", shape_text(shape));
        let (mut axes, mut covered) = (Vec::new(), 1usize);
        for &(axis, block) in blocks.iter().rev() {
            let (size, block) = (*shape.get(axis).ok_or_else(misfit)?, block.max(1) as usize);
            axes.push([strides(shape)[axis], size, block, covered]);
            covered = covered.saturating_mul(size.div_ceil(block));
        }
        if covered != scales && count(shape) > 0 {
            return Err(misfit());
        }
        Ok(Self { uniform, axes })
    }

    /// The scale and zero point of the element at this row-major index.
    pub(crate) fn at(&self, index: usize) -> (f64, i64) {
        let which: usize = self.axes.iter().map(|[step, size, block, per]| index / step % size / block * per).sum();
        (self.uniform.scales[which], self.uniform.zero_points[which])
    }

    /// Cuts `values`, the elements from `start` on, into stretches with one scale and zero point each.
    pub(crate) fn stretches<'v>(
        &self,
        mut start: usize,
        mut values: &'v mut [f64],
    ) -> impl Iterator<Item = (&'v mut [f64], f64, f64)> {
        let step = self.axes.first().map_or(usize::MAX, |innermost| innermost[0]);
        std::iter::from_fn(move || {
            let length = Some(values.len()).filter(|&rest| rest > 0)?.min(step - start % step);
            let (scale, zero_point) = self.at(start);
            start += length;
            Some((values.split_off_mut(..length)?, scale, zero_point as f64))
        })
    }
}

/// Where quantizing puts a value halfway between two steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ties {
    /// As TFLite does.
    AwayFromZero,
    /// As StableHLO does, after adding the zero point.
    ToEven,
}

/// Real values in the expressed type. A tensor that is not quantized comes back as it is.
pub fn dequantize(tensor: &Tensor) -> Result<Tensor, Error> {
    let Some(uniform) = tensor.quant() else { return Ok(tensor.clone()) };
    let format = FloatFormat::of(uniform.expressed);
    // The product of a float and a few bits is exact in double precision, so this rounds as the general way does.
    if let (Data::I8(values), FloatKind::F32, &[scale], &[zero_point @ -128..128]) =
        (tensor.data(), uniform.expressed, &uniform.scales[..], &uniform.zero_points[..])
    {
        let real = |&value: &i8| scale as f32 * (f32::from(value) - zero_point as f32);
        return Tensor::new(DType::F32, tensor.shape(), values.iter().map(real).collect::<Vec<_>>());
    }
    let real = |values: &mut [f64], scale: f64, zero_point: f64| {
        let scale = format.round(scale);
        values.iter_mut().for_each(|value| *value = scale * (*value - zero_point));
    };
    map_with_parameters(tensor, uniform, tensor.element().expressed().into(), &real)
}

/// Stored integers for real values, rounding ties away from zero. A quantized tensor is dequantized first.
pub(crate) fn quantize(tensor: &Tensor, element: &Element) -> Result<Tensor, Error> {
    quantize_with(tensor, element, Ties::AwayFromZero)
}

pub(crate) fn quantize_with(tensor: &Tensor, element: &Element, ties: Ties) -> Result<Tensor> {
    let uniform = element.quant().ok_or_else(|| invalid!("{element} is not a quantized type"))?;
    ensure!(tensor.dtype() != DType::String, "strings cannot be quantized");
    let (least, most) = (uniform.storage.min as f64, uniform.storage.max as f64);
    let format = FloatFormat::of(if uniform.expressed == FloatKind::F64 { FloatKind::F64 } else { FloatKind::F32 });
    let stored = |values: &mut [f64], scale: f64, zero_point: f64| {
        let scale = format.round(scale);
        for value in values {
            let steps = format.round(*value / scale);
            let stored = match ties {
                Ties::AwayFromZero if steps.is_nan() => zero_point,
                Ties::ToEven if steps.is_nan() => 0.0,
                Ties::AwayFromZero => steps.round() + zero_point,
                Ties::ToEven => format.round(steps + zero_point).round_ties_even(),
            };
            *value = stored.max(least).min(most);
        }
    };
    map_with_parameters(&dequantize(tensor)?, uniform, element.clone(), &stored)
}

fn map_with_parameters(
    tensor: &Tensor,
    uniform: &Uniform,
    element: Element,
    convert: &dyn Fn(&mut [f64], f64, f64),
) -> Result<Tensor> {
    let parameters = Parameters::new(uniform, tensor.shape())?;
    let mut data = Data::with_capacity(element.dtype(), tensor.len());
    let mut buffer = vec![0.0; tensor.len().min(BATCH)];
    for start in (0..tensor.len()).step_by(BATCH) {
        let batch = &mut buffer[..BATCH.min(tensor.len() - start)];
        f64::load(tensor.data(), tensor.dtype(), start, batch);
        parameters.stretches(start, batch).for_each(|(values, scale, zero_point)| convert(values, scale, zero_point));
        f64::store(batch, element.dtype(), &mut data);
    }
    Tensor::new(element, tensor.shape(), data)
}
