//! The editor is chosen by the environment, which only a real process has.
#![cfg(unix)]

use std::process::Command;

#[test]
fn the_editor_gets_the_line_and_the_file_as_one_argument_whatever_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().canonicalize().unwrap().join("-c $(x) %l.py");
    std::fs::write(&script, "pass\n").unwrap();
    std::fs::write(folder.path().join("a.mlir"), r#""a.b"() : () -> () loc("-c $(x) %l.py":1:0)"#).unwrap();
    let open = |editor: Option<&str>| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mlirscope"));
        command
            .current_dir(folder.path())
            .args(["locate", "a.mlir", "--line", "1", "--open"])
            .env_remove("MLIRSCOPE_EDITOR");
        let output = command.env_remove("VISUAL").env("EDITOR", editor.unwrap_or_default()).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert!(open(Some("printf [%b]")).ends_with(&format!("[+1][{}]", script.display())));
    assert!(open(Some("printf [%b] %s@%l")).ends_with(&format!("[{}@1]", script.display())));
    assert!(open(None).contains("no editor is chosen"));
}
