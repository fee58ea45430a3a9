//! Names the files that people mistake for a model that we open.

use std::path::Path;

use infer::MatcherType;

use super::{OpenError, starts_op};

// Without an empty pipeline, TensorFlow prunes the whole of a graph, as it knows of no outputs.
const IMPORT_GRAPH: &str = "convert a GraphDef with TensorFlow: python -c \"import tensorflow as tf; \
    print(tf.mlir.experimental.convert_graph_def(tf.compat.v1.GraphDef.FromString(open('FILE', 'rb').read()), ''))\" > model.mlir";
const IMPORT_GRAPH_TEXT: &str = "convert it with TensorFlow: python -c \"import tensorflow as tf; \
    print(tf.mlir.experimental.convert_graph_def(open('FILE').read(), ''))\" > model.mlir";
const IMPORT_SAVED_MODEL: &str = "convert its folder with TensorFlow: python -c \"import tensorflow as tf; \
    print(tf.mlir.experimental.convert_saved_model('FOLDER', ''))\" > model.mlir";
const IMPORT_ONNX: &str =
    "convert it with `pip install onnx2tf` and `onnx2tf -i FILE -o out`, and open a .tflite in out";

/// For a folder that holds one.
pub(crate) fn saved_model(folder: &Path) -> Option<OpenError> {
    folder.join("saved_model.pb").is_file().then(|| OpenError::foreign("a SavedModel", IMPORT_SAVED_MODEL))
}

/// Given the first bytes of a file that no importer reads.
pub(crate) fn refuse_binary(head: &[u8]) -> Result<(), OpenError> {
    if encoding_rs::Encoding::for_bom(head).is_some() {
        return Ok(());
    }
    // A log may be padded with zeros after a crash; they are no sign of a binary.
    let unpadded = &head[..head.iter().rposition(|&byte| byte != 0).map_or(head.len(), |last| last + 1)];
    let controls = unpadded.iter().filter(|&&byte| byte < 0x20 && !b"\t\n\r\x0c\x1b".contains(&byte)).count();
    let is_binary = controls * 50 > unpadded.len();
    // Some magic numbers are plain letters, with which a log may start too.
    if !is_binary && !str::from_utf8(head).is_err_and(|invalid| invalid.error_len().is_some()) {
        return Ok(());
    }
    let known = infer::get(head).map(|kind| (kind.matcher_type(), kind.extension()));
    Err(match (head, known) {
        ([0x93, b'N', b'U', b'M', ..], _) => {
            OpenError::foreign("a NumPy array", "give it to `run --inputs` beside a model")
        }
        ([0x89, b'H', b'D', b'F', ..], _) => {
            OpenError::foreign("an HDF5 (Keras) file", "convert it to a .tflite, and open that")
        }
        (_, Some((_, "bc"))) => OpenError::foreign("LLVM bitcode", "import it with `mlir-translate --import-llvm`"),
        (_, Some((_, "pdf"))) => OpenError::foreign("a PDF document", "copy the IR out of it and paste it"),
        (_, Some((MatcherType::Archive, kind))) => {
            OpenError::foreign(format!("a {kind} archive"), "unpack it and open the model inside")
        }
        (_, Some((MatcherType::Image, kind))) => {
            let kind = format!("a {} image", kind.to_uppercase().replace("JPG", "JPEG"));
            OpenError::foreign(kind, "open the .mlir file that it shows, or give it to a model as an input")
        }
        (_, Some((MatcherType::App, _))) => OpenError::foreign("a program", "open the IR that it prints"),
        _ if !is_binary => return Ok(()),
        ([0x0a, ..], _) => OpenError::foreign("a binary protobuf, probably a GraphDef or an HLO module", IMPORT_GRAPH),
        // Each starts with its version, which for a SavedModel has always been 1.
        ([0x08, 1, ..], _) => OpenError::foreign("a binary protobuf, probably a SavedModel", IMPORT_SAVED_MODEL),
        ([0x08, ..], _) => OpenError::foreign("a binary protobuf, probably an ONNX model", IMPORT_ONNX),
        _ => OpenError::foreign("binary data", "give MLIR or a .tflite; if it is UTF-16 text, save it as UTF-8"),
    })
}

fn significant_lines(text: &str) -> impl Iterator<Item = &str> {
    let head = &text[..text.floor_char_boundary(1 << 16)];
    head.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//") && !line.starts_with("# "))
}

/// True if a known other format starts before any op does: some of them have lines that pass for ops.
pub(super) fn leads_with_other_text(text: &str) -> bool {
    significant_lines(text).next().is_some_and(|first| !starts_op(first) && name_line(first).is_some())
}

pub(super) fn name_text(text: &str) -> Option<OpenError> {
    significant_lines(text).take(20).find_map(name_line)
}

fn name_line(line: &str) -> Option<OpenError> {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    let opens =
        |names: &[&str]| names.contains(&line.strip_suffix('{').unwrap_or_default().trim_end_matches([' ', ':']));
    let (kind, advice) = if starts(&["version https://git-lfs"]) {
        ("a Git LFS pointer", "fetch the real file with `git lfs pull`")
    } else if opens(&["node", "library", "versions", "graph_def", "meta_graphs"])
        || starts(&["node { ", "saved_model_schema_version"])
    {
        ("a TensorFlow GraphDef in protobuf text", IMPORT_GRAPH_TEXT)
    } else if starts(&["; ModuleID", "source_filename =", "target datalayout", "define "]) {
        ("LLVM IR", "import it with `mlir-translate --import-llvm FILE`")
    } else if starts(&["{ lambda "]) {
        ("a jaxpr", "print `jax.jit(f).lower(*args).as_text()` instead")
    } else if starts(&["<!DOCTYPE html", "<!doctype html", "<html"]) {
        ("an HTML page", "download the raw file instead")
    } else {
        return None;
    };
    Some(OpenError::foreign(kind, advice))
}
