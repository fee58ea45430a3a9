//! Running a file through a compiler, and the way back to Python. `sed` and `sh` stand in for the user's programs.
#![cfg(unix)]

use mlirscope_core::analysis::through::run_lines;
use mlirscope_core::source::Source;
use mlirscope_tests::{Reply, Scratch, mlirscope};
use serde_json::{Value, json};

const SPLIT: &str = "func.func @twice(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = stablehlo.add %x, %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
// -----
func.func @flipped(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = stablehlo.abs %x : tensor<4xf32>
  %b = stablehlo.convert %a : tensor<4xf32>
  return %b : tensor<4xf32>
}
// -----
func.func @kept(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32> loc(\"net.py\":7:3)
}
";

fn through(command: &str, flags: &[&str]) -> Reply {
    let scratch = Scratch::default();
    mlirscope(&[&["through", &scratch.file("a b; $(c).mlir", SPLIT), command], flags].concat())
}

fn column(report: &Value, list: &str, field: &str) -> Value {
    report[list].as_array().unwrap().iter().map(|it| it[field].clone()).collect()
}

#[test]
fn each_section_gets_its_diff_and_a_verdict_on_its_values() {
    let pass = "sed -e s/stablehlo.add/stablehlo.multiply/ -e /%b.=/d -e 's/return %b/return %a/'";
    let reply = through(pass, &["--json"]);
    assert_eq!(column(&reply.json(), "sections", "values"), json!(["differ", "agree", "nothing-to-compare"]));
    assert_eq!((reply.status, &reply.json()["sections"][0]["culprit"]["op"]), (1, &json!("stablehlo.multiply")));
    let reply = through(pass, &[]);
    for text in ["@flipped at line 6: 1 removed", "values agree", "+ ", "@kept at line 12: no change"] {
        assert!(reply.out.contains(text), "{text}: {}", reply.out);
    }
    assert_eq!(through("sed -e /%b.=/d -e 's/return %b/return %a/'", &[]).status, 0);
}

#[test]
fn values_that_cannot_be_compared_are_not_said_to_agree() {
    let reply = through("sed s/stablehlo.add/vendor.add/", &[]);
    assert!(
        reply.status == 2 && reply.out.contains("values not checked") && reply.out.contains("vendor.add"),
        "{reply:?}"
    );
}

#[test]
fn diagnostics_land_on_their_lines_and_a_failed_section_shifts_no_other() {
    let scratch = Scratch::default();
    let script = r#"sed 6,10d "$1"
echo "$1:8:8: error: no pattern" >&2
echo "$1:8:8: note: see current operation" >&2
echo "within split at $1:5 offset :3:3: warning: old style" >&2
echo "net.py:7:3: remark: from Python" >&2
echo "other.mlir:1:1: error: elsewhere" >&2
exit 1"#;
    let command = format!("sh {}", scratch.file("opt.sh", script));
    let report = through(&command, &["--json"]).json();
    assert_eq!(column(&report, "diagnostics", "line"), json!([8, 7, 13, null]));
    assert_eq!(
        column(&report, "sections", "changes").as_array().unwrap().iter().map(Value::is_null).collect::<Vec<_>>(),
        [false, true, false]
    );
    let reply = through(&command, &[]);
    assert!(
        reply.status == 1 && reply.err.contains("%b = stablehlo.convert %a") && reply.err.contains("sh failed"),
        "{reply:?}"
    );
}

#[test]
fn a_tool_that_does_not_split_is_held_against_the_whole_file() {
    let report = through("sed /-----/d", &["--json"]).json();
    assert_eq!(column(&report, "sections", "name"), json!(["all sections"]));
    assert_eq!(report["sections"][0]["changes"]["removed"], 0);
}

#[test]
fn a_tool_that_cannot_run_hangs_or_prints_no_ir_is_an_error() {
    for (command, cause) in [
        ("no-such-compiler", "cannot run no-such-compiler"),
        ("cat %s | wc", "without a shell"),
        ("true", "printed no IR"),
        ("echo hello", "holds no MLIR"),
        ("sh -c 'sleep 60'", "--timeout"),
    ] {
        let reply = through(command, &["--timeout", if command.contains("sleep") { "0.05" } else { "60" }]);
        assert!(reply.status == 2 && reply.err.contains(cause), "{command}: {reply:?}");
    }
}

#[test]
fn run_lines_are_cut_down_to_the_compiler_and_only_ever_shown() {
    let scratch = Scratch::default();
    let lines = format!(
        "// RUN: my-opt %s --pass-pipeline='a(b|c)' \\
// RUN:   -split-input-file | \\
// RUN: FileCheck %s
// RUN: not my-opt --verify < %s 2>&1 | FileCheck %s
// RUN: my-opt %s -o %t && diff %t %s
// RUN: my-opt %t --again
// RUN: FileCheck %s --input-file=%t
// RUN: touch {} %s
{SPLIT}",
        scratch.path("ran")
    );
    let found: Vec<_> =
        run_lines(&Source::from_text("t", &*lines).unwrap()).iter().map(|it| (it.line, it.tool.to_string())).collect();
    let wanted =
        [(1, "my-opt %s '--pass-pipeline=a(b|c)' -split-input-file"), (4, "my-opt --verify %s"), (5, "my-opt %s")];
    assert_eq!((found.len(), &found[..3]), (4, &wanted.map(|(line, text)| (line, text.to_owned()))[..]));
    let reply = mlirscope(&["through", &scratch.file("test.mlir", &lines)]);
    assert!(reply.status == 2 && reply.out.contains("'my-opt --verify %s'  # from line 4"), "{reply:?}");
    assert!(!std::path::Path::new(&scratch.path("ran")).exists());
}

const LOCATED: &str = r#"#inner = loc("layer"("src/net.py":2:11 to :25))
#outer = loc(callsite("apply"("/lib/site-packages/flax/module.py":9:0) at "model"("src/net.py":4:4)))
#loop = loc(callsite(#loop at #loop))
func.func @main(%x: tensor<f32>) {
  %a = stablehlo.tanh %x : tensor<f32> loc("jit(model)/tanh"(callsite(#inner at #outer)))
  %b = stablehlo.abs %a : tensor<f32> loc(fused["Abs:", callsite("gone.py":1:1 at #outer), callsite(#inner at #outer)])
  %c = stablehlo.abs %b : tensor<f32> loc(#loop)
  return
}"#;

#[test]
fn a_location_is_a_stack_of_calls_with_the_text_of_each_line() {
    let scratch = Scratch::default();
    ["src", "build"].iter().for_each(|folder| std::fs::create_dir(scratch.path(folder)).unwrap());
    scratch.file("src/net.py", "def layer(x):\r\n    return jnp.tanh(x)\x1b[2J\r\ndef model(x):\r\n    layer(x)\r\n");
    let model = scratch.file("build/model.mlir", LOCATED);
    let reply = mlirscope(&["locate", &model, "--line", "5"]);
    let wanted = "  layer, src/net.py:2\n      return jnp.tanh(x)\u{fffd}[2J\n  model, src/net.py:4\n      layer(x)\n  and 1 call in";
    assert!(reply.out.contains(wanted), "{reply:?}");

    let report = mlirscope(&["locate", &model, "--select", "op:abs", "--json"]).json();
    let functions =
        |stack: &Value| stack.as_array().unwrap().iter().map(|it| it["function"].clone()).collect::<Value>();
    let stacks: Value = report["ops"][0]["stacks"].as_array().unwrap().iter().map(functions).collect();
    assert_eq!(stacks, json!([[null, "apply", "model"], ["layer", "apply", "model"]]));
    assert_eq!(report["ops"][1]["stacks"], json!([]));
    assert_eq!(mlirscope(&["locate", &model, "--line", "2"]).status, 2);
}
