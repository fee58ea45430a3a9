//! The ops of a file, with their regions and values. Everything else about them is still an index.

use std::ops::Range;

use super::reader::ByteReader;
use super::tables::{self, OpName, Tables, version};
use super::{MOST_NESTING, too_deep, with_stack};
use crate::import::Damage;

const HAS_ATTRIBUTES: u8 = 1;
const HAS_RESULTS: u8 = 1 << 1;
const HAS_OPERANDS: u8 = 1 << 2;
const HAS_SUCCESSORS: u8 = 1 << 3;
const HAS_REGIONS: u8 = 1 << 4;
const HAS_USE_ORDERS: u8 = 1 << 5;
const HAS_PROPERTIES: u8 = 1 << 6;

/// Values are indices into [`OpTree::values`].
pub(super) struct EncodedOp<'a> {
    pub name: &'a OpName,
    /// Where it starts, for messages.
    pub place: ByteReader<'a>,
    pub location: u64,
    pub attributes: Option<u64>,
    pub properties: Option<u64>,
    pub results: Range<usize>,
    pub operands: Vec<usize>,
    pub successors: Vec<u64>,
    pub regions: Vec<Vec<EncodedBlock<'a>>>,
    /// Why its regions are not whole.
    pub damage: Option<Damage>,
}

#[derive(Default)]
pub(super) struct EncodedBlock<'a> {
    pub arguments: Range<usize>,
    pub ops: Vec<EncodedOp<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct EncodedValue {
    pub ty: u64,
    pub location: Option<u64>,
}

pub(super) struct OpTree<'a> {
    pub top: Vec<EncodedBlock<'a>>,
    /// `None` for a value that a region counts, but that was never defined.
    pub values: Vec<Option<EncodedValue>>,
    /// What ended the reading early.
    pub damage: Option<Damage>,
}

/// What the ops of one region may refer to.
struct RegionLimits {
    blocks: usize,
    /// The region's values that are yet to be defined.
    undefined: Range<usize>,
    /// Where the values in its scope start within `visible`.
    scope: usize,
    depth: usize,
}

struct TreeReader<'a> {
    tables: &'a Tables<'a>,
    values: Vec<Option<EncodedValue>>,
    /// The values of the open regions. An operand counts from the start of the innermost isolated one.
    visible: Vec<usize>,
}

impl<'a> OpTree<'a> {
    pub(super) fn read(tables: &'a Tables<'a>) -> Self {
        let mut tree = TreeReader { tables, values: Vec::new(), visible: Vec::new() };
        let mut limits = RegionLimits { blocks: 1, undefined: 0..0, scope: 0, depth: 0 };
        let mut reader = tables.ops;
        let mut top = Vec::new();
        let outcome = tree.block(&mut reader, &mut limits, &mut top).and_then(|()| reader.expect_end());
        Self { top, values: tree.values, damage: outcome.err() }
    }
}

impl<'a> TreeReader<'a> {
    fn define(
        &mut self,
        reader: &mut ByteReader<'a>,
        limits: &mut RegionLimits,
        read: impl Fn(&mut ByteReader) -> Result<EncodedValue, Damage>,
    ) -> Result<Range<usize>, Damage> {
        let first = limits.undefined.start;
        for _ in 0..reader.count()? {
            let index =
                limits.undefined.next().ok_or_else(|| reader.damage("a region has more values than it says"))?;
            self.values[index] = Some(read(reader)?);
        }
        Ok(first..limits.undefined.start)
    }

    fn block(
        &mut self,
        reader: &mut ByteReader<'a>,
        limits: &mut RegionLimits,
        region: &mut Vec<EncodedBlock<'a>>,
    ) -> Result<(), Damage> {
        let (count, has_arguments) = reader.flagged()?;
        let version = self.tables.version;
        let block = region.push_mut(EncodedBlock::default());
        if has_arguments {
            block.arguments = self.define(reader, limits, |reader| {
                let (ty, has_location) =
                    if version >= version::OPTIONAL_LOCATIONS { reader.flagged()? } else { (reader.varint()?, true) };
                Ok(EncodedValue { ty, location: has_location.then(|| reader.varint()).transpose()? })
            })?;
            if version >= version::USE_ORDERS && reader.boolean()? {
                skip_use_orders(reader, block.arguments.len())?;
            }
        }
        for _ in 0..count {
            let (op, has_regions) = self.op_without_regions(reader, limits)?;
            let op = block.ops.push_mut(op);
            if has_regions {
                with_stack(|| self.regions(reader, limits, op))?;
            }
        }
        Ok(())
    }

    fn op_without_regions(
        &mut self,
        reader: &mut ByteReader<'a>,
        limits: &mut RegionLimits,
    ) -> Result<(EncodedOp<'a>, bool), Damage> {
        let place = *reader;
        let name = reader.item(&self.tables.op_names, "op name")?;
        let mask = reader.byte()?;
        let has = |part: u8| mask & part != 0;
        let location = reader.varint()?;
        let attributes = has(HAS_ATTRIBUTES).then(|| reader.varint()).transpose()?;
        let properties = has(HAS_PROPERTIES).then(|| reader.varint()).transpose()?;
        let result = |reader: &mut ByteReader| Ok(EncodedValue { ty: reader.varint()?, location: None });
        let results = if has(HAS_RESULTS) { self.define(reader, limits, result)? } else { 0..0 };
        let operand = |reader: &mut ByteReader| reader.item(&self.visible[limits.scope..], "value").copied();
        let operands = if has(HAS_OPERANDS) { reader.list(operand)? } else { Vec::new() };
        let successors = if has(HAS_SUCCESSORS) { reader.list(ByteReader::varint)? } else { Vec::new() };
        if let Some(block) = successors.iter().find(|&&block| block >= limits.blocks as u64) {
            return Err(reader.damage(format_args!("there is no block {block} to branch to")));
        }
        if has(HAS_USE_ORDERS) {
            skip_use_orders(reader, results.len())?;
        }
        let regions = Vec::new();
        let op = EncodedOp {
            name,
            place,
            location,
            attributes,
            properties,
            results,
            operands,
            successors,
            regions,
            damage: None,
        };
        Ok((op, has(HAS_REGIONS)))
    }

    /// Regions in a section of their own have a known end, so reading goes on after damage to them.
    fn regions(
        &mut self,
        reader: &mut ByteReader<'a>,
        outer: &RegionLimits,
        op: &mut EncodedOp<'a>,
    ) -> Result<(), Damage> {
        let mut is_contained = false;
        let mut read = || {
            if outer.depth == MOST_NESTING {
                return Err(too_deep(*reader));
            }
            let (count, is_isolated) = reader.flagged()?;
            let scope = if is_isolated { self.visible.len() } else { outer.scope };
            is_contained = is_isolated && self.tables.version >= version::NESTED_SECTIONS;
            let mut section = is_contained.then(|| nested_section(reader)).transpose().inspect_err(|_| {
                is_contained = false;
            })?;
            let reader = section.as_mut().unwrap_or(reader);
            for _ in 0..reader.fitting(count)? {
                self.region(reader, scope, outer.depth + 1, op.regions.push_mut(Vec::new()))?;
            }
            section.map_or(Ok(()), |section| section.expect_end())
        };
        let outcome = read();
        op.damage = outcome.clone().err();
        if is_contained { Ok(()) } else { outcome }
    }

    fn region(
        &mut self,
        reader: &mut ByteReader<'a>,
        scope: usize,
        depth: usize,
        region: &mut Vec<EncodedBlock<'a>>,
    ) -> Result<(), Damage> {
        let blocks = reader.count()?;
        if blocks == 0 {
            return Ok(());
        }
        let count = reader.count()?;
        let undefined = self.values.len()..self.values.len() + count;
        if undefined.end as u64 > self.tables.ops.len() {
            return Err(reader.damage("the regions count more values than the file can hold"));
        }
        self.values.resize(undefined.end, None);
        let outside = self.visible.len();
        self.visible.extend(undefined.clone());
        let mut limits = RegionLimits { blocks, undefined, scope, depth };
        let outcome = (0..blocks).try_for_each(|_| self.block(reader, &mut limits, region));
        self.visible.truncate(outside);
        outcome
    }
}

fn nested_section<'a>(reader: &mut ByteReader<'a>) -> Result<ByteReader<'a>, Damage> {
    match tables::section_header(reader)? {
        (tables::OPS, length) => reader.take(length),
        (id, _) => Err(reader.damage(format_args!("an op's regions have the section id {id}"))),
    }
}

/// The order in which a value's uses are linked means nothing to us, but its length is not given.
fn skip_use_orders(reader: &mut ByteReader, values: usize) -> Result<(), Damage> {
    for _ in 0..if values > 1 { reader.count()? } else { 1 } {
        if values > 1 {
            let _value = reader.varint()?;
        }
        let (uses, _is_in_pairs) = reader.flagged()?;
        for _ in 0..uses {
            reader.varint()?;
        }
    }
    Ok(())
}
