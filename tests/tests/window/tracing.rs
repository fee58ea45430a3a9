//! Tracing ancestors and descendants in the window.

use egui::{Key, Modifiers};

use crate::harness::{SMALL, Window};

const PLAIN: Modifiers = Modifiers::NONE;

fn is_lit(window: &Window, start: &str) -> bool {
    window.canvas().look().traced.as_ref().unwrap().contains(&window.op(start))
}

#[test]
fn a_trace_lights_what_an_op_depends_on_or_feeds() {
    let mut window = Window::with_text(SMALL);
    window.select("%b");
    let place = window.place_of("%b");
    window.key(PLAIN, Key::A);
    assert!(window.place_of("%b").distance(place) < 0.5);
    assert!(is_lit(&window, "%a") && !is_lit(&window, "%d"));
    window.click("Descendants");
    assert!(!is_lit(&window, "%a") && is_lit(&window, "%e"));
    window.click("End the trace");
    assert_eq!(window.canvas().look().traced, None);
}

#[test]
fn a_trace_enters_a_callee_and_says_how_far_it_went() {
    let mut window = Window::with_text(SMALL);
    window.select("%d");
    window.key(PLAIN, Key::D);
    assert!(is_lit(&window, "%f"));
    window.assert_shows("5 descendants of tf.AddV2, in 2 functions");
}

#[test]
fn showing_only_a_trace_leaves_out_the_rest_of_a_cluster() {
    let mut window =
        Window::with_text(&SMALL.replace("    %inner =", "    %idle = \"tf.Rank\"() : () -> i32\n    %inner ="));
    window.select("%d");
    window.key(PLAIN, Key::A);
    window.click("Show only these");
    let is_shown = |start| window.canvas().screen_rect(window.op(start)).is_some();
    assert_eq!(["%inner", "%idle", "%f"].map(is_shown), [true, false, false]);
}

#[test]
fn a_group_is_traced_from_its_ops() {
    let mut window = Window::with_text(SMALL);
    window.command("Group by: Name scope");
    window.select("%b");
    window.key(PLAIN, Key::Backspace);
    window.key(PLAIN, Key::D);
    assert!(is_lit(&window, "%inner") && is_lit(&window, "%d"));
}
