//! Search, tracing, picking, walking and the call graph.

use mlirscope_core::Progress;
use mlirscope_core::view::graph::{BoxKey, Graph, Query, ReferenceKind, SymbolKind, TraceDirection, View, call_graph};
use mlirscope_core::view::scene::{Hit, Point};

use crate::{example, graph, key, scene};

fn names(graph: &Graph, keys: impl IntoIterator<Item = BoxKey>) -> Vec<&str> {
    keys.into_iter().filter_map(BoxKey::as_op).map(|op| graph.module().op(op).short_name()).collect()
}

fn search<'g>(graph: &'g Graph, text: &str) -> Vec<&'g str> {
    let hits = graph.search(&Query::parse(text, false).unwrap(), &Progress::default()).unwrap();
    names(graph, hits.into_iter().map(BoxKey::of_op))
}

#[test]
fn search_filters_combine() {
    let convnet = graph(example("convnet-int8"));
    assert_eq!(search(&convnet, "op:CONV attr:stride_h=2"), ["conv_2d"]);
    assert_eq!(search(&convnet, "relu6 -depthwise"), ["conv_2d"]);
    assert_eq!(search(&convnet, "op:/^(add|mean)$/"), ["add", "mean"]);
    assert_eq!(search(&convnet, "type:\"1×10 i8\" loc:head/"), ["fully_connected", "softmax"]);
    assert_eq!(search(&convnet, "%pooled"), ["mean"]);
    assert_eq!(search(&convnet, " op: "), [""; 0]);
    assert_eq!(search(&graph(example("tpu-cluster")), "device:cpu op:tf."), ["Const", "Mul", "Sub", "AddV2"]);
    assert_eq!(search(&graph(example("executor-loop")), "%guess"), ["AddV2"]);
}

#[test]
fn a_bad_regex_is_named_and_plain_text_is_never_one() {
    assert!(Query::parse("conv(", true).unwrap_err().to_string().starts_with("`conv(` is not a regular expression"));
    assert!(Query::parse("conv(", false).is_ok());
}

#[test]
fn tracing_goes_through_regions_and_leaves_out_the_unrelated() {
    let graph = graph(example("tpu-cluster"));
    let above = names(&graph, graph.ancestors(&[key(&graph, "tf.Square")]));
    assert_eq!(above, ["replicate", "MatMul", "Square"]);
    let below = names(&graph, graph.descendants(&[key(&graph, "tf.Square")]));
    assert!(below.contains(&"AddV2") && !below.contains(&"MatMul"), "{below:?}");
}

#[test]
fn tracing_follows_a_loop_into_its_next_turn() {
    let graph = graph(example("attention"));
    assert!(graph.descendants(&[key(&graph, "stablehlo.tanh")]).contains(&key(&graph, "stablehlo.dot_general")));
    let graph = crate::graph(example("executor-loop"));
    assert!(graph.descendants(&[key(&graph, "tf.Mul")]).contains(&key(&graph, "tf.RealDiv")));
    assert_eq!(names(&graph, graph.users(key(&graph, "tf.Abs"))), ["AddV2", "Enter"]);
    assert_eq!(names(&graph, graph.producers(key(&graph, "tf.Less"))), ["Merge", "Const"]);
}

/// The names of the values that a trace from the op defining `%start` reaches, in the order of their ops.
fn traced(text: &str, start: &str, direction: TraceDirection) -> String {
    let graph = graph(text);
    let module = graph.module();
    assert_eq!(module.diagnostics(), []);
    let starts = [BoxKey::of_value(module.values().find(|value| value.name() == start).unwrap())];
    let keys = if direction == TraceDirection::Up { graph.ancestors(&starts) } else { graph.descendants(&starts) };
    let values = keys.into_iter().filter_map(|key| key.value(module).or_else(|| module.op(key.op()).result(0)));
    values.map(|value| value.name()).collect::<Vec<_>>().join(" ")
}

/// `%name = "x.op"(operands)`, all of type `i1`.
fn op(name: &str, operands: &[&str]) -> String {
    let (values, types): (Vec<_>, Vec<_>) = operands.iter().map(|name| (format!("%{name}"), "i1")).unzip();
    format!("%{name} = \"x.op\"({}) : ({}) -> i1\n", values.join(", "), types.join(", "))
}

#[test]
fn tracing_keeps_the_results_of_a_cluster_apart() {
    let graph = graph(example("tpu-cluster"));
    let below = names(&graph, graph.descendants(&[key(&graph, "tf.Square")]));
    assert_eq!(
        below,
        ["replicate", "cluster", "Square", "Mean", "return", "return", "launch", "AddV2", "return", "return"]
    );
}

#[test]
fn tracing_enters_a_callee_and_leaves_it_by_the_call_that_it_came_in_by() {
    let call = |name, operands| {
        format!("%{name}:2 = \"tf_device.cluster_func\"({operands}) {{func = @swap}} : (i1, i1) -> (i1, i1)\n")
    };
    let text = format!(
        "func.func @main(%a: i1, %b: i1, %c: i1) {{\n{}{}{}{}{}return\n}}
        func.func @swap(%x: i1, %y: i1) -> (i1, i1) {{\n{}{}return %of_y, %of_x : i1, i1\n}}",
        call("one", "%a, %b"),
        call("two", "%c, %c"),
        op("from_b", &["one#0"]),
        op("from_a", &["one#1"]),
        op("from_c", &["two#1"]),
        op("of_x", &["x"]),
        op("of_y", &["y"]),
    );
    assert_eq!(traced(&text, "a", TraceDirection::Down), "a one#0 from_a x of_x");
    assert_eq!(traced(&text, "from_b", TraceDirection::Up), "b one#0 from_b y of_y");
    assert_eq!(traced(&text, "of_x", TraceDirection::Down), "one#0 two#0 from_a from_c of_x");
    assert_eq!(traced(&text, "of_x", TraceDirection::Up), "a c one#0 two#0 x of_x");
}

#[test]
fn tracing_follows_each_value_round_a_loop_of_functions_or_of_regions() {
    let (types, arguments) = ("i1, i1, i1", |at| format!("%{at}0: i1, %{at}1: i1, %{at}2: i1"));
    let cond = format!("{}\"x.return\"(%go) : (i1) -> ()", op("go", &["c0"]));
    let body = format!("{}\"x.return\"(%b0, %next, %b2) : ({types}) -> ()", op("next", &["b1"]));
    let main = |middle: &str| {
        let after = op("kept", &["loop#2"]) + &op("changed", &["loop#1"]);
        let looped = format!("%loop:3 = \"tf.While\"(%n, %a, %b) {middle} : ({types}) -> ({types})");
        format!("func.func @main(%n: i1, %a: i1, %b: i1) {{\n{looped}\n{after}return\n}}\n")
    };
    let (c, b) = (arguments("c"), arguments("b"));
    let functions = main("{cond = @cond, body = @body}")
        + &format!("func.func @cond({c}) {{\n{cond}\n}}\nfunc.func @body({b}) {{\n{body}\n}}");
    assert_eq!(traced(&functions, "a", TraceDirection::Down), "a loop#0 changed c1 b1 next");
    assert_eq!(traced(&functions, "kept", TraceDirection::Up), "n b loop#0 kept c0 go b0 b2");
    let regions = main(&format!("({{ ^bb0({c}):\n{cond}\n}}, {{ ^bb0({b}):\n{body}\n}})"));
    assert_eq!(traced(&regions, "a", TraceDirection::Down), "a loop#0 c1 b1 next changed");
}

#[test]
fn tracing_takes_both_branches_and_survives_recursion_and_callees_that_do_not_fit() {
    let text = format!(
        "func.func @main(%p: i1, %a: i1) -> i1 {{
          %if = \"tf.If\"(%p, %a) {{then_branch = @again, else_branch = @stop}} : (i1, i1) -> i1
          %odd = call @stop(%if, %if) : (i1, i1) -> i1
          return %odd : i1
        }}
        func.func @again(%x: i1) -> i1 {{\n%deeper = call @again(%x) : (i1) -> i1\nreturn %deeper : i1\n}}
        func.func @stop(%y: i1) -> i1 {{\n{}return %last : i1\n}}",
        op("last", &["y"])
    );
    assert_eq!(traced(&text, "a", TraceDirection::Down), "a if odd x deeper y last");
    assert_eq!(traced(&text, "odd", TraceDirection::Up), "p a if odd deeper y last");
}

#[test]
fn picking_finds_boxes_constants_toggles_and_edges() {
    let graph = graph(example("convnet-float"));
    let scene = scene(&graph, &View::default());
    let [function, filter, softmax] = ["func.func", "tfl.pseudo_const", "tfl.softmax"].map(|name| key(&graph, name));
    let rect = |key| scene.rect_of(key).unwrap();
    assert_eq!(scene.pick(rect(softmax).center(), 1.0), Some(Hit::Box(softmax)));
    assert_eq!(scene.pick(rect(filter).center(), 1.0), Some(Hit::Box(filter)));
    assert_eq!(
        scene.pick(Point { x: rect(function).x + 14.0, y: rect(function).y + 12.0 }, 1.0),
        Some(Hit::Toggle(function))
    );
    assert_eq!(scene.pick(Point { x: -50.0, y: 0.0 }, 1.0), None);
    let below = Point { x: rect(softmax).center().x, y: rect(softmax).bottom() + 4.0 };
    let Some(Hit::Edge(edge)) = scene.pick(below, 1.0) else { panic!("no edge below softmax") };
    assert_eq!((edge.from, graph.module().value(edge.value.unwrap()).name().as_str()), (softmax, "scores"));
}

#[test]
fn arrows_walk_the_edges_and_step_aside() {
    let graph = graph(example("attention"));
    let scene = scene(&graph, &View::default());
    let (multiply, call) = (key(&graph, "stablehlo.multiply"), key(&graph, "func.call"));
    assert_eq!(scene.walk(multiply, TraceDirection::Down), Some(call));
    assert_eq!(scene.walk(call, TraceDirection::Up), Some(multiply));
    let cond = scene.walk(key(&graph, "stablehlo.while"), TraceDirection::Down).unwrap();
    assert_eq!(scene.label(scene.walk(cond, TraceDirection::Right).unwrap()), "body");
    assert_eq!(scene.walk(cond, TraceDirection::Left), None);
}

#[test]
fn the_call_graph_has_calls_exports_and_bound_inputs() {
    let graph = graph(
        r#"module attributes {tf_saved_model.semantics} {
          "tf_saved_model.global_tensor"() {sym_name = "v", type = tensor<f32>, value = dense<1.0> : tensor<f32>} : () -> ()
          func.func @serve(%v: tensor<f32> {tf_saved_model.bound_input = @v}) attributes {tf_saved_model.exported_names = ["predict"]} {
            call @helper() : () -> ()
            call @helper() : () -> ()
            call @missing() : () -> ()
            return
          }
          func.func private @helper()
        }"#,
    );
    let calls = call_graph(graph.module());
    let symbols: Vec<_> =
        calls.node_weights().map(|symbol| (&*symbol.name, symbol.kind, symbol.exported_names.len())).collect();
    assert_eq!(
        symbols,
        [("v", SymbolKind::Global, 0), ("serve", SymbolKind::Function, 1), ("helper", SymbolKind::Function, 0)]
    );
    let edges: Vec<_> = calls.edge_weights().map(|edge| (edge.kind, edge.sites.len())).collect();
    assert_eq!(edges, [(ReferenceKind::BoundInput, 1), (ReferenceKind::Call, 2)]);
}
