//! The tables of a `.tflite` file, for tests that need one that no converter writes.

use crate::flatbuffer::{Field, byte, bytes, int, ints, table, tables};

pub const FLOAT32: u8 = 0;
pub const INT8: u8 = 9;

pub const ADD: i32 = 0;
pub const FULLY_CONNECTED: i32 = 9;

pub fn tensor(name: &str, element: u8, shape: &[i32], buffer: i32) -> Field {
    table([(0, ints(shape)), (1, byte(element)), (2, int(buffer)), (3, bytes(name)), (8, byte(1))])
}

/// Of the model's first operator code.
pub fn operator(inputs: &[i32], outputs: &[i32]) -> Field {
    table([(1, ints(inputs)), (2, ints(outputs))])
}

pub fn subgraph(tensors: Vec<Field>, inputs: &[i32], outputs: &[i32], operators: Vec<Field>) -> Field {
    table([(0, tables(tensors)), (1, ints(inputs)), (2, ints(outputs)), (3, tables(operators))])
}

/// `buffers` count from 1.
pub fn model(builtin: i32, subgraph: Field, buffers: Vec<Field>) -> Field {
    let buffers = tables([table([])].into_iter().chain(buffers));
    table([(0, int(3)), (1, tables([table([(3, int(builtin))])])), (2, tables([subgraph])), (4, buffers)])
}
