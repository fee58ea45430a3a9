//! Tensors from the IR's constants, and to and from raw bits.

use std::sync::Arc;

use super::{Complex, DType, Data, Element, FloatFormat, Lane, Result, Tensor};
use super::{each_storage, ensure, invalid, room_for, shape_text, strides, to_shape, unsupported};
use crate::ir::{Attr, ElementData, Elements, FloatKind, Literal, unescape};

/// How many words are decoded at a time, so that a huge constant is never held widened.
const BATCH: usize = 1 << 12;

impl Data {
    /// Appends elements given by their bits. A complex number is two words.
    fn push_bits(&mut self, dtype: DType, words: &[i64]) {
        match (&mut *self, dtype) {
            (Data::F32(out), DType::F32) => out.extend(words.iter().map(|&word| f32::from_bits(word as u32))),
            (Data::F32(out), DType::Float(kind)) => {
                let format = FloatFormat::of(kind);
                out.extend(words.iter().map(|&word| format.widen(word as u64)));
            }
            (Data::F64(out), _) => out.extend(words.iter().map(|&word| f64::from_bits(word as u64))),
            (Data::Complex(out), DType::Complex(kind)) => {
                let part = |word: i64| FloatFormat::of(kind).decode(word as u64);
                out.extend(words.chunks_exact(2).map(|pair| Complex::new(part(pair[0]), part(pair[1]))));
            }
            _ => i64::store(words, dtype, self),
        }
    }

    /// Little-endian elements, each padded to whole bytes.
    pub(super) fn from_bytes(dtype: DType, bytes: &[u8]) -> Self {
        fn words<const N: usize, T>(bytes: &[u8], read: impl Fn([u8; N]) -> T) -> Vec<T> {
            bytes.as_chunks().0.iter().map(|&word| read(word)).collect()
        }
        match dtype {
            DType::F32 => return words(bytes, f32::from_le_bytes).into(),
            DType::I32 => return words(bytes, i32::from_le_bytes).into(),
            DType::I8 => return bytemuck::cast_slice::<u8, i8>(bytes).to_vec().into(),
            _ => {}
        }
        let width = word_bytes(dtype);
        let mut data = Self::with_capacity(dtype, bytes.len() / element_bytes(dtype));
        for batch in bytes.chunks(width * BATCH) {
            let word = |bytes: &[u8]| bytes.iter().rev().fold(0, |word, &byte| word << 8 | i64::from(byte));
            data.push_bits(dtype, &batch.chunks_exact(width).map(word).collect::<Vec<_>>());
        }
        data
    }

    fn from_literals<'a>(dtype: DType, literals: impl Iterator<Item = Literal<'a>>) -> Result<Self> {
        let refuse = |literal| match literal {
            Literal::Word(text) | Literal::String(text) => invalid!("`{text:.40}` is not a value of type {dtype}"),
        };
        let mut data = Self::with_capacity(dtype, 0);
        let mut words = Vec::new();
        for literal in literals {
            let word = match (literal, dtype.real(), &mut data) {
                (Literal::String(text), _, Data::String(out)) => {
                    out.push(unescape(text).into());
                    continue;
                }
                (_, DType::String, _) => None,
                (Literal::Word(text), DType::Float(kind), _) if !text.starts_with("0x") => {
                    text.parse().ok().map(|value| match kind {
                        FloatKind::F32 => (value as f32).to_bits().into(),
                        _ => FloatFormat::of(kind).encode(value) as i64,
                    })
                }
                _ => literal.int(),
            };
            words.push(word.ok_or_else(|| refuse(literal))?);
            if words.len() == BATCH {
                data.push_bits(dtype, &std::mem::take(&mut words));
            }
        }
        data.push_bits(dtype, &words);
        Ok(data)
    }

    /// The values of a constant that should hold `len` of them, a splat spelled out.
    fn decode(dtype: DType, source: &ElementData, len: usize) -> Result<Self> {
        let mut data = match source {
            ElementData::Literal(text) => Self::from_literals(dtype, text.literals())?,
            ElementData::Hex(text) if dtype == DType::String => {
                vec![Arc::from(format!("0x{}", text.as_str()).as_bytes())].into()
            }
            ElementData::Hex(text) => {
                let bytes = text.hex_bytes().ok_or_else(|| invalid!("the constant's hex digits are damaged"))?;
                let is_packed = dtype == DType::Bool && bytes.len() != len && bytes.len() == len.div_ceil(8);
                if is_packed {
                    (0..len).map(|index| bytes[index / 8] >> (index % 8) & 1).collect::<Vec<u8>>().into()
                } else {
                    ensure!(bytes.len() % element_bytes(dtype) == 0, "the constant ends inside an element");
                    Self::from_bytes(dtype, &bytes)
                }
            }
            ElementData::Stored(stored) => {
                let bytes = stored.read().map_err(|cause| invalid!("the constant cannot be read: {cause}"))?;
                let is_whole = dtype != DType::String && bytes.len() % element_bytes(dtype) == 0;
                ensure!(is_whole, "the constant ends inside an element");
                Self::from_bytes(dtype, &bytes)
            }
            ElementData::Sparse { .. } | ElementData::Elided => {
                return Err(invalid!("the constant's values are elided"));
            }
        };
        if data.len() == 1 {
            each_storage!(&mut data, values => values.resize(len, values[0].to_owned()));
        }
        ensure!(data.len() == len, "the constant has {} values, but its type holds {len}", data.len());
        Ok(data)
    }
}

fn word_bytes(dtype: DType) -> usize {
    dtype.real().bits().div_ceil(8).max(1) as usize
}

pub(super) fn element_bytes(dtype: DType) -> usize {
    word_bytes(dtype) * if dtype.is_complex() { 2 } else { 1 }
}

impl Tensor {
    /// Decodes a constant. An elided one is an error.
    pub(crate) fn from_elements(elements: &Elements) -> Result<Self> {
        let ty = elements.ty();
        let element = Element::of(ty).ok_or_else(|| unsupported!("constants of type {ty}"))?;
        let shape = to_shape(ty.shape().ok_or_else(|| invalid!("a constant cannot have the type {ty}"))?)?;
        let len = room_for(&shape, element.dtype)?;
        let ElementData::Sparse { indices, values } = &elements.data else {
            return Self::new(&element, &shape, Data::decode(element.dtype, &elements.data, len)?);
        };
        let indices: Option<Vec<i64>> = indices.literals().map(Literal::int).collect();
        let mut indices = to_positions(indices.ok_or_else(|| invalid!("the sparse indices are not integers"))?)?;
        if indices.len() == 1 {
            indices.resize(shape.len().max(1), indices[0]);
        }
        let (mut dense, steps) = (Self::zeros(&element, &shape)?, strides(&shape));
        let points = indices.chunks_exact(shape.len().max(1));
        let values = Data::decode(element.dtype, values, points.len())?;
        for (from, point) in points.enumerate() {
            let inside = point.iter().zip(&shape).all(|(index, size)| index < size);
            ensure!(inside, "the sparse index {point:?} is outside {}", shape_text(&shape));
            let to: usize = point.iter().zip(&steps).map(|(index, step)| index * step).sum();
            each_storage!(dense.data_mut(), out => copy_one(out, to, &values, from));
        }
        Ok(dense)
    }

    /// Decodes a dense constant, or makes a scalar of a number, a boolean or a string.
    pub fn from_attr(attr: &Attr) -> Result<Self> {
        let dtype = |ty: &Option<crate::ir::Type>, usual| match ty {
            Some(ty) => DType::of(ty).ok_or_else(|| unsupported!("constants of type {ty}")),
            None => Ok(usual),
        };
        match attr.bare() {
            Attr::Elements(elements) => Self::from_elements(elements),
            Attr::Bool(value) => Self::from_bools(&[], [*value]),
            Attr::Int(value, ty) => Self::from_ints(dtype(ty, DType::I64)?, &[], &[*value]),
            Attr::Float(value, ty) => Self::from_floats(dtype(ty, DType::F64)?, &[], &[*value]),
            Attr::String(bytes) => Self::from_strings(&[], vec![bytes.clone()]),
            other => Err(unsupported!("the constant `{}`", other.summary(40))),
        }
    }

    /// Elements from their bits. A complex number is two words.
    pub(crate) fn from_bits(element: impl Into<Element>, shape: &[usize], words: &[i64]) -> Result<Self> {
        let element = element.into();
        let mut data = Data::with_capacity(element.dtype, words.len());
        data.push_bits(element.dtype, words);
        Self::new(element, shape, data)
    }

    /// Each element's bits; those above its width are unspecified. A complex number is two words.
    pub(crate) fn to_bits(&self) -> Vec<i64> {
        let DType::Float(kind) = self.dtype().real() else { return self.ints().into_owned() };
        let format = FloatFormat::of(kind);
        match self.data() {
            Data::F32(values) if kind == FloatKind::F32 => values.iter().map(|value| value.to_bits().into()).collect(),
            Data::F32(values) => values.iter().map(|&value| format.narrow(value) as i64).collect(),
            Data::Complex(values) => {
                values.iter().flat_map(|value| [value.re, value.im]).map(|part| format.encode(part) as i64).collect()
            }
            _ => self.floats().iter().map(|value| value.to_bits() as i64).collect(),
        }
    }

    /// Little-endian elements, each padded to whole bytes.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let width = word_bytes(self.dtype());
        match self.data() {
            Data::F32(values) if width == 4 => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            Data::I8(values) => bytemuck::cast_slice(values).to_vec(),
            Data::U8(values) => values.clone(),
            _ => self.to_bits().iter().flat_map(|word| word.to_le_bytes().into_iter().take(width)).collect(),
        }
    }
}

fn to_positions(indices: Vec<i64>) -> Result<Vec<usize>> {
    indices.into_iter().map(|index| index.try_into().map_err(|_| invalid!("a sparse index is {index}"))).collect()
}

fn copy_one<T: super::Stored>(out: &mut [T], to: usize, values: &Data, from: usize) {
    if let Some(values) = T::view(values) {
        out[to] = values[from].clone();
    }
}
