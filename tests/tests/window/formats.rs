//! Binary models in the window: all that works on text works on them.

use std::io::{Cursor, Write};

use egui::{Key, Modifiers};
use mlirscope::window::DocumentOrigin;
use mlirscope_tests::{Scratch, mlirscope};

use crate::harness::Window;

fn shapes() -> &'static [u8] {
    mlirscope_assets::example("shapes").unwrap().bytes
}

fn fixture(path: &str) -> String {
    format!("{}/tests/{path}", env!("CARGO_MANIFEST_DIR"))
}

fn find(window: &mut Window, query: &str) {
    window.fill("Search field", query);
    window.key(Modifiers::NONE, Key::Enter);
}

fn op_names(window: &Window) -> Vec<&str> {
    window.document().module().ops().map(|op| op.name()).collect()
}

#[test]
fn a_dropped_tflite_classifies_a_dropped_picture() {
    let scratch = Scratch::default();
    let is_on_cross =
        |x: u32, y: u32| [(x, y), (y, x)].iter().any(|(a, b)| (10..14).contains(a) && (4..20).contains(b));
    let cross = image::GrayImage::from_fn(24, 24, |x, y| image::Luma([220 * u8::from(is_on_cross(x, y))]));
    cross.save(scratch.path("drawing.png")).unwrap();
    let mut window = Window::empty();
    window.drop_files(&[&scratch.file("shapes.tflite", shapes())]);
    window.assert_shows("tensorflow_version");
    window.drop_files(&[&scratch.path("drawing.png")]);
    window.click("Run on these");
    window.click("Read labels…");
    window.enter("Path", &scratch.file("labels.txt", "disc\nsquare\ncross\n"));
    assert!(window.shows("probabilities") && window.is_marked("#2"), "{:?}", window.texts());
    assert_eq!(window.find("#2").value().as_deref(), Some("cross"));

    window.click("Check accuracy");
    assert!(window.shows("Output: ") && !window.shows("rests on made-up values"));
    find(&mut window, "loc:residual");
    assert!(window.selected_text().contains("tfl.add"));
}

#[test]
fn the_models_of_a_bundle_are_chosen_by_name() {
    let other = std::fs::read(fixture("import/models/if_else.tflite")).unwrap();
    let mut bundle = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in [("branches.tflite", &other[..]), ("shapes.tflite", shapes())] {
        bundle.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        bundle.write_all(bytes).unwrap();
    }
    let scratch = Scratch::default();
    let mut window =
        Window::with(DocumentOrigin::path(scratch.file("both.task", bundle.finish().unwrap().into_inner())));
    window.assert_shows("branches.tflite, 1 of 2");
    window.click("Choose a module");
    window.click("2  shapes.tflite");
    assert!(window.shows("shapes.tflite, 2 of 2") && op_names(&window).contains(&"tfl.softmax"));
    window.key(Modifiers::NONE, Key::F5);
    window.assert_shows("Finished");
}

#[test]
fn a_model_that_is_cut_off_while_open_is_refused_a_run_and_reloads_when_whole() {
    let scratch = Scratch::default();
    let mut window = Window::with(DocumentOrigin::path(scratch.file("shapes.tflite", shapes())));
    window.command("Reload when a file changes");
    scratch.file("shapes.tflite", &shapes()[..shapes().len() * 3 / 4]);
    window.key(Modifiers::NONE, Key::F5);
    window.assert_shows("has changed since it was opened");
    window.command("Reload");
    window.key(Modifiers::NONE, Key::F8);
    window.click("Inspector pane");
    assert!(window.shows("⚠ at byte") && window.shows("damaged"), "{:?}", window.texts());

    window.command("Reload when a file changes");
    scratch.file("shapes.tflite", shapes());
    window.wait_until(|window| window.document().module().diagnostics().is_empty());
    window.key(Modifiers::NONE, Key::F5);
    window.assert_shows("Finished");
}

#[test]
fn a_model_that_is_written_again_in_place_keeps_the_selection() {
    let scratch = Scratch::default();
    let mut window = Window::with(DocumentOrigin::path(scratch.file("shapes.tflite", shapes())));
    window.select("%15 =");
    let before = window.document().module().clone();
    scratch.file("shapes.tflite", shapes());
    window.wait_until(|window| !std::sync::Arc::ptr_eq(window.document().module(), &before));
    assert!(window.selected_text().starts_with("%15 ="));
}

#[test]
fn a_model_is_exported_as_mlir_with_its_weights_and_diffed_with_that() {
    let scratch = Scratch::default();
    let model = scratch.file("shapes.tflite", shapes());
    let text = scratch.path("shapes.mlir");
    let mut window = Window::with(DocumentOrigin::path(&model));
    window.command("Export as MLIR…");
    window.enter("Path", &text);
    assert_eq!(mlirscope(&["diff", &model, &text]).status, 0);

    let edited = std::fs::read_to_string(&text).unwrap().replace("beta = 1.0", "beta = 2.0");
    window.command("Diff with a file…");
    window.enter("Path", &scratch.file("edited.mlir", edited));
    window.assert_shows("1 changed");
}

#[test]
fn bytecode_and_a_jax_export_run_on_dropped_inputs() {
    for (model, inputs) in [("network.1.0.0.mlirbc", "network.npz"), ("real.export", "real.npz")] {
        let mut window = Window::empty();
        window
            .drop_files(&[&fixture(&format!("bytecode/files/{model}")), &fixture(&format!("bytecode/files/{inputs}"))]);
        window.click("Run on these");
        assert!(window.texts().contains(&"Finished".into()) && !window.shows("made-up"), "{:?}", window.texts());
        find(&mut window, "op:dot_general");
        assert!(window.selected_text().contains("stablehlo.dot_general"));
    }
}
