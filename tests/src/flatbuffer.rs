//! Writes FlatBuffers for tests, sound or not. Nothing in them is aligned.

#[derive(Clone)]
pub enum Field {
    Inline(Vec<u8>),
    /// A count, and the bytes of that many items.
    List(u32, Vec<u8>),
    Table(Vec<(u16, Field)>),
    Tables(Vec<Field>),
    /// A list whose entries all lead to one table.
    Repeated(u32, Box<Field>),
}

pub fn byte(value: u8) -> Field {
    Field::Inline(vec![value])
}

pub fn int(value: i32) -> Field {
    Field::Inline(value.to_le_bytes().into())
}

pub fn long(value: u64) -> Field {
    Field::Inline(value.to_le_bytes().into())
}

pub fn bytes(bytes: impl AsRef<[u8]>) -> Field {
    Field::List(bytes.as_ref().len() as u32, bytes.as_ref().into())
}

pub fn ints(values: &[i32]) -> Field {
    Field::List(values.len() as u32, values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

pub fn floats(values: &[f32]) -> Field {
    Field::List(values.len() as u32, values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

pub fn table(fields: impl IntoIterator<Item = (u16, Field)>) -> Field {
    Field::Table(fields.into_iter().collect())
}

pub fn tables(items: impl IntoIterator<Item = Field>) -> Field {
    Field::Tables(items.into_iter().collect())
}

fn point(out: &mut [u8], slot: usize, target: usize) {
    out[slot..slot + 4].copy_from_slice(&((target - slot) as u32).to_le_bytes());
}

impl Field {
    /// Adds a field to a table.
    pub fn with(self, slot: u16, field: Self) -> Self {
        let Self::Table(fields) = self else { panic!("only a table has fields") };
        table(fields.into_iter().filter(|(other, _)| *other != slot).chain([(slot, field)]))
    }

    /// A whole buffer with this table as its root.
    pub fn finish(&self, identifier: &[u8; 4]) -> Vec<u8> {
        let mut out = [&[0; 4], &identifier[..]].concat();
        let root = self.append(&mut out);
        point(&mut out, 0, root);
        out
    }

    /// Gives the place that an offset to it must lead to.
    fn append(&self, out: &mut Vec<u8>) -> usize {
        let start = out.len();
        let open_list = |out: &mut Vec<u8>, count: u32| {
            out.extend(count.to_le_bytes());
            out.resize(out.len() + 4 * count as usize, 0);
            (0..count as usize).map(|index| start + 4 + 4 * index)
        };
        match self {
            Self::Inline(bytes) => out.extend(bytes),
            Self::List(count, bytes) => out.extend(count.to_le_bytes().iter().chain(bytes)),
            Self::Table(fields) => return append_table(fields, out),
            Self::Tables(items) => {
                for (slot, item) in open_list(out, items.len() as u32).zip(items) {
                    let target = item.append(out);
                    point(out, slot, target);
                }
            }
            Self::Repeated(count, item) => {
                let slots = open_list(out, *count);
                let target = item.append(out);
                slots.for_each(|slot| point(out, slot, target));
            }
        }
        start
    }
}

fn append_table(fields: &[(u16, Field)], out: &mut Vec<u8>) -> usize {
    let mut offsets = vec![0; fields.iter().map(|&(slot, _)| usize::from(slot) + 1).max().unwrap_or(0)];
    let vtable_bytes = 4 + 2 * offsets.len();
    let mut body = (vtable_bytes as i32).to_le_bytes().to_vec();
    for (slot, field) in fields {
        offsets[usize::from(*slot)] = body.len();
        body.extend(if let Field::Inline(bytes) = field { &bytes[..] } else { &[0; 4] });
    }
    out.extend([vtable_bytes, body.len()].iter().chain(&offsets).flat_map(|&word| (word as u16).to_le_bytes()));
    let start = out.len();
    out.extend(body);
    for (slot, field) in fields.iter().filter(|(_, field)| !matches!(field, Field::Inline(_))) {
        let target = field.append(out);
        point(out, start + offsets[usize::from(*slot)], target);
    }
    start
}
