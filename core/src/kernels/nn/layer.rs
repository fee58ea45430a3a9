//! Convolutions and fully connected layers, with their bias and activation, in every scheme of quantization.
//!
//! Each scheme sums products of steps from real zero, and then finishes the sums in its own way. The packed kernels
//! take the sums where they suit, and the general convolution takes the rest.

use super::affine::{Affine, Bounds, scale_as_f32};
use super::dynamic_range::Range;
use super::requantize::{Requantizer, Rounding};
use crate::kernels::packed::{FilterLayout, Packed, PackedInput, float_sums, integer_sums};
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

enum Filter {
    /// `[spatial…, channels in a group, features]`.
    General(Tensor),
    Packed(Packed),
}

enum Kernel {
    Float(Filter),
    Quantized(Filter, Scheme),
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

/// The scale of each feature of a quantized filter.
fn feature_scales(filter: &Tensor, axes: &[usize]) -> Result<Vec<f32>> {
    let uniform = filter.quant().filter(|_| filter.dtype().bits() <= 16);
    let uniform = uniform.ok_or_else(|| unsupported!("weights of {} here", filter.element()))?;
    let features = filter.shape()[axes[axes.len() - 1]];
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
    uniform.scales.iter().cycle().take(features).map(|&scale| scale_as_f32(scale)).collect()
}

fn zero_points(filter: &Tensor) -> &[i64] {
    filter.quant().map_or(&[], |uniform| &uniform.zero_points)
}

/// A quantized filter's steps from real zero, with its axes arranged.
fn filter_steps(filter: &Tensor, axes: &[usize]) -> Result<Vec<i32>> {
    let stored = kernels::transpose(filter, axes)?;
    Ok(stored.ints().iter().zip(zero_points(filter).iter().cycle()).map(|(x, zero)| (x - zero) as i32).collect())
}

/// The filter with its features first, as most are stored already.
fn by_features(filter: &Tensor, axes: &[usize]) -> Result<Tensor> {
    let mut axes = axes.to_vec();
    axes.rotate_right(1);
    kernels::transpose(filter, &axes)
}

/// Of up to 8 bits. `bias` is in the steps of the sums, or else it is added later.
fn pack_steps(weights: &Weights, layout: FilterLayout, bias: &Tensor, scheme: &Scheme) -> Result<Packed> {
    let Weights { filter, axes, .. } = *weights;
    let bias: Vec<i32> = bias.stored::<i64>().unwrap_or_default().iter().map(|&bias| bias as i32).collect();
    if filter.stored::<i8>().is_err() || zero_points(filter).iter().any(|&zero| zero != 0) {
        let steps: Vec<i16> = filter_steps(filter, axes)?.into_iter().map(|steps| steps as i16).collect();
        return Ok(Packed::shorts(&steps, layout, &bias));
    }
    let stored = by_features(filter, axes)?;
    Ok(match scheme {
        Scheme::Integer(..) => Packed::bytes(stored.stored()?, layout.features_first(), &bias),
        Scheme::Dynamic(..) => Packed::shorts(stored.stored::<i8>()?, layout.features_first(), &bias),
    })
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
        let layout = FilterLayout::new(&shape, groups).filter(|_| form != Form::Transposed);
        let dtypes = [input.dtype(), filter.dtype(), result.dtype()];
        let kernel = if filter.quant().is_some() || input.quant().is_some() {
            let scheme = Scheme::new(weights, feature_scales(filter, axes)?, input, result, groups)?;
            // The sums of 16-bit values need 64 bits.
            let filter = match layout.filter(|_| dtypes.iter().all(|dtype| dtype.bits() <= 8 || dtype.is_float())) {
                Some(layout) => Filter::Packed(pack_steps(weights, layout, &bias, &scheme)?),
                None => Filter::General(Tensor::new(DType::I32, &shape, filter_steps(filter, axes)?)?),
            };
            Kernel::Quantized(filter, scheme)
        } else if dtypes.iter().all(|dtype| dtype.is_float()) {
            let packed = match layout.filter(|_| result.dtype() == DType::F32) {
                Some(layout) => {
                    Packed::floats(&by_features(filter, axes)?.f32s(), layout.features_first(), &bias.f32s())
                }
                None => None,
            };
            Kernel::Float(match packed {
                Some(packed) => Filter::Packed(packed),
                None => Filter::General(kernels::transpose(filter, axes)?.reshaped(&shape)?),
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
                let bytes = from.packed_input(input)?;
                let (shape, bytes) =
                    packed.convolve(bytes, input.shape(), windows, &|sums| requantizer.store_bytes(sums))?;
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
                    Filter::Packed(packed) => {
                        integer_sums(packed, PackedInput::Shorts(steps.stored()?), steps.shape(), windows)?
                    }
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
