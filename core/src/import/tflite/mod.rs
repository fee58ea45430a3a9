//! `.tflite` files, printed with the ops, attributes and locations that LiteRT's own importer gives them.

mod builtins;
mod constants;
mod function;
mod literals;
mod locations;
mod metadata;
mod model;
mod options;
mod printer;
mod salvaged;
mod statement;
mod tensors;

use rustc_hash::{FxHashMap, FxHashSet};

use super::flatbuffer::Flatbuffer;
use super::{Damage, Printout};
use crate::import::spelling::{joined, quoted, symbol};
use crate::source::ByteRange;
use builtins::OptionField;
use function::BlockPrinter;
use literals::dictionary;
use locations::DebugLocations;
use model::{Model, Signature, Subgraph};
use printer::ModelPrinter;

pub(super) fn recognizes(head: &[u8]) -> bool {
    head.get(4..8) == Some(b"TFL3")
}

/// Prints one module, or nothing if it fails. `weights` holds its external buffers.
pub(super) fn print(
    name: Option<&str>,
    file: &ByteRange,
    weights: Option<&ByteRange>,
    out: &mut Printout,
) -> Result<(), Damage> {
    let buffer = Flatbuffer::new(file.clone());
    let model = &Model::read(buffer.root()?, file, weights)?;
    out.begin_module(name);
    for (number, ty) in model.type_aliases.iter().enumerate() {
        writeln!(out, "!t{number} = {ty}");
    }
    let debug_locations = print_debug_locations(model, out).unwrap_or_else(|damage| {
        out.remark(damage.within("the debug locations"));
        DebugLocations::default()
    });
    let printer = ModelPrinter { model, function_names: model.function_names(), debug_locations };
    print_header(model, out);
    let mut signatures = FxHashMap::<usize, Vec<&Signature>>::default();
    model.signatures.sound().for_each(|signature| signatures.entry(signature.subgraph).or_default().push(signature));
    let inlined = only_inlined(model);
    for index in 0..model.subgraphs.entries.len() {
        let own = signatures.get(&index).map_or(&[][..], Vec::as_slice);
        if index == 0 || !own.is_empty() || !inlined.contains(&(index as i32)) {
            print_function(&printer, index, own, out);
        }
    }
    out.push("}\n");
    Ok(())
}

fn print_debug_locations(model: &Model, out: &mut Printout) -> Result<DebugLocations, Damage> {
    let entry = model.metadata.sound().find(|(name, _)| name == locations::METADATA_NAME);
    let bytes = entry.map(|&(_, buffer)| model.buffer(buffer)).transpose()?.flatten();
    bytes.map_or(Ok(DebugLocations::default()), |bytes| DebugLocations::print(bytes, out))
}

fn print_header(model: &Model, out: &mut Printout) {
    const SCHEMA_VERSION: i32 = 3;
    let mut attributes = metadata::attributes(model, out);
    match model.root.string(3) {
        Ok(description) => attributes.extend(description.map(|text| ("tfl.description", quoted(text.as_bytes())))),
        Err(damage) => out.remark(damage.within("the description")),
    }
    let version: i32 = model.root.get(0).unwrap_or_default();
    if version != SCHEMA_VERSION {
        out.remark(format_args!("the schema's version is {version}, but it is read as {SCHEMA_VERSION}"));
    }
    attributes.push(("tfl.schema_version", format!("{version} : i32")));
    if model.signatures.sound().next().is_some() {
        attributes.push(("tf_saved_model.semantics", String::new()));
    }
    model.signatures.damages().chain(&model.subgraphs.rest).for_each(|damage| out.error(damage));
    for signature in model.signatures.sound().filter(|signature| signature.subgraph >= model.subgraphs.entries.len()) {
        out.error(
            model.root.damage(format_args!("the signature {:?} has no subgraph {}", signature.key, signature.subgraph)),
        );
    }
    writeln!(out, "module attributes {} {{", dictionary(attributes));
}

/// The subgraphs that are printed as regions, and that nothing calls.
fn only_inlined(model: &Model) -> FxHashSet<i32> {
    let operators = model.subgraphs.sound().flat_map(|graph| graph.operators.sound());
    let mut is_inlined = FxHashMap::<i32, bool>::default();
    for (field, index) in operators.flat_map(|operator| operator.subgraphs().unwrap_or_default()) {
        let can_be = || model.subgraphs.get(index).is_ok_and(Subgraph::can_be_inlined);
        *is_inlined.entry(index).or_insert_with(can_be) &= matches!(field, OptionField::Body);
    }
    is_inlined.into_iter().filter(|&(_, is_inlined)| is_inlined).map(|(index, _)| index).collect()
}

/// The attribute with each tensor's name in a signature, whose order is its own. A tensor may be there twice.
fn index_paths(tensors: &[i32], named: Option<&[(String, i32)]>) -> Vec<String> {
    let mut names = FxHashMap::<i32, Vec<&str>>::default();
    named.into_iter().flatten().rev().for_each(|(name, tensor)| names.entry(*tensor).or_default().push(name));
    let path = |tensor| {
        let name = names.get_mut(tensor)?.pop()?;
        Some(format!(" {{tf_saved_model.index_path = [{}]}}", quoted(name.as_bytes())))
    };
    tensors.iter().map(path).map(Option::unwrap_or_default).collect()
}

fn print_function(printer: &ModelPrinter, index: usize, signatures: &[&Signature], out: &mut Printout) {
    let is_entry = index == 0 || !signatures.is_empty();
    let name = symbol(&printer.function_names[index]);
    write!(out, "  func.func {}{name}", if is_entry { "" } else { "private " });
    let graph = match &printer.model.subgraphs.entries[index] {
        Ok(graph) => graph,
        Err(damage) => {
            out.push("() {\n");
            out.error(damage);
            return out.push("    \"tfl.unreadable\"() : () -> ()\n    return\n  }\n");
        }
    };
    let signature = signatures.first();
    let paths = index_paths(&graph.inputs, signature.map(|signature| &signature.inputs[..]));
    let arguments = graph.inputs.iter().zip(paths).enumerate().map(|(position, (&tensor, path))| {
        let location = printer.location(graph, format!("{index}.tensor={tensor}:INPUT"), &[tensor], None);
        format!("%arg{position}: {}{path}{location}", graph.type_of(tensor))
    });
    let paths = index_paths(&graph.outputs, signature.map(|signature| &signature.outputs[..]));
    let results = graph.outputs.iter().zip(paths).map(|(&tensor, path)| format!("{}{path}", graph.type_of(tensor)));
    write!(out, "({}) -> ({})", joined(arguments), joined(results));
    if is_entry {
        let is_named =
            |(_, tensors): &(_, &Vec<i32>)| tensors.iter().any(|&it| !printer.tensor_name(graph, it).is_empty());
        let sides = [("inputs", &graph.inputs), ("outputs", &graph.outputs)].into_iter();
        let tensor_names = sides.filter(is_named).map(|(side, tensors)| {
            let names: Vec<&str> = tensors.iter().map(|&tensor| printer.tensor_name(graph, tensor)).collect();
            (side, quoted(names.join(",").as_bytes()))
        });
        let mut attributes = vec![("tf.entry_function", dictionary(tensor_names.collect()))];
        if !signatures.is_empty() {
            let keys = joined(signatures.iter().map(|signature| quoted(signature.key.as_bytes())));
            attributes.push(("tf_saved_model.exported_names", format!("[{keys}]")));
        }
        write!(out, " attributes {}", dictionary(attributes));
    }
    out.push(" {\n");
    BlockPrinter::function_body(printer, graph, index, out);
    out.push("  }\n");
}
