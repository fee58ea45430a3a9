//! Every way of opening a document, and what happens when it goes wrong.

use std::time::Duration;

use egui::{Event, Key, Modifiers};
use mlirscope::window::{DocumentOrigin, FallbackFonts, Job, Surroundings};
use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::BoxKey;
use mlirscope_tests::Scratch;

use crate::harness::{SMALL, Window, chain};

#[test]
fn the_welcome_screen_opens_each_example_without_a_problem() {
    let mut window = Window::empty();
    window.assert_shows("Drop a model");
    for example in mlirscope_assets::EXAMPLES {
        window.click(example.title);
        assert_eq!(window.document().origin.title(), example.file_name);
        assert_eq!(window.document().module().diagnostics(), []);
        window.click("Open another");
    }
}

#[test]
fn a_file_shows_a_hint_while_it_hovers_and_opens_when_dropped() {
    let scratch = Scratch::default();
    let mut window = Window::empty();
    window.harness.input_mut().hovered_files.push(Default::default());
    window.harness.run_steps(2);
    window.assert_shows("Drop to open");
    window.harness.input_mut().hovered_files.clear();
    window.drop_files(&[&scratch.file("model.mlir", SMALL)]);
    assert!(!window.shows("Drop to open"));
    assert!(window.canvas().screen().contains(window.place_of("%a")));
}

#[test]
fn pasted_text_and_a_pasted_path_open() {
    let scratch = Scratch::default();
    let mut window = Window::empty();
    window.send(Event::Paste(SMALL.into()));
    window.send(Event::Paste(scratch.file("model.mlir", chain(2)) + "\n"));
    assert_eq!(window.app().titles(), ["Pasted text", "model.mlir"]);
}

#[test]
fn a_typed_path_is_completed_and_opened() {
    let scratch = Scratch::default();
    let mut window = Window::empty();
    scratch.file("model.mlir", SMALL);
    scratch.file("other.mlir", SMALL);
    // With no system dialog, Ctrl+O asks in the same way.
    for (key, start) in [(Key::L, "mo"), (Key::O, "ot")] {
        window.key(Modifiers::COMMAND, key);
        window.type_text(&scratch.path(start));
        window.key(Modifiers::NONE, Key::Tab);
        window.key(Modifiers::NONE, Key::Enter);
    }
    assert_eq!(window.app().titles(), ["model.mlir", "other.mlir"]);
}

#[test]
fn a_file_that_goes_with_a_document_is_looked_for_beside_it() {
    let scratch = Scratch::default();
    let text = |name| mlirscope_assets::example(name).unwrap().text();
    scratch.file("twin.mlir", text("convnet-float"));
    let mut window = Window::with(DocumentOrigin::path(scratch.file("int8.mlir", text("convnet-int8"))));
    window.command("Accuracy: Compare with a float model…");
    window.click("twin.mlir");
    window.key(Modifiers::NONE, Key::Enter);
    assert!(window.app_mut().run("Accuracy: Export as CSV…"), "{:?}", window.texts());
}

#[test]
fn a_file_that_cannot_open_is_named_and_the_open_one_stays() {
    let scratch = Scratch::default();
    let mut window = Window::with_text(SMALL);
    for (path, cause) in [
        (scratch.path("missing.mlir"), "missing.mlir cannot be read"),
        (scratch.file("empty.mlir", ""), "empty.mlir is empty"),
        (scratch.file("code.mlirbc", b"ML\xefR\x0bMLIR22\0"), "bytecode"),
        (scratch.file("notes.txt", "Buy milk.\n"), "notes.txt holds no MLIR"),
    ] {
        window.drop_files(&[&path]);
        window.assert_shows(cause);
        assert_eq!(window.app().titles(), ["test.mlir"]);
        window.click("Dismiss");
        assert!(!window.shows(cause));
    }
    assert_eq!(window.document().origin.title(), "test.mlir");
}

#[test]
fn tabs_keep_their_own_selection_and_a_file_opens_once() {
    let scratch = Scratch::default();
    let mut window = Window::empty();
    let (first, second) = (scratch.file("first.mlir", SMALL), scratch.file("second.mlir", chain(3)));
    window.drop_files(&[&first]);
    window.select("%b");
    window.drop_files(&[&second]);
    assert_eq!(window.canvas().selected(), None);
    window.drop_files(&[&first]);
    assert_eq!(window.app().titles(), ["first.mlir", "second.mlir"]);
    assert!(window.selected_text().starts_with("%b"));
    window.click("second.mlir tab");
    window.key(Modifiers::COMMAND, Key::W);
    assert_eq!(window.document().origin.title(), "first.mlir");
    window.click("Close first.mlir");
    window.assert_shows("Drop a model");
}

#[test]
fn a_rewritten_file_reloads_with_the_same_selection_boxes_and_camera() {
    let scratch = Scratch::default();
    let mut window = Window::with(DocumentOrigin::path(scratch.file("model.mlir", SMALL)));
    window.select("%c");
    window.key(Modifiers::NONE, Key::Enter);
    window.command("Zoom in");
    window.select("%d");
    let place = window.place_of("%d");
    let zoom = window.canvas().camera.zoom;

    let added = "  %new = \"tf.Exp\"(%x) : (tensor<4xf32>) -> tensor<4xf32>\n  %a = \"tf.Abs\"(%new)";
    let draft = scratch.file("draft", SMALL.replace("  %a = \"tf.Abs\"(%x)", added));
    std::fs::rename(draft, scratch.path("model.mlir")).unwrap();
    window.wait_until(|window| window.document().module().source().text().contains("%new"));
    assert!(window.selected_text().starts_with("%d"));
    assert_eq!(window.canvas().scene().is_open(window.op("%c")), Some(false));
    assert_eq!(window.canvas().camera.zoom, zoom);
    assert!(window.place_of("%d").distance(place) < 0.5);
}

#[test]
fn a_file_that_is_emptied_keeps_its_last_version_until_it_is_whole_again() {
    let scratch = Scratch::default();
    let mut window = Window::with(DocumentOrigin::path(scratch.file("model.mlir", SMALL)));
    scratch.file("model.mlir", "");
    window.wait_until(|window| window.shows("model.mlir is empty"));
    assert_eq!(window.document().module().source().text(), SMALL);
    scratch.file("model.mlir", chain(2));
    window.wait_until(|window| window.document().module().source().text() == chain(2));
    assert!(!window.shows("is empty"));
}

#[test]
fn a_panic_in_a_worker_shows_on_its_document_alone() {
    let mut window = Window::with_example("attention");
    window.send(Event::Paste(SMALL.into()));
    let _job: Job<()> = window.document().jobs.spawn("Counting", |_| panic!("out of fingers"));
    window.settle();
    window.assert_shows("Counting stopped on an internal error, which is a bug in mlirscope: out of fingers");
    window.click("attention.mlir tab");
    assert!(!window.shows("out of fingers"));
    window.assert_shows("@softmax");
}

#[test]
fn a_panic_while_drawing_closes_its_document_alone_and_it_can_be_opened_again() {
    let mut window = Window::with_example("attention");
    window.send(Event::Paste(SMALL.into()));
    let no_such_op = BoxKey::of_op(OpId::new(9999));
    window.app_mut().document_mut().unwrap().canvas.select([no_such_op]);
    window.settle();
    window.assert_shows("Showing Pasted text stopped on an internal error");
    window.click("attention.mlir tab");
    assert!(window.shows("@softmax") && window.shows("Inspector pane") && !window.shows("internal error"));
    window.click("Pasted text tab");
    window.click("Open it again");
    assert!(window.canvas().screen().contains(window.place_of("%a")));
}

#[test]
fn a_letter_that_the_bundled_fonts_lack_is_drawn_in_a_font_that_has_it() {
    // Inter has this letter, and the bundled code font does not.
    let scratch = Scratch::default();
    let letter = 'Ϡ';
    scratch.file("found.otf", mlirscope_assets::fonts::REGULAR);
    let fonts = FallbackFonts::Folder(scratch.path("").into());
    let mut window = Window::in_surroundings(Surroundings { fonts, ..Surroundings::default() });
    let can_draw =
        |window: &Window| window.harness.ctx.fonts_mut(|fonts| fonts.has_glyph(&egui::FontId::monospace(12.0), letter));
    window.send(Event::Paste(SMALL.into()));
    window.command("Pane: Source");
    assert!(!can_draw(&window));
    window.send(Event::Paste(format!("// {letter}\n{SMALL}")));
    assert!(can_draw(&window));
}

#[test]
fn a_tab_names_the_folder_of_a_file_whose_name_says_nothing() {
    let scratch = Scratch::default();
    std::fs::create_dir(scratch.path("resnet")).unwrap();
    Window::with(DocumentOrigin::path(scratch.file("resnet/model.mlir", SMALL))).assert_shows("resnet/model.mlir tab");
}

#[test]
fn a_long_job_shows_its_progress_and_can_be_cancelled() {
    let mut window = Window::with_text(SMALL);
    let job: Job<()> = window.document().jobs.spawn("Waiting", |progress| {
        loop {
            progress.report(1, 2)?;
            std::thread::sleep(Duration::from_millis(5));
        }
    });
    while !window.shows("Waiting") {
        assert!(window.app().is_busy());
        window.harness.step();
    }
    window.assert_shows("Progress");
    window.find("Cancel").click();
    window.harness.step();
    assert!(job.progress().is_cancelled());
    window.settle();
    assert!(!window.shows("Waiting"));
}

#[test]
fn an_idle_window_asks_for_no_frames() {
    let mut window = Window::empty();
    assert_eq!(window.repaint_delay(), Duration::MAX);
    window.click("Int8 convnet");
    window.select("%stem =");
    window.key(Modifiers::COMMAND, Key::F);
    window.type_text("conv");
    window.send(Event::PointerGone);
    window.harness.run_steps(10);
    assert_eq!(window.repaint_delay(), Duration::MAX, "{:?}", window.harness.ctx.repaint_causes());
}

#[cfg(unix)]
#[test]
fn a_file_uri_opens_with_or_without_its_host() {
    let scratch = Scratch::default();
    let mut window = Window::empty();
    let names = ["a b.mlir", "ä.mlir", "c.mlir"];
    for ((name, escaped), start) in
        names.iter().zip(["a%20b.mlir", "%C3%A4.mlir", "c.mlir"]).zip(["file://localhost", "file://", "file:"])
    {
        scratch.file(name, SMALL);
        window.send(Event::Paste(format!("{start}{}\r\n", scratch.path(escaped))));
    }
    assert_eq!(window.app().titles(), names);
}
