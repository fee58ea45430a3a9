//! The export dialog.

use egui::{Key, Modifiers};
use mlirscope::window::DocumentOrigin;
use mlirscope_tests::Scratch;

use crate::harness::{SMALL, Window};

fn export(window: &mut Window, choices: &[&str], path: &str) {
    window.key(Modifiers::COMMAND, Key::E);
    window.fill("Destination", path);
    choices.iter().for_each(|choice| window.click(choice));
}

#[test]
fn the_view_exports_as_a_png_at_the_chosen_scale() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(SMALL);
    let widths = ["1×", "2×"].map(|scale| {
        let path = scratch.path(&format!("{scale}.png"));
        export(&mut window, &["The view", scale, "Export"], &path);
        window.assert_shows(&format!("Saved {path}"));
        image::open(path).unwrap().width()
    });
    assert!(widths[1].abs_diff(2 * widths[0]) <= 2, "{widths:?}");
}

#[test]
fn the_selection_the_function_and_the_module_each_hold_their_own_ops() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(SMALL);
    window.select("%a");
    for (part, expected) in
        [("The selection", [true, false, false]), ("The function", [true, true, false]), ("The module", [true; 3])]
    {
        export(&mut window, &[part, "SVG", "Export"], &scratch.path(&format!("{part}.png")));
        let svg = std::fs::read_to_string(scratch.path(&format!("{part}.svg"))).unwrap();
        assert_eq!(["Abs", "AddV2", "Relu"].map(|name| svg.contains(name)), expected, "{part}");
    }
}

#[test]
fn an_open_file_is_never_overwritten() {
    let scratch = Scratch::default();
    let path = scratch.file("model.svg", SMALL);
    let mut window = Window::with(DocumentOrigin::path(&path));
    export(&mut window, &["Replace"], &path);
    window.assert_shows("it is an input, and will not be overwritten");
    assert_eq!(std::fs::read_to_string(path).unwrap(), SMALL);
}

#[test]
fn a_failed_export_names_its_cause() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(SMALL);
    export(&mut window, &["Export"], &scratch.path("no/such/folder.png"));
    window.assert_shows("folder.png: ");
}

#[test]
fn a_save_replaces_neither_a_file_of_another_kind_nor_a_read_only_one() {
    let scratch = Scratch::default();
    let locked = scratch.file("locked.csv", "a,b\n");
    let mut permissions = std::fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&locked, permissions).unwrap();
    let mut window = Window::with_example("convnet-int8");
    for (path, cause) in [(scratch.file("other.mlir", SMALL), "it holds MLIR"), (locked, "it is read-only")] {
        let before = std::fs::read(&path).unwrap();
        window.command("Export quantized values as CSV…");
        window.enter("Path", &path);
        window.assert_shows(cause);
        assert_eq!(std::fs::read(&path).unwrap(), before);
    }
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 2, "no draft is left");
}

#[test]
fn an_export_has_the_overlay_on_screen_with_its_legend() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(SMALL);
    for overlay in ["Device", "Dialect", "Tensor size"] {
        window.command(&format!("Overlay: {overlay}"));
        let path = scratch.path(&format!("{overlay}.svg"));
        export(&mut window, &["Export"], &path);
        assert!(std::fs::read_to_string(path).unwrap().contains(&format!(">{overlay}<")), "{overlay}");
    }
}
