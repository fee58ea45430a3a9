//! Element types, and how the IR's types map onto them.

use std::fmt;
use std::sync::Arc;

use crate::ir::{FloatKind, QuantStorage, QuantType, Signedness, StorageEncoding, Type, TypeKind, Uniform};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DType {
    Bool,
    /// Signed or signless, of up to 64 bits.
    Int(u8),
    UInt(u8),
    Float(FloatKind),
    Complex(FloatKind),
    String,
}

impl DType {
    pub const I8: Self = Self::Int(8);
    pub(crate) const I16: Self = Self::Int(16);
    pub(crate) const I32: Self = Self::Int(32);
    pub(crate) const I64: Self = Self::Int(64);
    pub(crate) const U8: Self = Self::UInt(8);
    pub const F32: Self = Self::Float(FloatKind::F32);
    pub const F64: Self = Self::Float(FloatKind::F64);

    /// The element type of a shaped or scalar type; the storage type of a quantized one.
    pub(crate) fn of(ty: &Type) -> Option<Self> {
        let float = |kind: FloatKind| (kind.bits() <= 64).then_some(kind);
        Some(match ty.element().kind() {
            TypeKind::Int { bits: 1, .. } => Self::Bool,
            TypeKind::Int { bits, signedness } => Self::integer(*bits, *signedness != Signedness::Unsigned)?,
            TypeKind::Index => Self::I64,
            TypeKind::Float(kind) | TypeKind::Quant(QuantType::Calibrated { expressed: kind, .. }) => {
                Self::Float(float(*kind)?)
            }
            TypeKind::Complex(part) => match part.kind() {
                TypeKind::Float(kind) => Self::Complex(float(*kind)?),
                _ => return None,
            },
            TypeKind::Quant(QuantType::Uniform(uniform)) => Self::storing(&uniform.storage)?,
            TypeKind::Dialect { name, .. } => Self::of_tensorflow(name)?,
            _ => return None,
        })
    }

    fn of_tensorflow(name: &str) -> Option<Self> {
        let name = name.strip_prefix("tf_type.").or_else(|| name.strip_prefix("tf."))?;
        let name = name.strip_suffix("ref").unwrap_or(name);
        let bits = |prefix: &str| name.trim_start_matches('q').strip_prefix(prefix)?.parse().ok();
        Some(match name {
            "string" => Self::String,
            "bool" => Self::Bool,
            "half" => Self::Float(FloatKind::F16),
            "bfloat16" => Self::Float(FloatKind::BF16),
            "f32" => Self::F32,
            "f64" => Self::F64,
            "complex64" => Self::Complex(FloatKind::F32),
            "complex128" => Self::Complex(FloatKind::F64),
            _ => Self::integer(bits("int").or_else(|| bits("uint"))?, bits("int").is_some())?,
        })
    }

    pub(crate) fn integer(bits: u32, signed: bool) -> Option<Self> {
        (1..=64).contains(&bits).then_some(if signed { Self::Int(bits as u8) } else { Self::UInt(bits as u8) })
    }

    fn storing(storage: &QuantStorage) -> Option<Self> {
        Self::integer(storage.bits, storage.signed).filter(|_| storage.encoding == StorageEncoding::Integer)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::Complex(_))
    }

    /// Signed or unsigned, but not boolean.
    pub(crate) fn is_integer(self) -> bool {
        matches!(self, Self::Int(_) | Self::UInt(_))
    }

    /// The width on a device; 0 for a string.
    pub(crate) fn bits(self) -> u32 {
        match self {
            Self::Bool => 1,
            Self::Int(bits) | Self::UInt(bits) => bits.into(),
            Self::Float(kind) => kind.bits(),
            Self::Complex(kind) => 2 * kind.bits(),
            Self::String => 0,
        }
    }

    /// The type of a complex number's parts, or else the type itself.
    pub(crate) fn real(self) -> Self {
        match self {
            Self::Complex(kind) => Self::Float(kind),
            other => other,
        }
    }

    /// The least and greatest value of an integer or boolean type.
    pub(crate) fn int_range(self) -> (i128, i128) {
        match self {
            Self::Int(bits) => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            other => (0, (1 << other.bits().min(64)) - 1),
        }
    }

    /// Cuts an integer to this type's width. A boolean is whether it is not zero.
    pub(crate) fn wrap(self, value: i64) -> i64 {
        match self {
            Self::Bool => (value != 0).into(),
            Self::Int(bits) => value << (64 - bits) >> (64 - bits),
            Self::UInt(bits) => ((value as u64) << (64 - bits) >> (64 - bits)) as i64,
            _ => value,
        }
    }

    /// The number that a stored integer stands for.
    pub(crate) fn number(self, stored: i64) -> i128 {
        if self == Self::UInt(64) { (stored as u64).into() } else { stored.into() }
    }

    pub(crate) fn stored_bytes(self) -> usize {
        match self {
            Self::Bool | Self::Int(..=8) | Self::UInt(..=8) => 1,
            Self::Int(..=16) => 2,
            Self::Int(..=32) | Self::UInt(..=31) => 4,
            Self::Int(_) | Self::UInt(_) | Self::Float(FloatKind::F64) => 8,
            Self::Float(_) => 4,
            Self::Complex(_) | Self::String => 16,
        }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool => f.write_str("i1"),
            Self::Int(bits) => write!(f, "i{bits}"),
            Self::UInt(bits) => write!(f, "ui{bits}"),
            Self::Float(kind) => f.write_str(kind.name()),
            Self::Complex(kind) => write!(f, "complex<{}>", kind.name()),
            Self::String => f.write_str("string"),
        }
    }
}

/// An element type with its quantization parameters, if it has any.
#[derive(Clone, Debug)]
pub struct Element {
    pub(crate) dtype: DType,
    pub(crate) quant: Option<Arc<Uniform>>,
}

impl Element {
    /// The element of a shaped or scalar type; `None` if tensors cannot hold it.
    pub(crate) fn of(ty: &Type) -> Option<Self> {
        Some(Self { dtype: DType::of(ty)?, quant: ty.uniform().cloned().map(Arc::new) })
    }

    pub(crate) fn dtype(&self) -> DType {
        self.dtype
    }

    pub(crate) fn quant(&self) -> Option<&Uniform> {
        self.quant.as_deref()
    }

    /// The float type that a quantized type stands for, or else the type itself.
    pub(crate) fn expressed(&self) -> DType {
        self.quant().map_or(self.dtype, |uniform| DType::Float(uniform.expressed))
    }
}

impl PartialEq for Element {
    fn eq(&self, other: &Self) -> bool {
        self.dtype == other.dtype
            && match (&self.quant, &other.quant) {
                (Some(a), Some(b)) => Arc::ptr_eq(a, b) || a == b,
                (a, b) => a.is_none() && b.is_none(),
            }
    }
}

impl From<DType> for Element {
    fn from(dtype: DType) -> Self {
        Self { dtype, quant: None }
    }
}

impl From<&Element> for Element {
    fn from(element: &Element) -> Self {
        element.clone()
    }
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.quant.is_some() { "quantized " } else { "" }, self.dtype)
    }
}
