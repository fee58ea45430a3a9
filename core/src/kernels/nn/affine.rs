//! One scale and zero point over 8 or 16 bits, which is what the integer kernels take and give.

use crate::kernels::packed::PackedInput;
use crate::kernels::threads::{share_tasks, threads_for};
use crate::kernels::vector::{map_into, rewrite};
use crate::kernels::{self, Binary, broadcast_shape, broadcast_to};
use crate::tensor::{DType, Data, Element, FloatFormat, Result, Tensor, ensure, unsupported};

/// So many elements are widened to their steps at a time.
const BATCH: usize = 1 << 10;
/// The elements in a thread's task.
const TASK: usize = 8 * BATCH;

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
            rewrite(values, move |value| value.clamp(self.0, self.1));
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
        let mut steps = vec![0; tensor.len()];
        self.load_steps(tensor, 0, &mut steps);
        steps
    }

    /// Fills `steps` with those of the elements from `start` on.
    pub(super) fn load_steps(&self, tensor: &Tensor, start: usize, steps: &mut [i32]) {
        let zero = self.zero;
        match tensor.data() {
            Data::I8(values) => map_into(&values[start..], steps, move |value| i32::from(value) - zero),
            Data::U8(values) => map_into(&values[start..], steps, move |value| i32::from(value) - zero),
            Data::I16(values) => map_into(&values[start..], steps, move |value| i32::from(value) - zero),
            _ => (start..).zip(steps).for_each(|(at, steps)| *steps = tensor.int_at(at) as i32 - zero),
        }
    }

    /// An 8-bit tensor for the packed kernels.
    pub(super) fn packed_input<'a>(&self, tensor: &'a Tensor) -> Result<PackedInput<'a>> {
        Ok(match tensor.data() {
            Data::U8(values) => PackedInput::Unsigned(values, self.zero as u8),
            _ => PackedInput::Signed(tensor.stored()?, self.zero as i8),
        })
    }

    /// The inverse of [`Self::steps`], clamping.
    pub(super) fn tensor(&self, shape: &[usize], steps: &[i32]) -> Result<Tensor> {
        self.by_batches(shape, &|start, batch| batch.copy_from_slice(&steps[start..][..batch.len()]))
    }

    /// A tensor whose steps `compute` gives a batch at a time, from the index that it gets on. Wide values then never
    /// leave the nearest cache.
    pub(super) fn by_batches(&self, shape: &[usize], compute: &(dyn Fn(usize, &mut [i32]) + Sync)) -> Result<Tensor> {
        /// About the vector operations that an element takes.
        const COST: usize = 2;
        let mut result = Tensor::zeros(&self.element, shape)?;
        let threads = threads_for(COST * result.len());
        let bytes: &mut [u8] = match result.data_mut() {
            Data::I8(values) => bytemuck::cast_slice_mut(values),
            Data::U8(values) => values,
            Data::I16(values) => bytemuck::cast_slice_mut(values),
            _ => return Err(unsupported!("arithmetic on {}", self.element)),
        };
        let size = self.dtype().stored_bytes();
        let [least, most, zero] = [self.least - self.zero, self.most - self.zero, self.zero];
        let stored = move |steps: i32| steps.min(most).max(least) + zero;
        share_tasks(threads, &mut bytes.chunks_mut(TASK * size).enumerate(), &|(task, bytes)| {
            let mut steps = [0; BATCH];
            for (batch, bytes) in bytes.chunks_mut(BATCH * size).enumerate() {
                let steps = &mut steps[..bytes.len() / size];
                compute(task * TASK + batch * BATCH, steps);
                match self.is_wide() {
                    true => map_into(steps, bytemuck::cast_slice_mut(bytes), move |steps| stored(steps) as i16),
                    false => map_into(steps, bytes, move |steps| stored(steps) as u8),
                }
            }
        })?;
        Ok(result)
    }

    /// Broadcasts two quantized tensors against each other. `combine` gets batches of their steps, and leaves the
    /// result's in the first.
    pub(super) fn combine(
        &self,
        a: &Tensor,
        b: &Tensor,
        combine: &(dyn Fn(&mut [i32], &mut [i32]) + Sync),
    ) -> Result<Tensor> {
        let shape = broadcast_shape(a.shape(), b.shape())?;
        let operand =
            |tensor: &Tensor| -> Result<_> { Ok((Self::new(tensor.element())?, broadcast_to(tensor, &shape)?)) };
        let (from_a, a) = operand(a)?;
        let (from_b, b) = operand(b)?;
        self.by_batches(&shape, &|start, left| {
            let right = &mut [0; BATCH][..left.len()];
            from_a.load_steps(&a, start, left);
            from_b.load_steps(&b, start, right);
            combine(left, right);
        })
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
        let bytes: &[u8] = match tensor.data() {
            Data::I8(bytes) => bytemuck::cast_slice(bytes),
            Data::U8(bytes) => bytes,
            _ => &[],
        };
        if bytes.len() < 512 || self.is_wide() {
            return self.tensor(tensor.shape(), &from.steps(tensor).into_iter().map(function).collect::<Vec<_>>());
        }
        let stored = |byte: usize| if from.dtype() == DType::I8 { i32::from(byte as i8) } else { byte as i32 };
        let table: [i8; 256] = std::array::from_fn(|byte| self.store(function(stored(byte) - from.zero)) as i8);
        self.bytes(tensor.shape(), bytes.iter().map(|&byte| table[usize::from(byte)]).collect())
    }
}
