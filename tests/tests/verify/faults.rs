//! A faulty op is named with the signs of its fault, and rounding is not.

use mlirscope_tests::{Scratch, mlirscope};
use serde_json::json;

use crate::{AGREES, Rig, altered, assert_says, example};

#[test]
fn only_the_faulty_op_is_wrong_though_all_after_it_differ() {
    for name in ["convnet-float", "convnet-int8"] {
        let model = example(name);
        let rig = Rig::new(model, &altered(model, "project", "\"NONE\"", "\"RELU\""));
        let report = rig.verify(&["--json"]).json();
        let tensors = report["tensors"].as_array().unwrap();
        let wrong: Vec<_> = tensors.iter().filter(|it| it["verdict"] == "wrong").map(|it| &it["name"]).collect();
        assert_eq!(wrong, ["block/project/conv_2d"]);
        assert_eq!(report["culprit"]["op"], "tfl.conv_2d");
        let after = tensors.iter().find(|it| it["value"] == "residual").unwrap();
        assert!(after["error"]["largest"] == 0.0 && after["total_error"]["largest"].as_f64() > Some(0.5), "{after}");
    }
}

#[test]
fn the_signs_say_where_the_errors_lie_and_what_they_look_like() {
    type Edit = fn(usize, f64) -> f64;
    let cases: [(Edit, &str); 8] = [
        (|at, it| if at % 8 == 5 { it + 1.0 + at as f64 / 99.0 } else { it }, "only in channel 5."),
        (|at, it| if at / 64 == 7 || at / 8 % 8 == 7 { it + 1.0 } else { it }, "only on the border (bottom, right)"),
        (|_, it| -it, "the wrong sign"),
        (|_, it| it * 1.25, "1.2500 times"),
        (|at, it| it + (at % 8) as f64 / 10.0 + 0.1, "a constant of its own"),
        (|_, _| 0.0, "Every element is 0"),
        (|at, it| if at == 77 { f64::NAN } else { it }, "NaN or infinity in 1 element"),
        (|at, it| it * (1.0 + (at * 7 % 11) as f64 * 2e-4), "give that as its precision"),
    ];
    for (edit, sign) in cases {
        let mut rig = Rig::sound(example("convnet-float")).only(&["image", "stem", "spatial", "project"]);
        rig.edit("project", edit);
        assert_says(&rig.verify(&[]), 1, sign);
    }
    let model = example("convnet-float");
    let rig = Rig::new(model, &altered(model, "stem", "\"RELU6\"", "\"NONE\""));
    assert_eq!(rig.culprit()["signs"], json!(["unclamped"]));
}

#[test]
fn a_step_here_and_there_is_rounding_but_three_or_one_everywhere_are_not() {
    let with = |edit: fn(usize, f64) -> f64, flags: &[&str]| {
        let mut rig = Rig::sound(example("convnet-int8")).only(&["image", "input", "stem", "spatial", "project"]);
        rig.edit("project", edit);
        rig.verify(flags)
    };
    assert_says(&with(|at, it| it + [0.0, 1.0, 0.0, -1.0, 0.0][at % 5], &[]), 0, "No fault");
    assert_says(&with(|at, it| if at == 100 { it + 3.0 } else { it }, &[]), 1, "1 of 512 elements are wrong");
    assert_says(&with(|at, it| if at == 100 { it + 3.0 } else { it }, &["--steps", "3"]), 0, "No fault");
    assert_says(&with(|_, it| it - 1.0, &[]), 1, "off by -1.0 steps");
}

#[test]
fn a_device_in_half_precision_is_sound_and_its_fault_is_still_found() {
    let model = example("convnet-float");
    for precision in ["f16", "bf16"] {
        let flags = ["--precision", precision];
        let rig = Rig::with_flags(model, model, &flags);
        assert_says(&rig.verify(&[]), 0, &format!("rounded to {precision}"));
        assert_eq!(rig.verify(&["--precision", "f32"]).status, 1);
        assert_says(&rig.only(&["image", "scores"]).verify(&[]), 0, AGREES);
        let faulty = Rig::with_flags(model, &altered(model, "residual", "tfl.add", "tfl.sub"), &flags);
        assert_eq!(faulty.culprit()["name"], "block/add");
    }
}

const SQUARES: &str = "func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %big = stablehlo.constant dense<FACTOR> : tensor<8xf32>
  %scaled = stablehlo.multiply %x, %big : tensor<8xf32>
  %square = stablehlo.multiply %scaled, %scaled : tensor<8xf32>
  %root = stablehlo.rsqrt %square : tensor<8xf32>
  return %root : tensor<8xf32>
}";

#[test]
fn overflow_and_underflow_in_half_precision_are_findings() {
    let flags = ["--precision", "f16", "--input", "0=[0.31, 0.7, 1.1, 0.9, 1.7, 2.3, 0.53, 1.3]"];
    let model = SQUARES.replace("FACTOR", "201.3");
    let culprit = Rig::with_flags(&model, &model, &flags).culprit();
    assert_eq!([&culprit["value"], &culprit["signs"]], [&json!("square"), &json!(["not-finite", "overflow"])]);

    // Flushing the square to zero is rounding, and so is the root of that zero. The infinite result is not.
    let model = SQUARES.replace("FACTOR", "2.0e-4");
    assert_says(&Rig::with_flags(&model, &model, &flags).verify(&[]), 1, "infinity begins at stablehlo.rsqrt");
}

#[test]
fn a_sum_that_cancels_may_be_off_by_the_rounding_of_its_terms() {
    let model = r#"func.func @main(%x: tensor<4xf32>) -> tensor<f32> {
  %axes = "tf.Const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %sum = "tf.Sum"(%x, %axes) : (tensor<4xf32>, tensor<1xi32>) -> tensor<f32>
  return %sum : tensor<f32>
}"#;
    for (error, status) in [(3e-5, 0), (0.5, 1)] {
        let mut rig = Rig::with_flags(model, model, &["--input", "0=[100.3, -100.3, 200.7, -200.7]"]);
        rig.edit("sum", |_, it| it + error);
        assert_eq!(rig.verify(&[]).status, status);
    }
}

#[test]
fn another_input_on_the_device_is_the_first_finding() {
    let rig = Rig::sound(example("convnet-float"));
    let reply = rig.verify(&["--input", "image=0.5"]);
    assert_says(&reply, 1, "The device was given another input");
    assert!(!reply.out.contains("Wrong too"), "{}", reply.out);
}

#[test]
fn the_bundled_device_has_one_wrong_channel_and_its_picture_names_the_layer() {
    let scratch = Scratch::default();
    let example = mlirscope_assets::example("faulty-device").unwrap();
    let (name, capture) = example.capture().unwrap();
    let words = ["verify", &scratch.file("m.tflite", example.bytes), "--against", &scratch.file(name, capture)];
    assert_says(&mlirscope(&words), 1, "The errors lie only in channel 4.");
    let picture = |flags: &[&str]| {
        mlirscope(&[&words[..], &["-o", &scratch.path("fault.svg")], flags].concat());
        std::fs::read_to_string(scratch.path("fault.svg")).unwrap()
    };
    let [whole, cropped] = [picture(&[]), picture(&["--crop"])];
    assert!([&whole, &cropped].iter().all(|it| it.contains("first wrong: block/pointwise")));
    assert!(whole.contains("softmax") && !cropped.contains("softmax"));
}

#[test]
fn long_sums_in_half_precision_are_rounding() {
    let model = r#"func.func @main(%x: tensor<4x2048xf32>, %w: tensor<64x2048xf32>) -> tensor<4x64xf32> {
  %none = "tfl.no_value"() {value} : () -> none
  %y = "tfl.fully_connected"(%x, %w, %none) {fused_activation_function = "RELU", keep_num_dims = false, weights_format = "DEFAULT"} : (tensor<4x2048xf32>, tensor<64x2048xf32>, none) -> tensor<4x64xf32>
  return %y : tensor<4x64xf32>
}"#;
    let mut rig = Rig::with_flags(model, model, &["--precision", "f16", "--narrow-accumulators"]);
    assert_says(&rig.verify(&[]), 0, AGREES);
    rig.edit("y", |at, it| if at % 64 == 9 { it + 4.0 } else { it });
    assert_says(&rig.verify(&["--precision", "f16"]), 1, "4 of 256 elements are wrong");
}
