use std::fs::File;

use mlirscope_core::tensor::{DType, Tensor, read_npz, write_npz};
use mlirscope_tests::{Scratch, mlirscope};

const SCALE: &str = "func.func @main(%x: tensor<?xf32>, %k: tensor<f32>) -> tensor<?xf32> {
  %0 = chlo.broadcast_multiply %x, %k : (tensor<?xf32>, tensor<f32>) -> tensor<?xf32>
  %1 = stablehlo.negate %0 : tensor<?xf32>
  return %1 : tensor<?xf32>
}";

fn archive(scratch: &Scratch, name: &str, arrays: &[(&str, &str, DType)]) -> String {
    let arrays: Vec<_> =
        arrays.iter().map(|&(name, text, dtype)| (name.into(), Tensor::parse(text, dtype).unwrap())).collect();
    write_npz(&arrays, File::create(scratch.path(name)).unwrap()).unwrap();
    scratch.path(name)
}

fn contents(path: &str) -> Vec<String> {
    read_npz(File::open(path).unwrap()).unwrap().iter().map(|(name, tensor)| format!("{name} {tensor}")).collect()
}

#[test]
fn inputs_come_from_files_and_literals_and_every_value_can_be_saved() {
    let scratch = Scratch::default();
    let (model, inputs) =
        (scratch.file("m.mlir", SCALE), archive(&scratch, "in.npz", &[("arg0", "[1, 2]", DType::F32)]));
    let (outputs, trace) = (scratch.path("out.npz"), scratch.path("all.npz"));
    let reply =
        mlirscope(&["run", &model, "--inputs", &inputs, "--input", "1=3", "--outputs", &outputs, "--trace", &trace]);
    assert_eq!((reply.status, reply.out.contains("made")), (0, false), "{reply:?}");
    assert_eq!(contents(&outputs), ["out0 [-3.0, -6.0]"]);
    assert_eq!(contents(&trace), ["x [1.0, 2.0]", "k 3.0", "0 [3.0, 6.0]", "1 [-3.0, -6.0]"]);
}

#[test]
fn made_up_inputs_and_elided_weights_are_labelled() {
    let scratch = Scratch::default();
    let reply = mlirscope(&["run", &scratch.file("m.mlir", SCALE), "--fill", "ones", "--dynamic-size", "3"]);
    assert!(
        reply.out.contains("made up (ones, with chosen sizes)") && reply.out.contains("[-1.0, -1.0, -1.0]"),
        "{reply:?}"
    );
    let elided = "func.func @main() { %0 = stablehlo.constant dense_resource<__elided__> : tensor<8xf32> return }";
    let report = mlirscope(&["run", &scratch.file("e.mlir", elided), "--json"]).json();
    assert_eq!(
        (&report["runs"][0]["made_up"], &report["runs"][0]["notes"][0]["kind"]),
        (&true.into(), &"stand-in".into())
    );
}

#[test]
fn wrong_inputs_are_refused_with_their_cause_and_nothing_is_overwritten() {
    let scratch = Scratch::default();
    let model = scratch.file("m.mlir", SCALE);
    let partial = archive(&scratch, "partial.npz", &[("arg0", "[1]", DType::F32)]);
    let cases: [(&[&str], &str); 7] = [
        (&["--inputs", &partial], "has no arg1"),
        (
            &["--inputs", &archive(&scratch, "i8.npz", &[("arg0", "[1]", DType::I8)])],
            "expected tensor<?xf32>, but the value is 1 i8",
        ),
        (&["--inputs", &archive(&scratch, "stray.npz", &[("y", "[1]", DType::F32)])], "`y` names no argument"),
        (&["--inputs", &model], "not an .npy, .npz or safetensors file"),
        (&["--input", "0=[[1]]"], "the value is 1×1 f32"),
        (&["--entry", "other"], "there is no function @other; there is @main"),
        (&["--outputs", &model], "it is an input"),
    ];
    for (flags, cause) in cases {
        let reply = mlirscope(&[&["run", &model], flags].concat());
        assert!(reply.status == 2 && reply.err.contains(cause), "{reply:?}");
    }
    assert_eq!(std::fs::read_to_string(&model).unwrap(), SCALE);
}

#[test]
fn each_module_gets_a_status_and_the_worst_decides_the_exit() {
    let check = |expected: &str| {
        format!(
            "func.func @main() {{ %0 = stablehlo.constant dense<1> : tensor<i8> check.expect_eq_const %0, dense<{expected}> : tensor<i8> return }}"
        )
    };
    let modules = [check("1"), check("2"), r#"func.func @main() { "mystery.op"() : () -> () return }"#.into()];
    let scratch = Scratch::default();
    let file = scratch.file("m.mlir", modules.join("\n// -----\n"));
    assert_eq!(
        ["1", "2", "3", "all"].map(|module| mlirscope(&["run", &file, "--module", module]).status),
        [0, 1, 2, 2]
    );
    let report = mlirscope(&["run", &file, "--module", "all", "--json"]).json();
    let runs: Vec<_> =
        report["runs"].as_array().unwrap().iter().map(|run| format!("{} {}", run["status"], run["checks"])).collect();
    assert_eq!(runs, [r#""ok" 1"#, r#""check-failed" 1"#, r#""unsupported" 0"#]);
}

#[test]
fn a_limit_names_its_flag_and_an_unsupported_value_can_be_supplied() {
    let scratch = Scratch::default();
    let text = r#"func.func @main() -> tensor<2xi8> { %odd = "mystery.op"() : () -> tensor<2xi8> return %odd : tensor<2xi8> }"#;
    let model = scratch.file("m.mlir", text);
    let reply = mlirscope(&["run", &model, "--supply", "odd=7"]);
    assert!(reply.status == 0 && reply.out.contains("[7, 7]") && reply.out.contains("supplied"), "{reply:?}");
    let reply = mlirscope(&["run", &model, "--max-steps", "1"]);
    assert!(reply.status == 2 && reply.err.contains("limit of 1 steps; raise it with --max-steps"), "{reply:?}");
}
