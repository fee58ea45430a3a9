//! Affine maps and integer sets.

use std::fmt;

use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AffineOperator {
    Add,
    Sub,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AffineTerm {
    Dimension(usize),
    Symbol(usize),
    Constant(i64),
    Negate,
    Apply(AffineOperator),
}

/// In postfix order, so that nothing recurses over a long sum.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct AffineExpr(pub(crate) SmallVec<[AffineTerm; 1]>);

/// A map, or a set: the points at which each result is zero or, unless it is an equality, more.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AffineMap {
    pub(crate) dimensions: usize,
    pub(crate) symbols: usize,
    pub(crate) results: Vec<AffineExpr>,
    /// For a set, whether each constraint is an equality.
    pub(crate) equalities: Option<Vec<bool>>,
}

impl AffineOperator {
    /// `None` for a divisor that is not positive.
    fn apply(self, a: i64, b: i64) -> Option<i64> {
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            _ if b <= 0 => return None,
            Self::Mod => a.rem_euclid(b),
            Self::FloorDiv => a.div_euclid(b),
            Self::CeilDiv => a.div_euclid(b) + i64::from(a.rem_euclid(b) != 0),
        })
    }

    pub(crate) fn text(self) -> &'static str {
        ["+", "-", "*", "mod", "floordiv", "ceildiv"][self as usize]
    }
}

impl AffineExpr {
    pub(crate) fn of(terms: &[AffineTerm]) -> Self {
        Self(terms.into())
    }

    /// The dimension that it is, if it is no more than one.
    pub(crate) fn as_dimension(&self) -> Option<usize> {
        if let [AffineTerm::Dimension(index)] = self.0[..] { Some(index) } else { None }
    }

    pub(crate) fn uses(&self, dimension: usize) -> bool {
        self.0.contains(&AffineTerm::Dimension(dimension))
    }

    /// A negation is a subtraction from zero.
    fn fold<T>(
        &self,
        leaf: impl Fn(AffineTerm) -> Option<T>,
        join: impl Fn(AffineOperator, T, T) -> Option<T>,
    ) -> Option<T> {
        let mut stack = SmallVec::<[T; 4]>::new();
        for &term in &self.0 {
            let value = match term {
                AffineTerm::Negate => join(AffineOperator::Sub, leaf(AffineTerm::Constant(0))?, stack.pop()?),
                AffineTerm::Apply(operator) => {
                    let right = stack.pop()?;
                    join(operator, stack.pop()?, right)
                }
                _ => leaf(term),
            };
            stack.push(value?);
        }
        stack.pop()
    }

    /// `None` if an input is missing, or a divisor is not positive.
    pub(crate) fn value(&self, dimensions: &[i64], symbols: &[i64]) -> Option<i64> {
        let leaf = |term| match term {
            AffineTerm::Dimension(index) => dimensions.get(index).copied(),
            AffineTerm::Symbol(index) => symbols.get(index).copied(),
            AffineTerm::Constant(value) => Some(value),
            _ => None,
        };
        self.fold(leaf, AffineOperator::apply)
    }

    /// The factor of each of so many dimensions and then a constant, if it is the sum of those.
    pub(crate) fn linear(&self, dimensions: usize) -> Option<Vec<i64>> {
        let leaf = |term| {
            let mut factors = vec![0; dimensions + 1];
            match term {
                AffineTerm::Dimension(index) if index < dimensions => factors[index] = 1,
                AffineTerm::Constant(value) => factors[dimensions] = value,
                _ => return None,
            }
            Some(factors)
        };
        let constant = |sum: &[i64]| sum[..dimensions].iter().all(|&factor| factor == 0).then(|| sum[dimensions]);
        let scaled = |sum: &[i64], by: i64| sum.iter().map(|factor| factor.checked_mul(by)).collect();
        self.fold(leaf, |operator, a, b| match operator {
            AffineOperator::Add => a.iter().zip(b).map(|(a, b)| a.checked_add(b)).collect(),
            AffineOperator::Sub => a.iter().zip(b).map(|(a, b)| a.checked_sub(b)).collect(),
            AffineOperator::Mul => constant(&b).map_or_else(|| scaled(&b, constant(&a)?), |by| scaled(&a, by)),
            _ => None,
        })
    }

    /// As MLIR prints it, with the names that `name` gives to dimensions and symbols.
    pub(crate) fn spelled(&self, name: &dyn Fn(AffineTerm) -> String) -> String {
        const SUM: u8 = 0;
        const PRODUCT: u8 = 1;
        const ATOM: u8 = 2;
        let bound = |(text, binding): (String, u8), least| if binding < least { format!("({text})") } else { text };
        let mut stack: Vec<(String, u8)> = Vec::new();
        for &term in &self.0 {
            let spelled = match term {
                AffineTerm::Constant(value) => (value.to_string(), ATOM),
                AffineTerm::Negate => (format!("-{}", bound(stack.pop().unwrap_or_default(), ATOM)), ATOM),
                AffineTerm::Apply(operator) => {
                    let is_sum = matches!(operator, AffineOperator::Add | AffineOperator::Sub);
                    let right = bound(stack.pop().unwrap_or_default(), if is_sum { PRODUCT } else { ATOM });
                    let left = bound(stack.pop().unwrap_or_default(), if is_sum { SUM } else { ATOM });
                    (left + " " + operator.text() + " " + &right, if is_sum { SUM } else { PRODUCT })
                }
                _ => (name(term), ATOM),
            };
            stack.push(spelled);
        }
        stack.pop().unwrap_or_default().0
    }
}

impl fmt::Display for AffineExpr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(&|term| match term {
            AffineTerm::Dimension(index) => format!("d{index}"),
            AffineTerm::Symbol(index) => format!("s{index}"),
            _ => String::new(),
        }))
    }
}

impl AffineMap {
    pub(crate) fn new(dimensions: usize, results: Vec<AffineExpr>) -> Self {
        Self { dimensions, results, ..Self::default() }
    }

    /// The map that picks these of so many dimensions.
    pub(crate) fn picking(dimensions: usize, picked: impl IntoIterator<Item = usize>) -> Self {
        Self::new(dimensions, picked.into_iter().map(|it| AffineExpr::of(&[AffineTerm::Dimension(it)])).collect())
    }
}

impl fmt::Display for AffineMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = |letter, count| (0..count).map(|index| format!("{letter}{index}")).collect::<Vec<_>>().join(", ");
        let symbols = if self.symbols == 0 { String::new() } else { format!("[{}]", names('s', self.symbols)) };
        let inputs = format!("({}){symbols}", names('d', self.dimensions));
        let result = |(index, result): (usize, &AffineExpr)| match &self.equalities {
            Some(equalities) => format!("{result} {} 0", if equalities[index] { "==" } else { ">=" }),
            None => result.to_string(),
        };
        let results = self.results.iter().enumerate().map(result).collect::<Vec<_>>().join(", ");
        match self.equalities {
            Some(_) => write!(f, "affine_set<{inputs} : ({results})>"),
            None => write!(f, "affine_map<{inputs} -> ({results})>"),
        }
    }
}
