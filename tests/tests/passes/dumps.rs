use std::fs;
use std::path::Path;

use mlirscope_core::Progress;
use mlirscope_core::analysis::diff::Change;
use mlirscope_core::analysis::dump::{Dump, Standing};
use mlirscope_core::analysis::history::{HistoryStep, history};
use mlirscope_core::source::Source;
use mlirscope_tests::{Scratch, mlirscope};

pub(crate) fn header(title: &str) -> String {
    format!("// -----// IR Dump {title} //----- //\n")
}

fn function(name: &str, op: &str) -> String {
    format!("func.func {name}(%x: f32) -> f32 {{\n  %0 = \"{op}\"(%x) : (f32) -> f32\n  return %0 : f32\n}}\n")
}

fn module(body: &str) -> String {
    format!("module {{\n{}}}\n", body.lines().map(|line| format!("  {line}\n")).collect::<String>())
}

fn log(snapshots: &[(&str, &str)]) -> String {
    snapshots.iter().map(|(title, ir)| format!("{}{ir}\n", header(title))).collect()
}

fn dump(snapshots: &[(&str, &str)]) -> Dump {
    Dump::from_source(&Source::from_text("log", log(snapshots)).unwrap())
}

/// Each function's name, with the name and line of its first op.
fn state(dump: &Dump, index: usize) -> Vec<String> {
    let module = dump.module(index).unwrap();
    assert_eq!(module.diagnostics(), []);
    let firsts = module.functions().map(|it| (it.symbol_name().unwrap(), it.children().next().unwrap()));
    firsts.map(|(name, op)| format!("{name} {} {}", op.name(), op.line())).collect()
}

#[test]
fn a_function_is_shown_within_the_module_as_it_stood() {
    let dump = dump(&[
        ("After A (a)", &function("private @g", "t.g0")),
        ("After B (b)", &module(&(function("@f", "t.f1") + &function("private @g", "t.g1")))),
        ("After C (c)", &function("private @g", "t.g2")),
        ("After D (d)", &function("@main", "t.f2")),
    ]);
    assert_eq!((dump.standing(0), dump.standing(3)), (Standing::Ahead(1), Standing::Within(1)));
    assert_eq!(state(&dump, 0), ["f t.f1 10", "g t.g0 3"]);
    assert_eq!(state(&dump, 2), ["f t.f1 10", "g t.g2 21"]);
    assert_eq!(state(&dump, 3), ["main t.f2 27", "g t.g2 21"], "the entry was renamed");
}

#[test]
fn functions_without_any_module_are_gathered() {
    let dump = dump(&[
        ("After A", &function("@f", "t.a")),
        ("After A", &function("@g", "t.b")),
        ("After B", &function("@f", "t.c")),
    ]);
    assert_eq!(state(&dump, 0), ["f t.a 3", "g t.b 9"]);
    assert_eq!(dump.changes(1).unwrap().unwrap().total(), 0);
    assert_eq!(dump.changes(2).unwrap().unwrap().to_string(), "1 added, 1 removed, 1 rewired");
}

#[test]
fn a_change_seen_before_a_pass_is_the_work_of_the_last_pass_on_that_function() {
    let dump = dump(&[
        ("Before A", &function("@f", "t.a")),
        ("Before B", &function("@g", "t.b")),
        ("Before C", &function("@f", "t.c")),
    ]);
    assert_eq!([0, 2].map(|index| dump.author(index, None)), [None, Some(0)]);
}

#[test]
fn a_failed_pass_has_its_diagnostic_and_a_cut_log_keeps_its_snapshots() {
    let ir = module(&function("@f", "t.a"));
    let complaint = format!("{ir}\nm.mlir:2:3: error: no such thing\nm.mlir:2:3: note: see current operation: \n{ir}");
    let text = log(&[("After A (a)", &complaint), ("After B Failed (b)", &ir), ("After C (c)", &ir)]);
    let scratch = Scratch::default();
    for (ending, cut_off) in
        [(&text[..], false), (&text[..text.len() - 30], true), (&text[..text.len() - ir.len() - 1], true)]
    {
        let reply = mlirscope(&["passes", &scratch.file("log", ending), "--json"]);
        let snapshots = &reply.json()["snapshots"];
        assert_eq!((reply.status, &snapshots[1]["failed"]), (1, &true.into()));
        assert_eq!(snapshots[1]["diagnostic"], "m.mlir:2:3: error: no such thing");
        assert_eq!(snapshots[1]["changes"]["removed"], 0, "the quoted op is no part of a snapshot");
        assert_eq!((&snapshots[2]["pass"], &snapshots[2]["cut_off"]), (&"C".into(), &cut_off.into()));
    }
}

/// Writes the files last to first, and checks that they are listed first to last.
fn assert_order(files: &[&str], text: &str) -> serde_json::Value {
    let scratch = Scratch::default();
    for name in files.iter().rev() {
        fs::create_dir_all(Path::new(&scratch.path(name)).parent().unwrap()).unwrap();
        scratch.file(name, text);
    }
    scratch.file("inputs.npz", "not text");
    let snapshots = mlirscope(&["passes", &scratch.path(""), "--json"]).json()["snapshots"].take();
    assert_eq!(snapshots.as_array().unwrap().iter().map(|it| it["file"].as_str().unwrap()).collect::<Vec<_>>(), files);
    snapshots
}

#[test]
fn folders_are_read_in_the_order_they_were_written() {
    let ir = function("@f", "t.a");
    let converter = [
        "0101.5/main.before_all.mlir",
        "0101.5/00000009.f-g.Outer_before.mlir",
        "0101.5/00000009.f.CSE_before.mlir",
        "0101.5/00000009.f.CSE_after.mlir",
        "0101.5/0000000a.f-g.Outer_after.mlir",
        "0101.5/00000010.Inliner_after.mlir",
        "0102.1/00000000.main.QuantizePass_after.mlir",
    ];
    assert_eq!(assert_order(&converter, &ir)[5]["pass"], "Inliner");
    let bridge = [
        "m.0000.main.bridge_before.mlir",
        "m.0001.phase.before_Z.mlir",
        "m.0002.phase.after_Z.mlir",
        "m.10000.late.before_A.mlir",
    ];
    assert_eq!(assert_order(&bridge, &ir)[1]["when"], "before");
    let tree = [
        "m/func_func_f/0_0_cse.mlir",
        "m/1_inline.mlir",
        "m/func_func_f/1_9_cse.mlir",
        "m/func_func_f/1_10_cse.mlir",
        "m/2_dce.mlir",
    ];
    assert_order(&tree, &(header("After P (p)") + &ir));
    assert_order(&["before.mlir", "after.mlir", "step2.mlir", "step10.mlir"], &ir);
}

#[test]
fn what_is_no_dump_is_refused_with_the_reason() {
    let scratch = Scratch::default();
    scratch.file("notes.txt", "nothing to see");
    let reply = mlirscope(&["passes", &scratch.path("")]);
    assert!(reply.status == 2 && reply.err.contains("holds no MLIR"), "{reply:?}");
    let saved = Scratch::default();
    saved.file("saved_model.pb", [8, 1]);
    assert!(mlirscope(&["passes", &saved.path("")]).err.contains("is a SavedModel"));
    scratch.file("a.mlir", function("@f", "t.a"));
    assert!(mlirscope(&["passes", &scratch.path("")]).err.contains("notes.txt"));
    assert_eq!(mlirscope(&["passes", &scratch.path("a.mlir"), &scratch.path("missing.mlir")]).status, 2);
}

#[test]
fn history_follows_an_op_through_a_change_a_fusion_and_its_removal() {
    let snapshot = |body: &str| format!("func.func @f(%x: f32) -> f32 {{\n{body}\n  return %r : f32\n}}\n");
    let conv = "%c = \"t.conv\"(%x) : (f32) -> f32 loc(\"conv\")\n";
    let clamp = |most: u8| format!("{conv}%r = \"t.clamp\"(%c) {{most = {most}}} : (f32) -> f32 loc(\"clamp\")");
    let dump = dump(&[
        ("After Import", &snapshot(&conv.replace("%c", "%r"))),
        ("After Guard", &snapshot(&clamp(6))),
        ("After Idle", &snapshot(&clamp(6))),
        ("After Tune", &snapshot(&clamp(7))),
        ("After Fuse", &snapshot("%r = \"t.conv\"(%x) {most = 7} : (f32) -> f32 loc(fused[\"conv\", \"clamp\"])")),
        ("After Fold", &snapshot("%r = \"t.zero\"() : () -> f32")),
    ]);
    let op = dump.module(2).unwrap().ops().find(|op| op.name() == "t.clamp").unwrap().id();
    let events = history(&dump, 2, op, &Progress::default()).unwrap();
    let expected = [
        (1, HistoryStep::Did(Change::Added)),
        (3, HistoryStep::Did(Change::Changed)),
        (4, HistoryStep::Replaced("t.clamp".into())),
        (5, HistoryStep::Did(Change::Removed)),
    ];
    assert_eq!(events.iter().map(|event| (event.snapshot, event.kind.clone())).collect::<Vec<_>>(), expected);
    assert_eq!(events[1].differences[0].to_string(), "most: 6 → 7");
}
