//! The text of one op. The commonest have their custom forms, which are easier to read, and all others the generic one.

use std::rc::Rc;

use super::attributes::{NamedEntries, OpAttributes};
use super::builtin;
use super::decoder::{Decoder, Meaning, Spelled};
use super::tree::EncodedOp;
use crate::import::spelling::{self, joined};
use crate::import::{Damage, is_among};

const ELEMENTWISE: &str = "abs add and atan2 cbrt ceil cosine divide exponential exponential_minus_one floor log \
    log_plus_one logistic maximum minimum multiply negate not or power remainder rsqrt shift_left \
    shift_right_arithmetic shift_right_logical sign sine sqrt subtract tan tanh xor";

/// An argument of a block.
pub(super) struct ArgumentText<'a> {
    pub name: Rc<str>,
    pub ty: Rc<Spelled<'a>>,
    /// With a space before it, or empty.
    pub location: String,
}

pub(super) struct OpParts<'a, 'p> {
    pub op: &'p EncodedOp<'a>,
    pub attributes: OpAttributes<'a>,
    pub operands: String,
    pub operand_types: Vec<Rc<Spelled<'a>>>,
    pub result_types: Vec<Rc<Spelled<'a>>>,
    /// Those of the first block of its first region.
    pub arguments: Vec<ArgumentText<'a>>,
}

/// What stands before and after an op's regions.
pub(super) struct OpText {
    pub head: String,
    pub tail: String,
    /// A custom form has declared the arguments of its region itself.
    pub is_custom: bool,
}

impl<'a> OpParts<'a, '_> {
    pub(super) fn text(&self, decoder: &mut Decoder<'a>) -> Result<OpText, Damage> {
        let head = match (&*self.attributes.name, &self.op.regions[..]) {
            _ if !self.op.successors.is_empty() => None,
            (_, []) => self.without_regions(),
            _ if !self.operand_types.is_empty() || !self.result_types.is_empty() => None,
            ("builtin.module", [body]) if body.len() == 1 && self.arguments.is_empty() => self.module(),
            ("func.func", [body]) if !body.is_empty() => self.function(decoder)?,
            _ => None,
        };
        Ok(head.map_or_else(|| self.generic(), |head| OpText { head, tail: String::new(), is_custom: true }))
    }

    fn generic(&self) -> OpText {
        let OpAttributes { name, properties, others } = &self.attributes;
        let mut head = format!("\"{name}\"({})", self.operands);
        if !self.op.successors.is_empty() {
            head += &format!("[{}]", joined(self.op.successors.iter().map(|block| format!("^bb{block}"))));
        }
        head += &properties.between(" <{", "}>");
        let signature = spelling::signature(&self.operand_types, &self.result_types);
        OpText { head, tail: format!("{} : {signature}", others.between(" {", "}")), is_custom: false }
    }

    fn without_regions(&self) -> Option<String> {
        let OpAttributes { name, properties, others } = &self.attributes;
        let operands = &self.operands;
        match (&**name, &properties.0[..], &self.result_types[..]) {
            _ if !others.0.is_empty() => None,
            ("func.return" | "stablehlo.return", [], []) if operands.is_empty() => Some(name.clone()),
            ("func.return" | "stablehlo.return", [], []) => {
                Some(format!("{name} {operands} : {}", joined(&self.operand_types)))
            }
            ("func.call", [(_, callee)], results) if callee.text.starts_with('@') => {
                Some(format!("{name} {callee}({operands}) : {}", spelling::signature(&self.operand_types, results)))
            }
            ("stablehlo.constant", [(_, value)], [ty])
                if operands.is_empty()
                    && value.text.starts_with("dense")
                    && value.text.ends_with(&format!(" : {ty}")) =>
            {
                Some(format!("{name} {value}"))
            }
            (_, [], [ty]) if !operands.is_empty() && self.operand_types.iter().all(|it| it.text == ty.text) => {
                let short = name.strip_prefix("stablehlo.")?;
                is_among(ELEMENTWISE, short).then(|| format!("{name} {operands} : {ty}"))
            }
            _ => None,
        }
    }

    /// ` attributes {…}`, with the properties that the form has no other place for.
    fn remaining_attributes(&self, placed: &[&str]) -> String {
        let OpAttributes { properties, others, .. } = &self.attributes;
        let remaining = properties.0.iter().filter(|(name, _)| !placed.contains(&name.as_str()));
        NamedEntries(remaining.chain(&others.0).cloned().collect()).between(" attributes {", "}")
    }

    /// `Some(None)` if it has none, and `None` if it is no string.
    fn string(&self, name: &str) -> Option<Option<&Spelled<'a>>> {
        match self.attributes.properties.get(name) {
            Some(value) => matches!(value.meaning, Meaning::String).then_some(Some(value)),
            None => Some(None),
        }
    }

    fn module(&self) -> Option<String> {
        let name = self.string("sym_name")?.map(|name| format!(" {}", builtin::symbol(name))).unwrap_or_default();
        Some(format!("module{name}{}", self.remaining_attributes(&["sym_name"])))
    }

    fn function(&self, decoder: &mut Decoder<'a>) -> Result<Option<String>, Damage> {
        let properties = &self.attributes.properties;
        let (Some(Some(name)), Some(visibility)) = (self.string("sym_name"), self.string("sym_visibility")) else {
            return Ok(None);
        };
        let visibility = match visibility.map(|visibility| spelling::name(&visibility.text)) {
            None => String::new(),
            Some(known @ ("public" | "private" | "nested")) => format!("{known} "),
            Some(_) => return Ok(None),
        };
        let Some(&Meaning::Type(ty)) = properties.get("function_type").map(|ty| &ty.meaning) else { return Ok(None) };
        let ty = decoder.ty(ty)?;
        let Meaning::FunctionType { inputs, results } = &ty.meaning else { return Ok(None) };
        let is_as_declared = decoder.types(inputs)?.iter().map(|ty| &ty.text).eq(self.argument_types());
        let for_arguments = dictionaries(decoder, properties.get("arg_attrs"), inputs.len())?;
        let for_results = dictionaries(decoder, properties.get("res_attrs"), results.len())?;
        let (true, Some(for_arguments), Some(for_results)) = (is_as_declared, for_arguments, for_results) else {
            return Ok(None);
        };
        let arguments = self.arguments.iter().zip(for_arguments);
        let arguments = joined(arguments.map(|(it, extra)| format!("{}: {}{extra}{}", it.name, it.ty, it.location)));
        let results = joined(decoder.types(results)?.iter().zip(for_results).map(|(ty, extra)| format!("{ty}{extra}")));
        let results = if results.is_empty() { results } else { format!(" -> ({results})") };
        let rest =
            self.remaining_attributes(&["arg_attrs", "function_type", "res_attrs", "sym_name", "sym_visibility"]);
        Ok(Some(format!("func.func {visibility}{}({arguments}){results}{rest}", builtin::symbol(name))))
    }

    fn argument_types(&self) -> impl Iterator<Item = &String> {
        self.arguments.iter().map(|argument| &argument.ty.text)
    }
}

/// The attributes of each argument or result as they follow its type, if there is a dictionary for each.
fn dictionaries(
    decoder: &mut Decoder,
    list: Option<&Rc<Spelled>>,
    count: usize,
) -> Result<Option<Vec<String>>, Damage> {
    let indices = match list.map(|list| &list.meaning) {
        None => return Ok(Some(vec![String::new(); count])),
        Some(Meaning::Array(indices)) if indices.len() == count => indices,
        Some(_) => return Ok(None),
    };
    let mut texts = Vec::new();
    for &index in indices {
        let dictionary = decoder.attribute(index)?;
        let Meaning::Dictionary(pairs) = &dictionary.meaning else { return Ok(None) };
        texts.push(if pairs.is_empty() { String::new() } else { format!(" {dictionary}") });
    }
    Ok(Some(texts))
}
