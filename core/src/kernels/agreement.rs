//! Holds the `f32` kernels, which are tuned, to the plain ones that serve every other type.

use proptest::prelude::*;

use super::*;
use crate::tensor::{DType, Tensor, count};

/// Small whole numbers, whose sums are exact in either type and in any order.
fn whole(shape: &[usize], seed: u64) -> Tensor {
    let mut random = fastrand::Rng::with_seed(seed);
    Tensor::from_ints(DType::I64, shape, &(0..count(shape)).map(|_| random.i64(-4..5)).collect::<Vec<_>>()).unwrap()
}

fn agree(a: &Tensor, b: &Tensor, kernel: impl Fn(&Tensor, &Tensor) -> Tensor) -> bool {
    let floats = kernel(&convert(a, DType::F32).unwrap(), &convert(b, DType::F32).unwrap());
    convert(&floats, DType::I64).unwrap() == kernel(a, b)
}

/// One element of a one-dimensional convolution, by its definition.
fn convolved(input: &Tensor, filter: &Tensor, window: Window, groups: usize, [position, feature]: [usize; 2]) -> i64 {
    let (&[_, len, channels], &[taps, depth, features]) = (input.shape(), filter.shape()) else { unreachable!() };
    let term = |tap: usize, channel: usize| {
        let at = usize::try_from((position * window.stride + tap * window.dilation) as i64 - window.padding[0]).ok()?;
        let at =
            Some(at / window.input_dilation).filter(|&index| index < len && index * window.input_dilation == at)?;
        let own = feature / (features / groups) * depth + channel;
        Some(input.int_at(at * channels + own) * filter.int_at((tap * depth + channel) * features + feature))
    };
    (0..taps * depth).filter_map(|index| term(index / depth, index % depth)).sum()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn products_agree(batch in 1..3usize, m in 0..80usize, k in 0..20usize, n in 0..20usize, seed: u64) {
        let (a, b) = (whole(&[batch, m, k], seed), whole(&[2, 1, k, n], !seed));
        prop_assert!(agree(&a, &b, |a, b| matmul(a, b, a.dtype()).unwrap()));
    }

    #[test]
    fn broadcasts_agree(sizes: [bool; 6], seed: u64) {
        let shape = |flags: &[bool]| [2, 3, 4].iter().zip(flags).map(|(&size, &full)| if full { size } else { 1 }).collect::<Vec<_>>();
        let (a, b) = (whole(&shape(&sizes[..3]), seed), whole(&shape(&sizes[3..]), !seed));
        for op in [Binary::Sub, Binary::Mul, Binary::Min, Binary::Max] {
            prop_assert!(agree(&a, &b, |a, b| binary(op, a, b).unwrap()));
        }
    }

    #[test]
fn tuned_extremes_treat_nan_and_zeros_as_the_plain_ones_do(picks in prop::array::uniform8(0..6usize)) {
let values = picks.map(|pick| [f64::NAN, -0.0, 0.0, 1.0, -1.0, f64::INFINITY][pick]);
let results = |dtype| {
let [a, b] = [&values[..4], &values[4..]].map(|half| Tensor::from_floats(dtype, &[4], half).unwrap());
[binary(Binary::Max, &a, &b), binary(Binary::Min, &a, &b), binary(Binary::Div, &a, &b), reduce(Binary::Max, &a, &[0], None)]
.map(|result| convert(&result.unwrap(), DType::F64).unwrap())
};
prop_assert_eq!(results(DType::F32), results(DType::F64));
}

#[test]
fn long_sums_lose_no_element(len in 0..1200usize, seed: u64) {
        let tensor = whole(&[len, 2], seed);
        let sums = reduce(Binary::Add, &convert(&tensor, DType::F32).unwrap(), &[0], None).unwrap();
        prop_assert_eq!(sums.int_at(1), tensor.ints().iter().skip(1).step_by(2).sum::<i64>());
    }

    #[test]
    fn convolutions_meet_their_definition(
        len in 1..150usize,
        [size, stride, dilation, input_dilation, groups, depth, width] in prop::array::uniform7(1..4usize),
        padding in prop::array::uniform2(-1..3i64),
        seed: u64,
    ) {
        let window = Window { size, stride, padding, dilation, input_dilation };
        let (input, filter) = (whole(&[1, len, groups * depth], seed), whole(&[size, depth, groups * width], !seed));
        let result = convolution(&input, &filter, &[window], groups, DType::F32).unwrap();
        for at in 0..result.len() {
            let place = [at / (groups * width), at % (groups * width)];
            prop_assert_eq!(result.int_at(at), convolved(&input, &filter, window, groups, place));
        }
    }
}

#[test]
fn rounded_products_do_not_depend_on_the_threads() {
    let random = |shape: &[usize]| Tensor::made_up(DType::F32, shape, crate::tensor::Fill::Random, 1).unwrap();
    let products = || {
        let (image, window) = (random(&[2, 700, 32]), Window { size: 3, ..Window::default() });
        let grouped = convolution(&image, &random(&[3, 16, 32]), &[window], 2, DType::F32);
        [matmul(&random(&[200, 90]), &random(&[90, 70]), DType::F32).unwrap(), grouped.unwrap()]
    };
    let [one, two, five] = [1, 2, 5]
        .map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(products));
    assert!(one == two && one == five);
}
