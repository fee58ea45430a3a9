//! The outline, the inspector and the problems.

use mlirscope_core::view::graph::BoxKey;

use crate::harness::{SMALL, Window, chain};

#[test]
fn the_inspector_shows_attributes_operands_results_and_users() {
    let mut window = Window::with_text(SMALL);
    window.command("Pane: Source");
    window.command("Pane: Outline");
    window.click_at(window.place_of("%b"));
    for text in ["tf.Neg", "note", "\"left\"", "%a", "%b", "tf.AddV2", "first/neg"] {
        window.assert_shows(text);
    }
    window.click("tf.AddV2");
    assert!(window.selected_text().starts_with("%d"));
    window.click("%c");
    assert!(window.selected_text().starts_with("%c"));
}

#[test]
fn the_inspector_gives_quantization_in_numbers_and_plots_scales() {
    let mut window = Window::with_text(
        r#"func.func @main(%x: tensor<2xf32>, %w: tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) {
  %seen = "quantfork.stats"(%x) {layerStats = dense<[-1.0, 90.0]> : tensor<2xf32>} : (tensor<2xf32>) -> tensor<2xf32>
  %q = "tfl.quantize"(%seen) : (tensor<2xf32>) -> tensor<2x!quant.uniform<i8:f32, 0.5:3>>
  %p = "tfl.mul"(%q, %w) : (tensor<2x!quant.uniform<i8:f32, 0.5:3>>, tensor<2x!quant.uniform<i8:f32:0, {0.5, 0.25}>>) -> tensor<2xf32>
  return
}"#,
    );
    window.select("%q");
    for text in ["-65.5 … 62", "-1 … 90", "fall outside the type's range"] {
        window.assert_shows(text);
    }
    window.select("%p");
    window.assert_shows("axis 0, 2 scales");
    window.assert_shows("Scale of each channel");
}

#[test]
fn an_op_that_was_guessed_at_says_so() {
    let mut window = Window::with_text("%0 = mystery.thing %a frobs [3] : i32");
    window.select("%0");
    window.assert_shows("read approximately");
}

#[test]
fn a_problem_jumps_to_its_place_and_the_rest_is_drawn() {
    let mut window =
        Window::with_text(&chain(80).replace("(%v69) : (tensor<f32>) -> tensor<f32>", "(%v69) : (tensor<f32>) -> ]"));
    assert!(window.canvas().screen_rect(window.op("%v80 ")).is_some());
    window.assert_shows("1 error");
    window.click("Error at line 71");
    assert!(window.is_marked("Line 71:"));
    assert!(window.selected_text().starts_with("%v70 "));
}

#[test]
fn the_outline_unfolds_selects_and_follows_the_selection() {
    let mut window = Window::with_text(SMALL);
    window.command("Pane: Inspector");
    window.click("Contents of @helper");
    window.click("Relu");
    assert!(window.selected_text().starts_with("%f"));
    window.select("%inner");
    assert!(window.is_marked("Tanh"));
}

#[test]
fn the_outline_lists_a_saved_models_exports_globals_and_bound_inputs() {
    let window = Window::with_text(
        r#"module attributes {tf_saved_model.semantics} {
  "tf_saved_model.global_tensor"() {sym_name = "bias", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
  func.func @f(%b: tensor<f32> {tf_saved_model.bound_input = @bias}) attributes {tf_saved_model.exported_names = ["serve"]} {
    return
  }
}"#,
    );
    for text in ["global tensor", "exported as serve", "bound input"] {
        assert!(window.texts().iter().any(|shown| shown == text), "{text}");
    }
}

#[test]
fn a_symbol_in_the_inspector_is_a_link() {
    let mut window = Window::with_text(SMALL);
    window.command("Pane: Outline");
    window.select("%e");
    window.click("@helper");
    assert!(window.selected_text().starts_with("func.func private @helper"));
}

#[test]
fn a_function_lists_who_refers_to_it() {
    let mut window = Window::with_text(SMALL);
    window.select("func.func private @helper");
    window.assert_shows("Referred to by");
    window.click("func.call");
    assert!(window.selected_text().starts_with("%e"));
}

#[test]
fn the_overview_leads_to_the_call_graph_and_the_quantized_values() {
    let mut window = Window::with_example("convnet-int8");
    window.click("1 function");
    window.assert_shows("Call graph pane");
    window.click(&format!("{} quantized values", window.canvas().review().entries().len()));
    window.assert_shows("Quantized values pane");
}

#[test]
fn the_outline_leaves_out_the_constants_drawn_inside_their_user() {
    let mut window = Window::with_text(
        r#"%once = "x.const"() : () -> i1
%twice = "x.constant"() : () -> i1
"x.first"(%once, %twice) : (i1, i1) -> ()
"x.second"(%twice) : (i1) -> ()"#,
    );
    assert_eq!(
        ["const", "constant", "second"].map(|row| window.texts().contains(&row.to_owned())),
        [false, false, true]
    );
    window.select("%once");
    assert!(window.is_marked("first"));
}

fn inspect_everything(window: &mut Window) {
    let module = window.document().module().clone();
    let ops = module.ops().skip(1).map(|op| BoxKey::of_op(op.id()));
    let values = module.values().filter(|value| value.producer().is_none()).map(BoxKey::of_value);
    for key in ops.chain(values) {
        window.app_mut().document_mut().unwrap().canvas.select([key]);
        window.harness.step();
        window.assert_shows("Copy the text");
    }
}

#[test]
fn every_pane_copes_with_odd_and_damaged_ops() {
    let long = "é".repeat(3000);
    let mut window = Window::with_text(&format!(
        r#""tf_executor.island"() : () -> ()
%0 = "quantfork.stats"() {{layerStats = dense<> : tensor<0xf32>}} : () -> tensor<!quant.uniform<i8:f32, 0.0>>
"x.func"() ({{}}) {{sym_name = "", arg_attrs = [1, {{a = @nowhere}}], s = "{long}", "" = [[[[@a]]]]}} : () -> () // {long}
%1 = "é"(%undefined, %0#7) ({{ ^bb0(%a: !t<"é">): }}) : (i1, i1) -> !quant.any<i8>
}} @ % "unclosed\"#
    ));
    assert!(window.document().module().ops().len() > 4);
    inspect_everything(&mut window);
}
