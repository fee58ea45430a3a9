//! The options of a Flex op, which is a TensorFlow op inside a TFLite model: its name and its `NodeDef`.

use std::collections::BTreeMap;

use prost::Message;

use super::flexbuffer::{self, FlexValue};
use crate::ir::{Attr, NamedAttr};

/// TensorFlow's, in the order of their codes.
const DATA_TYPES: &str = "invalid float32 float64 int32 uint8 int16 int8 string complex64 int64 bool qint8 quint8 qint32 \
    bfloat16 qint16 quint16 uint16 complex128 float16 resource variant uint32 uint64";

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
        let types = self.types.iter().map(|&code| match DATA_TYPES.split(' ').nth(code as usize) {
            Some(name) => Attr::String(name.as_bytes().into()),
            None => Attr::Int(code.into(), None),
        });
        strings.chain(ints).chain(floats).chain(flags).chain(types).chain(self.shapes.iter().map(TensorShape::to_attr))
    }

    fn to_attr(&self) -> Option<Attr> {
        self.list.as_ref().map_or_else(|| self.items().next(), |list| Some(Attr::Array(list.items().collect())))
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
    let wanted = node_attributes(options)?.filter(|(_, value)| value.types.is_empty());
    wanted.map(|(name, value)| Some(NamedAttr { name: name.as_str().into(), value: value.to_attr()? })).collect()
}

/// All of them, for a reader. A tensor or a function is only named.
pub(super) fn shown_attributes(options: &[u8]) -> Option<Vec<(String, Attr)>> {
    Some(node_attributes(options)?.map(|(name, value)| (name, value.to_attr().unwrap_or(Attr::Unit))).collect())
}

fn node_attributes(options: &[u8]) -> Option<impl Iterator<Item = (String, AttrValue)>> {
    let FlexValue::List(parts) = flexbuffer::read(options)? else { return None };
    let [_, FlexValue::Bytes(node)] = parts[..] else { return None };
    Some(NodeDef::decode(node).ok()?.attributes.into_iter().filter(|(name, _)| !name.starts_with('_')))
}
