use std::fs::File;
use std::io::{Seek, SeekFrom, Write};

use mlirscope_core::ir::Module;
use mlirscope_core::tensor::Tensor;
use mlirscope_core::{Progress, import, syntax};
use mlirscope_tests::flatbuffer::{bytes, long, table};
use mlirscope_tests::tflite::{ADD, operator, tensor};
use mlirscope_tests::{Scratch, mlirscope};

use crate::{LENGTH, adding, find, modules, sum_of, sum_tensors, weights};

fn open(path: &str) -> Module {
    let source = import::open(path.as_ref()).unwrap();
    syntax::parse(&source, &source.sections()[0])
}

fn values(module: &Module) -> Result<Vec<f64>, String> {
    let constant = Tensor::from_attr(find(module, "tfl.pseudo_const").attr("value").unwrap());
    constant.map(|tensor| tensor.floats().into_owned()).map_err(|cause| cause.to_string())
}

fn exported(module: &Module) -> std::io::Result<Vec<u8>> {
    let mut text = Vec::new();
    import::write_mlir(module.source(), &module.source().sections()[0], &mut text, &Progress::default()).map(|()| text)
}

#[test]
#[cfg(unix)] // Elsewhere the gap may take up room.
fn weights_may_lie_past_four_gibibytes() {
    const OFFSET: u64 = (1 << 32) + 16;
    let buffer = table([(1, long(OFFSET)), (2, long(4 * LENGTH as u64))]);
    let scratch = Scratch::default();
    let path = scratch.file("model", sum_of(ADD, sum_tensors(), operator(&[0, 1], &[2]), buffer).finish(b"TFL3"));
    let mut file = File::options().write(true).open(&path).unwrap();
    file.seek(SeekFrom::Start(OFFSET)).unwrap();
    file.write_all(&weights(7.0)).unwrap();
    assert_eq!(values(&open(&path)).unwrap(), [7.0; LENGTH as usize]);
}

#[test]
fn a_file_that_changes_while_open_gives_an_error_and_no_other_weights() {
    let scratch = Scratch::default();
    let other = adding(2.0).finish(b"TFL3");
    for replacement in [&other[..], &other[..40]] {
        let path = scratch.file("model.tflite", adding(1.0).finish(b"TFL3"));
        // Clocks of file systems are coarse.
        File::options().write(true).open(&path).unwrap().set_modified(std::time::UNIX_EPOCH).unwrap();
        let module = open(&path);
        std::fs::write(&path, replacement).unwrap();
        assert!(values(&module).unwrap_err().contains("has changed since it was opened"));
        assert!(exported(&module).is_err());
    }
}

#[test]
fn diff_compares_the_weights_in_the_files() {
    let scratch = Scratch::default();
    let file = |name, value| scratch.file(name, adding(value).finish(b"TFL3"));
    assert_eq!(mlirscope(&["diff", &file("a", 1.0), &file("b", 1.0)]).status, 0);
    let report = mlirscope(&["diff", &file("a", 1.0), &file("b", 1.5), "--json"]).json();
    assert_eq!(report["changed"][0]["name"], "tfl.pseudo_const");
}

#[test]
fn diff_compares_scales_by_value() {
    let scratch = Scratch::default();
    let file = |scale: &str| {
        scratch
            .file(&scale.replace(':', "_"), format!("%0 = \"a.b\"() : () -> tensor<2x!quant.uniform<i8:f32, {scale}>>"))
    };
    let statuses =
        ["2.5E-4", "2.6E-4", "2.5E-4:1"].map(|other| mlirscope(&["diff", &file("0.00025"), &file(other)]).status);
    assert_eq!(statuses, [0, 1, 1]);
}

#[test]
fn narrow_elements_are_unpacked_low_bits_first_and_survive_export() {
    const BOOL: u8 = 6;
    const INT4: u8 = 17;
    const INT2: u8 = 19;
    let cases: [(u8, &[u8], &[f64]); 3] = [
        (INT4, &[0xf1, 0x78], &[1.0, -1.0, -8.0, 7.0]),
        (INT2, &[0b11_10_01_00], &[0.0, 1.0, -2.0, -1.0]),
        (BOOL, &[1, 0, 0], &[1.0, 0.0, 0.0]),
    ];
    // Printed in place, left in the file, and longer than what is read at a time.
    for ((element, pattern, expected), rows) in
        cases.into_iter().flat_map(|case| [(case, 1), (case, 3), (case, 33_333)])
    {
        let mut tensors = sum_tensors();
        tensors[1] = tensor("w", element, &[rows, 9], 1);
        let count = 9 * rows as usize;
        let buffer = table([(0, bytes(pattern.repeat(count.div_ceil(expected.len()))))]);
        let module = crate::read(&sum_of(ADD, tensors, operator(&[0, 1], &[2]), buffer));
        let expected: Vec<f64> = expected.iter().copied().cycle().take(count).collect();
        assert!(values(&module).unwrap() == expected, "{element} in {rows} rows");
        assert!(values(&modules(exported(&module).unwrap())[0]).unwrap() == expected, "{element} in {rows} rows");
    }
}

#[test]
fn large_custom_options_stay_in_the_file_until_they_are_exported() {
    const CUSTOM: i32 = 32;
    let custom = operator(&[0], &[2]).with(5, bytes(vec![0xab; 1 << 19]));
    let module = crate::read(&sum_of(CUSTOM, sum_tensors(), custom, table([])));
    assert!(module.source().text().len() < 1000);
    let text = String::from_utf8(exported(&module).unwrap()).unwrap();
    assert!(text.contains(&format!("custom_option = #tfl<const_bytes : \"0x{}\">}}>", "AB".repeat(1 << 19))));
}
