//! The facts of every op that we know of. An op stands in one row.
//!
//! Case, punctuation and a version do not count in a name, so `add` is also `tf.AddV2` and `vhlo.add_v1`. A bare name
//! holds in every dialect that has no row of its own for it. `stablehlo.` stands for MHLO and VHLO too, and `tf.`
//! for TFG.

mod arithmetic;
mod control;
mod layers;
mod movement;
mod state;

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Facts, Family, Purpose};
use super::products::Multiplying;
use crate::ir::Op;

type FactRows = &'static [(Facts, &'static str)];

const UNKNOWN: Facts = Facts::of(Family::Other).multiplying(Multiplying::Unknown);
const CONSTANT: Facts = Facts::of(Family::Constant);
const TERMINATOR: Facts = Facts::of(Family::Control).purpose(Purpose::Terminator);

/// For an op that no row names, by how its name ends. The first row is that of an op about which nothing is known.
const BY_ENDING: FactRows =
    &[(UNKNOWN, ""), (TERMINATOR, "return yield fetch condition terminator"), (CONSTANT, "const constant literal")];

const BY_NAME: [FactRows; 5] = [arithmetic::ROWS, control::ROWS, layers::ROWS, movement::ROWS, state::ROWS];

struct FactTable {
    facts: Vec<Facts>,
    by_name: FxHashMap<(&'static str, String), u16>,
}

static TABLE: LazyLock<FactTable> = LazyLock::new(|| {
    let rows = || BY_ENDING.iter().chain(BY_NAME.into_iter().flatten());
    let named = rows().zip(0..).skip(BY_ENDING.len());
    let by_name = named.flat_map(|((_, names), row)| names.split_whitespace().map(move |name| (key(name), row)));
    FactTable { facts: rows().map(|&(facts, _)| facts).collect(), by_name: by_name.collect() }
});

/// A name's dialect, if it has one, and the rest of it as every dialect spells it.
pub(super) fn key(name: &str) -> (&str, String) {
    let (dialect, short_name) = name.split_once('.').unwrap_or(("", name));
    let letters = short_name.chars().filter(char::is_ascii_alphanumeric);
    let mut stem: String = letters.map(|letter| letter.to_ascii_lowercase()).collect();
    if let [_, .., b'v', b'1'..=b'9'] = stem.as_bytes() {
        stem.truncate(stem.len() - 2);
    }
    let dialect = match dialect {
        "mhlo" | "vhlo" => "stablehlo",
        "tfg" => "tf",
        other => other,
    };
    (dialect, stem)
}

fn row_of(name: &str) -> u16 {
    let (dialect, stem) = key(name);
    let by_name: &FxHashMap<(&str, String), u16> = &TABLE.by_name;
    let named = [dialect, ""].into_iter().find_map(|dialect| by_name.get(&(dialect, stem.clone())).copied());
    let ends_so = |(_, endings): &(Facts, &str)| endings.split_whitespace().any(|ending| stem.ends_with(ending));
    named.unwrap_or_else(|| BY_ENDING.iter().position(ends_so).unwrap_or(0) as u16)
}

/// Whether a row names an op so, in any dialect.
pub(super) fn is_known(short_name: &str) -> bool {
    static STEMS: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| TABLE.by_name.keys().map(|(_, stem)| stem.as_str()).collect());
    !short_name.contains('.') && STEMS.contains(key(short_name).1.as_str())
}

impl Op<'_> {
    pub(super) fn facts(self) -> &'static Facts {
        let module = self.module;
        let rows = module.fact_rows.get_or_init(|| module.names.iter().map(|name| row_of(name)).collect());
        &TABLE.facts[usize::from(rows[self.name_index()])]
    }
}

#[test]
fn no_op_stands_in_two_rows() {
    let mut seen = std::collections::HashSet::new();
    let names = BY_NAME.into_iter().flatten().flat_map(|(_, names)| names.split_whitespace());
    assert_eq!(names.filter(|name| !seen.insert(key(name))).collect::<Vec<_>>(), [""; 0]);
}
