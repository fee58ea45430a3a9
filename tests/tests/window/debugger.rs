//! The debugger and the tensor inspector.

use egui::{Key, Modifiers};
use mlirscope::window::DocumentOrigin;
use mlirscope_core::tensor::{DType, Tensor, read_arrays, write_npz};
use mlirscope_tests::Scratch;

use crate::harness::Window;

/// Doubles its input three times.
const LOOP: &str = "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %loop:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<2xf32> cond {
    %three = stablehlo.constant dense<3> : tensor<i32>
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %twice = stablehlo.add %v, %v : tensor<2xf32>
    %j = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %j, %twice : tensor<i32>, tensor<2xf32>
  }
  %log = stablehlo.log %loop#1 : tensor<2xf32>
  return %log : tensor<2xf32>
}";

fn press(window: &mut Window, key: Key) {
    window.key(Modifiers::NONE, key);
}

fn with_input(text: &str, input: &str) -> Window {
    let mut window = Window::with_text(text);
    window.command("Choose the function and inputs");
    window.enter("Input %x", input);
    window.command("Pane: Debugger");
    window
}

#[test]
fn steps_go_into_a_loop_back_again_and_out() {
    let mut window = with_input(LOOP, "[1, 5]");
    press(&mut window, Key::F11);
    window.assert_shows("Paused before stablehlo.while at line 3");
    for key in [Key::F11, Key::F10, Key::F10, Key::F10] {
        press(&mut window, key);
    }
    assert!(window.selected_text().starts_with("%j"));
    window.assert_shows("iteration 0");
    window.assert_shows("[1] = 10.0");
    assert!(!window.shows("made-up"));

    window.key(Modifiers::SHIFT, Key::F10);
    window.assert_shows("Paused before stablehlo.add at line 9");
    assert!(!window.shows("[2, 10]"));
    window.key(Modifiers::SHIFT, Key::F10);
    window.assert_shows("Paused before stablehlo.return at line 6");

    window.key(Modifiers::SHIFT, Key::F11);
    window.assert_shows("Paused before stablehlo.log");
    window.assert_shows("[8, 40]");
    window.key(Modifiers::SHIFT, Key::F5);
    assert!(!window.shows("Paused") && window.canvas().look().overlay.is_none());
}

#[test]
fn a_breakpoint_is_hit_in_each_iteration_and_a_value_keeps_its_history() {
    let mut window = with_input(LOOP, "[1, 5]");
    window.select("%j");
    press(&mut window, Key::F9);
    for iteration in 0..3 {
        press(&mut window, Key::F5);
        window.assert_shows("Breakpoint at stablehlo.add at line 10");
        window.assert_shows(&format!("iteration {iteration}"));
    }
    window.select("%twice");
    window.assert_shows("3 of 3 · iteration 2");
    window.assert_shows("[1] = 40.0");
    window.click("Earlier value");
    window.assert_shows("[1] = 20.0");
    window.click("Go back to this moment");
    window.assert_shows("2 of 2 · iteration 1");

    window.click("Remove the breakpoint");
    press(&mut window, Key::F5);
    window.assert_shows("Finished");
}

#[test]
fn the_gutter_sets_a_breakpoint_which_outlives_a_reload() {
    let scratch = Scratch::default();
    let mut window = Window::with(DocumentOrigin::path(scratch.file("loop.mlir", LOOP)));
    let line = window.find("Line 5:").rect();
    window.click_at(line.left_center() + egui::vec2(8.0, 0.0));
    scratch.file("loop.mlir", format!("\n\n{LOOP}"));
    window.wait_until(|window| window.document().module().source().text().starts_with('\n'));
    press(&mut window, Key::F5);
    window.assert_shows("Breakpoint at stablehlo.compare at line 7");
}

#[test]
fn a_run_breaks_at_the_op_that_makes_a_nan() {
    let mut window = with_input(LOOP, "[1, -5]");
    window.command("Break at NaN or infinity");
    press(&mut window, Key::F5);
    window.assert_shows("stablehlo.log at line 13 made a NaN from −");
    window.assert_shows("1 NaN");
    assert!(window.selected_text().starts_with("%log"));
    let progress = window.canvas().look().overlay.clone();
    window.command("Overlay: Value range");
    assert!(window.canvas().look().overlay.is_some() && window.canvas().look().overlay != progress);
}

#[test]
fn one_click_runs_on_inputs_that_are_labelled_made_up_and_an_edge_shows_its_value() {
    let mut window = Window::with_text(LOOP);
    window.click("▶ Run");
    window.assert_shows("Finished");
    window.assert_shows("made-up inputs");
    window.click("Inputs: made up");
    window.enter("Input %x", "2");
    assert!(!window.shows("made-up inputs"));

    window.select("%log");
    let above = window.canvas().screen_rect(window.op("%log")).unwrap().center_top() - egui::vec2(0.0, 8.0);
    window.harness.hover_at(above);
    window.harness.run_steps(10);
    window.assert_shows("Range 16");
}

#[test]
fn an_endless_run_is_paused_and_runs_to_an_op() {
    let mut window = Window::with_text(&LOOP.replace("compare LT, %i, %three", "compare EQ, %i, %i"));
    assert!(window.app_mut().run("Run"));
    window.harness.run_steps(3);
    window.assert_shows("Running…");
    window.command("Pause");
    window.assert_shows("Paused before");
    window.select("%twice");
    window.key(Modifiers::COMMAND, Key::F10);
    window.assert_shows("Paused before stablehlo.add at line 9");
}

#[test]
fn an_unsupported_op_is_named_before_the_run_and_its_value_can_be_supplied() {
    let mut window = with_input(&LOOP.replace("stablehlo.add %v, %v :", "\"my.op\"(%v) : (tensor<2xf32>) ->"), "1");
    window.assert_shows("1 unsupported op");
    press(&mut window, Key::F5);
    window.assert_shows("Finished, with 1 unsupported op");
    window.assert_shows("Unknown, because of line 9");
    window.enter("Supply %twice", "[1, 1]");
    window.assert_shows("[0] = 0.0");
    window.assert_shows("supplied values");
}

#[test]
fn the_entry_its_sizes_and_its_input_files_are_chosen() {
    let function = |name: &str| {
        format!("func.func @{name}(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {{ return %x : tensor<?x2xf32> }}\n")
    };
    let mut window = with_input(&(function("first") + &function("second")), "[1, 2, 3]");
    press(&mut window, Key::F5);
    window.assert_shows("Cannot start: arg0: expected tensor<?x2xf32>, but the value is 3 f32");

    window.click("Function: @first");
    window.click("@second");
    window.click("Inputs: made up");
    window.enter("Size of axis 0 of %x", "7");
    press(&mut window, Key::F5);
    window.assert_shows("7×2 f32");
    window.assert_shows("made-up inputs");

    let scratch = Scratch::default();
    let mut bytes = Vec::new();
    write_npz(&[("arg0".into(), Tensor::parse("[[3, 4]]", DType::F32).unwrap())], &mut bytes).unwrap();
    window.click("Inputs pane");
    window.click("Read a file…");
    window.enter("Path", &scratch.file("in.npz", bytes));
    window.assert_shows("[0, 1] = 4.0");
    assert!(!window.shows("made-up inputs"));
}

#[test]
fn inputs_beside_the_model_are_offered_but_not_taken_unasked() {
    let scratch = Scratch::default();
    let mut bytes = Vec::new();
    write_npz(&[("arg0".into(), Tensor::parse("[1, 5]", DType::F32).unwrap())], &mut bytes).unwrap();
    scratch.file("inputs.npz", bytes);
    let mut window = Window::with(DocumentOrigin::path(scratch.file("loop.mlir", LOOP)));
    press(&mut window, Key::F5);
    window.assert_shows("made-up inputs");
    window.click("Inputs: made up");
    window.click("Use inputs.npz");
    window.click("Debugger pane");
    assert!(window.shows("[8, 40]") && !window.shows("made-up inputs"));
}

#[test]
fn the_memory_limit_holds_for_made_up_inputs() {
    let mut window = Window::with_text("func.func @main(%x: tensor<600x600xf32>) { return }");
    window.command("Pane: Debugger");
    window.enter("Most memory for live values", "1");
    press(&mut window, Key::F5);
    assert!(window.shows("Cannot start") && window.shows("past the memory limit; raise it under Limits"));
}

#[test]
fn a_constant_that_has_run_looks_done() {
    // Used twice, it has a box of its own.
    let mut window =
        Window::with_text(&LOOP.replace("add %i, %one", "add %i, %one : tensor<i32>\n%k = stablehlo.add %j, %one"));
    press(&mut window, Key::F5);
    let dot = window.exported("run.dot");
    let fill = |name: &str| {
        let line = dot.lines().find(|line| line.contains(name)).unwrap();
        line.split_once("fillcolor=").unwrap().1[..8].to_owned()
    };
    assert_eq!(fill("stablehlo.constant"), fill("stablehlo.compare"));
}

#[test]
fn an_infinite_constant_is_no_alarm() {
    let mut window = Window::with_example("attention");
    press(&mut window, Key::F5);
    let svg = window.exported("run.svg");
    assert!(svg.contains("= −∞") && svg.contains("not reached") && !svg.contains(">infinity<"));
}

#[test]
fn a_mask_is_healthy_until_f16_overflows_beside_it() {
    let mut window = with_input(
        "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
          %mask = stablehlo.constant dense<[0.0, 0xFF800000]> : tensor<2xf32>
          %square = stablehlo.multiply %x, %x : tensor<2xf32>
          %masked = stablehlo.add %square, %mask : tensor<2xf32>
          %kept = stablehlo.maximum %masked, %x : tensor<2xf32>
          %one = stablehlo.divide %kept, %square : tensor<2xf32>
          return %one : tensor<2xf32>
        }",
        "[300, 2]",
    );
    press(&mut window, Key::F5);
    let sound = window.exported("sound.svg");
    assert!(!sound.contains(">infinity<") && !sound.contains(">NaN<"));
    window.command("Overlay: Headroom");
    assert!(window.exported("headroom.svg").contains("90000 overflows"));

    window.command("Run in f16");
    window.assert_shows("stablehlo.multiply at line 3 overflowed: 90000 is past the 65504 of f16.");
    assert!(window.selected_text().starts_with("%square"));
    let spoiled = window.exported("spoiled.svg");
    assert!(spoiled.contains("∞ began here") && spoiled.contains(">infinity<") && spoiled.contains(">NaN<"));
}

#[test]
fn variables_and_replicas_show_their_values() {
    let mut window = Window::with_text(
        r#"func.func @main(%x: tensor<f32>) {
  %handle = "tf.VarHandleOp"() {container = "", shared_name = "total"} : () -> tensor<!tf_type.resource<tensor<f32>>>
  %a = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
  %b = "tf.Const"() {value = dense<4.0> : tensor<f32>} : () -> tensor<f32>
  %each:2 = tf_device.replicate([%a, %b] as %part: tensor<f32>) {n = 2 : i32} {
    %square = "tf.Mul"(%part, %part) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    tf_device.return %square : tensor<f32>
  }
  %sum = "tf.AddV2"(%each#0, %each#1) : (tensor<f32>, tensor<f32>) -> tensor<f32>
  "tf.AssignVariableOp"(%handle, %sum) : (tensor<!tf_type.resource<tensor<f32>>>, tensor<f32>) -> ()
  return
}"#,
    );
    press(&mut window, Key::F5);
    window.click("total");
    window.assert_shows("25.0");
    window.select("%square");
    window.assert_shows("replica 1");
    window.assert_shows("16.0");
    window.click("Earlier value");
    window.assert_shows("replica 0");
    window.assert_shows("9.0");
}

#[test]
fn a_constant_is_inspected_without_a_run_and_saved() {
    let mut window = Window::with_text(
        "%w = \"stablehlo.constant\"() {value = dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : tensor<2x2x2xi8>}
           : () -> tensor<2x2x2x!quant.uniform<i8:f32, 0.5:1>>",
    );
    window.select("%w");
    window.command("Pane: Tensor");
    window.assert_shows("[1, 1, 0] = 3 (stored 7)");
    window.assert_shows("Histogram; the type holds -64.5 … 63");
    window.click("Axis across");
    window.click("axis 2 · 2");
    window.assert_shows("[1, 0, 1] = 2.5 (stored 6)");

    let scratch = Scratch::default();
    window.click("Save .npy…");
    window.enter("Path", &scratch.path("w.npy"));
    assert_eq!(*read_arrays(scratch.path("w.npy").as_ref()).unwrap()[0].1.ints(), [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn a_large_tensor_is_a_heat_map_and_its_table_builds_only_what_is_in_view() {
    let mut window = Window::with_text(
        "func.func @main() -> tensor<700x600xi32> {
  %rows = stablehlo.iota dim = 0 : tensor<700x600xi32>
  return %rows : tensor<700x600xi32>
}",
    );
    press(&mut window, Key::F5);
    window.click("Heat map of 700 by 600");
    window.fill("Go to index", "699, 599");
    window.assert_shows("[699, 599] = 699");
    assert!(window.texts().iter().filter(|text| text.contains("] = ")).count() < 1000);
}

#[test]
fn a_saved_models_global_is_inspected() {
    let mut window = Window::with_text(
        r#""tf_saved_model.global_tensor"() {sym_name = "bias", type = tensor<2xf32>, value = dense<[3.0, 7.0]> : tensor<2xf32>} : () -> ()"#,
    );
    window.select("\"tf_saved_model");
    window.command("Pane: Tensor");
    window.assert_shows("[1] = 7.0");
}

#[test]
fn a_constant_is_called_missing_only_if_a_run_would_make_it_up() {
    let proto = r#"tftensor$dtype: DT_QINT8 tensor_shape { dim { size: 200 } } tensor_content: ""#.to_owned();
    let hex: String = (proto + &"A".repeat(200) + "\"").bytes().map(|byte| format!("{byte:02X}")).collect();
    let mut window = Window::with_text(&format!(
        r#"%proto = "tf.Const"() {{value = #tf_type<tensor_proto : "0x{hex}"> : tensor<200x!tf_type.qint8>}} : () -> tensor<200x!tf_type.qint8>
%elided = "tf.Const"() {{value = dense_resource<__elided__> : tensor<2xf32>}} : () -> tensor<2xf32>
%foreign = "my.constant"() {{value = dense<[3, 4]> : tensor<2xi32>}} : () -> tensor<2xi32>"#
    ));
    window.command("Pane: Tensor");
    for (op, shown) in [("%proto", "[0] = 65"), ("%elided", "Its values are not in the file"), ("%foreign", "[1] = 4")]
    {
        window.select(op);
        window.assert_shows(shown);
    }
}

#[test]
fn where_a_nan_began_is_said_in_full_and_statistics_say_what_they_leave_out() {
    let layer = "encoder/layer_0/attention/".repeat(6);
    let mut window = Window::with_text(&format!(
        r#"func.func @main() -> tensor<16xf32> {{
          %i = stablehlo.iota dim = 0 : tensor<16xf32>
          %e = stablehlo.exponential %i : tensor<16xf32> loc("{layer}exp")
          %d = stablehlo.divide %e, %e : tensor<16xf32> loc("{layer}div")
          return %d : tensor<16xf32>
        }}"#
    ));
    window.command("Run in f16");
    window.assert_shows("Finished in f16, with a NaN");
    let sentence = window.find("stablehlo.exponential at line 3").rect();
    let graph = window.canvas().screen();
    assert!(sentence.height() > 28.0 && sentence.bottom() <= graph.top() && graph.x_range().contains(sentence.right()));
    window.assert_shows("Min, max, mean and std are of the 12 finite elements.");
    window.assert_shows("1 and 4 NaN");
}
