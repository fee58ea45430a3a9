//! The folders of a NaN hunt, and of a device's wrong tensor.

use mlirscope_core::eval::Inputs;
use mlirscope_core::tensor::write_npz;
use mlirscope_tests::Scratch;

use crate::reducing::around;
use crate::{Folder, function};

#[test]
fn an_overflow_comes_with_the_ops_that_make_a_nan_of_it() {
    let model =
        around("%e = stablehlo.multiply %a, %a : T\n%f = stablehlo.abs %e : T\n%m = stablehlo.subtract %f, %e : T");
    let words = ["run", "FILE", "--input", "0=[1,2,20]", "--precision", "f16", "--reproducer", "OUT"];
    let folder = Folder::of(&model, &words);
    assert_eq!(folder.ops("model.mlir"), ["multiply", "abs", "subtract"]);
    assert_eq!(folder.arrays("inputs.npz"), [[0.0, -2.0, -380.0]]);
    let again = folder.again().out;
    assert!(again.contains("overflowed") && again.contains("became a NaN"), "{again}");
    let finite = Folder::of(&model, &["run", "FILE", "--reproducer", "OUT"]);
    assert!(finite.reply.err.contains("the results are finite") && !std::fs::exists(finite.path("")).unwrap());
}

#[test]
fn a_device_s_op_comes_with_the_device_s_operands() {
    let model =
        function("%a = stablehlo.negate %x : T\n%b = stablehlo.abs %a : T\n%c = stablehlo.sine %b : T\nreturn %c : T");
    let module = mlirscope_core::syntax::parse_text(&model).unwrap();
    let ty = module.values().next().unwrap().ty();
    let tensors = [("x", "[1, 2, 3]"), ("a", "[-1, -2, -3.0000002]"), ("b", "[1, 2, -3]")];
    let tensors = tensors.map(|(name, text)| (name.to_owned(), Inputs::parse(text, ty).unwrap()));
    let scratch = Scratch::default();
    let capture = scratch.path("device.npz");
    write_npz(&tensors, std::fs::File::create(&capture).unwrap()).unwrap();
    let folder = Folder::of(&model, &["verify", "FILE", "--against", &capture, "--reproducer", "OUT"]);
    assert_eq!(folder.ops("model.mlir"), ["abs"]);
    assert_eq!(folder.arrays("inputs.npz"), [tensors[1].1.floats().to_vec()]);
    assert_eq!(folder.arrays("device.npz"), [[1.0, 2.0, -3.0]]);
    let again = folder.again();
    assert!(again.status == 1 && again.out.contains("stablehlo.abs"), "{again:?}");
}

#[test]
fn the_op_that_loses_most_is_cut_out_and_loses_as_much_there() {
    let example = mlirscope_assets::example("encoder-int8").unwrap();
    let scratch = Scratch::default();
    let samples = scratch.file("samples.npz", example.samples().unwrap().1);
    let folder = Folder::of(example.bytes, &["compare", "FILE", "--inputs", &samples, "--json", "--reproducer", "OUT"]);
    let worst = &folder.reply.json()["tensors"][0];
    let report = folder.text("report.md");
    assert!(report.contains("An op loses accuracy") && report.contains("Here, against itself in float"), "{report}");
    assert!(report.contains("mlirscope compare model.mlir --inputs inputs.npz"), "{report}");
    assert!(folder.ops("model.mlir").len() <= 3);
    let words = ["compare", &folder.path("model.mlir"), "--inputs", &folder.path("inputs.npz"), "--json"];
    let again = mlirscope_tests::mlirscope(&words).json();
    let same = again["tensors"].as_array().unwrap().iter().find(|row| row["name"] == worst["name"]).unwrap();
    let [there, here] = [worst, same].map(|row| row["added"]["sqnr_db"].as_f64().unwrap());
    assert!((there - here).abs() < 6.0, "{worst} {same}");
}
