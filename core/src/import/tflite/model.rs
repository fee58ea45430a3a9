//! The tables of a model, read as far as they are sound. Prints nothing.

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::builtins::{self, OptionField, OptionsTag};
use super::salvaged::Salvaged;
use super::tensors::{FileTensor, UNREADABLE_TYPE, Usage, slot};
use crate::import::Damage;
use crate::import::flatbuffer::Table;
use crate::source::ByteRange;

/// Longer types, which have a scale for each channel, are printed once, as aliases.
const MOST_INLINE_TYPE: usize = 160;
const MOST_SYMBOL_BYTES: usize = 256;
/// A sound file prints far less text than this for each of its bytes.
const MOST_EXPANSION: u64 = 64;

pub(super) struct Opcode {
    pub number: i32,
    /// Empty for one that is newer than we know.
    pub name: &'static str,
    pub custom_code: String,
}

pub(super) struct Operator<'a> {
    pub table: Table<'a>,
    pub opcode: u32,
    /// As its opcode's; empty too where that is damaged.
    pub name: &'static str,
    pub inputs: Vec<i32>,
    pub outputs: Vec<i32>,
    pub fields: &'static [OptionField],
    pub options: Table<'a>,
}

impl<'a> Operator<'a> {
    fn read(table: Table<'a>, opcodes: &Salvaged<Opcode>) -> Result<Self, Damage> {
        let opcode: u32 = table.get(0)?;
        let name = opcodes.get(opcode).map_or("", |opcode| opcode.name);
        let layout = builtins::options_of(name);
        // Like the runtime, take options of another kind for absent ones.
        let options = match layout {
            Some((OptionsTag::First(tag), _)) if table.get::<u8>(3)? == tag => table.table(4)?,
            Some((OptionsTag::Second(tag), _)) if table.get::<u8>(11)? == tag => table.table(12)?,
            _ => None,
        };
        let fields = layout.map_or(&[][..], |(_, fields)| fields);
        let options = options.unwrap_or(table.emptied());
        Ok(Self { table, opcode, name, inputs: table.scalars(1)?, outputs: table.scalars(2)?, fields, options })
    }
}

pub(super) struct Subgraph<'a> {
    pub table: Table<'a>,
    pub name: String,
    pub tensors: Salvaged<FileTensor<'a>>,
    pub inputs: Vec<i32>,
    pub outputs: Vec<i32>,
    pub operators: Salvaged<Operator<'a>>,
}

impl<'a> Subgraph<'a> {
    fn read(table: Table<'a>, opcodes: &Salvaged<Opcode>) -> Result<Self, Damage> {
        let inputs: Vec<i32> = table.scalars(1)?;
        let outputs: Vec<i32> = table.scalars(2)?;
        let operators = Salvaged::read(table, 3, "operator", |_, table| Operator::read(table, opcodes));
        let mut usages = FxHashMap::<i32, Usage>::default();
        for &input in &inputs {
            usages.insert(input, Usage { is_input: true, ..Usage::default() });
        }
        outputs.iter().for_each(|&output| usages.entry(output).or_default().uses += 1);
        for operator in operators.sound() {
            operator.outputs.iter().for_each(|&output| usages.entry(output).or_default().is_computed = true);
            for (position, &input) in operator.inputs.iter().enumerate() {
                let usage = usages.entry(input).or_default();
                usage.uses += 1;
                usage.uses_as_weights += usize::from(position == 1 && builtins::has_narrow_weights(operator.name));
            }
        }
        let tensors = Salvaged::read(table, 0, "tensor", |index, table| {
            FileTensor::read(table, usages.get(&(index as i32)).copied().unwrap_or_default())
        });
        Ok(Self { table, name: table.string(4)?.unwrap_or_default(), tensors, inputs, outputs, operators })
    }

    pub(super) fn type_of(&self, tensor: i32) -> &str {
        self.tensors.get(tensor).map_or(UNREADABLE_TYPE, |tensor| &tensor.ty)
    }
}

pub(super) struct Signature {
    pub key: String,
    pub subgraph: usize,
    /// Each name with its tensor.
    pub inputs: Vec<(String, i32)>,
    pub outputs: Vec<(String, i32)>,
}

impl Signature {
    fn read(table: Table) -> Result<Self, Damage> {
        let named = |slot| {
            let entry = |entry: Table| Ok((entry.string(0)?.unwrap_or_default(), entry.get(1)?));
            table.tables(slot)?.into_iter().map(entry).collect::<Result<_, Damage>>()
        };
        let key = table.string(2)?.unwrap_or_default();
        Ok(Self { key, subgraph: table.get::<u32>(4)? as usize, inputs: named(0)?, outputs: named(1)? })
    }
}

pub(super) struct Model<'a> {
    pub root: Table<'a>,
    pub file: &'a ByteRange,
    /// A bundle's section of weights for this model.
    pub weights: Option<&'a ByteRange>,
    pub opcodes: Salvaged<Opcode>,
    pub subgraphs: Salvaged<Subgraph<'a>>,
    pub signatures: Salvaged<Signature>,
    pub metadata: Salvaged<(String, u32)>,
    pub external_groups: Salvaged<String>,
    /// By id.
    pub external_buffers: FxHashMap<u32, Table<'a>>,
    /// The text of `!t0`, `!t1` and so on.
    pub type_aliases: Vec<String>,
    buffers: Salvaged<Table<'a>>,
    /// How much more text may be printed.
    allowance: Cell<u64>,
}

impl<'a> Model<'a> {
    /// Fails only if there is no subgraph to show.
    pub(super) fn read(root: Table<'a>, file: &'a ByteRange, weights: Option<&'a ByteRange>) -> Result<Self, Damage> {
        let opcodes = Salvaged::read(root, 1, "operator code", |_, table| {
            // The first field is a byte, so codes past 127 are only in the second, which old files lack.
            let number = i32::from(table.get::<i8>(0)?).max(table.get(3)?);
            let name = builtins::name_of(number).unwrap_or_default();
            Ok(Opcode { number, name, custom_code: table.string(1)?.unwrap_or_default() })
        });
        let signatures = Salvaged::read(root, 7, "signature", |_, table| Signature::read(table));
        let subgraphs = Salvaged::read(root, 2, "subgraph", |_, table| Subgraph::read(table, &opcodes));
        if subgraphs.sound().next().is_none() {
            return Err(subgraphs.damages().next().cloned().unwrap_or_else(|| root.damage("it has no subgraph")));
        }
        let external = Salvaged::read(root, 9, "external buffer", |_, table| Ok((table.get(0)?, table)));
        let named = |table: Table| Ok(table.string(0)?.unwrap_or_default());
        let mut model = Self {
            root,
            file,
            weights,
            type_aliases: Vec::new(),
            opcodes,
            subgraphs,
            signatures,
            metadata: Salvaged::read(root, 6, "metadata item", |_, table| Ok((named(table)?, table.get(1)?))),
            external_groups: Salvaged::read(root, 8, "external buffer group", |_, table| named(table)),
            external_buffers: external.sound().copied().collect(),
            buffers: Salvaged::read(root, 4, "buffer", |_, table| Ok(table)),
            allowance: Cell::new(file.len().saturating_mul(MOST_EXPANSION).clamp(1 << 16, 1 << 31)),
        };
        model.narrow_biases();
        model.type_aliases = alias_long_types(&mut model.subgraphs);
        Ok(model)
    }

    fn narrow_biases(&mut self) {
        const MOST_BYTES: u64 = 1 << 22;
        let mut subgraphs = std::mem::take(&mut self.subgraphs.entries);
        for tensor in subgraphs.iter_mut().flatten().flat_map(|graph| graph.tensors.entries.iter_mut().flatten()) {
            if tensor.is_quantized
                && tensor.is_constant()
                && tensor.element.text == "i64"
                && let Ok(Some(bytes)) = tensor.table.get(slot::BUFFER).and_then(|index| self.buffer(index))
                && bytes.len() <= MOST_BYTES
                && self.spend(bytes.len()).is_ok()
                && let Ok(stored) = bytes.read()
            {
                tensor.narrow(&stored);
            }
        }
        self.subgraphs.entries = subgraphs;
    }

    /// Parts of a file may be shared, so that a small one could print without end.
    pub(super) fn spend(&self, bytes: u64) -> Result<(), Damage> {
        let left = self.allowance.get().checked_sub(bytes);
        self.allowance.set(left.unwrap_or(0));
        left.map(drop).ok_or_else(|| self.root.damage("its parts repeat each other far more than in a sound file"))
    }

    /// Bytes past the flatbuffer, whose offset and size are in this slot and the next. Offsets 0 and 1 mean none.
    pub(super) fn outside(&self, table: Table, slot: u16) -> Result<Option<ByteRange>, Damage> {
        let offset: u64 = table.get(slot)?;
        let size: u64 = table.get(slot + 1)?;
        let cut_off = || {
            let length = self.file.len();
            table.damage(format_args!(
                "{size} bytes at {offset} run past the end at {length}: the file is cut off or damaged"
            ))
        };
        (offset > 1).then(|| self.file.slice(offset, size).ok_or_else(cut_off)).transpose()
    }

    /// `None` for an empty one.
    pub(super) fn buffer(&self, index: u32) -> Result<Option<ByteRange>, Damage> {
        if index == 0 && self.buffers.entries.is_empty() {
            return Ok(None);
        }
        let table = *self.buffers.get(index)?;
        let bytes =
            self.outside(table, 1).and_then(|outside| outside.map_or_else(|| table.bytes(0), |it| Ok(Some(it))));
        Ok(bytes.map_err(|damage| damage.within(format_args!("buffer {index}")))?.filter(|bytes| bytes.len() > 0))
    }

    /// The name of each subgraph's function. No function has the name by which another is exported.
    pub(super) fn function_names(&self) -> Vec<String> {
        let mut keys = FxHashMap::<&str, usize>::default();
        let mut own_keys = FxHashMap::<usize, &str>::default();
        for signature in self.signatures.sound() {
            keys.entry(&signature.key).or_insert(signature.subgraph);
            own_keys.entry(signature.subgraph).or_insert(&signature.key);
        }
        let mut taken = FxHashSet::default();
        let name = |(index, subgraph): (usize, &Result<Subgraph, Damage>)| {
            let own = own_keys.get(&index).copied().or(subgraph.as_ref().ok().map(|subgraph| &*subgraph.name));
            let is_main = index == 0 && (own_keys.len() <= 1 || !own_keys.contains_key(&0));
            let wanted = if is_main { "main" } else { own.filter(|name| !name.is_empty()).unwrap_or("subgraph") };
            let mut name = wanted[..wanted.floor_char_boundary(MOST_SYMBOL_BYTES)].to_owned();
            // `main` is the default entry, which must be the first.
            while keys.get(&*name).is_some_and(|&owner| owner != index)
                || name == "main" && index > 0
                || !taken.insert(name.clone())
            {
                name += &format!("_{index}");
            }
            name
        };
        self.subgraphs.entries.iter().enumerate().map(name).collect()
    }
}

fn alias_long_types(subgraphs: &mut Salvaged<Subgraph>) -> Vec<String> {
    let mut numbers = FxHashMap::<String, usize>::default();
    let tensors = subgraphs.entries.iter_mut().flatten().flat_map(|graph| graph.tensors.entries.iter_mut().flatten());
    for tensor in tensors.filter(|tensor| tensor.ty.len() > MOST_INLINE_TYPE) {
        let next = numbers.len();
        tensor.ty = format!("!t{}", numbers.entry(std::mem::take(&mut tensor.ty)).or_insert(next));
    }
    let mut aliases: Vec<_> = numbers.into_iter().collect();
    aliases.sort_unstable_by_key(|&(_, number)| number);
    aliases.into_iter().map(|(text, _)| text).collect()
}
