//! A file's sections, and the tables in them that ops refer to by index. It decodes no attribute.

use std::rc::Rc;

use super::MAGIC;
use super::reader::ByteReader;
use crate::import::Damage;

/// The versions of the format that changed what we read.
pub(super) mod version {
    pub(in super::super) const DIALECT_VERSIONS: u64 = 1;
    pub(in super::super) const NESTED_SECTIONS: u64 = 2;
    pub(in super::super) const USE_ORDERS: u64 = 3;
    pub(in super::super) const OPTIONAL_LOCATIONS: u64 = 4;
    pub(in super::super) const PROPERTIES: u64 = 5;
    pub(in super::super) const NEWEST: u64 = 6;
}

/// By their ids.
const SECTION_NAMES: [&str; 9] = [
    "strings",
    "dialects",
    "attributes",
    "attribute offsets",
    "ops",
    "resources",
    "resource offsets",
    "dialect versions",
    "properties",
];
const STRINGS: usize = 0;
const DIALECTS: usize = 1;
const ENTRIES: usize = 2;
const ENTRY_OFFSETS: usize = 3;
pub(super) const OPS: usize = 4;
const RESOURCES: usize = 5;
const RESOURCE_OFFSETS: usize = 6;
const PROPERTIES: usize = 8;

const IS_ALIGNED: u8 = 0x80;
const BLOB_RESOURCE: u8 = 0;
const MOST_NAME_BYTES: u64 = 256;

pub(super) struct OpName {
    /// With its dialect.
    pub full: String,
    /// The properties of an op that its writer did not know are one attribute.
    pub was_registered: bool,
}

/// An attribute or a type.
pub(super) struct EncodedEntry<'a> {
    pub dialect: Rc<str>,
    pub bytes: ByteReader<'a>,
    pub is_text: bool,
}

pub(super) struct Tables<'a> {
    pub version: u64,
    pub producer: Vec<u8>,
    pub ops: ByteReader<'a>,
    pub strings: Vec<ByteReader<'a>>,
    pub dialects: Vec<Rc<str>>,
    pub op_names: Vec<OpName>,
    pub attributes: Vec<EncodedEntry<'a>>,
    pub types: Vec<EncodedEntry<'a>>,
    pub properties: Vec<ByteReader<'a>>,
    /// `None` for one whose values were left out.
    pub resources: Vec<Option<ByteReader<'a>>>,
    /// The first that was met. A table holds what came before its damage.
    pub damage: Option<Damage>,
}

/// A section's id and its length, which may be more than is left.
pub(super) fn section_header(reader: &mut ByteReader) -> Result<(usize, u64), Damage> {
    let id = reader.byte()?;
    let length = reader.varint()?;
    if id & IS_ALIGNED != 0 {
        let padding = reader.padding()?;
        reader.take(padding)?;
    }
    Ok(((id & !IS_ALIGNED).into(), length))
}

fn find_sections<'a>(file: &mut ByteReader<'a>, sections: &mut [Option<ByteReader<'a>>]) -> Result<(), Damage> {
    while !file.is_empty() {
        let start = *file;
        let (id, length) = section_header(file).map_err(|damage| damage.within("a section's header"))?;
        let slot = sections.get_mut(id).filter(|slot| slot.is_none());
        let slot = slot.ok_or_else(|| start.damage(format_args!("the section id {id} is unknown or used twice")))?;
        let found = file.len().min(length);
        *slot = Some(file.take(found)?);
        if found < length {
            let name = SECTION_NAMES[id];
            return Err(file.damage(format_args!("the file is cut off: its {name} have {found} of {length} bytes")));
        }
    }
    Ok(())
}

impl<'a> Tables<'a> {
    pub(super) fn read(mut file: ByteReader<'a>) -> Result<Self, Damage> {
        let (version, producer) = header(&mut file)?;
        let mut sections = [None; SECTION_NAMES.len()];
        let damage = find_sections(&mut file, &mut sections).err();
        let needed = |id: usize| {
            let missing = format!("its {} are missing, and no op can be shown without them", SECTION_NAMES[id]);
            sections[id].ok_or_else(|| match &damage {
                Some(damage) => Damage::new(damage.at, format_args!("{}; {missing}", damage.cause)),
                None => file.damage(format_args!("the file is cut off: {missing}")),
            })
        };
        let [strings, dialects, entries, offsets, ops] = [STRINGS, DIALECTS, ENTRIES, ENTRY_OFFSETS, OPS].map(needed);
        let mut tables = Self {
            version,
            producer,
            ops: ops?,
            strings: Vec::new(),
            dialects: Vec::new(),
            op_names: Vec::new(),
            attributes: Vec::new(),
            types: Vec::new(),
            properties: Vec::new(),
            resources: Vec::new(),
            damage,
        };
        let resources = sections[RESOURCE_OFFSETS].zip(sections[RESOURCES]);
        let outcomes = [
            (STRINGS, tables.read_strings(strings?)),
            (DIALECTS, tables.read_dialects(dialects?)),
            (ENTRY_OFFSETS, tables.read_entries(offsets?, entries?)),
            (RESOURCES, resources.map_or(Ok(()), |(offsets, data)| tables.read_resources(offsets, data))),
            (PROPERTIES, sections[PROPERTIES].map_or(Ok(()), |section| tables.read_properties(section))),
        ];
        let within = |id: usize| move |damage: Damage| damage.within(format_args!("the {}", SECTION_NAMES[id]));
        let first = outcomes.into_iter().find_map(|(id, outcome)| outcome.map_err(within(id)).err());
        tables.damage = tables.damage.or(first);
        Ok(tables)
    }

    /// The lengths come first, in reverse, and count a closing zero.
    fn read_strings(&mut self, mut section: ByteReader<'a>) -> Result<(), Damage> {
        for length in section.list(ByteReader::varint)?.into_iter().rev() {
            self.strings.push(section.take(length)?.take(length.saturating_sub(1))?);
        }
        section.expect_end()
    }

    fn name(&self, place: ByteReader, index: u64) -> Result<String, Damage> {
        let string = Some(*place.pick(&self.strings, index, "string")?).filter(|it| it.len() <= MOST_NAME_BYTES);
        let name = string.map(ByteReader::bytes).transpose()?.and_then(|bytes| String::from_utf8(bytes).ok());
        let is_plain = |name: &String| name.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte));
        name.filter(is_plain).ok_or_else(|| place.damage(format_args!("string {index} is no name")))
    }

    fn read_dialects(&mut self, mut section: ByteReader<'a>) -> Result<(), Damage> {
        for _ in 0..section.count()? {
            let (name, has_version) =
                if self.version >= version::DIALECT_VERSIONS { section.flagged()? } else { (section.varint()?, false) };
            self.dialects.push(self.name(section, name)?.into());
            if has_version {
                let (_, length) = section_header(&mut section)?;
                section.take(length)?;
            }
        }
        if self.version >= version::OPTIONAL_LOCATIONS {
            let _count_of_names = section.varint()?;
        }
        while !section.is_empty() {
            let dialect = section.item(&self.dialects, "dialect")?;
            for _ in 0..section.count()? {
                let (name, was_registered) =
                    if self.version >= version::PROPERTIES { section.flagged()? } else { (section.varint()?, true) };
                self.op_names.push(OpName { full: format!("{dialect}.{}", self.name(section, name)?), was_registered });
            }
        }
        Ok(())
    }

    fn read_entries(&mut self, mut offsets: ByteReader<'a>, mut data: ByteReader<'a>) -> Result<(), Damage> {
        let counts = [offsets.count()?, offsets.count()?];
        for (table, count) in [&mut self.attributes, &mut self.types].into_iter().zip(counts) {
            while table.len() < count {
                let dialect = offsets.item(&self.dialects, "dialect")?;
                for _ in 0..offsets.count()? {
                    let (length, is_encoded) = offsets.flagged()?;
                    let bytes = data.take(length)?;
                    table.push(EncodedEntry { dialect: dialect.clone(), bytes, is_text: !is_encoded });
                }
            }
        }
        offsets.expect_end().and(data.expect_end())
    }

    /// The groups of tools come first. Attributes count only the resources in those of dialects.
    fn read_resources(&mut self, mut offsets: ByteReader<'a>, mut data: ByteReader<'a>) -> Result<(), Damage> {
        let mut groups_of_tools = offsets.count()?;
        while !offsets.is_empty() {
            let _owner = offsets.varint()?;
            for _ in 0..offsets.count()? {
                let _key = offsets.varint()?;
                let resource = data.take(offsets.varint()?)?;
                let is_blob = offsets.byte()? == BLOB_RESOURCE && !resource.is_empty();
                if groups_of_tools == 0 {
                    self.resources.push(is_blob.then(|| blob_values(resource)).transpose()?);
                }
            }
            groups_of_tools = groups_of_tools.saturating_sub(1);
        }
        Ok(())
    }

    fn read_properties(&mut self, mut section: ByteReader<'a>) -> Result<(), Damage> {
        for _ in 0..section.varint()? {
            self.properties.push(section.blob()?);
        }
        section.expect_end()
    }
}

fn header(file: &mut ByteReader) -> Result<(u64, Vec<u8>), Damage> {
    let cut_off = |damage: Damage| Damage::new(damage.at, "the file is cut off in its header");
    let magic = file.take(MAGIC.len() as u64).map_err(cut_off)?;
    if magic.bytes()? != MAGIC {
        return Err(magic.damage("this is no MLIR bytecode"));
    }
    let start = *file;
    let version = file.varint().map_err(cut_off)?;
    if version > version::NEWEST {
        let advice = "write it as text, or with --emit-bytecode-version";
        return Err(start.damage(format_args!("its version is {version}, past {}; {advice}", version::NEWEST)));
    }
    let mut producer = Vec::new();
    while let byte @ 1.. = file.byte().map_err(cut_off)? {
        producer.push(byte);
    }
    Ok((version, producer))
}

/// An alignment and a length, then padding up to the values.
fn blob_values(mut blob: ByteReader) -> Result<ByteReader, Damage> {
    let _alignment = blob.varint()?;
    let length = blob.varint()?;
    blob.take(blob.len().saturating_sub(length))?;
    blob.take(length)
}
