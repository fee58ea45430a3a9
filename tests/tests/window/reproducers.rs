//! The Reproducer pane.

use egui::{Key, Modifiers};
use mlirscope_tests::Scratch;

use crate::harness::{SMALL, Window};

fn saved(window: &mut Window, scratch: &Scratch, file: &str) -> String {
    window.fill("Folder", &scratch.path("out"));
    window.click("Save");
    std::fs::read_to_string(scratch.path(&format!("out/{file}"))).unwrap()
}

#[test]
fn a_selection_is_shown_before_it_is_saved_and_replaces_nothing_unasked() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(SMALL);
    window.select("%a");
    window.key(Modifiers::NONE, Key::X);
    window.assert_shows("none of the model's weights");
    let text = saved(&mut window, &scratch, "model.mlir");
    assert!(text.contains("tf.Abs") && !text.contains("AddV2"), "{text}");
    window.click("Copy the report");
    assert_eq!(window.clipboard(), std::fs::read_to_string(scratch.path("out/report.md")).unwrap());

    window.command("Reproducer: Extract the selection");
    window.fill("Folder", &scratch.path("out"));
    window.assert_shows("This folder already holds model.mlir");
    window.click("Replace");
    window.click("Open");
    assert_eq!(window.document().origin.title(), "model.mlir");
}

#[test]
fn one_button_reduces_a_finding() {
    let scratch = Scratch::default();
    let mut window = Window::with_example("broken-pass");
    window.command("Bisect");
    window.click("Reduce to a reproducer");
    window.assert_shows("A pass changes the results");
    let after = saved(&mut window, &scratch, "after.mlir");
    assert!(after.contains("\"RELU\"") && after.lines().count() < 10, "{after}");
}

#[cfg(unix)]
#[test]
fn a_command_runs_only_when_it_is_entered() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(SMALL);
    window.command("Reproducer: Reduce while a command fails…");
    window.enter("Command", "true");
    window.assert_shows("true does not fail on the module");
    window.enter("Command", "sh -c '! grep -q AddV2 \"$0\"'");
    let text = saved(&mut window, &scratch, "model.mlir");
    assert!(text.contains("AddV2") && !text.contains("Abs"), "{text}");
}

#[test]
fn a_nan_gets_one_from_the_debugger() {
    let mut window = Window::with_text(
        "func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
          %a = stablehlo.sine %x : tensor<8xf32>
          %b = stablehlo.log %a : tensor<8xf32>
          return %b : tensor<8xf32>
        }",
    );
    assert!(!window.app_mut().run("Make a reproducer of the NaN"));
    window.key(Modifiers::NONE, Key::F5);
    window.click("Make a reproducer");
    window.command("Make a reproducer of the NaN");
    window.assert_shows("Here: stablehlo.log at line 3 made a NaN");
}

#[test]
fn a_device_s_wrong_tensor_gets_one_from_its_pane() {
    let scratch = Scratch::default();
    let mut window = Window::with_example("faulty-device");
    window.click("Make a reproducer");
    window.assert_shows("A device gives a wrong tensor");
    assert!(saved(&mut window, &scratch, "report.md").contains("The errors lie only in channel 4."));
    assert!(std::fs::exists(scratch.path("out/device.npz")).unwrap());
}

#[test]
fn the_palette_offers_a_device_s_too() {
    let mut window = Window::with_example("faulty-device");
    window.command("Verify a device: Make a reproducer");
    window.assert_shows("A device gives a wrong tensor");
}

#[test]
fn a_row_of_the_accuracy_pane_gets_one() {
    let mut window = Window::with_example("convnet-int8");
    window.click("Check accuracy");
    window.click("%residual tfl.add");
    window.key(Modifiers::NONE, Key::X);
    window.assert_shows("A part of a model");
    window.click("Inspector pane");
    window.click("Make a reproducer");
    assert!(window.shows("An op loses accuracy") && window.shows("mlirscope compare model.mlir"));
    assert!(window.texts().iter().any(|text| text.starts_with("tfl.add") && text.contains(", line ")));
}
