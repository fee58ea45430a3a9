//! The parameters of `!quant.*` types, and of VHLO's versions of them.

use super::fault::Parsed;
use super::parser::Parser;
use crate::ir::{
    FloatKind, Granularity, Literal, QuantStorage, QuantType, Signedness, StorageEncoding, TypeKind, Uniform,
};

/// Scales and zero points, with the shape that their braces give.
#[derive(Default)]
struct ScaleGrid {
    scales: Vec<f64>,
    zero_points: Vec<i64>,
    grid: Vec<usize>,
}

fn full_range(bits: u32, signed: bool) -> QuantStorage {
    let name = format!("{}{bits}", if signed { 'i' } else { 'u' });
    let (min, max) = if signed { (-1i128 << (bits - 1), (1i128 << (bits - 1)) - 1) } else { (0, (1i128 << bits) - 1) };
    QuantStorage {
        name: name.into(),
        bits,
        signed,
        min: min as i64,
        max: max.min(i64::MAX.into()) as i64,
        encoding: StorageEncoding::Integer,
    }
}

/// `i8`, `u4` or `f8E5M2`, with its whole range.
fn named_storage(name: &str) -> Option<QuantStorage> {
    let Some(kind) = FloatKind::from_name(name) else {
        let (prefix, digits) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
        let bits = digits.parse().ok().filter(|bits| (1..=64).contains(bits))?;
        return matches!(prefix, "i" | "si" | "u" | "ui").then(|| full_range(bits, !prefix.starts_with('u')));
    };
    let max = match kind {
        FloatKind::F4E2M1FN => 6,
        FloatKind::F6E3M2FN => 28,
        FloatKind::F8E4M3B11FNUZ => 30,
        FloatKind::F8E4M3 | FloatKind::F8E4M3FNUZ => 240,
        FloatKind::F8E4M3FN => 448,
        FloatKind::F8E5M2 | FloatKind::F8E5M2FNUZ => 57_344,
        _ => return None,
    };
    Some(QuantStorage {
        name: name.into(),
        bits: kind.bits(),
        signed: true,
        min: -max,
        max,
        encoding: StorageEncoding::Float,
    })
}

impl Parser<'_> {
    pub(super) fn quant_type(&mut self, name: &str) -> Parsed<QuantType> {
        self.cursor.expect("<")?;
        let quant = match name {
            "quant.uniform" => self.uniform()?,
            "quant.any" => {
                let storage = self.storage()?;
                QuantType::Any { storage, expressed: self.cursor.eat(":").then(|| self.expressed()).transpose()? }
            }
            "quant.quantile" => QuantType::Any { storage: self.quantiles()?, expressed: None },
            "quant.calibrated" => {
                let expressed = self.expressed()?;
                let (min, max) = self.bounds(Self::real)?;
                QuantType::Calibrated { expressed, min, max }
            }
            _ => return Err(self.cursor.expected("a quantized type")),
        };
        self.cursor.expect(">")?;
        Ok(quant)
    }

    fn real(&mut self) -> Parsed<f64> {
        let fault = self.cursor.expected("a number");
        Literal::Word(self.cursor.number()?).float(FloatKind::F64).ok_or(fault)
    }

    fn axis(&mut self) -> Parsed<usize> {
        self.cursor.digits().map(|axis| axis as usize)
    }

    /// `<low:high>`
    fn bounds<T>(&mut self, bound: fn(&mut Self) -> Parsed<T>) -> Parsed<(T, T)> {
        self.cursor.expect("<")?;
        let low = bound(self)?;
        self.cursor.expect(":")?;
        let high = bound(self)?;
        self.cursor.expect(">")?;
        Ok((low, high))
    }

    fn storage(&mut self) -> Parsed<QuantStorage> {
        let fault = self.cursor.expected("a storage type");
        let storage = if self.cursor.peek() == b'!' {
            let ty = self.ty()?;
            let TypeKind::Quant(QuantType::Any { storage, expressed: None }) = ty.kind() else { return Err(fault) };
            storage.clone()
        } else {
            named_storage(self.cursor.word()?).ok_or(fault)?
        };
        self.narrowed(storage)
    }

    /// Applies `<min:max>`, if it is there.
    fn narrowed(&mut self, mut storage: QuantStorage) -> Parsed<QuantStorage> {
        let fault = self.cursor.expected("a range from low to high");
        if self.cursor.sees("<") {
            (storage.min, storage.max) = self.bounds(|parser| parser.cursor.integer())?;
        }
        if storage.min > storage.max { Err(fault) } else { Ok(storage) }
    }

    /// `ui2:f16, {-1.0, 0.0, 0.5, 1.0}`, and perhaps `, <min:max>`.
    fn quantiles(&mut self) -> Parsed<QuantStorage> {
        let index = self.storage()?;
        self.cursor.expect(":")?;
        let name = format!("quantile<{}:{}>", index.name, self.ty()?).into();
        self.cursor.expect(",")?;
        let fault = self.cursor.expected("at least one quantile");
        let table = Some(self.list("{", "}", Self::real)?).filter(|table| !table.is_empty()).ok_or(fault)?;
        self.cursor.eat(",");
        self.narrowed(QuantStorage { name, encoding: StorageEncoding::Quantiles(table.into()), ..index })
    }

    fn expressed(&mut self) -> Parsed<FloatKind> {
        let fault = self.cursor.expected("a float type");
        match self.ty()?.kind() {
            TypeKind::Float(kind) => Ok(*kind),
            _ => Err(fault),
        }
    }

    fn uniform(&mut self) -> Parsed<QuantType> {
        let storage = self.storage()?;
        self.cursor.expect(":")?;
        let expressed = self.expressed()?;
        let mut granularity = match self.cursor.eat(":") {
            false => Granularity::PerTensor,
            true if self.cursor.sees("{") => {
                let blocks = self.list("{", "}", |parser| {
                    let axis = parser.axis()?;
                    parser.cursor.expect(":")?;
                    Ok((axis, parser.cursor.integer()?))
                })?;
                Granularity::SubChannel { blocks, grid: Vec::new() }
            }
            true => Granularity::PerAxis(self.axis()?),
        };
        self.cursor.expect(",")?;
        let fault = self.cursor.expected("scales that fit the granularity");
        let mut found = ScaleGrid::default();
        self.scales(&mut found, 0)?;
        let fits = match &mut granularity {
            Granularity::PerTensor => found.scales.len() == 1,
            Granularity::PerAxis(_) => !found.scales.is_empty(),
            Granularity::SubChannel { grid, .. } => {
                *grid = found.grid;
                let cells = grid.iter().try_fold(1usize, |cells, &size| cells.checked_mul(size));
                !found.scales.is_empty() && cells == Some(found.scales.len())
            }
        };
        let ScaleGrid { scales, zero_points, .. } = found;
        fits.then_some(QuantType::Uniform(Uniform { storage, expressed, granularity, scales, zero_points }))
            .ok_or(fault)
    }

    fn scales(&mut self, found: &mut ScaleGrid, level: usize) -> Parsed<()> {
        if !self.cursor.sees("{") {
            found.scales.push(self.real()?);
            found.zero_points.push(if self.cursor.eat(":") { self.cursor.integer()? } else { 0 });
            return Ok(());
        }
        let count = self.nested(|parser| parser.list("{", "}", |parser| parser.scales(found, level + 1)))?.len();
        found.grid.resize(found.grid.len().max(level + 1), 0);
        found.grid[level] = count;
        Ok(())
    }

    /// `<storage:expressed, scale:zero, min:max, flags>`, or per axis `<…, axis, [scales], [zeros], min:max, flags>`.
    pub(super) fn vhlo_quant_type(&mut self, name: &str) -> Parsed<QuantType> {
        self.cursor.expect("<")?;
        let fault = self.cursor.expected("VHLO's quantization parameters");
        let TypeKind::Int { bits: bits @ 1..=64, signedness } = *self.ty()?.kind() else { return Err(fault) };
        self.cursor.expect(":")?;
        let expressed = self.expressed()?;
        self.cursor.expect(",")?;
        let mut found = ScaleGrid::default();
        let mut granularity = Granularity::PerTensor;
        if name.contains("per_axis") {
            granularity = Granularity::PerAxis(self.axis()?);
            self.cursor.expect(",")?;
            found.scales = self.list("[", "]", Self::real)?;
            self.cursor.expect(",")?;
            found.zero_points = self.list("[", "]", |parser| parser.cursor.integer())?;
        } else {
            self.scales(&mut found, 0)?;
        }
        self.cursor.expect(",")?;
        let min = self.cursor.integer()?;
        self.cursor.expect(":")?;
        let max = self.cursor.integer()?;
        self.cursor.expect(",")?;
        let signed = self.cursor.integer()? & 1 == 1 && signedness != Signedness::Unsigned;
        self.cursor.expect(">")?;
        let storage = QuantStorage { min, max, ..full_range(bits, signed) };
        let ScaleGrid { scales, zero_points, .. } = found;
        let fits = min <= max && !scales.is_empty() && scales.len() == zero_points.len();
        fits.then_some(QuantType::Uniform(Uniform { storage, expressed, granularity, scales, zero_points }))
            .ok_or(fault)
    }
}
