//! Attributes, types and locations as text. Each is decoded once, by the file of its dialect.

use std::fmt::Display;
use std::rc::Rc;
use std::sync::LazyLock;

use super::reader::{ByteReader, Pages};
use super::tables::{EncodedEntry, Tables};
use super::{MOST_NESTING, builtin, quant, sdy, stablehlo, too_deep, vhlo, with_stack};
use crate::import::spelling::quoted;
use crate::import::{Damage, Printout};
use crate::ir::FloatKind;

const GROWTH_VARIABLE: &str = "MLIRSCOPE_BYTECODE_GROWTH";
const FREE_TEXT_BYTES: u64 = 1 << 16;

/// Entries may share their parts, so that a few bytes can stand for any amount of text. This much is printed for each
/// byte that was read.
static MOST_GROWTH: LazyLock<u64> =
    LazyLock::new(|| std::env::var(GROWTH_VARIABLE).ok().and_then(|text| text.parse().ok()).unwrap_or(500));

#[derive(Clone)]
pub(super) enum Unread {
    /// The file is sound, but we do not know the encoding of this.
    Unknown(String),
    Damaged(Damage),
}

impl From<Damage> for Unread {
    fn from(damage: Damage) -> Self {
        Self::Damaged(damage)
    }
}

pub(super) type Decoded<T> = Result<T, Unread>;

pub(super) fn unknown(what: impl Display) -> Unread {
    Unread::Unknown(what.to_string())
}

/// What the readers of other entries need to know of one. Numbers are indices of attributes or types.
#[derive(Default)]
pub(super) enum Meaning<'a> {
    #[default]
    Other,
    String,
    Integer(i64),
    Array(Vec<u64>),
    Dictionary(Vec<[u64; 2]>),
    Dense {
        ty: u64,
        values: ByteReader<'a>,
    },
    Type(u64),
    IntegerType {
        bits: u32,
        is_unsigned: bool,
    },
    FloatType(FloatKind),
    ComplexType(u64),
    ShapedType {
        shape: Vec<i64>,
        element: u64,
    },
    FunctionType {
        inputs: Vec<u64>,
        results: Vec<u64>,
    },
}

/// An attribute, a type or a location.
#[derive(Default)]
pub(super) struct Spelled<'a> {
    pub text: String,
    pub meaning: Meaning<'a>,
    unread: Option<Unread>,
}

impl<'a> Spelled<'a> {
    pub(super) fn new(text: impl Into<String>, meaning: Meaning<'a>) -> Self {
        Self { text: text.into(), meaning, unread: None }
    }

    pub(super) fn plain(text: impl Into<String>) -> Self {
        Self::new(text, Meaning::Other)
    }
}

impl Display for Spelled<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.text)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Attribute,
    Type,
    /// An attribute as the location of an op, where it may have an alias.
    Location,
}

pub(super) struct Decoder<'a> {
    pub tables: &'a Tables<'a>,
    pub out: &'a mut Printout,
    /// The worst that was met since this was last taken.
    pub unread: Option<Unread>,
    /// The definitions of the aliases that were given out.
    pub aliases: Vec<String>,
    alias_suffix: &'a str,
    /// By role and index.
    decoded: [Vec<Option<Rc<Spelled<'a>>>>; 3],
    depth: usize,
    pages: &'a Pages,
    spent: u64,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(pages: &'a Pages, tables: &'a Tables<'a>, alias_suffix: &'a str, out: &'a mut Printout) -> Self {
        let decoded = [&tables.attributes, &tables.types, &tables.attributes].map(|table| vec![None; table.len()]);
        Self { tables, out, unread: None, aliases: Vec::new(), alias_suffix, decoded, depth: 0, pages, spent: 0 }
    }

    /// Counts text that is about to be made.
    pub(super) fn spend(&mut self, bytes: u64) -> Result<(), Damage> {
        self.spent = self.spent.saturating_add(bytes);
        let growth = *MOST_GROWTH;
        if self.spent <= self.pages.loaded_bytes().saturating_mul(growth).saturating_add(FREE_TEXT_BYTES) {
            return Ok(());
        }
        self.spent = u64::MAX;
        Err(self.tables.ops.damage(format_args!(
            "as text it grows past the limit of {growth} times its size; raise that with {GROWTH_VARIABLE}=N"
        )))
    }

    pub(super) fn note(&mut self, unread: Unread) {
        if matches!((&self.unread, &unread), (None, _) | (Some(Unread::Unknown(_)), Unread::Damaged(_))) {
            self.unread = Some(unread);
        }
    }

    /// Fails only past the limit. For one that cannot be read it gives a stand-in, and sets [`Self::unread`].
    pub(super) fn attribute(&mut self, index: u64) -> Result<Rc<Spelled<'a>>, Damage> {
        self.entry(Role::Attribute, index)
    }

    pub(super) fn ty(&mut self, index: u64) -> Result<Rc<Spelled<'a>>, Damage> {
        self.entry(Role::Type, index)
    }

    /// What stands within `loc(…)`: an alias, or `unknown`.
    pub(super) fn location(&mut self, index: u64) -> Result<Rc<Spelled<'a>>, Damage> {
        self.entry(Role::Location, index)
    }

    pub(super) fn next_attribute(&mut self, reader: &mut ByteReader) -> Result<Rc<Spelled<'a>>, Damage> {
        self.attribute(reader.varint()?)
    }

    pub(super) fn next_type(&mut self, reader: &mut ByteReader) -> Result<Rc<Spelled<'a>>, Damage> {
        self.ty(reader.varint()?)
    }

    pub(super) fn next_attributes(&mut self, reader: &mut ByteReader) -> Result<Vec<Rc<Spelled<'a>>>, Damage> {
        reader.list(|reader| self.next_attribute(reader))
    }

    pub(super) fn next_types(&mut self, reader: &mut ByteReader) -> Result<Vec<Rc<Spelled<'a>>>, Damage> {
        reader.list(|reader| self.next_type(reader))
    }

    pub(super) fn types(&mut self, indices: &[u64]) -> Result<Vec<Rc<Spelled<'a>>>, Damage> {
        indices.iter().map(|&index| self.ty(index)).collect()
    }

    /// A string as a literal.
    pub(super) fn next_string(&mut self, reader: &mut ByteReader) -> Result<String, Damage> {
        let literal = quoted(&reader.item(&self.tables.strings, "string")?.bytes()?);
        self.spend(literal.len() as u64).map(|()| literal)
    }

    /// Whoever asks for an entry copies its text, so the text is counted each time.
    fn entry(&mut self, role: Role, index: u64) -> Result<Rc<Spelled<'a>>, Damage> {
        self.spend(1)?;
        let tables = self.tables;
        let (table, what) =
            if role == Role::Type { (&tables.types, "type") } else { (&tables.attributes, "attribute") };
        let entry = match tables.ops.pick(table, index, what) {
            Err(damage) => Rc::new(stand_in(role, "", damage.into())),
            Ok(_) if let Some(known) = &self.decoded[role as usize][index as usize] => known.clone(),
            Ok(encoded) if self.depth == MOST_NESTING => Rc::new(stand_in(role, "", too_deep(encoded.bytes).into())),
            Ok(encoded) => {
                let cycle = encoded.bytes.damage(format_args!("{what} {index} holds itself"));
                self.decoded[role as usize][index as usize] = Some(Rc::new(stand_in(role, "", cycle.into())));
                let entry = Rc::new(self.decode(role, encoded, format_args!("{what} {index}")));
                self.decoded[role as usize][index as usize] = Some(entry.clone());
                entry
            }
        };
        if let Some(unread) = &entry.unread {
            self.note(unread.clone());
        }
        self.spend(entry.text.len() as u64).map(|()| entry)
    }

    fn decode(&mut self, role: Role, encoded: &EncodedEntry<'a>, name: impl Display) -> Spelled<'a> {
        let outer = self.unread.take();
        self.depth += 1;
        let outcome = with_stack(|| self.decode_whole(role, encoded));
        self.depth -= 1;
        let in_parts = std::mem::replace(&mut self.unread, outer);
        let entry = match (outcome, in_parts) {
            (Ok(entry), unread) => Spelled { unread, ..entry },
            (Err(Unread::Damaged(damage)), None) => stand_in(role, "", damage.within(name).into()),
            (Err(_), Some(unread)) | (Err(unread), None) => {
                let digest = encoded.bytes.digest().unwrap_or_default();
                stand_in(role, &format!("<{digest}>"), unread)
            }
        };
        if role == Role::Location { self.aliased(entry) } else { entry }
    }

    /// A location that we do not know takes nothing from the meaning of its op.
    fn aliased(&mut self, mut location: Spelled<'a>) -> Spelled<'a> {
        location.unread.take_if(|unread| matches!(unread, Unread::Unknown(_)));
        if location.text != "unknown" {
            let alias = format!("#loc{}{}", self.aliases.len() + 1, self.alias_suffix);
            self.aliases.push(format!("{alias} = loc({location})\n"));
            location.text = alias;
        }
        location
    }

    fn decode_whole(&mut self, role: Role, encoded: &EncodedEntry<'a>) -> Decoded<Spelled<'a>> {
        if encoded.is_text {
            return written_as_text(role, encoded.bytes);
        }
        let dialect = &*encoded.dialect;
        let what = if role == Role::Type { "a type" } else { "an attribute" };
        let decode = match (role, dialect) {
            (Role::Location, "builtin") => builtin::aliased_location,
            (Role::Attribute, "builtin") => builtin::attribute,
            (Role::Attribute, "chlo") => stablehlo::chlo_attribute,
            (Role::Attribute, "sdy") => sdy::attribute,
            (Role::Attribute, "stablehlo") => stablehlo::attribute,
            (Role::Attribute, "vhlo") => vhlo::attribute,
            (Role::Type, "builtin") => builtin::ty,
            (Role::Type, "quant") => quant::ty,
            (Role::Type, "stablehlo") => stablehlo::ty,
            (Role::Type, "vhlo") => vhlo::ty,
            _ => return Err(unknown(format_args!("{what} of the {dialect} dialect"))),
        };
        let mut reader = encoded.bytes;
        let code = reader.varint()?;
        let entry = decode(self, code, &mut reader)?;
        let entry =
            entry.ok_or_else(|| unknown(format_args!("{what} of the {dialect} dialect with the code {code}")))?;
        reader.expect_end()?;
        Ok(entry)
    }
}

fn stand_in<'a>(role: Role, body: &str, unread: Unread) -> Spelled<'a> {
    let text = match role {
        Role::Attribute => format!("#mlirscope.unread{body}"),
        Role::Type => format!("!mlirscope.unread{body}"),
        Role::Location => "unknown".into(),
    };
    Spelled { unread: Some(unread), ..Spelled::plain(text) }
}

/// What a dialect has no encoding for, it writes as it prints it.
fn written_as_text<'a>(role: Role, bytes: ByteReader) -> Decoded<Spelled<'a>> {
    let text = String::from_utf8(bytes.bytes()?).unwrap_or_default().replace('\n', " ");
    let text = text.strip_suffix('\0').filter(|text| !text.is_empty() && !text.contains(char::is_control));
    let text = text.ok_or_else(|| bytes.damage("its text is garbled"))?;
    Ok(match role {
        Role::Location => Spelled::plain(within_location(text).unwrap_or("unknown")),
        Role::Type if let Some(kind) = FloatKind::from_name(text) => Spelled::new(text, Meaning::FloatType(kind)),
        _ => Spelled::plain(text),
    })
}

pub(super) fn within_location(text: &str) -> Option<&str> {
    text.strip_prefix("loc(")?.strip_suffix(')')
}
