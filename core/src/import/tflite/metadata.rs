//! A model's metadata as attributes of its module. Text stays under LiteRT's name for it; the rest is decoded.

use super::literals::dictionary;
use super::locations;
use super::model::Model;
use crate::import::flatbuffer::{Flatbuffer, Table};
use crate::import::spelling::{joined, quoted, single};
use crate::import::{Damage, Printout};
use crate::source::{ByteRange, Packing};

/// Larger entries are not read.
const MOST_TEXT_BYTES: u64 = 1 << 16;
/// Shorter runs of letters between zeros are more likely numbers.
const LEAST_FIELD_BYTES: usize = 4;

/// How a slot is shown.
enum MetadataField {
    Text,
    Flag,
    Number,
    Hash,
    Floats,
    Numbers,
    Named(&'static [(i32, &'static str)]),
    AllNamed(&'static [(i32, &'static str)]),
    Nested(Schema),
    AllNested(Schema),
    /// A union's table, if the slot before has this tag.
    Variant(u8, Schema),
}

use MetadataField::*;

type Schema = &'static [(u16, &'static str, MetadataField)];

#[rustfmt::skip]
const CONVERSION: Schema = &[
    (0, "environment", Nested(&[
        (0, "tensorflow_version", Text),
        (1, "api_version", Number),
        (2, "model_type", Named(&[
            (1, "TF_SAVED_MODEL"), (2, "KERAS_MODEL"), (3, "TF_CONCRETE_FUNCTIONS"), (4, "TF_GRAPH_DEF"),
            (5, "TF_SESSION"), (6, "JAX"), (7, "PYTORCH"),
        ])),
        (3, "model_hash", Hash),
    ])),
    (1, "options", Nested(&[
        (0, "model_optimization_modes", AllNamed(&[
            (1001, "PTQ_FLOAT16"), (1002, "PTQ_DYNAMIC_RANGE"), (1003, "PTQ_FULL_INTEGER"), (1004, "PTQ_INT16"),
            (2000, "QUANTIZATION_AWARE_TRAINING"), (3001, "RANDOM_SPARSITY"), (3002, "BLOCK_SPARSITY"),
            (3003, "STRUCTURED_SPARSITY"),
        ])),
        (1, "allow_custom_ops", Flag),
        (2, "enable_select_tf_ops", Flag),
        (3, "force_select_tf_ops", Flag),
        (4, "sparsity_block_sizes", AllNested(&[(0, "values", Numbers)])),
    ])),
];

const FILES: MetadataField = AllNested(&[(0, "name", Text), (1, "description", Text)]);

const PORTS: MetadataField = AllNested(&[
    (0, "name", Text),
    (1, "description", Text),
    (4, "process_units", AllNested(&[(1, "normalization", Variant(1, &[(0, "mean", Floats), (1, "std", Floats)]))])),
    (5, "stats", Nested(&[(0, "max", Floats), (1, "min", Floats)])),
    (6, "associated_files", FILES),
]);

const DESCRIPTION: Schema = &[
    (0, "name", Text),
    (1, "description", Text),
    (2, "version", Text),
    (
        3,
        "subgraphs",
        AllNested(&[(0, "name", Text), (1, "description", Text), (2, "inputs", PORTS), (3, "outputs", PORTS)]),
    ),
    (4, "author", Text),
    (5, "license", Text),
    (6, "associated_files", FILES),
];

fn decode(table: Table, schema: Schema) -> Result<String, Damage> {
    let list = |items: String| format!("[{items}]");
    let named = |names: &[(i32, &str)], number: i32| {
        names.iter().find(|(known, _)| *known == number).map_or(number.to_string(), |(_, name)| format!("\"{name}\""))
    };
    let mut entries = Vec::new();
    for &(slot, name, ref shown) in schema {
        let inner = |schema| decode(table.table(slot)?.unwrap_or(table.emptied()), schema);
        let value = match *shown {
            _ if !table.has(slot)? => continue,
            Text => quoted(table.string(slot)?.unwrap_or_default().as_bytes()),
            Flag => table.get::<bool>(slot)?.to_string(),
            Number => table.get::<u32>(slot)?.to_string(),
            Hash => format!("\"{:016x}\"", table.get::<u64>(slot)?),
            Floats => list(joined(table.scalars(slot)?.into_iter().map(|value| single(value) + " : f32"))),
            Numbers => list(joined(table.scalars::<u32>(slot)?)),
            Named(names) => named(names, table.get(slot)?),
            AllNamed(names) => list(joined(table.scalars(slot)?.into_iter().map(|number| named(names, number)))),
            Variant(tag, _) if table.get::<u8>(slot - 1)? != tag => continue,
            Nested(schema) | Variant(_, schema) => inner(schema)?,
            AllNested(schema) => list(joined(
                table.tables(slot)?.into_iter().map(|it| decode(it, schema)).collect::<Result<Vec<_>, _>>()?,
            )),
        };
        entries.push((name, value));
    }
    Ok(dictionary(entries))
}

/// The texts that an entry is made of, if it holds nothing else. Writers pad each with zeros to a fixed width.
fn texts_in(bytes: &ByteRange) -> Option<Vec<String>> {
    let bytes = (bytes.len() <= MOST_TEXT_BYTES).then(|| bytes.read().ok())??;
    let text = str::from_utf8(&bytes).ok()?.trim_end_matches('\0');
    let is_padded = text.contains('\0');
    // One that starts with a zero keeps its empty first field, which is too short.
    let fields = text.split('\0').enumerate().filter(|(place, field)| *place == 0 || !field.is_empty());
    let is_text = |field: &str| {
        !field.contains(|c: char| c.is_control() && !c.is_whitespace())
            && (!is_padded || field.len() >= LEAST_FIELD_BYTES)
    };
    fields.map(|(_, field)| is_text(field).then(|| quoted(field.as_bytes()))).collect()
}

/// Metadata computes nothing, so its damage is a warning.
pub(super) fn attributes(model: &Model, out: &mut Printout) -> Vec<(&'static str, String)> {
    let mut texts = Vec::new();
    let mut decoded = Vec::new();
    let mut add = |name: &String, buffer: u32, out: &mut Printout| {
        let bytes = model.buffer(buffer)?.unwrap_or_else(|| Vec::new().into());
        let schema = match name.as_str() {
            locations::METADATA_NAME => return Ok(()),
            "CONVERSION_METADATA" => Some(CONVERSION),
            "TFLITE_METADATA" => Some(DESCRIPTION),
            _ => None,
        };
        model.spend(if schema.is_some() { bytes.len() } else { bytes.len().min(MOST_TEXT_BYTES) })?;
        match (texts_in(&bytes).as_deref(), schema) {
            (Some([text]), _) => texts.push((name.clone(), text.clone())),
            (Some(fields), _) => decoded.push((name.clone(), format!("[{}]", joined(fields)))),
            (None, Some(schema)) => decoded.push((name.clone(), decode(Flatbuffer::new(bytes).root()?, schema)?)),
            (None, None) => {
                let ty = format!("tensor<{}xui8>", bytes.len());
                decoded.push((name.clone(), format!("{} : {ty}", out.resource(bytes, Packing::Whole))));
            }
        }
        Ok::<_, Damage>(())
    };
    for (name, buffer) in model.metadata.sound() {
        if let Err(damage) = add(name, *buffer, out) {
            out.remark(damage.within(format_args!("the metadata {name:?}")));
        }
    }
    model.metadata.damages().for_each(|damage| out.remark(damage));
    let groups = [("tfl.metadata", texts), ("tfl.decoded_metadata", decoded)].into_iter();
    groups.filter(|(_, entries)| !entries.is_empty()).map(|(name, entries)| (name, dictionary(entries))).collect()
}
