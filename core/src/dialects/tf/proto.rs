//! The Protocol Buffers in attributes: messages of integers, and a tensor in the text format.

use prost::Message;

use super::operands::*;
use crate::import::c_string;

macro_rules! numbers {
    ($($field:ident $tag:literal)*) => {
        /// Any message whose fields are all integers or lists of them, such as XLA's dimension numbers.
        #[derive(Message)]
        pub(super) struct Numbers {
            $(#[prost(int64, repeated, tag = $tag)] $field: Vec<i64>,)*
        }

        impl Numbers {
            pub(super) fn list(&self, field: u64) -> Vec<i64> {
                match field {
                    $($tag => self.$field.clone(),)*
                    _ => Vec::new(),
                }
            }
        }
    };
}

numbers!(f1 1 f2 2 f3 3 f4 4 f5 5 f6 6 f7 7 f8 8 f9 9 f10 10 f11 11 f12 12);

impl Numbers {
    pub(super) fn of(cx: &Cx, attribute: &str) -> Result<Self> {
        let read = if let Attr::String(bytes) = cx.attr(attribute)? { Self::decode(&bytes[..]).ok() } else { None };
        read.ok_or_else(|| invalid!("the attribute `{attribute}` is not a serialized message of integers"))
    }

    /// A field that is left out is zero.
    pub(super) fn one(&self, field: u64) -> i64 {
        self.list(field).pop().unwrap_or(0)
    }
}

/// The bytes that an attribute's text has as `"0x…"`.
pub(in crate::dialects) fn hex_bytes(attribute: &str) -> Option<Vec<u8>> {
    let hex = attribute.split_once("\"0x")?.1.split('"').next()?;
    let mut bytes = vec![0; hex.len() / 2];
    faster_hex::hex_decode(hex.as_bytes(), &mut bytes).is_ok().then_some(bytes)
}

/// Decodes `#tf_type<tensor_proto : "0x…">`, which is how `qint8` weights are printed. `None` for any other
/// encoding, or for contents that do not fill the shape.
pub(super) fn tensor(attribute: &str, dtype: DType, shape: &[usize]) -> Result<Option<Tensor>> {
    let text = hex_bytes(attribute).and_then(|text| String::from_utf8(text).ok());
    let Some(text) = text.filter(|text| text.starts_with("tftensor$")) else { return Ok(None) };
    let (len, width) = (room_for(shape, dtype)?, dtype.bits() as usize / 8);
    if let Some((_, content)) = text.split_once("tensor_content: \"") {
        let bytes = content.rsplit_once('"').map(|(inside, _)| c_string::unescaped(inside));
        let Some(bytes) = bytes.filter(|bytes| width > 0 && bytes.len() == len * width) else {
            return Ok(None);
        };
        return kernels::bitcast(&Tensor::new(DType::U8, &[len, width], bytes)?, dtype)?.reshaped(shape).map(Some);
    }
    // A list that is short repeats its last value.
    let listed = text.split("int_val:").skip(1).map(|rest| rest.split_whitespace().next()?.parse().ok());
    match listed.collect::<Option<Vec<i64>>>() {
        Some(mut values) if let Some(&last) = values.last() => {
            values.resize(len, last);
            Tensor::from_ints(dtype, shape, &values).map(Some)
        }
        _ => Ok(None),
    }
}
