//! What a folder may replace, and what its report may hold.

use mlirscope_tests::mlirscope;

use crate::{Folder, function};

fn first() -> Folder {
    let model = function("%a = stablehlo.abs %x : T\n%b = \"my.op\"(%a) : (T) -> T\nreturn %b : T");
    Folder::of(model, &["extract", "FILE", "--select", "op:abs", "-o", "OUT"])
}

#[test]
fn files_are_replaced_only_when_asked_and_none_is_left_over() {
    let folder = first();
    assert!(std::fs::read(folder.path("picture.png")).unwrap().starts_with(b"\x89PNG"));
    std::fs::write(folder.path("notes.txt"), "mine").unwrap();
    let before = folder.text("model.mlir");
    let words = ["extract", &folder.scratch.path("given"), "--select", "op:my.op", "-o", &folder.path("")];
    let refused = mlirscope(&words);
    assert!(refused.status == 2 && refused.err.contains("already holds model.mlir") && refused.err.contains("--force"));
    assert_eq!(folder.text("model.mlir"), before);
    mlirscope(&[&words[..], &["--force"]].concat());
    assert!(folder.text("model.mlir").contains("my.op") && folder.text("notes.txt") == "mine");
    assert!(!std::fs::exists(folder.path("expected.npz")).unwrap());
}

#[test]
fn an_input_is_never_replaced() {
    let folder = first();
    let again =
        mlirscope(&["extract", &folder.path("model.mlir"), "--select", "op:abs", "-o", &folder.path(""), "--force"]);
    assert!(again.status == 2 && again.err.contains("it is an input"), "{again:?}");
    let within =
        mlirscope(&["extract", &folder.path("model.mlir"), "--select", "abs", "-o", &folder.path("report.md/x")]);
    assert!(within.status == 2 && within.err.contains("is a file, not a folder"), "{within:?}");
}

#[test]
fn names_stay_code_in_the_report_and_paths_stay_out() {
    let model = function(
        r#"%a = stablehlo.abs %x : T loc("`` <img src=x>\0A```\0A# all\1B")
        return %a : T"#,
    );
    let folder = Folder::of(model, &["extract", "FILE", "--select", "op:abs", "-o", "OUT"]);
    let report = folder.text("report.md");
    assert!(
        report.contains("- Op: ```` stablehlo.abs (`` <img src=x>\u{fffd}```\u{fffd}# all\u{fffd}), line 2 ````\n"),
        "{report}"
    );
    assert!(report.contains("````mlir\n") && report.contains("- From: `given`"), "{report}");
    assert!(report.contains("No real input is in it") && report.contains("Its locations name"), "{report}");
}
