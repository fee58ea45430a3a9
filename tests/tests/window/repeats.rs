//! Repeated layers in the picture, the outline, the inspector and search results.

use egui::{Key, Modifiers};

use crate::harness::Window;

/// Six blocks of six ops, of which the fourth has a `Tanh` for its `Relu`.
fn blocks() -> Window {
    let op = |at: usize| {
        let name = if at == 3 * 6 + 2 { "Tanh" } else { ["MatMul", "Neg", "Relu", "Abs", "Sqrt", "Exp"][at % 6] };
        format!("%v{} = \"tf.{name}\"(%v{at}) : (tensor<f32>) -> tensor<f32> loc(\"block{}/{name}\")\n", at + 1, at / 6)
    };
    let ops: String = (0..36).map(op).collect();
    Window::with_text(&format!("func.func @main(%v0: tensor<f32>) {{\n{ops}return\n}}"))
}

fn open_layers(window: &Window) -> Vec<String> {
    let scene = window.canvas().scene();
    let layers = scene.children(scene.runs().next()).into_iter();
    layers.filter(|&layer| scene.is_open(layer) == Some(true)).map(|layer| scene.label(layer)).collect()
}

#[test]
fn keys_go_from_layer_to_layer_and_to_all() {
    let mut window = blocks();
    assert_eq!(open_layers(&window), [""; 0]);
    [Key::J, Key::J, Key::J, Key::K].into_iter().for_each(|key| window.key(Modifiers::NONE, key));
    assert_eq!(open_layers(&window), ["block1"]);
    let closed = window.canvas().scene().closed_count();
    window.key(Modifiers::NONE, Key::L);
    assert_eq!([closed, window.canvas().scene().closed_count()], [2, 5]);
}

#[test]
fn the_outline_and_the_inspector_list_layers_and_how_one_differs() {
    let mut window = blocks();
    window.click("dense layer ×6");
    window.assert_shows("+ Tanh, − Relu");
    window.click("block3");
    assert_eq!(open_layers(&window), ["block3"]);
}

#[test]
fn search_results_stand_under_their_layers_and_each_hit_picks_its_own() {
    let mut window = blocks();
    window.enter("Search field", "op:/Tanh|Relu/");
    assert_eq!(open_layers(&window), ["block0"]);
    window.assert_shows("Contents of block5");
    window.key(Modifiers::NONE, Key::F3);
    assert_eq!(open_layers(&window), ["block1"]);
}

#[test]
fn the_graph_turns_to_run_from_left_to_right() {
    let mut window = blocks();
    window.select("%v1 ");
    window.command("Left to right");
    let [first, second] = ["%v1 ", "%v2 "].map(|op| window.canvas().screen_rect(window.op(op)).unwrap());
    assert!(first.right() < second.left() && window.canvas().screen().contains_rect(first));
}
