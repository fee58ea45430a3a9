//! Quantization error in the window.

use egui::{Key, Modifiers, PointerButton};
use mlirscope::window::DocumentOrigin;
use mlirscope_tests::Scratch;

use crate::harness::Window;

impl Window {
    /// The whole module as the export dialog writes it, in a format that is text.
    pub(crate) fn exported(&mut self, name: &str) -> String {
        let scratch = Scratch::default();
        self.key(Modifiers::COMMAND, Key::E);
        self.fill("Destination", &scratch.path(name));
        self.click("The module");
        self.click("Export");
        std::fs::read_to_string(scratch.path(name)).unwrap()
    }
}

fn narrowed() -> Window {
    let sound = mlirscope_assets::example("convnet-int8").unwrap().text();
    Window::with_text(&sound.replace("0.031085964292287827:-37", "0.004:-37"))
}

/// The table's rows that are in view, from the top.
fn rows(window: &Window) -> Vec<String> {
    window.texts().into_iter().filter(|text| text.starts_with('%') && text.matches(", ").count() == 5).collect()
}

fn choose(window: &mut Window, path: &str) {
    window.fill("Path", path);
    window.key(Modifiers::NONE, Key::Enter);
}

#[test]
fn the_worst_layer_comes_first_and_its_row_shows_both_histograms() {
    let mut window = narrowed();
    window.click("Check accuracy");
    window.assert_shows("rests on made-up values");
    assert!(rows(&window)[0].starts_with("%residual tfl.add"), "{:?}", rows(&window));
    assert_eq!(window.document().overlay, Some("Effect on the outputs"));
    assert!(window.canvas().look().overlay.is_some());

    assert!(window.selected_text().starts_with("%residual"), "the worst is selected unasked");
    window.assert_shows("Histogram; the type holds -0.364 … 0.656");
    let second = rows(&window)[1].clone();
    window.click(&second);
    assert!(window.selected_text().starts_with(second.split(' ').next().unwrap()));

    window.click("Sort by Clipped");
    window.click("Sort by Clipped");
    assert!(!rows(&window)[0].starts_with("%residual"), "{:?}", rows(&window));
}

#[test]
fn a_float_model_is_read_from_a_file_and_the_table_is_exported() {
    let mut window = narrowed();
    let scratch = Scratch::default();
    window.command("Accuracy: Compare with a float model…");
    choose(&mut window, &scratch.file("float.mlir", mlirscope_assets::example("convnet-float").unwrap().text()));
    window.click("%residual tfl.add");
    window.assert_shows("tfl.add at line 13");
    window.assert_shows("Paired by");

    for (format, start) in [("CSV", "function,value,"), ("JSON", "{")] {
        window.command(&format!("Accuracy: Export as {format}…"));
        choose(&mut window, &scratch.path(format));
        let written = std::fs::read_to_string(scratch.path(format)).unwrap();
        assert!(written.starts_with(start) && written.contains("block/add"), "{written}");
    }
}

#[test]
fn the_picture_is_exported_with_the_error_on_it() {
    let mut window = narrowed();
    window.click("Check accuracy");
    let svg = window.exported("error.svg");
    for text in ["Effect on the outputs", "% clipped", "the worst: block/add", "Rests on made-up values."] {
        assert!(svg.contains(text), "{text}");
    }
}

#[test]
fn twins_of_one_file_name_are_told_apart_by_folder() {
    let scratch = Scratch::default();
    let [float, int8] = ["float", "int8"].map(|kind| {
        std::fs::create_dir(scratch.path(kind)).unwrap();
        scratch
            .file(&format!("{kind}/model.mlir"), mlirscope_assets::example(&format!("convnet-{kind}")).unwrap().text())
    });
    let mut window = Window::with(DocumentOrigin::path(float));
    window.app_mut().open(DocumentOrigin::path(int8));
    window.settle();
    window.click("Check accuracy");
    window.click("Against");
    window.click(&format!("float{}model.mlir", std::path::MAIN_SEPARATOR));
    window.assert_shows("Float twin");
}

#[test]
fn a_model_that_does_not_fit_is_explained() {
    let mut window = narrowed();
    let scratch = Scratch::default();
    window.command("Accuracy: Compare with a float model…");
    choose(&mut window, &scratch.file("other.mlir", "func.func @main() { return }"));
    window.assert_shows(
        "Cannot compare: the float model does not take the quantized one's inputs: it takes 0 arguments, not 1",
    );
}

#[test]
fn a_float_model_that_reloads_in_its_tab_is_compared_anew() {
    let scratch = Scratch::default();
    let [float, int8] =
        ["float", "int8"].map(|kind| mlirscope_assets::example(&format!("convnet-{kind}")).unwrap().text());
    let mut window = Window::with(DocumentOrigin::path(scratch.file("float.mlir", float)));
    window.drop_files(&[&scratch.file("int8.mlir", int8)]);
    window.click("Check accuracy");
    window.click("Against");
    window.click("float.mlir");
    window.click("%residual tfl.add");
    window.assert_shows("tfl.add at line 13");
    scratch.file("float.mlir", format!("\n{float}"));
    window.wait_until(|window| window.shows("tfl.add at line 14"));
}

#[test]
fn three_clicks_lead_from_the_drop_to_the_list_for_the_converter() {
    let scratch = Scratch::default();
    let int8 = mlirscope_assets::example("encoder-int8").unwrap();
    let mut window = Window::empty();
    window.drop_files(&[
        &scratch.file("a.tflite", int8.bytes),
        &scratch.file("b.tflite", int8.float_twin().unwrap().bytes),
        &scratch.file("samples.npz", int8.samples().unwrap().1),
    ]);
    window.assert_shows("the first of 32 samples");
    window.click("Check accuracy");
    window.assert_shows("Output: cosine 0.7073, top-1 agrees on 15 of 32");
    window.assert_shows("It rounds 80% of its result to zero");
    window.assert_shows("Float twin");
    assert!(rows(&window).len() >= 8, "{:?}", rows(&window));

    window.click("Find what to keep in float");
    window.assert_shows("The target of 0.99 is reached with 4 ops in float.");
    window.assert_shows("Accuracy against cost");
    window.click("Save the list…");
    choose(&mut window, &scratch.path("names.txt"));
    assert_eq!(std::fs::read_to_string(scratch.path("names.txt")).unwrap().lines().count(), 4);
}

#[test]
fn an_op_or_a_layer_is_switched_to_float_with_the_result_at_once() {
    let mut window = Window::with_example("encoder-int8");
    window.click("Check accuracy");
    for name in ["scores", "mask_add", "softmax"] {
        window.click(&format!("In float: attention/{name}"));
    }
    window.assert_shows("With 3 ops in float: cosine 0.9859");
    window.press(window.place_of("%26 = "), PointerButton::Secondary, Modifiers::NONE, 1);
    window.click("Keep attention in float (8 ops)");
    window.assert_shows("With 8 ops in float: cosine 0.9998");
}

#[test]
fn a_picture_is_cropped_to_the_finding() {
    let mut window = Window::with_example("encoder-int8");
    window.click("Check accuracy");
    window.click("Crop");
    let scene = window.canvas().scene();
    assert!(scene.rect_of(window.op("%26 = ")).is_some() && scene.rect_of(window.op("%34 = ")).is_none());
}

#[test]
fn a_float_model_is_checked_in_half_precision() {
    let float = mlirscope_assets::example("encoder-int8").unwrap().float_twin().unwrap();
    let mut window = Window::with(DocumentOrigin::example(float));
    window.command("Accuracy: Check it in bf16");
    window.assert_shows("Output: cosine 0.9999");
    assert!(!rows(&window)[0].contains(", 0%, 0%, 0%"), "{:?}", rows(&window));
}

#[test]
fn a_limit_that_stops_the_comparison_can_be_raised() {
    let mut window = Window::with_example("convnet-int8");
    window.command("Choose the function and inputs");
    window.enter("Most steps", "3");
    window.click("Check accuracy");
    window.assert_shows("raise it under Limits");
    window.enter("Most steps", "1000000");
    window.assert_shows("Output: cosine");
}

#[test]
fn the_plot_is_saved_in_the_format_that_its_name_asks_for() {
    let scratch = Scratch::default();
    let mut window = Window::with_example("encoder-int8");
    window.click("Check accuracy");
    window.click("Find what to keep in float");
    for (name, sign) in [("plot.png", "PNG"), ("plot.svg", "<svg")] {
        window.command("Accuracy: Export the plot…");
        choose(&mut window, &scratch.path(name));
        assert!(String::from_utf8_lossy(&std::fs::read(scratch.path(name)).unwrap()[..100]).contains(sign), "{name}");
    }
}
