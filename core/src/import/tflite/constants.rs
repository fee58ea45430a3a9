//! The op for a tensor that nothing computes: dense, sparse or blockwise weights, or a variable.

use super::literals::dense_literal;
use super::model::{Model, Subgraph};
use super::statement::Statement;
use super::tensors::{ElementType, Encoding, FileTensor, slot, tensor_type};
use crate::import::flatbuffer::Table;
use crate::import::spelling::{float, joined, quoted};
use crate::import::{Damage, Printout, little_endian};
use crate::source::{ByteRange, Packing};

/// Larger constants stay in the file.
const MOST_INLINE: u64 = 16;

pub(super) fn constant(
    model: &Model,
    graph: &Subgraph,
    tensor: &FileTensor,
    out: &mut Printout,
) -> Result<Statement, Damage> {
    let element = if tensor.is_quantized { tensor.element.signless() } else { tensor.element };
    let ty = tensor_type(Some(&tensor.shape), element.text);
    let sparsity = tensor.table.table(slot::SPARSITY)?;
    let kind = match (sparsity, tensor.is_quantized) {
        (None, false) => "const",
        (None, true) => "qconst",
        (Some(_), false) => "sparse_const",
        (Some(_), true) => "sparse_qconst",
    };
    let mut op = Statement::new(format!("tfl.pseudo_{kind}"));
    if tensor.is_quantized {
        op.properties.push(("qtype", tensor.ty.clone()));
    }
    if tensor.narrowed.is_some() {
        op.extras.push(("tfl.stored_as", "i64".into()));
    }
    let is_variable = tensor.table.get(slot::IS_VARIABLE)?;
    if is_variable {
        op.extras.push(("tfl.is_variable", String::new()));
        if tensor.usage.uses > 1 {
            op.novelties.push("this variable is shared, so it is not simply the state of one op".into());
        }
    }
    let value = match (bytes_of(model, tensor)?, sparsity) {
        (bytes, Some(sparsity)) if element.bits >= 8 => {
            let bytes = bytes.unwrap_or_else(|| Vec::new().into());
            let count = i32::try_from(bytes.len() / u64::from(element.bits / 8)).unwrap_or(-1);
            op.properties.push(("compressed_data", values(model, element, &[count], &bytes, out)?));
            op.properties.push(("s_param", sparse_layout(sparsity)?));
            format!("dense<{}> : {ty}", splat(element, 0))
        }
        (_, Some(sparsity)) => return Err(sparsity.damage(format_args!("a tensor of {} is sparse", element.text))),
        (Some(bytes), _) if tensor.novelty.is_none() || element.bits > 0 => {
            values(model, element, &tensor.shape, &bytes, out)?
        }
        _ if tensor.shape.contains(&0) => format!("dense<> : {ty}"),
        _ if is_variable && element.bits > 0 => format!("dense<{}> : {ty}", splat(element, tensor.zero_point)),
        _ if tensor.table.get::<u32>(slot::EXTERNAL_BUFFER)? != 0 => return external_constant(model, tensor),
        _ => {
            op.novelties.push("this tensor has no values in the file, and no earlier op computes it".into());
            format!("dense_resource<__elided__> : {ty}")
        }
    };
    if let Some(blockwise) = &tensor.blockwise {
        op.extras.push(("tfl.block_size", format!("{} : i32", blockwise.block_size)));
        let zero_points = (blockwise.zero_points >= 0).then_some(("tfl.zero_points", blockwise.zero_points));
        for (name, index) in [("tfl.scales", blockwise.scales)].into_iter().chain(zero_points) {
            let held = graph.tensors.get(index)?;
            let bytes =
                bytes_of(model, held)?.ok_or_else(|| held.table.damage("blockwise parameters have no values"))?;
            op.extras.push((name, values(model, held.element, &held.shape, &bytes, out)?));
        }
    }
    Ok(op.with("value", value))
}

fn external_buffer<'a>(model: &Model<'a>, tensor: &FileTensor) -> Result<Table<'a>, Damage> {
    let id = tensor.table.get(slot::EXTERNAL_BUFFER)?;
    let missing = || tensor.table.damage(format_args!("there is no external buffer {id}"));
    model.external_buffers.get(&id).copied().ok_or_else(missing)
}

fn bytes_of(model: &Model, tensor: &FileTensor) -> Result<Option<ByteRange>, Damage> {
    if tensor.narrowed.is_some() {
        return Ok(tensor.narrowed.clone());
    }
    if tensor.table.get::<u32>(slot::EXTERNAL_BUFFER)? == 0 {
        return model.buffer(tensor.table.get(slot::BUFFER)?);
    }
    let buffer = external_buffer(model, tensor)?;
    let is_plain = matches!(buffer.string(4)?.as_deref(), None | Some("" | "unpacked"));
    let Some(weights) = model.weights.filter(|_| is_plain && model.external_groups.entries.len() == 1) else {
        return Ok(None);
    };
    let bytes = weights.slice(buffer.get(2)?, buffer.get(3)?);
    bytes.map(Some).ok_or_else(|| buffer.damage("an external buffer runs past the end of the weights"))
}

/// A name in a model never makes us open another file.
fn external_constant(model: &Model, tensor: &FileTensor) -> Result<Statement, Damage> {
    let buffer = external_buffer(model, tensor)?;
    let group = model.external_groups.get(buffer.get::<u32>(1)?)?;
    model.spend(group.len() as u64)?;
    let place = format!(
        "#tfl.external_buffer<group_name = {}, offset = {}, length = {}, packing = {}>",
        quoted(group.as_bytes()),
        buffer.get::<i64>(2)?,
        buffer.get::<i64>(3)?,
        quoted(buffer.string(4)?.unwrap_or_default().as_bytes()),
    );
    Ok(Statement::new("tfl.external_const").with("external_buffer", place))
}

fn splat(element: ElementType, value: i64) -> String {
    literal(element, value as u64).unwrap_or_else(|| if element.bits > 8 { "(0.0, 0.0)" } else { "0.0" }.into())
}

/// The element in the low bits of `word`, unless it has no literal that we print.
fn literal(element: ElementType, word: u64) -> Option<String> {
    let spare = 64u32.checked_sub(element.bits.into()).filter(|&spare| spare < 64)?;
    let bits = word << spare >> spare;
    Some(match element.encoding {
        Encoding::Signed => ((word as i64) << spare >> spare).to_string(),
        Encoding::Unsigned => bits.to_string(),
        Encoding::Bool => (bits != 0).to_string(),
        Encoding::Float(kind) => float(kind, bits),
        Encoding::Text | Encoding::Other => return None,
    })
}

/// `dense<…> : type`, or a resource.
fn values(
    model: &Model,
    element: ElementType,
    shape: &[i32],
    bytes: &ByteRange,
    out: &mut Printout,
) -> Result<String, Damage> {
    let ty = tensor_type(Some(shape), element.text);
    let misfit = || Damage::new(bytes.start(), format_args!("its {} bytes do not hold a {ty}", bytes.len()));
    let count =
        shape.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?)).ok_or_else(misfit)?;
    if count == 0 {
        return Ok(format!("dense<> : {ty}"));
    }
    if element.encoding == Encoding::Text {
        model.spend(bytes.len())?;
        let texts = strings(&Damage::read(bytes)?, count).ok_or_else(misfit)?;
        return Ok(format!("{} : {ty}", dense_literal(shape, &texts)));
    }
    let size = count.checked_mul(element.bits.into()).filter(|&bits| bits > 0).map(|bits| bits.div_ceil(8));
    let bytes = size.and_then(|size| bytes.slice(0, size)).ok_or_else(misfit)?;
    if count <= MOST_INLINE && element.encoding != Encoding::Other {
        let stored = Damage::read(&bytes)?;
        let word = |index: u64| {
            let bit = index as usize * usize::from(element.bits);
            little_endian(&stored[bit / 8..stored.len().min(bit / 8 + 8)]) >> (bit % 8)
        };
        let literals: Vec<String> = (0..count).filter_map(|index| literal(element, word(index))).collect();
        return Ok(format!("{} : {ty}", dense_literal(shape, &literals)));
    }
    let packing = if element.bits < 8 { Packing::Bits { width: element.bits, count } } else { Packing::Whole };
    Ok(format!("{} : {ty}", out.resource(bytes, packing)))
}

/// A buffer of strings holds their count, the offset of each and of the end, and then their bytes.
fn strings(buffer: &[u8], count: u64) -> Option<Vec<String>> {
    let words = buffer.as_chunks().0;
    let offsets = words.get(1..count.checked_add(2)?.try_into().ok()?)?;
    let [start, end] = [0, 1].map(|which| move |pair: &[[u8; 4]]| u32::from_le_bytes(pair[which]) as usize);
    let texts = offsets.windows(2).map(|pair| buffer.get(start(pair)..end(pair)).map(quoted));
    (u64::from(u32::from_le_bytes(words[0])) == count).then(|| texts.collect())?
}

fn sparse_layout(sparsity: Table) -> Result<String, Damage> {
    let numbers = |level: Table, slot: u16| {
        let list = level.table(slot + 1)?.unwrap_or(level.emptied());
        match level.get::<u8>(slot)? {
            0 => Ok(String::new()),
            1 => list.scalars::<i32>(0).map(joined),
            2 => list.scalars::<u16>(0).map(joined),
            3 => list.scalars::<u8>(0).map(joined),
            kind => Err(level.damage(format_args!("sparse indices are of the unknown kind {kind}"))),
        }
    };
    let level = |level: Table| {
        let format = if level.get::<u8>(0)? == 0 { "DENSE" } else { "SPARSE_CSR" };
        let size: i32 = level.get(1)?;
        let segments = numbers(level, 2)?;
        let indices = numbers(level, 4)?;
        Ok(format!("<format = {format}, dense_size = {size}, segments = [{segments}], indices = [{indices}]>"))
    };
    Ok(format!(
        "#tfl.sparsity_parameter<traversal_order = [{}], block_map = [{}], dim_metadata = {}>",
        joined(sparsity.scalars::<i32>(0)?),
        joined(sparsity.scalars::<i32>(1)?),
        sparsity.tables(2)?.into_iter().map(level).collect::<Result<Vec<_>, Damage>>()?.join(", "),
    ))
}
