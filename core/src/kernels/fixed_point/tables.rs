//! Functions of 16-bit values that the runtime reads from tables, with straight lines between the entries.

use std::sync::LazyLock;

const STEPS: usize = 512;

/// A function sampled at every 128th value of an `i16`.
pub(crate) struct Interpolated([i32; STEPS + 1]);

impl Interpolated {
    /// `input` and `output` are scales with their zero points. The runtime builds some tables in `f32` and some in
    /// `f64`, so `narrow` is applied to the result of each operation.
    pub(crate) fn new(
        input: (f64, i32),
        output: (f64, i32),
        function: &dyn Fn(f64) -> f64,
        narrow: fn(f64) -> f64,
    ) -> Self {
        let ends = |(scale, zero): (f64, i32)| [-32768, 32767].map(|end| narrow(scale * f64::from(end - zero)));
        let ([first, last], [least, most]) = (ends(input), ends(output));
        let (step, gain) = (narrow(last - first) / STEPS as f64, narrow(65536.0 / narrow(most - least)));
        let knot = |index: usize| narrow(first + narrow(index as f64 * step));
        let sample = |x: f64| narrow(function(x) * gain);
        // Each entry is moved by half the error that the line would have midway to the next.
        let entry = |index: usize| {
            let here = sample(knot(index)).round();
            let on_line = (narrow(sample(knot(index + 1)) + here) / 2.0).round();
            here - ((on_line - sample(narrow(knot(index) + step / 2.0)).round()) / 2.0).round()
        };
        Self(std::array::from_fn(|index| if index < STEPS { entry(index) } else { sample(last).round() } as i16 as i32))
    }

    pub(crate) fn at(&self, value: i32) -> i32 {
        let position = value.clamp(-32768, 32767) + 32768;
        let [base, next] = [0, 1].map(|next| self.0[(position >> 7) as usize + next]);
        let slope = i32::from((next - base) as i16);
        (base + ((slope * (position & 127) + 64) >> 7)) as i16 as i32
    }
}

/// The logistic function at each 24th from zero, times `2^16`, moved as the entries of [`Interpolated`] are.
static SIGMOID: LazyLock<[i64; 256]> = LazyLock::new(|| {
    let sigmoid = |index: f64| 65536.0 / (1.0 + (-index / 24.0).exp());
    let entry = |at: f64| sigmoid(at) + (sigmoid(at + 0.5) - (sigmoid(at) + sigmoid(at + 1.0)) / 2.0) / 2.0;
    std::array::from_fn(|index| if index < 255 { entry(index as f64).round() as i64 } else { 65535 })
});

/// `logistic` and `tanh` from 16 bits of some scale to 15 bits of fraction.
pub(crate) struct TableSigmoid {
    factor: i64,
    shift: u32,
    is_tanh: bool,
}

impl TableSigmoid {
    pub(crate) fn new(scale: f32, is_tanh: bool) -> Self {
        // A scale near one of these powers of two counts as that power.
        let snaps = |power: i32| (scale.log2() - power as f32).abs() < 1e-3;
        let power = [-12, -11][..=usize::from(is_tanh)].iter().find(|&&power| snaps(power));
        let factor = power.map_or(scale.into(), |&power| 2f64.powi(power)) * 3.0 * 4096.0;
        let shift = (0..31).find(|&shift| factor * f64::from(1 << shift) > 32767.0 / 2.0).unwrap_or(31);
        Self { factor: (factor * 2f64.powi(shift)) as i32 as i64, shift: shift as u32, is_tanh }
    }

    pub(crate) fn at(&self, value: i32) -> i32 {
        let scaled = (i64::from(value) * self.factor + (1 << self.shift >> 1)) >> self.shift;
        let (bits, top) = if self.is_tanh { (8, 0xFFFF << 8) } else { (9, 0x7FFF << 10) };
        let (index, between) = ((scaled.abs() >> bits) as usize, scaled.abs() & ((1 << bits) - 1));
        let upper = SIGMOID.get(index..index + 2).map_or(top, |ends| (ends[0] << bits) + between * (ends[1] - ends[0]));
        let level = if scaled >= 0 { upper } else { (1 << (16 + bits)) - upper - 1 };
        (if self.is_tanh { (level - (1 << 23) + (1 << 7)) >> 8 } else { (level + (1 << 9)) >> 10 }) as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The entries span 65535 steps but are read as if 65536, so a result may be that of the next input.
    #[test]
    fn tables_follow_their_functions() {
        let sine = Interpolated::new((1e-4, 0), (1.0 / 32768.0, 0), &|x| 0.9 * x.sin(), |x| x);
        let [logistic, tanh] = [false, true].map(|is_tanh| TableSigmoid::new(2e-4, is_tanh));
        for value in (-32768..32768).step_by(11) {
            let (x, near) =
                (f64::from(value) * 1e-4, |got: i32, real: f64| (f64::from(got) - real * 32768.0).abs() < 6.0);
            assert!(near(sine.at(value), 0.9 * x.sin()), "sine of {x}");
            assert!(near(logistic.at(value), 1.0 / (1.0 + (-2.0 * x).exp())), "logistic of {x}");
            assert!(near(tanh.at(value), (2.0 * x).tanh()), "tanh of {x}");
        }
    }
}
