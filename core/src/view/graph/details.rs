//! The few attributes worth showing on a box, and a constant's value.

use std::sync::LazyLock;

use regex::Regex;

use super::placement::short_device;
use super::wording::{buffer_label, short_type, shorten};
use crate::ir::{Attr, Fidelity, Op, TypeKind};
use crate::wording::counted;
use crate::wording::short_number;

const MOST_DETAILS: usize = 3;
const MOST_CHARACTERS: usize = 36;
/// A constant with more elements shows only its type, unless it is a splat.
const MOST_ELEMENTS: u64 = 6;

fn joined(numbers: &[i64], separator: &str) -> String {
    numbers.iter().take(12).map(i64::to_string).collect::<Vec<_>>().join(separator)
        + if numbers.len() > 12 { "…" } else { "" }
}

fn list(attr: &Attr) -> Option<String> {
    attr.as_ints().map(|numbers| format!("[{}]", joined(&numbers, ", ")))
}

/// The sizes of a window, unless all are 1. TensorFlow's batch and channel sizes of 1 are left out.
fn window(word: &str, sizes: &[i64]) -> Option<String> {
    let sizes = if let [1, spatial @ .., 1] = sizes
        && spatial.len() > 1
    {
        spatial
    } else {
        sizes
    };
    sizes.iter().any(|&size| size != 1).then(|| format!("{word} {}", joined(sizes, "×")))
}

/// A phrase for one attribute, with its rank among the others: lower comes first.
fn phrase(op: Op<'_>, name: &str, attr: &Attr) -> Option<(u8, String)> {
    let pair = |other| Some([attr.as_int()?, op.attr(other)?.as_int()?]);
    let text = || attr.as_str().filter(|text| !text.is_empty());
    Some(match name {
        "callee" | "f" | "func" | "call_target_name" | "_entry_function" | "decomposition" => {
            (0, format!("@{}", text()?))
        }
        "comparison_direction" | "predicate" | "custom_code" | "equation" | "einsum_config" | "fft_type" => {
            (0, text()?.into())
        }
        "_xla_compile_device_type" if op.regions().len() > 0 => (0, text()?.into()),
        "num_replicas" => (1, counted(attr.as_int()?.try_into().ok()?, "replica")),
        "num_cores_per_replica" => (2, format!("{} cores a replica", attr.as_int().filter(|&count| count > 1)?)),
        "sym_name" => (0, format!("@{}", text()?)),
        "frame_name" | "shared_name" | "name" | "key" => (0, text()?.into()),
        "merge_op" | "reduce_op" | "mode" | "rounding_mode" | "kind" => (1, text()?.into()),
        "final_op" => (2, format!("then {}", text().filter(|&text| text != "Id")?)),
        "filter_height" => (1, window("window", &pair("filter_width")?)?),
        "ksize" | "kernel" | "window_dimensions" => (1, window("window", &attr.as_ints()?)?),
        "stride_h" => (2, window("stride", &pair("stride_w")?)?),
        "stride" | "strides" | "window_strides" => (2, window("stride", &attr.as_ints()?)?),
        "dilation_h_factor" => (3, window("dilation", &pair("dilation_w_factor")?)?),
        "dilation" | "dilations" | "rhs_dilation" => (3, window("dilation", &attr.as_ints()?)?),
        "feature_group_count" => (3, format!("{} groups", attr.as_int().filter(|&count| count > 1)?)),
        "fused_activation_function" => (4, text().filter(|&text| text != "NONE")?.into()),
        "padding" => (5, text()?.into()),
        "transpose_a" | "adj_x" if attr.as_bool()? => (2, "lhs transposed".into()),
        "transpose_b" | "adj_y" if attr.as_bool()? => (2, "rhs transposed".into()),
        "is_constant" if attr.as_bool()? => (2, "constant".into()),
        "axis" | "dimension" | "iota_dimension" => (1, format!("axis {}", attr.as_int()?)),
        "index" | "num_bits" | "block_size" | "k" => (1, format!("{name} {}", attr.as_int()?)),
        "alpha" | "min" | "max" => (2, format!("{name} {}", short_number(attr.as_float()?))),
        "min_val" => {
            (1, format!("{} to {}", short_number(attr.as_float()?), short_number(op.attr("max_val")?.as_float()?)))
        }
        "pad" | "out_pad" => {
            (5, format!("pad {}", list(attr).filter(|list| list.contains(|it| matches!(it, '1'..='9')))?))
        }
        "inner_dims_pos" => (1, format!("tiles of axes {}", list(attr)?)),
        "dimensions" => (1, format!("axes {}", list(attr)?)),
        "permutation" | "perms" => (1, list(attr)?),
        "broadcast_dimensions" => (1, format!("dims {}", list(attr).filter(|list| list != "[]")?)),
        "slice_sizes" => (1, format!("sizes {}", list(attr)?)),
        "start_indices" => {
            let bounds = attr.as_ints()?.into_iter().zip(op.attr("limit_indices")?.as_ints()?);
            (1, format!("[{}]", bounds.map(|(start, limit)| format!("{start}:{limit}")).collect::<Vec<_>>().join(", ")))
        }
        "dot_dimension_numbers" => {
            let side = |name| list(attr.field(name)?);
            (1, format!("contract {} × {}", side("lhs_contracting_dimensions")?, side("rhs_contracting_dimensions")?))
        }
        _ => match attr {
            Attr::Symbol(symbol) => (1, format!("{} @{symbol}", name.trim_end_matches("_branch"))),
            _ => return None,
        },
    })
}

pub(super) fn of_op(op: Op<'_>) -> Vec<String> {
    let mut phrases: Vec<(u8, String)> =
        op.attrs().iter().filter_map(|attr| phrase(op, &attr.name, &attr.value)).collect();
    phrases.sort_by_key(|&(rank, _)| rank);
    phrases.iter().take(MOST_DETAILS).map(|(_, text)| shorten(text, MOST_CHARACTERS)).collect()
}

/// How many replicas a `tf_device.replicate` has, and on which devices.
pub(super) fn of_replicate(op: Op<'_>) -> Vec<String> {
    let count = op.attr("n").and_then(Attr::as_int).and_then(|count| usize::try_from(count).ok());
    let lists = op.attr("devices").map_or(&[][..], Attr::fields).iter().filter_map(|field| field.value.as_array());
    let devices: Vec<String> = lists.flatten().filter_map(Attr::as_str).map(short_device).collect();
    let devices = match devices.as_slice() {
        [] => None,
        [first, _, _, ..] => Some(format!("{first} and {} more", devices.len() - 1)),
        [first, second] => {
            let host = first.rfind('/').map_or("", |slash| &first[..=slash]);
            Some(format!("{first}, {}", second.strip_prefix(host).unwrap_or(second)))
        }
        [only] => Some(only.clone()),
    };
    count.map(|count| counted(count, "replica")).into_iter().chain(devices.map(|text| shorten(&text, 48))).collect()
}

/// What follows the name of a constant whose form we do not know, such as `torch.constant.int 3`.
fn written_value(constant: Op<'_>) -> Option<String> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^[ (]+(?:dense<([^<>"]{1,24})>|(-?[0-9][-+.\w]*|true\b|false\b|"(?:[^"\\]|\\.)*"))"#)
            .expect("a valid pattern")
    });
    let (_, rest) =
        constant.text().split_once(constant.name()).filter(|_| constant.fidelity() == Fidelity::Approximate)?;
    let literal = LITERAL.captures(rest)?.iter().skip(1).flatten().next()?.as_str();
    Some(match literal.parse() {
        Ok(number) if literal.contains('.') => short_number(number),
        _ if literal.starts_with('"') => shorten(literal, 24),
        _ => shorten(literal, 24).replace('-', "−"),
    })
}

/// A constant's value, if it is short.
pub(super) fn value(constant: Op<'_>) -> Option<String> {
    let Some(attr) = constant.attr("value").or_else(|| constant.attr("values")) else { return written_value(constant) };
    let Some(elements) = attr.as_elements() else {
        return Some(match attr {
            Attr::Unit => return None,
            Attr::Float(number, _) => short_number(*number),
            Attr::Int(number, _) => number.to_string(),
            other => shorten(&other.summary(64), 20),
        });
    };
    if elements.is_elided() {
        return Some("elided".into());
    }
    let is_float = matches!(elements.ty().element().kind(), TypeKind::Float(_));
    let is_small = elements.ty().element_count().is_some_and(|count| count <= MOST_ELEMENTS);
    if is_float
        && is_small
        && let Some(numbers) = attr.as_floats()
    {
        let text = numbers.into_iter().map(short_number).collect::<Vec<_>>().join(", ");
        let is_scalar = elements.ty().shape().is_some_and(<[i64]>::is_empty);
        return Some(if is_scalar { text } else { format!("[{text}]") }).filter(|text| text.len() <= 24);
    }
    let literal = elements.text().strip_prefix("dense<")?.strip_suffix('>').filter(|literal| literal.len() <= 24)?;
    match literal.parse() {
        Ok(number) if is_float => Some(short_number(number)),
        _ if literal.starts_with("\"0x") || literal.is_empty() => None,
        _ if literal.contains('"') => Some(shorten(literal, 24)),
        _ => Some(shorten(literal, 24).replace('-', "−")),
    }
}

/// A constant in its user's box: its type, and its value if that is short.
pub(super) fn of_constant(constant: Op<'_>) -> String {
    let Some(ty) = constant.result(0).map(|result| result.ty()) else { return String::new() };
    match value(constant) {
        Some(value) if matches!(ty.kind(), TypeKind::Unknown) => format!("= {value}"),
        None if matches!(ty.kind(), TypeKind::Unknown) => shorten(constant.short_name(), 24),
        None if constant.allocates() => constant.results().map(buffer_label).collect(),
        Some(value) if ty.dialect_name().is_some() => format!("= {value}"),
        None if constant.is_blank() => format!("{}, empty", short_type(ty)),
        // The stored integers of a quantized constant would be mistaken for its real values.
        Some(value) if ty.quant().is_none() || value == "elided" => {
            let shows_shape = value.starts_with('[') && ty.shape().is_some_and(|shape| shape.len() == 1);
            format!("{} = {value}", short_type(if shows_shape { ty.element() } else { ty }))
        }
        _ => short_type(ty),
    }
}
