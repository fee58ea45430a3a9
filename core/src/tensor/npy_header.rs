//! The header of an `.npy` file. It is a Python literal, but a parser of those can be made to run for hours.

use std::io::Read;

use regex::{Regex, regex};

use super::DType;
use crate::ir::FloatKind;

/// NumPy itself refuses a header of over 10,000 bytes.
const MOST_BYTES: usize = 1 << 16;
pub(super) const MAGIC: &[u8] = b"\x93NUMPY";

pub(super) struct ArrayHeader {
    pub dtype: DType,
    /// The bytes of one element.
    pub width: usize,
    /// The bytes of each number or character within an element, if they are big-endian.
    pub swapped: Option<usize>,
    pub is_unicode: bool,
    /// Single bytes of a type that the file does not name.
    pub is_opaque: bool,
    pub is_column_major: bool,
    pub shape: Vec<usize>,
}

/// From a type such as `<f4`, its letter and its size.
fn dtype(letter: &str, size: usize) -> Option<DType> {
    Some(match (letter, size) {
        ("b", 1) => DType::Bool,
        ("i", 1 | 2 | 4 | 8) => DType::Int(size as u8 * 8),
        ("u", 1 | 2 | 4 | 8) => DType::UInt(size as u8 * 8),
        ("f", 2) => DType::Float(FloatKind::F16),
        ("f", 4) => DType::F32,
        ("f", 8) => DType::F64,
        ("c", 8) => DType::Complex(FloatKind::F32),
        ("c", 16) => DType::Complex(FloatKind::F64),
        // These are how NumPy saves the types of `ml_dtypes`.
        ("f", 1) => DType::Float(FloatKind::F8E5M2),
        ("c", 4) => DType::Complex(FloatKind::F16),
        ("V", 1) => DType::U8,
        ("V", 2) => DType::Float(FloatKind::BF16),
        ("S" | "U", 1..) => DType::String,
        _ => return None,
    })
}

fn text(reader: &mut dyn Read) -> Result<String, String> {
    let mut take = |count: usize| {
        let mut bytes = vec![0; count];
        reader.read_exact(&mut bytes).map(|()| bytes).map_err(|cause| format!("its header cannot be read: {cause}"))
    };
    let length_bytes = match take(MAGIC.len() + 2)?.strip_prefix(MAGIC) {
        Some([1, _]) => 2,
        Some([2 | 3, _]) => 4,
        Some([version, _]) => return Err(format!("no support for version {version} of NumPy's format")),
        _ => return Err("not a NumPy array".into()),
    };
    match take(length_bytes)?.iter().rev().fold(0, |length, &byte| length << 8 | usize::from(byte)) {
        length @ ..=MOST_BYTES => Ok(String::from_utf8_lossy(&take(length)?).into_owned()),
        length => Err(format!("its header claims to have {length} bytes")),
    }
}

impl ArrayHeader {
    pub(super) fn read(reader: &mut dyn Read) -> Result<Self, String> {
        let text = text(reader)?;
        let find = |pattern: &Regex, what: &str| {
            let found = pattern.captures(&text).and_then(|found| found.get(1));
            found.map(|found| found.as_str()).ok_or_else(|| format!("its header has no {what}"))
        };
        let name = find(regex!(r#"['"]descr['"] *: *['"]([^'"]*)['"]"#), "plain element type")?;
        if name == "|O" {
            return Err("it holds Python objects, such as a dict or a ragged list; save plain arrays".into());
        }
        let refuse = || format!("no support for NumPy's type {:?}", &name[..name.floor_char_boundary(20)]);
        let (letter, size) = name.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1).ok_or_else(refuse)?;
        let size = size.parse::<u32>().map_err(|_| refuse())? as usize;
        let dtype = dtype(letter, size).ok_or_else(refuse)?;
        let (width, unit) = match letter {
            "U" => (size.saturating_mul(4), 4),
            "S" => (size, 1),
            "c" => (size, size / 2),
            _ => (size, size),
        };
        let shape = regex!(r#"['"]shape['"] *: *\(([^()]*)\)"#);
        // Python 2 wrote `3L`.
        let sizes = find(shape, "shape")?.split(',').map(str::trim).filter(|size| !size.is_empty());
        let size =
            |text: &str| text.trim_end_matches('L').parse().map_err(|_| format!("its shape has the size {text:.20?}"));
        Ok(Self {
            dtype,
            width,
            swapped: name.starts_with('>').then_some(unit),
            is_unicode: letter == "U",
            is_opaque: letter == "V" && width == 1,
            is_column_major: find(regex!(r#"['"]fortran_order['"] *: *(True|False)"#), "order")? == "True",
            shape: sizes.map(size).collect::<Result<_, _>>()?,
        })
    }
}
