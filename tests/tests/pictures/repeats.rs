//! Repeated layers: finding them from structure, and opening them.

use std::fmt::Write;
use std::sync::Arc;

use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::{BoxKey, View};
use mlirscope_core::view::scene::{Hit, Look, Mark, Overlay, Point, Theme, Tint};
use serde_json::{Value, json};

use crate::{Drawing, Record, chain, graph, key, scene};

/// A function under construction. Value 0 is its input.
#[derive(Default)]
struct Net {
    body: String,
    values: usize,
    width: usize,
}

impl Net {
    fn op(&mut self, name: &str, operands: &[usize]) -> usize {
        self.values += 1;
        let ty = format!("tensor<1x{}x4xf32>", self.width + 1);
        let names: Vec<String> = operands.iter().map(|operand| format!("%v{operand}")).collect();
        let types = vec![ty.as_str(); operands.len()].join(", ");
        writeln!(self.body, "%v{} = \"{name}\"({}) : ({types}) -> {ty}", self.values, names.join(", ")).unwrap();
        self.values
    }

    fn ops(&mut self, names: &str, input: usize) -> usize {
        names.split(' ').fold(input, |value, name| self.op(&format!("tfl.{name}"), &[value]))
    }

    fn residual(&mut self, names: &str, input: usize) -> usize {
        let branch = self.ops(names, input);
        self.op("tfl.add", &[input, branch])
    }

    fn transformer_layer(&mut self, activation: &str, input: usize) -> usize {
        let normed = self.ops("mean rsqrt", input);
        let [query, key, value] = [0; 3].map(|_| self.ops("fully_connected reshape", normed));
        let scores = self.op("tfl.batch_matmul", &[query, key]);
        let weights = self.ops("softmax", scores);
        let mixed = self.op("tfl.batch_matmul", &[weights, value]);
        let mixed = self.ops("fully_connected", mixed);
        let attended = self.op("tfl.add", &[input, mixed]);
        self.residual(&format!("mean rsqrt fully_connected {activation} fully_connected"), attended)
    }

    fn text(&self) -> String {
        format!(
            "func.func @main(%v0: tensor<1x1x4xf32>) {{\n{}\"func.return\"(%v{}) : (f32) -> ()\n}}",
            self.body, self.values
        )
    }
}

/// Eight layers, of which the sixth has another activation.
fn transformer() -> String {
    let mut net = Net::default();
    let start = net.ops("gather", 0);
    let end = (0..8).fold(start, |value, at| net.transformer_layer(if at == 5 { "tanh" } else { "gelu" }, value));
    net.ops("mean rsqrt fully_connected", end);
    net.text()
}

/// The label, the count and the layers that differ, of each closed run.
fn runs(drawing: &Drawing) -> Value {
    let runs = drawing.boxes().iter().filter(|drawn| drawn["repeats"].is_u64());
    runs.map(|run| json!([run["label"], run["repeats"], run["differing"]])).collect()
}

#[test]
fn layers_are_one_box_that_knows_which_differs() {
    let drawing = Drawing::of(&transformer(), &[]);
    assert_eq!(runs(&drawing), json!([["transformer layer ×8", 8, [5]]]));
    let around =
        ["%v0", "tfl.gather", "transformer layer ×8", "tfl.mean", "tfl.rsqrt", "tfl.fully_connected", "func.return"];
    assert_eq!(drawing.children("@main"), around);
    assert_eq!(runs(&Drawing::of(&transformer(), &["--expand", "all"])), json!([]));
}

#[test]
fn residual_blocks_are_one_run_across_shapes_and_shortcuts() {
    let mut net = Net::default();
    let mut value = net.ops("pad conv_2d pad max_pool_2d", 0);
    for block in 0..8 {
        net.width = block / 2;
        value = match block {
            2 | 4 | 6 => {
                let branch = net.ops("pad conv_2d conv_2d", value);
                let shortcut = net.ops("conv_2d", value);
                net.op("tfl.add", &[branch, shortcut])
            }
            _ => net.residual("conv_2d conv_2d", value),
        };
    }
    net.ops("mean fully_connected", value);
    assert_eq!(runs(&Drawing::of(&net.text(), &[])), json!([["residual block ×8", 8, [2, 4, 6]]]));
}

#[test]
fn a_training_step_is_its_layers_their_gradients_and_one_update_for_each_parameter() {
    let mut net = Net::default();
    let mut saved = Vec::new();
    let mut value = 0;
    for _ in 0..12 {
        let input = value;
        value = net.ops("fully_connected mul tanh", input);
        saved.push([input, value]);
    }
    value = net.ops("log sum neg", value);
    let mut gradients = Vec::new();
    for [input, output] in saved.into_iter().rev() {
        let slope = net.op("tfl.div", &[value, output]);
        gradients.push(net.op("tfl.batch_matmul", &[slope, input]));
        value = net.ops("transpose fully_connected", slope);
    }
    let momenta: Vec<usize> = gradients.iter().map(|&gradient| net.ops("square add", gradient)).collect();
    momenta.into_iter().for_each(|momentum| _ = net.ops("sqrt div sub", momentum));
    let expected =
        json!([["dense layer ×12", 12, null], ["backward layer ×12", 12, null], ["parameter update ×12", 12, null]]);
    assert_eq!(runs(&Drawing::of(&net.text(), &[])), expected);
}

#[test]
fn what_repeats_within_a_layer_is_a_run_within_it() {
    let mut net = Net::default();
    (0..5).fold(0, |input, _| {
        let shared = net.ops("mean rsqrt", input);
        let heads: Vec<usize> = (0..8).map(|_| net.ops("slice exp sum", shared)).collect();
        let joined = net.op("tfl.concatenation", &heads);
        net.op("tfl.add", &[input, joined])
    });
    let counts = |flags: &[&str]| -> Vec<u64> {
        Drawing::of(&net.text(), flags).boxes().iter().filter_map(|drawn| drawn["repeats"].as_u64()).collect()
    };
    assert_eq!(counts(&[]), [5]);
    assert_eq!(counts(&["--layer", "3"]), [2, 8, 2]);
}

#[test]
fn an_encoder_and_a_decoder_much_like_it_are_two_runs() {
    let mut net = Net::default();
    let memory = (0..5).fold(0, |value, _| net.transformer_layer("gelu", value));
    (0..6).fold(memory, |value, _| {
        let value = net.residual("fully_connected logistic", value);
        net.transformer_layer("gelu", value)
    });
    let expected = json!([["transformer layer ×5", 5, null], ["transformer layer ×6", 6, null]]);
    assert_eq!(runs(&Drawing::of(&net.text(), &[])), expected);
}

#[test]
fn numbered_scopes_are_layers_with_their_names() {
    let text = chain(60, |at| format!("loc(\"net/block{}/Neg\")", at / 10));
    let drawing = Drawing::of(&text, &["--layer", "all"]);
    assert_eq!(drawing.children("Neg ×6"), ["block0", "block1", "block2", "block3", "block4", "block5"]);
    assert_eq!(Drawing::of(&text, &[]).boxes()[2]["name"], "block0 … block5");
}

#[test]
fn a_layer_differs_by_one_attribute_too() {
    let text = transformer().replace("tfl.tanh", "tfl.gelu");
    let (before, after) = text.rsplit_once("\"tfl.softmax\"(").unwrap();
    let text = format!("{before}\"tfl.softmax\"({}", after.replacen(") :", ") {beta = 2.0 : f32} :", 1));
    assert_eq!(runs(&Drawing::of(&text, &[])), json!([["transformer layer ×8", 8, [7]]]));
}

#[test]
fn a_run_opens_to_one_layer_between_those_before_and_after() {
    let drawing = Drawing::of(&transformer(), &["--layer", "6"]);
    let inside = ["transformer layer ×5", "layer 6 of 8", "transformer layer ×2"];
    assert_eq!(drawing.children("transformer layer ×8"), inside);
    assert!(drawing.edges("data").contains(&"tfl.add > transformer layer ×2".into()));
    let graph = graph(&transformer());
    let mut view = View::default();
    scene(&graph, &view).uncover(key(&graph, "tfl.tanh"), &mut view);
    Record::of(&scene(&graph, &view), Look::default()).expect(&["tanh", "differs", "+ tanh · − gelu"]);
}

#[test]
fn a_click_on_a_cell_picks_its_layer_in_place_of_the_last() {
    let graph = graph(&transformer());
    let mut view = View::default();
    let closed = scene(&graph, &view);
    let run = closed.runs().next().unwrap();
    let rect = closed.rect_of(run).unwrap();
    let points = (0..rect.height as usize).flat_map(|y| (0..rect.width as usize).map(move |x| (x as f64, y as f64)));
    let hits = points.filter_map(|(x, y)| closed.pick(Point { x: rect.x + x, y: rect.y + y }, 1.0));
    let mut layers: Vec<BoxKey> =
        hits.filter_map(|hit| if let Hit::Layer(layer) = hit { Some(layer) } else { None }).collect();
    layers.sort();
    layers.dedup();
    assert_eq!(layers, closed.children(Some(run)));
    [2, 4].into_iter().for_each(|layer| closed.pick_layer(layers[layer], &mut view));
    let open = scene(&graph, &view);
    assert_eq!([2, 4].map(|layer| open.is_open(layers[layer])), [Some(false), Some(true)]);
    assert_eq!(open.layer_beside(run, true), Some(layers[5]));
    assert_eq!(open.ops_in(open.shown_as(layers[1]).unwrap()).len(), 4 * open.ops_in(layers[0]).len());
}

#[test]
fn the_cell_of_a_layer_with_a_finding_or_a_hit_stands_out() {
    let graph = graph(&transformer());
    let scene = scene(&graph, &View::default());
    let odd = key(&graph, "tfl.tanh").op();
    let mut overlay = Overlay::new("Test");
    overlay.mark_op(odd, Mark::tinted(Tint::Bad));
    let tall_cells = |look: Look| {
        let cells =
            Record::of(&scene, look).rects.into_iter().filter(|(rect, _)| rect.width < 20.0 && rect.height == 15.0);
        cells.map(|(_, colour)| colour).collect::<Vec<_>>()
    };
    assert_eq!(tall_cells(Look::default()), []);
    let marked = Look { overlay: Some(Arc::new(overlay)), ..Look::default() };
    assert_eq!(tall_cells(marked), [Theme::Light.palette().tint(Tint::Bad)]);
    assert_eq!(tall_cells(Look { matches: [odd].into(), ..Look::default() }).len(), 1);
}

#[test]
fn whatever_repeats_every_op_can_be_brought_into_view() {
    let mut random = fastrand::Rng::with_seed(18);
    let names = ["tfl.add", "tfl.conv_2d", "tfl.broadcast_to", "tfl.reshape", "tfl.pseudo_const", "tfl.exp"];
    for _ in 0..12 {
        let mut net = Net::default();
        for _ in 0..random.usize(1..5) {
            let step = |_| (names[random.usize(..names.len())], [random.usize(..3), random.usize(..40)]);
            let layer: Vec<_> = (0..12).map(step).collect();
            let layer = &layer[..random.usize(1..12)];
            for &(name, reaches) in layer.iter().cycle().take(random.usize(10..90)) {
                let count = if name == "tfl.add" { 2 } else { usize::from(name != "tfl.pseudo_const") };
                let name = if random.u8(..30) == 0 { "tfl.abs" } else { name };
                net.op(name, &reaches.map(|reach| net.values.saturating_sub(reach))[..count]);
            }
        }
        let graph = graph(&net.text());
        let first = scene(&graph, &View::default());
        let count = graph.module().ops().len();
        assert_eq!(first.ops_in(first.subject().unwrap()).len(), count - 1);
        for op in (0..4).map(|_| BoxKey::of_op(OpId::new(random.usize(1..count)))) {
            let mut view = View::default();
            first.uncover(op, &mut view);
            let shown = scene(&graph, &view).shown_as(op).unwrap();
            assert!(shown.as_op().is_some(), "{op:?} in {}", net.text());
        }
    }
}

#[test]
fn a_long_jumble_of_a_few_kinds_of_op_has_no_layers() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut net = Net::default();
    for _ in 0..1500 {
        let name = random.choice(["tfl.add", "tfl.mul", "tfl.sub", "tfl.div", "tfl.maximum"]).unwrap();
        net.op(name, &[net.values, net.values.saturating_sub(random.usize(1..6))]);
    }
    assert_eq!(runs(&Drawing::of(&net.text(), &[])), json!([]));
}
