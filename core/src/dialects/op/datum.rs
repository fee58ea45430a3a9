//! The values that flow between ops at run time.

use std::fmt;
use std::sync::Arc;

use super::BufferView;
use crate::ir::{Attr, OpId};
use crate::tensor::{DType, Error, Result, Tensor, invalid, shape_text};

pub(crate) type Values = smallvec::SmallVec<[Datum; 2]>;

/// Cheap to clone. A scalar such as `i32` or `index` is a tensor of rank 0.
#[derive(Clone, Debug)]
pub enum Datum {
    Tensor(Tensor),
    /// A tuple or a list.
    Tuple(Arc<[Datum]>),
    Variant(Arc<Variant>),
    Resource(ResourceId),
    /// What it holds is in the machine: see `Machine::buffer`.
    Buffer(Arc<BufferView>),
    Attr(Attr),
    /// Orders ops and carries no data.
    Token,
    /// An optional operand that is left out, or a resource that holds nothing yet.
    None,
    /// On a branch that was not taken.
    Dead,
    /// Could not be computed, because of this op. The run's notes say why.
    Unknown(OpId),
}

/// A container that travels as one value, such as a TensorList.
#[derive(Clone, Debug)]
pub struct Variant {
    /// Such as `TensorList` or `Optional`.
    pub(crate) kind: &'static str,
    pub(crate) items: Vec<Datum>,
    /// What is known of the items before any is set. A size may be dynamic.
    pub(crate) item_shape: Option<Vec<i64>>,
    pub(crate) item_dtype: Option<DType>,
}

/// A resource's place in the machine's list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ResourceId(pub(super) usize);

impl ResourceId {
    pub fn index(self) -> usize {
        self.0
    }
}

impl Datum {
    pub fn as_tensor(&self) -> Option<&Tensor> {
        match self {
            Self::Tensor(tensor) => Some(tensor),
            _ => None,
        }
    }

    pub(crate) fn as_resource(&self) -> Option<ResourceId> {
        if let Self::Resource(id) = self { Some(*id) } else { None }
    }

    pub fn as_buffer(&self) -> Option<&BufferView> {
        if let Self::Buffer(view) = self { Some(view) } else { None }
    }

    /// The parts of a tuple or a variant; empty for anything else.
    pub fn items(&self) -> &[Datum] {
        match self {
            Self::Tuple(items) => items,
            Self::Variant(variant) => &variant.items,
            _ => &[],
        }
    }

    /// Calls `visit` with this value, or with each innermost part of it.
    pub(crate) fn visit_leaves<'a>(&'a self, visit: &mut dyn FnMut(&'a Datum)) {
        let mut pending = smallvec::SmallVec::<[&Datum; 4]>::from_slice(&[self]);
        while let Some(datum) = pending.pop() {
            match datum {
                Self::Tuple(_) | Self::Variant(_) => pending.extend(datum.items().iter().rev()),
                leaf => visit(leaf),
            }
        }
    }

    /// Turns an unknown value into the error that makes an op's results unknown.
    pub(crate) fn known(&self) -> Result<&Self> {
        match self {
            Self::Unknown(cause) => Err(Error::Unknown(*cause)),
            known => Ok(known),
        }
    }

    /// Whether a tensor's only element is not zero.
    pub(crate) fn holds(&self) -> Result<bool> {
        self.tensor()?.to_bool()
    }

    pub(crate) fn tensor(&self) -> Result<&Tensor> {
        self.known()?.as_tensor().ok_or_else(|| invalid!("expected a tensor, found {self}"))
    }
}

impl From<Tensor> for Datum {
    fn from(tensor: Tensor) -> Self {
        Self::Tensor(tensor)
    }
}

/// One short line.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Tensor(tensor) => write!(f, "{} {tensor}", tensor.type_text()),
            Self::Tuple(items) => write!(f, "a tuple of {}", items.len()),
            Self::Variant(variant) => write!(f, "{} of {}", variant.kind, variant.items.len()),
            Self::Resource(id) => write!(f, "resource {}", id.0),
            Self::Buffer(view) if view.shape().is_empty() => write!(f, "a buffer of one {}", view.dtype),
            Self::Buffer(view) => write!(f, "a buffer of {} {}", shape_text(view.shape()), view.dtype),
            Self::Attr(attr) => f.write_str(&attr.summary(80)),
            Self::Token => f.write_str("token"),
            Self::None => f.write_str("none"),
            Self::Dead => f.write_str("dead"),
            Self::Unknown(_) => f.write_str("unknown"),
        }
    }
}
