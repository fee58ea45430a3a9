//! Edit, run, see, with `sh` as the compiler; and where an op was made.
#![cfg(unix)]

use std::path::Path;

use mlirscope::window::DocumentOrigin;
use mlirscope_tests::Scratch;

use crate::harness::Window;

const TEST: &str = "func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %a = stablehlo.abs %x : tensor<4xf32>
  %b = stablehlo.convert %a : tensor<4xf32> loc(callsite(\"layer\"(\"net.py\":2:4) at \"run\"(\"/site-packages/x.py\":1:1)))
  return %b : tensor<4xf32>
}
";
/// Drops the second op, which is right only if it changes nothing, and refuses a sine.
const PASS: &str = r#"touch "$1.ran"
if grep -q sine "$1"; then echo "$1:4:8: error: no pattern for sine" >&2; exit 1; fi
sed -e /%b.=/d -e 's/return %b/return %a/' "$1""#;

#[test]
fn a_run_line_runs_only_once_agreed_to_and_then_at_each_save() {
    let scratch = Scratch::default();
    let text = format!("// RUN: sh {} %s | FileCheck %s\n{TEST}", scratch.file("pass.sh", PASS));
    let mut window = Window::with(DocumentOrigin::path(scratch.file("test.mlir", &text)));
    window.click("RUN line…");
    window.assert_shows("pass.sh %s");
    assert!(!Path::new(&scratch.path("test.mlir.ran")).exists());
    window.click("Run this, from line 1");
    window.assert_shows("The values agree");
    assert!(window.shows("1 removed") && window.texts().iter().any(|it| it.starts_with('-') && it.contains("convert")));

    // The command that was agreed to stays, whatever the file now says.
    let other = text.replace("RUN: sh", "RUN: false");
    scratch.file("test.mlir", other.replace("convert %a", "negate %a"));
    window.wait_until(|window| window.shows("The values differ"));

    scratch.file("test.mlir", other.replace("convert %a", "sine %a"));
    window.wait_until(|window| window.shows("no pattern for sine"));
    window.click("line 4");
    assert!(window.selected_text().starts_with("%b"));
    window.command("Next problem");
    window.click("Stop");
    assert!(!window.shows("no pattern for sine"));
}

#[test]
fn a_typed_command_runs_on_pasted_text_and_one_that_hangs_can_be_cancelled() {
    let mut window = Window::with_text(TEST);
    window.command("Run through a compiler…");
    window.enter("The compiler's command", "sed s/abs/negate/ | cat");
    window.assert_shows("without a shell, so `|`");
    window.enter("The compiler's command", "sed s/abs/negate/");
    window.assert_shows("The values differ");

    window.app_mut().run_through("sh -c 'sleep 600'".parse().unwrap());
    window.harness.run_steps(3);
    window.find("Cancel").click();
    window.harness.run_steps(3);
    window.settle();
    window.assert_shows("It was cancelled.");
    assert!(!window.shows("The values differ"));
}

#[test]
fn the_inspector_shows_the_line_that_made_an_op_and_folds_libraries_away() {
    let scratch = Scratch::default();
    scratch.file("net.py", "def layer(x):\n    return abs(x)\n");
    let mut window = Window::with(DocumentOrigin::path(scratch.file("test.mlir", TEST)));
    window.select("%b");
    assert!(window.shows("net.py:2") && window.shows("return abs(x)") && !window.shows("x.py:1"));
    window.click("1 more call");
    window.assert_shows("x.py:1");
}
