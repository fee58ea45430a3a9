//! The vectorized integer kernels, on each instruction set, against their definitions for one element.

use fastrand::Rng;

use super::requantize::{Requantizer, Rounding};
use super::*;
use crate::kernels::fixed_point::Multiplier;
use crate::kernels::packed::{FilterLayout, Packed, PackedInput};
use crate::kernels::vector::on_each_processor;
use crate::kernels::{Binary, Window};
use crate::tensor::{DType, Element, Tensor, count};

fn element(storage: &str, scale: f32, zero: i32) -> Element {
    let text = format!(r#"%0 = "a.b"() : () -> tensor<!quant.uniform<{storage}:f32, {scale:.9e}:{zero}>>"#);
    Element::of(crate::syntax::parse_text(&text).unwrap().values().next().unwrap().ty()).unwrap()
}

fn stored(random: &mut Rng, element: &Element, shape: &[usize]) -> Tensor {
    Tensor::from_ints(element, shape, &(0..count(shape)).map(|_| random.i64(..)).collect::<Vec<_>>()).unwrap()
}

#[test]
fn a_layers_bytes_equal_those_stored_one_by_one() {
    let mut random = Rng::with_seed(3);
    let result = Affine::new(&element("u8", 0.05, 100)).unwrap().bounded(Bounds(-1.0, 6.0));
    for rounding in [Rounding::Twice, Rounding::Once] {
        // Halves make ties, and the bias alone makes the sums.
        let factor = |at| if at % 3 == 0 { 0.5 } else { 0.5f64.powf(18.0 * random.f64() - 2.0) };
        let requantizer = Requantizer::new((0..600).map(factor).collect(), rounding, result.clone());
        let sums: Vec<i32> = (0..600).map(|_| random.i32(..) >> random.u32(0..32)).collect();
        let plain = |(at, &sum): (usize, &i32)| result.store(requantizer.steps(at, sum.into())) as i8;
        on_each_processor(|processor| {
            let packed = Packed::bytes(&[1; 600], FilterLayout::new(&[1, 1, 1, 600], 1).unwrap(), &sums);
            let finish = &|sums: crate::kernels::packed::FinishedSums<i8>| requantizer.store_bytes(sums);
            let (_, bytes) =
                packed.convolve(PackedInput::Signed(&[5], 5), &[1; 4], &[Window::default(); 2], finish).unwrap();
            assert_eq!(bytes, sums.iter().enumerate().map(plain).collect::<Vec<_>>(), "{rounding:?} on {processor:?}");
        });
    }
}

#[test]
fn batches_and_tables_equal_single_elements() {
    let random = &mut Rng::with_seed(4);
    for (storage, zero) in [("i8", -20), ("u8", 131), ("i16", 0)] {
        let a = stored(random, &element(storage, 0.02, zero), &[3, 3001]);
        let b = stored(random, &element(storage, 0.07, zero + 9), &[3, 1]);
        let result = &Affine::new(&element(storage, 0.09, zero - 3)).unwrap();
        let single = |tensor: &Tensor, at| Tensor::from_ints(tensor.element(), &[], &[tensor.int_at(at)]).unwrap();
        let of_two = |op| move |a: &Tensor, b: &Tensor| arithmetic::binary(op, a, b, result).unwrap();
        let [add, sub, mul, square] = [Binary::Add, Binary::Sub, Binary::Mul, Binary::SquaredDifference].map(of_two);
        let rectify = |a: &Tensor, _: &Tensor| activations::rectify(a, 0.3, result).unwrap();
        for kernel in [&add as &dyn Fn(&Tensor, &Tensor) -> Tensor, &sub, &mul, &square, &rectify] {
            let places = || (0..a.len()).rev().step_by(29);
            let plain: Vec<i64> =
                places().map(|at| kernel(&single(&a, at), &single(&b, at / 3001)).int_at(0)).collect();
            on_each_processor(|processor| {
                let whole = kernel(&a, &b);
                assert_eq!(
                    places().map(|at| whole.int_at(at)).collect::<Vec<_>>(),
                    plain,
                    "{storage} on {processor:?}"
                );
            });
        }
    }
}

#[test]
fn quantizing_counts_in_32_bits() {
    let mut random = Rng::with_seed(5);
    let mut reals: Vec<f32> = (0..300).map(|_| random.i32(-600..600) as f32 / 4.0).collect();
    reals.extend([f32::NAN, f32::INFINITY, f32::MIN, 0.249_999_99, 1e6, -1e6]);
    // Around 2^31 steps, adding the zero point wraps.
    reals.extend((-3..4).flat_map(|at| [1.0, -1.0].map(|sign| sign * (2f32.powi(30) + 64.0 * at as f32))));
    let input = Tensor::new(DType::F32, &[reals.len()], reals.clone()).unwrap();
    for (storage, zero) in [("i8", -128), ("i8", 0), ("u8", 128), ("u8", 255), ("i16", -256), ("i16", -300)] {
        let result = Affine::new(&element(storage, 0.5, zero)).unwrap();
        let plain = |real: &f32| {
            let steps = crate::kernels::truncate_as_x86((real / 0.5).round().into(), DType::I32) as i32;
            i64::from(steps.wrapping_add(zero).clamp(result.least, result.most))
        };
        let plain: Vec<i64> = reals.iter().map(plain).collect();
        on_each_processor(|_| assert_eq!(*arithmetic::quantize(&input, &result).unwrap().ints(), plain, "{zero}"));
    }
}

#[test]
fn requantizing_by_a_table_rounds_twice() {
    let input = stored(&mut Rng::with_seed(6), &element("u8", 0.03, 7), &[600]);
    let multiplier = Multiplier::new(f64::from(0.03f32) / f64::from(0.04f32));
    let plain = |&stored: &i64| i64::from((multiplier.apply(stored as i32 - 7) - 20).clamp(-128, 127));
    let result = arithmetic::requantize(&input, &element("i8", 0.04, -20)).unwrap().unwrap();
    assert_eq!(*result.ints(), input.ints().iter().map(plain).collect::<Vec<_>>());
}
