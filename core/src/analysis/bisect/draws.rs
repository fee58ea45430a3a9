//! Made-up inputs that can show a fault: several draws, each with values of another size.

use std::fmt;

use fastrand::Rng;

use super::findings::BisectOptions;
use super::needs::Needs;
use crate::analysis::contrast::Undefined;
use crate::analysis::contrast::carry::{calibrated, spread_over};
use crate::analysis::review::RealRange;
use crate::eval::{Datum, Given, Input, InputError, InputOrigin, Inputs, MadeUp};
use crate::ir::{Op, Value};
use crate::tensor::{self, DType, Tensor, quant};

/// An integer input of no more elements may be a shape, a list of axes or a count.
const MOST_SETTINGS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Spread {
    /// Given, or made up in the way that was asked for.
    AsAsked,
    Plain,
    Moderate,
    Large,
    Small,
    /// Equal elements, zeros, and halves to round.
    Ties,
    Mixed,
    /// A maximum that starts from zero shows only on these.
    Negative,
}

/// Each with the size of its dynamic dimensions.
const SERIES: [(Spread, usize); 7] = [
    (Spread::Plain, 1),
    (Spread::Moderate, 3),
    (Spread::Large, 2),
    (Spread::Small, 4),
    (Spread::Ties, 2),
    (Spread::Mixed, 1),
    (Spread::Negative, 2),
];

/// Which integer inputs are spread too. The others are zeros and ones, or what their use requires.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Integers {
    All,
    ButSettings,
    Indices,
}

/// One way to make up the inputs that nobody gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draw {
    /// From 1.
    number: usize,
    spread: Spread,
    dynamic_size: usize,
    integers: Integers,
    /// Whether any input has a dynamic dimension.
    has_sizes: bool,
    /// Each further dynamic dimension of an input is one larger.
    is_uneven: bool,
}

#[derive(Clone)]
pub(super) struct Argument {
    pub datum: Datum,
    pub is_made_up: bool,
    pub needs: Needs,
}

/// The name and shape of each made-up input with several dynamic dimensions, which grow from `size` on.
fn uneven_shapes(entry: Op<'_>, inputs: &Inputs, size: usize) -> Vec<(String, Vec<usize>)> {
    let each = inputs.each().iter().zip(entry.arguments()).enumerate();
    let shape = |(index, (input, argument)): (usize, (&Input, Value<'_>))| {
        let declared = argument.ty().shape().filter(|_| input.is_made_up())?;
        let mut next = size..;
        let shape = declared.iter().map(|&it| it.try_into().ok().or_else(|| next.next())).collect::<Option<_>>()?;
        (next.start > size + 1).then(|| (format!("arg{index}"), shape))
    };
    each.filter_map(shape).collect()
}

impl Draw {
    pub(super) const SERIES: usize = SERIES.len();

    /// The inputs that `run` would take.
    pub(super) fn as_asked(options: &BisectOptions) -> Self {
        let dynamic_size = options.dynamic_size.unwrap_or(1);
        Self {
            number: 1,
            spread: Spread::AsAsked,
            dynamic_size,
            integers: Integers::Indices,
            has_sizes: false,
            is_uneven: false,
        }
    }

    /// The draw with this index, and then ever tamer forms of it for a program that fails on that.
    pub(super) fn forms(index: usize, entry: Op<'_>, options: &BisectOptions, asked: &Inputs) -> Vec<Self> {
        let (spread, size) = SERIES[index % SERIES.len()];
        let may_be_uneven = size > 1 && options.dynamic_size.is_none() && !uneven_shapes(entry, asked, size).is_empty();
        let made_up = || asked.each().iter().filter(|input| input.is_made_up());
        let has_sizes = made_up().any(|input| matches!(input.origin, InputOrigin::MadeUp { chose_sizes: true, .. }));
        let has_integers = made_up().filter_map(|input| input.value.as_tensor()).any(|it| it.dtype().is_integer());
        let mut sizes = vec![options.dynamic_size.unwrap_or(size), options.dynamic_size.unwrap_or(1)];
        sizes.dedup();
        sizes.truncate(if has_sizes { 2 } else { 1 });
        let integers = [Integers::All, Integers::ButSettings, Integers::Indices];
        let integers = &integers[if has_integers && spread != Spread::Plain { 0 } else { 2 }..];
        let sizes =
            may_be_uneven.then_some((size, true)).into_iter().chain(sizes.into_iter().map(|size| (size, false)));
        let form = |(dynamic_size, is_uneven), integers| Self {
            number: index + 1,
            spread,
            dynamic_size,
            integers,
            has_sizes,
            is_uneven,
        };
        sizes.flat_map(|size| integers.iter().map(move |&integers| form(size, integers))).collect()
    }

    pub(super) fn is_as_asked(self) -> bool {
        self.spread == Spread::AsAsked
    }

    /// Whether its values are larger or smaller than a model in half precision is made for.
    pub(super) fn is_extreme(self) -> bool {
        matches!(self.spread, Spread::Large | Spread::Small | Spread::Mixed)
    }

    pub(super) fn spreads_integers(self) -> bool {
        self.integers != Integers::Indices
    }

    pub(super) fn undefined(self) -> Undefined {
        match self.spread {
            Spread::AsAsked => Undefined::Nowhere,
            Spread::Plain => Undefined::Nan,
            _ => Undefined::NanOrInfinite,
        }
    }

    pub(super) fn inputs(self, entry: Op<'_>, given: &Given, options: &BisectOptions) -> Result<Inputs, InputError> {
        let seed = options.seed.wrapping_add((self.number as u64 - 1) << 40);
        let fill = options.fill.unwrap_or_default();
        let made_up = MadeUp { fill, seed, dynamic_size: self.dynamic_size, memory: options.limits.memory };
        let even = Inputs::new(entry, given, &made_up)?;
        if !self.is_uneven {
            return Ok(even);
        }
        let mut given = given.clone();
        for (name, shape) in uneven_shapes(entry, &even, self.dynamic_size) {
            given.add_shape(&name, shape);
        }
        Inputs::new(entry, &given, &made_up)
    }

    /// `needs` has one entry for each argument, or none.
    pub(super) fn arguments(
        self,
        entry: Op<'_>,
        given: &Given,
        needs: &[Needs],
        options: &BisectOptions,
    ) -> Result<Vec<Argument>, InputError> {
        let inputs = self.inputs(entry, given, options)?;
        let mut random = Rng::with_seed(options.seed.wrapping_mul(1021).wrapping_add(self.number as u64));
        let each = inputs.each().iter().zip(entry.arguments()).enumerate().map(|(index, (input, argument))| {
            let needs = needs.get(index).copied().unwrap_or_default();
            let is_made_up = input.is_made_up();
            let datum = match is_made_up && !self.is_as_asked() {
                true => self.spread_out(&input.value, needs, calibrated(argument), &mut random),
                false => input.value.clone(),
            };
            Argument { datum, is_made_up, needs }
        });
        Ok(each.collect())
    }

    fn spread_out(self, plain: &Datum, needs: Needs, range: Option<RealRange>, random: &mut Rng) -> Datum {
        let Datum::Tensor(tensor) = plain else {
            let Datum::Tuple(parts) = plain else { return plain.clone() };
            return Datum::Tuple(parts.iter().map(|part| self.spread_out(part, needs, None, random)).collect());
        };
        let spread = match (range, tensor.dtype()) {
            (Some(range), _) => self.within(range, tensor, random),
            (_, DType::Float(_)) => {
                let value = |_| Some(self.float(random)).map(|it| if needs.is_positive { it.abs() } else { it });
                let values: Vec<f64> = (0..tensor.len()).filter_map(value).collect();
                Tensor::from_floats(tensor.element(), tensor.shape(), &values)
            }
            (_, dtype) if dtype.is_integer() && tensor.quant().is_none() && self.spreads(tensor, needs) => {
                let values: Vec<i64> = (0..tensor.len()).map(|_| self.integer(dtype, needs, random)).collect();
                Tensor::from_ints(dtype, tensor.shape(), &values)
            }
            _ => return plain.clone(),
        };
        spread.map_or_else(|_| plain.clone(), Datum::from)
    }

    fn spreads(self, integers: &Tensor, needs: Needs) -> bool {
        match self.integers {
            Integers::All => true,
            Integers::ButSettings => needs.limit.is_some() || integers.len() > MOST_SETTINGS,
            Integers::Indices => needs.limit.is_some() && self.spread != Spread::Plain,
        }
    }

    /// A quantized model promises nothing outside the range that it was calibrated for.
    fn within(self, range: RealRange, like: &Tensor, random: &mut Rng) -> tensor::Result<Tensor> {
        let near_zero = |share: f64| {
            let zero = 0f64.max(range.min).min(range.max);
            RealRange { min: zero + (range.min - zero) * share, max: zero + (range.max - zero) * share }
        };
        let reals = match self.spread {
            Spread::Large | Spread::Mixed => {
                let value = |_| range.min + (range.max - range.min) * random.f64();
                Tensor::from_floats(DType::F32, like.shape(), &(0..like.len()).map(value).collect::<Vec<_>>())?
            }
            Spread::Small => spread_over(near_zero(0.25), like.shape(), random.u64(..))?,
            _ => spread_over(range, like.shape(), random.u64(..))?,
        };
        match like.quant() {
            Some(_) => quant::quantize(&reals, like.element()),
            None => Tensor::from_floats(like.element(), like.shape(), &reals.floats()),
        }
    }

    fn float(self, random: &mut Rng) -> f64 {
        let unit = 2.0 * random.f64() - 1.0;
        match self.spread {
            Spread::AsAsked | Spread::Plain => unit,
            Spread::Moderate => 10.0 * unit,
            Spread::Large => 400.0 * unit,
            Spread::Small => 1e-3 * unit,
            Spread::Negative => -10.0 * unit.abs(),
            Spread::Ties => (6.0 * unit).round() / 2.0,
            Spread::Mixed => unit.signum() * 10f64.powf(8.0 * random.f64() - 4.0),
        }
    }

    fn integer(self, dtype: DType, needs: Needs, random: &mut Rng) -> i64 {
        let (least, most) = dtype.int_range();
        let least = if needs.is_positive { 0 } else { least };
        let mut between = |low: i128, high: i128| random.i128(low.max(least).min(most)..=high.min(most).max(least));
        let value = match (needs.limit, self.spread) {
            // The last row is the likeliest to be lost.
            (Some(limit), Spread::Ties) => between(0, 1) * (i128::from(limit) - 1).max(0).min(most),
            (Some(limit), _) => between(0, (i128::from(limit) - 1).max(0)),
            (_, Spread::AsAsked | Spread::Plain | Spread::Moderate) => between(1, 9),
            (_, Spread::Large) => between(-400, 400),
            (_, Spread::Small) => between(least, most),
            (_, Spread::Ties) => between(-3, 3),
            (_, Spread::Negative) => between(-9, -1),
            (_, Spread::Mixed) => between(least, most) >> random.u32(0..dtype.bits()),
        };
        value as i64
    }
}

/// Such as `draw 2 (floats up to 10, dynamic sizes 3)`.
impl fmt::Display for Draw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (floats, integers) = match self.spread {
            Spread::AsAsked => return f.write_str("the inputs as asked"),
            Spread::Plain => ("floats up to 1", ""),
            Spread::Moderate => ("floats up to 10", "integers from 1 to 9"),
            Spread::Large => ("floats up to 400", "integers up to 400"),
            Spread::Small => ("floats up to 0.001", "integers over their whole range"),
            Spread::Negative => ("negative floats", "negative integers"),
            Spread::Ties => ("halves up to 3", "integers up to 3"),
            Spread::Mixed => ("floats from 0.0001 to 10,000", "integers of every size"),
        };
        write!(f, "draw {} ({floats}", self.number)?;
        if self.spreads_integers() {
            write!(f, ", {integers}")?;
        }
        if self.has_sizes {
            write!(f, ", dynamic sizes {}{}", self.dynamic_size, if self.is_uneven { " and up" } else { "" })?;
        }
        f.write_str(")")
    }
}
