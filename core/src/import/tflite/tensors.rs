//! A tensor of the file, and its type in MLIR.

use std::fmt::Write;

use crate::import::Damage;
use crate::import::flatbuffer::Table;
use crate::import::spelling::{double, sizes};
use crate::ir::FloatKind;
use crate::source::ByteRange;

const MOST_AXES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Signed,
    Unsigned,
    Bool,
    Float(FloatKind),
    Text,
    /// Shown only as bytes.
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct ElementType {
    pub text: &'static str,
    /// As stored; 0 where elements have no fixed size.
    pub bits: u8,
    pub encoding: Encoding,
}

impl ElementType {
    const UNKNOWN: Self = Self { text: "!tfl.unknown", bits: 0, encoding: Encoding::Other };

    pub(super) fn of(code: u8) -> Option<Self> {
        use Encoding::*;
        const BY_CODE: &[(&str, u8, Encoding)] = &[
            ("f32", 32, Float(FloatKind::F32)),
            ("f16", 16, Float(FloatKind::F16)),
            ("i32", 32, Signed),
            ("ui8", 8, Unsigned),
            ("i64", 64, Signed),
            ("!tf_type.string", 0, Text),
            ("i1", 8, Bool),
            ("i16", 16, Signed),
            ("complex<f32>", 64, Other),
            ("i8", 8, Signed),
            ("f64", 64, Float(FloatKind::F64)),
            ("complex<f64>", 128, Other),
            ("ui64", 64, Unsigned),
            ("!tf_type.resource", 0, Other),
            ("!tf_type.variant", 0, Other),
            ("ui32", 32, Unsigned),
            ("ui16", 16, Unsigned),
            ("i4", 4, Signed),
            ("bf16", 16, Float(FloatKind::BF16)),
            ("i2", 2, Signed),
            ("ui4", 4, Unsigned),
            ("f8E4M3FN", 8, Other),
            ("f8E5M2", 8, Other),
        ];
        BY_CODE.get(usize::from(code)).map(|&(text, bits, encoding)| Self { text, bits, encoding })
    }

    /// The type of a quantized constant's stored values, which has no sign.
    pub(super) fn signless(self) -> Self {
        Self { text: self.text.trim_start_matches('u'), encoding: Encoding::Signed, ..self }
    }
}

pub(super) const UNREADABLE_TYPE: &str = "tensor<*x!tfl.unknown>";

/// `None` is an unknown rank, and a negative size an unknown one.
pub(super) fn tensor_type(shape: Option<&[i32]>, element: &str) -> String {
    format!("tensor<{}{element}>", shape.map_or_else(|| "*x".into(), sizes))
}

/// What the graph does with a tensor.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub is_input: bool,
    pub is_computed: bool,
    pub uses: usize,
    pub uses_as_weights: usize,
}

/// Scales that are tensors of their own, by index.
pub(super) struct Blockwise {
    pub scales: i32,
    pub zero_points: i32,
    pub block_size: i32,
}

pub(super) struct FileTensor<'a> {
    pub table: Table<'a>,
    pub name: String,
    pub element: ElementType,
    pub shape: Vec<i32>,
    pub ty: String,
    pub usage: Usage,
    pub is_quantized: bool,
    /// Of a tensor that has only one.
    pub zero_point: i64,
    pub blockwise: Option<Blockwise>,
    /// The least and greatest values that calibration saw.
    pub calibrated: Option<[f32; 2]>,
    /// The values of a 64-bit bias that is shown as one of 32 bits.
    pub narrowed: Option<ByteRange>,
    /// What it has that we do not know.
    pub novelty: Option<String>,
}

pub(super) mod slot {
    pub(super) const SHAPE: u16 = 0;
    pub(super) const TYPE: u16 = 1;
    pub(in super::super) const BUFFER: u16 = 2;
    pub(super) const NAME: u16 = 3;
    pub(super) const QUANTIZATION: u16 = 4;
    pub(in super::super) const IS_VARIABLE: u16 = 5;
    pub(in super::super) const SPARSITY: u16 = 6;
    pub(super) const SHAPE_SIGNATURE: u16 = 7;
    pub(super) const HAS_RANK: u16 = 8;
    pub(super) const VARIANT_TYPES: u16 = 9;
    pub(in super::super) const EXTERNAL_BUFFER: u16 = 10;
}

fn shape_at(table: Table, slot: u16) -> Result<Vec<i32>, Damage> {
    let shape = table.scalars(slot)?;
    if shape.len() > MOST_AXES {
        Err(table.damage(format_args!("a shape has {} axes", shape.len())))
    } else {
        Ok(shape)
    }
}

impl<'a> FileTensor<'a> {
    pub(super) fn read(table: Table<'a>, usage: Usage) -> Result<Self, Damage> {
        let code = table.get(slot::TYPE)?;
        let known = ElementType::of(code);
        let mut tensor = Self {
            table,
            name: table.string(slot::NAME)?.unwrap_or_default(),
            element: known.unwrap_or(ElementType::UNKNOWN),
            shape: shape_at(table, slot::SHAPE)?,
            ty: String::new(),
            usage,
            is_quantized: false,
            zero_point: 0,
            blockwise: None,
            calibrated: None,
            narrowed: None,
            novelty: known.is_none().then(|| format!("element type {code}")),
        };
        let quantized = table.table(slot::QUANTIZATION)?.map(|found| tensor.read_quantization(found)).transpose()?;
        let element = match (quantized.flatten(), table.tables(slot::VARIANT_TYPES)?.first()) {
            (Some(quantized), _) => quantized,
            (_, Some(&inner)) if tensor.element.text == "!tf_type.variant" => variant_type(inner)?,
            _ => tensor.element.text.into(),
        };
        let signature = shape_at(table, slot::SHAPE_SIGNATURE)?;
        let shape = if signature.is_empty() || tensor.is_constant() { &tensor.shape } else { &signature };
        // Old files do not tell a scalar from a tensor of unknown rank.
        let has_rank = !shape.is_empty() || table.get(slot::HAS_RANK)? || tensor.is_constant();
        tensor.ty = tensor_type(has_rank.then_some(shape), &element);
        Ok(tensor)
    }

    /// True also for a variable, and for a tensor whose values are missing.
    pub(super) fn is_constant(&self) -> bool {
        !self.usage.is_input && !self.usage.is_computed
    }

    /// MLIR's quantized types end at 32 bits. LiteRT's importer cuts wider biases off, and we do where that loses nothing.
    pub(super) fn narrow(&mut self, stored: &[u8]) {
        let values =
            stored.as_chunks().0.iter().map(|&word| i32::try_from(i64::from_le_bytes(word)).map(i32::to_le_bytes));
        if let Ok(values) = values.collect::<Result<Vec<_>, _>>() {
            self.narrowed = Some(values.into_flattened().into());
            self.element = ElementType { text: "i32", bits: 32, ..self.element };
            self.ty = self.ty.replace("uniform<i64", "uniform<i32");
        }
    }

    /// Gives the element type, if that is a quantized one.
    fn read_quantization(&mut self, table: Table) -> Result<Option<String>, Damage> {
        const BLOCKWISE: u8 = 2;
        let is_integer = matches!(self.element.encoding, Encoding::Signed | Encoding::Unsigned);
        match (table.get::<u8>(4)?, table.table(5)?) {
            (0, _) => {}
            (BLOCKWISE, Some(details)) if is_integer && self.is_constant() && !details.has(3)? => {
                let block_size = details.get(2)?;
                self.blockwise = Some(Blockwise { scales: details.get(0)?, zero_points: details.get(1)?, block_size });
                return Ok(None);
            }
            (kind, _) => {
                self.novelty = Some(format!("quantization of kind {kind} in this form"));
                return Ok(None);
            }
        }
        let scales: Vec<f32> = table.scalars(2)?;
        if scales.is_empty() || !is_integer {
            if let ([least], [most]) = (&table.scalars::<f32>(0)?[..], &table.scalars::<f32>(1)?[..]) {
                self.calibrated = (self.element.encoding == Encoding::Float(FloatKind::F32)).then_some([*least, *most]);
            }
            return Ok(None);
        }
        let zero_points: Vec<i64> = table.scalars(3)?;
        if zero_points.len() > 1 && zero_points.len() != scales.len() {
            return Err(table.damage(format_args!("{} scales have {} zero points", scales.len(), zero_points.len())));
        }
        if scales.iter().any(|scale| !scale.is_finite()) {
            return Err(table.damage("a scale is not finite"));
        }
        self.is_quantized = true;
        self.zero_point = zero_points.first().copied().unwrap_or(0);
        let mut pairs = String::new();
        for (index, scale) in scales.iter().enumerate() {
            pairs += if index > 0 { "," } else { "" };
            pairs += &double((*scale).into());
            match zero_points.get(index).copied().unwrap_or(self.zero_point) {
                0 => {}
                zero_point => _ = write!(pairs, ":{zero_point}"),
            }
        }
        if scales.len() == 1 {
            return Ok(Some(format!("!quant.uniform<{}:f32, {pairs}>", self.storage())));
        }
        // Old files give a bias the axis of its weights.
        let axis = if self.shape.len() == 1 { 0 } else { table.get::<u32>(6)? as usize };
        if !self.shape.is_empty() && self.shape.get(axis).is_none_or(|&size| size as usize != scales.len()) {
            return Err(table.damage(format_args!(
                "{} scales do not fit axis {axis} of {:?}",
                scales.len(),
                self.shape
            )));
        }
        Ok(Some(format!("!quant.uniform<{}:f32:{axis}, {{{pairs}}}>", self.storage())))
    }

    fn storage(&self) -> String {
        let is_weights = self.is_constant() && self.usage.uses > 0 && self.usage.uses == self.usage.uses_as_weights;
        match self.element.text {
            "i8" if is_weights => "i8<-127:127>".into(),
            "ui8" if is_weights => "u8<1:255>".into(),
            other => other.replace("ui", "u"),
        }
    }
}

fn variant_type(inner: Table) -> Result<String, Damage> {
    let shape = shape_at(inner, 0)?;
    let element = ElementType::of(inner.get(1)?).unwrap_or(ElementType::UNKNOWN);
    let has_rank = !shape.is_empty() || inner.get(2)?;
    Ok(format!("!tf_type.variant<{}>", tensor_type(has_rank.then_some(&shape), element.text)))
}
