//! The time and peak memory from a `.tflite` of 4 GB to its first scene. The file is sparse, so it takes no room.
//!
//! Each model is opened once, by a process of its own: peak memory cannot be measured twice.

use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use mlirscope_core::view::graph::{Graph, View};
use mlirscope_core::view::overlays::OverlayKind;
use mlirscope_core::view::scene::{Overlay, Scene};
use mlirscope_core::{Progress, import, syntax};
use mlirscope_tests::flatbuffer::{Field, byte, floats, int, long, table};
use mlirscope_tests::tflite::{FLOAT32, FULLY_CONNECTED, INT8, model, operator, subgraph, tensor};
use mlirscope_tests::{Scratch, peak_memory};

const FILE_BYTES: u64 = 1 << 32;
const WIDTH: i32 = 4096;
const BLOCK: i32 = 32;
/// Where the weights start, well past the flatbuffer.
const WEIGHTS_START: u64 = 1 << 24;

#[derive(Clone, Copy, Debug)]
enum Weights {
    Float,
    PerChannelInt8,
    BlockwiseInt4,
}

/// A chain of square layers, and the length of its file.
fn generate(kind: Weights) -> (Vec<u8>, u64) {
    const FLOAT16: u8 = 1;
    const INT4: u8 = 17;
    let count = (WIDTH * WIDTH) as u64;
    let mut random = fastrand::Rng::with_seed(0);
    let mut tensors = vec![tensor("input", FLOAT32, &[1, WIDTH], 0)];
    let mut operators = Vec::new();
    let mut buffers: Vec<Field> = Vec::new();
    let mut end = WEIGHTS_START;
    while end < FILE_BYTES {
        let name = format!("block_{}/dense_{}", operators.len() / 4, operators.len() % 4);
        let input = tensors.len() as i32 - 1;
        let mut stored = |element, columns, size| {
            buffers.push(table([(1, long(end)), (2, long(size))]));
            end += size;
            tensor(&format!("{name}/weights"), element, &[WIDTH, columns], buffers.len() as i32)
        };
        match kind {
            Weights::Float => tensors.push(stored(FLOAT32, WIDTH, 4 * count)),
            Weights::PerChannelInt8 => {
                let scales: Vec<f32> = (0..WIDTH).map(|_| 0.001 + random.f32() * 0.01).collect();
                tensors.push(stored(INT8, WIDTH, count).with(4, table([(2, floats(&scales))])));
            }
            Weights::BlockwiseInt4 => {
                tensors.push(stored(FLOAT16, WIDTH / BLOCK, 2 * count / BLOCK as u64));
                let details = table([(0, int(input + 1)), (1, int(-1)), (2, int(BLOCK))]);
                tensors.push(stored(INT4, WIDTH, count / 2).with(4, table([(4, byte(2)), (5, details)])));
            }
        }
        let output = tensors.len() as i32;
        tensors.push(tensor(&name, FLOAT32, &[1, WIDTH], 0));
        operators.push(operator(&[input, output - 1], &[output]));
    }
    let last = tensors.len() as i32 - 1;
    (model(FULLY_CONNECTED, subgraph(tensors, &[0], &[last], operators), buffers).finish(b"TFL3"), end)
}

fn open(path: &str) {
    let start = Instant::now();
    let source = import::open(path.as_ref()).unwrap();
    let module = Arc::new(syntax::parse(&source, &source.sections()[0]));
    assert!(module.diagnostics().is_empty(), "{:?}", module.diagnostics());
    let graph = Arc::new(Graph::new(module.clone()));
    let scene = Scene::build(&graph, &View::default(), None, &Progress::default()).unwrap();
    let overlay = OverlayKind::suggested(&module).map(|kind| Overlay::of(kind, &graph));
    let elapsed = start.elapsed();
    std::hint::black_box((scene, overlay));
    println!("{} ops, {elapsed:.0?}, {}", module.ops().len(), peak_memory());
}

fn main() {
    if let Some(path) = std::env::args().find(|word| word.ends_with(".tflite")) {
        return open(&path);
    }
    let scratch = Scratch::default();
    for kind in [Weights::Float, Weights::PerChannelInt8, Weights::BlockwiseInt4] {
        let (flatbuffer, length) = generate(kind);
        let path = scratch.file("large.tflite", flatbuffer);
        std::fs::File::options().write(true).open(&path).and_then(|file| file.set_len(length)).unwrap();
        let reply = Command::new(std::env::current_exe().unwrap()).arg(&path).output().unwrap();
        assert!(reply.status.success(), "{}", String::from_utf8_lossy(&reply.stderr));
        print!("{kind:?}, {:.2} GB: {}", length as f64 / 1e9, String::from_utf8_lossy(&reply.stdout));
    }
}
