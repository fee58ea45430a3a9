//! Random numbers, from the Philox stream that TensorFlow's CPU kernels use. Values that TensorFlow would not
//! repeat, or would derive from the stream in another way, are noted as made up.

use super::operands::*;
use super::variables::name_by_place;
use crate::kernels::random::philox;
use crate::tensor::FloatFormat;

pub(super) const OPS: &[OpDef] = &[
    real("Multinomial", multinomial),
    OpDef::one("RandomStandardNormal", |cx| floats(cx, RandomDistribution::Normal)),
    OpDef::one("RandomUniform", |cx| floats(cx, RandomDistribution::Uniform)),
    OpDef::one("RandomUniformInt", integers),
    real("StatelessMultinomial", multinomial),
    OpDef::one("StatelessRandomGetAlg", |_| size_scalar(DType::I32, PHILOX)),
    OpDef::many("StatelessRandomGetKeyCounter", key_and_counter),
    OpDef::one("StatelessRandomNormal", |cx| floats(cx, RandomDistribution::Normal)),
    OpDef::one("StatelessRandomNormalV2", |cx| floats(cx, RandomDistribution::Normal)),
    OpDef::one("StatelessRandomUniform", |cx| floats(cx, RandomDistribution::Uniform)),
    OpDef::one("StatelessRandomUniformInt", integers),
    OpDef::one("StatelessRandomUniformIntV2", integers),
    OpDef::one("StatelessRandomUniformV2", |cx| floats(cx, RandomDistribution::Uniform)),
    OpDef::one("StatelessTruncatedNormal", |cx| floats(cx, RandomDistribution::Truncated)),
    OpDef::one("StatelessTruncatedNormalV2", |cx| floats(cx, RandomDistribution::Truncated)),
    OpDef::one("TruncatedNormal", |cx| floats(cx, RandomDistribution::Truncated)),
];

/// The codes of the algorithm operand that mean Philox on a CPU.
const PHILOX: usize = 1;
const AUTOMATIC: usize = 3;
/// A stateful op skips this many blocks of the stream for each value that it gives.
const BLOCKS_PER_VALUE: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum RandomDistribution {
    Uniform,
    Normal,
    /// Normal, within two standard deviations.
    Truncated,
}

fn joined(low: u64, high: u64) -> u128 {
    u128::from(high) << 64 | u128::from(low)
}

fn pair(cx: &Cx, operand: usize) -> Result<u128> {
    let [low, high] = ints(cx, operand)?[..] else { return Err(invalid!("operand {operand} should be two integers")) };
    Ok(joined(low as u64, high as u64))
}

/// The key and the counter that a stateless op's seed stands for.
fn scrambled(seed: u128) -> (u64, u128) {
    let [a, b, c, d] = philox(0x0246_1e29_3ec8_f720, seed).map(u64::from);
    (b << 32 | a, joined(0, d << 32 | c))
}

fn key_and_counter(cx: &mut Cx) -> Result<Values> {
    let (key, counter) = scrambled(pair(cx, 0)?);
    results([int_list(DType::UInt(64), &[key as i64])?, int_list(DType::UInt(64), &[0, (counter >> 64) as i64])?])
}

/// The words that an op draws its `len` values from. A stateless op has its seed in the operand `seed`.
fn stream(cx: &mut Cx, seed: usize, len: usize, is_exact: bool) -> Result<impl FnMut() -> u32 + use<>> {
    let (name, seeds) = (cx.name, (cx.int_or("seed", 0)? as u64, cx.int_or("seed2", 0)? as u64));
    let is_stateless = name.contains("Stateless");
    if !is_exact || !is_stateless && seeds == (0, 0) {
        cx.note(NoteKind::Random, || "its random numbers are not those that the runtime would draw".into());
    }
    let (key, counter) = match seeds {
        _ if is_stateless && !name.ends_with("V2") => scrambled(pair(cx, seed)?),
        _ if is_stateless && !matches!(size(cx, 3)?, PHILOX | AUTOMATIC) => {
            return Err(unsupported!("a random algorithm other than Philox"));
        }
        _ if is_stateless => (int(cx, 1)? as u64, pair(cx, 2)?),
        (0, 0) => (cx.world.next_seed(), 0),
        (key, high) => {
            let position = cx.world.resource("random stream", &name_by_place(cx), || Datum::None);
            let used = cx.world.read(position).as_tensor().map_or(Ok(0), Tensor::to_int)? as usize;
            cx.world.write(position, size_scalar(DType::I64, used.wrapping_add(len * BLOCKS_PER_VALUE))?.into());
            (key, joined(used as u64, high))
        }
    };
    let mut words = (0..).flat_map(move |block| philox(key, counter.wrapping_add(block)));
    Ok(move || words.next().unwrap_or_default())
}

/// The low bits of a word as a fraction below one.
fn fraction(word: u32, bits: u32) -> f64 {
    f64::from(word & ((1 << bits) - 1)) / f64::from(1 << bits)
}

fn floats(cx: &mut Cx, distribution: RandomDistribution) -> Result<Tensor> {
    const F32_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    let (shape, dtype) = (shape(cx, 0)?, declared(cx, 0)?);
    let DType::Float(kind) = dtype else { return Err(invalid!("the result should be of floats, not {dtype}")) };
    let (len, bits) = (room_for(&shape, DType::F64)?, FloatFormat::of(kind).mantissa_bits().min(F32_BITS));
    let is_exact = dtype == DType::F32 && distribution != RandomDistribution::Truncated && !is_tflite(cx);
    let (mut word, mut values) = (stream(cx, 1, len, is_exact)?, Vec::with_capacity(len + 1));
    while values.len() < len {
        if distribution == RandomDistribution::Uniform {
            values.push(fraction(word(), bits));
            continue;
        }
        let radius = (-2.0 * fraction(word(), F32_BITS).max(1e-7).ln()).sqrt();
        let (sine, cosine) = (std::f64::consts::TAU * fraction(word(), F32_BITS)).sin_cos();
        let is_kept = |value: &f64| distribution == RandomDistribution::Normal || value.abs() < 2.0;
        values.extend([radius * sine, radius * cosine].into_iter().filter(is_kept));
    }
    Tensor::from_floats(dtype, &shape, &values[..len])
}

/// The last two operands are the bounds.
fn integers(cx: &mut Cx) -> Result<Tensor> {
    let (shape, last) = (shape(cx, 0)?, cx.operands.len().max(3) - 1);
    let (low, high, dtype) = (int(cx, last - 1)?, int(cx, last)?, cx.tensor(last)?.dtype());
    ensure!(low < high, "there is no integer from {low} up to {high}");
    let len = room_for(&shape, DType::I64)?;
    let mut word = stream(cx, 1, len, true)?;
    let mut bits = || u64::from(word()) | if dtype.bits() > 32 { u64::from(word()) << 32 } else { 0 };
    let values: Vec<i64> = (0..len).map(|_| low.wrapping_add_unsigned(bits() % high.abs_diff(low))).collect();
    Tensor::from_ints(dtype, &shape, &values)
}

fn multinomial(cx: &mut Cx) -> Result<Tensor> {
    let (chances, samples) = (array::softmax(cx.tensor(0)?, 1.0)?, size(cx, 1)?);
    let &[rows, classes @ (1..)] = chances.shape() else {
        return Err(invalid!("{} are not rows of logits", chances.type_text()));
    };
    let len = room_for(&[rows, samples], DType::I64)?;
    let (mut word, mut drawn) = (stream(cx, 2, len, false)?, Vec::with_capacity(len));
    for totals in kernels::cumulative(Binary::Add, &chances, 1, false, false)?.floats().chunks(classes) {
        let class = |chance: f64| totals[..classes - 1].partition_point(|&total| total <= chance) as i64;
        drawn.extend((0..samples).map(|_| class(fraction(word(), 30) * totals[classes - 1])));
    }
    Tensor::from_ints(declared(cx, 0).unwrap_or(DType::I64), &[rows, samples], &drawn)
}
