//! The options of a Flex op, which is a TensorFlow op inside a TFLite model.

use std::collections::BTreeMap;

use prost::Message;

use crate::ir::{Attr, NamedAttr};

#[derive(Message)]
struct NodeDef {
    #[prost(btree_map = "string, message", tag = "5")]
    attributes: BTreeMap<String, AttrValue>,
}

/// One value or a list of them: TensorFlow's two messages number their fields alike.
#[derive(PartialEq, Message)]
struct AttrValue {
    #[prost(message, optional, boxed, tag = "1")]
    list: Option<Box<AttrValue>>,
    #[prost(bytes = "vec", repeated, tag = "2")]
    strings: Vec<Vec<u8>>,
    #[prost(int64, repeated, tag = "3")]
    ints: Vec<i64>,
    #[prost(float, repeated, tag = "4")]
    floats: Vec<f32>,
    #[prost(bool, repeated, tag = "5")]
    flags: Vec<bool>,
    #[prost(int32, repeated, tag = "6")]
    types: Vec<i32>,
    #[prost(message, repeated, tag = "7")]
    shapes: Vec<TensorShape>,
}

#[derive(PartialEq, Message)]
struct TensorShape {
    #[prost(message, repeated, tag = "2")]
    dimensions: Vec<Dimension>,
    #[prost(bool, tag = "3")]
    is_unranked: bool,
}

#[derive(PartialEq, Message)]
struct Dimension {
    #[prost(int64, tag = "1")]
    size: i64,
}

impl AttrValue {
    fn items(&self) -> impl Iterator<Item = Attr> {
        let strings = self.strings.iter().map(|bytes| Attr::String(bytes[..].into()));
        let ints = self.ints.iter().map(|&number| Attr::Int(number, None));
        let floats = self.floats.iter().map(|&number| Attr::Float(number.into(), None));
        let flags = self.flags.iter().copied().map(Attr::Bool);
        strings.chain(ints).chain(floats).chain(flags).chain(self.shapes.iter().map(TensorShape::to_attr))
    }
}

impl TensorShape {
    fn to_attr(&self) -> Attr {
        let size = |&Dimension { size }: &Dimension| if size < 0 { "?".into() } else { size.to_string() };
        let sizes = if self.is_unranked { vec!["*".into()] } else { self.dimensions.iter().map(size).collect() };
        Attr::Opaque(format!("#tf_type.shape<{}>", sizes.join("x")).into())
    }
}

/// The op's attributes, but for its types, which it reads from its results. `None` if the options are damaged, or
/// hold a tensor or a function.
pub(crate) fn flex_attributes(options: &[u8]) -> Option<Vec<NamedAttr>> {
    let attributes = NodeDef::decode(node(options)?).ok()?.attributes.into_iter();
    let wanted = attributes.filter(|(name, value)| !name.starts_with('_') && value.types.is_empty());
    let attr = |(name, value): (String, AttrValue)| {
        let value = match &value.list {
            Some(list) => Attr::Array(list.items().collect()),
            None => value.items().next()?,
        };
        Some(NamedAttr { name: name.as_str().into(), value })
    };
    wanted.map(attr).collect()
}

/// The options are a FlexBuffer: a vector of the op's name and its serialized `NodeDef`.
fn node(buffer: &[u8]) -> Option<&[u8]> {
    let number = |at: usize, width: usize| {
        let bytes = buffer.get(at..)?.get(..width).filter(|bytes| bytes.len() <= size_of::<usize>())?;
        Some(bytes.iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    };
    // A slot holds the distance back to its value, and a type's low bits give the width of that value's own slots.
    let follow = |slot: usize, width: usize| slot.checked_sub(number(slot, width)?);
    let width_of = |packed_type: u8| 1usize << (packed_type & 3);
    let (rest, &[root_type, root_width]) = buffer.split_last_chunk()?;
    let vector = follow(rest.len().checked_sub(root_width.into())?, root_width.into())?;
    let width = width_of(root_type);
    let node = follow(vector + width, width)?;
    let length_width = width_of(*buffer.get(vector + 2 * width + 1)?);
    buffer[node..].get(..number(node.checked_sub(length_width)?, length_width)?)
}
