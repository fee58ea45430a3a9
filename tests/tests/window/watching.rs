//! Files and folders that go away and come back while they are open.

use mlirscope::window::DocumentOrigin;
use mlirscope_tests::Scratch;

use crate::harness::{Window, chain};

fn write_dump(scratch: &Scratch, length: usize) {
    std::fs::create_dir_all(scratch.path("out/dump")).unwrap();
    scratch.file("out/dump/0001.main.FirstPass_after.mlir", chain(length));
    scratch.file("out/dump/0002.main.SecondPass_after.mlir", chain(length));
}

/// Whether the chain on screen has this many ops.
fn shows_length(length: usize) -> impl Fn(&Window) -> bool {
    move |window| window.document().module().ops().filter(|op| op.name() == "tf.Neg").count() == length
}

#[test]
fn a_dump_folder_that_is_deleted_and_written_again_reloads_each_time() {
    let scratch = Scratch::default();
    write_dump(&scratch, 1);
    let mut window = Window::with(DocumentOrigin::path(scratch.path("out/dump")));
    for (length, deleted, is_seen_missing) in [(2, "out/dump", false), (3, "out/dump", true), (4, "out", true)] {
        std::fs::remove_dir_all(scratch.path(deleted)).unwrap();
        if is_seen_missing {
            window.wait_until(|window| window.shows("This is the last version read"));
        }
        write_dump(&scratch, length);
        window.wait_until(shows_length(length));
        assert!(!window.shows("This is the last version read"));
    }
    write_dump(&scratch, 5);
    window.wait_until(shows_length(5));
}

#[test]
fn a_file_whose_folder_is_deleted_and_made_again_reloads() {
    let scratch = Scratch::default();
    write_dump(&scratch, 1);
    let mut window = Window::with(DocumentOrigin::path(scratch.file("out/model.mlir", chain(1))));
    std::fs::remove_dir_all(scratch.path("out")).unwrap();
    window.wait_until(|window| window.shows("This is the last version read"));
    write_dump(&scratch, 1);
    scratch.file("out/model.mlir", chain(2));
    window.wait_until(shows_length(2));
}
