//! What only the real process shows: its environment, its pipes and its working folder.

use std::path::Path;
use std::process::{Command, Output, Stdio};

const BROKEN: &str = "%0 = \"a.b\"() : () -> tensr<2>\n";

fn mlirscope(folder: &Path, words: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_mlirscope"));
    command.current_dir(folder).args(words);
    for name in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
        command.env_remove(name);
    }
    command
}

fn folder_with(text: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.mlir"), text).unwrap();
    folder
}

fn printed(words: &[&str]) -> String {
    let Output { status, stdout, .. } = mlirscope(Path::new("."), words).output().unwrap();
    assert!(status.success(), "{words:?}");
    String::from_utf8(stdout).unwrap()
}

#[test]
fn a_closed_pipe_is_no_error() {
    // Far more output than a pipe holds.
    let folder = folder_with(&"\"a.b\"() : () -> ()\n".repeat(5_000));
    let mut command = mlirscope(folder.path(), &["inspect", "a.mlir", "--json"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let Output { status, stderr, .. } = child.wait_with_output().unwrap();
    assert_eq!((status.code(), String::from_utf8_lossy(&stderr)), (Some(0), "".into()));
}

#[test]
fn colour_is_off_in_a_pipe_and_no_color_wins_over_forcing() {
    let folder = folder_with(BROKEN);
    let is_coloured = |names: &[&str]| {
        let mut command = mlirscope(folder.path(), &["inspect", "a.mlir"]);
        command.envs(names.iter().map(|name| (name, "1"))).output().unwrap().stderr.contains(&0x1b)
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

#[test]
fn it_has_a_version_examples_in_every_help_and_completions() {
    assert_eq!(printed(&["--version"]).trim(), concat!("mlirscope ", env!("CARGO_PKG_VERSION")));
    let completions = printed(&["completions", "bash"]);
    assert!(completions.contains("convnet-int8"));
    for subcommand in ["inspect", "export", "run", "compare", "passes", "diff", "bisect", "extract", "reduce"] {
        assert!(printed(&[subcommand, "--help"]).contains(&format!("Examples:\n  mlirscope {subcommand} ")));
        assert!(completions.contains(subcommand));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_it_points_to_export_which_needs_none() {
    let folder = folder_with(mlirscope_assets::example("convnet-int8").unwrap().text());
    let Output { status, stderr, .. } = mlirscope(folder.path(), &["a.mlir"]).output().unwrap();
    assert!(status.code() == Some(2) && String::from_utf8_lossy(&stderr).contains("mlirscope export"));
    assert!(mlirscope(folder.path(), &["export", "a.mlir", "-o", "a.png"]).output().unwrap().status.success());
    assert!(std::fs::read(folder.path().join("a.png")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn the_file_behind_standard_input_is_an_input() {
    let folder = folder_with(BROKEN);
    let path = folder.path().join("a.json");
    std::fs::write(&path, r#"{"ir": "module {\n  \"a.b\"() : () -> ()\n}"}"#).unwrap();
    let mut command = mlirscope(folder.path(), &["export", "-", "-o", "a.json"]);
    let Output { status, stderr, .. } = command.stdin(std::fs::File::open(&path).unwrap()).output().unwrap();
    assert!(status.code() == Some(2) && String::from_utf8_lossy(&stderr).contains("it is an input"));
}

#[cfg(unix)]
#[test]
fn an_interrupted_reduction_keeps_the_best_so_far() {
    let ops: String = (1..9).map(|index| format!("%{index} = \"a.b{index}\"(%{}) : (i1) -> i1\n", index - 1)).collect();
    let folder = folder_with(&format!("func.func @main(%0: i1) -> i1 {{\n{ops}return %8 : i1\n}}"));
    // It fails on all of the ops and on the first half, and at the next try has its caller interrupted.
    let tool = r#"sh -c '[ -e halved ] && { kill -INT $PPID; sleep 100; }; grep -q b8 "$0" || touch halved; exit 1'"#;
    let output = mlirscope(folder.path(), &["reduce", "a.mlir", "--test", tool, "-o", "out"]).output().unwrap();
    assert!(
        output.status.success() && String::from_utf8_lossy(&output.stderr).contains("may shrink further"),
        "{output:?}"
    );
    let kept = std::fs::read_to_string(folder.path().join("out/model.mlir")).unwrap();
    assert!(kept.contains("a.b4") && !kept.contains("a.b5"), "{kept}");
}
