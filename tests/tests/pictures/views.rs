//! Scopes, groups, and which boxes are open.

use mlirscope_core::ir::OpId;
use mlirscope_core::view::graph::{BoxKey, Expansion, Grouping, View, ViewScope};
use mlirscope_core::view::scene::{Look, Picture, Rect, Viewport};

use crate::{Drawing, Record, chain, example, graph, key, scene};

#[test]
fn a_closed_box_takes_the_edges_of_what_it_hides() {
    let graph = graph(example("tpu-cluster"));
    let (replicate, inner) = (key(&graph, "tf_device.replicate"), key(&graph, "tf.Square"));
    let mut view = View::default();
    view.set_open(replicate, false);
    let closed = scene(&graph, &view);
    assert_eq!((closed.is_open(replicate), closed.is_open(inner)), (Some(false), None));
    assert_eq!(closed.shown_as(inner), Some(replicate));
    assert_eq!(closed.rect_of(inner), closed.rect_of(replicate));
    Record::of(&closed, Look::default()).expect(&["12 ops", "2 values"]);

    closed.closed_around(inner).into_iter().for_each(|around| view.set_open(around, true));
    let open = scene(&graph, &view);
    assert_eq!(open.shown_as(inner), Some(inner));
    let path: Vec<String> = open.path(inner).into_iter().map(|key| open.label(key)).collect();
    assert_eq!(path, ["@main", "tf_device.replicate", "tf_device.cluster", "tf.Square"]);
}

#[test]
fn a_selection_shows_what_lies_just_outside_it() {
    let drawing = Drawing::of(example("convnet-float"), &["--select", "loc:block/"]);
    let outside = drawing.boxes().iter().filter(|drawn| drawn["kind"] == "outside");
    assert_eq!(outside.map(|drawn| &drawn["label"]).collect::<Vec<_>>(), ["tfl.conv_2d", "tfl.mean"]);
    assert_eq!(drawing.boxes().len(), 5);
    assert_eq!(drawing.edges("data").len(), 5);
}

#[test]
fn a_device_that_is_left_and_entered_again_gets_two_groups() {
    let op = |name, from, device| format!("%{name} = \"x.{name}\"({from}) {{device = \"{device}\"}} : (i1) -> i1\n");
    let ops = [op("a", "%in", "GPU"), op("b", "%a", "CPU"), op("c", "%b", "GPU"), op("d", "%a", "CPU")].concat();
    let drawing = Drawing::of(&ops, &["--group", "device"]);
    assert_eq!(drawing.children(""), ["GPU", "CPU", "GPU"]);
    let drawing = Drawing::of(example("executor-loop"), &["--group", "device"]);
    assert_eq!(drawing.children("tf_executor.graph"), ["CPU:0", "GPU:0", "tf_executor.fetch"]);
}

#[test]
fn name_scopes_nest_and_a_shared_prefix_makes_no_box() {
    let text = chain(8, |at| format!("loc(\"model/block{}/inner/half{}/Neg\")", at / 4, at / 2 % 2));
    let drawing = Drawing::of(&text, &["--group", "scope"]);
    assert_eq!(drawing.children("@main"), ["%v0", "block0/inner", "block1/inner", "func.return"]);
    assert_eq!(drawing.children("block1/inner"), ["half0", "half1"]);
}

#[test]
fn a_large_function_with_no_pattern_opens_on_its_name_scopes_or_its_first_part() {
    let distinct = |text: String| {
        let pieces = text.split("tf.Neg").enumerate();
        pieces.map(|(at, rest)| if at == 0 { rest.into() } else { format!("x.op{at}{rest}") }).collect::<String>()
    };
    let scopes = ["stem", "body", "head"];
    let scoped = Drawing::of(&distinct(chain(600, |at| format!("loc(\"{}/Neg\")", scopes[at / 200]))), &[]);
    assert_eq!(scoped.children("@main"), ["%v0", "stem", "body", "head", "func.return"]);
    let text = distinct(chain(600, |_| String::new()));
    let plain = Drawing::of(&text, &[]);
    assert_eq!(plain.children("op1, op2, op3").len(), 100);
    assert_eq!(plain.boxes().len(), 100 + 6 + 3);
    assert_eq!(Drawing::of(&text, &["--expand", "all"]).children("@main").len(), 602);
}

#[test]
fn among_many_functions_the_entry_is_open_and_is_where_reading_starts() {
    let others: String = (0..900).map(|index| format!("func.func private @f{index}() {{\n return\n}}\n")).collect();
    let graph = graph(&(others + &chain(2, |_| String::new())));
    let (scene, first) = (scene(&graph, &View::default()), key(&graph, "tf.Neg"));
    assert_eq!(scene.shown_as(first), Some(first));
    assert_eq!(scene.start().x, scene.rect_of(first).unwrap().center().x);
    assert!(scene.boxes_within(scene.bounds().expand(1.0)).len() <= 10);
}

#[test]
fn folded_ops_close_into_runs_around_those_that_are_kept() {
    let graph = graph(&chain(12, |_| String::new()));
    let kept = OpId::new(6);
    let mut view = View::default();
    let ops = graph.module().ops().map(|op| op.id()).filter(|&op| op != kept).collect();
    view.grouping = Grouping::Fold { ops, label: "unchanged".into() };
    let record = Record::of(&scene(&graph, &view), Look::default());
    record.expect(&["4 unchanged ops", "7 unchanged ops"]);
    assert_eq!(record.count("Neg"), 1);
}

#[test]
fn a_view_carries_over_to_another_module() {
    let before = graph(example("attention"));
    let after = graph(&example("attention").replace("module @attention {", "module {\nfunc.func private @new()"));
    let body = scene(&before, &View::default()).path(key(&before, "stablehlo.tanh"))[2];
    let mut view = View::default();
    view.scope = ViewScope::Box(key(&before, "func.func"));
    view.set_open(body, false);
    let shift = |op: OpId| Some(OpId::new(op.index() + 1));
    let carried = scene(&after, &view.map(shift));
    assert_eq!(carried.shown_as(key(&after, "stablehlo.tanh")), body.map(shift));
    assert_eq!(carried.rect_of(key(&after, "stablehlo.divide")), None);
    assert_eq!(view.map(|_| None), View::default());
    assert_eq!(carried.rect_of(BoxKey::of_op(OpId::new(9999))), None);
}

#[test]
fn a_frame_paints_what_fits_the_viewport_and_not_the_whole_graph() {
    let mut view = View::default();
    view.set_expansion(Expansion::All);
    let scene = scene(&graph(&chain(5000, |_| String::new())), &view);
    let picture = Picture::new(scene.clone(), Look::default());
    let center = scene.bounds().center();
    for zoom in [2.0, 0.4, 0.25, 0.02, 0.001] {
        let side = 500.0 / zoom;
        let area = Rect { x: center.x - side / 2.0, y: center.y - side / 2.0, width: side, height: side };
        let mut record = Record::default();
        picture.draw(Viewport { area, zoom }, None, &mut record);
        assert!((3..1000).contains(&record.rects.len()), "{} at {zoom}", record.rects.len());
        assert_eq!(record.count("Neg") > 0, zoom > 0.3);
        let output = Rect { x: 0.0, y: 0.0, width: 500.0, height: 500.0 }.expand(60.0);
        assert!(record.lines.iter().flat_map(|(points, _)| points).all(|&point| output.contains(point)));
        assert!(record.rects.iter().all(|(rect, _)| rect.height <= output.height));
    }
}
