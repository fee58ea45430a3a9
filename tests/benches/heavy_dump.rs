//! A folder of 60 snapshots with 13 MB of weights each, of which every third differs: the time to read its bytes, the
//! time to bisect it, and the peak memory.

use std::fs;
use std::path::PathBuf;

use criterion::{Criterion, criterion_group, criterion_main};
use mlirscope_core::Progress;
use mlirscope_core::analysis::bisect::{BisectOptions, bisect};
use mlirscope_core::analysis::dump::Dump;
use mlirscope_tests::heavy::{marked, network, snapshot};
use mlirscope_tests::{Scratch, peak_memory};

const SNAPSHOTS: usize = 60;

fn heavy_dump(criterion: &mut Criterion) {
    let scratch = Scratch::default();
    let text = network(50, 256);
    let write = |pass| scratch.file(&format!("{pass:04}_pass.mlir"), snapshot(pass, &marked(&text, pass / 3)));
    let files: Vec<String> = (0..SNAPSHOTS).map(write).collect();
    let read = || files.iter().map(|file| fs::read(file).expect("a snapshot").len()).sum::<usize>();
    let progress = &Progress::default();
    let run = || {
        let dump = Dump::open(&[PathBuf::from(scratch.path(""))], progress).expect("a dump");
        let found = bisect(&dump, &BisectOptions::default(), progress).expect("not cancelled");
        assert!(found.culprit.is_none() && found.is_conclusive());
    };

    let mut group = criterion.benchmark_group("heavy dump");
    group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);
    group.bench_function("read the bytes", |bench| bench.iter(read));
    group.bench_function("bisect", |bench| bench.iter(run));
    group.finish();
    println!("{} for a dump of {} MB", peak_memory(), read() / 1_000_000);
}

criterion_group!(benches, heavy_dump);
criterion_main!(benches);
