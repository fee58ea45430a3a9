//! A sum of which some parts may be unknown.

use std::iter::Sum;
use std::ops::Add;

use crate::wording::{grouped, short_number};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Amount {
    /// The sum of the parts that are known.
    known: f64,
    is_partial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Count,
    Bytes,
}

impl Amount {
    pub(super) const UNKNOWN: Self = Self { known: 0.0, is_partial: true };

    pub fn exact(self) -> Option<f64> {
        (!self.is_partial).then_some(self.known)
    }

    pub(crate) fn known(self) -> f64 {
        self.known
    }

    pub(super) fn larger(self, other: Self) -> Self {
        Self { known: self.known.max(other.known), is_partial: self.is_partial || other.is_partial }
    }

    /// Of a body that runs an unknown number of times, one turn is counted.
    pub(super) fn times(self, turns: Option<f64>) -> Self {
        match turns {
            Some(turns) => Self { known: self.known * turns, ..self },
            None => Self { is_partial: self.is_partial || self.known > 0.0, ..self },
        }
    }

    fn figure(self, unit: Unit) -> String {
        let (base, names) = match unit {
            Unit::Count if self.known < 10_000.0 => return grouped(self.known as usize),
            Unit::Count => (1000f64, ["", "k", "M", "G", "T", "P"]),
            Unit::Bytes => (1024f64, ["B", "KiB", "MiB", "GiB", "TiB", "PiB"]),
        };
        let power = (1..names.len()).take_while(|&power| self.known >= base.powi(power as i32)).count();
        format!("{} {}", short_number(self.known / base.powi(power as i32)), names[power])
    }

    /// `1.81 G`, `unknown`, or `unknown; 12 k counted`.
    pub fn text(self, unit: Unit) -> String {
        match (self.is_partial, self.known) {
            (false, _) => self.figure(unit),
            (true, 0.0) => "unknown".into(),
            (true, _) => format!("unknown; {} counted", self.figure(unit)),
        }
    }

    pub fn counted(self, noun: &str) -> String {
        match (self.is_partial, self.known) {
            (false, 1.0) => format!("1 {noun}"),
            (false, _) => format!("{} {noun}s", self.figure(Unit::Count)),
            (true, _) => format!("{noun}s {}", self.text(Unit::Count)),
        }
    }
}

impl From<Option<f64>> for Amount {
    fn from(amount: Option<f64>) -> Self {
        amount.map_or(Self::UNKNOWN, |known| Self { known, is_partial: false })
    }
}

impl Add for Amount {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { known: self.known + other.known, is_partial: self.is_partial || other.is_partial }
    }
}

impl Sum for Amount {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::default(), Add::add)
    }
}

/// A whole number, or `null` if any part is unknown.
impl serde::Serialize for Amount {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.exact().map(|amount| amount as u128).serialize(serializer)
    }
}
