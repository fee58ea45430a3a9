//! Dumps of several programs, of inner ops, and of pipelines that broke down.

use mlirscope_core::Progress;
use mlirscope_core::analysis::bisect::{BisectOptions, Bisection, bisect_watched};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::source::Source;
use mlirscope_tests::{Scratch, mlirscope};
use serde_json::{Value, json};

use crate::dumps::header;

fn function(name: &str, op: &str) -> String {
    format!("func.func {name}(%x: f32) -> f32 {{\n  %0 = {op} %x : f32\n  return %0 : f32\n}}\n")
}

fn nested(head: &str, body: &str) -> String {
    format!("{head} {{\n{}}}\n", body.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn log(snapshots: &[(&str, String)]) -> String {
    snapshots.iter().map(|(title, ir)| format!("{}{ir}\n", header(title))).collect()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|it| it[key].clone()).collect()
}

const ABS: &str = "math.absf";
const NEG: &str = "arith.negf";

#[test]
fn the_sections_of_two_files_are_paired_also_where_one_is_missing() {
    let scratch = Scratch::default();
    let sections =
        |all: &[(&str, &str)]| all.iter().map(|(name, op)| function(name, op)).collect::<Vec<_>>().join("// -----\n");
    let input = scratch.file("in.mlir", sections(&[("@a", ABS), ("@b", NEG), ("@c", ABS)]));
    assert_eq!(mlirscope(&["bisect", &input]).status, 2);
    let same = scratch.file("same.mlir", sections(&[("@a", ABS), ("@c", ABS)]));
    let reply = mlirscope(&["bisect", &input, &same, "--json"]);
    assert_eq!(column(&reply.json()["snapshots"], "program"), json!(["#1 @a", "#1 @a", "#2 @b", "#3 @c", "#3 @c"]));
    assert_eq!(reply.json()["culprit"], Value::Null);
    let wrong = scratch.file("wrong.mlir", sections(&[("@a", ABS), ("@b", NEG), ("@c", NEG)]));
    assert_eq!(mlirscope(&["bisect", &input, &wrong, "--json"]).json()["culprit"]["program"], "#3 @c");
    assert_eq!(mlirscope(&["bisect", &input, &wrong, "--program", "@b"]).status, 0);
    assert!(mlirscope(&["passes", &input, "--program", "@z"]).err.contains("#1 @a, #2 @b"));
}

#[test]
fn a_log_is_cut_where_its_pipeline_starts_again_on_another_program() {
    let scratch = Scratch::default();
    let programs = |snapshots: &[(&str, String)]| {
        column(&mlirscope(&["passes", &scratch.file("log", log(snapshots)), "--json"]).json()["snapshots"], "program")
    };
    let module = |name: &str, op: &str| nested("module", &function(name, op));
    let twice = |a: String, b: String| [("After A", a.clone()), ("After B", a), ("After A", b.clone()), ("After B", b)];
    assert_eq!(programs(&twice(module("@f", ABS), module("@g", NEG))), json!(["#1 @f", "#1 @f", "#2 @g", "#2 @g"]));
    assert_eq!(programs(&twice(module("@f", ABS), module("@f", ABS).replace("f32", "f64")))[3], "#2 @f");
    assert_eq!(programs(&twice(module("@f", ABS), module("@f", NEG)))[3], "#1 @f", "a pipeline may repeat its passes");
}

#[test]
fn no_pass_is_blamed_where_another_section_with_the_same_function_may_begin() {
    let scratch = Scratch::default();
    let sections = [function("@main", ABS), function("@main", NEG), function("@main", "math.exp")];
    let input = scratch.file("in.mlir", sections.join("// -----\n"));
    for titles in [&["After A"][..], &["After A", "After B"], &["Before A", "Before B"], &["Before A", "After A"]] {
        let each = sections.iter().flat_map(|ir| titles.iter().map(move |&title| (title, nested("module", ir))));
        let text = log(&each.collect::<Vec<_>>());
        let path = scratch.file("log", &text);
        let alone = mlirscope(&["bisect", &path]);
        assert!(alone.status == 2 && alone.err.contains("another section of a split file"), "{titles:?}: {alone:?}");
        assert_eq!(mlirscope(&["bisect", &input, &path]).status, 0, "{titles:?}");
        let faulty = scratch.file("faulty", text.replace(NEG, "math.sin"));
        assert_eq!(mlirscope(&["bisect", &input, &faulty, "--json"]).json()["culprit"]["program"], "#2 @main");
    }
}

#[test]
fn a_pipeline_that_repeats_is_blamed_once_it_is_plainly_one_program() {
    let scratch = Scratch::default();
    let twice = |a: String, b: String| {
        scratch.file("log", log(&[("After A", a.clone()), ("After B", a), ("After A", b.clone()), ("After B", b)]))
    };
    let small = twice(function("@f", ABS), function("@f", NEG));
    let input = scratch.file("in.mlir", function("@f", ABS));
    assert_eq!(mlirscope(&["bisect", &input, &small, "--json"]).json()["culprit"]["snapshot"], 4);
    let chain: String = (0..12).map(|it| format!("%{} = math.sin %{it} : f32\n", it + 1)).collect();
    let long = |op: &str| function("@f", op).replace("return %0", &format!("{chain}return %12"));
    let found = mlirscope(&["bisect", &twice(long(ABS), long(NEG))]);
    assert!(found.status == 1 && found.out.contains("another section may begin here"), "{found:?}");
}

#[test]
fn the_report_keeps_to_the_program_with_the_fault_also_while_others_are_still_to_run() {
    let module = |name: &str, op: &str| nested("module", &function(name, op));
    let faulty = [("After A", module("@f", ABS)), ("After B", module("@f", NEG)), ("After C", module("@f", NEG))];
    let text = log(&faulty) + &log(&["After A", "After B", "After C"].map(|title| (title, module("@g", ABS))));
    let dump = Dump::from_source(&Source::from_text("log", text.clone()).unwrap());
    let mut closings = Vec::new();
    let mut watch = |found: &Bisection| closings.push(found.closing(&dump));
    bisect_watched(&dump, &BisectOptions::default(), &Progress::default(), &mut watch).unwrap();
    assert!(closings[1][0].starts_with("Found on made-up inputs"), "{closings:?}");
    let report = mlirscope(&["bisect", &Scratch::default().file("log", text)]).out;
    assert!(
        report.contains("no further change") && report.contains("1 other program") && !report.contains("@g"),
        "{report}"
    );
}

#[test]
fn each_jit_of_a_jax_dump_is_a_program() {
    let scratch = Scratch::default();
    scratch.file("jax_ir0000_jit_f_compile.mlir", function("@main", ABS));
    scratch.file("jax_ir0001_jit_f_compile.mlir", function("@main", NEG));
    let reply = mlirscope(&["bisect", &scratch.path("")]);
    assert!(reply.status == 2 && reply.err.contains("2 programs"), "{reply:?}");
}

#[test]
fn a_snapshot_of_any_inner_op_is_put_back_in_its_module() {
    let holder = |head: &str, op: &str| nested(head, &function("@f", op));
    for head in ["module @b", "gpu.module @b"] {
        let whole = nested("module", &(holder("module @a", ABS) + &holder(head, NEG) + &function("@main", ABS)));
        let text = log(&[
            ("Before A", whole),
            ("After A", holder(head, NEG).replace("return %0", "%1 = math.exp %0 : f32\n    return %1")),
            ("After B", function("@f", NEG).replace("return %0", "%1 = math.exp %0 : f32\n  return %0")),
        ]);
        let reply = mlirscope(&["passes", &Scratch::default().file("log", text), "--json"]);
        let changes = column(&reply.json()["snapshots"], "changes");
        let counts = |index: usize| ["added", "removed", "rewired"].map(|kind| changes[index][kind].as_u64().unwrap());
        assert_eq!([counts(1), counts(2)], [[1, 0, 1], [0, 0, 1]], "{head}");
    }
}

#[test]
fn a_fault_in_one_of_many_functions_is_put_down_to_its_own_snapshot() {
    let calls: String = (0..20).map(|it| format!("%{} = call @f{it}(%{it}) : (f32) -> f32\n", it + 1)).collect();
    let callee = |it: usize, mark: &str| {
        function(&format!("private @f{it}"), NEG).replace(" : f32\n  return", &format!(" {mark} : f32\n  return"))
    };
    let main = format!("func.func @main(%0: f32) -> f32 {{\n{calls}return %20 : f32\n}}\n");
    let mut snapshots =
        vec![("Before A", nested("module", &((0..20).map(|it| callee(it, "")).collect::<String>() + &main)))];
    for it in 0..20 {
        snapshots.push(("After A", callee(it, "{a}")));
        snapshots.push(("After B", callee(it, "{b}").replace(NEG, if it == 13 { "math.sin" } else { NEG })));
        snapshots.push(("After C", callee(it, "{c}")));
    }
    let found = mlirscope(&["bisect", &Scratch::default().file("log", log(&snapshots)), "--json"]).json();
    assert_eq!((&found["culprit"]["snapshot"], &found["culprit"]["op"]), (&json!(42), &json!("math.sin")));
    let verdicts = column(&found["snapshots"], "verdict");
    assert_eq!(verdicts.as_array().unwrap().iter().filter(|it| *it == "differs").count(), 2, "{verdicts}");
}

#[test]
fn a_pass_that_failed_or_never_finished_is_a_finding() {
    let ir = || function("@f", ABS);
    let paired = [("Before A", ir()), ("After A", ir()), ("Before B", ir())];
    let crashed = [("After A", ir()), ("After B", ir() + "\nStack dump:\n0.\tProgram arguments: opt\n")];
    let failed = [("After A", ir()), ("After B Failed", ir())];
    let scratch = Scratch::default();
    for (snapshots, words) in [(&paired[..], "B never finished"), (&crashed, "crashed after B"), (&failed, "B failed")]
    {
        let path = scratch.file("log", log(snapshots));
        let reply = mlirscope(&["bisect", &path]);
        assert!(reply.status == 1 && reply.out.lines().next().unwrap().contains(words), "{reply:?}");
        assert_eq!(mlirscope(&["passes", &path]).status, 1);
    }
}

#[test]
fn a_crash_reproducer_is_no_snapshot() {
    let scratch = Scratch::default();
    for name in ["00000000.f.A_before", "00000000.f.A_after", "00000001.f.B_before"] {
        scratch.file(&format!("{name}.mlir"), function("@f", ABS));
    }
    let resources = "{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: \"b\"\n    }\n  }\n#-}\n";
    scratch.file("repro.mlir", function("@f", NEG) + resources);
    let reply = mlirscope(&["passes", &scratch.path(""), "--json"]);
    assert_eq!((reply.status, column(&reply.json()["snapshots"], "failed")), (1, json!([false, false, true])));
}

#[test]
fn a_log_that_lacks_its_input_or_output_says_so() {
    let scratch = Scratch::default();
    let afters = scratch.file("afters", log(&[("After A", function("@f", NEG)), ("After B", function("@f", NEG))]));
    let reply = mlirscope(&["bisect", &afters]);
    assert!(
        reply.status == 0 && !reply.out.contains("No pass changes") && reply.out.ends_with("checked: A.\n"),
        "{reply:?}"
    );
    let input = scratch.file("input.mlir", function("@f", ABS) + &function("@g", ABS));
    let found = mlirscope(&["bisect", &input, &afters, "--json"]).json();
    assert_eq!((&found["culprit"]["pass"], &found["unchecked"]), (&json!("A"), &json!([])));
    let befores = scratch.file("befores", log(&[("Before A", function("@f", NEG)), ("Before B", function("@f", NEG))]));
    let unchecked = &mlirscope(&["bisect", &befores, "--json"]).json()["unchecked"];
    assert_eq!((column(unchecked, "pass"), column(unchecked, "kind")), (json!(["B"]), json!(["no-output"])));
}
