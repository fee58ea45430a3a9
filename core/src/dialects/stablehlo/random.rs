//! Random numbers. The specification leaves their bits open; those of `rng_bit_generator` are XLA's.

use crate::dialects::op::*;
use crate::kernels::random::{philox, threefry};
use crate::tensor::{count, room_for};

pub(super) const OPS: &[OpDef] =
    &[OpDef::one("rng", rng), OpDef::many("rng_bit_generator", |cx| bit_generator(cx, &cx.result_shape(1)?))];

fn rng(cx: &mut Cx) -> Result<Tensor> {
    let (a, b, dtype) = (cx.tensor(0)?.to_float()?, cx.tensor(1)?.to_float()?, cx.result_dtype(0)?);
    let shape = cx.tensor(2)?.to_shape()?;
    let (len, distribution) = (room_for(&shape, DType::F64)?, cx.text("rng_distribution")?);
    let mut random = fastrand::Rng::with_seed(cx.world.next_seed());
    let values: Vec<f64> = match (distribution, dtype) {
        ("UNIFORM", DType::Float(kind)) => {
            let format = crate::tensor::FloatFormat::of(kind);
            (0..len).map(|_| format.round(a + (b - a) * random.f64()).min(format.next_after(b, a).max(a))).collect()
        }
        ("UNIFORM", _) => (0..len).map(|_| (a + (b - a) * random.f64()).floor()).collect(),
        ("NORMAL", DType::Float(_)) => {
            let mut normal =
                || (-2.0 * (1.0 - random.f64()).ln()).sqrt() * (std::f64::consts::TAU * random.f64()).cos();
            (0..len).map(|_| a + b * normal()).collect()
        }
        _ => return Err(invalid!("there is no {distribution} distribution of {dtype}")),
    };
    cx.note(NoteKind::Random, || "its random numbers are not those that a device would draw".into());
    Tensor::from_floats(dtype, &shape, &values)
}

pub(super) fn bit_generator(cx: &Cx, shape: &[usize]) -> Result<Values> {
    let (given, dtype) = (cx.tensor(0)?, cx.result_dtype(1)?);
    let pairs = if given.dtype().bits() == 32 { given.reshaped(&[given.len() / 2, 2])? } else { given.clone() };
    let pairs_of = kernels::bitcast(&pairs, DType::UInt(64))?;
    let mut state: Vec<u64> = pairs_of.ints().iter().map(|&word| word as u64).collect();
    ensure!(matches!(state.len(), 2 | 3), "the state should be 2 or 3 words of 64 bits, not {}", given.type_text());
    ensure!(matches!(dtype.bits(), 2..=32 | 64) && !dtype.is_complex(), "it cannot make bits of {dtype}");
    let (len, is_wide) = (room_for(shape, DType::I64)?, dtype.bits() == 64);
    let join = |[low, high]: [u32; 2]| (u64::from(high) << 32 | u64::from(low)) as i64;
    let words: Vec<i64> = match cx.text("rng_algorithm")? {
        "THREE_FRY" if is_wide => (0..len).map(|_| join(threefry(state[0], advance(&mut state[1])))).collect(),
        "THREE_FRY" => narrow_threefry(state[0], &mut state[1], shape),
        "PHILOX" | "DEFAULT" => {
            let high = *state.get(2).unwrap_or(&state[0]);
            let first = u128::from(high) << 64 | u128::from(state[1]);
            let blocks = len.div_ceil(if is_wide { 2 } else { 4 }) as u128;
            let narrow: Vec<u32> = (0..blocks).flat_map(|block| philox(state[0], first.wrapping_add(block))).collect();
            let next = first.wrapping_add(blocks);
            state[1..].iter_mut().zip([next as u64, (next >> 64) as u64]).for_each(|(word, next)| *word = next);
            if is_wide {
                narrow.as_chunks().0.iter().copied().map(join).collect()
            } else {
                narrow.into_iter().map(i64::from).collect()
            }
        }
        other => return Err(invalid!("`{other}` is not an algorithm")),
    };
    let state: Vec<i64> = state.into_iter().map(|word| word as i64).collect();
    let state = kernels::bitcast(&Tensor::from_ints(DType::UInt(64), pairs_of.shape(), &state)?, given.dtype())?;
    Ok(data([state.reshaped(given.shape())?, Tensor::from_bits(dtype, shape, &words[..len])?]))
}

fn advance(counter: &mut u64) -> u64 {
    std::mem::replace(counter, counter.wrapping_add(1))
}

/// Each block gives two words, which are neighbours along the first even axis, or else along the longest.
fn narrow_threefry(key: u64, counter: &mut u64, shape: &[usize]) -> Vec<i64> {
    let longest = || shape.iter().position(|size| Some(size) == shape.iter().max());
    let axis = shape.iter().position(|size| size % 2 == 0).or_else(longest);
    let (size, run) = axis.map_or((1, 1), |axis| (shape[axis], count(&shape[axis + 1..])));
    let blocks = count(shape) / size.max(1) * size.div_ceil(2);
    let blocks: Vec<[u32; 2]> = (0..blocks).map(|_| threefry(key, advance(counter))).collect();
    let word = |at: usize| {
        let (outer, along) = (at / run / size, at / run % size);
        blocks[(outer * size.div_ceil(2) + along / 2) * run + at % run][along % 2].into()
    };
    (0..count(shape)).map(word).collect()
}
