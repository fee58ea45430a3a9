//! Each packed kernel, on each instruction set and any number of threads, against the general convolution.

use fastrand::Rng;

use super::tiles::PANEL;
use super::*;
use crate::kernels::{self, Binary, Window};
use crate::tensor::{DType, Tensor, count};

struct Case {
    input: Tensor,
    filter: Tensor,
    bias: Tensor,
    windows: [Window; 2],
    groups: usize,
}

impl Case {
    /// The values are small integers, so that sums of floats are exact in any order.
    fn random(random: &mut Rng, side: usize) -> Self {
        let (channels, is_pointwise) = (random.usize(1..40), random.usize(..4) == 0);
        let mut window = || Window {
            size: random.usize(1..=4),
            stride: random.usize(1..=3),
            padding: [random.i64(-1..4), random.i64(-1..4)],
            dilation: random.usize(1..=2),
            input_dilation: 1 + random.usize(..5) / 4,
        };
        let windows = if is_pointwise { [Window::default(); 2] } else { [window(), window()] };
        let (groups, features) =
            if channels >= PANEL && random.bool() { (channels, channels) } else { (1, random.usize(1..40)) };
        let shape = [random.usize(1..=2), random.usize(side / 4..=side), random.usize(side / 4..=side), channels];
        let mut tensor = |shape: &[usize], most: i64| {
            let values: Vec<i64> = (0..count(shape)).map(|_| random.i64(-most..=most)).collect();
            Tensor::from_ints(DType::I16, shape, &values).unwrap()
        };
        let filter = tensor(&[windows[0].size, windows[1].size, channels / groups, features], 100);
        Self { input: tensor(&shape, 255), filter, bias: tensor(&[features], 9999), windows, groups }
    }

    /// Sums of 64 bits are never packed.
    fn plain(&self) -> Tensor {
        let sums = kernels::convolution(&self.input, &self.filter, &self.windows, self.groups, DType::I64).unwrap();
        let sums = kernels::convert(&sums, DType::I32).unwrap();
        kernels::binary(Binary::Add, &sums, &kernels::convert(&self.bias, DType::I32).unwrap()).unwrap()
    }

    fn packed<T: PackedSample>(
        &self,
        sample: fn(i64) -> T,
        sum: fn(i64) -> T::Sum,
        is_portable: bool,
    ) -> (Vec<usize>, Vec<T::Sum>) {
        let samples = |tensor: &Tensor| tensor.ints().iter().copied().map(sample).collect::<Vec<_>>();
        let bias: Vec<_> = self.bias.ints().iter().copied().map(sum).collect();
        assert!(Packed::<T>::suits(self.filter.shape(), self.groups));
        let mut packed = Packed::new(&samples(&self.filter), self.filter.shape(), self.groups, &bias);
        packed.is_portable = is_portable;
        let copy = |sums: &[T::Sum], out: &mut [T::Sum]| out.copy_from_slice(sums);
        let (shape, sums) = packed.run(&samples(&self.input), self.input.shape(), &self.windows, &copy).unwrap();
        (shape.to_vec(), sums)
    }
}

#[test]
fn packed_sums_equal_plain_ones() {
    for seed in 0..150 {
        let case = Case::random(&mut Rng::with_seed(seed), 7);
        let plain = case.plain();
        for is_portable in [false, true] {
            let steps = case.packed(|x| x as i16, |x| x as i32, is_portable);
            assert_eq!(steps, (plain.shape().to_vec(), plain.stored().unwrap().to_vec()), "seed {seed}");
            let floats = case.packed(|x| x as f32, |x| x as f32, is_portable);
            assert_eq!(floats, (plain.shape().to_vec(), plain.f32s().to_vec()), "seed {seed}");
        }
    }
}

#[test]
fn rounded_sums_do_not_depend_on_the_threads() {
    let pools = [1, 2, 5].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for seed in 0..8 {
        let case = Case::random(&mut Rng::with_seed(seed), 32);
        let sevenths = |x| x as f32 / 7.0;
        let [one, two, five] = pools.each_ref().map(|pool| pool.install(|| case.packed(sevenths, sevenths, false)));
        assert!(one == two && one == five, "seed {seed}");
    }
}

#[test]
fn integer_convolutions_wrap_as_the_general_one_does() {
    for seed in 0..40 {
        let Case { input, filter, windows, groups, .. } = Case::random(&mut Rng::with_seed(seed), 5);
        // Every fourth case has elements that are too large to pack.
        let gain = if seed % 4 == 0 { 1000 } else { 128 };
        let [input, filter] =
            [input, filter].map(|tensor| kernels::map(&tensor, DType::I32, &|x: i64| x * gain).unwrap());
        let convolve = |dtype| kernels::convolution(&input, &filter, &windows, groups, dtype).unwrap();
        for dtype in [DType::I32, DType::UInt(32), DType::I16] {
            assert_eq!(convolve(dtype), kernels::convert(&convolve(DType::I64), dtype).unwrap(), "seed {seed}");
        }
    }
}
