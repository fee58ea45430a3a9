//! `reduce --test`, with shell scripts that stand in for a compiler.

use crate::reducing::around;
use crate::{Folder, function};

/// Crashes on a cube root, and names its line.
const CRASHING: &str =
    r#"sh -c 'grep -n cbrt "$0" | sed "s/:.*/: error: cannot lower/" | grep . >&2 && exit 3 || exit 0'"#;

fn reduced(model: impl AsRef<[u8]>, test: &str, more: &[&str]) -> Folder {
    Folder::of(model, &[&["reduce", "FILE", "--test", test, "-o", "OUT"], more].concat())
}

#[test]
fn only_the_op_that_the_tool_fails_on_is_left_and_no_weight_or_location() {
    let callee = function(
        r#"%w = stablehlo.constant dense<[0.25, 0.5, 0.75]> : T loc("secret.py":1:1)
        %p = stablehlo.cosine %x : T
        %q = stablehlo.cbrt %w : T loc("secret.py":2:1)
        %r = stablehlo.add %p, %q : T
        return %r : T"#,
    );
    let model = around("%m = call @f(%a) : (T) -> T") + &callee.replace("@main", "private @f");
    let folder = reduced(model, CRASHING, &[]);
    assert_eq!(folder.ops("model.mlir"), ["cbrt"]);
    assert!(!folder.text("model.mlir").contains("0.25") && !folder.text("model.mlir").contains("secret"));
    let report = folder.text("report.md");
    for words in ["exit status: 3", "error: cannot lower", "none of the model's weights", "It holds no inputs."] {
        assert!(report.contains(words), "{report}");
    }
}

#[test]
fn another_failure_does_not_take_the_place_of_the_first() {
    let tool = r#"sh -c 'grep -q sine "$0" || { echo "error: malformed" >&2; exit 1; }
        grep -q cbrt "$0" && { echo "error: cannot lower" >&2; exit 1; }; exit 0'"#;
    let model = around("%m = stablehlo.cbrt %a : T");
    assert_eq!(reduced(&model, tool, &[]).ops("model.mlir"), ["cbrt", "sine"]);
    assert_eq!(reduced(&model, "cat", &["--expect", "stablehlo.subtract"]).ops("model.mlir"), ["subtract"]);
}

#[test]
fn an_op_between_two_that_matter_is_bypassed() {
    let model = around("%p = stablehlo.cbrt %a : T\n%q = stablehlo.abs %p : T\n%m = stablehlo.floor %q : T");

    let tool = r#"sh -c '! { grep -q cbrt "$0" && grep -q "floor %[pq]" "$0"; }'"#;
    assert_eq!(reduced(model, tool, &[]).ops("model.mlir"), ["cbrt", "floor"]);
}

#[test]
fn a_crash_reproducer_keeps_its_pipeline() {
    let pipeline =
        "{-#\n  external_resources: {\n    mlir_reproducer: { pipeline: \"builtin.module(cse{a=1})\" }\n  }\n#-}\n";
    let folder = reduced(around("%m = stablehlo.cbrt %a : T") + pipeline, CRASHING, &[]);
    assert!(folder.ops("model.mlir") == ["cbrt"] && folder.text("model.mlir").ends_with(pipeline));
}

#[test]
fn a_binary_model_is_given_to_the_tool_as_text() {
    let model = mlirscope_assets::example("shapes").unwrap().bytes;
    let folder = reduced(model, "sh -c '! grep -q tfl.softmax \"$0\"'", &[]);
    assert_eq!(folder.ops("model.mlir"), ["softmax"]);
}

#[test]
fn a_try_that_hangs_counts_as_passing_and_is_reported() {
    let tool = r#"sh -c 'grep -q cbrt "$0" && exit 1; sleep 100'"#;
    let model = function("%a = stablehlo.cbrt %x : T\n%b = stablehlo.abs %a : T\nreturn %b : T");
    let folder = reduced(model, tool, &["--timeout", "1.5"]);
    assert_eq!(folder.ops("model.mlir"), ["cbrt"]);
    assert!(folder.reply.err.contains("stopped at the time limit"), "{:?}", folder.reply);
}

#[test]
fn a_command_that_does_not_fail_at_first_is_refused() {
    let model = around("%m = stablehlo.abs %a : T");
    for (test, more, cause) in [
        (CRASHING, &[][..], "sh does not fail on the module"),
        ("true", &["--expect", "boom"], "true does not print `boom`"),
        ("sh -c 'sleep 100'", &["--timeout", "0.05"], "time limit of 0.05 s; raise it with --timeout"),
        ("no-such-program-at-all", &[], "cannot run no-such-program-at-all"),
        ("cat | grep x", &[], "without a shell"),
    ] {
        let folder = reduced(&model, test, more);
        assert!(folder.reply.status == 2 && folder.reply.err.contains(cause), "{:?}", folder.reply);
        assert!(!std::fs::exists(folder.path("")).unwrap());
    }
}
