//! The custom forms that are read exactly. Each gives the op that its generic form would.
//!
//! Most are one line of `table`, in the little language of `pattern`; the irregular ones are functions.

mod affine;
mod buffers;
mod device;
mod executor;
mod function;
mod hlo;
mod linalg;
mod linalg_body;
mod pattern;
mod structured;
mod table;
mod tfg;
mod tosa;

use std::sync::{LazyLock, OnceLock};

use pattern::PatternStep;
use rustc_hash::FxHashMap;

use super::builder::Draft;
use super::fault::Parsed;
use super::parser::Parser;

type Reader = for<'a> fn(&mut Parser<'a>, &mut Draft) -> Parsed<()>;

/// A pattern, compiled when first used.
pub(super) struct CustomForm {
    pattern: &'static str,
    steps: OnceLock<Vec<PatternStep>>,
}

impl CustomForm {
    pub(super) fn read(&self, parser: &mut Parser<'_>, draft: &mut Draft) -> Parsed<()> {
        pattern::follow(self.steps.get_or_init(|| pattern::compile(self.pattern)), parser, draft)
    }
}

/// By dialect, then by op name; `*` stands for the dialect's other ops.
static FORMS: LazyLock<FxHashMap<&str, FxHashMap<&str, CustomForm>>> = LazyLock::new(|| {
    let mut forms = FxHashMap::<_, FxHashMap<_, _>>::default();
    for (dialects, rows) in table::DIALECTS {
        for dialect in dialects.split(' ') {
            for (names, pattern) in rows.iter() {
                let entries =
                    names.split_whitespace().map(|name| (name, CustomForm { pattern, steps: OnceLock::new() }));
                forms.entry(dialect).or_default().extend(entries);
            }
        }
    }
    forms
});

pub(super) fn find(name: &str) -> Option<&'static CustomForm> {
    let (dialect, op) = name.split_once('.')?;
    let forms = FORMS.get(dialect)?;
    forms.get(op).or_else(|| forms.get("*"))
}

/// The full name of an op that is written without a dialect, as builtin ones are and standard ones once were.
pub(super) fn bare_name(word: &str, before_symbol: bool) -> Option<&'static str> {
    Some(match word {
        "module" => "builtin.module",
        "unrealized_conversion_cast" => "builtin.unrealized_conversion_cast",
        "func" => "func.func",
        "return" => "func.return",
        "call" => "func.call",
        "call_indirect" => "func.call_indirect",
        "constant" if before_symbol => "func.constant",
        "constant" => "arith.constant",
        "br" => "cf.br",
        "cond_br" => "cf.cond_br",
        "assert" => "cf.assert",
        "addf" => "arith.addf",
        "addi" => "arith.addi",
        "subf" => "arith.subf",
        "subi" => "arith.subi",
        "mulf" => "arith.mulf",
        "muli" => "arith.muli",
        "divf" => "arith.divf",
        "cmpf" => "arith.cmpf",
        "cmpi" => "arith.cmpi",
        "select" => "arith.select",
        "index_cast" => "arith.index_cast",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pattern_compiles_to_steps() {
        for (name, form) in FORMS.values().flatten() {
            assert!(!pattern::compile(form.pattern).is_empty(), "{name}");
        }
    }
}
