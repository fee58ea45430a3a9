//! Sets of samples, and the figures of the outputs over them.

use std::io::Write;

use mlirscope_core::tensor::{DType, Tensor, write_npy, write_npz};
use mlirscope_tests::{Scratch, mlirscope};
use serde_json::Value;

use crate::compare;

/// Rounds to whole numbers.
fn rounding(shape: &str) -> String {
    format!(
        "!q = tensor<{shape}x!quant.uniform<i8:f32, 1.0>>
func.func @main(%x: tensor<{shape}xf32>) -> tensor<{shape}xf32> {{
  %q = stablehlo.uniform_quantize %x : (tensor<{shape}xf32>) -> !q
  %y = stablehlo.uniform_dequantize %q : (!q) -> tensor<{shape}xf32>
  return %y : tensor<{shape}xf32>
}}"
    )
}

fn tensor(literal: &str) -> Tensor {
    Tensor::parse(literal, DType::F32).unwrap()
}

fn npy(literal: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_npy(&tensor(literal), &mut bytes).unwrap();
    bytes
}

fn npz(arrays: &[(&str, &str)]) -> Vec<u8> {
    let mut bytes = Vec::new();
    write_npz(&Vec::from_iter(arrays.iter().map(|(name, it)| (name.to_string(), tensor(it)))), &mut bytes).unwrap();
    bytes
}

/// The first is exact, the second becomes a tie that the first class wins, and the third becomes zeros.
const THREE: &str = "[[3, 4], [0.75, 1.25], [0.25, 0.125]]";

#[track_caller]
fn assert_figures_of_three(report: &Value) {
    let output = &report["outputs"][0];
    let cosine = (1.0 + 2.0 / (2.0f64 * 2.125).sqrt() + 0.0) / 3.0;
    assert_eq!(report["samples"], 3, "{report:#}");
    assert!((output["cosine"].as_f64().unwrap() - cosine).abs() < 1e-12, "{output:#}");
    assert_eq!(output["top1_agreement"].as_f64(), Some(2.0 / 3.0));
    assert!((output["rmse"].as_f64().unwrap() - (0.203125f64 / 6.0).sqrt()).abs() < 1e-12, "{output:#}");
}

#[test]
fn a_set_has_the_same_figures_whatever_the_batch() {
    let scratch = Scratch::default();
    let stacked = scratch.file("set.npy", npy(THREE));
    for shape in ["1x2", "2x2", "3x2", "?x2", "2"] {
        assert_figures_of_three(&compare(&[&rounding(shape)], &["--json", "--inputs", &stacked]).json());
    }
    let with_batch_axes = scratch.file("runs.npy", npy("[[[3, 4]], [[0.75, 1.25]], [[0.25, 0.125]]]"));
    assert_figures_of_three(&compare(&[&rounding("1x2")], &["--json", "--inputs", &with_batch_axes]).json());
}

#[test]
fn a_folder_is_a_set_at_any_depth_and_says_what_it_left_out() {
    let scratch = Scratch::default();
    std::fs::create_dir_all(scratch.path("set/deeper")).unwrap();
    scratch.file("set/a.npy", npy("[3, 4]"));
    scratch.file("set/deeper/b.NPZ", npz(&[("arg0", "[[0.75, 1.25], [0.25, 0.125]]")]));
    scratch.file("set/._a.npy", "what macOS adds");
    scratch.file("set/labels.txt", "cat");
    for shape in ["1x2", "2x2"] {
        let reply = compare(&[&rounding(shape)], &["--json", "--inputs", &scratch.path("set")]);
        assert_figures_of_three(&reply.json());
        assert!(reply.err.contains("left out of the folder: 1 other file"), "{reply:?}");
    }
    let run = mlirscope(&["run", &scratch.file("m.mlir", rounding("1x2")), "--inputs", &scratch.path("set")]);
    assert!(run.status == 2 && run.err.contains("only `compare` takes a set"), "{run:?}");
    scratch.file("set/c.npy", npy("[1, 2, 3]"));
    let reply = compare(&[&rounding("1x2")], &["--inputs", &scratch.path("set")]);
    assert!(reply.status == 2 && reply.err.contains("c.npy: expected samples for tensor<1x2xf32>"), "{reply:?}");
}

#[test]
fn images_fill_a_fixed_batch_and_no_output_replaces_one() {
    let scratch = Scratch::default();
    std::fs::create_dir(scratch.path("photos")).unwrap();
    for (name, level) in [("a", 255), ("b", 204), ("c", 51)] {
        image::RgbImage::from_pixel(8, 8, [level; 3].into()).save(scratch.path(&format!("photos/{name}.png"))).unwrap();
    }
    let model = rounding("2x4x4x3");
    let report = compare(&[&model], &["--json", "--inputs", &scratch.path("photos")]).json();
    // Only the dark one is rounded to zeros.
    assert_eq!(report["samples"], 3);
    assert!((report["outputs"][0]["cosine"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-9, "{report:#}");
    let reply = compare(&[&model], &["--inputs", &scratch.path("photos"), "-o", &scratch.path("photos/b.png")]);
    assert!(reply.status == 2 && reply.err.contains("it is an input"), "{reply:?}");
}

#[test]
fn arguments_must_have_as_many_samples_unless_one_is_shared() {
    let scratch = Scratch::default();
    let model = rounding("1x2")
        .replace("xf32>) -> tensor<1x2xf32> {", r#"xf32>, %m: tensor<1x2xf32> loc("mask")) -> tensor<1x2xf32> {"#);
    let shared = scratch.file("shared.npz", npz(&[("x", THREE), ("mask", "[[1, 1]]")]));
    assert_figures_of_three(&compare(&[&model], &["--json", "--inputs", &shared]).json());
    let uneven = scratch.file("uneven.npz", npz(&[("x", THREE), ("mask", "[[1, 1], [1, 0]]")]));
    let reply = compare(&[&model], &["--inputs", &uneven]);
    assert!(reply.status == 2 && reply.err.contains("arg0: it has 3 samples, and mask has 2"), "{reply:?}");

    std::fs::create_dir(scratch.path("both")).unwrap();
    for name in ["x", "mask"] {
        scratch.file(&format!("both/{name}.npy"), npy(THREE));
    }
    let reply = compare(&[&model], &["--inputs", &scratch.path("both")]);
    assert!(reply.status == 2 && reply.err.contains("one is named as the argument mask"), "{reply:?}");
}

#[test]
fn a_large_archive_is_read_a_row_at_a_time_and_its_damage_is_seen() {
    const ROWS: usize = 33;
    const WIDTH: usize = 1 << 17;
    let first_two = format!(
        "!q = tensor<1x2x!quant.uniform<i8:f32, 1.0>>
func.func @main(%all: tensor<1x{WIDTH}xi32>) -> tensor<1x2xi32> {{
  %two = stablehlo.slice %all [0:1, 0:2] : (tensor<1x{WIDTH}xi32>) -> tensor<1x2xi32>
  %x = stablehlo.convert %two : (tensor<1x2xi32>) -> tensor<1x2xf32>
  %q = stablehlo.uniform_quantize %x : (tensor<1x2xf32>) -> !q
  %y = stablehlo.uniform_dequantize %q : (!q) -> tensor<1x2xf32>
  %whole = stablehlo.convert %y : (tensor<1x2xf32>) -> tensor<1x2xi32>
  return %whole : tensor<1x2xi32>
}}"
    );
    let header = format!("{{'descr': '<i4', 'fortran_order': False, 'shape': ({ROWS}, {WIDTH}), }}\n");
    let mut elements = vec![0; 4 * ROWS * WIDTH];
    // Only the last row has a value that is clipped.
    elements[4 * (ROWS - 1) * WIDTH] = 200;
    let array = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &elements].concat();
    let scratch = Scratch::default();
    for method in [zip::CompressionMethod::Deflated, zip::CompressionMethod::Stored] {
        let mut archive = zip::ZipWriter::new(std::fs::File::create(scratch.path("set.npz")).unwrap());
        archive.start_file("arg0.npy", zip::write::SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(&array).unwrap();
        archive.finish().unwrap();
        let flags = ["--json", "--inputs", &scratch.path("set.npz"), "--max-memory", "4"];
        let report = compare(&[&first_two], &flags).json();
        assert_eq!((&report["samples"], &report["outputs"][0]["max_error"]), (&ROWS.into(), &73.0.into()));
        assert_eq!(report["outputs"][0]["top1_agreement"].as_f64().map(|share| (share * 66.0).round()), Some(65.0));
    }
    let mut bytes = std::fs::read(scratch.path("set.npz")).unwrap();
    bytes[1 << 20] ^= 1;
    let reply = compare(&[&first_two], &["--inputs", &scratch.file("set.npz", bytes)]);
    assert!(reply.status == 2 && reply.err.contains("checksum"), "{reply:?}");
}

#[test]
fn a_result_of_one_number_is_judged_over_the_whole_set() {
    let scratch = Scratch::default();
    let set = scratch.file("set.npy", npy("[[1.25], [0.75]]"));
    let output = &compare(&[&rounding("1x1")], &["--json", "--inputs", &set]).json()["outputs"][0];
    assert!((output["cosine"].as_f64().unwrap() - 2.0 / 4.25f64.sqrt()).abs() < 1e-12, "{output:#}");
    assert!(output["top1_agreement"].is_null());
}
