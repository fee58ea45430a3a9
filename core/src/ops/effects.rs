//! What an op does besides giving results.

use super::facts::{Family, Purpose, Touch};
use crate::ir::{Attr, Op, Type, TypeKind, Value};

/// What an op does by itself, leaving out its regions and callees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    None,
    /// Reads a variable, table or buffer: see [`Op::accesses`] and [`Op::state_name`].
    Reads,
    /// Writes one, and may read it or others too.
    Writes,
    /// Its operands leave the program: an outfeed, a send or a print.
    Sends,
    Receives,
    /// Draws from a generator that is not among its operands.
    Random,
    /// Fails unless its operands pass a test.
    Checks,
    /// It has or may have one, and we do not know which.
    Unknown,
}

/// An op's use of the contents of the variable, table or buffer that is one of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Access {
    pub(crate) operand: usize,
    /// Also true where it only may.
    pub(crate) writes: bool,
    /// False where it only overwrites or frees the contents, or looks at their shape.
    pub(crate) reads: bool,
}

impl Type {
    /// A handle of a variable or table.
    pub(crate) fn is_resource(&self) -> bool {
        self.element().dialect_name().is_some_and(|name| name.ends_with(".resource"))
    }

    /// What a variable of this type holds, if the type says. Any other type is its own contents.
    pub(crate) fn contents(&self) -> &Self {
        match self.element().kind() {
            TypeKind::Dialect { parameters, .. } if self.is_resource() && parameters.len() == 1 => &parameters[0],
            _ => self,
        }
    }

    /// Whether a value refers to contents that can change: a resource, a buffer, a pointer or a reference.
    pub(crate) fn is_memory(&self) -> bool {
        let is_reference = |name: &str| [".resource", "ptr", "ref", ".buffer"].iter().any(|end| name.ends_with(end));
        matches!(self.kind(), TypeKind::MemRef(_)) || self.element().dialect_name().is_some_and(is_reference)
    }

    /// Whether values of this type only order ops.
    pub fn is_token(&self) -> bool {
        self.is_control() || self.dialect_name().is_some_and(|name| name.contains("hlo.token"))
    }
}

impl<'m> Op<'m> {
    pub(crate) fn effect(self) -> Effect {
        let facts = self.facts();
        if facts.effect != Effect::None {
            return facts.effect;
        }
        // Why else would an op that gives nothing be there?
        let is_only_effect = (facts.family == Family::Other || facts.family == Family::Control)
            && facts.touch == Touch::Unknown
            && self.results().all(|result| result.ty().is_token())
            && self.regions().len() + self.successors().len() == 0
            && self.symbol_name().is_none();
        if is_only_effect || self.attr("has_side_effect").and_then(Attr::as_bool) == Some(true) {
            return Effect::Unknown;
        }
        match self.accesses().map(|access| access.writes).max() {
            None => Effect::None,
            Some(_) if facts.touch == Touch::Unknown => Effect::Unknown,
            Some(true) => Effect::Writes,
            Some(false) => Effect::Reads,
        }
    }

    /// The operands whose contents it reads or writes by itself. A call or a loop has none: its body has them.
    pub(crate) fn accesses(self) -> impl Iterator<Item = Access> {
        // TensorFlow's reference variables are read by any op that makes a tensor of them.
        let dereferences = self.converted().zip(self.result(0)).is_some_and(|(_, result)| !result.ty().is_memory());
        let touch = if dereferences { Touch::Reads } else { self.facts().touch };
        let first_output = if touch == Touch::WritesOutputs { self.first_output() } else { 0 };
        let memory =
            self.operands().enumerate().filter(move |(_, value)| touch != Touch::Nothing && value.ty().is_memory());
        memory.map(move |(operand, _)| {
            let writes = match touch {
                Touch::Nothing | Touch::Reads => false,
                Touch::WritesOperand(written) => operand == written,
                Touch::Frees => operand + self.results().len() < self.operands().len(),
                Touch::Unknown | Touch::Writes | Touch::WritesOutputs => operand >= first_output,
            };
            let reads = match touch {
                Touch::Frees => false,
                Touch::WritesOutputs if self.is_structured() => self.reads_elements(operand),
                Touch::WritesOperand(_) | Touch::WritesOutputs => !writes,
                _ => true,
            };
            Access { operand, writes, reads }
        })
    }

    /// Where the `outs` of a structured op begin. Its body yields a value for each.
    pub(crate) fn first_output(self) -> usize {
        let yields = self.sole_block().and_then(|block| block.terminator()).map(|end| end.own_operands().len());
        self.own_operands().len().saturating_sub(yields.unwrap_or(1).max(1))
    }

    /// The buffer that it writes, or else the one that the last op in it to write one does.
    pub fn last_stored(self) -> Option<Value<'m>> {
        let stored = |op: Op<'m>| op.operand(op.accesses().find(|access| access.writes && !op.frees())?.operand);
        std::iter::once(self).chain(self.descendants().rev()).filter_map(stored).find(|it| !it.ty().is_resource())
    }

    /// Whether the buffers that it writes are freed by that.
    pub(crate) fn frees(self) -> bool {
        self.facts().touch == Touch::Frees
    }

    /// The tensor or buffer that its first result is a part or another shape of. For a buffer, both are one memory.
    pub(crate) fn viewed(self) -> Option<Value<'m>> {
        let is_shaped = |value: &Value| value.ty().shaped().is_some();
        self.result(0).filter(|result| self.facts().purpose == Purpose::View && is_shaped(result))?;
        self.operand(0).filter(is_shaped)
    }

    /// Whether it gives a tensor that has a shape and no contents.
    pub(crate) fn is_blank(self) -> bool {
        self.facts().purpose == Purpose::Blank && self.operands().all(|operand| operand.ty().shaped().is_none())
    }

    /// Whether it gives a variable, table or buffer: the one with its [`Self::state_name`], or else a new one.
    pub(crate) fn is_handle(self) -> bool {
        self.facts().purpose == Purpose::Handle
    }

    /// Whether the buffer that it gives ends with its function, and so cannot be returned.
    pub(crate) fn allocates_on_stack(self) -> bool {
        self.is_handle() && self.short_name() == "alloca"
    }

    /// Whether it gives a new buffer.
    pub(crate) fn allocates(self) -> bool {
        let gives_buffer = self.result(0).is_some_and(|result| matches!(result.ty().kind(), TypeKind::MemRef(_)));
        self.is_handle() && gives_buffer && self.state_name().is_none()
    }

    /// The variable or global that a handle, a load or a store names rather than takes as an operand.
    pub(crate) fn state_name(self) -> Option<&'m str> {
        let facts = self.facts();
        if facts.purpose != Purpose::Handle && !matches!(facts.effect, Effect::Reads | Effect::Writes) {
            return None;
        }
        let mut symbol = None;
        self.attrs().iter().for_each(|attr| attr.value.visit_symbols(&mut |name| symbol = symbol.or(Some(name))));
        let named = |attr| self.attr(attr)?.as_str().filter(|name| !name.is_empty());
        symbol.or_else(|| named("shared_name")).or_else(|| named("name"))
    }
}
