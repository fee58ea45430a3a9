//! MLIR bytecode, which StableHLO's portable artifacts are too.
//!
//! `tables` finds the parts of a file, `tree` reads its ops, `decoder` spells their attributes and types with one file
//! for each dialect, and `printer` prints them. VHLO is upgraded to StableHLO on the way.

mod affine;
mod attributes;
mod builtin;
mod decoder;
mod forms;
mod layouts;
mod numbers;
mod printer;
mod quant;
mod reader;
mod sdy;

mod stablehlo;
mod tables;
mod tree;
mod upgrade;
mod vhlo;

use decoder::Decoder;
use printer::Printer;
use reader::{ByteReader, Pages};
use tables::Tables;
use tree::OpTree;

use super::spelling::quoted;
use super::{Damage, Printout};
use crate::source::ByteRange;

pub(super) const MAGIC: &[u8] = b"ML\xEFR";

/// As deep as the parser can be asked to go.
const MOST_NESTING: usize = 4000;

fn too_deep(place: ByteReader) -> Damage {
    place.damage(format_args!("nesting is past the limit of {MOST_NESTING} levels, which cannot be raised"))
}

fn with_stack<T>(recurse: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, recurse)
}

/// What the file around some bytecode adds to its module.
#[derive(Default)]
pub(super) struct ModuleSetting<'a> {
    pub name: Option<&'a str>,
    /// Names and values, as text.
    pub attributes: &'a [(&'a str, String)],
    /// Keeps its aliases apart from those of a module that it will be part of.
    pub alias_suffix: &'a str,
}

pub(super) fn recognizes(head: &[u8], _: &ByteRange) -> bool {
    head.starts_with(MAGIC)
}

pub(super) fn print(file: &ByteRange, out: &mut Printout) -> Result<(), Damage> {
    print_module(file, &ModuleSetting::default(), out)
}

/// Prints nothing if no op can be read, or if the text would be past its limit.
pub(super) fn print_module(file: &ByteRange, setting: &ModuleSetting, out: &mut Printout) -> Result<(), Damage> {
    let pages = Pages::new(file);
    let tables = Tables::read(pages.reader())?;
    let tree = OpTree::read(&tables);
    let damage = tables.damage.clone().or(tree.damage.clone());
    if tree.top.iter().all(|block| block.ops.is_empty()) {
        return Err(damage.unwrap_or_else(|| tables.ops.damage("it holds no op")));
    }
    out.begin_module(setting.name);
    writeln!(out, "// Bytecode of version {}, written by {}", tables.version, quoted(&tables.producer));
    let decoder = Decoder::new(&pages, &tables, setting.alias_suffix, out);
    Printer::print(decoder, &tree, setting.attributes).inspect_err(|_| out.abandon_module())?;
    damage.map_or(Ok(()), Err)
}
