//! Captures with tensors left out, and what cannot be checked.

use crate::{AGREES, Rig, altered, assert_says, example};

fn stretch(rig: &Rig) -> Vec<String> {
    rig.culprit()["stretch"].as_array().unwrap().iter().map(|op| op["op"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn between_sparse_captures_the_stretch_is_named() {
    let model = example("convnet-int8");
    let device = altered(model, "project", "\"NONE\"", "\"RELU\"");
    let rig = Rig::new(model, &device).only(&["image", "stem", "residual", "output"]);
    assert_eq!(stretch(&rig), ["tfl.depthwise_conv_2d", "tfl.conv_2d", "tfl.add"]);
    assert_says(&rig.verify(&[]), 1, "capture %project, the result of tfl.conv_2d");
    assert_eq!(stretch(&rig.only(&["image", "output"])).len(), 9);
}

const AMPLIFIER: &str = r#"!fine = !quant.uniform<i8:f32, 0.01:0>
!wide = !quant.uniform<i8:f32, 0.1:0>
func.func @main(%x: tensor<512xf32>) -> tensor<512x!fine> {
  %q = "tfl.quantize"(%x) : (tensor<512xf32>) -> tensor<512x!wide>
  %y = "tfl.quantize"(%q) : (tensor<512x!wide>) -> tensor<512x!fine>
  return %y : tensor<512x!fine>
}"#;

#[test]
fn rounding_that_later_ops_enlarge_is_no_fault() {
    // The device rounds some of %q the other way, which is ten steps of %y.
    let mut rig = Rig::sound(AMPLIFIER).only(&["x", "y"]);
    rig.edit("y", |at, it| if at % 16 == 0 { it + 10.0 } else { it });
    assert_says(&rig.verify(&[]), 0, AGREES);
    rig.edit("y", |at, it| if at == 5 { it - 60.0 * it.signum() } else { it });
    assert_says(&rig.verify(&[]), 1, "1 of 512 elements are wrong");
}

#[test]
fn without_inputs_all_but_the_first_op_is_checked() {
    let model = example("convnet-float");
    let all = ["stem", "spatial", "project", "residual", "pooled", "logits", "scores"];
    let reply = Rig::sound(model).only(&all).verify(&[]);
    assert_says(&reply, 0, ": it depends on image, which was not given");
    assert_says(&reply, 0, "No fault in what could be checked");
    let faulty = Rig::new(model, &altered(model, "residual", "tfl.add", "tfl.sub")).only(&all);
    assert_eq!(faulty.culprit()["name"], "block/add");
    assert_says(&faulty.only(&["scores"]).verify(&[]), 2, "Nothing could be checked");
}

#[test]
fn an_op_that_cannot_run_here_is_listed_and_the_check_goes_on_behind_it() {
    let device = example("convnet-float");
    let model = altered(device, "spatial", "tfl.depthwise_conv_2d", "vendor.magic");
    assert_says(&Rig::new(&model, device).verify(&[]), 0, "cannot be run: no support for vendor.magic");
    assert_eq!(Rig::new(&model, &altered(device, "residual", "tfl.add", "tfl.sub")).culprit()["name"], "block/add");
}

#[test]
fn the_ops_after_the_last_captured_tensor_are_not_checked() {
    let reply = Rig::sound(example("convnet-float")).only(&["image", "residual"]).verify(&[]);
    assert_says(&reply, 0, "Not checked: 3 ops, from tfl.mean");
}

const LOOP: &str = "func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %r:2 = stablehlo.while(%i = %zero, %v = %x) : tensor<i32>, tensor<8xf32> cond {
    %three = stablehlo.constant dense<3> : tensor<i32>
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %one = stablehlo.constant dense<1> : tensor<i32>
    %next = stablehlo.add %i, %one : tensor<i32>
    %w = func.call @step(%v) : (tensor<8xf32>) -> tensor<8xf32>
    stablehlo.return %next, %w : tensor<i32>, tensor<8xf32>
  }
  %y = stablehlo.negate %r#1 : tensor<8xf32>
  return %y : tensor<8xf32>
}
func.func private @step(%a: tensor<8xf32>) -> tensor<8xf32> {
  %b = stablehlo.sine %a : tensor<8xf32>
  return %b : tensor<8xf32>
}";

#[test]
fn a_value_in_a_loop_is_that_of_the_last_round_and_a_stretch_goes_into_calls() {
    assert_says(&Rig::sound(LOOP).verify(&[]), 0, AGREES);
    let rig = Rig::new(LOOP, &LOOP.replace("sine", "tanh"));
    assert_eq!(rig.culprit()["value"], "w");
    let ops = stretch(&rig.only(&["x", "y"]));
    assert!(ops.contains(&"stablehlo.sine".into()) && !ops.contains(&"stablehlo.while".into()), "{ops:?}");
}
