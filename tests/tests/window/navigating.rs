//! The canvas: pointer, keys, boxes, search and history.

use egui::{Event, Key, Modifiers, PointerButton, vec2};
use mlirscope_core::view::graph::{BoxKey, Grouping, ViewScope};
use mlirscope_core::view::overlays::OverlayKind;
use mlirscope_core::view::scene::Theme;

use crate::harness::{SMALL, Window, chain};

const PLAIN: Modifiers = Modifiers::NONE;

fn is_in_sight(window: &Window, start: &str) -> bool {
    let canvas = window.canvas();
    canvas.scene().closed_around(window.op(start)).is_empty() && canvas.screen().contains(window.place_of(start))
}

#[test]
fn clicks_select_add_and_clear() {
    let mut window = Window::with_text(SMALL);
    window.click_at(window.place_of("%b"));
    window.press(window.place_of("%d"), PointerButton::Primary, Modifiers::COMMAND, 1);
    assert_eq!(window.canvas().selection(), [window.op("%b"), window.op("%d")]);
    window.key(PLAIN, Key::Escape);
    assert_eq!(window.canvas().selection(), []);
}

#[test]
fn a_drag_with_shift_selects_what_it_encloses() {
    let mut window = Window::with_text(SMALL);
    let around = window.canvas().screen_rect(window.op("%d")).unwrap().expand(8.0);
    window.drag(around.min, around.max, Modifiers::SHIFT);
    assert_eq!(window.canvas().selection(), [window.op("%d")]);
}

#[test]
fn a_drag_pans_and_zooming_keeps_the_point_under_the_pointer() {
    let mut window = Window::with_text(SMALL);
    let before = window.place_of("%d");
    window.drag(before, before + vec2(60.0, -40.0), PLAIN);
    let at = window.place_of("%d");
    let zoom = window.canvas().camera.zoom;
    assert!(at.distance(before + vec2(60.0, -40.0)) < 1.0);
    window.send(Event::PointerMoved(at));
    window.send(Event::Zoom(2.0));
    assert_eq!(window.canvas().camera.zoom, 2.0 * zoom);
    assert!(window.place_of("%d").distance(at) < 1.0);
}

#[test]
fn a_long_graph_opens_readably_and_fits_on_request() {
    let mut window = Window::with_text(&chain(60));
    assert!(window.canvas().camera.zoom >= 0.7 && is_in_sight(&window, "%v1 ") && !is_in_sight(&window, "%v60 "));
    window.key(Modifiers::COMMAND, Key::Num0);
    assert!(is_in_sight(&window, "%v1 ") && is_in_sight(&window, "%v60 "));
}

#[test]
fn the_minimap_moves_the_camera_and_can_be_hidden() {
    let mut window = Window::with_text(&chain(60));
    window.click_at(window.find("Minimap").rect().center_bottom() - vec2(0.0, 5.0));
    assert!(is_in_sight(&window, "%v60 "));
    window.key(PLAIN, Key::M);
    assert!(!window.shows("Minimap"));
}

#[test]
fn a_box_stays_where_it_was_as_it_closes_and_opens() {
    let mut window = Window::with_text(SMALL);
    let key = window.op("%c");
    let corner = window.canvas().screen_rect(key).unwrap().min;
    for open in [false, true] {
        window.press(window.place_of("%c"), PointerButton::Primary, PLAIN, 2);
        assert_eq!(window.canvas().scene().is_open(key), Some(open));
        assert!(window.canvas().screen_rect(key).unwrap().min.distance(corner) < 0.5);
    }
}

#[test]
fn every_box_closes_and_opens_at_once() {
    let mut window = Window::with_text(SMALL);
    window.key(PLAIN, Key::C);
    assert!(!is_in_sight(&window, "%inner"));
    window.key(PLAIN, Key::E);
    assert_eq!(window.canvas().scene().closed_count(), 0);
}

#[test]
fn arrows_walk_the_edges() {
    let mut window = Window::with_text(SMALL);
    window.select("%b");
    for (key, reached) in
        [(Key::ArrowDown, "%d"), (Key::ArrowDown, "%e"), (Key::ArrowUp, "%d"), (Key::Backspace, "func.func @main")]
    {
        window.key(PLAIN, key);
        assert!(window.selected_text().starts_with(reached), "{key:?} reached {}", window.selected_text());
    }
}

#[test]
fn search_opens_the_boxes_around_a_hit() {
    let mut window = Window::with_text(SMALL);
    window.command("Close every box");
    window.key(Modifiers::COMMAND, Key::F);
    window.type_text("op:tanh");
    window.assert_shows("1 found");
    window.key(PLAIN, Key::Enter);
    assert!(window.selected_text().starts_with("%inner") && is_in_sight(&window, "%inner"));
}

#[test]
fn search_filters_steps_and_reports_a_bad_expression() {
    let mut window = Window::with_text(SMALL);
    window.fill("Search field", "device:CPU");
    assert_eq!(*window.canvas().look().matches, [window.op("%a").op(), window.op("%b").op()]);
    for reached in ["%a", "%b", "%a"] {
        window.key(PLAIN, Key::F3);
        assert!(window.selected_text().starts_with(reached));
    }
    window.click("Regular expressions");
    window.fill("Search field", "op:relu|tanh");
    window.assert_shows("2 found");
    window.fill("Search field", "(");
    window.assert_shows("is not a regular expression");
    assert!(window.canvas().look().matches.is_empty());
}

#[test]
fn focus_shows_one_box_and_a_breadcrumb_leaves_it() {
    let mut window = Window::with_text(SMALL);
    window.select("%c");
    window.key(PLAIN, Key::F);
    assert!(is_in_sight(&window, "%inner"));
    assert_eq!(window.canvas().screen_rect(window.op("%f")), None);
    window.click("Show @main");
    assert_eq!(window.canvas().view().scope, ViewScope::Box(window.op("func.func @main")));
    window.click("Show module");
    assert!(window.canvas().screen_rect(window.op("%f")).is_some());
}

#[test]
fn following_a_call_can_be_undone_and_redone() {
    let mut window = Window::with_text(SMALL);
    window.select("%e");
    let camera = window.canvas().camera;
    let callee = ViewScope::Box(window.op("func.func private @helper"));
    window.key(PLAIN, Key::Enter);
    assert_eq!(window.canvas().view().scope, callee);
    window.key(Modifiers::ALT, Key::ArrowLeft);
    assert!(window.selected_text().starts_with("%e"));
    assert_eq!((window.canvas().camera, &window.canvas().view().scope), (camera, &ViewScope::Module));
    window.click("Go forward");
    assert_eq!(window.canvas().view().scope, callee);
}

#[test]
fn ops_are_grouped_by_device_and_by_name_scope() {
    let mut window = Window::with_text(SMALL);
    let around = |window: &Window, key: BoxKey| {
        let scene = window.canvas().scene();
        scene.path(key).into_iter().map(|key| scene.label(key)).collect::<Vec<_>>().join(" > ")
    };
    window.click("Group by menu");
    window.click("Device");
    assert_eq!(window.canvas().view().grouping, Grouping::Device);
    assert!(around(&window, window.op("%a")).contains("CPU:0"));
    window.command("Group by: Name scope");
    assert!(around(&window, window.op("%a")).contains("first"));
}

#[test]
fn a_quantized_model_opens_with_its_overlay_and_each_overlay_has_a_legend() {
    let mut window = Window::with_example("convnet-int8");
    assert_eq!(window.canvas().overlay_kind(), Some(OverlayKind::Quantization));
    for _ in OverlayKind::ALL {
        assert_eq!(window.find("Legend").rect().top(), window.canvas().screen().bottom());
        window.key(PLAIN, Key::O);
    }
    window.command("Overlay: None");
    assert!(window.canvas().look().overlay.is_none() && !window.shows("Legend"));
}

#[test]
fn the_graph_follows_the_theme() {
    let mut window = Window::with_text(SMALL);
    window.command("Theme: Light");
    assert_eq!(window.canvas().look().theme, Theme::Light);
    window.click("Light or dark");
    assert_eq!(window.canvas().look().theme, Theme::Dark);
}

#[test]
fn the_palette_runs_commands_and_goes_to_functions() {
    let mut window = Window::with_text(SMALL);
    for typed in ["overlay dial", "@help"] {
        window.key(Modifiers::COMMAND, Key::K);
        window.type_text(typed);
        window.key(PLAIN, Key::Enter);
    }
    assert_eq!(window.canvas().overlay_kind(), Some(OverlayKind::Dialect));
    assert!(window.selected_text().starts_with("func.func private @helper"));
}

#[test]
fn the_shortcut_sheet_lists_commands_with_their_keys() {
    let mut window = Window::with_text(SMALL);
    window.key(PLAIN, Key::F1);
    window.assert_shows("Trace ancestors");
    window.assert_shows("Ctrl+E");
    window.key(PLAIN, Key::Escape);
    assert!(!window.shows("Trace ancestors"));
}

#[test]
fn an_ops_text_is_copied_by_key_and_from_its_menu() {
    let mut window = Window::with_text(SMALL);
    window.select("%b");
    window.send(Event::Copy);
    assert_eq!(window.clipboard(), SMALL.lines().nth(2).unwrap().trim());
    window.press(window.place_of("%a"), PointerButton::Secondary, PLAIN, 1);
    window.click("Copy the op's text");
    assert!(window.clipboard().starts_with("%a"));
}

#[test]
fn escape_leaves_the_search_field_then_clears_the_search_then_the_selection() {
    let mut window = Window::with_text(SMALL);
    window.fill("Search field", "device:CPU");
    window.key(Modifiers::SHIFT, Key::Enter);
    assert!(window.selected_text().starts_with("%b"));
    for expected in [(2, 1), (0, 1), (0, 0)] {
        window.key(PLAIN, Key::Escape);
        assert_eq!((window.canvas().look().matches.len(), window.canvas().selection().len()), expected);
    }
}

#[test]
fn the_inside_of_a_box_larger_than_the_canvas_is_background() {
    let mut window = Window::with_text(&chain(60));
    let function = window.canvas().screen_rect(window.op("func.func")).unwrap();
    window.click_at(window.place_of("func.func"));
    assert!(window.selected_text().starts_with("func.func"));
    window.click_at(function.left_top() + vec2(4.0, 200.0));
    assert_eq!(window.canvas().selected(), None);
}

#[test]
fn a_function_is_chosen_from_the_breadcrumbs() {
    let mut window = Window::with_text(SMALL);
    window.click("Choose a function");
    window.key(PLAIN, Key::ArrowDown);
    window.key(PLAIN, Key::Enter);
    assert_eq!(window.canvas().view().scope, ViewScope::Box(window.op("func.func private @helper")));
}

#[test]
fn each_symbol_of_an_op_can_be_followed_from_its_menu() {
    let mut window = Window::with_text(
        "\"tf.While\"() {body = @step, cond = @test} : () -> ()\nfunc.func private @step()\nfunc.func private @test()",
    );
    window.press(window.place_of("\"tf.While"), PointerButton::Secondary, PLAIN, 1);
    window.click("Follow @test");
    assert_eq!(window.selected_text(), "func.func private @test()");
}

#[test]
fn a_large_function_opens_on_its_first_ops_and_can_be_folded_so_again() {
    let mut window = Window::with_text(&chain(600));
    let closed = window.canvas().scene().closed_count();
    assert!(closed > 0 && window.canvas().camera.zoom >= 0.7 && is_in_sight(&window, "%v1 "));
    window.select("%v1 ");
    window.key(PLAIN, Key::Backspace);
    window.key(PLAIN, Key::E);
    assert_eq!((window.canvas().scene().closed_count(), window.canvas().selected()), (0, None));
    window.key(Modifiers::SHIFT, Key::E);
    assert_eq!(window.canvas().scene().closed_count(), closed);
}

#[test]
fn fitting_waits_for_a_layout_that_is_on_its_way() {
    let mut window = Window::with_text(&chain(600));
    assert!(window.app_mut().run("Open every box"));
    window.command("Fit the graph");
    assert!(is_in_sight(&window, "%v1 ") && is_in_sight(&window, "%v600 "));
}

#[test]
fn the_minimap_gives_way_to_a_box_in_its_corner() {
    let mut window = Window::with_text(&chain(60));
    let by = window.find("Minimap").rect().center() - window.place_of("%v3 ");
    window.app_mut().document_mut().unwrap().canvas.camera.pan(by);
    window.settle();
    assert!(!window.shows("Minimap"));
}

#[test]
fn each_filter_of_the_search_looks_in_its_own_field() {
    let mut window =
        Window::with_text(&SMALL.replace("-> tensor<4xf32> loc(\"first/abs", "-> tensor<4xi8> loc(\"first/abs"));
    for (query, found) in [("type:i8", "%a"), ("attr:note=left", "%b"), ("loc:second/add", "%d"), ("op:call", "%e")] {
        window.fill("Search field", query);
        assert_eq!(*window.canvas().look().matches, [window.op(found).op()], "{query}");
    }
}

#[test]
fn focus_shows_only_a_selection_of_several_ops() {
    let mut window = Window::with_text(SMALL);
    window.click_at(window.place_of("%a"));
    window.press(window.place_of("%b"), PointerButton::Primary, Modifiers::COMMAND, 1);
    window.key(PLAIN, Key::F);
    assert!(is_in_sight(&window, "%a") && is_in_sight(&window, "%b"));
    assert_eq!(window.canvas().screen_rect(window.op("%e")), None);
}
