//! The source pane.

use egui::{Event, Modifiers, PointerButton, Pos2, vec2};

use crate::harness::{SMALL, Window, chain};

#[test]
fn the_source_and_the_graph_follow_each_other() {
    let mut window = Window::with_text(&chain(500));
    window.click("Line 3:");
    assert!(window.selected_text().starts_with("%v2 "));
    window.select("%v400 ");
    assert!(window.is_marked("Line 401:"));
    assert!(window.texts().iter().filter(|text| text.starts_with("Line ")).count() < 30);
}

#[test]
fn a_huge_constant_is_folded() {
    let weights = "AB".repeat(1_000_000);
    let window = Window::with_text(&format!("%0 = arith.constant dense<\"0x{weights}\"> : tensor<1000000xi8>"));
    window.assert_shows("%0 = arith.constant dense< … 2.0 MB > : tensor<1000000xi8>");
}

const LIT_TEST: &str = "// RUN: opt %s | FileCheck %s --check-prefixes=CHECK,FAST
func.func @first() {
  return
}
func.func @second() {
  return
}
// CHECK-LABEL: func @first
// FAST: one
// CHECK-LABEL: func @second
// CHECK-NOT: two
func.func @third() {
  // CHECK: three
  return
}
";

#[test]
fn check_lines_stand_beside_the_function_that_they_name() {
    let mut window = Window::with_text(LIT_TEST);
    let beside = |window: &Window| -> Vec<_> {
        window.texts().into_iter().filter(|text| text.starts_with("CHECK") || text.starts_with("FAST")).collect()
    };
    assert_eq!(beside(&window), ["CHECK-LABEL: func @first", "FAST: one"]);
    window.select("func.func @second");
    assert_eq!(beside(&window), ["CHECK-LABEL: func @second", "CHECK-NOT: two"]);
    window.select("func.func @third");
    assert_eq!(beside(&window), ["CHECK: three"]);
}

/// The gap before a character, in a text of under a hundred lines.
fn gap(window: &Window, line: usize, column: usize) -> Pos2 {
    let width = 7.2;
    let digits = window.document().module().source().text().lines().count().to_string().len();
    let row = window.find(&format!("Line {line}:")).rect();
    row.left_center() + vec2(32.0 + (digits + column) as f32 * width, 0.0)
}

#[test]
fn dragging_selects_characters_to_copy_until_another_op_is_selected() {
    let mut window = Window::with_text(SMALL);
    window.select("%a");
    window.drag(gap(&window, 3, 8), gap(&window, 3, 14), Modifiers::NONE);
    window.send(Event::Copy);
    assert_eq!(window.clipboard(), "tf.Neg");

    window.drag(gap(&window, 5, 10), gap(&window, 4, 26), Modifiers::NONE);
    window.press(gap(&window, 2, 0), PointerButton::Secondary, Modifiers::NONE, 1);
    window.click("Copy the selected text");
    assert_eq!(window.clipboard(), "() ({\n    %inner");

    window.select("%b");
    window.send(Event::Copy);
    assert!(window.clipboard().starts_with("%b = "));
}

#[test]
fn a_selection_extends_with_shift_and_takes_a_fold_whole() {
    let text = format!("%0 = \"é.é\"() {{v = dense<\"0x{}\">}} : () -> i1", "AB".repeat(500));
    let mut window = Window::with_text(&text);
    window.click_at(gap(&window, 1, 8));
    window.press(gap(&window, 1, 70), PointerButton::Primary, Modifiers::SHIFT, 1);
    window.send(Event::Copy);
    assert_eq!(window.clipboard(), &text[text.find(".é").unwrap() + 1..]);
}

#[test]
fn dragging_past_the_edge_scrolls_on() {
    let mut window = Window::with_text(&chain(60));
    window.drag(gap(&window, 2, 2), gap(&window, 2, 2) + vec2(0.0, 400.0), Modifiers::NONE);
    window.send(Event::Copy);
    assert!(
        window.clipboard().starts_with("%v1 = ") && window.clipboard().contains("%v12 = "),
        "{}",
        window.clipboard()
    );
}

#[test]
fn a_double_click_goes_to_a_definition_or_selects_a_word() {
    let mut window = Window::with_text(SMALL);
    let double_click = |window: &mut Window, line, column| {
        window.press(gap(window, line, column), PointerButton::Primary, Modifiers::NONE, 2);
    };
    double_click(&mut window, 3, 17);
    assert!(window.selected_text().starts_with("%a"));
    double_click(&mut window, 3, 24);
    window.send(Event::Copy);
    assert_eq!(window.clipboard(), "device");
    double_click(&mut window, 9, 20);
    assert!(window.selected_text().starts_with("func.func private @helper"));
}
