//! Prints the tree of ops, names its values, and marks each op that could not be read whole.

use std::rc::Rc;

use super::attributes::OpAttributes;
use super::decoder::{Decoder, Spelled, Unread};
use super::forms::{ArgumentText, OpParts};
use super::tree::{EncodedBlock, EncodedOp, EncodedValue, OpTree};
use super::upgrade::upgrade;
use super::with_stack;
use crate::import::Damage;
use crate::import::spelling::joined;

/// How many names of each kind are taken. A region's values are named before those of the regions within it.
#[derive(Clone, Copy, Default)]
struct Taken {
    arguments: usize,
    results: usize,
}

/// Where an op stands.
#[derive(Clone, Copy, Default)]
struct OpSurroundings {
    depth: usize,
    is_in_function: bool,
    taken: Taken,
}

pub(super) struct Printer<'a, 't> {
    decoder: Decoder<'a>,
    tree: &'t OpTree<'a>,
    /// By value.
    names: Vec<Option<Rc<str>>>,
    /// For the outermost op, from whatever holds the bytecode.
    root_attributes: &'t [(&'t str, String)],
}

impl<'a, 't> Printer<'a, 't> {
    /// Fails only past the limit of its text.
    pub(super) fn print(
        decoder: Decoder<'a>,
        tree: &'t OpTree<'a>,
        root_attributes: &'t [(&'t str, String)],
    ) -> Result<(), Damage> {
        let mut printer = Self { decoder, tree, names: vec![None; tree.values.len()], root_attributes };
        printer.region(&tree.top, OpSurroundings::default(), true)?;
        printer.decoder.aliases.iter().for_each(|alias| printer.decoder.out.push(alias));
        Ok(())
    }

    fn value(&mut self, value: usize) -> Option<EncodedValue> {
        let found = self.tree.values[value];
        if found.is_none() {
            self.decoder.note(self.decoder.tables.ops.damage("an operand is defined nowhere").into());
        }
        found
    }

    fn ty(&mut self, value: usize) -> Result<Rc<Spelled<'a>>, Damage> {
        self.value(value).map_or_else(|| Ok(Spelled::plain("none").into()), |value| self.decoder.ty(value.ty))
    }

    fn name(&self, value: usize) -> Rc<str> {
        self.names[value].clone().unwrap_or_else(|| "%undefined".into())
    }

    fn location(&mut self, index: Option<u64>) -> Result<String, Damage> {
        let location = index.map(|index| self.decoder.location(index)).transpose()?;
        Ok(location.filter(|it| it.text != "unknown").map(|it| format!(" loc({it})")).unwrap_or_default())
    }

    /// An artifact that mixes VHLO with other dialects casts between their types, which are the same once upgraded.
    fn is_idle_cast(&mut self, op: &EncodedOp) -> Result<bool, Damage> {
        let is_cast = op.name.full == "builtin.unrealized_conversion_cast" && op.results.len() == 1;
        let (true, &[operand], None, []) = (is_cast, &op.operands[..], op.attributes, &op.regions[..]) else {
            return Ok(false);
        };
        let [Some(from), Some(to)] = [operand, op.results.start].map(|value| self.tree.values[value]) else {
            return Ok(false);
        };
        let is_named = self.names[operand].is_some();
        Ok(is_named && from.ty != to.ty && self.decoder.ty(from.ty)?.text == self.decoder.ty(to.ty)?.text)
    }

    /// Gives for each op what its line starts with, or `None` if it is left out.
    fn name_values(&mut self, region: &[EncodedBlock], taken: &mut Taken) -> Result<Vec<Option<String>>, Damage> {
        let mut definitions = Vec::new();
        for block in region {
            for value in block.arguments.clone() {
                self.names[value] = Some(format!("%arg{}", taken.arguments).into());
                taken.arguments += 1;
            }
            for op in &block.ops {
                if self.is_idle_cast(op)? {
                    self.names[op.results.start] = self.names[op.operands[0]].clone();
                    definitions.push(None);
                    continue;
                }
                let name = format!("%{}", taken.results);
                let count = op.results.len();
                taken.results += count.min(1);
                for (index, value) in op.results.clone().enumerate() {
                    self.names[value] = Some(if count == 1 { name.clone() } else { format!("{name}#{index}") }.into());
                }
                definitions.push(Some(match count {
                    0 => String::new(),
                    1 => format!("{name} = "),
                    _ => format!("{name}:{count} = "),
                }));
            }
        }
        Ok(definitions)
    }

    /// `first` is the number of the first one's name.
    fn arguments(&mut self, block: &EncodedBlock, first: usize) -> Result<Vec<ArgumentText<'a>>, Damage> {
        let argument = |(number, value)| {
            let location = self.value(value).and_then(|value| value.location);
            let name = format!("%arg{number}").into();
            Ok(ArgumentText { name, ty: self.ty(value)?, location: self.location(location)? })
        };
        (first..).zip(block.arguments.clone()).map(argument).collect()
    }

    fn region(
        &mut self,
        region: &[EncodedBlock<'a>],
        mut place: OpSurroundings,
        is_declared: bool,
    ) -> Result<(), Damage> {
        let mut first_argument = place.taken.arguments;
        let mut definitions = self.name_values(region, &mut place.taken)?.into_iter();
        for (index, block) in region.iter().enumerate() {
            if index > 0 || !is_declared && (!block.arguments.is_empty() || block.ops.is_empty()) {
                let arguments = self.arguments(block, first_argument)?;
                let arguments = joined(arguments.iter().map(|it| format!("{}: {}{}", it.name, it.ty, it.location)));
                let arguments = if arguments.is_empty() { arguments } else { format!("({arguments})") };
                let indent = self.indent(place.depth - 1)?;
                writeln!(self.decoder.out, "{indent}^bb{index}{arguments}:");
            }
            first_argument += block.arguments.len();
            for (op, definition) in block.ops.iter().zip(&mut definitions) {
                definition.map_or(Ok(()), |definition| with_stack(|| self.op(op, &definition, place)))?;
            }
        }
        Ok(())
    }

    fn indent(&mut self, depth: usize) -> Result<String, Damage> {
        self.decoder.spend(2 * depth as u64).map(|()| "  ".repeat(depth))
    }

    fn parts<'p>(&mut self, op: &'p EncodedOp<'a>, place: OpSurroundings) -> Result<OpParts<'a, 'p>, Damage> {
        let mut attributes = OpAttributes::read(&mut self.decoder, op);
        if let Err(unread) = upgrade(&mut self.decoder, &mut attributes, place.is_in_function) {
            self.decoder.note(unread);
        }
        for (name, text) in if place.depth == 0 { self.root_attributes } else { &[] } {
            attributes.others.add(name, Spelled::plain(text));
        }
        let entry = op.regions.first().and_then(|region| region.first());
        Ok(OpParts {
            op,
            attributes,
            operands: joined(op.operands.iter().map(|&value| self.name(value))),
            operand_types: op.operands.iter().map(|&value| self.ty(value)).collect::<Result<_, _>>()?,
            result_types: op.results.clone().map(|value| self.ty(value)).collect::<Result<_, _>>()?,
            arguments: entry.map_or(Ok(Vec::new()), |block| self.arguments(block, place.taken.arguments))?,
        })
    }

    fn op(&mut self, op: &EncodedOp<'a>, definition: &str, place: OpSurroundings) -> Result<(), Damage> {
        self.decoder.unread = op.damage.clone().map(Unread::from);
        let parts = self.parts(op, place)?;
        let location = self.location(Some(op.location))?;
        let indent = self.indent(place.depth)?;
        let text = parts.text(&mut self.decoder)?;
        match self.decoder.unread.take() {
            Some(Unread::Damaged(damage)) => self.decoder.out.error(damage),
            Some(Unread::Unknown(what)) => {
                let name = &parts.attributes.name;
                self.decoder.out.unread(format_args!("{name} is read in part: we do not know the bytecode of {what}"));
            }
            None => {}
        }
        write!(self.decoder.out, "{indent}{definition}{}", text.head);
        let inside =
            OpSurroundings { depth: place.depth + 1, is_in_function: parts.attributes.name == "func.func", ..place };
        let [open, close] = if text.is_custom { [" ", ""] } else { [" (", ")"] };
        for (index, region) in op.regions.iter().enumerate() {
            self.decoder.spend(indent.len() as u64)?;
            writeln!(self.decoder.out, "{}{{", if index == 0 { open } else { ", " });
            self.region(region, inside, text.is_custom)?;
            write!(self.decoder.out, "{indent}}}");
        }
        writeln!(self.decoder.out, "{}{}{location}", if op.regions.is_empty() { "" } else { close }, text.tail);
        Ok(())
    }
}
