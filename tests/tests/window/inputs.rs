//! The inputs that the user loads: by the model's names, from files and photos, and shared by all that runs.

use egui::{Key, Modifiers};
use mlirscope::window::DocumentOrigin;
use mlirscope_core::tensor::{DType, Tensor, read_arrays, write_npy, write_npz};
use mlirscope_tests::{Scratch, mlirscope};

use crate::harness::Window;

const NAMED: &str = r#"func.func @main(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32>
    attributes {tf.entry_function = {inputs = "total,part", outputs = "rest"}} {
  %0 = stablehlo.subtract %arg0, %arg1 : tensor<2xf32>
  return %0 : tensor<2xf32>
}"#;

/// Twelve scores: the red, green and blue of each pixel of a photo's top left corner.
const CLASSIFIER: &str = "func.func @main(%photo: tensor<1x16x16x3xf32>) -> tensor<1x12xf32> {
  %corner = stablehlo.slice %photo [0:1, 0:2, 0:2, 0:3] : (tensor<1x16x16x3xf32>) -> tensor<1x2x2x3xf32>
  %scores = stablehlo.reshape %corner : (tensor<1x2x2x3xf32>) -> tensor<1x12xf32>
  return %scores : tensor<1x12xf32>
}";

fn run(window: &mut Window) {
    window.key(Modifiers::NONE, Key::F5);
}

fn npy(scratch: &Scratch, name: &str, literal: &str) -> String {
    let mut bytes = Vec::new();
    write_npy(&Tensor::parse(literal, DType::F32).unwrap(), &mut bytes).unwrap();
    scratch.file(name, bytes)
}

/// Dark red, but for the second pixel of the second row, whose green is score 10.
fn photo(scratch: &Scratch) -> String {
    let pixel = |x, y| image::Rgb(if [x, y] == [1, 1] { [0u8, 204, 0] } else { [51, 0, 0] });
    image::RgbImage::from_fn(16, 16, pixel).save(scratch.path("leaf.png")).unwrap();
    scratch.path("leaf.png")
}

fn ranking(window: &Window) -> Vec<String> {
    window.texts().into_iter().filter(|text| text.starts_with('#')).collect()
}

#[test]
fn arguments_and_results_go_by_the_models_own_names() {
    let mut window = Window::with_text(NAMED);
    window.command("Choose the function and inputs");
    window.enter("Input total", "array([10., 20.], dtype=float32)");
    window.fill("Input part", "1");
    run(&mut window);
    window.assert_shows("[9, 19]");
    assert!(window.shows("rest") && !window.shows("made-up"));
}

#[test]
fn dropped_arrays_go_to_the_arguments_that_they_are_named_after() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(NAMED);
    window.drop_files(&[&npy(&scratch, "other.npy", "[5, 6]"), &npy(&scratch, "total.npy", "[7, 9]")]);
    window.click("Run on these");
    window.assert_shows("[2, 3]");

    let arrays = [("part", "[1, 1]"), ("total", "[4, 5]")];
    let mut bytes = Vec::new();
    write_npz(&arrays.map(|(name, text)| (name.into(), Tensor::parse(text, DType::F32).unwrap())), &mut bytes).unwrap();
    window.drop_files(&[&scratch.file("both.npz", bytes)]);
    window.click("Debugger pane");
    assert!(window.shows("Inputs: both.npz") && window.shows("[3, 4]"), "{:?}", window.texts());
}

#[test]
fn a_value_that_does_not_suit_is_explained_before_any_run() {
    let mut window = Window::with_text(NAMED);
    window.command("Choose the function and inputs");
    window.enter("Input part", "[1, 2, 3]");
    window.assert_shows("expected tensor<2xf32>, but the value is 3 f32");
    window.enter("Input part", "missing.npy");
    window.assert_shows("cannot read missing.npy");
}

#[test]
fn the_input_of_an_argument_that_was_renamed_is_refused_and_can_be_forgotten() {
    let scratch = Scratch::default();
    let mut window = Window::with(DocumentOrigin::path(scratch.file("model.mlir", NAMED)));
    window.command("Choose the function and inputs");
    window.enter("Input part", "1");
    scratch.file("model.mlir", NAMED.replace("part", "share"));
    window.wait_until(|window| window.shows("`part` names no argument"));
    window.click("Forget the inputs of other arguments");
    run(&mut window);
    window.assert_shows("Finished");
}

#[test]
fn a_seed_gives_the_inputs_that_it_gives_on_the_command_line() {
    let scratch = Scratch::default();
    let model =
        scratch.file("model.mlir", "func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> { return %x : tensor<?xf32> }");
    let reply =
        mlirscope(&["run", &model, "--seed", "7", "--dynamic-size", "5", "--outputs", &scratch.path("out.npz")]);
    assert_eq!(reply.status, 0, "{reply:?}");

    let mut window = Window::with(DocumentOrigin::path(model));
    window.command("Choose the function and inputs");
    window.enter("Seed", "7");
    window.enter("Size of axis 0 of %x", "5");
    run(&mut window);
    window.click("Save .npy…");
    window.enter("Path", &scratch.path("out.npy"));
    let [saved, printed] =
        ["out.npy", "out.npz"].map(|name| read_arrays(scratch.path(name).as_ref()).unwrap().remove(0).1);
    assert_eq!(saved.len(), 5);
    assert!((0..5).all(|index| saved.real_at(index) == printed.real_at(index)));
}

#[test]
fn a_dropped_photo_is_scaled_as_stated_and_its_top_class_is_named() {
    let scratch = Scratch::default();
    let mut window = Window::empty();
    window.drop_files(&[&photo(&scratch), &scratch.file("model.mlir", CLASSIFIER)]);
    assert_eq!(window.app().titles(), ["model.mlir"]);
    window.assert_shows("leaf.png: a 16×16 image, RGB as NHWC, scaled to 0..1");
    window.assert_shows("Picture of 16×16");
    window.click("0..255");
    window.click("Run on these");
    window.assert_shows("scaled to 0..255");
    assert_eq!(ranking(&window)[..4], ["#10", "#0", "#3", "#6"]);

    let names: Vec<_> = (0..13).map(|class| format!("class {class}\r\n")).collect();
    window.click("Read labels…");
    window.enter("Path", &scratch.file("long.txt", names.concat()));
    assert!(window.shows("13 labels for 12 scores") && !window.shows("class 10"));
    window.click("Read labels…");
    window.enter("Path", &scratch.file("labels.txt", names[..12].concat()));
    assert_eq!(window.find("#10").value().as_deref(), Some("class 10"));
    let numbered: Vec<_> = (0..12).map(|class| format!(r#""{class}": ["n0{class}", "kind {class}"]"#)).collect();
    let with_background = format!("background\n{}", names[..12].concat());
    for (text, name) in [(format!("{{{}}}", numbered.join(",")), "kind 10"), (with_background, "class 10")] {
        window.click("Read labels…");
        window.enter("Path", &scratch.file("labels.txt", text));
        assert_eq!(window.find("#10").value().as_deref(), Some(name));
    }

    window.click("Table");
    window.assert_shows("[0, 10] = 204.0");
    window.click("Inputs: leaf.png");
    window.enter("Scaling of pixels", "4/100");
    window.assert_shows("[0, 10] = 2.0");
}

#[test]
fn an_image_shaped_value_opens_as_a_picture() {
    let mut window = Window::with_text(CLASSIFIER);
    window.key(Modifiers::NONE, Key::F11);
    window.assert_shows("Picture of 16×16");
    window.click("Heat map");
    assert!(window.shows("Heat map of 16 by 16") && !window.shows("Picture of"));
}

#[test]
fn a_nan_heads_the_top_entries() {
    let mut window =
        Window::with_text("func.func @main(%x: tensor<10xf32>) -> tensor<10xf32> { return %x : tensor<10xf32> }");
    window.command("Choose the function and inputs");
    window.enter("Input %x", "[0, 9, 2, nan, 4, -5, 6, 7, 8, 1]");
    run(&mut window);
    assert_eq!(ranking(&window)[..3], ["#3", "#1", "#8"]);
}

#[test]
fn a_photo_without_a_model_says_what_it_is_for() {
    let scratch = Scratch::default();
    let mut window = Window::empty();
    window.drop_files(&[&photo(&scratch)]);
    window.assert_shows("leaf.png can be the input of a model; open the model first");
}

#[test]
fn accuracy_is_checked_on_the_inputs_that_are_loaded() {
    let scratch = Scratch::default();
    let example = mlirscope_assets::example("convnet-int8").unwrap().text();
    let output = |window: &Window| window.texts().into_iter().find(|text| text.starts_with("Output: ")).unwrap();
    let mut window = Window::with_text(example);
    window.click("Check accuracy");
    assert!(window.shows("Inputs: made up") && window.shows("rests on made-up values"));
    let on_made_up = output(&window);

    window.drop_files(&[&photo(&scratch)]);
    assert!(window.shows("Inputs: leaf.png") && !window.shows("rests on made-up values"));
    assert_ne!(output(&window), on_made_up);
    let reply = mlirscope(&["compare", &scratch.file("int8.mlir", example), "--inputs", &scratch.path("leaf.png")]);
    assert!(reply.out.contains(output(&window).trim_start_matches("Output: ")), "{} {reply:?}", output(&window));
}

#[test]
fn a_loaded_input_is_never_overwritten() {
    let scratch = Scratch::default();
    let path = npy(&scratch, "total.npy", "[7, 9]");
    let before = std::fs::read(&path).unwrap();
    let mut window = Window::with_text(NAMED);
    window.drop_files(&[&path]);
    run(&mut window);
    window.click("Save .npy…");
    window.enter("Path", &path);
    window.assert_shows("it is an input, and will not be overwritten");
    assert_eq!(std::fs::read(&path).unwrap(), before);
}

#[test]
fn a_dropped_array_passes_over_a_scalar_argument() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(
        "func.func @main(%index: tensor<i32>, %x: tensor<2xf32>) -> tensor<2xf32> { return %x : tensor<2xf32> }",
    );
    window.drop_files(&[&npy(&scratch, "sample.npy", "[5, 6]")]);
    run(&mut window);
    window.assert_shows("[1] = 6.0");
}
