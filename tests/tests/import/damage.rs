use mlirscope_core::ir::{Fidelity, Severity};
use mlirscope_core::{Progress, import, syntax};
use mlirscope_tests::flatbuffer::{Field, bytes, ints, long, table, tables};
use mlirscope_tests::tflite::{ADD, FLOAT32, operator, subgraph, tensor};
use mlirscope_tests::{Scratch, mlirscope};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::{adding, bundles, find, problems, read, stored, sum_of, sum_tensors, weights};

/// Either it is refused, or its text parses, and each error is the importer's and has a place in the file.
fn check(file: Vec<u8>) {
    let Ok(source) = import::from_bytes("case", file) else { return };
    for section in source.sections().iter().filter(|_| source.format().is_some()) {
        let module = syntax::parse(&source, section);
        for error in module.diagnostics().iter().filter(|found| found.severity == Severity::Error) {
            assert!(error.message.starts_with("at byte "), "{} in {}", error.message, source.slice(error.span));
        }
        import::write_mlir(&source, section, &mut std::io::sink(), &Progress::default()).unwrap();
    }
}

fn samples() -> Vec<Vec<u8>> {
    let models = "blockwise_int4_64_mlp buffer_offset composite_nested conv_int16 detection_fast_nms flex if_else \
                  metadata_zip sparse_blocks stablehlo_regions strings_hashtable while_nested";
    let tasks = [zip::CompressionMethod::Stored, zip::CompressionMethod::Deflated].map(bundles::task);
    models.split(' ').map(stored).chain(tasks).chain([bundles::litertlm()]).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_cut_is_refused_or_shown(file in select(samples()), cut: Index) {
        check(file[..cut.index(file.len())].into());
    }

    #[test]
    fn any_changed_bytes_are_refused_or_shown(
        mut file in select(samples()),
        edits in prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), 0..4u8, Just(255)]), 1..12),
    ) {
        for (place, value) in edits {
            *place.get_mut(&mut file[8..]) = value;
        }
        check(file);
    }
}

#[test]
fn damage_is_reported_on_its_op_and_the_rest_is_shown() {
    let plain = || operator(&[0, 1], &[2]);
    let sound = || table([(0, bytes(weights(1.0)))]);
    let cases = [
        (
            plain(),
            table([(0, Field::List(u32::MAX, Vec::new()))]),
            "buffer 1: a list of 4294967295 items runs past the end",
        ),
        (plain(), table([(1, long(64)), (2, long(u64::MAX))]), "run past the end"),
        (plain(), table([(0, bytes([0; 79]))]), "tensor 1: its 79 bytes do not hold a tensor<20xf32>"),
        (operator(&[0, 9], &[2]), sound(), "there is no tensor 9 among 3"),
    ];
    for (operator, buffer, cause) in cases {
        let model = sum_of(ADD, sum_tensors(), operator, buffer);
        let module = read(&model);
        assert!(
            problems(&module).starts_with("Error at byte ") && problems(&module).contains(cause),
            "{}",
            problems(&module)
        );
        assert_eq!(find(&module, "tfl.unreadable").fidelity(), Fidelity::Damaged);
        assert_eq!(find(&module, "tfl.add").layer_name().unwrap(), "sum");
        let scratch = Scratch::default();
        let file = scratch.file("model.tflite", model.finish(b"TFL3"));
        assert_eq!(["inspect", "run"].map(|command| mlirscope(&[command, &file]).status), [1, 2], "{cause}");
    }
}

#[test]
fn a_file_without_a_readable_subgraph_is_refused_with_the_place() {
    let refusal = import::from_bytes("case", stored("flex")[..200].into()).unwrap_err().to_string();
    assert!(refusal.starts_with("cannot be read as TFLite: at byte ") && refusal.contains("cut off"), "{refusal}");
}

#[test]
fn parts_that_repeat_each_other_print_no_more_than_the_file_warrants() {
    const MANY: u32 = 5_000;
    let repeated = |item| Field::Repeated(MANY, Box::new(item));
    let long_name = || vec![tensor(&"n".repeat(MANY as usize), FLOAT32, &[1], 0)];
    let graphs = [
        repeated(subgraph(sum_tensors(), &[0], &[0], Vec::new()).with(3, repeated(operator(&[0, 0], &[2])))),
        tables([subgraph(long_name(), &[0], &[0], Vec::new()).with(3, repeated(operator(&[0, 0], &[0])))]),
        tables([subgraph(long_name(), &[0], &[0], vec![operator(&[0, 0], &[]).with(2, ints(&[0; MANY as usize]))])]),
    ];
    for graphs in graphs {
        let file = adding(1.0).with(2, graphs).finish(b"TFL3");
        let length = file.len();
        let source = import::from_bytes("case", file).unwrap();
        assert!(source.text().len() < 100 * length, "{} bytes of text for {length}", source.text().len());
        assert!(problems(&syntax::parse(&source, &source.sections()[0])).contains("far more than in a sound file"));
    }
}
