//! Convolutions and fully connected layers, with their bias and activation, in every scheme of quantization.
//!
//! Each scheme sums products of steps from real zero, and then finishes the sums in its own way. The packed kernels
//! take the sums where they suit, and the general convolution takes the rest.

use super::affine::{Affine, Bounds, scale_as_f32};
use super::dynamic_range::Range;
use super::requantize::{Requantizer, Rounding};
use crate::kernels::packed::{Packed, PackedSample, float_sums, integer_sums};
use crate::kernels::{self, Binary, Window, array};
use crate::tensor::{DType, Element, Result, Tensor, count, ensure, shape_text, unsupported};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Convolution,
    Depthwise,
    Transposed,
    /// A matrix of weights over rows. Float rows that meet quantized weights get this kind of range.
    Dense(Range),
}

pub(crate) struct Weights<'a> {
    pub form: Form,
    pub filter: &'a Tensor,
    /// The filter's axes in the order: spatial ones, channels, features.
    pub axes: &'a [usize],
    pub bias: Option<&'a Tensor>,
    pub bounds: Bounds,
}

/// How a layer with quantized weights finishes its sums.
enum Scheme {
    Integer(Affine, Requantizer),
    /// The input is quantized at run time, and the weights have a scale for each feature.
    Dynamic(Range, Vec<f32>),
}

enum Filter<T: PackedSample> {
    /// `[spatial…, channels in a group, features]`.
    General(Tensor),
    Packed(Packed<T>),
}

enum Kernel {
    Float(Filter<f32>),
    Quantized(Filter<i16>, Scheme),
}

pub(crate) struct Layer {
    form: Form,
    kernel: Kernel,
    /// A value for each feature.
    bias: Tensor,
    bounds: Bounds,
    /// The input that it was made for.
    input: (Element, usize),
    groups: usize,
}

/// A quantized filter's steps from real zero with its axes arranged, and the scale of each feature.
pub(super) fn filter_steps(filter: &Tensor, axes: &[usize]) -> Result<(Tensor, Vec<f32>)> {
    let uniform = filter.quant().filter(|_| filter.dtype().bits() <= 16);
    let uniform = uniform.ok_or_else(|| unsupported!("weights of {} here", filter.element()))?;
    let stored = kernels::transpose(&filter.retyped(filter.dtype())?, axes)?;
    let features = stored.shape().last().copied().unwrap_or(1);
    if uniform.scales.len() > 1 && uniform.axis().as_ref() != axes.last() {
        return Err(unsupported!("weights whose scales vary along another axis than that of the features"));
    }
    ensure!(
        [1, features].contains(&uniform.scales.len()),
        "{} scales do not fit {features} features",
        uniform.scales.len()
    );
    let (least, most) = filter.dtype().int_range();
    let fits = |zero: &i64| (least..=most).contains(&i128::from(*zero));
    ensure!(uniform.zero_points.iter().all(fits), "a zero point does not fit {}", filter.dtype());
    let steps: Vec<_> =
        stored.ints().iter().zip(uniform.zero_points.iter().cycle()).map(|(x, zero)| (x - zero) as i32).collect();
    let scales = uniform.scales.iter().cycle().take(features).map(|&scale| scale_as_f32(scale));
    Ok((Tensor::new(DType::I32, stored.shape(), steps)?, scales.collect::<Result<_>>()?))
}

impl Scheme {
    fn new(weights: &Weights, scales: Vec<f32>, input: &Tensor, result: &Element, groups: usize) -> Result<Self> {
        let Weights { form, filter, bias, bounds, .. } = *weights;
        if input.quant().is_none() {
            if input.dtype() != DType::F32 || result.dtype() != DType::F32 || filter.dtype().bits() > 8 {
                return Err(unsupported!("{} from {} and weights of {}", result, input.element(), filter.element()));
            }
            let is_per_tensor = groups == 1 && scales.iter().all(|&scale| scale == scales[0]);
            let range = match form {
                Form::Dense(range) => range,
                Form::Convolution if is_per_tensor => Range::Symmetric,
                _ => Range::Asymmetric,
            };
            return Ok(Self::Dynamic(range, scales));
        }
        let (from, result) = (Affine::new(input.element())?, Affine::new(result)?.bounded(bounds));
        if let Some(bias) = bias.filter(|bias| !bias.dtype().is_integer()) {
            return Err(unsupported!("a bias of {} beside quantized values", bias.element()));
        }
        let rounding = match form {
            Form::Dense(_) => Rounding::Once,
            _ if from.is_wide() => Rounding::Wide,
            _ => Rounding::Twice,
        };
        let factors = scales.iter().map(|&scale| result.factor(&[from.scale, scale])).collect();
        Ok(Self::Integer(from, Requantizer::new(factors, rounding, result)))
    }
}

impl Layer {
    /// Only the type of `input` and the size of its last axis matter.
    pub(crate) fn new(weights: &Weights, input: &Tensor, result: &Element) -> Result<Self> {
        let Weights { form, filter, axes, bounds, .. } = *weights;
        ensure!(filter.rank() == axes.len(), "the weights must be of rank {}, not {}", axes.len(), filter.type_text());
        ensure!(!filter.is_empty(), "the weights are empty");
        let [depth, features] = [2, 1].map(|back| filter.shape()[axes[axes.len() - back]]);
        let channels = input.shape().last().copied().unwrap_or(0);
        let groups = if matches!(form, Form::Convolution | Form::Depthwise) { channels / depth } else { 1 };
        let fits = groups > 0 && groups * depth == channels && features.is_multiple_of(groups);
        ensure!(
            fits,
            "an input of {} does not fit weights of {}",
            shape_text(input.shape()),
            shape_text(filter.shape())
        );
        let bias = weights.bias.map_or_else(|| Tensor::zeros(DType::I32, &[features]), |bias| Ok(bias.clone()))?;
        ensure!(bias.len() == features, "a bias of {} does not fit {features} features", shape_text(bias.shape()));

        let bias = match input.quant() {
            Some(_) => kernels::convert(&bias, DType::I64)?,
            None => kernels::convert(&crate::tensor::quant::dequantize(&bias)?, result.dtype())?,
        };
        let bias = bias.reshaped(&[features])?;
        let mut shape: Vec<usize> = axes.iter().map(|&axis| filter.shape()[axis]).collect();
        if let Form::Dense(_) = form {
            shape.splice(..0, [1, 1]);
        }
        let can_pack = form != Form::Transposed && Packed::<f32>::suits(&shape, groups);
        let dtypes = [input.dtype(), filter.dtype(), result.dtype()];
        let kernel = if filter.quant().is_some() || input.quant().is_some() {
            let (steps, scales) = filter_steps(filter, axes)?;
            let scheme = Scheme::new(weights, scales, input, result, groups)?;
            // The sums of 16-bit values need 64 bits.
            let filter = if can_pack && dtypes.iter().all(|dtype| dtype.bits() <= 8 || dtype.is_float()) {
                let steps: Vec<i16> = steps.stored::<i32>()?.iter().map(|&steps| steps as i16).collect();
                let bias: Vec<i32> = bias.stored::<i64>().unwrap_or_default().iter().map(|&bias| bias as i32).collect();
                Filter::Packed(Packed::new(&steps, &shape, groups, &bias))
            } else {
                Filter::General(steps.reshaped(&shape)?)
            };
            Kernel::Quantized(filter, scheme)
        } else if dtypes.iter().all(|dtype| dtype.is_float()) {
            let filter = kernels::transpose(filter, axes)?.reshaped(&shape)?;
            Kernel::Float(match can_pack && result.dtype() == DType::F32 {
                true => Filter::Packed(Packed::new(&filter.f32s(), &shape, groups, &bias.f32s())),
                false => Filter::General(filter),
            })
        } else {
            return Err(unsupported!("{} from {} and weights of {}", result, input.element(), filter.element()));
        };
        Ok(Self { form, kernel, bias, bounds, input: (input.element().clone(), channels), groups })
    }

    pub(crate) fn takes(&self, input: &Tensor) -> bool {
        *input.element() == self.input.0 && input.shape().last() == Some(&self.input.1)
    }

    /// `[…, depth]` to `[…, features]`, for the dense form.
    pub(crate) fn apply_to_rows(&self, input: &Tensor) -> Result<Tensor> {
        let leading = &input.shape()[..input.rank().saturating_sub(1)];
        let out = self.apply(&input.reshaped(&[count(leading), 1, 1, self.input.1])?, &[Window::default(); 2], &[])?;
        out.reshaped(&[leading, &[self.bias.len()]].concat())
    }

    /// `input` is `[batch, spatial…, channels]`. The transposed form needs the result's `shape`, which its windows
    /// slide over; the others ignore it.
    pub(crate) fn apply(&self, input: &Tensor, windows: &[Window], shape: &[usize]) -> Result<Tensor> {
        let general = |input: &Tensor, filter: &Tensor, dtype: DType| {
            if self.form != Form::Transposed {
                return kernels::convolution(input, filter, windows, self.groups, dtype);
            }
            let axes: Vec<usize> = (0..windows.len()).chain([windows.len() + 1, windows.len()]).collect();
            ensure!(
                shape.last() == Some(&self.bias.len()),
                "a result of {} does not fit the weights",
                shape_text(shape)
            );
            array::transposed_convolution(input, &kernels::transpose(filter, &axes)?, windows, shape, dtype)
        };
        let Bounds(low, high) = self.bounds;
        match &self.kernel {
            Kernel::Float(Filter::General(filter)) => self.bounds.clamp(kernels::binary(
                Binary::Add,
                &general(input, filter, self.bias.dtype())?,
                &self.bias,
            )?),
            Kernel::Float(Filter::Packed(packed)) => float_sums(packed, input, windows, [low, high]),
            Kernel::Quantized(Filter::Packed(packed), Scheme::Integer(from, requantizer)) => {
                let finish = |sums: &[i32], bytes: &mut [i8]| requantizer.store_bytes(sums, bytes);
                let (shape, bytes) = packed.run(&from.short_steps(input), input.shape(), windows, &finish)?;
                requantizer.result.bytes(&shape, bytes)
            }
            Kernel::Quantized(Filter::General(filter), Scheme::Integer(from, requantizer)) => {
                let sums = general(&Tensor::new(DType::I32, input.shape(), from.steps(input))?, filter, DType::I64)?;
                let sums = kernels::binary(Binary::Add, &sums, &self.bias)?;
                let steps: Vec<_> =
                    sums.ints().iter().enumerate().map(|(at, &sum)| requantizer.steps(at, sum)).collect();
                requantizer.result.tensor(sums.shape(), &steps)
            }
            Kernel::Quantized(filter, Scheme::Dynamic(range, weight_scales)) => {
                let (steps, scales) = range.quantize(input, count(input.shape().get(1..).unwrap_or_default()))?;
                let sums = match filter {
                    Filter::Packed(packed) => integer_sums(packed, steps.stored()?, steps.shape(), windows)?,
                    Filter::General(filter) => general(&steps, filter, DType::I32)?,
                };
                let (bias, mut reals) = (self.bias.f32s(), sums.f32s().into_owned());
                for (image, scale) in reals.chunks_mut((sums.len() / scales.len().max(1)).max(1)).zip(scales) {
                    for (real, (weight_scale, bias)) in image.iter_mut().zip(weight_scales.iter().zip(&*bias).cycle()) {
                        *real = (*real * (scale * weight_scale) + bias).clamp(low, high);
                    }
                }
                Tensor::new(DType::F32, sums.shape(), reals)
            }
        }
    }
}
