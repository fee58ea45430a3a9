//! Turns a VHLO op of any version into the StableHLO op that it stands for.
//!
//! VHLO spells out every default, and keeps lists as tensors and the fields of a record as separate attributes.

use super::attributes::{NamedEntries, OpAttributes};
use super::builtin;
use super::decoder::{Decoded, Decoder, Meaning, Spelled, unknown};
use super::layouts::layouts;
use super::numbers::DenseValues;
use super::stablehlo::{self, Fields};
use crate::import::is_among;
use crate::import::spelling::{dense_array, joined};

/// The ops whose attributes make up a record, the record's name, and its fields.
const RECORDS: [(&str, &str, &Fields); 4] = [
    ("convolution dynamic_conv", "dimension_numbers", &stablehlo::CONVOLUTION),
    ("dot_general", "dot_dimension_numbers", &stablehlo::DOT),
    ("gather dynamic_gather", "dimension_numbers", &stablehlo::GATHER),
    ("scatter", "scatter_dimension_numbers", &stablehlo::SCATTER),
];

/// Properties, and the text at which StableHLO leaves them out.
const DEFAULTS: [(&str, &str); 10] = [
    (
        "has_dynamic_root has_side_effect indices_are_sorted is_host_transfer is_stable unique_indices \
         use_global_device_ids",
        "false",
    ),
    ("backend_config infeed_config outfeed_config sym_visibility", "\"\""),
    ("arg_attrs called_computations layout output_operand_aliases res_attrs result_tilings", "[]"),
    ("backend_config composite_attributes", "{}"),
    ("api_version", "1 : i32"),
    ("version", "0 : i32"),
    ("version", "0 : i64"),
    ("compare_type", "#stablehlo<comparison_type NOTYPE>"),
    (
        "result_accuracy",
        "#stablehlo.result_accuracy<atol = 0.0, rtol = 0.0, ulps = 0, mode = #stablehlo.result_accuracy_mode<DEFAULT>>",
    ),
    ("known_expanding_dimensions known_nonexpanding_dimensions", "dense<> : tensor<0xi64>"),
];

/// Tensors, and the element that they are left out for having throughout.
const DEFAULT_ELEMENTS: [(&str, &str); 3] = [
    ("base_dilations lhs_dilation rhs_dilation window_dilations window_strides", "1"),
    ("padding", "0"),
    ("window_reversal", "false"),
];

/// The other tensors are arrays in StableHLO.
const TENSORS: &str = "padding replica_groups source_target_pairs";

/// Leaves an op of another dialect as it is.
pub(super) fn upgrade<'a>(decoder: &mut Decoder<'a>, op: &mut OpAttributes<'a>, is_in_function: bool) -> Decoded<()> {
    let Some((name, version)) = op.name.strip_prefix("vhlo.").and_then(|name| name.rsplit_once("_v")) else {
        return Ok(());
    };
    if version != "1" && layouts(&op.name).is_empty() {
        return Err(unknown("this version of the op"));
    }
    let name = name.to_owned();
    let is_of_func = matches!(&*name, "func" | "call") || name == "return" && is_in_function;
    op.name = format!("{}.{name}", if is_of_func { "func" } else { "stablehlo" });
    gather_records(decoder, &name, &mut op.properties)?;
    drop_defaults_of(&name, &mut op.properties);
    for (name, value) in &mut op.properties.0 {
        if let Some(converted) = converted(decoder, name, value)? {
            *value = converted.into();
        }
    }
    op.properties.0.retain(|(_, value)| !value.text.is_empty());
    op.properties.0.sort_by(|(a, _), (b, _)| a.cmp(b));
    Ok(())
}

fn integers<'a>(decoder: &mut Decoder<'a>, value: &Spelled<'a>) -> Decoded<Vec<i64>> {
    if let Meaning::Integer(one) = value.meaning {
        return Ok(vec![one]);
    }
    let literals = DenseValues::of(decoder, value)?.literals(decoder)?;
    literals.iter().map(|literal| literal.parse().map_err(|_| unknown("an axis that is no integer"))).collect()
}

fn gather_records<'a>(decoder: &mut Decoder<'a>, op: &str, properties: &mut NamedEntries<'a>) -> Decoded<()> {
    let mut take = |properties: &mut NamedEntries<'a>, name: &str| {
        properties.remove(name).map(|value| integers(decoder, &value)).transpose()
    };
    if let Some((_, name, fields)) = RECORDS.iter().find(|(ops, ..)| is_among(ops, op)) {
        let mut values = Vec::new();
        for (field, is_list) in fields.each() {
            let value = take(properties, field)?.unwrap_or_default();
            if !is_list && value.len() != 1 {
                return Err(unknown(format_args!("an op without one {field}")));
            }
            values.push(value);
        }
        properties.add(name, fields.spell(&values));
    }
    match (take(properties, "channel_id")?, take(properties, "channel_type")?) {
        (Some(id), Some(kind)) => properties.add("channel_handle", stablehlo::CHANNEL.spell(&[id, kind])),
        (Some(id), None) if id != [0] => properties.add("channel_handle", stablehlo::CHANNEL.spell(&[id, vec![0]])),
        _ => {}
    }
    let algorithm = stablehlo::ALGORITHM_FIELDS.iter().filter_map(|field| properties.remove(field));
    let algorithm: Vec<String> = algorithm.map(|value| value.text.trim_end_matches(" : i64").into()).collect();
    if algorithm.iter().any(|value| value != "none") {
        properties.add("algorithm", stablehlo::algorithm(&algorithm));
    }
    Ok(())
}

/// The defaults that only some ops have.
fn drop_defaults_of(op: &str, properties: &mut NamedEntries) {
    let is = |name: &str, start: &str| properties.get(name).is_some_and(|value| value.text.starts_with(start));
    let dropped: &[&str] = match op {
        "cholesky" if is("lower", "false") => &["lower"],
        "custom_call" if is("operand_layouts", "[]") && is("result_layouts", "[]") => {
            &["operand_layouts", "result_layouts"]
        }
        // Its padding is an operand too.
        "dynamic_conv" => &["padding"],
        "recv" | "send" if is("source_target_pairs", "dense<>") => &["source_target_pairs"],
        "sort" if is("dimension", "-1 ") => &["dimension"],
        _ => &[],
    };
    properties.0.retain(|(name, _)| !dropped.contains(&name.as_str()));
}

/// StableHLO's form of a property, if that differs. It has no text if it is left out.
fn converted<'a>(decoder: &mut Decoder<'a>, name: &str, value: &Spelled<'a>) -> Decoded<Option<Spelled<'a>>> {
    if DEFAULTS.iter().any(|&(names, default)| value.text == default && is_among(names, name)) {
        return Ok(Some(Spelled::default()));
    }
    Ok(match (name, &value.meaning) {
        ("callee" | "decomposition", _) => Some(builtin::symbol(value)),
        ("called_computations", Meaning::Array(names)) => {
            let symbols = names.iter().map(|&index| Ok(builtin::symbol(&*decoder.attribute(index)?)));
            Some(Spelled::plain(format!("[{}]", joined(symbols.collect::<Decoded<Vec<_>>>()?))))
        }
        ("has_dynamic_root" | "use_global_device_ids", _) => Some(Spelled::plain("unit")),
        ("precision_config", _) => (!value.text.contains("HIGH")).then(Spelled::default),
        ("value", _) => None,
        (_, Meaning::Dense { .. }) => {
            let default = DEFAULT_ELEMENTS.iter().find(|(names, _)| is_among(names, name));
            if default.is_none() && is_among(TENSORS, name) {
                return Ok(None);
            }
            let values = DenseValues::of(decoder, value)?;
            let literals = values.literals(decoder)?;
            let is_default = default.is_some_and(|(_, default)| literals.iter().all(|literal| literal == default));
            match is_default {
                true => Some(Spelled::default()),
                false => (!is_among(TENSORS, name)).then(|| Spelled::plain(dense_array(&values.element, literals))),
            }
        }
        _ => None,
    })
}
