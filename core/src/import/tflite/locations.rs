//! Where in the source each operator came from, which the converter may keep in a flatbuffer of its own.

use super::model::{Operator, Subgraph};
use crate::import::flatbuffer::{Flatbuffer, Table};
use crate::import::spelling::{joined, quoted};
use crate::import::{Damage, Printout};
use crate::source::ByteRange;

pub(super) const METADATA_NAME: &str = "debug_metadata";
const MOST_NESTED: usize = 2000;

/// For each operator of each subgraph, the numbers of its location aliases.
#[derive(Default)]
pub(super) struct DebugLocations(Vec<Vec<Vec<u32>>>);

impl DebugLocations {
    /// Prints the aliases, each after those that it uses.
    pub(super) fn print(bytes: ByteRange, out: &mut Printout) -> Result<Self, Damage> {
        let buffer = Flatbuffer::new(bytes);
        let Some(&conversion) = buffer.root()?.tables(1)?.first() else { return Ok(Self::default()) };
        let kinds: Vec<u8> = conversion.scalars(1)?;
        let tables = conversion.tables(2)?;
        let mut aliases = AliasPrinter { conversion, is_printed: vec![false; tables.len()], tables, out };
        let mut of_operator = |operator: Table| {
            const LOCATION: u8 = 1;
            let mut numbers: Vec<u32> = operator.scalars(0)?;
            numbers.retain(|&number| kinds.get(number as usize) == Some(&LOCATION));
            numbers.iter().try_for_each(|&number| aliases.alias(number, 0).map(drop))?;
            Ok(numbers)
        };
        let of_subgraph = |subgraph: Table| subgraph.tables(0)?.into_iter().map(&mut of_operator).collect();
        conversion.tables(0)?.into_iter().map(of_subgraph).collect::<Result<_, Damage>>().map(Self)
    }

    pub(super) fn of(&self, graph: &Subgraph, operator: &Operator) -> impl Iterator<Item = String> {
        let index = |table: Table, slot| usize::try_from(table.scalar::<i32>(slot).ok()??).ok();
        let numbers = || self.0.get(index(graph.table, 5)?)?.get(index(operator.table, 13)?);
        numbers().into_iter().flatten().map(|number| format!("#loc{number}"))
    }
}

struct AliasPrinter<'a> {
    conversion: Table<'a>,
    tables: Vec<Table<'a>>,
    is_printed: Vec<bool>,
    out: &'a mut Printout,
}

impl AliasPrinter<'_> {
    fn alias(&mut self, number: u32, depth: usize) -> Result<String, Damage> {
        let missing = || self.conversion.damage(format_args!("there is no location {number}"));
        let wrapper = *self.tables.get(number as usize).ok_or_else(missing)?;
        if depth == MOST_NESTED {
            return Err(wrapper.damage("a location holds itself"));
        }
        if !self.is_printed[number as usize] {
            let table = wrapper.table(1)?.unwrap_or(wrapper.emptied());
            let text = || Ok::<_, Damage>(quoted(table.string(0)?.unwrap_or_default().as_bytes()));
            let mut inner = |number| stacker::maybe_grow(1 << 16, 1 << 20, || self.alias(number, depth + 1));
            let location = match wrapper.get::<u8>(0)? {
                1 => format!("callsite({} at {})", inner(table.get(0)?)?, inner(table.get(1)?)?),
                2 => format!("{}:{}:{}", text()?, table.get::<u32>(1)?, table.get::<u32>(2)?),
                3 => format!(
                    "fused[{}]",
                    joined(table.scalars(0)?.into_iter().map(inner).collect::<Result<Vec<_>, _>>()?)
                ),
                4 => format!("{}({})", text()?, inner(table.get(1)?)?),
                5 => inner(table.get(1)?)?,
                _ => "unknown".into(),
            };
            writeln!(self.out, "#loc{number} = loc({location})");
            self.is_printed[number as usize] = true;
        }
        Ok(format!("#loc{number}"))
    }
}
