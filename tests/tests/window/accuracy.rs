//! Quantization error in the window.

use egui::{Key, Modifiers};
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
    window.texts().into_iter().filter(|text| text.starts_with('%') && text.matches(", ").count() == 6).collect()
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
    assert_eq!(window.document().overlay, Some("Added error"));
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
    window.command("Quantization error: Compare with a float model…");
    choose(&mut window, &scratch.file("float.mlir", mlirscope_assets::example("convnet-float").unwrap().text()));
    window.click("%residual tfl.add");
    window.assert_shows("tfl.add at line 13, by location");

    for (format, start) in [("CSV", "function,value,"), ("JSON", "{")] {
        window.command(&format!("Quantization error: Export as {format}…"));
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
    for text in ["Added error (SQNR)", "% clipped", "adds the most: %residual", "Rests on made-up values."] {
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
    window.command("Quantization error: Compare with a float model…");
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
