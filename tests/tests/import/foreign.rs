use mlirscope_tests::{Scratch, mlirscope};

#[test]
fn what_we_do_not_open_is_named_with_the_command_that_converts_it() {
    let scratch = Scratch::default();
    let cases = [
        (scratch.file("saved_model.pb", b"\x08\x01\x12\x05\x0a\x03"), "convert_saved_model"),
        (scratch.path(""), "convert_saved_model"),
        (scratch.file("frozen.pb", b"\x0a\x10\x0a\x01x\x12\x0bPlaceholder"), "GraphDef.FromString"),
        (scratch.file("model.onnx", b"\x08\x09\x12\x07pytorch"), "onnx2tf"),
        (scratch.file("unmarked.mlir", b"m\0o\0d\0u\0l\0e\0 \0{\0}\0"), "save it as UTF-8"),
    ];
    for (path, advice) in cases {
        let reply = mlirscope(&["inspect", &path]);
        assert!(reply.status == 2 && reply.err.contains(advice), "{reply:?}");
    }
}

#[test]
fn a_log_that_starts_like_a_magic_number_is_text() {
    let scratch = Scratch::default();
    assert_eq!(mlirscope(&["inspect", &scratch.file("log", "BM_conv failed:\nmodule {\n}\n")]).status, 0);
}
