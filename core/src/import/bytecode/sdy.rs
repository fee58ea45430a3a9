//! Shardy's attributes. One that stands within another is spelled without its name.

use super::decoder::{Decoded, Decoder, Spelled};
use super::reader::ByteReader;
use super::stablehlo;
use crate::import::Damage;
use crate::import::spelling::joined;

pub(super) fn attribute<'a>(
    decoder: &mut Decoder<'a>,
    code: u64,
    reader: &mut ByteReader<'a>,
) -> Decoded<Option<Spelled<'a>>> {
    Ok(Some(Spelled::plain(match code {
        0 => format!("#sdy<manual_axes{{{}}}>", parts(decoder, reader)?),
        1 => format!("{}={}", decoder.next_string(reader)?, reader.signed()?),
        2 => match (parts(decoder, reader)?, reader.signed_list()?) {
            (axes, devices) if devices.is_empty() => format!("#sdy.mesh<[{axes}]>"),
            (axes, devices) => format!("#sdy.mesh<[{axes}], device_ids=[{}]>", joined(devices)),
        },
        3 => stablehlo::sub_axis(reader)?.text,
        4 => match (decoder.next_string(reader)?, reader.optional()?) {
            (name, None) => name,
            (name, Some(sub_axis)) => format!("{name}:{}", decoder.attribute(sub_axis)?),
        },
        5 => dimension(decoder, reader)?,
        6 | 15 | 17 => sharding(decoder, reader, code)?,
        7 | 16 => format!("#sdy.sharding_per_value<[{}]>", parts(decoder, reader)?),
        8 => reader.signed_list()?.into_iter().map(factor).collect(),
        9 => format!("[{}]", parts(decoder, reader)?),
        10 => rule(decoder, reader)?,
        11 => format!("#sdy<axis_ref_list{{{}}}>", parts(decoder, reader)?),
        12 => format!("#sdy<list_of_axis_ref_lists[{}]>", parts(decoder, reader)?),
        13 => format!("{{{}}}: {}->{}", parts(decoder, reader)?, reader.signed()?, reader.signed()?),
        14 => format!("#sdy<all_to_all_param_list[{}]>", parts(decoder, reader)?),
        _ => return Ok(None),
    })))
}

/// A list of attributes, each without its name.
fn parts(decoder: &mut Decoder, reader: &mut ByteReader) -> Result<String, Damage> {
    let parts = decoder.next_attributes(reader)?;
    Ok(joined(parts.iter().map(|part| {
        let list = || part.text.strip_prefix("#sdy<axis_ref_list")?.strip_suffix('>');
        part.text.strip_prefix("#sdy.sharding").or_else(list).unwrap_or(&part.text)
    })))
}

/// `{"x", ?}p1`
fn dimension(decoder: &mut Decoder, reader: &mut ByteReader) -> Result<String, Damage> {
    let axes = parts(decoder, reader)?;
    let opening = match (reader.boolean()?, axes.is_empty()) {
        (true, _) => "",
        (false, true) => "?",
        (false, false) => ", ?",
    };
    let priority = reader.optional()?.map(|priority| format!("p{priority}")).unwrap_or_default();
    Ok(format!("{{{axes}{opening}}}{priority}"))
}

/// Later codes add the unreduced axes, and then how they are to be reduced.
fn sharding(decoder: &mut Decoder, reader: &mut ByteReader, code: u64) -> Result<String, Damage> {
    let mesh = decoder.next_attribute(reader)?;
    let mesh = mesh.text.strip_prefix("#sdy.").unwrap_or(&mesh.text);
    let mut text = format!("#sdy.sharding<{mesh}, [{}]", parts(decoder, reader)?);
    let replicated = parts(decoder, reader)?;
    if !replicated.is_empty() {
        text += &format!(", replicated={{{replicated}}}");
    }
    if code != 6 {
        let unreduced = parts(decoder, reader)?;
        let reduction = if code == 17 { reader.signed()? as u64 } else { 0 };
        text += &format!(", unreduced={}{{{unreduced}}}", reader.pick(&["", "max", "min"], reduction, "reduction")?);
    }
    Ok(text + ">")
}

/// Factors are called `i` to `z`, then `z_1` and so on.
fn factor(index: i64) -> String {
    const LAST: i64 = (b'z' - b'i') as i64;
    match index {
        0..=LAST => char::from(b'i' + index as u8).into(),
        _ => format!("z_{}", index.saturating_sub(LAST)),
    }
}

fn rule(decoder: &mut Decoder, reader: &mut ByteReader) -> Result<String, Damage> {
    let sizes = reader.signed_list()?;
    let mut text = format!("#sdy.op_sharding_rule<({})->({})", parts(decoder, reader)?, parts(decoder, reader)?);
    if !sizes.is_empty() {
        text += &format!(" {{{}}}", joined((0..).zip(sizes).map(|(index, size)| format!("{}={size}", factor(index)))));
    }
    for kind in ["reduction", "need_replication", "permutation", "blocked_propagation"] {
        let factors = reader.signed_list()?;
        if !factors.is_empty() {
            text += &format!(" {kind}={{{}}}", joined(factors.into_iter().map(factor)));
        }
    }
    Ok(text + if reader.boolean()? { ", custom>" } else { ">" })
}
