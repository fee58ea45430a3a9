//! A network with the layers of MobileNetV2 and random weights, in float and in int8, once its weights are packed.

use std::fmt::Write;

use criterion::{Criterion, criterion_group, criterion_main};
use mlirscope_core::eval::{Inputs, Machine, MadeUp, Program, Settings};
use mlirscope_core::syntax::parse_text;

/// Each stage's expansion, width, number of blocks and first stride.
const STAGES: [[usize; 4]; 7] =
    [[1, 16, 1, 1], [6, 24, 2, 2], [6, 32, 3, 2], [6, 64, 4, 2], [6, 96, 3, 1], [6, 160, 3, 2], [6, 320, 1, 1]];

/// The element types of activations, weights and biases.
const FLOAT: [&str; 3] = ["f32"; 3];
const INT8: [&str; 3] =
    ["!quant.uniform<i8:f32, 0.05:-20>", "!quant.uniform<i8:f32, 0.001>", "!quant.uniform<i32:f32, 0.00005>"];

#[derive(Clone, Copy)]
struct Image {
    value: usize,
    side: usize,
    channels: usize,
}

struct Network {
    elements: [&'static str; 3],
    body: String,
    values: usize,
}

impl Network {
    fn type_of(&self, Image { side, channels, .. }: Image) -> String {
        format!("tensor<1x{side}x{side}x{channels}x{}>", self.elements[0])
    }

    fn push(&mut self, op: &str) -> usize {
        self.values += 1;
        writeln!(self.body, "%v{} = {op}", self.values).expect("a string");
        self.values
    }

    /// The values are elided, so the evaluator makes them up. Gives the name and the type.
    fn constant(&mut self, shape: &str, element: &str) -> (usize, String) {
        let ty = format!("tensor<{shape}x{element}>");
        (self.push(&format!(r#""tfl.pseudo_const"() {{value = dense_resource<__elided__> : {ty}}} : () -> {ty}"#)), ty)
    }

    /// Without `features`, it is depthwise.
    fn convolve(
        &mut self,
        input: Image,
        size: usize,
        stride: usize,
        features: Option<usize>,
        activation: &str,
    ) -> Image {
        let name = if features.is_some() { "conv_2d" } else { "depthwise_conv_2d" };
        let shape = format!("{}x{size}x{size}x{}", features.unwrap_or(1), input.channels);
        let result =
            Image { value: 0, side: input.side.div_ceil(stride), channels: features.unwrap_or(input.channels) };
        let (filter, filter_type) = self.constant(&shape, self.elements[1]);
        let (bias, bias_type) = self.constant(&result.channels.to_string(), self.elements[2]);
        let value = self.push(&format!(
            r#""tfl.{name}"(%v{}, %v{filter}, %v{bias}) {{fused_activation_function = "{activation}", padding = "SAME",
                stride_h = {stride}, stride_w = {stride}}} : ({}, {filter_type}, {bias_type}) -> {}"#,
            input.value,
            self.type_of(input),
            self.type_of(result),
        ));
        Image { value, ..result }
    }

    fn block(&mut self, input: Image, expansion: usize, width: usize, stride: usize) -> Image {
        let wide =
            if expansion > 1 { self.convolve(input, 1, 1, Some(expansion * input.channels), "RELU6") } else { input };
        let filtered = self.convolve(wide, 3, stride, None, "RELU6");
        let result = self.convolve(filtered, 1, 1, Some(width), "NONE");
        if stride > 1 || input.channels != width {
            return result;
        }
        let sum = format!("tfl.add %v{}, %v{} : {}", input.value, result.value, self.type_of(result));
        Image { value: self.push(&sum), ..result }
    }

    fn text(elements: [&'static str; 3]) -> String {
        let (mut network, input) =
            (Self { elements, body: String::new(), values: 0 }, Image { value: 0, side: 224, channels: 3 });
        let mut image = network.convolve(input, 3, 2, Some(32), "RELU6");
        for [expansion, width, blocks, stride] in STAGES {
            for block in 0..blocks {
                image = network.block(image, expansion, width, if block == 0 { stride } else { 1 });
            }
        }
        let output = network.convolve(image, 1, 1, Some(1280), "RELU6");
        let (from, to) = (network.type_of(input), network.type_of(output));
        format!("func.func @main(%v0: {from}) -> {to} {{\n{}return %v{} : {to}\n}}", network.body, output.value)
    }
}

fn kernels(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("MobileNetV2 without its classifier");
    for (name, elements) in [("float", FLOAT), ("int8", INT8)] {
        let program = Program::new(parse_text(&Network::text(elements)).expect("MLIR").into());
        let entry = program.entry(None).expect("@main");
        let inputs = Inputs::new(entry, &Default::default(), &MadeUp::default()).expect("an image");
        let run = || {
            let mut machine = Machine::new(&program, entry.id(), inputs.values(), Settings::default());
            machine.run(&Default::default(), &mut ()).expect("a run to the end")
        };
        assert_eq!(run()[0].as_tensor().expect("a known result").shape(), [1, 7, 7, 1280]);
        group.bench_function(name, |bench| bench.iter(run));
    }
    group.finish();
}

criterion_group!(benches, kernels);
criterion_main!(benches);
