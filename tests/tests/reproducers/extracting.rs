//! `extract`.

use std::sync::Arc;

use mlirscope_core::analysis::slice::{ExtractCaveat, ExtractError, RunStart, extract};
use mlirscope_core::eval::{Given, Inputs, MadeUp, Program, Settings};
use mlirscope_core::{Progress, import, syntax};

use crate::{Folder, function};

pub(crate) fn extracted(model: impl AsRef<[u8]>, query: &str, more: &[&str]) -> Folder {
    Folder::of(model, &[&["extract", "FILE", "--select", query, "-o", "OUT"], more].concat())
}

/// It ran, gave the model's values, and gives them again from its files.
#[track_caller]
pub(crate) fn assert_whole(folder: &Folder) {
    assert_eq!(folder.reply.status, 0, "{:?}", folder.reply);
    assert_eq!(folder.again().status, 0);
    assert_eq!(folder.arrays("found.npz"), folder.arrays("expected.npz"));
}

fn stored(path: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn a_part_has_what_flowed_in_and_out_and_only_what_it_refers_to() {
    let model = r#"
!t = tensor<3xf32>
!unused = tensor<9xf32>
#first = loc("first.py":1:1)
#second = loc("second.py":2:2)
#wanted = loc("layer"(#second))
module @m {
  func.func @main(%x: !t) -> !t {
    %pair:2 = call @both(%x) : (!t) -> (!t, !t) loc(#first)
    %c = stablehlo.constant dense_resource<weights> : tensor<3xf32>
    %spare = stablehlo.constant dense_resource<spare> : tensor<3xf32>
    %y = call @scale(%pair#1, %c) {note = "%pair#1 @both"} : (!t, !t) -> !t loc(#wanted)
    %z = stablehlo.add %y, %spare : !t
    return %z : !t
  }
  func.func private @both(%a: !t) -> (!t, !t) {
    %n = stablehlo.negate %a : !t
    return %a, %n : !t, !t
  }
  func.func private @scale(%a: !t, %b: !t) -> !t {
    %m = call @times(%a, %b) : (!t, !t) -> !t
    return %m : !t
  }
  func.func private @times(%a: !t, %b: !t) -> !t {
    %m = stablehlo.multiply %a, %b : !t
    return %m : !t
  }
}
{-# dialect_resources: { builtin: {
  weights: "0x040000000000803F0000004000004040",
  spare: "0x04000000000000000000000000000000"
} } #-}"#;
    let part = extracted(model, "%y", &["--input", "0=[1,2,3]"]);
    assert_whole(&part);
    assert_eq!(part.arrays("inputs.npz"), [[-1.0, -2.0, -3.0]]);
    assert_eq!(part.arrays("expected.npz"), [[-1.0, -4.0, -9.0]]);
    assert_eq!(part.ops("model.mlir"), ["call", "call", "multiply"]);
    let text = part.text("model.mlir");
    assert!(text.contains("second.py") && text.contains(r#"{note = "%pair#1 @both"}"#), "{text}");
    assert!(["first.py", "spare", "!unused"].iter().all(|word| !text.contains(word)), "{text}");
    assert!(part.text("report.md").contains("It holds weights of the model: 3 numbers in model.mlir."));
}

#[test]
fn an_argument_takes_no_name_that_a_region_has() {
    let model = function(
        "%n = stablehlo.negate %x : T
        %zero = stablehlo.constant dense<0.0> : tensor<f32>
        %s = stablehlo.reduce(%n init: %zero) across dimensions = [0] : (T, tensor<f32>) -> tensor<f32>
          reducer(%arg0: tensor<f32>, %arg1: tensor<f32>) {
            %sum = stablehlo.add %arg0, %arg1 : tensor<f32>
            stablehlo.return %sum : tensor<f32>
          }
        return %n : T",
    );
    let part = extracted(model, "op:add", &["--input", "0=[1,2,3]"]);
    assert_whole(&part);
    assert_eq!(part.arrays("expected.npz"), [[-6.0]]);
    assert!(part.text("model.mlir").contains("@main(%input0: ") && part.reply.err.contains("Taken whole"));
}

#[test]
fn a_trace_takes_all_that_an_op_depends_on() {
    let model =
        function("%a = stablehlo.negate %x : T\n%b = stablehlo.abs %a : T\n%c = stablehlo.sine %b : T\nreturn %c : T");
    assert_eq!(extracted(&model, "%b", &["--trace", "up"]).ops("model.mlir"), ["negate", "abs"]);
    assert_eq!(extracted(&model, "%b", &["--trace", "down"]).ops("model.mlir"), ["abs", "sine"]);
}

#[test]
fn an_island_keeps_its_graph_and_waits_for_nothing_that_is_gone() {
    let model = function(
        r#"%r = tf_executor.graph {
          %a, %done = tf_executor.island wraps "tf.Neg"(%x) : (T) -> T
          %b, %later = tf_executor.island(%done) wraps "tf.Abs"(%a) : (T) -> T
          tf_executor.fetch %b : T
        }
        return %r : T"#,
    );
    let part = extracted(model, "op:Abs", &["--input", "0=[1,2,3]"]);
    assert_whole(&part);
    assert_eq!(part.ops("model.mlir"), ["graph", "island", "NoOp", "island", "Abs"]);
    assert_eq!(part.arrays("inputs.npz"), [[-1.0, -2.0, -3.0]]);
}

#[test]
fn a_variable_comes_with_what_it_held_and_with_the_writes_between_two_reads() {
    let model = function(
        r#"%v = "tf.VarHandleOp"() {shared_name = "v", container = ""} : () -> V
        "tf.AssignVariableOp"(%v, %x) : (V, T) -> ()
        %a = "tf.ReadVariableOp"(%v) : (V) -> T
        "tf.AssignAddVariableOp"(%v, %x) : (V, T) -> ()
        %b = "tf.ReadVariableOp"(%v) : (V) -> T
        return %b : T"#,
    );
    let handle = "tensor<!tf_type.resource<tensor<3xf32>>>";
    let model = model.replace("(V", &format!("({handle}")).replace("-> V", &format!("-> {handle}"));
    let part = extracted(model, "op:ReadVariableOp", &["--input", "0=[1,2,3]"]);
    assert_whole(&part);
    assert_eq!(part.ops("model.mlir"), ["ReadVariableOp", "AssignAddVariableOp", "ReadVariableOp"]);
    assert_eq!(part.arrays("expected.npz"), [[1.0, 2.0, 3.0], [2.0, 4.0, 6.0]]);
}

#[test]
fn what_the_model_could_not_compute_is_made_up_and_said_to_be() {
    let model = function("%a = \"my.op\"(%x) : (T) -> T\n%b = stablehlo.abs %a : T\nreturn %b : T");
    let after = extracted(&model, "op:abs", &[]);
    assert_whole(&after);
    assert!(
        after.text("report.md").contains("Made up, as the model's run did not get that far or could not tell: arg0")
    );
    let unsupported = extracted(&model, "op:my.op", &[]);
    assert!(unsupported.reply.status == 2 && unsupported.reply.err.contains("It does not run to its end: my.op"));
    assert!(!std::fs::exists(unsupported.path("expected.npz")).unwrap());
}

#[test]
fn a_fragment_gets_a_function() {
    let part =
        extracted("%1 = stablehlo.abs %0 : tensor<2xf32>\n%2 = stablehlo.sine %1 : tensor<2xf32>", "op:abs", &[]);
    assert_whole(&part);
    assert_eq!(part.ops("model.mlir"), ["abs"]);
}

#[test]
fn binary_formats_are_written_with_their_weights() {
    let shapes = mlirscope_assets::example("shapes").unwrap().bytes;
    for (model, query) in [
        (shapes.to_vec(), "op:conv_2d"),
        (stored("bytecode/files/network.6.mlirbc"), "op:dot_general"),
        (stored("bytecode/files/tensorflow.mlir"), "op:XlaCallModule"),
        (stored("import/models/while_nested.tflite"), "op:while"),
    ] {
        let part = extracted(model, query, &[]);
        assert_whole(&part);
        assert!(!part.text("model.mlir").contains("dense_resource"), "{query}");
    }
}

#[test]
fn every_op_of_every_example_gives_by_itself_what_it_gave_in_its_model() {
    let examples = ["convnet-int8", "attention", "executor-loop"]
        .map(|name| mlirscope_assets::example(name).unwrap().bytes.to_vec());
    let models = ["variables", "composite_nested", "strings_hashtable"]
        .map(|name| stored(&format!("import/models/{name}.tflite")));
    let mut count = 0;
    for bytes in examples.into_iter().chain(models) {
        let source = import::from_bytes("model", bytes).unwrap();
        let module = Arc::new(syntax::parse(&source, &source.sections()[0]));
        let entry = mlirscope_core::ops::entries(&module)[0];
        let arguments = Inputs::new(entry, &Given::default(), &MadeUp::default()).unwrap().values();
        let start = RunStart {
            program: Program::new(module.clone()),
            entry: entry.id(),
            arguments,
            settings: Settings::default(),
        };
        // What steers a loop in a graph means nothing by itself.
        let steers = |name: &str| ["NextIteration", "Switch", "Merge"].iter().any(|word| name.contains(word));
        for op in module.ops().filter(|op| !op.unwrapped().is_constant() && !steers(op.name())) {
            let part = match extract(&module, &[op.id()], Some(&start), None, &Progress::default()) {
                Err(ExtractError::Empty) => continue,
                part => part.unwrap(),
            };
            let is_bad = |it: &&ExtractCaveat| matches!(it, ExtractCaveat::Differs(_) | ExtractCaveat::DoesNotRun(_));
            assert_eq!(part.caveats.iter().find(is_bad), None, "{}", part.excerpt.module.source().text());
            assert_eq!(part.excerpt.module.diagnostics(), [], "{}", part.excerpt.module.source().text());
            count += 1;
        }
    }
    assert!(count > 60, "{count}");
}

#[test]
fn of_a_set_of_samples_extract_takes_the_first_and_run_does_if_asked() {
    let example = mlirscope_assets::example("encoder-int8").unwrap();
    let scratch = mlirscope_tests::Scratch::default();
    let samples = scratch.file("samples.npz", example.samples().unwrap().1);
    let folder =
        Folder::of(example.bytes, &["extract", "FILE", "--select", "op:softmax", "--inputs", &samples, "-o", "OUT"]);
    assert!(folder.reply.status == 0 && folder.reply.err.contains("the first of 32 samples"), "{:?}", folder.reply);
    let refused = Folder::of(example.bytes, &["run", "FILE", "--inputs", &samples]).reply;
    assert!(refused.status == 2 && refused.err.contains("--first-sample takes the first"), "{refused:?}");
    let ran = Folder::of(example.bytes, &["run", "FILE", "--inputs", &samples, "--first-sample"]).reply;
    assert!(ran.status == 0 && ran.out.contains("the first of 32 samples"), "{ran:?}");
}
