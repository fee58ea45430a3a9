//! The call graph and an op's neighbourhood.

use std::time::Duration;

use egui::{Modifiers, vec2};

use crate::harness::{SMALL, Window};

const SAVED_MODEL: &str = r#"module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "weights", type = tensor<4xf32>, value = dense<1.0> : tensor<4xf32>} : () -> ()
  func.func @serve(%w: tensor<!tf_type.resource<tensor<4xf32>>> {tf_saved_model.bound_input = @weights})
      attributes {tf_saved_model.exported_names = ["predict"]} {
    return
  }
}"#;

fn with_pane(text: &str, pane: &str) -> Window {
    let mut window = Window::with_text(text);
    window.command(&format!("Pane: {pane}"));
    window
}

#[test]
fn callees_stand_right_of_their_callers_and_a_click_goes_there() {
    let mut window = with_pane(SMALL, "Call graph");
    assert!(window.find("@main: ").rect().right() < window.find("@helper: 2 ops").rect().left());
    window.click("@helper: 2 ops");
    assert!(window.selected_text().starts_with("func.func private @helper"));
}

#[test]
fn a_click_on_an_arrow_goes_to_the_call() {
    let mut window = with_pane(SMALL, "Call graph");
    window.click_at(window.find("@helper: 2 ops").rect().left_center() - vec2(10.0, 0.0));
    assert!(window.selected_text().starts_with("%e = func.call"));
}

#[test]
fn exports_globals_and_bound_inputs_are_in_the_call_graph() {
    let window = with_pane(SAVED_MODEL, "Call graph");
    let function = window.find("@serve: exported as predict");
    let global = window.find("@weights: global tensor 4 f32");
    assert!(function.rect().right() < global.rect().left());
    assert_eq!(function.rect().top(), global.rect().top());
}

#[test]
fn a_large_call_graph_shows_the_part_around_the_selection() {
    let function = |index| format!("func.func @f{index}() {{\n  call @f{}() : () -> ()\n  return\n}}\n", index + 1);
    let mut window = with_pane(&(0..400).map(function).collect::<String>(), "Call graph");
    window.assert_shows("The nearest 150 of 400 symbols");
    assert!(!window.shows("@f391: "));
    window.select("func.func @f390");
    window.assert_shows("@f391: ");
}

#[test]
fn the_neighbourhood_follows_the_selection_and_leads_on() {
    let mut window = with_pane(SMALL, "Neighbourhood");
    window.assert_shows("Select an op");
    window.select("%b");
    assert!(["%x: 4 f32", "tf.Abs: ", "tf.AddV2: ", "func.call: "].iter().all(|card| window.shows(card)));
    window.click("1 step");
    assert!(!window.shows("func.call: "));
    window.click("tf.AddV2: ");
    assert!(window.selected_text().starts_with("%d"));
    window.assert_shows("func.call: ");
}

#[test]
fn many_users_are_counted() {
    let user = |index| format!("  %u{index} = \"tf.Neg\"(%hub) : (tensor<f32>) -> tensor<f32>\n");
    let text = format!("%hub = \"tf.Const\"() : () -> tensor<f32>\n{}", (0..14).map(user).collect::<String>());
    let mut window = with_pane(&text, "Neighbourhood");
    window.select("%hub");
    window.click("Show all of it");
    window.assert_shows("4 more users");
}

#[test]
fn dragging_pans_and_the_window_then_idles_with_the_pointer_on_the_graph() {
    let mut window = with_pane(SMALL, "Call graph");
    let before = window.find("@main: ").rect();
    window.drag(before.center(), before.center() + vec2(-80.0, 10.0), Modifiers::NONE);
    assert_eq!(window.find("@main: ").rect(), before.translate(vec2(-80.0, 10.0)));
    window.harness.run_steps(20);
    assert!(window.repaint_delay() > Duration::from_secs(60));
}
