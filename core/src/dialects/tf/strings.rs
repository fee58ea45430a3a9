//! Ops on strings, which are bytes.

use std::sync::Arc;

use super::operands::*;
use super::re2::Re2;

pub(super) const OPS: &[OpDef] = &[
    OpDef::one("AsString", as_string),
    OpDef::one("ReduceJoin", reduce_join),
    OpDef::one("RegexFullMatch", |cx| full_match(cx, &scalar(cx, 1)?)),
    OpDef::one("RegexReplace", |cx| replace(cx, &scalar(cx, 1)?, &scalar(cx, 2)?)),
    OpDef::one("StaticRegexFullMatch", |cx| full_match(cx, cx.text("pattern")?)),
    OpDef::one("StaticRegexReplace", |cx| replace(cx, cx.text("pattern")?, cx.text("rewrite")?)),
    OpDef::one("StringJoin", |cx| join(&cx.tensors(0)?, separator(cx))),
    OpDef::one("StringLength", length),
    OpDef::one("StringLower", |cx| recase(cx, <[u8]>::to_ascii_lowercase, str::to_lowercase)),
    OpDef::many("StringSplitV2", split),
    OpDef::one("StringStrip", |cx| rewritten(cx, &|text| stripped(text).to_vec())),
    OpDef::one("StringToNumber", to_number),
    OpDef::one("StringUpper", |cx| recase(cx, <[u8]>::to_ascii_uppercase, str::to_uppercase)),
    OpDef::one("Substr", substring),
];

/// A tensor of these strings, whose total length is held to the memory limit as they come.
fn collected(shape: &[usize], strings: &mut dyn Iterator<Item = Result<Vec<u8>>>) -> Result<Tensor> {
    let (mut all, mut bytes) = (Vec::<Arc<[u8]>>::with_capacity(room_for(shape, DType::String)?), 0);
    for string in strings {
        let string = string?;
        bytes += string.len();
        room_for(&[bytes], DType::U8)?;
        all.push(string.into());
    }
    Tensor::from_strings(shape, all)
}

fn rewritten(cx: &Cx, rewrite: &dyn Fn(&[u8]) -> Vec<u8>) -> Result<Tensor> {
    collected(cx.tensor(0)?.shape(), &mut cx.tensor(0)?.strings()?.iter().map(|text| Ok(rewrite(text))))
}

fn scalar(cx: &Cx, operand: usize) -> Result<String> {
    let [text] = cx.tensor(operand)?.strings()? else { return Err(invalid!("operand {operand} should be one string")) };
    String::from_utf8(text.to_vec()).map_err(|_| unsupported!("a pattern or a separator that is not UTF-8"))
}

fn separator<'a>(cx: &Cx<'a>) -> &'a [u8] {
    if let Some(Attr::String(bytes)) = cx.find("separator") { bytes } else { b"" }
}

fn joined(pieces: &[Arc<[u8]>], separator: &[u8]) -> Result<Vec<u8>> {
    room_for(&[pieces.iter().map(|piece| piece.len() + separator.len()).sum()], DType::U8)?;
    Ok(pieces.join(separator))
}

/// The parts are broadcast against each other.
pub(super) fn join(parts: &[&Tensor], separator: &[u8]) -> Result<Tensor> {
    let shape = parts.iter().try_fold(Shape::new(), |shape, part| kernels::broadcast_shape(&shape, part.shape()))?;
    let parts = parts.iter().map(|part| kernels::broadcast_to(part, &shape)).collect::<Result<Vec<_>>>()?;
    let rows = array::stack(&parts.iter().collect::<Vec<_>>(), -1)?;
    collected(&shape, &mut rows.strings()?.chunks(parts.len()).map(|row| joined(row, separator)))
}

/// Joins along the listed axes one after another, so the first one varies fastest.
fn reduce_join(cx: &mut Cx) -> Result<Tensor> {
    let input = cx.tensor(0)?;
    let axes =
        ints(cx, 1)?.iter().rev().map(|&axis| kernels::axis_from(axis, input.rank())).collect::<Result<Shape>>()?;
    let (kept, keep_dims) = (kernels::other_axes(&axes, input.rank())?, cx.flag("keep_dims")?);
    let size = |axis: usize| if kept.contains(&axis) { Some(input.shape()[axis]) } else { keep_dims.then_some(1) };
    let shape: Shape = (0..input.rank()).filter_map(size).collect();
    let rows = kernels::transpose(input, &[kept, axes].concat())?;
    let (rows, len) = (rows.strings()?, input.len() / count(&shape).max(1));
    collected(&shape, &mut (0..count(&shape)).map(|row| joined(&rows[row * len..][..len], separator(cx))))
}

/// Where each character starts, and where the last one ends.
fn boundaries(cx: &Cx, text: &[u8]) -> Result<Vec<usize>> {
    let by_byte = choice(cx, "unit", &["BYTE", "UTF8_CHAR"])? == 0;
    Ok((0..=text.len()).filter(|&at| by_byte || text.get(at).is_none_or(|byte| byte & 0xc0 != 0x80)).collect())
}

fn length(cx: &mut Cx) -> Result<Tensor> {
    let lengths = cx.tensor(0)?.strings()?.iter().map(|text| Ok(boundaries(cx, text)?.len() - 1));
    size_list(DType::I32, &lengths.collect::<Result<Shape>>()?)?.reshaped(cx.tensor(0)?.shape())
}

fn substring(cx: &mut Cx) -> Result<Tensor> {
    let shape = kernels::broadcast_shape(cx.tensor(0)?.shape(), cx.tensor(1)?.shape())?;
    let spread = |operand| kernels::broadcast_to(cx.tensor(operand)?, &shape);
    let (texts, starts, lengths) = (spread(0)?, spread(1)?, spread(2)?);
    let part = |(at, text): (usize, &Arc<[u8]>)| {
        let (boundaries, start) = (boundaries(cx, text)?, starts.int_at(at));
        let len = boundaries.len() - 1;
        let first = (if start < 0 { start + len as i64 } else { start }) as usize;
        ensure!(first <= len, "position {start} is out of range for a string of {len}");
        Ok(text[boundaries[first]..boundaries[first.saturating_add(lengths.int_at(at) as usize).min(len)]].to_vec())
    };
    collected(&shape, &mut texts.strings()?.iter().enumerate().map(part))
}

fn recase(cx: &Cx, ascii: fn(&[u8]) -> Vec<u8>, unicode: fn(&str) -> String) -> Result<Tensor> {
    let is_ascii = choice(cx, "encoding", &["", "utf-8"])? == 0;
    rewritten(cx, &|text| if is_ascii { ascii(text) } else { unicode(&String::from_utf8_lossy(text)).into() })
}

fn full_match(cx: &Cx, pattern: &str) -> Result<Tensor> {
    let whole = Re2::new(pattern, true)?;
    let input = cx.tensor(0)?;
    Tensor::from_bools(input.shape(), input.strings()?.iter().map(|text| whole.is_match(text)))
}

fn replace(cx: &Cx, pattern: &str, rewrite: &str) -> Result<Tensor> {
    let pattern = Re2::new(pattern, false)?;
    let is_global = cx.flag_or("replace_global", true)?;
    rewritten(cx, &|text| pattern.replace(text, rewrite, is_global))
}

/// C's `isspace`, which unlike Rust's has the vertical tab.
fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == b'\x0b'
}

fn after_space(text: &[u8]) -> &[u8] {
    &text[text.iter().take_while(|byte| is_space(byte)).count()..]
}

fn stripped(text: &[u8]) -> &[u8] {
    after_space(&text[..text.len() - text.iter().rev().take_while(|byte| is_space(byte)).count()])
}

/// Cuts `text` at most so many times. An empty separator stands for runs of white space.
fn pieces<'a>(mut text: &'a [u8], separator: &[u8], most_cuts: usize) -> Vec<&'a [u8]> {
    let mut pieces = Vec::new();
    loop {
        text = if separator.is_empty() { after_space(text) } else { text };
        let end = match separator {
            _ if pieces.len() == most_cuts => None,
            [] if text.is_empty() => return pieces,
            [] => Some(text.iter().take_while(|byte| !is_space(byte)).count()),
            _ => memchr::memmem::find(text, separator),
        };
        pieces.push(&text[..end.unwrap_or(text.len())]);
        let Some(end) = end else { return pieces };
        text = &text[end + separator.len()..];
    }
}

/// Gives a sparse tensor.
fn split(cx: &mut Cx) -> Result<Values> {
    let texts = cx.tensor(0)?.strings()?;
    let separator = scalar(cx, 1)?;
    let most_cuts = usize::try_from(cx.int_or("maxsplit", -1)?).ok().filter(|&most| most > 0).unwrap_or(usize::MAX);
    let rows: Vec<_> = texts.iter().map(|text| pieces(text, separator.as_bytes(), most_cuts)).collect();
    let places = rows.iter().enumerate().flat_map(|(row, pieces)| (0..pieces.len()).flat_map(move |at| [row, at]));
    let values: Vec<Arc<[u8]>> = rows.iter().flatten().map(|&piece| piece.into()).collect();
    let indices = size_list(DType::I64, &places.collect::<Vec<_>>())?.reshaped(&[values.len(), 2])?;
    let shape = size_list(DType::I64, &[texts.len(), rows.iter().map(Vec::len).max().unwrap_or(0)])?;
    results([indices, Tensor::from_strings(&[values.len()], values)?, shape])
}

/// Rounds once. It knows neither C's hexadecimal fractions nor its `nan(…)`.
fn parse_float(text: &str, dtype: DType) -> Option<f64> {
    match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok().map(|whole| whole as f64),
        None if dtype == DType::F32 => text.parse::<f32>().ok().map(f64::from),
        None => text.parse().ok(),
    }
}

fn to_number(cx: &mut Cx) -> Result<Tensor> {
    let (input, dtype) = (cx.tensor(0)?, declared(cx, 0).unwrap_or(DType::F32));
    let texts = input.strings()?.iter().map(|text| String::from_utf8_lossy(stripped(text)));
    let refuse = |text: &str| invalid!("{:?} is not a number of type {dtype}", &text[..text.floor_char_boundary(40)]);
    if dtype.is_float() {
        let values = texts.map(|text| match parse_float(&text, dtype) {
            None if text.contains(['x', 'X', '(']) => Err(unsupported!("reading {text:.40} as a number")),
            value => value.ok_or_else(|| refuse(&text)),
        });
        return Tensor::from_floats(dtype, input.shape(), &values.collect::<Result<Vec<_>>>()?);
    }
    let (least, most) = dtype.int_range();
    let whole =
        |text: &str| text.parse().ok().filter(|value| (least..=most).contains(value)).map(|value: i128| value as i64);
    let values = texts.map(|text| whole(&text).ok_or_else(|| refuse(&text)));
    Tensor::from_ints(dtype, input.shape(), &values.collect::<Result<Vec<_>>>()?)
}

/// C's `%e`, as its digits and its exponent.
fn scientific(value: f64, precision: usize) -> (String, i32) {
    let text = format!("{value:.precision$e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    (digits.into(), exponent.parse().unwrap_or(0))
}

/// C's `%f`, `%e` or `%g`.
fn float_text(value: f64, precision: usize, is_scientific: bool, is_shortest: bool) -> String {
    let trimmed = |digits: String| {
        if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.').into() } else { digits }
    };
    let decimals = if is_shortest { precision.max(1) - 1 } else { precision };
    match scientific(value, decimals) {
        _ if value.is_nan() && value.is_sign_negative() => "-nan".into(),
        _ if !value.is_finite() => value.to_string().to_lowercase(),
        (_, exponent) if is_shortest && (-4..=decimals as i32).contains(&exponent) => {
            trimmed(format!("{value:.*}", (decimals as i32 - exponent) as usize))
        }
        (digits, exponent) if is_shortest => format!("{}e{exponent:+03}", trimmed(digits)),
        (digits, exponent) if is_scientific => format!("{digits}e{exponent:+03}"),
        _ => format!("{value:.precision$}"),
    }
}

fn as_string(cx: &mut Cx) -> Result<Tensor> {
    let (input, width, precision) = (cx.tensor(0)?, cx.int_or("width", -1)?.max(0), cx.int_or("precision", -1)?);
    ensure!(width.max(precision) < 1 << 12, "the width or the precision is too large");
    let (width, precision) = (width as usize, usize::try_from(precision).unwrap_or(6));
    let (is_scientific, is_shortest, fill) = (cx.flag("scientific")?, cx.flag("shortest")?, cx.text_or("fill", "")?);
    choice(cx, "fill", &["", " ", "0", "-", "+"])?;
    let text = |at: usize| {
        let text = match input.dtype() {
            DType::Bool => return Ok((input.int_at(at) != 0).to_string().into()),
            DType::Int(_) => input.int_at(at).to_string(),
            DType::UInt(_) => (input.int_at(at) as u64).to_string(),
            DType::Float(_) => float_text(input.float_at(at), precision, is_scientific, is_shortest),
            DType::String if width == 0 => return Ok(input.strings()?[at].to_vec()),
            other => return Err(unsupported!("tf.AsString of {other} with these attributes")),
        };
        let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
        Ok(match fill {
            "0" if digits.starts_with(|first: char| first.is_ascii_digit()) => {
                format!("{sign}{digits:0>rest$}", rest = width.saturating_sub(sign.len()))
            }
            "-" => format!("{text:<width$}"),
            " " | "+" if sign.is_empty() => format!("{:>width$}", [fill, digits].concat()),
            _ => format!("{text:>width$}"),
        }
        .into())
    };
    collected(input.shape(), &mut (0..input.len()).map(text))
}
