//! No command's output costs a file.

use std::fs;

use mlirscope_tests::{Scratch, mlirscope};

fn model() -> &'static str {
    mlirscope_assets::example("convnet-int8").unwrap().text()
}

const SMALL: &str = "func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {\n  return %x : tensor<2xf32>\n}";

fn assert_refused(words: &[&str], kept: &str, cause: &str) {
    let before = fs::read(kept).ok();
    let reply = mlirscope(words);
    assert!(reply.status == 2 && reply.err.contains(cause) && reply.out.is_empty(), "{words:?}: {reply:?}");
    assert_eq!(fs::read(kept).ok(), before, "{words:?}");
}

#[test]
fn a_file_of_another_kind_is_kept() {
    let scratch = Scratch::default();
    let small = scratch.file("small.mlir", SMALL);
    for (name, contents, held) in [
        ("float.mlir", model().as_bytes(), "MLIR"),
        ("model.tflite", b"\x1c\0\0\0TFL3", "something else"),
        ("notes", b"milk, eggs", "something else"),
        ("bundle.task", b"PK\x03\x04\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\x01\0\0\0m", "something else"),
    ] {
        let other = scratch.file(name, contents);
        assert_refused(&["compare", "--csv", &other, &small], &other, &format!("it holds {held}"));
        assert_refused(&["run", &small, "--trace", &other], &other, &format!("it holds {held}"));
    }
    let misnamed = scratch.file("model.svg", SMALL);
    for command in [&["export", &small][..], &["diff", &small, &small], &["bisect", &small, &small]] {
        assert_refused(&[command, &["-o", &misnamed]].concat(), &misnamed, "it holds MLIR");
    }
}

#[test]
fn an_earlier_output_is_replaced_whatever_its_name() {
    let scratch = Scratch::default();
    let small = scratch.file("small.mlir", SMALL);
    let int8 = scratch.file("int8.mlir", model());
    let pictures = ["a.svg", "a.dot", "a.json", "a.png"].map(|name| (["export", &small, "-o"], scratch.path(name)));
    let others = [
        (["run", &small, "--outputs"], scratch.path("results")),
        (["run", &small, "--outputs"], scratch.file("damaged.npz", "PK")),
        (["run", &small, "--outputs"], scratch.file("empty.tmp", "")),
        (["compare", &int8, "--csv"], scratch.path("errors.txt")),
    ];
    for (command, output) in pictures.into_iter().chain(others) {
        for _ in 0..2 {
            let reply = mlirscope(&[&command[..], &[&output]].concat());
            assert_eq!(reply.status, 0, "{reply:?}");
        }
    }
}

#[test]
fn inputs_other_outputs_and_read_only_files_are_kept() {
    let scratch = Scratch::default();
    let small = scratch.file("small.mlir", SMALL);
    let [array, fresh] = ["x.npy", "new.svg"].map(|name| scratch.path(name));
    assert_eq!(mlirscope(&["run", &small, "--outputs", &array]).status, 0);
    assert_refused(&["run", &small, "--input", &format!("0={array}"), "--outputs", &array], &array, "is an input");
    assert_refused(&["compare", &small, "--csv", &fresh, "-o", &scratch.path("./new.svg")], &fresh, "another output");
    assert_refused(&["run", &small, "--outputs", &scratch.path("gone/out.npz")], &small, "cannot write");
    assert_refused(&["run", &small, "--outputs", &scratch.path("")], &small, "is a folder");
    let mut permissions = fs::metadata(&array).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&array, permissions).unwrap();
    assert_refused(&["run", &small, "--outputs", &array], &array, "read-only");
}

#[cfg(unix)]
#[test]
fn links_are_followed() {
    let scratch = Scratch::default();
    let small = scratch.file("small.mlir", SMALL);
    let [array, soft, hard, fresh, ahead] =
        ["x.npy", "s.npy", "h.npy", "new.npz", "ahead.npz"].map(|it| scratch.path(it));
    assert_eq!(mlirscope(&["run", &small, "--outputs", &array]).status, 0);
    std::os::unix::fs::symlink("x.npy", &soft).unwrap();
    fs::hard_link(&array, &hard).unwrap();
    for link in [soft, hard] {
        assert_refused(&["run", &small, "--inputs", &array, "--outputs", &link], &array, "is an input");
    }
    std::os::unix::fs::symlink("new.npz", &ahead).unwrap();
    assert_refused(&["run", &small, "--outputs", &fresh, "--trace", &ahead], &fresh, "another output");
}

#[test]
fn json_escapes_what_a_terminal_would_act_on() {
    let scratch = Scratch::default();
    let name = "a.\u{9b}31m\u{7f}\u{202e}é";
    let file = scratch.file("m.mlir", format!("\"{name}\"() : () -> ()"));
    let reply = mlirscope(&["inspect", &file, "--json"]);
    assert!(reply.out.contains(r"a.\u009b31m\u007f\u202eé"), "{reply:?}");
    assert_eq!(reply.json()["modules"][0]["ops"][1]["name"], name);
}
