//! The few storage types behind all element types, and the three wide types that general kernels compute in.

use std::sync::Arc;

use super::{DType, FloatFormat};
use crate::ir::FloatKind;

pub(crate) type Complex = num_complex::Complex64;

/// Each element type is held in the smallest storage that has all its values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Data {
    /// `i2` to `i8`.
    I8(Vec<i8>),
    /// `i1` as 0 and 1, and `ui2` to `ui8`.
    U8(Vec<u8>),
    I16(Vec<i16>),
    /// `i32` and `ui16`.
    I32(Vec<i32>),
    /// `i64`, `index`, `ui32`, and the bits of `ui64`.
    I64(Vec<i64>),
    /// `f32` and every narrower float.
    F32(Vec<f32>),
    F64(Vec<f64>),
    Complex(Vec<Complex>),
    String(Vec<Arc<[u8]>>),
}

/// Evaluates `$body` with `$values` bound to the vector inside a [`Data`].
macro_rules! each_storage {
    ($data:expr, $values:ident => $body:expr) => {
        match $data {
            $crate::tensor::Data::I8($values) => $body,
            $crate::tensor::Data::U8($values) => $body,
            $crate::tensor::Data::I16($values) => $body,
            $crate::tensor::Data::I32($values) => $body,
            $crate::tensor::Data::I64($values) => $body,
            $crate::tensor::Data::F32($values) => $body,
            $crate::tensor::Data::F64($values) => $body,
            $crate::tensor::Data::Complex($values) => $body,
            $crate::tensor::Data::String($values) => $body,
        }
    };
}
pub(crate) use each_storage;

pub(crate) trait Stored: Clone + Default + Send + Sync {
    fn view(data: &Data) -> Option<&[Self]>;
}

macro_rules! stored {
    ($($variant:ident $ty:ty,)*) => {$(
        impl Stored for $ty {
            fn view(data: &Data) -> Option<&[Self]> {
                if let Data::$variant(values) = data { Some(values) } else { None }
            }
        }

        impl From<Vec<$ty>> for Data {
            fn from(values: Vec<$ty>) -> Self {
                Self::$variant(values)
            }
        }
    )*};
}

stored!(I8 i8, U8 u8, I16 i16, I32 i32, I64 i64, F32 f32, F64 f64, Complex Complex, String Arc<[u8]>,);

impl Data {
    pub(crate) fn with_capacity(dtype: DType, capacity: usize) -> Self {
        match (dtype, dtype.stored_bytes()) {
            (DType::String, _) => Self::String(Vec::with_capacity(capacity)),
            (DType::Complex(_), _) => Self::Complex(Vec::with_capacity(capacity)),
            (DType::Float(_), 8) => Self::F64(Vec::with_capacity(capacity)),
            (DType::Float(_), _) => Self::F32(Vec::with_capacity(capacity)),
            (DType::Int(_), 1) => Self::I8(Vec::with_capacity(capacity)),
            (_, 1) => Self::U8(Vec::with_capacity(capacity)),
            (_, 2) => Self::I16(Vec::with_capacity(capacity)),
            (_, 4) => Self::I32(Vec::with_capacity(capacity)),
            _ => Self::I64(Vec::with_capacity(capacity)),
        }
    }

    pub(super) fn zeros(dtype: DType, len: usize) -> Self {
        let mut data = Self::with_capacity(dtype, len);
        each_storage!(&mut data, values => values.resize(len, Default::default()));
        data
    }

    pub(crate) fn len(&self) -> usize {
        each_storage!(self, values => values.len())
    }

    pub(super) fn holds(&self, dtype: DType) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(&Self::with_capacity(dtype, 0))
    }
}

/// A type wide enough for a whole class of element types, so that a kernel is compiled once for the class.
pub(crate) trait Lane: Copy + Default + Send + Sync + 'static {
    /// Fills `out` with the elements from `start` on.
    fn load(data: &Data, dtype: DType, start: usize, out: &mut [Self]);

    /// Appends `values`, converted to `dtype`.
    fn store(values: &[Self], dtype: DType, data: &mut Data);

    fn borrow(data: &Data) -> Option<&[Self]>;
}

fn fill<S: Copy, T>(out: &mut [T], values: &[S], start: usize, convert: impl Fn(S) -> T) {
    let values = &values[start..start + out.len()];
    for index in 0..out.len() {
        out[index] = convert(values[index]);
    }
}

impl Lane for f64 {
    fn load(data: &Data, dtype: DType, start: usize, out: &mut [Self]) {
        match data {
            Data::I8(values) => fill(out, values, start, f64::from),
            Data::U8(values) => fill(out, values, start, f64::from),
            Data::I16(values) => fill(out, values, start, f64::from),
            Data::I32(values) => fill(out, values, start, f64::from),
            Data::I64(values) if dtype == DType::UInt(64) => fill(out, values, start, |value| value as u64 as f64),
            Data::I64(values) => fill(out, values, start, |value| value as f64),
            Data::F32(values) => fill(out, values, start, f64::from),
            Data::F64(values) => out.copy_from_slice(&values[start..start + out.len()]),
            Data::Complex(values) => fill(out, values, start, |value| value.re),
            Data::String(_) => out.fill(f64::NAN),
        }
    }

    fn store(values: &[Self], dtype: DType, data: &mut Data) {
        match (&mut *data, dtype) {
            (Data::F32(out), DType::Float(FloatKind::F32)) => out.extend(values.iter().map(|&value| value as f32)),
            (Data::F32(out), DType::Float(kind)) => {
                let format = FloatFormat::of(kind);
                out.extend(values.iter().map(|&value| format.round(value) as f32));
            }
            (Data::F64(out), _) => out.extend_from_slice(values),
            (Data::Complex(out), DType::Complex(kind)) => {
                let format = FloatFormat::of(kind);
                out.extend(values.iter().map(|&value| Complex::from(format.round(value))));
            }
            (Data::U8(out), DType::Bool) => out.extend(values.iter().map(|&value| u8::from(value != 0.0))),
            _ => {
                let (least, most) = dtype.int_range();
                let whole: Vec<i64> = match i64::try_from(most) {
                    Ok(most) => values.iter().map(|&value| (value as i64).clamp(least as i64, most)).collect(),
                    Err(_) => values.iter().map(|&value| value as u64 as i64).collect(),
                };
                i64::store(&whole, dtype, data);
            }
        }
    }

    fn borrow(data: &Data) -> Option<&[Self]> {
        Self::view(data)
    }
}

impl Lane for i64 {
    fn load(data: &Data, _: DType, start: usize, out: &mut [Self]) {
        match data {
            Data::I8(values) => fill(out, values, start, i64::from),
            Data::U8(values) => fill(out, values, start, i64::from),
            Data::I16(values) => fill(out, values, start, i64::from),
            Data::I32(values) => fill(out, values, start, i64::from),
            Data::I64(values) => out.copy_from_slice(&values[start..start + out.len()]),
            Data::F32(values) => fill(out, values, start, |value| value as i64),
            Data::F64(values) => fill(out, values, start, |value| value as i64),
            Data::Complex(values) => fill(out, values, start, |value| value.re as i64),
            Data::String(_) => out.fill(0),
        }
    }

    fn store(values: &[Self], dtype: DType, data: &mut Data) {
        let wrapped = values.iter().map(|&value| dtype.wrap(value));
        match data {
            Data::I8(out) => out.extend(wrapped.map(|value| value as i8)),
            Data::U8(out) => out.extend(wrapped.map(|value| value as u8)),
            Data::I16(out) => out.extend(wrapped.map(|value| value as i16)),
            Data::I32(out) => out.extend(wrapped.map(|value| value as i32)),
            Data::I64(out) => out.extend(wrapped),
            Data::F32(out) if dtype == DType::F32 => out.extend(wrapped.map(|value| value as f32)),
            Data::String(out) => out.extend(wrapped.map(|value| value.to_string().as_bytes().into())),
            _ => f64::store(&wrapped.map(|value| value as f64).collect::<Vec<_>>(), dtype, data),
        }
    }

    fn borrow(data: &Data) -> Option<&[Self]> {
        Self::view(data)
    }
}

impl Lane for Complex {
    fn load(data: &Data, dtype: DType, start: usize, out: &mut [Self]) {
        if let Data::Complex(values) = data {
            return out.copy_from_slice(&values[start..start + out.len()]);
        }
        let mut reals = vec![0.0; out.len()];
        f64::load(data, dtype, start, &mut reals);
        fill(out, &reals, 0, Complex::from);
    }

    fn store(values: &[Self], dtype: DType, data: &mut Data) {
        match (&mut *data, dtype) {
            (Data::Complex(out), DType::Complex(kind)) => {
                let format = FloatFormat::of(kind);
                out.extend(values.iter().map(|value| Complex::new(format.round(value.re), format.round(value.im))));
            }
            _ => f64::store(&values.iter().map(|value| value.re).collect::<Vec<_>>(), dtype, data),
        }
    }

    fn borrow(data: &Data) -> Option<&[Self]> {
        Self::view(data)
    }
}
