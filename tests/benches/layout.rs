//! From a parsed module to a scene with every box open, on graphs of the shapes that strain a layout.

use std::fmt::Write;
use std::sync::Arc;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use mlirscope_core::Progress;
use mlirscope_core::syntax::parse_text;
use mlirscope_core::view::graph::{Expansion, Graph, View};
use mlirscope_core::view::scene::Scene;

/// For op `op` of `count`, the earlier value that it takes beside the one just before it.
type Shape = fn(op: usize, count: usize) -> usize;

const SHAPES: [(&str, Shape); 3] = [
    ("residual", |op, _| op.saturating_sub(if op.is_multiple_of(4) { 4 } else { 1 })),
    ("fan_out", |_, _| 0),
    ("training", |op, count| if 2 * op > count { count - op } else { op - 1 }),
];

fn function(name: &str, count: usize, shape: Shape) -> String {
    let mut text = format!("func.func @{name}(%0: tensor<8xf32>) -> tensor<8xf32> {{\n");
    for op in 1..=count {
        writeln!(text, "%{op} = stablehlo.subtract %{}, %{} : tensor<8xf32>", op - 1, shape(op, count)).unwrap();
    }
    text + &format!("return %{count} : tensor<8xf32>\n}}\n")
}

fn layout(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("layout");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    let mut view = View::default();
    view.set_expansion(Expansion::All);
    for count in [1_000, 10_000, 100_000] {
        let functions = (0..count / 10).map(|index| function(&format!("f{index}"), 5 + index % 7, SHAPES[0].1));
        let single = SHAPES.map(|(name, shape)| (name, function("main", count, shape)));
        for (name, text) in single.into_iter().chain([("functions", functions.collect())]) {
            let graph = Arc::new(Graph::new(parse_text(&text).unwrap().into()));
            let build = |previous| Scene::build(&graph, &view, previous, &Progress::default()).unwrap();
            group.throughput(Throughput::Elements(count as u64));
            group.bench_function(BenchmarkId::new(name, count), |bencher| bencher.iter(|| build(None)));
            if name == "training" {
                let previous = build(None);
                group.bench_function(BenchmarkId::new("cached", count), |bencher| {
                    bencher.iter(|| build(Some(&previous)))
                });
            }
        }
    }
}

criterion_group!(benches, layout);
criterion_main!(benches);
