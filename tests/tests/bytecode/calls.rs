//! A serialized `tf.XlaCallModule` is a callee like any other.

use mlirscope_core::view::graph::{BoxKey, Graph};

use super::*;

fn text() -> String {
    String::from_utf8(bytes("tensorflow.mlir")).unwrap()
}

/// Makes the module of the first call take a tanh for its sine. Both names have as many letters.
fn with_fault(text: &str) -> String {
    assert!(text.contains(r"\00sine_v2\00"));
    text.replacen(r"\00sine_v2\00", r"\00tanh_v2\00", 1)
}

#[test]
fn it_runs_for_the_cpu_on_any_batch_and_calls_tensorflow_back() {
    assert_runs_as_jax(&path("tensorflow.mlir"), "tensorflow", 1e-5);
}

#[test]
fn it_runs_as_a_custom_op_of_a_tflite_file() {
    assert_runs_as_jax(&path("factor.tflite"), "factor", 1e-5);
}

#[test]
fn the_lines_of_its_module_belong_to_the_section_that_holds_it() {
    let source = import::from_bytes("", [&text(), "\n// -----\nmodule {\n}\n"].concat().into()).unwrap();
    let [first, second] = [0, 1].map(|index| syntax::parse(&source, &source.sections()[index]));
    let inside = find(&first, "stablehlo.sine");
    assert_eq!(inside.host(), Some(find(&first, "tf.XlaCallModule")));
    assert_eq!([&first, &second].map(|module| module.holds_offset(inside.span().start())), [true, false]);
    assert_eq!(second.ops().len(), 1);
}

#[test]
fn inspect_lists_its_module_apart_from_the_ops_of_the_file() {
    let report = mlirscope(&["inspect", &path("tensorflow.mlir"), "--json"]).json();
    let has_stablehlo = |module: &serde_json::Value| {
        module["ops"].as_array().unwrap().iter().any(|op| op["name"].as_str().unwrap().starts_with("stablehlo."))
    };
    assert_eq!(
        report["modules"].as_array().unwrap().iter().map(has_stablehlo).collect::<Vec<_>>(),
        [false, true, true]
    );
    assert_eq!(report["modules"][0]["functions"][0]["can_run"], true);
    assert!(mlirscope(&["inspect", &path("tensorflow.mlir")]).out.contains("module 2 (XlaCallModule of line 4)"));
    let scratch = Scratch::default();
    let alone = scratch.path("alone.mlir");
    assert_eq!(mlirscope(&["export", &path("tensorflow.mlir"), "--module", "2", "-o", &alone]).status, 0);
    assert_eq!(mlirscope(&["run", &alone]).status, 0);
}

#[test]
fn tracing_goes_into_it_and_out_again() {
    let graph = Graph::new(first_module(&open("tensorflow.mlir")).into());
    let module = graph.module();
    let start = [BoxKey::of_value(find(module, "stablehlo.dot_general").result(0).unwrap())];
    let names = |keys: Vec<BoxKey>| keys.iter().map(|key| module.op(key.op()).short_name()).collect::<Vec<_>>();
    let below = names(graph.descendants(&start));
    assert!(["sine", "EnsureShape", "add"].iter().all(|op| below.contains(op)), "{below:?}");
    assert!(names(graph.ancestors(&start)).contains(&"Identity"));
}

#[test]
fn diff_and_bisect_name_the_op_that_changed_inside_it() {
    let scratch = Scratch::default();
    let faulty = scratch.file("faulty.mlir", with_fault(&text()));
    let diff = mlirscope(&["diff", &path("tensorflow.mlir"), &faulty, "--json"]).json();
    assert_eq!(diff["added"][0]["name"], "stablehlo.tanh");
    let header = |pass| format!("// -----// IR Dump After {pass} (x) //----- //\n");
    let log = scratch.file("log", [header("Sound"), text(), header("Faulty"), with_fault(&text())].concat());
    let verdict = mlirscope(&["bisect", &log, "--inputs", &path("tensorflow.npz"), "--json"]).json();
    assert_eq!([&verdict["culprit"]["pass"], &verdict["culprit"]["op"]], ["Faulty", "stablehlo.tanh"], "{verdict}");
}

#[test]
fn a_module_that_cannot_be_read_is_a_warning_and_does_not_run() {
    let scratch = Scratch::default();
    let file = scratch.file("cut.mlir", text().replacen(r"ML\EFR\0DStableHLO", r#"ML\EFR", rest = ""#, 1));
    let report = mlirscope(&["inspect", &file, "--json"]).json();
    assert_eq!(
        [&report["diagnostics"][0]["severity"], &report["diagnostics"][0]["line"]],
        [&"warning".into(), &serde_json::json!(4)]
    );
    assert_eq!(mlirscope(&["run", &file, "--inputs", &path("tensorflow.npz")]).status, 2);
}
