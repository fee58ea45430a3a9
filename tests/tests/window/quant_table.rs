//! The table of quantized values.

use egui::{Key, Modifiers};
use mlirscope_tests::Scratch;

use crate::harness::{SMALL, Window};

const MODEL: &str = r#"!a = tensor<4x!quant.uniform<i8:f32, 0.5:3>>
!b = tensor<4x!quant.uniform<u8:f32, 0.125:128>>
!c = tensor<4x!quant.uniform<i8:f32, 2.0>>
func.func @main(%x: tensor<4xf32>) -> !c {
  %seen = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 90.0]> : tensor<2xf32>} : (tensor<4xf32>) -> tensor<4xf32>
  %middle = "tfl.quantize"(%seen) : (tensor<4xf32>) -> !a
  %fine = "tfl.tanh"(%middle) : (!a) -> !b
  %coarse = "tfl.reshape"(%fine) : (!b) -> !c
  return %coarse : !c
}"#;

fn with_table(text: &str) -> Window {
    let mut window = Window::with_text(text);
    window.command("Pane: Quantized values");
    window
}

/// The values in the table, from the top. Other panes name values too.
fn rows(window: &Window) -> Vec<String> {
    let texts = window.texts().into_iter().skip_while(|text| text != "Export CSV…");
    texts.take_while(|text| text != "Inspector pane").filter(|text| text.starts_with('%')).collect()
}

#[test]
fn it_lists_ranges_and_warnings() {
    let window = with_table(MODEL);
    assert_eq!(rows(&window), ["%seen", "%middle", "%fine", "%coarse"]);
    for text in ["4 values", "-65.5 … 62", "-1 … 90", "scale changed"] {
        window.assert_shows(text);
    }
}

#[test]
fn a_heading_sorts_both_ways_with_blanks_last() {
    let mut window = with_table(MODEL);
    window.click("Scale");
    assert_eq!(rows(&window), ["%fine", "%middle", "%coarse", "%seen"]);
    window.click("Scale");
    assert_eq!(rows(&window), ["%coarse", "%middle", "%fine", "%seen"]);
}

#[test]
fn a_row_selects_its_op() {
    let mut window = with_table(MODEL);
    window.click("%fine");
    assert!(window.selected_text().starts_with("%fine"));
}

#[test]
fn the_rows_shown_are_exported() {
    let mut window = with_table(MODEL);
    let scratch = Scratch::default();
    window.fill("Filter", "I8");
    assert_eq!(rows(&window), ["%middle", "%coarse"]);
    window.click("Export CSV…");
    window.key(Modifiers::COMMAND, Key::A);
    window.type_text(&scratch.path("values.csv"));
    window.key(Modifiers::NONE, Key::Enter);
    let csv = std::fs::read_to_string(scratch.path("values.csv")).unwrap();
    assert_eq!(
        csv.lines().map(|line| line.split(',').nth(1).unwrap()).collect::<Vec<_>>(),
        ["value", "%middle", "%coarse"]
    );
}

#[test]
fn a_long_table_builds_only_the_rows_in_view_and_follows_the_selection() {
    let op = |index| format!("  %v{index} = \"tfl.tanh\"(%v{}) : (!q) -> !q\n", index - 1);
    let ops: String = (1..=500).map(op).collect();
    let mut window = with_table(&format!(
        "!q = tensor<!quant.uniform<i8:f32, 0.5>>\nfunc.func @main(%v0: !q) {{\n{ops}  return\n}}"
    ));
    assert!((2..40).contains(&rows(&window).len()));
    window.select("%v400");
    assert!(rows(&window).contains(&"%v400".to_owned()));
}

#[test]
fn a_float_model_has_no_table() {
    assert!(!Window::with_text(SMALL).app_mut().run("Pane: Quantized values"));
}

#[test]
fn a_warning_is_a_problem_that_leads_to_its_op() {
    let mut window = Window::with_text(MODEL);
    window.click("1 warning");
    window.click("Warning at line 8");
    assert!(window.selected_text().starts_with("%coarse"));
}
