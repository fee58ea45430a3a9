//! Tensors printed for people.

use std::fmt;

use super::{Complex, DType, Data, Tensor, shape_text};
use crate::ir::FloatKind;

const MOST_PRINTED: usize = 8;

/// The shortest text that reads back as the same value of this type.
fn float_text(value: f64, kind: FloatKind) -> String {
    let format = super::FloatFormat::of(kind);
    match kind {
        FloatKind::F64 => format!("{value:?}"),
        FloatKind::F32 => format!("{:?}", value as f32),
        _ => {
            let mut shortened = (0..9).filter_map(|digits| format!("{value:.digits$e}").parse().ok());
            format!("{:?}", shortened.find(|&short| format.round(short) == value).unwrap_or(value))
        }
    }
}

impl Tensor {
    /// Such as `2×3 f32`.
    pub fn type_text(&self) -> String {
        format!("{} {}", shape_text(self.shape()), self.element())
    }

    /// One stored value, exactly. Panics past the end.
    pub fn text_at(&self, index: usize) -> String {
        match (self.dtype(), self.data()) {
            (_, Data::String(values)) => format!("{:?}", String::from_utf8_lossy(&values[index])),
            (DType::Bool, _) => (self.int_at(index) != 0).to_string(),
            (DType::UInt(_), _) => (self.int_at(index) as u64).to_string(),
            (DType::Float(kind), _) => float_text(self.float_at(index), kind),
            (DType::Complex(kind), _) => {
                let value: Complex = self.lane_at(index);
                format!("({}, {})", float_text(value.re, kind), float_text(value.im, kind))
            }
            _ => self.int_at(index).to_string(),
        }
    }
}

/// The first few stored values, flattened.
impl fmt::Display for Tensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<String> = (0..self.len().min(MOST_PRINTED)).map(|index| self.text_at(index)).collect();
        match self.rank() {
            0 => f.write_str(&shown[0]),
            _ => write!(f, "[{}{}]", shown.join(", "), if self.len() > MOST_PRINTED { ", …" } else { "" }),
        }
    }
}
