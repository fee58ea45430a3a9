use std::io::{Cursor, Write};

use mlirscope_core::import;
use mlirscope_core::tensor::Tensor;
use mlirscope_tests::flatbuffer::{byte, bytes, int, long, table, tables};
use mlirscope_tests::tflite::{ADD, operator};
use mlirscope_tests::{Scratch, mlirscope};
use zip::CompressionMethod::{self, Deflated, Stored};

use crate::{LENGTH, adding, find, modules, problems, sum_of, sum_tensors, weights};

fn zipped(method: CompressionMethod, members: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in members {
        writer.start_file(*name, zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(contents).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub(crate) fn task(method: CompressionMethod) -> Vec<u8> {
    let inner = zipped(method, &[("landmarks", adding(2.0).finish(b"TFL3"))]);
    zipped(
        method,
        &[("detector.tflite", adding(1.0).finish(b"TFL3")), ("labels.txt", b"cat".into()), ("hand.task", inner)],
    )
}

/// A model that adds 3, whose weights are not in it.
fn with_external_weights() -> Vec<u8> {
    let mut tensors = sum_tensors();
    tensors[1] = tensors[1].clone().with(10, int(77));
    let buffer = table([(0, int(77)), (2, long(4)), (3, long(4 * LENGTH as u64))]);
    let model = sum_of(ADD, tensors, operator(&[0, 1], &[2]), table([]));
    model.with(8, tables([table([(0, bytes("weights.bin"))])])).with(9, tables([buffer])).finish(b"TFL3")
}

pub(crate) fn litertlm() -> Vec<u8> {
    const BODY_START: usize = 1024;
    let sections = [
        (4, "tokenizer", b"pieces".to_vec()),
        (3, "embedder", adding(1.0).finish(b"TFL3")),
        (3, "decoder", with_external_weights()),
        (7, "decoder", [vec![0; 4], weights(3.0)].concat()),
    ];
    let mut body = Vec::new();
    let objects = tables(sections.map(|(kind, name, contents)| {
        let item = table([(0, bytes("model_type")), (1, byte(9)), (2, table([(0, bytes(name))]))]);
        let start = BODY_START + body.len();
        body.extend(contents);
        table([
            (0, tables([item])),
            (1, long(start as u64)),
            (2, long((BODY_START + body.len()) as u64)),
            (3, byte(kind)),
        ])
    }));
    let header = table([(1, table([(0, objects)]))]).finish(b"\0\0\0\0");
    let mut file = [&b"LITERTLM\x01"[..], &[0; 15], &(32 + header.len() as u64).to_le_bytes(), &header].concat();
    file.resize(BODY_START, 0);
    [file, body].concat()
}

/// Each module's name, and what it adds.
fn contents(file: Vec<u8>) -> Vec<String> {
    let described = modules(file).into_iter().enumerate().map(|(index, module)| {
        let name = module.source().sections()[index].name.as_ref().unwrap();
        if !module.diagnostics().is_empty() {
            return format!("{name}: {}", problems(&module));
        }
        format!(
            "{name} {}",
            Tensor::from_attr(find(&module, "tfl.pseudo_const").attr("value").unwrap()).unwrap().float_at(0)
        )
    });
    described.collect()
}

#[test]
fn the_models_of_a_task_are_named_modules() {
    for file in [task(Stored), task(Deflated), [vec![0; 2], task(Stored)].concat()] {
        assert_eq!(contents(file), ["detector.tflite 1", "hand.task/landmarks 2"]);
    }
}

#[test]
fn inspect_names_the_modules() {
    let scratch = Scratch::default();
    let file = scratch.file("bundle", litertlm());
    assert!(mlirscope(&["inspect", &file]).out.contains("module 2 (decoder), line"));
    assert_eq!(mlirscope(&["inspect", &file, "--json"]).json()["modules"][0]["name"], "embedder");
}

#[test]
fn a_task_that_was_cut_off_shows_the_models_before_the_cut() {
    let file = task(Stored);
    let found = contents(file[..file.len() / 2].into());
    assert_eq!(found[0], "detector.tflite 1");
    assert!(found[1].contains("Error at byte") && found[1].contains("cut off"), "{found:?}");
}

#[test]
fn a_zip_without_a_model_is_no_bundle() {
    let refusal = import::from_bytes("case", zipped(Stored, &[("a.npy", vec![1; 64])])).unwrap_err();
    assert!(refusal.to_string().contains("a zip archive"), "{refusal}");
}

#[test]
fn a_litertlm_gives_each_model_its_section_of_weights() {
    assert_eq!(contents(litertlm()), ["embedder 1", "decoder 3"]);
    let alone = modules(with_external_weights()).remove(0);
    assert!(find(&alone, "tfl.external_const").text().contains("weights.bin"));
}
