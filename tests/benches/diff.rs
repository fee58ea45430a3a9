//! The diff of two graphs of 100,000 ops in identical layers, with every value renamed and 20 ops inserted, and that of
//! an op with 40,000 operands and results.

#[path = "../tests/passes/network.rs"]
mod network;

use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use mlirscope_core::analysis::diff::{Change, Diff, Merged};
use mlirscope_core::syntax::parse_text;

const LAYERS: usize = 10_000;
const INSERTED: usize = 20;

fn diff(criterion: &mut Criterion) {
    let mut nodes = network::layers(LAYERS);
    let before = network::print(&nodes, "a");
    (0..INSERTED).for_each(|index| network::insert_after(&mut nodes, 3 + index * 10 * LAYERS / INSERTED));
    let after = network::print(&nodes, "b");
    let read = |text: &str| Arc::new(parse_text(text).expect("MLIR"));
    let found = Arc::new(Diff::new(read(&before), read(&after)));
    assert_eq!((found.counts().of(Change::Added), found.counts().of(Change::Removed)), (INSERTED, 0));

    let mut group = criterion.benchmark_group("diff of 100,000 ops");
    group.sample_size(10);
    group.bench_function("parse both and match", |bench| bench.iter(|| Diff::new(read(&before), read(&after))));
    group.bench_function("match", |bench| bench.iter(|| Diff::new(found.before().clone(), found.after().clone())));
    group.bench_function("merge", |bench| bench.iter(|| Merged::new(found.clone())));
    group.finish();
}

fn wide_op(criterion: &mut Criterion) {
    const WIDTH: usize = 40_000;
    let read = |producer: &str| {
        let operands = vec!["%x"; WIDTH].join(", ");
        let types = vec!["f32"; WIDTH].join(", ");
        let text = format!("%x = math.{producer} %a : f32\n%r:{WIDTH} = \"a.b\"({operands}) : ({types}) -> ({types})");
        Arc::new(parse_text(&text).expect("MLIR"))
    };
    let [before, after] = ["sin", "cos"].map(read);
    let text = || Merged::new(Arc::new(Diff::new(before.clone(), after.clone()))).text(3);
    criterion.bench_function("text diff of an op with 40,000 operands and results", |bench| bench.iter(text));
}

criterion_group!(benches, diff, wide_op);
criterion_main!(benches);
