use std::fs::File;

use mlirscope_core::tensor::read_npz;
use mlirscope_tests::{Scratch, mlirscope};

use crate::path;

fn results(model: &str, words: &[&str]) -> Vec<Vec<f64>> {
    let scratch = Scratch::default();
    let outputs = scratch.path("out.npz");
    let reply = mlirscope(&[&["run", model, "--outputs", &outputs], words].concat());
    assert_eq!(reply.status, 0, "{model}: {reply:?}");
    arrays(&outputs)
}

fn arrays(path: &str) -> Vec<Vec<f64>> {
    read_npz(File::open(path).unwrap()).unwrap().iter().map(|(_, tensor)| tensor.floats().into_owned()).collect()
}

#[test]
fn models_and_their_exported_text_give_the_results_of_litert() {
    let names = std::fs::read_dir(path("")).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<String> = names.filter_map(|name| Some(name.strip_suffix(".in.npz")?.to_owned())).collect();
    assert!(names.len() > 10);
    for name in names {
        let scratch = Scratch::default();
        let [model, inputs, outputs] = ["tflite", "in.npz", "out.npz"].map(|end| path(&format!("{name}.{end}")));
        let text = scratch.path("model.mlir");
        assert_eq!(mlirscope(&["export", &model, "-o", &text]).status, 0);
        assert_eq!(mlirscope(&["diff", &model, &text]).status, 0, "{name}");
        let got = results(&model, &["--inputs", &inputs]);
        assert_eq!(got, results(&text, &["--inputs", &inputs]), "{name}");
        let [got, want] = [got.concat(), arrays(&outputs).concat()];
        let is_near = |(got, want): (&f64, &f64)| (got - want).abs() <= 1e-4 + 1e-5 * want.abs();
        assert!(got.len() == want.len() && got.iter().zip(&want).all(is_near), "{name}: {got:?} for {want:?}");
    }
}

#[test]
fn stablehlo_ops_get_their_subgraphs_as_regions() {
    let got = results(&path("stablehlo_regions.tflite"), &["--input", "arg0=[[[0,1],[2,3],[4,5],[6,7]]]"]);
    let convolution = [6.0, 6.0, 6.0, 22.0, 22.0, 22.0];
    let falling = [6.0, 7.0, 4.0, 5.0, 2.0, 3.0, 0.0, 1.0];
    // Then a sum, a sort, a loop that adds 2 while below 5, and a branch that adds 2 to 0.
    assert_eq!(got[..5], [&convolution[..], &[12.0, 16.0], &falling, &[6.0], &[2.0]]);
}

#[test]
fn a_signature_is_an_entry_by_its_key() {
    let model = path("signature_order.tflite");
    let entry =
        |words: &[&str]| mlirscope(&[&["run", &model, "--json"], words].concat()).json()["runs"][0]["entry"].clone();
    assert_eq!(entry(&[]), "alpha");
    assert_eq!(entry(&["--entry", "gamma"]), "gamma");
}

#[test]
fn the_example_tells_a_square_from_a_cross() {
    let scratch = Scratch::default();
    let example = mlirscope_assets::example("shapes").unwrap();
    let model = scratch.file(example.file_name, example.bytes);
    let class = |is_inside: fn(i32, i32) -> bool| {
        let pixel = |x: u32, y: u32| image::Luma([if is_inside(x as i32 - 12, y as i32 - 12) { 230u8 } else { 0 }]);
        let picture = scratch.path("picture.png");
        image::GrayImage::from_fn(24, 24, pixel).save(&picture).unwrap();
        results(&model, &["--inputs", &picture])[0].iter().position(|&share| share > 0.5)
    };
    assert_eq!(class(|x, y| x.abs().max(y.abs()) < 7), Some(1));
    assert_eq!(class(|x, y| x.abs().max(y.abs()) < 7 && x.abs().min(y.abs()) < 2), Some(2));
}
