//! Each packed kernel, on each instruction set and any number of threads, against the general convolution.

use fastrand::Rng;

use super::*;
use crate::kernels::vector::{LaneFormat, Processor, on_each_processor};
use crate::kernels::{self, Binary, Window};
use crate::tensor::{DType, Tensor, count};

struct Case {
    /// Steps from `zero`, so that both fit a signed byte.
    input: Tensor,
    zero: i8,
    filter: Tensor,
    bias: Tensor,
    windows: [Window; 2],
    groups: usize,
}

impl Case {
    /// The values are small integers, so that sums of floats are exact in any order.
    fn random(random: &mut Rng, most: [usize; 3]) -> Self {
        let [side, channels, features] = most;
        let mut window = || Window {
            size: random.usize(1..=4),
            stride: random.usize(1..=3),
            padding: [random.i64(-1..4), random.i64(-1..4)],
            dilation: 1 + random.usize(..5) / 4,
            input_dilation: 1 + random.usize(..5) / 4,
        };
        let windows = [window(), window()];
        let windows = if random.usize(..4) == 0 { [Window::default(); 2] } else { windows };
        let channels = random.usize(1..=channels);
        let [groups, features] = if random.usize(..3) == 0 { [channels; 2] } else { [1, random.usize(1..=features)] };
        let shape = [random.usize(1..=2), random.usize(side / 4..=side), random.usize(side / 4..=side), channels];
        Self::of(random, shape, windows, groups, features)
    }

    fn of(random: &mut Rng, shape: [usize; 4], windows: [Window; 2], groups: usize, features: usize) -> Self {
        let zero = random.i8(..);
        let mut tensor = |shape: &[usize], least: i64, span: i64| {
            let values: Vec<i64> = (0..count(shape)).map(|_| least + random.i64(0..span)).collect();
            Tensor::from_ints(DType::I16, shape, &values).unwrap()
        };
        let filter = tensor(&[windows[0].size, windows[1].size, shape[3] / groups, features], -128, 256);
        let input = tensor(&shape, -128 - i64::from(zero), 256);
        Self { input, zero, filter, bias: tensor(&[features], -9999, 20_000), windows, groups }
    }

    /// Sums of 64 bits are never packed.
    fn plain(&self) -> Tensor {
        let sums = kernels::convolution(&self.input, &self.filter, &self.windows, self.groups, DType::I64).unwrap();
        let sums = kernels::convert(&sums, DType::I32).unwrap();
        kernels::binary(Binary::Add, &sums, &kernels::convert(&self.bias, DType::I32).unwrap()).unwrap()
    }

    fn layout(&self) -> FilterLayout {
        FilterLayout::new(self.filter.shape(), self.groups).unwrap()
    }

    fn floats(&self, gain: f32) -> Tensor {
        let scaled = |tensor: &Tensor| tensor.f32s().iter().map(|value| value * gain).collect::<Vec<_>>();
        let packed = Packed::floats(&scaled(&self.filter), self.layout(), &self.bias.f32s()).unwrap();
        float_sums(&packed, &self.input, &self.windows, [f32::MIN, f32::MAX]).unwrap()
    }

    /// From shorts, from signed bytes and from unsigned ones.
    fn integers(&self) -> [Tensor; 3] {
        let bias: Vec<i32> = self.bias.ints().iter().map(|&bias| bias as i32).collect();
        let shorts = Packed::shorts(self.filter.stored::<i16>().unwrap(), self.layout(), &bias);
        let filter = kernels::convert(&kernels::transpose(&self.filter, &[3, 0, 1, 2]).unwrap(), DType::I8).unwrap();
        let bytes = Packed::bytes(filter.stored().unwrap(), self.layout().features_first(), &bias);
        let steps = self.input.stored::<i16>().unwrap();
        let signed: Vec<i8> = steps.iter().map(|steps| (steps + i16::from(self.zero)) as i8).collect();
        let unsigned = |byte: i8| (i16::from(byte) + 128) as u8;
        [
            (&shorts, PackedInput::Shorts(steps)),
            (&bytes, PackedInput::Signed(&signed, self.zero)),
            (
                &bytes,
                PackedInput::Unsigned(&signed.iter().copied().map(unsigned).collect::<Vec<_>>(), unsigned(self.zero)),
            ),
        ]
        .map(|(packed, input)| integer_sums(packed, input, self.input.shape(), &self.windows).unwrap())
    }

    fn check(&self, name: &str) {
        let plain = self.plain();
        on_each_processor(|processor| {
            assert!(self.integers().iter().all(|sums| *sums == plain), "{name} on {processor:?}");
            assert!(kernels::convert(&self.floats(1.0), DType::I32).unwrap() == plain, "{name} on {processor:?}");
        });
    }
}

#[test]
fn packed_sums_equal_plain_ones() {
    for seed in 0..60 {
        Case::random(&mut Rng::with_seed(seed), [5, 20, 70]).check(&format!("seed {seed}"));
    }
}

#[test]
fn blocks_and_passes_join_up() {
    let random = &mut Rng::with_seed(1);
    let one = Window::default();
    let three = Window { size: 3, padding: [1, 1], ..one };
    Case::of(random, [1, 1, 7, 1601], [one; 2], 1, 3).check("a long run");
    Case::of(random, [1, 2, 3, 150], [three; 2], 1, 3).check("a pass for each row");
    Case::of(random, [2, 2, 140, 1], [one, three], 1, 2).check("parts of lines");
    Case::of(random, [1, 20, 9, 1], [three, one], 1, 2).check("bands of lines");
    Case::of(random, [1, 1, 2, 50], [one, Window { size: 401, padding: [200; 2], ..one }], 50, 50).check("many taps");
    let vast = Window { size: 2, stride: 1 << 30, padding: [1 << 31; 2], dilation: 1 << 30, ..one };
    Case::of(random, [1, 2, 2, 3], [vast; 2], 1, 2).check("windows far apart");
}

#[test]
fn the_stand_ins_take_the_paths_of_bytes() {
    let layout = FilterLayout::new(&[1; 4], 1).unwrap();
    on_each_processor(|processor| {
        let format = Packed::bytes(&[1], layout, &[]).kernel.format();
        match processor {
            Processor::Plain => assert_eq!(format, LaneFormat::Shorts),
            Processor::LikeVnni => assert_eq!(format, LaneFormat::MixedBytes),
            Processor::LikeArmDot => assert_eq!(format, LaneFormat::SignedBytes),
            _ => {}
        }
    });
}

#[test]
fn rounded_sums_do_not_depend_on_the_threads() {
    let pools = [1, 2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let random = &mut Rng::with_seed(1);
    let three = [Window { size: 3, padding: [1, 1], ..Window::default() }; 2];
    for (shape, groups, features) in [([1, 5, 6, 64], 1, 170), ([2, 24, 24, 8], 1, 24), ([1, 40, 40, 70], 70, 70)] {
        let case = Case::of(random, shape, three, groups, features);
        let [one, two, five] = pools.each_ref().map(|pool| pool.install(|| case.floats(1.0 / 7.0)));
        assert!(one == two && one == five && one == case.floats(1.0 / 7.0), "{shape:?}");
    }
}

#[test]
fn integer_products_wrap_as_the_general_ones_do() {
    for seed in 0..40 {
        let random = &mut Rng::with_seed(seed);
        // Every fourth case has elements that are too large to pack.
        let gain = if seed % 4 == 0 { 1000 } else { 128 };
        let scaled = |tensor: &Tensor| kernels::map(tensor, DType::I32, &|x: i64| x * gain).unwrap();
        let Case { input, filter, windows, groups, .. } = Case::random(random, [5, 40, 40]);
        let convolve =
            |dtype| kernels::convolution(&scaled(&input), &scaled(&filter), &windows, groups, dtype).unwrap();
        let [a, b] = [[1, 2, 15, 17], [2, 1, 17, 19]].map(|shape| Case::of(random, shape, windows, 1, 1).input);
        let multiply = |dtype| kernels::matmul(&scaled(&a), &scaled(&b), dtype).unwrap();
        let product: &dyn Fn(DType) -> Tensor = if seed < 32 { &convolve } else { &multiply };
        for dtype in [DType::I32, DType::UInt(32), DType::I16] {
            assert_eq!(product(dtype), kernels::convert(&product(DType::I64), dtype).unwrap(), "seed {seed}");
        }
    }
}

#[test]
fn padding_is_left_out_beside_an_infinite_depthwise_weight() {
    let input = Tensor::new(DType::F32, &[1, 1, 1, 16], vec![1f32; 16]).unwrap();
    let filter = Tensor::new(DType::F32, &[1, 2, 1, 16], [[f32::INFINITY; 16], [2.0; 16]].concat()).unwrap();
    let windows = [Window::default(), Window { size: 2, padding: [1, 0], ..Window::default() }];
    assert_eq!(*kernels::convolution(&input, &filter, &windows, 16, DType::F32).unwrap().f32s(), [2.0; 16]);
}
