//! An operator's name and options as those of an op.

use super::builtins::{OptionCases, OptionField};
use super::literals::{dense_literal, dictionary, flex_attribute, node_attribute};
use super::model::{Model, Operator, Subgraph};
use super::statement::Statement;
use super::tensors::ElementType;
use crate::import::flexbuffer::{self, FlexValue};
use crate::import::spelling::{dense_array, joined, quoted, single, symbol};
use crate::import::{Damage, Printout, flex};
use crate::source::{ByteRange, Packing};

/// Larger options, such as code for an accelerator, stay in the file.
const MOST_INLINE_OPTIONS: u64 = 1 << 18;
const PRECISION: OptionCases = OptionCases("#stablehlo<precision ", &["DEFAULT", "HIGH", "HIGHEST"], ">");
const LSTM_INTERMEDIATES: [&str; 5] = [
    "input_to_input_intermediate",
    "input_to_forget_intermediate",
    "input_to_cell_intermediate",
    "input_to_output_intermediate",
    "effective_hidden_scale_intermediate",
];

impl Operator<'_> {
    fn slots(&self) -> impl Iterator<Item = (u16, &'static OptionField)> {
        self.fields.iter().scan(0, |next, field| {
            let width = if let OptionField::Record(_, _, parts) = field { parts.len() as u16 } else { 1 };
            Some((std::mem::replace(next, *next + width), field))
        })
    }

    /// The subgraphs that it refers to, each with the field that does.
    pub(super) fn subgraphs(&self) -> Result<Vec<(&'static OptionField, i32)>, Damage> {
        use OptionField::*;
        let mut found = Vec::new();
        for (slot, field) in self.slots() {
            match field {
                Callee(_) | CalleeAsText(_) | Body | LoopPart => found.push((field, self.options.get(slot)?)),
                Callees(_) | Branches => found.extend(self.options.scalars(slot)?.into_iter().map(|it| (field, it))),
                _ => {}
            }
        }
        Ok(found)
    }

    pub(super) fn is_basic_lstm(&self) -> bool {
        self.name == "lstm" && self.options.get(3) == Ok(1u8)
    }
}

pub(super) struct OptionReader<'a> {
    pub model: &'a Model<'a>,
    pub graph: &'a Subgraph<'a>,
    pub operator: &'a Operator<'a>,
    pub function_names: &'a [String],
}

impl OptionReader<'_> {
    /// Fills in as much of `op` as can be read.
    pub(super) fn read(&self, op: &mut Statement, out: &mut Printout) -> Result<(), Damage> {
        let operator = self.operator;
        let opcode = self.model.opcodes.get(operator.opcode)?;
        op.name = match (opcode.name, opcode.name.strip_prefix("stablehlo_")) {
            (_, Some(name)) => format!("stablehlo.{name}"),
            ("", _) => format!("tfl.builtin_{}", opcode.number),
            ("call", _) => "func.call".into(),
            ("if", _) => "tf.If".into(),
            _ if operator.is_basic_lstm() => "tfl.basic_lstm".into(),
            (name, _) => format!("tfl.{name}"),
        };
        match opcode.name {
            "" => op.novelties.push(format!("builtin operator {} is newer than this version knows", opcode.number)),
            "custom" => self.custom(&opcode.custom_code, op, out)?,
            "quantize" => {
                op.properties.extend(operator.outputs.first().map(|&it| ("qtype", self.graph.type_of(it).into())))
            }
            "if" => op.properties.push(("is_stateless", "false".into())),
            "lstm" | "unidirectional_sequence_lstm" => {
                for (name, tensor) in LSTM_INTERMEDIATES.into_iter().zip(operator.table.scalars::<i32>(8)?) {
                    op.properties.push((name, self.graph.tensors.get(tensor)?.ty.clone()));
                }
            }
            _ => {}
        }
        let mut known = 0;
        for (slot, field) in operator.slots() {
            self.field(slot, field, op)?;
            known = slot + 1;
        }
        for slot in known..operator.options.slots().min(known + 64) {
            if operator.options.has(slot)? {
                op.novelties.push(format!("its option number {slot} is newer than this version knows"));
            }
        }
        Ok(())
    }

    fn function_name(&self, subgraph: i32) -> Result<&str, Damage> {
        let name = usize::try_from(subgraph).ok().and_then(|index| self.function_names.get(index));
        name.map(String::as_str)
            .ok_or_else(|| self.operator.options.damage(format_args!("there is no subgraph {subgraph}")))
    }

    fn field(&self, slot: u16, field: &OptionField, op: &mut Statement) -> Result<(), Damage> {
        use OptionField::*;
        let options = self.operator.options;
        let symbol = |subgraph| self.function_name(subgraph).map(symbol);
        let mut case =
            |OptionCases(open, cases, close): &OptionCases, name: &str, number: u32| match cases.get(number as usize) {
                Some(case) => format!("{open}{case}{close}"),
                None => {
                    op.novelties.push(format!("{number} as `{name}` is newer than this version knows"));
                    format!("{number} : i64")
                }
            };
        let is_empty = || Ok::<_, Damage>(options.bytes(slot)?.is_none_or(|list| list.len() == 0));
        let property = match *field {
            Implied | Body | LoopPart | Branches => return Ok(()),
            IntIfSet(_) if options.get::<i32>(slot)? == 0 => return Ok(()),
            FlagIfSet(_) if !options.get::<bool>(slot)? => return Ok(()),
            LongsIfSet(_) | FlagsIfSet(_) | PairsIfSet(_) | Precisions | Callees(_) | Dictionary(_) if is_empty()? => {
                return Ok(());
            }
            Int(name) | IntIfSet(name) => (name, format!("{} : i32", options.get::<i32>(slot)?)),
            IntOrOne(name) => (name, format!("{} : i32", options.scalar::<i32>(slot)?.unwrap_or(1))),
            Long(name) => (name, format!("{} : i64", options.get::<i64>(slot)?)),
            Float(name) => (name, format!("{} : f32", single(options.get(slot)?))),
            Flag(name) | FlagIfSet(name) => (name, options.get::<bool>(slot)?.to_string()),
            FlagOrTrue(name) => (name, options.scalar(slot)?.unwrap_or(true).to_string()),
            Text(name) => (name, quoted(&Damage::read(&self.charged(options.bytes(slot)?)?)?)),
            Ints(name) => (name, format!("[{}]", joined(options.scalars::<i32>(slot)?))),
            Floats(name) => {
                (name, format!("[{}]", joined(options.scalars(slot)?.into_iter().map(|it| single(it) + " : f32"))))
            }
            Longs(name) | LongsIfSet(name) => (name, dense_array("i64", options.scalars::<i64>(slot)?)),
            FlagsIfSet(name) => (name, dense_array("i1", options.scalars::<bool>(slot)?)),
            PairsIfSet(name) => {
                let numbers: Vec<String> = options.scalars::<i64>(slot)?.iter().map(i64::to_string).collect();
                if !numbers.len().is_multiple_of(2) {
                    return Err(options.damage(format_args!("`{name}` is not in pairs")));
                }
                let rows = numbers.len() as i32 / 2;
                (name, format!("{} : tensor<{rows}x2xi64>", dense_literal(&[rows, 2], &numbers)))
            }
            Case(name, ref cases) => (name, case(cases, name, options.get::<u8>(slot)?.into())),
            WideCase(name, ref cases) => (name, case(cases, name, options.get(slot)?)),
            Precisions => {
                let name = "precision_config";
                (name, format!("[{}]", joined(options.scalars(slot)?.into_iter().map(|it| case(&PRECISION, name, it)))))
            }
            ElementType(name) => (name, self.element_type(slot)?),
            Record(name, open, parts) => {
                let part = |(slot, part): (u16, &OptionField)| match part {
                    Long(name) => Ok(format!("{name} = {}", options.get::<i64>(slot)?)),
                    Longs(name) => Ok(format!("{name} = [{}]", joined(options.scalars::<i64>(slot)?))),
                    _ => unreachable!("the table's records hold only longs"),
                };
                (name, format!("{open}{}>", joined((slot..).zip(parts).map(part).collect::<Result<Vec<_>, Damage>>()?)))
            }
            Dictionary(name) => {
                let bytes = self.charged(options.bytes(slot)?)?;
                match flexbuffer::read(&Damage::read(&bytes)?) {
                    Some(FlexValue::Map(entries)) if entries.is_empty() => return Ok(()),
                    Some(map @ FlexValue::Map(_)) => (name, flex_attribute(&map)),
                    _ => return Err(Damage::new(bytes.start(), format_args!("`{name}` is no sound FlexBuffer map"))),
                }
            }
            BiasType => {
                let bias = self.operator.inputs.get(if self.operator.name == "transpose_conv" { 3 } else { 2 });
                if bias.is_none_or(|&bias| bias < 0) && options.get::<u8>(slot)? != 0 {
                    op.extras.push(("tfl.quantized_bias_type", self.element_type(slot)?));
                }
                return Ok(());
            }
            PowerOfTwoScales => {
                let result = self.operator.outputs.first().and_then(|&result| self.graph.tensors.get(result).ok());
                if result.is_some_and(|result| result.element.text == "i16") && options.scalar(slot)?.unwrap_or(true) {
                    op.extras.push(("tfl.pot_scale_int16", "true".into()));
                }
                return Ok(());
            }
            Callee(name) => (name, symbol(options.get(slot)?)?),
            CalleeAsText(name) => (name, quoted(self.function_name(options.get(slot)?)?.as_bytes())),
            Callees(name) => {
                let symbols = options.scalars(slot)?.into_iter().map(symbol).collect::<Result<Vec<_>, _>>()?;
                (name, format!("[{}]", joined(symbols)))
            }
        };
        op.properties.push(property);
        Ok(())
    }

    fn element_type(&self, slot: u16) -> Result<String, Damage> {
        let options = self.operator.options;
        let code = options.get(slot)?;
        let unknown = || options.damage(format_args!("an option names the unknown element type {code}"));
        Ok(ElementType::of(code).ok_or_else(unknown)?.text.into())
    }

    /// Bytes that will be printed.
    fn charged(&self, bytes: Option<ByteRange>) -> Result<ByteRange, Damage> {
        let bytes = bytes.unwrap_or_else(|| Vec::new().into());
        self.model.spend(bytes.len()).map(|()| bytes)
    }

    fn custom(&self, code: &str, op: &mut Statement, out: &mut Printout) -> Result<(), Damage> {
        op.properties.push(("custom_code", quoted(code.as_bytes())));
        let table = self.operator.table;
        let options = match self.model.outside(table, 9)? {
            None => table.bytes(5)?,
            outside => outside,
        };
        let large = options.clone().filter(|options| options.len() > MOST_INLINE_OPTIONS);
        if let Some(large) = large.clone() {
            let ty = format!("tensor<{}xui8>", large.len());
            op.properties.push(("custom_option", format!("{} : {ty}", out.resource(large, Packing::Whole))));
            // The options of this one are the model itself.
            if !code.ends_with("XlaCallModule") {
                return Ok(());
            }
        }
        let options = self.charged(options)?;
        let bytes = Damage::read(&options)?;
        if large.is_none() {
            let digits = faster_hex::hex_string_upper(&bytes);
            op.properties.push(("custom_option", format!("#tfl<const_bytes : \"0x{digits}\">")));
        }
        // A custom op may keep its options in any format, so bytes that are no map are no damage.
        if let Some(map @ FlexValue::Map(_)) = flexbuffer::read(&bytes) {
            op.extras.push(("tfl.decoded_options", flex_attribute(&map)));
        } else if let Some(attrs) = flex::shown_attributes(&bytes).filter(|_| code.starts_with("Flex")) {
            let entries = attrs.iter().map(|(name, value)| (name, node_attribute(value)));
            op.extras.push(("tfl.decoded_options", dictionary(entries.collect())));
        }
        Ok(())
    }
}
