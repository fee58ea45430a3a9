//! The diff of two graphs of 100,000 ops in identical layers, with every value renamed and 20 ops inserted.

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

criterion_group!(benches, diff);
criterion_main!(benches);
