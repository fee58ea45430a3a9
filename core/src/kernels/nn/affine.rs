//! One scale and zero point over 8 or 16 bits, which is what the integer kernels take and give.

use crate::kernels::packed::vectorized;
use crate::kernels::{self, Binary, broadcast_shape, broadcast_to};
use crate::tensor::{DType, Data, Element, FloatFormat, Result, Shape, Tensor, ensure, room_for, unsupported};

/// The real range that a fused activation keeps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds(pub f32, pub f32);

impl Bounds {
    pub(crate) const NONE: Self = Self(f32::NEG_INFINITY, f32::INFINITY);

    /// The same bounds, but within the finite values of a float type.
    pub(crate) fn finite_in(self, dtype: DType) -> Self {
        let DType::Float(kind) = dtype else { return self };
        let greatest = FloatFormat::of(kind).greatest() as f32;
        Self(self.0.max(-greatest), self.1.min(greatest))
    }

    /// For a tensor that is not quantized. NaN stays.
    pub(crate) fn clamp(self, mut tensor: Tensor) -> Result<Tensor> {
        if tensor.dtype() == DType::F32
            && let Data::F32(values) = tensor.data_mut()
        {
            values.iter_mut().for_each(|value| *value = value.clamp(self.0, self.1));
            return Ok(tensor);
        }
        for (op, bound) in [(Binary::MaxOrFirst, self.0), (Binary::MinOrFirst, self.1)] {
            if bound.is_finite() {
                tensor = kernels::binary(op, &tensor, &Tensor::from_floats(tensor.dtype(), &[], &[bound.into()])?)?;
            }
        }
        Ok(tensor)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Affine {
    pub scale: f32,
    pub zero: i32,
    /// The range that results are clamped to.
    pub least: i32,
    pub most: i32,
    element: Element,
}

/// The runtime keeps scales as `f32`.
pub(super) fn scale_as_f32(scale: f64) -> Result<f32> {
    ensure!(scale as f32 > 0.0 && (scale as f32).is_finite(), "the scale {scale:e} is not a positive f32");
    Ok(scale as f32)
}

impl Affine {
    pub(crate) fn new(element: &Element) -> Result<Self> {
        let uniform = element.quant().ok_or_else(|| unsupported!("{element} beside quantized values"))?;
        let (&[scale], &[zero]) = (&uniform.scales[..], &uniform.zero_points[..]) else {
            return Err(unsupported!("per-axis quantization of this operand or result"));
        };
        if ![DType::I8, DType::U8, DType::I16].contains(&element.dtype()) {
            return Err(unsupported!("arithmetic on {element}"));
        }
        let (least, most) = element.dtype().int_range();
        ensure!((least..=most).contains(&zero.into()), "the zero point {zero} does not fit {}", element.dtype());
        let within = |bound: i64| i128::from(bound).clamp(least, most) as i32;
        let (least, most) = (within(uniform.storage.min), within(uniform.storage.max));
        Ok(Self { scale: scale_as_f32(scale)?, zero: zero as i32, least, most, element: element.clone() })
    }

    /// The parameters of an operand, which must be stored as these are.
    pub(crate) fn operand(&self, tensor: &Tensor) -> Result<Self> {
        let operand = Self::new(tensor.element())?;
        if operand.dtype() != self.dtype() {
            return Err(unsupported!("an operand of {} with a result of {}", tensor.element(), self.element));
        }
        Ok(operand)
    }

    pub(crate) fn dtype(&self) -> DType {
        self.element.dtype()
    }

    pub(crate) fn is_wide(&self) -> bool {
        self.dtype() == DType::I16
    }

    /// The factor from a product of values with these scales to the steps of this type.
    pub(super) fn factor(&self, scales: &[f32]) -> f64 {
        scales.iter().map(|&scale| f64::from(scale)).product::<f64>() / f64::from(self.scale)
    }

    /// For kernels that the runtime has for 8 bits only.
    pub(super) fn narrow(&self) -> Result<&Self> {
        if self.is_wide() { Err(unsupported!("this op on {}", self.element)) } else { Ok(self) }
    }

    /// For kernels whose result has fixed parameters.
    pub(super) fn expect(&self, scale: f32, zero: i32) -> Result<()> {
        if (self.scale / scale - 1.0).abs() > 1e-3 || self.zero != zero {
            return Err(unsupported!("a result whose scale is not {scale} or whose zero point is not {zero}"));
        }
        Ok(())
    }

    /// With results clamped to the bounds too.
    pub(crate) fn bounded(self, Bounds(low, high): Bounds) -> Self {
        let stored = |real: f32| self.store((real / self.scale).round() as i32);
        Self { least: stored(low), most: stored(high), ..self }
    }

    /// The stored value that is this many steps from real zero.
    #[inline(always)]
    pub(super) fn store(&self, steps: i32) -> i32 {
        steps.min(self.most - self.zero).max(self.least - self.zero) + self.zero
    }

    /// How many steps each element is from real zero.
    pub(super) fn steps(&self, tensor: &Tensor) -> Vec<i32> {
        let zero = self.zero;
        match tensor.data() {
            Data::I8(values) => values.iter().map(|&value| i32::from(value) - zero).collect(),
            _ => tensor.ints().iter().map(|&value| value as i32 - zero).collect(),
        }
    }

    /// [`Self::steps`] of an 8-bit tensor.
    pub(super) fn short_steps(&self, tensor: &Tensor) -> Vec<i16> {
        let zero = self.zero as i16;
        match tensor.data() {
            Data::I8(values) => values.iter().map(|&value| i16::from(value) - zero).collect(),
            Data::U8(values) => values.iter().map(|&value| i16::from(value) - zero).collect(),
            _ => self.steps(tensor).iter().map(|&steps| steps as i16).collect(),
        }
    }

    /// The inverse of [`Self::steps`], clamping.
    pub(super) fn tensor(&self, shape: &[usize], steps: &[i32]) -> Result<Tensor> {
        match self.is_wide() {
            true => {
                Tensor::new(&self.element, shape, steps.iter().map(|&at| self.store(at) as i16).collect::<Vec<_>>())
            }
            false => self.bytes(shape, vectorized(|| steps.iter().map(|&at| self.store(at) as i8).collect())),
        }
    }

    /// A tensor of these stored bytes, whether its type is signed or not.
    pub(super) fn bytes(&self, shape: &[usize], bytes: Vec<i8>) -> Result<Tensor> {
        match self.dtype() {
            DType::U8 => {
                Tensor::new(&self.element, shape, bytes.into_iter().map(|byte| byte as u8).collect::<Vec<_>>())
            }
            _ => Tensor::new(&self.element, shape, bytes),
        }
    }

    /// Applies a function from the steps of `from` to the steps of this type.
    pub(super) fn map(&self, tensor: &Tensor, from: &Self, function: &dyn Fn(i32) -> i32) -> Result<Tensor> {
        let mut steps = from.steps(tensor);
        if from.is_wide() || steps.len() < 512 {
            steps.iter_mut().for_each(|step| *step = function(*step));
        } else {
            let first = from.dtype().int_range().0 as i32 - from.zero;
            let table: Vec<i32> = (first..first + 256).map(function).collect();
            steps.iter_mut().for_each(|step| *step = table[(*step - first) as usize]);
        }
        self.tensor(tensor.shape(), &steps)
    }
}

/// The steps of two quantized tensors, broadcast against each other.
pub(super) fn paired_steps(a: &Tensor, b: &Tensor) -> Result<(Shape, Vec<i32>, Vec<i32>)> {
    let shape = broadcast_shape(a.shape(), b.shape())?;
    room_for(&shape, DType::I64)?;
    let steps =
        |tensor: &Tensor| -> Result<_> { Ok(Affine::new(tensor.element())?.steps(&broadcast_to(tensor, &shape)?)) };
    let (a, b) = (steps(a)?, steps(b)?);
    Ok((shape, a, b))
}
