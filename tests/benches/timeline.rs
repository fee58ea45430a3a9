//! A 500 MB log of 1,000 snapshots: the time to its timeline and to its first graph, and the peak memory.

#[path = "../tests/passes/network.rs"]
mod network;

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use criterion::{Criterion, criterion_group, criterion_main};
use mlirscope_core::Progress;
use mlirscope_core::analysis::diff::Change;
use mlirscope_core::analysis::dump::Dump;
use mlirscope_core::view::graph::{Graph, View};
use mlirscope_core::view::scene::Scene;
use mlirscope_tests::{Scratch, peak_memory};

const SNAPSHOTS: usize = 1000;
/// With the ops that the passes add, a snapshot averages 500 kB.
const LAYERS: usize = 555;

/// Each pass inserts one op.
fn write_log(path: &Path) -> io::Result<()> {
    let (mut out, mut nodes) = (BufWriter::new(File::create(path)?), network::layers(LAYERS));
    for pass in 0..SNAPSHOTS {
        network::insert_after(&mut nodes, 4 * pass + 3);
        writeln!(out, "// -----// IR Dump After Pass{pass} (pass-{pass}) ('func.func' operation: @main) //----- //")?;
        writeln!(out, "module {{\n{}}}\n", network::print(&nodes, ""))?;
    }
    out.flush()
}

fn timeline(criterion: &mut Criterion) {
    let scratch = Scratch::default();
    let paths = [PathBuf::from(scratch.path("passes.log"))];
    write_log(&paths[0]).expect("room for the log");
    let progress = &Progress::default();
    let open = || Dump::open(&paths, progress).expect("a dump");
    let first_graph = |dump: &Dump| {
        let graph = Arc::new(Graph::new(dump.module(0).expect("a snapshot")));
        Scene::build(&graph, &View::default(), None, progress).expect("not cancelled")
    };

    let mut group = criterion.benchmark_group("log of 1,000 snapshots");
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    group.bench_function("timeline", |bench| bench.iter(open));
    group.bench_function("timeline and first graph", |bench| bench.iter(|| first_graph(&open())));
    let dump = open();
    let mut snapshots = (1..SNAPSHOTS).cycle();
    let added = |index: usize| dump.changes(index).expect("a snapshot").map(|counts| counts.of(Change::Added));
    group.bench_function("changes of one pass", |bench| bench.iter(|| snapshots.next().map(added)));
    group.finish();

    assert!((1..SNAPSHOTS).all(|index| added(index) == Some(1)));
    let size = fs::metadata(&paths[0]).expect("the log").len() as f64 / 1e6;
    println!("after diffing every pass of a log of {size:.0} MB: {}", peak_memory());
}

criterion_group!(benches, timeline);
criterion_main!(benches);
