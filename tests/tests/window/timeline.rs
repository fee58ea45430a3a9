//! The timeline of passes.

use egui::{Key, Modifiers, Pos2, pos2};
use mlirscope::window::DocumentOrigin;
use mlirscope_tests::Scratch;

use crate::harness::{SMALL, Window, chain};

const SNAPSHOTS: f32 = 11.0;

fn example() -> Window {
    Window::with_example("broken-pass")
}

/// The middle of a snapshot's stop on the track, counted from 1.
fn stop(window: &Window, number: u8) -> Pos2 {
    let track = window.find("Timeline").rect();
    pos2(track.left() + track.width() * (f32::from(number) - 0.5) / SNAPSHOTS, track.bottom() - 20.0)
}

fn go(window: &mut Window, number: u8) {
    window.click_at(stop(window, number));
}

fn press(window: &mut Window, key: Key) {
    window.key(Modifiers::NONE, key);
}

fn selected(window: &Window) -> Option<&str> {
    window.document().selected_op().map(|op| op.name())
}

fn has_op(window: &Window, name: &str) -> bool {
    window.document().module().ops().any(|op| op.name() == name)
}

#[test]
fn keys_and_the_mouse_scrub_through_the_passes() {
    let mut window = example();
    window.assert_shows("1 of 11");
    press(&mut window, Key::CloseBracket);
    window.assert_shows("after InferShapes");
    window.assert_shows("9 changed");
    window.drag(stop(&window, 2), stop(&window, 6), Modifiers::NONE);
    assert!(window.shows("6 of 11") && has_op(&window, "tfl.conv_2d") && !has_op(&window, "tf.Conv2D"));
    press(&mut window, Key::End);
    assert!(has_op(&window, "tfl.pseudo_qconst"));
    window.click("Hide 2 unchanged");
    press(&mut window, Key::OpenBracket);
    press(&mut window, Key::OpenBracket);
    assert!(window.shows("8 of 11") && !window.shows("RemoveDeadOps"));
}

#[test]
fn the_selected_op_keeps_its_place_through_inlining_and_lowering() {
    let mut window = example();
    window.select("%4 = \"tf.Relu6\"");
    let place = |window: &Window| window.canvas().screen_rect(window.canvas().selected().unwrap()).unwrap().min;
    let (start, zoom) = (place(&window), window.canvas().camera.zoom);
    for (number, name) in [(3, "tf.Relu6"), (6, "tfl.relu6"), (7, "tfl.relu6")] {
        go(&mut window, number);
        assert_eq!(selected(&window), Some(name));
        assert!(place(&window).distance(start) < 1.0 && window.canvas().camera.zoom == zoom, "snapshot {number}");
    }
    go(&mut window, 8);
    assert_eq!(selected(&window), None);
    go(&mut window, 4);
    assert_eq!(selected(&window), Some("tf.Relu6"), "it is selected again where it exists");
}

#[test]
fn a_closed_box_stays_closed() {
    let mut window = example();
    let function = window.op("func.func private");
    window.app_mut().document_mut().unwrap().canvas.set_open(function, false);
    window.settle();
    go(&mut window, 2);
    assert_eq!(window.canvas().scene().is_open(window.op("func.func private")), Some(false));
}

#[test]
fn an_ops_history_names_the_passes_and_leads_to_them() {
    let mut window = example();
    window.select("%4 = \"tf.Relu6\"");
    for words in ["tf.Relu6 from the start", "moved", "InlineCalls", "became tfl.relu6"] {
        window.assert_shows(words);
    }
    window.click("became tfl.relu6");
    assert!(window.shows("6 of 11") && selected(&window) == Some("tfl.relu6"));
}

#[test]
fn the_merged_diff_walks_its_changes_and_explains_each() {
    let mut window = example();
    go(&mut window, 8);
    assert!(!has_op(&window, "tfl.relu6"));
    window.click("Merged diff");
    press(&mut window, Key::N);
    assert_eq!(selected(&window), Some("tfl.conv_2d"));
    assert!(window.shows("− \"NONE\"") && window.shows("+ \"RELU\""));
    press(&mut window, Key::N);
    assert!(selected(&window) == Some("tfl.relu6") && window.shows("It was at line"));
    press(&mut window, Key::P);
    window.click("Text");
    window.click("-     %old.3 = tfl.relu6(%2)");
    assert_eq!(selected(&window), Some("tfl.relu6"));
}

#[test]
fn any_two_snapshots_can_be_compared() {
    let mut window = example();
    window.press(stop(&window, 2), egui::PointerButton::Primary, Modifiers::SHIFT, 1);
    go(&mut window, 5);
    assert!(window.shows("against snapshot 2") && window.shows("4 removed"));
    window.click("Compare with the previous snapshot again");
    window.assert_shows("no change");
}

#[test]
fn side_by_side_has_one_camera_and_one_selection() {
    let mut window = example();
    go(&mut window, 4);
    window.click("Side by side");
    window.select("%3 = \"tf.BiasAdd\"");
    let (right, camera) = (window.canvas().screen(), window.canvas().camera);
    let twin = window.place_of("%3 = \"tf.BiasAdd\"") - egui::vec2(right.width(), 0.0);
    let empty = pos2(right.left() - right.width() + 6.0, right.top() + 40.0);
    window.click_at(empty);
    assert_eq!(selected(&window), None);
    window.click_at(twin);
    assert_eq!(selected(&window), Some("tf.BiasAdd"));
    window.drag(empty, empty + egui::vec2(0.0, 60.0), Modifiers::NONE);
    assert!(window.canvas().camera.centre.y < camera.centre.y - 20.0);
}

#[test]
fn side_by_side_exports_both_halves_in_their_order() {
    let mut window = Window::with_text(&log(&[("A", SMALL), ("B", &SMALL.replace("tf.Tanh", "tf.Sigmoid"))]));
    press(&mut window, Key::End);
    window.click("Side by side");
    let svg = window.exported("halves.svg");
    let x_of = |text: &str| {
        let line = svg.lines().find(|line| line.ends_with(&format!(">{text}</text>"))).unwrap();
        line.split('"').nth(1).unwrap().parse::<f64>().unwrap()
    };
    assert!(x_of("Tanh") < x_of("Before") && x_of("Before") < x_of("Sigmoid"));
}

#[test]
fn side_by_side_opens_and_closes_a_box_on_both_sides() {
    let mut window = Window::with_text(&log(&[("A", SMALL), ("B", &SMALL.replace("left", "right"))]));
    press(&mut window, Key::End);
    window.click("Side by side");
    window.select("%c");
    let (cluster, across) = (window.op("%c"), egui::vec2(window.canvas().screen().width(), 0.0));
    let inner = window.place_of("%inner") - across;
    let toggle = |window: &Window| {
        window.canvas().screen_rect(cluster).unwrap().min + egui::vec2(14.0, 13.0) * window.canvas().camera.zoom as f32
    };
    window.click_at(toggle(&window));
    assert_eq!(window.canvas().scene().is_open(cluster), Some(false));
    window.click_at(inner);
    assert_ne!(selected(&window), Some("tf.Tanh"), "it has closed on the left too");

    window.click_at(toggle(&window) - across);
    assert_eq!(window.canvas().scene().is_open(cluster), Some(true), "the left opens the right");
    window.click_at(inner);
    assert_eq!(selected(&window), Some("tf.Tanh"));

    window.command("Close every box");
    window.select("func.func @main");
    let main = window.op("func.func @main");
    window.click_at(window.canvas().screen_rect(main).unwrap().min + egui::vec2(12.0, 12.0) - across);
    assert_eq!(window.canvas().scene().is_open(main), Some(true), "it had closed on the left, so a click opens it");
}

#[test]
fn an_exported_snapshot_names_its_pass_and_the_first_has_no_overlay() {
    let mut window = example();
    assert!(window.canvas().look().overlay.is_none());
    press(&mut window, Key::B);
    let svg = window.exported("fault.svg");
    assert!(svg.contains("FuseActivations: snapshot 7 → 8") && svg.contains("first wrong value"));
}

#[test]
fn one_button_finds_the_pass_and_the_op() {
    let mut window = example();
    window.click("Bisect");
    for words in [
        "The results first differ in snapshot 8, after FuseActivations.",
        "8 of 11",
        "Found on made-up inputs, draw 1",
        "expected",
        "Largest error",
        "lowers the precision",
    ] {
        window.assert_shows(words);
    }
    assert!(window.selected_text().contains("\"RELU\""));
    window.click("Inspect both tensors");
    assert!(window.shows("Expected, as in snapshot 7") && window.shows("Found in snapshot 8"));
    window.click("Merged diff");
    assert!(!window.shows("Found in snapshot 8"), "the graph comes to the front");
}

fn log(snapshots: &[(&str, &str)]) -> String {
    snapshots.iter().map(|(title, ir)| format!("// -----// IR Dump After {title} //----- //\n{ir}\n")).collect()
}

#[test]
fn snapshots_that_cannot_run_are_listed_and_not_called_sound() {
    let mut window = Window::with_text(&log(&[("A", SMALL), ("B", &SMALL.replace("tf.Relu", "acme.Relu"))]));
    press(&mut window, Key::B);
    window.assert_shows("Nothing could be compared");
    window.assert_shows("no support for acme.Relu");
}

#[test]
fn the_sections_of_two_files_are_programs_to_choose_among() {
    let scratch = Scratch::default();
    let other = SMALL.replace("@main", "@other");
    let before = scratch.file("before.mlir", format!("{SMALL}// -----\n{other}"));
    let after = scratch.file("after.mlir", format!("{SMALL}// -----\n{}", other.replace("tf.Relu", "tf.Tanh")));
    let mut window = Window::empty();
    window.drop_files(&[&before, &after]);
    window.assert_shows("no change");
    window.click("Program");
    window.click("#2 @other  ·  3 changes");
    window.assert_shows("1 added");
    press(&mut window, Key::B);
    window.assert_shows("The results first differ in snapshot 4 of program #2 @other");
}

#[test]
fn a_log_opens_at_its_failed_pass_and_may_be_cut_off() {
    let complaint = format!("{SMALL}model.mlir:3:1: error: no kernel");
    let mut window = Window::with_text(&log(&[("A", &complaint), ("B Failed", SMALL), ("C", "")]));
    assert!(window.shows("B failed") && window.shows("error: no kernel"));
    press(&mut window, Key::End);
    assert!(window.shows("3 of 3") && window.shows("the dump was cut off"));
}

#[test]
fn two_dropped_files_open_as_a_folded_diff() {
    let (scratch, text) = (Scratch::default(), chain(200));
    let edited = text.replace("\"tf.Neg\"(%v99)", "\"tf.Abs\"(%v99)");
    let mut window = Window::empty();
    window.drop_files(&[&scratch.file("before.mlir", &text), &scratch.file("after.mlir", edited)]);
    assert!(window.shows("1 added") && window.shows("2  after.mlir") && window.document().module().is_sketch());
    let is_hidden = |window: &Window, op| !window.canvas().scene().closed_around(window.op(op)).is_empty();
    assert!(is_hidden(&window, "%v20 ") && !is_hidden(&window, "%v100 "));
    window.click("Fold unchanged ops");
    assert_eq!(window.canvas().scene().view().grouping, mlirscope_core::view::graph::Grouping::Auto);
}

#[test]
fn a_log_that_is_written_again_keeps_its_place() {
    let scratch = Scratch::default();
    let path = scratch.file("passes.log", log(&[("A", SMALL), ("B", SMALL)]));
    let mut window = Window::with(DocumentOrigin::path(path));
    press(&mut window, Key::End);
    window.select("%d");
    scratch.file("passes.log", log(&[("A", SMALL), ("B", &SMALL.replace("left", "right")), ("C", SMALL)]));
    window.wait_until(|window| window.shows("2 of 3") && window.shows("1 changed"));
    assert_eq!(selected(&window), Some("tf.AddV2"));
}

#[test]
fn the_signs_of_the_list_have_a_key() {
    let window = example();
    ["+ added", "− removed", "Δ changed", "⇄ rewired", "→ moved"].iter().for_each(|sign| window.assert_shows(sign));
}

#[test]
fn a_bisection_keeps_the_limits_and_says_when_it_is_out_of_date() {
    let mut window = example();
    window.command("Choose the function and inputs");
    window.enter("Most steps", "3");
    window.command("Bisect");
    assert!(window.shows("raise it under Limits") && !window.shows("have changed since"));
    window.enter("Most steps", "1000000");
    window.assert_shows("The inputs or settings have changed since this was found.");
    window.click("Bisect again");
    assert!(window.shows("The results first differ in snapshot 8") && !window.shows("have changed since"));
}
