//! Dense tensors of every element type: their storage, statistics and files. Knows no op.

mod array_file;
mod constant;
mod data;
mod dtype;
mod error;
mod floats;
mod halves;
mod images;
mod labels;
mod literal;
mod made_up;
mod npy;
mod npy_header;
pub mod quant;
mod safetensors;
mod saved;
mod shape;
mod stats;
mod stored_array;
mod text;

use std::borrow::Cow;
use std::sync::Arc;

pub use array_file::read_arrays;
pub(crate) use array_file::{ArrayFile, read_archive};
pub(crate) use data::{Complex, Data, Lane, Stored, each_storage};
pub use dtype::{DType, Element};
pub use error::Error;
pub(crate) use error::{Result, ensure, invalid, room_for, unsupported, with_room};
pub(crate) use floats::FloatFormat;
pub use halves::Half;
pub(crate) use halves::{round_to_bf16, round_to_f16};
pub(crate) use images::Photo;
pub use images::{PixelScaling, TensorPicture};
pub use labels::Labels;
pub(crate) use literal::TensorLiteral;
pub use made_up::Fill;
pub use npy::{read_npz, write_npy, write_npz};
pub(crate) use saved::SavedArray;
pub(crate) use shape::{Shape, count, shape_text, strides};
pub(crate) use stats::distance;
pub use stats::{Histogram, Stats};
pub(crate) use stored_array::{ArrayRows, StoredArray};

use crate::ir::Uniform;

/// Row-major and immutable; clones share their elements. A quantized tensor holds its stored integers.
#[derive(Clone, Debug)]
pub struct Tensor(Arc<Header>);

/// Behind a pointer of its own, because the machine moves and clones values far more often than it makes them.
#[derive(Clone, Debug)]
struct Header {
    shape: Shape,
    element: Element,
    data: Arc<Data>,
}

impl Tensor {
    /// `data` must be the storage of the element type, already rounded or wrapped to it.
    pub(crate) fn new(element: impl Into<Element>, shape: &[usize], data: impl Into<Data>) -> Result<Self> {
        let (element, data) = (element.into(), data.into());
        ensure!(data.len() == count(shape), "{} values do not fill the shape {}", data.len(), shape_text(shape));
        ensure!(data.holds(element.dtype), "the values are not of type {}", element.dtype);
        ensure!(shape.iter().all(|&size| size < 1 << 48), "the shape {} is too large", shape_text(shape));
        Ok(Self(Arc::new(Header { shape: shape.into(), element, data: Arc::new(data) })))
    }

    /// Converts each value to the element type.
    pub(crate) fn from_lanes<L: Lane>(element: impl Into<Element>, shape: &[usize], values: &[L]) -> Result<Self> {
        let element = element.into();
        let mut data = Data::with_capacity(element.dtype, values.len());
        L::store(values, element.dtype, &mut data);
        Self::new(element, shape, data)
    }

    /// Rounds to a float type, or truncates and saturates to an integer type. Does not quantize.
    pub(crate) fn from_floats(element: impl Into<Element>, shape: &[usize], values: &[f64]) -> Result<Self> {
        Self::from_lanes(element, shape, values)
    }

    /// Wraps to an integer type, or rounds to a float type.
    pub(crate) fn from_ints(element: impl Into<Element>, shape: &[usize], values: &[i64]) -> Result<Self> {
        Self::from_lanes(element, shape, values)
    }

    /// Like [`Self::from_floats`], without a copy where the type is `f32` or narrower.
    pub(crate) fn from_f32s(element: impl Into<Element>, shape: &[usize], mut values: Vec<f32>) -> Result<Self> {
        let element = element.into();
        match element.dtype {
            DType::F32 => {}
            DType::Float(kind) if kind.bits() < 32 => {
                let format = FloatFormat::of(kind);
                values.iter_mut().for_each(|value| *value = format.round((*value).into()) as f32);
            }
            _ => return Self::from_floats(element, shape, &values.into_iter().map(f64::from).collect::<Vec<_>>()),
        }
        Self::new(element, shape, values)
    }

    pub(crate) fn from_bools(shape: &[usize], values: impl IntoIterator<Item = bool>) -> Result<Self> {
        Self::new(DType::Bool, shape, values.into_iter().map(u8::from).collect::<Vec<_>>())
    }

    pub(crate) fn from_strings(shape: &[usize], values: Vec<Arc<[u8]>>) -> Result<Self> {
        Self::new(DType::String, shape, values)
    }

    /// Zeros, or empty strings. For a quantized type these are stored zeros, not real ones.
    pub(crate) fn zeros(element: impl Into<Element>, shape: &[usize]) -> Result<Self> {
        let element = element.into();
        let data = Data::zeros(element.dtype, room_for(shape, element.dtype)?);
        Self::new(element, shape, data)
    }

    pub fn shape(&self) -> &[usize] {
        &self.0.shape
    }

    pub fn rank(&self) -> usize {
        self.0.shape.len()
    }

    pub fn len(&self) -> usize {
        self.0.data.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn element(&self) -> &Element {
        &self.0.element
    }

    /// The storage type, for a quantized tensor.
    pub fn dtype(&self) -> DType {
        self.0.element.dtype
    }

    pub fn quant(&self) -> Option<&Uniform> {
        self.0.element.quant()
    }

    /// The memory that the elements take here, which for narrow types is more than on a device.
    pub(crate) fn bytes(&self) -> usize {
        self.len() * self.dtype().stored_bytes()
    }

    /// Equal for tensors that share their elements, while either lives.
    pub fn identity(&self) -> usize {
        Arc::as_ptr(&self.0.data) as usize
    }

    /// Keeps the identity from passing to another tensor, without keeping the elements.
    pub(crate) fn reserve_identity(&self) -> std::sync::Weak<Data> {
        Arc::downgrade(&self.0.data)
    }

    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1 || Arc::strong_count(&self.0.data) > 1
    }

    pub(crate) fn data(&self) -> &Data {
        &self.0.data
    }

    /// Copies the elements first if they are shared.
    pub(crate) fn data_mut(&mut self) -> &mut Data {
        Arc::make_mut(&mut Arc::make_mut(&mut self.0).data)
    }

    /// The elements without a copy, if they are stored as `T`: see [`Data`].
    pub(crate) fn stored<T: Stored>(&self) -> Result<&[T]> {
        T::view(&self.0.data).ok_or_else(|| Error::Unsupported(format!("elements of type {}", self.0.element)))
    }

    /// The same elements in another shape, without a copy.
    pub(crate) fn reshaped(&self, shape: &[usize]) -> Result<Self> {
        let fits = count(shape) == self.len() && shape.iter().all(|&size| size < 1 << 48);
        ensure!(fits, "cannot reshape {} to {}", shape_text(&self.0.shape), shape_text(shape));
        Ok(Self(Arc::new(Header { shape: shape.into(), element: self.0.element.clone(), data: self.0.data.clone() })))
    }

    /// A stretch of the first axis. Panics for a scalar, and past the end.
    pub(crate) fn rows(&self, rows: std::ops::Range<usize>) -> Result<Self> {
        let row = &self.shape()[1..];
        let kept = rows.start * count(row)..rows.end * count(row);
        let data: Data = each_storage!(self.data(), values => values[kept].to_vec().into());
        Self::new(self.element(), &[&[rows.len()], row].concat(), data)
    }

    /// The same stored values under other quantization parameters, or none.
    pub(crate) fn retyped(&self, element: impl Into<Element>) -> Result<Self> {
        let element = element.into();
        ensure!(element.dtype == self.dtype(), "expected elements of type {element}, found {}", self.0.element);
        Ok(Self(Arc::new(Header { shape: self.0.shape.clone(), element, data: self.0.data.clone() })))
    }

    pub(crate) fn lanes<L: Lane>(&self) -> Cow<'_, [L]> {
        if let Some(values) = L::borrow(&self.0.data) {
            return values.into();
        }
        let mut values = vec![L::default(); self.len()];
        L::load(&self.0.data, self.dtype(), 0, &mut values);
        values.into()
    }

    /// Stored values as numbers: the real part of a complex one, NaN for a string.
    pub fn floats(&self) -> Cow<'_, [f64]> {
        self.lanes()
    }

    pub(crate) fn f32s(&self) -> Cow<'_, [f32]> {
        match &*self.0.data {
            Data::F32(values) => values.into(),
            _ => self.floats().iter().map(|&value| value as f32).collect(),
        }
    }

    /// Stored values as integers. Floats are truncated, and unsigned values past `i64::MAX` wrap.
    pub fn ints(&self) -> Cow<'_, [i64]> {
        self.lanes()
    }

    pub(crate) fn strings(&self) -> Result<&[Arc<[u8]>]> {
        self.stored()
    }

    /// One stored value, as [`Self::floats`] gives it. Panics past the end.
    pub fn float_at(&self, index: usize) -> f64 {
        self.lane_at(index)
    }

    /// One stored value, as [`Self::ints`] gives it. Panics past the end.
    pub fn int_at(&self, index: usize) -> i64 {
        self.lane_at(index)
    }

    pub(crate) fn lane_at<L: Lane>(&self, index: usize) -> L {
        let mut value = [L::default()];
        L::load(&self.0.data, self.dtype(), index, &mut value);
        value[0]
    }

    fn only<L: Lane>(&self) -> Result<L> {
        ensure!(self.len() == 1 && self.dtype() != DType::String, "expected one number, found {}", self.type_text());
        Ok(self.lane_at(0))
    }

    /// The value of a tensor with one element.
    pub(crate) fn to_int(&self) -> Result<i64> {
        self.only()
    }

    /// The value of a tensor with one element.
    pub fn to_float(&self) -> Result<f64> {
        self.only()
    }

    /// Whether the only element is not zero.
    pub(crate) fn to_bool(&self) -> Result<bool> {
        Ok(self.to_float()? != 0.0)
    }

    /// The elements as the sizes of a shape.
    pub(crate) fn to_shape(&self) -> Result<Shape> {
        to_shape(&self.ints())
    }
}

/// Refuses negative sizes.
pub(crate) fn to_shape(sizes: &[i64]) -> Result<Shape> {
    ensure!(sizes.len() <= 1 << 10, "{} sizes are too many for a shape", sizes.len());
    sizes.iter().map(|&size| size.try_into().map_err(|_| invalid!("{size} cannot be a size or an axis"))).collect()
}

/// The same type, shape and bits, except that all NaNs are alike.
impl PartialEq for Tensor {
    fn eq(&self, other: &Self) -> bool {
        let same = |a: f64, b: f64| a.to_bits() == b.to_bits() || a.is_nan() && b.is_nan();
        self.0.shape == other.0.shape
            && self.0.element == other.0.element
            && match (&*self.0.data, &*other.0.data) {
                _ if self.identity() == other.identity() => true,
                (Data::F32(a), Data::F32(b)) => {
                    let have_same_bits = bytemuck::cast_slice::<f32, u32>(a) == bytemuck::cast_slice::<f32, u32>(b);
                    have_same_bits || a.iter().zip(b).all(|(&a, &b)| same(a.into(), b.into()))
                }
                (Data::F64(a), Data::F64(b)) => a.iter().zip(b).all(|(&a, &b)| same(a, b)),
                (Data::Complex(a), Data::Complex(b)) => {
                    a.iter().zip(b).all(|(a, b)| same(a.re, b.re) && same(a.im, b.im))
                }
                (a, b) => a == b,
            }
    }
}
