//! An op's name and attributes, with names for its properties.

use std::rc::Rc;

use super::decoder::{Decoded, Decoder, Meaning, Spelled, Unread, unknown};
use super::layouts::layouts;

use super::reader::ByteReader;
use super::tree::EncodedOp;
use crate::import::Damage;
use crate::import::spelling::{self, joined};

/// Attributes with their names, which are spelled as in a dictionary.
#[derive(Default)]
pub(super) struct NamedEntries<'a>(pub Vec<(String, Rc<Spelled<'a>>)>);

impl<'a> NamedEntries<'a> {
    pub(super) fn of(decoder: &mut Decoder<'a>, dictionary: u64, place: ByteReader) -> Decoded<Self> {
        let dictionary = decoder.attribute(dictionary)?;
        let Meaning::Dictionary(pairs) = &dictionary.meaning else {
            return Err(place.damage("an op's attributes are no dictionary").into());
        };
        let mut entries = Vec::new();
        for &[name, value] in pairs {
            entries.push((spelling::name(&decoder.attribute(name)?.text).into(), decoder.attribute(value)?));
        }
        Ok(Self(entries))
    }

    pub(super) fn get(&self, name: &str) -> Option<&Rc<Spelled<'a>>> {
        self.0.iter().find(|(found, _)| found == name).map(|(_, value)| value)
    }

    pub(super) fn remove(&mut self, name: &str) -> Option<Rc<Spelled<'a>>> {
        Some(self.0.remove(self.0.iter().position(|(found, _)| found == name)?).1)
    }

    pub(super) fn add(&mut self, name: &str, value: Spelled<'a>) {
        self.0.push((name.into(), Rc::new(value)));
    }

    /// The entries between `open` and `close`, or nothing if there are none.
    pub(super) fn between(&self, open: &str, close: &str) -> String {
        let entries = joined(self.0.iter().map(|(name, value)| spelling::named(name, &value.text)));
        if self.0.is_empty() { entries } else { format!("{open}{entries}{close}") }
    }
}

pub(super) struct OpAttributes<'a> {
    pub name: String,
    /// Those that the op's definition gives it.
    pub properties: NamedEntries<'a>,
    pub others: NamedEntries<'a>,
}

impl<'a> OpAttributes<'a> {
    /// What cannot be read is left out, and noted in the decoder.
    pub(super) fn read(decoder: &mut Decoder<'a>, op: &EncodedOp<'a>) -> Self {
        let others = op.attributes.map(|index| NamedEntries::of(decoder, index, op.place));
        let mut others = or_noted(decoder, others);
        let properties = op.properties.map(|index| properties(decoder, op, index));
        let mut properties = or_noted(decoder, properties);
        if op.properties.is_none() {
            // Before version 5 they are among the others.
            for field in layouts(&op.name.full).iter().flat_map(|layout| layout.split(' ')) {
                let name = field.trim_end_matches(['?', '#']);
                properties.0.extend(others.remove(name).map(|value| (name.into(), value)));
            }
        }
        Self { name: op.name.full.clone(), properties, others }
    }
}

fn or_noted<'a>(decoder: &mut Decoder<'a>, entries: Option<Decoded<NamedEntries<'a>>>) -> NamedEntries<'a> {
    let entries = entries.transpose().unwrap_or_else(|unread| {
        // A stand-in for the dictionary is no damage of its own.
        if decoder.unread.is_none() || matches!(unread, Unread::Unknown(_)) {
            decoder.note(unread);
        }
        None
    });
    entries.unwrap_or_default()
}

enum Property {
    Attribute(u64),
    Sizes([u64; 2]),
}

fn properties<'a>(decoder: &mut Decoder<'a>, op: &EncodedOp<'a>, index: u64) -> Decoded<NamedEntries<'a>> {
    let mut bytes = *op.place.pick(&decoder.tables.properties, index, "list of properties")?;
    if !op.name.was_registered {
        return NamedEntries::of(decoder, bytes.varint()?, op.place);
    }
    let layouts = layouts(&op.name.full);
    let mut entries = NamedEntries::default();
    let Some(found) = layouts.iter().find_map(|layout| fitted(layout, bytes).ok()) else {
        // Many ops may share them, and each reads them again.
        decoder.spend(bytes.len())?;
        entries.add("mlirscope.properties", Spelled::plain(bytes.digest()?));
        decoder.note(unknown(if layouts.is_empty() { "its properties" } else { "this release's properties" }));
        return Ok(entries);
    };
    for (name, property) in found {
        match property {
            Property::Attribute(index) => entries.0.push((name.into(), decoder.attribute(index)?)),
            Property::Sizes(sizes) => entries.add(name, Spelled::plain(spelling::dense_array("i32", sizes))),
        }
    }
    Ok(entries)
}

/// Fails unless the layout accounts for every byte.
fn fitted(layout: &'static str, mut bytes: ByteReader) -> Result<Vec<(&'static str, Property)>, Damage> {
    let mut found = Vec::new();
    for field in layout.split(' ') {
        if let Some(name) = field.strip_suffix('?') {
            found.extend(bytes.optional()?.map(|index| (name, Property::Attribute(index))));
        } else if let Some(name) = field.strip_suffix('#') {
            found.push((name, Property::Sizes(group_sizes(&mut bytes)?)));
        } else {
            found.push((field, Property::Attribute(bytes.varint()?)));
        }
    }
    bytes.expect_end().map(|()| found)
}

/// Either the leading sizes, or those that are not zero, each with its index in its low bits.
fn group_sizes(reader: &mut ByteReader) -> Result<[u64; 2], Damage> {
    let mut sizes = [0; 2];
    let (count, is_sparse) = reader.flagged()?;
    let index_bits = if is_sparse && count > 0 { reader.varint()?.min(8) } else { 0 };
    for place in 0..count {
        let packed = reader.varint()?;
        let index = if is_sparse { packed % (1 << index_bits) } else { place };
        reader.pick(&sizes, index, "group")?;
        sizes[index as usize] = packed >> index_bits;
    }
    Ok(sizes)
}
