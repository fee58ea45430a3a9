//! Settings and the arrangement of the panes.

use egui::{Modifiers, vec2};
use mlirscope::window::Appearance;
use mlirscope_tests::Scratch;

use crate::harness::{SMALL, Window};

fn with_small(settings: &str) -> Window {
    let mut window = Window::with_settings(Some(settings.into()));
    window.send(egui::Event::Paste(SMALL.into()));
    window
}

#[test]
fn the_theme_recent_files_and_opened_panes_are_remembered() {
    let scratch = Scratch::default();
    let settings = scratch.path("config/settings.json");
    let mut window = Window::with_settings(Some(settings.clone().into()));
    window.drop_files(&[&scratch.file("model.mlir", SMALL)]);
    window.command("Theme: Dark");
    window.command("Pane: Source");

    let mut window = Window::with_settings(Some(settings.into()));
    assert_eq!(window.harness.ctx.theme(), egui::Theme::Dark);
    window.click("model.mlir");
    assert!(!window.shows("Outline pane") && window.shows("Source pane"));
    window.command("Pane: Reset the layout");
    assert!(!window.shows("Source pane"));
}

#[test]
fn a_pane_that_is_dragged_elsewhere_stays_there() {
    let scratch = Scratch::default();
    let mut window = with_small(&scratch.path("settings.json"));
    window.command("Pane: Outline");
    let inspector = window.find("Inspector pane").rect();
    window.drag(
        window.find("Outline pane").rect().center(),
        inspector.right_center() + vec2(4.0, 0.0),
        Modifiers::NONE,
    );
    let window = with_small(&scratch.path("settings.json"));
    assert!(window.find("Outline pane").rect().left() > window.canvas().screen().right());
}

#[test]
fn a_file_of_version_1_is_read() {
    let scratch = Scratch::default();
    let stored = r#"{
      "version": 1, "appearance": "dark", "minimap": false, "watch_files": false, "recent": ["/models/old.mlir"],
      "panes": {"row": [
        [0.3, {"tabs": {"panes": ["inspector", "source", "a pane of the future"], "front": 1}}],
        [0.7, {"column": [[1.0, {"tabs": {"panes": ["graph"], "front": 0}}]]}]
      ]}
    }"#;
    let window = with_small(&scratch.file("settings.json", stored));
    let settings = &window.app().settings;
    assert_eq!((settings.appearance, settings.minimap, settings.watch_files), (Appearance::Dark, false, false));
    assert_eq!(settings.recent, [std::path::Path::new("/models/old.mlir")]);
    assert!(window.shows("Line 1:") && !window.shows("Outline pane"));
    assert!(window.find("Source pane").rect().right() < window.canvas().screen().left());
}

#[test]
fn unreadable_settings_are_set_aside() {
    let scratch = Scratch::default();
    for (number, stored) in
        ["{ not json", r#"{"version": 2}"#, r#"{"version": 1, "recent": 7}"#].into_iter().enumerate()
    {
        let window = with_small(&scratch.file("settings.json", stored));
        window.assert_shows("They were set aside");
        let aside = scratch.path(&format!("settings.unreadable-{}.json", number + 1));
        assert_eq!(std::fs::read_to_string(aside).unwrap(), stored);
    }
}

#[test]
fn an_arrangement_without_the_graph_is_ignored() {
    let scratch = Scratch::default();
    with_small(&scratch.file("settings.json", r#"{"version": 1, "panes": {"row": []}}"#)).assert_shows("Graph pane");
}

#[test]
fn two_windows_keep_each_others_changes() {
    let scratch = Scratch::default();
    let settings = scratch.path("settings.json");
    let [a, b, c] = ["a.mlir", "b.mlir", "c.mlir"].map(|name| scratch.file(name, SMALL));
    let [mut first, mut second] = [(); 2].map(|()| Window::with_settings(Some(settings.clone().into())));
    first.drop_files(&[&a]);
    first.command("Theme: Dark");
    second.drop_files(&[&b]);
    second.command("Minimap");
    first.drop_files(&[&c]);

    let third = Window::with_settings(Some(settings.into()));
    let stored = &third.app().settings;
    assert_eq!((stored.appearance, stored.minimap), (Appearance::Dark, false));
    assert_eq!(stored.recent, [c, b, a].map(std::path::PathBuf::from));
}

#[test]
fn settings_that_a_later_version_wrote_meanwhile_are_left_alone() {
    let scratch = Scratch::default();
    let mut window = with_small(&scratch.path("settings.json"));
    let path = scratch.file("settings.json", r#"{"version": 2}"#);
    window.command("Theme: Dark");
    window.assert_shows("The settings cannot be saved");
    assert_eq!(std::fs::read_to_string(path).unwrap(), r#"{"version": 2}"#);
}
