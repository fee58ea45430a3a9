//! What has the room on first opening, and the small things that get in the way.

use egui::{Event, Key, Modifiers};
use mlirscope::window::DocumentOrigin;
use mlirscope_core::view::graph::ViewScope;
use mlirscope_tests::Scratch;

use crate::harness::Window;

fn example(name: &str) -> Window {
    Window::first_opening(DocumentOrigin::example(mlirscope_assets::example(name).unwrap()))
}

fn text(text: &str) -> Window {
    Window::first_opening(DocumentOrigin::Text { name: "test.mlir".into(), text: text.into() })
}

fn function(name: &str, op: &str) -> String {
    format!(
        "func.func @{name}(%x: tensor<f32>) -> tensor<f32> {{\n  %0 = stablehlo.{op} %x : tensor<f32>\n  return %0 : tensor<f32>\n}}\n"
    )
}

#[test]
fn a_model_opens_with_two_thirds_of_the_window_and_in_full() {
    let window = example("convnet-int8");
    // The test harness keeps a margin for itself.
    assert!(window.canvas().screen().area() >= 1424.0 * 884.0 * 2.0 / 3.0);
    assert!(!window.shows("Minimap") && window.canvas().camera.zoom >= 0.6);
}

#[test]
fn in_a_dump_the_inspector_appears_at_the_first_selection() {
    let mut window = example("broken-pass");
    assert!(window.shows("Passes pane") && !window.shows("Inspector pane"));
    assert!(window.canvas().screen().width() >= 0.8 * 1424.0);
    window.key(Modifiers::NONE, Key::ArrowDown);
    assert!(window.shows("Inspector pane"));
}

#[test]
fn crowded_tabs_all_stay_within_their_bar() {
    let mut window = example("broken-pass");
    ["Outline", "Debugger", "Inputs"].into_iter().for_each(|title| window.command(&format!("Pane: {title}")));
    assert!(window.find("Inputs pane").rect().right() <= window.canvas().screen().left());
    assert!(window.find("Passes pane").rect().left() >= 0.0);
}

#[test]
fn text_that_arrives_with_ctrl_f_goes_to_the_search() {
    let mut window = text(&function("main", "cosine"));
    let press = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let mut events = vec![press(Key::F, Modifiers::COMMAND)];
    for (key, letter) in [(Key::C, "c"), (Key::O, "o"), (Key::S, "s")] {
        events.extend([press(key, Modifiers::NONE), Event::Text(letter.into())]);
    }
    window.harness.input_mut().events.extend(events);
    window.settle();
    window.assert_shows("1 found");
    assert_eq!(window.canvas().overlay_kind(), None);
}

#[test]
fn the_source_opens_on_the_code_below_its_aliases() {
    let aliases: String = (0..78).map(|number| format!("#loc{number} = loc(\"alias\")\n")).collect();
    let mut window = text(&(aliases + &function("main", "cosine")));
    window.click("Toggle the source");
    assert!(window.shows("stablehlo.cosine %x") && !window.shows("#loc3 "));
}

#[test]
fn a_section_is_named_by_its_function() {
    let window =
        text(&format!("{}// -----\nmodule @outer {{\n{}}}", function("first", "abs"), function("second", "abs")));
    assert_eq!([0, 1].map(|index| window.document().module_name(index)), [Some("@first"), Some("@second")]);
}

#[test]
fn a_diff_with_a_file_keeps_the_focused_function() {
    let scratch = Scratch::default();
    let [old, new] = [("old.mlir", "abs"), ("new.mlir", "sine")]
        .map(|(name, op)| scratch.file(name, function("main", "abs") + &function("helper", op)));
    let mut window = Window::first_opening(DocumentOrigin::path(old));
    window.select("func.func @helper");
    window.command("Focus on the selection");
    window.command("Diff with a file…");
    window.enter("Path", &new);
    let ViewScope::Box(key) = window.canvas().view().scope else { panic!("the whole module is shown") };
    assert_eq!(window.canvas().module().op(key.op()).symbol_name(), Some("helper"));
    assert_eq!(window.document().origin.files().len(), 2);
}

#[test]
fn a_pane_that_comes_and_goes_changes_only_the_graph_s_room() {
    let mut window = text(&function("main", "cosine"));
    let first = window.canvas().screen();
    for _ in 0..3 {
        window.command("Pane: Outline");
        assert!((window.canvas().screen().right() - first.right()).abs() < 2.0);
        window.command("Pane: Outline");
        assert!((window.canvas().screen().width() - first.width()).abs() < 1.0);
    }
    assert_eq!(window.app().settings.panes, None);
}

#[test]
fn a_hidden_pane_changes_neither_the_other_side_nor_the_stored_layout() {
    let mut window = example("broken-pass");
    let left = window.canvas().screen().left();
    let stored = window.app().settings.panes.clone();
    window.key(Modifiers::NONE, Key::ArrowDown);
    assert!(window.shows("Inspector pane") && (window.canvas().screen().left() - left).abs() < 2.0);
    assert_eq!(window.app().settings.panes, stored);
}
