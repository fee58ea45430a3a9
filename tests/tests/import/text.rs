use mlirscope_core::ir::Fidelity;
use mlirscope_tests::flatbuffer::{Field, byte, bytes, floats, int, ints, table, tables};
use mlirscope_tests::tflite::{ADD, FLOAT32, INT8, operator, tensor};
use mlirscope_tests::{Scratch, mlirscope};

use crate::{LENGTH, adding, find, modules, problems, read, stored, sum_of, sum_tensors, weights};

fn ones() -> Field {
    table([(0, bytes(weights(1.0)))])
}

#[test]
fn a_name_is_the_layer_name_and_stays_text() {
    let name = "a\"b\\\n// -----\ndense_resource<blob0> \x1b[31m é";
    let mut tensors = sum_tensors();
    tensors[2] = tensor(name, FLOAT32, &[LENGTH], 0);
    let scratch = Scratch::default();
    let model = scratch.file("model", sum_of(ADD, tensors, operator(&[0, 1], &[2]), ones()).finish(b"TFL3"));
    let text = scratch.path("model.mlir");
    assert_eq!(mlirscope(&["export", &model, "-o", &text]).status, 0);
    for file in [model, text] {
        let [module] = &modules(std::fs::read(file).unwrap())[..] else { panic!("not one module") };
        assert_eq!(problems(module), "");
        assert_eq!(find(module, "tfl.add").layer_name().unwrap(), name);
        assert_eq!(find(module, "tfl.add").operand(0).unwrap().layer_name().unwrap(), "x");
    }
}

#[test]
fn metadata_and_options_are_shown_decoded() {
    let shown = |name: &str, op: &str, attribute: &str| {
        find(&modules(stored(name))[0], op).attr(attribute).unwrap().to_string()
    };
    let metadata = shown("metadata_zip", "builtin.module", "tfl.decoded_metadata");
    assert!(
        metadata.contains(r#"tensorflow_version = "2.21.0""#) && metadata.contains(r#"name = "classifier""#),
        "{metadata}"
    );
    assert!(!shown("metadata_zip", "builtin.module", "tfl.metadata").contains("\\0"));
    assert!(shown("detection_fast_nms", "tfl.custom", "tfl.decoded_options").contains("max_detections = 9"));
    assert!(shown("flex", "tfl.custom", "tfl.decoded_options").contains(r#"T = "float32""#));
    assert!(shown("composite_nested", "stablehlo.composite", "composite_attributes").contains("epsilon"));
    assert!(shown("strings_hashtable", "tfl.hashtable", "key_dtype").contains("string"));
}

#[test]
fn metadata_is_shown_as_text_only_where_it_is_text() {
    let shown = |contents: &[u8]| {
        let graph = mlirscope_tests::tflite::subgraph(sum_tensors(), &[0], &[2], vec![operator(&[0, 0], &[2])]);
        let model = mlirscope_tests::tflite::model(ADD, graph, vec![table([(0, bytes(contents))])]);
        let module = read(&model.with(6, tables([table([(0, bytes("entry")), (1, int(1))])])));
        let entry = |group| Some(format!("{group} {}", module.root().attr(group)?.field("entry")?));
        entry("tfl.metadata").or(entry("tfl.decoded_metadata")).unwrap()
    };
    assert_eq!(shown(b"1.5\0\0\0"), r#"tfl.metadata "1.5""#);
    let licence = "word ".repeat(2000);
    assert_eq!(shown(licence.as_bytes()), format!("tfl.metadata {licence:?}"));
    assert_eq!(shown(b"Maker\0\0\0chip9\0\0\0"), r#"tfl.decoded_metadata ["Maker", "chip9"]"#);
    for numbers in [&b"A\0\0\0B\0\0\0"[..], b"\0\0\0\0word", b"word\x01"] {
        assert!(shown(numbers).contains("dense_resource"), "{numbers:?}");
    }
}

#[test]
fn a_float_that_is_printed_in_place_keeps_its_bits() {
    // Its shortest digits, read as a double and rounded again, give its neighbour.
    let value = f32::from_bits(0x15AE_43FD);
    let tensors = [("x", 0), ("w", 1), ("sum", 0)].map(|(name, buffer)| tensor(name, FLOAT32, &[1], buffer));
    let module = read(&sum_of(ADD, tensors.into(), operator(&[0, 1], &[2]), table([(0, bytes(value.to_le_bytes()))])));
    assert_eq!(find(&module, "tfl.pseudo_const").attr("value").unwrap().as_floats().unwrap()[0] as f32, value);
}

#[test]
fn debug_locations_follow_the_tensor_name() {
    let location = |kind, fields| table([(0, byte(kind)), (1, fields)]);
    let place = |line| location(2, table([(0, bytes("net.py")), (1, int(line)), (2, int(1))]));
    let with_caller = |caller| {
        let attributes = tables([location(1, table([(0, int(1)), (1, int(caller))])), place(7), place(30)]);
        let subgraphs = tables([table([(0, tables([table([(0, ints(&[0]))])]))])]);
        let conversion = table([(0, subgraphs), (1, bytes([1; 3])), (2, attributes)]);
        let debug = table([(0, bytes([1])), (1, tables([conversion]))]).finish(b"\0\0\0\0");
        let operators = vec![operator(&[0, 0], &[2]).with(13, int(0))];
        let graph = mlirscope_tests::tflite::subgraph(sum_tensors(), &[0], &[2], operators).with(5, int(0));
        let model = mlirscope_tests::tflite::model(ADD, graph, vec![table([(0, bytes(debug))])]);
        read(&model.with(6, tables([table([(0, bytes("debug_metadata")), (1, int(1))])])))
    };
    let module = with_caller(2);
    assert_eq!(find(&module, "tfl.add").location().unwrap().places, ["net.py:7:1", "net.py:30:1"]);
    assert_eq!(find(&module, "tfl.add").layer_name().unwrap(), "sum");
    let circular = with_caller(0);
    assert!(problems(&circular).starts_with("Warning") && problems(&circular).contains("a location holds itself"));
    assert_eq!(find(&circular, "tfl.add").fidelity(), Fidelity::Exact);
}

#[test]
fn what_is_newer_than_we_know_is_drawn_and_never_runs_even_as_text() {
    let plain = || operator(&[0, 1], &[2]);
    let with_options = |options| sum_of(ADD, sum_tensors(), plain().with(3, byte(11)).with(4, options), ones());
    let cases = [
        (sum_of(300, sum_tensors(), plain(), ones()), "tfl.builtin_300", "builtin operator 300"),
        (with_options(table([(2, int(1))])), "tfl.add", "option number 2"),
        (with_options(table([(0, byte(9))])), "tfl.add", "9 as `fused_activation_function`"),
    ];
    for (model, name, cause) in cases {
        let module = read(&model);
        assert_eq!(find(&module, name).operands().len(), 2);
        assert!(problems(&module).starts_with("Warning") && problems(&module).contains(cause), "{}", problems(&module));
        let scratch = Scratch::default();
        let file = scratch.file("model.tflite", model.finish(b"TFL3"));
        let text = scratch.path("model.mlir");
        assert_eq!(mlirscope(&["export", &file, "-o", &text]).status, 0);
        assert_eq!([file, text].map(|path| mlirscope(&["run", &path]).status), [2, 2], "{cause}");
    }
}

#[test]
fn old_files_are_read_as_the_runtime_reads_them() {
    const RESHAPE: u8 = 22;
    let only_the_old_code = tables([table([(0, byte(RESHAPE))])]);
    let shape_in_options = operator(&[0], &[2]).with(3, byte(17)).with(4, table([(0, ints(&[4, 5]))]));
    let module = read(&sum_of(ADD, sum_tensors(), shape_in_options, ones()).with(1, only_the_old_code));
    assert_eq!(find(&module, "tfl.reshape").operands().len(), 2);
    assert_eq!(find(&module, "tfl.pseudo_const").attr("value").unwrap().as_ints().unwrap(), [4, 5]);

    let mut tensors = sum_tensors();
    tensors[1] = tensor("bias", INT8, &[2], 1).with(4, table([(2, floats(&[0.5, 0.25])), (6, int(3))]));
    let module = read(&sum_of(ADD, tensors, operator(&[0, 1], &[2]), ones()));
    assert_eq!(find(&module, "tfl.add").operand(1).unwrap().ty().uniform().unwrap().axis(), Some(0));
}

#[test]
fn a_model_is_the_last_step_of_a_bisect() {
    let scratch = Scratch::default();
    let [sound, faulty] =
        [1.0, 2.0].map(|value| scratch.file(&format!("{value}.tflite"), adding(value).finish(b"TFL3")));
    let text = scratch.path("before.mlir");
    assert_eq!(mlirscope(&["export", &sound, "-o", &text]).status, 0);
    assert_eq!(mlirscope(&["bisect", &text, &sound]).status, 0);
    assert_eq!(mlirscope(&["bisect", &text, &faulty, "--json"]).json()["culprit"]["snapshot"], 2);
}
